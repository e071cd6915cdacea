extends "module.gd"
## The base of an extension's module: module.gd, and the helpers that extensions share. docs/modules.md is the guide.

const NodeBuilder := preload("scene/node_builder.gd")

## The most cells of a map that one stage keeps one by one.
const _FEW_CELLS := 64


## The scene's nodes that are of any of these engine or script classes, in tree order.
static func nodes_of(types: Array[String]) -> Array[Node]:
	var root := RqlEdit.current.root()
	if root == null:
		return []
	var found := RqlEdit.current.nodes(root, types[0] if types.size() == 1 and ClassDB.class_exists(types[0]) else "")
	return found.filter(
		func(node: Node) -> bool: return types.any(func(type: String) -> bool: return Types.is_a(node, type))
	)


## Whether the project has the addon that declares the class [param type]; raises with where to get it if not.
static func has_addon(type: String, addon: String, address: String) -> bool:
	if not ClassDB.class_exists(type) and Types.script_named(type) == null:
		var hint := "Get it from %s or the AssetLib tab, copy it into res://addons/ and enable its plugin." % address
		Fault.raise("missing-addon", "This needs the %s addon, which the project does not have." % addon, hint)
	return not Fault.raised


## "2D" or "3D": the space of the node, or of the nearest one above it that has one. Raises and returns "" for none.
static func space_of(node: Node) -> String:
	while node and node is not Node3D and node is not CanvasItem and node.owner:
		node = node.get_parent()
	var is_spatial := node is Node3D or node is CanvasItem
	expect(is_spatial, "%s is neither 2D nor 3D." % node.name, "Call this on a Node2D or a Node3D.")
	return "3D" if node is Node3D else "2D" if is_spatial else ""


## A new resource of this request, with these properties converted and set. Null after raising.
static func new_resource(type: String, properties := {}) -> Variant:
	return Writer.build(properties, type)


## As `edit.snapshot`, before these cells of a map are written: a few of them cost less than the whole map. Each of
## [param getters] takes a cell, and [param setter] takes the cell and what they gave. Not for erasing, since a cell
## that comes back would have lost its place in the saved order.
static func snapshot_cells(map: Node, cells: Array, getters: Array[Callable], setter: Callable) -> bool:
	var edit_now := RqlEdit.current
	var key := ["cells", map]
	edit_now.stage_memo[key] = edit_now.stage_memo.get(key, 0) + cells.size()
	if edit_now.stage_memo[key] > _FEW_CELLS:
		return edit_now.snapshot(map)
	if not edit_now.touch(map):
		return false
	var read := func(cell: Variant) -> Array:
		return [cell] + getters.map(func(getter: Callable) -> Variant: return getter.call(cell))
	var other := cells.map(read)
	var swap := func() -> void:
		var now := cells.map(read)
		for arguments: Array in other:
			setter.callv(arguments)
		other.assign(now)
		# Until it updates, a layer would save its erased cells.
		if setter.get_object() is TileMapLayer:
			setter.get_object().update_internals()
	edit_now.record(swap, swap)
	return true


## Whether the request must stop, because of a fault or because its time is up. Ask this in a long loop.
static func halted() -> bool:
	if Time.get_ticks_msec() > RqlEdit.current.deadline_msec:
		Fault.raise("timeout", "The query ran out of time.", "Do less at once, or raise `timeout` (seconds).")
	return Fault.raised
