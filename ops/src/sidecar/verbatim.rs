//! Puts the JSON that we already have as text into a message. rmcp would want it as a tree of
//! values, which takes twenty times its size. So the handler leaves an empty place, and each
//! transport has it filled here.
//!
//! A user's text cannot pass for such a place, since its quotes are escaped.

use axum::body::Bytes;
use memchr::memmem::find;
use serde_json::{Deserializer, Map, Value};

use super::offer::Sidecar;

/// Stands for structured content that is the same as the result's first text.
pub(super) fn as_the_text() -> Value {
    Map::new().into()
}

/// The parts to send in turn.
pub(super) fn filled(message: Bytes, sidecar: &Sidecar) -> Vec<Bytes> {
    let after = |start: &str| find(&message, start.as_bytes()).map(|at| at + start.len());
    let text = || Deserializer::from_slice(&message[after(r#""text":"#)?..]).into_iter().next();
    let filling = match after(r#""structuredContent":{}"#) {
        Some(end) => text().and_then(Result::ok).map(|text: String| (end - 2..end, text)),
        None => after(r#""tools":[]"#).map(|end| (end - 1..end - 1, sidecar.listed())),
    };
    match filling {
        Some((place, json)) => {
            vec![message.slice(..place.start), json.into(), message.slice(place.end..)]
        }
        None => vec![message],
    }
}
