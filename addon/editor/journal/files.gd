extends RefCounted
## One request's changes to files, folders and project settings. Each is made at once, and kept as a step.

const Adapter := preload("../ui/adapter.gd")
const Baked := preload("../scenes/baked.gd")
const Conflicts := preload("../disk/conflicts.gd")
const DiskSync := preload("../sync/disk_sync.gd")
const RqlEdit := preload("../../rql/edit.gd")
const Fault := preload("../../core/fault.gd")
const FileStep := preload("file_step.gd")
const Imports := preload("../sync/imports.gd")
const Paths := preload("../../core/paths.gd")
const Room := preload("../disk/room.gd")
const McpSteps := preload("steps.gd")

## With Imports.MEDIA, the files that Godot never runs.
const _DATA_FILES: Array[String] = ["txt", "md", "json", "csv", "po", "uid", "gdshader", "gdshaderinc"]
const _CODE_SETTINGS: Array[String] = ["autoload/", "editor_plugins/", "editor/", "application/run/main_loop_type"]

var settings_changed := false
## The scenes whose text has been replaced.
var replaced_scenes: PackedStringArray

var _steps: McpSteps
var _edit: RqlEdit:
	get:
		return RqlEdit.current


func _init(steps: McpSteps) -> void:
	_steps = steps


## Replaces or creates a file, from a String or a PackedByteArray; null deletes it. Returns why Godot cannot load or
## import the result, or "". [param is_data] vouches that the content can run no code.
func replace(path: String, content: Variant, is_data := false) -> String:
	path = Paths.inside(path)
	is_data = is_data or content == null or path.get_extension().to_lower() in _DATA_FILES + Imports.MEDIA
	if not _edit.touch(null) or not (is_data or _edit.allows_code(path)):
		return ""
	make_folder(path.get_base_dir())
	if content != null and path.get_extension() in DiskSync.SCENES and FileAccess.file_exists(path):
		replaced_scenes.append(path)
	var file := FileStep.new(path, false)
	if not Fault.raised and file.put(content.to_utf8_buffer() if content is String else content):
		_steps.add_global(file)
	return file.problem


func save_resource(resource: Resource, path: String) -> void:
	if Baked.allow_save(path):
		_save(path, ResourceSaver.save.bind(resource, path, ResourceSaver.FLAG_REPLACE_SUBRESOURCE_PATHS))


## Makes the folder, and those above it, if they do not exist.
func make_folder(path: String) -> void:
	if not DirAccess.dir_exists_absolute(path) and _edit.touch(null):
		make_folder(path.get_base_dir())
		_switch_folder(path, true)


## Removes an empty folder.
func remove_folder(path: String) -> void:
	_switch_folder(path, false)


## Changes a setting in memory; null clears it. [method save_settings] writes the file.
func set_setting(name: String, value: Variant) -> void:
	if not _edit.touch(null) or (_CODE_SETTINGS.any(name.begins_with) and not _edit.allows_code("The setting " + name)):
		return
	if not Conflicts.allow(DiskSync.SettingsFile.PATH):
		return
	var before: Variant = ProjectSettings.get_setting(name)
	var order := ProjectSettings.get_order(name) if ProjectSettings.has_setting(name) else -1
	var undo := func() -> void:
		ProjectSettings.set_setting(name, before)
		if order >= 0:
			ProjectSettings.set_order(name, order)
	var register := Adapter.register_autoloads if name.begins_with("autoload/") else Callable()
	_edit.record(Callable(), register)
	_edit.apply(ProjectSettings.set_setting.bind(name, value), undo)
	if register.is_valid():
		_edit.apply(register, Callable())
	settings_changed = true


func save_settings() -> void:
	if settings_changed:
		_save(DiskSync.SettingsFile.PATH, ProjectSettings.save)


## Forgets the changes, once they are in the history or undone.
func clear() -> void:
	settings_changed = false
	replaced_scenes.clear()
	FileStep.drop_parked()


## [param saver] returns an Error. Other steps undo the editor's copy of the file.
func _save(path: String, saver: Callable) -> void:
	if Fault.raised:
		return
	var file := FileStep.new(path, true)
	if Room.save(path, saver):
		_steps.add_global(file)
		file.written()


func _switch_folder(path: String, present: bool) -> void:
	if not _edit.touch(null):
		return
	if DiskSync.set_folder(path, present):
		_edit.record(DiskSync.set_folder.bind(path, present), DiskSync.set_folder.bind(path, not present))
	else:
		var message := "The folder %s cannot be %s." % [path, "made" if present else "removed"]
		Fault.raise("permission-denied", message, "Check its name and the disk.")
