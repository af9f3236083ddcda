//! A mesh's sums, in its own space. Vertex order and split seams change none of them.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DVec3};
use serde::{Deserialize, Serialize};

use crate::mesh::{LOOSE, Mesh, Set, Welded, wide};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sums {
    /// Distinct positions.
    pub vertices: u64,
    pub triangles: u64,
    /// The mean of those positions.
    pub centre: DVec3,
    /// Their covariance.
    pub spread: DMat3,
    /// How far the farthest is from the centre.
    pub radius: f64,
    pub area: f64,
    /// Negative if the faces point inwards.
    pub volume: f64,
    /// The sum of the faces' directions, each as long as its area. Zero for a closed surface.
    pub facing: DVec3,
    /// The usual angle between a normal and its face, in degrees. Zero for flat shading.
    pub bend: f64,
    pub uvs: Vec<SetSums>,
    pub colors: Vec<SetSums>,
    /// The faces of each material slot.
    pub slots: BTreeMap<u32, Patch>,
    /// What each joint moves, by its number in the skin.
    pub joints: BTreeMap<u32, Patch>,
    /// The most joints that move one vertex.
    pub influences: usize,
    pub morphs: Vec<MorphSums>,
}

/// For each component, over the surface.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetSums {
    pub name: String,
    pub mean: Vec<f64>,
    /// The covariance with the position: the way in which the value grows.
    pub lean: Vec<DVec3>,
}

/// A part of a mesh.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Patch {
    pub share: f64,
    pub centre: DVec3,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MorphSums {
    pub name: String,
    /// The longest offset.
    pub reach: f64,
    pub mean: DVec3,
}

impl Patch {
    pub fn add(&mut self, weight: f64, at: DVec3) {
        self.share += weight;
        self.centre += at * weight;
    }

    pub fn finish(&mut self, total: f64) {
        self.centre = if self.share == 0.0 { DVec3::ZERO } else { self.centre / self.share };
        self.share /= total;
    }
}

/// The integrals of a set's components over the surface, and of each times the position.
#[derive(Clone, Copy)]
struct Moments<const N: usize>([(f64, DVec3); N]);

impl<const N: usize> Moments<N> {
    const ZERO: Self = Self([(0.0, DVec3::ZERO); N]);

    /// The values are linear across a triangle. `levers` has each corner plus the sum of all three.
    fn add(&mut self, area: f64, levers: &[DVec3; 3], values: [[f32; N]; 3]) {
        for (at, (sum, moment)) in self.0.iter_mut().enumerate() {
            let [a, b, c] =
                [values[0][at], values[1][at], values[2][at]].map(|it| f64::from(it) * area);
            if (a + b + c).is_finite() {
                *sum += a + b + c;
                *moment += levers[0] * a + levers[1] * b + levers[2] * c;
            }
        }
    }

    fn finish(self, set: &Set<N>, area: f64, centre: DVec3) -> SetSums {
        let mean = Vec::from_iter(self.0.map(|(sum, _)| sum / 3.0 / area));
        let lean = self
            .0
            .iter()
            .zip(&mean)
            .map(|((_, moment), mean)| *moment / 12.0 / area - centre * *mean);
        SetSums { name: set.name.clone(), lean: lean.collect(), mean }
    }
}

