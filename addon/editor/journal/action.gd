extends RefCounted
## One entry of an editor's undo history: the steps of one request in one scene.

const McpStep := preload("step.gd")

var name: String
## The scene whose history holds it, or null for the global history.
var scene: Node
var done := true
## Runs if its history drops it while it is done.
var on_lost: Callable

var _steps: Array[McpStep]
var _history: int
## The history's version while this is its newest entry.
var _version: int


## Records steps that have already been made. [param root] must be the current scene, or null.
func _init(action_name: String, root: Node, steps: Array[McpStep]) -> void:
	name = action_name
	scene = root
	_steps = steps
	var manager := EditorInterface.get_editor_undo_redo()
	var context: Object = ProjectSettings
	if root:
		context = root
	_history = manager.get_object_history_id(context)
	manager.create_action(name, UndoRedo.MERGE_DISABLE, context, false, root != null)
	manager.add_do_method(self, &"redo")
	manager.add_undo_method(self, &"undo")
	manager.commit_action(false)
	_version = manager.get_history_undo_redo(_history).get_version()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and done and on_lost.is_valid():
		on_lost.call()


func redo() -> void:
	for step in _steps:
		step.redo()
	done = true


func undo() -> void:
	for at in range(_steps.size() - 1, -1, -1):
		_steps[at].undo()
	done = false


## The files that its steps write or delete.
func paths() -> Array:
	var found := []
	for step in _steps:
		found.append_array(step.files())
	return found


## Why it cannot be undone (or, once undone, redone) now, or "".
func obstacle() -> String:
	var history := EditorInterface.get_editor_undo_redo().get_history_undo_redo(_history)
	if history.get_version() != (_version if done else _version - 1):
		return 'The edit "%s" is in the way.' % history.get_current_action_name()
	# Of several steps on one file, only the one to run first sees the file as it left it.
	var seen := {}
	for at in _steps.size():
		var step := _steps[-1 - at if done else at]
		var files := step.files().map(func(path: String) -> String: return path.trim_suffix(".import"))
		if not files.any(Callable.create(seen, &"has")) and step.obstacle():
			return step.obstacle()
		for file: String in files:
			seen[file] = true
	return ""
