//! FBX, binary and ASCII, through ufbx.

use std::collections::hash_map::{Entry, HashMap};

use ufbx::{AllocatorOpts, ErrorType, LoadOpts};

use super::cursor::Cursor;
use super::tally::{Node, Shape, Tally};
use super::transform::Transform;
use super::{Reading, text};
use crate::Counts;

pub(super) const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary  \0";

/// Arrays are deflated, so a small file can ask for far more than it holds.
const MEMORY_PER_FILE_BYTE: usize = 128;
const MEMORY_FLOOR: usize = 64 << 20;

pub(super) fn count(bytes: &[u8]) -> Reading<Counts> {
    // ufbx stops at the last section that it needs, and takes a missing one for empty.
    match bytes.strip_prefix(BINARY_MAGIC) {
        Some(rest) => check_binary(rest, bytes.len() as u64)?,
        None => check_ascii(bytes)?,
    }
    let scene = load(bytes)?;
    let upright = upright(scene.settings.axes);
    let mut tally = Tally::default();
    let mut shapes = HashMap::new();
    for node in scene.nodes.iter().filter(|node| !node.is_root && !is_built_in(node)) {
        let top_level = node.node_depth == 1;
        tally.add_node(&Node {
            top_level,
            is_bone: node.bone.is_some(),
            has_mesh: node.mesh.is_some(),
            follows_skeleton: top_level && follows_skeleton(node),
        });
        let Some(mesh) = &node.mesh else { continue };
        let shape = match shapes.entry(mesh.element.element_id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(shape(mesh)?),
        };
        let m = &node.geometry_to_world;
        let to_world = if mesh.skinned_is_local {
            Transform([
                [m.m00, m.m01, m.m02, m.m03],
                [m.m10, m.m11, m.m12, m.m13],
                [m.m20, m.m21, m.m22, m.m23],
            ])
        } else {
            Transform::IDENTITY
        };
        tally.place(shape, &upright.after(&to_world))?;
    }
    Ok(tally.finish("ufbx", "Top-level nodes, with a skeleton and its skins as one"))
}