impl Sums {
    /// The sums over the faces, which need no welding. `add_points` completes them.
    pub fn of_faces(mesh: &Mesh) -> Self {
        let origin = mesh.corners.first().map_or(DVec3::ZERO, |_| mesh.point(0));
        let (mut sums, mut surface, mut alignment) = (Self::default(), Patch::default(), 0.0);
        let mut uvs = vec![Moments::ZERO; mesh.uvs.len()];
        let mut colors = vec![Moments::ZERO; mesh.colors.len()];
        let mut start = 0;
        for faces in mesh.faces.chunk_by(|a, b| a.slot == b.slot) {
            let mut patch = Patch::default();
            for face in faces
                .iter()
                .map(|face| std::mem::replace(&mut start, face.end as usize)..face.end as usize)
            {
                let whole = (face.len() > 3).then(|| mesh.facing(face.clone()));
                for corners in (face.start + 1..face.end - 1).map(|at| [face.start, at, at + 1]) {
                    let [a, b, c] = [
                        mesh.point(corners[0]) - origin,
                        mesh.point(corners[1]) - origin,
                        mesh.point(corners[2]) - origin,
                    ];
                    let (wedge, sum) = ((b - a).cross(c - a) / 2.0, a + b + c);
                    let facing = whole.unwrap_or(wedge);
                    // In a concave face, some wedges take back what others cover twice.
                    let area = wedge.length().copysign(wedge.dot(facing));
                    sums.facing += wedge;
                    sums.volume += wedge.dot(sum);
                    patch.add(area, sum);
                    let levers = [a + sum, b + sum, c + sum];
                    for (moments, set) in uvs.iter_mut().zip(&mesh.uvs) {
                        moments.add(
                            area,
                            &levers,
                            [
                                set.at(mesh, corners[0]),
                                set.at(mesh, corners[1]),
                                set.at(mesh, corners[2]),
                            ],
                        );
                    }
                    for (moments, set) in colors.iter_mut().zip(&mesh.colors) {
                        moments.add(area, &levers, corners.map(|corner| set.at(mesh, corner)));
                    }
                    let normal =
                        mesh.normals.first().map_or(facing, |set| wide(set.at(mesh, corners[1])));
                    let cosine = normal.dot(facing)
                        / (normal.length_squared() * facing.length_squared()).sqrt();
                    alignment += area * if cosine.is_finite() { cosine } else { 1.0 };
                }
            }
            let slot = sums.slots.entry(faces[0].slot).or_default();
            slot.share += patch.share;
            slot.centre += patch.centre / 3.0 + origin * patch.share;
            surface = Patch {
                share: surface.share + patch.share,
                centre: surface.centre + patch.centre / 3.0,
            };
        }
        sums.area = surface.share;
        let area = if sums.area > 0.0 { sums.area } else { f64::INFINITY };
        surface.finish(area);
        sums.slots.values_mut().for_each(|slot| slot.finish(area));
        if sums.area > 0.0 {
            sums.bend = (alignment / area).clamp(-1.0, 1.0).acos().to_degrees();
        }
        sums.uvs = uvs
            .into_iter()
            .zip(&mesh.uvs)
            .map(|(it, set)| it.finish(set, area, surface.centre))
            .collect();
        sums.colors = colors
            .into_iter()
            .zip(&mesh.colors)
            .map(|(it, set)| it.finish(set, area, surface.centre))
            .collect();
        Self { triangles: mesh.triangles(), volume: sums.volume / 9.0, centre: origin, ..sums }
    }

    pub fn add_points(&mut self, mesh: &Mesh, welded: &Welded) {
        let points = || welded.points.iter().copied().map(wide);
        let count = welded.points.len().max(1) as f64;
        let origin = std::mem::replace(&mut self.centre, points().sum::<DVec3>() / count);
        // An open surface has a volume only as seen from somewhere, which is now the centre.
        self.volume -= self.facing.dot(self.centre - origin) / 3.0;
        let (mut spread, mut farthest) = (DMat3::ZERO, 0.0_f64);
        for point in points().map(|point| point - self.centre) {
            spread += DMat3::from_cols(point * point.x, point * point.y, point * point.z);
            farthest = farthest.max(point.length_squared());
        }
        (self.vertices, self.spread, self.radius) =
            (welded.points.len() as u64, spread / count, farthest.sqrt());
        self.add_deformers(mesh, welded);
    }

    /// Each distinct position counts once, however many vertices share it.
    fn add_deformers(&mut self, mesh: &Mesh, welded: &Welded) {
        if mesh.influences.is_empty() && mesh.morphs.is_empty() {
            return;
        }
        let (mut sharers, count) = (vec![0_u32; welded.points.len()], self.vertices.max(1) as f64);
        let on_faces = welded.of_vertex.iter().filter(|point| **point != LOOSE);
        on_faces.for_each(|point| sharers[*point as usize] += 1);
        let part = |vertex: u32| {
            Some(1.0 / f64::from(*sharers.get(welded.of_vertex[vertex as usize] as usize)?))
        };
        for own in mesh.influences.chunk_by(|a, b| a.vertex == b.vertex) {
            let total: f64 = own.iter().map(|it| f64::from(it.weight)).sum();
            let Some(part) = part(own[0].vertex).filter(|_| total.is_normal()) else { continue };
            self.influences = self.influences.max(own.len());
            for it in own {
                let at = wide(mesh.positions[it.vertex as usize]);
                self.joints
                    .entry(it.joint)
                    .or_default()
                    .add(part * f64::from(it.weight) / total, at);
            }
        }
        self.joints.values_mut().for_each(|joint| joint.finish(count));
        for morph in &mesh.morphs {
            let mut sums = MorphSums { name: morph.name.clone(), reach: 0.0, mean: DVec3::ZERO };
            for (vertex, offset) in morph.offsets.iter().map(|(vertex, it)| (*vertex, wide(*it))) {
                let Some(part) = part(vertex).filter(|_| offset.is_finite()) else { continue };
                sums.reach = sums.reach.max(offset.length());
                sums.mean += offset * (part / count);
            }
            self.morphs.push(sums);
        }
    }

    /// The covariance of the positions, once they are mapped.
    pub fn spread_under(&self, map: DAffine3) -> DMat3 {
        map.matrix3 * self.spread * map.matrix3.transpose()
    }
}
