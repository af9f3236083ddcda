//! Takes assets through round trips, and judges them.

mod cache;
mod cases;
mod hosts;
mod judge;
pub mod output;
mod runner;
mod stages;
mod workers;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::round_trip::{Compare, DEFAULT_TOLERANCE, RoundTrip};
use dcc_manifest::model::{Project, round_trip};
use dcc_ops::catalog::find_host;
use dcc_ops::{Error, ErrorCode};

use self::cache::Cache;
pub use self::cases::{Case, Shard, is_for_many};
pub use self::judge::Judged;
use self::runner::Ends;
pub use self::stages::{Stage, Staged};
use crate::pictures::Display;
use crate::process::signals::{self, Keys, is_interrupted};
use crate::project::Faults;

/// The variable that tells a private host which project's import settings to take.
const HOST_PROJECT: &str = "DCC_SKILLS_HOST_PROJECT";

/// A round trip that no project declares, as its user named it.
pub struct OneOff<'a> {
    pub producer: Option<&'a str>,
    pub verifier: &'a str,
    pub format: Option<&'a str>,
    /// Scenes, exported files, folders and patterns, or one list of steps.
    pub assets: &'a [PathBuf],
}

pub struct Options {
    pub wants_pictures: bool,
    /// How many hosts of a kind work side by side.
    pub jobs: usize,
    pub shard: Option<Shard>,
    pub uses_cache: bool,
    /// An absolute path.
    pub host_project: Option<PathBuf>,
    /// For each call, in place of its operation's own.
    pub timeout: Option<Duration>,
}

pub enum Event<'a> {
    /// There are this many cases.
    Began(usize),
    Doing(&'a Case, String),
    /// It has no result if it could not run.
    Done(&'a Case, Option<&'a Judged>),
}

pub struct Verified {
    pub results: Vec<Judged>,
    /// How many of them failed because they could not run.
    pub not_run: usize,
    /// How many cases an interruption left without a result.
    pub left: usize,
}

/// What a declared round trip's assets are relative to.
pub fn root(project: Option<&Project>, trips: &[RoundTrip]) -> Result<PathBuf> {
    let declarer = project.filter(|_| trips.iter().any(|trip| trip.name.is_some()));
    Ok(declarer.map_or_else(std::env::current_dir, |project| Ok(project.root.clone()))?)
}

pub fn verify(
    project: Option<&Project>,
    trips: &[RoundTrip],
    options: &Options,
    tell: &(dyn Fn(Event) + Sync),
) -> Result<Verified> {
    let groups = cases::of(&root(project, trips)?, trips, options.shard)?;
    let total = groups.iter().map(Vec::len).sum();
    let mut variables = Vec::new();
    if let Some(game) = &options.host_project {
        check_host_project(game, trips)?;
        variables.push((HOST_PROJECT, game.to_string_lossy().into_owned()));
    }
    signals::catch(Keys::StopUs)?;
    let needs_window = options.wants_pictures && trips.iter().any(|it| it.verifier.draws_in_window);
    let display = needs_window.then(Display::start).flatten();
    variables.extend(display.iter().flat_map(|it| it.variables.clone()));
    tell(Event::Began(total));
    let root = &project.map_or_else(std::env::current_dir, |project| Ok(project.root.clone()))?;
    let cache = Cache::open(project, options)?;
    let work = workers::Work { project, options, root, variables: &variables, cache, tell };
    let mut done = work.run(&groups)?;
    let order = |case: &Case| trips.iter().position(|it| it.name == case.trip.name);
    done.sort_by_key(|(case, _)| (order(case), &case.label, *case as *const Case));

    // One asset among many may hold what its host refuses. If all do, the set-up is at fault.
    let refusal = |result: &Judged| {
        let is_refusal =
            |it: &&Error| matches!(it.code(), ErrorCode::Unsupported | ErrorCode::ApprovalRequired);
        result
            .error
            .as_ref()
            .filter(is_refusal)
            .filter(|_| result.produced.is_none())
            .map(Error::to_string)
    };
    let is_all_refused =
        done.iter().all(|(_, it)| it.as_ref().ok().is_none_or(|it| refusal(it).is_some()));
    let (mut results, mut not_run) = (Vec::new(), 0);
    for (case, result) in done {
        let is_set_up = case.label.is_none() || is_all_refused && options.shard.is_none();
        results.push(
            match result.and_then(|it| refusal(&it).filter(|_| is_set_up).map_or(Ok(it), Err)) {
                Ok(result) => result,
                Err(reason) if total == 1 => bail!(reason),
                // The rest of a matrix still runs, and is reported.
                Err(reason) => {
                    not_run += 1;
                    let error = Error::new(
                        ErrorCode::Unsupported,
                        format_args!("it could not run: {reason}"),
                    );
                    Judged::of(case, Ends::failed(error))
                }
            },
        );
    }
    if is_interrupted() && results.is_empty() {
        bail!("interrupted");
    }
    Ok(Verified { left: total - results.len(), results, not_run })
}

fn check_host_project(game: &Path, trips: &[RoundTrip]) -> Result<()> {
    let Some(file) = trips.iter().find_map(|trip| trip.verifier.import_settings) else {
        bail!("--host-project is for a verifier that has import settings, and none of these has");
    };
    anyhow::ensure!(game.join(file).is_file(), "there is no {file} in {}", game.display());
    Ok(())
}

/// `out` gets the warnings of a list of steps.
pub fn one_off(
    args: &OneOff,
    project: Option<&Project>,
    out: &mut Diagnostics,
) -> Result<RoundTrip> {
    let mut assets = Vec::from_iter(args.assets.iter().map(|it| it.to_string_lossy().into_owned()));
    let is_steps = |path: &str| {
        matches!(round_trip::format_of(path).as_deref(), Some("yaml" | "yml" | "json"))
    };
    let mut steps = Vec::new();
    if let [path] = &assets[..]
        && is_steps(path)
    {
        let read =
            dcc_manifest::lower::read_steps(&std::path::absolute(path)?.to_string_lossy(), out);
        steps = read.ok_or_else(|| {
            Faults::new("the list of operations cannot be read", std::mem::take(out))
        })?;
        assets.clear();
    }
    let producer = args.producer.map(|host| find_host(host, project)).transpose()?;
    let usual = round_trip::usual_format(producer.as_ref(), &assets);
    let trip = RoundTrip {
        name: None,
        producer,
        verifier: find_host(args.verifier, project)?,
        format: args.format.map_or(usual, str::to_lowercase),
        assets,
        steps,
        tolerance: DEFAULT_TOLERANCE,
        compare: Compare::All,
        allow: Vec::new(),
        budgets: Default::default(),
        is_strict: false,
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
