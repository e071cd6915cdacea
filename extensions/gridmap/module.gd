extends "res://addons/godot_mcp/rql/extension.gd"
## GridMap cells as rows; fill boxes and turn cells; make a MeshLibrary from a scene.

const MAX_CELLS := 1_000_000
## A scene stores coordinates in 16 bits.
const _FARTHEST := 32767


## A used cell of a GridMap.
class _GridCell:
	extends RqlRow
	var coords: Vector3i
	## The name of its item in the MeshLibrary, or the id of one that is gone.
	var item: String:
		get:
			var id := _map.get_cell_item(coords)
			var library := _map.mesh_library
			return library.get_item_name(id) if library and id in library.get_item_list() else str(id)
	## Its rotation in degrees around x, y and z.
	var turn: Vector3i:
		get:
			return Vector3i((_map.get_cell_item_basis(coords).get_euler() * 180.0 / PI).round())
	var _map: GridMap

	func _init(at: Vector3i, map: GridMap) -> void:
		coords = at
		_map = map


## The scene's GridMap nodes.
func source_grid_maps() -> Array[Node]:
	return nodes_of(["GridMap"])


## The used cells.
## @rows _GridCell
func member_cells(map: GridMap) -> Array[Vector3i]:
	return map.get_used_cells()


## How many cells are used.
func member_cell_count(map: GridMap) -> int:
	return map.get_used_cells().size()


## The cell's GridMap.
func member_map(cell: _GridCell) -> GridMap:
	return cell._map


## Replaces the item, given by name or id, and keeps its turn.
func assign_item(cell: _GridCell, item: Variant) -> void:
	var orientation := maxi(cell._map.get_cell_item_orientation(cell.coords), 0)
	_put(cell._map, [cell.coords], _item_id(cell._map, item), orientation)


## Turns the cell to so many degrees around y, or [x, y, z], in steps of 90.
func assign_turn(cell: _GridCell, turn: Variant) -> void:
	_put(cell._map, [cell.coords], cell._map.get_cell_item(cell.coords), _orientation(cell._map, turn))


## Empties the cell.
## @also remove
func call_erase__cell(cell: _GridCell) -> void:
	_put(cell._map, [cell.coords], GridMap.INVALID_CELL_ITEM, 0)


## Puts an item, by name or id, in each of these cells. turn is degrees around y, or [x, y, z].
func call_set_cells(map: GridMap, cells: Array[Vector3i], item: Variant, turn: Variant = 0) -> void:
	_put(map, cells, _item_id(map, item), _orientation(map, turn))


## Fills the box between two corners, both included. Options: turn, and part: "solid", "shell" or "walls".
func call_fill(map: GridMap, from: Vector3i, to: Vector3i, item: Variant, options := {}) -> void:
	var part := choose(take(options, "part", "solid"), ["solid", "shell", "walls"], "part")
	var orientation := _orientation(map, take(options, "turn"))
	refuse_rest(options, ["turn", "part"])
	var low := from.min(to)
	var high := from.max(to)
	var count := (high.x - low.x + 1.0) * (high.y - low.y + 1.0) * (high.z - low.z + 1.0)
	if not expect(
		count <= MAX_CELLS, "That is %.0f cells, and a call takes %d." % [count, MAX_CELLS], "Do it in parts."
	):
		return
	var cells: Array[Vector3i] = []
	for y in range(low.y, high.y + 1):
		var is_solid := part == "solid" or (part == "shell" and (y == low.y or y == high.y))
		for z in range(low.z, high.z + 1):
			for x in range(low.x, high.x + 1):
				if is_solid or x == low.x or x == high.x or z == low.z or z == high.z:
					cells.append(Vector3i(x, y, z))
	_put(map, cells, _item_id(map, item), orientation)


## Empties the box between two corners, both included.
func call_erase(map: GridMap, from: Vector3i, to: Vector3i) -> void:
	var is_inside := func(cell: Vector3i) -> bool: return cell.clamp(from.min(to), from.max(to)) == cell
	_put(map, map.get_used_cells().filter(is_inside), GridMap.INVALID_CELL_ITEM, 0)


