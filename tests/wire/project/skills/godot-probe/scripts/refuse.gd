extends "./_godot_probe.gd"


func refuse(text: String, code: String) -> Dictionary:
	return fail(text, code)
