@tool
extends "./_godot_scene.gd"
## Reads the open scene.

const Details := preload("../../../lib/dcc_skills_godot/details.gd")
const MissingFiles := preload("../../../lib/dcc_skills_godot/missing_files.gd")
const Objects := preload("../../../lib/dcc_skills_godot/objects.gd")


func info() -> Dictionary:
	return Details.of_scene(self, _document)


func list(
	offset: int, limit: int, type: Variant, name_contains: Variant, selected_only: bool
) -> Dictionary:
	var scene := Objects.new(self)
	var selected := Details.selection(_document)
	var text := "" if name_contains == null else str(name_contains)
	var matching: Dictionary[String, Node] = {}
	for node in scene.all:
		var name := scene.name_of(node)
		if (
			(text.is_empty() or name.containsn(text))
			and (type == null or Objects.type_of(node) == type)
			and (node in selected or not selected_only)
		):
			matching[name] = node
	matching.sort()
	var start := mini(offset, matching.size())
	var page := {"objects": [], "total": matching.size(), "next_offset": null}
	var objects: Array = page.objects
	for name: String in matching.keys().slice(start, start + limit):
		var node := matching[name]
		var entry := {
			"name": name,
			"type": Objects.type_of(node),
			"parent": scene.parent_name(node),
			"selected": node in selected,
		}
		objects.append(entry)
	if start + limit < matching.size():
		page.next_offset = start + limit
	return page


func stats() -> Dictionary:
	var problem := MissingFiles.reason(_document, true)
	return scene_stats() if problem.is_empty() else fail(problem)
