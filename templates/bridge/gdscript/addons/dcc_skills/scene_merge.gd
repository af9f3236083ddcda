@tool
extends RefCounted
## Applies a scene's edits to the text of its file.
##
## Godot writes only what it could load, as it stands after entering the tree. So the edits are
## the differences between two of its writings: one from before them, and one from after.

const Places := preload("scene_places.gd")
const SceneText := preload("scene_text.gd")
# gdlint: ignore=constant-name
const Section := SceneText.Section

## Godot makes these anew for each writing, from ids that the file may not have.
const _BY_ID: Array[String] = ["parent_id_path", "owner_uid_path", "from_uid_path", "to_uid_path"]
## What a headless session clears, so that the game does not start.
const _STILLED: Array[String] = ["script", "autoplay", "autostart", "process_mode"]
const _PLACE: Array[String] = ["name", "parent", "unique_id"]

## Why the edits cannot be applied.
var problem := ""

var _file: SceneText
var _before: SceneText
var _after: SceneText
var _places: Places
var _own: Dictionary[String, Section]
var _resources: Dictionary[String, Section]
var _node_path := RegEx.create_from_string(r'NodePath\("([^"/%:\\][^":\\]*)')


## `folder` is the one that the file's relative paths start from.
func _init(file: SceneText, before: SceneText, after: SceneText, folder: String) -> void:
	_file = file
	_before = before
	_after = after
	_own = file.nodes()
	_resources = file.resources()
	var ids: Dictionary[String, String] = {}
	for section in file.tagged("ext_resource"):
		ids[_file_of(section, folder)] = section.text("id")
	for writing: SceneText in [before, after]:
		_use_the_files_ids(writing, ids)


## Gives the sections that follow the header.
func sections(places: Places) -> Array[Section]:
	_places = places
	var were_used := _used(_file.sections.filter(_is_in_tree))
	_merge_sub_resources()
	var tree := _nodes() + _links("connection", ["from", "to"]) + _links("editable", ["path"])
	var idle := _file.resources().keys().filter(
		func(id: String) -> bool: return id not in were_used
	)
	var used := _used(tree, idle)
	var ordered: Dictionary[String, Section] = {}
	for id: String in _resources.keys().filter(func(id: String) -> bool: return id in used):
		_put_after_its_parts(id, ordered, {})
	var found: Array[Section] = []
	for tag: String in ["ext_resource", "sub_resource"]:
		found.append_array(ordered.values().filter(func(it: Section) -> bool: return it.tag == tag))
	return found + tree


static func _is_in_tree(section: Section) -> bool:
	return not section.tag.ends_with("_resource")


static func _file_of(section: Section, folder: String) -> String:
	var id := ResourceUID.text_to_id(section.text("uid", "uid://<invalid>"))
	var path := ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else section.text("path")
	path = folder.path_join(path) if path.is_relative_path() else path
	return ProjectSettings.globalize_path(path).simplify_path()


func _use_the_files_ids(writing: SceneText, ids: Dictionary[String, String]) -> void:
	var renamed: Dictionary[String, String] = {}
	for section in writing.tagged("ext_resource"):
		var path := _file_of(section, "res://")
		var written := "Ext" + section.text("id")
		if path not in ids:
			ids[path] = _free("Ext", section.text("id"))
			section.set_text("id", ids[path])
			section.gap = "\n"
			_resources["Ext" + ids[path]] = section
		renamed[written] = ids[path]
	for section in writing.sections:
		SceneText.redirect(section, renamed)
		section.values.erase("metadata/%s" % Places.MARK)
		for key in _BY_ID:
			section.attributes.erase(key)


func _free(kind: String, id: String) -> String:
	while kind + id in _resources:
		id += "_"
	return id


func _merge_sub_resources() -> void:
	var before := _before.resources()
	var renamed: Dictionary[String, String] = {}
	for section in _after.tagged("sub_resource"):
		var id := "Sub" + section.text("id")
		SceneText.redirect(section, renamed)
		if id in before and id in _resources:
			_resources[id] = _edited(_resources[id], before[id], section)
		elif id in _resources or id in before and before[id].values != section.values:
			# Under a new id, it is an edit of whatever refers to it.
			renamed[id] = _free("Sub", section.text("id") + "_")
			section.set_text("id", renamed[id])
		_resources.get_or_add("Sub" + section.text("id"), section)
	for section: Section in _after.sections.filter(_is_in_tree):
		SceneText.redirect(section, renamed)


func _edited(own: Section, before: Section, after: Section) -> Section:
	var edited := own.copy()
	# Godot writes the copy of an instance as if its scene set nothing.
	var is_bare := "instance" in before.attributes and "type" in after.attributes
	is_bare = is_bare and "type" not in before.attributes
	for part: StringName in [&"attributes", &"values"]:
		var old: Dictionary[String, String] = before.get(part)
		var new: Dictionary[String, String] = after.get(part)
		var table: Dictionary[String, String] = edited.get(part)
		for key: String in old.merged(new):
			if old.get(key) == new.get(key) or part == &"attributes" and key in _PLACE:
				continue
			if is_bare and (key == "type" or key in _STILLED and key not in new):
				continue
			if key in old and key in table and _hides_a_file(table[key], old[key]):
				problem = "the edited `%s` also holds a file that could not be loaded" % key
			if key in new:
				table[key] = new[key]
			else:
				table.erase(key)
	return edited


