@tool
extends RefCounted
## Keeps animation tracks, which name nodes by path, on their nodes while those move.

const Objects := preload("objects.gd")

const _TRACKS := {
	Animation.TYPE_POSITION_3D: "position",
	Animation.TYPE_ROTATION_3D: "rotation",
	Animation.TYPE_SCALE_3D: "scale",
}
const _PARTS := {
	"position": "position",
	"rotation": "rotation",
	"rotation_degrees": "rotation",
	"quaternion": "rotation",
	"scale": "scale",
	"basis": "transform",
	"transform": "transform",
}

var mixers: Array[Node]

## Each holds a mixer, an animation, a track's index and its node.
var _links: Array[Array] = []


func _init(root: Node) -> void:
	mixers = root.find_children("*", "AnimationMixer", true, false)
	for mixer: AnimationMixer in mixers:
		var base := mixer.get_node_or_null(mixer.root_node)
		for title in mixer.get_animation_list() if base != null else PackedStringArray():
			var animation := mixer.get_animation(title)
			# One from a file of its own is shared with other scenes.
			var is_own := Objects.is_built_into(animation, root)
			for track in animation.get_track_count() if is_own else 0:
				_links.append([mixer, animation, track, target(base, animation, track)])


## Gives the node that a track moves, or null.
static func target(base: Node, animation: Animation, track: int) -> Node:
	return base.get_node_or_null(NodePath(animation.track_get_path(track).get_concatenated_names()))


## Gives the part of a transform that a track sets, such as `rotation`, or an empty string.
static func part_of(animation: Animation, track: int) -> String:
	var path := animation.track_get_path(track)
	if path.get_subname_count() == 0:
		return _TRACKS.get(animation.track_get_type(track), "")
	# With a name, such a track is a bone's.
	return "" if animation.track_get_type(track) in _TRACKS else _PARTS.get(path.get_subname(0), "")


## The node's tracks that set a part of its transform, each as an animation and an index.
func moves(node: Node) -> Array[Array]:
	var found: Array[Array] = []
	for link in _links:
		if link[3] == node and part_of(link[1] as Animation, link[2] as int) != "":
			found.append(link.slice(1, 3))
	return found


## Removes the tracks of nodes that are about to go, which the game would warn of. Call it last.
func forget(nodes: Array[Node]) -> void:
	var going := {}
	for node in nodes:
		going[node] = true
	var stale: Dictionary[Array, bool] = {}
	for link in _links:
		if link[3] in going and link[0] not in going:
			stale[link.slice(1, 3)] = true
	var tracks := stale.keys()
	tracks.reverse()
	for track: Array in tracks:
		(track[0] as Animation).remove_track(track[1] as int)


## Points each track at where its node now is.
func follow() -> void:
	for link in _links:
		_point.callv(link)


## Gives the copies of nodes tracks of their own. Both lists are in the same order.
func copy(originals: Array[Node], copies: Array[Node]) -> void:
	for link in _links:
		var mixer: AnimationMixer = link[0]
		var animation: Animation = link[1]
		var track: int = link[2]
		var index := originals.find(link[3]) if link[3] != null else -1
		# A mixer that is copied too keeps its paths.
		if index >= 0 and mixer not in originals:
			animation.copy_track(track, animation)
			_point(mixer, animation, animation.get_track_count() - 1, copies[index])


static func _point(mixer: AnimationMixer, animation: Animation, track: int, node: Node) -> void:
	var base := mixer.get_node_or_null(mixer.root_node)
	if node != null and base != null:
		var property := str(animation.track_get_path(track).get_concatenated_subnames())
		var path := str(base.get_path_to(node))
		animation.track_set_path(track, path if property.is_empty() else path + ":" + property)
