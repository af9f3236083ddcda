//! `dcc-skills verify`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::round_trip::{Compare, RoundTrip};
use dcc_studio::verify::{self, OneOff, Options, Shard, Verified};
use serde_json::json;

use crate::report::trips::{self, Progress};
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
    /// Scenes or exported files, also as folders and patterns, or a YAML list of `call` and `params`; may be repeated [default: a sphere]
    #[arg(long, value_name = "PATH", requires = "verifier", num_args = 1..)]
    asset: Vec<PathBuf>,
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
    /// A limit on each asset: triangles, materials, bones, influences, texture_size, or size in metres
    #[arg(long, value_name = "NAME=N", value_parser = budget)]
    budget: Vec<(String, f64)>,
    /// Hosts side by side [default: one for each core, up to 4]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Only this share of the assets, from 1/N to N/N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Check every asset again, and keep no result
    #[arg(long)]
    no_cache: bool,
    /// A game whose import settings and scripts the verifier takes. It is left untouched
    #[arg(long, value_name = "DIR")]
    host_project: Option<PathBuf>,
    /// Stop a host that takes longer over one step [default: each operation's own limit]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU64>,
    /// Also print each failure as an annotation for GitHub Actions
    #[arg(long)]
    annotate: bool,
    /// Also fail on warnings: where only counts are compared, a wrong scale or up axis, or lost triangles
    #[arg(long)]
    strict: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one HTML page, with a picture before and after
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

fn budget(text: &str) -> Result<(String, f64)> {
    let (name, limit) =
        text.split_once('=').context("write it as NAME=N, such as triangles=5000")?;
    let limit = limit.trim().parse().ok().filter(|it| (0.0..f64::INFINITY).contains(it));
    Ok((name.trim().into(), limit.context("the limit is a plain number, zero or more")?))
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
        let trips = verify::chosen(args.only.as_deref(), &project.config.round_trips)?;
        list(&trips, &project.root, global.json);
        return Ok(Outcome::Clean);
    }
    let mut warnings = Diagnostics::default();
    let mut trips = match &args.verifier {
        Some(verifier) => {
            let (producer, format) = (args.producer.as_deref(), args.format.as_deref());
            let named = OneOff { producer, verifier, format, assets: &args.asset };
            vec![verify::one_off(&named, project.as_ref(), &mut warnings)?]
        }
        None => verify::declared(args.only.as_deref(), project.as_ref())?,
    };
    report::diagnostics(&warnings.into_sorted());
    for trip in &mut trips {
        trip.tolerance = args.tolerance.unwrap_or(trip.tolerance);
        trip.compare = args.compare.unwrap_or(trip.compare);
        trip.allow.extend(args.allow.iter().cloned());
        trip.budgets.extend(args.budget.iter().cloned());
        trip.is_strict |= args.strict;
    }

    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4));
    let options = Options {
        wants_pictures: args.report.is_some(),
        jobs: args.jobs.map_or(cores, NonZeroUsize::get),
        shard: args.shard,
        uses_cache: !args.no_cache,
        host_project: args.host_project.as_deref().map(std::path::absolute).transpose()?,
        timeout: args.timeout.map(|seconds| Duration::from_secs(seconds.get())),
    };
    let progress = Progress::new();
    let verified =
        verify::verify(project.as_ref(), &trips, &options, &|event| progress.show(event));
    drop(progress);
    let Verified { results, not_run, left } = verified?;
    trips::print(&results, global.json);
    if args.annotate {
        trips::annotate(&results);
    }
    trips::write(args.junit.as_deref(), "junit.xml", &results)?;
    trips::write(args.report.as_deref(), "report.html", &results)?;
    if left > 0 {
        bail!("interrupted, with {} still to check", report::count(left, "round trip"));
    }
    if not_run > 0 {
        bail!("{} could not run", report::count(not_run, "round trip"));
    }
    Ok(Outcome::clean_if(results.iter().all(|result| result.passed)))
}

fn list(trips: &[RoundTrip], root: &Path, as_json: bool) {
    if !as_json {
        return trips.iter().for_each(|trip| anstream::println!("{}", trip.id()));
    }
    let described = trips.iter().map(|trip| {
        let hosts = trip.producer.iter().chain([&trip.verifier]);
        let mut hosts: Vec<_> =
            hosts.filter(|host| host.is_application()).map(|host| &host.id).collect();
        hosts.dedup();
        json!({"id": trip.id(), "hosts": hosts, "many": verify::is_for_many(root, trip)})
    });
    report::json(&json!({"round_trips": Vec::from_iter(described)}));
}
