extends RefCounted
## One word of the vocabulary: a module's function, or a kind of row.

const Convert := preload("convert.gd")
const Fault := preload("../../core/fault.gd")
const RqlRow := preload("../values/row.gd")
const RqlSpec := preload("../values/spec.gd")
const Types := preload("../values/types.gd")
const Words := preload("../../core/words.gd")

## The kinds whose first parameter is the item.
const ON_ITEMS: Array[String] = ["member", "assign", "query", "call", "command"]

## Kept when the vocabulary changes, since the undo history may hold their methods. A changed script reloads in place.
static var _instances: Dictionary[String, RefCounted]

## A function prefix (see module.gd), or "row".
var kind: String
## The function or inner class.
var identifier: String
## As queries spell it.
var name: String
## The module's script.
var path: String
var doc: String
## The `@tag` lines of its comment.
var tags: Dictionary[String, String]
## The type of item that it applies to, or "".
var receiver: String
## The row that [member receiver] names, if it names one.
var row: RefCounted
## Each {name, type} with "default" or "rest" where they apply. For a row, its variables.
var parameters: Array[Dictionary]
var returns := "Variant"

var _specs: Array[RqlSpec]
var _function: Callable


## What gives the word's value.
func callable() -> Callable:
	if _function.is_null():
		_function = _all_rows if "rows" in tags else written()
	return _function


## The function as it is written, on its module's one instance. Modules are compiled on first use.
func written() -> Callable:
	if path not in _instances:
		_instances[path] = (load(path) as GDScript).new()
	return Callable(_instances[path], identifier)


## For a member that is tagged `@rows`, whose function gives keys: what turns one into its row.
func row_maker(item: Object) -> Callable:
	return Callable(_inner_class(tags.rows), &"new").bind(item)


## Calls the function with the arguments converted. [param leading] holds the item, for the kinds that take one.
func invoke(leading: Array, arguments: Array) -> Variant:
	var converted := convert_arguments(arguments)
	return null if Fault.raised else await callable().callv(leading + converted)


func convert_arguments(arguments: Array) -> Array:
	if _specs.is_empty():
		for parameter in parameters:
			_specs.append(RqlSpec.of_text("Variant" if "rest" in parameter else parameter.type, parameter.name))
	var count := arguments.size()
	var too_many := count > _specs.size() and (_specs.is_empty() or "rest" not in parameters[-1])
	if too_many or (count < _specs.size() and "default" not in parameters[count] and "rest" not in parameters[count]):
		Fault.raise("arity", "%s cannot take %d argument(s)." % [name, count], "Write " + signature())
		return []
	var converted := []
	for index in count:
		var at := mini(index, _specs.size() - 1)
		var spec := _specs[at]
		if spec.type == TYPE_OBJECT and arguments[index] == null and "default" not in parameters[at]:
			Fault.raise("invalid-value", "%s needs a %s for %s, not null." % [name, spec.describe(), spec.name])
		converted.append(Convert.to(arguments[index], spec))
	return converted


func applies_to(item: Variant) -> bool:
	if typeof(item) != TYPE_OBJECT:
		return receiver == "Variant" or Types.builtin(receiver) == typeof(item)
	if item is RqlRow:
		return row != null and row.call(&"is_kind_of", item)
	return row == null and Types.is_a(item, receiver)


## For a row's declaration, whether the item is such a row.
func is_kind_of(item: RqlRow) -> bool:
	return ResourceLoader.has_cached(path) and is_instance_of(item, _inner_class(identifier))


## What the compiler can know of the items that it applies to: a row's name, "Node", "Resource" or "Object".
func family() -> String:
	if row:
		return receiver
	for base: String in ["Node", "Resource"]:
		if ClassDB.class_exists(receiver) and ClassDB.is_parent_class(receiver, base):
			return base
	return "Object"


## Orders declarations of one name: the one for the narrowest type comes first.
func narrowness() -> int:
	if not ClassDB.class_exists(receiver):
		return 0 if receiver == "Variant" else 100
	var depth := 0
	var type := receiver
	while type:
		depth += 1
		type = ClassDB.get_parent_class(type)
	return depth


## What a query writes to reach it. Two modules that share one of these would hide each other's declaration.
func claims() -> PackedStringArray:
	var spoken := "call" if kind in ["query", "command"] else kind
	var claimed := PackedStringArray()
	for word: String in [name] + Array(tags.get("also", "").split(" ", false)):
		claimed.append("%s %s %s" % [spoken, Words.fold(word), receiver])
	return claimed


func signature() -> String:
	var shown := PackedStringArray()
	for parameter in parameters:
		shown.append("%s%s: %s" % [parameter.name, "?" if "default" in parameter else "", parameter.type])
	return "%s(%s)" % [name, ", ".join(shown)]


func to_json() -> Dictionary:
	return {
		"kind": kind, "name": name, "module": path, "doc": doc, "tags": tags, "receiver": receiver,
		"family": family() if receiver else "", "parameters": parameters, "returns": returns,
	}


func _inner_class(class_identifier: String) -> GDScript:
	return (load(path) as GDScript).get_script_constant_map()[class_identifier]


func _all_rows(item: Object) -> Array:
	var keys: Array = written().call(item)
	return keys.map(row_maker(item))
