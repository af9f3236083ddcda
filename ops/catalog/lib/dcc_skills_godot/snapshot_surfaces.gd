@tool
extends RefCounted
## Writes the meshes, materials and pictures of a snapshot, each once.

const Shape := preload("../dcc_skills_runtime/shape.gd")

var meshes := []
var materials := []
var pictures := []

var _file: FileAccess
var _is_import: bool
var _numbers: Dictionary[Resource, int] = {}


func _init(file: FileAccess, is_import: bool) -> void:
	_is_import = is_import
	_file = file


## Gives what a node has of a mesh that it draws.
func fields(node: Node, mesh: Resource) -> Dictionary:
	var drawn := mesh as Mesh
	if drawn == null:
		return {}
	if mesh not in _numbers:
		_numbers[mesh] = meshes.size()
		meshes.append(Shape.surfaces(mesh).map(_part.bind(mesh as ArrayMesh)))
	var instance := node as MeshInstance3D
	var used := []
	for index in drawn.get_surface_count():
		var own: Material = instance.get_active_material(index) if instance != null else null
		own = node.get("material_override") if own == null else own
		used.append(_material(own if own != null else drawn.surface_get_material(index)))
	var weights := []
	for index in instance.get_blend_shape_count() if instance != null else 0:
		weights.append(instance.get_blend_shape_value(index))
	return {"mesh": _numbers[mesh], "materials": used, "weights": weights}


func _span(packed: Variant) -> Array:
	var start := _file.get_position()
	@warning_ignore("unsafe_method_access")
	var bytes: PackedByteArray = packed if packed is PackedByteArray else packed.to_byte_array()
	_file.store_buffer(bytes)
	return [start, bytes.size()]


func _sets(given: Array) -> Array:
	var held := given.filter(func(each: Variant) -> bool: return each != null)
	return held.map(func(each: Variant) -> Dictionary: return {"values": _span(each)})


func _part(surface: Dictionary, mesh: ArrayMesh) -> Dictionary:
	var arrays: Array = surface.arrays
	if arrays[Mesh.ARRAY_VERTEX] is not PackedVector3Array:
		return {}
	var part := {
		"positions": _span(arrays[Mesh.ARRAY_VERTEX]),
		"corners": _span(_triangles(surface)),
		"normals": _sets([arrays[Mesh.ARRAY_NORMAL]]),
		"uvs":
		_sets([arrays[Mesh.ARRAY_TEX_UV], arrays[Mesh.ARRAY_TEX_UV2]] + _further_uvs(arrays)),
		"colors": _sets([arrays[Mesh.ARRAY_COLOR]]),
	}
	if arrays[Mesh.ARRAY_BONES] != null and arrays[Mesh.ARRAY_WEIGHTS] != null:
		part.joints = _span(arrays[Mesh.ARRAY_BONES])
		part.weights = _span(arrays[Mesh.ARRAY_WEIGHTS])
	var morphs := []
	var shapes := mesh.surface_get_blend_shape_arrays(surface.index as int) if mesh != null else []
	for shape: Array in shapes:
		var moved: PackedVector3Array = shape[Mesh.ARRAY_VERTEX]
		for at in moved.size() if mesh.blend_shape_mode == Mesh.BLEND_SHAPE_MODE_RELATIVE else 0:
			moved[at] += arrays[Mesh.ARRAY_VERTEX][at]
		morphs.append({"name": mesh.get_blend_shape_name(morphs.size()), "values": _span(moved)})
	return part.merged({"morphs": morphs})


static func _triangles(surface: Dictionary) -> PackedInt32Array:
	var corners := Shape.face_corners(surface)
	if surface.primitive != Mesh.PRIMITIVE_TRIANGLE_STRIP:
		return corners
	var listed := PackedInt32Array()
	for at in corners.size() - 2:
		listed.append_array([corners[at + at % 2], corners[at + 1 - at % 2], corners[at + 2]])
	return listed


## The importers keep two UV sets in each custom array.
static func _further_uvs(arrays: Array) -> Array:
	var sets := []
	for custom: Variant in arrays.slice(Mesh.ARRAY_CUSTOM0, Mesh.ARRAY_CUSTOM3 + 1):
		var numbers: PackedFloat32Array = custom if custom is PackedFloat32Array else []
		var width := floori(numbers.size() / float(len(arrays[Mesh.ARRAY_VERTEX])))
		for first in range(0, width - 1, 2):
			var uvs := PackedVector2Array()
			for at in range(first, numbers.size(), width):
				uvs.append(Vector2(numbers[at], numbers[at + 1]))
			sets.append(uvs)
	return sets


## An importer names each material but its own, which it puts on faces that have none.
func _material(material: Material) -> Variant:
	if material == null or _is_import and material.resource_name.is_empty():
		return null
	if material not in _numbers:
		_numbers[material] = materials.size()
		var name := material.resource_name
		var inputs := _inputs(material as BaseMaterial3D) if material is BaseMaterial3D else {}
		materials.append({"name": name, "inputs": inputs})
	return _numbers[material]


func _inputs(it: BaseMaterial3D) -> Dictionary:
	var base := it.albedo_color.srgb_to_linear()
	var glow := it.emission.srgb_to_linear() * it.emission_energy_multiplier
	var is_packed := it is ORMMaterial3D
	var inputs := {
		"base_color": _input([base.r, base.g, base.b], it.albedo_texture),
		"metallic": _input([it.metallic], it.metallic_texture, it.metallic_texture_channel),
		"roughness": _input([it.roughness], it.roughness_texture, it.roughness_texture_channel),
		"emission": _input([0, 0, 0], null),
		"alpha": _input([1], null),
		"normal": _input([], it.normal_texture if it.normal_enabled else null),
		"occlusion": _input([], it.ao_texture if it.ao_enabled else null, it.ao_texture_channel),
	}
	if is_packed:
		for slot: String in ["occlusion", "roughness", "metallic"]:
			inputs[slot] = _input([], it.orm_texture, ["o", "r", "m"].find(slot[0]))
	if it.emission_enabled:
		# With a texture, the colour is added to it.
		var value := [glow.r, glow.g, glow.b] if it.emission_texture == null else []
		inputs.emission = _input(value, it.emission_texture)
	if it.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
		inputs.alpha = _input([base.a], it.albedo_texture, 3)
	return inputs


## A channel past alpha is the mean of the colours.
func _input(value: Array, texture: Texture2D, channel := 4) -> Dictionary:
	if texture == null:
		return {"value": value}
	if texture not in _numbers:
		_numbers[texture] = pictures.size()
		pictures.append(_picture(texture))
	var input := {"value": value, "picture": _numbers[texture]}
	return input.merged({"channel": channel}) if channel < 4 else input


func _picture(texture: Texture2D) -> Dictionary:
	var name := texture.resource_name if texture.is_built_in() else texture.resource_path.get_file()
	var image := texture.get_image()
	if image == null or image.is_empty():
		return {"name": name}
	image = image.duplicate() as Image
	image.decompress()
	image.clear_mipmaps()
	image.convert(Image.FORMAT_RGBA8)
	var size := [image.get_width(), image.get_height()]
	return {"name": name, "size": size, "pixels": _span(image.get_data())}
