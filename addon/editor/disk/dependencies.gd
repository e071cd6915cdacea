extends RefCounted
## Whether a scene or resource loads whole. The editor puts null where a dependency does not load, and then saves that.

const EngineLog := preload("../../core/engine_log.gd")
const Fault := preload("../../core/fault.gd")
const Words := preload("../../core/words.gd")


## Whether a loaded scene or resource has all that its file names; raises if not.
static func allow(path: String) -> bool:
	return exist(path) and are_loadable(path)


## Whether each dependency is there; raises if not. It loads nothing.
static func exist(path: String) -> bool:
	var files := of(path)
	var absent := files.filter(func(file: String) -> bool: return not FileAccess.file_exists(file))
	if _allow_csharp(path, files) and absent:
		_refuse(path, absent, "is missing", "Restore the file, or fix the path in the text of %s." % path)
	return not Fault.raised


## Whether each dependency that is there loads; raises if not. It is quick while the file itself is loaded.
static func are_loadable(path: String) -> bool:
	var files := of(path)
	var broken := files.filter(_fails_to_load) if _allow_csharp(path, files) else []
	if broken:
		_refuse(path, broken, "does not load", "project-check says why. Fix or replace that file.")
	return not Fault.raised


## The files that Godot would load for it.
static func of(path: String) -> Array[String]:
	var files: Array[String] = []
	# A script or shader is saved as its text, whatever that names.
	if path.get_extension() in ["gd", "gdshader", "gdshaderinc"] or not FileAccess.file_exists(path):
		return files
	for dependency in ResourceLoader.get_dependencies(path):
		var id := ResourceUID.text_to_id(dependency.get_slice("::", 0))
		var stored := dependency.get_slice("::", dependency.get_slice_count("::") - 1)
		files.append(ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else stored)
	return files


static func _fails_to_load(file: String) -> bool:
	if ResourceLoader.has_cached(file) or not FileAccess.file_exists(file):
		return false
	var loaded := []
	EngineLog.capture(func() -> void: loaded.append(load(file)))
	return loaded[0] == null


static func _allow_csharp(path: String, files: Array[String]) -> bool:
	for file in files:
		if file.get_extension() == "cs" and not ClassDB.class_exists("CSharpScript"):
			var message := "%s uses the C# script %s, which this editor would drop from it." % [path, file]
			Fault.raise("needs-dotnet", message, "Open the project with the .NET build of Godot.")
			return false
	return true


static func _refuse(path: String, files: Array, state: String, hint: String) -> void:
	var message := "%s needs %s, which %s, so it would lose that part." % [path, Words.some(files), state]
	Fault.raise("missing-dependency", message, hint)
