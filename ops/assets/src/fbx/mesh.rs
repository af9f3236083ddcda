//! An FBX mesh, with its sets, its skin and its blend shapes.

use crate::mesh::{Influence, Mesh, Morph, Set};

pub(super) fn read(given: &ufbx::Mesh, is_whole: bool) -> Mesh {
    let mut mesh =
        Mesh { positions: given.vertices.iter().map(triple).collect(), ..Mesh::default() };
    let faces = || given.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3);
    let span = |face: &ufbx::Face| {
        face.index_begin as usize..(face.index_begin + face.num_indices) as usize
    };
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
    let corners = || faces().flat_map(|(_, face)| span(face));
    if given.vertex_normal.exists {
        let normals = corners().map(|at| triple(&given.vertex_normal[at]));
        mesh.normals.push(Set::per_corner("", normals.collect()));
    }
    for set in given.uv_sets.iter().filter(|set| set.vertex_uv.exists) {
        let uvs = corners().map(|at| set.vertex_uv[at]).map(|uv| [uv.x as f32, uv.y as f32]);
        mesh.uvs.push(Set::per_corner(&set.name, uvs.collect()));
    }
    for set in given.color_sets.iter().filter(|set| set.vertex_color.exists) {
        let colors = corners().map(|at| set.vertex_color[at]);
        let colors = colors.map(|it| [it.x, it.y, it.z, it.w].map(|value| value as f32));
        mesh.colors.push(Set::per_corner(&set.name, colors.collect()));
    }
    mesh
}

pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

fn triple(value: &ufbx::Vec3) -> [f32; 3] {
    [value.x as f32, value.y as f32, value.z as f32]
}
