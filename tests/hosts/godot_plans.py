"""Calls and plans in Godot, sent straight to its bridge."""

import ast
import contextlib
import itertools
import re
import sys

import godot_support
import support
from godot_game import LEVEL

sys.path.append(str(support.ROOT / "tests" / "wire"))
import raw_client

NUMBERS = itertools.count()
MANIFEST = f"""{godot_support.MANIFEST}
  force: {{description: Run code., effect: raw, params: {{value: json}}}}
"""
BODY = [
    "var code := GDScript.new()",
    r'code.source_code = "@tool\nextends RefCounted\nfunc run(body, root):\n " + value',
    "code.reload()",
    'return {"value": await code.new().run(self, scene_root())}',
]
# It asks Godot for all that is saved, and knows nothing of how the bridge reads a scene.
DESCRIBE = """@tool
static func of(it: Variant) -> Variant:
	if it is Array:
		return it.map(of)
	if it is Dictionary:
		return it.keys().map(func(key): return "%s: %s" % [key, of(it[key])])
	if it is not Object or it == null:
		return var_to_str(it)
	var found := {"class": it.get_class()}
	if it is Script or it is Texture2D:
		return it.resource_path
	for each in it.get_property_list():
		if each.usage & PROPERTY_USAGE_STORAGE and not each.name.contains("_dcc_skills_origin"):
			var value = it.get(each.name)
			found[each.name] = str(value.name) if value is Node else of(value)
	if it is Node:
		var groups: Array = it.get_groups().map(func(group): return str(group))
		groups = groups.filter(func(group): return not group.begins_with("_"))
		groups.sort()
		var links: Array = it.get_incoming_connections()
		found.links = links.filter(func(link): return link.flags & CONNECT_PERSIST).size()
		found.place = [it.name, it.owner.name if it.owner else "", groups, it.scene_file_path]
		found.children = of(it.get_children())
	return found
"""


def contracts(project):
    """Give the fields of a call to each operation, with its defaults as `params`."""
    found = {}
    for module in project.glob("skills/godot-*/scripts/_godot_*.gd"):
        text = re.search(r"(?ms)^const CONTRACTS := (.*?^})", module.read_text("utf-8"))
        literal = re.sub(r'(?<!")\b(true|false)\b', lambda it: it[1].title(), text[1])
        literal = re.sub(r'(?<!")\bnull\b', "None", literal)
        for name, contract in ast.literal_eval(literal).items():
            fields = contract["params"].get("properties", {}).items()
            found[contract["key"]] = {
                "skill": str(module.parent.parent),
                "module": module.stem,
                "operation": name,
                "key": contract["key"],
                "hash": contract["hash"],
                "params": {k: v["default"] for k, v in fields if "default" in v},
            }
    return found


class Godot:
    """Speaks the wire, so that a test can look at the scene in the middle of a plan."""

    def __init__(self, client, place):
        self.game, self.is_editor = client.game, place != "headless"
        client.trial.declare(MANIFEST)
        (client.game / "describe.gd").write_text(DESCRIBE)
        for operation in "look", "change", "force":
            client.trial.write(operation, *BODY)
        self.contracts = {
            **contracts(support.CATALOG),
            **contracts(client.trial.folder),
        }
        self.session, self.inside = client.session, {}
        self.wire = self.connect()

    def connect(self):
        wire = raw_client.Client(self.session["port"])
        wire.socket.sendall(
            raw_client.frame({"protocol": 1, "token": self.session["token"]})
        )
        return wire

    def send(self, key, /, **params):
        fields = self.contracts[key]
        params = {**fields["params"], **params}
        self.wire.seen.clear()
        return self.wire.send(
            "call", **{**fields, "params": params}, raw=True, **self.inside
        )

    def call(self, key, /, **params):
        answer = self.wire.wait(self.send(key, **params))
        assert "result" in answer, answer
        return answer["result"]

    def refused(self, key, /, **params):
        return self.wire.wait(self.send(key, **params))["error"]["message"]

    def look(self, *lines):
        """As a read, it also stands for an edit that gets no undo step."""
        return self.call("trial.look", value="\n ".join(lines))["value"]

    def change(self, *lines):
        self.call("trial.change", value="\n ".join(lines))

    def fail(self, *lines, key="trial.change"):
        return self.refused(key, value="\n ".join([*lines, "body.fail('no')"]))

    def state(self):
        return self.look("return load('res://describe.gd').of(root)")

    def is_unsaved(self):
        return self.call("scene.info")["unsaved_changes"]

    def open(self):
        path = self.game / f"level{next(NUMBERS)}.tscn"
        path.write_text(LEVEL, "utf-8")
        self.call("scene.open", file_path=str(path), discard_unsaved=True)
        return path

    @contextlib.contextmanager
    def plan(self, keep):
        """Give a list, which afterwards has what was left."""
        assert self.wire.ask("hold", token="T", key="plan")["result"] == {}
        self.inside, left = {"inside": "T"}, []
        try:
            yield left
        finally:
            self.inside = {}
            left += self.wire.ask("release", inside="T", keep=keep)["result"]["left"]

    def artist_moves(self, context="root"):
        self.look(*artist_moves(context))

    def artist_presses(self, label):
        self.look(
            "for menu in root.get_window().find_children('*', 'PopupMenu', true, false):",
            " for at in menu.item_count if menu.name == 'Scene' else 0:",
            f"  if menu.get_item_text(at) == '{label}':",
            "   menu.id_pressed.emit(menu.get_item_id(at))",
        )


def artist_moves(context="root"):
    return [
        "var history = EditorInterface.get_editor_undo_redo()",
        "var crate = root.get_node('Crate')",
        f"history.create_action('Move', UndoRedo.MERGE_DISABLE, {context})",
        "history.force_fixed_history()",
        "history.add_do_property(crate, 'position', crate.position + Vector3.RIGHT)",
        "history.add_undo_property(crate, 'position', crate.position)",
        "history.commit_action()",
    ]
