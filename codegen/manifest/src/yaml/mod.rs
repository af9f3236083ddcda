//! YAML as a tree with spans. Scalars stay text until their reader says what they should be.

pub mod comments;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput};
use serde_json::{Number, Value};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{Position, Source, Span};

pub const MAX_DEPTH: usize = 64;
/// What a document may weigh once its aliases are expanded: its text, and `NODE_BYTES` a node.
pub const MAX_EXPANDED_BYTES: usize = 16 << 20;
pub const NODE_BYTES: usize = 16;

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub kind: Kind,
    pub weight: usize,
    pub height: usize,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Only a plain scalar, one without quotes, can be anything but a string.
    Scalar {
        text: Rc<str>,
        plain: bool,
    },
    List(Rc<[Node]>),
    Map(Rc<Entries>),
}

pub type Entries = IndexMap<String, Entry, foldhash::fast::RandomState>;

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Span,
    pub value: Node,
}

impl Node {
    pub fn new(span: Span, kind: Kind, weight: usize) -> Self {
        let below = match &kind {
            Kind::Scalar { .. } => None,
            Kind::List(items) => items.iter().map(|item| item.height).max(),
            Kind::Map(entries) => entries.values().map(|entry| entry.value.height).max(),
        };
        Self { span, kind, weight, height: below.map_or(0, |height| height + 1) }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn plain(&self) -> Option<&str> {
        self.text().filter(|_| matches!(self.kind, Kind::Scalar { plain: true, .. }))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.plain(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn boolean(&self) -> Option<bool> {
        match self.plain()? {
            "true" | "True" | "TRUE" => Some(true),
            "false" | "False" | "FALSE" => Some(false),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<Number> {
        let text = self.plain().filter(|it| !it.starts_with(char::is_alphabetic))?;
        let hex = || i64::from_str_radix(text.strip_prefix("0x")?, 16).ok();
        match text.parse::<i64>().ok().or_else(hex) {
            Some(integer) => Some(integer.into()),
            None => Number::from_f64(text.parse().ok()?),
        }
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn entries(&self) -> Option<&Entries> {
        match &self.kind {
            Kind::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries()?.get(key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The value as YAML 1.2 reads it when no type is declared.
    pub fn to_json(&self) -> Value {
        match &self.kind {
            Kind::List(items) => items.iter().map(Node::to_json).collect(),
            Kind::Map(entries) => entries.iter().map(|(k, e)| (k, e.value.to_json())).collect(),
            Kind::Scalar { .. } if self.is_null() => Value::Null,
            Kind::Scalar { text, .. } => (self.boolean().map(Value::Bool))
                .or_else(|| self.number().map(Value::Number))
                .unwrap_or_else(|| Value::from(&**text)),
        }
    }

    /// What the node is, for an error message.
    pub fn describe(&self) -> String {
        match &self.kind {
            Kind::Scalar { .. } if self.is_null() => "nothing".into(),
            Kind::Scalar { text, plain: true } => format!("`{text:.40}`"),
            Kind::Scalar { text, plain: false } => format!("the text \"{text:.40}\""),
            Kind::List(_) => "a list".into(),
            Kind::Map(_) => "a map".into(),
        }
    }
}

/// Parses the first `length` bytes of a source. `None` means that nothing could be read.
pub fn parse(source: &Arc<Source>, length: usize, out: &mut Diagnostics) -> Option<Node> {
    let parser = Parser::new_from_str(&source.text[..length]);
    let document = Builder { source, parser, anchors: HashMap::new(), weight: 0, out }.document();
    let root = out.ok(document)?;
    comments::cut_text(&root).into_iter().for_each(|cut| out.push(cut));
    Some(root)
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    weight: usize,
    out: &'a mut Diagnostics,
}

impl<'a> Builder<'a> {
    fn document(mut self) -> Result<Node, Diagnostic> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (Event::StreamEnd, _) => break,
                (event, span) => {
                    let node = self.node(event, span, 1)?;
                    if node.is_null() {
                        continue;
                    }
                    if root.is_some() {
                        let message = "a second YAML document starts here";
                        return Err(Diagnostic::error("syntax", message)
                            .at(&node.span, "give it a file of its own"));
                    }
                    root = Some(node);
                }
            }
        }
        let kind = Kind::Map(Rc::default());
        Ok(root.unwrap_or_else(|| Node::new(self.source.span(0..0), kind, 0)))
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Diagnostic> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.span(span.start, span.end))),
            Some(Err(error)) => Err(self.syntax_error(&error)),
            None => Ok((Event::StreamEnd, self.source.span(0..0))),
        }
    }

    fn span(&self, start: Marker, end: Marker) -> Span {
        let position = |mark: Marker| Position { line: mark.line().max(1), column: mark.col() };
        Span { source: self.source.clone(), start: position(start), end: position(end) }
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, Diagnostic> {
        if depth > MAX_DEPTH {
            return Err(too_deep(&span));
        }
        let before = self.weight;
        let (kind, anchor) = match event {
            Event::Alias(id) => return self.alias(id, &span, depth),
            Event::Scalar(text, style, anchor, tag) => {
                self.weight += text.len();
                let is_str = tag.is_some_and(|tag| tag.suffix == "str");
                let plain = style == ScalarStyle::Plain && !is_str;
                (Kind::Scalar { text: text.into(), plain }, anchor)
            }
            Event::SequenceStart(anchor, _) => (self.list(depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.map(depth)?, anchor),
            _ => return Err(Diagnostic::error("syntax", "the file ends early").at(&span, "")),
        };
        self.grow(NODE_BYTES, &span)?;
        let node = Node::new(span, kind, self.weight - before);
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn alias(&mut self, id: usize, span: &Span, depth: usize) -> Result<Node, Diagnostic> {
        let node = self.anchors.get(&id).cloned().ok_or_else(|| {
            Diagnostic::error("syntax", "an alias stands inside its own anchor")
                .at(span, "declare a type under `types` and name it instead")
        })?;
        self.grow(node.weight, span)?;
        if depth + node.height > MAX_DEPTH { Err(too_deep(span)) } else { Ok(node) }
    }

    fn grow(&mut self, bytes: usize, span: &Span) -> Result<(), Diagnostic> {
        self.weight += bytes;
        if self.weight <= MAX_EXPANDED_BYTES {
            return Ok(());
        }
        let limit = MAX_EXPANDED_BYTES >> 20;
        let message =
            format!("with its aliases expanded, the file is over the limit of {limit} MiB");
        Err(Diagnostic::error("limit", message).at(span, "share types under `types` instead"))
    }

    fn list(&mut self, depth: usize) -> Result<Kind, Diagnostic> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Kind::List(items.into())),
                (event, span) => items.push(self.node(event, span, depth + 1)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Kind, Diagnostic> {
        let mut entries = Entries::default();
        let mut merged = Vec::new();
        let mut previous: Option<Node> = None;
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, _) => break,
                (event, span) => self.node(event, span, depth + 1)?,
            };
            let (event, span) = self.next()?;
            let mut value = self.node(event, span, depth + 1)?;
            let is_empty = value.plain().is_some_and(str::is_empty);
            if is_empty {
                value.span = key.span.clone();
            }
            let Some(name) = key.text() else {
                let fix = "text that starts with `{` or `[` needs quotes";
                self.out.error("syntax", &key.span, "a key must be text", fix);
                continue;
            };
            if let Some(cut) = previous.as_ref().filter(|_| is_empty && lacks_colon(&key.span)) {
                self.out.push(stray_comma(cut, name));
                continue;
            }
            previous = value.plain().is_some().then(|| value.clone());
            if key.plain() == Some("<<") {
                merged.push(value);
            } else if let Some(first) = entries.get(name) {
                self.out.push(
                    Diagnostic::error("duplicate-key", format!("`{name}` is given twice"))
                        .at(&key.span, "remove or rename one of them")
                        .at(&first.key, "first given here"),
                );
            } else {
                entries.insert(name.into(), Entry { key: key.span.clone(), value });
            }
        }
        Ok(Kind::Map(Rc::new(self.merge(&merged, entries))))
    }

    /// Applies `<<`. A map's own keys win, then the earlier of the merged maps.
    fn merge(&mut self, merged: &[Node], own: Entries) -> Entries {
        if merged.is_empty() {
            return own;
        }
        let mut all = Entries::default();
        for base in merged.iter().flat_map(|m| m.items().unwrap_or(std::slice::from_ref(m))) {
            if base.entries().is_none() {
                let fix = "write `<<: *anchor`, where the anchor marks a map";
                self.out.error("syntax", &base.span, "`<<` merges only maps", fix);
            }
            for (name, entry) in base.entries().into_iter().flatten() {
                all.entry(name.clone()).or_insert_with(|| entry.clone());
            }
        }
        all.extend(own);
        all
    }

    fn syntax_error(&self, error: &ScanError) -> Diagnostic {
        let span = self.span(*error.marker(), *error.marker());
        if error.info().contains("recursion limit") {
            return too_deep(&span);
        }
        invalid(&span, error.info())
    }
}

/// A parser's complaint, with its likely cause.
pub fn invalid(span: &Span, problem: &str) -> Diagnostic {
    // Text that was pasted from a page has these, and the parser stumbles only further on.
    let text = &span.source.text;
    if let Some(at) = [":\u{a0}", "\n\u{a0}"].iter().filter_map(|pair| text.find(pair)).min() {
        let place = span.source.span(at + 1..at + 1 + '\u{a0}'.len_utf8());
        return Diagnostic::error(
            "syntax",
            "this is a no-break space, which YAML does not take for a space",
        )
        .at(&place, "type an ordinary one");
    }
    let line = span.source.line(span.start.line);
    let fix = if line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces, not tabs"
    } else if problem.contains("escape") {
        "inside double quotes a backslash is an escape: use single quotes"
    } else if line.contains(" ${") || line.contains("[${") {
        "inside braces or brackets a reference needs quotes, as in `{name: \"${item}\"}`"
    } else if line.matches(':').count() > 1 {
        "if this colon is part of the text, quote the whole text"
    } else {
        "check the indentation, and quote text that holds `:` or starts with a symbol"
    };
    Diagnostic::error("syntax", format!("invalid YAML: {problem}")).at(span, fix)
}

fn too_deep(span: &Span) -> Diagnostic {
    Diagnostic::error("limit", format!("nesting is over the limit of {MAX_DEPTH} levels"))
        .at(span, "name the inner parts under `types`")
}

pub fn lacks_colon(key: &Span) -> bool {
    let mut rest = key.source.line(key.end.line).chars().skip(key.end.column);
    rest.find(|c| !c.is_whitespace()) != Some(':')
}

/// Inside braces, a comma ends unquoted text, and what follows becomes a key with no value.
pub fn stray_comma(cut: &Node, rest: &str) -> Diagnostic {
    let end = cut.span.end;
    let gap =
        cut.span.source.line(end.line).chars().skip(end.column).take_while(|c| *c == ' ').count();
    let start = Position { column: end.column + gap, ..end };
    let comma =
        Span { start, end: Position { column: start.column + 1, ..start }, ..cut.span.clone() };
    let whole = format!("{}, {rest}", cut.text().unwrap_or_default());
    Diagnostic::error(
        "stray-comma",
        format!("this comma ends the value, so `{rest}` is read as a key"),
    )
    .at(&comma, format!("quote the text: {}", Value::from(whole)))
}
