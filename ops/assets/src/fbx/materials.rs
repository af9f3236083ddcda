//! FBX materials, as ufbx maps each application's own to the usual slots.

use std::collections::HashMap;
use std::path::Path;

use ufbx::MaterialMap;

use crate::picture::{Album, Content, file_name};
use crate::scene::{Input, Material, Scene, Slot};

pub(super) fn read(file: &ufbx::Scene, folder: &Path, scene: &mut Scene) {
    let (mut album, mut known) = (Album::default(), HashMap::new());
    for given in &file.materials {
        let pbr = &given.pbr;
        let mut material = Material { name: super::name(&given.element), ..Material::default() };
        for (slot, map, factor) in [
            (Slot::BaseColor, &pbr.base_color, Some(&pbr.base_factor)),
            (Slot::Metallic, &pbr.metalness, None),
            (Slot::Roughness, &pbr.roughness, None),
            (Slot::Emission, &pbr.emission_color, Some(&pbr.emission_factor)),
            (Slot::Alpha, &pbr.opacity, None),
            (Slot::Normal, &pbr.normal_map, None),
            (Slot::Occlusion, &pbr.ambient_occlusion, None),
        ] {
            let texture = map.texture.as_ref().and_then(|texture| texture.file_textures.first());
            let picture = texture.filter(|texture| texture.has_file).map(|texture| {
                *known
                    .entry(texture.file_index)
                    .or_insert_with(|| add(&mut album, file, texture, folder))
            });
            let is_stated = map.texture.is_none() && slot < Slot::Normal;
            let [value, bare] =
                [factor, None].map(|it| if is_stated { value(slot, map, it) } else { Vec::new() });
            let bare = if slot == Slot::BaseColor { bare } else { Vec::new() };
            if picture.is_some() || !value.is_empty() || slot == Slot::Normal {
                material.inputs.insert(slot, Input { value, bare, picture, channel: None });
            }
        }
        scene.materials.push(material);
    }
    scene.add_pictures(album);
}

fn value(slot: Slot, map: &MaterialMap, factor: Option<&MaterialMap>) -> Vec<f64> {
    let factor = factor.filter(|it| it.has_value).map_or(1.0, |it| it.value_vec4.x);
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let count = if slot.is_number() { 1 } else { 3 };
    let is_known = map.has_value && (x + y + z + factor).is_finite();
    [x, y, z].into_iter().take(count * usize::from(is_known)).map(|it| it * factor).collect()
}

fn add(album: &mut Album, file: &ufbx::Scene, texture: &ufbx::Texture, folder: &Path) -> usize {
    let shared = file.texture_files.get(texture.file_index as usize).map(|it| &it.content[..]);
    let name = file_name(&texture.filename);
    match [Some(&texture.content[..]), shared].into_iter().flatten().find(|it| !it.is_empty()) {
        Some(bytes) => album.add(name, Content::of_file(bytes, name)),
        None => {
            let (relative, absolute) = (&*texture.relative_filename, &*texture.absolute_filename);
            album.add_file(
                folder,
                &[&texture.filename, relative, name, &format!("textures/{name}"), absolute],
            )
        }
    }
}
