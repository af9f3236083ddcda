extends "./_godot_probe.gd"


func filler(size: int) -> Dictionary:
	return {"text": "x".repeat(size)}
