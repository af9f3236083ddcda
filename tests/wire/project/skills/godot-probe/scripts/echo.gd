extends "./_godot_probe.gd"


func echo(value: Variant) -> Dictionary:
	return {"value": value}
