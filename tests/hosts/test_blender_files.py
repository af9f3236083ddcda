"""What Blender's saves and exports leave on disk."""

import json

import pytest
from blender_support import running


@pytest.fixture(scope="module", params=["headless", "module"])
def blender(request, tmp_path_factory):
    with running(request.param, tmp_path_factory.mktemp("blender")) as client:
        yield client


def test_a_save_keeps_all_that_was_not_edited(blender, tmp_path):
    kit, shot = str(tmp_path / "kit.blend"), str(tmp_path / "shot.blend")
    blender.fresh("cube('Part', collection('Kit', in_scene=True))")
    blender.call("scene.save", file_path=kit)
    absent_add_on = "bpy.context.scene.__setitem__('studio', {'shot': 7})"
    script = "bpy.data.texts.new('tool.py').write('pass')"
    blender.fresh(f"placed(linked({kit!r})), {absent_add_on}, {script}, busy('OBJECT')")
    blender.call("scene.save", file_path=shot)

    def reopened():
        blender.call("scene.open", file_path=shot, discard_unsaved=True)
        return blender.scenes("data()")

    before = reopened()
    blender.call("mesh.create_cube", name="zz")
    blender.call("scene.save")
    reopened()
    blender.scenes(
        "bpy.data.batch_remove([bpy.data.objects['zz'], bpy.data.meshes['zz']])"
    )
    blender.scenes("bpy.context.view_layer.update()")
    assert blender.scenes("data()") == before
    assert blender.scenes("bpy.context.scene['studio']['shot']") == 7


def test_a_save_refuses_what_it_must_not_replace(blender, tmp_path):
    shot = tmp_path / "shot.blend"
    blender.fresh("cube('Crate')")
    blender.call("scene.save", file_path=str(shot))
    shot.chmod(0o444)
    assert "read-only" in blender.refused("scene.save")
    assert "folder" in blender.refused("scene.save", file_path=str(tmp_path))


def test_a_files_code_does_not_run(blender, tmp_path):
    mark, shot = tmp_path / "ran", str(tmp_path / "shot.blend")
    blender.fresh(f"with_code({str(mark)!r})")
    blender.call("scene.save", file_path=shot)
    mark.unlink(missing_ok=True)
    blender.call("scene.open", file_path=shot)
    blender.call("io.export_fbx", file_path=str(tmp_path / "a.fbx"))
    blender.call("view.render", width=16, height=16)
    assert not mark.exists()


def test_an_export_leaves_the_artists_picture_alone(blender, tmp_path):
    skin, hero = tmp_path / "skin.png", tmp_path / "hero.gltf"
    skin.write_text("painted")
    blender.fresh("textured(cube('Hero'), 'skin')")
    for _ in range(2):
        result = blender.call("io.export_file", file_path=str(hero), overwrite=True)
    assert skin.read_text() == "painted"
    (image,) = json.loads(hero.read_text())["images"]
    assert image["uri"] == "hero_files/skin.png"
    assert str(tmp_path / image["uri"]) in result["side_files"]
    assert blender.inspect(hero)["vertex_count"] == 8


def test_the_bridge_tells_whose_document_is_open(blender, tmp_path):
    blender.fresh()
    blender.call("scene.save", file_path=str(tmp_path / "shot.blend"))
    paths = [str(tmp_path / "shot.blend")]
    assert blender.ask("documents")["result"] == {"open": paths, "by_person": paths}
