"""Blender's counts and errors are true."""

import math

import pytest
import support
from blender_support import running

KINDS = [
    "geometry_nodes",
    "nodes_on_a_curve",
    "collection_instances",
    "nodes_in_a_collection_instance",
    "vertex_instances",
    "particles",
    "text_curve_and_metaball",
]


@pytest.fixture(scope="module", params=["headless", "module"])
def blender(request, tmp_path_factory):
    with running(request.param, tmp_path_factory.mktemp("blender")) as client:
        yield client


def measures(stats):
    box = stats["extra"].get("bounding_box", {"min": [0] * 3, "max": [0] * 3})
    return stats["extra"]["triangle_count"], box["min"] + box["max"]


@pytest.mark.parametrize("kind", KINDS)
def test_an_exports_result_describes_its_file(blender, kind, tmp_path):
    formats = ["fbx", "glb", "obj", "stl", "ply"]
    formats += ["usd", "abc"] * blender.scenes("bpy.app.build_options.usd")
    wrong = {}
    for extension in formats:
        blender.fresh(f"{kind}()")
        path = str(tmp_path / f"a.{extension}")
        shown = blender.call("scene.stats")
        said = blender.call("io.export_file", file_path=path)["stats"]
        held = blender.inspect(path)
        if extension in ("usd", "abc"):
            blender.fresh()
            held = blender.call("io.import_file", file_path=path)["stats"]
        (triangles, box), (in_file, file_box) = measures(said), measures(held)
        assert triangles == measures(shown)[0], "nothing that is shown is left out"
        counts = [each["vertex_count"] for each in (said, held)]
        if (
            triangles != in_file
            or math.dist(box, file_box) > 1e-3
            or len({*counts}) > 1
        ):
            wrong[extension] = counts, triangles, in_file, math.dist(box, file_box)
    assert not wrong


@pytest.mark.parametrize(
    "hide",
    [
        "[obj.hide_set(True) for obj in bpy.data.collections['Store'].objects]",
        "[setattr(obj, 'hide_viewport', True) for obj in bpy.context.scene.objects]",
        "setattr(bpy.data.collections['Store'], 'hide_viewport', True)",
        "setattr(bpy.context.view_layer.layer_collection.children[0], 'exclude', True)",
    ],
    ids=["hidden", "disabled", "collection-disabled", "excluded"],
)
def test_stats_count_what_is_not_shown(blender, hide):
    blender.fresh("hideable()")
    shown = blender.call("scene.stats")
    blender.fresh(f"hideable(), {hide}")
    assert blender.call("scene.stats") == shown


def test_a_missing_library_is_named(blender, tmp_path):
    kit, shot = tmp_path / "kit.blend", str(tmp_path / "shot.blend")
    blender.fresh("cube('Part', collection('Kit', in_scene=True))")
    blender.call("scene.save", file_path=str(kit))
    blender.fresh(f"placed(linked({str(kit)!r})), cube('Own')")
    blender.call("scene.save", file_path=shot)
    kit.unlink()
    blender.call("scene.open", file_path=shot)
    assert "kit.blend" in blender.call("scene.stats")["extra"]["missing_linked_data"][0]
    target = str(tmp_path / "a.glb")
    assert "kit.blend" in blender.refused("io.export_file", file_path=target)
    blender.call("io.export_file", file_path=target, objects=["Own"])


def test_an_export_names_a_missing_material(blender, tmp_path):
    kit, shot = tmp_path / "kit.blend", str(tmp_path / "shot.blend")
    blender.fresh("cube('Part').data.materials.append(bpy.data.materials.new('Ink'))")
    blender.call("scene.save", file_path=str(kit))
    blender.fresh(
        f"cube('Own').data.materials.append(linked({str(kit)!r}, 'materials'))"
    )
    blender.call("scene.save", file_path=shot)
    kit.unlink()
    blender.call("scene.open", file_path=shot)
    for name in ("a.fbx", "a.glb", "a.obj"):
        try:
            done = blender.call("io.export_file", file_path=str(tmp_path / name))
        except support.Refused as error:
            assert blender.session["version"].startswith("5.")
            assert "'Ink' from" in error.message and not (tmp_path / name).exists()
        else:
            assert done["stats"]["vertex_count"] == 8
            assert "kit.blend" in done["stats"]["extra"]["missing_linked_data"][0]


def test_a_sound_file_that_cannot_be_read_is_not_called_corrupt(blender, tmp_path):
    gltf = tmp_path / "a.gltf"
    wanted = '["VENDOR_new_thing"]'
    gltf.write_text(
        '{"asset": {"version": "2.0"}, '
        f'"extensionsUsed": {wanted}, "extensionsRequired": {wanted}}}'
    )
    said = blender.refused("io.import_file", "unsupported", file_path=str(gltf))
    assert "VENDOR_new_thing" in said and "corrupt" not in said

    fbx = tmp_path / "a.fbx"
    fbx.write_bytes(support.big_endian_fbx())
    try:
        blender.call("io.import_file", file_path=str(fbx))
    except support.Refused as error:
        assert blender.session["version"].startswith("3."), "later ones read it"
        assert "big-endian" in error.message and error.code == "unsupported"
