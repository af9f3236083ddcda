//! What differs between two aligned meshes: shape, shading, sets, materials, skin and morphs.

use std::collections::BTreeMap;

use glam::DAffine3;

use super::pairs::{Pairs, by_name, key, stem};
use super::report::{Finding, Kind, fate, label, short};
use super::{Side, holders, stretch_of};
use crate::holder::{Feature, Holder};
use crate::inventory::{Patch, SetSums, Sums};
use crate::text::shown;

/// The keys of what exporters and importers put on a face that has no material.
const DEFAULTS: [&str; 4] = ["defaultmaterial", "default", "none", "fbxdefaultmaterial"];

/// The points of two meshes, or their sums. A pair of numbers names a set or a target of each.
pub trait Evidence {
    /// `metres` is the length of the second mesh's unit.
    fn shape(&self, metres: f64) -> Shape;
    /// `None` unless both have normals to compare.
    fn same_normals(&self) -> Option<bool>;
    fn same_uvs(&self, pair: [usize; 2]) -> bool;
    fn same_colors(&self, pair: [usize; 2], tint: Tint) -> bool;
    /// `classes` takes a side and a slot, and gives slots that belong together one number.
    fn same_slots(&self, classes: &dyn Fn(usize, u32) -> u32) -> bool;
    /// The same for joints, less those that do not count.
    fn same_weights(&self, classes: &dyn Fn(usize, u32) -> Option<usize>) -> bool;
    fn same_morphs(&self, pair: [usize; 2]) -> bool;
}

pub enum Shape {
    Same,
    /// The same faces, of which all or some point the other way.
    Turned {
        is_whole: bool,
    },
    Other(String),
}

/// How two sets of colours are brought together.
#[derive(Clone, Copy)]
pub struct Tint {
    /// The side whose linear values are compared as sRGB.
    pub encoded: Option<usize>,
    has_alpha: bool,
}

impl Tint {
    pub fn gap(self, a: [f32; 4], b: [f32; 4]) -> f32 {
        let mut both = [a, b].map(|color| color.map(|it| it.clamp(0.0, 1.0)));
        let srgb = |it: f32| {
            if it <= 0.003_130_8 { 12.92 * it } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 }
        };
        self.encoded
            .into_iter()
            .for_each(|side| both[side][..3].iter_mut().for_each(|it| *it = srgb(*it)));
        (0..3 + usize::from(self.has_alpha))
            .map(|at| (both[0][at] - both[1][at]).abs())
            .fold(0.0, f32::max)
    }
}

#[derive(Default)]
pub struct Compared {
    pub map: DAffine3,
    /// The share of the first mesh that the map puts on the second.
    pub score: f64,
    pub findings: Vec<Finding>,
    pub materials: Vec<[usize; 2]>,
    pub morphs: Vec<[usize; 2]>,
}

impl Compared {
    pub fn severity(&self) -> usize {
        let faults = self.findings.iter().filter(|it| it.needs.is_none());
        faults.map(|it| if it.kind == Kind::Geometry { 1000 } else { 1 }).sum()
    }
}

