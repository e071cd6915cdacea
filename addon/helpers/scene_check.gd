extends RefCounted
## Checks scenes and resources from their stored state. Nothing is instantiated, so no node's script runs.

const McpFindings := preload("findings.gd")

var _findings: McpFindings
## Each scene's nodes by path, with those of instances and base scenes.
var _flattened: Dictionary[SceneState, Dictionary] = {}
var _bundles: Dictionary[PackedScene, Dictionary] = {}
var _broken: Dictionary[String, bool] = {}


class StoredNode:
	extends RefCounted
	## Empty when it cannot be known, as under a placeholder.
	var type := &""
	var attached: Script

	## Whether its methods and signals can be listed: C# needs its assembly, and a broken script has its own error.
	func is_known() -> bool:
		var readable := not attached or (attached.resource_path.get_extension() != "cs" and attached.can_instantiate())
		return readable and ClassDB.class_exists(type)

	func offers_method(method: StringName) -> bool:
		var named := func(info: Dictionary) -> bool: return info.name == method
		return ClassDB.class_has_method(type, method) or (attached and attached.get_script_method_list().any(named))

	func offers_signal(signal_name: StringName) -> bool:
		return ClassDB.class_has_signal(type, signal_name) or (attached and attached.has_script_signal(signal_name))


func _init(findings: McpFindings) -> void:
	_findings = findings


## The path that a `uid://` or a path stands for; empty for an unknown uid.
static func resolve(path: String) -> String:
	if not path.begins_with("uid://"):
		return path
	var id := ResourceUID.text_to_id(path)
	return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else ""


## Reports what is wrong with a scene or resource, and returns it if it loads.
func check(path: String) -> Resource:
	# The engine's report of a missing file comes again for everything that depends on it, without the line.
	_findings.muted = _lacks_dependency(path)
	var known := _findings.count
	var resource := load(path)
	if not resource and not _findings.muted and _findings.count == known:
		_findings.add("load-failed", "Godot cannot load it.", path)
	if resource is PackedScene and not _findings.muted:
		var renamed := _follow_renames(resource)
		_check_nodes(resource.get_state(), path)
		_check_connections(resource, renamed, path)
	_findings.muted = false
	return resource


func root_script(path: String) -> Script:
	if not FileAccess.file_exists(path) or _lacks_dependency(path):
		return null
	var scene := load(path) as PackedScene
	return _flatten(scene.get_state())["."].attached if scene and scene.can_instantiate() else null


func _lacks_dependency(path: String) -> bool:
	if path in _broken:
		return _broken[path]
	_broken[path] = false
	for dependency in ResourceLoader.get_dependencies(path):
		# It is a path, or "uid::type::fallback path".
		var stored := dependency.get_slice("::", 2) if dependency.begins_with("uid://") else dependency
		var target := resolve(dependency.get_slice("::", 0))
		if not FileAccess.file_exists(target):
			target = stored
		if not FileAccess.file_exists(target):
			_findings.add("missing-dependency", "%s does not exist." % target, path, [target])
			_broken[path] = true
		elif target.get_extension() in ["tscn", "scn", "tres", "res"] and _lacks_dependency(target):
			_broken[path] = true
	return _broken[path]


## Where a path into an instance leads nowhere since a node there was renamed or moved, Godot finds it by its ids.
## Returns those paths.
func _follow_renames(scene: PackedScene) -> Array[String]:
	var nodes := _flatten(scene.get_state())
	var bundle := _bundle_of(scene)
	var renamed: Array[String] = []
	for index: int in bundle.id_paths.size():
		var path := _key(bundle.node_paths[index])
		var node := _with_ids(scene, bundle.id_paths[index]) if path not in nodes else null
		if node:
			nodes[path] = node
			renamed.append(path)
	return renamed


## Each id but the last is that of an instance. Null if there is no such node.
func _with_ids(scene: PackedScene, ids: PackedInt32Array) -> StoredNode:
	if scene == null or ids.is_empty():
		return null
	var state := scene.get_state()
	var index: int = _bundle_of(scene).node_ids.find(ids[0])
	if index < 0:
		return _with_ids(state.get_node_instance(0), ids)
	if ids.size() > 1:
		return _with_ids(state.get_node_instance(index), ids.slice(1))
	return _flatten(state)[_key(state.get_node_path(index))]


