extends RefCounted
## Says on disk what a request is about to do to each file, so that recovery.gd can take it back after a kill.
##
## The file is a row of `store_var` values: a header, then one entry for each change. It goes before the request is
## answered. While it exists its editor holds a loopback port, on which it accepts nothing: Godot cannot ask whether a
## process runs, but the system frees the port however the process ends.

const Places := preload("../../core/places.gd")

## An entry is [WRITE, path, the old bytes or null], [MOVE, from, to] or [FOLDER, path, whether it is being made].
enum TrailKind { WRITE, MOVE, FOLDER }

const FORMAT := 1
const FOLDER := Places.STATE + "/unfinished"
const LOOPBACK := "127.0.0.1"

## The entries that are not on disk yet.
static var _waiting: Array[Array]
static var _file: FileAccess
static var _port: TCPServer
## Whether the disk had no room for it. Half a trail would undo half a request.
static var _is_lost: bool
static var _is_serving: Callable


## [param is_serving] tells whether changes may still follow the last one.
static func start(is_serving: Callable) -> void:
	_is_serving = is_serving


## Call this before a save that replaces its file in one step. Alone in a request, it needs no trail.
static func before_save(path: String, old: Variant) -> void:
	if _file or _waiting:
		before_write(path, old)
	else:
		_waiting.append([TrailKind.WRITE, path, old])


static func before_write(path: String, old: Variant) -> void:
	_add([TrailKind.WRITE, path, old])


static func before_move(from: String, to: String) -> void:
	_add([TrailKind.MOVE, from, to])


static func before_folder(path: String, is_made: bool) -> void:
	_add([TrailKind.FOLDER, path, is_made])


## From here on, the changes so far outlast a kill.
static func close() -> void:
	if _file:
		_file.close()
		DirAccess.remove_absolute(_file.get_path())
	_file = null
	_port = null
	_is_lost = false
	_waiting.clear()


static func _add(entry: Array) -> void:
	if _file == null and not _is_lost:
		_open()
	var entries := _waiting + [entry]
	_waiting.clear()
	if _file and entries.all(_file.store_var):
		_file.flush()
		if FileAccess.get_size(_file.get_path()) == _file.get_position():
			return
	close()
	_is_lost = true


static func _open() -> void:
	_port = TCPServer.new()
	_port.listen(0, LOOPBACK)
	var path := FOLDER.path_join("%d-%d.trail" % [OS.get_process_id(), _port.get_local_port()])
	DirAccess.make_dir_absolute(FOLDER)
	# In the editor, a file that is opened only to write gets its name when it is closed.
	_file = FileAccess.open(path, FileAccess.WRITE_READ)
	if _file:
		_file.store_var({"format": FORMAT, "pid": OS.get_process_id(), "port": _port.get_local_port()})
	_close_when_idle()


## For a person's Ctrl+Z, which no answer follows.
static func _close_when_idle() -> void:
	await (Engine.get_main_loop() as SceneTree).process_frame
	if _is_serving.call():
		_close_when_idle()
	else:
		close()
