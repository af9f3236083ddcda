@tool
extends RefCounted
## The open scene's objects by name. Godot keeps a name unique only among siblings, so a node
## whose name another has goes by its path from the root, such as `Table/Leg`.
##
## A script's `_LOCAL_EDITS` names the bodies that edit only what they passed to `require_own` or
## `will_edit`, and add nodes only with `add`. Their undo step looks at nothing else in the scene.

const Operation := preload("../dcc_skills_runtime/operation.gd")
const Tally := preload("../dcc_skills_runtime/tally.gd")
const Transforms := preload("transforms.gd")

## The longest list of names in a result.
const MOST_NAMES := 1000
const _LEAST_SIMILARITY := 0.5
## Godot searches for one name faster than we can list them all.
const _MOST_SEARCHES := 8

var root: Node
var all: Array[Node]:
	get:
		if all.is_empty():
			all = Tally.with_descendants(Tally.top_level(root))
		return all

var _operation: Operation
var _holders: Dictionary[String, Array] = {}
## The patterns of the names that `_holders` knows.
var _searched: Array[String] = []
## The last number that was tried after each stem.
var _numbers: Dictionary[String, int] = {}


## With `is_lazy`, names are looked up when they are needed, in the scene as it then is.
func _init(operation: Operation, is_lazy := false) -> void:
	_operation = operation
	root = operation.scene_root()
	if not is_lazy:
		_search("*")


static func type_of(node: Node) -> String:
	if node is MultiMeshInstance3D or node is CSGShape3D or not Tally.meshes(node).is_empty():
		return "mesh"
	var types := {
		"Path3D": "curve", "Camera3D": "camera", "Light3D": "light", "Skeleton3D": "skeleton"
	}
	for kind: String in types:
		if node.is_class(kind):
			return types[kind]
	return "empty" if node.get_class() in ["Node", "Node3D", "Marker3D"] else "other"


static func is_visible(node: Node) -> bool:
	while node != null and node is not Viewport:
		if (node is Node3D or node is CanvasItem) and not node.get("visible"):
			return false
		node = node.get_parent()
	return true


## The branch without the parts that are hidden in it.
static func shown_in(top: Node) -> Array[Node]:
	var nodes: Array[Node] = [top]
	for child in Tally.children(top):
		if child is not Node3D or (child as Node3D).visible:
			nodes.append_array(shown_in(child))
	return nodes


func has(node: Node) -> bool:
	return node in _named(node.name)


func name_of(node: Node) -> String:
	return str(node.name) if _named(node.name).size() == 1 else str(root.get_path_to(node))


## Gives null for a top-level object.
func parent_name(node: Node) -> Variant:
	var parent := node.get_parent()
	if node == root or parent == root and root is not VisualInstance3D:
		return null
	return name_of(parent)


## Refuses the call, and gives null, unless the name stands for one object.
func find(wanted: String) -> Node:
	var holders := _named(str(root.name) if wanted == "." else wanted.get_file())
	for node: Node in holders:
		if wanted == name_of(node) or wanted == str(root.get_path_to(node)):
			return node
	if holders.size() > 1 and not wanted.contains("/"):
		var paths := PackedStringArray(holders.slice(0, 5).map(name_of))
		_operation.fail("several objects are named '%s'; give one of %s" % [wanted, paths])
	else:
		_operation.fail("there is no object named '%s'%s" % [wanted, _suggestion(wanted)])
	return null


## The same, for an object of this class that can be edited.
func find_own(wanted: String, kind := "Node") -> Node:
	var node := find(wanted)
	if node != null and not node.is_class(kind):
		_operation.fail("'%s' is of class %s, and not %s" % [wanted, node.get_class(), kind])
		return null
	return node if node != null and require_own(node) else null


## Gives the first of their names, in order.
func names_of(nodes: Array) -> Array:
	var names := nodes.map(name_of)
	names.sort()
	return names.slice(0, MOST_NAMES)


## Gives each object once. If one is missing, refuses the call and gives none.
func find_all(names: Array) -> Array[Node]:
	var found: Dictionary[Node, bool] = {}
	for wanted: String in names:
		var node := find(wanted)
		if node == null:
			return []
		found[node] = true
	return found.keys()


## Leaves out those that lie under another of them.
static func outermost(nodes: Array[Node]) -> Array[Node]:
	var chosen: Dictionary[Node, bool] = {}
	for node in nodes:
		chosen[node] = true
	var tops: Array[Node] = []
	for node in nodes:
		var above := node.get_parent()
		while above != null and above not in chosen:
			above = above.get_parent()
		if above == null:
			tops.append(node)
	return tops


