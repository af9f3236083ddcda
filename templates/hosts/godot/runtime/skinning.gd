@tool
extends RefCounted
## Where blend shapes and a skeleton put a mesh's vertices. Godot works that out only on the
## graphics card.

const Shape := preload("shape.gd")


## Gives null unless the node is a skinned mesh.
static func skeleton_of(node: Node) -> Skeleton3D:
	if not (node is MeshInstance3D or node is ImporterMeshInstance3D):
		return null
	if node.get("skin") == null and not _has_bones(node.get("mesh") as ArrayMesh):
		return null
	var path: NodePath = node.get("skeleton" if node is MeshInstance3D else "skeleton_path")
	return node.get_node_or_null(path) as Skeleton3D


## Gives the weight of each blend shape that is not at rest, by its index.
static func blend_weights(node: Node) -> Dictionary[int, float]:
	var weights: Dictionary[int, float] = {}
	var instance := node as MeshInstance3D
	for index in instance.get_blend_shape_count() if instance != null else 0:
		if instance.get_blend_shape_value(index) != 0.0:
			weights[index] = instance.get_blend_shape_value(index)
	return weights


## Gives the vertices of faces in the skeleton's space, or with none, in the node's.
static func posed(node: Node, mesh: Resource, skeleton: Skeleton3D) -> PackedVector3Array:
	var binds := _binds(node, skeleton)
	var points := PackedVector3Array()
	for surface in Shape.surfaces(mesh):
		var vertices := _blended(mesh as ArrayMesh, surface, blend_weights(node))
		var used: Dictionary[int, bool] = {}
		for index in Shape.face_corners(surface):
			used[index] = true
		if surface.arrays[Mesh.ARRAY_BONES] == null or surface.arrays[Mesh.ARRAY_WEIGHTS] == null:
			for index in used:
				points.append(vertices[index])
			continue
		var bones: PackedInt32Array = surface.arrays[Mesh.ARRAY_BONES]
		var weights: PackedFloat32Array = surface.arrays[Mesh.ARRAY_WEIGHTS]
		var each := floori(bones.size() / float(vertices.size()))
		for index in used:
			var point := Vector3.ZERO
			var total := 0.0
			for at in range(index * each, (index + 1) * each):
				if weights[at] > 0.0 and bones[at] < binds.size():
					point += binds[bones[at]] * vertices[index] * weights[at]
					total += weights[at]
			points.append(point / total if total > 0.0 else vertices[index])
	return points


## In the skeleton's space. Outside a tree, a skeleton does not keep that current.
static func bone_pose(skeleton: Skeleton3D, bone: int) -> Transform3D:
	var pose := Transform3D.IDENTITY
	while bone >= 0:
		var is_posed := skeleton.is_bone_enabled(bone) and not skeleton.show_rest_only
		pose = (skeleton.get_bone_pose(bone) if is_posed else skeleton.get_bone_rest(bone)) * pose
		bone = skeleton.get_bone_parent(bone)
	return pose


## A node with no skin of its own is bound to its skeleton at rest.
static func skin_of(node: Node, skeleton: Skeleton3D) -> Skin:
	var own := node.get("skin") as Skin
	return own if own != null else skeleton.create_skin_from_rest_transforms()


static func bone_of(skin: Skin, bind: int, skeleton: Skeleton3D) -> int:
	var bone := skeleton.find_bone(skin.get_bind_name(bind))
	return skin.get_bind_bone(bind) if bone < 0 else bone


static func _has_bones(mesh: ArrayMesh) -> bool:
	for index in mesh.get_surface_count() if mesh != null else 0:
		if mesh.surface_get_format(index) & Mesh.ARRAY_FORMAT_BONES:
			return true
	return false


static func _blended(
	mesh: ArrayMesh, surface: Dictionary, weights: Dictionary[int, float]
) -> PackedVector3Array:
	var rest: PackedVector3Array = surface.arrays[Mesh.ARRAY_VERTEX]
	if weights.is_empty():
		return rest
	var vertices := rest.duplicate()
	var shapes := mesh.surface_get_blend_shape_arrays(surface.index as int)
	var are_offsets := mesh.blend_shape_mode == Mesh.BLEND_SHAPE_MODE_RELATIVE
	for index in weights:
		var shape: PackedVector3Array = shapes[index][Mesh.ARRAY_VERTEX]
		for at in vertices.size():
			vertices[at] += (shape[at] if are_offsets else shape[at] - rest[at]) * weights[index]
	return vertices


static func _binds(node: Node, skeleton: Skeleton3D) -> Array[Transform3D]:
	var binds: Array[Transform3D] = []
	if skeleton == null:
		return binds
	var skin := skin_of(node, skeleton)
	for index in skin.get_bind_count():
		var bone := bone_of(skin, index, skeleton)
		binds.append(bone_pose(skeleton, bone) * skin.get_bind_pose(index))
	return binds
