@tool
extends RefCounted
## The files that a scene needs.

const _SCENES: Array[String] = ["tscn", "scn", "glb", "gltf", "fbx", "blend", "dae"]


## Gives all that a file needs, each after what it needs itself.
static func of(path: String, seen := {}) -> PackedStringArray:
	var found := PackedStringArray()
	if not FileAccess.file_exists(path):
		return found
	for entry in ResourceLoader.get_dependencies(path):
		# An entry is a path, or `uid::type::path`.
		var named := entry.get_slice("::", 0)
		if named.begins_with("uid://"):
			var is_known := ResourceUID.has_id(ResourceUID.text_to_id(named))
			named = ResourceUID.ensure_path(named) if is_known else entry.get_slice("::", 2)
		named = path.get_base_dir().path_join(named) if named.is_relative_path() else named
		named = ProjectSettings.localize_path(named.simplify_path())
		if named not in seen:
			seen[named] = true
			found.append_array(of(named, seen))
			found.append(named)
	return found


## Loads what a scene needs, and gives the files that cannot be loaded. Outside the editor, an empty
## resource stands in for each, for as long as `held` is kept.
static func missing(path: String, held: Array[Resource]) -> PackedStringArray:
	var lost := PackedStringArray()
	for need in of(path):
		var loaded := ResourceLoader.load(need) if ResourceLoader.exists(need) else null
		if loaded == null or loaded.has_meta(&"_is_stand_in"):
			lost.append(need)
		if loaded == null and not Engine.is_editor_hint():
			loaded = (
				_empty_scene() if need.get_extension().to_lower() in _SCENES else Resource.new()
			)
			loaded.set_meta(&"_is_stand_in", true)
			loaded.take_over_path(need)
		held.append(loaded)
	return lost


## Gives the reason why a scene cannot be opened here, or an empty string.
static func confusion(path: String) -> String:
	var game := path.get_base_dir()
	while not FileAccess.file_exists(game.path_join("project.godot")):
		if game == game.get_base_dir():
			return ""
		game = game.get_base_dir()
	if ProjectSettings.localize_path(game.path_join("project.godot")) == "res://project.godot":
		return ""
	for need in of(path):
		if need.begins_with("res://") and FileAccess.file_exists(need):
			var own := ProjectSettings.globalize_path(need).begins_with(game + "/")
			if not own:
				return "its %s would come from another game; start Godot in %s" % [need, game]
	return ""


## Whether a scene that was saved to this path would contain itself.
static func holds(root: Node, target: String) -> bool:
	var local := ProjectSettings.localize_path(target)
	var seen := {}
	for node: Node in [root] + root.find_children("*", "", true, false):
		var file := node.scene_file_path
		if not file.is_empty() and file not in seen and (node != root or file != local):
			seen[file] = true
			of(file, seen)
	return local in seen


static func _empty_scene() -> PackedScene:
	var scene := PackedScene.new()
	var root := Node3D.new()
	root.name = "Missing"
	scene.pack(root)
	root.free()
	return scene
