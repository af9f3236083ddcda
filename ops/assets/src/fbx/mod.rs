//! FBX, binary and ASCII, through ufbx.

mod clips;
mod framing;
mod materials;
mod mesh;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, VecDeque};
use std::f64::consts::FRAC_PI_2;

use glam::DAffine3;
use ufbx::{AllocatorOpts, ErrorType, InheritMode, LightType, LoadOpts, ProjectionMode};

use crate::holder::{Feature, Holder};
use crate::scene::{Joint, Node, Role, Scene, Y_UP_TO_Z_UP, is_viewport};
use crate::{Format, Reading, Wanted};

pub(super) const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary  \0";

/// Arrays are deflated, so a small file can ask for far more than it holds.
const MEMORY_PER_FILE_BYTE: usize = 128;
const MEMORY_FLOOR: usize = 64 << 20;

/// Nodes, meshes and materials keep the numbers that ufbx gives them.
pub(super) fn read(bytes: &[u8], wanted: Wanted) -> Reading<Scene> {
    framing::check(bytes)?;
    let file = load(bytes, wanted.is_whole)?;
    let to_metres = upright(file.settings.axes) * affine(&file.root_node.node_to_world);
    let mut scene = Scene::new(Holder::of(Format::Fbx), to_metres);
    scene.meshes = mesh::read_all(&file, wanted.is_whole);
    let placed = file.nodes.iter().zip(meshes_of_nodes(&file));
    scene.nodes = placed.map(|(given, mesh)| node(given, mesh, wanted.is_whole)).collect();
    // Some importers move the origin of such an object to its pivot, and some do not.
    if (&file.nodes).into_iter().any(has_pivot) {
        scene.holder.lacks.insert(Feature::Origins);
    }
    if file.metadata.ascii && file.metadata.version < 7000 {
        scene.holder.title = "ASCII FBX 6".into();
        scene.holder.lacks.insert(Feature::Embedding);
    }
    if wanted.is_whole {
        materials::read(&file, wanted.folder(), &mut scene);
        scene.clips = clips::read(&file, &scene.nodes)?;
    }
    Ok(scene)
}

fn load(bytes: &[u8], is_whole: bool) -> Reading<ufbx::SceneRoot> {
    let memory_limit =
        bytes.len().saturating_mul(MEMORY_PER_FILE_BYTE).saturating_add(MEMORY_FLOOR);
    let allocator = || AllocatorOpts { memory_limit, ..AllocatorOpts::default() };
    let options = LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: !is_whole,
        ignore_embedded: !is_whole,
        skip_mesh_parts: true,
        use_blender_pbr_material: true,
        node_depth_limit: 10_000,
        target_axes: ufbx::CoordinateAxes::right_handed_z_up(),
        target_unit_meters: 1.0,
        ..LoadOpts::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit => {
            format!("it claims more than {} MiB of data; it may be corrupt", memory_limit >> 20)
        }
        ErrorType::NodeDepthLimit => "its nodes are nested more than 10000 deep".into(),
        _ => format!("it is corrupt (ufbx: {})", &*error.description),
    })
}

/// ufbx converts axes only when the file states all three. FBX's default is Y up.
fn upright(axes: ufbx::CoordinateAxes) -> DAffine3 {
    if ufbx::coordinate_axes_valid(axes) || axes.up == ufbx::CoordinateAxis::PositiveZ {
        DAffine3::IDENTITY
    } else {
        Y_UP_TO_Z_UP
    }
}

/// Before version 7, links go by name, so ufbx gives all the meshes of one name to the first model.
fn meshes_of_nodes(file: &ufbx::Scene) -> impl Iterator<Item = Option<&ufbx::Mesh>> {
    let mut spare = HashMap::<_, VecDeque<_>>::new();
    for mesh in (&file.meshes).into_iter().filter(|_| file.metadata.version < 7000) {
        let owner = mesh.element.instances.first();
        if let Some(owner) = owner.filter(|it| {
            it.mesh.as_ref().is_some_and(|it| number(&it.element) != number(&mesh.element))
        }) {
            spare.entry(name(&owner.element)).or_default().push_back(mesh);
        }
    }
    (&file.nodes).into_iter().map(move |node| {
        node.mesh.as_deref().or_else(|| spare.get_mut(&name(&node.element))?.pop_front())
    })
}

/// ASCII writes a quotation mark as `&quot;`, and cannot tell the two apart.
fn name(element: &ufbx::Element) -> String {
    element.name.replace("&quot;", "\"")
}

fn node(given: &ufbx::Node, mesh: Option<&ufbx::Mesh>, is_whole: bool) -> Node {
    // A camera looks along X, and a light down Y.
    let (role, offset) = match (&given.camera, &given.light) {
        _ if given.is_root || is_built_in(given) => (Role::Helper, DAffine3::IDENTITY),
        (Some(camera), _) => {
            let is_flat = camera.projection_mode == ProjectionMode::Orthographic;
            let kind = if is_flat { "orthographic" } else { "perspective" };
            (Role::Camera(kind.into()), DAffine3::from_rotation_y(-FRAC_PI_2))
        }
        (_, Some(light)) => {
            let kind = match light.type_ {
                LightType::Point | LightType::Volume => "point",
                LightType::Directional => "directional",
                LightType::Spot => "spot",
                LightType::Area => "area",
            };
            (Role::Light(kind.into()), DAffine3::from_rotation_x(-FRAC_PI_2))
        }
        _ if given.bone.is_some() => (Role::Bone, affine(&given.geometry_to_node)),
        _ => (Role::Object, affine(&given.geometry_to_node)),
    };
    let mut node = Node { role, offset, local: local(given), ..Node::named(name(&given.element)) };
    node.parent = given.parent.as_ref().map(|parent| number(&parent.element));
    let Some(mesh) = mesh else { return node };
    node.mesh = Some(number(&mesh.element));
    node.weights = mesh::channels(mesh).map(|channel| channel.weight as f32).collect();
    let clusters = mesh.skin_deformers.iter().take(1).flat_map(|skin| &skin.clusters);
    let joint = |cluster: &ufbx::SkinCluster| Joint {
        node: number(&cluster.bone_node.as_deref().unwrap_or(given).element),
        bind: affine(&cluster.geometry_to_bone),
    };
    node.joints = clusters.map(joint).collect();
    if is_whole {
        node.materials = given.materials.iter().map(|it| Some(number(&it.element))).collect();
    }
    node
}

/// Maya and 3ds Max can keep a parent's scale from its child, which only the world shows.
fn local(node: &ufbx::Node) -> DAffine3 {
    let Some(parent) = &node.parent else { return DAffine3::IDENTITY };
    let is_plain = node.inherit_mode == InheritMode::Normal;
    let between = || affine(&parent.node_to_world).inverse() * affine(&node.node_to_world);
    (!is_plain).then(between).filter(DAffine3::is_finite).unwrap_or(affine(&node.node_to_parent))
}

fn number(element: &ufbx::Element) -> usize {
    element.typed_id as usize
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

fn is_built_in(node: &ufbx::Node) -> bool {
    is_viewport(&node.element.name) && node.mesh.is_none() && node.children.is_empty()
}

fn has_pivot(node: &ufbx::Node) -> bool {
    let pivot = ufbx::find_prop(&node.element.props, "RotationPivot");
    pivot.is_some_and(|it| [it.value_vec4.x, it.value_vec4.y, it.value_vec4.z] != [0.0; 3])
}
