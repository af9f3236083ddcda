//! Reads any asset: an exchange file directly, and an application's own file in a private host.

use std::path::Path;

use anyhow::{Context, Result};
use dcc_manifest::model::round_trip::format_of;
use dcc_ops::{Asset, Error, SNAPSHOT, SceneStats};
use dcc_templates::host::Host;
use serde_json::json;

use crate::launch::{Author, Calls, PrivateHost};

pub(crate) const OF_SCENE: &str = "snapshot.of_scene";
pub(crate) const OF_IMPORTS: &str = "snapshot.of_imports";

/// It keeps each host that it starts, for the next file.
#[derive(Default)]
pub struct Reader {
    hosts: Vec<(&'static Host, PrivateHost)>,
}

impl Reader {
    pub fn open(&mut self, path: &Path) -> Result<Asset> {
        let format = format_of(&path.to_string_lossy()).unwrap_or_default();
        let owner = Host::built_in().iter().find(|host| host.documents.contains(&&*format));
        let Some(owner) = owner else { return Asset::open(path).map_err(anyhow::Error::msg) };
        anyhow::ensure!(path.is_file(), "there is no file {}", path.display());
        if !self.hosts.iter().any(|(host, _)| *host == owner) {
            self.hosts.push((owner, PrivateHost::new(owner)?));
        }
        let (_, host) =
            self.hosts.iter_mut().find(|(host, _)| *host == owner).context("no host")?;
        let (operations, path) = (host.operations(None)?, std::path::absolute(path)?);
        let (key, params) = opening(&path.to_string_lossy(), host.has_standard("image.open"));
        Ok(host.run(&operations, &path, |calls| {
            calls.call(Author::Asset, key, params)?;
            of_scene(calls)
        })??)
    }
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

/// What the host makes of a file, and its counts if the host gives them on the way.
pub(crate) fn of_import(calls: &Calls, file: &Path) -> Result<(Asset, Option<SceneStats>), Error> {
    let folder = tempfile::tempdir().map_err(Error::failed)?;
    let params =
        json!({"files": [file.to_string_lossy()], "folder": folder.path().to_string_lossy()});
    let imported = calls.call(Author::Project, OF_IMPORTS, params)?["imports"][0].take();
    let Some(snapshot) = imported["snapshot"].as_str() else {
        return Err(Error::failed(
            imported["error"].as_str().unwrap_or("the host gave no snapshot"),
        ));
    };
    let asset = Asset::open(Path::new(snapshot)).map_err(Error::failed)?;
    Ok((asset, serde_json::from_value(imported["stats"].clone()).ok()))
}
