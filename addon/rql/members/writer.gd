extends RefCounted
## Writes members: converts the value, journals the change, and reads it back.

const Catalog := preload("catalog.gd")
const Convert := preload("convert.gd")
const RqlEdit := preload("../edit.gd")
const Encode := preload("../values/encode.gd")
const Fault := preload("../../core/fault.gd")
const MISSING: Variant = preload("../values/missing.gd")
const RqlMember := preload("member.gd")
const Ops := preload("../operators/ops.gd")
const Properties := preload("properties.gd")
const RqlRow := preload("../values/row.gd")
const RqlSpec := preload("../values/spec.gd")
const Structs := preload("../values/structs.gd")
const Types := preload("../values/types.gd")
const Unknown := preload("unknown.gd")
const RqlView := preload("../values/view.gd")
const Words := preload("../../core/words.gd")

## What each name means for each engine class, during one request.
static var _targets: Dictionary[String, Dictionary]


static func forget_targets() -> void:
	_targets.clear()


## Writes a member by any spelling. The name may be a path such as "position.y" or "mesh.size".
static func assign(object: Object, name: String, value: Variant) -> void:
	var target: Variant = target_of(object, name, false)
	if target is RqlSpec:
		write(object, target, value)
	elif target == null and "." in name:
		write_path(
			object, Array(name.split(".")).map(func(part: String) -> RqlMember: return RqlMember.new(part)), value
		)
	elif target == null and value is Dictionary and Properties.names_in(object, name):
		for key: Variant in value:
			assign(object, "%s/%s" % [name, key], value[key])
	else:
		write_target(object, target if target else target_of(object, name), value)


## Assigns each entry in order. A resource's `script` and a material's `shader` come first: they declare other keys.
static func assign_all(object: Object, entries: Dictionary) -> void:
	for first: bool in [true, false]:
		for key: Variant in entries:
			if not Fault.raised and str(key) != "$type" and (str(key) in ["script", "shader"]) == first:
				assign(object, str(key), entries[key])


## A new resource from {$type: class, property: value, ...}.
static func build(entries: Dictionary, default_type: String) -> Resource:
	var type := str(entries.get("$type", default_type))
	if type.is_empty():
		return Fault.raise("invalid-value", "This resource needs a class.", 'Add one: {$type: "BoxMesh", ...}')
	var resource: Resource = Types.instantiate(type, "Resource")
	if resource == null or (resource is Script and not RqlEdit.current.allows_code("A new script")):
		return null
	RqlEdit.current.created(resource)
	assign_all(resource, entries)
	return resource


## What writing the member means for such an object: a module's declaration or a property's Spec.
## Returns null if it cannot be written, after raising if [param required].
static func target_of(object: Object, name: String, required := true) -> Variant:
	var is_known: bool = name in _targets and object.get_script() == null
	var target: Variant = _targets[name].get(object.get_class()) if is_known else null
	if target:
		return target
	target = Catalog.find(["assign"], name, object)
	if target == null and object is not RqlRow:
		var spec := Properties.find(object, name)
		target = spec if spec and (not spec.usage & PROPERTY_USAGE_SCRIPT_VARIABLE or spec.name in object) else null
	if target:
		if is_class_wide(object, name):
			_targets.get_or_add(name, {})[object.get_class()] = target
		return target
	if required and is_same(RqlMember.new(name).read(object), MISSING):
		Unknown.raise_member(name, [object])
	elif required:
		var calls := Catalog.names_for(["call"], object)
		var settable := Catalog.names_for(["assign"], object) if object is RqlRow else []
		var hint := "What can be set: %s. " % Words.some(settable) if settable else ""
		hint += "Use a call: %s." % Words.some(calls, 14) if calls else ""
		Fault.raise("readonly-member", "%s cannot be set on a %s." % [name, Catalog.type_name(object)], hint)
	return null


## Whether the name means the same for every object of this one's engine class. One with a slash is the object's own.
static func is_class_wide(object: Object, name: String) -> bool:
	return object.get_script() == null and "/" not in name


static func write_target(object: Object, target: Variant, value: Variant) -> void:
	if target is RqlSpec:
		write(object, target, value)
	elif target and RqlEdit.current.touch(object if object is not RqlRow else null):
		if "executes" not in target.tags or RqlEdit.current.allows_code("Setting " + target.name):
			target.invoke([object], [value])


