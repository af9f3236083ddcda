"""Plans and calls are undone and taken back: headless, in the editor, and with a window."""

from __future__ import annotations

import godot_support
import pytest
from godot_game import LEVEL, running
from godot_plans import Godot, artist_moves

IN_WINDOW = """#!/bin/sh
shift
exec xvfb-run -a "{godot}" --rendering-driver opengl3 --audio-driver Dummy "$@"
"""
COUNTED = """@tool
extends Node3D
var reads := 0
@export var watched: int:
	get:
		# The editor's own reads have no script above them.
		reads += int(Engine.capture_script_backtraces()[0].get_frame_count() > 1)
		return 1
"""
SORTER = """@tool
static func first(node):
	node.ready.connect(node.get_parent().move_child.bind(node, 0), CONNECT_ONE_SHOT)
"""
RIG = [
    "var rig = Skeleton3D.new(); rig.name = 'Rig'; root.add_child(rig); rig.owner = root",
    "rig.add_bone('Hip')",
]
SHAPED = [
    "var mesh = ArrayMesh.new(); mesh.resource_name = 'Hull'",
    "mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, BoxMesh.new().get_mesh_arrays())",
    "mesh.surface_set_material(0, StandardMaterial3D.new())",
    "root.get_node('Crate').mesh = mesh",
]
CLIP = "root.get_node('Clips').get_animation('rise')"
BODIES = [
    "root.get_node('Crate').mesh.material.emission_enabled = true",
    "root.get_node('Crate').set_surface_override_material(0, ORMMaterial3D.new())",
    "root.get_node('Crate').set_meta('list', [1]); root.get_node('Crate').remove_meta('note')",
    "root.get_node('Crate').get_meta('list').append(2)",
    f"{CLIP}.add_track(Animation.TYPE_SCALE_3D, 0); {CLIP}.add_marker('top', 0.5)",
    f"{CLIP}.track_insert_key(1, 0.25, Vector3.ONE); {CLIP}.remove_track(0)",
    "root.get_node('Clips').add_animation_library('more', AnimationLibrary.new())",
    "root.get_node('Clips').get_animation_library('more').add_animation('a', Animation.new())",
    "; ".join(RIG),
    "var rig = root.get_node('Rig'); rig.add_bone('Leg'); rig.set_bone_parent(1, 0)",
    "root.get_node('Rig').set_bone_pose_position(1, Vector3.UP)",
    "; ".join(SHAPED),
    "root.get_node('Crate').mesh.surface_get_material(0).roughness = 0.25",
    "root.get_node('Crate').mesh.surface_set_material(0, null)",
    "root.get_node('Player').reparent(root.get_node('Rig'))",
    "root.move_child(root.get_child(0), -1)",
    "root.get_node('Chair').free()",
    "root.get_node('Rig').queue_free()",
    "root.get_node('Crate').name = 'Case'",
]
CALLS = [
    ("mesh.create_cube", {"name": "Box"}),
    ("material.create", {"name": "Red"}),
    ("material.assign", {"material": "Red", "objects": ["Box"]}),
    ("material.edit", {"material": "Red", "emission": [1, 0, 0]}),
    ("mesh.unwrap", {"name": "Box"}),
    ("object.set_transform", {"name": "Box", "rotation": [0, 0, 30]}),
    ("object.apply_transform", {"name": "Box"}),
    ("mesh.add_collision", {"name": "Box"}),
    (
        "animation.set_keys",
        {"name": "Box", "clip": "Up", "keys": [{"time": 1, "scale": [2, 2, 2]}]},
    ),
    (
        "animation.set_keys",
        {"name": "Box", "clip": "Up", "keys": [{"time": 2, "location": [0, 0, 1]}]},
    ),
    ("animation.edit_clip", {"clip": "Up", "new_name": "Lift", "loop": True}),
    ("object.rename", {"name": "Box", "new_name": "Bin"}),
    ("animation.delete_clip", {"clip": "Lift"}),
    ("scene.set_group", {"group": "props", "objects": ["Bin"]}),
    ("scene.set_group", {"group": "props", "objects": ["Crate"], "member": False}),
    ("light.create", {"name": "Sun"}),
    ("light.edit", {"name": "Sun", "strength": 3}),
    ("camera.create", {"name": "Eye"}),
    ("object.aim", {"name": "Eye", "objects": ["Crate"], "fit": True}),
    ("object.create_empty", {"name": "Sun"}),
    ("object.set_visibility", {"objects": ["Bin", "Chair"], "visible": False}),
    ("object.set_parent", {"name": "Player", "parent": "Bin"}),
    ("object.duplicate", {"name": "Chair"}),
    ("mesh.create_sphere", {"name": "Ball"}),
    ("mesh.join", {"objects": ["Ball", "Crate"]}),
    ("object.delete", {"objects": ["Bin", "Chair"]}),
]


