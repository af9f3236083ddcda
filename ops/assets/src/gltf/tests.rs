use std::fs;

use base64::Engine;
use serde_json::{Value, json};

use crate::Format::{Glb, Gltf};
use crate::inspect;
use crate::testing::*;

/// Six positions of which four differ, six indices, and four bytes for joints and weights.
fn buffer() -> Vec<u8> {
    let points =
        [[0., 0., 0.], [1., 0., 0.], [1., 2., 0.], [0., 0., 0.], [1., 2., 0.], [0., 2., 3.]];
    let mut bytes: Vec<u8> =
        points.as_flattened().iter().flat_map(|v: &f32| v.to_le_bytes()).collect();
    bytes.extend([0, 1, 2, 3, 4, 5, 0, 0]);
    bytes.extend([255, 0, 0, 0].repeat(6));
    bytes
}

/// A quad in two primitives, placed twice, and a node that is in no scene.
fn scene() -> Value {
    let half = |indices| json!({"attributes": {"POSITION": 0}, "indices": indices});
    json!({
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 104}],
        "bufferViews": [{"buffer": 0, "byteLength": 104}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6},
            {"bufferView": 0, "byteOffset": 72, "componentType": 5121, "type": "SCALAR", "count": 3},
            {"bufferView": 0, "byteOffset": 75, "componentType": 5121, "type": "SCALAR", "count": 3},
            {"componentType": 5121, "type": "VEC4", "count": 6},
            {"bufferView": 0, "byteOffset": 80, "componentType": 5121, "normalized": true, "type": "VEC4", "count": 6},
        ],
        "meshes": [{"primitives": [half(1), half(2)], "extras": "any value"}],
        "nodes": [{"mesh": 0}, {"children": [2], "translation": [5, 0, 0]}, {"mesh": 0}, {"mesh": 0}],
        "scenes": [{"nodes": [0, 1]}],
    })
}

fn glb(json: &Value) -> Vec<u8> {
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let chunk =
        |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let chunks =
        [chunk(b"JSON", &text), chunk(b"BIN\0", &buffer()), chunk(b"MORE", b"    ")].concat();
    [b"glTF\x02\0\0\0", &(chunks.len() as u32 + 12).to_le_bytes()[..], &chunks].concat()
}

fn edited(edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut json = scene();
    edit(&mut json);
    glb(&json)
}

fn with_uri(uri: &str) -> String {
    let mut json = scene();
    json["buffers"][0]["uri"] = uri.into();
    format!("{json:#}")
}

fn embedded() -> String {
    let data = base64::engine::general_purpose::STANDARD.encode(buffer());
    with_uri(&format!("data:application/octet-stream;base64,{data}"))
}

#[test]
fn only_the_vertices_of_faces_count() {
    let with_line = edited(|json| json["meshes"][0]["primitives"][1]["mode"] = 3.into());
    assert_eq!(counts(&with_line, Glb), [2, 3, 6, 2]);
    assert_eq!(bounds(&with_line, Glb), [[0., 0., 0.], [6., 0., 2.]]);
}

#[test]
fn primitives_make_one_mesh_that_counts_at_each_node() {
    for (bytes, format) in [(glb(&scene()), Glb), (embedded().into_bytes(), Gltf)] {
        assert_eq!(counts(&bytes, format), [2, 3, 8, 4]);
        assert_eq!(bounds(&bytes, format), [[0., -3., 0.], [6., 0., 2.]]);
        assert_eq!(read(&bytes, format).unwrap().extra["raw_vertex_count"], 12);
        notices_every_cut(&bytes, format);
        survives_mutation(&bytes, format);
    }
    reads_alike_from_windows(&embedded(), Gltf);
}

#[test]
fn the_scene_chooses_the_nodes() {
    assert_eq!(counts(edited(|json| json["scenes"] = json!([])), Glb), [3, 4, 12, 6]);
    assert_eq!(counts(edited(|json| json["scenes"] = json!([{}])), Glb), [0; 4]);
    let second = edited(|json| {
        json["scenes"] = json!([{}, {"nodes": [3]}]);
        json["scene"] = json!(1);
    });
    assert_eq!(counts(second, Glb), [1, 1, 4, 2]);
}

#[test]
fn transforms_compose() {
    let bytes = edited(|json| {
        json["scenes"][0]["nodes"] = json!([1]);
        json["nodes"][1]["rotation"] = json!([0, 0, 1, 0]);
        json["nodes"][2]["matrix"] = json!([2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 10, 0, 1]);
    });
    assert_eq!(bounds(bytes, Glb), [[3., -3., -12.], [5., 0., -10.]]);
}

