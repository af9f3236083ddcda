//! Stanford PLY, ASCII and binary in either byte order: one object.

use glam::DAffine3;

use super::cursor::{Cursor, Scalar};
use super::{Reading, text};
use crate::Format;
use crate::holder::Holder;
use crate::mesh::{Mesh, Set};
use crate::scene::{Node, Scene};

/// A vertex's properties, each with its spellings.
const FIELDS: [&[&str]; 12] = [
    &["x"],
    &["y"],
    &["z"],
    &["nx"],
    &["ny"],
    &["nz"],
    &["s", "u", "texture_u"],
    &["t", "v", "texture_v"],
    &["red", "diffuse_red"],
    &["green", "diffuse_green"],
    &["blue", "diffuse_blue"],
    &["alpha"],
];
const FIRST_COLOR: usize = 8;

#[derive(Clone, Copy)]
enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

struct Element<'a> {
    name: &'a [u8],
    rows: u64,
    properties: Vec<Property>,
}

enum Property {
    Value { scalar: Scalar, field: Option<usize> },
    List { length: Scalar, item: Scalar, holds_corners: bool },
}

struct Body<'a> {
    encoding: Encoding,
    cursor: Cursor<'a>,
}

pub(super) fn read(bytes: &[u8]) -> Reading<Scene> {
    let (elements, mut body) = header(bytes)?;
    let vertices = elements.iter().find(|element| element.name == b"vertex");
    let vertices = vertices.ok_or("its header has no `vertex` element")?.rows;
    let mut mesh = Mesh::default();
    // Rows without properties take no room, so nothing else would bound their number.
    for element in elements.iter().filter(|e| !e.properties.is_empty() || e.name == b"vertex") {
        for row in 1..=element.rows {
            read_row(element, &mut body, vertices, &mut mesh).map_err(|reason| {
                format!("{} {row} of {}: {reason}", text::quoted(element.name), element.rows)
            })?;
        }
    }
    let mut scene = Scene::new(Holder::of(Format::Ply), DAffine3::IDENTITY);
    scene.add_object(Node::default(), mesh);
    Ok(scene)
}

fn header(bytes: &[u8]) -> Reading<(Vec<Element<'_>>, Body<'_>)> {
    if text::words(bytes).next() != Some(b"ply") {
        return Err("it does not begin with `ply`".into());
    }
    let mut cursor = Cursor::new(bytes);
    let mut encoding = None;
    let mut elements: Vec<Element> = Vec::new();
    loop {
        let end = cursor.rest().iter().position(|byte| *byte == b'\n');
        let line = cursor.take(end.ok_or("it is cut off: its header has no end")? as u64 + 1)?;
        match text::words(line).take(6).collect::<Vec<_>>()[..] {
            [b"format", b"ascii", _] => encoding = Some(Encoding::Ascii),
            [b"format", b"binary_little_endian", _] => encoding = Some(Encoding::LittleEndian),
            [b"format", b"binary_big_endian", _] => encoding = Some(Encoding::BigEndian),
            [b"element", name, rows] => {
                let rows = text::number(Some(rows))?;
                elements.push(Element { name, rows, properties: Vec::new() });
            }
            [b"property", ref words @ ..] => {
                let element = elements.last_mut().ok_or("a property comes before any element")?;
                element.properties.push(property(words)?);
            }
            [b"end_header"] => {
                let encoding = encoding.ok_or("its header names no known format")?;
                return Ok((elements, Body { encoding, cursor }));
            }
            _ => {}
        }
    }
}

fn property(words: &[&[u8]]) -> Reading<Property> {
    match *words {
        [b"list", length, item, name] => Ok(Property::List {
            length: scalar(length)?,
            item: scalar(item)?,
            holds_corners: matches!(name, b"vertex_indices" | b"vertex_index"),
        }),
        [kind, name] => Ok(Property::Value {
            scalar: scalar(kind)?,
            field: FIELDS.iter().position(|it| it.iter().any(|it| it.as_bytes() == name)),
        }),
        _ => Err("a property in its header is malformed".into()),
    }
}

fn scalar(name: &[u8]) -> Reading<Scalar> {
    Ok(match name {
        b"char" | b"int8" => Scalar::Signed(1),
        b"short" | b"int16" => Scalar::Signed(2),
        b"int" | b"int32" => Scalar::Signed(4),
        b"uchar" | b"uint8" => Scalar::Unsigned(1),
        b"ushort" | b"uint16" => Scalar::Unsigned(2),
        b"uint" | b"uint32" => Scalar::Unsigned(4),
        b"float" | b"float32" => Scalar::Float,
        b"double" | b"float64" => Scalar::Double,
        _ => return Err(format!("{} is not a PLY type", text::quoted(name))),
    })
}

fn read_row(element: &Element, body: &mut Body, vertices: u64, mesh: &mut Mesh) -> Reading<()> {
    let is_strip = element.name == b"tristrips";
    let is_surface = is_strip || element.name == b"face";
    let mut fields = [None; FIELDS.len()];
    let mut has_corners = false;
    for property in &element.properties {
        match *property {
            Property::Value { scalar, field } => {
                let value = body.next(scalar)?;
                if let Some(field) = field {
                    let full = if field < FIRST_COLOR { 1.0 } else { scalar.full() };
                    fields[field] = Some((value / full) as f32);
                }
            }
            Property::List { length, item, holds_corners } => {
                has_corners |= holds_corners;
                let mut run = Vec::new();
                for _ in 0..body.next(length)? as u64 {
                    let index = body.next(item)?;
                    if !(is_surface && holds_corners) || (is_strip && index == -1.0) {
                        add_faces(mesh, &mut run, is_strip);
                    } else if (0.0..vertices as f64).contains(&index) {
                        run.push(index as u32);
                    } else {
                        return Err(format!("there is no vertex {index}"));
                    }
                }
                add_faces(mesh, &mut run, is_strip);
            }
        }
    }
    match (element.name, fields) {
        (b"vertex", [Some(x), Some(y), Some(z), nx, ny, nz, u, v, red, green, blue, alpha]) => {
            mesh.positions.push([x, y, z]);
            add_value(&mut mesh.normals, [nx, ny, nz]);
            add_value(&mut mesh.uvs, [u, v]);
            add_value(&mut mesh.colors, [red, green, blue, alpha.or(Some(1.0))]);
            Ok(())
        }
        (b"vertex", _) => Err("it lacks `x`, `y` or `z`".into()),
        _ if is_surface && !has_corners => Err("it lacks `vertex_indices`".into()),
        _ => Ok(()),
    }
}

