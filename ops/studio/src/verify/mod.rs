//! Takes assets through round trips, and judges them.

mod judge;
pub mod output;
mod stages;
mod trip;

use std::path::Path;

use anyhow::{Result, bail};
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::round_trip::{Compare, DEFAULT_TOLERANCE, RoundTrip};
use dcc_manifest::model::{Project, round_trip};
use dcc_ops::catalog::find_host;
use dcc_ops::{Error, ErrorCode};

pub use self::judge::Judged;
pub use self::stages::{Allowance, Stage, Staged};
use crate::process::signals::is_interrupted;
use crate::project::Faults;

/// A round trip that no project declares, as its user named it.
pub struct OneOff<'a> {
    pub producer: Option<&'a str>,
    pub verifier: &'a str,
    pub format: Option<&'a str>,
    /// A scene, an exported file, or a list of steps.
    pub asset: Option<&'a Path>,
}

pub struct Verified {
    pub results: Vec<Judged>,
    /// How many of them failed because they could not run.
    pub not_run: usize,
}

/// `progress` gets a round trip's place in the list, and what is being done for it.
pub fn verify(
    project: Option<&Project>,
    trips: &[RoundTrip],
    is_strict: bool,
    wants_pictures: bool,
    progress: impl Fn(usize, &str),
) -> Result<Verified> {
    let allowances = trips.iter().map(|trip| trip.allow.iter().map(|it| it.parse()).collect());
    let allowances = allowances.collect::<Result<Vec<Vec<Allowance>>>>()?;
    let mut runner = trip::Runner::new(project, wants_pictures)?;
    let (mut results, mut not_run) = (Vec::new(), 0);
    for (at, trip) in trips.iter().enumerate() {
        let ends = match runner.run(trip, |doing| progress(at, doing)) {
            // The rest of a matrix still runs, and is reported.
            Err(error) if trips.len() > 1 && !is_interrupted() => {
                not_run += 1;
                let error =
                    Error::new(ErrorCode::Unsupported, format_args!("it could not run: {error:#}"));
                trip::Ends::failed(error)
            }
            other => other?,
        };
        results.push(Judged::of(trip, ends, &allowances[at], is_strict));
    }
    Ok(Verified { results, not_run })
}

/// `out` gets the warnings of a list of steps.
pub fn one_off(
    args: &OneOff,
    project: Option<&Project>,
    out: &mut Diagnostics,
) -> Result<RoundTrip> {
    let given = args
        .asset
        .map(std::path::absolute)
        .transpose()?
        .map(|path| path.to_string_lossy().into_owned());
    let (asset, steps) = match given.as_deref().and_then(round_trip::format_of).as_deref() {
        Some("yaml" | "yml" | "json") => {
            let steps = dcc_manifest::lower::read_steps(&given.unwrap_or_default(), out);
            (
                None,
                steps.ok_or_else(|| {
                    Faults::new("the list of operations cannot be read", std::mem::take(out))
                })?,
            )
        }
        _ => (given, Vec::new()),
    };
    let producer = args.producer.map(|host| find_host(host, project)).transpose()?;
    let usual = round_trip::usual_format(producer.as_ref(), asset.as_deref());
    let trip = RoundTrip {
        name: None,
        producer,
        verifier: find_host(args.verifier, project)?,
        format: args.format.map_or(usual, str::to_lowercase),
        asset,
        steps,
        tolerance: DEFAULT_TOLERANCE,
        compare: Compare::All,
        allow: Vec::new(),
    };
    match trip.fault() {
        Some((problem, fix)) => bail!("{problem}: {fix}"),
        None => Ok(trip),
    }
}

pub fn declared(only: Option<&str>, project: Option<&Project>) -> Result<Vec<RoundTrip>> {
    let all = project.map_or(&[][..], |project| &project.config.round_trips);
    if all.is_empty() {
        bail!(
            "there are no `round_trips` in a dcc-skills.yaml; try `verify --producer blender --verifier files`"
        );
    }
    chosen(only, all)
}

pub fn chosen(only: Option<&str>, all: &[RoundTrip]) -> Result<Vec<RoundTrip>> {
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
