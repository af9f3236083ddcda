//! The answer to a message that rmcp would drop, or refuse without its id.

use std::fmt::Display;

use rmcp::ErrorData;
use serde_json::json;

use crate::outline::Outline;

/// A JSON-RPC error with the message's id. `None` if it has none.
pub(super) fn refusal(message: &Outline, why: impl Display) -> Option<String> {
    let id = message.id.as_ref()?;
    let error = ErrorData::invalid_request(format!("the message cannot be read: {why}"), None);
    Some(format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{}}}"#, json!(error)))
}
