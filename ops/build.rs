//! Generates the standard catalog, and lists for `include_str!` the files that a host needs.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use dcc_manifest::paths;

/// Where each file is now, by its path in the catalog.
type Files = BTreeMap<String, PathBuf>;

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("catalog");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let files = found(&root, ["dcc-skills.yaml", "ops"]).into_iter();
    #[cfg(feature = "catalog")]
    let files = files.chain(scripts(&root, &out)?);
    let each = files.map(|(path, file)| format!("({path:?}, include_str!({file:?})),\n"));
    Ok(fs::write(out.join("catalog.rs"), format!("&[\n{}]", String::from_iter(each)))?)
}

fn found(root: &Path, parts: [&str; 2]) -> Files {
    parts.iter().for_each(|part| println!("cargo::rerun-if-changed=catalog/{part}"));
    let all = parts.iter().flat_map(|part| paths::files_under(root, part)).flatten();
    all.map(|path| (path.clone(), root.join(path))).collect()
}

/// The bodies, and what is generated for them. An operation that has no body yet gets its stub.
#[cfg(feature = "catalog")]
fn scripts(root: &Path, out: &Path) -> Result<Files, Box<dyn Error>> {
    use dcc_codegen::emit::{self, Owner};
    use dcc_manifest::diagnostic::Diagnostics;
    use dcc_manifest::model::Project;

    let mut faults = Diagnostics::default();
    let project = Project::load(root, &Default::default(), Default::default(), &mut faults);
    let errors = faults.into_sorted().into_iter().filter(|fault| fault.is_error());
    errors.for_each(|error| println!("cargo::error={error}"));

    let mut files = found(root, ["lib", "skills"]);
    for (at, (path, file)) in project.iter().flat_map(emit::skills).enumerate() {
        if file.owner == Owner::Generator || !files.contains_key(&path) {
            let written = out.join(at.to_string());
            fs::write(&written, file.text)?;
            files.insert(path, written);
        }
    }
    files
        .retain(|path, _| [".py", ".gd", ".cs", ".js"].iter().any(|ending| path.ends_with(ending)));
    Ok(files)
}
