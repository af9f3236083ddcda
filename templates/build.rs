//! Lists the files to embed.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> std::io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let is_cache = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.file_type().is_dir() && (name.starts_with('.') || name == "__pycache__")
    };
    let mut list = String::new();
    for part in ["bridge", "hosts", "runtime", "tera"] {
        println!("cargo::rerun-if-changed={part}");
        let entries = walkdir::WalkDir::new(root.join(part)).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| !is_cache(entry)) {
            let path = entry?.into_path();
            if let Ok(name) = path.strip_prefix(&root)
                && path.is_file()
                && path.extension().is_none_or(|extension| extension != "rs")
            {
                let name = name.to_string_lossy().replace('\\', "/");
                list += &format!("({name:?}, include_str!({path:?})),\n");
            }
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("files.rs"), format!("&[\n{list}]"))
}
