//! The nodes of a glTF scene, with their meshes and skins.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use glam::{DAffine3, DMat4, DQuat, DVec3, Mat4};
use gltf::json;
use serde_json::Value;

use super::accessor::Accessor;
use super::document::{Document, Root, index, item};
use super::mesh;
use crate::Reading;
use crate::scene::{Joint, Node, Role, Scene, require_room};

/// Gives each glTF node's number in the scene. One that is not shown stays as a helper, since it
/// may be a joint.
pub(super) fn read(document: &Document, is_whole: bool, scene: &mut Scene) -> Reading<Vec<usize>> {
    let root = &document.root;
    let order = parents_first(root)?;
    let mut numbers = vec![0; order.len()];
    order.iter().enumerate().for_each(|(number, placed)| numbers[placed.node] = number);
    let is_shown = shown(root, &order, &numbers)?;
    let mut is_bone = vec![false; order.len()];
    for joint in root.skins.iter().flat_map(|skin| &skin.joints) {
        is_bone.get_mut(joint.value()).into_iter().for_each(|is_bone| *is_bone = true);
    }
    let (mut meshes, mut skins, mut copies) = (HashMap::new(), HashMap::new(), Vec::new());
    for (number, placed) in order.iter().enumerate() {
        let given = &root.nodes[placed.node];
        let mut node = Node { role: Role::Helper, ..Node::default() };
        if is_shown[placed.top] {
            if let Some(at) = given.mesh {
                node = match meshes.entry(at.value()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        new.insert(mesh::add(document, at.value(), is_whole, scene)?)
                    }
                }
                .clone();
            }
            if let Some(at) = given.skin {
                node.joints = match skins.entry(at.value()) {
                    Entry::Occupied(known) => Arc::clone(known.get()),
                    Entry::Vacant(new) => {
                        new.insert(joints(document, at.value(), &numbers)?).clone()
                    }
                };
                document.spend(node.joints.len())?;
            }
            node.role = if is_bone[placed.node] { Role::Bone } else { role(root, given) };
            node.weights = given.weights.as_deref().map_or(node.weights, Into::into);
            node.name = given.name.clone().unwrap_or_default();
        }
        (node.parent, node.local) = (placed.parent.map(|parent| numbers[parent]), local(given));
        if let Some(places) = instances(document, given)?.filter(|_| node.mesh.is_some()) {
            require_room(order.len() + copies.len() + places.len())?;
            let copy = Node { is_copy: true, parent: Some(number), ..node.clone() };
            copies.extend(places.into_iter().map(|local| Node { local, ..copy.clone() }));
            node.mesh = None;
        }
        scene.nodes.push(node);
    }
    scene.nodes.append(&mut copies);
    Ok(numbers)
}

struct Placed {
    node: usize,
    parent: Option<usize>,
    /// The node's top-level ancestor, or the node itself.
    top: usize,
}

/// There is no recursion, so any depth is safe.
fn parents_first(root: &Root) -> Reading<Vec<Placed>> {
    let children =
        |index: usize| root.nodes[index].children.iter().flatten().map(json::Index::value);
    let mut has_parent = vec![false; root.nodes.len()];
    for child in (0..root.nodes.len()).flat_map(children) {
        if *item(&has_parent, child, "node")? {
            return Err(format!("node {child} has two parents, or is part of a cycle"));
        }
        has_parent[child] = true;
    }
    let tops = (0..root.nodes.len()).filter(|top| !has_parent[*top]);
    let mut order = Vec::from_iter(tops.map(|top| Placed { node: top, parent: None, top }));
    let mut next = 0;
    while let Some(&Placed { node: parent, top, .. }) = order.get(next) {
        order.extend(children(parent).map(|node| Placed { node, parent: Some(parent), top }));
        next += 1;
    }
    (order.len() == root.nodes.len())
        .then_some(order)
        .ok_or_else(|| "its nodes form a cycle".into())
}

