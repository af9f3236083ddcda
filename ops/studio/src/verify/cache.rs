//! Keeps a case's result while everything that it rests on has the same content.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::Result;
use dcc_manifest::model::Project;
use dcc_ops::{Policy, home};
use serde::{Deserialize, Serialize};

use super::cases::Case;
use super::{Judged, Options};
use crate::disk::{Access, Writer};

pub struct Cache {
    folder: PathBuf,
    /// What every case of this run shares: our build, the scripts and the host project.
    basis: String,
    began: SystemTime,
    hashes: Mutex<HashMap<PathBuf, String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    basis: String,
    /// Each host's version and program.
    pub hosts: Vec<String>,
    files: BTreeMap<PathBuf, String>,
    result: Judged,
    pictures: [Option<String>; 2],
}

impl Entry {
    pub fn into_result(self) -> Judged {
        Judged { pictures: self.pictures, cached: true, ..self.result }
    }
}

impl Cache {
    /// There is none with the raw switch, since a scene's own code may read anything.
    pub fn open(project: Option<&Project>, options: &Options) -> Result<Option<Self>> {
        if !options.uses_cache || Policy::from_env() == Policy::from_env().allow_raw_execution() {
            return Ok(None);
        }
        let (folder, began) = (home::folder().join("cache").join("verify"), SystemTime::now());
        let mut basis = vec![content(&std::env::current_exe()?, &|_| true)];
        if let Some(Project { root, config, .. }) = project {
            let helpers = config.host_settings.values().flat_map(|it| &it.python_path);
            let own = [&config.source, &config.paths.ops, &config.paths.skills].into_iter();
            let places = own.chain(&config.paths.runtime).chain(helpers);
            basis.extend(places.map(|place| content(&root.join(place), &|_| true)));
        }
        // A game's own models and pictures are not taken, and would only be slow to read.
        let is_taken = |path: &Path| !is_media(path);
        basis.extend(options.host_project.iter().map(|game| content(game, &is_taken)));
        let basis = blake3::hash(basis.join(" ").as_bytes()).to_string();
        Ok(Some(Self { folder, basis, began, hashes: Mutex::default() }))
    }

    /// Steps may read any file, so a case that has them has no place.
    fn place(&self, case: &Case, options: &Options) -> Option<PathBuf> {
        let asset = case.asset.as_ref().filter(|_| case.trip.steps.is_empty())?;
        let settings = (&case.trip, &case.label, options.wants_pictures, &options.host_project);
        let name = blake3::hash(format!("{asset:?} {settings:?}").as_bytes());
        Some(self.folder.join(format!("{:.32}.json", name.to_hex())))
    }

    /// The hosts are for the caller to compare, since that takes starting them.
    pub fn get(&self, case: &Case, options: &Options) -> Option<Entry> {
        let entry: Entry =
            serde_json::from_slice(&std::fs::read(self.place(case, options)?).ok()?).ok()?;
        let is_same = entry.basis == self.basis
            && entry.files.iter().all(|(path, hash)| self.hash(path) == *hash);
        is_same.then_some(entry)
    }

    /// `files` is all that the asset refers to. A cache that cannot be written costs only time.
    pub fn put(
        &self,
        case: &Case,
        options: &Options,
        hosts: Vec<String>,
        files: &[PathBuf],
        result: &Judged,
    ) {
        let Some(place) = self.place(case, options).filter(|_| result.error.is_none()) else {
            return;
        };
        let files = BTreeMap::from_iter(
            files.iter().chain(&case.asset).map(|path| (path.clone(), self.hash(path))),
        );
        // The hosts may have read such a file as it was before.
        let has_changed = |path: &PathBuf| {
            path.ancestors().find(|it| it.exists()).is_some_and(|it| self.is_new(it))
        };
        if !files.keys().any(has_changed) {
            let (basis, pictures) = (self.basis.clone(), result.pictures.clone());
            let entry = serde_json::to_vec(&Entry {
                basis,
                hosts,
                files,
                result: result.clone(),
                pictures,
            });
            let _ = std::fs::create_dir_all(&self.folder);
            let _ = entry.map(|entry| Writer::alone().put(&place, entry, Access::Private));
        }
    }

    fn is_new(&self, path: &Path) -> bool {
        let changed =
            path.metadata().ok().filter(|it| it.is_file()).and_then(|it| it.modified().ok());
        changed.is_some_and(|time| (self.began..SystemTime::now()).contains(&time))
    }

    fn hash(&self, path: &Path) -> String {
        let hashes = || self.hashes.lock().unwrap_or_else(PoisonError::into_inner);
        let known = hashes().get(path).cloned();
        known.unwrap_or_else(|| {
            let hash = content(path, &|_| true);
            hashes().entry(path.into()).or_insert(hash).clone()
        })
    }
}

fn is_media(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["blend", "fbx", "glb", "jpg", "mp3", "ogg", "ogv", "png", "wav", "webp"]
        .iter()
        .any(|it| extension == *it)
}

/// The hash of a file, of a folder's names and files, or of there being nothing.
fn content(path: &Path, is_taken: &dyn Fn(&Path) -> bool) -> String {
    let mut hasher = blake3::Hasher::new();
    let is_source = |it: &walkdir::DirEntry| {
        let name = it.file_name().to_string_lossy();
        it.depth() == 0 || !(name.starts_with('.') || name == "__pycache__")
    };
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    for file in entries
        .filter_entry(is_source)
        .flatten()
        .filter(|it| it.file_type().is_file() && is_taken(it.path()))
    {
        let mut own = blake3::Hasher::new();
        let read =
            std::fs::File::open(file.path()).and_then(|file| own.update_reader(file).map(drop));
        hasher.update(
            format!("{:?} {} {}\n", file.path().strip_prefix(path), read.is_ok(), own.finalize())
                .as_bytes(),
        );
    }
    hasher.finalize().to_string()
}
