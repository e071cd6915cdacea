## The scripts and shaders that are open in the editor. A tab writes its text back over the file at the next save.

static var _shader_list: ItemList
static var _shader_tabs: TabContainer


## The text control of each open script and shader, by path.
static func by_path() -> Dictionary[String, TextEdit]:
	var editor := EditorInterface.get_script_editor()
	var scripts := editor.get_open_scripts()
	var tabs := _shaders_by_path()
	# The editor lists tabs and scripts in the same order, but only the first list includes plain text files.
	for tab in editor.get_open_script_editors():
		if tab.is_class("ScriptTextEditor") and scripts:
			var script: Script = scripts.pop_front()
			tabs[script.resource_path] = tab.get_base_editor()
	return tabs


## The paths of those with edits that exist only in their tab.
static func unsaved() -> Array:
	var tabs := by_path()
	return tabs.keys().filter(func(path: String) -> bool: return _is_edited(tabs[path]))


## Shows the file's text in its tab, or closes the tab of a deleted file. A tab with unsaved edits is left alone.
static func refresh(path: String) -> void:
	var tab: TextEdit = by_path().get(path)
	if tab == null or _is_edited(tab):
		return
	if not FileAccess.file_exists(path):
		EditorInterface.get_file_system_dock().file_removed.emit(path)
		return
	var place := Vector3i(tab.get_caret_line(), tab.get_caret_column(), tab.get_first_visible_line())
	tab.text = FileAccess.get_file_as_string(path)
	tab.tag_saved_version()
	tab.set_caret_line(place.x, false)
	tab.set_caret_column(place.y, false)
	tab.scroll_vertical = place.z


## A tab has no way to say so but an edit.
static func mark_unsaved(path: String) -> void:
	var tab: TextEdit = by_path().get(path)
	if tab:
		tab.begin_complex_operation()
		tab.insert_text(" ", 0, 0)
		tab.remove_text(0, 0, 0, 1)
		tab.end_complex_operation()


static func _is_edited(tab: TextEdit) -> bool:
	return tab.get_version() != tab.get_saved_version()


## The shader editor has no API. Its list has each tab's path as a tooltip.
static func _shaders_by_path() -> Dictionary[String, TextEdit]:
	var tabs: Dictionary[String, TextEdit] = {}
	if not is_instance_valid(_shader_list):
		var dock := EditorInterface.get_base_control().find_child("Shader Editor", true, false)
		if dock == null:
			return tabs
		_shader_list = dock.find_children("*", "ItemList", true, false)[0]
		_shader_tabs = dock.find_children("*", "TabContainer", true, false)[0]
	for index in mini(_shader_list.item_count, _shader_tabs.get_tab_count()):
		var tab := _shader_tabs.get_tab_control(index)
		if tab.is_class("TextShaderEditor"):
			tabs[_shader_list.get_item_tooltip(index)] = tab.find_children("*", "CodeEdit", true, false)[0]
	return tabs
