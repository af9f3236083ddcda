@tool
extends RefCounted
## What the open scene lacks because a file that it needs could not be loaded.

const Pictures := preload("pictures.gd")

const _GEOMETRY := "tscn scn glb gltf fbx blend dae obj tres res mesh meshlib multimesh skin"


## Gives the reason why the scene cannot be counted or exported, or an empty string.
static func reason(document: Object, is_for_geometry_alone: bool) -> String:
	var missing: Variant = document.get("missing")
	for path: String in missing if missing != null else []:
		var extension := path.get_extension().to_lower()
		var is_picture := extension in Pictures.EXTENSIONS and not is_for_geometry_alone
		if is_picture or extension in _GEOMETRY.split(" "):
			return (
				"the scene needs %s, which could not be loaded; " % path
				+ "start Godot in the game's folder, after `godot --headless --import` there"
			)
	return ""
