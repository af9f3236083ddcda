//! A glTF document and the bytes of its buffers.
//!
//! Only the gltf crate's JSON types are used. Its validation panics on a bad accessor
//! index and refuses quantized meshes, and its root type refuses a scene with no nodes.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base64::Engine;
use gltf::json;
use serde::Deserialize;
use serde_json::Value;

use super::compression::{self, DRACO, MESHOPT};
use crate::{Reading, load, text};

/// Accessors can be shared, so a small file can ask for any amount of reading.
const READS_PER_BYTE: u64 = 16;
const READS_FLOOR: u64 = 100_000_000;
pub(super) const TOO_LONG: &str = "it claims more than its buffer holds";

/// Required extensions that are read here, or that leave geometry alone.
const HARMLESS: [&str; 12] = [
    DRACO,
    MESHOPT[0],
    MESHOPT[1],
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_animation_",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    asset: Option<json::Asset>,
    pub(super) extensions_required: Vec<String>,
    buffers: Vec<json::Buffer>,
    pub(super) buffer_views: Vec<json::buffer::View>,
    pub(super) accessors: Vec<json::Accessor>,
    pub(super) meshes: Vec<json::Mesh>,
    pub(super) skins: Vec<json::Skin>,
    pub(super) nodes: Vec<json::Node>,
    pub(super) scenes: Vec<Scene>,
    pub(super) scene: Option<usize>,
    // These stay loose, so that a fault in one does not keep the file from being counted.
    pub(super) materials: Value,
    pub(super) textures: Value,
    pub(super) images: Value,
    pub(super) animations: Value,
    pub(super) cameras: Value,
    pub(super) extensions: Value,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub(super) nodes: Vec<usize>,
}

pub(super) struct Document<'a> {
    pub(super) root: Root,
    /// The bytes of the JSON and the buffers together.
    pub(super) size: u64,
    /// The buffers that are files.
    pub(super) files: Vec<PathBuf>,
    blobs: Vec<Cow<'a, [u8]>>,
    blob_of_buffer: Vec<usize>,
    reads_left: Cell<u64>,
}

impl<'a> Document<'a> {
    pub(super) fn new(
        json: &[u8],
        mut chunk: Option<Cow<'a, [u8]>>,
        folder: &Path,
    ) -> Reading<Self> {
        let root = parse(json)?;
        let mut blobs = Vec::new();
        let mut blob_of_buffer = Vec::new();
        let (mut loaded, mut files) = (HashMap::new(), Vec::new());
        for (index, buffer) in root.buffers.iter().enumerate() {
            let mut blob = blobs.len();
            let is_stand_in = |it: &json::extensions::buffer::Buffer| {
                MESHOPT
                    .iter()
                    .any(|name| it.others.get(*name).is_some_and(|it| it["fallback"] == true))
            };
            if buffer.extensions.as_ref().is_some_and(is_stand_in) {
                blobs.push(Cow::Borrowed(&[][..]));
                blob_of_buffer.push(blob);
                continue;
            }
            match buffer.uri.as_deref() {
                None => blobs.push(chunk.take().ok_or(format!("buffer {index} has no data"))?),
                Some(uri) if uri.starts_with("data:") => blobs.push(embedded(uri)?.into()),
                Some(uri) => {
                    let about =
                        |reason| format!("its buffer {}: {reason}", text::quoted(uri.as_bytes()));
                    let path = beside(folder, uri).map_err(about)?;
                    files.push(path.clone());
                    blob =
                        *loaded.entry(path.canonicalize().unwrap_or(path.clone())).or_insert(blob);
                    if blob == blobs.len() {
                        blobs.push(load(&path).map_err(about)?.into());
                    }
                }
            }
            let (claimed, held) = (buffer.byte_length.0, blobs[blob].len() as u64);
            if claimed > held {
                return Err(format!("buffer {index} is cut off: it has {held} of {claimed} bytes"));
            }
            blob_of_buffer.push(blob);
        }
        let size = (json.len() + blobs.iter().map(|blob| blob.len()).sum::<usize>()) as u64;
        let reads_left = Cell::new(READS_FLOOR + READS_PER_BYTE * size);
        let mut document = Self { root, size, files, blobs, blob_of_buffer, reads_left };
        compression::decode(&mut document).map(|()| document)
    }

    /// Gives a view of all of it.
    pub(super) fn add_buffer(&mut self, bytes: Vec<u8>) -> json::buffer::View {
        let (buffer, byte_length) =
            (json::Index::new(self.blob_of_buffer.len() as u32), bytes.len().into());
        self.size += bytes.len() as u64;
        self.blob_of_buffer.push(self.blobs.len());
        self.blobs.push(bytes.into());
        let (byte_offset, byte_stride, name, target, extensions, extras) = Default::default();
        json::buffer::View {
            buffer,
            byte_length,
            byte_offset,
            byte_stride,
            name,
            target,
            extensions,
            extras,
        }
    }

    pub(super) fn buffer(&self, index: usize) -> Reading<&[u8]> {
        Ok(&self.blobs[*item(&self.blob_of_buffer, index, "buffer")?])
    }

    pub(super) fn view(&self, view: &json::buffer::View) -> Reading<&[u8]> {
        let buffer = self.buffer(view.buffer.value())?;
        let start = view.byte_offset.unwrap_or_default().0;
        slice(buffer, start, view.byte_length.0).ok_or_else(|| TOO_LONG.into())
    }

    pub(super) fn spend(&self, reads: usize) -> Reading<()> {
        let left = self.reads_left.get().checked_sub(reads as u64);
        self.reads_left.set(left.ok_or("it reuses its data too often for a file of its size")?);
        Ok(())
    }
}

pub(super) fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Reading<&'a T> {
    items.get(index).ok_or_else(|| format!("it refers to {kind} {index}, which does not exist"))
}

pub(super) fn index(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

pub(super) fn listed(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn unsupported(extension: &str) -> String {
    let name = text::quoted(extension.as_bytes());
    format!("it needs the extension {name}, which is not supported; export without it")
}

fn parse(json: &[u8]) -> Reading<Root> {
    let root: Root = serde_json::from_slice(json).map_err(|error| {
        let fault = if error.is_eof() { "cut off" } else { "not valid glTF 2" };
        format!("its JSON is {fault}: {error}")
    })?;
    if !root.asset.as_ref().is_some_and(|asset| asset.version.starts_with("2.")) {
        return Err("it is JSON, but not glTF 2".into());
    }
    let is_harmless = |name: &&String| HARMLESS.iter().any(|start| name.starts_with(start));
    match root.extensions_required.iter().find(|name| !is_harmless(name)) {
        Some(name) => Err(unsupported(name)),
        None => Ok(root),
    }
}

pub(super) fn embedded(uri: &str) -> Reading<Vec<u8>> {
    let (_, data) = uri.split_once(";base64,").ok_or("an embedded buffer is not base64")?;
    let decoded =
        base64::engine::general_purpose::STANDARD_NO_PAD.decode(data.trim_end_matches('='));
    decoded.map_err(|error| format!("an embedded buffer is corrupt: {error}"))
}

fn beside(folder: &Path, uri: &str) -> Reading<PathBuf> {
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    // On Windows, a path that begins with two slashes names another machine.
    if name.contains(':') || name.starts_with(['/', '\\']) {
        return Err("only relative paths are read, and nothing is fetched".into());
    }
    Ok(folder.join(&*name))
}
