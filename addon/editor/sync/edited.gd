@tool
extends RefCounted
## Which loaded resource files have changes that are not saved.
##
## Godot flags each object that is set, and loading a `.tres` leaves that flag on every resource inside it. Those flags
## mean something only once the copy has been vetted: compared with its file, and unflagged if it is the same.

const Census := preload("../disk/census.gd")
const Copies := preload("../scenes/copies.gd")
const EngineLog := preload("../../core/engine_log.gd")

## By path: the id of the copy that was vetted.
static var _vetted: Dictionary[String, int]


## A person's edit is followed by [method vet_all], so no edit hides in the parts of a copy that is not vetted.
static func has(path: String) -> bool:
	var copy := _copy_of(path)
	if copy == null:
		return false
	var parts: Array = Copies.with_embedded(copy) if _is_vetted(copy) else [copy]
	return parts.any(EditorInterface.is_object_edited)


## As [method has], unless the flags come only from setting what the file says anyway, as @tool scripts do.
static func differs(path: String) -> bool:
	return has(path) and not _matches_file(_copy_of(path))


## Vets each copy that is new, and returns the paths of all that are loaded.
static func vet_all() -> Array:
	var loaded := []
	for path in Census.files():
		var copy := _copy_of(path) if path.ends_with("res") else null
		if copy:
			loaded.append(path)
			if not _is_vetted(copy):
				_vet(copy)
	return loaded


static func _copy_of(path: String) -> Resource:
	var copy := ResourceLoader.get_cached_ref(path)
	if copy == null or copy is PackedScene or copy is Script or Census.has(path + ".import"):
		return null
	return copy


static func _is_vetted(copy: Resource) -> bool:
	return _vetted.get(copy.resource_path) == copy.get_instance_id()


static func _vet(copy: Resource) -> void:
	var path := copy.resource_path
	_vetted[path] = copy.get_instance_id()
	var flagged := Copies.with_embedded(copy).filter(EditorInterface.is_object_edited)
	if flagged and copy not in flagged and _matches_file(copy):
		flagged.map(EditorInterface.set_object_edited.bind(false))


static func _matches_file(copy: Resource) -> bool:
	var verdict := []
	EngineLog.quietly(func() -> void:
		verdict.append(_same(copy, ResourceLoader.load(copy.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE), {}))
	)
	return verdict[0]


## Whether the two values would be saved alike. [param met] pairs the resources that are being compared.
static func _same(ours: Variant, saved: Variant, met: Dictionary) -> bool:
	if ours is Resource and saved is Resource and ours != saved:
		if ours in met:
			return met[ours] == saved
		met[ours] = saved
		return ours.get_class() == saved.get_class() and _same(_stored(ours), _stored(saved), met)
	if ours is Dictionary and saved is Dictionary:
		return _same(ours.keys(), saved.keys(), met) and _same(ours.values(), saved.values(), met)
	if ours is Array and saved is Array and ours.size() == saved.size():
		for at: int in ours.size():
			if not _same(ours[at], saved[at], met):
				return false
		return true
	return typeof(ours) == typeof(saved) and ours == saved


static func _stored(resource: Resource) -> Dictionary:
	var values := {}
	for property in resource.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			values[property.name] = resource.get(property.name)
	return values
