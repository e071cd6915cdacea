extends RefCounted
## RQL's operators. A missing operand gives MISSING, which as a condition is neither true nor false.

const RqlEdit := preload("../edit.gd")
const Encode := preload("../values/encode.gd")
const Fault := preload("../../core/fault.gd")
const ListMembership := preload("membership.gd")
const MISSING: Variant = preload("../values/missing.gd")
const RqlRow := preload("../values/row.gd")
const Structs := preload("../values/structs.gd")
const Types := preload("../values/types.gd")
const RqlView := preload("../values/view.gd")

static var _patterns: Dictionary[String, RegEx]


static func is_absent(value: Variant) -> bool:
	return value == null or is_same(value, MISSING)


static func is_number(value: Variant) -> bool:
	return value is float or value is int


static func is_text(value: Variant) -> bool:
	return value is String or value is StringName or value is NodePath


## The value as a condition: true, false or MISSING.
static func truth(value: Variant) -> Variant:
	if value is bool or is_same(value, MISSING):
		return value
	var hint := "Compare it: x != null, x > 0, x != \"\", len(x) > 0, has(x)."
	Fault.raise("type-mismatch", "A condition must be true or false, not %s." % Encode.shown(value), hint)
	return MISSING


static func holds(value: Variant) -> bool:
	return is_same(truth(value), true)


static func negate(value: Variant) -> Variant:
	return not value if truth(value) is bool else MISSING


static func equal(a: Variant, b: Variant) -> Variant:
	var type := typeof(a)
	if type == typeof(b) and type < TYPE_OBJECT and (type == TYPE_INT or type == TYPE_STRING or a == b):
		return a == b
	if is_same(a, MISSING) or is_same(b, MISSING):
		return MISSING
	if b is String and type >= TYPE_ARRAY:
		RqlEdit.current.warn("A list never equals a text. To look in it, use `contains`.")
	elif b is String and is_number(a):
		RqlEdit.current.warn("A number never equals a text. Leave out the quotes.")
	return _same(a, b, 0.0)


## Whether two values are equal but for the rounding that storing and deriving them brings.
static func alike(a: Variant, b: Variant) -> bool:
	return _same(a, b, 0.0001)


## Negative, zero or positive as [param a] is below, at or above [param b]; MISSING if they have no order.
static func compare(a: Variant, b: Variant) -> Variant:
	if (a is float or a is int) and (b is float or b is int):
		if a == b or (absf(a - b) < absf(a) * 1e-7 and _same_number(a, b, 0.0)):
			return 0
		return -1 if a < b else 1 if a > b else MISSING
	if is_absent(a) or is_absent(b):
		return MISSING
	if is_text(a) and is_text(b):
		return str(a).casecmp_to(str(b))
	_mismatch(
		"order", a, b, "Compare numbers with numbers and text with text: position.x, length(velocity), len(name)."
	)
	return MISSING


static func add(a: Variant, b: Variant) -> Variant:
	if is_number(a) and is_number(b):
		return a + b
	if (is_text(a) or is_text(b)) and not is_same(a, MISSING) and not is_same(b, MISSING):
		return text(a) + text(b)
	if typeof(a) >= TYPE_ARRAY and typeof(b) >= TYPE_ARRAY:
		return [] + Array(a) + Array(b)
	return _arithmetic("+", a, b)


static func subtract(a: Variant, b: Variant) -> Variant:
	return _arithmetic("-", a, b)


static func multiply(a: Variant, b: Variant) -> Variant:
	var transforms := [TYPE_TRANSFORM2D, TYPE_TRANSFORM3D, TYPE_BASIS, TYPE_QUATERNION]
	if typeof(a) in transforms and not is_number(b) and not is_absent(b):
		var vector := TYPE_VECTOR2 if a is Transform2D else TYPE_VECTOR3
		var operand: Variant = b if typeof(b) == typeof(a) else Structs.parse(b, vector)
		if is_same(operand, MISSING):
			return _mismatch("multiply", a, b, "It takes another of its type, or a %s." % type_string(vector))
		return a * operand
	return _arithmetic("*", a, b)


static func divide(a: Variant, b: Variant) -> Variant:
	return float(a) / b if is_number(a) and is_number(b) and b != 0 else _arithmetic("/", a, b)


static func modulo(a: Variant, b: Variant) -> Variant:
	return _arithmetic("%", a, b)


