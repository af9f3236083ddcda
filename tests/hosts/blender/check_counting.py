"""Check runtime.blender_assets on the samples that export_samples.py wrote.

Run inside Blender with `-- RUNTIME_PARENT_DIR SAMPLES_DIR`. In the GUI the checks run
from a timer, as a bridge's calls do, and Blender then exits.
"""

import importlib
import math
import os
import sys
import tempfile
import traceback
from pathlib import Path

import bpy
import numpy

RUNTIME_PARENT, SAMPLES = map(Path, sys.argv[sys.argv.index("--") + 1 :])
sys.path.insert(0, str(RUNTIME_PARENT))
blender = importlib.import_module("dcc_skills_runtime.blender_assets")
OperationError = importlib.import_module("dcc_skills_runtime.errors").OperationError

FORMATS = ["fbx", "glb", "gltf", "obj", "stl", "ply"]
if bpy.app.build_options.usd and (SAMPLES / "cube.usd").exists():
    FORMATS.append("usd")
if bpy.app.build_options.alembic and (SAMPLES / "cube.abc").exists():
    FORMATS.append("abc")

UNIT_BOX = (-1, -1, -1, 1, 1, 1)
# (top-level objects, all objects), vertices, triangles, box
EXPECTED = {
    "sphere": ((1, 1), 482, 960, UNIT_BOX),
    "sphere_smooth": ((1, 1), 482, 960, UNIT_BOX),
    "cube": ((1, 1), 8, 12, UNIT_BOX),
    "nested": ((1, 3), 490, 972, (2, 1, 2, 4, 3, 8)),
    "instanced": ((3, 3), 24, 36, (-1, -1, -1, 7, 1, 1)),
    "subdivided": ((1, 1), 26, 48, [0.8395 * side for side in UNIT_BOX]),
    "rigged": ((1, 2), 8, 12, (-1, 1, 0, 1, 3, 2)),
    "camera_light": ((3, 3), 8, 12, UNIT_BOX),
    "two_materials": ((1, 1), 8, 12, UNIT_BOX),
}
# Where a format drops or adds objects by design.
OBJECTS_AFTER = {
    "nested.obj": (2, 2),
    "rigged.obj": (1, 1),
    "camera_light.obj": (1, 1),
    "camera_light.glb": (1, 1),
    "camera_light.gltf": (1, 1),
    "nested.usd": (1, 4),
    "rigged.usd": (1, 3),
}


def verify(path, file_format=None):
    with blender.scratch_scene() as scene:
        blender.import_file(str(path), file_format or path.suffix[1:])
        return blender.scene_stats(scene)


def expect(label, stats, objects, vertices, triangles, box):
    extra = stats.extra
    counts = (stats.object_count, extra["total_object_count"])
    found = (counts, stats.vertex_count, extra["triangle_count"], stats.has_mesh)
    assert found == (objects, vertices, triangles, triangles > 0), (label, stats)
    corners = extra["bounding_box"]["min"] + extra["bounding_box"]["max"]
    assert all(abs(a - b) < 1e-4 for a, b in zip(corners, box)), (label, stats)


def expect_error(path, file_format, words, code="operation_failed"):
    try:
        stats = verify(path, file_format)
    except OperationError as error:
        assert words in str(error) and error.operation_code == code, (
            path,
            error,
            error.operation_code,
        )
    else:
        raise AssertionError(f"{path} gave {stats}")


def document():
    context, scene = bpy.context, bpy.context.scene
    names = [p.identifier for p in bpy.data.bl_rna.properties if p.type == "COLLECTION"]
    return {
        **{n: [(b.name, b.as_pointer()) for b in getattr(bpy.data, n)] for n in names},
        "current": (scene.name, context.view_layer.name, context.mode),
        "active": context.view_layer.objects.active,
        "states": [(o.name, o.select_get(), o.mode) for o in scene.objects],
        "time": (scene.frame_current, scene.frame_end, scene.render.fps),
        "units": scene.unit_settings.scale_length,
        "views": [(v.camera, v.region_3d.view_perspective) for v in viewports()],
        "numpy.bool": vars(numpy).get("bool"),
    }


def viewports():
    areas = bpy.context.window_manager.windows[0].screen.areas
    return [area.spaces[0] for area in areas if area.type == "VIEW_3D"]


def check_samples():
    for name, (objects, *rest) in EXPECTED.items():
        for file_format in FORMATS:
            label = f"{name}.{file_format}"
            merged = file_format in ("stl", "ply")
            counts = (1, 1) if merged else OBJECTS_AFTER.get(label, objects)
            expect(label, verify(SAMPLES / label), counts, *rest)
    extra = verify(SAMPLES / "sphere.glb").extra
    assert extra["raw_vertex_count"] == 1984, extra
    assert sorted(extra) == [
        "bounding_box",
        "counted_by",
        "method",
        "raw_vertex_count",
        "total_object_count",
        "triangle_count",
    ]


