//! Puts the JSON that we already have as text into a message. rmcp would want it as a tree of
//! values, which takes many times its size. So the handler leaves an empty place, and each
//! transport has it filled here.
//!
//! A user's text cannot pass for such a place, since its quotes are escaped.

use std::io::{self, Write};

use axum::body::Bytes;
use memchr::memmem::find;
use rmcp::model::{ContentBlock, JsonRpcResponse, ServerJsonRpcMessage, ServerResult};
use serde_json::{Deserializer, Map, Value};

use super::offer::Sidecar;

const TEXT: &str = r#""text":"#;
const STRUCTURED: &str = r#""structuredContent":{}"#;
const TOOLS: &str = r#""tools":[]"#;

/// Stands for structured content that is the same as the result's first text.
pub(super) fn as_the_text() -> Value {
    Map::new().into()
}

/// The parts to send in turn, for a message that rmcp has written.
pub(super) fn filled(message: Bytes, sidecar: &Sidecar) -> Vec<Bytes> {
    let filling = match end_of(STRUCTURED, &message) {
        Some(end) => first_text(&message).map(|text| (end - 2..end, text)),
        None => end_of(TOOLS, &message).map(|end| (end - 1..end - 1, sidecar.listed())),
    };
    match filling {
        Some((place, json)) => {
            vec![message.slice(..place.start), json.into(), message.slice(place.end..)]
        }
        None => vec![message],
    }
}

/// The same for a message that we write ourselves, which takes no copy of a result.
pub(super) fn write(
    mut message: ServerJsonRpcMessage,
    sidecar: &Sidecar,
    out: &mut impl Write,
) -> io::Result<()> {
    let text = take_text(&mut message);
    let rest = serde_json::to_vec(&message)?;
    let places = end_of(TEXT, &rest).zip(end_of(STRUCTURED, &rest));
    let Some((text, (first, second))) = text.zip(places) else {
        return filled(rest.into(), sidecar).iter().try_for_each(|part| out.write_all(part));
    };
    out.write_all(&rest[..first])?;
    serde_json::to_writer(&mut *out, &text)?;
    [&rest[first + 2..second - 2], text.as_bytes(), &rest[second..]]
        .into_iter()
        .try_for_each(|part| out.write_all(part))
}

fn end_of(wanted: &str, message: &[u8]) -> Option<usize> {
    find(message, wanted.as_bytes()).map(|start| start + wanted.len())
}

fn first_text(message: &[u8]) -> Option<String> {
    Deserializer::from_slice(&message[end_of(TEXT, message)?..]).into_iter().next()?.ok()
}

fn take_text(message: &mut ServerJsonRpcMessage) -> Option<String> {
    if let ServerJsonRpcMessage::Response(JsonRpcResponse { result, .. }) = message
        && let ServerResult::CallToolResult(result) = result
        && result.structured_content.is_some()
        && let Some(ContentBlock::Text(first)) = result.content.first_mut()
    {
        return Some(std::mem::take(&mut first.text));
    }
    None
}
