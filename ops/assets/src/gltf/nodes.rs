//! Where glTF nodes stand in the world.

use gltf::json;

use super::accessor::Accessor;
use super::document::{Document, Root, item};
use crate::Reading;
use crate::transform::Transform;

const NO_ROTATION: [f64; 4] = [0., 0., 0., 1.];

#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// The node's top-level ancestor, or the node itself.
    pub(super) top: usize,
    pub(super) to_world: Transform,
}

/// One for each node. There is no recursion, so any depth is safe.
pub(super) fn placements(root: &Root) -> Reading<Vec<Placement>> {
    let children =
        |index: usize| root.nodes[index].children.iter().flatten().map(json::Index::value);
    let mut has_parent = vec![false; root.nodes.len()];
    for child in (0..root.nodes.len()).flat_map(children) {
        if *item(&has_parent, child, "node")? {
            return Err(format!("node {child} has two parents, or is part of a cycle"));
        }
        has_parent[child] = true;
    }
    let mut pending: Vec<_> = (0..root.nodes.len())
        .filter(|top| !has_parent[*top])
        .map(|top| (top, Placement { top, to_world: Transform::Y_UP_TO_Z_UP }))
        .collect();
    let mut placed = vec![None; root.nodes.len()];
    while let Some((index, parent)) = pending.pop() {
        let to_world = parent.to_world.after(&local(&root.nodes[index]));
        let placement = Placement { to_world, ..parent };
        placed[index] = Some(placement);
        pending.extend(children(index).map(|child| (child, placement)));
    }
    placed.into_iter().collect::<Option<_>>().ok_or_else(|| "its nodes form a cycle".into())
}

fn local(node: &json::Node) -> Transform {
    match node.matrix {
        Some(matrix) => Transform::from_columns(matrix.map(f64::from)),
        None => Transform::from_parts(
            node.translation.unwrap_or_default().map(f64::from),
            node.rotation.map_or(NO_ROTATION, |rotation| rotation.0.map(f64::from)),
            node.scale.unwrap_or([1.0; 3]).map(f64::from),
        ),
    }
}

pub(super) fn joints(
    document: &Document,
    skin: &json::Skin,
    placed: &[Placement],
) -> Reading<Vec<Transform>> {
    document.spend(skin.joints.len())?;
    let binds =
        skin.inverse_bind_matrices.map(|at| Accessor::new(document, at.value())).transpose()?;
    let joint = |(slot, node): (usize, &json::Index<json::Node>)| {
        let to_world = item(placed, node.value(), "node")?.to_world;
        Ok(match &binds {
            Some(binds) => to_world.after(&Transform::from_columns(binds.get(slot)?)),
            None => to_world,
        })
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// Visits each copy that `EXT_mesh_gpu_instancing` asks for, or else the node alone.
pub(super) fn for_each_copy(
    document: &Document,
    node: &json::Node,
    mut visit: impl FnMut(&Transform) -> Reading<()>,
) -> Reading<()> {
    let extension =
        node.extensions.as_ref().and_then(|all| all.others.get("EXT_mesh_gpu_instancing"));
    let source = |name: &str| Some(extension?["attributes"][name].as_u64()? as usize);
    let translations = source("TRANSLATION").map(|at| Accessor::new(document, at)).transpose()?;
    let rotations = source("ROTATION").map(|at| Accessor::new(document, at)).transpose()?;
    let scales = source("SCALE").map(|at| Accessor::new(document, at)).transpose()?;
    let copies = (translations.as_ref().map(|all| all.count))
        .or(rotations.as_ref().map(|all| all.count))
        .or(scales.as_ref().map(|all| all.count))
        .unwrap_or(1);
    document.spend(copies)?;
    (0..copies).try_for_each(|copy| {
        visit(&Transform::from_parts(
            translations.as_ref().map_or(Ok([0.0; 3]), |all| all.get(copy))?,
            rotations.as_ref().map_or(Ok(NO_ROTATION), |all| all.get(copy))?,
            scales.as_ref().map_or(Ok([1.0; 3]), |all| all.get(copy))?,
        ))
    })
}
