extends RefCounted
## Where a request may put a file or a folder.

const Census := preload("census.gd")
const Fault := preload("../../core/fault.gd")
const Paths := preload("../../core/paths.gd")


## The path, if a request may put a file or folder there; else "" after raising.
static func of(text: String) -> String:
	var path := Paths.inside(text)
	var parts := Array(path.trim_prefix("res://").split("/"))
	if Fault.raised:
		return ""
	if not parts.all(func(part: String) -> bool: return part.is_valid_filename()):
		var message := '"%s" is not a valid path.' % text
		Fault.raise("invalid-value", message, r'A name cannot be empty or hold : \ ? * " | % < >')
	elif parts.any(func(part: String) -> bool: return part.to_lower() in [".godot", ".git"]) or Census.is_addon(path):
		Fault.raise("permission-denied", "%s is not the project's own to change." % path, "Choose another path.")
	elif not Paths.is_content(path):
		var message := "Godot keeps %s itself." % path
		Fault.raise("permission-denied", message, "Change the file beside it, or its importSettings.")
	return "" if Fault.raised else path
