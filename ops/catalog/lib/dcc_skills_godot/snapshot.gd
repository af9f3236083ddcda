@tool
extends RefCounted
## All that a scene holds, as a snapshot describes it.

const Clips := preload("snapshot_clips.gd")
const Skinning := preload("../dcc_skills_runtime/skinning.gd")
const Surfaces := preload("snapshot_surfaces.gd")
const Tally := preload("../dcc_skills_runtime/tally.gd")

const _MAGIC := "dcc-skills snapshot 1\n"
## From the manual's "Node type customization using name suffixes", and the class ArrayMesh.
const _HOLDER := {
	"title": "Godot",
	"lacks": ["area_lights"],
	"most": {"uv_sets": 8, "color_sets": 1, "influences": 8},
	"endings":
	{
		"noimp": "drops {}",
		"colonly": "turns {} into a collision shape",
		"convcolonly": "turns {} into a collision shape",
		"occonly": "turns {} into an occluder",
		"navmesh": "turns {} into a navigation mesh",
		"col": "renames {} and gives it a collision shape",
		"convcol": "renames {} and gives it a collision shape",
		"occ": "renames {} and gives it an occluder",
		"rigid": "turns {} into a rigid body",
		"vehicle": "turns {} into a vehicle",
		"wheel": "turns {} into a vehicle's wheel",
	},
}

var _nodes: Array[Dictionary] = []
var _numbers: Dictionary[Node, int] = {}
var _surfaces: Surfaces


## Writes a scene to the job's `snapshot`, and gives what went wrong. A job with a `format` is an
## import, and has its hidden nodes written too.
static func write(root: Node, job: Dictionary) -> String:
	var file := FileAccess.open(str(job.snapshot), FileAccess.WRITE)
	if file == null:
		return error_string(FileAccess.get_open_error())
	file.store_string(_MAGIC)
	var contents := new()._describe(root, file, str(job.get("format", "")))
	var start := file.get_position()
	# Godot leaves control characters in a string as they are.
	var text := RegEx.create_from_string(r"[\x00-\x1f]").sub(JSON.stringify(contents), "_", true)
	var is_stored := file.store_string(text) and file.store_64(start)
	return "" if is_stored else "the disk took only a part of it"


func _describe(root: Node, file: FileAccess, file_format: String) -> Dictionary:
	_surfaces = Surfaces.new(file, not file_format.is_empty())
	var pending: Array[Node] = [root]
	var players: Array[AnimationPlayer] = []
	for node in pending:
		if node is AnimationPlayer:
			players.append(node as AnimationPlayer)
		elif Tally.is_object(node) and (node.get("visible") != false or file_format != ""):
			_add(node, node == root)
			pending.append_array(node.get_children())
	for node in _numbers:
		_nodes[_numbers[node]].joints = _joints(node)
	var holder := _HOLDER.duplicate(true)
	if file_format.is_empty():
		holder.endings = {}
	elif file_format == "fbx":
		holder.lacks += ["metalness"]
	var scene := {
		"holder": holder,
		"to_metres": [1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 0, 0],
		"nodes": _nodes,
		"meshes": _surfaces.meshes,
		"materials": _surfaces.materials,
		"clips": Clips.new(_numbers).of(players),
	}
	return {"scene": scene, "pictures": _surfaces.pictures, "clockwise": true, "v_down": true}


## A skeleton's bones follow it at once, in their own order.
func _add(node: Node, is_root: bool) -> void:
	var number := _nodes.size()
	var spatial := node as Node3D
	var entry := {"name": str(node.name), "role": _role(node, is_root)}
	if spatial != null:
		entry.local = Clips.flat(spatial.transform)
	if not is_root and (spatial == null or not spatial.top_level):
		entry.parent = _numbers[node.get_parent()]
	var holder := node.get_parent() as Skeleton3D
	if node is BoneAttachment3D and holder != null:
		var bone := holder.find_bone((node as BoneAttachment3D).bone_name)
		if bone >= 0:
			entry.parent = _numbers[holder] + 1 + Clips.bone_order(holder).find(bone)
			entry.erase("local")
	_nodes.append(entry)
	_numbers[node] = number
	if node is Skeleton3D:
		_add_bones(node as Skeleton3D, number)
	var placed := Tally.meshes(node)
	for index in range(0, placed.size(), 2):
		var drawn := _surfaces.fields(node, placed[index + 1] as Resource)
		var place := Clips.flat(placed[index] as Transform3D)
		if node is MultiMeshInstance3D or node is GridMap:
			_nodes.append(drawn.merged({"parent": number, "local": place, "is_copy": true}))
		else:
			entry.merge(drawn.merged({"offset": place}))


func _add_bones(skeleton: Skeleton3D, number: int) -> void:
	var numbers := {-1: number}
	for bone in Clips.bone_order(skeleton):
		numbers[bone] = _nodes.size()
		var pose := skeleton.get_bone_pose(bone)
		var entry := {
			"name": skeleton.get_bone_name(bone), "role": "bone", "local": Clips.flat(pose)
		}
		_nodes.append(entry.merged({"parent": numbers[skeleton.get_bone_parent(bone)]}))


func _joints(node: Node) -> Array:
	var skeleton := Skinning.skeleton_of(node)
	if skeleton not in _numbers:
		return []
	var skin := Skinning.skin_of(node, skeleton)
	var order := Clips.bone_order(skeleton)
	var joints := []
	for index in skin.get_bind_count():
		var bone := order.find(Skinning.bone_of(skin, index, skeleton))
		var bind := Clips.flat(skin.get_bind_pose(index))
		joints.append({"node": _numbers[skeleton] + 1 + bone, "bind": bind})
	return joints


static func _role(node: Node, is_root: bool) -> Variant:
	if node is Camera3D:
		var is_flat := (node as Camera3D).projection == Camera3D.PROJECTION_ORTHOGONAL
		return {"camera": "orthographic" if is_flat else "perspective"}
	if node is Light3D:
		var kind := node.get_class().trim_suffix("Light3D").to_lower()
		return {"light": "point" if kind == "omni" else kind}
	var is_part := node is Skeleton3D or node is BoneAttachment3D or node is CollisionShape3D
	is_part = is_part or node is CSGShape3D and not (node as CSGShape3D).is_root_shape()
	return "helper" if is_part or is_root and node is not VisualInstance3D else "object"
