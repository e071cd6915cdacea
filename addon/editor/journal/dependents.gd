extends RefCounted
## Notices when other scenes reach, by path, a node that a request has renamed, moved or removed.

const FileGraph := preload("../references/graph.gd")
const Words := preload("../../core/words.gd")

## For each scene's root: the text scenes that use its file.
var _users: Dictionary
## For each that has some: the nodes that may have changed place, with their paths before.
var _paths: Dictionary


## Call this before the node changes.
func note(node: Node, root: Node) -> void:
	if root not in _users:
		var users := Array(FileGraph.new().users(root.scene_file_path)) if root.scene_file_path else []
		_users[root] = users.filter(func(path: String) -> bool: return path.ends_with(".tscn"))
	if _users[root] and node != root:
		_paths.get_or_add(root, {}).get_or_add(node, str(root.get_path_to(node)))


## A sentence about the scenes whose connections or NodePaths now lead nowhere, or "".
func warning() -> String:
	var found := {}
	# Godot finds the end of a connection that has an id path.
	var link := RegEx.create_from_string(r'NodePath\("([^":]+)|\b(from|to)="([^"]+)"(?!.* \2_uid_path=)')
	for root: Variant in _paths:
		var gone := _gone(root) if is_instance_valid(root) else {}
		for user: String in _users[root] if gone else []:
			for mention in link.search_all(FileAccess.get_file_as_string(user)):
				var path := mention.get_string(1) + mention.get_string(3)
				if _passes_any(path.split("/"), gone):
					found["%s (%s)" % [user, path]] = true
	var remedy := "Open and save each, which mends its connections, and set its NodePaths."
	return "Paths in other scenes now dangle: %s. %s" % [Words.some(found.keys()), remedy] if found else ""


func _gone(root: Node) -> Dictionary:
	var gone := {}
	for path: String in _paths[root].values():
		if not root.has_node(path):
			gone[path] = true
	return gone


static func _passes_any(names: PackedStringArray, paths: Dictionary) -> bool:
	for start in names.size():
		for end in range(start + 1, names.size() + 1):
			if "/".join(names.slice(start, end)) in paths:
				return true
	return false