## A SceneState does not tell its nodes' ids.
func _bundle_of(scene: PackedScene) -> Dictionary:
	if scene not in _bundles:
		_bundles[scene] = scene.get(&"_bundled")
	return _bundles[scene]


func _check_nodes(state: SceneState, file: String) -> void:
	var nodes := _flatten(state)
	for index in state.get_node_count():
		var path := _key(state.get_node_path(index))
		var parent := _key(state.get_node_path(index, true))
		var type := state.get_node_type(index)
		var clues: Array[String] = ['[node name="%s"' % state.get_node_name(index)]
		if index > 0:
			clues.append('parent="%s"' % parent)
		var script: Script = nodes[path].attached
		var base := script.get_instance_base_type() if script else &""
		if type and not ClassDB.class_exists(type):
			_findings.add("unknown-class", "%s has the unknown type %s." % [path, type], file, clues)
		elif index > 0 and parent not in nodes:
			_findings.add("missing-node", "The parent of %s does not exist." % path, file, clues)
		elif type and base and not ClassDB.is_parent_class(type, base):
			var message := "%s is a %s, but %s extends %s." % [path, type, script.resource_path, base]
			_findings.add("script-mismatch", message, file, clues)


func _check_connections(scene: PackedScene, renamed: Array[String], file: String) -> void:
	var state := scene.get_state()
	var nodes := _flatten(state)
	var strays := _strays(scene, renamed)
	for index in state.get_connection_count():
		var from := _key(state.get_connection_source(index))
		var to := _key(state.get_connection_target(index))
		var signal_name := state.get_connection_signal(index)
		var method := state.get_connection_method(index)
		var source: StoredNode = nodes.get(from)
		var target: StoredNode = nodes.get(to)
		var subject := "%s.%s is connected to %s() on %s" % [from, signal_name, method, "the root" if to == "." else to]
		var clues: Array[String] = ['signal="%s"' % signal_name, 'from="%s"' % from, 'method="%s"' % method]
		if not source or not target:
			_findings.add("missing-node", "%s, but %s does not exist." % [subject, to if source else from], file, clues)
		elif from in strays or to in strays:
			var cause := "%s, but a node above %s was renamed or moved. Open and save this scene."
			_findings.add("missing-node", cause % [subject, from if from in strays else to], file, clues)
		elif target.is_known() and not target.offers_method(method):
			_findings.add("missing-method", subject + ", which has no such method.", file, clues)
		elif source.is_known() and not source.offers_signal(signal_name):
			_findings.add("missing-signal", subject + ", but there is no such signal.", file, clues)


## The paths of the scene's own nodes below renamed ones. They have no ids, so their connections are lost.
func _strays(scene: PackedScene, renamed: Array[String]) -> Dictionary:
	var strays := {}
	var bundle := _bundle_of(scene)
	for index: int in bundle.node_paths.size() if renamed else 0:
		var path := _key(bundle.node_paths[index])
		if not bundle.id_paths[index] and renamed.any(func(old: String) -> bool: return path.begins_with(old + "/")):
			strays[path] = true
	return strays


func _flatten(state: SceneState) -> Dictionary:
	if state in _flattened:
		return _flattened[state]
	var nodes := {}
	_flattened[state] = nodes
	for index in state.get_node_count():
		var path := _key(state.get_node_path(index))
		var instance := state.get_node_instance(index)
		var inner := _flatten(instance.get_state()) if instance else {}
		for inner_path: String in inner:
			nodes[_key(path.path_join(inner_path))] = inner[inner_path]
		# Nodes of an instance are shared with its own scene, so an override gets a new one.
		var node := StoredNode.new()
		node.type = state.get_node_type(index)
		if path in nodes and not node.type:
			node.type = nodes[path].type
			node.attached = nodes[path].attached
		for property in state.get_node_property_count(index):
			if state.get_node_property_name(index, property) == &"script":
				node.attached = state.get_node_property_value(index, property)
		nodes[path] = node
	return nodes


static func _key(path: NodePath) -> String:
	var simple := String(path).simplify_path()
	return simple if simple else "."
