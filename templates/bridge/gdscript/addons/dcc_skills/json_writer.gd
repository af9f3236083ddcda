@tool
extends RefCounted
## Writes JSON. Godot's own writer leaves control characters in, and turns anything into text.

const Limits := preload("limits.gd")

## Why the last value is not JSON.
var problem := ""

var _parts := PackedStringArray()
var _control := RegEx.create_from_string(r"[\x01-\x1f]")


## JSON that goes into a message as it is.
class Written:
	var text: String

	func _init(json: String) -> void:
		text = json


func write(value: Variant) -> String:
	_parts.clear()
	_write(value, 0)
	return "".join(_parts)


func _write(value: Variant, depth: int) -> void:
	if depth > Limits.VALUE_DEPTH:
		problem = "it holds itself, or is nested over %d deep" % Limits.VALUE_DEPTH
	if not problem.is_empty():
		return
	match typeof(value):
		TYPE_NIL:
			_parts.append("null")
		TYPE_BOOL, TYPE_INT:
			_parts.append(str(value))
		TYPE_FLOAT:
			var number: float = value
			if not is_finite(number):
				problem = "%s is not a finite number" % number
			else:
				_parts.append(JSON.stringify(number, "", false, true))
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			_write_text(str(value))
		TYPE_DICTIONARY:
			var members: Dictionary = value
			_write_members(members, depth)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			_write_items([value[0], value[1]], depth)
		TYPE_VECTOR3, TYPE_VECTOR3I:
			_write_items([value[0], value[1], value[2]], depth)
		TYPE_VECTOR4, TYPE_VECTOR4I, TYPE_QUATERNION, TYPE_COLOR:
			_write_items([value[0], value[1], value[2], value[3]], depth)
		var kind when kind >= TYPE_ARRAY:
			_write_items(value, depth)
		TYPE_OBJECT when is_instance_valid(value) and value is Written:
			var written: Written = value
			_parts.append(written.text)
		_:
			problem = "JSON cannot hold a value of type %s" % type_string(typeof(value))


func _write_items(items: Variant, depth: int) -> void:
	var separator := ""
	_parts.append("[")
	for item: Variant in items:
		_parts.append(separator)
		separator = ","
		_write(item, depth + 1)
	_parts.append("]")


func _write_members(members: Dictionary, depth: int) -> void:
	var separator := ""
	_parts.append("{")
	for key: Variant in members:
		if not (key is String or key is StringName):
			problem = "the key %s is not a string" % [key]
		_parts.append(separator)
		separator = ","
		_write_text(str(key))
		_parts.append(":")
		_write(members[key], depth + 1)
	_parts.append("}")


func _write_text(text: String) -> void:
	var escaped := text.replace("\\", "\\\\").replace('"', '\\"')
	var found := _control.search(escaped)
	while found != null:
		var character := found.get_string()
		escaped = escaped.replace(character, "\\u%04x" % character.unicode_at(0))
		found = _control.search(escaped, found.get_end())
	_parts.append('"' + escaped + '"')
