extends "res://addons/godot_mcp/rql/extension.gd"
## 2D and 3D navigation regions, agents and links; bake and wait; whether a path exists.

const Survey := preload("survey.gd")


## The way between two points.
class _NavPath:
	extends RqlRow
	## Whether it gets from the start to the goal.
	var reachable: bool
	var length: float
	## How far from the goal it ends.
	var gap: float
	var points: Array


## The scene's 2D and 3D navigation regions.
func source_nav_regions() -> Array[Node]:
	return nodes_of(["NavigationRegion2D", "NavigationRegion3D"])


## The scene's 2D and 3D navigation agents.
func source_nav_agents() -> Array[Node]:
	return nodes_of(["NavigationAgent2D", "NavigationAgent3D"])


## The scene's 2D and 3D navigation links.
func source_nav_links() -> Array[Node]:
	return nodes_of(["NavigationLink2D", "NavigationLink3D"])


## The way between two nodes or global points, over the scene as it stands. Options: layers, and tolerance: how far off
## the mesh an end may be (1.5 in 3D, 16 in 2D).
func godot_nav_path(from: Variant, to: Variant, options := {}) -> _NavPath:
	var start: Variant = _point(from, &"from")
	var goal: Variant = _point(to, &"to")
	expect(typeof(start) == typeof(goal), "One end is 2D and the other is 3D.", "Give two points of one space.")
	var layers: int = take(options, "layers", 1)
	var tolerance: float = take(options, "tolerance", 1.5 if start is Vector3 else 16.0)
	refuse_rest(options, ["layers", "tolerance"])
	if Fault.raised:
		return null
	var survey: Survey = once(["survey", start is Vector3], Survey.new.bind(start is Vector3))
	var path := _NavPath.new()
	path.points = survey.path(start, goal, layers)
	var end: Variant = path.points[-1] if path.points else start
	path.gap = snappedf(end.distance_to(goal), 0.001)
	if path.points and path.gap <= tolerance and path.points[0].distance_to(start) <= tolerance:
		# A path to another island ends at the nearest point of its own, which may well be within the tolerance.
		path.reachable = end.distance_to(survey.nearest(goal, layers)) <= (0.05 if start is Vector3 else 0.5)
	for at in range(1, path.points.size()):
		path.length += path.points[at].distance_to(path.points[at - 1])
	path.length = snappedf(path.length, 0.001)
	return path


## Whether godot.navPath reaches its goal.
func godot_path_exists(from: Variant, to: Variant, options := {}) -> bool:
	var path := godot_nav_path(from, to, options)
	return path != null and path.reachable


## How many polygons its baked mesh has.
## @for NavigationRegion2D NavigationRegion3D
func member_polygon_count(region: Node) -> int:
	return _mesh_of(region).get_polygon_count() if _mesh_of(region) else 0


## Adds a region over everything below this node, bakes it and yields it. Options: outline (2D only: [x, y, width,
## height] or points), bake, any property of the navigation mesh, and those of CreateNode.
func call_add_nav_region(parent: Node, options := {}) -> Node:
	var space := space_of(parent)
	var bake: bool = take(options, "bake", true)
	if Fault.raised:
		return null
	# With a group as its source, the region need not be the level's parent, and the editor's Bake button agrees.
	var group := _group_for(parent)
	var mesh: Resource
	if space == "3D":
		var mode := NavigationMesh.SOURCE_GEOMETRY_GROUPS_WITH_CHILDREN
		mesh = new_resource(
			"NavigationMesh", {"geometry_source_geometry_mode": mode, "geometry_source_group_name": group}
		)
	else:
		var mode := NavigationPolygon.SOURCE_GEOMETRY_GROUPS_WITH_CHILDREN
		mesh = new_resource("NavigationPolygon", {"source_geometry_mode": mode, "source_geometry_group_name": group})
		mesh.add_outline(_outline(take(options, "outline")))
	for key: Variant in options.keys():
		if key != "script" and Writer.target_of(mesh, str(key), false):
			Writer.assign(mesh, str(key), take(options, key))
	if not parent.is_in_group(group):
		edit.apply(parent.add_to_group.bind(group, true), parent.remove_from_group.bind(group))
	options["navigation_mesh" if space == "3D" else "navigation_polygon"] = mesh
	var region := null if Fault.raised else NodeBuilder.create("NavigationRegion" + space, options, parent)
	if bake and not Fault.raised:
		call_bake(region)
	return region