static func contains(whole: Variant, part: Variant) -> Variant:
	if is_absent(whole) or is_same(part, MISSING):
		return MISSING
	if whole is Dictionary or whole is RqlView or typeof(whole) >= TYPE_ARRAY:
		var elements := _elements(whole)
		var known: Variant = ListMembership.has(elements, part, true)
		if known != null:
			return known
		if is_text(part):
			return elements.any(func(each: Variant) -> bool: return text(each).nocasecmp_to(str(part)) == 0)
		return elements.any(_same.bind(part, 0.0))
	return _search("contains", whole, part)


static func within(part: Variant, whole: Variant) -> Variant:
	if is_same(part, MISSING):
		return MISSING
	if typeof(whole) >= TYPE_ARRAY:
		var elements: Array = whole
		var known: Variant = ListMembership.has(elements, part)
		return elements.any(_same.bind(part, 0.0)) if known == null else known
	if is_absent(whole):
		return MISSING
	if is_text(whole):
		return text(part) in str(whole)
	if whole is Dictionary or whole is RqlView:
		return within(part, _elements(whole))
	return _mismatch("look for", part, whole, '`in` takes a list: name in ["A", "B"]')


static func starts_with(whole: Variant, part: Variant) -> Variant:
	if whole is String and part is String:
		return whole.to_lower().begins_with(part.to_lower())
	return _search("starts-with", whole, part)


static func ends_with(whole: Variant, part: Variant) -> Variant:
	return _search("ends-with", whole, part)


static func matches(whole: Variant, pattern: Variant) -> Variant:
	return _search("matches", whole, pattern)


## The compiled pattern, or null after raising.
static func regex(pattern: String) -> RegEx:
	if pattern not in _patterns:
		var compiled := RegEx.create_from_string(pattern, false)
		if not compiled.is_valid():
			var hint := 'It is a regular expression: ".*" is any text. For plain text use contains.'
			return Fault.raise("invalid-regex", '"%s" is not a valid pattern.' % pattern.trim_prefix("(?i)"), hint)
		if _patterns.size() > 64:
			_patterns.clear()
		_patterns[pattern] = compiled
	return _patterns[pattern]


static func index(holder: Variant, key: Variant) -> Variant:
	if is_absent(holder) or is_same(key, MISSING):
		return MISSING
	if holder is Dictionary:
		return holder.get(key, MISSING)
	if holder is RqlView:
		return holder.read.call(key)
	if typeof(holder) == TYPE_OBJECT and is_text(key):
		return holder.get(str(key)) if str(key) in holder else MISSING
	var elements: Variant = Structs.numbers(holder) if typeof(holder) in Structs.SIZES else holder
	if is_number(key) and key == floorf(key) and (typeof(elements) >= TYPE_ARRAY or is_text(elements)):
		elements = str(elements) if is_text(elements) else elements
		return elements[int(key)] if key >= -len(elements) and key < len(elements) else MISSING
	return _mismatch("index", holder, key, "A list takes a whole number, and a dictionary a key.")


## The value inside a text: an object is its path or name, and a float has no noise.
static func text(value: Variant) -> String:
	if value is float:
		return String.num(value, 6 if value == Vector2(value, 0).x else 14).trim_suffix(".0")
	if typeof(value) != TYPE_OBJECT or not is_instance_valid(value):
		return "null" if value == null else str(value)
	if value is Node:
		return Encode.node_path(value)
	return text(value.label()) if value is RqlRow else value.resource_path if value is Resource else str(value)


static func _search(operator: String, whole: Variant, part: Variant) -> Variant:
	if is_absent(whole) or is_absent(part):
		return MISSING
	if not (is_text(whole) or typeof(whole) == TYPE_OBJECT) or not (is_text(part) or is_number(part)):
		return _mismatch(
			"use %s on" % operator, whole, part, 'It takes text. For a list: list.any($ %s "x")' % operator
		)
	var subject := text(whole)
	match operator:
		"contains":
			return subject.containsn(text(part)) or text(part).is_empty()
		"starts-with":
			return subject.to_lower().begins_with(text(part).to_lower())
		"ends-with":
			return subject.to_lower().ends_with(text(part).to_lower())
	var pattern := regex("(?i)" + text(part))
	return pattern.search(subject) != null if pattern else MISSING


static func _elements(collection: Variant) -> Array:
	if collection is RqlView:
		return collection.keys.call()
	return collection.keys() if collection is Dictionary else collection


