@tool
extends "./_godot_snapshot.gd"
## Writes all that the open scene or an imported file holds.

const MissingFiles := preload("../../../lib/dcc_skills_godot/missing_files.gd")
const Snapshot := preload("../../../lib/dcc_skills_godot/snapshot.gd")
const Staging := preload("../../../lib/dcc_skills_godot/staging.gd")


func of_scene(file_path: String, overwrite: bool) -> Dictionary:
	if file_path.get_extension().to_lower() != "dccscene":
		return fail("%s must end in .dccscene" % file_path, "invalid_params")
	var problem := MissingFiles.reason(_document, false)
	if not problem.is_empty():
		return fail(problem)
	var staging := Staging.new()
	var write := func(path: String) -> String:
		return Snapshot.write(scene_root(), {"snapshot": path})
	if not staging.write(file_path, write, Callable(), overwrite):
		return fail(staging.problem)
	return {"file_path": file_path}


func of_imports(files: Array, folder: String) -> Dictionary:
	var jobs: Array[Dictionary] = []
	for file: String in files:
		var snapshot := folder.path_join("%d.dccscene" % jobs.size())
		var problem := Staging.obstacle(snapshot, false)
		if not problem.is_empty():
			return fail(problem)
		jobs.append({"path": file, "format": file.get_extension().to_lower(), "snapshot": snapshot})
	DirAccess.make_dir_recursive_absolute(folder)
	var writer := ProjectSettings.globalize_path((Snapshot as Script).resource_path)
	var imports := _EditorImport.new(is_cancelled).run(jobs, writer)
	for index in jobs.size():
		if "error" in imports[index]:
			var job := jobs[index]
			imports[index].error = (
				"cannot import %s as %s: %s" % [job.path, job.format, imports[index].error]
			)
		else:
			imports[index].snapshot = jobs[index].snapshot
	return {"imports": imports}
