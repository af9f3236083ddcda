//! Generates the sample project's Rust, which the tests compile.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::lower::Standard;
use dcc_manifest::model::Project;
use dcc_manifest::model::crates::Crates;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=fixtures/sample");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let catalog = load("../ops/catalog", &Standard::default())?;
    let sample = load("fixtures/sample", &Standard::of(&catalog))?;
    for (path, file) in dcc_codegen::emit::files(&sample) {
        if let Some(name) = path.strip_prefix("generated/rust/") {
            fs::write(out.join(name), file.text)?;
        }
    }
    let module = format!("#[path = {:?}]\npub mod generated;\n", out.join("mod.rs"));
    Ok(fs::write(out.join("sample.rs"), module)?)
}

fn load(root: &str, standard: &Standard) -> Result<Project, String> {
    let mut faults = Diagnostics::default();
    Project::load(Path::new(root), standard, Crates::Stored, &mut faults)
        .ok_or_else(|| faults.into_sorted().iter().map(|fault| format!("{fault}. ")).collect())
}
