@tool
extends RefCounted
## What a scene's nodes, and the resources built into it, hold at one moment.

## Reading these back from the renderer would make every call slow.
const _BULK: Array[StringName] = [&"ArrayMesh", &"ImporterMesh", &"Image", &"Texture", &"Script"]

var root: Node
var identities: Identities
## By identity, with each parent before its children.
var nodes: Dictionary[int, Dictionary] = {}
var resources: Dictionary[Resource, Dictionary] = {}


## Lets a node that was freed and then rebuilt keep the id that earlier steps know it by.
class Identities:
	var _first: Dictionary[int, int] = {}
	var _latest: Dictionary[int, int] = {}

	func of(object: Object) -> int:
		var id := object.get_instance_id() if object != null else 0
		return _first.get(id, id)

	func node(identity: int) -> Node:
		var id: int = _latest.get(identity, identity)
		var found := instance_from_id(id) as Node
		return found if found != null and not found.is_queued_for_deletion() else null

	func is_heir(object: Object) -> bool:
		return object.get_instance_id() in _first

	func pass_on(identity: int, heir: Node) -> void:
		_first[heir.get_instance_id()] = identity
		_latest[identity] = heir.get_instance_id()


func _init(scene_root: Node, known: Identities) -> void:
	root = scene_root
	identities = known
	_note_children([root], 0)
	for identity in nodes:
		nodes[identity].connections = _connections(identities.node(identity))


func has(node: Node) -> bool:
	return identities.of(node) in nodes


func _note_children(children: Array[Node], parent: int) -> void:
	var index := 0
	for node in children:
		if node.is_queued_for_deletion():
			continue
		var identity := identities.of(node)
		nodes[identity] = {
			"class": node.get_class(),
			"scene_file_path": node.scene_file_path,
			"name": node.name,
			"parent": parent,
			"index": index,
			"owner": identities.of(node.owner),
			"groups": node.get_groups().filter(_is_public),
			"properties": _properties(node),
		}
		index += 1
		_note_children(node.get_children(), identity)


func _properties(object: Object) -> Dictionary:
	var values := {}
	for property in object.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			var key: StringName = property.name
			values[key] = object.get(key)
			_note_resources(values[key])
	return values.duplicate(true)


func _note_resources(value: Variant) -> void:
	if value is Array or value is Dictionary:
		for item: Variant in value:
			_note_resources(value[item] if value is Dictionary else item)
	elif is_instance_valid(value) and value is Resource:
		var resource: Resource = value
		if (
			resource not in resources
			and resource.is_built_in()
			and not _BULK.any(resource.is_class)
		):
			resources[resource] = {}
			resources[resource] = _properties(resource)


## Those to this node that are saved with the scene.
func _connections(node: Node) -> Array[Array]:
	var kept: Array[Array] = []
	for link in node.get_incoming_connections():
		if link.flags & CONNECT_PERSIST:
			var source: Signal = link["signal"]
			var target: Callable = link.callable
			var ends := [identities.of(source.get_object()), identities.of(target.get_object())]
			var rest := [target.get_bound_arguments(), target.get_unbound_arguments_count()]
			if ends[0] in nodes:
				kept.append(ends + [source.get_name(), target.get_method(), link.flags] + rest)
	return kept


static func _is_public(group: StringName) -> bool:
	return not group.begins_with("_")
