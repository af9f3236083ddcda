@tool
extends RefCounted
## Frames, errors, and the fields of a request.

const Limits := preload("limits.gd")
const JsonWriter := preload("json_writer.gd")

const PROTOCOL := 1
const HEADER := 4
const _KINDS := {
	TYPE_STRING: "a string",
	TYPE_INT: "an integer",
	TYPE_FLOAT: "a number",
	TYPE_BOOL: "a boolean",
	TYPE_DICTIONARY: "an object",
}


## An outcome is `{"result": ...}`, or this.
static func failure(code: String, message: String) -> Dictionary:
	return {"error": {"code": code, "message": message.left(Limits.MESSAGE_CHARACTERS)}}


## Gives the frame of a message that holds only JSON, or results that were written before.
static func encode(message: Dictionary) -> PackedByteArray:
	var body := JsonWriter.new().write(message).to_utf8_buffer()
	var frame := PackedByteArray([0, 0, 0, 0])
	frame.encode_u32(0, body.size())
	frame.reverse()
	frame.append_array(body)
	return frame


## Gives the failure for the first field of another type, or nothing. Null means absent.
static func check(request: Dictionary, required: Dictionary, optional := {}) -> Dictionary:
	var kinds := required.merged(optional)
	for field: String in kinds:
		var kind := typeof(request.get(field))
		if kind == TYPE_NIL and field in optional:
			request.erase(field)
		elif kind != kinds[field] and [kind, kinds[field]] != [TYPE_INT, TYPE_FLOAT]:
			return failure("invalid_params", "`%s` must be %s" % [field, _KINDS[kinds[field]]])
	return {}
