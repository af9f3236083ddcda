//! Compares two meshes site by site. No order of vertices or way of triangulating changes the result.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use glam::{DAffine3, DVec3};

use super::report::short;
use super::sites::{Cloud, Sets, Sites};
use super::surface::{Evidence, Shape, Tint};
use crate::mesh::{Influence, LOOSE, Mesh, wide};
use crate::text::plural;

const NORMAL_DEGREES: f64 = 4.0;
/// A texel of 1,024, and more far from the origin, where an engine has fewer bits for it.
const UV: f32 = 1e-3;
const COLOR: f32 = 0.012;
const WEIGHT: f32 = 0.02;
/// Of a morph target's longest offset.
const OFFSET: f64 = 0.01;

pub struct Points<'a> {
    meshes: [Corners<'a>; 2],
    sites: Sites,
    map: DAffine3,
}

/// A mesh's corners, by site.
struct Corners<'a> {
    mesh: &'a Mesh,
    /// From its space to the second mesh's.
    map: DAffine3,
    site_of_vertex: Vec<u32>,
    starts: Vec<u32>,
    /// Each with its face.
    sorted: Vec<[u32; 2]>,
    /// Importers drop such a face, so only the others need a counterpart.
    is_thin: Vec<bool>,
    facings: Vec<DVec3>,
}

