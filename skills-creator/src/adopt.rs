//! `dcc-skills adopt`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use dcc_codegen::adopt::{Adopter, Adoption, ORIGINAL_TOOLS};
use dcc_codegen::config::{PROJECT_FILES, find_root};
use dcc_codegen::{Diagnostic, Diagnostics, handwritten, paths, plan};
use serde_json::{Value, json};

use crate::disk::Writer;
use crate::report::{self, count};
use crate::{Global, Outcome, disk, generate, new};

#[derive(clap::Args)]
pub struct Args {
    /// Hand-written skills, or folders that hold them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let (writer, mut skills) = (Writer::in_turn(), BTreeSet::new());
    for path in &args.paths {
        let real =
            dunce::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
        let found = handwritten::discover(&real).skills;
        ensure!(!found.is_empty(), "there is no SKILL.md under {}", path.display());
        skills.extend(found);
    }
    let (root, home) = places(&skills, global)?;
    let inside =
        |path: &Path| Some(path.strip_prefix(&root).ok()?.to_string_lossy().replace('\\', "/"));
    let project = match find_root(&root) == Some(&root) {
        true => {
            Some(report::load(&root, false).context("the project has errors; mend them first")?)
        }
        false => None,
    };
    let home = inside(&home)
        .with_context(|| format!("{} is outside {}", home.display(), root.display()))?;
    let (file, settings) = match &project {
        Some(project) => {
            let own = &project.config.paths.skills;
            let outside = skills.iter().find(|skill| !skill.starts_with(root.join(own)));
            if let Some(skill) = outside {
                let shared = root
                    .join(own)
                    .ancestors()
                    .find(|folder| skills.iter().all(|it| it.starts_with(folder)))
                    .and_then(inside);
                let shared = shared.filter(|it| !it.is_empty()).unwrap_or(".".into());
                bail!(
                    "{} is not under `{own}`, where this project keeps its skills; move it, or set `paths.skills` to `{shared}`",
                    skill.display()
                );
            }
            (project.config.source.as_str(), plan::read(&root, &project.config.source)?)
        }
        None => (
            PROJECT_FILES[0],
            new::project_file(&root, Some(if home.is_empty() { "." } else { &home })),
        ),
    };

    let (standard, mut out) = (dcc_ops::__cli::standard(), Diagnostics::default());
    let mut adopter = Adopter::new(&root, settings, project.as_ref(), &standard, &mut out)
        .context("the project's settings cannot be read")?;
    let (mut adopted, mut refused) = (Vec::new(), Vec::new());
    for skill in &skills {
        let errors = out.error_count();
        adopted.extend(adopter.adopt(skill, &mut out));
        refused.extend(inside(skill).filter(|_| out.error_count() > errors));
    }
    let mut findings = out.into_sorted();
    if !adopted.is_empty() || project.is_some() {
        let failures = write(&writer, &root, (file, &adopter.settings), &adopted)?;
        if !failures.is_empty() {
            refused.extend(adopted.drain(..).map(|it| it.folder));
            findings.extend(failures);
        }
    }

    let is_clean = !findings.iter().any(Diagnostic::is_error);
    let excluded = Vec::from_iter(adopter.excluded.into_iter().filter(|_| !adopted.is_empty()));
    if global.json {
        let each = adopted.iter().map(|it| json!({"skill": it.name, "folder": it.folder, "operations": it.operations, "unreviewed": it.unreviewed}));
        report::json(
            &json!({"adopted": each.collect::<Value>(), "refused": refused, "excluded": excluded, "findings": report::findings(&findings)}),
        );
    } else {
        report::diagnostics(&findings);
        print(&adopted, &refused, &excluded, skills.len());
    }
    Ok(Outcome::clean_if(is_clean))
}

