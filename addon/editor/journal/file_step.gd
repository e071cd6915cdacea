extends "step.gd"
## A file being written, created or deleted, with its sidecars. Undoing and redoing both swap in the other content.

const Adapter := preload("../ui/adapter.gd")
const Census := preload("../disk/census.gd")
const Copies := preload("../scenes/copies.gd")
const DiskSync := preload("../sync/disk_sync.gd")
const Imports := preload("../sync/imports.gd")
const Parking := preload("../disk/parking.gd")
const Room := preload("../disk/room.gd")
const ScriptTabs := preload("../ui/script_tabs.gd")
const Trail := preload("../disk/trail.gd")

const SIDECARS: Array[String] = [".uid", ".import"]

## The replaced files of the running request. A rollback moves them back, so that they keep their times: the editor
## goes by those to ask about reloading, and to rebuild tabs.
static var _parked: Dictionary[int, String]

var path: String
## Why Godot cannot load or import what was written, or "".
var problem := ""

## A PackedByteArray, or null for no file.
var _other: Variant
## The MD5 of the file as this step left it.
var _expected: String
## Whether the editor's copy changes through other steps, so that it must not be reloaded from the file.
var _is_save: bool
## While the file is deleted: its sidecars by suffix, and its loaded copy.
var _sidecars: Dictionary[String, PackedByteArray]
var _retired: Resource
## The files that importing a new asset made beside it, such as a model's textures.
var _byproducts: PackedStringArray


## Make this before the file changes. Then call [method put], or change the file and call [method written].
func _init(file: String, is_save: bool) -> void:
	path = file
	_is_save = is_save
	_other = read(file)


static func read(file: String) -> Variant:
	if FileAccess.file_exists(file):
		return FileAccess.get_file_as_bytes(file)
	return null


## Ends the chance of a rollback.
static func drop_parked() -> void:
	_parked.values().map(DirAccess.remove_absolute)
	_parked.clear()


## Replaces the file whole or not at all; null deletes it. Returns false after raising.
func put(content: Variant, tell_editor := true) -> bool:
	var is_new := not FileAccess.file_exists(path)
	_lay_trail(read(path), content)
	if not _replace(content, true):
		return false
	if tell_editor:
		_announce(is_new)
	return true


## Has an undo, though not a rollback, write these bytes instead of the file's old ones.
func undo_to(content: Variant) -> void:
	if content is PackedByteArray:
		_other = content


func written() -> void:
	problem = DiskSync.file_written(path, not _is_save)
	seal()


## Takes the file as it is now for this step's result.
func seal() -> void:
	_expected = FileAccess.get_md5(path)


func redo() -> void:
	undo()


func undo() -> void:
	var is_rollback := get_instance_id() in _parked
	if not is_rollback and obstacle():
		push_warning(obstacle() + " It was left as it is.")
		return
	var current: Variant = read(path)
	_lay_trail(current, _other)
	if is_rollback and DirAccess.rename_absolute(_parked[get_instance_id()], path) == OK:
		_parked.erase(get_instance_id())
	elif not _replace(_other, false):
		return
	_other = current
	_announce(current == null)
	DiskSync.settle_soon()


func files() -> Array:
	return [path]


func obstacle() -> String:
	if FileAccess.get_md5(path) != _expected:
		return "%s has changed since." % path
	var has_tab := Adapter.open_root(path) != null and FileAccess.file_exists(path)
	if not _is_save and ((has_tab and path in Adapter.unsaved_scenes()) or path in ScriptTabs.unsaved()):
		return "%s has unsaved changes." % path
	return ""


func _announce(is_new: bool) -> void:
	if not FileAccess.file_exists(path):
		_retire()
	elif is_new:
		for suffix in _sidecars:
			Room.write(path + suffix, _sidecars[suffix])
			Census.note(path + suffix)
		if _retired:
			_retired.take_over_path(path)
		_retired = null
	var may_spawn := is_new and path.get_extension() not in ["gd", "tscn", "tres"] and Imports.is_recognized(path)
	var neighbours := DirAccess.get_files_at(path.get_base_dir()) if may_spawn else PackedStringArray()
	written()
	for name in DirAccess.get_files_at(path.get_base_dir()) if may_spawn else PackedStringArray():
		if neighbours.bsearch(name) == neighbours.bsearch(name, false) and not name.begins_with(path.get_file() + "."):
			_byproducts.append(path.get_base_dir().path_join(name))
			Census.note(_byproducts[-1])


## The editor deletes the sidecars itself when it hears that the file is gone.
func _retire() -> void:
	_sidecars.clear()
	for suffix in SIDECARS:
		if FileAccess.file_exists(path + suffix):
			_sidecars[suffix] = FileAccess.get_file_as_bytes(path + suffix)
	ScriptTabs.refresh(path)
	_retired = Copies.retire(path)
	for file in _byproducts:
		if FileAccess.file_exists(file):
			DirAccess.remove_absolute(file)
			DiskSync.file_written(file, true)
	_byproducts.clear()


## Sidecars come and go with their file.
func _lay_trail(old: Variant, new: Variant) -> void:
	if old == null or new == null:
		for suffix in SIDECARS:
			Trail.before_write(path + suffix, read(path + suffix))
	Trail.before_write(path, old)


func _replace(content: Variant, park: bool) -> bool:
	var error := OK
	var exists := FileAccess.file_exists(path)
	var temporary := Room.temporary_for(path)
	if exists and content != null and FileAccess.open(path, FileAccess.READ_WRITE) == null:
		error = ERR_FILE_NO_PERMISSION
	elif content != null:
		error = Room.write_successor(path, content)
	if error == OK and exists and not (park and _park()) and content == null:
		error = DirAccess.remove_absolute(path)
	if error == OK and content != null:
		error = DirAccess.rename_absolute(temporary, path)
	if error != OK:
		DirAccess.remove_absolute(temporary)
		if get_instance_id() in _parked:
			DirAccess.rename_absolute(_parked[get_instance_id()], path)
		Room.refuse(path, error)
	return error == OK


func _park() -> bool:
	var place := Parking.park(path, _parked.size())
	if place:
		_parked[get_instance_id()] = place
	return get_instance_id() in _parked
