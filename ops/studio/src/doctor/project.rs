//! Whether the project loads and is generated.

use std::path::Path;

use dcc_codegen::plan;
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::Project;
use dcc_manifest::model::crates::Crates;

use super::Check;
use crate::text::count;

pub fn check(root: Option<&Path>) -> (Option<Project>, Check) {
    let Some(root) = root else {
        return (None, Check::absent("project", "none here, so the standard catalog is used"));
    };
    let mut out = Diagnostics::default();
    let project = Project::load(root, &dcc_ops::catalog::standard(), Crates::Stored, &mut out);
    let changes = project.as_ref().map(|it| plan::changes(it, &mut out)).unwrap_or_default();
    let errors: Vec<_> = out.into_sorted().into_iter().filter(|it| it.is_error()).collect();
    let name = project.as_ref().map_or("project", |project| &project.config.name);
    let root = root.display();
    let check = if let Some(first) = errors.first() {
        let message = format!("{root} has {}: {}", count(errors.len(), "error"), first.message);
        Check::problem(name, message, "correct what `dcc-skills generate --check` shows")
    } else if let Some(edited) = changes.iter().find(|change| change.is_edited) {
        let fix = "move the change into the manifest, and run `dcc-skills generate --force`";
        Check::problem(name, format!("the generated {} was edited by hand", edited.path), fix)
    } else if !changes.is_empty() {
        let message = format!("{root} has {} out of date", count(changes.len(), "file"));
        Check::problem(name, message, "dcc-skills generate")
    } else {
        Check::ok(name, format!("{root} is up to date"))
    };
    (project, check)
}
