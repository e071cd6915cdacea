extends RefCounted
## Turns a value into a declared type, whole, or raises `coercion-failed`.

const Constants := preload("../values/constants.gd")
const RqlEdit := preload("../edit.gd")
const Encode := preload("../values/encode.gd")
const Fault := preload("../../core/fault.gd")
const MISSING: Variant = preload("../values/missing.gd")
const NodeFinder := preload("node_finder.gd")
const Paths := preload("../../core/paths.gd")
const Refs := preload("../values/refs.gd")
const RqlRow := preload("../values/row.gd")
const RqlSpec := preload("../values/spec.gd")
const Structs := preload("../values/structs.gd")
const Types := preload("../values/types.gd")
const RqlView := preload("../values/view.gd")
const Words := preload("../../core/words.gd")
const Writer := preload("writer.gd")

const _LAYERS: Dictionary[int, String] = {
	PROPERTY_HINT_LAYERS_2D_RENDER: "2d_render", PROPERTY_HINT_LAYERS_2D_PHYSICS: "2d_physics",
	PROPERTY_HINT_LAYERS_2D_NAVIGATION: "2d_navigation", PROPERTY_HINT_LAYERS_3D_RENDER: "3d_render",
	PROPERTY_HINT_LAYERS_3D_PHYSICS: "3d_physics", PROPERTY_HINT_LAYERS_3D_NAVIGATION: "3d_navigation",
	PROPERTY_HINT_LAYERS_AVOIDANCE: "avoidance",
}


## [param owner] is the object that the value is for: it gives meaning to relative paths and to constants' names.
static func to(value: Variant, spec: RqlSpec, owner: Object = null) -> Variant:
	var from := typeof(value)
	if from == spec.type and from < TYPE_OBJECT and from != TYPE_NIL:
		return value
	if from == TYPE_DICTIONARY and spec.type == TYPE_DICTIONARY:
		return _dictionary(value, spec, owner)
	if from == TYPE_ARRAY and spec.type in Structs.SIZES:
		var struct: Variant = Structs.parse(value, spec.type)
		return struct if typeof(struct) == spec.type else _refuse(value, spec)
	if from == TYPE_OBJECT and is_instance_valid(value):
		var is_real: bool = value is Node or (value is Resource and value != MISSING)
		if is_real and spec.classes.size() == 1 and value.is_class(spec.classes[0]):
			return value
		if value == MISSING:
			var hint := "Keep the items that have it with `where has(...)`, or give a default with coalesce(...)."
			return Fault.raise("coercion-failed", "The value for %s is missing on an item." % spec.name, hint)
		if value is RqlView:
			value = value.to_dictionary()
		elif value is RqlRow and spec.type != TYPE_NIL and spec.type != TYPE_OBJECT:
			value = value.label()
	var converted: Variant = _convert(value, spec, owner)
	return _refuse(value, spec) if is_same(converted, MISSING) else converted


## As [method to], for a Variant.Type.
static func to_type(value: Variant, type: int, label := &"value") -> Variant:
	var fits := typeof(value) == type and type < TYPE_OBJECT
	return value if fits else to(value, RqlSpec.of_type(type, label))


## The settings folder that names the layers of a layer mask, or "" for any other property.
static func layer_kind(spec: RqlSpec) -> String:
	return _LAYERS.get(spec.hint, "")


static func _convert(value: Variant, spec: RqlSpec, owner: Object) -> Variant:
	var from := typeof(value)
	match spec.type:
		TYPE_NIL:
			return _any(value)
		TYPE_BOOL:
			return {"true": true, "false": false, "1": true, "0": false}.get(str(value).to_lower(), MISSING)
		TYPE_INT:
			return _int(value, spec, owner)
		TYPE_FLOAT:
			if from == TYPE_INT or (_is_text(value) and str(value).is_valid_float()):
				return type_convert(value, TYPE_FLOAT)
			return {"inf": INF, "-inf": -INF, "nan": NAN}.get(str(value).to_lower(), MISSING)
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			return _text(value, spec, owner)
		TYPE_OBJECT:
			return _object(value, spec)
		TYPE_DICTIONARY when from == TYPE_DICTIONARY:
			return _dictionary(value, spec, owner)
		TYPE_CALLABLE when from == TYPE_DICTIONARY and "target" in value and "method" in value:
			var target: Object = to(value.target, RqlSpec.of_text("Object"))
			return Callable(target, value.method) if target else Callable()
	if spec.type in Structs.SIZES:
		return Structs.parse(value, spec.type)
	if spec.type >= TYPE_ARRAY and from >= TYPE_ARRAY:
		return _list(value, spec, owner)
	return value if from == spec.type else MISSING