impl<'a> Corners<'a> {
    fn new(cloud: &Cloud<'a>, of_point: &[u32], sites: &Sites, map: DAffine3) -> Self {
        let site = |point: &u32| of_point.get(*point as usize).copied().unwrap_or(LOOSE);
        let (mesh, site_of_vertex) =
            (cloud.mesh, Vec::from_iter(cloud.welded.of_vertex.iter().map(site)));
        let mut starts = vec![0; sites.count + 2];
        mesh.corners
            .iter()
            .for_each(|vertex| starts[site_of_vertex[*vertex as usize] as usize + 2] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let (mut sorted, mut is_thin, mut facings) =
            (vec![[0; 2]; mesh.corners.len()], Vec::new(), Vec::new());
        let turn = map.matrix3.inverse().transpose() * map.matrix3.determinant().abs();
        for (number, (face, _)) in (0..).zip(mesh.spans()) {
            let from_first = |corner| map.matrix3 * (mesh.point(corner) - mesh.point(face.start));
            let length =
                face.clone().map(|it| from_first(it).length_squared()).fold(0.0, f64::max).sqrt();
            facings.push(turn * mesh.facing(face.clone()));
            is_thin.push(facings[number as usize].length() <= length * sites.blur);
            for corner in face {
                let next = &mut starts[site_of_vertex[mesh.corners[corner] as usize] as usize + 1];
                sorted[*next as usize] = [corner as u32, number];
                *next += 1;
            }
        }
        Self { mesh, map, site_of_vertex, starts, sorted, is_thin, facings }
    }

    fn at(&self, site: usize) -> &[[u32; 2]] {
        &self.sorted[self.starts[site] as usize..self.starts[site + 1] as usize]
    }

    fn needed(&self, site: usize) -> impl Iterator<Item = [u32; 2]> {
        self.at(site).iter().copied().filter(|[_, face]| !self.is_thin[*face as usize])
    }

    fn vertex(&self, [corner, _]: [u32; 2]) -> u32 {
        self.mesh.corners[corner as usize]
    }

    /// The way that a site's faces point, unless they point all ways.
    fn facing(&self, site: usize) -> Option<DVec3> {
        let facings = || self.needed(site).map(|[_, face]| self.facings[face as usize]);
        let sum: DVec3 = facings().sum();
        (sum.length() > 0.4 * facings().map(DVec3::length).sum::<f64>()).then(|| sum.normalize())
    }
}

/// Directed edges between sites, each with a class and how many more of it the first mesh has.
type Edges = HashMap<[u32; 3], i32>;

impl<'a> Points<'a> {
    pub fn new(clouds: &[Cloud<'a>; 2], map: DAffine3, grain: f64) -> Self {
        let sites = Sites::new(clouds, map, grain);
        let maps = [map, DAffine3::IDENTITY];
        let meshes = [0, 1]
            .map(|side| Corners::new(&clouds[side], &sites.of_point[side], &sites, maps[side]));
        Self { meshes, sites, map }
    }

    /// Whether each corner of either mesh has one like it at its site in the other.
    fn agree_at(
        &self,
        mut sites: impl Iterator<Item = usize>,
        is_like: impl Fn([u32; 2], [u32; 2]) -> bool,
    ) -> bool {
        sites.all(|site| {
            (0..2).all(|side| {
                let (others, mut start) = (self.meshes[1 - side].at(site), 0);
                self.meshes[side].needed(site).all(|own| {
                    // Starting from the last match keeps a pole of many faces quick.
                    let found = (start..others.len()).chain(0..start).find(|at| match side {
                        0 => is_like(own, others[*at]),
                        _ => is_like(others[*at], own),
                    });
                    start = found.unwrap_or_default();
                    found.is_some() || others.is_empty()
                })
            })
        })
    }

    fn agree(&self, is_like: impl Fn([u32; 2], [u32; 2]) -> bool) -> bool {
        self.agree_at(0..self.sites.count, is_like)
    }

    /// Inner edges cancel, however a face is split. What is left outlines the faces that one lacks.
    fn outlines(&self, class: impl Fn(usize, u32) -> u32) -> Edges {
        let mut edges = Edges::default();
        for (side, own) in self.meshes.iter().enumerate() {
            let sign = if side == 0 { own.map.matrix3.determinant().signum() as i32 } else { -1 };
            for (face, slot) in own.mesh.spans() {
                let site = |corner: usize| own.site_of_vertex[own.mesh.corners[corner] as usize];
                let (class, mut from) = (class(side, slot), site(face.end - 1));
                for to in face.map(site) {
                    let step = sign * from.cmp(&to) as i32;
                    match edges.entry([from.min(to), from.max(to), class]) {
                        _ if step == 0 => {}
                        Entry::Occupied(known) if *known.get() == -step => drop(known.remove()),
                        entry => *entry.or_default() += step,
                    }
                    from = to;
                }
            }
        }
        edges
    }

    /// The area that the outlines enclose, leaving out slivers.
    fn enclosed(&self, edges: &Edges) -> f64 {
        let mut numbers = HashMap::default();
        for [from, to, class] in edges.keys() {
            for site in [from, to] {
                let next = numbers.len();
                numbers.entry([*site, *class]).or_insert(next);
            }
        }
        let mut loops = Sets::new(numbers.len());
        edges.keys().for_each(|&[from, to, class]| {
            loops.join(numbers[&[from, class]], numbers[&[to, class]])
        });
        let place = |site: u32| {
            let found = self
                .meshes
                .iter()
                .rev()
                .find_map(|it| Some((it, it.at(site as usize).first()?[0])));
            found.map_or(DVec3::ZERO, |(it, corner)| {
                it.map.transform_point3(it.mesh.point(corner as usize))
            })
        };
        let mut sums = HashMap::<_, (DVec3, DVec3, f64)>::default();
        for (&[from, to, class], count) in edges {
            let (a, b) = (place(from), place(to));
            let (origin, area, length) =
                sums.entry(loops.find(numbers[&[from, class]])).or_insert((a, DVec3::ZERO, 0.0));
            *area += (a - *origin).cross(b - *origin) * f64::from(*count) / 2.0;
            *length += a.distance(b);
        }
        let areas = sums.into_values().map(|(_, area, length)| (area.length(), length));
        areas.filter(|(area, length)| *area > length * self.sites.blur).map(|(area, _)| area).sum()
    }

    /// What is left of the vertices of real faces that the other mesh lacks: how many, and how far off.
    fn strays(&self, side: usize) -> (u64, f64) {
        let is_needed = |point: usize| {
            self.meshes[side].needed(self.sites.of_point[side][point] as usize).next().is_some()
        };
        let strays = self.sites.strays[side].iter().filter(|(point, _)| is_needed(*point));
        strays.fold((0, 0.0), |(count, most), (_, gap)| (count + 1, gap.max(most)))
    }

    fn values_at<const N: usize>(
        &self,
        sites: impl Iterator<Item = usize>,
        sets: [&crate::mesh::Set<N>; 2],
        is_like: impl Fn([f32; N], [f32; N]) -> bool,
    ) -> bool {
        self.agree_at(sites, |[a, _], [b, _]| {
            let (a, b) = (
                sets[0].at(self.meshes[0].mesh, a as usize),
                sets[1].at(self.meshes[1].mesh, b as usize),
            );
            a[0].is_nan() || b[0].is_nan() || is_like(a, b)
        })
    }
}

impl Evidence for Points<'_> {
    fn shape(&self, metres: f64) -> Shape {
        let triangles = self.meshes.each_ref().map(|it| it.mesh.triangles());
        let counts = match triangles {
            [before, after] if before != after => {
                format!(", and it has {after} triangles for {before}")
            }
            _ => String::new(),
        };
        match [self.strays(0), self.strays(1)] {
            [(0, _), (0, _)] => {}
            [(lost, _), (0, _)] => {
                return Shape::Other(format!("it lacks {}{counts}", plural(lost, "vertex")));
            }
            [(0, _), (new, _)] => {
                return Shape::Other(format!("it has {} more{counts}", plural(new, "vertex")));
            }
            [(moved, one), (_, other)] => {
                let (moved, gap) = (plural(moved, "vertex"), short(one.max(other) * metres));
                return Shape::Other(format!("{moved} moved, by up to {gap} m{counts}"));
            }
        }
        let areas =
            self.meshes.each_ref().map(|it| it.facings.iter().map(|it| it.length()).sum::<f64>());
        let is_doubled = triangles[0] != triangles[1]
            && (areas[0] - areas[1]).abs() > 0.3 * areas[0].max(areas[1]);
        // A face that was turned over counts twice, and one that is gone once.
        let (turned, open): (Edges, Edges) =
            self.outlines(|_, _| 0).into_iter().partition(|(_, count)| count % 2 == 0);
        let is_opposed = |site: &usize| {
            let facings = self.meshes[0].facing(*site).zip(self.meshes[1].facing(*site));
            facings.is_some_and(|(a, b)| a.dot(b) < -0.5)
        };
        let opposed = (0..self.sites.count).filter(is_opposed).count();
        if self.enclosed(&open) > 0.0 && (triangles[0] != triangles[1] || opposed == 0)
            || is_doubled
        {
            let faces =
                if triangles[1] > triangles[0] { "it has more faces" } else { "faces are missing" };
            return Shape::Other(format!("{faces}{counts}"));
        }
        let facing = (0..self.sites.count).filter(|site| self.meshes[0].facing(*site).is_some());
        match opposed {
            0 if self.enclosed(&turned) == 0.0 => Shape::Same,
            _ => Shape::Turned { is_whole: 10 * opposed > 9 * facing.count() },
        }
    }

