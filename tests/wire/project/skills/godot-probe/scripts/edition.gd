extends "./_godot_probe.gd"


func edition() -> Dictionary:
	return {"word": "first"}
