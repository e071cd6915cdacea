extends "step.gd"
## Nodes entering, leaving or moving in a scene, one after another.

const Departures := preload("departures.gd")

var _nodes := []
## For each of those, [parent, index]. A null parent is out of the scene, and the index -1 is last.
var _before: Array[Array]
var _after: Array[Array]
## For each node that is out of the scene: the owners in its branch, which leaving the tree has cleared.
var _out := {}
var _departures := Departures.new()


## A node that is out of the scene lives for as long as the history could bring it back.
func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for node: Variant in _out:
			if is_instance_valid(node) and node.get_parent() == null:
				node.free()


## Moves the node, as part of this step.
func place(node: Node, parent: Node, index: int) -> void:
	var from := node.get_parent()
	_nodes.append(node)
	_before.append([from, _departures.index_of(node, parent) if from else -1])
	_after.append([parent, index])
	_put(node, parent, index)


func redo() -> void:
	for at in _nodes.size():
		_put(_nodes[at], _after[at][0], _after[at][1])


func undo() -> void:
	for at in range(_nodes.size() - 1, -1, -1):
		_put(_nodes[at], _before[at][0], _before[at][1])


func _put(node: Variant, parent: Variant, index: int) -> void:
	if not is_instance_valid(node):
		return
	var from: Node = node.get_parent()
	if from != parent:
		if from:
			_take_out(node, from)
		if is_instance_valid(parent):
			_bring_in(node, parent)
	if is_instance_valid(parent) and (index != -1 or from == parent):
		parent.move_child(node, mini(index, parent.get_child_count() - 1))


func _take_out(node: Node, parent: Node) -> void:
	var owners := {}
	var branch := node.find_children("", "Node", true, false)
	branch.push_front(node)
	for each in branch:
		var owner := each.get_owner()
		if owner and owner != node and not node.is_ancestor_of(owner):
			owners[each] = owner
	_out[node] = owners
	parent.remove_child(node)


func _bring_in(node: Node, parent: Node) -> void:
	parent.add_child(node)
	if node in _out:
		for each: Node in _out[node]:
			each.owner = _out[node][each]
		_out.erase(node)