static func _same(a: Variant, b: Variant, slack: float) -> bool:
	if is_number(a) and is_number(b):
		return _same_number(a, b, slack)
	if is_text(a) and is_text(b):
		return str(a) == str(b)
	if a == null or b == null:
		return a == null and b == null
	if typeof(a) == TYPE_OBJECT or typeof(b) == TYPE_OBJECT:
		return _same_object(a, b) if typeof(a) == TYPE_OBJECT else _same_object(b, a)
	if typeof(a) in Structs.SIZES or typeof(b) in Structs.SIZES:
		return _same_struct(a, b, slack) if typeof(a) in Structs.SIZES else _same_struct(b, a, slack)
	if typeof(a) >= TYPE_ARRAY and typeof(b) >= TYPE_ARRAY:
		if typeof(a) == typeof(b) and a == b:
			return true
		return a.size() == b.size() and range(a.size()).all(func(at: int) -> bool: return _same(a[at], b[at], slack))
	if a is Dictionary and b is Dictionary:
		var matching := func(key: Variant) -> bool: return b.has(key) and _same(a[key], b[key], slack)
		return a.size() == b.size() and a.keys().all(matching)
	return typeof(a) == typeof(b) and a == b


## A 32-bit float equals every decimal that would be stored as it.
static func _same_number(a: Variant, b: Variant, slack: float) -> bool:
	if a == b or (a is int and b is int):
		return a == b
	var narrow := Vector2(a, b)
	if narrow.x == narrow.y and (narrow.x == a or narrow.y == b):
		return true
	return absf(a - b) <= slack * maxf(1.0, absf(a)) if is_finite(a - b) else slack > 0 and is_nan(a) and is_nan(b)


static func _same_struct(struct: Variant, other: Variant, slack: float) -> bool:
	if struct is Color and is_text(other) and str(other).is_valid_html_color():
		return struct.to_html() == Color.html(str(other)).to_html()
	other = Structs.parse(other, typeof(struct))
	return not is_same(other, MISSING) and _same(Structs.numbers(struct), Structs.numbers(other), slack)


static func _same_object(object: Object, other: Variant) -> bool:
	if typeof(other) == TYPE_OBJECT:
		var rows: bool = object is RqlRow and other is RqlRow and object.get_script() == other.get_script()
		return object == other or (rows and _same(object.label(), other.label(), 0.0))
	if object is RqlView or object is RqlRow:
		return _same(object.to_dictionary() if object is RqlView else object.label(), other, 0.0)
	return is_text(other) and (text(object) == str(other) or (object is Node and object.name == str(other)))


## Numbers directly; structs and lists of numbers, number by number.
static func _arithmetic(operator: String, a: Variant, b: Variant) -> Variant:
	if is_same(a, MISSING) or is_same(b, MISSING):
		return MISSING
	if is_number(a) and is_number(b):
		return _calculate(operator, a, b)
	var type := typeof(a) if typeof(a) in Structs.SIZES else typeof(b) if typeof(b) in Structs.SIZES else TYPE_ARRAY
	var sides := [Structs.flatten([a]), Structs.flatten([b])]
	var size: int = Structs.SIZES.get(type, maxi(sides[0].size(), sides[1].size()))
	for side: int in 2:
		if is_number([a, b][side]):
			sides[side].resize(size)
			sides[side].fill([a, b][side])
		elif type == TYPE_COLOR and sides[side].size() == 3:
			sides[side].append(1.0 if operator in "*/" else 0.0)
		if sides[side].size() != size or size == 0:
			return _mismatch("apply %s to" % operator, a, b, "It takes numbers, or vectors and lists of the same size.")
	var numbers := range(size).map(func(at: int) -> Variant: return _calculate(operator, sides[0][at], sides[1][at]))
	if Fault.raised or type == TYPE_ARRAY:
		return MISSING if Fault.raised else numbers
	# Each whole-number type follows its float twin in Variant.Type.
	var widened: bool = type in Structs.WHOLE and numbers.any(func(each: Variant) -> bool: return each is float)
	return Structs.build(type - 1 if widened else type, numbers)


static func _calculate(operator: String, a: Variant, b: Variant) -> Variant:
	match operator:
		"+":
			return a + b
		"-":
			return a - b
		"*":
			return a * b
	if b == 0:
		Fault.raise("div-by-zero", "Division by zero.", "Guard it: x != 0 ? a / x : 0")
		return MISSING
	if operator == "/":
		return float(a) / b
	return (0 if b == -1 else a % b) if a is int and b is int else fmod(a, b)


static func _mismatch(verb: String, a: Variant, b: Variant, hint: String) -> Variant:
	var operands := [verb, Types.name_of(a), Encode.shown(a), Types.name_of(b), Encode.shown(b)]
	Fault.raise("type-mismatch", "Cannot %s %s %s and %s %s." % operands, hint)
	return MISSING
