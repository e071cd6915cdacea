extends RefCounted
## Files with data that only the renderer keeps. A headless editor has none, and would save them empty.

const Copies := preload("copies.gd")
const Fault := preload("../../core/fault.gd")


## Whether this editor may save over the file; raises if not.
static func allow_save(path: String) -> bool:
	var held := _class_in(path) if DisplayServer.get_name() == "headless" and FileAccess.file_exists(path) else ""
	if held:
		var message := "%s holds a %s, whose data a headless editor would drop from it." % [path, held]
		Fault.raise("permission-denied", message, "Do this in an editor with a window: godot-cli open")
	return held.is_empty()


static func _class_in(path: String) -> String:
	if path.get_extension() in ["tscn", "tres"]:
		var heading := RegEx.create_from_string(r'\[(?:sub|gd)_resource type="(%s)"' % "|".join(Copies.RENDERER_HELD))
		var found := heading.search(FileAccess.get_file_as_string(path))
		return found.get_string(1) if found else ""
	if ResourceLoader.exists(path):
		var whole := load(path)
		for part in Copies.with_embedded(whole) if whole else [] as Array[Resource]:
			if part.get_class() in Copies.RENDERER_HELD:
				return part.get_class()
	return ""