## Whether a resource is saved inside the scene. A path cannot tell alone, since a scene that is
## saved under a new name keeps the old one there. Only another file's resources are in the cache.
static func is_built_into(resource: Resource, scene_root: Node) -> bool:
	var path := resource.resource_path
	if path.get_slice("::", 0) in ["", scene_root.scene_file_path]:
		return true
	return resource.is_built_in() and ResourceLoader.get_cached_ref(path) != resource


## Refuses the call for a resource of another file, which a save of the scene does not write.
func require_built_in(resource: Resource, title: String, cure := "edit it there") -> bool:
	if is_built_into(resource, root):
		return true
	var file := resource.resource_path.get_slice("::", 0)
	_operation.fail("'%s' comes from %s: %s" % [title, file, cure])
	return false


## Refuses the call for a node of an instanced scene: Godot would take the edit, and not save it.
func require_own(node: Node) -> bool:
	if node == root or node.owner == root:
		will_edit(node)
		return true
	var source := "a script" if node.owner == null else node.owner.scene_file_path
	_operation.fail("'%s' comes from %s: edit it there" % [name_of(node), source])
	return false


## The same, for an edit that the root cannot have.
func require_branch(node: Node) -> bool:
	if node == root:
		_operation.fail("'%s' is the scene's root" % name_of(node))
	return node != root and require_own(node)


## Names a node so that no other object has its name: `Cube`, then `Cube2`.
func give_name(node: Node, wanted: String) -> void:
	_named(node.name).erase(node)
	var free := wanted.validate_node_name()
	var stem := free.rstrip("0123456789")
	_search(stem + "*")
	while _is_taken(free, node):
		_numbers[stem] = _numbers.get(stem, 1) + 1
		free = "%s%d" % [stem, _numbers[stem]]
	node.name = free
	_holders[free] = [node]


## Puts a new branch into the scene under a free name. A node that has an owner keeps it.
func add(branch: Node, parent: Node, wanted: String) -> void:
	will_edit(parent)
	give_name(branch, wanted)
	parent.add_child(branch, true)
	adopt(branch, root)


## Puts a branch under another parent, and renames it if a new sibling has its name.
func move(node: Node, parent: Node, keep_world_transform: bool) -> void:
	if parent.has_node(NodePath(node.name)):
		give_name(node, node.name)
	node.reparent(parent, keep_world_transform)


## Adds a new top-level object at the wire's `location`, or refuses the call and frees it.
func place(node: Node3D, wanted: String, location: Vector3) -> bool:
	if not Transforms.require_in_range(_operation, [location]):
		node.free()
		return false
	add(node, root, wanted)
	node.global_position = Transforms.to_godot(location)
	return true


static func adopt(branch: Node, new_owner: Node) -> void:
	if branch.owner == null:
		branch.owner = new_owner
	for child in branch.get_children():
		adopt(child, new_owner)


func will_edit(node: Node) -> void:
	(_operation.get("_document") as Object).call("will_edit", node)


func _named(name: String) -> Array:
	_search(name)
	return _holders.get(name, [])


func _search(pattern: String) -> void:
	if pattern.is_empty() or "*" in _searched or pattern in _searched:
		return
	pattern = pattern if _searched.size() < _MOST_SEARCHES else "*"
	var found: Array = all if pattern == "*" else _matching(pattern)
	for node: Node in found:
		if _searched.is_empty() or not _searched.any(_fits.bind(node.name)):
			(_holders.get_or_add(node.name, []) as Array).append(node)
	_searched.append(pattern)


func _matching(pattern: String) -> Array:
	var found := root.find_children(pattern, "", true, false).filter(_is_listed)
	return [root] + found if root is VisualInstance3D and root.name.match(pattern) else found


static func _fits(pattern: String, name: String) -> bool:
	return name.match(pattern)


## Godot's search also finds the inner parts of a node, which are not among its children.
func _is_listed(node: Node) -> bool:
	while node != root:
		var parent := node.get_parent()
		var has_parts := parent.get_child_count(true) != parent.get_child_count()
		if not Tally.is_object(node) or has_parts and node not in parent.get_children():
			return false
		node = parent
	return true


func _is_taken(candidate: String, node: Node) -> bool:
	var holders: Array = _holders.get(candidate, [])
	var parent := node.get_parent() if node.get_parent() != null else root
	var sibling := parent.get_node_or_null(candidate)
	return not holders.is_empty() or sibling != null and sibling != node


func _suggestion(wanted: String) -> String:
	_search("*")
	var best := ""
	var best_score := _LEAST_SIMILARITY
	for known in _holders:
		var score := known.to_lower().similarity(wanted.to_lower())
		if score > best_score:
			best = known
			best_score = score
	return "" if best.is_empty() else "; did you mean '%s'?" % best
