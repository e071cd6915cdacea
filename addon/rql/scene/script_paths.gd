extends RefCounted
## Names the lines of scripts whose node paths a request has left dangling.
##
## They are not rewritten: one script can serve many scenes, in which the old path is still right.

const RqlEdit := preload("../edit.gd")
const ScriptPaths := preload("script_paths.gd")
const Words := preload("../../core/words.gd")

const _TEXT := r'"((?:[^"\\\n]|\\.)*+)"' + r"|'((?:[^'\\\n]|\\.)*+)'"
const _GETTER := r"(?<![\w.])(?:self\.|this\.)?(?:get_node|has_node|GetNode|HasNode)(?:_or_null|OrNull)?(?:<[\w.]+>)?"
const _BARE := r"%?[\p{L}_][\p{L}\w]*+(?:/%?[\p{L}_][\p{L}\w]*+)*+"

## By the id of a scene's root: its watcher, which lives as long as the request's check does.
static var _watchers: Dictionary[int, WeakRef]

## Each match is a comment, a text, or a path, which is in the one group that is not empty.
var _pattern := RegEx.create_from_string(
	r"(?:#|//).*|(?:\$|%s\(\s*[\^&]?)(?:%s)|\$(%s)|(?<![\w)\]])(?=%%)(%s)|(?:%s)(*SKIP)(*F)" % [
		_GETTER, _TEXT, _BARE, _BARE, _TEXT
	]
)
## By source: each path that it spells, with the lines that do.
var _parsed: Dictionary[String, Dictionary]
## Each [node, script, path, target] as it was before the request changed the scene.
var _uses: Array[Array]
var _root: Node


## Call this before any of a scene's [param nodes], of which the first is its root, is renamed, moved or removed.
static func watch(nodes: Array[Node]) -> void:
	var id := nodes[0].get_instance_id()
	if id not in _watchers or _watchers[id].get_ref() == null:
		var paths := ScriptPaths.new(nodes)
		_watchers[id] = weakref(paths)
		RqlEdit.current.check_at_end("script paths of %d" % id, func() -> void: paths._report())


func _init(nodes: Array[Node]) -> void:
	_root = nodes[0]
	for node in nodes:
		var script: Script = node.get_script()
		while script:
			for path: String in _paths_in(script):
				var target := node.get_node_or_null(path)
				if target:
					_uses.append([node, script, path, target])
			script = script.get_base_script()


func _report() -> void:
	var places := {}
	for use in _uses:
		var is_in_scene: bool = is_instance_valid(use[0]) and (use[0] == _root or _root.is_ancestor_of(use[0]))
		if is_in_scene and not _leads_to(use[0].get_node_or_null(use[2]), use[3]):
			for line: int in _paths_in(use[1]).get(use[2], []):
				places["%s:%d (%s)" % [use[1].resource_path, line, use[2]]] = true
	if places:
		RqlEdit.current.warn("These node paths now dangle, so edit them: %s." % Words.some(places.keys(), 20))


## A new node in the place of one that left the scene counts as that node.
func _leads_to(found: Node, target: Variant) -> bool:
	return found and (found == target or not is_instance_valid(target) or not _root.is_ancestor_of(target))


func _paths_in(script: Script) -> Dictionary:
	var source := script.source_code
	if source not in _parsed:
		_parsed[source] = {}
		var lines := source.split("\n")
		for index in lines.size():
			for found in _pattern.search_all(lines[index]):
				var path := "".join(found.strings.slice(1))
				if path and not path.begins_with("/"):
					_parsed[source].get_or_add(path, []).append(index + 1)
	return _parsed[source]
