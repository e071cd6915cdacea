extends RefCounted
## Importing assets, and their `.import` files.

const Adapter := preload("../ui/adapter.gd")
const Census := preload("../disk/census.gd")
const EngineLog := preload("../../core/engine_log.gd")

## Images, sounds, fonts and models.
const MEDIA: Array[String] = [
	"png", "jpg", "jpeg", "webp", "svg", "bmp", "tga", "hdr", "exr", "dds", "ktx", "wav", "ogg", "mp3", "ogv", "ttf",
	"otf", "woff", "woff2", "glb", "gltf", "obj", "fbx", "dae",
]
const _NATIVE: Array[String] = ["tscn", "scn", "tres", "res", "gd", "cs", "json"]

static var _extensions: PackedStringArray
static var _extensions_frame: int


## Ask this once the editor's file system has been told of the file.
static func is_asset(path: String) -> bool:
	if FileAccess.file_exists(path + ".import"):
		return true
	var may_be := path.get_extension() not in _NATIVE and is_recognized(path)
	return may_be and EditorInterface.get_resource_filesystem().get_file_type(path).is_empty()


static func is_recognized(path: String) -> bool:
	if _extensions.is_empty() or _extensions_frame != Engine.get_process_frames():
		_extensions = ResourceLoader.get_recognized_extensions_for_type("")
		_extensions_frame = Engine.get_process_frames()
	return path.get_extension().to_lower() in _extensions


static func settings_of(path: String) -> ConfigFile:
	var settings := ConfigFile.new()
	if FileAccess.file_exists(path + ".import"):
		settings.load(path + ".import")
	return settings


static func is_scene(path: String) -> bool:
	return settings_of(path).get_value("remap", "type", "") == "PackedScene"


## Imports the assets, and returns the errors. One whose importer is off, as Blender's may be, is left alone: Godot
## would drop its settings.
static func run(assets: Array) -> PackedStringArray:
	var paths := assets.filter(is_recognized)
	var files := EditorInterface.get_resource_filesystem()
	var errors := PackedStringArray()
	var cached := paths.filter(ResourceLoader.has_cached)
	var loaded := cached.filter(func(path: String) -> bool: return not is_scene(path))
	var others := paths.filter(func(path: String) -> bool: return path not in loaded)
	if loaded:
		errors = EngineLog.quietly(files.reimport_files.bind(loaded))
	if others:
		errors.append_array(Adapter.unannounced(files.reimport_files.bind(others)))
	for path: String in paths:
		Census.note(path + ".import")
	return errors


static func has_failed(path: String) -> bool:
	return not settings_of(path).get_value("remap", "valid", true)


## Removes what importing the asset left in the project's cache, unless this editor could not make it again.
static func discard(path: String) -> void:
	if not is_recognized(path):
		return
	var outputs: Array = settings_of(path).get_value("deps", "dest_files", [])
	for output: String in outputs + [_output_stem(path) + ".md5"]:
		if output.begins_with(_output_stem(path)) and ".." not in output.split("/") and FileAccess.file_exists(output):
			DirAccess.remove_absolute(output)


static func _output_stem(path: String) -> String:
	return "res://.godot/imported/%s-%s" % [path.get_file(), path.md5_text()]
