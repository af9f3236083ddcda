//! Finds skills and projects under a folder.

use std::path::{Path, PathBuf};

use dcc_manifest::model::config::PROJECT_FILES;
use ignore::{DirEntry, WalkBuilder};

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
    let mut found = Found::default();
    found.search(path).for_each(drop);
    found
}

impl Found {
    /// Gives each skill as soon as it is found.
    pub(crate) fn search(&mut self, path: &Path) -> impl Iterator<Item = PathBuf> + Send {
        let mut walk = WalkBuilder::new(path);
        // A build leaves copies of the skills. A folder that is asked for by name counts all the same.
        walk.standard_filters(false).git_ignore(true).require_git(false);
        walk.filter_entry(|it| it.depth() == 0 || may_hold_skills(it) || is_misnamed(it));
        let mut entries = walk.sort_by_file_path(|a, b| a.as_os_str().cmp(b.as_os_str())).build();
        std::iter::from_fn(move || {
            let skill = entries.find_map(|entry| self.note(entry, path)).or_else(|| {
                let above = path.ancestors().take(4);
                let is_empty = self.skills.is_empty() && self.projects.is_empty();
                above.filter(|_| is_empty).find(|up| is_skill(up)).map(PathBuf::from)
            })?;
            self.skills.push(skill.clone());
            Some(skill)
        })
    }

    /// Gives the entry back if it is a skill.
    fn note(&mut self, entry: Result<DirEntry, ignore::Error>, top: &Path) -> Option<PathBuf> {
        match entry {
            Ok(entry) if is_misnamed(&entry) => self.misnamed.push(entry.into_path()),
            Ok(entry) => {
                if PROJECT_FILES.iter().any(|name| entry.path().join(name).is_file()) {
                    self.projects.push(entry.path().into());
                }
                return is_skill(entry.path()).then(|| entry.into_path());
            }
            Err(error) => {
                let reason = error.io_error()?.kind().to_string();
                self.unreadable.push((folder_of(&error).unwrap_or(top).into(), reason));
            }
        }
        None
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
