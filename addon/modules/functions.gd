extends "../rql/module.gd"
## Functions on numbers, vectors and lists. Each also works as a method of its first argument: position.length()

const Ops := preload("../rql/operators/ops.gd")
const Refs := preload("../rql/values/refs.gd")
const Streams := preload("../rql/operators/streams.gd")
const Structs := preload("../rql/values/structs.gd")

const MAX_RANGE := 1_000_000


## The number of elements, entries or characters.
## @also count size
func function_len(value: Variant) -> int:
	if value is RqlView:
		return value.keys.call().size()
	if Ops.is_text(value) or typeof(value) >= TYPE_DICTIONARY:
		return len(str(value) if Ops.is_text(value) else value)
	_mismatch("len", value, "text, a list or a dictionary")
	return 0


## The whole numbers from start up to, but not including, end. range(n) starts at 0.
func function_range(start: int, end: Variant = null, step := 1) -> Array[int]:
	var from := start if end != null else 0
	var to: Variant = Convert.to_type(end, TYPE_INT, &"end") if end != null else start
	var numbers: Array[int] = []
	if step == 0 or (not Fault.raised and (float(to) - from) / step > MAX_RANGE):
		Fault.raise(
			"invalid-value",
			"range gives at most %d numbers." % MAX_RANGE,
			"Use a shorter range, and a step that is not 0."
		)
	elif not Fault.raised:
		for index in maxi(0, ceili((float(to) - from) / step)):
			numbers.append(from + index * step)
	return numbers


## A number from low to high, whole if both are. Every request draws the same sequence.
func function_random(low: Variant = 0.0, high: Variant = 1.0) -> Variant:
	if "random" not in edit.request_memo:
		edit.request_memo.random = RandomNumberGenerator.new()
		edit.request_memo.random.seed = 1
	var random: RandomNumberGenerator = edit.request_memo.random
	return random.randi_range(low, high) if low is int and high is int else function_lerp(low, high, random.randf())


## The object that a `$ref` names.
func function_ref(name: String) -> Variant:
	return Refs.find(name)


## The resource at a path.
## @also preload
func function_load(path: Resource) -> Variant:
	return path


## A number or text as a whole number, cut towards zero.
func function_int(value: float) -> int:
	return _whole(value)


## A number or text as a decimal number.
func function_float(value: float) -> float:
	return value


## The absolute value of a number or of each component.
func function_abs(value: Variant) -> Variant:
	return _each("abs", value, func(number: Variant) -> Variant: return abs(number))


## The nearest whole number, or with digits, the nearest with that many decimals.
func function_round(value: Variant, digits := 0) -> Variant:
	var scale := 10.0 ** clampi(digits, -100, 100)
	return _each("round", value, func(number: Variant) -> Variant:
		if digits:
			return roundf(number * scale) / scale
		return _whole(round(number))
	)


## The whole number at or below.
func function_floor(value: Variant) -> Variant:
	return _each("floor", value, func(number: Variant) -> int: return _whole(floor(number)))


## The whole number at or above.
func function_ceil(value: Variant) -> Variant:
	return _each("ceil", value, func(number: Variant) -> int: return _whole(ceil(number)))


## The square root.
func function_sqrt(value: float) -> float:
	return _defined("sqrt", sqrt(value))


## A power.
func function_pow(base: float, exponent: float) -> float:
	return _defined("pow", pow(base, exponent))


## The least of some values, or of a list.
func function_min(...values: Array) -> Variant:
	return Streams.aggregate("min", Streams.spread(values[0]) if values.size() == 1 else values)


## The greatest of some values, or of a list.
func function_max(...values: Array) -> Variant:
	return Streams.aggregate("max", Streams.spread(values[0]) if values.size() == 1 else values)


## The sum of a list.
func function_sum(list: Array) -> Variant:
	return Streams.aggregate("sum", list)


## The mean of a list.
func function_avg(list: Array) -> Variant:
	return Streams.aggregate("avg", list)


## A number or each component, kept between low and high.
func function_clamp(value: Variant, low: float, high: float) -> Variant:
	return _each("clamp", value, func(number: float) -> float: return clampf(number, low, high))


## The sine of an angle in radians.
func function_sin(angle: float) -> float:
	return _without_noise(sin(angle), angle)


## The cosine of an angle in radians.
func function_cos(angle: float) -> float:
	return _without_noise(cos(angle), angle)


## The tangent of an angle in radians.
func function_tan(angle: float) -> float:
	return _without_noise(tan(angle), angle)


## The angle with this sine.
func function_asin(value: float) -> float:
	return _defined("asin", asin(value) if absf(value) <= 1 else NAN)


## The angle with this cosine.
func function_acos(value: float) -> float:
	return _defined("acos", acos(value) if absf(value) <= 1 else NAN)