## Adds a 2D or 3D agent, to suit this node, and yields it. The options are those of CreateNode.
func call_add_nav_agent(body: Node, options := {}) -> Node:
	expect(
		body is Node2D or body is Node3D, "An agent moves its parent, and %s has no position." % body.name,
		"Call it on the body."
	)
	return null if Fault.raised else NodeBuilder.create("NavigationAgent" + space_of(body), options, body)


## Adds a link between two nodes or global points, and yields it. The options are those of CreateNode.
func call_add_nav_link(parent: Node, from: Variant, to: Variant, options := {}) -> Node:
	var space := space_of(parent)
	if Fault.raised or not _is_placed(parent):
		return null
	var start: Variant = as_type(_point(from, &"from"), "Vector" + space[0], &"from")
	var end: Variant = as_type(_point(to, &"to"), "Vector" + space[0], &"to")
	var link: Variant = null if Fault.raised else NodeBuilder.create("NavigationLink" + space, options, parent)
	if link:
		Writer.assign_all(link, {"start_position": link.to_local(start), "end_position": link.to_local(end)})
	return link


## Bakes the region from the scene as it stands, and returns when that is done.
## @for NavigationRegion2D NavigationRegion3D
func call_bake(region: Node) -> void:
	var mesh := _mesh_of(region)
	if not expect(mesh != null, "%s has no navigation mesh." % region.name, "AddNavRegion makes a region with one."):
		return
	edit.belongs(mesh, region)
	if not _is_placed(region) or not edit.snapshot(mesh):
		return
	if mesh is NavigationMesh:
		# Godot rebuilds CSG meshes at the end of the frame, which is after this request.
		for shape in nodes_of(["CSGShape3D"]):
			shape.call(&"_update_shape")
		var geometry := NavigationMeshSourceGeometryData3D.new()
		NavigationServer3D.parse_source_geometry_data(mesh, geometry, region)
		NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	else:
		var geometry := NavigationMeshSourceGeometryData2D.new()
		NavigationServer2D.parse_source_geometry_data(mesh, geometry, region)
		NavigationServer2D.bake_from_source_geometry_data(mesh, geometry)
	mesh.emit_changed()
	var hint := "It needs a floor (in 2D, an outline) among its source geometry that is wider than the agent."
	expect(mesh.get_polygon_count() > 0, "Baking %s gave nowhere to walk." % region.name, hint)


## A group that holds no other node, whose geometry the region would bake too.
func _group_for(parent: Node) -> String:
	var taken := {}
	for node in edit.nodes(Encode.scene_root(parent)):
		for name in [] as Array[StringName] if node == parent else node.get_groups():
			taken[String(name)] = true
	var stem := "navigation_" + parent.name.to_snake_case()
	var number := 2
	while "%s_%d" % [stem, number] in taken:
		number += 1
	return "%s_%d" % [stem, number] if stem in taken else stem


func _mesh_of(region: Node) -> Resource:
	return region.navigation_mesh if region is NavigationRegion3D else region.navigation_polygon


func _is_placed(node: Node) -> bool:
	return expect(
		node.is_inside_tree(), "%s is in a scene that is not open." % node.name, "Name that scene with `scene`."
	)


func _point(value: Variant, label: StringName) -> Variant:
	if value is String:
		value = as_type(value, "Node", label)
	if value is Node2D or value is Node3D:
		return value.global_position if _is_placed(value) else null
	var is_flat: bool = value is Vector2 or value is Vector2i or (value is Array and value.size() == 2)
	return as_type(value, "Vector2" if is_flat else "Vector3", label)


func _outline(value: Variant) -> PackedVector2Array:
	var hint := "Give outline: [x, y, width, height], or a list of 3 or more points."
	if not expect(value != null, "A 2D region needs the outline of where one may walk.", hint):
		return []
	if value is Rect2 or (value is Array and value.size() == 4 and typeof(value[0]) in [TYPE_INT, TYPE_FLOAT]):
		var rect: Variant = as_type(value, "Rect2", &"outline")
		if rect is Rect2:
			value = [
				rect.position, Vector2(rect.end.x, rect.position.y), rect.end, Vector2(rect.position.x, rect.end.y)
			]
	var points: Variant = as_type(value, "PackedVector2Array", &"outline")
	if Fault.raised or not expect(points.size() >= 3, "The outline has no area.", hint):
		return []
	return points
