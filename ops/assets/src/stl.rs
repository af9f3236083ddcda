//! STL, binary and ASCII: one object made of loose triangles.

use glam::DAffine3;

use super::cursor::little_endian;
use super::{Reading, text};
use crate::Format;
use crate::holder::Holder;
use crate::mesh::Mesh;
use crate::scene::{Node, Scene};

const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;

pub(super) fn read(bytes: &[u8], text: &[u8]) -> Reading<Scene> {
    let first = text::words(text).next().unwrap_or_default();
    // The size decides first, because many binary headers begin with "solid" too.
    let mesh = if is_binary(bytes) {
        binary(&bytes[HEADER_BYTES..])
    } else if first.eq_ignore_ascii_case(b"solid") && !text.contains(&0) {
        ascii(text)?
    } else if let Some(claimed) = claimed_facets(bytes) {
        let held = (bytes.len() - HEADER_BYTES) / FACET_BYTES;
        return Err(format!(
            "it is cut off or not STL: its header claims {claimed} triangles, and it holds {held}"
        ));
    } else {
        return Err("it is cut off or not STL: it is shorter than a header".into());
    };
    let mut scene = Scene::new(Holder::of(Format::Stl), DAffine3::IDENTITY);
    scene.add_object(Node::default(), mesh);
    Ok(scene)
}

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    match claimed_facets(bytes) {
        Some(0) => bytes.len() == HEADER_BYTES,
        Some(claimed) => claimed == ((bytes.len() - HEADER_BYTES) / FACET_BYTES) as u64,
        None => false,
    }
}

fn claimed_facets(bytes: &[u8]) -> Option<u64> {
    bytes.get(80..HEADER_BYTES).map(little_endian)
}

fn binary(facets: &[u8]) -> Mesh {
    let mut mesh = Mesh::default();
    for facet in facets.chunks_exact(FACET_BYTES) {
        let after_normal = facet[12..48].as_chunks::<4>().0.as_chunks::<3>().0;
        mesh.positions.extend(after_normal.iter().map(|point| point.map(f32::from_le_bytes)));
        end_facet(&mut mesh);
    }
    mesh
}

fn end_facet(mesh: &mut Mesh) {
    mesh.corners.extend(mesh.corners.len() as u32..mesh.positions.len() as u32);
    mesh.end_face(0);
}

fn ascii(text: &[u8]) -> Reading<Mesh> {
    let mut mesh = Mesh::default();
    let mut corners = 0;
    let mut closed = false;
    for (number, line) in text::lines(text) {
        let at_line = |reason| format!("line {number}: {reason}");
        let mut words = text::words(line);
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            closed = is("endsolid");
            if is("vertex") {
                mesh.positions.push(text::point(&mut words).map_err(at_line)?);
                corners += 1;
            } else if is("endfacet") && corners == 3 {
                end_facet(&mut mesh);
                corners = 0;
            } else if is("endfacet") || (closed && corners > 0) {
                return Err(at_line(format!("a facet is unfinished, with {corners} vertices")));
            } else if closed || is("solid") {
                // The rest is a name, which may hold keywords.
                break;
            }
        }
    }
    if !closed {
        return Err("it is cut off: it does not end with `endsolid`".into());
    }
    Ok(mesh)
}

#[cfg(test)]
mod tests {
    use super::super::Format::Stl;
    use super::super::testing::*;

    const QUAD: [[[f32; 3]; 3]; 2] =
        [[[0., 0., 0.], [1., 0., 0.], [1., 2., 3.]], [[-0., 0., 0.], [1., 2., 3.], [0., 2., 3.]]];

    fn ascii() -> String {
        let facets = QUAD.map(|corners| {
            let corners = corners.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
            format!("facet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\n")
        });
        format!("solid vertex test\n{}endsolid vertex test\n", facets.concat())
    }

    fn binary(claimed: u32) -> Vec<u8> {
        let mut bytes = format!("{:80}", "solid but binary").into_bytes();
        bytes.extend(claimed.to_le_bytes());
        for corners in QUAD {
            bytes.extend([0; 12]);
            bytes.extend(corners.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
            bytes.extend([0; 2]);
        }
        bytes
    }

    #[test]
    fn shared_corners_count_once() {
        for bytes in [ascii().into_bytes(), ascii().to_uppercase().into_bytes(), binary(2)] {
            assert_eq!(counts(&bytes, Stl), [1, 1, 4, 2]);
            assert_eq!(bounds(&bytes, Stl), [[0., 0., 0.], [1., 2., 3.]]);
            assert_eq!(read(&bytes, Stl).unwrap().extra["raw_vertex_count"], 6);
        }
        reads_alike_from_windows(&ascii(), Stl);
    }

    #[test]
    fn a_solid_without_facets_is_an_object_without_a_box() {
        assert_eq!(counts("solid\nendsolid\n", Stl), [1, 1, 0, 0]);
        assert!(!read([0; 84], Stl).unwrap().extra.contains_key("bounding_box"));
    }

    #[test]
    fn damage_is_refused() {
        refused(binary(u32::MAX), Stl, "claims 4294967295 triangles, and it holds 2");
        refused(binary(1), Stl, "claims 1 triangles");
        refused(ascii().replace("vertex 1 0 0\n", ""), Stl, "with 2 vertices");
        refused(ascii().replace("1 0 0", "nan 0 0"), Stl, "line 5: a vertex position is not");
        for bytes in [ascii().into_bytes(), binary(2)] {
            notices_every_cut(&bytes, Stl);
            survives_mutation(&bytes, Stl);
        }
    }
}
