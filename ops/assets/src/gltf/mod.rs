//! glTF 2, as JSON or GLB: the default scene, or else the first, or else every node.

mod accessor;
mod clips;
mod compression;
mod document;
mod materials;
mod mesh;
mod nodes;
#[cfg(test)]
mod tests;

use self::document::Document;
use super::cursor::{Cursor, little_endian};
use crate::holder::{Feature, Holder};
use crate::scene::{Scene, Y_UP_TO_Z_UP};
use crate::{Format, Reading, Wanted};

pub(super) fn read_json(text: &[u8], wanted: Wanted) -> Reading<Scene> {
    read(&Document::new(text, None, wanted.folder())?, wanted)
}

// `gltf::Glb` overflows on a short length, and refuses the unknown chunks that GLB allows.
pub(super) fn read_binary(bytes: &[u8], wanted: Wanted) -> Reading<Scene> {
    let mut file = Cursor::new(bytes);
    if file.take(4)? != b"glTF" || file.little_endian(4)? != 2 {
        return Err("it does not begin with the header of GLB 2".into());
    }
    let length = file.little_endian(4)?;
    let mut chunks = Cursor::new(file.take(length.saturating_sub(12))?);
    let (mut json, mut binary) = (None, None);
    while !chunks.rest().is_empty() {
        let (length, kind) = chunks.take(8)?.split_at(4);
        let data = chunks.take(little_endian(length))?;
        match kind {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data.into())),
            _ => {}
        }
    }
    read(&Document::new(json.ok_or("it has no JSON chunk")?, binary, wanted.folder())?, wanted)
}

fn read(document: &Document, wanted: Wanted) -> Reading<Scene> {
    let mut scene = Scene::new(Holder::of(Format::Gltf), Y_UP_TO_Z_UP);
    // Its nodes then hold the scale and the offset that undo the quantization.
    if document.root.extensions_required.iter().any(|name| name == "KHR_mesh_quantization") {
        scene.holder.title = "Quantized glTF".into();
        scene.holder.lacks.insert(Feature::Origins);
    }
    scene.files = Some(document.files.clone());
    let numbers = nodes::read(document, wanted.is_whole, &mut scene)?;
    if wanted.is_whole {
        materials::read(document, wanted.folder(), &mut scene)?;
        scene.clips = clips::read(document, &numbers, &scene)?;
    }
    Ok(scene)
}
