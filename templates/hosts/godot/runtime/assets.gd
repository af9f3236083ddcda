@tool
extends RefCounted
## Reads FBX and glTF files with Godot's own importers, outside any scene.

const FbxPictures := preload("fbx_pictures.gd")
const GltfFaults := preload("gltf_faults.gd")
const GltfPictures := preload("gltf_pictures.gd")

const FORMATS: PackedStringArray = ["fbx", "gltf", "glb"]
const MOST_CLIMBS := FbxPictures.MOST_CLIMBS

## EditorSceneFormatImporter's flags for animation, named skin binds and no mesh compression.
## Compression would move vertices onto a grid of 16 bits, and merge close ones.
const _FLAGS := 2 | 16 | 64
const _NO_SCENE := "Godot read it and made no scene, as when its first object is an area light"
const _DAMAGED := "it is cut off, corrupt or in another format"

## Why the last file could not be read.
var problem := ""
## The path of each side file of the last file, by the name that it has there.
var side_files: Dictionary[String, String] = {}
## Those of the names that are buffers.
var buffers: Array[String] = []
## Gives the texture for a picture file's path, or null. Counting needs none.
var load_picture := func(_path: String) -> Texture2D: return null


## An importer returns only a code, and logs its reason.
class FirstError:
	extends Logger

	var text := ""

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		_code: String,
		rationale: String,
		_editor_notify: bool,
		error_type: int,
		_script_backtraces: Array[ScriptBacktrace]
	) -> void:
		var is_ours := OS.get_thread_caller_id() == OS.get_main_thread_id()
		if is_ours and error_type == ERROR_TYPE_ERROR and text.is_empty():
			text = rationale.strip_edges()


## Gives a root that is not part of the file, with the file's objects under it, or null.
func read(path: String, file_format: String) -> Node:
	problem = _fault(path, file_format)
	if not problem.is_empty():
		return null
	var reason := FirstError.new()
	OS.add_logger(reason)
	var root := _read_fbx(path) if file_format == "fbx" else _read_gltf(path)
	OS.remove_logger(reason)
	if root == null and problem.is_empty():
		problem = _DAMAGED if reason.text.is_empty() else "%s (%s)" % [_DAMAGED, reason.text]
	return root


func _read_fbx(path: String, textures: Array[Texture2D] = []) -> Node:
	var document := FBXDocument.new()
	var state := _prepared(FBXState.new())
	var pictures := FbxPictures.new()
	state.set_images(textures)
	if pictures.append(document, path, state, _FLAGS) != OK:
		return null
	var root := document.generate_scene(state)
	if root == null:
		var is_bare := state.get_nodes().size() <= 1 and state.get_lights().is_empty()
		problem = "it holds no objects" if is_bare else _NO_SCENE
	if root == null or not textures.is_empty():
		return root
	side_files = pictures.files(path)
	var found := pictures.textures(path, state, load_picture)
	if found.is_empty():
		return root
	root.free()
	return _read_fbx(path, found)


func _read_gltf(path: String) -> Node:
	var document := GLTFDocument.new()
	var state := _prepared(GLTFState.new())
	var pictures := GltfPictures.new()
	var error := pictures.append(document, path, state, _FLAGS, load_picture)
	for buffer: Variant in GltfFaults.listed(state.json, "buffers"):
		buffers.append(GltfPictures.file_of(buffer))
	for name in buffers + pictures.names:
		if not name.is_empty():
			side_files[name] = path.get_base_dir().path_join(name).simplify_path()
	problem = GltfFaults.of(state)
	if error != OK or not problem.is_empty():
		return null
	var incomplete := GltfFaults.incomplete_mesh(state)
	if not incomplete.is_empty():
		problem = "Godot could not load all of its mesh '%s'" % incomplete
		return null
	var root := document.generate_scene(state)
	# With this extension Godot adds no root, and gives the file's first node.
	if root != null and "GODOT_single_root" in GltfFaults.listed(state.json, "extensionsUsed"):
		var added := Node3D.new()
		added.add_child(root)
		return added
	return root


static func _prepared(state: GLTFState) -> GLTFState:
	# In the editor, the default writes the file's textures into the project.
	state.handle_binary_image_mode = GLTFState.HANDLE_BINARY_IMAGE_MODE_EMBED_AS_UNCOMPRESSED
	return state


static func _fault(path: String, file_format: String) -> String:
	if not FileAccess.file_exists(path):
		return "there is no such file"
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return error_string(FileAccess.get_open_error())
	if file.get_length() == 0:
		return "the file is empty"
	var head := file.get_buffer(4096)
	var text := head.get_string_from_ascii()
	if text.begins_with("version https://git-lfs"):
		return "it is a Git LFS pointer; run `git lfs pull`"
	var is_sound := text.contains("{") and not text.begins_with("glTF")
	if file_format == "fbx":
		is_sound = text.begins_with("Kaydara FBX Binary") or text.contains("FBXHeader")
	elif file_format == "glb":
		is_sound = text.begins_with("glTF") and head.size() >= 12
		is_sound = is_sound and head.decode_u32(8) <= file.get_length()
	return "" if is_sound else _DAMAGED