/// The project's folder, and the one that holds the skills.
fn places(skills: &BTreeSet<PathBuf>, global: &Global) -> Result<(PathBuf, PathBuf)> {
    let first = skills.first().context("there is no skill")?;
    let mut above = first.ancestors().skip(1);
    let home =
        above.find(|folder| skills.iter().all(|skill| skill.starts_with(folder))).unwrap_or(first);
    let here = dunce::canonicalize(global.folder()?).context("cannot read the project's folder")?;
    let root = match (find_root(first), home.starts_with(&here)) {
        _ if global.project.is_some() => &here,
        (Some(root), _) => root,
        (None, true) => &here,
        (None, false) if home.ends_with("skills") => home.parent().unwrap_or(home),
        (None, false) => home,
    };
    Ok((root.into(), home.into()))
}

/// Declares the skills and generates. If that finds errors, they are given and all is put back.
fn write(
    writer: &Writer,
    root: &Path,
    settings: (&str, &str),
    adopted: &[Adoption],
) -> Result<Vec<Diagnostic>> {
    let mut undo = Vec::new();
    let mut put = |path: &str, text: &str| -> Result<()> {
        let old = fs::read(root.join(path)).ok();
        match &old {
            Some(_) if plan::read(root, path)? == text => return Ok(()),
            Some(old) => {
                let ending = if old.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
                let text = text.replace("\r\n", "\n").replace('\n', ending);
                disk::stays_inside(root, path)
                    .and_then(|()| writer.rewrite(&root.join(path), &text))
                    .with_context(|| format!("cannot write {path}"))?;
            }
            None => writer.write(root, path, text)?,
        }
        undo.push((path.to_owned(), old));
        Ok(())
    };
    // A SKILL.md goes last, so that a skill is never declared without the rest.
    let declared = put(settings.0, settings.1).and_then(|()| {
        adopted.iter().try_for_each(|adoption| {
            let inside = |name| paths::join(&adoption.folder, name);
            if let Ok(tools) = fs::read_to_string(root.join(inside("tools.yaml"))) {
                put(&inside(ORIGINAL_TOOLS), &tools)?;
            }
            adoption.files.iter().try_for_each(|(path, text)| put(path, text))
        })
    });
    let errors = match declared {
        // What it has begun to write needs the declarations, and the next run completes it.
        Ok(()) => Ok(generate::generate(writer, root, &generate::Args::default())?
            .diagnostics
            .into_iter()
            .filter(Diagnostic::is_error)
            .collect()),
        Err(error) => Err(error),
    };
    if !errors.as_ref().is_ok_and(Vec::is_empty) {
        let undone = undo.into_iter().rev().try_for_each(|(path, old)| match old {
            Some(old) => writer
                .rewrite(&root.join(&path), old)
                .with_context(|| format!("cannot put {path} back")),
            None => writer.remove(root, &path),
        });
        // A disk that failed once fails again, and the first failure is the one to report.
        return errors.and_then(|errors| undone.map(|()| errors));
    }
    errors
}

fn print(adopted: &[Adoption], refused: &[String], excluded: &[String], found: usize) {
    for it in adopted {
        anstream::println!(
            "adopted  {} ({}, {} unreviewed)",
            it.folder,
            count(it.operations, "operation"),
            it.unreviewed
        );
    }
    refused.iter().for_each(|folder| anstream::println!("refused  {folder}"));
    if let passed @ 1.. = found - adopted.len() - refused.len() {
        anstream::println!(
            "Passed over {}: declared already, or with no tools.",
            count(passed, "skill")
        );
    }
    if !excluded.is_empty() {
        anstream::println!("Standard operations that made way: {}.", excluded.join(", "));
    }
    if adopted.is_empty() {
        return;
    }
    anstream::println!(
        "\nNext:\n  - Edit each ops.yaml from now on. What tools.yaml held is in {ORIGINAL_TOOLS}."
    );
    if adopted.iter().any(|it| it.unreviewed > 0) {
        anstream::println!(
            "  - Give each `unreviewed` operation its real effect. Until then the sidecar gates it as raw code."
        );
    }
    anstream::println!(
        "  - To `serve` them, the host has to import what the scripts do: see `python_path` in the docs."
    );
}