struct Surfaces<'a> {
    sides: &'a [Side<'a>; 2],
    holders: [&'a Holder; 2],
    pair: [usize; 2],
    sums: [&'a Sums; 2],
    /// Only while the shape is the same. Otherwise every value would differ with it.
    evidence: Option<&'a dyn Evidence>,
    name: String,
    out: Compared,
}

pub fn compare(
    sides: &[Side; 2],
    pairs: &Pairs,
    pair: [usize; 2],
    map: DAffine3,
    evidence: &dyn Evidence,
) -> Compared {
    let out = Compared { map, ..Compared::default() };
    let [Some(before), Some(after)] = [0, 1].map(|side| sides[side].sums(pair[side])) else {
        return out;
    };
    let name = sides[0].name(pair[0]);
    let mut it = Surfaces {
        sides,
        holders: holders(sides),
        pair,
        sums: [before, after],
        evidence: None,
        name: name.clone(),
        out,
    };
    match evidence.shape(it.metres()) {
        Shape::Other(detail) => {
            it.add(it.finding(Kind::Geometry, format!("{name} changed shape")).detail(detail))
        }
        Shape::Turned { is_whole } => {
            let what = if is_whole {
                format!("{name} turned inside out")
            } else {
                format!("faces of {name} turned over")
            };
            it.add(it.finding(Kind::Normals, what));
        }
        Shape::Same => {
            it.evidence = Some(evidence);
            it.shading(evidence.same_normals());
        }
    }
    it.uvs();
    it.colors();
    it.materials();
    it.skin(pairs);
    it.morphs();
    it.out
}

impl Surfaces<'_> {
    fn metres(&self) -> f64 {
        stretch_of(self.sides[1].placement(self.pair[1]))
    }

    fn finding(&self, kind: Kind, what: String) -> Finding {
        Finding::new(kind, &self.sides[0].node(self.pair[0]).name, what)
    }

    fn add(&mut self, finding: Finding) {
        self.out.findings.push(finding);
    }

    fn shading(&mut self, same_normals: Option<bool>) {
        let [before, after] = self.sums.map(|sums| sums.bend);
        let is_flatter = |one: f64, other: f64| one < 0.4 * other && other - one > 4.0;
        let what = match same_normals {
            Some(true) => return,
            _ if is_flatter(after, before) => {
                format!("{} went from smooth to flat shading", self.name)
            }
            _ if is_flatter(before, after) && after < 90.0 => {
                format!("{} went from flat to smooth shading", self.name)
            }
            None if (after - before).abs() < 45.0 => return,
            _ => format!("the normals of {} changed", self.name),
        };
        self.add(self.finding(Kind::Normals, what).needs(Feature::Normals, self.holders));
    }

    /// Pairs sets by their values, since glTF keeps no names. Gives the pairs.
    fn sets(
        &mut self,
        kind: Kind,
        feature: Feature,
        sets: [&[SetSums]; 2],
        is_same: impl Fn([usize; 2]) -> bool,
    ) -> Vec<[usize; 2]> {
        let mut left = sets.map(|sets| Vec::from_iter(0..sets.len()));
        let mut both = Vec::new();
        for keeps_order in [true, false] {
            let [first, second] = &mut left;
            first.retain(|&a| {
                let found = second.iter().position(|&b| (a == b) == keeps_order && is_same([a, b]));
                both.extend(found.map(|at| [a, second.remove(at)]));
                found.is_none()
            });
        }
        let title = |side: usize, at: usize| {
            let noun = if kind == Kind::Uv { "UV set" } else { "colour set" };
            format!("{noun} {} of {}", label(&sets[side][at].name, at), self.name)
        };
        let changed = left[0].len().min(left[1].len());
        let mut findings = Vec::from_iter(
            left[0][..changed]
                .iter()
                .map(|at| self.finding(kind, format!("{} changed", title(0, *at)))),
        );
        for side in 0..2 {
            // Exporters fill a set that a mesh lacks with one value.
            let is_filler = |set: &SetSums| {
                side == 1
                    && set.mean.iter().all(|it| it.fract().abs() < 1e-9)
                    && set.lean.iter().all(|it| it.length() < 1e-9)
            };
            for at in left[side][changed..].iter().filter(|at| !is_filler(&sets[side][**at])) {
                let finding = self.finding(kind, format!("{} {}", title(side, *at), fate(side)));
                findings.push(finding.needs_count(feature, sets[1 - side].len() + 1, self.holders));
            }
        }
        self.out.findings.append(&mut findings);
        both
    }

    fn uvs(&mut self) {
        let (evidence, sets) = (self.evidence, self.sums.map(|sums| &sums.uvs[..]));
        let both = self.sets(Kind::Uv, Feature::UvSets, sets, |pair| {
            evidence.is_none_or(|it| it.same_uvs(pair))
        });
        if sets[0].len() == sets[1].len() && both.iter().any(|[a, b]| a != b) {
            self.add(
                self.finding(Kind::Uv, format!("the UV sets of {} changed order", self.name))
                    .needs(Feature::UvOrder, self.holders),
            );
        }
    }

    fn colors(&mut self) {
        let lacks = |feature| self.holders.iter().any(|holder| holder.lacks(feature));
        let encodings =
            if lacks(Feature::ColorSpace) { &[None, Some(0), Some(1)][..] } else { &[None] };
        let (evidence, has_alpha) = (self.evidence, !lacks(Feature::ColorAlpha));
        self.sets(
            Kind::Color,
            Feature::ColorSets,
            self.sums.map(|sums| &sums.colors[..]),
            |pair| {
                evidence.is_none_or(|it| {
                    encodings
                        .iter()
                        .any(|&encoded| it.same_colors(pair, Tint { encoded, has_alpha }))
                })
            },
        );
    }

    fn materials(&mut self) {
        let sides = self.sides;
        let (pair, name) =
            (self.pair, |side: usize, at: usize| &*sides[side].scene.materials[at].name);
        let material = |side: usize, slot| sides[side].node(pair[side]).material(slot);
        let mut left = [0, 1].map(|side| {
            let mut used = BTreeMap::<_, Patch>::new();
            for (slot, patch) in &self.sums[side].slots {
                let centre =
                    [self.out.map, DAffine3::IDENTITY][side].transform_point3(patch.centre);
                material(side, *slot)
                    .into_iter()
                    .for_each(|at| used.entry(at).or_default().add(patch.share, centre));
            }
            used
        });
        for pass in [key, stem, |_: &str| String::new()] {
            let mut free = BTreeMap::<_, Vec<_>>::new();
            left[1].iter().for_each(|(b, patch)| {
                free.entry(pass(name(1, *b))).or_default().push((*b, *patch))
            });
            for (a, own) in left[0].clone() {
                let Some(others) = free.get_mut(&pass(name(0, a))) else { continue };
                let gap = |at: &usize| {
                    (others[*at].1.share - own.share).abs() * self.sums[1].radius
                        + others[*at].1.centre.distance(own.centre)
                };
                let Some(at) =
                    (0..others.len()).min_by(|one, other| gap(one).total_cmp(&gap(other)))
                else {
                    continue;
                };
                let (b, _) = others.swap_remove(at);
                self.out.materials.push([a, b]);
                left[0].remove(&a);
                left[1].remove(&b);
            }
        }
        let known = self.out.findings.len();
        for (side, left) in left.iter().enumerate() {
            for at in left.keys().filter(|at| !DEFAULTS.contains(&&*stem(name(side, **at)))) {
                let what = format!(
                    "material {} of {} {}",
                    label(name(side, *at), *at),
                    self.name,
                    fate(side)
                );
                self.add(
                    Finding::new(Kind::Material, name(side, *at), what)
                        .needs(Feature::Materials, self.holders),
                );
            }
        }
        let classes = [0, 1]
            .map(|side| BTreeMap::from_iter(self.out.materials.iter().map(|it| it[side]).zip(1..)));
        let class = |side: usize, slot| {
            material(side, slot).and_then(|at| classes[side].get(&at).copied()).unwrap_or(0)
        };
        if known == self.out.findings.len()
            && self.evidence.is_some_and(|it| !it.same_slots(&class))
        {
            self.add(
                self.finding(Kind::Material, format!("faces of {} changed material", self.name)),
            );
        }
    }

    fn skin(&mut self, pairs: &Pairs) {
        let joints = [0, 1].map(|side| {
            BTreeMap::from_iter(
                self.sides[side]
                    .joints(self.pair[side])
                    .map(|(number, node, bind)| (number, (node, bind))),
            )
        });
        if let Some(side) = (0..2).find(|side| joints[1 - side].is_empty()) {
            let finding =
                self.finding(Kind::Skin, format!("the skin of {} {}", self.name, fate(side)));
            return self.out.findings.extend(
                (!joints[side].is_empty()).then(|| finding.needs(Feature::Skins, self.holders)),
            );
        }
        let Some(evidence) = self.evidence else { return };
        // A bone of the first side, or a number past those.
        let class = |side: usize, joint| {
            let (node, _) = *joints[side].get(&joint)?;
            Some(if side == 0 { node } else { pairs.0[1][node].unwrap_or(pairs.0[0].len() + node) })
        };
        if !evidence.same_weights(&class) {
            let [before, after] = self.sums.map(|sums| sums.influences);
            let mut finding =
                self.finding(Kind::Skin, format!("the skin weights of {} changed", self.name));
            if after < before {
                let detail = format!("a vertex has at most {after} bones, from {before}");
                finding = finding.detail(detail).needs_count(
                    Feature::Influences,
                    after + 1,
                    self.holders,
                );
            }
            self.add(finding);
        }
        let rests = BTreeMap::from_iter(
            joints[1].values().map(|(node, bind)| (*node, bind.inverse().translation)),
        );
        let gaps = joints[0].values().filter_map(|(node, bind)| {
            let rest = self.out.map.transform_point3(bind.inverse().translation);
            Some((*node, rest.distance(*rests.get(&pairs.0[0][*node]?)?)))
        });
        if let Some((node, gap)) =
            gaps.filter(|(_, gap)| *gap > 2e-3 * self.sums[1].radius).min_by_key(|(node, _)| *node)
        {
            let what = format!(
                "the rest place of bone {} in {} moved",
                self.sides[0].name(node),
                self.name
            );
            let finding = Finding::new(Kind::Skin, &self.sides[0].node(node).name, what);
            self.add(finding.detail(format!("by {} m", short(gap * self.metres()))));
        }
    }

    fn morphs(&mut self) {
        let morphs = self.sums.map(|sums| &sums.morphs);
        let (both, left) = by_name(morphs.map(|all| all.iter().map(|it| &*it.name).collect()));
        let title = |side: usize, at: usize, name: &str| {
            format!("morph target {} of {name}", label(&morphs[side][at].name, at))
        };
        for side in 0..2 {
            for at in left[side].iter().filter(|at| morphs[side][**at].reach > 0.0) {
                let finding = self.finding(
                    Kind::Morph,
                    format!("{} {}", title(side, *at, &self.name), fate(side)),
                );
                self.add(finding.needs(Feature::Morphs, self.holders));
            }
        }
        for &[a, b] in both
            .iter()
            .filter(|pair| self.evidence.is_some_and(|it| !it.same_morphs(**pair)))
            .collect::<Vec<_>>()
        {
            let before = short(morphs[0][a].reach * stretch_of(self.out.map) * self.metres());
            let detail = match short(morphs[1][b].reach * self.metres()) {
                after if after != before => {
                    format!("it moves the surface by up to {after} m, from {before} m")
                }
                _ => format!("it moves {} another way", shown(&self.name)),
            };
            self.add(
                self.finding(Kind::Morph, format!("{} changed", title(0, a, &self.name)))
                    .detail(detail),
            );
        }
        self.out.morphs = both;
    }
}
