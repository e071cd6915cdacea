extends RefCounted
## One run of a compiled program, and all that the program may call. rql/emit/ writes the programs.

const Catalog := preload("../members/catalog.gd")
const Constants := preload("../values/constants.gd")
const Convert := preload("../members/convert.gd")
const Describe := preload("describe.gd")
const RqlEdit := preload("../edit.gd")
const Encode := preload("../values/encode.gd")
const Fault := preload("../../core/fault.gd")
const MISSING: Variant = preload("../values/missing.gd")
const RqlMember := preload("../members/member.gd")
const RqlMethod := preload("../members/method.gd")
const Ops := preload("../operators/ops.gd")
const Refs := preload("../values/refs.gd")
const Results := preload("results.gd")
const RqlSetter := preload("setter.gd")
const Streams := preload("../operators/streams.gd")
const Structs := preload("../values/structs.gd")
const TypeTest := preload("type_test.gd")
const Types := preload("../values/types.gd")
const Unknown := preload("../members/unknown.gd")
const RqlWalk := preload("walk.gd")
const Writer := preload("../members/writer.gd")

## The place in the query that is being worked on, as an index into the compiler's list of places.
var at := 0
var edit := RqlEdit.current
var results := Results.new()
## The most rows that a table, and a receipt, may have.
var limit := 0
var receipt_limit := 0

var _slots := []
var _places := PackedInt32Array()
var _depths := {}
## How many writes the last `set` left out.
var _skipped := 0


## The objects that the program refers to by number. Each description is [kind, place, ...]; see rql/program.ts.
func load_slots(descriptions: Array) -> Array:
	for description: Array in descriptions:
		at = description[1]
		_places.append(at)
		_slots.append(_slot(description[0], description[2]))
	return _slots


## Whether the program must stop, because of a fault or because its time is up.
func halted() -> bool:
	if Time.get_ticks_msec() > edit.deadline_msec:
		Fault.raise("timeout", "The query ran out of time.", "Narrow it, or raise `timeout` (seconds).")
	return Fault.raised


## Ends a statement: a name among these slots that nothing had is now known to be wrong.
func check_names(indices: Array) -> bool:
	edit.stage_memo.clear()
	for index: int in indices:
		var slot: Variant = _slots[index]
		at = _places[index]
		if slot is RqlMember and not Fault.raised:
			Unknown.check(slot)
		elif slot is RqlMethod and not slot.seen and slot.lacking != null:
			Unknown.raise_method(slot.name, slot.lacking)
	return not halted()


## A `set` stage. For each item, [param values] holds each assignment's [keys, value]. Returns the receipt's rows.
func write(items: Array, setters: Array, values: Array, places: Array) -> Array:
	var receipt := []
	if not edit.aim(items):
		return receipt
	var heirs := edit.heirs(items, setters.map(func(setter: RqlSetter) -> String: return setter.member()))
	_skipped = heirs.reduce(func(total: int, skipped: Dictionary) -> int: return total + skipped.size(), 0)
	var columns := setters.size()
	var room := receipt_limit
	for index in items.size():
		var item: Variant = items[index]
		var row: Array = values[index]
		for column in columns:
			if _skipped and item in heirs[column]:
				continue
			var setter: RqlSetter = setters[column]
			at = places[column]
			if room > 0:
				room -= 1
				receipt.append(_write_shown(setter, item, row[2 * column], row[2 * column + 1]))
			else:
				setter.write(item, row[2 * column], row[2 * column + 1])
			if Fault.raised or (index & 15 == 0 and halted()):
				return receipt
	return receipt


func report_writes(receipt: Array, total: int) -> void:
	results.entries.append({"columns": ["path", "member", "old", "new"], "rows": receipt, "total": total - _skipped})


## Calls a module's function with its arguments converted. A missing argument gives a missing result.
func invoke(declaration: int, arguments: Array) -> Variant:
	if arguments.any(is_same.bind(MISSING)):
		return MISSING
	var function := Catalog.declarations[declaration]
	var converted := function.convert_arguments(arguments)
	return MISSING if Fault.raised else function.callable().callv(converted)


func walk(starts: Array) -> RqlWalk:
	return RqlWalk.new(starts, _depths)


func describe(items: Array) -> Array:
	return Describe.rows(items)


