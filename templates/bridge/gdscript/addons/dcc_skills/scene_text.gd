@tool
extends RefCounted
## A .tscn file as sections whose values stay text, so that what is not edited keeps its bytes.

const _STRING := r'"(?:[^"\\]++|\\.)*+"'
const _PARTS := (
	r"(?s)(?(DEFINE)(?<text>%s)" % _STRING
	+ r'(?<nest>[[({](?:[^][(){}";]++|(?&text)|;[^\n]*+|(?&nest))*+[])}]))'
)
const _ENTRY := (
	r"\G(?<gap>(?:[\s\x{feff}]++|;[^\n]*+)*+)(?:(?<header>(?=\[)(?&nest))|\z"
	+ r'|(?<key>(?&text)|[^="\n]+?)\s*=\s*(?<value>(?:(?&text)|(?&nest)|[^][(){}";\r\n]++)++))'
)
const _ATTRIBUTE := r'(?<key>\w+)\s*=\s*(?<value>(?:(?&text)|(?&nest)|[^][(){}"\s]++)++)'

static var _references := RegEx.create_from_string(
	r'(?s)%s(*SKIP)(*F)|\b(Ext|Sub)Resource\(\s*"?([^\s")]*)"?\s*\)' % _STRING
)

var sections: Array[Section] = []
## What follows the last value.
var tail := "\n"
var is_whole := true


class Section:
	var tag: String
	var attributes: Dictionary[String, String] = {}
	var values: Dictionary[String, String] = {}
	## The blank lines and comments before the header, and before each key.
	var gap := "\n\n"
	var gaps: Dictionary[String, String] = {}
	var _header := ""
	var _as_read: Dictionary[String, String] = {}

	## Gives an attribute without its quotes.
	func text(key: String, fallback := "") -> String:
		if key not in attributes:
			return fallback
		return attributes[key].trim_prefix('"').trim_suffix('"').c_unescape()

	func set_text(key: String, value: String) -> void:
		if key not in attributes or text(key) != value:
			attributes[key] = '"%s"' % value.c_escape()

	func remember(header: String) -> void:
		_header = header
		_as_read = attributes.duplicate()

	func copy() -> Section:
		var twin := Section.new()
		twin.tag = tag
		twin.attributes = attributes.duplicate()
		twin.values = values.duplicate()
		twin.gap = gap
		twin.gaps = gaps
		twin._header = _header
		twin._as_read = _as_read
		return twin

	func written() -> String:
		var parts: PackedStringArray = [gap, _header]
		if _header.is_empty() or attributes != _as_read:
			parts[1] = "[" + tag
			for key in attributes:
				parts.append(" %s=%s" % [key, attributes[key]])
			parts.append("]")
		for key in values:
			parts.append("%s%s = %s" % [gaps.get(key, "\n"), key, values[key]])
		return "".join(parts)


func _init(text: String) -> void:
	var entry := RegEx.create_from_string(_PARTS + _ENTRY)
	var attribute := RegEx.create_from_string(_PARTS + _ATTRIBUTE)
	var found := entry.search(text)
	while found != null and found.get_end() > found.get_end("gap"):
		var header := found.get_string("header")
		if not header.is_empty():
			var section := Section.new()
			section.tag = header.substr(1).get_slice(" ", 0).trim_suffix("]")
			section.gap = found.get_string("gap")
			for pair in attribute.search_all(header, 1):
				section.attributes[pair.get_string("key")] = pair.get_string("value")
			section.remember(header)
			sections.append(section)
		elif not sections.is_empty():
			sections[-1].values[found.get_string("key")] = found.get_string("value")
			sections[-1].gaps[found.get_string("key")] = found.get_string("gap")
		found = entry.search(text, found.get_end())
	is_whole = found != null and not sections.is_empty()
	tail = found.get_string("gap") if is_whole else tail


func tagged(tag: String) -> Array[Section]:
	return sections.filter(func(section: Section) -> bool: return section.tag == tag)


## Gives the resources by the names that `references` gives.
func resources() -> Dictionary[String, Section]:
	var found: Dictionary[String, Section] = {}
	for section in tagged("ext_resource") + tagged("sub_resource"):
		found[section.tag.left(3).capitalize() + section.text("id")] = section
	return found


## Gives the nodes by their paths from the root.
func nodes() -> Dictionary[String, Section]:
	var found: Dictionary[String, Section] = {}
	for section in tagged("node"):
		var path := section.text("parent").path_join(section.text("name")).trim_prefix("./")
		found[path if "parent" in section.attributes else "."] = section
	return found


## Gives each resource that a value refers to, such as `Ext1_abc` or `SubBoxMesh_x`.
static func references(value: String) -> PackedStringArray:
	var names := PackedStringArray()
	if value.contains("Resource("):
		for found in _references.search_all(value):
			names.append(found.get_string(1) + found.get_string(2))
	return names


static func references_of(section: Section) -> PackedStringArray:
	var values := PackedStringArray(section.attributes.values() + section.values.values())
	return references(" ".join(values))


## Makes a section refer to other ids. `ids` has them by the names that `references` gives.
static func redirect(section: Section, ids: Dictionary[String, String]) -> void:
	for table: Dictionary[String, String] in [section.attributes, section.values]:
		for key in table:
			var value := table[key]
			if not value.contains("Resource("):
				continue
			var parts := PackedStringArray()
			var done := 0
			for found in _references.search_all(value):
				var id: String = ids.get(found.get_string(1) + found.get_string(2), "")
				if not id.is_empty():
					parts.append(value.substr(done, found.get_start() - done))
					parts.append('%sResource("%s")' % [found.get_string(1), id])
					done = found.get_end()
			table[key] = "".join(parts) + value.substr(done)
