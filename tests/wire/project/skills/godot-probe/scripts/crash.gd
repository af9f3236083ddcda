extends "./_godot_probe.gd"


func crash(text: String) -> Dictionary:
	var nothing := {}
	return {"value": nothing[text]}
