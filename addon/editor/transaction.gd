extends "journal/journal.gd"
## One request in the editor: its changes become one undo entry for each scene, or leave no trace.

const McpAction := preload("journal/action.gd")
const Adapter := preload("ui/adapter.gd")
const DiskSync := preload("sync/disk_sync.gd")
const Inheritance := preload("journal/inheritance.gd")
const Ledger := preload("journal/ledger.gd")
const Opening := preload("scenes/opening.gd")
const Paths := preload("../core/paths.gd")
const Receipt := preload("journal/receipt.gd")
const Recovery := preload("disk/recovery.gd")
const Room := preload("disk/room.gd")
const RootStep := preload("journal/root_step.gd")
const Saving := preload("scenes/saving.gd")
const SceneFiles := preload("journal/scene_files.gd")
const Tabs := preload("scenes/tabs.gd")

## What the relay last said of its tools, agents and policy.
var relay_state: Dictionary

## How much loading of scenes one request may do outside its time budget. The relay waits a minute beyond that.
const _LOADING_MSEC := 40_000

var _excused_msec := 0
var _unattended: bool
var _save: bool
var _label: String
## The scene that the request is about, when that is not the current tab.
var _subject: Node
## The tab to show when the request ends.
var _home := ""
## The new scenes, which get a tab once their files exist.
var _to_open: PackedStringArray
var _receipt := Receipt.new()


func _init(unattended: bool, relay: Dictionary) -> void:
	relay_state = relay
	_unattended = unattended


func begin(options: Dictionary) -> void:
	super(options)
	_save = options.get("save", _unattended)
	_label = options.label
	for path in Conflicts.paths():
		warn(Conflicts.describe(path))
	if options.get("scene"):
		var path := Paths.existing(options.scene)
		if path and (read_only or dry_run):
			_subject = stage.scene(path, true)
		elif path:
			await _visit(path)


## The scene that the request is about, or null.
func subject() -> Node:
	return _subject if is_instance_valid(_subject) else EditorInterface.get_edited_scene_root()


func root() -> Node:
	var scene := subject()
	if scene == null:
		var hint := 'Pass `scene`, or: editor | call OpenScene("res://...") or NewScene("res://main.tscn", "Node2D")'
		Fault.raise("no-scene", "No scene is open.", hint)
	else:
		Conflicts.allow(scene.scene_file_path)
	return scene


## Leaves time that was spent loading scenes out of the budget.
func excuse(msec: int) -> void:
	msec = mini(msec, _LOADING_MSEC - _excused_msec)
	_excused_msec += msec
	deadline_msec += msec


func label_of(item: Variant) -> Variant:
	if stage.named.size() > 1 and is_instance_valid(item) and item is Node:
		return "%s:%s" % [Encode.scene_root(item).scene_file_path, Encode.node_path(item)]
	return item


func heirs(items: Array, members: Array) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var inheritance := Inheritance.new(stage, items) if stage.named.size() > 1 else null
	for member: String in members if inheritance and inheritance.spans_scenes() else []:
		found.append({})
		for item: Variant in items.filter(inheritance.inherits.bind(member)):
			found[-1][item] = true
		if found[-1]:
			warn(
				"%d node(s) inherit %s from another target, and follow it once that is saved." % [
					found[-1].size(), member
				]
			)
	return found


## Whether the file will have the editor's state of it when the request ends.
func will_save(path: String) -> bool:
	return is_changing(path) and (_save or Adapter.open_root(path) == null)


## Makes [param scene], which has no file yet, the subject of the rest of the request.
func start_scene(path: String, scene: Node) -> void:
	_subject = stage.adopt(path, scene, true)
	files.make_folder(path.get_base_dir())
	_to_open.append(path)
	mark_changed(scene)
	created(scene)


## Makes [param new], which is in no scene, the root in place of [param old], whose children it takes. Frees it if the
## scene is in a background tab, which the editor cannot give another root.
func replace_root(old: Node, new: Node) -> void:
	if not stage.holds(old) and old != EditorInterface.get_edited_scene_root():
		Fault.raise(
			"invalid-value", "%s is in a background tab." % old.scene_file_path, "Open it first with OpenScene."
		)
	if not touch(old):
		new.free()
		return
	var swap := RootStep.new(stage, old, new)
	swap.redo()
	steps.add(swap)
	steps.replace_root(old, new)
	for object: Variant in _touched.keys():
		if _touched[object] == old:
			_touched[object] = new
	_touched.erase(old)
	_subject = new if _subject == old else _subject
	created(new)


## Tells the request that a command has chosen the current tab.
func follow_editor() -> void:
	_subject = null
	_home = ""


func command(name: String, work: Callable) -> Variant:
	if not dry_run and touch(null):
		await _commit()
		await _settle()
	var result: Variant = await super(name, work)
	if Fault.raised and commands and commands[-1] == name:
		commands.remove_at(commands.size() - 1)
	elif not dry_run:
		await _commit()
		await _settle()
	return result


## Undoes or redoes a whole request. Returns its name.
func travel(back: bool) -> String:
	_remember_home()
	return await Ledger.travel(back, _scene_changed, _receipt.files)


## Saves the current scene and notes it in the receipt.
func save_scene(path := "") -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if Saving.save_scene(path):
		_receipt.files[scene.scene_file_path] = true
	elif scene.scene_file_path not in Conflicts.paths():
		# A file that was put back after a failed save is not somebody else's change.
		Tabs.saved(scene.scene_file_path)


