extends "res://addons/godot_mcp/rql/extension.gd"
## CSG primitives and operations that are checked before they are kept; bake them to a mesh and collision.

const _CLASSES: Dictionary[String, String] = {
	"box": "CSGBox3D", "sphere": "CSGSphere3D", "cylinder": "CSGCylinder3D", "cone": "CSGCylinder3D",
	"torus": "CSGTorus3D", "polygon": "CSGPolygon3D", "mesh": "CSGMesh3D", "combiner": "CSGCombiner3D",
}
const _OPERATIONS: Dictionary[String, int] = {
	"union": CSGShape3D.OPERATION_UNION, "subtract": CSGShape3D.OPERATION_SUBTRACTION,
	"intersect": CSGShape3D.OPERATION_INTERSECTION,
}
const _LENGTHS: Array[String] = ["size", "radius", "height", "inner_radius", "outer_radius", "depth"]


## The scene's CSG nodes.
func source_csg_shapes() -> Array[Node]:
	return nodes_of(["CSGShape3D"])


## The volume of the solid that the node's whole CSG tree makes, in the units of its top node.
func member_volume(shape: CSGShape3D) -> float:
	return once(["volume", _top(shape)], _volume.bind(shape))


## How many triangles the node's whole CSG tree makes.
func member_triangle_count(shape: CSGShape3D) -> int:
	return once(["triangles", _top(shape)], func() -> int: return roundi(_faces(shape).size() / 3.0))


## Adds a box, sphere, cylinder, cone, torus, polygon, mesh or combiner, and yields it. The options are those of
## CreateNode, and parts: [{subtract: "box", ...options}, {union: ...}, {intersect: ...}], applied in order.
func call_add_csg(parent: Node, shape: String, options := {}) -> Node:
	return _add(parent, shape, options)


## Adds a shape to this solid. Yields the solid, so that operations chain.
func call_union(solid: CSGShape3D, shape: String, options := {}) -> void:
	_operate(solid, "union", shape, options)


## Cuts a shape out of this solid. Yields the solid.
func call_subtract(solid: CSGShape3D, shape: String, options := {}) -> void:
	_operate(solid, "subtract", shape, options)


## Keeps only what this solid shares with a shape. Yields the solid.
func call_intersect(solid: CSGShape3D, shape: String, options := {}) -> void:
	_operate(solid, "intersect", shape, options)


## Adds the solid as a MeshInstance3D beside it, yields that, and hides the CSG and turns its collision off.
## Options: collision ("trimesh", "convex" or "none"), and those of CreateNode.
func call_bake(solid: CSGShape3D, options := {}) -> Node:
	var collision := choose(take(options, "collision", "trimesh"), ["trimesh", "convex", "none"], "collision")
	expect(solid.is_root_shape(), "%s is part of a larger solid." % solid.name, "Bake %s." % _top(solid).name)
	expect(
		solid.owner != null or not edit.is_undoable(), "A scene's root has no place beside it.",
		"Put it under a Node3D."
	)
	if not expect(not _faces(solid).is_empty(), "%s is empty." % solid.name, "Check its parts' operations and places."):
		return null
	var mesh: ArrayMesh = solid.bake_static_mesh().duplicate()
	var name := NodeBuilder.unique_name(solid.name + "Mesh", solid.get_parent())
	var defaults := {"name": name, "mesh": mesh, "transform": solid.transform, "index": solid.get_index() + 1}
	for property: String in ["material_override", "material_overlay", "cast_shadow", "layers"]:
		defaults[property] = solid.get(property)
	if collision != "none":
		var shape: Shape3D = mesh.call("create_%s_shape" % collision)
		defaults.children = [{
			"$type": "StaticBody3D", "collision_layer": solid.collision_layer, "collision_mask": solid.collision_mask,
			"children": [{"$type": "CollisionShape3D", "shape": shape}],
		}]
	var baked := NodeBuilder.create("MeshInstance3D", defaults.merged(options, true), solid.get_parent())
	Writer.assign_all(solid, {"visible": false, "use_collision": false})
	var others := solid.find_children("*", "Node3D").filter(func(node: Node) -> bool: return node is not CSGShape3D)
	if others:
		edit.warn("Hiding %s also hides %s, which is below it." % [solid.name, others[0].name])
	return baked


