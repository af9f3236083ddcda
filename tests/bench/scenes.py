"""Small edits in large scenes, beside the least that each host's own undo costs."""

import contextlib
import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

from client import Client

ROUNDS = 5
MANIFEST = """name: bench
description: What the benchmark does in a host without the catalog.
hosts: [blender, godot]
operations:
  act:
    description: It claims to be a read, so that the bridge makes no undo step.
    effect: read
    timeout_secs: 600
    params: {what: string, count: integer}
"""
BLENDER = """import bpy

def act(*, what, count):
    scene, mesh = bpy.context.scene, bpy.data.meshes["Cube"]
    for group in range(count // 500 if what == "fill" else 0):
        collection = bpy.data.collections.new(f"Group{group}")
        for number in range(group * 500, group * 500 + 500):
            collection.objects.link(bpy.data.objects.new(f"Prop{number:07}", mesh))
        scene.collection.children.link(collection)
    if what == "move":
        bpy.data.objects["Crate"].location.x += 1
    if what == "rename":
        bpy.data.objects[f"Prop{count + 10:07}"].name = f"Other{count}"
    if what == "add":
        scene.collection.objects.link(bpy.data.objects.new(f"Box{count}", mesh.copy()))
    if what == "delete":
        bpy.data.objects.remove(bpy.data.objects[f"Other{count}"])
    bpy.ops.ed.undo_push(message=what)
"""
GODOT = """@tool
extends "./_godot_bench.gd"

func act(what: String, count: int) -> Dictionary:
	var root := scene_root()
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(what, UndoRedo.MERGE_DISABLE, root)
	if what == "move":
		history.add_do_property(root.get_node("Crate"), "position", Vector3.ONE * count)
	elif what == "rename":
		history.add_do_property(root.get_child(0), "name", "Other%d" % count)
	elif what == "delete":
		history.add_do_method(root.get_child(0), "remove_child", root.get_child(0).get_child(0))
	else:
		var box := MeshInstance3D.new()
		box.mesh = BoxMesh.new()
		history.add_do_method(root, "add_child", box)
		history.add_do_property(box, "owner", root)
	history.commit_action()
	return {}
"""
PLUG_IN = """config_version=5
[editor_plugins]
enabled=PackedStringArray("res://addons/dcc_skills/plugin.cfg")
"""


def project(binary):
    root = Path("scenes").resolve()
    for name, text in {
        "dcc-skills.yaml": "version: 1\nname: bench\n",
        "ops/bench.yaml": MANIFEST,
        "skills/blender-bench/scripts/act.py": BLENDER,
        "skills/godot-bench/scripts/act.gd": GODOT,
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    subprocess.run([binary, "generate"], cwd=root, check=True, capture_output=True)
    return root


@contextlib.contextmanager
def editor(binary, game):
    """Godot's editor, with no window, on a new game."""
    bridge = subprocess.check_output([binary, "bridge", "--host", "godot"], text=True)
    shutil.copytree(Path(bridge.strip(), "addons"), game / "addons")
    (game / "project.godot").write_text(PLUG_IN)
    sessions = Path(os.environ["DCC_SKILLS_HOME"], "sessions")
    env = {**os.environ, "DCC_SKILLS_EXIT_WITH_STDIN": "1"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = ["godot", "--headless", "--editor", "--path", game]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, **quiet) as godot:
        while not any(sessions.glob("godot-*.json")):
            assert godot.poll() is None, "Godot did not start"
            time.sleep(0.1)
        yield


def level(path, count):
    lines = ["[gd_scene format=3]", '[sub_resource type="BoxMesh" id="1"]']
    lines.append('[node name="Level" type="Node3D"]')
    for number in range(count):
        group = f"Group{number // 500}"
        if number % 500 == 0:
            lines.append(f'[node name="{group}" type="Node3D" parent="."]')
        lines.append(
            f'[node name="Prop{number:07}" type="MeshInstance3D" parent="{group}"]'
        )
        lines.append('mesh = SubResource("1")')
    path.write_text("\n".join(lines))
    return str(path)


def model(path, count):
    tops = [
        {"name": f"Prop{n}", "children": [count // 2 + n]} for n in range(count // 2)
    ]
    nodes = tops + [{"name": f"Part{n}"} for n in range(count // 2)]
    scenes = [{"nodes": list(range(count // 2))}]
    document = {"asset": {"version": "2.0"}, "scenes": scenes, "nodes": nodes}
    path.write_text(json.dumps({**document, "scene": 0}))
    return str(path)


class Scene(Client):
    def __init__(self, binary, host, root):
        super().__init__([binary, "serve", "--host", host, "--project", root])
        self.host = host

    def took(self, key, **params):
        """Give the milliseconds until the host has answered this and another call."""
        tool = f"{self.host}_run_operation"
        run = {"operation_key": key, "params": params, "timeout": 600}
        seconds = self.call_time(tool, approved=True, **run)
        return (seconds + self.call_time(f"{self.host}_log_read")) * 1000

    def edits(self):
        """Give our median and the host's own, for each kind of edit."""
        self.took("mesh.create_cube", name="Crate")
        ours = {
            "move": lambda n: self.took(
                "object.set_transform", name="Crate", location=[n + 1, 0, 0]
            ),
            "rename": lambda n: self.took(
                "object.rename", name=f"Prop{n:07}", new_name=f"Named{n}"
            ),
            "add": lambda _: self.took("mesh.create_cube"),
            "delete": lambda n: self.took("object.delete", objects=[f"Named{n}"]),
        }
        return {
            what: (
                median(edit(n) for n in range(ROUNDS)),
                median(
                    self.took("bench.act", what=what, count=n) for n in range(ROUNDS)
                ),
            )
            for what, edit in ours.items()
        }
