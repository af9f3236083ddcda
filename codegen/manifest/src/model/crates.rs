//! What a Rust program declares, as its `manifest` command prints it and as a project stores it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::config::{Config, Crate};
use crate::paths;

pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CrateManifest {
    pub version: u32,
    /// The entry under `rust` that it came from. The program itself does not know it.
    #[serde(rename = "crate", default)]
    pub entry: Option<Crate>,
    /// The name of the binary.
    pub program: String,
    /// Its annotated functions, as ordinary manifests.
    pub manifests: Vec<Value>,
    /// The keys of the host `rust` that it has handlers for, and that a manifest declares.
    pub implements: Vec<String>,
}

/// Where a project's crates' declarations come from.
#[derive(Clone, Copy, Default)]
pub enum Crates<'a> {
    /// What `generate` last stored.
    #[default]
    Stored,
    /// What the programs have just printed. Empty before they can be built.
    Given(&'a [CrateManifest]),
}

impl CrateManifest {
    /// Relative to the project's root.
    pub fn path(&self, config: &Config) -> String {
        let name: String =
            self.program.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect();
        paths::join(&config.paths.generated, &format!("manifests/{name}.json"))
    }
}
