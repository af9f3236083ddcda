//! Finds the `#` that was meant as text, and that YAML takes for the start of a comment.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::source::{Position, Span};
use crate::yaml::Node;

/// Only the last unquoted value of a line can stand before a comment. Each has its key's name.
type LastOfLine<'a> = BTreeMap<usize, (&'a str, &'a Node)>;

pub fn cut_text(root: &Node) -> Vec<Diagnostic> {
    let mut last = LastOfLine::new();
    if root.span.source.text.contains('#') {
        collect("", root, &mut last);
    }
    last.into_values().filter_map(|(key, value)| cut(key, value)).collect()
}

fn collect<'a>(key: &'a str, node: &'a Node, last: &mut LastOfLine<'a>) {
    if node.plain().is_some() {
        last.insert(node.span.end.line, (key, node));
    }
    node.items().into_iter().flatten().for_each(|item| collect(key, item, last));
    node.entries().into_iter().flatten().for_each(|(key, entry)| collect(key, &entry.value, last));
}

fn cut(key: &str, value: &Node) -> Option<Diagnostic> {
    let (text, end) = (value.plain()?, value.span.end);
    let after: String = value.span.source.line(end.line).chars().skip(end.column).collect();
    let (gap, comment) = after.trim_end().split_once('#')?;
    // An empty value has the place of its key.
    let spaces = if text.is_empty() { gap.strip_prefix(':')? } else { gap };
    let is_prose = matches!(key, "description" | "title");
    let is_meant_as_text = match comment.chars().next() {
        _ if !spaces.trim().is_empty() || comment.contains("dcc-skills: ignore") => false,
        None | Some(' ') => is_prose && spaces == " " && !text.ends_with(['.', '!', '?']),
        Some(_) => is_prose || text.is_empty() || text.contains(' '),
    };
    is_meant_as_text.then(|| {
        let start = Position { column: end.column + gap.chars().count(), ..end };
        let end = Position { column: start.column + 1 + comment.chars().count(), ..end };
        let whole = Value::from(format!("{text}{spaces}#{comment}").trim_start());
        Diagnostic::warning("cut-by-comment", "this `#` starts a comment, so the value ends here")
            .at(&Span { start, end, ..value.span.clone() }, format!("quote the text: {whole}"))
            .help("if it is a comment, put two spaces before the `#` and one after it")
    })
}
