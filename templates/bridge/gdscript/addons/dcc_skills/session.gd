@tool
extends RefCounted
## The file by which a bridge announces itself.

const Wire := preload("wire.gd")
const JsonWriter := preload("json_writer.gd")

const _PRIVATE_FILE := FileAccess.UNIX_READ_OWNER | FileAccess.UNIX_WRITE_OWNER
const _PRIVATE_FOLDER := _PRIVATE_FILE | FileAccess.UNIX_EXECUTE_OWNER

var id := take_variable("DCC_SKILLS_SESSION_ID")
var token := Crypto.new().generate_random_bytes(32).hex_encode()

var _folder := take_variable("DCC_SKILLS_SESSIONS")
var _path := ""


func _init() -> void:
	if id.is_empty():
		id = "godot-" + Crypto.new().generate_random_bytes(3).hex_encode()
	if _folder.is_empty():
		_folder = _home().path_join("sessions")
	if _folder.is_relative_path():
		# Godot has by now changed the working folder to the project's.
		_folder = OS.get_environment("PWD").path_join(_folder)


## Reads one of the launcher's variables, which the host's children must not inherit.
static func take_variable(variable: String) -> String:
	var value := OS.get_environment(variable)
	OS.unset_environment(variable)
	return value


## Gives what went wrong, if anything did.
func announce(port: int) -> String:
	if RegEx.create_from_string(r"\A\w[\w.-]*\z").search(id) == null:
		return "the session id `%s` cannot name a file" % id
	var version := Engine.get_version_info()
	var facts := {
		"protocol": Wire.PROTOCOL,
		"id": id,
		"host": "godot",
		"version": "{major}.{minor}.{patch}".format(version),
		"gui": Engine.is_editor_hint(),
		"machine": _machine(),
		"pid": OS.get_process_id(),
		"port": port,
		"token": token,
	}
	if FileAccess.file_exists("res://project.godot"):
		facts.schemes = {"res": ProjectSettings.globalize_path("res://")}
	var path := _folder.path_join(id + ".json")
	# Godot cannot create a file with a mode, so it is made where no one else can open it.
	var drafts := _folder.path_join(".%s.tmp" % token.sha256_text().left(12))
	var draft := drafts.path_join("session")
	var is_written := (
		DirAccess.make_dir_recursive_absolute(drafts) == OK
		and _restrict(_folder, _PRIVATE_FOLDER)
		and _restrict(drafts, _PRIVATE_FOLDER)
		and _write(draft, JsonWriter.new().write(facts))
		and _restrict(draft, _PRIVATE_FILE)
		and DirAccess.rename_absolute(draft, path) == OK
	)
	DirAccess.remove_absolute(draft)
	DirAccess.remove_absolute(drafts)
	if not is_written:
		return "cannot write %s" % path
	_path = path
	return ""


func withdraw() -> void:
	if not _path.is_empty():
		DirAccess.remove_absolute(_path)


static func _write(path: String, text: String) -> bool:
	var file := FileAccess.open(path, FileAccess.WRITE)
	return file != null and file.store_string(text)


static func _restrict(path: String, mode: int) -> bool:
	# A sticky folder, such as /tmp, is there to be shared.
	return (
		OS.has_feature("windows")
		or FileAccess.get_unix_permissions(path) & FileAccess.UNIX_RESTRICTED_DELETE != 0
		or FileAccess.set_unix_permissions(path, mode) == OK
	)


static func _machine() -> String:
	var output: Array[String] = []
	if OS.has_feature("windows"):
		OS.execute("hostname", [], output)
	else:
		OS.execute("uname", ["-n"], output)
	return "".join(output).strip_edges()


static func _home() -> String:
	var chosen := OS.get_environment("DCC_SKILLS_HOME")
	if not chosen.is_empty():
		return chosen
	# On Windows, Godot's data folder is the roaming one.
	var data := (
		OS.get_environment("LOCALAPPDATA") if OS.has_feature("windows") else OS.get_data_dir()
	)
	return data.path_join("dcc-skills")
