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

impl SetSums {
    fn new<const N: usize>(set: &Set<N>) -> Self {
        Self { name: set.name.clone(), mean: vec![0.0; N], lean: vec![DVec3::ZERO; N] }
    }

    /// The integrals over one triangle, along which the values are linear.
    fn add<const N: usize>(&mut self, area: f64, points: &[DVec3; 3], values: [[f32; N]; 3]) {
        let sum = points[0] + points[1] + points[2];
        for (at, (mean, lean)) in self.mean.iter_mut().zip(&mut self.lean).enumerate() {
            let [a, b, c] = [0, 1, 2].map(|corner| f64::from(values[corner][at]));
            if (a + b + c).is_finite() {
                *mean += area / 3.0 * (a + b + c);
                let moment = sum * (a + b + c) + points[0] * a + points[1] * b + points[2] * c;
                *lean += moment * (area / 12.0);
            }
        }
    }
}

impl Sums {
    pub fn of(mesh: &Mesh, welded: &Welded) -> Self {
        let points = || welded.points.iter().copied().map(wide);
        let count = welded.points.len().max(1) as f64;
        let mut sums = Self {
            vertices: welded.points.len() as u64,
            triangles: mesh.triangles(),
            centre: points().sum::<DVec3>() / count,
            spread: DMat3::ZERO,
            uvs: mesh.uvs.iter().map(SetSums::new).collect(),
            colors: mesh.colors.iter().map(SetSums::new).collect(),
            ..Self::default()
        };
        for point in points().map(|point| point - sums.centre) {
            sums.spread += DMat3::from_cols(point * point.x, point * point.y, point * point.z);
            sums.radius = sums.radius.max(point.length_squared());
        }
        (sums.spread, sums.radius) = (sums.spread / count, sums.radius.sqrt());
        sums.add_faces(mesh);
        sums.add_deformers(mesh, welded);
        sums
    }

    fn add_faces(&mut self, mesh: &Mesh) {
        let (mut surface, mut alignment) = (Patch::default(), 0.0);
        for (face, slot) in mesh.spans() {
            let facing = mesh.facing(face.clone());
            let (normal, slot) = (facing.normalize_or_zero(), self.slots.entry(slot).or_default());
            self.facing += facing;
            for corners in (face.start + 1..face.end - 1).map(|at| [face.start, at, at + 1]) {
                let points = corners.map(|corner| mesh.point(corner) - self.centre);
                let wedge = (points[1] - points[0]).cross(points[2] - points[0]) / 2.0;
                // In a concave face, some wedges take back what others cover twice.
                let area = wedge.length().copysign(wedge.dot(normal));
                let middle = (points[0] + points[1] + points[2]) / 3.0;
                self.volume += wedge.dot(middle) / 3.0;
                surface.add(area, middle);
                slot.add(area, middle + self.centre);
                for (sums, set) in self.uvs.iter_mut().zip(&mesh.uvs) {
                    sums.add(area, &points, corners.map(|corner| set.at(mesh, corner)));
                }
                for (sums, set) in self.colors.iter_mut().zip(&mesh.colors) {
                    sums.add(area, &points, corners.map(|corner| set.at(mesh, corner)));
                }
                let given = mesh.normals.first().map(|set| wide(set.at(mesh, corners[1])));
                alignment +=
                    area * given.and_then(DVec3::try_normalize).map_or(1.0, |it| it.dot(normal));
            }
        }
        self.area = surface.share;
        let area = if self.area > 0.0 { self.area } else { f64::INFINITY };
        surface.finish(area);
        self.slots.values_mut().for_each(|slot| slot.finish(area));
        if self.area > 0.0 {
            self.bend = (alignment / area).clamp(-1.0, 1.0).acos().to_degrees();
        }
        for set in self.uvs.iter_mut().chain(&mut self.colors) {
            for (mean, lean) in set.mean.iter_mut().zip(&mut set.lean) {
                *mean /= area;
                *lean = *lean / area - surface.centre * *mean;
            }
        }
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