fn add_faces(mesh: &mut Mesh, run: &mut Vec<u32>, is_strip: bool) {
    if is_strip {
        for (at, &[a, b, c]) in run.array_windows().enumerate() {
            mesh.corners.extend(if at % 2 == 0 { [a, b, c] } else { [b, a, c] });
            mesh.end_face(0);
        }
    } else if run.len() >= 3 {
        mesh.corners.extend(&*run);
        mesh.end_face(0);
    }
    run.clear();
}

fn add_value<const N: usize>(sets: &mut Vec<Set<N>>, value: [Option<f32>; N]) {
    if value.iter().all(Option::is_some) {
        sets.resize_with(1, || Set::per_vertex(Vec::new()));
        sets[0].values.push(value.map(Option::unwrap_or_default));
    }
}

impl Body<'_> {
    fn next(&mut self, scalar: Scalar) -> Reading<f64> {
        let bits = match self.encoding {
            Encoding::LittleEndian => self.cursor.little_endian(scalar.width())?,
            Encoding::BigEndian => self.cursor.big_endian(scalar.width())?,
            Encoding::Ascii => {
                let rest = self.cursor.rest().trim_ascii_start();
                let word = text::words(rest).next();
                self.cursor = Cursor::new(&rest[word.map_or(0, <[u8]>::len)..]);
                return text::number(word);
            }
        };
        Ok(scalar.decode(bits))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Format::Ply;
    use super::super::testing::*;

    const POINTS: [[i16; 3]; 5] = [[0, 0, 0], [1, 0, 0], [1, 2, -3], [0, 2, 0], [0, 0, 0]];

    fn header(encoding: &str) -> String {
        format!(
            "ply\nformat {encoding} 1.0\ncomment end_header\nelement vertex 5\n\
             property float x\nproperty double y\nproperty short z\nproperty uchar red\n\
             element face 1\nproperty list uchar int vertex_indices\nend_header\n"
        )
    }

    fn ascii() -> String {
        let rows = POINTS.map(|[x, y, z]| format!("{x} {y} {z} 255\n"));
        format!("{}{}4 0 1 2 3\n", header("ascii"), rows.concat())
    }

    fn binary(order: &str) -> Vec<u8> {
        let mut bytes = header(&format!("binary_{order}_endian")).into_bytes();
        let mut put = |little: &[u8]| match order {
            "big" => bytes.extend(little.iter().rev()),
            _ => bytes.extend(little),
        };
        for [x, y, z] in POINTS {
            put(&f32::from(x).to_le_bytes());
            put(&f64::from(y).to_le_bytes());
            put(&z.to_le_bytes());
            put(&[255]);
        }
        put(&[4]);
        (0..4_i32).for_each(|corner| put(&corner.to_le_bytes()));
        bytes
    }

    #[test]
    fn every_encoding_gives_the_same_counts() {
        for bytes in [ascii().into_bytes(), binary("little"), binary("big")] {
            assert_eq!(counts(&bytes, Ply), [1, 1, 4, 2]);
            assert_eq!(bounds(&bytes, Ply), [[0., 0., -3.], [1., 2., 0.]]);
            notices_every_cut(&bytes, Ply);
            survives_mutation(&bytes, Ply);
        }
        reads_alike_from_windows(&ascii(), Ply);
    }

    #[test]
    fn only_the_vertices_of_faces_count() {
        assert_eq!(counts(ascii().replace("4 0 1 2 3", "3 0 1 3"), Ply), [1, 1, 3, 1]);
        assert_eq!(counts(ascii().replace("4 0 1 2 3", "2 0 1"), Ply), [1, 1, 0, 0]);
    }

    #[test]
    fn a_strip_restarts_at_minus_one() {
        let strips =
            ascii().replace("face", "tristrips").replace("4 0 1 2 3", "8 0 1 2 3 -1 0 1 2");
        assert_eq!(counts(strips, Ply), [1, 1, 4, 3]);
    }

    #[test]
    fn what_follows_the_last_element_is_not_read() {
        assert_eq!(read(ascii() + "\n# scanned 2019\0", Ply).unwrap(), read(ascii(), Ply).unwrap());
    }

    #[test]
    fn a_header_that_disagrees_with_the_body_is_refused() {
        let with = |from, to| ascii().replace(from, to);
        refused(with("vertex 5", "vertex 99999999999999"), Ply, "cut off");
        refused(with("4 0 1 2 3", "4 0 1 2 5"), Ply, "`face` 1 of 1: there is no vertex 5");
        refused(with("short z", "short w"), Ply, "lacks `x`, `y` or `z`");
        refused(with("vertex_indices", "corners"), Ply, "lacks `vertex_indices`");
        let idle = with("element face", "element idle 99999999999999\nelement face");
        assert_eq!(counts(idle, Ply), [1, 1, 4, 2]);
    }
}