func finish() -> Dictionary:
	if not read_only:
		_warn_of_sharing()
		if dry_run:
			_check()
			_note_plans()
		if not dry_run and not Fault.raised:
			await _commit()
		_roll_back()
		await _settle()
	var fault := Fault.take()
	(Recovery.take_notices() + Tabs.take_notices()).map(warn)
	var receipt := super()
	if not read_only:
		receipt.merge(_receipt.fields(subject(), dry_run))
	stage.clear()
	if _home and Adapter.open_root(_home):
		await Opening.focus(_home)
	Fault.restore(fault)
	return receipt


## Whatever can fail comes first, so that a failure still finds every step undoable and every history untouched.
func _commit() -> void:
	if steps.all.is_empty():
		return
	_check()
	# Until the end of the frame, a layer would save its erased cells.
	for object: Variant in _touched:
		if is_instance_valid(object) and object is TileMapLayer:
			object.update_internals()
	var entangled := SceneFiles.entangled(steps.scenes.keys(), _save)
	var tabs := steps.scenes.keys().filter(
		func(scene: Node) -> bool: return McpStage.is_tab(scene) and scene not in entangled
	)
	if _save and not tabs.all(_can_save):
		return
	if not Fault.raised:
		_write_files(entangled)
	if Fault.raised:
		return
	var kept := steps.all
	_receipt.files.merge(steps.files(), true)
	_reset()
	_receipt.committed = true
	var actions: Array[McpAction] = []
	for tab: Node in tabs if tabs else [null]:
		var own := kept.filter(
			func(each: McpStep) -> bool: return each.scene == tab or (each.scene == null and actions.is_empty())
		)
		if tab and tab != EditorInterface.get_edited_scene_root():
			tab = await _visit(tab.scene_file_path)
		actions.append(McpAction.new(_label, tab, own))
		_scene_changed(tab)
	Ledger.add(actions)
	await _open_new_scenes()


func _can_save(tab: Node) -> bool:
	return tab.scene_file_path.is_empty() or (Saving.can_save(tab) and Room.allow(tab.scene_file_path))


## What can be told only once all the statements have run.
func _check() -> void:
	for check: Callable in _checks.values():
		if not Fault.raised:
			check.call()
	var replaced := files.replaced_scenes
	for scene in steps.scenes:
		var path := scene.scene_file_path
		if Tabs.is_outdated(path) or path in replaced or (replaced and Tabs.uses(scene, replaced)):
			var message := "This request changes nodes in %s, and also the file of a scene that they come from." % path
			Fault.raise("conflict", message, "Use two requests.")


## Resources, scenes without a tab and the settings have no Ctrl+S of their own, so they are always saved.
func _write_files(entangled: Array) -> void:
	for resource in changed_resources():
		files.save_resource(resource, resource.resource_path)
	for object: Variant in _touched.keys():
		if object is Resource and _touched[object] == null:
			EditorInterface.set_object_edited(object, false)
			record(EditorInterface.set_object_edited.bind(object, false), Callable())
	var scenes := steps.scenes.keys().filter(stage.holds)
	for scene: Node in scenes + entangled:
		_receipt.scenes[scene.scene_file_path] = true
	for tab: Node in [] if _save else entangled:
		var own := steps.in_scene(tab)
		steps.add_global(SceneFiles.keep_in_tab(tab, own))
		# The tab's nodes will be replaced, but not the resources in them.
		for each: McpStep in own:
			if each is SnapshotStep or each is McpSteps.PropertyStep:
				each.scene = null
	if _save:
		scenes += entangled
	if scenes:
		SceneFiles.write(scenes, steps)
	files.save_settings()


func _open_new_scenes() -> void:
	stage.clear()
	for path in _to_open:
		await Opening.focus(path)
		follow_editor()
	_to_open.clear()


func _settle() -> void:
	if steps.all.is_empty() and DiskSync.needs_settling():
		await DiskSync.settle()


func _roll_back() -> void:
	if steps.all.is_empty():
		return
	var fault := Fault.take()
	steps.undo()
	Tabs.drop_plans()
	_reset()
	Fault.restore(fault)


## Makes another tab current until the request ends.
func _visit(path: String) -> Node:
	_remember_home()
	return await Opening.focus(path)


func _remember_home() -> void:
	var shown := EditorInterface.get_edited_scene_root()
	if shown and _home.is_empty():
		_home = shown.scene_file_path


## [param scene] is the current scene, or null.
func _scene_changed(scene: Node) -> void:
	if scene:
		Adapter.refresh_tab()
		_receipt.scenes[scene.scene_file_path] = true
		if _save and scene.scene_file_path:
			save_scene()


## A dry run's receipt says what a real one would have written.
func _note_plans() -> void:
	for scene in steps.scenes:
		_receipt.scenes[scene.scene_file_path] = true
		if _save or stage.holds(scene):
			_receipt.files[scene.scene_file_path] = true
	for resource in changed_resources():
		_receipt.files[resource.resource_path] = true
	_receipt.files.merge(steps.files(), true)
	if files.settings_changed:
		_receipt.files["res://project.godot"] = true


func _warn_of_sharing() -> void:
	if not _sharing.is_empty() and not Fault.raised and subject():
		warn(_sharing.warning(nodes(root())))
