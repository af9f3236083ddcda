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
		for corner in corners if not vertices.is_empty() else PackedInt32Array():
			distinct[vertices[corner]] = true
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
