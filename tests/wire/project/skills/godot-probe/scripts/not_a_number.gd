extends "./_godot_probe.gd"


func not_a_number(infinite: bool) -> Dictionary:
	return {"value": INF if infinite else NAN}
