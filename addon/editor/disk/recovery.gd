extends RefCounted
## Takes back the request that an editor was killed in, by its trail. No file's content is dropped on the way.

const Places := preload("../../core/places.gd")
const Room := preload("room.gd")
const Trail := preload("trail.gd")
const Words := preload("../../core/words.gd")

const _KEPT := Places.STATE + "/recovered"
## How much newer than the trail's last entry a file may be, and still count as that request's.
const _LAST_WRITE_SECONDS := 2

static var _untold: Array[String]

var _trail: FileAccess
var _entries: Array[Array]
## Where each entry starts in the file.
var _offsets: PackedInt64Array
## The folder for the versions that are not in the project afterwards.
var _kept: String


## Returns whether it found such a request.
static func run() -> bool:
	var has_folder := DirAccess.dir_exists_absolute(Trail.FOLDER)
	for name in DirAccess.get_files_at(Trail.FOLDER) if has_folder else PackedStringArray():
		var report := new()._recover(Trail.FOLDER.path_join(name))
		if report:
			push_warning(report)
			_untold.append(report)
	return not _untold.is_empty()


## What became of each request, for the next receipt.
static func take_notices() -> Array[String]:
	var reports := _untold
	_untold = []
	return reports


func _recover(path: String) -> String:
	_trail = FileAccess.open(path, FileAccess.READ_WRITE)
	if _trail == null or not _is_abandoned(_next()):
		return ""
	_kept = _KEPT.path_join(path.get_file().get_basename())
	_read_entries()
	var time := FileAccess.get_modified_time(path) + _LAST_WRITE_SECONDS
	var files := _files()
	var newer := files.filter(func(file: String) -> bool:
		return FileAccess.file_exists(file) and FileAccess.get_modified_time(file) > time
	)
	var report := _leave("%s changed since" % Words.some(newer)) if newer else _take_back(files)
	_trail.close()
	DirAccess.remove_absolute(path)
	return "An editor was killed in the middle of a request. " + report if files else ""


func _is_abandoned(header: Variant) -> bool:
	if header is not Dictionary or header.get("format") != Trail.FORMAT:
		return false
	var is_present := FileAccess.file_exists(Places.EDITORS.path_join("%d.json" % header.pid))
	return not is_present or TCPServer.new().listen(header.port, Trail.LOOPBACK) == OK


## The next value, or null if the kill cut it short. The change that it announces had then not begun.
func _next() -> Variant:
	var start := _trail.get_position()
	if start + 4 + _trail.get_32() > _trail.get_length():
		return null
	_trail.seek(start)
	return _trail.get_var()


func _read_entries() -> void:
	while true:
		var offset := _trail.get_position()
		var entry: Variant = _next()
		if entry is not Array or not _paths(entry).all(_is_inside):
			return
		_entries.append(entry)
		_offsets.append(offset)


## The files that the request changed, without the sidecars, which any import may write again.
func _files() -> Array:
	var files := {}
	for entry in _entries:
		for path: String in _paths(entry) if entry[0] != Trail.TrailKind.FOLDER else []:
			if path.get_extension() not in ["uid", "import"]:
				files[path] = true
	return files.keys()


## Each entry is cut off once it is undone, so that this too can be killed and go on.
func _take_back(files: Array) -> String:
	while _entries:
		if not _undo(_entries[-1]):
			return _leave("%s cannot be put back" % _entries[-1][1])
		_entries.pop_back()
		_trail.resize(_offsets[_entries.size()])
	var report := "Its changes to %s were taken back." % Words.some(files)
	return report + (" What it had written is in %s." % _kept if DirAccess.dir_exists_absolute(_kept) else "")


func _undo(entry: Array) -> bool:
	var path: String = entry[1]
	if entry[0] == Trail.TrailKind.WRITE:
		return _restore(path, entry[2])
	if entry[0] == Trail.TrailKind.MOVE:
		# Names that differ only in case may be one file.
		var has_moved := not FileAccess.file_exists(path) or path.nocasecmp_to(entry[2]) == 0
		return not (has_moved and FileAccess.file_exists(entry[2])) or DirAccess.rename_absolute(entry[2], path) == OK
	# A folder that has other files by now stays.
	(DirAccess.remove_absolute if entry[2] else DirAccess.make_dir_absolute).call(path)
	return true


func _restore(path: String, old: Variant) -> bool:
	var temporary := Room.temporary_for(path)
	DirAccess.remove_absolute(temporary)
	if FileAccess.file_exists(path):
		var now := FileAccess.get_file_as_bytes(path)
		if old != null and now == old:
			return true
		if not _keep(path, now):
			return false
		if old == null:
			return DirAccess.remove_absolute(path) == OK
	return old == null or (Room.write_successor(path, old) == OK and DirAccess.rename_absolute(temporary, path) == OK)


## Undoing the rest would break what has been built on it. The list says what the request had done.
func _leave(cause: String) -> String:
	var lines := PackedStringArray()
	for entry in _entries:
		if entry[0] == Trail.TrailKind.MOVE:
			lines.append("moved %s to %s" % [entry[1], entry[2]])
		elif entry[0] == Trail.TrailKind.WRITE and entry[2] == null:
			lines.append("created " + entry[1])
		elif entry[0] == Trail.TrailKind.WRITE:
			_keep(entry[1], entry[2], "before")
			lines.append(("changed " if FileAccess.file_exists(entry[1]) else "deleted ") + entry[1])
	DirAccess.make_dir_recursive_absolute(_kept)
	Room.write(_kept.path_join("changes.txt"), ("\n".join(lines) + "\n").to_utf8_buffer())
	return "It is partly applied, since %s. %s has its list of changes, and the files as they were." % [cause, _kept]


## Of several versions of a file, the first that comes is kept.
func _keep(path: String, content: PackedByteArray, side := "after") -> bool:
	var place := _kept.path_join(side).path_join(path.trim_prefix("res://"))
	DirAccess.make_dir_recursive_absolute(place.get_base_dir())
	return FileAccess.file_exists(place) or Room.write(place, content) == OK


static func _paths(entry: Array) -> Array:
	return entry.slice(1, 3 if entry[0] == Trail.TrailKind.MOVE else 2)


static func _is_inside(path: String) -> bool:
	return path.begins_with("res://") and path == path.simplify_path() and ".." not in path.split("/")
