extends "./_godot_probe.gd"


func append_line(file: String, text: String) -> Dictionary:
	var earlier := FileAccess.get_file_as_string(file) if FileAccess.file_exists(file) else ""
	FileAccess.open(file, FileAccess.WRITE).store_line(earlier + text)
	return {"main_thread": OS.get_thread_caller_id() == OS.get_main_thread_id()}
