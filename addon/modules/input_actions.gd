extends "../rql/module.gd"
## The input map. Events are text: "Key:Ctrl+S", "PhysicalKey:W", "Mouse:Left", "JoypadButton:A", "JoypadMotion:LeftX-".

const InputText := preload("../rql/values/input_text.gd")
const _Project := preload("project.gd")._Project
const Settings := preload("../rql/members/settings.gd")

const _SECTION := "input/"


## An action of the input map.
class _InputAction:
	extends RqlRow
	var name: String
	## As text, such as "Key:Space".
	var events: Array:
		get:
			return stored().events.filter(is_instance_valid).map(InputText.format)
	var deadzone: float:
		get:
			return stored().deadzone

	func stored() -> Dictionary:
		return {"deadzone": 0.2, "events": []}.merged(ProjectSettings.get_setting(_SECTION + name, {}), true)


## The project's input actions, and the built-in ones that it has changed.
func source_input_actions() -> Array[_InputAction]:
	return _rows(Settings.names(_SECTION).filter(Settings.is_changed))


## The engine's own actions, such as ui_accept.
func member_builtin_actions(_project: _Project) -> Array[_InputAction]:
	return _rows(Settings.names(_SECTION).filter(func(name: String) -> bool: return Settings.default_of(name) != null))


## Adds an action, and yields it. An event is "Key:Ctrl+S", "PhysicalKey:W", "Mouse:Left", "JoypadButton:A" or
## "JoypadMotion:LeftX-".
func call_add_input_action(_project: _Project, name: String, events: Variant = [], deadzone := 0.2) -> _InputAction:
	var action := _row(name)
	if _is_free(name):
		assign_events(action, events)
		assign_deadzone(action, deadzone)
	return action


## Removes an action; a built-in one gets its default events back.
func call_remove_input_action(_project: _Project, name: String) -> void:
	if _find(name):
		Settings.clear(_SECTION + name)


## Adds an event, or a list of them, to an action, and yields the action.
func call_add_input_event(_project: _Project, action: String, event: Variant) -> _InputAction:
	if _find(action):
		call_add_event(_row(action), event)
	return _row(action)


## Takes an event, or a list of them, from an action, and yields the action.
func call_remove_input_event(_project: _Project, action: String, event: Variant) -> _InputAction:
	if _find(action):
		call_remove_event(_row(action), event)
	return _row(action)


## Adds an event, or a list of them.
## @also add_input_event
func call_add_event(action: _InputAction, event: Variant) -> void:
	_store_events(action, action.stored().events + _listed(event))


## Takes an event away, or a list of them.
## @also remove_input_event
func call_remove_event(action: _InputAction, event: Variant) -> void:
	var unwanted := _events(event).map(InputText.format)
	for text: String in unwanted:
		if text not in action.events:
			Fault.raise(
				"no-match", "%s has no event %s." % [action.name, text], "It has: %s." % Words.some(action.events)
			)
	var is_kept := func(each: InputEvent) -> bool: return each and InputText.format(each) not in unwanted
	_store(action, "events", action.stored().events.filter(is_kept))


## Removes the action; a built-in one gets its default events back.
func call_remove(action: _InputAction) -> void:
	call_remove_input_action(null, action.name)


## Replaces the events. One that it already has stays as it is, with its device and its side of the keyboard.
func assign_events(action: _InputAction, events: Variant) -> void:
	var by_text := {}
	for event: InputEvent in action.stored().events.filter(is_instance_valid):
		by_text.get_or_add(InputText.format(event), []).append(event)
	var wanted := []
	for each: Variant in _listed(events):
		wanted.append_array(by_text.get(each, [each]))
	_store_events(action, wanted)


## How far a stick must move, from 0 to 1.
func assign_deadzone(action: _InputAction, deadzone: float) -> void:
	if deadzone < 0.0 or deadzone > 1.0:
		Fault.raise("invalid-value", "A deadzone of %s is out of range." % deadzone, "Give a number from 0 to 1.")
	_store(action, "deadzone", deadzone)


## Renames the action. Scripts that use the old name are not changed.
func assign_name(action: _InputAction, name: String) -> void:
	if name != action.name and _is_free(name):
		edit.set_setting(_SECTION + name, action.stored())
		Settings.clear(_SECTION + action.name)
		action.name = name


func _store(action: _InputAction, key: String, value: Variant) -> void:
	edit.set_setting(_SECTION + action.name, action.stored().merged({key: value}, true))


func _store_events(action: _InputAction, events: Array) -> void:
	var distinct := {}
	for event in _events(events):
		# The text does not tell these apart.
		var details := [event.device, event.get(&"location"), event.get(&"double_click")]
		distinct.get_or_add([InputText.format(event), details], event)
	_store(action, "events", distinct.values())


func _events(given: Variant) -> Array[InputEvent]:
	var events: Array[InputEvent] = []
	for each: Variant in _listed(given):
		var event: InputEvent = (
			InputText.parse(each) if each is String else Convert.to(each, RqlSpec.of_text("InputEvent"))
		)
		if event:
			events.append(event)
	return events


func _listed(given: Variant) -> Array:
	return Array(given) if typeof(given) >= TYPE_ARRAY else [given]


func _find(name: String) -> bool:
	if not ProjectSettings.has_setting(_SECTION + name):
		var known := Settings.names(_SECTION).map(func(setting: String) -> String: return setting.trim_prefix(_SECTION))
		Fault.raise(
			"no-match", 'There is no action "%s".' % name, Words.suggest(name, known, "AddInputAction adds one.")
		)
	return not Fault.raised


func _is_free(name: String) -> bool:
	if name.is_empty() or name != name.strip_escapes().remove_chars('/:=\\"'):
		Fault.raise(
			"invalid-value", '"%s" is not a valid action name.' % name, 'A name cannot be empty or hold / : = \\ "'
		)
	elif ProjectSettings.has_setting(_SECTION + name):
		var hint := 'Add to it with AddInputEvent, or: inputActions | where name == "%s" | set events = [...]' % name
		Fault.raise("invalid-value", 'There is already an action "%s".' % name, hint)
	return not Fault.raised


func _rows(settings: Array[String]) -> Array[_InputAction]:
	var rows: Array[_InputAction] = []
	for setting in settings:
		rows.append(_row(setting.trim_prefix(_SECTION)))
	return rows


func _row(name: String) -> _InputAction:
	var action := _InputAction.new()
	action.name = name
	return action
