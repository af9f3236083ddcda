//! Matches the positions of two meshes. A site is a place that both have, with all its vertices.

use glam::{DAffine3, DMat3, DVec3};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::inventory::Sums;
use crate::mesh::{Mesh, Welded, narrow, wide};
use crate::tally::Bounds;

/// As a share of a mesh's diagonal. Engines keep 16 bits of a position, and compressors 14.
const TOLERANCE: f64 = 2e-4;
/// What a few steps in single precision lose, as a share of a number.
const ROUNDING: f64 = 5e-7;

type Tree = RTree<GeomWithData<[f64; 3], u32>>;

/// A mesh's distinct positions.
pub struct Cloud<'a> {
    pub mesh: &'a Mesh,
    pub welded: Welded,
    bounds: Bounds,
    tree: Tree,
}

fn tree(points: impl Iterator<Item = DVec3>) -> Tree {
    RTree::bulk_load(
        (0..).zip(points).map(|(at, it)| GeomWithData::new(it.to_array(), at)).collect(),
    )
}

/// The nearest point's number, and how far it is.
fn nearest(tree: &Tree, point: DVec3) -> (usize, f64) {
    let found = tree.nearest_neighbor(point.to_array());
    found.map_or((0, f64::INFINITY), |it| (it.data as usize, point.distance((*it.geom()).into())))
}

impl<'a> Cloud<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        let welded = mesh.welded();
        let points = || welded.points.iter().copied().map(wide);
        Self { mesh, bounds: points().collect(), tree: tree(points()), welded }
    }

    fn points(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.welded.points.iter().copied().map(wide)
    }

    /// Within the range of single precision, so that every distance is a number.
    fn mapped(&self, map: DAffine3) -> impl Iterator<Item = DVec3> + Clone {
        self.points().map(move |point| {
            Some(map.transform_point3(point))
                .filter(|it| wide(narrow(*it)).is_finite())
                .unwrap_or_default()
        })
    }

    /// The error that rounding alone explains, in the other mesh's space.
    fn rounding(&self, other: &Self, map: DAffine3, grain: f64) -> f64 {
        let farthest = |it: &Self| it.bounds.min.abs().max(it.bounds.max.abs()).length();
        grain + ROUNDING * (farthest(other) + farthest(self) * super::stretch_of(map))
    }

    fn tolerance(&self, other: &Self, map: DAffine3, grain: f64) -> f64 {
        let mapped = Bounds::from_iter(self.bounds.corners().map(|it| map.transform_point3(it)));
        TOLERANCE * other.bounds.size().length().min(mapped.size().length())
            + self.rounding(other, map, grain)
    }

    /// From a sample.
    pub fn share_on(&self, other: &Self, map: DAffine3, grain: f64) -> f64 {
        let (tolerance, step) =
            (self.tolerance(other, map, grain), self.welded.points.len().div_ceil(61));
        let sample =
            self.welded.points.iter().step_by(step).map(|it| map.transform_point3(wide(*it)));
        let is_met = |it: &DVec3| {
            other.tree.locate_within_distance(it.to_array(), tolerance * tolerance).next().is_some()
        };
        sample.clone().filter(is_met).count() as f64 / sample.count() as f64
    }

    /// Turns and mirrors that take two outstanding points to points that stand out alike.
    pub fn turns(&self, other: &Self, [own, others]: [&Sums; 2]) -> Vec<DMat3> {
        let points = self.points().map(|it| (it - own.centre) / own.radius);
        let others = other.points().map(|it| (it - others.centre) / others.radius);
        let farthest = |by: &dyn Fn(DVec3) -> f64| {
            points.clone().max_by(|a, b| by(*a).total_cmp(&by(*b))).unwrap_or_default()
        };
        let first = farthest(&DVec3::length);
        let second = farthest(&|it| it.cross(first).length());
        let frame = |a: DVec3, b: DVec3, hand: f64| {
            let (x, y) = (a.normalize(), b.reject_from(a).normalize());
            DMat3::from_cols(x, y, x.cross(y) * hand)
        };
        let is_like = |a: f64, b: f64| (a - b).abs() < 5e-4;
        let mut turns = Vec::new();
        for a in others.clone().filter(|it| is_like(it.length(), first.length())).take(8) {
            let fits = |it: &DVec3| {
                is_like(it.length(), second.length()) && is_like(it.dot(a), second.dot(first))
            };
            for b in others.clone().filter(fits).take(8) {
                turns.extend(
                    [1.0, -1.0]
                        .map(|hand| frame(a, b, hand) * frame(first, second, 1.0).transpose()),
                );
            }
        }
        turns.sort_by(|a, b| {
            let key = |it: &DMat3| {
                f64::from(it.determinant() < 0.0) * 9.0 - (it.x_axis.x + it.y_axis.y + it.z_axis.z)
            };
            key(a).total_cmp(&key(b))
        });
        turns
    }
}

pub struct Sites {
    /// For each mesh, the site of each distinct position. Numbers are below `count`.
    pub of_point: [Vec<u32>; 2],
    pub count: usize,
    /// For each mesh, how far each position that the other lacks is from the other's nearest.
    pub strays: [Vec<(usize, f64)>; 2],
    /// How far apart two positions of one site may be.
    pub blur: f64,
}

impl Sites {
    pub fn new([first, second]: &[Cloud; 2], map: DAffine3, grain: f64) -> Self {
        let (tolerance, offset) = (first.tolerance(second, map, grain), first.welded.points.len());
        let mut sets = Sets::new(offset + second.welded.points.len());
        let (mut strays, mut noise) = ([Vec::new(), Vec::new()], 0.0_f64);
        let mut is_met = vec![false; second.welded.points.len()];
        for (at, point) in first.mapped(map).enumerate() {
            match nearest(&second.tree, point) {
                (other, gap) if gap <= tolerance => {
                    sets.join(at, offset + other);
                    (is_met[other], noise) = (true, noise.max(gap));
                }
                (_, gap) => strays[0].push((at, gap)),
            }
        }
        let own = std::cell::LazyCell::new(|| tree(first.mapped(map)));
        for (at, point) in second.points().enumerate().filter(|(at, _)| !is_met[*at]) {
            match nearest(&own, point) {
                (other, gap) if gap <= tolerance => {
                    sets.join(other, offset + at);
                    noise = noise.max(gap);
                }
                (_, gap) => strays[1].push((at, gap)),
            }
        }
        // Positions that are closer than the noise may have changed places.
        let blur = 2.0 * noise + first.rounding(second, map, grain);
        for (at, point) in first.mapped(map).enumerate() {
            for other in second.tree.locate_within_distance(point.to_array(), blur * blur).take(16)
            {
                sets.join(at, offset + other.data as usize);
            }
        }
        let count = sets.0.len();
        let of_point =
            [0..offset, offset..count].map(|all| all.map(|at| sets.find(at) as u32).collect());
        Self { of_point, count, strays, blur }
    }
}

/// Disjoint sets of numbers.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn find(&mut self, mut at: usize) -> usize {
        while self.0[at] as usize != at {
            self.0[at] = self.0[self.0[at] as usize];
            at = self.0[at] as usize;
        }
        at
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}
