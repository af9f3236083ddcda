//! `dcc-skills inspect`.

use std::process::Command;

use serde_json::json;

use crate::support::{Project, run};

const TRIANGLE: &str = "o Triangle\nv 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";

#[test]
fn it_prints_a_table_or_the_scene_stats() {
    let project = Project::empty();
    project.write("a.OBJ", TRIANGLE);
    project
        .cli("inspect a.OBJ")
        .ok()
        .says("a.OBJ  1        3         yes   1          2.000 x 0.000 x 3.000 m");
    let stats: dcc_ops::SceneStats =
        serde_json::from_value(project.cli("inspect a.OBJ --json").ok().json()).unwrap();
    assert_eq!((stats.object_count, stats.vertex_count, stats.has_mesh), (1, 3, true));
}

#[test]
fn a_bad_file_is_named_and_the_others_are_still_counted() {
    let project = Project::empty();
    for (name, text) in [
        ("good.obj", TRIANGLE),
        ("empty.fbx", ""),
        ("other.glb", TRIANGLE),
        ("scene.blend", "BLENDER"),
    ] {
        project.write(name, text);
    }
    let ran = project
        .cli("inspect empty.fbx other.glb missing.stl scene.blend good.obj")
        .exits(1)
        .says("good.obj  1");
    ran.says("empty.fbx as fbx")
        .says("other.glb as glb")
        .says("no such file")
        .says("cannot tell the format of scene.blend");
}

fn check_exports(blender: fn(&Project, &str) -> Command) {
    let project = Project::empty();
    run(blender(&project, "hosts/blender/export_samples.py").arg(&project.root)).ok();
    let counts = |file: &str| {
        let stats = project.cli(&format!("inspect --json {file}")).ok().json();
        let extra = &stats["extra"];
        json!([
            stats["object_count"],
            extra["total_object_count"],
            stats["vertex_count"],
            extra["triangle_count"]
        ])
    };
    let scenes = [
        ("sphere", [1, 1, 482, 960]),
        ("sphere_smooth", [1, 1, 482, 960]),
        ("cube", [1, 1, 8, 12]),
        ("nested", [1, 3, 490, 972]),
        ("instanced", [3, 3, 24, 36]),
        ("subdivided", [1, 1, 26, 48]),
    ];
    for (scene, expected) in scenes {
        for format in ["fbx", "glb", "gltf"] {
            assert_eq!(counts(&format!("{scene}.{format}")), json!(expected), "{scene}.{format}");
        }
    }
    assert_eq!(project.cli("inspect --json sphere.glb").json()["extra"]["raw_vertex_count"], 1984);
    for format in ["fbx", "glb", "gltf", "obj", "stl", "ply"] {
        assert_eq!(counts(&format!("sphere.{format}")), json!([1, 1, 482, 960]), "{format}");
        let whole = std::fs::read(project.path(&format!("sphere.{format}"))).unwrap();
        project.write(&format!("cut.{format}"), &whole[..whole.len() / 10]);
        // An OBJ has no mark of its end.
        if format != "obj" {
            project.cli(&format!("inspect cut.{format}")).exits(1).says("cannot read");
        }
    }
}

#[test]
#[ignore = "needs Blender"]
fn files_that_blender_exported_give_the_known_counts() {
    check_exports(Project::blender);
}

#[test]
#[ignore = "needs the bpy module"]
fn files_that_the_bpy_module_exported_give_the_known_counts() {
    check_exports(Project::bpy);
}
