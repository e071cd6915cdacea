extends RefCounted
## One assignment of a `set` stage, applied to item after item.

const Fault := preload("../../core/fault.gd")
const RqlMember := preload("../members/member.gd")
const RqlSpec := preload("../values/spec.gd")
const RqlView := preload("../values/view.gd")
const Writer := preload("../members/writer.gd")

## A Member for each name in the path, and null where the program supplies an index.
var _steps: Array
## The engine class of the last item whose own property was written, and that property.
var _class: String
var _property: RqlSpec


func _init(names: Array) -> void:
	_steps = names.map(func(name: Variant) -> RqlMember: return null if name == null else RqlMember.new(name))


## The item's own member that the path starts with.
func member() -> String:
	return _steps[0].name if _steps[0] else ""


func write(item: Variant, keys: Array, value: Variant) -> void:
	if not is_instance_valid(item):
		var hint := "Put `set` before `select`, `get` or `group-by`, where the items are still nodes or resources."
		Fault.raise(
			"readonly-member", "Setting a member of this %s would change nothing." % type_string(typeof(item)), hint
		)
	elif item.get_class() == _class and item.get_script() == null:
		Writer.write(item, _property, value)
	elif _steps.size() > 1 or keys or item is RqlView:
		Writer.write_path(item, _path(keys), value)
	else:
		var target: Variant = Writer.target_of(item, member())
		if target is RqlSpec and Writer.is_class_wide(item, member()):
			_class = item.get_class()
			_property = target
		Writer.write_target(item, target, value)


func read(item: Variant, keys: Array) -> Variant:
	for step: Variant in _path(keys):
		item = Writer.read_step(item, step)
	return item


## The path in Godot's spelling, once it has been read.
func label(keys: Array) -> String:
	var text := ""
	for step: Variant in _path(keys):
		text += "." + step.spelling if step is RqlMember else "[%s]" % JSON.stringify(step)
	return text.trim_prefix(".")


func _path(keys: Array) -> Array:
	if keys.is_empty():
		return _steps
	var remaining := keys.duplicate()
	return _steps.map(func(step: RqlMember) -> Variant: return step if step else remaining.pop_front())
