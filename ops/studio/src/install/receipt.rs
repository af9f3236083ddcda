//! What an install wrote. It lies with the bridge, and so follows a project that is cloned.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use dcc_manifest::paths;
use dcc_templates::host::hook::Hook;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub host: String,
    /// The project whose bodies are among the files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// The hash of each file's text, with LF line endings.
    pub files: BTreeMap<String, String>,
    /// The folders that were made for them.
    pub folders: BTreeSet<String>,
    /// How many were made on the way to the place, itself included.
    pub folders_above: usize,
}

impl Receipt {
    pub fn path(hook: &Hook) -> String {
        paths::join(hook.folder, ".dcc-skills.json")
    }

    pub fn read(hook: &Hook, place: &Path) -> Result<Option<Self>> {
        let path = Self::path(hook);
        let text = match dcc_manifest::read::text(place, &path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            other => other,
        };
        let parsed = || {
            let receipt: Self = serde_json::from_str(&text?)?;
            for path in receipt.files.keys().chain(&receipt.folders) {
                let mut parts = Path::new(path).components();
                ensure!(parts.all(|part| matches!(part, Component::Normal(_))), "it names {path}");
            }
            anyhow::Ok(Some(receipt))
        };
        parsed().with_context(|| format!("cannot read {}", place.join(&path).display()))
    }
}
