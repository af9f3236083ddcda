//! USD materials, by their UsdPreviewSurface.

use std::collections::HashMap;

use openusd::sdf::Value;

use super::files::Files;
use super::values::At;
use crate::picture::{Album, Content};
use crate::scene::{Input, Material, Slot};

/// Each slot's input, and its value where none is given.
const INPUTS: [(Slot, &str, &[f64]); 7] = [
    (Slot::BaseColor, "inputs:diffuseColor", &[0.18; 3]),
    (Slot::Metallic, "inputs:metallic", &[0.0]),
    (Slot::Roughness, "inputs:roughness", &[0.5]),
    (Slot::Emission, "inputs:emissiveColor", &[0.0; 3]),
    (Slot::Alpha, "inputs:opacity", &[1.0]),
    (Slot::Normal, "inputs:normal", &[]),
    (Slot::Occlusion, "inputs:occlusion", &[]),
];

pub(super) struct Materials<'a> {
    pub all: Vec<Material>,
    pub album: Album,
    files: &'a Files,
    /// Materials by their prims' paths, and pictures by their files'.
    known: [HashMap<String, usize>; 2],
}

/// Follows an attribute's connections to their end: a shader's output, or a value.
fn source(at: &At, name: &str) -> (At, String) {
    let next = |(at, name): &(At, String)| {
        let path = at.attribute(name).connections().ok()?.first()?.to_string();
        let (prim, name) = path.rsplit_once('.')?;
        Some((at.other(prim)?, name.to_owned()))
    };
    let start = (at.clone(), name.to_owned());
    std::iter::successors(Some(start.clone()), next).take(64).last().unwrap_or(start)
}

impl<'a> Materials<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { all: Vec::new(), album: Album::default(), files, known: Default::default() }
    }

    pub fn bound_to(&mut self, user: &At) -> Option<usize> {
        let at = user
            .inherited("material:binding")
            .or_else(|| user.inherited("material:binding:preview"))?;
        if !self.known[0].contains_key(&at.path()) {
            let (shader, _) = source(&at, "outputs:surface");
            let slots = INPUTS.into_iter().filter(|_| shader.is("info:id", "UsdPreviewSurface"));
            let inputs =
                slots.map(|(slot, name, usual)| (slot, self.input(&shader, name, usual))).collect();
            self.known[0].insert(at.path(), self.all.len());
            self.all.push(Material { name: at.name(), inputs });
        }
        self.known[0].get(&at.path()).copied()
    }

    fn input(&mut self, shader: &At, name: &str, usual: &[f64]) -> Input {
        let (from, name) = source(shader, name);
        let Some(output) = name.strip_prefix("outputs:") else {
            let value = Some(from.numbers(&name)).filter(|it| !it.is_empty() && !usual.is_empty());
            return Input { value: value.unwrap_or(usual.into()), ..Input::default() };
        };
        let (holder, file) = source(&from, "inputs:file");
        let Some(Value::AssetPath(file)) = holder.value(&file) else { return Input::default() };
        let path = file.resolved_path().unwrap_or(file.as_str());
        let picture = *self.known[1].entry(path.into()).or_insert_with(|| {
            let bytes = file.resolved_path().and_then(|path| self.files.bytes(path));
            self.album.add(
                file.as_str(),
                bytes.map_or(Content::Missing, |it| Content::of_file(&it, file.as_str())),
            )
        });
        Input {
            value: Vec::new(),
            bare: Vec::new(),
            picture: Some(picture),
            channel: ["r", "g", "b", "a"].iter().position(|it| *it == output),
        }
    }
}
