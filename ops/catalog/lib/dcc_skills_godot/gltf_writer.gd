@tool
extends RefCounted
## Writes a tree of copies as glTF, and counts what the file then holds.

const Assets := preload("../dcc_skills_runtime/assets.gd")
const Staging := preload("staging.gd")
const Tally := preload("../dcc_skills_runtime/tally.gd")

## The SceneStats of the written file.
var stats := {}

var _holder: Node
var _triangles: int
var _state := GLTFState.new()
var _copies: Dictionary[Resource, Resource] = {}


## The file must come to have this many triangles.
func _init(holder: Node, triangles: int) -> void:
	_holder = holder
	_triangles = triangles


## Gives what went wrong, or an empty string.
func write(path: String) -> String:
	var document := GLTFDocument.new()
	# Otherwise the holder is written as one more object, over all the others.
	document.root_node_mode = GLTFDocument.ROOT_NODE_MODE_MULTI_ROOT
	var error := document.append_from_scene(_holder, _state)
	if error == OK:
		_detach_materials()
		error = document.write_to_filesystem(_state, path)
	return _read_back(path) if error == OK else error_string(error)


## Points the written file at side files that will lie under a prefix.
func refer(path: String, prefix: String) -> String:
	var json := _state.json
	for entry: Dictionary in json.get("buffers", []) + json.get("images", []):
		if "uri" in entry and not str(entry.uri).begins_with("data:"):
			entry.uri = "%s/%s" % [prefix.trim_suffix("/").uri_encode(), entry.uri]
	return Staging.store(path, JSON.stringify(json, "", true, true))


## The exporter skips what it cannot convert, and does not notice a full disk.
func _read_back(path: String) -> String:
	var assets := Assets.new()
	var root := assets.read(path, path.get_extension().to_lower())
	if root == null:
		return "what Godot wrote cannot be read: " + assets.problem
	stats = Tally.new(Tally.top_level(root)).stats()
	root.free()
	var written: int = stats.extra.triangle_count
	if written < _triangles:
		return "Godot's exporter kept only %d of %d triangles" % [written, _triangles]
	return ""


## The exporter renames, converts and resizes the textures that it is given.
func _detach_materials() -> void:
	for mesh in _state.get_meshes():
		var materials := mesh.instance_materials
		materials.assign(materials.map(_copy))
		mesh.instance_materials = materials
		for surface in mesh.mesh.get_surface_count():
			var material: Material = _copy(mesh.mesh.get_surface_material(surface))
			mesh.mesh.set_surface_material(surface, material)


func _copy(original: Resource) -> Resource:
	if original == null or original in _copies:
		return _copies.get(original) if original != null else null
	var copy := original
	var image := (original as Texture2D).get_image() if original is Texture2D else null
	if image != null and not image.is_empty():
		copy = ImageTexture.create_from_image(image.duplicate() as Image)
	elif original is BaseMaterial3D:
		var material := original.duplicate() as BaseMaterial3D
		for number: int in BaseMaterial3D.TEXTURE_MAX:
			var slot := number as BaseMaterial3D.TextureParam
			if material.get_texture(slot) != null:
				material.set_texture(slot, _copy(material.get_texture(slot)) as Texture2D)
		copy = material
	if copy != original:
		var file := "" if original.is_built_in() else original.resource_path.get_file()
		var name := original.resource_name
		copy.resource_name = file.get_basename() if name.is_empty() else name
	_copies[original] = copy
	return copy
