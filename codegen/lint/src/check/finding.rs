//! A diagnostic, with the skill and tool that it is about.

use std::collections::HashMap;

use dcc_codegen::emit::stamp;
use dcc_manifest::diagnostic::Diagnostic;
use dcc_manifest::source::Span;
use serde_json::Value;

use super::rules;
use crate::handwritten::{Edit, Fault, Skill, Tool};

pub struct Finding {
    pub diagnostic: Diagnostic,
    pub skill: Option<String>,
    pub tool: Option<String>,
    /// The tool's name, where a comment speaks for the whole tool.
    pub(super) owner: Option<Span>,
    pub(super) edits: Vec<Edit>,
}

impl From<Diagnostic> for Finding {
    fn from(mut diagnostic: Diagnostic) -> Self {
        // `generate` only warns of some faults, since they do not stop it from writing.
        if let Some(rule) = rules::find(diagnostic.rule) {
            diagnostic.severity = rule.severity;
        }
        Self { diagnostic, skill: None, tool: None, owner: None, edits: Vec::new() }
    }
}

impl Finding {
    pub(super) fn in_skill(fault: Fault, skill: &Skill, tool: Option<&Tool>) -> Self {
        Self {
            skill: Some(skill.name.clone()),
            tool: tool.map(|tool| tool.name.clone()),
            owner: tool.map(|tool| tool.span.clone()),
            edits: fault.edits,
            ..fault.diagnostic.into()
        }
    }

    /// An adopted tool's place in the generated tools.yaml is no place to mend or silence anything.
    pub(super) fn move_to(&mut self, declarations: &HashMap<(String, String), Span>) {
        let Some(declared) =
            self.skill.clone().zip(self.tool.clone()).and_then(|names| declarations.get(&names))
        else {
            return;
        };
        let places = self.diagnostic.labels.iter_mut().map(|(span, _)| span).chain(&mut self.owner);
        for place in places.filter(|place| stamp::is_on(&place.source.text)) {
            *place = declared.clone();
            self.edits.clear();
        }
        self.diagnostic.file = self
            .diagnostic
            .span()
            .map(|span| span.source.path.as_str().into())
            .or(self.diagnostic.file.take());
    }

    pub fn is_fixable(&self) -> bool {
        !self.edits.is_empty()
    }

    pub fn file(&self) -> &str {
        self.diagnostic.file.as_deref().unwrap_or_default()
    }

    pub(super) fn line_and_severity(&self) -> (String, usize, bool) {
        let line = self.diagnostic.span().map_or(1, |span| span.start.line);
        (self.file().into(), line, self.diagnostic.is_error())
    }

    pub fn to_json(&self) -> Value {
        let mut json = self.diagnostic.to_json();
        json["skill"] = self.skill.clone().into();
        json["tool"] = self.tool.clone().into();
        json["fixable"] = self.is_fixable().into();
        json
    }
}

/// An anchor or a script that tools share gives an error for each tool, and a warning once.
pub(super) fn sort(findings: &mut Vec<Finding>) {
    let key = |finding: &Finding| {
        let diagnostic = &finding.diagnostic;
        let tool = finding.tool.clone().filter(|_| diagnostic.is_error());
        let start = diagnostic.span().map(|span| span.start);
        (diagnostic.file.clone(), start, diagnostic.message.clone(), tool)
    };
    findings.sort_by_cached_key(key);
    findings.dedup_by_key(|finding| key(finding));
}