## Makes an item of each MeshInstance3D in a scene, with the collision and navigation below it. An item that has the
## node's name is updated and keeps its id. A GridMap without a library gets one. Yields the items' names.
## @for GridMap MeshLibrary
func call_import_scene(target: Object, scene: PackedScene) -> Array:
	if target is GridMap and target.mesh_library == null:
		Writer.assign(target, "mesh_library", new_resource("MeshLibrary"))
	var library: MeshLibrary = target.mesh_library if target is GridMap else target
	if Fault.raised:
		return []
	edit.belongs(library, target)
	var root := scene.instantiate()
	var models := _models(root)
	var names := models.map(func(model: Node) -> String: return model.name)
	var hint := "Make each item a MeshInstance3D with a mesh and a name of its own."
	expect(not models.is_empty(), "%s has no meshes." % scene.resource_path, hint)
	for name: String in names:
		expect(names.count(name) == 1, '%s has two meshes named "%s".' % [scene.resource_path, name], hint)
	for model in models:
		if not Fault.raised and edit.snapshot(library):
			_import(library, model)
	root.free()
	return names


func _put(map: GridMap, cells: Array, id: int, orientation: int) -> void:
	var getters: Array[Callable] = [map.get_cell_item, map.get_cell_item_orientation]
	var erases := id == GridMap.INVALID_CELL_ITEM
	if Fault.raised or not (edit.snapshot(map) if erases else snapshot_cells(map, cells, getters, map.set_cell_item)):
		return
	for coords: Vector3i in cells:
		if coords.abs()[coords.abs().max_axis_index()] > _FARTHEST:
			expect(false, "Godot cannot save the cell %s." % coords, "Coordinates run from -32767 to 32767.")
			return
		map.set_cell_item(coords, id, orientation)


func _item_id(map: GridMap, item: Variant) -> int:
	var library := map.mesh_library
	var hint := 'Give it one: call ImportScene("res://blocks.tscn")'
	if item == null or not expect(library != null, "%s has no MeshLibrary." % map.name, hint):
		return GridMap.INVALID_CELL_ITEM
	if item is int and item in library.get_item_list():
		return item
	return library.find_item_by_name(
		choose(str(item), Array(library.get_item_list()).map(library.get_item_name), "item")
	)


func _orientation(map: GridMap, turn: Variant) -> int:
	var degrees: Variant = as_type(
		[0, turn, 0] if turn is int or turn is float else turn if turn else Vector3i.ZERO, "Vector3i", &"turn"
	)
	if Fault.raised or not expect(
		degrees % 90 == Vector3i.ZERO, "A cell cannot turn by %s." % degrees, "Use steps of 90."
	):
		return 0
	return map.get_orthogonal_index_from_basis(Basis.from_euler(Vector3(degrees) * PI / 180.0))


## As in the editor's own export, a mesh below another is not an item.
func _models(node: Node) -> Array[MeshInstance3D]:
	var found: Array[MeshInstance3D] = []
	if node is MeshInstance3D and node.mesh:
		found.append(node)
	for child in [] as Array[Node] if found else node.get_children():
		found.append_array(_models(child))
	return found


func _import(library: MeshLibrary, model: MeshInstance3D) -> void:
	var id := library.find_item_by_name(model.name)
	if id == -1:
		id = library.get_last_unused_item_id()
		library.create_item(id)
		library.set_item_name(id, model.name)
	var mesh: Mesh = model.mesh.duplicate_deep()
	for surface in mesh.get_surface_count():
		if mesh is PrimitiveMesh:
			mesh.material = _own(model.get_active_material(surface))
		elif mesh is ArrayMesh:
			mesh.surface_set_material(surface, _own(model.get_active_material(surface)))
	# Where the node stands only lays the scene out; its rotation and scale belong to the item.
	var placing := Transform3D(model.basis, Vector3.ZERO)
	library.set_item_mesh(id, mesh)
	library.set_item_mesh_transform(id, placing)
	var shapes := []
	for collider: CollisionShape3D in model.find_children("*", "CollisionShape3D"):
		if collider.shape and not collider.disabled and collider.get_parent() is StaticBody3D:
			shapes.append_array([_own(collider.shape), placing * _below(model, collider)])
	library.set_item_shapes(id, shapes)
	var regions := model.find_children("*", "NavigationRegion3D")
	library.set_item_navigation_mesh(id, _own(regions[0].navigation_mesh) if regions else null)
	library.set_item_navigation_mesh_transform(id, placing * _below(model, regions[0]) if regions else Transform3D())


## A resource that is saved inside the source scene cannot be shared with another file.
func _own(resource: Resource) -> Resource:
	return resource.duplicate_deep() if resource and resource.is_built_in() else resource


func _below(ancestor: Node, node: Node) -> Transform3D:
	if node == ancestor:
		return Transform3D()
	return _below(ancestor, node.get_parent()) * (node.transform if node is Node3D else Transform3D())
