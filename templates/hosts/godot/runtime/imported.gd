extends SceneTree
## Reads back what the editor imported. `editor_import.gd` runs this in its scratch project.

const Tally := preload("tally.gd")

const _VIEWS := "Perspective Front Back Right Left Top Bottom Camera Switcher"


func _initialize() -> void:
	var folder := ProjectSettings.globalize_path("res://").path_join("..").simplify_path()
	var work: Dictionary = JSON.parse_string(
		FileAccess.get_file_as_string(folder.path_join("jobs.json"))
	)
	for job: Dictionary in work.jobs:
		var result := await _read(job, str(work.writer))
		FileAccess.open(folder.path_join("%d.result" % job.number), FileAccess.WRITE).store_var(
			result
		)
	quit()


static func _read(job: Dictionary, writer: String) -> Dictionary:
	var packed := load(str(job.resource)) as PackedScene
	if packed == null:
		return {"error": "Godot's editor could not import it"}
	var scene := packed.instantiate()
	# MotionBuilder and older SDKs write their viewports' cameras into an FBX file.
	for camera in (
		scene.find_children("Producer *", "Camera3D") + scene.find_children("Camera Switcher")
	):
		if camera.get_child_count() == 0 and camera.name.trim_prefix("Producer ") in _VIEWS:
			camera.free()
	var tally := Tally.new(Tally.top_level(scene))
	var problem := tally.problem
	if problem.is_empty() and not writer.is_empty():
		problem = await load(writer).call("write", scene, job)
	scene.free()
	return {"stats": tally.stats()} if problem.is_empty() else {"error": problem}
