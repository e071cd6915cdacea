extends RefCounted
## Scenes that were loaded to be read, kept for the next request until their files change.

const Census := preload("../disk/census.gd")
const Dependencies := preload("../disk/dependencies.gd")

## A full shelf takes no more, since replacing its scenes would make every pass over a larger project slow.
const MAX_NODES := 150_000
const _KEPT_SECONDS := 120.0

static var _entries: Dictionary[String, ShelfEntry]
static var _nodes: int
static var _timer: SceneTreeTimer
## For each file: [its revision, the files that it needs].
static var _needs: Dictionary[String, Array]


class ShelfEntry:
	extends RefCounted
	var root: Node
	var nodes: int
	## The census's version when it was last known to be current.
	var version: int


## The kept scene, or null. It stays the shelf's: call [method release] before changing it.
static func find(path: String) -> Node:
	var entry: ShelfEntry = _entries.get(path)
	if entry and entry.version != Census.version:
		if _newest(path, {}) > entry.version:
			release(path).free()
			return null
		entry.version = Census.version
	return entry.root if entry else null


## Takes the scene if there is room.
static func keep(root: Node, nodes: int) -> bool:
	if _nodes + nodes > MAX_NODES:
		return false
	var entry := ShelfEntry.new()
	entry.root = root
	entry.nodes = nodes
	entry.version = Census.version
	_entries[root.scene_file_path] = entry
	_nodes += nodes
	return true


static func release(path: String) -> Node:
	var entry: ShelfEntry = _entries[path]
	_entries.erase(path)
	_nodes -= entry.nodes
	return entry.root


## Starts the time after which the scenes are let go, or with [param running] false, stops it.
static func count_down(running: bool) -> void:
	if _timer:
		_timer.timeout.disconnect(clear)
		_timer.time_left = 0
	_timer = (Engine.get_main_loop() as SceneTree).create_timer(_KEPT_SECONDS) if running and _entries else null
	if _timer:
		_timer.timeout.connect(clear)


static func clear() -> void:
	for path: String in _entries.keys():
		release(path).free()


## The latest revision of the file and of all that it needs.
static func _newest(path: String, seen: Dictionary) -> int:
	var newest := Census.revision(path)
	seen[path] = true
	if path.get_extension() not in ["tscn", "scn"] or not Census.has(path):
		return maxi(newest, Census.revision(path + ".import"))
	if path not in _needs or _needs[path][0] != newest:
		_needs[path] = [newest, Dependencies.of(path)]
	for needed: String in _needs[path][1]:
		if needed not in seen:
			newest = maxi(newest, _newest(needed, seen))
	return newest
