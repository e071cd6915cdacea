extends Logger
## Collects diagnostics: those that the engine reports while files load, and a check's own.

const EngineLog := preload("../core/engine_log.gd")

## Each is {severity, message, file, line, code}.
var list: Array[Dictionary] = []
var count: int:
	get:
		return list.size()
## Gets the blame for what the engine reports without naming a file of the project.
var current_file := ""
var muted := false

var _mutex := Mutex.new()
## The file that was last searched, its lines, and where the last search of it ended.
var _searched := ""
var _lines: Array
var _last := 0


## Adds an error, on a line of [param file] that holds all of [param clues].
func add(code: String, message: String, file: String, clues: Array[String] = []) -> void:
	var line := _line_with(clues, file) if clues and file.get_extension() in ["tscn", "tres", "godot"] else 0
	_append({"severity": "error", "message": message, "file": file, "line": line, "code": code})


func _log_error(
	function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	script_backtraces: Array[ScriptBacktrace]
) -> void:
	var compiling := function == "GDScript::reload"
	if not compiling and (muted or script_backtraces.any(_is_in_project_code)):
		return
	if EngineLog.SAMPLER_NOISE in code:
		return
	# A standard build does not register the uids of C# scripts.
	if code.contains("invalid UID") and code.ends_with(".cs") and not ClassDB.class_exists(&"CSharpScript"):
		return
	var in_project := file.begins_with("res://")
	var warning := error_type == ERROR_TYPE_WARNING
	_append({
		"severity": "warning" if warning else "error",
		"message": rationale if rationale else code,
		"file": file if in_project else current_file,
		"line": line if in_project or error_type == ERROR_TYPE_SHADER else 0,
		"code": code if compiling and warning else "",
	})


## Static initialisers and resources' setters run on load. They fail here for want of autoloads, which says nothing
## about the game.
func _is_in_project_code(backtrace: ScriptBacktrace) -> bool:
	var helpers := (get_script() as Script).resource_path.get_base_dir()
	return not backtrace.is_empty() and not backtrace.get_frame_file(0).begins_with(helpers)


## A file's findings come in the order of its lines, so each search goes on from the last. 0 if no line has them all.
func _line_with(clues: Array[String], file: String) -> int:
	if file != _searched:
		_searched = file
		_lines = FileAccess.get_file_as_string(file).split("\n")
		_last = 0
	var has_all := func(text: String) -> bool: return clues.all(text.contains)
	var at := _lines.find_custom(has_all, _last)
	at = at if at >= 0 else _lines.find_custom(has_all)
	_last = maxi(at, 0)
	return at + 1


func _append(finding: Dictionary) -> void:
	_mutex.lock()
	list.append(finding)
	_mutex.unlock()
