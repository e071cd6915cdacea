extends "../editor_module.gd"
## The editor itself: its tabs, its selection and its history.

const DiskSync := preload("../sync/disk_sync.gd")
const EngineLog := preload("../../core/engine_log.gd")
const FileEdits := preload("../file_edits.gd")
const NodeBuilder := preload("../../rql/scene/node_builder.gd")
const Opening := preload("../scenes/opening.gd")
const Origins := preload("../../rql/scene/origins.gd")
const Room := preload("../disk/room.gd")


## The editor.
class _Editor:
	extends RqlRow

	func label() -> Variant:
		return "editor"


## An open tab.
class _Tab:
	extends RqlRow
	var path: String
	## Whether it has changes that are not saved.
	var unsaved: bool


var _the_editor := _Editor.new()


## The editor: call its commands, such as `editor | call SaveScene()`.
func source_editor() -> _Editor:
	return _the_editor


## The selected nodes.
func source_selection() -> Array[Node]:
	return EditorInterface.get_selection().get_selected_nodes().filter(
		func(node: Node) -> bool: return node.is_inside_tree()
	)


## The open tabs.
func source_scenes() -> Array[_Tab]:
	var unsaved := Adapter.unsaved_scenes()
	var tabs: Array[_Tab] = []
	for path in EditorInterface.get_open_scenes():
		tabs.append(_Tab.new())
		tabs[-1].path = path
		tabs[-1].unsaved = path in unsaved
	return tabs


## The path of the current scene, or "".
func member_edited_scene(_editor: _Editor) -> String:
	var root := EditorInterface.get_edited_scene_root()
	return root.scene_file_path if root else ""


## The selected nodes.
func member_selection(_editor: _Editor) -> Array[Node]:
	return source_selection()


## Selects exactly these nodes.
func assign_selection(_editor: _Editor, nodes: Array[Node]) -> void:
	edit.apply(_select.bind(nodes), _select.bind(source_selection()))


## Whether a game that the editor started is running.
func member_is_playing(_editor: _Editor) -> bool:
	return EditorInterface.is_playing_scene()


## The scene of that game, or "".
func member_playing_scene(_editor: _Editor) -> String:
	return EditorInterface.get_playing_scene()


## Such as "4.6.3".
func member_godot_version(_editor: _Editor) -> String:
	return "{major}.{minor}.{patch}".format(Engine.get_version_info())


## The scene's entries that Ctrl+Z would undo, oldest first.
func member_undo_history(_editor: _Editor) -> Array:
	var history := _history()
	return range(history.get_current_action() + 1).map(history.get_action_name) if history else []


## The scene's undone entries, in the order that they would be redone.
func member_redo_history(_editor: _Editor) -> Array:
	var history := _history()
	if history == null:
		return []
	return range(history.get_current_action() + 1, history.get_history_count()).map(history.get_action_name)


## The text of each dialog that waits for a person.
func member_dialogs(_editor: _Editor) -> Array:
	return Adapter.open_dialogs()


## The tab's nodes, with its unsaved changes.
func member_nodes(tab: _Tab) -> Array[Node]:
	var root := transaction.stage.scene(tab.path) if Adapter.open_root(tab.path) else null
	return edit.nodes(root) if root else [] as Array[Node]


## Makes a node of a class or `class_name`, and yields it. Options: name, parent (default: the root), index, script,
## groups, children: [{$type: class or scene, ...options}], and any property.
func call_create_node(_editor: _Editor, type: String, options := {}) -> Node:
	return NodeBuilder.create(type, options, edit.root())


## Adds an instance of a scene, and yields it. The options are those of CreateNode.
func call_instantiate_scene(_editor: _Editor, scene: String, options := {}) -> Node:
	var path := Paths.existing(scene)
	return NodeBuilder.create(path, options, edit.root()) if path else null


## Makes a scene file whose root is a class, or that inherits a scene, and yields its root. It is `root` for the rest
## of the request, and then the current tab. The options are those of CreateNode.
func call_new_scene(_editor: _Editor, path: String, class_or_base := "Node", options := {}) -> Node:
	path = _new_scene_path(path)
	var root: Node = null
	var inherits := "://" in class_or_base and class_or_base.get_extension() not in ["gd", "cs"]
	Origins.note_new_scene(path, class_or_base if inherits else "")
	if path and inherits:
		root = _inherit(class_or_base)
	elif path:
		root = NodeBuilder.make(class_or_base)
	if root:
		root.name = path.get_file().get_basename().to_pascal_case().validate_node_name()
		transaction.start_scene(path, root)
		for key: String in ["name", "script"]:
			if key in options:
				Writer.assign(root, key, options[key])
		NodeBuilder.configure(root, options)
	return root


## Makes a scene the current tab.
func command_open_scene(_editor: _Editor, path: String) -> void:
	path = Paths.existing(path)
	if path and await Opening.focus(path):
		transaction.follow_editor()


## Saves the current scene, or with a path, saves it as that new file.
## @also save
func command_save_scene(_editor: _Editor, path := "") -> void:
	var root := edit.root()
	if root and path and Paths.inside(path) != root.scene_file_path:
		path = _new_scene_path(path)
		if path:
			DirAccess.make_dir_recursive_absolute(path.get_base_dir())
			transaction.save_scene(path)
	elif root:
		transaction.save_scene()


