extends RefCounted
## What each statement gave, encoded as it stood when the statement ended.

const Encode := preload("../values/encode.gd")
const MISSING: Variant = preload("../values/missing.gd")
const Ops := preload("../operators/ops.gd")
const RqlRow := preload("../values/row.gd")

## One {columns, rows, total} or {value} a statement.
var entries: Array[Dictionary] = []


## A list becomes a table of at most [param limit] rows; anything else is a value.
## [param dropped] more elements followed those of the list.
func add(value: Variant, limit: int, dropped := 0) -> void:
	if is_instance_valid(value) and value is RqlRow and value.columns().size() > 1:
		value = [value]
	if typeof(value) < TYPE_ARRAY:
		entries.append({"value": Encode.value(value)})
		return
	var items: Array = Array(value).slice(0, limit)
	var columns := _columns(items)
	var rows := items.map(func(item: Variant) -> Array: return _cells(item, columns))
	add_table(columns if columns else ["value"], rows, value.size() + dropped)


## What a `call` stage yielded.
func add_receipt(value: Variant, limit: int, dropped: int) -> void:
	add(value.receipt() if is_instance_valid(value) and value is RqlRow else value, limit, dropped)


## [param records] are dictionaries that have each of [param keys].
func add_records(records: Array, keys: Array, columns: Array, limit: int, total: int) -> void:
	var rows := records.slice(0, limit).map(
		func(record: Dictionary) -> Array: return keys.map(Callable.create(record, &"get"))
	)
	add_table(columns, rows, total)


func add_table(columns: Array, rows: Array, total: int) -> void:
	entries.append({"columns": columns, "rows": Encode.value(rows), "total": total})


## The default columns that all the items share, or none.
func _columns(items: Array) -> Array:
	if items.is_empty() or not items.all(
		func(item: Variant) -> bool: return item is Dictionary or is_instance_valid(item)
	):
		return []
	if items.all(func(item: Variant) -> bool: return item is Node or (item is Resource and not item.is_built_in())):
		return ["path", "class"]
	var columns := {}
	for item: Variant in items:
		if item is not RqlRow and item is not Dictionary:
			return []
		for column: Variant in item.columns() if item is RqlRow else item.keys():
			if not Ops.is_text(column):
				return []
			columns[str(column)] = true
	return columns.keys()


func _cells(item: Variant, columns: Array) -> Array:
	if columns.is_empty():
		return [item]
	if item is Node or item is Resource:
		return [item, item.get_class()]
	return columns.map(func(column: String) -> Variant: return item[column] if column in item else MISSING)
