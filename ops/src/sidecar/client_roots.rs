//! The folders that an MCP client declares as its roots.
#![expect(deprecated, reason = "clients declare roots, though the protocol means to drop them")]

use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, InputRequest, InputRequiredResult, ListRootsRequest,
    ListRootsResult,
};
use rmcp::service::RequestContext;

const QUESTION: &str = "roots";
const PATIENCE: Duration = Duration::from_secs(5);

/// `None` if the client has roots, and has yet to be asked for them.
pub(super) fn known(
    request: &CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> Option<Vec<PathBuf>> {
    match &request.input_responses {
        Some(answers) => Some(folders(
            answers.get(QUESTION).and_then(|answer| serde_json::from_value(answer.clone()).ok()),
        )),
        None => context.client_capabilities().and_then(|can| can.roots).is_none().then(Vec::new),
    }
}

/// For a client that began with a handshake. One that does not answer has no roots.
pub(super) async fn ask(context: &RequestContext<RoleServer>) -> Vec<PathBuf> {
    let answer = tokio::time::timeout(PATIENCE, context.peer.list_roots()).await;
    folders(answer.ok().and_then(Result::ok))
}

/// For a stateless client, which makes the call again with its answer.
pub(super) fn question() -> CallToolResponse {
    let question = InputRequest::ListRoots(ListRootsRequest::default());
    InputRequiredResult::from_input_requests([(QUESTION.into(), question)].into()).into()
}

fn folders(answer: Option<ListRootsResult>) -> Vec<PathBuf> {
    answer
        .into_iter()
        .flat_map(|answer| answer.roots)
        .filter_map(|root| folder(&root.uri))
        .collect()
}

fn folder(uri: &str) -> Option<PathBuf> {
    let text = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    let path = match (text.split_once('/')?, cfg!(windows)) {
        (("" | "localhost", path), false) => format!("/{path}"),
        (("" | "localhost", path), true) => path.into(),
        ((server, path), true) => format!("//{server}/{path}"),
        (_, false) => return None,
    };
    Some(PathBuf::from(path)).filter(|path| path.is_absolute())
}
