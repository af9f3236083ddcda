//! What each format can hold. A host states the same of itself, in its snapshot.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::Feature::*;
use crate::Format;

/// The format or the host that a scene was read from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Holder {
    pub title: String,
    pub lacks: BTreeSet<Feature>,
    /// How many it holds, of the features that it limits.
    pub most: BTreeMap<Feature, usize>,
    /// What its importer does to an object whose name ends with a word, such as `drops` for `noimp`.
    pub endings: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    Objects,
    Hierarchy,
    Origins,
    Units,
    Normals,
    UvSets,
    UvOrder,
    ColorSets,
    ColorAlpha,
    ColorSpace,
    Materials,
    Channels,
    Occlusion,
    Metalness,
    Embedding,
    Skins,
    Influences,
    BoneChildren,
    Morphs,
    MorphWeights,
    Clips,
    NamedClips,
    Cameras,
    Lights,
    AreaLights,
}

impl Feature {
    fn title(self) -> &'static str {
        match self {
            Objects => "separate objects",
            Hierarchy => "parents or empties",
            Origins => "origins or axes of objects",
            Units => "unit but the scale of its objects",
            Normals => "smooth shading",
            UvOrder => "order of UV sets",
            NamedClips => "clips, but one timeline",
            UvSets => "UV sets",
            ColorSets => "colour sets",
            ColorAlpha => "alpha in vertex colours",
            ColorSpace => "colour space for vertex colours",
            Materials => "materials",
            Channels => "textures that are one channel of a picture",
            Occlusion => "occlusion textures",
            Embedding => "embedded pictures",
            Metalness => "metallic or roughness from an FBX file's Phong material",
            Skins => "bones or skins",
            BoneChildren => "objects under bones",
            Influences => "bones for each vertex",
            Morphs => "morph targets",
            MorphWeights => "stored weights of morph targets",
            Clips => "animation",
            Cameras => "cameras",
            Lights => "lights",
            AreaLights => "area lights",
        }
    }
}

impl Holder {
    /// Each entry is something that the format has no place for, whatever writes it.
    pub fn of(format: Format) -> Self {
        const STILL: [Feature; 8] =
            [Hierarchy, Origins, Skins, Morphs, Clips, Cameras, Lights, ColorSpace];
        let (title, lacks, most): (_, Vec<Feature>, &[_]) = match format {
            Format::Fbx => ("FBX", vec![Channels, Occlusion, ColorSpace], &[]),
            Format::Gltf | Format::Glb => ("glTF", vec![AreaLights], &[]),
            Format::Obj => {
                let lacks = [&STILL[..], &[Channels, Occlusion, ColorAlpha]].concat();
                ("OBJ", lacks, &[(UvSets, 1), (ColorSets, 1)])
            }
            Format::Ply => (
                "PLY",
                [&STILL[..], &[Objects, Materials]].concat(),
                &[(UvSets, 1), (ColorSets, 1)],
            ),
            Format::Stl => (
                "STL",
                [&STILL[..], &[Objects, Materials, Normals, UvSets, ColorSets]].concat(),
                &[],
            ),
            Format::Usd => ("USD", vec![UvOrder, NamedClips, BoneChildren], &[]),
            Format::Psd => ("PSD", vec![], &[]),
        };
        let (lacks, most) = (lacks.into_iter().collect(), most.iter().copied().collect());
        Self { title: title.into(), lacks, most, endings: BTreeMap::new() }
    }

    pub fn lacks(&self, feature: Feature) -> bool {
        self.lacks.contains(&feature)
    }

    /// Why it cannot hold `count` of a feature, if it cannot.
    pub fn excuse(&self, feature: Feature, count: usize) -> Option<String> {
        let (title, what) = (&self.title, feature.title());
        match self.most.get(&feature) {
            _ if self.lacks(feature) => Some(format!("{title} holds no {what}")),
            Some(most) if count > *most => Some(format!("{title} limits {what} to {most}")),
            _ => None,
        }
    }

    /// A name without an ending that the importer acts on, and what it does.
    pub fn ending<'a>(&'a self, name: &'a str) -> Option<(&'a str, &'a str)> {
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || " ._".contains(c));
        let (stem, word) = name.rsplit_once(['-', '_', '$'])?;
        Some((stem, self.endings.get(&word.to_lowercase())?))
    }
}
