//! Edits to YAML that leave its comments and layout alone. Each is `None` where it is not sure.

use dcc_codegen::emit::yaml::document;
use dcc_manifest::source::{Position, Span};
use dcc_manifest::yaml::{Entries, Entry, Node};
use serde_json::{Map, Value};

use super::Edit;

/// The text of a span that lies on one line.
fn written(span: &Span) -> Option<String> {
    let length = span.end.column.checked_sub(span.start.column)?;
    let line = span.source.line(span.start.line).chars();
    (span.start.line == span.end.line).then(|| line.skip(span.start.column).take(length).collect())
}

fn between(like: &Span, start: Position, end: Position) -> Span {
    Span { source: like.source.clone(), start, end }
}

fn insert(like: &Span, at: Position, text: impl Into<String>) -> Edit {
    Edit { span: between(like, at, at), text: text.into() }
}

fn end_of_line(span: &Span) -> Position {
    Position { line: span.end.line, column: span.source.line(span.end.line).chars().count() }
}

fn first_char(span: &Span) -> Option<char> {
    span.source.line(span.start.line).chars().nth(span.start.column)
}

/// Whether a key is one of a block map's, with nothing but indentation and dashes before it.
fn starts_line(key: &Span) -> bool {
    key.source.line(key.start.line).chars().take(key.start.column).all(|c| c == ' ' || c == '-')
}

/// Replaces a key or a scalar, unless it is an alias or has an anchor.
pub(crate) fn replace(span: &Span, text: impl Into<String>) -> Option<Vec<Edit>> {
    written(span).filter(|old| !old.starts_with(['*', '&', '!', '|', '>']))?;
    Some(vec![Edit { span: span.clone(), text: text.into() }])
}

/// Quotes everything from a plain scalar to the end of `last`.
pub(crate) fn quote(first: &Node, last: &Span) -> Option<Vec<Edit>> {
    first.plain().filter(|text| !text.is_empty())?;
    let span = between(last, first.span.start, last.end);
    replace(&span, Value::from(written(&span)?).to_string())
}

pub(crate) fn bracket(scalar: &Node) -> Option<Vec<Edit>> {
    let text =
        written(&scalar.span).filter(|text| !text.contains([',', '[', ']', '{', '}', ':']))?;
    replace(&scalar.span, format!("[{text}]"))
}

pub(crate) fn expand_merge(merge: &Entry, own: &Entries) -> Option<Vec<Edit>> {
    let mut lost = Map::new();
    for base in merge.value.items().unwrap_or(std::slice::from_ref(&merge.value)) {
        if !matches!(first_char(&base.span), Some('*')) {
            return None;
        }
        for (key, entry) in base.entries()?.iter().filter(|(key, _)| !own.contains_key(*key)) {
            lost.entry(key).or_insert_with(|| entry.value.to_json());
        }
        // The base's own merge is expanded first, and this one in a later pass.
        if base.to_json().to_string().contains("\"<<\":") {
            return None;
        }
    }
    let indent = format!("\n{}", " ".repeat(merge.key.start.column));
    let text = if lost.is_empty() { String::new() } else { document(&lost.into()) };
    let span = between(&merge.key, merge.key.start, merge.value.span.end);
    replace(&span, text.trim_end().replace('\n', &indent))
}

/// Moves an entry's list down a level, under the key `inner`.
pub(crate) fn nest(entry: &Entry, inner: &str) -> Option<Vec<Edit>> {
    let (key, list) = (&entry.key, &entry.value.span);
    let indent = " ".repeat(key.start.column + 2);
    match first_char(list)? {
        '[' if starts_line(key) && key.start.line == list.end.line => {
            let gap = between(key, key.end, list.start);
            Some(vec![Edit { span: gap, text: format!(":\n{indent}{inner}: ") }])
        }
        '[' => {
            Some(vec![insert(key, list.start, format!("{{{inner}: ")), insert(key, list.end, "}")])
        }
        '-' => {
            let lines = (list.start.line..=list.end.line)
                .filter(|line| !key.source.line(*line).is_empty())
                .map(|line| insert(key, Position { line, column: 0 }, "  "));
            let heading = insert(key, end_of_line(key), format!("\n{indent}{inner}:"));
            Some([heading].into_iter().chain(lines).collect())
        }
        _ => None,
    }
}

/// Adds lines to a block map, after an entry that takes one line.
pub(crate) fn add_after(entry: &Entry, lines: &str) -> Option<Vec<Edit>> {
    let (key, value) = (&entry.key, &entry.value.span);
    let mut rest = key.source.line(value.end.line).chars().skip(value.end.column);
    let is_last_on_line = matches!(rest.find(|c| !c.is_whitespace()), None | Some('#'));
    let indent = format!("\n{}", " ".repeat(key.start.column));
    (starts_line(key) && key.start.line == value.end.line && is_last_on_line)
        .then(|| vec![insert(key, end_of_line(value), format!("\n{lines}").replace('\n', &indent))])
}

/// Rewrites `key: [a, b]` with a dash for each item.
pub(crate) fn unbracket(key: &Span, list: &Node) -> Option<Vec<Edit>> {
    let items = list.items().filter(|items| !items.is_empty() && starts_line(key))?;
    written(&list.span)
        .filter(|text| text.starts_with('[') && key.end.line == list.span.end.line)?;
    let indent = " ".repeat(key.start.column + 2);
    let line =
        |item: &Node| item.text().and(written(&item.span)).map(|it| format!("\n{indent}- {it}"));
    let lines: String = items.iter().map(line).collect::<Option<_>>()?;
    let removed = Edit { span: between(key, key.end, list.span.end), text: ":".into() };
    Some(vec![removed, insert(key, end_of_line(&list.span), lines)])
}
