"""Files, listing and selection."""

import time
from pathlib import Path

import bpy

from .support import call, check, cube, empty, files, mark_unsaved, refused, selection


@check
def unsaved_work_is_kept():
    cube("Saved")
    refused("scene.save", "never saved")
    call("scene.save", file_path="a")
    mark_unsaved(False)
    yield
    assert not call("scene.info")["unsaved_changes"]
    cube("Unsaved")
    mark_unsaved(True)
    assert call("scene.info")["unsaved_changes"]
    refused("scene.new", "discard_unsaved")
    refused("scene.open", "discard_unsaved", file_path="a.blend")
    refused("scene.open", "no file", file_path="b.blend", discard_unsaved=True)
    Path("b.blend").write_text("not a scene")
    refused("scene.open", "cannot open", file_path="b.blend", discard_unsaved=True)
    assert "Unsaved" in bpy.data.objects
    call("scene.open", file_path="a.blend", discard_unsaved=True)
    mark_unsaved(False)
    yield
    assert bpy.data.objects.keys() == ["Saved"]
    painted = bpy.data.images.new("Painted", 1, 1)
    painted.pixels = [1, 0, 0, 1]
    refused("scene.new", "image")
    bpy.data.images.remove(painted)
    call("scene.new")
    assert not bpy.data.objects and not bpy.data.filepath
    if bpy.app.background:
        bpy.app.driver_namespace.pop("dcc_skills_unsaved", None)
        cube("Unrecorded")
        refused("scene.new", "discard_unsaved")


@check
def save_replaces_only_its_own_file():
    Path("other.blend").write_text("theirs")
    refused("scene.save", "overwrite", file_path="other")
    refused("scene.save", ".blend", "invalid_params", file_path="a.fbx")
    assert files() == {"other.blend": b"theirs"}
    call("scene.save", file_path="other.blend", overwrite=True)
    call("material.create", name="Spare")
    call("scene.save", file_path="other.blend")
    cube("Later")
    saved = call("scene.save")
    Path("copy.blend").write_bytes(Path(saved["file_path"]).read_bytes())
    with bpy.data.libraries.load(str(Path("copy.blend").resolve())) as (held, _):
        assert (held.objects, held.materials) == (["Later"], ["Spare"])


@check
def open_runs_no_embedded_script():
    text = bpy.data.texts.new("start.py")
    text.write("open('ran', 'w').close()")
    text.use_module = True
    path = call("scene.save", file_path="scripted")["file_path"]
    bpy.context.preferences.filepaths.use_scripts_auto_execute = True
    bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=True)
    yield
    Path("ran").unlink()
    call("scene.open", file_path=path, discard_unsaved=True)
    bpy.context.preferences.filepaths.use_scripts_auto_execute = False
    assert "start.py" in bpy.data.texts and not Path("ran").exists()


@check
def listing_pages_and_filters():
    names = [empty(f"Prop{number:02}").name for number in reversed(range(25))]
    cube("Crate").parent = bpy.data.objects["Prop03"]
    seen, offset = [], 0
    while offset is not None:
        page = call("scene.list", offset=offset, limit=13)
        seen.append([entry["name"] for entry in page["objects"]])
        offset = page["next_offset"]
    assert seen == [["Crate", *names[:12:-1]], names[12::-1]]
    assert call("scene.list", offset=99)["objects"] == []
    assert call("scene.list", name_contains="prop1")["total"] == 10
    call("scene.select", objects=["Prop07", "Crate"])
    assert call("scene.list", selected_only=True)["total"] == 2
    crate = {"name": "Crate", "type": "mesh", "parent": "Prop03", "selected": True}
    assert call("scene.list", type="mesh")["objects"] == [crate]


@check
def listing_is_linear():
    def seconds_at(count):
        # Falling names keep Blender's own sorted insertion quick.
        for number in range(len(bpy.data.objects), count):
            empty(f"{99999 - number}")
        times = []
        for _ in range(3):
            start = time.process_time()
            page = call("scene.list", offset=count - 10)
            times.append(time.process_time() - start)
        assert len(page["objects"]) == 10
        return min(times)

    small, large = seconds_at(500), seconds_at(5000)
    assert large < 40 * small, (small, large)


@check
def selection_is_all_or_nothing():
    crate, hidden = cube("Crate"), cube("Hidden")
    hidden.hide_set(True)
    call("scene.select", objects=["Crate"])
    refused("scene.select", "hidden", objects=["Hidden"])
    refused("scene.select", "did you mean 'Crate'", objects=["crat"])
    refused("object.delete", "'Nothing'", objects=["Crate", "Nothing"])
    assert selection() == ({"Crate"}, crate)
    call("scene.select", objects=[])
    assert selection() == (set(), None)
