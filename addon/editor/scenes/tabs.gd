extends RefCounted
## Brings scene tabs up to date with their files. That frees their nodes and clears their history, so it is only
## planned while a request may still fail, and done by [method settle].

const Adapter := preload("../ui/adapter.gd")
const EngineLog := preload("../../core/engine_log.gd")
const Fault := preload("../../core/fault.gd")
const InstanceUniforms := preload("../../core/instance_uniforms.gd")
const Opening := preload("opening.gd")
const StrayWires := preload("stray_wires.gd")

## By a tab's path: null to follow its file, or the {scene, unsaved} to rebuild it from.
static var _plans: Dictionary[String, Variant]
## The tabs whose file was rewritten to say what they already show.
static var _rewritten: Dictionary[String, bool]
## The scene files that were rewritten to say what their loaded copies do, which still bear the old file's time.
static var _restamp: Dictionary[String, bool]
## The ids of the roots that instance a scene which the editor has saved since. It would rebuild them on a switch.
static var _behind: Dictionary[int, bool]
## By the id of a tab's root: the MD5 of the file that it was loaded from or saved to.
static var _digests: Dictionary[int, String]
## By the same id. The editor names a scene's history only while that scene is current.
static var _histories: Dictionary[int, int]
## The tabs that have lost their undo history since a receipt last said so.
static var _forgetful: Dictionary[String, bool]


static func roots() -> Array:
	return EditorInterface.get_open_scene_roots().filter(func(root: Node) -> bool: return root and root.scene_file_path)


## Notes which version of its file each new tab shows.
static func meet() -> void:
	var current := EditorInterface.get_edited_scene_root()
	if current:
		_histories[current.get_instance_id()] = EditorInterface.get_editor_undo_redo().get_object_history_id(current)
	for root: Node in roots():
		if root.get_instance_id() not in _digests:
			saved(root.scene_file_path)
			InstanceUniforms.reveal(root)
			StrayWires.reconnect(root)


## The tab's undo history, or null if it has not been current since the addon started.
static func history_of(root: Node) -> UndoRedo:
	var id: int = _histories.get(root.get_instance_id(), 0)
	return EditorInterface.get_editor_undo_redo().get_history_undo_redo(id) if id else null


static func saved(path: String) -> void:
	var root := Adapter.open_root(path)
	if root:
		_digests[root.get_instance_id()] = FileAccess.get_md5(path)


## Whether the file is the one that its tab was loaded from or saved to.
static func matches_file(path: String) -> bool:
	return _digests.get(Adapter.open_root(path).get_instance_id(), "?") == FileAccess.get_md5(path)


## Call this when scenes' files have changed and before their loaded copies do: an instance is stored as its difference
## from that copy.
static func outdate(paths: Array) -> void:
	for root: Node in roots() if paths else []:
		if root.scene_file_path in paths:
			_plans[root.scene_file_path] = null
		elif root.scene_file_path not in _plans and uses(root, paths):
			_plan_update(root)


## Call this when a scene's file has been written from the editor's own state of it.
static func leave_behind(path: String) -> void:
	for root: Node in roots():
		if root != EditorInterface.get_edited_scene_root() and uses(root, [path]):
			_behind[root.get_instance_id()] = true


static func rebuild(path: String, scene: PackedScene, unsaved: bool) -> void:
	_plans[path] = {"scene": scene, "unsaved": unsaved}


static func rewritten(path: String) -> void:
	if path.get_extension() in ["tscn", "scn"]:
		leave_behind(path)
		_restamp[path] = true
	if Adapter.open_root(path):
		_rewritten[path] = true
		saved(path)


static func is_outdated(path: String) -> bool:
	return path in _plans


static func has_plans() -> bool:
	return not (_plans.is_empty() and _rewritten.is_empty() and _behind.is_empty() and _restamp.is_empty())


## After a rollback, the tabs are right as they are.
static func drop_plans() -> void:
	_plans.clear()
	_rewritten.clear()
	_behind.clear()
	_restamp.clear()


