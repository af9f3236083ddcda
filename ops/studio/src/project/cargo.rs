//! Asks a project's crates what they declare. Only `generate` does this.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use dcc_manifest::model::config::Crate;
use dcc_manifest::model::crates::CrateManifest;

pub fn manifest(root: &Path, entry: &Crate) -> Result<CrateManifest> {
    let folder = root.join(&entry.path);
    if !folder.join("Cargo.toml").is_file() {
        bail!("`{}` is listed under `rust`, and has no Cargo.toml", entry.path);
    }
    // From the crate's folder, so that its own toolchain and cargo settings apply.
    let output = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
        .current_dir(folder)
        .arg("run")
        .args(entry.bin.iter().flat_map(|bin| ["--bin", bin]))
        .args(["--", "manifest"])
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo, which the crates under `rust` need")?;
    if !output.status.success() {
        bail!("the crate in `{}` could not be built and run", entry.path);
    }
    let printed: CrateManifest = serde_json::from_slice(&output.stdout).with_context(|| {
        format!(
            "the program in `{}` did not print a manifest; its `main` has to call `dcc_ops::main`",
            entry.path
        )
    })?;
    Ok(CrateManifest { entry: Some(entry.clone()), ..printed })
}
