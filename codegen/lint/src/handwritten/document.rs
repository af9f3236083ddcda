//! YAML as core sees it: libyaml's grammar, no merge keys, and a stray key kept as a key.
//!
//! The manifests' parser is stricter about indentation, and would refuse files that core loads.

use std::collections::HashMap;
use std::io::BufReader;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::{Arc, Once};

use dcc_manifest::diagnostic::Diagnostic;
use dcc_manifest::source::{Position, Source, Span};
use dcc_manifest::yaml;
use dcc_manifest::yaml::{Entries, Entry, Kind, MAX_DEPTH, MAX_EXPANDED_BYTES, NODE_BYTES, Node};
use libyaml_safer::{EventData, MappingStyle, Parser, ScalarStyle, SequenceStyle};

use super::{Fault, repair};

pub(crate) struct Document {
    /// A node's span covers all of it. That of an alias is the alias, and not its anchor.
    pub root: Node,
    /// The outermost lists and maps that are written in brackets, each with the key that holds it.
    pub bracketed: Vec<(Option<Span>, Node)>,
    pub aliases: Vec<Span>,
}

/// Parses the first `length` bytes of a source.
pub(super) fn parse(source: &Arc<Source>, length: usize, out: &mut Vec<Fault>) -> Option<Document> {
    let text = &source.text[..length];
    let is_refused = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t' | '\u{85}'))
            || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    // Bytes are much quicker to look at, and these are the first ones of all such characters.
    let may_be = |byte: u8| matches!(byte, ..b'\t' | 11..32 | 0x7f | 0xc2 | 0xef);
    let is_suspect = text.bytes().fold(false, |found, byte| found | may_be(byte));
    if let Some(at) = is_suspect.then(|| text.find(is_refused)).flatten() {
        let message = "YAML does not allow this control character";
        out.push(Fault::error("syntax", &source.span(at..at), message, "remove it"));
        return None;
    }
    // The parser needs the last line to be ended.
    let ended = if text.ends_with('\n') { text.into() } else { format!("{text}\n") };
    let mut parser = Parser::new();
    // It turns all that it is given into characters at once, at four bytes each.
    parser.set_input(BufReader::with_capacity(1024, ended.as_bytes()));
    let mut builder = Builder {
        source,
        length,
        parser,
        cursor: (0, Position { line: 1, column: 0 }),
        anchors: HashMap::new(),
        pairs: Vec::new(),
        weight: 0,
        brackets: 0,
        bracketed: Vec::new(),
        aliases: Vec::new(),
        out,
    };
    let root = without_panic(|| builder.root()).unwrap_or_else(|| Err(builder.where_it_gave_up()));
    let Builder { bracketed, aliases, .. } = builder;
    let root = root.map_err(|diagnostic| out.push(diagnostic.into())).ok()?;
    out.extend(yaml::comments::cut_text(&root).into_iter().map(Fault::from));
    Some(Document { root, bracketed, aliases })
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    length: usize,
    parser: Parser<BufReader<&'a [u8]>>,
    /// The last byte that was located, from which the next is counted.
    cursor: (usize, Position),
    anchors: HashMap<String, Node>,
    /// Of all the maps that are open, the innermost last.
    pairs: Vec<(Node, Node)>,
    weight: usize,
    brackets: usize,
    bracketed: Vec<(Option<Span>, Node)>,
    aliases: Vec<Span>,
    out: &'a mut Vec<Fault>,
}