/// Which top-level nodes are in the scene.
fn shown(root: &Root, order: &[Placed], numbers: &[usize]) -> Reading<Vec<bool>> {
    let has_no_scene = root.scene.is_none() && root.scenes.is_empty();
    let mut is_shown = vec![has_no_scene; order.len()];
    if !has_no_scene {
        for node in &item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes {
            is_shown[order[*item(numbers, *node, "node")?].top] = true;
        }
    }
    Ok(is_shown)
}

fn extension<'a>(node: &'a json::Node, name: &str) -> Option<&'a Value> {
    node.extensions.as_ref()?.others.get(name)
}

fn role(root: &Root, node: &json::Node) -> Role {
    const LIGHTS: &str = "KHR_lights_punctual";
    let kind = |it: &Value| it["type"].as_str().unwrap_or_default().to_owned();
    let light = extension(node, LIGHTS).and_then(|it| index(&it["light"]));
    match (node.mesh, node.camera, light) {
        (None, Some(camera), _) => Role::Camera(kind(&root.cameras[camera.value()])),
        (None, _, Some(light)) => Role::Light(kind(&root.extensions[LIGHTS]["lights"][light])),
        _ => Role::Object,
    }
}

/// Its scale, rotation and translation.
pub(super) fn parts(node: &json::Node) -> (DVec3, DQuat, DVec3) {
    (
        node.scale.map_or(DVec3::ONE, |it| it.map(f64::from).into()),
        node.rotation.map_or(DQuat::IDENTITY, |it| DQuat::from_array(it.0.map(f64::from))),
        node.translation.unwrap_or_default().map(f64::from).into(),
    )
}

fn local(node: &json::Node) -> DAffine3 {
    let (scale, rotation, translation) = parts(node);
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(Mat4::from_cols_array(matrix).as_dmat4()),
        None => DAffine3::from_scale_rotation_translation(scale, rotation, translation),
    }
}

fn joints(document: &Document, skin: usize, numbers: &[usize]) -> Reading<Arc<[Joint]>> {
    let skin = item(&document.root.skins, skin, "skin")?;
    let binds =
        skin.inverse_bind_matrices.map(|at| Accessor::new(document, at.value())).transpose()?;
    let joint = |(slot, node): (usize, &json::Index<json::Node>)| {
        let bind = binds.as_ref().map(|binds| binds.get(slot)).transpose()?;
        let bind = bind.map(|it| DAffine3::from_mat4(DMat4::from_cols_array(&it)));
        Ok(Joint { node: *item(numbers, node.value(), "node")?, bind: bind.unwrap_or_default() })
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// The copies that `EXT_mesh_gpu_instancing` asks for.
fn instances(document: &Document, node: &json::Node) -> Reading<Option<Vec<DAffine3>>> {
    let source = |name| index(&extension(node, "EXT_mesh_gpu_instancing")?["attributes"][name]);
    let translations = source("TRANSLATION").map(|at| Accessor::new(document, at)).transpose()?;
    let rotations = source("ROTATION").map(|at| Accessor::new(document, at)).transpose()?;
    let scales = source("SCALE").map(|at| Accessor::new(document, at)).transpose()?;
    let copies = (translations.as_ref().map(|all| all.count))
        .or(rotations.as_ref().map(|all| all.count))
        .or(scales.as_ref().map(|all| all.count));
    let Some(copies) = copies else { return Ok(None) };
    require_room(copies)?;
    document.spend(copies)?;
    let place = |copy| {
        Ok(DAffine3::from_scale_rotation_translation(
            scales.as_ref().map_or(Ok([1.0; 3]), |all| all.get(copy))?.into(),
            DQuat::from_array(
                rotations.as_ref().map_or(Ok([0., 0., 0., 1.]), |all| all.get(copy))?,
            ),
            translations.as_ref().map_or(Ok([0.0; 3]), |all| all.get(copy))?.into(),
        ))
    };
    (0..copies).map(place).collect::<Reading<_>>().map(Some)
}
