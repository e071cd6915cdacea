extends RefCounted
## Renames, moves, copies and removes a node with all below it, and keeps the rest of the scene consistent.

const RqlEdit := preload("../edit.gd")
const Fault := preload("../../core/fault.gd")
const InstanceUniforms := preload("../../core/instance_uniforms.gd")
const SceneLinks := preload("links.gd")
const NodeBuilder := preload("node_builder.gd")
const Wires := preload("wires.gd")
const Writer := preload("../members/writer.gd")

## The flag of the editor's own Duplicate: copies of instances stay instances, which save only their overrides.
const _FROM_EDITOR := 32


static func rename(node: Node, name: String) -> void:
	var edit := RqlEdit.current
	if name == node.name or not edit.may_restructure(node, "renamed"):
		return
	if not NodeBuilder.is_free_name(name, node.get_parent() if node.owner or not edit.is_undoable() else null):
		return
	if node.unique_name_in_owner and node.owner and node.owner.has_node("%" + name):
		Fault.raise("invalid-value", "Another node has the unique name %%%s." % name, "Choose another name.")
		return
	var links := SceneLinks.around(node)
	edit.apply(node.set_name.bind(name), node.set_name.bind(node.name))
	links.repair()


static func move(node: Node, parent: Node, index: int, keep_global_transform: bool) -> void:
	var edit := RqlEdit.current
	var is_reorder := parent == node.get_parent()
	var places := parent.get_child_count() + (0 if is_reorder else 1)
	if not edit.may_restructure(node, "moved"):
		return
	if Wires.holds(node, parent):
		Fault.raise("invalid-value", "%s cannot go inside itself." % node.name, "Choose a parent outside it.")
	elif index < -places or index >= places:
		Fault.raise(
			"invalid-value", "%s has no place %d." % [parent.name, index], "Use 0 to %d, or -1 for last." % (places - 1)
		)
	elif is_reorder:
		edit.move_node(node, parent, index)
	elif NodeBuilder.is_free_name(node.name, parent):
		_reparent(node, parent, index, keep_global_transform)


## A node that went with its parent earlier in the request is left alone.
static func remove(node: Node) -> void:
	var edit := RqlEdit.current
	if not edit.is_undoable():
		edit.remove_node(node)
	elif edit.holds(node) and edit.may_restructure(node, "removed"):
		var links := SceneLinks.around(node)
		for wire in Wires.entering(node):
			Wires.remove(wire)
		edit.remove_node(node)
		links.repair()


## A copy that is in no scene, with only what the scene would save. Its own nodes have no owner yet.
static func copy(node: Node) -> Node:
	if not RqlEdit.current.is_undoable():
		return node.duplicate()
	InstanceUniforms.reveal(node)
	var made := node.duplicate(Node.DUPLICATE_DEFAULT | _FROM_EDITOR)
	for each in node.find_children("*", "", true, false):
		var twin := made.get_node_or_null(node.get_path_to(each)) if each.owner == null else null
		if twin and twin in twin.get_parent().get_children() and twin.owner == null:
			twin.free()
	return made


## The nodes of the branch that belong to its scene, each with the node at the same path in [param other].
static func twins(branch: Node, other: Node, owned_only := true) -> Dictionary:
	var pairs := {}
	for node in RqlEdit.current.nodes(branch):
		if node.owner == branch.owner or not owned_only:
			pairs[node] = other.get_node(branch.get_path_to(node))
	return pairs


static func _reparent(node: Node, parent: Node, index: int, keep_global_transform: bool) -> void:
	var edit := RqlEdit.current
	var links := SceneLinks.around(node)
	var world: Variant = _world(node) if keep_global_transform else null
	# A control's new parent changes its layout.
	if node is Control:
		edit.snapshot(node)
	edit.move_node(node, parent, index)
	links.repair()
	if Fault.raised or world == null or world.is_equal_approx(_world(node)):
		return
	var above: Variant = _world(parent)
	if typeof(above) != typeof(world):
		above = null
	if above != null and is_zero_approx(above.basis.determinant() if above is Transform3D else above.determinant()):
		return
	var local: Variant = world if above == null else above.affine_inverse() * world
	if node is not Control:
		Writer.assign(node, "transform", local)
	elif parent is not Container:
		Writer.assign(node, "position", node.position + local.origin - node.get_transform().origin)


## The global transform, or null. The engine's own needs the node in a tree, which a scene without a tab is not.
static func _world(node: Node) -> Variant:
	if node is not Node3D and node is not CanvasItem:
		return null
	var own: Variant = node.call(&"get_transform")
	var above: Variant = null if node.get(&"top_level") or node.get_parent() == null else _world(node.get_parent())
	return above * own if typeof(above) == typeof(own) else own
