//! Diagnostics as a terminal shows them.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use dcc_manifest::diagnostic::Diagnostic;
use dcc_manifest::source::Span;

/// The source with the fault underlined. The text holds ANSI styles.
pub fn render(diagnostic: &Diagnostic) -> String {
    super::has_record(diagnostic);
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.rule));
    for (index, (span, label)) in diagnostic.labels.iter().enumerate() {
        let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let line = span.source.line(span.start.line);
        group = group.element(
            Snippet::source(line)
                .line_start(span.start.line)
                .path(&span.source.path)
                .annotation(kind.span(first_line(span, line)).label(label)),
        );
    }
    if let (Some(file), []) = (&diagnostic.file, diagnostic.labels.as_slice()) {
        group = group.element(Origin::path(&**file));
    }
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(help));
    Renderer::styled().render(&[group.elements(help)])
}

fn first_line(span: &Span, line: &str) -> Range<usize> {
    let byte = |column| line.char_indices().nth(column).map_or(line.len(), |(at, _)| at);
    let end = if span.end.line == span.start.line { byte(span.end.column) } else { line.len() };
    let start = byte(span.start.column);
    start..end.max(start)
}
