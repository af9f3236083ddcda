@tool
extends RefCounted
## The difference between two snapshots, as one entry in the editor's history.
##
## Nodes are kept and not copied, since the history's other entries refer to them.

const Snapshot := preload("snapshot.gd")

var root: Node

var _label: String
var _identities: Snapshot.Identities
var _before: State
var _after: State


## The part of a snapshot that differs from another.
class State:
	var nodes := {}
	var resources := {}

	func _init(own: Snapshot, other: Snapshot) -> void:
		for identity in own.nodes:
			if own.nodes[identity] != other.nodes.get(identity, {}):
				nodes[identity] = own.nodes[identity]
		for resource in own.resources:
			if own.resources[resource] != other.resources.get(resource, {}):
				resources[resource] = own.resources[resource]


func _init(label: String, before: Snapshot, after: Snapshot) -> void:
	root = before.root
	_label = label
	_identities = before.identities
	_before = State.new(before, after)
	_after = State.new(after, before)


func commit(history: EditorUndoRedoManager) -> void:
	history.create_action(_label, UndoRedo.MERGE_DISABLE, root)
	history.force_fixed_history()
	history.add_do_method(self, "_move", _before, _after)
	history.add_undo_method(self, "_move", _after, _before)
	for node in _only_in(_after, _before):
		history.add_do_reference(node)
	for node in _only_in(_before, _after):
		history.add_undo_reference(node)
	history.commit_action(false)


## Gives the tops of the branches that one state has and the other lacks.
func _only_in(state: State, other: State) -> Array[Node]:
	var tops: Array[Node] = []
	for identity: int in state.nodes:
		var parent: int = state.nodes[identity].parent
		var node := _identities.node(identity)
		if node != null and identity not in other.nodes:
			if parent not in state.nodes or parent in other.nodes:
				tops.append(node)
	return tops


func _move(from: State, to: State) -> void:
	var leaving := _only_in(from, to)
	for node in leaving:
		if node.get_parent() != null:
			node.get_parent().remove_child(node)
	for identity: int in to.nodes:
		var record: Dictionary = to.nodes[identity]
		_place(identity, record)
	# Names, owners and connections can be set only once every node is in its place.
	for identity: int in to.nodes:
		var record: Dictionary = to.nodes[identity]
		var earlier: Dictionary = from.nodes.get(identity, {})
		var node := _identities.node(identity)
		if node != null:
			_restore(node, record, earlier)
	for resource: Resource in to.resources:
		_assign(resource, to.resources[resource], from.resources.get(resource, {}))
	# The history frees only the nodes that it was given, and these can be rebuilt once more.
	for node: Node in leaving.filter(_identities.is_heir):
		node.free()


func _place(identity: int, record: Dictionary) -> void:
	var node := _identities.node(identity)
	var parent_identity: int = record.parent
	var parent := _identities.node(parent_identity)
	if parent == null:
		return
	if node == null:
		# One with no owner is not part of the scene: a script made it, and will again.
		if record.owner == 0:
			return
		var kind: StringName = record["class"]
		node = ClassDB.instantiate(kind)
		node.scene_file_path = record.scene_file_path
		node.set_script(record.properties[&"script"] if &"script" in record.properties else null)
		_identities.pass_on(identity, node)
	if node.get_parent() != parent:
		node.owner = null
		if node.get_parent() != null:
			node.get_parent().remove_child(node)
		parent.add_child(node)
	if node.name != record.name:
		node.name = str(identity)
	var index: int = record.index
	parent.move_child(node, mini(index, parent.get_child_count() - 1))


func _restore(node: Node, record: Dictionary, earlier: Dictionary) -> void:
	var owner_identity: int = record.owner
	node.name = record.name
	node.owner = _identities.node(owner_identity)
	_assign(node, record.properties, earlier.get("properties", {}))
	for group: StringName in earlier.get("groups", []):
		if group not in record.groups:
			node.remove_from_group(group)
	for group: StringName in record.groups:
		node.add_to_group(group, true)
	for link: Array in earlier.get("connections", []):
		if link not in record.connections:
			_link.callv([false] + link)
	for link: Array in record.connections:
		_link.callv([true] + link)


func _link(
	is_wanted: bool,
	source_identity: int,
	target_identity: int,
	signal_name: StringName,
	method: StringName,
	flags: int,
	bound: Array,
	unbound_count: int
) -> void:
	var source := _identities.node(source_identity)
	var target := _identities.node(target_identity)
	if source == null or target == null:
		return
	var callable := Callable(target, method).bindv(bound)
	if unbound_count > 0:
		callable = callable.unbind(unbound_count)
	if is_wanted and not source.is_connected(signal_name, callable):
		source.connect(signal_name, callable, flags)
	elif not is_wanted and source.is_connected(signal_name, callable):
		source.disconnect(signal_name, callable)


static func _assign(object: Object, values: Variant, earlier: Variant) -> void:
	for key: StringName in earlier:
		if key not in values and key.begins_with("metadata/"):
			object.remove_meta(key.trim_prefix("metadata/"))
		elif key not in values:
			object.set(key, null)
	for key: StringName in values:
		# In lists, any two values can be compared, and are copied whatever their type.
		if [object.get(key)] != [values[key]]:
			object.set(key, [values[key]].duplicate(true)[0])
