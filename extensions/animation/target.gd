extends "res://addons/godot_mcp/rql/extension.gd"
## What a track animates, looked up from its player.

## What the keys of the engine's own kinds of track hold.
const _KEY_TYPES: Dictionary[int, String] = {
	Animation.TYPE_POSITION_3D: "Vector3", Animation.TYPE_ROTATION_3D: "Quaternion", Animation.TYPE_SCALE_3D: "Vector3",
	Animation.TYPE_BLEND_SHAPE: "float", Animation.TYPE_BEZIER: "Array[float]", Animation.TYPE_ANIMATION: "StringName",
	Animation.TYPE_AUDIO: "Dictionary", Animation.TYPE_METHOD: "Dictionary",
}

## What is missing, or "".
var problem := ""
var node: Node
## The node or resource that has the animated property.
var holder: Object

var _type: int
var _spec: RqlSpec
var _missing := ""
var _candidates := []


## [param methods] are the ones that a method track calls.
func _init(mixer: AnimationMixer, path: NodePath, type: int, methods := []) -> void:
	_type = type
	var root := mixer.get_node_or_null(mixer.root_node)
	var node_path := String(path.get_concatenated_names()) if path.get_name_count() > 0 else "."
	node = root.get_node_or_null(node_path) if root else null
	var inner := String(path.get_concatenated_subnames()) if path.get_subname_count() > 0 else ""
	if node == null:
		_lack("node", node_path, root.get_children().map(root.get_path_to) if root else [])
	elif type in [Animation.TYPE_VALUE, Animation.TYPE_BEZIER]:
		_find_property(inner.split(":"))
	elif type == Animation.TYPE_METHOD:
		methods.map(_find_method)
	elif type == Animation.TYPE_BLEND_SHAPE:
		if node is not MeshInstance3D or node.mesh == null or node.find_blend_shape_by_name(inner) == -1:
			_lack("blend shape", inner, [])
	elif inner and node is Skeleton3D and node.find_bone(inner) == -1:
		_lack("bone", inner, range(node.get_bone_count()).map(node.get_bone_name))


static func of_track(mixer: AnimationMixer, animation: Animation, track: int) -> RefCounted:
	var methods := []
	for key in animation.track_get_key_count(track) if animation.track_get_type(track) == Animation.TYPE_METHOD else 0:
		methods.append(animation.method_track_get_name(track, key))
	return new(mixer, animation.track_get_path(track), animation.track_get_type(track), methods)


## Raises if anything is missing.
func exists() -> bool:
	if problem:
		var usage := 'Write "Node:property" or "Node:method()", from the player\'s root_node, which is ".".'
		var names := _candidates.map(func(each: Variant) -> String: return str(each))
		Fault.raise("no-match", "The track's target has %s." % problem, Words.suggest(_missing, names, usage))
	return not Fault.raised


## Whether values between two keys make no sense.
func is_discrete() -> bool:
	return _spec != null and _spec.type in [
		TYPE_BOOL, TYPE_INT, TYPE_STRING, TYPE_STRING_NAME, TYPE_OBJECT, TYPE_VECTOR2I
	]


## The value as a key of this track holds it. Godot would keep any value, and fail only when it plays.
func convert(value: Variant) -> Variant:
	if _type == Animation.TYPE_VALUE:
		return Convert.to(value, _spec, holder) if exists() else null
	if _type == Animation.TYPE_METHOD and value is Dictionary and node:
		_find_method(str(value.get("method")))
	if _type == Animation.TYPE_METHOD and not (edit.allows_code("A method key") and exists()):
		return null
	return as_type(value, _KEY_TYPES[_type], &"value")


func _find_method(name: String) -> void:
	if not node.has_method(name):
		_lack("method", name, [])


func _find_property(names: PackedStringArray) -> void:
	var current: Variant = node
	for name in names:
		if is_instance_valid(current):
			holder = current
			var properties := holder.get_property_list()
			var at := properties.find_custom(func(info: Dictionary) -> bool: return info.name == name)
			if at == -1 and name not in holder:
				_lack("property", name, properties.map(func(info: Dictionary) -> String: return info.name))
				return
			current = holder.get(name)
			_spec = RqlSpec.of_property(properties[at]) if at >= 0 else RqlSpec.of_type(typeof(current), name)
		elif StringName(name) in Convert.Structs.FIELDS.get(typeof(current), []):
			current = current[name]
			_spec = RqlSpec.of_type(typeof(current), name)
		else:
			_lack("property", name, [])
			return


func _lack(what: String, name: String, others: Array) -> void:
	problem = 'no %s "%s"' % [what, name]
	_missing = name
	_candidates = others
