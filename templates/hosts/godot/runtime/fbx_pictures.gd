@tool
extends Logger
## Keeps an FBX's picture files from ResourceLoader, which runs the scripts in what it is given.
##
## FBXDocument has no hook for this. So it looks for them on a drive that does not exist, and logs
## each one that it misses. A second reading starts with those textures in place.

## How many folders up a side file may be.
const MOST_CLIMBS := 40
## Where FBXDocument looks for a picture that has moved: these, in the file's folder and above.
const _FOLDERS := "/textures/Textures/images/Images/materials/Materials/maps/Maps/tex/Tex"

var _drive := "none%s://" % Crypto.new().generate_random_bytes(8).hex_encode()
var _missed := RegEx.create_from_string(
	r"(?s)Image index '(\d+)' couldn't be loaded from path: %s(.*) because there" % _drive
)
var _paths: Dictionary[int, String] = {}


func append(document: GLTFDocument, path: String, state: GLTFState, flags: int) -> Error:
	OS.add_logger(self)
	var nowhere := _drive + "_/".repeat(MOST_CLIMBS + 1)
	var error := document.append_from_file(path, state, flags, nowhere)
	OS.remove_logger(self)
	return error


## Gives the path of each picture, by the name that the file has for it.
func files(path: String) -> Dictionary[String, String]:
	var found: Dictionary[String, String] = {}
	for name: String in _paths.values():
		found[name] = _search(name, path.get_base_dir())
	return found


## Gives the textures for a second reading, or none if the first had all that can be found.
func textures(path: String, state: GLTFState, load_picture: Callable) -> Array[Texture2D]:
	var images := state.get_images()
	var is_better := false
	for index in _paths:
		var texture: Texture2D = load_picture.call(_search(_paths[index], path.get_base_dir()))
		if texture != null and index < images.size():
			images[index] = texture
			is_better = true
	if not is_better:
		images.clear()
	return images


static func _search(name: String, folder: String) -> String:
	var named := folder.path_join(name).simplify_path()
	while not FileAccess.file_exists(named):
		for inner in _FOLDERS.split("/"):
			var path := folder.path_join(inner).path_join(named.get_file())
			if FileAccess.file_exists(path):
				return path
		if folder == folder.get_base_dir():
			break
		folder = folder.get_base_dir()
	return named


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	_rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var found := _missed.search(code)
	if found != null:
		var name := found.get_string(2)
		var climbs := MOST_CLIMBS + 1
		while name.begins_with("_/") and climbs > 0:
			name = name.trim_prefix("_/")
			climbs -= 1
		_paths[found.get_string(1).to_int()] = "../".repeat(climbs) + name
