extends RefCounted
## Keeps the editor's own save from losing part of a scene. A plugin cannot refuse a save, so one that a full disk has
## cut short is put right afterwards.

const Adapter := preload("../ui/adapter.gd")
const EngineLog := preload("../../core/engine_log.gd")
const InstanceUniforms := preload("../../core/instance_uniforms.gd")
const Opening := preload("opening.gd")
const ResourceGuard := preload("resource_guard.gd")
const Room := preload("../disk/room.gd")

## The files of the scenes that may be about to be saved.
var _before: Dictionary[String, PackedByteArray]
## Whether the editor is still inside its save.
var _is_busy: Callable


## Make this before anything else follows the editor's saves, so that the rest sees the file as it will stay.
func _init(plugin: EditorPlugin, is_busy: Callable) -> void:
	_is_busy = is_busy
	plugin.scene_saved.connect(_on_scene_saved)


func prepare() -> void:
	ResourceGuard.install()
	_before.clear()
	var current := EditorInterface.get_edited_scene_root()
	if current:
		InstanceUniforms.reveal(current)
	if current and not Room.is_saving():
		for path in Adapter.unsaved_scenes() + PackedStringArray([current.scene_file_path]):
			if FileAccess.file_exists(path):
				_before[path] = FileAccess.get_file_as_bytes(path)


func _on_scene_saved(path: String) -> void:
	if path in _before and not Room.has_spare(path, _before[path].size()) and not _is_whole(path):
		Room.put_back(path, _before[path])
		_say_unsaved(path)
	_before.clear()


## A file that is cut short either does not load, stops within a line, or lacks nodes or connections.
func _is_whole(path: String) -> bool:
	var loaded := [null]
	EngineLog.quietly(func() -> void: loaded[0] = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE))
	if loaded[0] == null or (path.ends_with(".tscn") and FileAccess.get_file_as_bytes(path)[-1] != ord("\n")):
		return false
	var shown := PackedScene.new()
	shown.pack(Adapter.open_root(path))
	return _counts(loaded[0]) == _counts(shown)


func _counts(scene: PackedScene) -> Array[int]:
	var state := scene.get_state()
	var nodes := state.get_node_count()
	return [nodes, state.get_node_property_count(nodes - 1), state.get_connection_count()]


## The editor marks the tab as saved after its signal.
func _say_unsaved(path: String) -> void:
	ResourceGuard.say_unsaved(path)
	await Adapter.next_frame()
	while Adapter.open_root(path) and _is_busy.call():
		await Adapter.next_frame()
	if Adapter.open_root(path) and await Opening.focus(path):
		EditorInterface.mark_scene_as_unsaved()
