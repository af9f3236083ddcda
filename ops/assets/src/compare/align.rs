//! Finds the map from each mesh's own space to its counterpart's, and compares the two under it.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine3, DMat3, DVec3};

use super::pairs::Pairs;
use super::points::Points;
use super::report::Finding;
use super::sites::Cloud;
use super::summed::Summed;
use super::surface::{self, Compared};
use super::{Side, axis_changes, scale_of, stretch_of};
use crate::inventory::Sums;
use crate::scene::Y_UP_TO_Z_UP;

/// By the node of the first side. Instances of one mesh share an entry.
pub type Aligned = BTreeMap<usize, Rc<Compared>>;

/// A symmetric mesh fits under many maps, of which its UVs or weights then choose one.
const MOST_TRIED: usize = 8;

pub fn meshes(sides: &[Side; 2], pairs: &Pairs, out: &mut Vec<Finding>) -> Aligned {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for [a, b] in pairs.both().filter(|[a, b]| sides[0].sums(*a).and(sides[1].sums(*b)).is_some()) {
        let meshes = sides[0].node(a).mesh.zip(sides[1].node(b).mesh);
        meshes
            .into_iter()
            .for_each(|(old, new)| groups.entry([old, new]).or_default().push([a, b]));
    }
    let mut aligned = Aligned::new();
    // A large mesh is seldom symmetric, and shows the others which axes the formats have.
    let (mut groups, mut axes) = (Vec::from_iter(groups), None);
    groups.sort_by_key(|([old, _], _)| std::cmp::Reverse(sides[0].scene.meshes[*old].vertices));
    for (meshes, group) in groups {
        let clouds = sides[0]
            .meshes
            .zip(sides[1].meshes)
            .map(|(old, new)| [Cloud::of(&old[meshes[0]]), Cloud::of(&new[meshes[1]])]);
        let sums = [0, 1].map(|side| &sides[side].scene.meshes[meshes[side]]);
        let mut search = Search { sides, pairs, sums, clouds, known: Vec::new() };
        for pair in group {
            let best = search.best(pair, axes);
            let (old, new) = (sides[0].node(pair[0]), sides[1].node(pair[1]));
            if best.severity() == 0 && old.joints.is_empty() {
                axes = axes.or(Some(new.offset * best.map * old.offset.inverse()));
            }
            // A fault of a mesh is told once, however often the mesh is placed.
            if Rc::strong_count(&best) == 2 {
                out.extend(best.findings.iter().cloned());
            }
            aligned.insert(pair[0], best);
        }
    }
    aligned
}

