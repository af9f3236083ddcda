//! The `creator` host: `new` and `check`, for an agent.

mod folder;

use std::path::PathBuf;
use std::sync::Arc;

use dcc_codegen::emit::Owner;
use dcc_ops::catalog::{Host, Project};
use dcc_ops::provider::Provider;
use dcc_ops::{Error, Registry, Sessions, dcc_operation, operations};
use dcc_templates::host::CREATOR;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::folder::skill_folder;
use crate::project::{self, generate};

pub(super) struct Creator;

impl Provider for Creator {
    fn host(&self) -> &Host {
        Host::of(CREATOR)
    }

    fn registry(&self, _: Option<&Project>, _: &Arc<Sessions>) -> Result<Registry, Error> {
        registry()
    }

    /// A project with errors is what `skills.check` is for.
    fn follows_project(&self) -> bool {
        false
    }
}

fn registry() -> Result<Registry, Error> {
    Registry::new(operations![new, check])
}

fn refusal(error: anyhow::Error) -> Error {
    Error::failed(format_args!("{error:#}"))
}

#[derive(Serialize, JsonSchema)]
struct Added {
    /// The declaration and the bodies, relative to the project.
    files_to_edit: Vec<String>,
    /// How many other files were written or removed.
    generated: usize,
}

/// Add a skill to a dcc-skills project, and generate its scripts, schemas and tests.
///
/// After editing the declaration, run `dcc-skills generate`.
#[dcc_operation(key = "skills.new", effect = "file", host = "creator", tool_name = "new")]
fn new(
    /// The project's folder. A project is started there if it has none.
    project: PathBuf,
    /// A name such as `blender-fbx-verifier` gives a finished verifier. Any other gives a manifest to edit.
    name: String,
    /// Such as `maya`. Left out: the one in the name, the project's, or Blender.
    hosts: Option<Vec<String>>,
) -> Result<Added, Error> {
    // Building a project's crates would run their code, which the effect `file` does not cover.
    let how = generate::Options { without_cargo: true, ..generate::Options::default() };
    let (run, _) =
        project::new::add(&project, &name, &hosts.unwrap_or_default(), how).map_err(refusal)?;
    if run.has_errors() {
        let errors = run.diagnostics.iter().filter(|it| it.is_error()).map(ToString::to_string);
        return Err(Error::failed(Vec::from_iter(errors).join("\n")));
    }
    let (own, generated): (Vec<_>, Vec<_>) =
        run.changes.into_iter().partition(|change| change.owner == Owner::User);
    Ok(Added {
        files_to_edit: own.into_iter().map(|change| change.path).collect(),
        generated: generated.len(),
    })
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Finding {
    /// `dcc-skills explain RULE` says more.
    rule: String,
    /// `error` or `warning`.
    severity: String,
    message: String,
    help: Option<String>,
    /// Relative to the folder that was checked.
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    skill: Option<String>,
    tool: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Checked {
    /// How many skills were read.
    skills: usize,
    /// All that were found, beyond the limit too.
    errors: usize,
    warnings: usize,
    /// Errors first.
    findings: Vec<Finding>,
}

/// Lint a project or any tree of skills the way dcc-mcp-core reads it. None of its code is run.
#[dcc_operation(key = "skills.check", effect = "read", host = "creator", tool_name = "check")]
fn check(
    /// A project, a skill, or a folder that holds skills.
    path: PathBuf,
    /// The most findings to give.
    #[param(default = 50, minimum = 1, maximum = 1000)]
    limit: usize,
) -> Result<Checked, Error> {
    let paths = [project::check::absolute(&path).map_err(refusal)?];
    let base = paths[0].ancestors().find(|path| path.is_dir()).unwrap_or(&paths[0]);
    let (report, _) = project::check::check(&paths, base, &[], false).map_err(refusal)?;
    let (errors, warnings): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|finding| finding.diagnostic.is_error());
    let shown = errors.iter().chain(&warnings).take(limit).map(|finding| finding.to_json());
    Ok(Checked {
        skills: report.skills,
        errors: errors.len(),
        warnings: warnings.len(),
        findings: serde_json::from_value(shown.collect()).map_err(Error::failed)?,
    })
}
