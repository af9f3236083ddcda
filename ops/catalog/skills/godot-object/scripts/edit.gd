@tool
extends "./_godot_object.gd"
## Changes an object's own properties.

const Animations := preload("../../../lib/dcc_skills_godot/animations.gd")
const Details := preload("../../../lib/dcc_skills_godot/details.gd")
const Objects := preload("../../../lib/dcc_skills_godot/objects.gd")
const Transforms := preload("../../../lib/dcc_skills_godot/transforms.gd")

const _LOCAL_EDITS := ["set_transform", "rename"]


func set_transform(
	name: String, location: Variant, rotation: Variant, scale: Variant, space: String
) -> Dictionary:
	var scene := Objects.new(self, true)
	var node := scene.find(name)
	if node == null or not scene.require_own(node):
		return {}
	if not Transforms.require_in_range(self, [location, rotation, scale]):
		return {}
	if node is not Node3D:
		return fail("'%s' is a %s, which has no place in 3D" % [name, node.get_class()])
	var frame := Transforms.parent_frame(node, space)
	if frame.basis.determinant() == 0.0:
		return fail("'%s' is under a scale of zero" % name)
	Transforms.write(node as Node3D, frame, location, rotation, scale)
	return Details.of_object(self, node)


func rename(name: String, new_name: String) -> Dictionary:
	var scene := Objects.new(self, true)
	var node := scene.find(name)
	if node == null or not scene.require_own(node):
		return {}
	var animations := Animations.new(scene.root)
	for mixer in animations.mixers:
		scene.will_edit(mixer)
	scene.give_name(node, new_name)
	animations.follow()
	return Details.of_object(self, node)
