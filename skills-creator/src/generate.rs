//! `dcc-skills generate`.

use std::path::Path;

use anyhow::Result;
use dcc_codegen::crates::Crates;
use dcc_codegen::emit::Owner;
use dcc_codegen::model::Project;
use dcc_codegen::plan::{self, Change};
use dcc_codegen::{Diagnostic, Diagnostics, paths};
use serde_json::{Value, json};

use crate::disk::Writer;
use crate::{Global, Outcome, cargo, report, watch};

#[derive(clap::Args, Default)]
pub struct Args {
    /// Write nothing. Print a diff, and exit with 1 if a file is stale, missing or left over
    #[arg(long, conflicts_with_all = ["watch", "force"])]
    check: bool,
    /// Generate again whenever a manifest changes
    #[arg(long, conflicts_with = "force")]
    watch: bool,
    /// Also replace or remove generated files that were edited by hand
    #[arg(long)]
    force: bool,
    /// Take the crates' declarations as last stored, and so run none of the project's code.
    #[arg(skip)]
    without_cargo: bool,
}

impl Args {
    pub fn without_cargo() -> Self {
        Self { without_cargo: true, ..Self::default() }
    }
}

/// What one run found and did.
pub struct Run {
    /// `None` if a manifest has an error.
    pub project: Option<Project>,
    pub changes: Vec<Change>,
    pub diagnostics: Vec<Diagnostic>,
    is_check: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let root = global.root()?;
    if args.watch {
        return watch::run(&root, global.json);
    }
    let run = generate(&Writer::in_turn(), &root, args)?;
    run.print(global.json);
    Ok(Outcome::clean_if(!run.has_errors() && (!args.check || run.changes.is_empty())))
}

pub fn generate(writer: &Writer, root: &Path, args: &Args) -> Result<Run> {
    let known = if args.without_cargo { Crates::Stored } else { Crates::Given(&[]) };
    let mut run = compare(root, args, known);
    let mut written = Vec::new();
    if let Some(config) = run
        .project
        .as_ref()
        .map(|project| &project.config)
        .filter(|config| !config.crates.is_empty() && !args.without_cargo)
    {
        // The crates may include the Rust that comes from YAML, so that is written first.
        let rust = paths::join(&config.paths.generated, "rust/");
        let early: Vec<_> =
            run.changes.extract_if(.., |change| change.path.starts_with(&rust)).collect();
        let is_blocked = run.diagnostics.iter().any(Diagnostic::is_error);
        if !args.check && !is_blocked {
            apply(writer, root, &early)?;
        }
        if is_blocked || (args.check && !early.is_empty()) {
            run.changes = if args.check { early } else { Vec::new() };
            run.diagnostics.retain(Diagnostic::is_error);
            return Ok(run);
        }
        written = early;
        let crates = writer.aside(|| {
            config
                .crates
                .iter()
                .map(|entry| cargo::manifest(root, entry))
                .collect::<Result<Vec<_>>>()
        })?;
        run = compare(root, args, Crates::Given(&crates));
    }
    match (args.check, run.has_errors()) {
        (true, _) => {}
        (false, true) => run.changes.clear(),
        (false, false) => apply(writer, root, &run.changes)?,
    }
    run.changes.extend(written);
    Ok(run)
}

fn compare(root: &Path, args: &Args, crates: Crates) -> Run {
    let mut out = Diagnostics::default();
    let project = Project::load(root, &dcc_ops::__cli::standard(), crates, &mut out);
    let changes =
        project.as_ref().map(|project| plan::changes(project, &mut out)).unwrap_or_default();
    for change in changes.iter().filter(|change| change.is_edited && !args.force) {
        out.push(change.edited());
    }
    Run { project, changes, diagnostics: out.into_sorted(), is_check: args.check }
}