struct Search<'a> {
    sides: &'a [Side<'a>; 2],
    pairs: &'a Pairs,
    sums: [&'a Sums; 2],
    clouds: Option<[Cloud<'a>; 2]>,
    /// The last few comparisons, each with the nodes that it was made for.
    known: Vec<([usize; 2], Rc<Compared>)>,
}

impl Search<'_> {
    fn best(&mut self, pair: [usize; 2], axes: Option<DAffine3>) -> Rc<Compared> {
        // Text formats keep six places, in the mesh's own unit at best.
        let grain = 2e-6 / stretch_of(self.sides[1].placement(pair[1])).max(1e-3);
        let likely = self.likely(pair, axes);
        let (mut tried, mut best, mut nearest) =
            (Vec::new(), None::<Rc<Compared>>, (0.5, likely[0]));
        for round in 0..2 {
            for map in if round == 0 { likely.clone() } else { self.guesses() } {
                if tried.len() == MOST_TRIED || tried.iter().any(|it| self.is_same(*it, map)) {
                    continue;
                }
                let score =
                    self.recalled(pair, map).map_or_else(|| self.score(map, grain), |it| it.score);
                if score < 1.0 {
                    nearest = if score > nearest.0 + 0.1 * f64::from(round) {
                        (score, map)
                    } else {
                        nearest
                    };
                    continue;
                }
                tried.push(map);
                let compared = self.compare(pair, map, grain);
                if compared.severity() == 0 {
                    return compared;
                }
                best = best.filter(|it| it.severity() <= compared.severity()).or(Some(compared));
            }
            // A mesh that stands where it stood has no need of a guess.
            if let Some(best) = best.take() {
                return best;
            }
        }
        self.compare(pair, nearest.1, grain)
    }

    /// The maps that hold if nothing has moved, or if the mesh's data is the same.
    fn likely(&self, [a, b]: [usize; 2], axes: Option<DAffine3>) -> Vec<DAffine3> {
        let [before, after] = self.sides;
        let mut maps = Vec::new();
        let joints: BTreeMap<_, _> = after.joints(b).map(|(_, node, bind)| (node, bind)).collect();
        let shared = before.joints(a).filter_map(|(_, node, bind)| {
            let other = self.pairs.0[0][node]?;
            Some((node, bind, other, *joints.get(&other)?))
        });
        if let Some((node, bind, other, other_bind)) = shared.min_by_key(|(node, ..)| *node) {
            maps.push((after.worlds[other] * other_bind).inverse() * before.worlds[node] * bind);
            maps.push(other_bind.inverse() * bind);
        }
        let (old, new) = (before.node(a).offset, after.node(b).offset);
        maps.push(after.placement(b).inverse() * before.placement(a));
        maps.push((after.worlds[b] * new).inverse() * before.worlds[a] * old);
        let formats = after.scene.to_metres.inverse() * before.scene.to_metres;
        let mut usual = [formats, DAffine3::IDENTITY, Y_UP_TO_Z_UP, Y_UP_TO_Z_UP.inverse()];
        let frames = after.worlds[b].inverse() * before.worlds[a];
        let is_like = |it: &DAffine3| {
            (it.matrix3 / scale_of(*it)).abs_diff_eq(frames.matrix3 / scale_of(frames), 0.5)
        };
        usual.sort_by_key(|it| !is_like(it));
        maps.extend(axes.into_iter().chain(usual).map(|axes| new.inverse() * axes * old));
        maps.extend(self.known.last().map(|(_, it)| it.map));
        maps.retain(|map| map.is_finite() && map.inverse().is_finite());
        maps.push(DAffine3::IDENTITY);
        maps
    }

    /// The maps that hold if a move, a turn, a mirror or a scale was applied to the vertices.
    fn guesses(&self) -> Vec<DAffine3> {
        let [before, after] = self.sums;
        let centred = |linear: DMat3| {
            DAffine3::from_mat3_translation(linear, after.centre - linear * before.centre)
        };
        let scale = after.radius / before.radius;
        let widths = |spread: DMat3| DVec3::new(spread.x_axis.x, spread.y_axis.y, spread.z_axis.z);
        let stretched = |change: DMat3| {
            let ratios = widths(after.spread) / widths(before.spread_under(centred(change)));
            DMat3::from_diagonal(ratios.map(|it| if it.is_normal() { it.sqrt() } else { scale }))
                * change
        };
        let formats = self.sides[1].scene.to_metres.inverse() * self.sides[0].scene.to_metres;
        let usual = formats.matrix3 / scale_of(formats);
        let changes = || axis_changes().map(move |change| change * usual);
        let turned = self.clouds.iter().flat_map(|[old, new]| old.turns(new, self.sums));
        let linear =
            changes().chain(turned).map(|it| it * scale).chain(changes().take(24).map(stretched));
        linear.map(centred).filter(|map| map.is_finite() && map.inverse().is_finite()).collect()
    }

    fn is_same(&self, one: DAffine3, other: DAffine3) -> bool {
        let [before, after] = self.sums;
        let probes = DVec3::AXES
            .into_iter()
            .chain([DVec3::ZERO])
            .map(|it| before.centre + it * before.radius);
        probes
            .map(|it| one.transform_point3(it).distance(other.transform_point3(it)))
            .all(|gap| gap <= 2e-4 * after.radius)
    }

    /// The share of the first mesh that the map puts on the second.
    fn score(&self, map: DAffine3, grain: f64) -> f64 {
        match &self.clouds {
            Some([old, new]) => old.share_on(new, map, grain),
            None => f64::from(Summed { sums: self.sums, map }.is_in_place()),
        }
    }

    fn recalled(&self, pair: [usize; 2], map: DAffine3) -> Option<Rc<Compared>> {
        let is_alike = |other: &[usize; 2]| {
            (0..2).all(|side| {
                let (one, other) =
                    (self.sides[side].node(pair[side]), self.sides[side].node(other[side]));
                one.materials == other.materials && one.joints == other.joints
            })
        };
        let found =
            self.known.iter().find(|(other, it)| self.is_same(it.map, map) && is_alike(other));
        found.map(|(_, it)| it.clone())
    }

    fn compare(&mut self, pair: [usize; 2], map: DAffine3, grain: f64) -> Rc<Compared> {
        self.recalled(pair, map).unwrap_or_else(|| {
            let (sides, pairs) = (self.sides, self.pairs);
            let mut compared = match &self.clouds {
                Some(clouds) => {
                    surface::compare(sides, pairs, pair, map, &Points::new(clouds, map, grain))
                }
                None => surface::compare(sides, pairs, pair, map, &Summed { sums: self.sums, map }),
            };
            compared.score = self.score(map, grain);
            self.known.drain(..self.known.len().saturating_sub(4 * MOST_TRIED));
            self.known.push((pair, Rc::new(compared)));
            self.known[self.known.len() - 1].1.clone()
        })
    }
}
