//! `dcc-skills skill`. The skill is generated on the spot, so it always fits this program.

use anyhow::{Context, Result};
use dcc_codegen::Diagnostics;
use dcc_codegen::config::{Crate, PROJECT_FILES};
use dcc_codegen::crates::{CrateManifest, Crates};
use dcc_codegen::emit::{self, Files};
use dcc_codegen::model::Project;
use dcc_ops::__cli as ops;
use serde_json::json;

use crate::{Global, Outcome, PROGRAM, disk, report};

/// Agents choose a skill by this text, and a function has no place for it.
const DESCRIPTION: &str = "Scaffold and validate skills for DCC applications with dcc-skills. \
    Use it to add a skill or a verifier to a repository, or to find out why a skill does not load.";

pub fn print_folder(global: &Global) -> Result<Outcome> {
    let files = generated()?;
    let skill = files
        .iter()
        .filter_map(|(path, file)| Some((path.strip_prefix("skills/")?, file.text.as_str())));
    let folder = ops::unpack("skills", &Vec::from_iter(skill)).context("cannot write the skill")?;
    match global.json {
        true => report::json(&json!({"path": folder.to_string_lossy()})),
        false => anstream::println!("{}", folder.display()),
    }
    Ok(Outcome::Clean)
}

fn generated() -> Result<Files> {
    let mut declared = CrateManifest {
        entry: Some(Crate { path: ".".into(), bin: None }),
        program: PROGRAM.into(),
        ..ops::manifest(&super::registry()?)?
    };
    declared.manifests.iter_mut().for_each(|manifest| manifest["description"] = DESCRIPTION.into());

    let root = tempfile::tempdir()?;
    disk::Writer::alone().write(
        root.path(),
        PROJECT_FILES[0],
        &format!("version: 1\nname: {PROGRAM}\n"),
    )?;
    let crates = Crates::Given(&[declared]);
    let project = Project::load(root.path(), &ops::standard(), crates, &mut Diagnostics::default());
    Ok(emit::files(&project.context("the skill could not be generated")?))
}
