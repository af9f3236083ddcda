extends "./_godot_probe.gd"


func block(file: String) -> Dictionary:
	while not FileAccess.file_exists(file):
		OS.delay_msec(2)
	return {"released": true}
