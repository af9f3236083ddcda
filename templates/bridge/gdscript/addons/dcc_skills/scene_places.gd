@tool
extends RefCounted
## Where each node of a scene was when its file was read, and where it is now, by path.

## Marks a node, so that a copy of it is known for one.
const MARK := &"_dcc_skills_origin"

## Every node's path in the tree's order, with the path that it had, or null if it is new.
var origins: Dictionary[String, Variant] = {}
## The paths that the file's nodes have now, copies aside.
var moves: Dictionary[String, String] = {}
## The same, with copies.
var heirs: Dictionary[String, Array] = {}

var _known: Dictionary[String, bool] = {}


## `read` has the nodes' paths in the file, by their instance ids.
func _init(root: Node, read: Dictionary[int, String]) -> void:
	for path: String in read.values():
		_known[path] = true
	var paths := paths_in(root)
	for id in paths:
		var node := instance_from_id(id)
		origins[paths[id]] = read.get(id, node.get_meta(MARK) if node.has_meta(MARK) else null)
		if origins[paths[id]] != null:
			(heirs.get_or_add(origins[paths[id]], []) as Array).append(paths[id])
		if id in read:
			moves[read[id]] = paths[id]


static func paths_in(root: Node) -> Dictionary[int, String]:
	var paths: Dictionary[int, String] = {root.get_instance_id(): "."}
	for node in root.find_children("*", "", true, false):
		paths[node.get_instance_id()] = str(root.get_path_to(node))
	return paths


static func parent_of(path: String) -> String:
	return path.get_base_dir() if path.contains("/") else "."


## Gives the path itself, or its nearest ancestor that could be loaded.
func anchor(path: String) -> String:
	while path not in _known and path != ".":
		path = parent_of(path)
	return path


## Gives the present path of what the node at `holder` knew as `target`, or "" if it is gone.
## Within a copied branch, that is the copy.
func follow(holder: String, target: String) -> String:
	var base := anchor(target)
	var old: String = origins[holder]
	var beside := resolve(holder, between(old, base))
	var now: String = beside if origins.get(beside) == base else moves.get(base, "")
	return now if now.is_empty() else resolve(now, between(base, target))


## Gives "" for a path that leaves the scene.
static func resolve(start: String, relative: String) -> String:
	var path := start.path_join(relative).simplify_path()
	return "" if path.begins_with("..") else "." if path.is_empty() else path


static func between(start: String, end: String) -> String:
	var up := PackedStringArray() if start == "." else start.split("/")
	var down := PackedStringArray() if end == "." else end.split("/")
	while not up.is_empty() and not down.is_empty() and up[0] == down[0]:
		up.remove_at(0)
		down.remove_at(0)
	up.fill("..")
	return "." if up.is_empty() and down.is_empty() else "/".join(up + down)
