//! Carries out a plan. A run that is killed is finished by the next.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::plan::{Action, Plan, is_program};
use super::receipt::Receipt;
use crate::disk::{Access, Writer};

pub fn apply(writer: &Writer, plan: &Plan) -> Result<()> {
    if plan.is_done() {
        return Ok(());
    }
    change(writer, plan).with_context(|| format!("cannot change {}", plan.place.display()))
}

fn change(writer: &Writer, plan: &Plan) -> Result<()> {
    let (place, receipt) = (&plan.place, Receipt::path(plan.hook));
    let changes = |action| plan.changes.iter().filter(move |change| change.action == action);
    // Removals go first: where case is ignored, an old name and a new one may be one file.
    for change in changes(Action::Remove) {
        remove(&place.join(&change.path))?;
    }
    // A host's start-up folder may well be a link to elsewhere.
    let put = |path: &str, text: &str| {
        let access = if is_program(text) { Access::Program } else { Access::Usual };
        writer.put(&place.join(path), text, access).with_context(|| format!("cannot write {path}"))
    };
    for change in changes(Action::Write) {
        put(&change.path, &change.text)?;
    }
    for change in changes(Action::Edit) {
        writer
            .rewrite(&place.join(&change.path), &change.text)
            .with_context(|| format!("cannot edit {}", change.path))?;
    }
    match &plan.new {
        Some(new) if plan.old.as_ref() == Some(new) => {}
        Some(new) => put(&receipt, &format!("{:#}\n", json!(new)))?,
        None => remove(&place.join(receipt))?,
    }
    plan.old.iter().for_each(|old| tidy(plan, old));
    Ok(())
}

/// With what Python has compiled from it.
fn remove(file: &Path) -> Result<()> {
    fs::remove_file(file).with_context(|| format!("cannot remove {}", file.display()))?;
    if let Some(module) = name(file).strip_suffix(".py") {
        let (cache, start) = (file.with_file_name("__pycache__"), format!("{module}."));
        for compiled in entries(&cache).filter(|path| name(path).starts_with(&start)) {
            let _ = fs::remove_file(compiled);
        }
        let _ = fs::remove_dir(cache);
    }
    Ok(())
}

/// Removes the folders that we made, each only if it is empty by then.
fn tidy(plan: &Plan, old: &Receipt) {
    let is_leaving = plan.new.is_none();
    for folder in old.folders.iter().rev().map(|folder| plan.place.join(folder)) {
        if let Some(ending) = plan.hook.companion.filter(|_| is_leaving) {
            let is_orphan = |path: &PathBuf| {
                name(path).strip_suffix(ending).is_some_and(|file| !folder.join(file).exists())
            };
            entries(&folder).filter(is_orphan).for_each(|path| drop(fs::remove_file(path)));
        }
        let _ = fs::remove_dir(folder);
    }
    plan.place.ancestors().take(old.folders_above).for_each(|folder| drop(fs::remove_dir(folder)));
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
