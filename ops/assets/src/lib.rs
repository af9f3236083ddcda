//! Reads FBX, OBJ, glTF, STL, PLY and PSD files, with no application.
//!
//! Programs reach it through the `files` feature of `dcc-ops`. Its own API changes without notice.

mod cursor;
mod fbx;
mod gltf;
mod obj;
mod ply;
mod psd;
mod sniff;
mod stl;
mod tally;
#[cfg(test)]
mod testing;
mod text;
mod transform;

use std::fs;
use std::path::Path;

use serde_json::{Map, Value};

const MAX_FILE_BYTES: u64 = 4 << 30;

/// The error is a clause about the file, which `inspect` puts after the file's name.
type Reading<T> = Result<T, String>;

/// What a file holds. The fields mean what those of dcc-mcp-core's `SceneStats` do.
#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    pub object_count: u64,
    pub vertex_count: u64,
    pub has_mesh: bool,
    pub extra: Map<String, Value>,
}

impl Counts {
    fn new(object_count: u64, vertex_count: u64, has_mesh: bool) -> Self {
        Self { object_count, vertex_count, has_mesh, extra: Map::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Fbx,
    Obj,
    Gltf,
    Glb,
    Stl,
    Ply,
    Psd,
}

impl Format {
    pub const ALL: [Self; 7] =
        [Self::Fbx, Self::Obj, Self::Gltf, Self::Glb, Self::Stl, Self::Ply, Self::Psd];

    /// The usual extension, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fbx => "fbx",
            Self::Obj => "obj",
            Self::Gltf => "gltf",
            Self::Glb => "glb",
            Self::Stl => "stl",
            Self::Ply => "ply",
            Self::Psd => "psd",
        }
    }

    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        if extension == "psb" {
            return Some(Self::Psd);
        }
        Self::ALL.into_iter().find(|format| format.name() == extension)
    }
}

pub fn inspect(path: &Path, format: Format) -> Result<Counts, String> {
    let folder = path.parent().unwrap_or(Path::new(""));
    load(path).and_then(|bytes| count(&bytes, format, folder)).map_err(|reason| {
        let (path, format) = (path.display(), format.name());
        format!("cannot read {path} as {format}: {reason}")
    })
}

fn load(path: &Path) -> Reading<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => error.to_string(),
    })?;
    // A pipe or a device may never end.
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(format!("it is over the limit of {} GiB", MAX_FILE_BYTES >> 30));
    }
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer; run `git lfs pull` to get the file".into());
    }
    Ok(bytes)
}

fn count(bytes: &[u8], format: Format, folder: &Path) -> Reading<Counts> {
    let text = text::without_mark(bytes);
    if text.trim_ascii().is_empty() {
        return Err("the file is empty".into());
    }
    let stats = match format {
        Format::Fbx => fbx::count(&text),
        Format::Obj => obj::count(&text),
        Format::Gltf => gltf::count_json(&text, folder),
        Format::Glb => gltf::count_binary(bytes, folder),
        Format::Stl => stl::count(bytes, &text),
        Format::Ply => ply::count(&text),
        Format::Psd => psd::count(bytes),
    };
    // Only a failure is second-guessed, since a binary STL may begin with anything.
    stats.map_err(|reason| sniff::mislabelled(&text, format).unwrap_or(reason))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_names_the_format_in_any_case() {
        let format = |name| Format::from_path(Path::new(name));
        assert_eq!(format("a.b/Chair.FBX"), Some(Format::Fbx));
        assert_eq!(format("big.Psb"), Some(Format::Psd));
        assert_eq!(format("scene.blend"), None);
        assert_eq!(format("obj"), None);
    }

    #[test]
    fn what_holds_no_model_is_refused_by_name_in_every_format() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        fs::create_dir(at("folder")).unwrap();
        fs::write(at("zero"), "").unwrap();
        fs::write(at("blank"), "\u{feff}\r\n").unwrap();
        fs::write(at("lfs"), "version https://git-lfs.github.com/spec/v1\n").unwrap();
        fs::write(at("prose"), "Dear diary,\nthis is no model.\n".repeat(9)).unwrap();
        fs::write(at("noise"), (0..=255).collect::<Vec<u8>>()).unwrap();
        for format in Format::ALL {
            for (name, words) in [
                ("absent", "no such file"),
                ("folder", "not a regular file"),
                ("zero", "is empty"),
                ("blank", "is empty"),
                ("lfs", "git lfs pull"),
                ("prose", "cannot read"),
                ("noise", "cannot read"),
            ] {
                let message = inspect(&at(name), format).unwrap_err().to_string();
                assert!(message.contains(words), "{message}");
                assert!(message.contains(at(name).to_str().unwrap()), "{message}");
            }
        }
    }
}
