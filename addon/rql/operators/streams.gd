extends RefCounted
## The stages that need all their items at once, and turning values into items.

const Encode := preload("../values/encode.gd")
const Fault := preload("../../core/fault.gd")
const MISSING: Variant = preload("../values/missing.gd")
const Ops := preload("ops.gd")
const RqlRow := preload("../values/row.gd")
const RqlView := preload("../values/view.gd")


## Whether the value, as a source, is one item.
static func is_single(value: Variant) -> bool:
	return typeof(value) < TYPE_ARRAY and value is not Dictionary and not (
		is_instance_valid(value) and value is RqlView
	)


## A list's elements, a dictionary's entries, nothing for an absent value, or else the value alone.
static func items(value: Variant) -> Array:
	if typeof(value) == TYPE_OBJECT and not is_instance_valid(value) and value != null:
		Fault.raise("stale-ref", "The object has been freed.", "Find it again.")
	if is_single(value) or typeof(value) >= TYPE_ARRAY:
		return spread(value)
	var entries: Dictionary = value if value is Dictionary else value.to_dictionary()
	return entries.keys().map(func(key: Variant) -> Dictionary: return {"key": key, "value": entries[key]})


## A list's elements, nothing for an absent value, or else the value alone.
static func spread(value: Variant) -> Array:
	return value if typeof(value) >= TYPE_ARRAY else [] if Ops.is_absent(value) else [value]


## The count for `first` or `skip`.
static func amount(value: Variant) -> int:
	if Ops.is_number(value) and value >= 0 and value == floorf(value):
		return int(value)
	Fault.raise("invalid-value", "%s is not a count." % Encode.shown(value), "Use a whole number, 0 or more.")
	return 0


## A form of the value that equal values share, for `distinct` and `group-by`.
static func identity(value: Variant) -> Variant:
	if value is StringName or value is NodePath:
		return str(value)
	if value is float and value == floorf(value) and absf(value) < 9e15:
		return int(value)
	if value is Array:
		return value.map(identity)
	return [value.get_script(), value.label()] if is_instance_valid(value) and value is RqlRow else value


## Sorts stably, with absent keys last. [param keys] holds one list of keys for each item.
## Keys become ranks first, so that the engine's own sort does the comparing.
static func sort(list: Array, keys: Array, descending: Array) -> Array:
	var order := range(list.size())
	for column in range(descending.size() - 1, -1, -1):
		var ranks := _ranks(keys.map(func(row: Array) -> Variant: return row[column]), descending[column])
		var packed := PackedInt64Array()
		for position in order.size():
			packed.append(ranks[order[position]] << 32 | position)
		packed.sort()
		var earlier := order
		order = Array(packed).map(func(entry: int) -> int: return earlier[entry & 0xffffffff])
	return order.map(func(at: int) -> Variant: return list[at])


## One row for each distinct list of keys, in order of first appearance: the keys under [param names], then `count`
## and `items`. A single key may have two names.
static func group(list: Array, keys: Array, names: Array) -> Array:
	var groups := {}
	var rows := []
	for at in list.size():
		var values: Array = keys[at]
		var key: Variant = identity(values[0] if values.size() == 1 else values)
		var members: Variant = groups.get(key)
		if members == null:
			members = groups.get_or_add(key, [])
			var row := {}
			for column in names.size():
				row[names[column]] = values[mini(column, values.size() - 1)]
			rows.append(row.merged({"count": 0, "items": members}))
		members.append(list[at])
	for row: Dictionary in rows:
		row.count = row.items.size()
	return rows


## "sum", "avg", "min" or "max" of the values that are present.
static func aggregate(kind: String, values: Array) -> Variant:
	var result: Variant = null
	var count := 0
	for value: Variant in values:
		if Fault.raised or Ops.is_absent(value):
			continue
		count += 1
		if kind in ["sum", "avg"] and (Ops.is_text(value) or value is bool or typeof(value) >= TYPE_OBJECT):
			var hint := "It takes numbers or vectors. To count, use `count`."
			Fault.raise("type-mismatch", "Cannot take the %s of %s." % [kind, Encode.shown(value)], hint)
		elif count == 1:
			result = value
		elif kind in ["sum", "avg"]:
			result = Ops.add(result, value)
		elif is_same(Ops.compare(value, result), -1 if kind == "min" else 1):
			result = value
	if count == 0 and kind == "sum":
		return 0
	return Ops.divide(result, count) if count and kind == "avg" else result


static func _ranks(keys: Array, descending: bool) -> PackedInt64Array:
	var by_type := {}
	for at in keys.size():
		var key: Variant = keys[at]
		if Ops.is_absent(key) or (key is float and is_nan(key)):
			keys[at] = null
			continue
		keys[at] = Ops.text(key) if typeof(key) == TYPE_OBJECT else identity(key)
		by_type.get_or_add(TYPE_FLOAT if key is int or key is float else typeof(keys[at]), {})[keys[at]] = true
	var rank_of := {null: keys.size()}
	by_type.sort()
	for type: int in by_type:
		var distinct: Array = by_type[type].keys()
		distinct.sort()
		for key: Variant in distinct:
			rank_of[key] = keys.size() - rank_of.size() if descending else rank_of.size() - 1
	return keys.map(func(key: Variant) -> int: return rank_of[key])
