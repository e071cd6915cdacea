extends "res://addons/godot_mcp/rql/extension.gd"
## A navigation map of its own, built at once from the scene as it stands. The engine's map lags by some frames, and
## the editor does not update it at all.

var _is_3d: bool
## NavigationServer2D or NavigationServer3D, whose methods have the same names.
var _server: Object
var _map: RID
var _parts: Array[RID]
var _regions: Array[RID]


func _init(is_3d: bool) -> void:
	_is_3d = is_3d
	var space := "3D" if is_3d else "2D"
	_server = Engine.get_singleton("NavigationServer" + space)
	_map = _server.map_create()
	_server.map_set_use_async_iterations(_map, false)
	var defaults := "navigation/%s/" % space.to_lower()
	var settings := ["cell_size", "edge_connection_margin", "link_connection_radius"]
	for setting: String in settings + (["cell_height", "up"] if is_3d else []):
		_server.call("map_set_" + setting, _map, ProjectSettings.get_setting(defaults + "default_" + setting))
	_server.map_set_use_edge_connections(_map, ProjectSettings.get_setting(defaults + "use_edge_connections"))
	for node in nodes_of(
		["NavigationRegion" + space, "NavigationLink" + space, "GridMap" if is_3d else "TileMapLayer"]
	):
		if node is GridMap:
			_add_cells(node)
		elif node is TileMapLayer:
			_add_tiles(node)
		elif node.enabled:
			_add_node(node)
	expect(
		not _regions.is_empty(), "The scene has no %s navigation mesh." % space, "Add one: root | call AddNavRegion()"
	)
	_server.map_force_update(_map)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for part: RID in _parts + _regions + [_map]:
			_server.free_rid(part)


## The points of the way to [param goal], or to as near as one can get.
func path(start: Variant, goal: Variant, layers: int) -> Array:
	if Fault.raised:
		return []
	var space := "3D" if _is_3d else "2D"
	var query: Object = ClassDB.instantiate("NavigationPathQueryParameters" + space)
	var result: Object = ClassDB.instantiate("NavigationPathQueryResult" + space)
	query.map = _map
	query.start_position = start
	query.target_position = goal
	query.navigation_layers = layers
	# The default gives up after 4,096 polygons, which would look like a goal out of reach.
	query.path_search_max_polygons = 0
	_server.query_path(query, result)
	return Array(result.path)


## The nearest point of the mesh on those layers.
func nearest(point: Variant, layers: int) -> Variant:
	var points := path(point, point, layers)
	return points[-1] if points else point


func _add_node(node: Node) -> void:
	if node is NavigationRegion2D or node is NavigationRegion3D:
		var region := _add_region(
			node.navigation_mesh if _is_3d else node.navigation_polygon, node.global_transform, node.navigation_layers
		)
		if region.is_valid():
			_server.region_set_use_edge_connections(region, node.use_edge_connections)
			_server.region_set_enter_cost(region, node.enter_cost)
			_server.region_set_travel_cost(region, node.travel_cost)
		return
	var link: RID = _server.link_create()
	_parts.append(link)
	_server.link_set_start_position(link, node.get_global_start_position())
	_server.link_set_end_position(link, node.get_global_end_position())
	for property: String in ["bidirectional", "navigation_layers", "enter_cost", "travel_cost"]:
		_server.call("link_set_" + property, link, node.get(property))
	_server.link_set_map(link, _map)


func _add_region(mesh: Resource, placing: Variant, layers: int) -> RID:
	if mesh == null or mesh.get_polygon_count() == 0 or halted():
		return RID()
	var region: RID = _server.region_create()
	_regions.append(region)
	_server.region_set_use_async_iterations(region, false)
	_server.region_set_navigation_layers(region, layers)
	_server.region_set_transform(region, placing)
	_server.region_set_map(region, _map)
	_server.call("region_set_navigation_mesh" if _is_3d else "region_set_navigation_polygon", region, mesh)
	return region


func _add_tiles(layer: TileMapLayer) -> void:
	if layer.tile_set == null or not layer.enabled or not layer.navigation_enabled:
		return
	for index in layer.tile_set.get_navigation_layers_count():
		for cell in layer.get_used_cells():
			var data := layer.get_cell_tile_data(cell)
			if data:
				var flips := [
					layer.is_cell_flipped_h(cell), layer.is_cell_flipped_v(cell), layer.is_cell_transposed(cell)
				]
				var placing := layer.global_transform.translated_local(layer.map_to_local(cell))
				var layers := layer.tile_set.get_navigation_layer_layers(index)
				_add_region(data.get_navigation_polygon(index, flips[0], flips[1], flips[2]), placing, layers)


func _add_cells(map: GridMap) -> void:
	var library := map.mesh_library
	for id in library.get_item_list() if library and map.bake_navigation else PackedInt32Array():
		for cell in map.get_used_cells_by_item(id):
			var basis := map.get_cell_item_basis(cell).scaled(Vector3.ONE * map.cell_scale)
			var placing := map.global_transform * Transform3D(basis, map.map_to_local(cell))
			placing *= library.get_item_navigation_mesh_transform(id)
			_add_region(library.get_item_navigation_mesh(id), placing, library.get_item_navigation_layers(id))
