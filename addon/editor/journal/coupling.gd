extends RefCounted
## Which writes one stored property undoes, and which move others too and so need a snapshot.

const RqlSpec := preload("../../rql/values/spec.gd")

## Properties that are views of one stored property.
const _STORED_AS: Dictionary[String, Dictionary] = {
	"Node3D": {
		&"position": &"transform", &"rotation": &"transform", &"rotation_degrees": &"transform", &"scale": &"transform",
		&"quaternion": &"transform", &"basis": &"transform", &"global_position": &"transform",
		&"global_rotation": &"transform", &"global_transform": &"transform",
	},
	"Node2D": {
		&"global_position": &"position", &"rotation_degrees": &"rotation", &"global_rotation": &"rotation",
		&"global_rotation_degrees": &"rotation",
	},
}
## Patterns of stored properties whose setters move other stored properties. tests/rql checks this against the engine.
const _COUPLED: Dictionary[String, Array] = {
	"Object": ["script", "*_count", "*_min", "*_max", "*_mode", "*_type", "*_index", "radius", "height", "mid_height"],
	"Control": ["anchor*", "layout_*", "offset_*", "custom_minimum_size"],
	"Range": ["min_value", "max_value", "step", "page", "rounded", "allow_*"],
	"Resource": ["resource_local_to_scene"],
	"Node3D": ["rotation_order", "top_level"],
	"Window": ["*"],
	"FontFile": ["*"],
	"GLTFTextureSampler": ["wrap_?"],
	"CharacterBody2D": ["up_direction"],
	"CharacterBody3D": ["up_direction"],
	"Environment": ["fog_depth_*"],
	"CodeEdit": ["line_folding"],
	"RichTextLabel": ["selection_enabled"],
	"PhysicalBone3D": ["joint_*", "body_offset"],
	"PrimitiveMesh": ["add_uv2"],
	"Sprite2D": ["?frames"],
	"Sprite3D": ["?frames"],
}

static var _known: Dictionary[String, Dictionary]


## The stored property whose old value undoes a write to [param property], or &"" if only a snapshot does.
static func stored_as(object: Object, property: RqlSpec) -> StringName:
	if object.get_script():
		return &""
	var known: Dictionary = _known.get_or_add(object.get_class(), {})
	if property.name not in known:
		known[property.name] = _derive(object, property)
	return known[property.name]


static func is_view(object: Object, name: StringName) -> bool:
	return _STORED_AS.keys().any(func(type: String) -> bool: return object.is_class(type) and name in _STORED_AS[type])


static func _derive(object: Object, property: RqlSpec) -> StringName:
	# The tables say nothing of a GDExtension's classes.
	var is_engines := ClassDB.class_get_api_type(object.get_class()) == ClassDB.API_CORE
	if not is_engines or (object is not Node and object is not Resource):
		return &""
	for type in _STORED_AS:
		if object.is_class(type) and property.name in _STORED_AS[type]:
			return _STORED_AS[type][property.name]
	for type in _COUPLED:
		if object.is_class(type) and _COUPLED[type].any(String(property.name).match):
			return &""
	return property.name if property.usage & PROPERTY_USAGE_STORAGE and property.type < TYPE_DICTIONARY else &""
