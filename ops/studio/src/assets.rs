//! Reads any asset: an exchange file directly, and an application's own file in a private host.

use std::collections::hash_map::{Entry, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use dcc_manifest::model::round_trip::format_of;
use dcc_ops::{Asset, Error, SNAPSHOT};
use dcc_templates::host::Host;
use serde_json::json;

use crate::launch::{Author, Calls, PrivateHost};
use crate::pictures::{self, Shot};

pub(crate) const OF_SCENE: &str = "snapshot.of_scene";
pub(crate) const OF_IMPORTS: &str = "snapshot.of_imports";

/// It keeps each host that it starts, for the next file.
#[derive(Default)]
pub struct Reader {
    hosts: HashMap<&'static str, PrivateHost>,
}

impl Reader {
    pub fn open(&mut self, path: &Path) -> Result<Asset> {
        match owner(path) {
            Some(owner) => self.run(owner, Some(path), of_scene),
            None => Asset::open(path).map_err(anyhow::Error::msg),
        }
    }

    /// A PNG in Base64, from where all of `subject` is seen. The error says why there is none.
    pub fn draw(&mut self, path: &Path, subject: &Asset) -> Result<String, String> {
        let mut shot = Shot::around(subject).ok_or("it has no faces")?;
        let (host, scene) = owner(path).map_or((Host::default_one(), None), |it| (it, Some(path)));
        shot.file = std::path::absolute(path).ok().filter(|_| scene.is_none());
        let drawn =
            self.run(host, scene, |calls| Ok(pictures::draw(calls, host, &[shot]).remove(0)));
        drawn.map_err(|error| format!("{error:#}"))?
    }

    fn run<T: Send>(
        &mut self,
        host: &'static Host,
        scene: Option<&Path>,
        work: impl FnOnce(&Calls) -> Result<T, Error> + Send,
    ) -> Result<T> {
        let scene = scene.map(std::path::absolute).transpose()?;
        scene.as_deref().map(require_content).transpose()?;
        let private = match self.hosts.entry(&host.id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(PrivateHost::new(host)?),
        };
        ensure!(
            private.has_standard(OF_SCENE),
            "{} has no inventory yet; export the scene, and give that file",
            host.title
        );
        let first =
            scene.map(|path| opening(&path.to_string_lossy(), private.has_standard("image.open")));
        let operations = private.operations(None)?;
        Ok(private.run(&operations, &std::env::current_dir()?, |calls| {
            first.map(|(key, params)| calls.call(Author::Asset, key, params)).transpose()?;
            work(calls)
        })??)
    }
}

/// A host would call these corrupt.
pub(crate) fn require_content(path: &Path) -> Result<(), Error> {
    const POINTER: &[u8] = b"version https://git-lfs";
    let mut start = Vec::new();
    let read = path
        .is_file()
        .then(|| File::open(path)?.take(POINTER.len() as u64).read_to_end(&mut start));
    let cause = match (read, &start[..]) {
        (None, _) => "it is not a regular file".into(),
        (Some(Err(error)), _) => error.to_string(),
        (_, b"") => "the file is empty".into(),
        (_, POINTER) => "it is a Git LFS pointer; run `git lfs pull` to get the file".into(),
        _ => return Ok(()),
    };
    Err(Error::failed(format_args!("cannot open {}: {cause}", path.display())))
}

/// The host whose own file this is.
fn owner(path: &Path) -> Option<&'static Host> {
    let format = format_of(&path.to_string_lossy())?;
    Host::built_in().iter().find(|host| host.documents.contains(&&*format))
}

/// The call that opens a file of the host's own.
pub(crate) fn opening(path: &str, is_image: bool) -> (&'static str, serde_json::Value) {
    match is_image {
        true => ("image.open", json!({"file_path": path})),
        false => ("scene.open", json!({"file_path": path, "discard_unsaved": true})),
    }
}

/// What the host has open.
pub(crate) fn of_scene(calls: &Calls) -> Result<Asset, Error> {
    let folder = tempfile::tempdir().map_err(Error::failed)?;
    let file = folder.path().join("scene").with_extension(SNAPSHOT);
    calls.call(Author::Project, OF_SCENE, json!({"file_path": file.to_string_lossy()}))?;
    Asset::open(&file).map_err(Error::failed)
}
