//! Whether the entries that `sync` wrote still start.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::places::{Place, Scope};
use super::sidecars::{Sidecar, executable, is_ours};
use super::target::Target;
use super::{handshake, store};

#[derive(serde::Serialize)]
pub struct CheckedFile {
    #[serde(flatten)]
    pub place: Place,
    /// Why the file cannot be read.
    pub problem: Option<String>,
    pub entries: Vec<CheckedEntry>,
}

#[derive(serde::Serialize)]
pub struct CheckedEntry {
    pub name: String,
    /// Why it does not start.
    pub problem: Option<String>,
}

/// Each client's file that has entries of ours or cannot be read. No other entry is started.
pub fn check(project: &Path) -> Vec<CheckedFile> {
    let places = Target::default().existing(project).unwrap_or_default();
    let files = places.into_iter().map(check_file);
    files.filter(|file| file.problem.is_some() || !file.entries.is_empty()).collect()
}

fn check_file(place: Place) -> CheckedFile {
    let servers = store::servers(&place);
    let problem = servers.as_ref().err().map(|error| format!("{error:#}"));
    let (mut sidecars, mut results) = (Vec::new(), Vec::new());
    for (name, entry) in servers.iter().flatten().filter(|(name, entry)| is_ours(name, entry)) {
        match sidecar(name, entry, place.scope) {
            Ok(sidecar) => sidecars.push(sidecar),
            Err(error) => results.push((name.clone(), Err(error))),
        }
    }
    let names = sidecars.iter().map(|sidecar| sidecar.name.clone());
    results.extend(names.zip(handshake::each(&sidecars, handshake::TIMEOUT_SECS)));
    let entries = results.into_iter().map(|(name, result)| CheckedEntry {
        name,
        problem: result.err().map(|error| format!("{error:#}")),
    });
    CheckedFile { place, problem, entries: entries.collect() }
}

fn sidecar(name: &str, entry: &Value, scope: Scope) -> Result<Sidecar> {
    let edited = "it was edited, and is not as `config sync` writes it";
    let mut sidecar: Sidecar = serde_json::from_value(entry.clone()).ok().context(edited)?;
    let program = Path::new(&sidecar.command);
    let is_serve = sidecar.args.iter().take(2).eq(["serve", "--host"]);
    ensure!(program.is_absolute() && is_serve, edited);
    ensure!(
        program.is_file(),
        "its program, {}, is gone",
        super::summary::program(&sidecar.command)
    );
    // A project's file comes with its repository, and anyone can write our mark in it.
    let is_this_program = executable()?.canonicalize()? == program.canonicalize()?;
    ensure!(
        scope != Scope::Project || is_this_program,
        "it was not started, since its program, {}, is not this dcc-skills",
        super::summary::program(&sidecar.command)
    );
    sidecar.env.retain(|variable, _| variable.starts_with("DCC_SKILLS_"));
    sidecar.name = name.to_owned();
    Ok(sidecar)
}