fn load(bytes: &[u8]) -> Reading<ufbx::SceneRoot> {
    let memory_limit =
        bytes.len().saturating_mul(MEMORY_PER_FILE_BYTE).saturating_add(MEMORY_FLOOR);
    let allocator = || AllocatorOpts { memory_limit, ..AllocatorOpts::default() };
    let options = LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: true,
        ignore_embedded: true,
        skip_mesh_parts: true,
        evaluate_skinning: true,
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
fn upright(axes: ufbx::CoordinateAxes) -> Transform {
    if ufbx::coordinate_axes_valid(axes) || axes.up == ufbx::CoordinateAxis::PositiveZ {
        Transform::IDENTITY
    } else {
        Transform::Y_UP_TO_Z_UP
    }
}

fn shape(mesh: &ufbx::Mesh) -> Reading<Shape> {
    let mut shape = Shape::default();
    shape.triangles = mesh.num_triangles as u64;
    let mut on_face = vec![false; mesh.vertices.len()];
    for face in mesh.faces.iter().filter(|face| face.num_indices >= 3) {
        let corners = mesh.vertex_indices.get(face.index_begin as usize..).unwrap_or_default();
        for &vertex in corners.iter().take(face.num_indices as usize) {
            *on_face.get_mut(vertex as usize).ok_or("a face has a vertex that is missing")? = true;
        }
    }
    for (index, stored) in mesh.vertices.iter().enumerate() {
        if !on_face[index] {
            shape.add_loose([stored.x, stored.y, stored.z])?;
            continue;
        }
        let posed = mesh.skinned_position.values.get(index).unwrap_or(stored);
        shape.add_posed([stored.x, stored.y, stored.z], [posed.x, posed.y, posed.z])?;
    }
    Ok(shape)
}

/// The viewport cameras that MotionBuilder and older SDKs write into a file. Importers drop them.
fn is_built_in(node: &ufbx::Node) -> bool {
    const VIEWS: [&str; 7] = ["Perspective", "Front", "Back", "Right", "Left", "Top", "Bottom"];
    let name = &*node.element.name;
    let is_view = name.strip_prefix("Producer ").is_some_and(|view| VIEWS.contains(&view));
    (is_view || name == "Camera Switcher") && node.mesh.is_none() && node.children.is_empty()
}

fn follows_skeleton(node: &ufbx::Node) -> bool {
    let skin = node.mesh.as_ref().and_then(|mesh| mesh.skin_deformers.first());
    let bone = skin.and_then(|skin| skin.clusters.first()?.bone_node.as_deref());
    bone.is_some_and(|bone| {
        let mut ancestors = std::iter::successors(Some(bone), |node| node.parent.as_deref());
        bone.bone.is_some()
            && ancestors.all(|other| other.element.element_id != node.element.element_id)
    })
}

/// Each top-level record says where it ends, and one that ends at zero closes the file.
fn check_binary(after_magic: &[u8], file_length: u64) -> Reading<()> {
    let mut file = Cursor::new(after_magic);
    let read = match file.take(2)? {
        [_, 0] => Cursor::little_endian,
        _ => Cursor::big_endian,
    };
    let width = if read(&mut file, 4)? >= 7500 { 8 } else { 4 };
    loop {
        let end = read(&mut file, width)?;
        if end == 0 {
            return Ok(());
        }
        let position = file_length - file.rest().len() as u64;
        file.take(end.checked_sub(position).ok_or("a record ends before it begins")?)?;
    }
}

fn check_ascii(text: &[u8]) -> Reading<()> {
    let mut depth = 0_i64;
    let (mut has_header, mut has_last_section) = (false, false);
    let mut last_section = "Connections";
    let mut in_string = false;
    for (_, line) in text::lines(text) {
        has_header |= line.starts_with(b"FBXHeaderExtension:");
        // Before version 6, each model names its children, and the takes follow the models.
        if let Some(version) = line.strip_prefix(b"FBXVersion:")
            && text::number(text::words(version).next()).is_ok_and(|version: u32| version < 6000)
        {
            last_section = "Takes";
        }
        let name = line.strip_prefix(last_section.as_bytes());
        let opens_last_section = depth == 0 && name.is_some_and(|rest| rest.starts_with(b":"));
        for byte in line {
            match byte {
                b'"' => in_string = !in_string,
                _ if in_string => {}
                b';' => break,
                b'{' => {
                    depth += 1;
                    has_last_section |= opens_last_section;
                }
                b'}' => depth -= 1,
                _ => {}
            }
        }
    }
    if !has_header {
        Err("it has no FBX header".into())
    } else if depth != 0 {
        Err("it is cut off or corrupt: its braces do not match".into())
    } else if !has_last_section {
        Err(format!("it is cut off: it has no `{last_section}` section"))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::Format::Fbx;
    use super::super::testing::*;

    /// In centimetres with Y up: a quad placed twice, once of them under a moved null.
    const ASCII: &str = r#"; FBX 7.4.0 project file {
FBXHeaderExtension: {
    FBXVersion: 7400
}
GlobalSettings: {
    Properties70: {
        P: "UpAxis", "int", "Integer", "", 1
        P: "UnitScaleFactor", "double", "Number", "", 1
    }
}
Objects: {
    Geometry: 1, "Geometry::{quad", "Mesh" {
        Vertices: *15 {
            a: 0,0,0,100,0,0,100,200,0,0,200,300,0,0,0
        }
        PolygonVertexIndex: *4 {
            a: 0,1,2,-4
        }
    }
    Model: 2, "Model::A", "Mesh" {
    }
    Model: 3, "Model::B", "Mesh" {
    }
    Model: 4, "Model::Holder", "Null" {
        Properties70: {
            P: "Lcl Translation", "Lcl Translation", "", "A", 500,0,0
        }
    }
}
Connections: {
    C: "OO",2,0
    C: "OO",4,0
    C: "OO",3,4
    C: "OO",1,2
    C: "OO",1,3
}
"#;

    #[test]
    fn motionbuilders_own_cameras_are_not_objects() {
        let with = |name: &str| {
            let camera = format!("Objects: {{\nModel: 9, \"Model::{name}\", \"Camera\" {{\n}}");
            counts(ASCII.replace("Objects: {", &camera), Fbx)[0]
        };
        assert_eq!(["Producer Top", "Camera Switcher", "Producer Desk"].map(with), [2, 2, 3]);
    }

    #[test]
    fn version_5_needs_no_connections() {
        let old = r#"; FBX 5.8.0 project file
FBXHeaderExtension: {
    FBXVersion: 5800
}
Model: "Model::Fin" {
    Vertices: 0,0,0,1,0,0,0,1,0
    Normals: 0,0,1,0,0,1,0,0,1
    MaterialAssignation: "AllSame"
    Materials: 0
    PolygonVertexIndex: 0,1,-3
}
Takes: {
}
"#;
        assert_eq!(counts(old, Fbx), [1, 1, 3, 1]);
        refused(old.split("Takes").next().unwrap(), Fbx, "no `Takes` section");
    }

    enum Item {
        Open(&'static str, Vec<Vec<u8>>),
        Close,
    }

    fn binary(claimed_values: u32) -> Vec<u8> {
        use Item::{Close, Open};
        let id = |id: i64| [b"L", &id.to_le_bytes()[..]].concat();
        let string = |s: &str| [b"S", &(s.len() as u32).to_le_bytes()[..], s.as_bytes()].concat();
        let array = |kind: &[u8], count: u32, data: Vec<u8>| {
            let sizes = [count, 0, data.len() as u32].map(u32::to_le_bytes);
            vec![[kind, sizes.as_flattened(), &data].concat()]
        };
        let points = [0., 0., 0., 1., 0., 0., 0., 1., 0.].map(f64::to_le_bytes).concat();
        let corners = [0, 1, -3].map(i32::to_le_bytes).concat();
        #[rustfmt::skip]
        let items = [
            Open("FBXHeaderExtension", vec![]), Close,
            Open("Objects", vec![]),
                Open("Geometry", vec![id(1), string("\0\x01Geometry"), string("Mesh")]),
                    Open("Vertices", array(b"d", claimed_values, points)), Close,
                    Open("PolygonVertexIndex", array(b"i", 3, corners)), Close,
                Close,
                Open("Model", vec![id(2), string("A\0\x01Model"), string("Mesh")]), Close,
            Close,
            Open("Connections", vec![]),
                Open("C", vec![string("OO"), id(2), id(0)]), Close,
                Open("C", vec![string("OO"), id(1), id(2)]), Close,
            Close,
        ];
        let mut bytes = [super::BINARY_MAGIC, b"\x1A\0", &7400_u32.to_le_bytes()].concat();
        let mut starts = Vec::new();
        for item in items {
            if let Open(name, values) = item {
                starts.push(bytes.len());
                let sizes = [0, values.len() as u32, values.concat().len() as u32];
                bytes.extend(sizes.map(u32::to_le_bytes).concat());
                bytes.extend([&[name.len() as u8], name.as_bytes(), &values.concat()].concat());
            } else {
                bytes.extend([0; 13]);
                let end = bytes.len() as u32;
                bytes[starts.pop().unwrap()..][..4].copy_from_slice(&end.to_le_bytes());
            }
        }
        bytes.extend([0; 13]);
        bytes
    }

    #[test]
    fn a_mesh_counts_at_each_node_in_metres_with_z_up() {
        assert_eq!(counts(ASCII, Fbx), [2, 3, 8, 4]);
        assert_eq!(bounds(ASCII, Fbx), [[0., -3., 0.], [6., 0., 2.]]);
        let axes =
            "P: \"FrontAxis\", \"int\", \"\", \"\", 2\nP: \"CoordAxis\", \"int\", \"\", \"\", 0\n";
        let stated = ASCII.replace("P: \"Unit", &format!("{axes}P: \"Unit"));
        assert_eq!(bounds(stated, Fbx), bounds(ASCII, Fbx));
        assert_eq!(counts(binary(9), Fbx), [1, 1, 3, 1]);
        reads_alike_from_windows(ASCII, Fbx);
    }

    #[test]
    fn only_the_vertices_of_faces_count() {
        let triangle = ASCII.replace("*4", "*3").replace("0,1,2,-4", "0,1,-3");
        assert_eq!(counts(&triangle, Fbx), [2, 3, 6, 2]);
        assert_eq!(bounds(&triangle, Fbx), [[0., 0., 0.], [6., 0., 2.]]);
        assert_eq!(counts(ASCII.replace("0,1,2,-4", "0,-2,2,-4"), Fbx), [2, 3, 0, 0]);
    }

    #[test]
    fn a_skin_belongs_to_its_skeleton() {
        let objects = r#"Objects: {
            Model: 5, "Model::Bone", "LimbNode" {
            }
            NodeAttribute: 6, "NodeAttribute::", "LimbNode" {
            }
            Deformer: 7, "Deformer::", "Skin" {
            }
            Deformer: 8, "SubDeformer::", "Cluster" {
            }"#;
        let links = ["5,4", "6,5", "7,1", "8,7", "5,8"].map(|ids| format!("\nC: \"OO\",{ids}"));
        let rigged = ASCII
            .replace("Objects: {", objects)
            .replace("Connections: {", &format!("Connections: {{{}", links.concat()));
        assert_eq!(counts(rigged, Fbx), [1, 3, 8, 4]);
    }

    #[test]
    fn damage_is_refused() {
        refused(ASCII.replace("\"OO\",4,0", "\"OO\",4,3"), Fbx, "Cyclic");
        refused(ASCII.replace(",0,200,300,0,0,0", ""), Fbx, "corrupt");
        refused(binary(900_000_000), Fbx, "corrupt");
        for bytes in [ASCII.into(), binary(9)] {
            notices_every_cut(&bytes, Fbx);
            survives_mutation(&bytes, Fbx);
        }
    }
}
