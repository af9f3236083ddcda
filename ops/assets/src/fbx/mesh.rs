//! An FBX mesh, with its sets, its skin and its blend shapes.

use crate::mesh::{Face, Influence, Mesh, Morph, Set};

/// The normals are as large as all the rest, so they have a thread of their own.
pub(super) fn read_all(file: &ufbx::SceneRoot, is_whole: bool) -> Vec<Mesh> {
    let mut all_normals = Vec::new();
    let mut meshes = std::thread::scope(|scope| {
        if is_whole {
            scope.spawn(|| all_normals.extend(file.meshes.iter().map(|given| normals(given))));
        }
        Vec::from_iter(file.meshes.iter().map(|given| read(given, is_whole)))
    });
    meshes.iter_mut().zip(all_normals).for_each(|(mesh, set)| mesh.normals.extend(set));
    meshes
}

fn read(given: &ufbx::Mesh, is_whole: bool) -> Mesh {
    let mut mesh =
        Mesh { positions: given.vertices.iter().map(triple).collect(), ..Mesh::default() };
    mesh.corners = at_corners(given, &given.vertex_indices, |vertex| *vertex);
    mesh.faces.reserve(given.num_faces);
    let mut end = 0;
    for (index, face) in given.faces.iter().enumerate().filter(|(_, it)| it.num_indices >= 3) {
        end += face.num_indices;
        mesh.faces.push(Face { end, slot: given.face_material.get(index).copied().unwrap_or(0) });
    }
    if let Some(skin) = given.skin_deformers.first() {
        for (vertex, own) in (0..).zip(skin.vertices.iter().take(mesh.positions.len())) {
            let weights = skin.weights.get(own.weight_begin as usize..).unwrap_or_default().iter();
            let weights = weights.take(own.num_weights as usize).filter(|it| it.weight > 0.0);
            mesh.influences.extend(weights.map(|it| Influence {
                vertex,
                joint: it.cluster_index,
                weight: it.weight as f32,
            }));
        }
    }
    for channel in channels(given) {
        let shape = channel.target_shape.iter();
        let offsets =
            shape.flat_map(|it| it.offset_vertices.iter().zip(it.position_offsets.iter()));
        let offsets = offsets.filter(|(vertex, _)| (**vertex as usize) < given.vertices.len());
        mesh.morphs.push(Morph {
            // Maya puts the deformer's name first.
            name: match &channel.target_shape {
                Some(shape)
                    if channel.element.name.ends_with(&*shape.element.name)
                        && !shape.element.name.is_empty() =>
                {
                    &shape.element.name
                }
                _ => &channel.element.name,
            }
            .to_string(),
            offsets: offsets.map(|(vertex, offset)| (*vertex, triple(offset))).collect(),
        });
    }
    if !is_whole {
        return mesh;
    }
    for it in given.uv_sets.iter().filter(|set| set.vertex_uv.exists) {
        let pair = |uv: &ufbx::Vec2| [uv.x as f32, uv.y as f32];
        mesh.uvs.push(set(given, &it.name, &it.vertex_uv.values, &it.vertex_uv.indices, pair));
    }
    for it in given.color_sets.iter().filter(|set| set.vertex_color.exists) {
        let rgba = |it: &ufbx::Vec4| [it.x as f32, it.y as f32, it.z as f32, it.w as f32];
        let ufbx::VertexVec4 { values, indices, .. } = &it.vertex_color;
        mesh.colors.push(set(given, &it.name, values, indices, rgba));
    }
    mesh
}

/// Lines and points have corners too, which are left out.
fn at_corners<T>(given: &ufbx::Mesh, indices: &[u32], value: impl Fn(&u32) -> T) -> Vec<T> {
    if given.num_point_faces + given.num_line_faces == 0 {
        return indices.iter().map(value).collect();
    }
    let faces = given.faces.iter().filter(|face| face.num_indices >= 3);
    let corners = faces.flat_map(|face| face.index_begin..face.index_begin + face.num_indices);
    corners.filter_map(|at| indices.get(at as usize)).map(value).collect()
}

fn normals(given: &ufbx::Mesh) -> Option<Set<3>> {
    let ufbx::VertexVec3 { exists, values, indices, .. } = &given.vertex_normal;
    exists.then(|| set(given, "", values, indices, triple))
}

fn set<T, const N: usize>(
    given: &ufbx::Mesh,
    name: &str,
    values: &[T],
    indices: &[u32],
    convert: impl Fn(&T) -> [f32; N],
) -> Set<N> {
    let value = |index: &u32| values.get(*index as usize).map_or([0.0; N], &convert);
    Set::per_corner(name, at_corners(given, indices, value))
}

pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

fn triple(value: &ufbx::Vec3) -> [f32; 3] {
    [value.x as f32, value.y as f32, value.z as f32]
}
