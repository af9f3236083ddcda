@tool
extends RefCounted
## Turns decimal text into the nearest float. `String.to_float` can be several digits off.
##
## The work is done on a sum of two floats, which holds about 32 digits.

const _KEPT_DIGITS := 18
## The largest power of ten that is a float exactly.
const _EXACT_POWER := 22
const _SPLITTER := 134217729.0


## `text` is a JSON number without a sign.
static func to_float(text: String) -> float:
	var halves := text.to_lower().split("e")
	var digits := halves[0].replace(".", "").lstrip("0")
	var point := halves[0].find(".")
	var exponent := halves[1].to_int() if halves.size() > 1 else 0
	exponent = clampi(exponent, -Vector2i.MAX.x, Vector2i.MAX.x)
	exponent -= 0 if point < 0 else halves[0].length() - point - 1
	exponent = clampi(exponent + maxi(0, digits.length() - _KEPT_DIGITS), -400, 400)
	var whole := digits.left(_KEPT_DIGITS).to_int()
	# Keeps the steps clear of overflow and underflow. It is undone exactly.
	var shift := pow(2.0, -128 * signi(exponent))
	var high := float(whole) * shift
	var low := float(whole - int(float(whole))) * shift
	while exponent != 0:
		var step := clampi(exponent, -_EXACT_POWER, _EXACT_POWER)
		var power := pow(10.0, absi(step))
		var near := high * power if step > 0 else high / power
		if step > 0:
			low = _product_error(high, power) + low * power
		else:
			low = (high - near * power - _product_error(near, power) + low) / power
		high = near
		exponent -= step
	return (high + low) / shift


## What rounding takes from `a * b`, by Dekker's method.
static func _product_error(a: float, b: float) -> float:
	var a_high := a * _SPLITTER - (a * _SPLITTER - a)
	var b_high := b * _SPLITTER - (b * _SPLITTER - b)
	var a_low := a - a_high
	var b_low := b - b_high
	return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low