## `Vector3(0, 1, 0)`, `Color("#f80")`, `PackedInt32Array([1, 2])` and the like.
func construct(type_name: String, arguments: Array) -> Variant:
	var type := Types.builtin(type_name)
	if arguments.is_empty() or arguments.any(is_same.bind(MISSING)):
		return MISSING if arguments else type_convert(null, type)
	if type in Structs.WHOLE and arguments.size() == 1 and typeof(arguments[0]) == type - 1:
		return type_convert(arguments[0], type)
	match [type, arguments.map(func(argument: Variant) -> int: return typeof(argument))]:
		[TYPE_COLOR, [TYPE_STRING, _]], [TYPE_COLOR, [TYPE_COLOR, _]]:
			var parts := [Convert.to_type(arguments[0], type), Convert.to_type(arguments[1], TYPE_FLOAT)]
			return MISSING if Fault.raised else Color(parts[0], parts[1])
		[TYPE_TRANSFORM2D, [TYPE_FLOAT, TYPE_VECTOR2]], [TYPE_TRANSFORM2D, [TYPE_INT, TYPE_VECTOR2]]:
			return Transform2D(arguments[0], arguments[1])
		[TYPE_BASIS, [TYPE_VECTOR3, TYPE_FLOAT]]:
			return Basis(arguments[0].normalized(), arguments[1])
		[TYPE_QUATERNION, [TYPE_VECTOR3, TYPE_FLOAT]]:
			return Quaternion(arguments[0].normalized(), arguments[1])
	return Convert.to_type(arguments[0] if arguments.size() == 1 else arguments, type, type_name + "()")


## The resource that {$type: ...} describes. A node's description stays as it is, for a list of `children`.
func realize(entries: Dictionary) -> Variant:
	var type := str(entries["$type"])
	var script := null if ClassDB.class_exists(type) else Types.script_named(type)
	var native := String(script.get_instance_base_type()) if script else type
	if "://" in type or (ClassDB.class_exists(native) and ClassDB.is_parent_class(native, "Node")):
		return entries
	return Writer.build(entries, "")


## A constant, which stands in for [param member] if the name could also have been a member's.
func constant(name: String, member: RqlMember = null) -> Variant:
	var value: Variant = Constants.find(name)
	if member:
		member.seen = member.seen or not is_same(value, MISSING)
	elif is_same(value, MISSING):
		Fault.raise(
			"unknown-member", 'There is no constant "%s".' % name, "rql-schema %s lists them." % name.get_slice(".", 0)
		)
	return value


## `$depth`: how far `recurse` went to reach the item, or else how deep a node is in its scene.
func depth_of(item: Variant) -> Variant:
	var identity: Variant = Streams.identity(item)
	if identity in _depths or item is not Node:
		return _depths.get(identity, 0)
	var path := Encode.node_path(item)
	return 0 if path == "." else path.get_slice_count("/")


func type_of(item: Variant) -> String:
	return Catalog.type_name(item)


func path_of(item: Variant) -> Variant:
	return Ops.text(item) if typeof(item) == TYPE_OBJECT else MISSING


func ref_of(item: Variant) -> Variant:
	return Refs.of(item) if item is Node or item is Resource else MISSING


## The engine class to narrow a source to for `class == name`, warning if nothing can have that class.
func exact_class(name: String) -> String:
	if not ClassDB.class_exists(name):
		var spelling := Types.spelling(name)
		var hint := "Write `$ is %s`." % spelling if spelling else Types.suggest(name)
		edit.warn('No engine class is named "%s". %s' % [name, hint])
		return ""
	if not ClassDB.can_instantiate(name):
		edit.warn("`class` is the exact class. To include subclasses, write `$ is %s`." % name)
	return name


## Ends an `assert` or a `wait` whose condition did not hold. [param sides] are the values that it compared.
func fail(message: String, sides: Array) -> void:
	var shown := sides.map(func(side: Variant) -> String:
		return "missing" if is_same(side, MISSING) else Ops.text(side) if side is float else Encode.shown(side)
	)
	Fault.raise("assertion-failed", message + (" Left: %s. Right: %s." % shown if sides else ""))


## Makes one write, and returns its row of the receipt.
func _write_shown(setter: RqlSetter, item: Variant, keys: Array, value: Variant) -> Array:
	var before: Array = Encode.value([edit.label_of(item), setter.read(item, keys)])
	setter.write(item, keys, value)
	return [before[0], setter.label(keys), before[1], Encode.value(setter.read(item, keys))]


func _slot(kind: String, data: Variant) -> Variant:
	match kind:
		"member":
			return RqlMember.new(data)
		"read-call", "write-call":
			return RqlMethod.new(data, kind == "write-call")
		"declared":
			return Catalog.declarations[int(data)].callable()
		"setter":
			return RqlSetter.new(data)
		"type":
			return TypeTest.new(data)
	return _literal(data)


## JSON numbers arrive as floats, so a whole one is an int and a whole float is tagged.
func _literal(data: Variant) -> Variant:
	if data is float:
		return int(data) if data == floorf(data) else data
	if data is Array:
		return data.map(_literal)
	if data is not Dictionary:
		return data
	match data["$t"]:
		"int":
			return data.v.to_int()
		"float":
			return Convert.to_type(data.v, TYPE_FLOAT)
	var entries := {}
	for pair: Array in data.v:
		entries[_literal(pair[0])] = _literal(pair[1])
	return entries
