//! Every rule that a command can report. An id never changes its meaning.

mod changes;
mod files;
mod manifests;
mod schemas;
mod scripts;
mod tools;

use dcc_contract::hint::nearest;
use dcc_manifest::diagnostic::{Diagnostic, Severity};
use dcc_manifest::source::Span;

pub struct Rule {
    pub id: &'static str,
    /// In `check`. `generate` only warns of a fault that does not keep it from writing.
    pub severity: Severity,
    pub summary: &'static str,
    /// One paragraph of Markdown.
    pub explanation: &'static str,
}

const SUBJECTS: [(&str, &[Rule]); 7] = [
    ("Files", files::RULES),
    ("Tools", tools::RULES),
    ("Schemas", schemas::RULES),
    ("Scripts", scripts::RULES),
    ("Projects and manifests", manifests::RULES),
    ("Adopting", changes::ADOPTING),
    ("Breaking changes", changes::BREAKING),
];

const fn error(id: &'static str, summary: &'static str, explanation: &'static str) -> Rule {
    Rule { id, severity: Severity::Error, summary, explanation }
}

const fn warning(id: &'static str, summary: &'static str, explanation: &'static str) -> Rule {
    Rule { severity: Severity::Warning, ..error(id, summary, explanation) }
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    SUBJECTS.into_iter().flat_map(|(_, rules)| rules)
}

/// Those that `adopt` and `breaking` report, and `check` never does.
pub fn of_changes() -> impl Iterator<Item = &'static Rule> {
    changes::ADOPTING.iter().chain(changes::BREAKING)
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}

/// What to tell someone who gave an id that is no rule's.
pub fn hint(id: &str) -> String {
    match nearest(id, all().map(|rule| rule.id)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "`dcc-skills explain` lists the rules".into(),
    }
}

pub(super) fn unknown(id: &str, place: &Span) -> Diagnostic {
    let (message, label) = match id {
        "" => ("this names no rule, so it silences nothing".into(), "write `ignore[RULE]`".into()),
        _ => (format!("there is no rule `{id}`"), hint(id)),
    };
    Diagnostic::warning("unknown-rule", message).at(place, label)
}

/// The text of `docs/rules.md`.
pub fn page() -> String {
    let mut page = "<!-- Made from codegen/lint/src/check/rules/ by the tests, with UPDATE=1. -->\n# Rules\n\nWhat [`check`](checking.md), `generate`, [`adopt`](adopting.md) and [`breaking`](breaking.md) report. `dcc-skills explain RULE` prints one.\n".to_owned();
    for (subject, rules) in SUBJECTS {
        page += &format!("\n## {subject}\n");
        for rule in rules {
            let (level, Rule { id, summary, explanation, .. }) = (rule.severity.name(), rule);
            page += &format!("\n### {id}\n\n**{summary}** ({level}). {explanation}\n");
        }
    }
    page
}
