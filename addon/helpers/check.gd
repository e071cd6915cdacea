extends "helper.gd"
## Loads scripts, shaders, scenes and resources, and reports what is wrong with them. It answers once, since Godot
## compiles a script once. GDScript reports warnings only with a debugger on, so it needs `-d --ignore-error-breaks`.

const McpFindings := preload("findings.gd")
const SceneCheck := preload("scene_check.gd")

var _findings := McpFindings.new()
var _scenes := SceneCheck.new(_findings)


## [param request] has `files`, `texts` (unsaved text by path), `settings` (whether to check project.godot) and
## `asGame` (whether to begin with what the game loads first).
func _answer(request: Dictionary) -> Variant:
	var files: Array = _first_of_game() + request.files if request.asGame else request.files
	_overlay(request.texts)
	OS.add_logger(_findings)
	_type_scene_autoloads()
	if request.settings:
		_check_settings()
	# Holding what was loaded keeps shared dependencies from loading again.
	var loaded: Array[Resource] = []
	for path: String in files:
		report_progress("Checking " + path, loaded.size(), files.size())
		loaded.append(_check(path))
	OS.remove_logger(_findings)
	return _findings.list


## Whether scripts that name each other compile can depend on which of them is loaded first.
func _first_of_game() -> Array:
	var paths := _start_settings().values().map(func(path: String) -> String: return SceneCheck.resolve(path))
	return paths.filter(FileAccess.file_exists).filter(func(path: String) -> bool: return not path.ends_with(".cs"))


## The autoloads and then the main scene, by setting.
func _start_settings() -> Dictionary:
	var settings := {}
	for setting in autoloads:
		settings[setting] = autoloads[setting].trim_prefix("*")
	settings["application/run/main_scene"] = ProjectSettings.get_setting("application/run/main_scene")
	return settings


## Mounts unsaved texts over the project, so that scripts which refer back to them see them too.
func _overlay(texts: Dictionary) -> void:
	if texts.is_empty():
		return
	var pack := exchange.path_join("overlay.pck")
	var packer := PCKPacker.new()
	packer.pck_start(pack)
	for path: String in texts:
		var source := exchange.path_join(path.md5_text())
		var file := FileAccess.open(source, FileAccess.WRITE)
		file.store_string(texts[path])
		file.close()
		packer.add_file(path, source)
	packer.flush()
	ProjectSettings.load_resource_pack(pack)


## The analyzer types a scene autoload by the script on its live node, which here is a stand-in.
func _type_scene_autoloads() -> void:
	for node in root.get_children():
		node.set_script(null)
	for setting in autoloads:
		var path := SceneCheck.resolve(autoloads[setting].trim_prefix("*"))
		if not autoloads[setting].begins_with("*") or path.get_extension() not in ["tscn", "scn"]:
			continue
		_findings.current_file = path
		var script := _scenes.root_script(path)
		if script and script.is_built_in():
			root.get_node(setting.trim_prefix("autoload/")).set_script(script)
		elif script:
			ProjectSettings.set_setting(setting, "*" + script.resource_path)


func _check_settings() -> void:
	var settings := _start_settings()
	for setting: String in settings:
		var path: String = settings[setting]
		if path and not FileAccess.file_exists(SceneCheck.resolve(path)):
			var message := "%s names %s, which does not exist." % [setting, path]
			_findings.add("missing-dependency", message, "res://project.godot", [path])


func _check(path: String) -> Resource:
	_findings.current_file = path
	var resource := load(path) if path.get_extension() in ["gd", "gdshader"] else _scenes.check(path)
	if resource is Shader:
		# Godot compiles a shader when it is first used.
		resource.get_rid()
	return resource
