extends RefCounted
## Where a replaced file waits until its request can no longer fail.
##
## Godot makes no hard links, so the file is missing between its move here and the arrival of its successor. After a
## kill it comes back from the trail, not from here.

const Places := preload("../../core/places.gd")

const _FOLDER := Places.STATE + "/replaced"
const _PRESENCE := Places.EDITORS + "/%s.json"


## Moves the file away. Returns where to, or "" if it stayed. Without project.godot no editor would start to bring it
## back.
static func park(path: String, number: int) -> String:
	var place := _FOLDER.path_join("%d-%d" % [OS.get_process_id(), number])
	DirAccess.make_dir_absolute(_FOLDER)
	return place if path != "res://project.godot" and DirAccess.rename_absolute(path, place) == OK else ""


## Clears away what killed editors left.
static func sweep() -> void:
	for name in DirAccess.get_files_at(_FOLDER) if DirAccess.dir_exists_absolute(_FOLDER) else PackedStringArray():
		if not FileAccess.file_exists(_PRESENCE % name.get_slice("-", 0)):
			DirAccess.remove_absolute(_FOLDER.path_join(name))
