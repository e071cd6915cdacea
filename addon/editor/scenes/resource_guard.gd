extends ResourceFormatSaver
## Keeps the editor's own save of a script or resource off a full disk, where it would cut the file short.
##
## Godot asks each saver in turn before it writes. This one claims the files that have no room, and writes nothing.

const Adapter := preload("../ui/adapter.gd")
const Census := preload("../disk/census.gd")
const Room := preload("../disk/room.gd")
const ScriptTabs := preload("../ui/script_tabs.gd")

static var _installed: WeakRef


## Call this before each save: the editor drops all scripted savers whenever the project's classes change.
static func install() -> void:
	if _installed == null or _installed.get_ref() == null:
		var guard := new()
		_installed = weakref(guard)
		ResourceSaver.add_resource_format_saver(guard, true)


static func uninstall() -> void:
	if _installed and _installed.get_ref():
		ResourceSaver.remove_resource_format_saver(_installed.get_ref())


static func say_unsaved(path: String) -> void:
	var message := "The disk is full, so %s was not saved. Make room, then save it again." % path
	EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_ERROR)
	printerr(message)


## Imports save on other threads.
func _recognize(resource: Resource) -> bool:
	return Thread.is_main_thread() and resource is not PackedScene


func _recognize_path(resource: Resource, path: String) -> bool:
	var text: String = resource.source_code if resource is Script else ""
	return Census.has(path) and Room.is_tight(path, text.to_utf8_buffer().size())


## After an error, Godot would go on to its own saver.
func _save(resource: Resource, path: String, _flags: int) -> Error:
	say_unsaved(path)
	_mark_unsaved(resource, path)
	return OK


## The editor marks it as saved after this save.
static func _mark_unsaved(resource: Resource, path: String) -> void:
	await Adapter.next_frame()
	EditorInterface.set_object_edited(resource, true)
	ScriptTabs.mark_unsaved(path)
