//! Findings for other programs.

use serde_json::{Value, json};

use super::{Finding, rules};

fn full_text(finding: &Finding) -> String {
    let diagnostic = &finding.diagnostic;
    let label = diagnostic.labels.first().map(|(_, label)| label).filter(|label| !label.is_empty());
    let parts = [&diagnostic.message].into_iter().chain(label).chain(&diagnostic.help);
    parts.cloned().collect::<Vec<_>>().join("; ")
}

/// A workflow command, which GitHub Actions shows at its line.
pub fn github(finding: &Finding) -> String {
    let file = github_property(finding.file());
    let diagnostic = &finding.diagnostic;
    let place =
        diagnostic.span().map(|at| format!(",line={},col={}", at.start.line, at.start.column + 1));
    let (level, rule, place) =
        (diagnostic.severity.name(), diagnostic.rule, place.unwrap_or_default());
    format!("::{level} file={file}{place},title={rule}::{}", github_text(&full_text(finding)))
}

pub fn github_text(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

pub fn github_property(text: &str) -> String {
    github_text(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn sarif(findings: &[Finding]) -> Value {
    let rules = rules::all().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.explanation},
            "defaultConfiguration": {"level": rule.severity.name()},
        })
    });
    let driver = json!({"name": "dcc-skills", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>()});
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "columnKind": "unicodeCodePoints",
            "results": findings.iter().map(result).collect::<Value>(),
        }],
    })
}

fn result(finding: &Finding) -> Value {
    let diagnostic = &finding.diagnostic;
    let mut place = json!({"artifactLocation": {"uri": uri(finding.file())}});
    if let Some(span) = diagnostic.span() {
        let end = span.end.max(span.start);
        place["region"] = json!({
            "startLine": span.start.line,
            "startColumn": span.start.column + 1,
            "endLine": end.line,
            "endColumn": end.column + 1,
        });
    }
    json!({
        "ruleId": diagnostic.rule,
        "level": diagnostic.severity.name(),
        "message": {"text": full_text(finding)},
        "locations": [{"physicalLocation": place}],
        "properties": {"skill": finding.skill, "tool": finding.tool},
    })
}

fn uri(file: &str) -> String {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = utf8_percent_encode(file, ESCAPED).to_string();
    if std::path::Path::new(file).is_absolute() {
        format!("file:///{}", path.replacen("%3A/", ":/", 1).trim_start_matches('/'))
    } else {
        path
    }
}
