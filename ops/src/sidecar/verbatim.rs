//! Puts the JSON that we already have as text into a message. rmcp would want it as a tree of
//! values, which takes many times its size, and would copy it twice. So the handler leaves an empty
//! place, and each transport has it filled here.
//!
//! A user's text cannot pass for such a place, since its quotes are escaped.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, iter};

use axum::body::Bytes;
use memchr::memmem::find;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Deserializer, Value, json};

use super::offer::Sidecar;

const TEXT: &str = r#""text":""#;
const STRUCTURED: &str = r#""structuredContent":"#;
const TOOLS: &str = r#""tools":[]"#;
const PART_BYTES: usize = 64 << 10;
/// How long a result is held that no transport asks for, because its client has left.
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
        let (number, now) = (self.next.fetch_add(1, Ordering::Relaxed), Instant::now());
        let mut held = self.held();
        held.retain(|_, (_, until)| now < *until);
        held.insert(number, (Arc::new(json), now + UNSENT));
        let mut result = CallToolResult::success(vec![ContentBlock::text("")]);
        result.structured_content = Some(json!({"held": number}));
        result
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
pub(super) fn filled(
    message: Bytes,
    sidecar: &Sidecar,
    keep: Option<Duration>,
) -> io::Result<Parts> {
    let end_of = |wanted: &str| find(&message, wanted.as_bytes()).map(|at| at + wanted.len());
    let Some((text, structured)) = end_of(TEXT).zip(end_of(STRUCTURED)) else {
        let parts = match end_of(TOOLS).map(|end| end - "]".len()) {
            Some(at) => vec![message.slice(..at), sidecar.listed().into(), message.slice(at..)],
            None => vec![message],
        };
        return Ok(Box::new(parts.into_iter()));
    };
    let mut rest = Deserializer::from_slice(&message[structured..]).into_iter::<Value>();
    let number = rest.next().and_then(|place| place.ok()?["held"].as_u64());
    let json = number.and_then(|number| sidecar.results.fetch(number, keep));
    let json = json.ok_or_else(|| io::Error::other("the result is no longer held"))?;
    Ok(Box::new(
        iter::once(message.slice(..text))
            .chain(in_parts(json.clone(), escaped))
            .chain([message.slice(text..structured)])
            .chain(in_parts(json, |part| part.to_owned().into()))
            .chain([message.slice(structured + rest.byte_offset()..)]),
    ))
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
