//! The creator as a skill for dcc-mcp-core. It is generated on the spot, so it always fits this program.

use std::path::PathBuf;

use anyhow::{Context, Result};
use dcc_codegen::emit::{self, Files};
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::Project;
use dcc_manifest::model::config::{Crate, PROJECT_FILES};
use dcc_manifest::model::crates::{CrateManifest, Crates};
use dcc_ops::catalog;

use crate::disk;

/// The command, which its scripts call.
const PROGRAM: &str = "dcc-skills";

/// Agents choose a skill by this text, and a function has no place for it.
const DESCRIPTION: &str = "Scaffold and validate skills for DCC applications with dcc-skills. \
    Use it to add a skill or a verifier to a repository, or to find out why a skill does not load.";

pub fn skill_folder() -> Result<PathBuf> {
    let files = generated()?;
    let skill = files
        .iter()
        .filter_map(|(path, file)| Some((path.strip_prefix("skills/")?, file.text.as_str())));
    dcc_ops::home::unpack("skills", &Vec::from_iter(skill)).context("cannot write the skill")
}

fn generated() -> Result<Files> {
    let mut declared = CrateManifest {
        entry: Some(Crate { path: ".".into(), bin: None }),
        program: PROGRAM.into(),
        ..dcc_ops::program::manifest(&super::registry()?)?
    };
    declared.manifests.iter_mut().for_each(|manifest| manifest["description"] = DESCRIPTION.into());

    let root = tempfile::tempdir()?;
    disk::Writer::alone().write(
        root.path(),
        PROJECT_FILES[0],
        &format!("version: 1\nname: {PROGRAM}\n"),
    )?;
    let crates = Crates::Given(&[declared]);
    let project =
        Project::load(root.path(), &catalog::standard(), crates, &mut Diagnostics::default());
    Ok(emit::files(&project.context("the skill could not be generated")?))
}
