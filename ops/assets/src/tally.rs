//! The counts of dcc-mcp-core's `SceneStats`, for any scene.

use glam::{DAffine3, DVec3};
use serde_json::json;

use crate::mesh::{LOOSE, Welded, wide};
use crate::scene::{Node, Role, Scene};
use crate::{Counts, Reading};

/// Copies multiply the work without adding to the file's size.
const MAX_TRANSFORMED_VERTICES: u64 = 2_000_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY }
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<T: IntoIterator<Item = DVec3>>(points: T) -> Self {
        let mut bounds = Self::default();
        points.into_iter().for_each(|point| bounds.include(point));
        bounds
    }
}

impl Bounds {
    fn include(&mut self, point: DVec3) {
        (self.min, self.max) = (self.min.min(point), self.max.max(point));
    }

    fn contains(&self, point: DVec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn corners(&self) -> [DVec3; 8] {
        let pick = |at: usize| glam::BVec3::new(at & 1 > 0, at & 2 > 0, at & 4 > 0);
        std::array::from_fn(|at| DVec3::select(pick(at), self.max, self.min))
    }

    pub fn size(&self) -> DVec3 {
        (self.max - self.min).max(DVec3::ZERO)
    }
}

/// What the placed meshes add up to.
#[derive(Default)]
pub struct Totals {
    pub vertices: u64,
    raw_vertices: u64,
    pub triangles: u64,
    transformed: u64,
    pub bounds: Bounds,
}

impl Totals {
    /// `visit` gets each mesh's distinct positions.
    pub fn of(scene: &Scene, mut visit: impl FnMut(Welded)) -> Reading<Self> {
        let (mut totals, worlds) = (Self::default(), scene.worlds());
        let mut users = vec![Vec::new(); scene.meshes.len()];
        for (node, world) in scene.nodes.iter().zip(&worlds) {
            node.mesh.inspect(|mesh| users[*mesh].push((node, *world * node.offset)));
        }
        for (mesh, users) in scene.meshes.iter().zip(users) {
            let welded = mesh.welded();
            let own = welded.points.iter().copied().map(wide).collect();
            for (node, to_world) in users {
                totals.vertices += welded.points.len() as u64;
                totals.raw_vertices += mesh.positions.len() as u64;
                totals.triangles += mesh.triangles();
                if is_deformed(node) {
                    let moved = mesh.morphs.iter().map(|morph| morph.offsets.len()).sum::<usize>();
                    totals.spend(mesh.positions.len() + mesh.influences.len() + moved)?;
                    let posed = mesh.posed(node, to_world, &worlds).zip(&welded.of_vertex);
                    for ((point, _), _) in posed.filter(|(_, point)| **point != LOOSE) {
                        totals.bounds.include(finite(point)?);
                    }
                } else {
                    totals.place(&welded, own, to_world)?;
                }
            }
            visit(welded);
        }
        Ok(totals)
    }

    fn place(&mut self, welded: &Welded, own: Bounds, to_world: DAffine3) -> Reading<()> {
        if welded.points.is_empty() {
            return Ok(());
        }
        let corners = own.corners().map(|corner| to_world.transform_point3(corner));
        corners.into_iter().try_for_each(|corner| finite(corner).map(drop))?;
        // Most copies in a scatter lie inside the box so far, and need no vertex read.
        if !corners.iter().all(|corner| self.bounds.contains(*corner)) {
            self.spend(welded.points.len())?;
            for point in &welded.points {
                self.bounds.include(to_world.transform_point3(wide(*point)));
            }
        }
        Ok(())
    }

    fn spend(&mut self, vertices: usize) -> Reading<()> {
        self.transformed += vertices as u64;
        match self.transformed {
            ..=MAX_TRANSFORMED_VERTICES => Ok(()),
            _ => Err(format!("it places more than {MAX_TRANSFORMED_VERTICES} vertices")),
        }
    }
}

pub fn is_deformed(node: &Node) -> bool {
    !node.joints.is_empty() || node.weights.iter().any(|weight| *weight != 0.0)
}

fn finite(point: DVec3) -> Reading<DVec3> {
    let is_finite = point.abs().cmple(DVec3::splat(f32::MAX.into())).all();
    is_finite.then_some(point).ok_or_else(|| "a transform is not made of finite numbers".into())
}

/// `reader` and `objects` say what read the file, and what its objects are.
pub fn count(scene: &Scene, reader: &str, objects: &str) -> Reading<Counts> {
    let totals = Totals::of(scene, drop)?;
    let (top_level, total) = count_objects(scene);
    let mut stats = Counts::new(top_level, totals.vertices, totals.triangles > 0);
    let mut set = |key: &str, value| stats.extra.insert(key.to_owned(), value);
    set("counted_by", json!(format!("dcc-skills ({reader})")));
    if let Some([width, height]) = scene.canvas {
        set("note", json!(objects));
        set("total_object_count", json!(total));
        set("width", json!(width));
        set("height", json!(height));
        return Ok(stats);
    }
    let vertices = "the distinct vertex positions of each mesh, summed over its placements";
    set("method", json!(format!("{objects}, and {vertices}.")));
    set("raw_vertex_count", json!(totals.raw_vertices));
    set("triangle_count", json!(totals.triangles));
    set("total_object_count", json!(total));
    if totals.vertices > 0 {
        let microns = |point: DVec3| (point * 1e6).round() / 1e6 + 0.0;
        let Bounds { min, max } = totals.bounds;
        set("bounding_box", json!({"min": microns(min), "max": microns(max)}));
    }
    Ok(stats)
}

/// Those at the top, and all.
fn count_objects(scene: &Scene) -> (u64, u64) {
    let parents = scene.parents();
    let mut tops = Vec::with_capacity(parents.len());
    for (index, parent) in parents.iter().enumerate() {
        tops.push(parent.map_or(index, |parent| tops[parent]));
    }
    let (mut top_level, mut total, mut has_top_level_bone) = (0, 0, false);
    for (index, node) in scene.nodes.iter().enumerate().filter(|(_, node)| !node.is_copy) {
        let is_top = parents[index].is_none();
        // Importers move a skin under its skeleton.
        let follows_skeleton = node.joints.first().is_some_and(|joint| {
            scene.nodes[joint.node].role == Role::Bone && tops[joint.node] != index
        });
        match node.role {
            Role::Helper => {}
            Role::Bone => {
                has_top_level_bone |= is_top;
                total += u64::from(node.mesh.is_some());
            }
            _ => {
                top_level += u64::from(is_top && !follows_skeleton);
                total += 1;
            }
        }
    }
    // Bones with no parent share the one armature that an importer makes for them.
    (top_level + u64::from(has_top_level_bone), total + u64::from(has_top_level_bone))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Y_UP_TO_Z_UP;

    #[test]
    fn only_copies_that_may_widen_the_box_count_against_the_limit() {
        let welded = Welded { points: vec![[1.0, 2.0, 3.0]], of_vertex: vec![0] };
        let own = Bounds::from_iter([DVec3::new(1.0, 2.0, 3.0)]);
        let mut totals = Totals { transformed: MAX_TRANSFORMED_VERTICES - 1, ..Totals::default() };
        totals.place(&welded, own, DAffine3::IDENTITY).unwrap();
        totals.place(&welded, own, DAffine3::IDENTITY).unwrap();
        let refusal = totals.place(&welded, own, Y_UP_TO_Z_UP).unwrap_err();
        assert_eq!(refusal, "it places more than 2000000000 vertices");
    }
}
