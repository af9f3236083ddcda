//! Comments that silence a rule: `# dcc-skills: ignore[rule]`, and `ignore-file[rule]`.

use std::sync::Arc;

use dcc_manifest::diagnostic::Diagnostic;
use dcc_manifest::source::Source;
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::{Finding, rules};

const MARKER: &str = "dcc-skills: ignore";

/// Rules, each with the line that it is silent on, or `None` for the whole file.
type Silenced = HashSet<(&'static str, Option<usize>)>;

pub(super) fn is_in(source: &Source) -> bool {
    source.text.contains(MARKER)
}

/// Also reports the comments that name no rule.
pub(super) fn apply(mut findings: Vec<Finding>, sources: &[Arc<Source>]) -> Vec<Finding> {
    let places = findings.iter().flat_map(|finding| &finding.diagnostic.labels);
    let (mut by_file, mut faulty) = (HashMap::new(), Vec::new());
    for source in sources.iter().chain(places.map(|(span, _)| &span.source)) {
        if !by_file.contains_key(&source.path) {
            by_file.insert(source.path.clone(), read(source, &mut faulty));
        }
    }
    findings.extend(faulty.into_iter().map(Finding::from));
    findings.retain(|finding| {
        let is_silent = |file: &str, line| {
            by_file.get(file).is_some_and(|it| it.contains(&(finding.diagnostic.rule, line)))
        };
        let mut places =
            finding.diagnostic.labels.iter().map(|(span, _)| span).chain(&finding.owner);
        !is_silent(finding.file(), None)
            && !places.any(|at| {
                is_silent(&at.source.path, Some(at.start.line)) || is_silent(&at.source.path, None)
            })
    });
    findings
}

fn read(source: &Arc<Source>, faulty: &mut Vec<Diagnostic>) -> Silenced {
    let (text, mut silenced) = (&source.text, Silenced::new());
    if !is_in(source) {
        return silenced;
    }
    // Comments on lines of their own wait for the next line that holds something.
    let (mut waiting, mut offset) = (Vec::new(), 0);
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let comment =
            line.split_once(MARKER).filter(|(before, _)| before.trim_end().ends_with('#'));
        if let Some((before, rest)) = comment {
            let place = source.span(offset + before.len()..offset + line.trim_end().len());
            let list = rest.strip_prefix("-file").unwrap_or(rest).trim_start().strip_prefix('[');
            let ids = list.and_then(|list| list.split_once(']')).map_or("", |(ids, _)| ids);
            for id in ids.split(',').map(str::trim) {
                match rules::find(id) {
                    Some(rule) if rest.starts_with("-file") => silenced.extend([(rule.id, None)]),
                    Some(rule) => waiting.push(rule.id),
                    None => faulty.push(rules::unknown(id, &place)),
                }
            }
        }
        if !line.trim_start().starts_with('#') && !line.trim().is_empty() {
            silenced.extend(waiting.drain(..).map(|id| (id, Some(index + 1))));
        }
        offset += line.len();
    }
    silenced
}