#[test]
fn a_skin_follows_its_joints_and_belongs_to_them() {
    let bytes = edited(|json| {
        json["nodes"][0]["skin"] = json!(0);
        json["nodes"][0]["translation"] = json!([100, 0, 0]);
        json["nodes"][2] = json!({});
        json["skins"] = json!([{"joints": [1, 2]}]);
        for half in 0..2 {
            let attributes = json!({"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4});
            json["meshes"][0]["primitives"][half]["attributes"] = attributes;
        }
    });
    assert_eq!(counts(&bytes, Glb), [1, 2, 4, 2]);
    assert_eq!(bounds(&bytes, Glb), [[5., -3., 0.], [6., 0., 2.]]);
    survives_mutation(&bytes, Glb);
}

#[test]
fn morph_weights_move_the_box() {
    let bytes = edited(|json| {
        json["meshes"][0]["primitives"][1]["targets"] = json!([{"POSITION": 0}]);
        json["nodes"][0]["weights"] = json!([0.5]);
    });
    assert_eq!(bounds(bytes, Glb), [[0., -4.5, 0.], [6., 0., 3.]]);
}

#[test]
fn gpu_instances_are_placements() {
    let copies = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let bytes = edited(|json| json["nodes"][0]["extensions"] = copies);
    assert_eq!(counts(&bytes, Glb), [2, 3, 28, 14]);
    assert_eq!(bounds(&bytes, Glb), [[0., -6., 0.], [6., 0., 4.]]);
}

#[test]
fn sparse_values_replace_zeros() {
    let bytes = edited(|json| {
        json["accessors"][0] = json!({"componentType": 5126, "type": "VEC3", "count": 6, "sparse": {
            "count": 1,
            "indices": {"bufferView": 0, "byteOffset": 73, "componentType": 5121},
            "values": {"bufferView": 0, "byteOffset": 60},
        }});
    });
    assert_eq!(counts(&bytes, Glb), [2, 3, 4, 4]);
    assert_eq!(bounds(&bytes, Glb), [[0., -3., 0.], [5., 0., 2.]]);
    survives_mutation(&bytes, Glb);
}

#[test]
fn a_long_chain_of_nodes_needs_no_stack() {
    let mut nodes: Vec<Value> = (1..50_000).map(|next| json!({"children": [next]})).collect();
    nodes.push(json!({"mesh": 0}));
    assert_eq!(counts(edited(|json| json["nodes"] = nodes.into()), Glb), [1, 50_000, 4, 2]);
}

#[test]
fn what_cannot_be_counted_is_refused() {
    let draco = json!({"KHR_draco_mesh_compression": {"bufferView": 0}});
    refused(
        edited(|json| json["meshes"][0]["primitives"][0]["extensions"] = draco),
        Glb,
        "Draco data is corrupt",
    );
    refused(
        edited(|json| json["extensionsRequired"] = json!(["EXT_unheard_of"])),
        Glb,
        "EXT_unheard_of",
    );
    for (pointer, value, words) in [
        ("/nodes/2", json!({"children": [1]}), "cycle"),
        ("/nodes/0", json!({"children": [2]}), "two parents"),
        ("/nodes/0/mesh", json!(7), "mesh 7, which does not exist"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9"),
        ("/accessors/0/count", json!(u64::MAX), "more than the file holds"),
        ("/accessors/0/count", json!(9), "more than its buffer holds"),
        ("/accessors/1/count", json!(2), "has 2 corners"),
        ("/accessors/0/count", json!(5), "element 5"),
        ("/buffers/0/byteLength", json!(105), "104 of 105 bytes"),
        ("/asset/version", json!("1.0"), "not glTF 2"),
    ] {
        refused(edited(|json| *json.pointer_mut(pointer).unwrap() = value), Glb, words);
    }
}

#[test]
fn buffers_come_only_from_relative_paths() {
    let folder = tempfile::tempdir().unwrap();
    let (model, data) = (folder.path().join("a.gltf"), folder.path().join("my data.bin"));
    fs::write(&model, with_uri("my%20data.bin")).unwrap();
    let message = inspect(&model, Gltf).unwrap_err().to_string();
    assert!(message.contains("`my%20data.bin`: there is no such file"), "{message}");
    fs::write(&data, buffer()).unwrap();
    assert_eq!(inspect(&model, Gltf).unwrap().vertex_count, 8);
    let absolute = data.to_str().unwrap();
    for uri in [absolute.to_owned(), format!("file://{absolute}")] {
        refused(with_uri(&uri), Gltf, "only relative paths");
    }
}
