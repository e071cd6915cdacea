extends RefCounted
## Keeps a full disk from costing a file. Godot's savers ignore a failed write, and put what they have in its place.
##
## Room is tested by writing, since the free space that the system reports knows nothing of quotas.

const Fault := preload("../../core/fault.gd")
const Trail := preload("trail.gd")

const _MARGIN := 64 * 1024

static var _is_saving: bool


## Whether there is room to save the file again, somewhat larger; raises if not.
static func allow(path: String) -> bool:
	var error := _probe(path, _size(path) + _MARGIN)
	if error != OK:
		refuse(path, error)
	return error == OK


## Whether a save that replaced [param old_size] bytes has room to spare, which shows that it was written whole.
static func has_spare(path: String, old_size: int) -> bool:
	return _probe(path, maxi(_size(path), old_size) + _MARGIN) == OK


## Whether a save of that size could start and be cut short. One that cannot start fails by itself.
static func is_tight(path: String, size: int) -> bool:
	return _probe(path, maxi(_size(path), size) + _MARGIN) == ERR_FILE_CANT_WRITE


## Whether [method save] is under way.
static func is_saving() -> bool:
	return _is_saving


## Whether a new file has left any room, which shows that it was written whole.
static func is_left(path: String) -> bool:
	return _probe(path, 1) == OK


## Runs [param saver], which has Godot write the file and returns an Error. Returns false after raising, with the
## file as it was.
static func save(path: String, saver: Callable) -> bool:
	if not allow(path):
		return false
	var existed := FileAccess.file_exists(path)
	var before := FileAccess.get_file_as_bytes(path) if existed else PackedByteArray()
	Trail.before_save(path, before as Variant if existed else null)
	_is_saving = true
	var error: Error = saver.call()
	_is_saving = false
	if error != OK:
		refuse(path, error)
	# Only a file that outgrew the tested room can have been cut short.
	elif _size(path) < before.size() + _MARGIN or allow(path):
		return true
	if FileAccess.file_exists(path) and (not existed or FileAccess.get_file_as_bytes(path) != before):
		if existed:
			put_back(path, before)
		else:
			DirAccess.remove_absolute(path)
	return false


## The file that was cut short goes first, to make room.
static func put_back(path: String, content: PackedByteArray) -> void:
	DirAccess.remove_absolute(path)
	write(path, content)


## Unlike FileAccess, notices a write that was cut short.
static func write(path: String, content: PackedByteArray) -> Error:
	var access := FileAccess.open(path, FileAccess.WRITE)
	if access == null:
		return FileAccess.get_open_error()
	access.store_buffer(content)
	access.close()
	return OK if _size(path) == content.size() else ERR_FILE_CANT_WRITE


## Writes what will take the file's place to [method temporary_for], with the file's permissions.
static func write_successor(path: String, content: PackedByteArray) -> Error:
	var error := write(temporary_for(path), content)
	if error == OK and FileAccess.file_exists(path) and OS.get_name() != "Windows":
		FileAccess.set_unix_permissions(temporary_for(path), FileAccess.get_unix_permissions(path))
	return error


## A name beside the file that Godot's scan passes over.
static func temporary_for(path: String) -> String:
	return path.get_base_dir().path_join(".%s.tmp" % path.get_file())


static func refuse(path: String, error: Error) -> void:
	var message := "%s cannot be written: %s." % [path, error_string(error)]
	Fault.raise("permission-denied", message, "Check its permissions, and that the disk is not full.")


static func _probe(path: String, bytes: int) -> Error:
	var filler := PackedByteArray()
	filler.resize(bytes)
	var error := write(temporary_for(path), filler)
	DirAccess.remove_absolute(temporary_for(path))
	return error


static func _size(path: String) -> int:
	return FileAccess.get_size(path) if FileAccess.file_exists(path) else 0