impl Builder<'_> {
    fn root(&mut self) -> Result<Node, Diagnostic> {
        let mut root = None;
        loop {
            match self.next()? {
                (EventData::DocumentStart { .. }, span) if root.is_some() => {
                    let error = Diagnostic::error("syntax", "a second YAML document starts here");
                    return Err(error.at(&span, "dcc-mcp-core refuses a file that has two"));
                }
                (EventData::StreamEnd, _) => break,
                (
                    EventData::StreamStart { .. }
                    | EventData::DocumentStart { .. }
                    | EventData::DocumentEnd { .. },
                    _,
                ) => {}
                (event, span) => root = Some(self.node(event, span, 1, None)?),
            }
        }
        let kind = Kind::Map(Rc::default());
        Ok(root.unwrap_or_else(|| Node::new(self.source.span(0..0), kind, 0)))
    }

    fn next(&mut self) -> Result<(EventData, Span), Diagnostic> {
        match self.parser.parse() {
            Ok(event) => Ok((event.data, self.span(event.start_mark.index, event.end_mark.index))),
            Err(error) => {
                // What is never closed is noticed only at the end, far from its cause.
                let mark = error.problem_mark().filter(|at| (at.index as usize) < self.length);
                let at = mark.or(error.context_mark()).map_or(u64::MAX, |mark| mark.index);
                Err(yaml::invalid(&self.span(at, at), error.problem()))
            }
        }
    }

    fn where_it_gave_up(&mut self) -> Diagnostic {
        let from = self.cursor.0;
        let at = (from + self.source.text[from..].find('!').unwrap_or(0)) as u64;
        yaml::invalid(&self.span(at, at), "it cannot be read from here on")
    }

    fn span(&mut self, start: u64, end: u64) -> Span {
        Span { start: self.locate(start), end: self.locate(end), source: self.source.clone() }
    }

    /// The parser's own lines also end at Unicode separators, which an editor's do not.
    fn locate(&mut self, byte: u64) -> Position {
        let byte = self.source.text.floor_char_boundary(byte.min(self.length as u64) as usize);
        let (from, mut position) = self.cursor;
        if byte < from {
            return self.source.span(byte..byte).start;
        }
        for c in self.source.text[from..byte].chars() {
            position = match c {
                '\n' => Position { line: position.line + 1, column: 0 },
                _ => Position { column: position.column + 1, ..position },
            };
        }
        self.cursor = (byte, position);
        position
    }

    /// `key` is the place of the key whose value this is.
    fn node(
        &mut self,
        event: EventData,
        mut span: Span,
        depth: usize,
        key: Option<&Span>,
    ) -> Result<Node, Diagnostic> {
        self.admit(NODE_BYTES, depth, &span)?;
        let before = self.weight - NODE_BYTES;
        let is_bracketed = matches!(
            event,
            EventData::SequenceStart { style: SequenceStyle::Flow, .. }
                | EventData::MappingStart { style: MappingStyle::Flow, .. }
        );
        self.brackets += usize::from(is_bracketed);
        let (kind, anchor, tag) = match event {
            EventData::Alias { anchor } => return self.alias(&anchor, span, depth),
            EventData::Scalar { anchor, tag, value, style, .. } => {
                self.weight += value.len();
                let is_text = tag.as_ref().is_some_and(|tag| tag.ends_with(":str"));
                let plain = style == ScalarStyle::Plain && !is_text && !has_leading_zero(&value);
                (Kind::Scalar { text: value.into(), plain }, anchor, tag)
            }
            EventData::SequenceStart { anchor, tag, .. } => {
                (self.list(&mut span, depth)?, anchor, tag)
            }
            EventData::MappingStart { anchor, tag, .. } => {
                (self.map(&mut span, depth)?, anchor, tag)
            }
            _ => return Err(yaml::invalid(&span, "the file ends early")),
        };
        self.brackets -= usize::from(is_bracketed);
        if let Some(tag) = tag.filter(|tag| tag.starts_with('!') && key.is_some()) {
            let message = format!("`{tag}` is a YAML tag, which dcc-mcp-core cannot read");
            self.out.push(Fault::error(
                "syntax",
                &span,
                message,
                "quote text that starts with `!`",
            ));
        }
        let node = Node::new(span, kind, self.weight - before);
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, node.clone());
        }
        if is_bracketed && self.brackets == 0 {
            self.bracketed.push((key.cloned(), node.clone()));
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: &str, span: Span, depth: usize) -> Result<Node, Diagnostic> {
        let Some(node) = self.anchors.get(anchor).cloned() else {
            return Err(yaml::invalid(&span, &format!("no anchor `{anchor}` ends before here")));
        };
        self.admit(node.weight, depth + node.height, &span)?;
        self.aliases.push(span.clone());
        Ok(Node { span, ..node })
    }

    fn admit(&mut self, bytes: usize, depth: usize, span: &Span) -> Result<(), Diagnostic> {
        self.weight += bytes;
        let message = if depth > MAX_DEPTH {
            format!("nesting is over the limit of {MAX_DEPTH} levels")
        } else if self.weight > MAX_EXPANDED_BYTES {
            let limit = MAX_EXPANDED_BYTES >> 20;
            format!("with its aliases expanded, the file is over the limit of {limit} MiB")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error("limit", message).at(span, "so the file is not read"))
    }

    fn list(&mut self, whole: &mut Span, depth: usize) -> Result<Kind, Diagnostic> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (EventData::SequenceEnd, end) => {
                    close(whole, &end, items.last());
                    return Ok(Kind::List(items.into()));
                }
                (event, span) => items.push(self.node(event, span, depth + 1, None)?),
            }
        }
    }

    fn map(&mut self, whole: &mut Span, depth: usize) -> Result<Kind, Diagnostic> {
        let first = self.pairs.len();
        loop {
            let key = match self.next()? {
                (EventData::MappingEnd, end) => {
                    close(whole, &end, self.pairs[first..].last().map(|(_, value)| value));
                    return Ok(Kind::Map(Rc::new(self.entries(first))));
                }
                (event, span) => self.node(event, span, depth + 1, None)?,
            };
            let (event, span) = self.next()?;
            let mut value = self.node(event, span, depth + 1, Some(&key.span))?;
            if value.plain() == Some("") {
                value.span = key.span.clone();
            }
            self.pairs.push((key, value));
        }
    }

    fn entries(&mut self, first: usize) -> Entries {
        let is_stray = |(key, value): &&(Node, Node)| {
            value.plain() == Some("") && key.text().is_some() && yaml::lacks_colon(&key.span)
        };
        let mut pairs = self.pairs.drain(first..);
        let mut entries = Entries::with_capacity_and_hasher(pairs.len(), Default::default());
        // `strays` counts those that are still to come, of the last value that commas cut up.
        let mut strays = 0_usize;
        while let Some((key, value)) = pairs.next() {
            let (name, is_meant) = (key.text().unwrap_or_default(), strays == 0);
            if is_meant && self.brackets > 0 {
                strays = pairs.as_slice().iter().take_while(is_stray).count();
                self.out.extend(cut_by_comma(name, &value, &pairs.as_slice()[..strays]));
            } else {
                strays = strays.saturating_sub(1);
            }
            if is_meant && !super::shape::is_text(&key) {
                let message = format!("a key must be text, and this is {}", key.describe());
                self.out.push(Fault::error("syntax", &key.span, message, "quote it"));
            } else if let Some(first) = entries.get(name) {
                let message = format!("`{name}` is given twice");
                let label = "dcc-mcp-core refuses a file for this";
                let fault = Fault::error("duplicate-key", &key.span, message, label);
                self.out.push(fault.also_at(&first.key, "first given here"));
            } else {
                entries.insert(name.into(), Entry { key: key.span, value });
            }
        }
        if let Some(merge) = entries.get("<<") {
            let message = "dcc-mcp-core does not apply `<<`, so the merged keys are lost";
            let fault = Fault::error("merge-key", &merge.key, message, "write the keys out");
            let edits = repair::expand_merge(merge, &entries).filter(|_| self.brackets == 0);
            self.out.push(fault.repaired_by(edits));
        }
        entries
    }
}

