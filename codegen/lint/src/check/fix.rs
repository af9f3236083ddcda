//! Turns findings' edits into the new text of files.

use std::collections::BTreeMap;
use std::ops::Range;

use dcc_manifest::source::Position;

use super::Finding;
use crate::handwritten::Edit;

/// The repairs to one file that do not touch each other. The rest need another run.
pub struct Repair<'a> {
    pub file: &'a str,
    pub findings: Vec<&'a Finding>,
    edits: BTreeMap<(Position, Position), &'a Edit>,
}

pub fn repairs(findings: &[Finding]) -> Vec<Repair<'_>> {
    let by_file = findings.chunk_by(|a, b| a.file() == b.file()).map(|findings| {
        let mut repair =
            Repair { file: findings[0].file(), findings: Vec::new(), edits: BTreeMap::new() };
        // Edits to neighbouring places may be at odds, as where a line is split and also moved.
        let mut last_line = 0;
        for finding in findings {
            let spans = finding.edits.iter().map(|edit| &edit.span);
            let first = spans.clone().map(|span| span.start.line).min();
            if first.is_some_and(|first| first > last_line) || repair.is_apart(finding) {
                last_line = spans.map(|span| span.end.line).fold(last_line, usize::max);
                repair
                    .edits
                    .extend(finding.edits.iter().map(|it| ((it.span.start, it.span.end), it)));
                repair.findings.push(finding);
            }
        }
        repair
    });
    by_file.filter(|repair| !repair.findings.is_empty()).collect()
}

impl Repair<'_> {
    /// Whether a finding has one edit, which comes after every edit so far.
    fn is_apart(&self, finding: &Finding) -> bool {
        let [edit] = finding.edits.as_slice() else { return false };
        self.edits.last_key_value().is_none_or(|((_, end), _)| *end < edit.span.start)
    }

    /// The file as plain UTF-8, with its own line endings. `None` if it changed since it was checked.
    pub fn apply(&self, bytes: &[u8]) -> Option<String> {
        let checked = &self.edits.values().next()?.span.source.text;
        let (old, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed || dcc_manifest::read::decode(bytes).0 != *checked {
            return None;
        }
        let lines = lines(&old);
        let byte = |at: Position| {
            let line = lines.get(at.line - 1)?;
            let mut starts = old[line.clone()].char_indices().map(|(at, _)| line.start + at);
            Some(starts.nth(at.column).unwrap_or(line.end))
        };
        let ending = lines.get(1).map_or("\n", |second| &old[lines[0].end..second.start]);
        let (mut new, mut done) = (String::new(), 0);
        for Edit { span, text } in self.edits.values() {
            new += old.get(done..byte(span.start)?)?;
            new += &text.replace('\n', ending);
            done = byte(span.end)?;
        }
        Some(new + &old[done..])
    }
}

/// Each line's bytes, without its ending.
fn lines(text: &str) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    while let Some(length) = text[start..].find(['\r', '\n']) {
        lines.push(start..start + length);
        start += length + if text[start + length..].starts_with("\r\n") { 2 } else { 1 };
    }
    lines.push(start..text.len());
    lines
}