## The angle with this tangent.
func function_atan(value: float) -> float:
	return atan(value)


## The angle of the point (x, y).
func function_atan2(y: float, x: float) -> float:
	return atan2(y, x)


## Half a turn in radians.
func function_pi() -> float:
	return PI


## Radians as degrees.
## @also rad_to_deg
func function_deg(radians: Variant) -> Variant:
	return _each("deg", radians, rad_to_deg)


## Degrees as radians.
## @also deg_to_rad
func function_rad(degrees: Variant) -> Variant:
	return _each("rad", degrees, deg_to_rad)


## The length of a vector, a text or a list. A literal list of numbers needs Vector2(...) or Vector3(...) around it.
func function_length(value: Variant) -> Variant:
	if typeof(value) in Structs.SIZES:
		return sqrt(function_dot(value, value))
	return function_len(value)


## The vector scaled to length 1.
func function_normalize(vector: Variant) -> Variant:
	var size := sqrt(function_dot(vector, vector))
	return Ops.divide(vector, size) if size > 0 else vector


## The distance between two points or nodes.
func function_distance(from: Variant, to: Variant) -> float:
	var ends := [from, to].map(
		func(end: Variant) -> Variant: return end.get(&"global_position") if end is Node else end
	)
	var offset: Variant = Ops.subtract(ends[1], ends[0])
	return 0.0 if Fault.raised else sqrt(function_dot(offset, offset))


## The dot product.
func function_dot(a: Variant, b: Variant) -> float:
	var left := Structs.flatten([a])
	var right := Structs.flatten([b])
	var total := 0.0
	if left.is_empty() or left.size() != right.size():
		_mismatch("This", [a, b], "vectors of one size")
		return total
	# Two whole vectors would multiply in 32 bits.
	for at in left.size():
		total += float(left[at]) * right[at]
	return total


## The number, vector or colour that is a fraction of the way from one to another.
func function_lerp(from: Variant, to: Variant, weight: float) -> Variant:
	return Ops.add(from, Ops.multiply(Ops.subtract(to, from), weight))


## The list with values added at its end.
func function_append(list: Array, ...values: Array) -> Array:
	return list + values


## The list with a value inserted before an index.
func function_insert(list: Array, index: int, value: Variant) -> Array:
	return list.slice(0, index) + [value] + list.slice(index) if _has_index(list, index, 1) else list


## The list without the element at an index.
func function_remove_at(list: Array, index: int) -> Array:
	if not _has_index(list, index, 0):
		return list
	return list.slice(0, index) + list.slice(posmod(index, list.size()) + 1)


## The list without these values, or the dictionary without these keys.
func function_without(collection: Variant, ...values: Array) -> Variant:
	var stays := func(each: Variant) -> bool: return not is_same(Ops.within(each, values), true)
	if collection is Dictionary:
		var kept := {}
		for key: Variant in collection.keys().filter(stays):
			kept[key] = collection[key]
		return kept
	return Streams.spread(collection).filter(stays)


func _each(name: String, value: Variant, change: Callable) -> Variant:
	if Ops.is_number(value):
		return change.call(value)
	if typeof(value) >= TYPE_ARRAY:
		return Array(value).map(func(element: Variant) -> Variant: return _each(name, element, change))
	if typeof(value) not in Structs.SIZES:
		return _mismatch(name, value, "a number or a vector")
	var numbers := Structs.numbers(value).map(change)
	var alike: Variant = Structs.parse(numbers, typeof(value))
	# Each whole type comes right after the one that holds fractions.
	return Structs.build(typeof(value) - 1, numbers) if is_same(alike, MISSING) else alike


func _whole(number: Variant) -> int:
	if number is float and not absf(number) < 2.0 ** 63:
		Fault.raise("invalid-value", "%s cannot be a whole number." % Encode.shown(number), "Guard it with clamp().")
	return int(number)


## sin(PI) is not 0 only because PI is rounded, and a scene file should not show that.
func _without_noise(value: float, angle: float) -> float:
	return 0.0 if absf(value) < absf(angle) * 1e-15 else value


func _defined(name: String, value: float) -> float:
	if is_nan(value):
		Fault.raise("invalid-value", "%s is not defined for that number." % name, "Guard it with abs() or clamp().")
	return value


func _has_index(list: Array, index: int, past_end: int) -> bool:
	if index < -list.size() or index >= list.size() + past_end:
		Fault.raise("invalid-value", "A list of %d has no index %d." % [list.size(), index], "Indices start at 0.")
	return not Fault.raised


func _mismatch(name: String, value: Variant, wanted: String) -> Variant:
	return Fault.raise(
		"type-mismatch",
		"%s takes %s, not %s." % [name, wanted, Encode.shown(value)],
		"Check the member's type with `| describe`."
	)
