//! The values and pictures of the materials that the same faces have.

use std::collections::BTreeSet;

use super::align::Aligned;
use super::pairs::{key, stem};
use super::report::{Finding, Kind, fate, label, short};
use super::{Side, holders};
use crate::holder::{Feature, Holder};
use crate::picture::{Coarse, Content, Picture};
use crate::scene::{Input, Slot};
use crate::text::shown;

const VALUE: f64 = 0.01;
/// Of 255, for a cell's mean. It covers JPEG, and the compression of a graphics card.
const CELL: u8 = 10;

pub fn compare(sides: &[Side; 2], aligned: &Aligned, out: &mut Vec<Finding>) {
    let holders = holders(sides);
    for pair in BTreeSet::from_iter(aligned.values().flat_map(|it| it.materials.iter().copied())) {
        let [before, after] = [0, 1].map(|side| &sides[side].scene.materials[pair[side]]);
        let name = label(&before.name, pair[0]);
        let finding = |what: &str| {
            Finding::new(Kind::Material, &before.name, format!("material {name} {what}"))
        };
        if !key(&after.name).contains(&stem(&before.name))
            && !key(&before.name).contains(&stem(&after.name))
        {
            out.push(finding(&format!("was replaced by {}", shown(&after.name))));
            continue;
        } else if before.inputs.is_empty() != after.inputs.is_empty() {
            out.extend(
                after.inputs.is_empty().then(|| finding("lost all its values and textures")),
            );
            continue;
        }
        for slot in BTreeSet::from_iter(before.inputs.keys().chain(after.inputs.keys())) {
            let inputs = [before, after].map(|material| material.inputs.get(slot));
            let pictures =
                [0, 1].map(|side| Some(&sides[side].scene.pictures[inputs[side]?.picture?]));
            let slot = Slots { slot: *slot, inputs, pictures, holders, material: &name };
            out.extend(slot.texture().or_else(|| slot.value(&before.name)));
        }
    }
}

/// One slot of two materials.
struct Slots<'a> {
    slot: Slot,
    inputs: [Option<&'a Input>; 2],
    pictures: [Option<&'a Picture>; 2],
    holders: [&'a Holder; 2],
    material: &'a str,
}

impl Slots<'_> {
    fn coarse(&self, side: usize) -> Option<&Coarse> {
        match &self.pictures[side]?.content {
            Content::Read(coarse) => Some(coarse),
            _ => None,
        }
    }

    /// Whether its channels are white, and only fill a picture that another slot needs.
    fn is_filler(&self, side: usize) -> bool {
        let channels = self.inputs[side].and_then(|it| it.channel).map_or(0..3, |it| it..it + 1);
        let is_white = |cell: &[u8; 7]| cell[channels.clone()].iter().all(|it| *it >= 254);
        let is_shared = self.slot.is_number() || side == 1;
        is_shared
            && self.coarse(side).is_some_and(|it| it.cells.as_flattened().iter().all(is_white))
    }

    fn is_metalness(&self) -> bool {
        matches!(self.slot, Slot::Metallic | Slot::Roughness)
    }

    fn texture(&self) -> Option<Finding> {
        let side = (0..2).find(|side| self.pictures[*side].is_some())?;
        let name = &self.pictures[side]?.name;
        let title = format!("{} texture {}", self.slot.title(), shown(name));
        let finding = |what: &str| {
            Finding::new(
                Kind::Texture,
                name,
                format!("{} of material {} {what}", title.trim_end(), self.material),
            )
        };
        let is_missing = |side: usize| {
            self.pictures[side].is_some_and(|it| matches!(it.content, Content::Missing))
        };
        if self.pictures[1 - side].is_none() {
            let is_unknown = side == 1
                && self.inputs[0].is_none_or(|it| it.value.is_empty() && self.slot < Slot::Normal);
            if is_missing(side) || is_unknown || self.is_filler(side) {
                return None;
            }
            let is_packed = self.slot != Slot::Alpha && self.inputs[side]?.channel.is_some();
            let needs = [
                (Feature::Occlusion, self.slot == Slot::Occlusion),
                (Feature::Channels, is_packed),
                (Feature::Metalness, self.is_metalness()),
            ];
            let needs = needs.into_iter().filter(|(_, applies)| *applies);
            return Some(
                needs.fold(finding(fate(side)), |it, (feature, _)| it.needs(feature, self.holders)),
            );
        }
        if is_missing(0) != is_missing(1) {
            let found = match is_missing(1) {
                true => finding("went missing").detail("its file is gone or damaged"),
                false => finding("was missing, and was found"),
            };
            return Some(
                found.needs(Feature::Embedding, [self.holders[usize::from(is_missing(1))]; 2]),
            );
        }
        let (before, after) = (self.coarse(0)?, self.coarse(1)?);
        let ([width, height], [new_width, new_height]) = (before.size, after.size);
        // Pictures that share a file are brought to the size of the largest.
        let is_packed = self.slot.is_number() && new_width >= width && new_height >= height;
        if before.size != after.size && !is_packed {
            return Some(
                finding("changed size")
                    .detail(format!("from {width} x {height} to {new_width} x {new_height} px")),
            );
        }
        (!self.same_content([before, after])).then(|| finding("shows something else"))
    }

    fn same_content(&self, both: [&Coarse; 2]) -> bool {
        let tolerance = if both[0].size == both[1].size { CELL } else { 5 * CELL };
        let cells = || both[0].cells.as_flattened().iter().zip(both[1].cells.as_flattened());
        let is_same =
            |one: usize, other: usize| cells().all(|(a, b)| a[one].abs_diff(b[other]) <= tolerance);
        if self.slot.is_number() {
            let channels = |side: usize| {
                self.inputs[side].and_then(|it| it.channel).map_or(0..4, |it| it..it + 1)
            };
            let is_told = |side: usize, at: usize| {
                at < 3 || self.slot == Slot::Alpha || channels(side).len() == 1
            };
            let mut pairs = channels(0).flat_map(|one| channels(1).map(move |other| (one, other)));
            return pairs
                .any(|(one, other)| is_told(0, one) && is_told(1, other) && is_same(one, other));
        }
        // Engines keep two channels of a normal map.
        let count = if self.slot == Slot::Normal { 2 } else { 3 };
        [0, 4].iter().any(|first| (*first..first + count).all(|at| is_same(at, at)))
    }

    fn value(&self, subject: &str) -> Option<Finding> {
        let (before, after) = (&self.inputs[0]?.value, &self.inputs[1]?.value);
        let is_plain = |side: usize| self.pictures[side].is_none() || self.is_filler(side);
        let is_near = |a: &[f64], b: &[f64]| {
            a.iter().zip(b).all(|(a, b)| (a - b).abs() <= VALUE * a.abs().max(1.0))
        };
        let is_same = is_near(before, after)
            || match [&self.inputs[0]?.bare[..], &self.inputs[1]?.bare] {
                [bare @ [_, ..], []] => is_near(bare, after),
                [[], bare @ [_, ..]] => is_near(before, bare),
                _ => false,
            };
        if is_same || is_plain(0) != is_plain(1) {
            return None;
        }
        let text =
            |value: &[f64]| Vec::from_iter(value.iter().map(|it| short(*it).to_string())).join(" ");
        let what = format!("the {} of material {} changed", self.slot.title(), self.material);
        let finding = Finding::new(Kind::Material, subject, what).detail(format!(
            "from {} to {}",
            text(before),
            text(after)
        ));
        Some(if self.is_metalness() {
            finding.needs(Feature::Metalness, self.holders)
        } else {
            finding
        })
    }
}
