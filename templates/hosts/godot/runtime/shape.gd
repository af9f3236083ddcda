@tool
extends RefCounted
## A mesh's counts and distinct positions, in its own space.

var raw_vertices := 0
var triangles := 0
var points := PackedVector3Array()
var box := AABB()
var is_sound := true


## `mesh` is a Mesh or an ImporterMesh.
func _init(mesh: Resource) -> void:
	var distinct: Dictionary[Vector3, bool] = {}
	var grain := _grain(mesh as ArrayMesh)
	var earlier: Dictionary[Vector3i, PackedVector3Array] = {}
	for surface in surfaces(mesh):
		var vertices := PackedVector3Array()
		# A 2D mesh has Vector2s.
		if surface.arrays[Mesh.ARRAY_VERTEX] is PackedVector3Array:
			vertices = surface.arrays[Mesh.ARRAY_VERTEX]
		raw_vertices += vertices.size()
		var corners := face_corners(surface)
		if surface.primitive == Mesh.PRIMITIVE_TRIANGLES:
			triangles += floori(corners.size() / 3.0)
		else:
			triangles += maxi(corners.size() - 2, 0)
		var own: Dictionary[Vector3, bool] = {}
		for corner in corners if not vertices.is_empty() else PackedInt32Array():
			own[vertices[corner]] = true
		if grain > 0.0:
			_drop_shared(own, earlier, grain)
		distinct.merge(own)
	points = PackedVector3Array(distinct.keys())
	if not points.is_empty():
		box.position = points[0]
	for point in points:
		is_sound = is_sound and point.is_finite()
		box = box.expand(point)


## Gives the vertex at each corner of a face. Formats and importers differ on keeping any other.
static func face_corners(surface: Dictionary) -> PackedInt32Array:
	if surface.primitive not in [Mesh.PRIMITIVE_TRIANGLES, Mesh.PRIMITIVE_TRIANGLE_STRIP]:
		return PackedInt32Array()
	var indices: Variant = surface.arrays[Mesh.ARRAY_INDEX]
	if indices != null and len(indices) > 0:
		return indices
	return PackedInt32Array(range(len(surface.arrays[Mesh.ARRAY_VERTEX])))


## Gives each surface's `arrays`, `primitive` and `index`.
static func surfaces(mesh: Resource) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var imported := mesh as ImporterMesh
	var finished := mesh as Mesh
	for index in imported.get_surface_count() if imported != null else 0:
		var kind := imported.get_surface_primitive_type(index)
		var arrays := imported.get_surface_arrays(index)
		found.append({"arrays": arrays, "primitive": kind, "index": index})
	for index in finished.get_surface_count() if finished != null else 0:
		var kind := Mesh.PRIMITIVE_TRIANGLES
		if finished is ArrayMesh:
			kind = (finished as ArrayMesh).surface_get_primitive_type(index)
		elif finished is PointMesh:
			kind = Mesh.PRIMITIVE_POINTS
		var arrays := finished.surface_get_arrays(index)
		if not arrays.is_empty():
			found.append({"arrays": arrays, "primitive": kind, "index": index})
	return found


## The importer rounds each surface to 16 bits of its own box, so a shared vertex comes apart.
static func _grain(mesh: ArrayMesh) -> float:
	for index in mesh.get_surface_count() if mesh != null and mesh.get_surface_count() > 1 else 0:
		if mesh.surface_get_format(index) & Mesh.ARRAY_FLAG_COMPRESS_ATTRIBUTES:
			return mesh.get_aabb().size.length() / 32768.0
	return 0.0


## Takes out the points that an earlier surface has, and adds the others to those.
static func _drop_shared(
	own: Dictionary[Vector3, bool], earlier: Dictionary[Vector3i, PackedVector3Array], grain: float
) -> void:
	for point: Vector3 in own.keys():
		var near: PackedVector3Array = earlier.get(_cell(point, grain), PackedVector3Array())
		for other in near:
			if point.distance_to(other) <= grain:
				own.erase(point)
	for point in own:
		var low := _cell(point - Vector3.ONE * grain, grain)
		var high := _cell(point + Vector3.ONE * grain, grain)
		for x in range(low.x, high.x + 1):
			for y in range(low.y, high.y + 1):
				for z in range(low.z, high.z + 1):
					var listed: PackedVector3Array = earlier.get_or_add(
						Vector3i(x, y, z), PackedVector3Array()
					)
					listed.append(point)


static func _cell(point: Vector3, grain: float) -> Vector3i:
	return Vector3i((point / (16.0 * grain)).floor())
