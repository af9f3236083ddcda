@tool
extends "./_godot_io.gd"
## Exports objects to glTF, the one exchange format that Godot writes.

const ExportCopy := preload("../../../lib/dcc_skills_godot/export_copy.gd")
const GltfWriter := preload("../../../lib/dcc_skills_godot/gltf_writer.gd")
const MissingFiles := preload("../../../lib/dcc_skills_godot/missing_files.gd")
const Objects := preload("../../../lib/dcc_skills_godot/objects.gd")
const Staging := preload("../../../lib/dcc_skills_godot/staging.gd")
const Tally := preload("../../../lib/dcc_skills_runtime/tally.gd")


func export_file(
	file_path: String,
	objects: Variant,
	overwrite: bool,
	animation: String,
	_apply_modifiers: bool,
	textures: Variant
) -> Dictionary:
	var file_format := file_path.get_extension().to_lower()
	if file_format not in ["glb", "gltf"]:
		return fail("Godot writes only .glb and .gltf, and not " + file_path, "unsupported")
	var way := "embedded" if file_format == "glb" else "copied"
	if textures != null and textures != way:
		return fail("in %s, textures can be only %s" % [file_format, way], "unsupported")
	if animation == "timeline":
		return fail("a Godot scene has no timeline; export its `clips`", "unsupported")
	var problem := Staging.obstacle(file_path, overwrite)
	problem = MissingFiles.reason(_document, false) if problem.is_empty() else problem
	if not problem.is_empty():
		return fail(problem)
	var scene := Objects.new(self)
	var tops: Array[Node] = []
	if objects == null:
		tops.assign(Tally.top_level(scene.root).filter(Objects.is_visible))
	else:
		var names: Array = objects
		tops = Objects.outermost(scene.find_all(names))
	if tops.is_empty():
		return fail("the scene has no visible object to export")
	var copy := ExportCopy.of(scene.root, tops, objects != null)
	if animation == "none":
		for player in copy.find_children("*", "AnimationPlayer", true, false):
			player.free()
	var held := scene_stats(copy)
	var result := {} if held.is_empty() else _write(copy, held, file_path, overwrite)
	copy.free()
	return result.merged({"dropped": _dropped(tops)})


func _write(copy: Node, held: Dictionary, file_path: String, overwrite: bool) -> Dictionary:
	var triangles: int = held.extra.triangle_count
	var writer := GltfWriter.new(copy, triangles)
	var staging := Staging.new()
	if not staging.write(file_path, writer.write, writer.refer, overwrite):
		return fail(staging.problem)
	return {
		"file_path": file_path,
		"format": file_path.get_extension().to_lower(),
		"bytes": FileAccess.get_size(file_path),
		"side_files": staging.side_files,
		"stats": writer.stats,
	}


static func _dropped(tops: Array[Node]) -> PackedStringArray:
	var dropped := PackedStringArray()
	for node in Tally.with_descendants(tops):
		var many := (node as MultiMeshInstance3D).multimesh if node is MultiMeshInstance3D else null
		if many != null and many.use_colors:
			dropped.append("the instance colours of %s: glTF holds none" % node.name)
		var instance := node as MeshInstance3D
		for index in instance.get_surface_override_material_count() if instance != null else 0:
			if instance.get_active_material(index) is ShaderMaterial:
				dropped.append("the shader of %s: glTF holds none" % node.name)
	return dropped.slice(0, 100)