static func _hides_a_file(own: String, loaded: String) -> bool:
	var seen := SceneText.references(loaded)
	var is_unseen := func(id: String) -> bool: return id.begins_with("Ext") and id not in seen
	return loaded != "null" and Array(SceneText.references(own)).any(is_unseen)


func _nodes() -> Array[Section]:
	var before := _before.nodes()
	var after := _after.nodes()
	var unloaded: Dictionary[String, Array] = {}
	for path in _own:
		if _places.anchor(path) != path:
			(unloaded.get_or_add(_places.anchor(path), []) as Array).append(path)
	var found: Array[Section] = []
	for path in _places.origins:
		var origin: String = "" if _places.origins[path] == null else _places.origins[path]
		var old: Section = before.get(origin, Section.new())
		var new: Section = after.get(path, Section.new())
		var is_unowned := path not in after and "type" in old.attributes
		if origin in _own and not is_unowned:
			found.append(_placed(_edited(_own[origin], old, new), path, origin, path))
			if path == "." and old.text("name") != new.text("name"):
				found[-1].set_text("name", new.text("name"))
		elif path in after and (origin not in before or _differs(path, old, new)):
			found.append(new)
		for inner: String in unloaded.get(origin, []):
			found.append(_placed(_own[inner].copy(), _places.follow(path, inner), inner, path))
	return found


func _differs(path: String, old: Section, new: Section) -> bool:
	var change := _edited(Section.new(), old, new)
	var is_copy: bool = (
		_places.moves.get(_places.origins[path]) != path and "type" in new.attributes
	)
	return is_copy or old.values != new.values or not change.attributes.is_empty()


## `holder` is the node itself, or the nearest one above it that could be loaded.
func _placed(section: Section, path: String, origin: String, holder: String) -> Section:
	if path != origin:
		section.set_text("name", path.get_file())
		section.set_text("parent", Places.parent_of(path))
		section.attributes.erase("parent_id_path")
	if _places.moves.get(_places.origins[holder]) != holder:
		section.attributes.erase("unique_id")
		section.gap = "\n\n"
	var own := _own[origin].values
	for key in section.values:
		if section.values[key].contains("NodePath(") and own.get(key) == section.values[key]:
			section.values[key] = _with_paths(section.values[key], path, origin, holder)
	return section


## Keeps each NodePath on its node, as the editor does.
func _with_paths(value: String, path: String, origin: String, holder: String) -> String:
	var all := _node_path.search_all(value)
	all.reverse()
	for found in all:
		var target := Places.resolve(origin, found.get_string(1))
		var now := "" if target.is_empty() else _places.follow(holder, target)
		if not now.is_empty() and now != Places.resolve(path, found.get_string(1)):
			var relative := Places.between(path, now).c_escape()
			value = value.left(found.get_start(1)) + relative + value.substr(found.get_end(1))
	return value


## Merges the sections that only tie nodes together. `ends` are their attributes that are paths.
func _links(tag: String, ends: Array[String]) -> Array[Section]:
	var before := _followed(_before.tagged(tag), ends)
	var after: Dictionary[String, Section] = {}
	for section in _after.tagged(tag):
		after[_identity(section, ends)] = section
	var merged := _followed(_file.tagged(tag), ends)
	for identity: String in before.merged(after):
		if identity not in after:
			merged.erase(identity)
		elif identity not in before or before[identity].attributes != after[identity].attributes:
			merged[identity] = after[identity]
	return merged.values()


func _followed(links: Array[Section], ends: Array[String]) -> Dictionary[String, Section]:
	var found: Dictionary[String, Section] = {}
	for link in links:
		for holder: String in _places.heirs.get(_places.anchor(link.text(ends[0])), []):
			var moved := link.copy()
			for end in ends:
				moved.set_text(end, _places.follow(holder, link.text(end)))
			if moved.attributes != link.attributes:
				for key in _BY_ID:
					moved.attributes.erase(key)
			if not moved.text(ends[-1]).is_empty():
				found[_identity(moved, ends)] = moved
	return found


static func _identity(link: Section, ends: Array[String]) -> String:
	return str(
		(ends + ["signal", "method"]).map(func(key: String) -> String: return link.text(key))
	)


## Gives the resources that these sections and ids lead to.
func _used(users: Array[Section], ids := []) -> Dictionary[String, bool]:
	var used: Dictionary[String, bool] = {}
	for section in users:
		ids.append_array(SceneText.references_of(section))
	while not ids.is_empty():
		var id: String = ids.pop_back()
		if id in _resources and id not in used:
			used[id] = true
			ids.append_array(SceneText.references_of(_resources[id]))
	return used


func _put_after_its_parts(
	id: String, ordered: Dictionary[String, Section], open: Dictionary
) -> void:
	if id in _resources and id not in ordered and id not in open:
		open[id] = true
		for part in SceneText.references_of(_resources[id]):
			_put_after_its_parts(part, ordered, open)
		ordered[id] = _resources[id]
