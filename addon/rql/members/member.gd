extends RefCounted
## One place in a query that reads a member by name, from items of any type.

const Catalog := preload("catalog.gd")
const Constants := preload("../values/constants.gd")
const Convert := preload("convert.gd")
const MISSING: Variant = preload("../values/missing.gd")
const Ops := preload("../operators/ops.gd")
const Properties := preload("properties.gd")
const PropertyFolder := preload("property_folder.gd")
const RqlRow := preload("../values/row.gd")
const Streams := preload("../operators/streams.gd")
const Structs := preload("../values/structs.gd")
const Types := preload("../values/types.gd")
const RqlView := preload("../values/view.gd")
const Words := preload("../../core/words.gd")

var name: String
## Godot's spelling, once an item has had the property. Programs try `item.get(property)` before calling in here.
var property: StringName
## The spelling for output.
var spelling: String
## Whether any item has had the member.
var seen := false
## Some of the items that lacked it, for a hint.
var lacking := []
## Turns each key that [method read_keys] last gave into its row. It is null if those are the elements themselves.
var row_maker: Callable

var _folded: String
## How to read it, by class or script: a module's Callable, a property's name, or null.
var _readers := {}
## The type of the latest struct that had it, such as TYPE_VECTOR3, and its field there.
var _struct := -1
var _field: StringName


func _init(member_name: String) -> void:
	name = member_name
	spelling = member_name
	_folded = Words.fold(member_name)


## The member's value, or MISSING. On a list, the members of its elements.
func read(item: Variant) -> Variant:
	var type := typeof(item)
	if type == _struct:
		return item[_field]
	if type == TYPE_OBJECT:
		if not is_instance_valid(item):
			return MISSING
		# The usual answers are kept short: most nodes lack any one property, and rows come by the hundred thousand.
		if item is RqlRow:
			var reader: Variant = _readers.get(item.get_script())
			if reader:
				return reader.call(item) if reader is Callable else item.get(reader)
		elif item.get_script() == null and _readers.get(item.get_class(), false) == null:
			return MISSING
		return _of_object(item)
	if type == TYPE_DICTIONARY:
		return _of_keys(item, item.keys(), Callable.create(item, &"get"))
	if type >= TYPE_ARRAY:
		return _of_list(Array(item))
	for field: StringName in Structs.FIELDS.get(type, []):
		if field == _folded:
			_struct = type
			_field = field
			return _found(field, item[field])
	if _folded == "length" and (type == TYPE_STRING or type == TYPE_STRING_NAME):
		return _found(name, item.length())
	return _lacked(item)


## As [method read], but a member that is tagged `@rows` gives only their keys, and sets [member row_maker].
func read_keys(item: Variant) -> Variant:
	var declared := Catalog.find(["member"], name, item) if is_instance_valid(item) else null
	if declared == null or "rows" not in declared.tags:
		row_maker = Callable()
		return read(item)
	row_maker = declared.row_maker(item)
	return _found(declared.name, declared.written().call(item))


## What a text means when it is compared with this member of [param item]: for an enum, the label's value.
func comparable(item: Variant, text: String) -> Variant:
	var spec := Properties.find(item, name) if is_instance_valid(item) and item is not RqlRow else null
	return Convert.to(text, spec, item) if spec and spec.type in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT] else text


## Whether a source of this name may stand in for the member. It may not where some nodes have such a property.
func yields_to_source(item: Variant) -> bool:
	if not is_instance_valid(item) or item is not Node:
		return true
	if "source" not in _readers:
		_readers.source = not Properties.engine_classes_with(name).any(ClassDB.is_parent_class.bind("Node"))
	return _readers.source


func _of_object(object: Object) -> Variant:
	var key: Variant = Types.kind_of(object)
	var reader: Variant = _readers.get(key, false)
	if reader is bool:
		if object == MISSING:
			return MISSING
		if object is RqlView:
			var direct: Variant = object.read.call(name)
			return _of_keys(
				object, object.keys.call(), object.read
			) if is_same(direct, MISSING) else _found(name, direct)
		reader = _reader_for(object)
		_readers[key] = reader
		if object is RqlRow:
			_readers[object.get_script()] = reader
	if reader == null:
		return _found(name, object.get(name)) if key is Array and name in object else MISSING
	return reader.call(object) if reader is Callable else object.get(reader)


func _reader_for(object: Object) -> Variant:
	var declared := Catalog.find(["member"], name, object)
	if declared:
		return _found(declared.name, declared.callable())
	var spec := Properties.find(object, name)
	# In the editor, a script that is not a @tool has only its exported variables.
	if spec and spec.name in object and (object is not RqlRow or spec.name in object.columns()):
		property = spec.name
		return _found(spec.name, spec.name)
	if object is not RqlRow and Properties.names_in(object, name):
		return _found(name, PropertyFolder.view.bind(name))
	var constant: Variant = Constants.of_class(object.get_class(), name)
	if constant is int:
		return _found(name, func(_object: Object) -> int: return constant)
	_lacked(object)
	return null


func _of_keys(item: Variant, keys: Array, value_of: Callable) -> Variant:
	if name in keys:
		return _found(name, value_of.call(name))
	for key: Variant in keys:
		if Words.fold(str(key)) == _folded:
			return _found(name, value_of.call(key))
	return _lacked(item)


func _of_list(list: Array) -> Variant:
	match _folded:
		"count":
			return _found(name, list.size())
		"first", "last":
			return _found(name, (list[0] if _folded == "first" else list[-1]) if list else MISSING)
		"sum", "avg", "min", "max":
			return _found(name, Streams.aggregate(_folded, list))
		"any", "all":
			return _found(name, list.any(Ops.holds) if _folded == "any" else list.all(Ops.holds))
	var values := []
	for element: Variant in list:
		var value: Variant = read(element)
		if not is_same(value, MISSING):
			values.append(value)
	if values.is_empty() and _folded in ["length", "size"]:
		return _found(name, list.size())
	return values


func _found(godot_spelling: String, value: Variant) -> Variant:
	seen = true
	spelling = godot_spelling
	return value


func _lacked(item: Variant) -> Variant:
	if item != null and lacking.size() < 12:
		lacking.append(item)
	return MISSING
