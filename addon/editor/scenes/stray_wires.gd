extends RefCounted
## Connections that Godot drops on loading, after a node was renamed or moved in a scene that this one builds on.
##
## It finds that node by its id, and so places this scene's own nodes below it, but looks for their connections by path.

const Wires := preload("../../rql/scene/wires.gd")


## Makes those connections of a scene that has just been loaded, so that its next save keeps them.
static func reconnect(root: Node) -> void:
	var path := root.scene_file_path
	var text := FileAccess.get_file_as_string(path) if path.ends_with(".tscn") and FileAccess.file_exists(path) else ""
	if not text.contains(" parent_id_path=") or not text.contains("\n[connection "):
		return
	var scene := load(path) as PackedScene
	var state := scene.get_state() if scene else null
	for index in state.get_connection_count() if state else 0:
		var ends := [state.get_connection_source(index), state.get_connection_target(index)]
		if ends.all(root.has_node):
			continue
		var source := _find(root, state, ends[0])
		var target := _find(root, state, ends[1])
		var name := state.get_connection_signal(index)
		if source and target and source.has_signal(name):
			var method := Callable(target, state.get_connection_method(index))
			method = Wires.adapted(method, state.get_connection_binds(index), state.get_connection_unbinds(index))
			if not source.is_connected(name, method):
				source.connect(name, method, state.get_connection_flags(index))


## The node at the path, or else the only one of that name which is not where the file has a node.
static func _find(root: Node, state: SceneState, path: NodePath) -> Node:
	if root.has_node(path):
		return root.get_node(path)
	var placed := range(state.get_node_count()).map(state.get_node_path).map(root.get_node_or_null)
	var namesakes := root.find_children(path.get_name(path.get_name_count() - 1))
	var strays := namesakes.filter(func(node: Node) -> bool: return node.owner == root and node not in placed)
	return strays[0] if strays.size() == 1 else null
