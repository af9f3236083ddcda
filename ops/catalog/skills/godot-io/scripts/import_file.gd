@tool
extends "./_godot_io.gd"
## Adds a file's contents to the open scene.

const Animations := preload("../../../lib/dcc_skills_godot/animations.gd")
const Objects := preload("../../../lib/dcc_skills_godot/objects.gd")
const Pictures := preload("../../../lib/dcc_skills_godot/pictures.gd")
const Tally := preload("../../../lib/dcc_skills_runtime/tally.gd")

const _MOST_NAMES := 1000


func import_file(file_path: String) -> Dictionary:
	var file_format := file_path.get_extension().to_lower()
	var assets := _Assets.new()
	assets.load_picture = Pictures.texture
	var imported := _import(file_path, file_format, assets)
	if imported == null:
		return {}
	var stats := scene_stats(imported)
	var names := PackedStringArray()
	if not stats.is_empty():
		names = _move_in(imported)
	imported.free()
	names.sort()
	return {"format": file_format, "objects": names.slice(0, _MOST_NAMES), "stats": stats}


## Gives the names of the new top-level objects.
func _move_in(imported: Node) -> PackedStringArray:
	for node in imported.find_children("*", "ImporterMeshInstance3D", true, false):
		_make_drawable(node as ImporterMeshInstance3D)
	var scene := Objects.new(self)
	var animations := Animations.new(imported)
	var nodes := imported.find_children("*", "", true, false)
	for node in nodes:
		node.owner = null
	var names := PackedStringArray()
	for top in imported.get_children():
		imported.remove_child(top)
		scene.add(top, scene.root, top.name)
		if Tally.is_object(top):
			names.append(top.name)
	for node in nodes:
		if node.get_parent() != scene.root and node.owner != null:
			scene.give_name(node, node.name)
	animations.follow()
	return names


## The editor leaves this last step to its own import pipeline.
static func _make_drawable(draft: ImporterMeshInstance3D) -> void:
	var node := MeshInstance3D.new()
	var name := draft.name
	node.transform = draft.transform
	node.visible = draft.visible
	node.mesh = draft.mesh.get_mesh() if draft.mesh != null else null
	node.skin = draft.skin
	node.skeleton = draft.skeleton_path
	draft.replace_by(node)
	node.name = name
	draft.free()
