//! Puts the JSON that we already have as text into a message. rmcp would want it as a tree of
//! values, which takes many times its size, and would copy it twice. So the handler leaves an empty
//! place, and each transport has it filled here.
//!
//! A user's text cannot pass for such a place, since its quotes are escaped.

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use memchr::memmem::find;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Deserializer, Value, json};

use super::offer::Sidecar;

const TEXT: &str = r#""text":""#;
const STRUCTURED: &str = r#""structuredContent":"#;
const TOOLS: &str = r#""tools":[]"#;
const RESULT: &str = r#""result":"#;
const GONE: &str =
    r#""error":{"code":-32603,"message":"the call ran, and its result was not fetched in time"}"#;
const PART_BYTES: usize = 64 << 10;
/// After this, a result that no transport has asked for may go: its client has left.
const UNSENT: Duration = Duration::from_secs(60);

/// What a transport sends in turn.
pub(super) type Parts = Box<dyn Iterator<Item = Bytes> + Send>;

/// The results that are on their way to a transport, each with the time at which it may go.
#[derive(Default)]
pub(super) struct Results {
    next: AtomicU64,
    held: Mutex<BTreeMap<u64, (Arc<String>, Instant)>>,
}

impl Results {
    /// Stands for a result whose text and structured content are both this JSON.
    pub fn hold(&self, json: String) -> CallToolResult {
        self.sweep();
        let number = self.next.fetch_add(1, Ordering::Relaxed);
        self.held().insert(number, (Arc::new(json), Instant::now() + UNSENT));
        let mut result = CallToolResult::success(vec![ContentBlock::text("")]);
        result.structured_content = Some(json!({"held": number}));
        result
    }

    pub fn sweep(&self) {
        let now = Instant::now();
        self.held().retain(|_, (_, until)| now < *until);
    }

    /// `None` for a message that has no place for a result.
    fn put_into(&self, message: &Bytes, keep: Option<Duration>) -> Option<Parts> {
        let (text, structured) = (end_of(TEXT, message)?, end_of(STRUCTURED, message)?);
        let mut rest = Deserializer::from_slice(&message[structured..]).into_iter::<Value>();
        let Some(json) = self.fetch(rest.next()?.ok()?["held"].as_u64()?, keep) else {
            let place = find(message, RESULT.as_bytes())?..memchr::memrchr(b'}', message)?;
            return Some(replaced(message, place, iter::once(GONE.into())));
        };
        let both = (in_parts(json.clone(), escaped).chain([message.slice(text..structured)]))
            .chain(in_parts(json, |part| part.to_owned().into()));
        Some(replaced(message, text..structured + rest.byte_offset(), both))
    }

    fn fetch(&self, number: u64, keep: Option<Duration>) -> Option<Arc<String>> {
        let mut held = self.held();
        let (json, _) = held.remove(&number)?;
        held.extend(keep.map(|keep| (number, (json.clone(), Instant::now() + keep))));
        Some(json)
    }

    fn held(&self) -> MutexGuard<'_, BTreeMap<u64, (Arc<String>, Instant)>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Fills a message that rmcp has written. `keep` is how long the same one may come again.
pub(super) fn filled(message: Bytes, sidecar: &Arc<Sidecar>, keep: Option<Duration>) -> Parts {
    if let Some(parts) = sidecar.results.put_into(&message, keep) {
        return parts;
    }
    let Some(at) = end_of(TOOLS, &message).map(|end| end - "]".len()) else {
        return Box::new(iter::once(message));
    };
    // This may read the project again, so it is left to the thread that writes.
    let sidecar = sidecar.clone();
    replaced(&message, at..at, iter::once_with(move || sidecar.listed().into()))
}

fn end_of(wanted: &str, message: &[u8]) -> Option<usize> {
    find(message, wanted.as_bytes()).map(|start| start + wanted.len())
}

fn replaced(
    message: &Bytes,
    place: Range<usize>,
    by: impl Iterator<Item = Bytes> + Send + 'static,
) -> Parts {
    Box::new(iter::once(message.slice(..place.start)).chain(by).chain([message.slice(place.end..)]))
}

fn in_parts(text: Arc<String>, write: fn(&str) -> Bytes) -> impl Iterator<Item = Bytes> {
    (0..text.len()).step_by(PART_BYTES).map(move |at| {
        write(&text[text.floor_char_boundary(at)..text.floor_char_boundary(at + PART_BYTES)])
    })
}

/// As it stands between quotes.
fn escaped(text: &str) -> Bytes {
    let quoted = Bytes::from(Value::from(text).to_string());
    quoted.slice(1..quoted.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_sent_whole_while_it_is_kept_and_is_then_an_error() {
        let (results, value) = (Results::default(), json!({"a": "\"é雪🙂".repeat(PART_BYTES)}));
        let message = json!({"id": r#""result":}"#, "result": results.hold(value.to_string())});
        let sent = |keep| {
            let parts = results.put_into(&message.to_string().into(), Some(keep)).unwrap();
            let sent = serde_json::from_slice::<Value>(&Vec::from_iter(parts).concat()).unwrap();
            results.sweep();
            sent
        };
        for keep in [UNSENT, Duration::ZERO] {
            let result = &sent(keep)["result"];
            assert_eq!(result["content"][0]["text"], value.to_string());
            assert_eq!(result["structuredContent"], value);
        }
        let late = sent(UNSENT);
        assert_eq!((&late["id"], late.get("result")), (&message["id"], None));
        assert_eq!(late["error"]["code"], -32603);
    }
}