## Saves every tab that has changes.
func command_save_all_scenes(_editor: _Editor) -> void:
	for path in Adapter.unsaved_scenes():
		if path:
			await _in_tab(path, transaction.save_scene)


## Reads a scene from its file again. It refuses to drop unsaved changes unless told to discard them.
func command_reload_scene(_editor: _Editor, path := "", discard := false) -> void:
	path = _tab_to_drop(path, discard)
	if path and Opening.loads_whole(path):
		DiskSync.refresh([path])


## Closes a tab. It refuses to drop unsaved changes unless told to discard them.
func command_close_scene(_editor: _Editor, path := "", discard := false) -> void:
	path = _tab_to_drop(path, discard)
	if path:
		await _in_tab(path, Opening.close.bind(path))


## Undoes the newest request whole, in every scene and file, unless a later edit is in the way. Yields its name.
func command_undo(_editor: _Editor) -> String:
	return await transaction.travel(true)


## Redoes what Undo undid. Yields its name.
func command_redo(_editor: _Editor) -> String:
	return await transaction.travel(false)


## Presses Play for the person to watch: a scene, or the main one. To drive a game, use game-run.
## @executes
func command_play_scene(_editor: _Editor, path := "") -> void:
	var scene: String = path if path else ProjectSettings.get_setting("application/run/main_scene")
	if scene.is_empty():
		Fault.raise(
			"no-match", "The project has no main scene.", 'Name a scene, or: project | set mainScene = "res://..."'
		)
	elif Paths.existing(scene) and Array(
		EditorInterface.get_open_scenes()
	).filter(FileAccess.file_exists).all(Room.allow):
		# Play saves the open scenes first, and a headless editor logs an error for each thumbnail.
		var errors := EngineLog.quietly(EditorInterface.play_custom_scene.bind(Paths.existing(scene)))
		if not EditorInterface.is_playing_scene():
			Fault.raise("call-threw", "Godot did not start the game.", "Look at editor.dialogs.", "\n".join(errors))


## Stops the game that the editor is playing.
func command_stop_scene(_editor: _Editor) -> void:
	EditorInterface.stop_playing_scene()


## Makes the tab current.
func command_open(tab: _Tab) -> void:
	await command_open_scene(null, tab.path)


## Saves the tab's scene.
func command_save(tab: _Tab) -> void:
	await _in_tab(tab.path, transaction.save_scene)


## Closes the tab. It refuses to drop unsaved changes unless told to discard them.
func command_close(tab: _Tab, discard := false) -> void:
	await command_close_scene(null, tab.path, discard)


## That of the request's scene, or null if it has no tab.
func _history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	var root := transaction.subject()
	if root and root != EditorInterface.get_edited_scene_root():
		return DiskSync.Tabs.history_of(root)
	return manager.get_history_undo_redo(manager.get_object_history_id(root) if root else manager.GLOBAL_HISTORY)


func _select(nodes: Array) -> void:
	EditorInterface.get_selection().clear()
	for node: Variant in nodes:
		if is_instance_valid(node) and node.is_inside_tree():
			EditorInterface.get_selection().add_node(node)


## Does the work with a tab current, then returns to the one before.
func _in_tab(path: String, work: Callable) -> void:
	var before := member_edited_scene(null)
	if await Opening.focus(path):
		await work.call()
	if before and Adapter.open_root(before):
		await Opening.focus(before)


func _tab_to_drop(path: String, discard: bool) -> String:
	path = Paths.inside(path) if path else edit.root().scene_file_path if edit.root() else ""
	if Fault.raised:
		return ""
	if Adapter.open_root(path) == null:
		Fault.raise("no-match", "%s is not open." % path, "The source `scenes` lists the tabs.")
	elif path in Adapter.unsaved_scenes() and not discard:
		Fault.raise("unsaved-changes", "%s has unsaved changes." % path, "Save it first, or pass true as `discard`.")
	return "" if Fault.raised else path


func _new_scene_path(text: String) -> String:
	var hint := 'Open it with OpenScene; root | call ChangeType("Node2D") changes its class.'
	var path := FileEdits.vacant(transaction, text, hint + " Or call DeleteResource in an earlier request.")
	var usage := 'Write NewScene("res://level.tscn", "Node2D")'
	return path if expect(path.get_extension() in DiskSync.SCENES, "%s is not a scene's path." % path, usage) else ""


## No API makes an inherited scene outside a tab, but a packed scene's own data can name a base.
func _inherit(base_path: String) -> Node:
	var base: PackedScene = Convert.to(base_path, RqlSpec.of_text("PackedScene", &"base"))
	if base == null:
		return null
	var inherited := PackedScene.new()
	const NO_PARENT := -1
	const FROM_BASE := 0x7FFFFFFF
	inherited._bundled = inherited._bundled.merged({
		"names": PackedStringArray(["Root"]), "variants": [base], "base_scene": 0, "node_count": 1,
		"nodes": PackedInt32Array([NO_PARENT, NO_PARENT, FROM_BASE, 0, -1, 0, 0]),
	}, true)
	return inherited.instantiate(PackedScene.GEN_EDIT_STATE_MAIN)