## With no type to go by, only a resource's {$type: ...} means anything.
static func _any(value: Variant) -> Variant:
	if value is Dictionary and "$type" in value and not Types.makes_node(str(value["$type"])):
		return Writer.build(value, "")
	if value is Dictionary or value is Array:
		return value.duplicate(true)
	return value


static func _int(value: Variant, spec: RqlSpec, owner: Object) -> Variant:
	if value is float:
		return int(value) if value == floorf(value) and absf(value) < 9.2e18 else MISSING
	if value is Array and (spec.hint == PROPERTY_HINT_FLAGS or layer_kind(spec)):
		var mask := 0
		for each: Variant in value:
			var is_layer: bool = each is int and layer_kind(spec) and each >= 1 and each <= 32
			var bits: Variant = 1 << (each - 1) if is_layer else _int(str(each), spec, owner)
			if bits is not int or (each is int and layer_kind(spec) and not is_layer):
				return MISSING
			mask |= bits
		return mask
	if not _is_text(value):
		return MISSING
	var text := str(value)
	for label in spec.labels():
		if Words.fold(text) in [Words.fold(label), Words.fold(label.get_slice(" (", 0))]:
			return spec.labels()[label]
	if text.is_valid_int():
		return text.to_int()
	for layer in 32 if layer_kind(spec) else 0:
		if ProjectSettings.get_setting("layer_names/%s/layer_%d" % [layer_kind(spec), layer + 1], "") == text:
			return 1 << layer
	for label in spec.labels():
		if label.ends_with("_" + text.to_snake_case().to_upper()):
			return spec.labels()[label]
	var constant: Variant = Constants.of_class(owner.get_class(), text) if owner else MISSING
	if constant is not int:
		constant = Constants.find(text)
	return constant if constant is int else MISSING


static func _text(value: Variant, spec: RqlSpec, owner: Object) -> Variant:
	var text: Variant = MISSING
	if value is Node:
		text = owner.get_path_to(value) if owner is Node and spec.type == TYPE_NODE_PATH else Encode.node_path(value)
	elif value is Resource and not value.is_built_in():
		text = value.resource_path
	elif _is_text(value) or (spec.type == TYPE_STRING and (value is int or value is float)):
		text = value
	return text if is_same(text, MISSING) else type_convert(str(text), spec.type)


static func _object(value: Variant, spec: RqlSpec) -> Variant:
	if value is RqlRow and not _is_row_type(spec):
		value = value.label()
	if value == null or (_is_text(value) and str(value).is_empty()):
		return null
	var object: Variant = value
	if value is Dictionary:
		object = Writer.build(value, spec.classes[0] if spec.classes else "")
	elif _is_text(value):
		object = _object_named(str(value), spec)
	if Fault.raised or typeof(object) != TYPE_OBJECT:
		return MISSING
	if object is RqlRow or spec.classes.is_empty():
		return object
	var fits := false
	for type in spec.classes:
		if Types.is_a(object, type.trim_prefix("-")):
			fits = not type.begins_with("-")
	return object if fits else MISSING


static func _object_named(text: String, spec: RqlSpec) -> Variant:
	if Refs.is_ref(text):
		return Refs.find(text)
	var wants_resource := spec.hint == PROPERTY_HINT_RESOURCE_TYPE or _inherits(spec, "Resource")
	if not wants_resource and "://" not in text:
		return NodeFinder.find(RqlEdit.current.root(), text)
	if "." not in text and "/" not in text:
		return Writer.build({"$type": text}, "")
	var path := Paths.existing(text)
	var resource: Resource = load(path) if path and ResourceLoader.exists(path) else null
	if path and resource == null:
		Fault.raise("invalid-value", "Godot cannot load %s as a resource." % path, "Check it with project-check.")
	return resource


