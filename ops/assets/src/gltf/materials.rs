//! glTF materials, and the pictures of their textures.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::document::{Document, embedded, index, item, listed};
use crate::Reading;
use crate::picture::{Album, Content};
use crate::scene::{Input, Material, Scene, Slot};

pub(super) fn read(document: &Document, folder: &Path, scene: &mut Scene) -> Reading<()> {
    let (mut album, mut known) = (Album::default(), HashMap::new());
    for given in listed(&document.root.materials) {
        let name = given["name"].as_str().unwrap_or_default().into();
        let mut material = Material { name, ..Material::default() };
        for (slot, value, texture, channel) in inputs(given) {
            let texture = index(&texture["index"]).map(|at| &document.root.textures[at]);
            // A texture in another format than PNG or JPEG names its image in an extension.
            let image = texture.and_then(|texture| {
                let others =
                    texture["extensions"].as_object().into_iter().flat_map(|it| it.values());
                [texture].into_iter().chain(others).find_map(|it| index(&it["source"]))
            });
            if let Some(image) = image.filter(|image| !known.contains_key(image)) {
                known.insert(image, add(&mut album, document, image, folder)?);
            }
            let picture = image.map(|image| known[&image]);
            material.inputs.insert(slot, Input { value, picture, channel, ..Input::default() });
        }
        scene.materials.push(material);
    }
    scene.add_pictures(album);
    Ok(())
}

/// Each slot's value, texture and channel.
fn inputs(material: &Value) -> Vec<(Slot, Vec<f64>, &Value, Option<usize>)> {
    let (pbr, extensions) = (&material["pbrMetallicRoughness"], &material["extensions"]);
    let (factor, texture) = match extensions.get("KHR_materials_pbrSpecularGlossiness") {
        Some(old) => (&old["diffuseFactor"], &old["diffuseTexture"]),
        None => (&pbr["baseColorFactor"], &pbr["baseColorTexture"]),
    };
    let one = |value: &Value| value.as_f64().unwrap_or(1.0);
    let strength = one(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"]);
    let glow = |at: usize| material["emissiveFactor"][at].as_f64().unwrap_or(0.0) * strength;
    let is_opaque = material["alphaMode"].as_str().is_none_or(|mode| mode == "OPAQUE");
    let (alpha, mask) = if is_opaque { (1.0, &Value::Null) } else { (one(&factor[3]), texture) };
    let packed = &pbr["metallicRoughnessTexture"];
    vec![
        (Slot::BaseColor, (0..3).map(|at| one(&factor[at])).collect(), texture, None),
        (Slot::Metallic, vec![one(&pbr["metallicFactor"])], packed, Some(2)),
        (Slot::Roughness, vec![one(&pbr["roughnessFactor"])], packed, Some(1)),
        (Slot::Emission, (0..3).map(glow).collect(), &material["emissiveTexture"], None),
        (Slot::Alpha, vec![alpha], mask, Some(3)),
        (Slot::Normal, vec![], &material["normalTexture"], None),
        (Slot::Occlusion, vec![], &material["occlusionTexture"], Some(0)),
    ]
}

fn add(album: &mut Album, document: &Document, image: usize, folder: &Path) -> Reading<usize> {
    let image = item(listed(&document.root.images), image, "image")?;
    let name = image["name"].as_str().unwrap_or_default();
    let content = match (image["uri"].as_str(), index(&image["bufferView"])) {
        (_, Some(view)) => {
            let bytes = document.view(item(&document.root.buffer_views, view, "buffer view")?)?;
            document.spend(bytes.len())?;
            Content::of_file(bytes, "")
        }
        (Some(uri), _) if uri.starts_with("data:") => Content::of_file(&embedded(uri)?, ""),
        (Some(uri), _) => {
            let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            return Ok(album.add_file(folder, &[&path]));
        }
        (None, None) => Content::Missing,
    };
    Ok(album.add(name, content))
}
