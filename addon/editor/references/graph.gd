extends RefCounted
## Which file uses which, at one moment. What a file mentions is remembered until it changes.

const Census := preload("../disk/census.gd")
const FileMention := preload("mention.gd")
const MentionIndex := preload("mention_index.gd")
const Paths := preload("../../core/paths.gd")
const TextFile := preload("../disk/text_file.gd")

## Texts that stand in for files, such as a tab's unsaved state.
var drafts: Dictionary[String, String]

var _classes: Dictionary[String, String]
var _class_in: Dictionary[String, String]
var _drafted: Dictionary[String, Array]
var _dependencies: Dictionary[String, PackedStringArray]


func _init(unsaved: Dictionary[String, String] = {}) -> void:
	drafts = unsaved
	for entry in ProjectSettings.get_global_class_list():
		_classes[entry.class] = entry.path
		_class_in[entry.path] = entry.class
	for path in drafts:
		_drafted[path] = FileMention.all_in(path, drafts[path])


static func saved_mentions(path: String) -> Array[FileMention]:
	return MentionIndex.mentions_in(path)


## Every file, and the scenes that have none yet.
func files() -> PackedStringArray:
	var unsaved := drafts.keys().filter(func(path: String) -> bool: return not Census.has(path))
	return Census.files() + PackedStringArray(unsaved)


func mentions(path: String) -> Array[FileMention]:
	var found: Array[FileMention] = _drafted[path] if path in _drafted else saved_mentions(path)
	if Census.has(path + ".import"):
		return found + saved_mentions(path + ".import").filter(func(each: FileMention) -> bool:
			return not each.text.begins_with("res://.godot/")
		)
	return found


## The file that the mention leads to, or "".
func target(mention: FileMention, file: String) -> String:
	if mention.names_class:
		return _classes.get(mention.text, "")
	var path := mention.path_from(file)
	if not _exists(path) and mention.is_relative():
		# A text may be on its way to `load`.
		path = "res://" + mention.text
	return path if _exists(path) else ""


func dependencies(path: String) -> PackedStringArray:
	if path not in _dependencies:
		var found := {}
		for mention in mentions(path):
			found[target(mention, path)] = true
		found.erase("")
		found.erase(path)
		_dependencies[path] = PackedStringArray(found.keys())
	return _dependencies[path]


## The dependencies without which the file cannot load.
func needs(path: String) -> Array:
	var eager := mentions(path).filter(func(each: FileMention) -> bool: return each.is_needed and not each.is_lazy)
	return eager.map(target.bind(path)).filter(func(file: String) -> bool: return file and file != path)


## The file's draft or text, or null if it is binary.
func text_of(path: String) -> Variant:
	return drafts[path] if path in drafts else TextFile.read(path, TextFile.ANY_SIZE)


func users(path: String) -> Array:
	return _with_drafts(MentionIndex.mentioning(_names_of(path))).filter(_uses.bind(path))


## Those of [method users] that are loaded scripts, by their saved text.
func loaded_users(path: String) -> Array:
	return MentionIndex.loaded_scripts_mentioning(_names_of(path)).filter(_uses.bind(path))


## The files that may have to change when [param paths] move, which are [param top] or all that is in it.
func concerned_with(top: String, paths: Array) -> Array:
	var names := MentionIndex.paths_from(top)
	for path: String in paths:
		names.append_array(_names_of(path))
	return _with_drafts(MentionIndex.mentioning(names) + paths.filter(Census.has).filter(Paths.is_content))


## The mentions of files that do not exist. A text that a script merely holds may be a file to come, or a pattern.
func broken(path: String) -> Array[FileMention]:
	var holds_names := path.get_extension() not in ["tscn", "tres", "godot"]
	return mentions(path).filter(func(each: FileMention) -> bool:
		if each.names_class or target(each, path):
			return false
		if each.is_needed or each.text.begins_with("uid://"):
			return not each.text.begins_with("uid://<")
		return not holds_names and not each.is_relative() and each.text.get_extension() != "" and "%" not in each.text
	)


## The ways in which another file can name this one.
func _names_of(path: String) -> Array:
	return [path, ResourceUID.path_to_uid(path), _class_in.get(path, "")]


func _with_drafts(paths: Array) -> Array:
	var all := {}
	for path: String in paths + drafts.keys():
		all[path] = true
	all.sort()
	return all.keys()


func _uses(user: String, path: String) -> bool:
	return path in dependencies(user)


func _exists(path: String) -> bool:
	return Census.has(path) or path in drafts or (path.begins_with("res://") and FileAccess.file_exists(path))
