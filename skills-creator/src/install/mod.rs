//! `dcc-skills install`.

mod apply;
mod output;
mod places;
mod plan;
mod plugin_list;
mod receipt;
mod version;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use dcc_codegen::host::Host;
use dcc_codegen::host::hooks::{Hook, Site};
use dcc_ops::__cli::{find_host, home_folder};

pub use self::plan::{Obstacle, Plan};
use crate::bundle::Bundle;
use crate::disk::Writer;
use crate::{Global, Outcome, launch, report};

#[derive(clap::Args)]
pub struct Args {
    /// The host
    #[arg(long, value_name = "H")]
    host: String,
    /// The host's start-up folder, or a Godot, Unity or Unreal project [default: each that is found]
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
    /// Take the bridge out again
    #[arg(long)]
    uninstall: bool,
    /// Change nothing, and list what would change
    #[arg(long)]
    dry_run: bool,
    /// Also replace or remove files of the bridge that were edited by hand
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    // A broken manifest is in the way only where the project is needed.
    let needs_project = find_host(&args.host, None)
        .map_or(true, |host| host.language.is_installed() && !args.uninstall);
    let project = if needs_project { global.any_project()? } else { None };
    let host = find_host(&args.host, project.as_ref())?;
    let places = chosen_places(&host, args)?;
    let bundle = (!args.uninstall).then(|| Bundle::of(&host, project.as_ref())).transpose()?;
    let writer = if args.dry_run { Writer::alone() } else { Writer::in_turn() };
    let plans = places.iter().map(|place| Plan::new(&host, bundle.as_ref(), place));
    let plans = plans.collect::<Result<Vec<_>>>()?;

    let is_blocked = plans.iter().any(|plan| plan.obstacles(args.force).next().is_some());
    if !is_blocked && !args.dry_run {
        plans.iter().try_for_each(|plan| apply::apply(&writer, plan))?;
    }
    match (global.json, is_blocked) {
        (true, _) => report::json(&output::to_json(&host, &plans, args, is_blocked)),
        (false, true) => output::obstacles(&plans, args.force),
        (false, false) => output::print(&host, &plans, args),
    }
    Ok(Outcome::clean_if(!is_blocked))
}

/// Brings one place up to date, for a command that loads the bridge from there.
pub fn refresh(host: &Host, bundle: &Bundle, place: &Path) -> Result<()> {
    let writer = Writer::in_turn();
    let plan = Plan::new(host, Some(bundle), place)?;
    if let Some((path, obstacle)) = plan.obstacles(true).next() {
        bail!("{} {}", path.display(), obstacle.explain());
    }
    apply::apply(&writer, &plan)
}

pub fn place_at_home(host: &Host) -> PathBuf {
    home_folder().join("plugins").join(&*host.id)
}

/// Where the bridge goes unless a place is named.
pub fn usual_places(host: &Host, programs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    Ok(match &hook_of(host)?.site {
        Site::Home => vec![place_at_home(host)],
        Site::Project(marker) => {
            Vec::from_iter(places::project_above(&std::env::current_dir()?, marker))
        }
        Site::Settings(settings) => {
            let version_of = |program: &Path| version::of(program, settings);
            let found = places::in_settings(settings, &places::THIS_MACHINE, programs, version_of);
            Vec::from_iter(found)
        }
    })
}

fn chosen_places(host: &Host, args: &Args) -> Result<Vec<PathBuf>> {
    let (site, title) = (&hook_of(host)?.site, &host.title);
    if let Some(given) = &args.path {
        let given = std::path::absolute(given)?;
        ensure!(!given.is_file(), "{} is not a folder", given.display());
        if let Site::Project(marker) = site {
            let is_project = places::is_project(&given, marker);
            ensure!(is_project, "{} is no {title} project: it has no {marker}", given.display());
        }
        return Ok(vec![given]);
    }
    let found = usual_places(host, &launch::find_programs(host)?)?;
    match site {
        Site::Project(marker) if found.is_empty() => {
            bail!("there is no {marker} here or above; name the {title} project with --path")
        }
        _ if found.is_empty() && !args.uninstall => bail!(
            "cannot find the settings of a {title} that the bridge supports; start it once, or name its start-up folder with --path"
        ),
        _ => Ok(found),
    }
}

fn hook_of(host: &Host) -> Result<&'static Hook> {
    host.hook.with_context(|| format!("`{}` is not an application, and needs no bridge", host.id))
}