fn cut_by_comma(key: &str, value: &Node, strays: &[(Node, Node)]) -> Option<Fault> {
    let ((next, _), (last, _)) = strays.first().zip(strays.last())?;
    let cut = Fault::from(yaml::stray_comma(value, next.text().unwrap_or_default()));
    let is_prose = matches!(key, "description" | "title" | "note");
    let mut fault = cut.repaired_by(repair::quote(value, &last.span).filter(|_| is_prose));
    if let ([edit], [(_, label)]) = (&*fault.edits, &mut *fault.diagnostic.labels) {
        *label = format!("quote the text: {}", edit.text);
    }
    Some(fault)
}

/// A block has no closing mark, and the parser ends it only where the next thing starts.
fn close(whole: &mut Span, end: &Span, last: Option<&Node>) {
    whole.end = last.filter(|_| end.start == end.end).map_or(end.end, |last| last.span.end);
}

/// Core reads `010` as text.
fn has_leading_zero(text: &str) -> bool {
    let digits = text.trim_start_matches(['+', '-']);
    digits.len() > 1 && digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The parser panics on a few malformed inputs, such as `[!=, a]`.
fn without_panic<T>(step: impl FnOnce() -> T) -> Option<T> {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !info.location().is_some_and(|at| at.file().contains("libyaml-safer")) {
                usual(info);
            }
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(step)).ok()
}
