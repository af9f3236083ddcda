"""Godot reads what Blender wrote, and Blender and the file readers read what Godot wrote."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

import godot_support
import pytest
import support
import yaml
from godot_support import Trial, flat

FORMATS = "fbx", "glb", "gltf"
# Top-level objects, vertices and triangles.
COUNTS = {
    "sphere": (1, 482, 960),
    "sphere_smooth": (1, 482, 960),
    "cube": (1, 8, 12),
    "nested": (1, 490, 972),
    "instanced": (3, 24, 36),
    "subdivided": (1, 26, 48),
    "rigged": (1, 8, 12),
    "two_materials": (1, 8, 12),
}
LOPSIDED = """
- {call: mesh.create_cube, params: {name: Table, size: 1, location: [4, 1, 0.5]}}
- {call: mesh.create_sphere, params: {name: Ball, radius: 0.5, location: [4, 2, 7]}}
- {call: mesh.create_cylinder, params: {name: Post, height: 3, segments: 5, location: [-2, -1, 0]}}
- {call: mesh.create_plane, params: {name: Floor, location: [0, 3, -2]}}
- {call: object.set_parent, params: {name: Ball, parent: Table}}
- {call: object.set_transform, params: {name: Table, rotation: [10, 20, 30], scale: [1, 2, 3]}}
- {call: object.duplicate, params: {name: Table}}
"""


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return godot_support.export_samples(tmp_path_factory.mktemp("samples"))


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with support.Client("godot", tmp_path_factory.mktemp("godot")).launched() as client:
        yield client


@pytest.fixture(scope="module")
def trial(host):
    made = Trial(host)
    made.write("look", "return inspect_file(value[0], value[1])")
    return made


@pytest.fixture
def godot(host):
    host.call("scene.new", discard_unsaved=True)
    return host


def counts(stats):
    triangles = stats["extra"]["triangle_count"]
    return stats["object_count"], stats["vertex_count"], triangles


def reference(client, path):
    return json.loads(client.cli("inspect", "--json", path).stdout)


def assert_agree(stats, other):
    assert counts(stats) == counts(other)
    boxes = [flat(each["extra"]["bounding_box"]) for each in (stats, other)]
    assert boxes[0] == pytest.approx(boxes[1], abs=1e-4)


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("scene", COUNTS)
def test_blenders_files_are_counted(trial, samples, scene, file_format):
    path = samples / f"{scene}.{file_format}"
    stats = trial.ask("look", value=[str(path), file_format])["result"]
    assert counts(stats) == COUNTS[scene]
    assert_agree(stats, reference(trial.client, path))
    if scene == "nested":
        assert stats["extra"]["total_object_count"] == 3
        assert flat(stats["extra"]["bounding_box"]) == pytest.approx(
            [2, 1, 2, 4, 3, 8], abs=1e-4
        )


@pytest.mark.parametrize("file_format", FORMATS)
def test_a_bad_file_is_refused_with_the_cause(trial, samples, tmp_path, file_format):
    whole = (samples / f"sphere.{file_format}").read_bytes()
    other = "glb" if file_format != "glb" else "gltf"
    cases = [
        (None, "no such file"),
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "LFS"),
        (whole[: len(whole) // 2], "cut off"),
        ((samples / f"sphere.{other}").read_bytes(), "another format"),
    ]
    for content, cause in cases:
        path = tmp_path / f"bad.{file_format}"
        if content is not None:
            path.write_bytes(content)
        error = trial.ask("look", value=[str(path), file_format])["error"]
        assert error["code"] == "operation_failed" and cause in error["message"]


def test_a_gltf_needs_its_whole_buffer(trial, samples, tmp_path):
    path = shutil.copy(samples / "nested.gltf", tmp_path)
    trial.refused("look", "operation_failed", value=[path, "gltf"])
    (tmp_path / "nested.bin").write_bytes((samples / "nested.bin").read_bytes()[:-100])
    assert "cut off" in trial.refused("look", "operation_failed", value=[path, "gltf"])


def test_a_sound_file_that_godot_cannot_read_gets_the_true_cause(
    trial, samples, tmp_path
):
    document = json.loads((samples / "cube.gltf").read_text())
    document["extensionsUsed"] = document["extensionsRequired"] = ["VENDOR_new_thing"]
    shutil.copy(samples / "cube.bin", tmp_path)
    (tmp_path / "a.gltf").write_text(json.dumps(document))
    said = trial.refused(
        "look", "operation_failed", value=[str(tmp_path / "a.gltf"), "gltf"]
    )
    assert "VENDOR_new_thing" in said and "corrupt" not in said


def test_a_root_that_is_part_of_the_file_is_counted(trial, samples, tmp_path):
    document = json.loads((samples / "cube.gltf").read_text())
    shutil.copy(samples / "cube.bin", tmp_path)
    path = tmp_path / "cube.gltf"
    path.write_text(json.dumps({**document, "extensionsUsed": ["GODOT_single_root"]}))
    assert counts(trial.call("look", value=[str(path), "gltf"])) == (1, 8, 12)


@pytest.mark.parametrize("sample", ["nested.fbx", "rigged.glb", "rigged.fbx"])
def test_a_file_imported_twice_is_saved_and_exported_whole(
    godot, samples, tmp_path, sample
):
    first, second = (
        godot.call("io.import_file", file_path=str(samples / sample)) for _ in "12"
    )
    assert second["objects"] == [first["objects"][0] + "2"]
    godot.call("scene.save", file_path=str(tmp_path / "twice"))
    godot.call("scene.open", file_path=str(tmp_path / "twice"))
    stats = godot.call("scene.stats")
    assert counts(stats) == tuple(2 * count for count in counts(first["stats"]))
    exported = godot.call("io.export_file", file_path=str(tmp_path / "twice.gltf"))
    assert_agree(exported["stats"], stats)
    assert_agree(reference(godot, exported["file_path"]), stats)
    document = json.loads(Path(exported["file_path"]).read_text())
    channels = [
        each for clip in document.get("animations", []) for each in clip["channels"]
    ]
    moved = {channel["target"]["node"] for channel in channels}
    assert len(moved) == (2 if sample.startswith("rigged") else 0)


def test_an_export_replaces_nothing_unasked(godot, tmp_path):
    path = tmp_path / "new 日本" / "it's.gltf"
    assert "no visible" in godot.refused("io.export_file", file_path=str(path))
    godot.call("mesh.create_cube")
    godot.refused(
        "io.export_file", "unsupported", file_path=str(path.with_suffix(".fbx"))
    )
    (side,) = map(Path, godot.call("io.export_file", file_path=str(path))["side_files"])
    assert "overwrite" in godot.refused("io.export_file", file_path=str(path))
    path.unlink()
    side.write_text("mine")
    for _ in range(2):
        result = godot.call("io.export_file", file_path=str(path), overwrite=True)
        assert result["side_files"] == [str(side.parent / "it's_files" / side.name)]
    assert side.read_text() == "mine"
    assert counts(reference(godot, path)) == (1, 8, 12)


def test_copies_and_constructed_shapes_are_exported_as_drawn(trial, godot, tmp_path):
    trial.change(
        "var many := MultiMeshInstance3D.new()",
        "many.position.y = 2",
        "many.multimesh = MultiMesh.new()",
        "many.multimesh.transform_format = MultiMesh.TRANSFORM_3D",
        "many.multimesh.mesh = BoxMesh.new()",
        "many.multimesh.instance_count = 2",
        "many.multimesh.buffer = [1,0,0,5, 0,1,0,0, 0,0,1,0, 1,0,0,0, 0,1,0,7, 0,0,1,3]",
        "var box := CSGBox3D.new()",
        "var notch := CSGBox3D.new()",
        "notch.operation = CSGShape3D.OPERATION_SUBTRACTION",
        "notch.position = Vector3.ONE / 2",
        "box.add_child(notch)",
        "for node in [many, box]: root.add_child(node, true)",
    )
    stats = godot.call("scene.stats")
    assert stats["vertex_count"] > 24
    assert flat(stats["extra"]["bounding_box"]) == [-0.5, -3.5, -0.5, 5.5, 0.5, 9.5]
    exported = godot.call("io.export_file", file_path=str(tmp_path / "drawn.glb"))
    assert_agree(exported["stats"], stats)
    assert_agree(reference(godot, exported["file_path"]), stats)


@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_skin_beside_its_skeleton_is_exported_with_it(
    trial, godot, samples, tmp_path, is_hidden
):
    godot.call("io.import_file", file_path=str(samples / "rigged.glb"))
    trial.change(
        'var skin: MeshInstance3D = root.find_children("*", "MeshInstance3D")[0]',
        "var skeleton: Skeleton3D = skin.get_parent()",
        "skin.reparent(root)",
        "skin.skeleton = skin.get_path_to(skeleton)",
        f"skeleton.get_parent().visible = {json.dumps(not is_hidden)}",
    )
    stats = godot.call("scene.stats")
    assert counts(stats) == (1, 8, 12)
    path = tmp_path / "rig.gltf"
    assert_agree(godot.call("io.export_file", file_path=str(path))["stats"], stats)
    assert_agree(reference(godot, path), stats)
    assert len(json.loads(path.read_text())["skins"]) == 1


def test_round_trips(tmp_path):
    pairs = {
        "into": {"producer": "blender", "verifier": "godot", "format": ["fbx", "glb"]},
        "out": {"producer": "godot", "verifier": ["blender", "files"], "format": "glb"},
    }
    steps = {"steps": yaml.safe_load(LOPSIDED)}
    trips = {
        **pairs,
        **{f"{name}_lopsided": {**pairs[name], **steps} for name in pairs},
    }
    project = {"version": 1, "name": "trips", "round_trips": trips}
    (tmp_path / "dcc-skills.yaml").write_text(json.dumps(project))
    client = support.Client("godot", tmp_path, TMPDIR=str(tmp_path))
    done = client.cli("verify", "--strict")
    assert done.returncode == 0, done.stdout + done.stderr
    assert sum(line.startswith("ok ") for line in done.stdout.splitlines()) == 8
    assert not godot_support.processes_naming(client.home)


def test_the_same_calls_make_the_same_scene_as_in_blender(godot, tmp_path):
    def build(client):
        for step in yaml.safe_load(LOPSIDED):
            client.call(step["call"], **step["params"])
        parts = [
            client.call("object.get", name=name) for name in ("Table", "Ball", "Floor")
        ]
        places = [[*each["world"].values(), each["dimensions"]] for each in parts]
        numbers = [number for place in places for part in place for number in part]
        return client.call("scene.stats"), numbers

    with support.Client("blender", tmp_path).launched() as blender:
        blender.call("scene.new", discard_unsaved=True)
        stats, numbers = build(blender)
    own_stats, own_numbers = build(godot)
    assert_agree(own_stats, stats)
    assert own_numbers == pytest.approx(numbers, abs=1e-3)
