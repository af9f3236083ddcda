//! Brings a scene down to what a format without skins or objects makes of it.

use std::sync::Arc;

use foldhash::HashMap;
use glam::DAffine3;

use super::report::{Finding, Kind, SCENE, fate};
use crate::Asset;
use crate::holder::Feature;
use crate::inventory::Inventory;
use crate::mesh::{Mesh, narrow, wide};
use crate::scene::{Node, Role, Scene};
use crate::tally::is_deformed;
use crate::text::{plural, shown};

/// Gives each asset's flat form where it needs one, and what that form leaves out. With no forms
/// at all, the totals were all that could be compared.
pub fn both(assets: [&Asset; 2]) -> (Option<[Option<Asset>; 2]>, Vec<Finding>) {
    let holders = assets.map(|asset| &asset.inventory.scene.holder);
    let mut out = Vec::new();
    let mut flat = [None, None];
    for side in 0..2 {
        let (Asset { inventory, meshes, .. }, other) = (assets[side], assets[1 - side]);
        let placed = || inventory.scene.nodes.iter().filter(|node| node.mesh.is_some());
        let merges = holders[1 - side].lacks(Feature::Objects) && placed().count() > 1;
        if !(merges || holders[1 - side].lacks(Feature::Skins) && placed().any(is_deformed)) {
            continue;
        }
        // Merging copies takes memory that only a file of about that size would justify.
        let is_alike = inventory.triangles <= 1_000_000 + 4 * other.inventory.triangles;
        let scene = meshes.as_ref().filter(|_| is_alike).map(|it| flattened(inventory, it, merges));
        let Some(Ok(asset)) = scene.map(Asset::of) else {
            return (None, totals(assets.map(|asset| &asset.inventory)));
        };
        flat[side] = Some(asset);
        if merges {
            let what = format!("{} are one mesh", plural(placed().count() as u64, "object"));
            out.push(Finding::new(Kind::Object, SCENE, what).needs(Feature::Objects, holders));
        }
        for node in placed().filter(|node| merges || is_deformed(node)) {
            for morph in node.mesh.iter().flat_map(|mesh| &inventory.scene.meshes[*mesh].morphs) {
                let what = format!(
                    "morph target {} of {} {}",
                    shown(&morph.name),
                    shown(&node.name),
                    fate(side)
                );
                out.push(
                    Finding::new(Kind::Morph, &node.name, what).needs(Feature::Morphs, holders),
                );
            }
        }
    }
    (Some(flat), out)
}

fn flattened(inventory: &Inventory, meshes: &[Mesh], merges: bool) -> Scene {
    let worlds = inventory.scene.worlds();
    let mut scene = inventory.scene.with_meshes(if merges { Vec::new() } else { meshes.into() });
    let (mut merged, mut slots) = (Mesh::default(), HashMap::default());
    for (at, node) in inventory.scene.nodes.iter().enumerate() {
        let Some(mesh) = node.mesh.filter(|_| merges || is_deformed(node)) else { continue };
        let mut baked = baked(
            &meshes[mesh],
            node,
            worlds[at] * node.offset,
            &worlds,
            scene.to_metres.inverse(),
        );
        scene.nodes[at] =
            Node { role: Role::Helper, parent: node.parent, local: node.local, ..Node::default() };
        if merges {
            for face in &mut baked.faces {
                let next = slots.len() as u32;
                face.slot = *slots.entry(node.material(face.slot)).or_insert(next);
            }
            merged.append_filling(baked, [f32::NAN; 2], [f32::NAN; 4]);
        } else {
            let (materials, is_copy) = (node.materials.clone(), node.is_copy);
            scene.add_object(Node { materials, is_copy, ..Node::named(&node.name) }, baked);
        }
    }
    if merges {
        let mut slots = Vec::from_iter(slots);
        slots.sort_unstable_by_key(|(_, slot)| *slot);
        let materials: Arc<_> = slots.into_iter().map(|(material, _)| material).collect();
        scene.add_object(Node { materials, ..Node::default() }, merged);
    }
    scene
}

/// The mesh as it is seen, in the scene's own axes and unit.
fn baked(
    mesh: &Mesh,
    node: &Node,
    to_world: DAffine3,
    worlds: &[DAffine3],
    from_metres: DAffine3,
) -> Mesh {
    let mut baked = Mesh { influences: Vec::new(), morphs: Vec::new(), ..mesh.clone() };
    let (mut turns, mut mirrored) = (Vec::new(), 0);
    for (position, (point, blend)) in
        baked.positions.iter_mut().zip(mesh.posed(node, to_world, worlds))
    {
        *position = narrow(from_metres.transform_point3(point));
        mirrored += usize::from(blend.matrix3.determinant() < 0.0);
        turns.push((from_metres * blend).matrix3.inverse().transpose().as_mat3());
    }
    for set in &mut baked.normals {
        for (at, normal) in set.values.iter_mut().enumerate() {
            let vertex = if set.is_per_corner { mesh.corners[at] as usize } else { at };
            // A host works out the normals of a bent surface anew.
            let turned = turns[vertex].as_dmat3() * wide(*normal);
            *normal = if is_deformed(node) { [f32::NAN; 3] } else { narrow(turned.normalize()) };
        }
    }
    if 2 * mirrored > turns.len() {
        baked.turn_over();
    }
    baked
}

fn totals([before, after]: [&Inventory; 2]) -> Vec<Finding> {
    let is_in_place = match (before.bounds, after.bounds) {
        (Some(old), Some(new)) => {
            (0..2).all(|end| old[end].distance(new[end]) <= 1e-3 * old[0].distance(old[1]))
        }
        (old, new) => old == new,
    };
    let (kind, what, detail) = match is_in_place {
        _ if before.triangles != after.triangles => (
            Kind::Geometry,
            "the surface changed",
            format!("from {} to {} triangles", before.triangles, after.triangles),
        ),
        false => (
            Kind::Transform,
            "the scene changed place or size",
            "its bounding box is another".into(),
        ),
        true => return Vec::new(),
    };
    vec![Finding::new(kind, SCENE, what.into()).detail(detail)]
}
