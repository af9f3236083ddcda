//! A USD mesh's control cage, with its primvars, subsets, skin and blend shapes.

use super::values::{At, numbers, words};
use crate::Reading;
use crate::mesh::{Influence, Mesh, Morph, Set};

pub(super) fn read(at: &At, is_whole: bool) -> Reading<Mesh> {
    let (sizes, vertices) = (at.integers("faceVertexCounts"), at.integers("faceVertexIndices"));
    if sizes.iter().map(|it| u64::from(*it)).sum::<u64>() != vertices.len() as u64 {
        return Err("its faces do not fit its indices".into());
    }
    let mut slots = vec![0; sizes.len()];
    for (slot, subset) in (1..).zip(subsets(at)).filter(|_| is_whole) {
        subset
            .integers("indices")
            .into_iter()
            .for_each(|face| slots.get_mut(face as usize).into_iter().for_each(|it| *it = slot));
    }
    let (mut mesh, mut start) = (Mesh { positions: at.tuples("points"), ..Mesh::default() }, 0);
    // The face and the corner that the file has for each of our corners.
    let mut origins = Vec::new();
    for (face, size) in sizes.iter().enumerate() {
        let span = start..start + *size as usize;
        start = span.end;
        if *size >= 3 {
            mesh.corners.extend(&vertices[span.clone()]);
            origins.extend(span.filter(|_| is_whole).map(|corner| [face, corner]));
            mesh.end_face(slots[face]);
        }
    }
    add_deformers(at, &mut mesh);
    if is_whole {
        add_primvars(at, &mut mesh, &origins);
    }
    mesh.check()?;
    if at.is("orientation", "leftHanded") {
        mesh.turn_over();
    }
    Ok(mesh)
}

/// Those that have a material. Each is a slot, after the mesh's own.
pub(super) fn subsets(at: &At) -> impl Iterator<Item = At> {
    let children =
        at.prim.children().unwrap_or_default().into_iter().map(|prim| At { prim, time: at.time });
    children.filter(|it| it.kind() == "GeomSubset" && !it.targets("material:binding").is_empty())
}

fn stated(at: &At, name: &str, key: &str) -> Option<openusd::sdf::Value> {
    at.attribute(name).get_metadata(key).ok().flatten()
}

fn interpolation(at: &At, name: &str) -> String {
    let usual = if name == "normals" { "vertex" } else { "constant" };
    stated(at, name, "interpolation").and_then(|it| words(it).pop()).unwrap_or(usual.into())
}

fn add_primvars(at: &At, mesh: &mut Mesh, origins: &[[usize; 2]]) {
    let names = at.prim.property_names().unwrap_or_default();
    let mut names = Vec::from_iter(
        names.iter().map(ToString::to_string).filter(|it| it.starts_with("primvars:")),
    );
    names.sort_by_key(|name| name != "primvars:st");
    mesh.normals.extend(
        ["primvars:normals", "normals"]
            .iter()
            .find_map(|name| set(at, name, at.tuples(name), mesh, origins)),
    );
    for name in &names {
        let kind = at
            .attribute(name)
            .type_name()
            .ok()
            .flatten()
            .map(|it| it.to_string())
            .unwrap_or_default();
        if kind.starts_with("texCoord2") || (kind == "float2[]" && name == "primvars:st") {
            mesh.uvs.extend(set(at, name, at.tuples(name), mesh, origins));
        } else if kind.starts_with("color3") {
            let colors = at.tuples(name).into_iter().map(|[r, g, b]| [r, g, b, 1.0]);
            mesh.colors.extend(set(at, name, colors.collect(), mesh, origins));
        } else if kind.starts_with("color4") {
            mesh.colors.extend(set(at, name, at.tuples(name), mesh, origins));
        }
    }
}

/// There is none for a constant, or where the values do not fit.
fn set<const N: usize>(
    at: &At,
    name: &str,
    values: Vec<[f32; N]>,
    mesh: &Mesh,
    origins: &[[usize; 2]],
) -> Option<Set<N>> {
    let (indices, how) = (at.integers(&format!("{name}:indices")), interpolation(at, name));
    let value = |([face, corner], vertex): (&[usize; 2], &u32)| {
        let element = match &*how {
            "faceVarying" => *corner,
            "uniform" => *face,
            "vertex" | "varying" => *vertex as usize,
            _ => return None,
        };
        values
            .get(if indices.is_empty() { element } else { *indices.get(element)? as usize })
            .copied()
    };
    let values = origins.iter().zip(&mesh.corners).map(value).collect::<Option<_>>()?;
    Some(Set::per_corner(name.trim_start_matches("primvars:"), values))
}

fn add_deformers(at: &At, mesh: &mut Mesh) {
    const JOINTS: &str = "primvars:skel:jointIndices";
    let pairs = Vec::from_iter(
        at.integers(JOINTS).into_iter().zip(at.numbers("primvars:skel:jointWeights")),
    );
    let each = stated(at, JOINTS, "elementSize")
        .and_then(|it| numbers(it).pop())
        .map_or(1, |it| it as usize)
        .max(1);
    // A rigid skin states its few joints once for all.
    let rows = if interpolation(at, JOINTS) == "constant" && each <= 16 {
        usize::MAX
    } else {
        pairs.len() / each
    };
    for (vertex, row) in (0..mesh.positions.len() as u32).zip(pairs.chunks(each).cycle().take(rows))
    {
        let row = row.iter().filter(|(_, weight)| *weight > 0.0);
        mesh.influences.extend(row.map(|&(joint, weight)| Influence {
            vertex,
            joint,
            weight: weight as f32,
        }));
    }
    for (name, shape) in
        at.words("skel:blendShapes").into_iter().zip(at.targets("skel:blendShapeTargets"))
    {
        let (offsets, mut vertices) = (shape.tuples("offsets"), shape.integers("pointIndices"));
        if vertices.is_empty() {
            vertices.extend(0..offsets.len() as u32);
        }
        let offsets = vertices.into_iter().zip(offsets).filter(|(_, offset)| *offset != [0.0; 3]);
        mesh.morphs.push(Morph { name, offsets: offsets.collect() });
    }
}
