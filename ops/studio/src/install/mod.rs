//! Puts the bridge in a host's start-up, and takes it out.

mod apply;
mod places;
mod plan;
mod receipt;
mod version;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use dcc_ops::home;
use dcc_templates::host::Host;
use dcc_templates::host::hook::{Hook, Site};

pub use self::plan::{Action, Obstacle, Plan, with_folder};
use crate::bundle::Bundle;
use crate::disk::Writer;
use crate::programs;

/// Without a bundle, the plans uninstall. They are carried out unless it is a dry run or one has
/// an obstacle.
pub fn install(
    host: &Host,
    bundle: Option<&Bundle>,
    places: &[PathBuf],
    is_dry_run: bool,
    force: bool,
) -> Result<Vec<Plan>> {
    let writer = if is_dry_run { Writer::alone() } else { Writer::in_turn() };
    let plans = places.iter().map(|place| Plan::new(host, bundle, place));
    let plans = plans.collect::<Result<Vec<_>>>()?;
    if !is_dry_run && plans.iter().all(|plan| plan.obstacles(force).next().is_none()) {
        plans.iter().try_for_each(|plan| apply::apply(&writer, plan))?;
    }
    Ok(plans)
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
    home::folder().join("plugins").join(&*host.id)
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

/// The given place, or else the usual ones.
pub fn chosen_places(host: &Host, given: Option<&Path>, may_be_none: bool) -> Result<Vec<PathBuf>> {
    let (site, title) = (&hook_of(host)?.site, &host.title);
    if let Some(given) = given {
        let given = std::path::absolute(given)?;
        ensure!(!given.is_file(), "{} is not a folder", given.display());
        if let Site::Project(marker) = site {
            let is_project = places::is_project(&given, marker);
            ensure!(is_project, "{} is no {title} project: it has no {marker}", given.display());
        }
        return Ok(vec![given]);
    }
    let found = usual_places(host, &programs::all(host)?)?;
    match site {
        Site::Project(marker) if found.is_empty() => {
            bail!("there is no {marker} here or above; name the {title} project with --path")
        }
        _ if found.is_empty() && !may_be_none => bail!(
            "cannot find the settings of a {title} that the bridge supports; start it once, or name its start-up folder with --path"
        ),
        _ => Ok(found),
    }
}

fn hook_of(host: &Host) -> Result<&'static Hook> {
    host.hook.with_context(|| format!("`{}` is not an application, and needs no bridge", host.id))
}
