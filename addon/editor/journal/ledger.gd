extends RefCounted
## The requests in the editor's undo histories, so that one can be undone whole, across scenes.

const McpAction := preload("action.gd")
const Adapter := preload("../ui/adapter.gd")
const Fault := preload("../../core/fault.gd")
const Opening := preload("../scenes/opening.gd")

const _REMEMBERED := 1000

## Oldest first.
static var _requests: Array[_Request]


class _Request:
	extends RefCounted
	var name: String
	## Weak references: the histories own the actions.
	var actions: Array
	## Whether a history was cleared while one of them was done.
	var is_lost := false


static func add(actions: Array[McpAction]) -> void:
	var request := _Request.new()
	request.name = actions[0].name
	request.actions = actions.map(weakref)
	for action in actions:
		action.on_lost = func() -> void: request.is_lost = true
	_requests.append(request)
	if _requests.size() > _REMEMBERED:
		_requests.pop_front()


## Undoes the newest request, or redoes the oldest undone one. With no such request it is a plain Ctrl+Z or Ctrl+Y.
## Calls [param changed] with each scene that changes, while that scene is current. Returns the action's name.
## [param written] gets each file that the steps wrote or deleted, and whether it is there now.
static func travel(back: bool, changed: Callable, written: Dictionary) -> String:
	var actions := _next(back)
	if Fault.raised:
		return ""
	if actions.is_empty():
		return _travel_in_scene(back, changed)
	var verb := "undone" if back else "redone"
	for action in actions:
		if action.obstacle():
			Fault.raise(
				"conflict", '"%s" cannot be %s. %s' % [action.name, verb, action.obstacle()], "Write the change back."
			)
			return ""
	if back:
		actions.reverse()
	for action in actions:
		if action.scene and not await Opening.focus(action.scene.scene_file_path):
			return ""
		Adapter.history_command(&"ui_undo" if back else &"ui_redo")
		if action.done == back:
			# The editor chose a newer entry of another history, whose time only it can see.
			Adapter.history_command(&"ui_redo" if back else &"ui_undo")
			Fault.raise(
				"conflict",
				'"%s" cannot be %s: a later edit is in the way.' % [action.name, verb],
				"Write the change back."
			)
			return ""
		for path: String in action.paths():
			written[path] = FileAccess.file_exists(path)
		changed.call(action.scene)
	return actions[0].name


static func _next(back: bool) -> Array[McpAction]:
	var actions: Array[McpAction] = []
	for at in _requests.size():
		var request := _requests[-1 - at if back else at]
		if back and request.is_lost:
			var last := _requests.size() - 1 - at
			while last >= 0 and _requests[last].is_lost:
				_requests.remove_at(last)
				last -= 1
			var message := '"%s" cannot be undone: a tab has since been closed or rebuilt, and its history with it.'
			Fault.raise("conflict", message % request.name, "Write the change back. Another Undo goes on before it.")
			break
		for held: WeakRef in request.actions:
			var action: McpAction = held.get_ref()
			if action and action.done == back:
				actions.append(action)
		if actions:
			break
	return actions


static func _travel_in_scene(back: bool, changed: Callable) -> String:
	var manager := EditorInterface.get_editor_undo_redo()
	var root := EditorInterface.get_edited_scene_root()
	var history := manager.get_history_undo_redo(
		manager.get_object_history_id(root) if root else manager.GLOBAL_HISTORY
	)
	if not (history.has_undo() if back else history.has_redo()):
		Fault.raise("no-match", "There is nothing to %s." % ("undo" if back else "redo"), "See editor.undoHistory.")
		return ""
	var name := history.get_action_name(history.get_current_action() + (0 if back else 1))
	Adapter.history_command(&"ui_undo" if back else &"ui_redo")
	changed.call(root)
	return name