@pytest.fixture(scope="module")
def godot(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "window":
            program = folder / "in-window"
            program.write_text(IN_WINDOW.format(godot=godot_support.GODOT))
            program.chmod(0o755)
            patch.setattr(godot_support, "GODOT", program)
        place = "headless" if request.param == "headless" else "editor"
        with running(place, folder) as client:
            yield Godot(client, place)
    log = (folder / "godot.log").read_text("utf-8")
    assert "SCRIPT ERROR" not in log and "undo_step.gd" not in log, log


def pytest_generate_tests(metafunc):
    """A test that names a place runs only there. A window is slow, and gets a few."""
    name = metafunc.function.__name__
    places = [place for place in ("headless", "editor") if place in name]
    places = places or ["headless", "editor"]
    places += ["window"] * ("one_step" in name or "artists" in name)
    metafunc.parametrize("godot", places, indirect=True, scope="module")


def edits(godot):
    """Give runs of edits, each of which starts from the level as it is in its file."""
    prop = {"file_path": str(godot.game / "prop.tscn"), "instance": True}
    return {
        "bodies": [("trial.change", {"value": body}) for body in BODIES],
        "catalog": [*CALLS, ("scene.append", prop)],
    }


@pytest.mark.parametrize("kind", ["bodies", "catalog"])
def test_each_call_is_taken_back_undone_and_redone(godot, kind):
    path = godot.open()
    states = [godot.state()]
    for key, params in edits(godot)[kind]:
        with godot.plan(keep=False) as left:
            godot.call(key, **params)
        assert (left, godot.state()) == ([], states[-1]), (key, params)
        godot.call(key, **params)
        states.append(godot.state())
        assert states[-1] != states[-2], (key, params)
    for (key, _), state in reversed(list(zip(edits(godot)[kind], states))):
        assert godot.call("scene.undo") == {"label": key}
        assert godot.state() == state, key
    assert "nothing to undo" in godot.refused("scene.undo")
    assert not godot.is_unsaved()
    godot.call("scene.save")
    assert path.read_text("utf-8") == LEVEL
    for state in states[1:]:
        godot.call("scene.redo")
        assert godot.state() == state
    assert "nothing to redo" in godot.refused("scene.redo")


def test_a_local_edit_reads_no_other_node(godot):
    godot.open()
    (godot.game / "counted.gd").write_text(COUNTED)
    godot.change("root.get_node('Player').set_script(load('res://counted.gd'))")

    def reads_during(key, **params):
        count = "return root.get_node('Player').reads"
        before = godot.look(count)
        godot.call(key, **params)
        return godot.look(count) - before

    assert reads_during("object.set_transform", name="Crate", location=[1, 2, 3]) == 0
    assert reads_during("mesh.create_cube", name="Crate") == 0
    assert reads_during("object.rename", name="Crate2", new_name="Case") == 0
    assert reads_during("object.delete", objects=["Case"]) > 0


def test_undo_removes_the_new_node_though_a_script_has_put_it_first(godot):
    godot.open()
    before = godot.state()
    godot.look(
        "var code = GDScript.new()",
        f"code.source_code = {SORTER!r}",
        "code.reload()",
        "Engine.set_meta('sorter', code)",
        "var first = Callable(code, 'first')",
        "root.child_entered_tree.connect(first, CONNECT_ONE_SHOT)",
    )
    godot.call("mesh.create_cube", name="First")
    godot.look("Engine.remove_meta('sorter')")
    assert godot.look("return root.get_child(0).name") == "First"
    godot.call("scene.undo")
    assert godot.state() == before


@pytest.mark.parametrize("kind", ["bodies", "catalog"])
def test_a_plan_is_one_step_or_none(godot, kind):
    path = godot.open()
    godot.call("scene.select", objects=["Chair", "Crate"])
    before, info = godot.state(), godot.call("scene.info")
    assert not info["unsaved_changes"]
    selection = godot.call("scene.list", selected_only=True)
    with godot.plan(keep=False) as left:
        godot.call("scene.select", objects=["Player"])
        for key, params in edits(godot)[kind]:
            godot.call(key, **params)
        assert godot.is_unsaved()
    assert (left, godot.state(), godot.call("scene.info")) == ([], before, info)
    assert godot.call("scene.list", selected_only=True) == selection
    assert "nothing to redo" in godot.refused("scene.redo")
    godot.call("scene.save")
    assert path.read_text("utf-8") == LEVEL
    with godot.plan(keep=True):
        for key, params in edits(godot)[kind]:
            godot.call(key, **params)
    after = godot.state()
    assert godot.call("scene.undo") == {"label": "plan"}
    assert godot.state() == before
    godot.call("scene.redo")
    assert godot.state() == after


def test_a_failure_keeps_a_pose_and_what_had_no_step(godot):
    godot.open()
    godot.change(*RIG)
    godot.look(
        "root.get_node('Rig').set_bone_pose_position(0, Vector3.UP)",
        "root.get_node('Crate').position.y = 7",
    )
    before = godot.state()
    failure = godot.fail(
        "root.get_node('Clips').play('rise'); root.get_node('Clips').seek(0.9, true)",
        "root.get_node('Clips').stop(true)",
        "root.get_node('Rig').reset_bone_poses()",
    )
    assert (failure, godot.state()) == ("no", before)
    godot.change("root.get_node('Crate').hide()")
    godot.look("root.get_node('Crate').position.y = 8")
    godot.call("scene.undo")
    crate = "root.get_node('Crate')"
    assert godot.look(f"return [{crate}.visible, {crate}.position.y]") == [True, 8]


def test_what_changes_nothing_or_fails_keeps_redo(godot):
    godot.open()
    godot.call("mesh.create_cube")
    godot.call("scene.undo")
    godot.change("root.get_node('Crate').position = Vector3.ZERO")
    godot.fail("root.get_node('Crate').hide()")
    with godot.plan(keep=True):
        godot.change("root.get_node('Crate').hide()")
        godot.change("root.get_node('Crate').show()")
    assert not godot.is_unsaved()
    assert godot.call("scene.redo") == {"label": "mesh.create_cube"}


def test_raw_code_that_fails_stays_as_a_step(godot):
    godot.open()
    assert godot.fail("root.get_node('Crate').hide()", key="trial.force") == "no"
    assert godot.is_unsaved()
    assert godot.call("scene.undo") == {"label": "trial.force"}


def test_a_plan_whose_client_leaves_is_taken_back(godot):
    godot.open()
    before, holder = godot.state(), godot.connect()
    holder.ask("hold", token="gone", key="plan")
    godot.inside = {"inside": "gone"}
    godot.call("mesh.create_cube")
    godot.inside = {}
    holder.close()
    assert godot.state() == before


def test_a_nested_call_is_taken_back_with_its_caller(godot):
    godot.open()
    before = godot.state()
    body = "await body.call_operation('mesh.create_cube'); body.fail('no')"
    outer = godot.send("trial.change", value=body)
    godot.inside = {"inside": godot.wire.wait(outer, "ask")["ask"]["inside"]}
    result = godot.call("mesh.create_cube")
    godot.wire.send("answer", result=result, **godot.inside)
    godot.inside = {}
    assert godot.wire.wait(outer)["error"]["message"] == "no"
    assert godot.state() == before


def test_headless_calls_that_nest_without_end_are_refused(godot):
    waiting = []
    while True:
        number = godot.send("trial.look", value="await body.call_operation('a.b')")
        frame = godot.wire.wait(number, "ask", "error")
        if "error" in frame:
            break
        godot.inside = {"inside": frame["ask"]["inside"]}
        waiting.append((number, godot.inside))
    godot.inside = {}
    assert len(waiting) == 64 and "at most 64 deep" in frame["error"]["message"]
    for number, inside in reversed(waiting):
        godot.wire.send("answer", result={}, **inside)
        assert "result" in godot.wire.wait(number)


def test_an_edit_inside_a_mesh_is_named(godot):
    godot.open()
    godot.change(*SHAPED)
    godot.call("scene.save")
    message = godot.fail(SHAPED[1].replace("mesh.", "root.get_node('Crate').mesh.", 1))
    assert message.startswith("no\nThe edit inside the ArrayMesh `Hull` stays")
    assert godot.is_unsaved()


def test_a_save_in_a_plan(godot):
    path = godot.open()
    with godot.plan(keep=False) as left:
        godot.call("object.delete", objects=["Player"])
        godot.call("scene.save")
        assert "player.gd" not in path.read_text("utf-8")
        assert not godot.is_unsaved()
    assert left == [] and godot.is_unsaved()
    godot.call("scene.save")
    assert 'script = ExtResource("' in path.read_text("utf-8")
    assert godot.is_editor or path.read_text("utf-8") == LEVEL
    for last_edits in 0, 1:
        with godot.plan(keep=True):
            godot.call("mesh.create_cube")
            godot.call("scene.save")
            for _ in range(last_edits):
                godot.call("mesh.create_cube")
        assert godot.is_unsaved() == bool(last_edits)


def test_a_plan_goes_back_only_to_its_open_or_its_undo(godot):
    with godot.plan(keep=False) as left:
        godot.open()
        before = godot.state()
        godot.call("mesh.create_cube")
        assert "after an edit" in godot.refused("scene.undo")
    assert godot.state() == before
    assert len(left) == 1 and "stays closed" in left[0]
    godot.call("mesh.create_cube")
    with godot.plan(keep=False) as left:
        godot.call("scene.undo")
        assert not godot.is_unsaved()
        godot.call("mesh.create_sphere")
    assert godot.state() == before
    assert len(left) == 1 and "undo of mesh.create_cube" in left[0]


def test_a_failure_leaves_a_new_scene_empty(godot):
    info = godot.call("scene.new", discard_unsaved=True)
    with godot.plan(keep=False) as left:
        godot.call("mesh.create_cube")
    assert (left, godot.call("scene.info")) == ([], info)
    assert not godot.is_editor or godot.look("return not root.is_inside_tree()")


def test_the_headless_history_is_bounded(godot):
    godot.open()
    nodes = "return Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)"
    orphans = godot.look(nodes)
    godot.call("object.delete", objects=["Crate"])
    for x in range(1, 33):
        godot.call("object.set_transform", name="Player", location=[x, 0, 0])
    assert godot.look(nodes) == orphans
    for _ in range(32):
        godot.call("scene.undo")
    assert "nothing to undo" in godot.refused("scene.undo")
    assert godot.is_unsaved()


def test_a_headless_snapshot_reads_all_that_godot_saves(godot):
    """For speed, the bridge does not ask an object of a common class for its properties."""
    count, unread = godot.look(
        "var reader = body._document._reader; var count = 0; var unread = []",
        "for type in ClassDB.get_class_list():",
        " var is_plain = type in reader._PLAIN",
        " for family in reader._PLAIN_FAMILIES:",
        "  is_plain = is_plain or ClassDB.is_parent_class(type, family)",
        " if is_plain and ClassDB.can_instantiate(type):",
        "  var it = ClassDB.instantiate(type); var table = reader.present(it); count += 1",
        "  for each in it.get_property_list():",
        "   if each.usage & PROPERTY_USAGE_STORAGE and each.name != 'script':",
        "    if each.name not in table or table[each.name] != it.get(each.name):",
        "     unread.append([type, each.name])",
        "  if it is Node: it.free()",
        "return [count, unread]",
    )
    assert count > 50 and unread == []


def test_the_artists_steps_in_the_editor_are_theirs(godot):
    godot.open()
    states = [godot.state()]
    for _ in range(2):
        godot.artist_moves()
        states.append(godot.state())
    assert "made in the editor" in godot.refused("scene.undo")
    godot.artist_presses("Undo")
    assert "made in the editor" in godot.refused("scene.redo")
    with godot.plan(keep=False):
        godot.call("object.delete", objects=["Crate"])
    godot.artist_presses("Redo")
    assert godot.state() == states[2]
    godot.call("object.delete", objects=["Crate"])
    godot.call("scene.undo")
    godot.artist_presses("Redo")
    for state in reversed(states):
        godot.artist_presses("Undo")
        assert godot.state() == state
    assert not godot.is_unsaved()
    godot.call("mesh.create_cube")
    godot.artist_moves(context="ProjectSettings")
    assert "made in the editor" in godot.refused("scene.undo")


def test_a_step_made_in_the_editor_during_a_call_is_not_taken_back(godot):
    godot.open()
    message = godot.fail("await root.get_tree().process_frame", *artist_moves())
    assert "another step was made in the editor" in message
    assert godot.look("return root.get_node('Crate').position.x") == 1


def test_the_log_has_the_last_thousand_errors_and_warnings(godot):
    start = godot.call("log.read")["total"]
    godot.look(
        "push_warning('één'); print('plain'); root.get_child(99); printerr('three')"
    )
    page = godot.call("log.read", offset=start)
    assert [entry["level"] for entry in page["entries"]] == [
        "warning",
        "error",
        "error",
    ]
    for entry, text in zip(page["entries"], ["één (", "out of bounds", "three"]):
        assert text in entry["message"]
    assert page["next_offset"] == page["total"] == start + 3
    godot.look("for n in 1001: printerr(n)")
    page = godot.call("log.read", limit=2)
    assert [entry["message"] for entry in page["entries"]] == ["1", "2"]
    assert page["next_offset"] == page["total"] - 998
