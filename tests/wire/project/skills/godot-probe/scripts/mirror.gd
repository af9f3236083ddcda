extends "./_godot_probe.gd"


func mirror(
	text: String, count: int, ratio: float, flag: bool, point: Vector3, names: Array, note: Variant
) -> Dictionary:
	return {
		"text": text,
		"count": count,
		"ratio": ratio,
		"flag": flag,
		"point": point,
		"names": names,
		"note": note,
	}
