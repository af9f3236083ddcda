@tool
extends Logger
## Collects the running call's script errors. After one, GDScript goes on with an empty value.

const _KEPT := 8

var _lock := Mutex.new()
var _is_ours: Callable
var _messages := PackedStringArray()


## An error counts if a file on its stack is ours: other scripts run while a body awaits.
func _init(is_ours: Callable) -> void:
	_is_ours = is_ours


func clear() -> void:
	_lock.lock()
	_messages.clear()
	_lock.unlock()


func text() -> String:
	_lock.lock()
	var joined := "\n".join(_messages)
	_lock.unlock()
	return joined


func _log_error(
	function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	script_backtraces: Array[ScriptBacktrace]
) -> void:
	# A body whose signature is not the declared one is reported as an error of the engine.
	if error_type != ERROR_TYPE_SCRIPT and not (function == "callv" and file.ends_with(".cpp")):
		return
	var files: Array[String] = [file]
	for backtrace in script_backtraces:
		for frame in backtrace.get_frame_count():
			files.append(backtrace.get_frame_file(frame))
	var place := "%s:%d" % [ProjectSettings.globalize_path(file), line]
	_lock.lock()
	if _messages.size() < _KEPT and files.any(_is_ours):
		_messages.append("%s (%s)" % [code if rationale.is_empty() else rationale, place])
	_lock.unlock()
