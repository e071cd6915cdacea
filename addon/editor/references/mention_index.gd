extends RefCounted
## Which saved files may lead to a path, an id or a class, so that finding a file's users does not cost the project.
##
## It errs towards too many: graph.gd decides. Only the files that have changed are read again.

const Census := preload("../disk/census.gd")
const FileMention := preload("mention.gd")

## For each file: [its revision, its mentions].
static var _parsed: Dictionary[String, Array]
## For each path, id and class name: the files that mention it, as keys.
static var _mentioners: Dictionary[String, Dictionary]
## For each file: what it is listed under there.
static var _names: Dictionary[String, Array]
## The files that have changed since they were listed, as keys.
static var _stale_scripts: Dictionary
static var _stale_others: Dictionary


static func mentions_in(path: String) -> Array[FileMention]:
	if not Census.has(path):
		_parsed.erase(path)
		return []
	# A model can be imported anew, with other textures, and leave its `.import` file as it was.
	var revision := maxi(Census.revision(path), Census.revision(path.trim_suffix(".import")))
	if path not in _parsed or _parsed[path][0] != revision:
		_parsed[path] = [revision, FileMention.all_in(path)]
	return _parsed[path][1]


## The files that mention any of [param names], themselves or in their `.import` file.
static func mentioning(names: Array) -> Array:
	_list_all()
	return _listed_under(names)


## As [method mentioning], among the scripts that are loaded. No other file is read for it.
static func loaded_scripts_mentioning(names: Array) -> Array:
	_take_changes()
	_stale_scripts.keys().filter(ResourceLoader.has_cached).map(_list)
	var is_script := func(path: String) -> bool: return path.ends_with(".gd")
	return _listed_under(names).filter(is_script).filter(ResourceLoader.has_cached)


## The paths that are mentioned and begin like that, whether or not they lead anywhere.
static func paths_from(prefix: String) -> Array:
	_list_all()
	return _mentioners.keys().filter(func(name: String) -> bool: return name.begins_with(prefix))


static func _listed_under(names: Array) -> Array:
	var found := {}
	for name: String in names:
		found.merge(_mentioners.get(name, {}))
	var paths := found.keys()
	paths.sort()
	return paths


static func _take_changes() -> void:
	for path: String in Census.take_changes():
		if path.ends_with(".gd"):
			_stale_scripts[path] = true
		elif not path.ends_with(".uid"):
			_stale_others[path.trim_suffix(".import")] = true


static func _list_all() -> void:
	_take_changes()
	(_stale_scripts.keys() + _stale_others.keys()).map(_list)


static func _list(path: String) -> void:
	_stale_scripts.erase(path)
	_stale_others.erase(path)
	for name: String in _names.get(path, []):
		_mentioners[name].erase(path)
		if _mentioners[name].is_empty():
			_mentioners.erase(name)
	var names := {}
	for mention: FileMention in mentions_in(path) + mentions_in(path + ".import"):
		names[mention.text.get_slice("::", 0)] = true
		if not mention.names_class:
			# An id may come to lead elsewhere, or nowhere, while this file stays as it is.
			names.merge({mention.uid: true, mention.path_from(path): true})
		if mention.is_relative():
			names["res://" + mention.text] = true
	names.erase("")
	_names.erase(path)
	if Census.has(path):
		_names[path] = names.keys()
		for name: String in names:
			_mentioners.get_or_add(name, {})[path] = true
