//! Generates again whenever a manifest changes.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::config::Config;
use notify::{RecursiveMode, Watcher};

use super::generate::{Options, Run, generate};
use crate::disk::Writer;

/// An editor saves in several steps, and a checkout touches many files.
const QUIET: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub enum Event<'a> {
    /// It changed a file, or has other findings than the run before.
    Ran(&'a Run),
    /// The first run is over.
    Watching,
    Failed(anyhow::Error),
}

pub fn watch(root: &Path, tell: impl Fn(Event)) -> Result<Infallible> {
    let (sender, changed) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = sender.send(());
        }
    })?;
    let (mut imported, mut last_findings) = (BTreeSet::new(), None);
    loop {
        // Before each run, so that a change made during it is not missed. Watching the whole
        // project would take in build folders and virtual environments.
        for (folder, mode) in folders(root, &imported) {
            watcher
                .watch(&folder, mode)
                .with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        let run = generate(&Writer::in_turn(), root, Options::default());
        match run {
            Ok(run) => {
                // Our own writes start another run, which has nothing new to say.
                let lasting = run.diagnostics.iter().filter(|it| it.rule != "declaration-changed");
                let findings = Some(Vec::from_iter(lasting.map(|it| it.to_json())));
                if !run.changes.is_empty() || findings != last_findings {
                    tell(Event::Ran(&run));
                }
                if last_findings.is_none() {
                    tell(Event::Watching);
                }
                last_findings = findings;
                let inputs = run.project.iter().flat_map(|project| &project.inputs);
                let known = imported.len();
                imported
                    .extend(inputs.filter_map(|path| root.join(path).parent().map(Path::to_owned)));
                if imported.len() > known {
                    continue;
                }
            }
            Err(error) => tell(Event::Failed(error)),
        }
        changed.recv()?;
        let first = Instant::now();
        while changed.recv_timeout(QUIET).is_ok() && first.elapsed() < LONGEST_WAIT {}
    }
}

fn folders(root: &Path, imported: &BTreeSet<PathBuf>) -> Vec<(PathBuf, RecursiveMode)> {
    let Config { paths, crates, .. } =
        Config::read(root, &mut Diagnostics::default()).unwrap_or_default();
    let (ops, skills) = (root.join(paths.ops), root.join(paths.skills));
    // The parents show when a folder that is missing appears.
    let flat =
        ops.ancestors().chain(skills.ancestors()).chain(imported.iter().map(PathBuf::as_path));
    let flat = flat.filter(|folder| folder.starts_with(root) && !folder.starts_with(&skills));
    let deep =
        crates.iter().map(|entry| root.join(&entry.path).join("src")).chain([skills.clone()]);
    let all = flat
        .map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive))
        .chain(deep.map(|folder| (folder, RecursiveMode::Recursive)));
    all.filter(|(folder, _)| folder.is_dir()).collect()
}
