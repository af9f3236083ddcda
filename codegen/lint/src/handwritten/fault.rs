//! A diagnostic, with its repair where that is mechanical.

use dcc_manifest::diagnostic::Diagnostic;
use dcc_manifest::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub diagnostic: Diagnostic,
    /// All are in one file, and are made together or not at all.
    pub edits: Vec<Edit>,
}

/// Text to put in place of a span. Its line endings are LF.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub span: Span,
    pub text: String,
}

impl Fault {
    pub fn error(
        rule: &'static str,
        span: &Span,
        message: impl Into<String>,
        label: impl Into<String>,
    ) -> Self {
        Diagnostic::error(rule, message).at(span, label).into()
    }

    pub fn warning(
        rule: &'static str,
        span: &Span,
        message: impl Into<String>,
        label: impl Into<String>,
    ) -> Self {
        Diagnostic::warning(rule, message).at(span, label).into()
    }

    pub fn also_at(self, span: &Span, label: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.at(span, label), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.help(help), ..self }
    }

    pub fn repaired_by(self, edits: Option<Vec<Edit>>) -> Self {
        Self { edits: edits.unwrap_or_default(), ..self }
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, edits: Vec::new() }
    }
}
