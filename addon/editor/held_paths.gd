extends RefCounted
## Respells the moved paths that an open scene or the settings hold as text, which their next save would write back.

const FileMention := preload("references/mention.gd")
const RqlSpec := preload("../rql/values/spec.gd")
const McpTransaction := preload("transaction.gd")

var _transaction: McpTransaction
## Gives the path that a path has after the move.
var _moved: Callable
## The resources in the values that have been respelled since this was last emptied.
var _met: Array[Resource]


func _init(transaction: McpTransaction, moved: Callable) -> void:
	_transaction = transaction
	_moved = moved


## In all that the scene's file stores: its nodes, those of editable instances, its resources and built-in scripts.
func respell_scene(root: Node) -> void:
	var is_stored := func(node: Node) -> bool: return node.owner == root or root.is_editable_instance(node.owner)
	var pending: Array = [root] + root.find_children("*").filter(is_stored)
	var seen := {}
	for object: Object in pending:
		if object is Script:
			_respell_source(object)
		else:
			_respell_properties(object)
		for resource in _met:
			if resource not in seen and resource.resource_path.get_slice("::", 0) in ["", root.scene_file_path]:
				seen[resource] = true
				_transaction.belongs(resource, object)
				pending.append(resource)
		_met.clear()


func respell_settings() -> void:
	for property in ProjectSettings.get_property_list():
		var value: Variant = ProjectSettings.get_setting(property.name)
		var respelled: Variant = _respelled(value)
		if _differs(value, respelled):
			_transaction.set_setting(property.name, respelled)


func _respell_properties(object: Object) -> void:
	for property in object.get_property_list():
		var value: Variant = object.get(property.name) if property.usage & PROPERTY_USAGE_STORAGE else null
		var respelled: Variant = _respelled(value)
		if _differs(value, respelled):
			_transaction.put(object, RqlSpec.of_property(property), respelled)


## Setting the stored property would compile it, which an undo does before the files are back.
func _respell_source(script: Script) -> void:
	var source := _respelled_text(script.source_code)
	if source != script.source_code and _transaction.touch(script):
		_transaction.apply(script.set_source_code.bind(source), script.set_source_code.bind(script.source_code))


func _respelled(value: Variant) -> Variant:
	match typeof(value):
		TYPE_STRING, TYPE_STRING_NAME:
			return type_convert(_respelled_text(value), typeof(value))
		TYPE_ARRAY, TYPE_PACKED_STRING_ARRAY:
			var list: Variant = value.duplicate()
			for at: int in value.size():
				list[at] = _respelled(value[at])
			return list
		TYPE_DICTIONARY:
			# A copy keeps the types of the keys and values.
			var map: Dictionary = value.duplicate()
			map.clear()
			for key: Variant in value:
				map[_respelled(key)] = _respelled(value[key])
			return map
		TYPE_OBJECT when is_instance_valid(value) and value is Resource:
			_met.append(value)
	return value


func _respelled_text(text: String) -> String:
	var inside := FileMention.embedded.search_all(text)
	inside.reverse()
	for path in inside:
		text = text.left(path.get_start()) + _moved.call(path.get_string()) + text.substr(path.get_end())
	# An autoload's path starts with a star.
	return "*" + _moved.call(text.substr(1)) if text.begins_with("*") else _moved.call(text)


## A value that holds no text comes back as it is, though it may be a NaN, which equals nothing.
func _differs(value: Variant, respelled: Variant) -> bool:
	return not is_same(value, respelled) and value != respelled
