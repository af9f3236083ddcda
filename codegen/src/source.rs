//! The text of a user's file, and places in it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;

/// The largest file that is read, in bytes.
pub(crate) const MAX_FILE_BYTES: u64 = 4 << 20;

/// A decoded file with LF line endings.
#[derive(Debug)]
pub struct Source {
    /// Relative to the project's root, with forward slashes.
    pub path: String,
    pub text: String,
    line_starts: Vec<usize>,
}

/// A line, counted from 1, and a column in characters, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug)]
pub struct Span {
    pub source: Arc<Source>,
    pub start: Position,
    pub end: Position,
}

/// Decodes a file as editors and shells save it. The flag is set when some bytes were not text.
pub(crate) fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (text.replace("\r\n", "\n").replace('\r', "\n"), malformed)
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let text = text.into();
        let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        Arc::new(Self { path: path.into(), text, line_starts })
    }

    /// A file of the project at `root`.
    pub(crate) fn read_inside(root: &Path, path: &str) -> Result<Arc<Self>, Diagnostic> {
        crate::paths::check_inside(root, path)?;
        Self::read(root, path)
    }

    pub(crate) fn read(root: &Path, path: &str) -> Result<Arc<Self>, Diagnostic> {
        let bytes = read_limited(&root.join(path)).map_err(|error| {
            Diagnostic::error("unreadable", format!("cannot read the file: {error}")).in_file(path)
        })?;
        Self::from_bytes(path, &bytes)
    }

    pub(crate) fn from_bytes(path: &str, bytes: &[u8]) -> Result<Arc<Self>, Diagnostic> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let message = format!("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
            return Err(Diagnostic::error("limit", message)
                .in_file(path)
                .help("split it into several manifests"));
        }
        let (text, malformed) = decode(bytes);
        let source = Self::new(path, text);
        let not_text = |c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER);
        match source.text.find(not_text) {
            Some(at) => Err(Diagnostic::error("encoding", "the file is not UTF-8 text")
                .at(&source.span(at..at), "the first byte that cannot be read")
                .help("save it as UTF-8")),
            None => Ok(source),
        }
    }

    /// A line's text, without its line ending.
    pub(crate) fn line(&self, line: usize) -> &str {
        let start = self.line_starts.get(line - 1).copied().unwrap_or(self.text.len());
        let end = self.line_starts.get(line).map_or(self.text.len(), |next| next - 1);
        &self.text[start..end]
    }

    pub(crate) fn span(self: &Arc<Self>, bytes: std::ops::Range<usize>) -> Span {
        let position = |at: usize| {
            let line = self.line_starts.partition_point(|&start| start <= at);
            let column = self.text[self.line_starts[line - 1]..at].chars().count();
            Position { line, column }
        };
        Span { source: self.clone(), start: position(bytes.start), end: position(bytes.end) }
    }
}

/// Reads a file, stopping one byte past the limit.
pub(crate) fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl std::fmt::Display for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.source.path, self.start.line, self.start.column + 1)
    }
}
