@tool
extends RefCounted
## Imports models with the editor's importer, as a game does: in a scratch project, by a second
## Godot.
##
## That importer runs the script in any resource that a model names as a picture. So the project
## gets only models, pictures and buffers, and no name in a model can lead out of it.

const Assets := preload("assets.gd")
const HostProject := preload("host_project.gd")

const _PICTURES: Array[String] = [
	"bmp", "dds", "exr", "hdr", "jpeg", "jpg", "ktx", "png", "svg", "tga", "webp"
]
## The second Godot keeps its settings and caches apart from the user's.
const _HOMES: Array[String] = [
	"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"
]
const _DRAWING: PackedStringArray = [
	"--rendering-driver", "opengl3", "--audio-driver", "Dummy", "--resolution", "64x64"
]
const _SECONDS_EACH := 300

var _is_cancelled: Callable
var _folder: String
var _game: HostProject


func _init(is_cancelled: Callable) -> void:
	_is_cancelled = is_cancelled


## Each job has a `path` and a `format`. Gives each one's `stats`, or its `error`. The static
## `write(root, job)` of the script at `writer` gets each scene, and gives what went wrong.
func run(jobs: Array[Dictionary], writer := "", draws := false) -> Array[Dictionary]:
	var scratch := DirAccess.create_temp("dcc-skills-import")
	_folder = scratch.get_current_dir()
	_game = HostProject.new(_folder.path_join("project"))
	var results: Array[Dictionary] = []
	var staged := []
	for job in jobs:
		var own := job.merged({"number": results.size()})
		var problem := _stage(own)
		results.append(
			{"error": "Godot's editor gave no result" if problem.is_empty() else problem}
		)
		if problem.is_empty():
			staged.append(own)
	if staged.is_empty():
		return results
	_store("jobs.json", JSON.stringify({"jobs": staged, "writer": writer}))
	var reader := (get_script() as Script).resource_path.get_base_dir().path_join("imported.gd")
	if _start(["--headless", "--import"], staged.size()):
		_game.drop_autoloads()
		var how := _DRAWING if draws else PackedStringArray(["--headless"])
		_start(
			how + PackedStringArray(["--script", ProjectSettings.globalize_path(reader)]),
			staged.size()
		)
	for job: Dictionary in staged:
		var path := _folder.path_join("%d.result" % job.number)
		if FileAccess.file_exists(path):
			results[job.number] = FileAccess.open(path, FileAccess.READ).get_var()
	return results


## Copies a model and its side files, and notes its `resource`. Gives what went wrong.
func _stage(job: Dictionary) -> String:
	var path: String = job.path
	var assets := Assets.new()
	var root := assets.read(path, str(job.format))
	if root == null:
		return assets.problem
	root.free()
	# Deep enough for a side file's name to climb, and stay in the model's own folder.
	var depth := 0
	for name: String in assets.side_files:
		depth = maxi(depth, name.replace("\\", "/").split("/").count(".."))
	if depth > Assets.MOST_CLIMBS:
		return "it names a file more than %d folders up" % Assets.MOST_CLIMBS
	var folder := "project/dcc_skills_imports/%d/%s" % [job.number, "_/".repeat(depth)]
	for name: String in assets.side_files:
		var source: String = assets.side_files[name]
		var kind := name.get_extension().to_lower()
		if FileAccess.file_exists(source) and (kind in _PICTURES or kind == "bin"):
			_copy(source, folder.path_join(name))
		elif name in assets.buffers:
			return "its buffer %s must end in .bin, or the editor could take it for code" % name
	var model := folder.path_join(
		"%s.%s" % [path.get_file().get_basename().lstrip("."), job.format]
	)
	job.resource = "res://" + model.trim_prefix("project/").simplify_path()
	if not _copy(path, model):
		return "it cannot be copied to " + _folder
	_game.add_settings(_folder.path_join(model))
	return ""


func _copy(source: String, target: String) -> bool:
	var place := _folder.path_join(target).simplify_path()
	DirAccess.make_dir_recursive_absolute(place.get_base_dir())
	return DirAccess.copy_absolute(source, place) == OK


func _store(name: String, text: String) -> void:
	FileAccess.open(_folder.path_join(name), FileAccess.WRITE).store_string(text)


## Gives false if it had to be stopped.
func _start(arguments: PackedStringArray, count: int) -> bool:
	var kept: Dictionary[String, String] = {}
	for variable in _HOMES:
		kept[variable] = OS.get_environment(variable)
		OS.set_environment(variable, _folder.path_join("home"))
	var first: PackedStringArray = ["--quiet", "--path", _folder.path_join("project")]
	var child := OS.create_process(OS.get_executable_path(), first + arguments)
	for variable in kept:
		if kept[variable].is_empty():
			OS.unset_environment(variable)
		else:
			OS.set_environment(variable, kept[variable])
	var end := Time.get_ticks_msec() + 1000 * _SECONDS_EACH * count
	while child > 0 and OS.is_process_running(child):
		if _is_cancelled.call() or Time.get_ticks_msec() > end:
			OS.kill(child)
			return false
		OS.delay_msec(20)
	return child > 0
