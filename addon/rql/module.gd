extends RefCounted
## The base of every RQL module. docs/modules.md is the guide.
##
## A function's prefix says what it declares, its typed parameters say how arguments are converted, and its `##`
## comment is what `rql-schema` prints:
## [codeblock]
## source_x()                    a source                      godot_x(args)              godot.x(args)
## member_x(item)                a member of such items        assign_x(item, value)      `set x = value` on them
## function_x(args)              a function                    query_x(item, args)        a call that only reads
## call_x(item, args)            an undoable call              command_x(item, args)      a call that cannot be undone
## [/codeblock]

const Convert := preload("members/convert.gd")
const RqlEdit := preload("edit.gd")
const Encode := preload("values/encode.gd")
const Fault := preload("../core/fault.gd")
const MISSING: Variant = preload("values/missing.gd")
const Paths := preload("../core/paths.gd")
const RqlRow := preload("values/row.gd")
const RqlSpec := preload("values/spec.gd")
const Types := preload("values/types.gd")
const RqlView := preload("values/view.gd")
const Words := preload("../core/words.gd")
const Writer := preload("members/writer.gd")

## The current request, through which every change goes.
var edit: RqlEdit:
	get:
		return RqlEdit.current


## Converts a value as an argument of that written type would be. [param label] names it in an error.
static func as_type(value: Variant, type: String, label: StringName) -> Variant:
	if value == null:
		return Fault.raise("invalid-value", "%s takes %s, not null." % [label, type], "Give it a value.")
	return Convert.to(value, RqlSpec.of_text(type, label))


## The one of [param names] that [param word] spells, in any case. Raises and returns "" if there is none.
static func choose(word: String, names: Array, what: String) -> String:
	if word in names:
		return word
	for name: String in names:
		if Words.fold(name) == Words.fold(word):
			return name
	var listing := "There are: %s." % Words.some(names, 20) if names else "There are none."
	Fault.raise("no-match", 'There is no %s "%s".' % [what, word], Words.suggest(word, names, listing))
	return ""


## Removes an option in any spelling, and returns it converted to the type of [param default], unless that is null.
static func take(options: Dictionary, name: String, default: Variant = null) -> Variant:
	for key: Variant in options:
		if Words.fold(str(key)) == Words.fold(name):
			var value: Variant = options[key]
			options.erase(key)
			if default != null:
				value = Convert.to_type(value, typeof(default), name)
			return default if Fault.raised else value
	return default


## Raises if [method take] has left any option. [param known] are the ones that there are.
static func refuse_rest(options: Dictionary, known: Array) -> void:
	if options:
		choose(str(options.keys()[0]), known, "option")


## Raises `invalid-value` unless the condition holds. Returns whether the request may go on.
static func expect(condition: bool, message: String, hint: String) -> bool:
	if not condition:
		Fault.raise("invalid-value", message, hint)
	return not Fault.raised


## What [param work] returns, worked out once for all the items of a statement that ask under that key, until it writes.
static func once(key: Variant, work: Callable) -> Variant:
	var memo := RqlEdit.current.stage_memo
	if key not in memo or RqlEdit.WRITTEN in memo:
		memo[key] = work.call()
	return memo[key]