func _add(parent: Node, shape: String, options: Dictionary) -> CSGShape3D:
	shape = choose(shape, _CLASSES.keys(), "CSG shape")
	var parts: Array = take(options, "parts", [])
	var defaults := {"cone": true} if shape == "cone" else {}
	if Fault.raised:
		return null
	_check_lengths(options)
	var node: CSGShape3D = null if Fault.raised else NodeBuilder.create(
		_CLASSES[shape], defaults.merged(options, true), parent
	)
	if Fault.raised or not _is_solid(node):
		return null
	for part: Variant in parts:
		var operations := _OPERATIONS.keys().filter(Callable.create(part, &"has")) if part is Dictionary else []
		if expect(operations.size() == 1, "A part needs one operation.", 'Write {subtract: "box", size: [1, 2, 1]}'):
			_operate(node, operations[0], take(part, operations[0], ""), part)
	return node


func _operate(solid: CSGShape3D, operation: String, shape: String, options: Dictionary) -> void:
	_add(solid, shape, options.merged({"operation": _OPERATIONS[operation]}, true))


## Godot keeps most negative lengths, and builds an inside-out solid from them.
func _check_lengths(options: Dictionary) -> void:
	for name in _LENGTHS:
		var value: Variant = take(options.duplicate(), name, {"size": Vector3.ONE}.get(name, 1.0))
		var least: float = value[value.min_axis_index()] if value is Vector3 else value
		expect(least > 0.0, "%s must be more than 0, not %s." % [name, value], "A subtraction makes a hole.")


func _is_solid(node: CSGShape3D) -> bool:
	if node is CSGTorus3D:
		expect(node.inner_radius < node.outer_radius, "inner_radius must be less than outer_radius.", "Set both.")
	elif node is CSGPolygon3D:
		var is_simple := not Geometry2D.triangulate_polygon(node.polygon).is_empty()
		expect(is_simple, "The polygon has no area, or crosses itself.", "List 3 or more corners in order.")
		expect(
			node.mode != CSGPolygon3D.MODE_PATH or not node.path_node.is_empty(), "It has no path to follow.",
			"Give path_node."
		)
	elif node is CSGMesh3D:
		expect(node.mesh != null, "A CSG mesh needs a mesh.", 'Give it a closed one: {mesh: {$type: "PrismMesh"}}')
	if node.operation != CSGShape3D.OPERATION_UNION:
		var parent := node.get_parent()
		var earlier := parent.get_children().find_custom(func(child: Node) -> bool: return child is CSGShape3D)
		var has_operand := parent is CSGPrimitive3D or (parent is CSGCombiner3D and earlier < node.get_index())
		expect(has_operand, "There is nothing for %s to cut." % node.name, "Call Subtract or Intersect on a solid.")
	return not Fault.raised


func _top(shape: CSGShape3D) -> CSGShape3D:
	return _top(shape.get_parent()) if shape.get_parent() is CSGShape3D else shape


func _volume(shape: CSGShape3D) -> float:
	var faces := _faces(shape)
	var volume := 0.0
	for at in range(0, faces.size(), 3):
		volume += faces[at].dot(faces[at + 2].cross(faces[at + 1])) / 6.0
	return snappedf(volume, 0.0001)


## Godot rebuilds a CSG mesh at the end of the frame, which is after this request.
func _faces(shape: CSGShape3D) -> PackedVector3Array:
	var top := _top(shape)
	top.call(&"_update_shape")
	var mesh := top.bake_static_mesh()
	return mesh.get_faces() if mesh else PackedVector3Array()
