extends "../../link/service.gd"
## The editor process itself: what it has open, and ending it.

const Adapter := preload("../ui/adapter.gd")
const Baked := preload("../scenes/baked.gd")
const Census := preload("../disk/census.gd")
const Conflicts := preload("../disk/conflicts.gd")
const Dependencies := preload("../disk/dependencies.gd")
const Edited := preload("../sync/edited.gd")
const Fault := preload("../../core/fault.gd")
const Opening := preload("../scenes/opening.gd")
const Registry := preload("../sync/registry.gd")
const Room := preload("../disk/room.gd")
const Saving := preload("../scenes/saving.gd")
const ScriptTabs := preload("../ui/script_tabs.gd")

var _imported_version := -1


func status() -> Dictionary:
	var root := EditorInterface.get_edited_scene_root()
	return {
		"scene": root.scene_file_path if root else "",
		"scenes": Array(EditorInterface.get_open_scenes()).filter(func(path: String) -> bool: return path != ""),
		"unsaved": unsaved(),
		"dialogs": Adapter.open_dialogs(),
		"godot": Engine.get_version_info().string,
		"paused": host.paused,
	}


## See `editorImported` in relay/session.ts. As before any call, the changes on disk have just been taken in.
func imported() -> Variant:
	if Conflicts.paths() or Census.version == _imported_version:
		return null
	Registry.save_ids()
	_imported_version = Census.version
	return OS.get_process_id()


## The scenes, scripts and resources that closing would lose.
func unsaved() -> Array:
	return Array(Adapter.unsaved_scenes()) + ScriptTabs.unsaved() + _edited_resources()


## Quits after the reply. Unsaved work is saved with [param save], dropped with [param discard], or else a fault.
func close(save := false, discard := false) -> Dictionary:
	var saved := await _save_all() if save else []
	if not discard and unsaved():
		var hint := "Save them in the editor." if save else "Close with `save` to keep them, or `discard` to drop them."
		Fault.raise("unsaved-changes", "Closing would lose changes to %s." % ", ".join(unsaved()), hint)
	if not Fault.raised:
		host.get_tree().quit()
	return {"saved": saved, "pid": OS.get_process_id()}


## What a person has changed in the Inspector. With nobody there, only a script can have, and it is not to be kept.
func _edited_resources() -> Array:
	return [] if host.unattended else Edited.vet_all().filter(Edited.differs)


## Returns the files that it saved.
func _save_all() -> Array:
	var scenes := Array(Adapter.unsaved_scenes()).filter(FileAccess.file_exists)
	var resources := _edited_resources()
	for path: String in scenes:
		if not Fault.raised and await Opening.focus(path):
			Saving.save_scene()
	# Saving a scene has saved them all.
	for path: String in _edited_resources():
		if not Fault.raised and Conflicts.allow(path) and Dependencies.allow(path) and Baked.allow_save(path):
			Room.save(path, ResourceSaver.save.bind(load(path), path))
	return scenes + resources