static func _is_row_type(spec: RqlSpec) -> bool:
	return spec.classes.size() == 1 and not ClassDB.class_exists(spec.classes[0]) and spec.hint == PROPERTY_HINT_NONE


static func _inherits(spec: RqlSpec, base: String) -> bool:
	return spec.classes and ClassDB.class_exists(spec.classes[0]) and ClassDB.is_parent_class(spec.classes[0], base)


static func _list(values: Variant, spec: RqlSpec, owner: Object) -> Variant:
	if spec.element == null:
		return Array(values).duplicate(true)
	if typeof(values) == spec.type and spec.type != TYPE_ARRAY:
		return values.duplicate()
	if spec.type in [TYPE_PACKED_VECTOR2_ARRAY, TYPE_PACKED_VECTOR3_ARRAY]:
		values = _points(Array(values), Structs.SIZES[spec.element.type])
	var converted := []
	for value: Variant in values:
		converted.append(to(value, spec.element, owner))
		if Fault.raised:
			return null
	if spec.type == TYPE_PACKED_BYTE_ARRAY and converted and (converted.min() < 0 or converted.max() > 255):
		return MISSING
	if spec.type != TYPE_ARRAY:
		return type_convert(converted, spec.type)
	var typed := _typing(spec.element)
	return Array(converted, typed[0], typed[1], typed[2])


## Groups bare coordinates, as scene files write them and as `get [x, y]` yields them. Any other list stays as it is.
static func _points(values: Array, size: int) -> Array:
	if values.size() % size != 0 or not values.all(func(each: Variant) -> bool: return each is int or each is float):
		return values
	return range(0, values.size(), size).map(func(at: int) -> Array: return values.slice(at, at + size))


static func _dictionary(entries: Dictionary, spec: RqlSpec, owner: Object) -> Variant:
	if spec.element == null:
		return entries.duplicate(true)
	var keys := _typing(spec.key)
	var values := _typing(spec.element)
	var converted := Dictionary({}, keys[0], keys[1], keys[2], values[0], values[1], values[2])
	for key: Variant in entries:
		var pair := [to(key, spec.key, owner), to(entries[key], spec.element, owner)]
		if Fault.raised:
			return null
		converted[pair[0]] = pair[1]
	return converted


## The type, class and script that make a container typed.
static func _typing(spec: RqlSpec) -> Array:
	if spec.type != TYPE_OBJECT:
		return [spec.type, &"", null]
	var name := spec.classes[0] if spec.classes else "Object"
	var script := null if ClassDB.class_exists(name) else Types.script_named(name)
	return [TYPE_OBJECT, script.get_instance_base_type() if script else StringName(name), script]


static func _refuse(value: Variant, spec: RqlSpec) -> Variant:
	var hint := ""
	if spec.labels():
		hint = "Use one of: %s." % Words.some(spec.labels().keys(), 20)
	elif layer_kind(spec):
		hint = 'List layers by number or name: [1, "World"]. To name them: project | call NameLayers("%s", [...])'
		hint %= layer_kind(spec)
	elif spec.type == TYPE_COLOR:
		hint = 'Write "#ff8800", "red" or [r, g, b, a].'
	elif spec.type in Structs.SIZES:
		var kind := "whole numbers" if spec.type in Structs.WHOLE else "numbers"
		hint = "Write a list of %d %s." % [Structs.SIZES[spec.type], kind]
		if value is Dictionary and value.size() == 1:
			hint += " `select` makes rows; for plain values use `get`."
	elif spec.type == TYPE_OBJECT:
		var is_node := spec.hint == PROPERTY_HINT_NODE_TYPE or _inherits(spec, "Node")
		hint = "Give such a node, or its path." if is_node else 'Write "res://..." or {$type: "%s"}.' % spec.describe()
	else:
		var examples := {
			TYPE_BOOL: "true or false", TYPE_INT: "a whole number; round() makes one", TYPE_FLOAT: "a number"
		}
		hint = "Write %s." % examples.get(
			spec.type, "a list: [a, b]" if spec.type >= TYPE_ARRAY else "a " + spec.describe()
		)
	var message := "%s takes %s, not %s." % [spec.name, spec.describe(), Encode.shown(value)]
	return Fault.raise("coercion-failed", message, hint)


static func _is_text(value: Variant) -> bool:
	return value is String or value is StringName or value is NodePath
