"""Export and import."""

import math
import os
from pathlib import Path
from unittest import mock

import bpy

from .support import (
    FORMATS,
    box,
    call,
    census,
    check,
    cube,
    empty,
    files,
    near,
    refused,
    selection,
)


@check
def each_format_survives_a_round_trip():
    for unit in 1, 0.01:
        for extension in FORMATS:
            bpy.context.scene.unit_settings.scale_length = unit
            call("mesh.create_sphere", name="Ball", location=[1, 2, 3])
            crate = cube("Crate", location=[1, 2, 7])
            crate.modifiers.new("Array", "ARRAY").relative_offset_displace[0] = 2
            call("object.set_parent", name="Crate", parent="Ball")
            cube("Unwanted", location=[50, 0, 0])
            params = {"file_path": f"{unit} é/it's.{extension}", "objects": ["Ball"]}
            sent = call("io.export_file", **params)["stats"]
            read = []
            for reader_unit in 1, 0.01:
                bpy.context.scene.unit_settings.scale_length = reader_unit
                read.append(call("io.import_file", file_path=params["file_path"]))
            for stats in sent, *(each["stats"] for each in read):
                assert stats["vertex_count"] == 498, (extension, stats)
                assert stats["object_count"] == 1 or extension == "obj", extension
                assert math.dist(box(stats), (0, 1, 2, 6, 3, 8)) < 1e-3, (
                    params,
                    stats,
                )
            bpy.data.batch_remove(list(bpy.data.objects))


@check
def an_export_shows_hidden_objects_and_hides_them_again():
    shown, eye, disabled, parked = map(cube, ["Shown", "Eye", "Disabled", "Parked"])
    store = bpy.data.collections.new("Store")
    bpy.context.scene.collection.children.link(store)
    bpy.context.scene.collection.objects.unlink(parked)
    store.objects.link(parked)
    bpy.context.view_layer.layer_collection.children["Store"].exclude = True
    eye.hide_set(True)
    disabled.hide_viewport = shown.hide_select = True
    before = census()
    call("io.export_fbx", file_path="visible.fbx")
    for extension in FORMATS:
        names = ["Eye", "Disabled", "Parked"]
        call("io.export_file", file_path=f"named.{extension}", objects=names)
    assert census() == before and selection() == (set(), None)
    assert eye.hide_get() and disabled.hide_viewport and shown.hide_select
    assert parked.users_collection == (store,)
    assert call("io.import_file", file_path="visible.fbx")["objects"] == ["Shown.001"]
    for extension in FORMATS:
        stats = call("io.import_file", file_path=f"named.{extension}")["stats"]
        assert stats["extra"]["triangle_count"] >= 12, extension
        assert stats["vertex_count"] == 24 or extension in ("stl", "ply"), extension


@check
def an_export_takes_the_rig_and_the_parents_that_it_needs():
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        bpy.ops.object.armature_add()
    rig, skin = bpy.context.view_layer.objects.active, cube("Skin")
    skin.vertex_groups.new(name=rig.pose.bones[0].name).add(range(8), 1.0, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = rig
    rig.hide_viewport = True
    for extension in "fbx", "glb":
        for objects in None, ["Skin"]:
            path = f"{bool(objects)}.{extension}"
            call("io.export_file", file_path=path, objects=objects)
            assert (b"Cluster" if extension == "fbx" else b'"skins"') in files()[path]
    assert rig.hide_viewport

    top, link, leaf = cube("Top"), empty("Link"), cube("Leaf")
    top.parent, link.parent, leaf.parent = empty("Shelf"), top, link
    bpy.context.view_layer.update()
    for obj in skin, link, top.parent:
        obj.hide_set(True)
    stats = call("io.export_fbx", file_path="chain.fbx")["stats"]
    assert (stats["object_count"], stats["extra"]["total_object_count"]) == (1, 3)


@check
def files_are_replaced_only_on_request():
    refused("io.export_fbx", "no visible object", file_path="a.fbx")
    cube("Crate")
    for name in "a.fbx", "a.mtl":
        Path(name).write_text("theirs")
    Path("b.obj").mkdir()
    before = files()
    refused("io.export_fbx", "a.fbx exists", file_path="a.fbx")
    refused("io.export_file", "folder", file_path="b.obj", overwrite=True)
    refused("io.export_file", ".fbx", "unsupported", file_path="a.doc")
    refused("io.export_fbx", ".fbx", "invalid_params", file_path="a.obj")
    refused("io.export_fbx", "cannot write", file_path="a.fbx/b.fbx")
    assert files() == before

    def replace(source, place, real=os.replace):
        if Path(place).suffix == ".obj":
            raise PermissionError("in use")
        real(source, place)

    with mock.patch("os.replace", replace):
        refused("io.export_file", "in use", file_path="a.obj", overwrite=True)
    with mock.patch("io_scene_fbx.encode_bin.write", side_effect=OSError("disk full")):
        refused("io.export_fbx", "disk full", file_path="a.fbx", overwrite=True)
    assert files() == before
    written = call("io.export_file", file_path="a.obj", overwrite=True)
    assert written["side_files"] == [str(Path("a_files/a.mtl").resolve())]
    assert files()["a.mtl"] == b"theirs" and b"mtllib a_files/a.mtl" in files()["a.obj"]
    call("io.export_file", file_path="LOUD.GLB")
    assert files().keys() - before.keys() == {
        "a.obj",
        "a_files",
        ".a.obj.side-files",
        "LOUD.GLB",
    }


@check
def an_import_carries_keys_and_keeps_the_timeline():
    scene = bpy.context.scene
    cube("Crate")
    call("animation.set_key", name="Crate", frame=1, location=[0, 0, 0])
    call("animation.set_key", name="Crate", frame=20, location=[5, 0, 0])
    call("io.export_fbx", file_path="a.fbx")
    scene.render.fps = 60
    (name,) = call("io.import_file", file_path="a.fbx")["objects"]
    assert scene.render.fps == 60
    scene.frame_set(200)
    near(bpy.data.objects[name].location, (5, 0, 0))
    scene.unit_settings.scale_length = 0.01
    (name,) = call("io.import_file", file_path="a.fbx")["objects"]
    scene.frame_set(201)
    root = bpy.data.objects[name]
    near((root.children or [root])[0].matrix_world.translation, (500, 0, 0), 0.01)
    count = len(bpy.data.objects)
    Path("cut.fbx").write_bytes(files()["a.fbx"][:2000])
    refused("io.import_file", "cannot import", file_path="cut.fbx")
    refused("io.import_file", "cannot import", file_path="missing.glb")
    assert len(bpy.data.objects) == count
