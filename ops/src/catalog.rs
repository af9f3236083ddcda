//! The standard catalog, and projects that are read beside it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

pub use dcc_contract::Contract;
use dcc_contract::{Effect, Types};
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::lower::Standard;
use dcc_manifest::model::Hosts;
pub use dcc_manifest::model::Project;
use dcc_manifest::model::crates::Crates;
pub use dcc_templates::host::Host;

use crate::{Error, ErrorCode, home};

static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

/// Their paths, apart, so that to look for the files on disk brings none of their text into memory.
static PATHS: &str = include_str!(concat!(env!("OUT_DIR"), "/paths.txt"));

/// The types of each manifest, as JSON.
static TYPES: &[&str] = include!(concat!(env!("OUT_DIR"), "/types.rs"));

static SKILLS: &[Skill] = include!(concat!(env!("OUT_DIR"), "/skills.rs"));

/// What it takes to serve a standard skill, worked out by the build script.
pub(crate) struct Skill {
    manifest: usize,
    pub host: &'static str,
    pub name: &'static str,
    pub folder: &'static str,
    pub module: &'static str,
    pub runtime: &'static str,
    operations: &'static [Operation],
}

pub(crate) struct Operation {
    pub name: &'static str,
    pub key: &'static str,
    pub tool: &'static str,
    pub effect: Effect,
    /// As JSON.
    contract: &'static str,
    /// Its entry of `tools/list`, as JSON.
    pub listed: &'static str,
}

/// Each standard skill of one host or of all, with its operations and what reads their contracts.
pub(crate) fn skills(
    host: Option<&Host>,
) -> impl Iterator<
    Item = (
        &'static Skill,
        impl Iterator<Item = (&'static Operation, impl Fn() -> Contract + use<>)>,
    ),
> {
    const WRITTEN: &str = "the build script wrote it";
    let types = Vec::from_iter(TYPES.iter().map(|text| {
        Arc::new(LazyLock::new(|| Arc::<Types>::new(serde_json::from_str(text).expect(WRITTEN))))
    }));
    let wanted = SKILLS.iter().filter(move |it| host.is_none_or(|host| host.id == it.host));
    wanted.map(move |skill| {
        let each = skill.operations.iter().zip(std::iter::repeat(types[skill.manifest].clone()));
        let each = each.map(|(operation, types)| {
            let own = move || serde_json::from_str(operation.contract).expect(WRITTEN);
            (operation, move || Contract { types: Arc::clone(&types), ..own() })
        });
        (skill, each)
    })
}

/// The standard catalog in full, with its examples. Serving it needs less, and does not read this.
pub fn project() -> &'static Project {
    static PROJECT: LazyLock<Project> = LazyLock::new(|| {
        Project::embedded(FILES, &mut Diagnostics::default())
            .expect("the catalog is checked by our tests")
    });
    &PROJECT
}

/// What a project's own operations have to get along with.
pub fn standard() -> Standard {
    let operations = skills(None).flat_map(|(skill, operations)| {
        operations.map(|(_, contract)| (Host::of(skill.host).clone(), contract()))
    });
    #[cfg(feature = "files")]
    let built_in = Some(crate::provider::Files::contracts as _);
    #[cfg(not(feature = "files"))]
    let built_in = None;
    Standard { operations: operations.collect(), files: FILES, built_in }
}

/// Where hosts load its scripts from. They are written at the first call, not at start-up.
pub fn folder() -> Result<PathBuf, Error> {
    if cfg!(not(feature = "catalog")) {
        let why = "the standard operations need the feature `catalog` of dcc-ops";
        return Err(Error::new(ErrorCode::Unsupported, why));
    }
    static ROOT: OnceLock<PathBuf> = OnceLock::new();
    if let Some(root) = ROOT.get() {
        return Ok(root.clone());
    }
    let unpacked = home::unpack_known("catalog", env!("CATALOG_DIGEST"), PATHS.lines(), FILES);
    let root = unpacked.map_err(|error| {
        Error::new(
            ErrorCode::Internal,
            format_args!("cannot write to {}: {error}", home::folder().display()),
        )
    })?;
    Ok(ROOT.get_or_init(|| root).clone())
}

/// Reads the project in this folder.
pub fn load(root: &Path) -> Result<Project, Error> {
    load_noting(root, &mut Vec::new())
}

/// Also adds the files and folders that it depends on, even if it has errors.
pub(crate) fn load_noting(root: &Path, inputs: &mut Vec<PathBuf>) -> Result<Project, Error> {
    let (root, mut out) = (std::path::absolute(root)?, Diagnostics::default());
    let project = Project::load(&root, &standard(), Crates::Stored, &mut out);
    inputs.extend(out.inputs.iter().map(|path| root.join(path)));
    project.ok_or_else(|| {
        let faults: Vec<_> = out
            .into_sorted()
            .iter()
            .filter(|fault| fault.is_error())
            .take(5)
            .map(ToString::to_string)
            .collect();
        Error::failed(format_args!(
            "the project in {} has errors:\n{}",
            root.display(),
            faults.join("\n")
        ))
    })
}

/// A built-in host, or one that the project declares, however its name is typed.
pub fn find_host(name: &str, project: Option<&Project>) -> Result<Host, Error> {
    let built_in = Hosts::default();
    let hosts = project.map_or(&built_in, |project| &project.config.hosts);
    hosts.find(name).cloned().map_err(|hint| {
        Error::new(ErrorCode::Unsupported, format_args!("`{name}` is not a host: {hint}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_build_script_wrote_is_what_the_manifests_say() {
        let [read, built] = [Standard::of(project()), standard()].map(|mut it| {
            it.operations.sort_by_key(|(host, contract)| (host.id.clone(), contract.key.clone()));
            it.operations
        });
        assert!(read.len() > 200 && read == built);
    }
}
