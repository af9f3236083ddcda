//! `dcc-skills verify`.

mod judge;
mod output;
mod trip;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dcc_codegen::Diagnostics;
use dcc_codegen::model::Project;
use dcc_codegen::round_trip::{self, Compare, DEFAULT_TOLERANCE, RoundTrip};
use dcc_ops::__cli::find_host;
use dcc_ops::{Error, ErrorCode};

pub use self::trip::EXPORTS;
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
    /// `has_mesh` compares that field alone, for a host that cannot count [default: all]
    #[arg(long, value_parser = PossibleValuesParser::new(Compare::ALL.map(|(word, _)| word)).map(|word| if word == "all" { Compare::All } else { Compare::HasMesh }))]
    compare: Option<Compare>,
    /// Also fail on a wrong scale, a swapped up axis or lost triangles or parts
    #[arg(long)]
    strict: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one HTML page, with pictures from the hosts that can render
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    if args.tolerance.is_some_and(|share| !(0.0..f64::INFINITY).contains(&share)) {
        bail!("--tolerance has to be zero or more");
    }
    let project = global.any_project()?;
    if args.list {
        let project = project.context("there is no dcc-skills.yaml to declare round trips")?;
        output::list(&chosen(args.only.as_deref(), &project.config.round_trips)?, global.json);
        return Ok(Outcome::Clean);
    }
    let mut trips = match &args.verifier {
        Some(verifier) => vec![from_flags(args, verifier, project.as_ref())?],
        None => declared(args.only.as_deref(), project.as_ref())?,
    };
    let mut runner = trip::Runner::new(project.as_ref(), args.report.is_some())?;
    let (total, mut results, mut not_run) = (trips.len(), Vec::new(), 0);
    for (at, trip) in trips.iter_mut().enumerate() {
        trip.tolerance = args.tolerance.unwrap_or(trip.tolerance);
        trip.compare = args.compare.unwrap_or(trip.compare);
        let progress =
            |doing: &str| anstream::eprintln!("[{}/{total}] {}: {doing}", at + 1, trip.id());
        let ends = match runner.run(trip, progress) {
            // The rest of a matrix still runs, and is reported.
            Err(error) if total > 1 && !crate::launch::is_interrupted() => {
                not_run += 1;
                let error =
                    Error::new(ErrorCode::Unsupported, format_args!("it could not run: {error:#}"));
                trip::Ends { produced: None, observed: Err(error) }
            }
            other => other?,
        };
        results.push(judge::Judged::of(trip, ends, args.strict));
    }
    drop(runner);

    output::print(&results, global.json);
    let write = |path: &Option<PathBuf>, template| {
        path.iter().try_for_each(|path| {
            let written =
                crate::disk::Writer::alone().rewrite(path, output::page(template, &results));
            written.with_context(|| format!("cannot write {}", path.display()))
        })
    };
    write(&args.junit, "junit.xml")?;
    write(&args.report, "report.html")?;
    if not_run > 0 {
        bail!("{} could not run", report::count(not_run, "round trip"));
    }
    Ok(Outcome::clean_if(results.iter().all(|result| result.passed)))
}

fn from_flags(args: &Args, verifier: &str, project: Option<&Project>) -> Result<RoundTrip> {
    let given = args
        .asset
        .as_ref()
        .map(std::path::absolute)
        .transpose()?
        .map(|path| path.to_string_lossy().into_owned());
    let (asset, steps) = match given.as_deref().and_then(round_trip::format_of).as_deref() {
        Some("yaml" | "yml" | "json") => {
            let mut out = Diagnostics::default();
            let steps = round_trip::read_steps(&given.unwrap_or_default(), &mut out);
            report::diagnostics(&out.into_sorted());
            (None, steps.context("the list of operations cannot be read")?)
        }
        _ => (given, Vec::new()),
    };
    let producer = args.producer.as_ref().map(|host| find_host(host, project)).transpose()?;
    let usual = round_trip::usual_format(producer.as_ref(), asset.as_deref());
    let trip = RoundTrip {
        name: None,
        producer,
        verifier: find_host(verifier, project)?,
        format: args.format.as_deref().map_or(usual, str::to_lowercase),
        asset,
        steps,
        tolerance: DEFAULT_TOLERANCE,
        compare: Compare::All,
    };
    match trip.fault() {
        Some((problem, fix)) => bail!("{problem}: {fix}"),
        None => Ok(trip),
    }
}

fn declared(only: Option<&str>, project: Option<&Project>) -> Result<Vec<RoundTrip>> {
    let all = project.map_or(&[][..], |project| &project.config.round_trips);
    if all.is_empty() {
        bail!(
            "there are no `round_trips` in a dcc-skills.yaml; try `verify --producer blender --verifier files`"
        );
    }
    chosen(only, all)
}

fn chosen(only: Option<&str>, all: &[RoundTrip]) -> Result<Vec<RoundTrip>> {
    let chosen: Vec<_> = all
        .iter()
        .filter(|trip| {
            only.is_none() || trip.name.as_deref() == only || Some(trip.id().as_str()) == only
        })
        .cloned()
        .collect();
    if chosen.is_empty() && only.is_some() {
        bail!(
            "there is no round trip `{}`; there are {}",
            only.unwrap_or_default(),
            all.iter().map(RoundTrip::id).collect::<Vec<_>>().join(", ")
        );
    }
    Ok(chosen)
}
