//! A mesh in its own space, as plain arrays.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use glam::{DAffine3, DVec3, Vec3};
use hashbrown::HashTable;

use crate::Reading;
use crate::scene::Node;

/// In a `Welded`, a vertex of no face. Formats and importers differ on keeping it.
pub const LOOSE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    /// The vertex at each corner of each face, anticlockwise from the front.
    pub corners: Vec<u32>,
    pub faces: Vec<Face>,
    /// One set, or none for a mesh that is shaded flat.
    pub normals: Vec<Set<3>>,
    /// V points up.
    pub uvs: Vec<Set<2>>,
    pub colors: Vec<Set<4>>,
    /// In order of vertex.
    pub influences: Vec<Influence>,
    pub morphs: Vec<Morph>,
}

#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// One past its last corner.
    pub end: u32,
    pub slot: u32,
}

/// A value at each vertex, or at each corner. NaN stands for any value.
#[derive(Clone, Debug)]
pub struct Set<const N: usize> {
    pub name: String,
    pub is_per_corner: bool,
    pub values: Vec<[f32; N]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Influence {
    pub vertex: u32,
    pub joint: u32,
    pub weight: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Morph {
    pub name: String,
    /// Of the vertices that it moves.
    pub offsets: Vec<(u32, [f32; 3])>,
}

/// The distinct positions of a mesh's faces.
pub struct Welded {
    pub points: Vec<[f32; 3]>,
    pub of_vertex: Vec<u32>,
}

pub fn wide(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}

pub fn narrow(point: DVec3) -> [f32; 3] {
    point.as_vec3().into()
}

impl<const N: usize> Set<N> {
    pub fn per_vertex(values: Vec<[f32; N]>) -> Self {
        Self { name: String::new(), is_per_corner: false, values }
    }

    pub fn per_corner(name: &str, values: Vec<[f32; N]>) -> Self {
        Self { name: name.into(), is_per_corner: true, values }
    }

    pub fn at(&self, mesh: &Mesh, corner: usize) -> [f32; N] {
        self.values[if self.is_per_corner { corner } else { mesh.corners[corner] as usize }]
    }

    fn fits(&self, mesh: &Mesh) -> bool {
        self.values.len()
            == if self.is_per_corner { mesh.corners.len() } else { mesh.positions.len() }
    }
}

impl Mesh {
    /// Makes a face of the corners that have none yet.
    pub fn end_face(&mut self, slot: u32) {
        self.faces.push(Face { end: self.corners.len() as u32, slot });
    }

    /// Each face's corners, and its slot.
    pub fn spans(&self) -> impl Iterator<Item = (Range<usize>, u32)> {
        let mut start = 0;
        self.faces.iter().map(move |face| {
            (std::mem::replace(&mut start, face.end as usize)..face.end as usize, face.slot)
        })
    }

    pub fn triangles(&self) -> u64 {
        (self.corners.len() - 2 * self.faces.len()) as u64
    }

    pub fn point(&self, corner: usize) -> DVec3 {
        wide(self.positions[self.corners[corner] as usize])
    }

    /// The way that a face points, as long as its area.
    pub fn facing(&self, face: Range<usize>) -> DVec3 {
        let first = self.point(face.start);
        let wedge = |corner| (self.point(corner) - first).cross(self.point(corner + 1) - first);
        (face.start + 1..face.end - 1).map(wedge).sum::<DVec3>() / 2.0
    }

    pub fn influences_of(&self, vertex: u32) -> &[Influence] {
        let rest = &self.influences[self.influences.partition_point(|it| it.vertex < vertex)..];
        &rest[..rest.iter().take_while(|it| it.vertex == vertex).count()]
    }

    /// Everything after this may index without looking.
    pub fn check(&self) -> Reading<()> {
        if !self.positions.as_flattened().iter().all(|value| value.is_finite()) {
            return Err("a vertex position is not a finite number".into());
        }
        let moved = self.morphs.iter().flat_map(|morph| &morph.offsets).map(|(vertex, _)| vertex);
        let weighted = self.influences.iter().map(|influence| &influence.vertex);
        let mut vertices = self.corners.iter().chain(moved).chain(weighted);
        let is_sound = vertices.all(|vertex| (*vertex as usize) < self.positions.len())
            && self.spans().all(|(face, _)| face.len() >= 3)
            && self.faces.last().map_or(0, |face| face.end as usize) == self.corners.len()
            && self.normals.iter().all(|set| set.fits(self))
            && self.uvs.iter().all(|set| set.fits(self))
            && self.colors.iter().all(|set| set.fits(self));
        is_sound.then_some(()).ok_or_else(|| "a mesh's arrays do not fit each other".into())
    }

    /// Drops the sets that writers add as fillers.
    pub fn tidy(&mut self) {
        self.colors.retain(|set| set.values.as_flattened().iter().any(|value| *value < 0.995));
    }

    /// Reverses the winding of each face.
    pub fn turn_over(&mut self) {
        fn reverse<const N: usize>(sets: &mut [Set<N>], face: &Range<usize>) {
            let per_corner = sets.iter_mut().filter(|set| set.is_per_corner);
            per_corner.for_each(|set| set.values[face.clone()].reverse());
        }
        for (face, _) in Vec::from_iter(self.spans()) {
            reverse(&mut self.normals, &face);
            reverse(&mut self.uvs, &face);
            reverse(&mut self.colors, &face);
            self.corners[face].reverse();
        }
    }

    pub fn welded(&self) -> Welded {
        let mut of_vertex = vec![LOOSE; self.positions.len()];
        self.corners.iter().for_each(|vertex| of_vertex[*vertex as usize] = 0);
        // Adding zero makes -0 and 0 the same bits.
        let bits =
            |[x, y, z]: [f32; 3]| ((x + 0.0).to_bits(), (y + 0.0).to_bits(), (z + 0.0).to_bits());
        // A table of numbers alone is small enough for the processor's cache.
        let (state, mut known) =
            (RandomState::default(), HashTable::with_capacity(of_vertex.len()));
        let mut points: Vec<[f32; 3]> = Vec::with_capacity(of_vertex.len());
        for (position, point) in
            self.positions.iter().zip(&mut of_vertex).filter(|it| *it.1 != LOOSE)
        {
            let (key, stored) = (bits(*position), |at: &u32| bits(points[*at as usize]));
            let entry = known.entry(
                state.hash_one(key),
                |at| stored(at) == key,
                |at| state.hash_one(stored(at)),
            );
            *point = *entry.or_insert(points.len() as u32).get();
            if *point as usize == points.len() {
                points.push(*position);
            }
        }
        Welded { points, of_vertex }
    }

    /// Adds another part of the same mesh. A set that only one has is zero or white in the other.
    pub fn append(&mut self, part: Self) {
        self.append_filling(part, [0.0; 2], [1.0; 4]);
    }

    pub fn append_filling(&mut self, mut part: Self, uv: [f32; 2], color: [f32; 4]) {
        if self.positions.is_empty() && self.morphs.is_empty() {
            return *self = part;
        }
        let (vertices, corners) = (self.positions.len() as u32, self.corners.len() as u32);
        let counts = [&*self, &part].map(|mesh| [mesh.positions.len(), mesh.corners.len()]);
        let ends = [&self.corners[..], &part.corners];
        join(&mut self.normals, part.normals, [f32::NAN; 3], counts, ends);
        join(&mut self.uvs, part.uvs, uv, counts, ends);
        join(&mut self.colors, part.colors, color, counts, ends);
        self.positions.append(&mut part.positions);
        self.corners.extend(part.corners.iter().map(|vertex| vertex + vertices));
        self.faces.extend(part.faces.iter().map(|face| Face { end: face.end + corners, ..*face }));
        let influences = part.influences.iter();
        self.influences
            .extend(influences.map(|it| Influence { vertex: it.vertex + vertices, ..*it }));
        for (index, Morph { name, offsets }) in part.morphs.into_iter().enumerate() {
            if index == self.morphs.len() {
                self.morphs.push(Morph { name, offsets: Vec::new() });
            }
            let moved = offsets.into_iter().map(|(vertex, offset)| (vertex + vertices, offset));
            self.morphs[index].offsets.extend(moved);
        }
    }

    /// Where a node's morph weights and joints put each vertex in the world, and how they turn it.
    pub fn posed<'a>(
        &'a self,
        node: &Node,
        to_world: DAffine3,
        worlds: &[DAffine3],
    ) -> impl Iterator<Item = (DVec3, DAffine3)> + use<'a> {
        let mut points = Vec::from_iter(self.positions.iter().copied().map(wide));
        for (morph, weight) in self.morphs.iter().zip(&*node.weights).filter(|it| *it.1 != 0.0) {
            for (vertex, offset) in &morph.offsets {
                points[*vertex as usize] += wide(*offset) * f64::from(*weight);
            }
        }
        let joints = Vec::from_iter(node.joints.iter().map(|it| worlds[it.node] * it.bind));
        let mut influences = self.influences.iter().peekable();
        (0..).zip(points).map(move |(vertex, point)| {
            let (mut sum, mut total) = (DAffine3::ZERO, 0.0);
            while let Some(influence) = influences.next_if(|it| it.vertex == vertex) {
                let Some(joint) = joints.get(influence.joint as usize) else { continue };
                let weight = f64::from(influence.weight);
                sum.matrix3 += joint.matrix3 * weight;
                sum.translation += joint.translation * weight;
                total += weight;
            }
            let blend = match total > 0.0 {
                true => {
                    DAffine3::from_mat3_translation(sum.matrix3 / total, sum.translation / total)
                }
                false => to_world,
            };
            (blend.transform_point3(point), blend)
        })
    }
}

/// `counts` has the vertices and corners of the two meshes, and `corners` their corners.
fn join<const N: usize>(
    sets: &mut Vec<Set<N>>,
    others: Vec<Set<N>>,
    filler: [f32; N],
    counts: [[usize; 2]; 2],
    corners: [&[u32]; 2],
) {
    let filled = |like: &Set<N>, mesh: usize| Set {
        name: like.name.clone(),
        is_per_corner: like.is_per_corner,
        values: vec![filler; counts[mesh][usize::from(like.is_per_corner)]],
    };
    sets.extend(others.iter().skip(sets.len()).map(|other| filled(other, 0)));
    let mut others = others.into_iter();
    for set in sets {
        let mut other = others.next().unwrap_or_else(|| filled(set, 1));
        if set.is_per_corner != other.is_per_corner {
            let (set, mesh) = if other.is_per_corner { (&mut *set, 0) } else { (&mut other, 1) };
            set.values = corners[mesh].iter().map(|vertex| set.values[*vertex as usize]).collect();
            set.is_per_corner = true;
        }
        set.values.append(&mut other.values);
    }
}
