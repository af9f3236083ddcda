//! Compares two meshes by their sums, which is all that a stored inventory has of them.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3};

use super::surface::{Evidence, Shape, Tint};
use crate::inventory::{Patch, SetSums, Sums};

/// Splitting bent faces another way moves a sum over the surface by about this share.
const LOOSE: f64 = 0.03;
/// For a sum over the vertices.
const TIGHT: f64 = 2e-3;

pub struct Summed<'a> {
    pub sums: [&'a Sums; 2],
    pub map: DAffine3,
}

impl Summed<'_> {
    pub fn is_in_place(&self) -> bool {
        let [before, after] = self.sums;
        let size = |it: DMat3| it.x_axis.x + it.y_axis.y + it.z_axis.z;
        self.map.transform_point3(before.centre).distance(after.centre) <= TIGHT * after.radius
            && before.spread_under(self.map).abs_diff_eq(after.spread, TIGHT * size(after.spread))
    }

    /// An uneven scale weighs the faces anew, so sums over the surface then say little.
    fn slack(&self) -> f64 {
        let is_even = super::stretch_of(self.map) < 1.01 * super::scale_of(self.map);
        if is_even { LOOSE } else { 10.0 * LOOSE }
    }

    fn same_leans(&self, [a, b]: [&SetSums; 2], count: usize, slack: f64) -> bool {
        let leans = a.lean.iter().zip(&b.lean).take(count);
        leans.into_iter().all(|(a, b)| {
            (self.map.matrix3 * *a).distance(*b) <= slack * (b.length() + 0.2 * self.sums[1].radius)
        })
    }

    fn same_patches<K: Ord>(
        &self,
        of: fn(&Sums) -> &BTreeMap<u32, Patch>,
        class: impl Fn(usize, u32) -> Option<K>,
        slack: f64,
    ) -> bool {
        let mut gaps = BTreeMap::<K, Patch>::new();
        for (side, map) in [self.map, DAffine3::IDENTITY].into_iter().enumerate() {
            for (class, patch) in
                of(self.sums[side]).iter().filter_map(|(at, it)| Some((class(side, *at)?, it)))
            {
                let centre = map.transform_point3(patch.centre) - self.sums[1].centre;
                gaps.entry(class).or_default().add(patch.share * [1.0, -1.0][side], centre);
            }
        }
        gaps.values().all(|gap| {
            gap.share.abs() <= slack && gap.centre.length() <= slack * self.sums[1].radius
        })
    }
}

impl Evidence for Summed<'_> {
    fn shape(&self, _: f64) -> Shape {
        let [before, after] = self.sums;
        if before.triangles != after.triangles {
            return Shape::Other(format!(
                "it has {} triangles for {}",
                after.triangles, before.triangles
            ));
        } else if !self.is_in_place() {
            return Shape::Other("its vertices moved".into());
        }
        let growth = self.map.matrix3.determinant().abs();
        let facing = self.map.matrix3.inverse().transpose() * before.facing * growth;
        let solid = (after.area * after.radius / 3.0).max(f64::MIN_POSITIVE);
        let gap = |sign: f64| {
            let volumes = (sign * before.volume * growth - after.volume).abs() / solid;
            volumes.max((sign * facing).distance(after.facing) / after.area.max(f64::MIN_POSITIVE))
        };
        // A bent quad encloses much more when it is split one way than the other.
        match gap(1.0) <= 5.0 * LOOSE && gap(1.0) <= gap(-1.0) + LOOSE {
            true => Shape::Same,
            false => Shape::Turned { is_whole: gap(-1.0) <= 5.0 * LOOSE },
        }
    }

    fn same_normals(&self) -> Option<bool> {
        None
    }

    fn same_uvs(&self, [a, b]: [usize; 2]) -> bool {
        let sets = [&self.sums[0].uvs[a], &self.sums[1].uvs[b]];
        let mut means = sets[0].mean.iter().zip(&sets[1].mean);
        means.all(|(a, b)| (a - b).abs() <= self.slack() * b.abs().max(1.0))
            && self.same_leans(sets, 2, 2.0 * self.slack())
    }

    fn same_colors(&self, [a, b]: [usize; 2], tint: Tint) -> bool {
        let sets = [&self.sums[0].colors[a], &self.sums[1].colors[b]];
        let mean = |set: &SetSums| {
            std::array::from_fn(|at| set.mean.get(at).copied().unwrap_or(1.0) as f32)
        };
        let gap = f64::from(tint.gap(mean(sets[0]), mean(sets[1])));
        // The mean of encoded values is not the encoded mean.
        match tint.encoded {
            Some(_) => gap <= 0.25 && self.same_leans(sets, 3, 1.0),
            None => gap <= 2.0 * self.slack() && self.same_leans(sets, 3, 5.0 * self.slack()),
        }
    }

    fn same_slots(&self, classes: &dyn Fn(usize, u32) -> u32) -> bool {
        self.same_patches(
            |sums| &sums.slots,
            |side, slot| Some(classes(side, slot)),
            self.slack() / 2.0,
        )
    }

    fn same_weights(&self, classes: &dyn Fn(usize, u32) -> Option<usize>) -> bool {
        self.same_patches(|sums| &sums.joints, classes, 3.0 * TIGHT)
    }

    fn same_morphs(&self, [a, b]: [usize; 2]) -> bool {
        let (before, after) = (&self.sums[0].morphs[a], &self.sums[1].morphs[b]);
        let noise = 2e-4 * self.sums[1].radius;
        (before.reach * super::scale_of(self.map) - after.reach).abs()
            <= self.slack() * after.reach + noise
            && (self.map.matrix3 * before.mean).distance(after.mean) <= TIGHT * after.reach + noise
    }
}
