use crate::Format::Fbx;
use crate::testing::*;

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
