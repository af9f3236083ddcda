//! The meaning of the counts, which every 3D reader shares.

use std::array::from_fn;
use std::collections::HashSet;

use serde_json::json;

use super::Reading;
use super::transform::{Point, Transform};
use crate::Counts;

/// Copies multiply the work without adding to the file's size.
const MAX_TRANSFORMED_VERTICES: u64 = 2_000_000_000;
const NOT_FINITE: &str = "a vertex position is not a finite number";

#[derive(Clone, Copy)]
struct Bounds {
    min: Point,
    max: Point,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: [f64::INFINITY; 3], max: [f64::NEG_INFINITY; 3] }
    }
}

impl Bounds {
    fn include(&mut self, point: Point) {
        self.min = from_fn(|axis| self.min[axis].min(point[axis]));
        self.max = from_fn(|axis| self.max[axis].max(point[axis]));
    }

    fn contains(&self, point: Point) -> bool {
        (0..3).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    fn corners(&self) -> [Point; 8] {
        from_fn(|corner| from_fn(|axis| [self.min, self.max][(corner >> axis) & 1][axis]))
    }
}

/// One mesh, before it is placed.
#[derive(Default)]
pub(super) struct Shape {
    pub(super) triangles: u64,
    raw_vertices: u64,
    distinct: HashSet<[u32; 3]>,
    points: Vec<Point>,
    bounds: Bounds,
}

impl Shape {
    pub(super) fn add(&mut self, position: Point) -> Reading<()> {
        self.add_posed(position, position)
    }

    /// A vertex of no face. Formats and importers differ on keeping it, so it is only a raw one.
    pub(super) fn add_loose(&mut self, position: Point) -> Reading<()> {
        if !is_finite(position) {
            return Err(NOT_FINITE.into());
        }
        self.raw_vertices += 1;
        Ok(())
    }

    /// The stored position is counted, and the deformed one is measured.
    pub(super) fn add_posed(&mut self, stored: Point, posed: Point) -> Reading<()> {
        // Hosts compare in single precision. Adding zero makes -0 and 0 the same bits.
        let single = stored.map(|value| value as f32 + 0.0);
        if !single.iter().all(|value| value.is_finite()) || !is_finite(posed) {
            return Err(NOT_FINITE.into());
        }
        self.raw_vertices += 1;
        if self.distinct.insert(single.map(f32::to_bits)) || posed != stored {
            self.points.push(posed);
            self.bounds.include(posed);
        }
        Ok(())
    }
}

/// An entry in a file's hierarchy.
#[derive(Default)]
pub(super) struct Node {
    pub(super) top_level: bool,
    pub(super) is_bone: bool,
    pub(super) has_mesh: bool,
    /// Skinned to bones under another top-level node. Importers move it there.
    pub(super) follows_skeleton: bool,
}

#[derive(Default)]
pub(super) struct Tally {
    top_level: u64,
    objects: u64,
    has_top_level_bone: bool,
    vertices: u64,
    raw_vertices: u64,
    triangles: u64,
    transformed: u64,
    bounds: Bounds,
}

impl Tally {
    pub(super) fn add_node(&mut self, node: &Node) {
        if node.is_bone {
            self.has_top_level_bone |= node.top_level;
            self.objects += u64::from(node.has_mesh);
        } else {
            self.top_level += u64::from(node.top_level && !node.follows_skeleton);
            self.objects += 1;
        }
    }

    /// For the formats that have no hierarchy.
    pub(super) fn add_object(&mut self, shape: &Shape, to_world: &Transform) -> Reading<()> {
        self.add_node(&Node { top_level: true, ..Node::default() });
        self.place(shape, to_world)
    }

    /// `to_world` leads to metres with Z up.
    pub(super) fn place(&mut self, shape: &Shape, to_world: &Transform) -> Reading<()> {
        self.vertices += shape.distinct.len() as u64;
        self.raw_vertices += shape.raw_vertices;
        self.triangles += shape.triangles;
        if shape.points.is_empty() {
            return Ok(());
        }
        let corners = shape.bounds.corners().map(|corner| to_world.apply(corner));
        if !corners.into_iter().all(is_finite) {
            return Err("a transform is not made of finite numbers".into());
        }
        // Most copies in a scatter lie inside the box so far, and need no vertex read.
        if corners.iter().all(|corner| self.bounds.contains(*corner)) {
            return Ok(());
        }
        self.transformed += shape.points.len() as u64;
        if self.transformed > MAX_TRANSFORMED_VERTICES {
            return Err(format!("it places more than {MAX_TRANSFORMED_VERTICES} vertices"));
        }
        for point in &shape.points {
            self.bounds.include(to_world.apply(*point));
        }
        Ok(())
    }

    pub(super) fn finish(self, reader: &str, objects: &str) -> Counts {
        // Bones with no parent share the one armature that an importer makes for them.
        let armature = u64::from(self.has_top_level_bone);
        let method = format!(
            "{objects}, and the distinct vertex positions of each mesh, summed over its placements."
        );
        let mut stats = Counts::new(self.top_level + armature, self.vertices, self.triangles > 0);
        let mut set = |key: &str, value| stats.extra.insert(key.to_owned(), value);
        set("counted_by", json!(format!("dcc-skills ({reader})")));
        set("method", json!(method));
        set("raw_vertex_count", json!(self.raw_vertices));
        set("triangle_count", json!(self.triangles));
        set("total_object_count", json!(self.objects + armature));
        if self.vertices > 0 {
            let Bounds { min, max } = self.bounds;
            set("bounding_box", json!({"min": min.map(to_microns), "max": max.map(to_microns)}));
        }
        stats
    }
}

fn is_finite(point: Point) -> bool {
    point.iter().all(|value| value.abs() <= f32::MAX.into())
}

fn to_microns(metres: f64) -> f64 {
    (metres * 1e6).round() / 1e6 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_copies_that_may_widen_the_box_count_against_the_limit() {
        let mut shape = Shape::default();
        shape.add([1.0, 2.0, 3.0]).unwrap();
        let mut tally = Tally { transformed: MAX_TRANSFORMED_VERTICES - 1, ..Tally::default() };
        tally.place(&shape, &Transform::IDENTITY).unwrap();
        tally.place(&shape, &Transform::IDENTITY).unwrap();
        let refusal = tally.place(&shape, &Transform::Y_UP_TO_Z_UP).unwrap_err();
        assert_eq!(refusal, "it places more than 2000000000 vertices");
    }
}
