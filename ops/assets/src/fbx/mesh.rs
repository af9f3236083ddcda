//! An FBX mesh, with its sets, its skin and its blend shapes.

use crate::mesh::{Influence, Mesh, Morph, Set};

pub(super) fn read(given: &ufbx::Mesh, is_whole: bool) -> Mesh {
    let mut mesh =
        Mesh { positions: given.vertices.iter().map(triple).collect(), ..Mesh::default() };
    let faces = || given.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3);
    let span = |face: &ufbx::Face| {
        face.index_begin as usize..(face.index_begin + face.num_indices) as usize
    };
    mesh.corners.reserve(given.num_indices);
    mesh.faces.reserve(given.num_faces);
    for (index, face) in faces() {
        mesh.corners.extend(given.vertex_indices.get(span(face)).unwrap_or_default());
        mesh.end_face(given.face_material.get(index).copied().unwrap_or_default());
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
    // Lines and points have corners too, which are left out.
    let has_lines = mesh.corners.len() < given.num_indices;
    let kept = has_lines.then(|| Vec::from_iter(faces().flat_map(|(_, face)| span(face))));
    if let ufbx::VertexVec3 { exists: true, values, indices, .. } = &given.vertex_normal {
        mesh.normals.push(set("", values, indices, &kept, triple));
    }
    for it in given.uv_sets.iter().filter(|set| set.vertex_uv.exists) {
        let pair = |uv: &ufbx::Vec2| [uv.x as f32, uv.y as f32];
        mesh.uvs.push(set(&it.name, &it.vertex_uv.values, &it.vertex_uv.indices, &kept, pair));
    }
    for it in given.color_sets.iter().filter(|set| set.vertex_color.exists) {
        let rgba = |it: &ufbx::Vec4| [it.x as f32, it.y as f32, it.z as f32, it.w as f32];
        mesh.colors.push(set(
            &it.name,
            &it.vertex_color.values,
            &it.vertex_color.indices,
            &kept,
            rgba,
        ));
    }
    mesh
}

fn set<T, const N: usize>(
    name: &str,
    values: &[T],
    indices: &[u32],
    kept: &Option<Vec<usize>>,
    convert: impl Fn(&T) -> [f32; N],
) -> Set<N> {
    let value = |index: &u32| values.get(*index as usize).map_or([0.0; N], &convert);
    Set::per_corner(
        name,
        match kept {
            Some(kept) => kept.iter().filter_map(|at| indices.get(*at)).map(value).collect(),
            None => indices.iter().map(value).collect(),
        },
    )
}

pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

fn triple(value: &ufbx::Vec3) -> [f32; 3] {
    [value.x as f32, value.y as f32, value.z as f32]
}
