@tool
extends RefCounted
## Totals over branches of a scene, hidden nodes included. They need not be inside a tree.

const Shape := preload("shape.gd")
const Skinning := preload("skinning.gd")

const _METHOD := (
	"Top-level nodes, with a skeleton and its skins as one, and the distinct vertex positions "
	+ "of each placed mesh, summed."
)

## Why the totals cannot be used.
var problem := ""

var _top_level := 0
var _objects := 0
var _vertices := 0
var _raw_vertices := 0
var _triangles := 0
var _low := Vector3.INF
var _high := -Vector3.INF
var _shapes: Dictionary[Resource, Shape] = {}


func _init(branches: Array[Node]) -> void:
	# Top-level bones share the one armature that an importer makes for them.
	_objects = int(branches.any(_is_bone))
	_top_level = _objects
	for node in branches:
		_top_level += int(not _is_bone(node) and not _follows_skeleton(node, branches))
	for node in with_descendants(branches):
		_objects += int(not _is_bone(node))
		var placed := _solid_in_full(node as CSGShape3D) if node is CSGShape3D else meshes(node)
		for index in range(0, placed.size(), 2):
			var offset: Transform3D = placed[index]
			var mesh: Resource = placed[index + 1]
			if mesh != null:
				_place(node, mesh, world_transform(node) * offset)


## An animation player is no object: elsewhere, keys belong to what they move.
static func is_object(node: Node) -> bool:
	return node is not AnimationMixer and not node.is_queued_for_deletion()


## A scene's root only holds its objects, unless it is itself something to see.
static func top_level(root: Node) -> Array[Node]:
	var nodes: Array[Node] = [root]
	return nodes if root is VisualInstance3D else children(root)


static func children(node: Node) -> Array[Node]:
	var nodes: Array[Node] = []
	nodes.assign(node.get_children().filter(is_object))
	return nodes


static func with_descendants(branches: Array[Node]) -> Array[Node]:
	var nodes: Array[Node] = branches.duplicate()
	var index := 0
	while index < nodes.size():
		nodes.append_array(children(nodes[index]))
		index += 1
	return nodes


## `global_transform` works only inside a tree.
static func world_transform(node: Node) -> Transform3D:
	var spatial := node as Node3D
	if spatial == null:
		return Transform3D.IDENTITY
	var attachment := node as BoneAttachment3D
	var skeleton := node.get_parent() as Skeleton3D
	# An attachment takes its bone's place only once it is in a tree and has been updated.
	if attachment != null and skeleton != null and not attachment.use_external_skeleton:
		var bone := skeleton.find_bone(attachment.bone_name)
		if bone >= 0 and not attachment.override_pose:
			return world_transform(skeleton) * Skinning.bone_pose(skeleton, bone)
	if spatial.top_level:
		return spatial.transform
	return world_transform(node.get_parent()) * spatial.transform


## Gives what a node draws: a transform, a mesh or null, the next transform, and so on.
static func meshes(node: Node) -> Array:
	if node is MeshInstance3D or node is ImporterMeshInstance3D:
		return [Transform3D.IDENTITY, node.get("mesh")]
	if node is CSGShape3D or node is GridMap:
		return node.call("get_meshes")
	var placed := []
	var many := (node as MultiMeshInstance3D).multimesh if node is MultiMeshInstance3D else null
	if many != null and many.transform_format == MultiMesh.TRANSFORM_3D:
		# Headless, `get_instance_transform` gives the identity. Each starts with three rows.
		var numbers := many.buffer
		var stride := 12 + 4 * int(many.use_colors) + 4 * int(many.use_custom_data)
		var end := numbers.size()
		if many.visible_instance_count >= 0:
			end = mini(end, many.visible_instance_count * stride)
		for start in range(0, end, stride):
			var columns: Array[Vector3] = []
			for at: int in range(start, start + 4):
				columns.append(Vector3(numbers[at], numbers[at + 4], numbers[at + 8]))
			placed.append(Transform3D(columns[0], columns[1], columns[2], columns[3]))
			placed.append(many.mesh)
	return placed


func stats() -> Dictionary:
	var extra := {
		"counted_by": "Godot {major}.{minor}.{patch}".format(Engine.get_version_info()),
		"method": _METHOD,
		"raw_vertex_count": _raw_vertices,
		"triangle_count": _triangles,
		"total_object_count": _objects,
	}
	if _vertices > 0:
		extra.bounding_box = {
			"min": [_low.x, -_high.z, _low.y].map(_rounded),
			"max": [_high.x, -_low.z, _high.y].map(_rounded),
		}
	return {
		"object_count": _top_level,
		"vertex_count": _vertices,
		"has_mesh": _triangles > 0,
		"extra": extra,
	}


## A solid leaves out its hidden parts, so those are shown on a copy.
static func _solid_in_full(solid: CSGShape3D) -> Array:
	if not solid.is_root_shape():
		return []
	var parts := solid.find_children("*", "CSGShape3D", true, false)
	if parts.all(func(part: CSGShape3D) -> bool: return part.visible) and solid.get_meshes():
		return solid.get_meshes()
	var copy := solid.duplicate(0) as CSGShape3D
	for part: CSGShape3D in copy.find_children("*", "CSGShape3D", true, false):
		part.show()
	copy.call("_update_shape")
	var placed := copy.get_meshes()
	copy.free()
	return placed


## A file has only bones where Godot has these nodes.
static func _is_bone(node: Node) -> bool:
	return node is Skeleton3D or node is BoneAttachment3D


## Importers move such a skin under its skeleton.
static func _follows_skeleton(top: Node, branches: Array[Node]) -> bool:
	var above: Node = Skinning.skeleton_of(top)
	while above != null and above not in branches:
		above = above.get_parent()
	return above != null and above != top


func _place(node: Node, mesh: Resource, place: Transform3D) -> void:
	if mesh not in _shapes:
		_shapes[mesh] = Shape.new(mesh)
	var shape := _shapes[mesh]
	if not shape.is_sound or not place.is_finite():
		problem = "%s has a vertex that is not a finite number" % node.name
	_vertices += shape.points.size()
	_raw_vertices += shape.raw_vertices
	_triangles += shape.triangles
	var skeleton := Skinning.skeleton_of(node)
	var reach := place * shape.box
	if skeleton != null:
		_widen(world_transform(skeleton) * Skinning.posed(node, mesh, skeleton))
	elif not Skinning.blend_weights(node).is_empty():
		_widen(place * Skinning.posed(node, mesh, null))
	# Most copies in a scatter lie inside the box so far, and need no vertex read.
	elif reach.position.min(_low) != _low or reach.end.max(_high) != _high:
		_widen(place * shape.points)


func _widen(points: PackedVector3Array) -> void:
	for point in points:
		_low = _low.min(point)
		_high = _high.max(point)


static func _rounded(metres: float) -> float:
	return roundf(metres * 1e6) / 1e6 + 0.0
