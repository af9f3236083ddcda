@tool
extends RefCounted
## Sets up the scratch project of an import: blank, or with the settings and scripts of the game
## that DCC_SKILLS_HOST_PROJECT names. That game is only read.

const _TAKEN: Array[String] = [
	"cfg",
	"dll",
	"dylib",
	"gd",
	"gdextension",
	"gdshader",
	"gdshaderinc",
	"json",
	"so",
	"tres",
	"tscn",
	"uid"
]
## It would start a bridge.
const _OUR_PLUGIN := "addons/dcc_skills"

var _folder: String
var _game := OS.get_environment("DCC_SKILLS_HOST_PROJECT")
var _settings := ConfigFile.new()
## The game's `.import` files, by the name of what they are for.
var _imports: Dictionary[String, String] = {}


func _init(folder: String) -> void:
	_folder = folder
	DirAccess.make_dir_recursive_absolute(folder)
	if not _game.is_empty():
		_settings.load(_game.path_join("project.godot"))
		_take("")
	_settings.set_value("", "config_version", 5)
	_settings.save(folder.path_join("project.godot"))


## Gives a model the settings that the game has for one of its name.
func add_settings(model: String) -> void:
	var theirs := ConfigFile.new()
	if model.get_file() not in _imports or theirs.load(_imports[model.get_file()]) != OK:
		return
	var ours := ConfigFile.new()
	ours.set_value("remap", "importer", theirs.get_value("remap", "importer", "scene"))
	for key in theirs.get_section_keys("params"):
		ours.set_value("params", key, theirs.get_value("params", key))
	ours.save(model + ".import")


## Import scripts may name them, and reading the result must not start the game.
func drop_autoloads() -> void:
	if _settings.has_section("autoload"):
		_settings.erase_section("autoload")
		_settings.save(_folder.path_join("project.godot"))


func _take(inner: String) -> void:
	var source := DirAccess.open(_game.path_join(inner))
	if source == null or inner == _OUR_PLUGIN or source.file_exists(".gdignore"):
		return
	for name in source.get_files():
		var path := _game.path_join(inner).path_join(name)
		if name.get_extension() == "import":
			_imports.get_or_add(name.get_basename(), path)
		elif name.get_extension().to_lower() in _TAKEN:
			DirAccess.make_dir_recursive_absolute(_folder.path_join(inner))
			DirAccess.copy_absolute(path, _folder.path_join(inner).path_join(name))
	for name in source.get_directories():
		if not source.is_link(name):
			_take(inner.path_join(name))
