//! Gathers the primitives of a glTF mesh into one shape.

use std::array::from_fn;
use std::collections::HashMap;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessor::Accessor;
use super::document::{Document, item, unsupported};
use crate::Reading;
use crate::tally::Shape;
use crate::transform::{Point, Transform};

const DRACO: &str = "KHR_draco_mesh_compression";

/// What a node does to its mesh, beyond placing it.
#[derive(Default)]
pub(super) struct Pose<'a> {
    pub(super) morph_weights: Option<&'a [f32]>,
    /// From the mesh's space to the world, for each joint of the node's skin.
    pub(super) joints: Vec<Transform>,
    /// For the vertices that no joint moves. Without it the shape stays in its own space.
    pub(super) to_world: Option<Transform>,
}

pub(super) fn shape(document: &Document, index: usize, pose: &Pose) -> Reading<Shape> {
    let mesh = item(&document.root.meshes, index, "mesh")?;
    let weights = pose.morph_weights.or(mesh.weights.as_deref()).unwrap_or_default();
    let mut shape = Shape::default();
    // Primitives may share their vertices, or use only a part of a common pool.
    let mut used: HashMap<(usize, bool), Vec<u8>> = HashMap::new();
    document.spend(mesh.primitives.len())?;
    for primitive in &mesh.primitives {
        let Some(source) = attribute(primitive, Semantic::Positions) else {
            continue;
        };
        let is_draco = primitive.extensions.as_ref().is_some_and(|e| e.others.contains_key(DRACO));
        if is_draco && item(&document.root.accessors, source, "accessor")?.buffer_view.is_none() {
            return Err(unsupported(DRACO));
        }
        let positions = Accessor::<3>::new(document, source)?;
        let deformer = Deformer::new(document, primitive, weights, pose)?;
        let indices =
            primitive.indices.map(|at| Accessor::<1>::new(document, at.value())).transpose()?;
        let corners = indices.as_ref().map_or(positions.count, |indices| indices.count);
        let triangles = triangles(primitive, corners as u64)?;
        shape.triangles += triangles;
        document.spend(corners)?;
        let used = used.entry((source, triangles > 0)).or_default();
        let bit_set_bytes = positions.count.div_ceil(8);
        document.spend(bit_set_bytes - used.len())?;
        used.resize(bit_set_bytes, 0);
        for corner in 0..corners {
            let vertex = match &indices {
                Some(indices) => indices.get(corner)?[0] as usize,
                None => corner,
            };
            let stored = positions.get(vertex)?;
            let (byte, bit) = (vertex / 8, 1 << (vertex % 8));
            if used[byte] & bit == 0 {
                used[byte] |= bit;
                if triangles == 0 {
                    shape.add_loose(stored)?;
                    continue;
                }
                document.spend(deformer.morphs.len() + deformer.influences.len())?;
                shape.add_posed(stored, deformer.apply(vertex, stored)?)?;
            }
        }
    }
    Ok(shape)
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<usize> {
    primitive.attributes.get(&Checked::Valid(semantic)).map(|index| index.value())
}

fn triangles(primitive: &Primitive, corners: u64) -> Reading<u64> {
    match primitive.mode {
        Checked::Valid(Mode::Triangles) if corners.is_multiple_of(3) => Ok(corners / 3),
        Checked::Valid(Mode::Triangles) => {
            Err(format!("a list of triangles has {corners} corners"))
        }
        Checked::Valid(Mode::TriangleStrip | Mode::TriangleFan) => Ok(corners.saturating_sub(2)),
        Checked::Valid(_) => Ok(0),
        Checked::Invalid => Err("a primitive's mode is unknown".into()),
    }
}

struct Deformer<'a> {
    pose: &'a Pose<'a>,
    morphs: Vec<(f64, Accessor<'a, 3>)>,
    /// Joint indices and their weights, in sets of four.
    influences: Vec<(Accessor<'a, 4>, Accessor<'a, 4>)>,
}

impl<'a> Deformer<'a> {
    fn new(
        document: &'a Document,
        primitive: &Primitive,
        weights: &[f32],
        pose: &'a Pose,
    ) -> Reading<Self> {
        document
            .spend(primitive.attributes.len() + primitive.targets.as_ref().map_or(0, Vec::len))?;
        let mut morphs = Vec::new();
        for (target, &weight) in primitive.targets.iter().flatten().zip(weights) {
            if let Some(offsets) = target.positions.filter(|_| weight != 0.0) {
                morphs.push((weight.into(), Accessor::new(document, offsets.value())?));
            }
        }
        let mut influences = Vec::new();
        for set in (0..).take_while(|_| !pose.joints.is_empty()) {
            let joints = attribute(primitive, Semantic::Joints(set));
            let weights = attribute(primitive, Semantic::Weights(set));
            let Some((joints, weights)) = joints.zip(weights) else {
                break;
            };
            influences.push((Accessor::new(document, joints)?, Accessor::new(document, weights)?));
        }
        Ok(Self { pose, morphs, influences })
    }

    fn apply(&self, vertex: usize, mut point: Point) -> Reading<Point> {
        for (weight, offsets) in &self.morphs {
            point = add_scaled(point, *weight, offsets.get(vertex)?);
        }
        let (mut sum, mut total) = ([0.0; 3], 0.0);
        for (joints, weights) in &self.influences {
            let pairs = joints.get(vertex)?.into_iter().zip(weights.get(vertex)?);
            for (joint, weight) in pairs.filter(|(_, weight)| *weight > 0.0) {
                let joint = item(&self.pose.joints, joint as usize, "joint")?;
                sum = add_scaled(sum, weight, joint.apply(point));
                total += weight;
            }
        }
        if total > 0.0 {
            return Ok(sum.map(|value| value / total));
        }
        Ok(self.pose.to_world.map_or(point, |to_world| to_world.apply(point)))
    }
}

fn add_scaled(point: Point, factor: f64, other: Point) -> Point {
    from_fn(|axis| point[axis] + factor * other[axis])
}
