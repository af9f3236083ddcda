//! Scaffolds a repository of skills.

mod files;
mod source;
mod trips;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::config::Config;
use dcc_templates::host::Host;

use self::files::Repository;
use self::source::Source;
use super::generate::{self, Options, Run};
use super::{host_in, new};
use crate::disk;
use crate::disk::Writer;

/// The folder of the crate that `--rust` adds.
const CRATE: &str = "rust";

pub struct Wanted<'a> {
    pub folder: &'a Path,
    pub hosts: &'a [String],
    pub has_crate: bool,
    /// The folder of assets that CI checks.
    pub gate: Option<&'a str>,
    /// Where the repository gets dcc-skills.
    pub source: Option<&'a str>,
}

pub struct Scaffold {
    /// The user's new files, with their text.
    pub created: Vec<(String, String)>,
    /// Those that were there already.
    pub kept: Vec<String>,
    pub notes: Vec<String>,
    /// The files are written even if this is an error.
    pub run: Result<Run>,
}

/// The inner error has the faults of a project that is there already.
pub fn init(wanted: &Wanted) -> Result<Result<Scaffold, Diagnostics>> {
    let (root, shown) = (real_path(wanted.folder)?, wanted.folder.display());
    ensure!(root.is_dir() || !root.exists(), "{shown} is not a folder");
    let writer = Writer::in_turn();
    let config = match new::existing_project(&root).transpose() {
        Ok(config) => config,
        Err(errors) => return Ok(Err(errors)),
    };
    let was_project = config.is_some();
    let config = config.unwrap_or_else(|| files::new_config(&root));
    let source = wanted.source.map(|given| Source::parse(given, &root)).transpose()?;
    let hosts = applications(wanted.hosts, &config)?;
    let repository = Repository {
        root: &root,
        config: &config,
        hosts,
        source,
        rust: wanted.has_crate,
        gate: wanted.gate,
    };

    let files = repository.files()?.into_iter();
    let (kept, created): (Vec<_>, Vec<_>) =
        files.partition(|(path, _)| root.join(path).symlink_metadata().is_ok());
    created.iter().try_for_each(|(path, _)| disk::stays_inside(&root, path))?;
    created.iter().try_for_each(|(path, text)| writer.write(&root, path, text))?;
    let run = generate::generate(&writer, &root, Options::default())
        .with_context(|| format!("{shown} is written, and still needs `dcc-skills generate`"));
    let kept = kept.into_iter().map(|(path, _)| path).collect();
    Ok(Ok(Scaffold { created, kept, notes: notes(&repository, was_project), run }))
}

/// Absolute, with links and `..` resolved as far as it exists.
fn real_path(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let resolved = path.ancestors().find_map(|start| {
        let rest = path.strip_prefix(start).ok()?;
        Some(dunce::canonicalize(start).ok()?.components().chain(rest.components()).collect())
    });
    Ok(resolved.unwrap_or(path))
}

fn applications<'a>(names: &[String], config: &'a Config) -> Result<Vec<&'a Host>> {
    let mut hosts = Vec::new();
    for name in names {
        let host = host_in(config, name)?;
        ensure!(
            host.is_application(),
            "`{name}` is not an application; --rust adds operations that need none"
        );
        hosts.extend((!hosts.contains(&host)).then_some(host));
    }
    Ok(hosts)
}

/// What the user still has to see to.
fn notes(repository: &Repository, was_project: bool) -> Vec<String> {
    let settings = &repository.config.source;
    let mut notes = Vec::new();
    match &repository.source {
        None => notes.push(
            "There was no --source, so the workflow installs dcc-skills from the repository variable \
             DCC_SKILLS_SOURCE. Set it to a wheel, or to a git URL with `git+` before it."
                .into(),
        ),
        Some(source) if source.is_local => notes.push(format!(
            "A public runner does not have {}. The repository variable DCC_SKILLS_SOURCE replaces it.",
            source.pip
        )),
        Some(_) => {}
    }
    if repository.rust && repository.dependency().is_none() {
        notes.push(format!(
            "The crate is written but switched off, since cargo gets dcc-ops only from a checkout \
             or a git URL. Name one in {CRATE}/Cargo.toml, and add `rust: [{CRATE}]` to {settings}."
        ));
    }
    if was_project {
        notes.push(format!(
            "{settings} is as it was, so no host, round trip or crate was added to it."
        ));
    }
    notes.extend(repository.hosts.iter().filter_map(|host| trips::limit(host)));
    notes
}
