@tool
extends RefCounted
## One place where a file names another: by path, by `uid://`, or by `class_name`.

const BinaryResource := preload("../disk/binary_resource.gd")
const FileMention := preload("mention.gd")
const TextFile := preload("../disk/text_file.gd")

const _RESOURCES: Array[String] = ["tscn", "tres", "import"]
const _BINARY := BinaryResource.EXTENSIONS
const _C_LIKE: Array[String] = ["cs", "gdshader", "gdshaderinc"]
const _DATA: Array[String] = ["godot", "cfg", "json", "gltf", "gdextension", "dtl", "dch", "fnt"]
## The formats that take a relative path from their own folder.
const _PLACED: Array[String] = ["gltf", "gdextension", "fnt"]
const _QUOTED := r'"((?:[^"\\\n]++|\\.)*+)"' + r"|'((?:[^'\\\n]++|\\.)*+)'"
const _LOADER := r"(\b(?:preload|load|icon|Load(?:<\w+>)?|FileAccess\.\w+)\s*\(\s*|\bextends\s+|#include\s+)?"
## A path within a longer text: quoted there, or in BBCode.
const _EMBEDDED := r'(?<=["\]=])res://[^"\\\[\]\n]++(?=\\*"|\[/|\])' + r"|(?<=')res://[^'\"\\\n]++(?=')"

static var embedded := RegEx.create_from_string(_EMBEDDED)

static var _in_gdscript := RegEx.create_from_string(
	r"#.*|%s(?:%s)|(?<![\w.$%%])(\p{Lu}[\p{L}\w]*)" % [_LOADER, _QUOTED]
)
static var _in_c := RegEx.create_from_string(r"//.*|/\*[\s\S]*?\*/|%s(?:%s)|\b(\p{Lu}\w*)" % [_LOADER, _QUOTED])
static var _in_data := RegEx.create_from_string(r'(?m)^\s*;.*|()"((?:[^"\\\n]++|\\.)*+)"')
static var _in_resource := RegEx.create_from_string(r'(?<=")(?:res|uid)://(?:[^"\\\n]++|\\(?!\\*"))*+|' + _EMBEDDED)
static var _external := RegEx.create_from_string(r'(?m)^\[ext_resource (?=(?:.* uid="(.*?)")?)(?:.* )?path="(.*?)".*')
static var _built_in := RegEx.create_from_string(r'\nscript/source = "((?:[^"\\]++|\\[\s\S])*+)"')
static var _model := RegEx.create_from_string(r'(?m)^type="(?:PackedScene|\w*Mesh\w*)"')
static var _extension := RegEx.create_from_string(r"^[^:\s][^:]*\.[A-Za-z]\w{0,11}$")

## The path, id or class as it is written, and where that starts in the file's text (-1 in a binary file).
var text: String
var offset := -1
## The id beside a resource's path, which Godot tries first.
var uid := ""
## Whether the file loads it, as opposed to merely holding its name.
var is_needed := false
## Whether it is loaded only when the code runs.
var is_lazy := false
## Whether Godot takes it from the project's root if it is relative, as `load` and FileAccess do.
var is_from_root := false
var names_class := false
## Whether it is a relative text that nothing is known to load. It may be the end of any path, or no path at all.
var is_guess := false


## [param content] stands in for the file's text.
static func all_in(path: String, content: Variant = null) -> Array[FileMention]:
	var found: Array[FileMention] = []
	var extension := path.get_extension().to_lower()
	if extension in _BINARY and content == null:
		_find_in_binary(path, found)
	elif extension == "gd" or extension in _RESOURCES + _BINARY + _C_LIKE + _DATA:
		if content == null:
			content = TextFile.read(path) if extension in _DATA else TextFile.skim(path)
		if content and extension in _RESOURCES + _BINARY:
			_find_in_resource(content, found)
			if extension == "import" and _model.search(content):
				_find_in_model(path.get_basename(), found)
		elif content:
			var pattern := _in_gdscript if extension == "gd" else _in_c if extension in _C_LIKE else _in_data
			_find_in_source(content, pattern, extension in _PLACED or path.get_file() == "plugin.cfg", found)
	return found


