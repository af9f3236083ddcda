//! An OBJ's materials, from the MTL files that it names.

use std::collections::HashMap;
use std::path::Path;

use crate::picture::{Album, file_name};
use crate::scene::{Material, Scene, Slot};
use crate::{load, text};

/// A material that no library describes still has its name.
pub(super) fn read(libraries: &[String], names: &[&str], folder: &Path, scene: &mut Scene) {
    let named = |name: &&str| Material { name: (*name).into(), ..Material::default() };
    scene.materials = names.iter().map(named).collect();
    let by_name: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let mut album = Album::default();
    // A line names one file with spaces in its name, or several with none.
    let files = libraries.iter().flat_map(|line| line.split(' ').chain([line.as_str()]));
    let relative = files.filter(|name| !name.starts_with(['/', '\\']));
    for path in std::collections::BTreeSet::from_iter(relative.map(|name| folder.join(name))) {
        album.tried.push(path.clone());
        let Ok(bytes) = load(&path) else { continue };
        let mut current = None;
        for (_, line) in text::lines(&text::without_mark(&bytes)) {
            let key = text::words(line).next().unwrap_or_default().to_ascii_lowercase();
            if key == b"newmtl" {
                current = by_name.get(&*text::rest(line));
            }
            let Some((index, slot)) = current.zip(slot(&key)) else { continue };
            let input = scene.materials[*index].inputs.entry(slot).or_default();
            if key.starts_with(b"map_") || slot == Slot::Normal {
                let rest = text::rest(line);
                let name = after_options(&rest);
                let folder = path.parent().unwrap_or(folder);
                input.picture = Some(album.add_file(folder, &[name, file_name(name)]));
            } else {
                let numbers = text::words(line).skip(1).map_while(|it| text::number(Some(it)).ok());
                input.value = numbers.take(3).filter(|it: &f64| it.is_finite()).collect();
            }
        }
    }
    let inputs = scene.materials.iter_mut().flat_map(|material| material.inputs.values_mut());
    // Readers differ on whether a picture is multiplied by the value.
    inputs.filter(|input| input.picture.is_some()).for_each(|input| input.value.clear());
    scene.add_pictures(album);
}

fn slot(key: &[u8]) -> Option<Slot> {
    Some(match key {
        b"kd" | b"map_kd" => Slot::BaseColor,
        b"pm" | b"map_pm" | b"map_refl" => Slot::Metallic,
        b"pr" | b"map_pr" | b"map_ns" => Slot::Roughness,
        b"ke" | b"map_ke" => Slot::Emission,
        b"d" | b"map_d" => Slot::Alpha,
        b"norm" | b"bump" | b"map_bump" => Slot::Normal,
        _ => return None,
    })
}

/// The file in `-s 1 1 1 -clamp on old wood.png`.
fn after_options(mut rest: &str) -> &str {
    while rest.starts_with('-') {
        let mut taken = 0;
        while let Some((word, after)) = rest.split_once([' ', '\t'])
            && (taken < 2 || word.parse::<f64>().is_ok())
        {
            (rest, taken) = (after.trim_start(), taken + 1);
        }
        if taken == 0 {
            break;
        }
    }
    rest
}
