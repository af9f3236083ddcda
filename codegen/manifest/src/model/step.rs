use serde_json::Value;

use crate::source::Span;

/// One call, in an example or a round trip.
#[derive(Clone, Debug)]
pub struct Step {
    pub key: String,
    pub params: Value,
    pub span: Span,
}
