//! Finds skills and projects under a folder.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use dcc_manifest::model::config::PROJECT_FILES;
use ignore::{DirEntry, WalkBuilder, WalkState};

#[derive(Default)]
pub struct Found {
    pub skills: Vec<PathBuf>,
    pub projects: Vec<PathBuf>,
    /// Files such as `skill.md`, in folders that are not otherwise skills.
    pub misnamed: Vec<PathBuf>,
    /// Folders that could not be listed, and why.
    pub unreadable: Vec<(PathBuf, String)>,
}

/// In the order of their paths. A path inside a skill, such as one of its files, means that skill.
///
/// A link is followed only where it is itself a skill, so no loop can be entered.
pub fn discover(path: &Path) -> Found {
    let mut walk = WalkBuilder::new(path);
    // A build leaves copies of the skills. A folder that is asked for by name counts all the same.
    walk.standard_filters(false).git_ignore(true).require_git(false);
    walk.filter_entry(|entry| entry.depth() == 0 || may_hold_skills(entry) || is_misnamed(entry));
    let found = Mutex::new(Found::default());
    walk.build_parallel().run(|| {
        Box::new(|entry| {
            note(entry, path, || found.lock().unwrap_or_else(PoisonError::into_inner));
            WalkState::Continue
        })
    });
    let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    for paths in [&mut found.skills, &mut found.projects, &mut found.misnamed] {
        paths.sort();
    }
    found.unreadable.sort();
    if found.skills.is_empty() && found.projects.is_empty() {
        found.skills.extend(path.ancestors().take(4).find(|up| is_skill(up)).map(PathBuf::from));
    }
    found
}

fn note<'a>(
    entry: Result<DirEntry, ignore::Error>,
    top: &Path,
    found: impl Fn() -> MutexGuard<'a, Found>,
) {
    match entry {
        Ok(entry) if is_misnamed(&entry) => found().misnamed.push(entry.into_path()),
        Ok(entry) => {
            if PROJECT_FILES.iter().any(|name| entry.path().join(name).is_file()) {
                found().projects.push(entry.path().into());
            }
            if is_skill(entry.path()) {
                found().skills.push(entry.into_path());
            }
        }
        Err(error) => {
            let reason = error.io_error().map(|cause| cause.kind().to_string());
            let folder = folder_of(&error).unwrap_or(top);
            found().unreadable.extend(reason.map(|reason| (folder.into(), reason)));
        }
    }
}

fn folder_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => folder_of(err),
        _ => None,
    }
}

/// A skill whose SKILL.md is missing or misnamed counts, so that it can be reported.
fn is_skill(folder: &Path) -> bool {
    // Windows and macOS would also open `skill.md`, and a check has to say the same everywhere.
    let names = || folder.read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
    let is_exact = || !folder.join("skill.md").exists() || names().any(|name| name == "SKILL.md");
    (folder.join("SKILL.md").is_file() && is_exact())
        || (folder.join("tools.yaml").is_file() && folder.join("scripts").is_dir())
}

fn is_misnamed(entry: &DirEntry) -> bool {
    entry.file_name().eq_ignore_ascii_case("SKILL.md")
        && entry.file_name() != "SKILL.md"
        && entry.path().is_file()
        && !entry.path().parent().is_some_and(is_skill)
}

fn may_hold_skills(entry: &DirEntry) -> bool {
    const ENVIRONMENT_OR_CACHE: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
    let name = entry.file_name().to_string_lossy();
    !entry.file_type().is_some_and(|kind| kind.is_file())
        && !name.starts_with('.')
        && !matches!(&*name, "__pycache__" | "node_modules" | "site-packages")
        && !ENVIRONMENT_OR_CACHE.iter().any(|marker| entry.path().join(marker).exists())
}
