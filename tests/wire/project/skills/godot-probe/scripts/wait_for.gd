extends "./_godot_probe.gd"


func wait_for(file: String, reports: int) -> Dictionary:
	for step in range(1, reports + 1):
		progress(float(step) / reports, "step %d" % step)
	while not FileAccess.file_exists(file):
		if is_cancelled():
			return fail("stopped", "cancelled")
		await scene_root().get_tree().process_frame
	return {"released": true}
