@tool
extends RefCounted
## Finds what Godot's glTF importer left out. It carries on past much that it cannot read.


## Gives the reason why a file was not read in full, or an empty string.
static func of(state: GLTFState) -> String:
	var asset: Dictionary = state.json.asset if state.json.get("asset") is Dictionary else {}
	if not str(asset.get("version", "2")).begins_with("2"):
		return "it is glTF %s, and Godot reads only version 2" % asset.version
	var unknown := _unknown(listed(state.json, "extensionsRequired"))
	for mesh: Dictionary in _objects(state.json, "meshes"):
		for primitive: Dictionary in _objects(mesh, "primitives"):
			if primitive.get("extensions") is Dictionary and not _has_points(state, primitive):
				unknown = _unknown((primitive.extensions as Dictionary).keys() + Array(unknown))
	if not unknown.is_empty():
		var cause := "it needs the extension %s, which Godot cannot read; export it without that"
		return cause % ", ".join(unknown)
	return _short_buffer(state)


## Gives the name of a mesh that has lost a part, or an empty string.
static func incomplete_mesh(state: GLTFState) -> String:
	var declared := _objects(state.json, "meshes")
	var meshes := state.get_meshes()
	for index in declared.size():
		var mesh: Dictionary = declared[index]
		var read := meshes[index].mesh if index < meshes.size() else null
		if read == null or read.get_surface_count() < listed(mesh, "primitives").size():
			return str(mesh.get("name", index))
	return ""


## The importer puts null where it looked for a list and found none.
static func listed(json: Dictionary, key: String) -> Array:
	return json[key] if json.get(key) is Array else []


static func _objects(json: Dictionary, key: String) -> Array:
	return listed(json, key).filter(func(each: Variant) -> bool: return each is Dictionary)


static func _unknown(extensions: Array) -> PackedStringArray:
	var known := GLTFDocument.get_supported_gltf_extensions()
	var unknown := PackedStringArray()
	for extension: Variant in extensions:
		if str(extension) not in known + unknown:
			unknown.append(str(extension))
	return unknown


## An accessor with no data is all zeros, unless an extension such as Draco fills it.
static func _has_points(state: GLTFState, primitive: Dictionary) -> bool:
	var attributes: Variant = primitive.get("attributes")
	var index := str(attributes.POSITION).to_int() if "POSITION" in attributes else -1
	var accessors := _objects(state.json, "accessors")
	if index < 0 or index >= accessors.size():
		return true
	return "bufferView" in accessors[index] or "sparse" in accessors[index]


## Godot takes a buffer that is too short, and leaves out the meshes that lay in the rest.
static func _short_buffer(state: GLTFState) -> String:
	var declared := _objects(state.json, "buffers")
	var buffers := state.buffers
	for index in declared.size():
		var buffer: Dictionary = declared[index]
		var size := buffers[index].size() if index < buffers.size() else 0
		if size >= str(buffer.get("byteLength", 0)).to_int():
			continue
		var uri := str(buffer.get("uri", "data:")).uri_file_decode()
		if uri.begins_with("data:"):
			return "its data is cut off or corrupt"
		var is_there := FileAccess.file_exists(state.base_path.path_join(uri))
		return "its side file %s is %s" % [uri, "cut off" if is_there else "missing"]
	return ""