func is_relative() -> bool:
	return not names_class and "://" not in text


## The `res://` path that it leads to from [param file], whether or not that exists; an unknown id stays as it is.
func path_from(file: String) -> String:
	var id := ResourceUID.text_to_id(uid if uid else text)
	if id != ResourceUID.INVALID_ID and ResourceUID.has_id(id):
		return ResourceUID.get_id_path(id)
	if text.begins_with("uid://"):
		return text
	var base := "res://" if is_from_root else file.get_base_dir()
	return (base.path_join(text) if is_relative() else text).get_slice("::", 0).simplify_path()


static func _make(written: String, at: int, needed: bool) -> FileMention:
	var mention := FileMention.new()
	mention.text = written
	mention.offset = at
	mention.is_needed = needed
	return mention


static func _find_in_binary(path: String, found: Array[FileMention]) -> void:
	var held := BinaryResource.paths_in(path)
	for dependency in BinaryResource.dependencies(path):
		found.append(_make(dependency.get_slice("::", dependency.get_slice_count("::") - 1), -1, true))
		found[-1].uid = dependency.get_slice("::", 0) if dependency.begins_with("uid://") else ""
		held.erase(found[-1].text)
	for written in held:
		found.append(_make(written, -1, false))


## A model's textures, beside it or extracted from it, show in what it was imported as. They are given by id, since
## there is no path that a move could rewrite.
static func _find_in_model(path: String, found: Array[FileMention]) -> void:
	for dependency in BinaryResource.dependencies(path):
		if dependency.begins_with("uid://"):
			found.append(_make(dependency.get_slice("::", 0), -1, false))


static func _find_in_resource(content: String, found: Array[FileMention]) -> void:
	var body := content.find("\n")
	if "[ext_resource " in content:
		var end := content.find("\n", content.rfind("\n[ext_resource ") + 1)
		for line in _external.search_all(content, 0, end):
			found.append(_make(line.get_string(2), line.get_start(2), true))
			found[-1].uid = line.get_string(1)
		body = end
	if body >= 0:
		for literal in _in_resource.search_all(content, body):
			found.append(_make(literal.get_string(), literal.get_start(), false))
	for source in _built_in.search_all(content):
		var inside: Array[FileMention] = []
		_find_in_source(source.get_string(1).c_unescape(), _in_gdscript, false, inside)
		found.append_array(inside.filter(func(mention: FileMention) -> bool: return mention.names_class))


## The pattern's groups are a loader, a text in double or in single quotes, and a name.
static func _find_in_source(content: String, pattern: RegEx, is_placed: bool, found: Array[FileMention]) -> void:
	var names := {}
	for token in pattern.search_all(content):
		var group := 2 if token.get_start(2) >= 0 or token.get_group_count() == 2 else 3
		# An autoload's path starts with a star.
		var written := token.get_string(group).trim_prefix("*")
		if written.begins_with("res://") or written.begins_with("uid://") or _extension.search(written):
			# A path that is only the start of an expression is not the one that gets loaded.
			var is_whole := content.substr(token.get_end(), 8).strip_edges(true, false).left(1) not in ["+", "%", "."]
			var loader := token.get_string(1)
			var is_opened := loader.begins_with("FileAccess")
			var needed := is_whole and not loader.is_empty() and not is_opened
			found.append(_make(written, token.get_end(group) - written.length(), needed))
			found[-1].is_lazy = loader.to_lower().begins_with("load")
			found[-1].is_from_root = is_opened or found[-1].is_lazy
			found[-1].is_guess = not is_placed and loader.is_empty() and found[-1].is_relative()
		elif "res://" in written:
			for path in embedded.search_all(token.get_string(group)):
				found.append(_make(path.get_string(), token.get_start(group) + path.get_start(), false))
		elif token.get_group_count() == 4 and token.get_string(4) and token.get_string(4) not in names:
			names[token.get_string(4)] = true
			found.append(_make(token.get_string(4), token.get_start(4), true))
			found[-1].names_class = true
