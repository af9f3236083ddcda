//! glTF 2, as JSON or GLB: the default scene, or else the first, or else every node.

mod accessor;
mod document;
mod mesh;
mod nodes;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use self::document::{Document, Root, item};
use self::mesh::Pose;
use self::nodes::Placement;
use super::Reading;
use super::cursor::{Cursor, little_endian};
use super::tally::{Node, Tally};
use super::transform::Transform;
use crate::Counts;

pub(super) fn count_json(text: &[u8], folder: &Path) -> Reading<Counts> {
    count(&Document::new(text, None, folder)?)
}

// `gltf::Glb` overflows on a short length, and refuses the unknown chunks that GLB allows.
pub(super) fn count_binary(bytes: &[u8], folder: &Path) -> Reading<Counts> {
    let mut file = Cursor::new(bytes);
    if file.take(4)? != b"glTF" || file.little_endian(4)? != 2 {
        return Err("it does not begin with the header of GLB 2".into());
    }
    let length = file.little_endian(4)?;
    let mut chunks = Cursor::new(file.take(length.saturating_sub(12))?);
    let (mut json, mut binary) = (None, None);
    while !chunks.rest().is_empty() {
        let (length, kind) = chunks.take(8)?.split_at(4);
        let data = chunks.take(little_endian(length))?;
        match kind {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data.into())),
            _ => {}
        }
    }
    count(&Document::new(json.ok_or("it has no JSON chunk")?, binary, folder)?)
}

fn count(document: &Document) -> Reading<Counts> {
    let root = &document.root;
    let placed = nodes::placements(root)?;
    let tops = top_level_nodes(root, &placed)?;
    let bones: HashSet<usize> =
        root.skins.iter().flat_map(|skin| &skin.joints).map(|at| at.value()).collect();
    let mut tally = Tally::default();
    let mut plain_users: BTreeMap<usize, Vec<usize>> = BTreeMap::new();

    for (index, node) in root.nodes.iter().enumerate() {
        let Placement { top, to_world } = placed[index];
        if !tops.contains(&top) {
            continue;
        }
        let skin = node.skin.map(|at| item(&root.skins, at.value(), "skin")).transpose()?;
        let first_joint = skin.and_then(|skin| placed.get(skin.joints.first()?.value()));
        tally.add_node(&Node {
            top_level: top == index,
            is_bone: bones.contains(&index),
            has_mesh: node.mesh.is_some(),
            follows_skeleton: first_joint
                .is_some_and(|joint| joint.top != top && tops.contains(&joint.top)),
        });
        let Some(mesh) = node.mesh else { continue };
        if skin.is_none() && node.weights.is_none() {
            plain_users.entry(mesh.value()).or_default().push(index);
            continue;
        }
        let mut pose = Pose { morph_weights: node.weights.as_deref(), ..Pose::default() };
        let mut remaining = to_world;
        if let Some(skin) = skin {
            pose.joints = nodes::joints(document, skin, &placed)?;
            pose.to_world = Some(to_world);
            remaining = Transform::IDENTITY;
        }
        let shape = mesh::shape(document, mesh.value(), &pose)?;
        nodes::for_each_copy(document, node, |copy| tally.place(&shape, &remaining.after(copy)))?;
    }

    // Going mesh by mesh reads each once, and keeps only one in memory.
    for (mesh, users) in plain_users {
        let shape = mesh::shape(document, mesh, &Pose::default())?;
        for index in users {
            nodes::for_each_copy(document, &root.nodes[index], |copy| {
                tally.place(&shape, &placed[index].to_world.after(copy))
            })?;
        }
    }
    Ok(tally
        .finish("glTF reader", "The scene's top-level nodes, with a skeleton and its skins as one"))
}

fn top_level_nodes(root: &Root, placed: &[Placement]) -> Reading<HashSet<usize>> {
    if root.scene.is_none() && root.scenes.is_empty() {
        return Ok(placed.iter().map(|placement| placement.top).collect());
    }
    let scene = item(&root.scenes, root.scene.unwrap_or(0), "scene")?;
    scene.nodes.iter().map(|&index| Ok(item(placed, index, "node")?.top)).collect()
}
