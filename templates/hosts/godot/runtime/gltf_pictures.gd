@tool
extends GLTFDocumentExtension
## Keeps a glTF's picture files from ResourceLoader, which runs the scripts in what it is given.

const _KEY := &"dcc_skills_pictures"

## The file that each image names, which is empty for one that is embedded.
var names: Array[String] = []


## Gives the file that an image or a buffer names, or an empty string.
static func file_of(entry: Variant) -> String:
	var uri := str(entry.uri) if entry is Dictionary and "uri" in entry else "data:"
	return "" if uri.begins_with("data:") else uri.uri_file_decode().replace("\\", "/")


## Gives the importer's result. `load_picture` gives the texture for a path, or null.
func append(
	document: GLTFDocument, path: String, state: GLTFState, flags: int, load_picture: Callable
) -> Error:
	state.set_additional_data(_KEY, {"load": load_picture, "paths": {}})
	GLTFDocument.register_gltf_document_extension(self, true)
	var error := document.append_from_file(path, state, flags)
	GLTFDocument.unregister_gltf_document_extension(self)
	return error


## This sees the JSON that the importer will use, so there is no second parser to differ from it.
func _import_preflight(state: GLTFState, _extensions: PackedStringArray) -> Error:
	# The editor may be importing other files on other threads.
	if state.get_additional_data(_KEY) == null:
		return ERR_SKIP
	var paths: Dictionary = state.get_additional_data(_KEY).paths
	var images: Array = state.json.images if state.json.get("images") is Array else []
	for index in images.size():
		names.append(file_of(images[index]))
		if not names[index].is_empty():
			paths[index] = state.base_path.path_join(names[index]).simplify_path()
			images[index].uri = "data:image/png;base64,"
	return OK


## The first hook after the images are read, and before materials take them.
func _parse_texture_json(state: GLTFState, _json: Dictionary, _texture: GLTFTexture) -> Error:
	var load_picture: Callable = state.get_additional_data(_KEY).load
	var paths: Dictionary = state.get_additional_data(_KEY).paths
	if not paths.is_empty():
		var images := state.get_images()
		for index: int in paths:
			if index < images.size():
				images[index] = load_picture.call(paths[index])
		state.set_images(images)
		paths.clear()
	return OK
