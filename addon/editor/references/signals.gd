@tool
extends RefCounted
## Finds the signal connections that a file makes.

const BinaryResource := preload("../disk/binary_resource.gd")
const FileGraph := preload("graph.gd")

const _TEXT := r'"((?:[^"\\\n]|\\.)*+)"'

static var _saved := RegEx.create_from_string(
	r"(?m)^\[connection signal=%s from=%s to=%s method=%s" % [_TEXT, _TEXT, _TEXT, _TEXT]
)
## `a.b.connect(c)` or `a.connect("b", c)`, outside comments and texts.
static var _coded := RegEx.create_from_string(
	r"""(?:#.*|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')(*SKIP)(*F)|(?<![\w$%/.])"""
	+ r"""((?:(?:[$%]"[^"\n]*+"|[$%]?[\w/]++)(?:\([^()\n]*+\)|\[[^\]\n]*+\])?\.)*+)connect\(\s*"""
	+ r"""(?:&?["'](\w+)["']\s*,\s*)?([\w.$%/]+)"""
)


## Each is {line, source, name, target, method}.
static func connections_in(path: String, graph: FileGraph) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var extension := path.get_extension()
	if extension == "scn":
		var state := BinaryResource.scene_state(path)
		for at in state.get_connection_count():
			var source := str(state.get_connection_source(at))
			var target := str(state.get_connection_target(at))
			found.append(_link(0, source, state.get_connection_signal(at), target, state.get_connection_method(at)))
	var text: Variant = graph.text_of(path) if extension in ["tscn", "gd"] else null
	if text == null or "connect" not in text:
		return found
	var line := 1
	var counted := 0
	for each in (_coded if extension == "gd" else _saved).search_all(text):
		line += text.count("\n", counted, each.get_start()) if each.get_start() else 0
		counted = each.get_start()
		var parts := each.strings
		if extension == "tscn":
			found.append(_link(line, parts[2].c_unescape(), parts[1], parts[3].c_unescape(), parts[4]))
		elif parts[1] or parts[2]:
			var emitter := _split((parts[1] + parts[2]).trim_suffix("."))
			var receiver := _split(parts[3].trim_suffix(".bind").trim_suffix(".unbind"))
			found.append(_link(line, emitter[0], emitter[1], receiver[0], receiver[1]))
	return found


## `a.b.c` as the object `a.b` and the name `c`.
static func _split(expression: String) -> PackedStringArray:
	return expression.rsplit(".", true, 1) if "." in expression else PackedStringArray(["self", expression])


static func _link(line: int, source: String, name: String, target: String, method: String) -> Dictionary:
	return {"line": line, "source": source, "name": name, "target": target, "method": method}
