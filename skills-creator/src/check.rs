//! `dcc-skills check`.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use dcc_codegen::check::{self, Finding, Report, Request, fix, formats, rules};
use serde_json::{Value, json};

use crate::disk::Writer;
use crate::report::{self, count};
use crate::{Global, Outcome, disk};
use dcc_codegen::config::find_root;

/// One repair can uncover another, as when a key is respelt and its value is then read.
const MAX_FIX_PASSES: usize = 10;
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
    let paths = given.iter().map(|path| absolute(path)).collect::<Result<Vec<_>>>()?;
    let others = rules::all().map(|rule| rule.id.to_owned());
    let others = others.filter(|id| !args.only.is_empty() && !args.only.contains(id));
    let ignored: Vec<_> = args.ignore.iter().cloned().chain(others).collect();
    let standard = dcc_ops::__cli::standard();
    let request = Request { paths: &paths, base: &base, ignored: &ignored, standard: &standard };

    let writer = args.fix.then(Writer::in_turn);
    let mut report = lint(&request, &given)?;
    let failures = writer.map(|writer| repair(&writer, &request, &mut report)).unwrap_or_default();
    let findings = &report.findings;
    match if global.json { Format::Json } else { args.format } {
        Format::Text => print_text(&report, !args.only.is_empty()),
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
    Ok(Outcome::clean_if(!findings.iter().any(|finding| finding.diagnostic.is_error())))
}

/// Finding nothing to check is an error, which names the paths as they were given.
pub fn lint(request: &Request, given: &[PathBuf]) -> Result<Report> {
    let report = check::run(request);
    if report.skills + report.projects + report.findings.len() == 0 {
        let places: Vec<_> = given.iter().map(|path| path.display().to_string()).collect();
        bail!("there is no SKILL.md and no project under {}", places.join(", "));
    }
    Ok(report)
}

pub fn absolute(path: &Path) -> Result<PathBuf> {
    let real =
        dunce::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
    let climbs = path.components().any(|part| part == Component::ParentDir);
    Ok(if climbs { real } else { std::path::absolute(path)?.components().collect() })
}

/// Leaves the report as it is after the repairs. Returns why any file could not be written.
fn repair(writer: &Writer, request: &Request, report: &mut Report) -> Vec<String> {
    let (mut fixed, mut failed) = (BTreeMap::<String, usize>::new(), BTreeMap::new());
    for _ in 0..MAX_FIX_PASSES {
        let mut has_written = false;
        for repair in fix::repairs(&report.findings) {
            let path = request.base.join(repair.file);
            let written = std::fs::read(&path).map_err(Into::into).and_then(|old| {
                let project =
                    find_root(&path).and_then(|root| Some((root, path.strip_prefix(root).ok()?)));
                if let Some((root, file)) = project {
                    disk::stays_inside(root, &file.to_string_lossy().replace('\\', "/"))?;
                }
                writer
                    .rewrite(&path, &repair.apply(&old).context("it changed while it was checked")?)
            });
            match written {
                Ok(()) => {
                    *fixed.entry(repair.file.into()).or_default() += repair.findings.len();
                    has_written = true;
                }
                Err(error) => drop(failed.insert(repair.file.to_owned(), error)),
            }
        }
        if !has_written {
            break;
        }
        *report = check::run(request);
    }
    for (file, number) in fixed {
        anstream::eprintln!("fixed  {file} ({})", count(number, "finding"));
    }
    failed.iter().map(|(file, error)| format!("cannot fix {file}: {error:#}")).collect()
}

fn print_text(report: &Report, shows_all: bool) {
    let (mut errors, warnings): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|finding| finding.diagnostic.is_error());
    let totals = format!("{}, {}", count(errors.len(), "error"), count(warnings.len(), "warning"));
    let mut by_rule = BTreeMap::<_, Vec<_>>::new();
    warnings.into_iter().for_each(|it| by_rule.entry(it.diagnostic.rule).or_default().push(it));
    for (rule, like) in by_rule {
        let shown = if shows_all || like.len() <= MAX_LIKE_WARNINGS { like.len() } else { 1 };
        like[..shown].iter().for_each(|it| anstream::println!("{}\n", it.diagnostic.render()));
        if shown < like.len() {
            let more = like.len() - shown;
            anstream::println!("... and {more} more of `{rule}`; `--only {rule}` shows them\n");
        }
    }
    // Errors come last, where a terminal still shows them. Tools may share a place.
    errors.dedup_by_key(|finding| finding.diagnostic.to_string());
    errors.iter().for_each(|error| anstream::println!("{}\n", error.diagnostic.render()));

    let checked = format!("{} with {}", count(report.skills, "skill"), count(report.tools, "tool"));
    if report.findings.is_empty() {
        return anstream::println!("Checked {checked}: no findings.");
    }
    anstream::println!("Checked {checked}: {totals}.");
    match report.findings.iter().filter(|finding| finding.is_fixable()).count() {
        0 => anstream::println!("`dcc-skills explain RULE` says more."),
        fixable => {
            anstream::println!("`--fix` repairs {fixable}. `dcc-skills explain RULE` says more.")
        }
    }
}
