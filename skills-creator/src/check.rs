//! `dcc-skills check`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, ensure};
use dcc_lint::check::{Finding, Report, formats, rules};
use dcc_studio::project::check::{Repairs, check, subtract_baseline, write_baseline};
use serde_json::{Value, json};

use crate::report::{self, count};
use crate::{Global, Outcome};

/// Past this many warnings of one rule, text shows the first and counts the rest.
const MAX_LIKE_WARNINGS: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Projects, skills, or folders that hold them [default: the project, or else this folder]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Make the repairs that are mechanical, and report what is left
    #[arg(long)]
    fix: bool,
    /// Rules to silence
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = crate::explain::rule_id)]
    ignore: Vec<String>,
    /// Report and repair only these rules, and show each of their findings
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = crate::explain::rule_id)]
    only: Vec<String>,
    /// Report only the findings that this file does not list
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// List the present findings in this file, for --baseline
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0
    Sarif,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    ensure!(
        !global.json || matches!(args.format, Format::Text | Format::Json),
        "--json and this --format exclude each other"
    );
    let base = std::env::current_dir().context("cannot find the working folder")?;
    let given = if args.paths.is_empty() { vec![global.folder()?] } else { args.paths.clone() };
    let others = rules::all().map(|rule| rule.id.to_owned());
    let others = others.filter(|id| !args.only.is_empty() && !args.only.contains(id));
    let ignored: Vec<_> = args.ignore.iter().cloned().chain(others).collect();
    let (mut report, Repairs { fixed, failed }) = check(&given, &base, &ignored, args.fix)?;
    for (file, number) in fixed {
        anstream::eprintln!("fixed  {file} ({})", count(number, "finding"));
    }
    let failures =
        Vec::from_iter(failed.iter().map(|(file, error)| format!("cannot fix {file}: {error:#}")));
    if let Some(file) = &args.write_baseline {
        write_baseline(file, &base, &report)?;
        let number = count(std::mem::take(&mut report.findings).len(), "finding");
        report::note(&format!("Wrote {number} to {}.", file.display()));
    }
    if let Some(file) = &args.baseline {
        let all = report.findings.len();
        let gone = subtract_baseline(file, &base, &mut report)?;
        let known = count(all - report.findings.len(), "known finding");
        report::note(&format!("Passed over {known}; {gone} in {} did not occur.", file.display()));
    }
    let (findings, has_baseline) =
        (&report.findings, args.baseline.is_some() || args.write_baseline.is_some());
    match if global.json { Format::Json } else { args.format } {
        Format::Text => print_at_once(&text(&report, !args.only.is_empty(), has_baseline)),
        Format::Json => {
            report::json(
                &json!({"findings": findings.iter().map(Finding::to_json).collect::<Value>()}),
            );
        }
        Format::Sarif => report::json(&formats::sarif(findings)),
        Format::Github => {
            findings.iter().for_each(|it| anstream::println!("{}", formats::github(it)))
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("\nerror: "));
    let has_errors = findings.iter().any(|finding| finding.diagnostic.is_error());
    // The process ends here, which frees it much sooner.
    std::mem::forget(report);
    Ok(Outcome::clean_if(!has_errors))
}

/// Styles are otherwise stripped as the text goes out, in a write for each line.
fn print_at_once(text: &str) {
    match AutoStream::choice(&std::io::stdout()) {
        ColorChoice::Never => anstream::println!("{}", strip_str(text).to_string()),
        _ => anstream::println!("{text}"),
    }
}

fn text(report: &Report, shows_all: bool, has_baseline: bool) -> String {
    let (mut errors, warnings): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|finding| finding.diagnostic.is_error());
    let totals = format!("{}, {}", count(errors.len(), "error"), count(warnings.len(), "warning"));
    let (mut by_rule, mut parts) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    warnings.into_iter().for_each(|it| by_rule.entry(it.diagnostic.rule).or_default().push(it));
    for (rule, like) in by_rule {
        let shown = if shows_all || like.len() <= MAX_LIKE_WARNINGS { like.len() } else { 1 };
        parts.extend(like[..shown].iter().map(|it| report::render(&it.diagnostic)));
        if shown < like.len() {
            let more = like.len() - shown;
            parts.push(format!("... and {more} more of `{rule}`; `--only {rule}` shows them"));
        }
    }
    // Errors come last, where a terminal still shows them. Tools may share a place.
    errors.dedup_by_key(|finding| finding.diagnostic.to_string());
    parts.extend(errors.iter().map(|error| report::render(&error.diagnostic)));

    let checked = format!("{} with {}", count(report.skills, "skill"), count(report.tools, "tool"));
    if report.findings.is_empty() {
        let new = if has_baseline { "new " } else { "" };
        return format!("Checked {checked}: no {new}findings.");
    }
    let repairs = match report.findings.iter().filter(|finding| finding.is_fixable()).count() {
        0 => String::new(),
        fixable => format!("`--fix` repairs {fixable}. "),
    };
    parts.push(format!(
        "Checked {checked}: {totals}.\n{repairs}`dcc-skills explain RULE` says more."
    ));
    parts.join("\n\n")
}
