@tool
extends RefCounted
## Reads JSON strictly. Godot's own reader makes every number a float, and not the nearest one.

const Decimal := preload("decimal.gd")
const Limits := preload("limits.gd")

const _TOKEN := (
	r"\G[ \t\r\n]*+([][{}:,]|true|false|null|\z"
	+ r'|"(?:[^"\\\x00-\x1f]++|\\.)*+"'
	+ r"|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?)"
)
const _WORDS := {"true": true, "false": false, "null": null}

## Why the last frame is not JSON.
var problem := ""
## Whether one of its strings holds U+0000, which a String cannot.
var has_nul := false

var _text := ""
var _offset := 0
var _token := RegEx.create_from_string(_TOKEN)
var _nul := RegEx.create_from_string(r"(?<!\\)(?:\\\\)*+\\u0000")


func read(bytes: PackedByteArray) -> Variant:
	problem = ""
	has_nul = false
	_offset = 0
	_text = bytes.get_string_from_utf8()
	if _text.to_utf8_buffer() != bytes:
		problem = "it has a byte that does not belong"
	var value: Variant = _value(_next(), 0)
	if _next() != "":
		_refuse()
	_text = ""
	return value


## Gives the next token, and an empty one at the end or after an error.
func _next() -> String:
	var found := _token.search(_text, _offset) if problem.is_empty() else null
	if found == null:
		_refuse()
		return ""
	_offset = found.get_end()
	return found.get_string(1)


func _value(token: String, depth: int) -> Variant:
	if depth > Limits.VALUE_DEPTH:
		problem = "it is nested over %d deep" % Limits.VALUE_DEPTH
	elif token.begins_with('"'):
		return _string(token)
	elif token == "[":
		return _items(depth + 1)
	elif token == "{":
		return _members(depth + 1)
	elif token.right(1).is_valid_int():
		return _number(token)
	elif token not in _WORDS:
		_refuse()
	return _WORDS.get(token)


func _items(depth: int) -> Array:
	var items := []
	var token := _next()
	if token == "]":
		return items
	items.append(_value(token, depth))
	while _goes_on("]"):
		items.append(_value(_next(), depth))
	return items


func _members(depth: int) -> Dictionary:
	var members := {}
	var token := _next()
	if token == "}":
		return members
	while token.begins_with('"') and _next() == ":":
		var key := _string(token)
		members[key] = _value(_next(), depth)
		if not _goes_on("}"):
			return members
		token = _next()
	_refuse()
	return members


func _goes_on(closer: String) -> bool:
	var token := _next()
	if token != "," and token != closer:
		_refuse()
	return token == ","


func _string(token: String) -> String:
	if not token.contains("\\"):
		return token.substr(1, token.length() - 2)
	has_nul = has_nul or _nul.search(token) != null
	var json := JSON.new()
	if json.parse(token) != OK:
		_refuse()
		return ""
	return json.data


func _number(token: String) -> Variant:
	var digits := token.trim_prefix("-")
	var most := "9223372036854775807" if digits == token else "9223372036854775808"
	if digits.is_valid_int() and (digits.length() < 19 or digits.length() == 19 and digits <= most):
		return token.to_int()
	var number := Decimal.to_float(digits)
	if not is_finite(number):
		_refuse()
	return number if digits == token else -number


func _refuse() -> void:
	if problem.is_empty():
		problem = "it goes wrong near character %d" % _offset
