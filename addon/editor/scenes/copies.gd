@tool
extends RefCounted
## The editor's loaded copies of files. Each is changed in place, so that whatever holds it stays right.

const EngineLog := preload("../../core/engine_log.gd")
const FileGraph := preload("../references/graph.gd")

## The classes that hand their data to the renderer, and ask for it back when they are saved.
const RENDERER_HELD: Array[String] = [
	"VoxelGIData", "LightmapGIData", "ImageTexture3D", "Texture2DArray", "Cubemap", "CubemapArray",
]
const _TEXT_RESOURCES: Array[String] = ["tscn", "tres"]

static var _part := RegEx.create_from_string(r'(?m)^\[sub_resource .*\bid="?([^"\]\s]+)')


## Reads the file again if it is loaded. Returns the errors; a resource that no longer loads stays as it was.
static func read_again(path: String) -> PackedStringArray:
	var copy := ResourceLoader.get_cached_ref(path)
	# A tab holds the resources in a scene, but not the scene.
	var parts := parts_of(path)
	if copy == null and parts.is_empty():
		return []
	var fresh := []
	# A script is read again in place whatever the mode. Assigning its source would flag it for the next save.
	var read := func() -> void: fresh.append(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE))
	var errors := EngineLog.quietly(read)
	if copy is Script:
		return errors
	if fresh[0] == null:
		return errors if errors else PackedStringArray(["Godot cannot load it."])
	if copy and fresh[0].get_class() != copy.get_class():
		copy.resource_path = ""
		copy.set_path_cache(path)
		return []
	if path.get_extension() in _TEXT_RESOURCES:
		parts.filter(func(part: Resource) -> bool: return part is not PackedScene and part is not Script).map(_reset)
	EngineLog.quietly(ResourceLoader.load.bind(path, "", ResourceLoader.CACHE_MODE_REPLACE))
	for part in parts:
		EditorInterface.set_object_edited(part, false)
	return []


## Compiles again the loaded scripts that use these, nearest first.
static func recompile_users(paths: PackedStringArray) -> void:
	var graph := FileGraph.new()
	var pending := Array(paths)
	var seen := {}
	for path in paths:
		seen[path] = true
	for changed: String in pending:
		for path: String in graph.loaded_users(changed):
			if path not in seen:
				seen[path] = true
				pending.append(path)
				EngineLog.quietly((ResourceLoader.get_cached_ref(path) as Script).reload.bind(true))


## The file's loaded resource and the loaded ones inside it.
static func parts_of(path: String) -> Array[Resource]:
	var names := [path]
	if path.get_extension() in _TEXT_RESOURCES and FileAccess.file_exists(path):
		for found in _part.search_all(FileAccess.get_file_as_string(path)):
			names.append("%s::%s" % [path, found.get_string(1)])
	elif ResourceLoader.has_cached(path) and not FileAccess.file_exists(path + ".import"):
		return with_embedded(ResourceLoader.get_cached_ref(path))
	var parts: Array[Resource] = []
	parts.assign(names.filter(ResourceLoader.has_cached).map(ResourceLoader.get_cached_ref))
	return parts


## Gives the loaded copies of a file, as [method parts_of] listed them, its new path.
static func rename(parts: Array[Resource], from: String, to: String) -> void:
	for part in parts:
		part.take_over_path(to + part.resource_path.trim_prefix(from))


## Takes a deleted file's copy out of the cache, and returns it. Anything that still holds it will embed it.
static func retire(path: String) -> Resource:
	var copy := ResourceLoader.get_cached_ref(path)
	if copy:
		# GDScript's own cache follows a script from path to path, but not from an empty one.
		copy.take_over_path("local://deleted/%d.gd" % copy.get_instance_id() if copy is Script else "")
	return copy


## The resource, and those that are saved inside its file.
static func with_embedded(whole: Resource) -> Array[Resource]:
	var found: Dictionary[Resource, bool] = {}
	var prefix := whole.resource_path + "::"
	var pending: Array = [whole]
	while pending:
		var value: Variant = pending.pop_back()
		if value is Array or value is Dictionary:
			pending.append_array(value.values() if value is Dictionary else value)
		elif is_instance_valid(value) and value is Resource and value not in found:
			if value == whole or value.resource_path.begins_with(prefix):
				found[value] = true
				for property: Dictionary in [] if value.get_class() in RENDERER_HELD else value.get_property_list():
					if property.usage & PROPERTY_USAGE_STORAGE and property.type >= TYPE_OBJECT:
						pending.append(value.get(property.name))
	return found.keys()


## Loading over a copy sets only what the file lists, so a line that was deleted would live on.
static func _reset(part: Resource) -> void:
	part.set_script(null)
	part.get_meta_list().map(part.remove_meta)
	var blank: Resource = ClassDB.instantiate(part.get_class())
	EngineLog.quietly(func() -> void:
		for property in blank.get_property_list():
			var name: StringName = property.name
			if property.usage & PROPERTY_USAGE_STORAGE and not is_same(part.get(name), blank.get(name)):
				part.set(name, blank.get(name))
	)
