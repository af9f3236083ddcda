//! Round trips, as they run and once they have.

use std::path::Path;

use anyhow::{Context, Result};
use dcc_lint::check::formats::{github_property, github_text};
use dcc_studio::disk::Writer;
use dcc_studio::verify::output::{causes, counts, page, remarks, rows, summary, verdict};
use dcc_studio::verify::{Event, Judged};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

/// A bar on a terminal, and lines elsewhere.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len}, {elapsed}  {wide_msg}");
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Self(bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }

    pub fn show(&self, event: Event) {
        let Self(bar) = self;
        let line = |number: u64, id: String, text: &str| {
            anstream::eprintln!("[{number}/{}] {}: {text}", bar.length().unwrap_or(0), plain(&id));
        };
        match event {
            Event::Began(total) => bar.set_length(total as u64),
            Event::Doing(case, doing) if bar.is_hidden() && case.label.is_none() => {
                line(bar.position() + 1, case.id(), &doing)
            }
            Event::Doing(case, doing) => bar.set_message(plain(&format!(
                "{}: {doing}",
                case.label.clone().unwrap_or(case.id())
            ))),
            Event::Done(case, result) => {
                bar.inc(1);
                if bar.is_hidden() && case.label.is_some() {
                    line(bar.position(), case.id(), outcome(result.is_some_and(|it| it.passed)));
                }
            }
        }
    }
}

fn outcome(passed: bool) -> &'static str {
    if passed { "ok" } else { "FAILED" }
}

/// A file's name may hold anything.
fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Of many assets, only those that fail or have a warning are listed.
pub fn print(results: &[Judged], as_json: bool) {
    let [passed, failed] = counts(results);
    if as_json {
        let causes = serde_json::Map::from_iter(
            summary(results).into_iter().map(|(cause, count)| (cause.into(), count.into())),
        );
        return super::json(
            &json!({"passed": passed, "failed": failed, "causes": causes, "round_trips": results}),
        );
    }
    for result in
        results.iter().filter(|it| it.asset.is_none() || !it.passed || !it.warnings.is_empty())
    {
        anstream::println!(
            "\n{} {} ({})",
            outcome(result.passed),
            plain(&result.id),
            verdict(result)
        );
        if result.asset.is_none() || !result.differs.is_empty() {
            let rows = rows(result).into_iter().map(|(field, produced, observed, differs)| {
                vec![
                    format!("  {field}"),
                    produced,
                    observed,
                    if differs { "differs" } else { "" }.into(),
                ]
            });
            super::table(&["", "PRODUCED", "OBSERVED", ""], rows);
        }
        remarks(result)
            .iter()
            .for_each(|remark| anstream::println!("  {}", remark.replace('\n', "\n    ")));
    }
    if failed > 0 && results.len() > 1 {
        anstream::println!();
        let rows = summary(results)
            .into_iter()
            .map(|(cause, count)| vec![cause.into(), count.to_string()]);
        super::table(&["FAULT", "CASES"], rows);
    }
    let cached = results.iter().filter(|it| it.cached).count();
    let cached = if cached > 0 { format!(" ({cached} from the cache)") } else { String::new() };
    anstream::println!("\n{passed} passed, {failed} failed{cached}");
}

pub fn annotate(results: &[Judged]) {
    for result in results.iter().filter(|it| !it.passed) {
        let file = result
            .asset
            .as_ref()
            .map(|it| format!("file={},", github_property(it)))
            .unwrap_or_default();
        let title = github_property(&format!(
            "{}: {}",
            result.id,
            Vec::from_iter(causes(result)).join(", ")
        ));
        let counts = result.differs.iter().map(|field| format!("{field} differs"));
        let lines = Vec::from_iter(remarks(result).into_iter().take(10).chain(counts));
        anstream::eprintln!("::error {file}title={title}::{}", github_text(&lines.join("\n")));
    }
}

pub fn write(path: Option<&Path>, template: &str, results: &[Judged]) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let written = Writer::alone().rewrite(path, page(template, results));
    written.with_context(|| format!("cannot write {}", path.display()))
}