static func pack(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	InstanceUniforms.reveal(root)
	scene.pack(root)
	return scene


## Whether the scene instances or inherits one of these, at any depth.
static func uses(root: Node, paths: Array) -> bool:
	var seen := {}
	for node in root.find_children("", "Node"):
		seen[node.scene_file_path] = true
	seen.erase("")
	var pending := seen.keys() + [root.scene_file_path]
	while pending:
		var base := base_of(pending.pop_back())
		if base and base not in seen:
			seen[base] = true
			pending.append(base)
	return paths.any(Callable.create(seen, &"has"))


## The scene that this one inherits, or "".
static func base_of(path: String) -> String:
	var scene := ResourceLoader.get_cached_ref(path) as PackedScene
	if scene == null and path.ends_with(".tscn") and FileAccess.file_exists(path):
		var file := FileAccess.open(path, FileAccess.READ)
		var line := ""
		while not line.begins_with("[node ") and not file.eof_reached():
			line = file.get_line()
		if " instance=" not in line:
			return ""
	if scene == null and ResourceLoader.exists(path):
		scene = load(path) as PackedScene
	var base := scene.get_state().get_base_scene_state() if scene else null
	return base.get_path() if base else ""


## Updates the tabs that are out of date. Returns, for each that no longer loads whole, why not.
static func settle() -> Dictionary[String, String]:
	var problems: Dictionary[String, String] = {}
	var earlier := Fault.take()
	var shown := EditorInterface.get_edited_scene_root()
	var home := shown.scene_file_path if shown else ""
	for root: Node in roots():
		if root.get_instance_id() in _behind and root.scene_file_path not in _plans:
			_plan_update(root)
	for path: String in _restamp.keys().filter(FileAccess.file_exists):
		EngineLog.quietly(_load_again.bind(path))
	var plans := _plans.duplicate()
	var paths := plans.merged(_rewritten).keys()
	drop_plans()
	for path: String in paths:
		if Adapter.open_root(path) == null:
			continue
		var history := history_of(Adapter.open_root(path))
		var had_history := history != null and history.get_history_count() > 0
		var old := Adapter.open_root(path).get_instance_id()
		if plans.get(path) or path not in plans:
			await _show(path, plans.get(path, {}))
		elif not FileAccess.file_exists(path):
			await Opening.close(path)
		elif Opening.loads_whole(path):
			await Opening.read_again(path)
		if had_history and Adapter.open_root(path) and Adapter.open_root(path).get_instance_id() != old:
			_forgetful[path] = true
		if Fault.raised:
			var fault := Fault.take()
			problems[path] = ("%s %s" % [fault.message, fault.detail.get_slice("\n", 0)]).strip_edges()
	if home and Adapter.open_root(home):
		await Opening.focus(home)
	meet()
	Fault.take()
	Fault.restore(earlier)
	return problems


## A sentence for each tab that has lost its undo history since the last time that this was asked.
static func take_notices() -> Array:
	var paths := _forgetful.keys()
	_forgetful.clear()
	return paths.map(func(path: String) -> String:
		return "The tab of %s was rebuilt from a changed file, so its earlier edits can no longer be undone." % path
	)


## The editor rebuilds a tab, without its history, on every switch to it while the loaded copy of a scene in it is older
## than the file. Loading also tells it which ids the file gives to resources that have moved.
static func _load_again(path: String) -> void:
	# The copy shares its resources with the scene's tab.
	if ResourceLoader.has_cached(path) and path not in Adapter.unsaved_scenes():
		var scene := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE) as PackedScene
		# Until it makes another instance, those that exist would be saved with all their properties as overrides.
		var instance := scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE) if scene else null
		if instance:
			instance.free()
	elif Adapter.open_root(path):
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


static func _plan_update(root: Node) -> void:
	var path := root.scene_file_path
	if path in Adapter.unsaved_scenes() or not matches_file(path):
		rebuild(path, pack(root), true)
	else:
		_plans[path] = null


static func _show(path: String, plan: Dictionary) -> void:
	var old := await Opening.focus(path)
	if old == null:
		return
	var digest: String = _digests.get(old.get_instance_id(), "")
	var root: Node = plan.scene.instantiate(PackedScene.GEN_EDIT_STATE_MAIN) if plan else old
	if root:
		root.scene_file_path = path
		Adapter.replace_root(root, plan.get("unsaved", false))
		_digests[root.get_instance_id()] = digest
