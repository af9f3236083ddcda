//! The text of a user's file, and places in it.

use std::sync::{Arc, OnceLock};

/// A decoded file with LF line endings.
#[derive(Debug)]
pub struct Source {
    /// Relative to the project's root, with forward slashes.
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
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

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr2_iter(b'\n', b'\r', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        })
    }

    /// A line's text, without its line ending.
    pub fn line(&self, line: usize) -> &str {
        let start = self.line_starts().get(line - 1).copied().unwrap_or(self.text.len());
        let end = self.line_starts().get(line).map_or(self.text.len(), |next| next - 1);
        &self.text[start..end]
    }

    pub fn span(self: &Arc<Self>, bytes: std::ops::Range<usize>) -> Span {
        let position = |at: usize| {
            let line = self.line_starts().partition_point(|&start| start <= at);
            let column = self.text[self.line_starts()[line - 1]..at].chars().count();
            Position { line, column }
        };
        Span { source: self.clone(), start: position(bytes.start), end: position(bytes.end) }
    }
}

impl std::fmt::Display for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.source.path, self.start.line, self.start.column + 1)
    }
}