## Writes a Godot property, past any module's `assign_` function.
static func write(object: Object, spec: RqlSpec, value: Variant) -> void:
	var name := spec.name
	if value == null and name.begins_with("metadata/"):
		if RqlEdit.current.snapshot(object):
			object.remove_meta(name.trim_prefix("metadata/"))
		return
	var before: Variant = object.get(name)
	# A few packed arrays are declared as plain ones, whose elements would go unconverted.
	if typeof(before) > TYPE_ARRAY and spec.type == TYPE_ARRAY:
		spec = RqlSpec.of_type(typeof(before), name)
	# Null takes away an override, such as a theme colour.
	var clears: bool = value == null and spec.usage & PROPERTY_USAGE_CHECKABLE
	var wanted: Variant = null if clears else Convert.to(value, spec, object)
	var is_doubtful := name == &"rotation" or spec.hint == PROPERTY_HINT_ENUM
	if Fault.raised or (is_doubtful and not _is_sensible(object, spec, wanted)):
		return
	if (object is Script or wanted is Script) and not RqlEdit.current.allows_code("Setting " + name):
		return
	# Some setters refuse the very value that they start with. The request still gets its undo entry.
	if typeof(before) == typeof(wanted) and before == wanted:
		RqlEdit.current.mark_changed(object)
		return
	RqlEdit.current.put(object, spec, wanted)
	var stored: Variant = object.get(name)
	if is_same(stored, wanted) or Fault.raised or Ops.alike(stored, wanted):
		return
	if Ops.alike(stored, before):
		var message := "Godot kept %s at %s instead of %s." % [name, Encode.shown(stored), Encode.shown(wanted)]
		Fault.raise(
			"invalid-value", message, "It is out of range, read-only, or set by another property or the parent."
		)
	else:
		RqlEdit.current.warn("Godot stored %s as %s, not %s." % [name, Encode.shown(stored), Encode.shown(wanted)])


## Writes the place that [param steps] lead to from [param holder]. A step is a Member, or an index or key.
## Returns the holder, or its changed copy if it is a value and not an object.
static func write_path(holder: Variant, steps: Array, value: Variant) -> Variant:
	var step: Variant = steps[0]
	if steps.size() > 1:
		var part: Variant = read_step(holder, step)
		if is_same(part, MISSING) or part == null:
			return _refuse_absent(holder, step, part)
		if part is Resource and typeof(holder) == TYPE_OBJECT:
			RqlEdit.current.reached(part, holder, step.spelling if step is RqlMember else "")
		value = write_path(part, steps.slice(1), value)
		if Fault.raised or typeof(part) == TYPE_OBJECT:
			return holder
	return _write_step(holder, step, value)


static func read_step(holder: Variant, step: Variant) -> Variant:
	return step.read(holder) if step is RqlMember else Ops.index(holder, step)


static func _write_step(holder: Variant, step: Variant, value: Variant) -> Variant:
	var key: Variant = step.name if step is RqlMember else step
	var type := typeof(holder)
	if holder is RqlView:
		if not holder.write.is_valid():
			return Fault.raise("readonly-member", "This map cannot be changed.", "rql-schema lists the calls that do.")
		if RqlEdit.current.touch(null):
			holder.write.call(key, value)
	elif type == TYPE_OBJECT:
		assign(holder, str(key), value)
	elif type == TYPE_DICTIONARY:
		holder = {}.merged(holder)
		holder[key] = value
	elif type >= TYPE_ARRAY and key is int and key >= -holder.size() and key < holder.size():
		holder = [] + Array(holder)
		holder[key] = value
	elif type >= TYPE_ARRAY:
		var hint := "Index from 0, or add with append(list, value). To set each element, use `| get` first."
		Fault.raise("invalid-value", "A list of %d has no element %s." % [holder.size(), Encode.shown(key)], hint)
	elif StringName(str(key).to_lower()) in Structs.FIELDS.get(type, []):
		var field := StringName(str(key).to_lower())
		var converted: Variant = Convert.to_type(value, typeof(holder[field]), field)
		if not Fault.raised:
			holder[field] = converted
	else:
		Unknown.raise_member(str(key), [holder])
	return holder


static func _refuse_absent(holder: Variant, step: Variant, part: Variant) -> Variant:
	var name := str(step.name if step is RqlMember else step)
	if part == null:
		var hint := 'Give it a value first: set %s = {$type: "..."}' % name
		return Fault.raise("invalid-value", "%s is null, so nothing can be set in it." % name, hint)
	Unknown.raise_member(name, [holder])
	return null


static func _is_sensible(object: Object, spec: RqlSpec, value: Variant) -> bool:
	if spec.hint == PROPERTY_HINT_ENUM and value is int and spec.labels():
		if value not in spec.labels().values() and value != object.get(spec.name):
			var hint := "Use one of: %s." % Words.some(spec.labels().keys(), 20)
			Fault.raise("invalid-value", "%d is not a value of %s." % [value, spec.name], hint)
	elif spec.name == &"rotation" and (value is float or value is Vector3):
		if Structs.flatten([value]).any(func(angle: float) -> bool: return absf(angle) > TAU + 0.001):
			RqlEdit.current.warn("rotation is in radians. For degrees, set rotation_degrees or use rad(90).")
	return not Fault.raised