fn apply(writer: &Writer, root: &Path, changes: &[Change]) -> Result<()> {
    writer.finish_removal(root);
    // Removals go first: where case is ignored, an old name and a new one may be one file.
    for change in changes.iter().filter(|change| change.new.is_none()) {
        writer.remove(root, &change.path)?;
    }
    changes.iter().try_for_each(|change| {
        change.new.as_ref().map_or(Ok(()), |text| writer.write(root, &change.path, text))
    })
}

impl Run {
    /// A run that errors stopped before it began.
    pub fn refused(errors: Diagnostics) -> Self {
        Self {
            project: None,
            changes: Vec::new(),
            diagnostics: errors.into_sorted(),
            is_check: false,
        }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Puts the files that the command itself wrote for the user before the generated ones.
    pub fn count_in(&mut self, written: Vec<(String, String)>) {
        let created = |(path, text)| Change {
            path,
            old: None,
            new: Some(text),
            owner: Owner::User,
            is_edited: false,
        };
        self.changes.splice(..0, written.into_iter().map(created));
    }

    fn status(&self, change: &Change) -> &'static str {
        match (self.is_check, &change.old, &change.new) {
            (true, _, None) => "leftover",
            (true, None, _) => "missing",
            (true, ..) if change.is_edited => "edited",
            (true, ..) => "stale",
            (false, _, None) => "removed",
            (false, None, _) => "created",
            (false, ..) => "updated",
        }
    }

    pub fn to_json(&self) -> Value {
        let files = self.changes.iter().map(|change| {
            let owner = if change.owner == Owner::User { "user" } else { "generator" };
            json!({"path": change.path, "status": self.status(change), "owner": owner})
        });
        json!({"files": files.collect::<Value>(), "findings": report::findings(&self.diagnostics)})
    }

    pub fn print(&self, as_json: bool) {
        if as_json {
            return report::json(&self.to_json());
        }
        report::diagnostics(&self.diagnostics);
        if self.is_check {
            self.print_diff();
        } else {
            self.print_changes();
        }
    }

    /// Stdout holds the diff alone, so that `git apply` takes it.
    fn print_diff(&self) {
        for Change { path, old, new, .. } in &self.changes {
            let name = |side, text: &Option<String>| {
                if text.is_some() { format!("{side}/{path}") } else { "/dev/null".into() }
            };
            let diff = similar::TextDiff::configure()
                .timeout(std::time::Duration::from_secs(1))
                .diff_lines(old.as_deref().unwrap_or_default(), new.as_deref().unwrap_or_default());
            anstream::print!("{}", diff.unified_diff().header(&name("a", old), &name("b", new)));
        }
        for change in &self.changes {
            anstream::eprintln!("{:>8}  {}", self.status(change), change.path);
        }
        match (self.changes.len(), self.has_errors()) {
            (0, false) => anstream::eprintln!("Everything is up to date."),
            (0, true) => {}
            (count, _) => anstream::eprintln!(
                "{} out of date. Run `dcc-skills generate`.",
                report::count(count, "file")
            ),
        }
    }

    fn print_changes(&self) {
        let errors = self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        if errors > 0 {
            return anstream::eprintln!("{}. Nothing was written.", report::count(errors, "error"));
        }
        if self.changes.is_empty() {
            return anstream::println!("Everything is up to date.");
        }
        let (yours, generated): (Vec<_>, Vec<_>) =
            self.changes.iter().partition(|change| change.owner == Owner::User);
        for change in yours {
            anstream::println!("created  {} (yours to edit)", change.path);
        }
        // A skill's runtime goes with its module, and would bury the rest.
        for change in generated
            .iter()
            .filter(|change| change.new.is_none() && !change.path.contains("_runtime/"))
        {
            anstream::println!("removed  {}", change.path);
        }
        let counts = ["created", "updated", "removed"].into_iter().filter_map(|status| {
            let count = generated.iter().filter(|change| self.status(change) == status).count();
            (count > 0).then(|| format!("{count} {status}"))
        });
        if !generated.is_empty() {
            anstream::println!("Generated files: {}.", counts.collect::<Vec<_>>().join(", "));
        }
    }
}
