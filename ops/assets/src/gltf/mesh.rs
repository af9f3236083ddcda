//! Gathers the primitives of a glTF mesh into one.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use serde_json::Value;

use super::accessor::Accessor;
use super::document::{Document, item};
use crate::Reading;
use crate::mesh::{Influence, Mesh, Morph, Set};
use crate::scene::{Node, Scene};

const UNUSED: u32 = u32::MAX;

/// Adds the mesh to the scene, and gives a node that places it. Each primitive is a slot.
pub(super) fn add(
    document: &Document,
    index: usize,
    is_whole: bool,
    scene: &mut Scene,
) -> Reading<Node> {
    let given = item(&document.root.meshes, index, "mesh")?;
    document.spend(given.primitives.len())?;
    let (mut mesh, mut slot) = (Mesh::default(), 0);
    // Primitives may share their vertices, or use only a part of a common pool.
    let targets =
        |it: &Primitive| Vec::from_iter(it.targets.iter().flatten().map(|it| it.positions));
    let shares =
        |a: &Primitive, b: &Primitive| a.attributes == b.attributes && targets(a) == targets(b);
    for primitives in given.primitives.chunk_by(shares) {
        mesh.append(part(document, primitives, slot, is_whole)?);
        slot += primitives.len() as u32;
    }
    let extras = given.extras.as_ref().and_then(|it| serde_json::from_str(it.get()).ok());
    let extras: Value = extras.unwrap_or_default();
    for (at, morph) in mesh.morphs.iter_mut().enumerate() {
        morph.name = extras["targetNames"][at].as_str().unwrap_or_default().into();
    }
    scene.meshes.push(mesh);
    let materials = given.primitives.iter().filter(|_| is_whole);
    Ok(Node {
        mesh: Some(scene.meshes.len() - 1),
        materials: materials.map(|it| Some(it.material?.value())).collect(),
        weights: given.weights.as_deref().unwrap_or_default().into(),
        ..Node::default()
    })
}

fn part(document: &Document, primitives: &[Primitive], slot: u32, is_whole: bool) -> Reading<Mesh> {
    let (mut mesh, first) = (Mesh::default(), &primitives[0]);
    let attribute = |semantic| Some(first.attributes.get(&Checked::Valid(semantic))?.value());
    let Some(source) = attribute(Semantic::Positions) else { return Ok(mesh) };
    let pool = Accessor::<3>::new(document, source)?;
    document.spend(pool.count / 8)?;
    let (mut numbers, mut used) = (vec![UNUSED; pool.count], Vec::new());
    for (slot, primitive) in (slot..).zip(primitives) {
        let indices =
            primitive.indices.map(|at| Accessor::<1>::new(document, at.value())).transpose()?;
        let count = indices.as_ref().map_or(pool.count, |indices| indices.count);
        document.spend(count)?;
        let mut run =
            indices.map_or_else(|| Ok((0..count as u32).collect()), |it| it.integers())?;
        for corner in &mut run {
            let vertex = *corner as usize;
            if numbers.get(vertex).is_none_or(|number| *number == UNUSED) {
                mesh.positions.push(pool.singles(vertex)?);
                numbers[vertex] = used.len() as u32;
                used.push(vertex);
            }
            *corner = numbers[vertex];
        }
        add_faces(&mut mesh, primitive, &run, slot)?;
    }

    for target in first.targets.iter().flatten() {
        let offsets = target.positions.map(|at| gather(document, at.value(), &used)).transpose()?;
        let moved =
            (0..).zip(offsets.unwrap_or_default()).filter(|(_, offset)| *offset != [0.0; 3]);
        mesh.morphs.push(Morph { offsets: moved.collect(), ..Morph::default() });
    }
    let sets = |semantic: fn(u32) -> Semantic| (0..).map_while(move |set| attribute(semantic(set)));
    for (joints, weights) in sets(Semantic::Joints).zip(sets(Semantic::Weights)) {
        let (joints, weights) =
            (gather::<4>(document, joints, &used)?, gather::<4>(document, weights, &used)?);
        for (vertex, (joints, weights)) in (0..).zip(joints.into_iter().zip(weights)) {
            let pairs = joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0);
            mesh.influences.extend(pairs.map(|(joint, weight)| Influence {
                vertex,
                joint: joint as u32,
                weight,
            }));
        }
    }
    mesh.influences.sort_by_key(|influence| influence.vertex);
    if !is_whole {
        return Ok(mesh);
    }
    if let Some(normals) = attribute(Semantic::Normals) {
        mesh.normals.push(Set::per_vertex(gather(document, normals, &used)?));
    }
    for set in sets(Semantic::TexCoords) {
        let uvs = gather(document, set, &used)?.into_iter().map(|[u, v]| [u, 1.0 - v]);
        mesh.uvs.push(Set::per_vertex(uvs.collect()));
    }
    for set in sets(Semantic::Colors) {
        let opaque =
            |colors: Vec<_>| colors.into_iter().map(|[r, g, b]: [f32; 3]| [r, g, b, 1.0]).collect();
        let colors =
            gather(document, set, &used).map(opaque).or_else(|_| gather(document, set, &used));
        mesh.colors.push(Set::per_vertex(colors?));
    }
    Ok(mesh)
}

fn gather<const N: usize>(
    document: &Document,
    index: usize,
    used: &[usize],
) -> Reading<Vec<[f32; N]>> {
    let accessor = Accessor::new(document, index)?;
    document.spend(used.len() + 1)?;
    let mut values = Vec::with_capacity(used.len());
    used.iter().try_for_each(|vertex| accessor.singles(*vertex).map(|it| values.push(it)))?;
    Ok(values)
}

fn add_faces(mesh: &mut Mesh, primitive: &Primitive, run: &[u32], slot: u32) -> Reading<()> {
    mesh.corners.reserve(run.len());
    mesh.faces.reserve(run.len() / 3);
    let mut add = |triangle: [u32; 3]| {
        mesh.corners.extend(triangle);
        mesh.end_face(slot);
    };
    let windows = run.array_windows().copied();
    match (primitive.mode, run.as_chunks()) {
        (Checked::Valid(Mode::Triangles), (triangles, [])) => {
            triangles.iter().copied().for_each(add)
        }
        (Checked::Valid(Mode::Triangles), _) => {
            return Err(format!("a list of triangles has {} corners", run.len()));
        }
        (Checked::Valid(Mode::TriangleStrip), _) => {
            windows
                .enumerate()
                .for_each(|(at, [a, b, c])| add(if at % 2 == 0 { [a, b, c] } else { [a, c, b] }));
        }
        (Checked::Valid(Mode::TriangleFan), _) => windows.for_each(|[_, b, c]| add([b, c, run[0]])),
        (Checked::Valid(_), _) => {}
        (Checked::Invalid, _) => return Err("a primitive's mode is unknown".into()),
    }
    Ok(())
}