def check_errors():
    with tempfile.TemporaryDirectory() as folder:
        for file_format in FORMATS:
            path = Path(folder, f"bad.{file_format}")
            expect_error(path, file_format, "No such file")
            whole = (SAMPLES / f"sphere.{file_format}").read_bytes()
            cases = [
                (b"", "is empty"),
                (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
                (b"Dear diary,\nthis is no model.\n" * 9, "corrupt"),
                (bytes(range(256)) * 4, "corrupt"),
            ]
            # OBJ has neither a length nor an end mark.
            if file_format != "obj":
                cases.append((whole[: len(whole) // 2], "corrupt"))
            if file_format in ("stl", "ply", "abc"):
                cases.append((whole[:-9], "cut off"))
            for content, words in cases:
                path.write_bytes(content)
                expect_error(path, file_format, words)
    expect_error(SAMPLES / "cube.fbx", "max", "no importer", "unsupported")
    if not bpy.app.build_options.usd:
        expect_error(SAMPLES / "cube.fbx", "usd", "no importer", "unsupported")


def check_live_objects():
    with blender.scratch_scene() as scene:
        empty = blender.scene_stats(scene)
        assert (empty.object_count, empty.vertex_count, empty.has_mesh) == (0, 0, False)
        assert "bounding_box" not in empty.extra

        bpy.ops.mesh.primitive_cube_add(rotation=(0, 0, math.pi / 4))
        cube = bpy.context.view_layer.objects.active
        turned = (-1.41421, -1.41421, -1, 1.41421, 1.41421, 1)
        cube.hide_set(True)
        expect("hidden", blender.scene_stats(scene), (1, 1), 8, 12, turned)
        cube.hide_set(False)

        cube.rotation_euler.z = 0
        cube.modifiers.new("Array", "ARRAY").relative_offset_displace.x = 2
        row = (-1, -1, -1, 5, 1, 1)
        expect("modifier", blender.object_stats([cube]), (1, 1), 16, 24, row)
        cube.modifiers.clear()
        # Blender 3.4 can leave a shape key behind when its mesh is removed.
        cube.shape_key_add()

        source = bpy.data.collections.new("Source")
        source.objects.link(cube)
        scene.collection.objects.unlink(cube)
        for z in (0, 10):
            holder = bpy.data.objects.new("Holder", None)
            holder.instance_type, holder.instance_collection = "COLLECTION", source
            holder.location.z = z
            scene.collection.objects.link(holder)
        upper = (-1, -1, 9, 1, 1, 11)
        expect("one instance", blender.object_stats([holder]), (1, 1), 8, 12, upper)
        scene.unit_settings.scale_length = 0.5
        both = (-0.5, -0.5, -0.5, 0.5, 0.5, 5.5)
        expect("instances", blender.scene_stats(scene), (2, 2), 16, 24, both)


def set_mode(mode):
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        bpy.ops.object.mode_set(mode=mode)


def main():
    scene = bpy.context.scene
    scene.frame_current, scene.render.fps = 17, 50
    scene.unit_settings.scale_length = 2
    bpy.context.window_manager.windows[0].view_layer = scene.view_layers.new("Second")
    cube = bpy.context.view_layer.objects.active = bpy.data.objects["Cube"]
    cube.select_set(True)
    bpy.data.materials.new("Unused")
    for viewport in viewports():
        viewport.region_3d.view_perspective = "CAMERA"

    for mode in ("OBJECT", "SCULPT", "EDIT"):
        set_mode(mode)
        if mode == "EDIT":
            with bpy.context.temp_override(
                window=bpy.context.window_manager.windows[0]
            ):
                bpy.ops.mesh.subdivide()
        before = document()
        for check in (check_samples, check_errors, check_live_objects):
            check()
            changed = {
                k: (before[k], v) for k, v in document().items() if v != before[k]
            }
            assert not changed, (mode, check.__name__, changed)
    doubled = [2 * side for side in UNIT_BOX]
    expect("pending edit", blender.object_stats([cube]), (1, 1), 26, 48, doubled)
    set_mode("OBJECT")
    assert len(cube.data.vertices) == 26
    print("counting checks passed", flush=True)


def main_from_timer():
    # Blender ignores an error in a timer, and has no way to quit with a status.
    try:
        main()
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


if bpy.app.background:
    main()
else:
    bpy.app.timers.register(main_from_timer, first_interval=1)
