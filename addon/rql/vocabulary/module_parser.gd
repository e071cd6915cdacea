@tool
extends RefCounted
## Reads a module's declarations from its text, so that a module is compiled only when a query uses it.

const RqlDeclaration := preload("../members/declaration.gd")

const _DOC := r"((?:^\t?##.*\n)*)"
const _TYPE := r"[\w.]+(?:\[[^\]]*\])?"
const _KINDS := "source|godot|function|member|assign|query|call|command"

static var _function := RegEx.create_from_string(
	r"(?m)%s(?:^@.*\n)*^func ((%s)_\w+)\(((?:[^()]++|\((?4)\))*)\)\s*(?:->\s*(%s))?" % [_DOC, _KINDS, _TYPE]
)
static var _parameter := RegEx.create_from_string(
	r'(\.\.\.)?(\w+)\s*(?::\s*(%s))?\s*(?::?=\s*((?:"[^"]*"|\([^()]*\)|\[[^\]]*\]|\{[^}]*\}|[^,])+))?' % _TYPE
)
static var _row := RegEx.create_from_string(r"(?m)%s^class (\w+)(?::\s+| )extends RqlRow:?\n((?:\t.*\n|\n)*)" % _DOC)
static var _variable := RegEx.create_from_string(
	r"(?m)%s^\tvar ([a-z]\w*)(?::\s*(%s))?(?:\s*:?=\s*(.*))?" % [_DOC, _TYPE]
)
static var _header := RegEx.create_from_string(r"(?m)^extends .*\n%s" % _DOC)


## The comment under the module's `extends` line.
static func description(source: String) -> String:
	var header := _header.search(source)
	return _prose(header.get_string(1)) if header else ""


static func declarations(path: String, source: String) -> Array[RqlDeclaration]:
	var found: Array[RqlDeclaration] = []
	for row in _row.search_all(source):
		var declaration := _declare(path, "row", row.get_string(2), row.get_string(1))
		# An inner class may not share a name with a project's `class_name`, so a row's may begin with an underscore.
		declaration.name = declaration.identifier.trim_prefix("_")
		for variable in _variable.search_all(row.get_string(3)):
			var type := _type(variable.get_string(3), variable.get_string(4))
			declaration.parameters.append(
				{"name": variable.get_string(2), "type": type, "doc": _prose(variable.get_string(1))}
			)
		found.append(declaration)
	for function in _function.search_all(source):
		var declaration := _function_declaration(path, function)
		found.append(declaration)
		# `@for A B` declares the function for each of those classes.
		var receivers := declaration.receiver.split(" ", false)
		for at in receivers.size():
			if at > 0:
				found.append(_function_declaration(path, function))
			found[-1].receiver = receivers[at]
	return found


static func _function_declaration(path: String, function: RegExMatch) -> RqlDeclaration:
	var kind := function.get_string(3)
	var declaration := _declare(path, kind, function.get_string(2), function.get_string(1))
	# Whatever follows a double underscore only tells overloads apart.
	var word := declaration.identifier.trim_prefix(kind + "_").get_slice("__", 0)
	match kind:
		"function":
			declaration.name = word.replace("_", "-")
		"query", "call", "command":
			declaration.name = word.to_pascal_case()
		_:
			declaration.name = word.to_camel_case()
	var rows: String = declaration.tags.get("rows", "")
	declaration.returns = _type("Array[%s]" % rows if rows else function.get_string(5), "")
	for match_ in _parameter.search_all(function.get_string(4)):
		var default := match_.get_string(4).strip_edges()
		var parameter := {"name": match_.get_string(2).trim_prefix("_"), "type": _type(match_.get_string(3), default)}
		if default:
			parameter.default = default
		if match_.get_string(1):
			parameter.rest = true
		declaration.parameters.append(parameter)
	if kind in RqlDeclaration.ON_ITEMS and declaration.parameters:
		declaration.receiver = declaration.tags.get("for", declaration.parameters.pop_front().type)
	return declaration


static func _declare(path: String, kind: String, identifier: String, comment: String) -> RqlDeclaration:
	var declaration := RqlDeclaration.new()
	declaration.path = path
	declaration.kind = kind
	declaration.identifier = identifier
	declaration.doc = _prose(comment)
	for line: String in _lines(comment):
		if line.begins_with("@"):
			var tag := line.get_slice(" ", 0)
			declaration.tags[tag.substr(1)] = line.trim_prefix(tag).strip_edges()
	return declaration


## The written type, without the script that a row is reached through, or else the type of the default value.
static func _type(written: String, default: String) -> String:
	if written.begins_with("Array["):
		return "Array[%s]" % _type(written.trim_prefix("Array[").trim_suffix("]"), "")
	if ClassDB.class_exists(written.get_slice(".", 0)):
		return written
	if written:
		return written.rsplit(".", true, 1)[-1].lstrip("_").trim_prefix("Rql")
	if default.is_valid_float():
		return "int" if default.is_valid_int() else "float"
	if default in ["", "null", "true", "false"]:
		return "bool" if default in ["true", "false"] else "Variant"
	var by_opener := {'"': "String", "&": "StringName", "^": "NodePath", "[": "Array", "{": "Dictionary"}
	return by_opener.get(default[0], default.get_slice("(", 0).get_slice(".", 0))


static func _prose(comment: String) -> String:
	return " ".join(_lines(comment).filter(func(line: String) -> bool: return line and not line.begins_with("@")))


static func _lines(comment: String) -> Array:
	return Array(comment.split("\n", false)).map(func(line: String) -> String: return line.lstrip("\t#").strip_edges())
