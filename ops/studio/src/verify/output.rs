//! The results as rows and remarks, and as pages for a CI server and a browser.

use dcc_codegen::emit;
use dcc_ops::Difference;
use serde_json::{Value, json};

use super::judge::Judged;

const MOST_LISTED: usize = 100;
const FIELDS: [&str; 3] = ["object_count", "vertex_count", "has_mesh"];

/// Each field with its two values, and whether they differ.
pub fn rows(result: &Judged) -> Vec<(&'static str, String, String, bool)> {
    let [produced, observed] = [&result.produced, &result.observed].map(|stats| json!(stats));
    let cell = |value: &Value| if value.is_null() { "-".into() } else { value.to_string() };
    FIELDS
        .map(|field| {
            (field, cell(&produced[field]), cell(&observed[field]), result.differs.contains(&field))
        })
        .into()
}

/// What a pass rests on.
pub fn verdict(result: &Judged) -> String {
    let stages = Vec::from_iter(result.counts_only.iter().map(|stage| stage.name()));
    match (result.whole, &stages[..]) {
        (true, _) => "whole".into(),
        (_, []) if result.passed => "whole but for what is allowed".into(),
        (_, []) => "not whole".into(),
        _ => format!("counts only for the {}", stages.join(" and the ")),
    }
}

pub fn remarks(result: &Judged) -> Vec<String> {
    let error = result.error.iter().map(|error| format!("{}: {error}", error.code()));
    let differences =
        result.differences.iter().take(MOST_LISTED).map(|it| line(&it.difference, it.allowed));
    let more = result.differences.len().checked_sub(MOST_LISTED + 1);
    let notes = result.notes.iter().map(|note| format!("note: {note}"));
    error
        .chain(differences)
        .chain(more.map(|more| format!("and {} more, which --json lists", more + 1)))
        .chain(notes)
        .chain(result.warnings.iter().map(|warning| format!("warning: {warning}")))
        .collect()
}

pub fn line(difference: &Difference, is_allowed: bool) -> String {
    let excuse = if is_allowed {
        " (allowed)"
    } else if difference.expected {
        " (expected)"
    } else {
        ""
    };
    format!("{}{excuse}: {}", difference.kind.name(), difference.message)
}

/// Those that passed, and those that failed.
pub fn counts(results: &[Judged]) -> [usize; 2] {
    [true, false].map(|passed| results.iter().filter(|result| result.passed == passed).count())
}

/// The template escapes each value.
pub fn page(template: &str, results: &[Judged]) -> String {
    let [passed, failed] = counts(results);
    let described = results.iter().map(|result| {
        let rows = rows(result).into_iter().map(|(field, produced, observed, differs)| json!({"field": field, "produced": produced, "observed": observed, "differs": differs}));
        // XML has no way to write these.
        let remarks: Vec<_> = remarks(result).iter().map(|remark| remark.replace(|c: char| c.is_control() && c != '\n', " ")).collect();
        let [before, after] = &result.pictures;
        json!({"id": result.id, "passed": result.passed, "verdict": verdict(result), "rows": rows.collect::<Value>(), "remarks": remarks, "before": before, "after": after})
    });
    emit::render(
        template,
        &json!({"passed": passed, "failed": failed, "trips": described.collect::<Value>()}),
    )
}
