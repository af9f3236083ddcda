//! `dcc-skills verify`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::round_trip::{Compare, RoundTrip};
use dcc_studio::disk::Writer;
use dcc_studio::verify::output::{counts, page, remarks, rows, verdict};
use dcc_studio::verify::{self, Judged, OneOff, Verified};
use serde_json::json;

use crate::{Global, Outcome, report};

#[derive(clap::Args)]
pub struct Args {
    /// The host that makes and exports the asset. Without one, --asset is an exported file
    #[arg(long, value_name = "H", requires = "verifier")]
    producer: Option<String>,
    /// The host that imports it [default: the round trips in dcc-skills.yaml]
    #[arg(long, value_name = "H")]
    verifier: Option<String>,
    /// The format that it travels in [default: an exported asset's own, or the producer's usual one]
    #[arg(long, value_name = "F", requires = "verifier")]
    format: Option<String>,
    /// A scene, an exported file, or a YAML list of `call` and `params` [default: a sphere]
    #[arg(long, value_name = "FILE", requires = "verifier")]
    asset: Option<PathBuf>,
    /// Only this declared round trip, or this one cell of it
    #[arg(long, value_name = "NAME", conflicts_with = "verifier")]
    only: Option<String>,
    /// Name the declared round trips and their hosts, and run none
    #[arg(long, conflicts_with_all = ["verifier", "junit", "report"])]
    list: bool,
    /// The share of the vertices that may be lost or gained [default: 0.05]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// `all` compares inventories and counts, `counts` only those, `has_mesh` only that field [default: all]
    #[arg(long, value_parser = PossibleValuesParser::new(Compare::ALL.map(|(word, _)| word)).map(comparison))]
    compare: Option<Compare>,
    /// Accept differences of a kind, or those whose subject fits, as in `object:*-colonly`
    #[arg(long, value_name = "KIND[:PATTERN]")]
    allow: Vec<String>,
    /// Where only counts are compared, also fail on a wrong scale or up axis, or lost triangles
    #[arg(long)]
    strict: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one HTML page, with pictures from the hosts that can render
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

fn comparison(word: String) -> Compare {
    Compare::ALL.into_iter().find(|(known, _)| *known == word).unwrap_or_default().1
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    if args.tolerance.is_some_and(|share| !(0.0..f64::INFINITY).contains(&share)) {
        bail!("--tolerance has to be zero or more");
    }
    let project = global.any_project()?;
    if args.list {
        let project = project.context("there is no dcc-skills.yaml to declare round trips")?;
        list(&verify::chosen(args.only.as_deref(), &project.config.round_trips)?, global.json);
        return Ok(Outcome::Clean);
    }
    let mut warnings = Diagnostics::default();
    let mut trips = match &args.verifier {
        Some(verifier) => {
            let (producer, format) = (args.producer.as_deref(), args.format.as_deref());
            let named = OneOff { producer, verifier, format, asset: args.asset.as_deref() };
            vec![verify::one_off(&named, project.as_ref(), &mut warnings)?]
        }
        None => verify::declared(args.only.as_deref(), project.as_ref())?,
    };
    report::diagnostics(&warnings.into_sorted());
    for trip in &mut trips {
        trip.tolerance = args.tolerance.unwrap_or(trip.tolerance);
        trip.compare = args.compare.unwrap_or(trip.compare);
        trip.allow.extend(args.allow.iter().cloned());
    }

    let progress = |at: usize, doing: &str| {
        anstream::eprintln!("[{}/{}] {}: {doing}", at + 1, trips.len(), trips[at].id())
    };
    let Verified { results, not_run } =
        verify::verify(project.as_ref(), &trips, args.strict, args.report.is_some(), progress)?;
    print(&results, global.json);
    for (path, template) in [(&args.junit, "junit.xml"), (&args.report, "report.html")] {
        let Some(path) = path else { continue };
        let written = Writer::alone().rewrite(path, page(template, &results));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    if not_run > 0 {
        bail!("{} could not run", report::count(not_run, "round trip"));
    }
    Ok(Outcome::clean_if(results.iter().all(|result| result.passed)))
}

fn print(results: &[Judged], as_json: bool) {
    let [passed, failed] = counts(results);
    if as_json {
        return report::json(&json!({"passed": passed, "failed": failed, "round_trips": results}));
    }
    for result in results {
        let outcome = if result.passed { "ok" } else { "FAILED" };
        anstream::println!("\n{outcome} {} ({})", result.id, verdict(result));
        let rows = rows(result).into_iter().map(|(field, produced, observed, differs)| {
            vec![
                format!("  {field}"),
                produced,
                observed,
                if differs { "differs" } else { "" }.into(),
            ]
        });
        report::table(&["", "PRODUCED", "OBSERVED", ""], rows);
        remarks(result)
            .iter()
            .for_each(|remark| anstream::println!("  {}", remark.replace('\n', "\n    ")));
    }
    anstream::println!("\n{passed} passed, {failed} failed");
}

fn list(trips: &[RoundTrip], as_json: bool) {
    if !as_json {
        return trips.iter().for_each(|trip| anstream::println!("{}", trip.id()));
    }
    let described = trips.iter().map(|trip| {
        let hosts = trip.producer.iter().chain([&trip.verifier]);
        let mut hosts: Vec<_> =
            hosts.filter(|host| host.is_application()).map(|host| &host.id).collect();
        hosts.dedup();
        json!({"id": trip.id(), "hosts": hosts})
    });
    report::json(&json!({"round_trips": Vec::from_iter(described)}));
}