    fn same_normals(&self) -> Option<bool> {
        let sets = [self.meshes[0].mesh.normals.first()?, self.meshes[1].mesh.normals.first()?];
        let turn = self.map.matrix3.inverse().transpose();
        let is_within = |degrees: f64, site: usize| {
            self.values_at([site].into_iter(), sets, |a, b| {
                let (a, b) = (turn * wide(a), wide(b));
                a.dot(b)
                    >= degrees.to_radians().cos() * (a.length_squared() * b.length_squared()).sqrt()
            })
        };
        // An engine that packs a normal together with its tangent bends a few of them further.
        let bent =
            Vec::from_iter((0..self.sites.count).filter(|site| !is_within(NORMAL_DEGREES, *site)));
        Some(200 * bent.len() <= self.sites.count && bent.iter().all(|site| is_within(45.0, *site)))
    }

    fn same_uvs(&self, [a, b]: [usize; 2]) -> bool {
        let sets = [&self.meshes[0].mesh.uvs[a], &self.meshes[1].mesh.uvs[b]];
        let farthest =
            sets[0].values.as_flattened().iter().fold(0.0, |most, it| it.abs().max(most));
        let tolerance = UV.max(farthest * 1e-4);
        self.values_at(0..self.sites.count, sets, |a, b| {
            (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) <= tolerance
        })
    }

    fn same_colors(&self, [a, b]: [usize; 2], tint: Tint) -> bool {
        let sets = [&self.meshes[0].mesh.colors[a], &self.meshes[1].mesh.colors[b]];
        self.values_at(0..self.sites.count, sets, |a, b| tint.gap(a, b) <= COLOR)
    }

    fn same_slots(&self, classes: &dyn Fn(usize, u32) -> u32) -> bool {
        let class = |side: usize, [_, face]: [u32; 2]| {
            classes(side, self.meshes[side].mesh.faces[face as usize].slot)
        };
        let all = HashSet::from_iter((0..2).flat_map(|side| {
            self.meshes[side].mesh.faces.iter().map(move |it| classes(side, it.slot))
        }));
        all.len() == 1
            || self.agree(|a, b| class(0, a) == class(1, b))
                && self.enclosed(&self.outlines(classes)) == 0.0
    }

    fn same_weights(&self, classes: &dyn Fn(usize, u32) -> Option<usize>) -> bool {
        let shares = |side: usize, corner| {
            let own = self.meshes[side].mesh.influences_of(self.meshes[side].vertex(corner));
            let known = move || {
                own.iter()
                    .filter_map(move |it: &Influence| Some((classes(side, it.joint)?, it.weight)))
            };
            let total: f32 = known().map(|(_, weight)| weight).sum();
            known().map(move |(bone, weight)| (bone, weight / total * [1.0, -1.0][side]))
        };
        self.agree(|a, b| {
            let both = Vec::from_iter(shares(0, a).chain(shares(1, b)));
            let gap = |bone| both.iter().filter(|it| it.0 == bone).map(|it| it.1).sum::<f32>();
            both.iter().all(|(bone, _)| gap(*bone).abs() <= WEIGHT)
        })
    }

    fn same_morphs(&self, pair: [usize; 2]) -> bool {
        let offsets = [0, 1].map(|side| {
            let own = &self.meshes[side];
            let given = own.mesh.morphs[pair[side]].offsets.iter();
            HashMap::from_iter(
                given.map(|(vertex, offset)| (*vertex, own.map.matrix3 * wide(*offset))),
            )
        });
        let reach = offsets[0].values().map(|it| it.length()).fold(0.0, f64::max);
        let moved = (0..2).flat_map(|side| {
            offsets[side].keys().map(move |it| self.meshes[side].site_of_vertex[*it as usize])
        });
        let sites =
            HashSet::from_iter(moved.filter(|site| *site != LOOSE).map(|site| site as usize));
        let offset = |side: usize, corner| {
            offsets[side].get(&self.meshes[side].vertex(corner)).copied().unwrap_or_default()
        };
        self.agree_at(sites.into_iter(), |a, b| {
            offset(0, a).distance(offset(1, b)) <= OFFSET * reach + 2.0 * self.sites.blur
        })
    }
}
