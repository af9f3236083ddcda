//! Differences, and the words for them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::holder::{Feature, Holder};
use crate::text::shown;

/// What a difference is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Which objects or layers there are.
    Object,
    /// An object's parent.
    Hierarchy,
    /// Place, size, facing, mirroring or shear.
    Transform,
    /// A mesh's surface.
    Geometry,
    /// Which way faces point, and whether they are smooth.
    Normals,
    /// A UV set.
    Uv,
    /// A set of vertex colours.
    Color,
    /// Which faces have a material, or its values.
    Material,
    /// The picture in a material's slot.
    Texture,
    /// Bones, and what they move.
    Skin,
    /// A morph target.
    Morph,
    /// An animation.
    Clip,
    /// A camera.
    Camera,
    /// A light.
    Light,
    /// A limit that the asset goes past. No comparison gives this.
    Budget,
}

impl Kind {
    /// Each kind's name, in order.
    pub const NAMES: [&str; 15] = [
        "object",
        "hierarchy",
        "transform",
        "geometry",
        "normals",
        "uv",
        "color",
        "material",
        "texture",
        "skin",
        "morph",
        "clip",
        "camera",
        "light",
        "budget",
    ];

    /// As JSON and `--allow` spell it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// One thing that changed between two assets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// What it is about.
    pub kind: Kind,
    /// The name of the object, material, texture or clip, or `scene`.
    pub subject: String,
    /// What happened, in plain words.
    pub message: String,
    /// One of the two formats or hosts cannot hold it, by design.
    #[serde(default)]
    pub expected: bool,
}

pub const SCENE: &str = "scene";

/// A difference, before it is known whether a format explains it.
#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    subject: String,
    what: String,
    detail: Option<String>,
    /// What a holder must have, and how many, for this to be its fault.
    pub needs: Option<(Feature, usize)>,
}

impl Finding {
    pub fn new(kind: Kind, subject: &str, what: String) -> Self {
        let subject = if subject.is_empty() { SCENE } else { subject }.into();
        Self { kind, subject, what, detail: None, needs: None }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    /// It is expected if either holder lacks the feature.
    pub fn needs(self, feature: Feature, holders: [&Holder; 2]) -> Self {
        self.needs_count(feature, 1, holders)
    }

    pub fn needs_count(self, feature: Feature, count: usize, holders: [&Holder; 2]) -> Self {
        let is_excused = holders.iter().any(|holder| holder.excuse(feature, count).is_some());
        Self { needs: self.needs.or(is_excused.then_some((feature, count))), ..self }
    }

    /// It is only another way to say the same.
    pub fn harmless(self, feature: Feature) -> Self {
        Self { needs: Some((feature, 1)), ..self }
    }
}

/// All that one missing feature explains becomes one difference.
pub fn differences(findings: Vec<Finding>, holders: [&Holder; 2], when: &str) -> Vec<Difference> {
    let (mut all, mut explained) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for finding in findings {
        match finding.needs {
            Some((feature, _)) => {
                explained.entry((feature, finding.kind)).or_default().push(finding)
            }
            None => all.push(finding),
        }
    }
    for ((feature, _), mut findings) in explained {
        let (mut first, others) = (findings.swap_remove(0), findings.len());
        let count = first.needs.map_or(1, |(_, count)| count);
        let excuse = holders.iter().rev().find_map(|holder| holder.excuse(feature, count));
        let more =
            if others > 0 { format!(", which explains {others} more") } else { String::new() };
        first.detail = excuse.map(|excuse| excuse + &more).or(first.detail);
        all.push(first);
    }
    let mut all =
        Vec::from_iter(all.into_iter().map(|Finding { kind, subject, what, detail, needs }| {
            let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
            Difference {
                kind,
                subject,
                message: format!("{what}{when}{detail}"),
                expected: needs.is_some(),
            }
        }));
    all.sort_by(|a, b| (a.expected, a.kind, &a.message).cmp(&(b.expected, b.kind, &b.message)));
    all.dedup();
    all
}

/// To three digits.
pub fn short(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

/// "was lost" for what only the first asset has, and "was added" for the second.
pub fn fate(side: usize) -> &'static str {
    ["was lost", "was added"][side]
}

/// A name, or else a place in a list.
pub fn label(name: &str, at: usize) -> String {
    if name.is_empty() { (at + 1).to_string() } else { shown(name) }
}
