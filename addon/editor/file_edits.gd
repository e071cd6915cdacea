extends RefCounted
## A request's changes to files as wholes: what may be written, moved and deleted, and what must change with them.

const Adapter := preload("ui/adapter.gd")
const Census := preload("disk/census.gd")
const Conflicts := preload("disk/conflicts.gd")
const Destination := preload("disk/destination.gd")
const Edited := preload("sync/edited.gd")
const EngineLog := preload("../core/engine_log.gd")
const Fault := preload("../core/fault.gd")
const FileGraph := preload("references/graph.gd")
const FileMention := preload("references/mention.gd")
const Paths := preload("../core/paths.gd")
const SceneText := preload("scenes/scene_text.gd")
const ScriptTabs := preload("ui/script_tabs.gd")
const SettingsFile := preload("sync/settings_file.gd")
const McpTransaction := preload("transaction.gd")
const Words := preload("../core/words.gd")

const _CHECKED: Array[String] = ["gd", "gdshader", "tscn", "tres"]
## Where a stage keeps the text of each unsaved scene, which costs as much as a save.
const _DRAFTS := "drafts"

static var _graph: FileGraph
static var _graph_version: int


## The references between files as the editor has them, with what is unsaved and what the request has changed.
static func graph(transaction: McpTransaction) -> FileGraph:
	var drafts: Dictionary[String, String] = {}
	var scenes: Dictionary = transaction.stage_memo.get_or_add(_DRAFTS, {})
	for root: Node in Array(Adapter.unsaved_scenes()).map(Adapter.open_root) + transaction.steps.scenes.keys():
		if root.scene_file_path and root.scene_file_path not in drafts:
			if root not in scenes:
				scenes[root] = SceneText.of_scene(root)
			drafts[root.scene_file_path] = scenes[root]
	for resource in transaction.changed_resources():
		drafts[resource.resource_path] = SceneText.of(resource, resource.resource_path)
	var tabs := ScriptTabs.by_path()
	for path: String in ScriptTabs.unsaved():
		drafts[path] = tabs[path].text
	if transaction.files.settings_changed:
		drafts[SettingsFile.PATH] = SettingsFile.draft()
	if _graph == null or _graph_version != Census.version or _graph.drafts != drafts:
		_graph = FileGraph.new(drafts)
		_graph_version = Census.version
	return _graph


## Call this when moving or deleting a file that these use, since an unsaved one among them will read otherwise.
static func outdate_drafts(transaction: McpTransaction, users: Array) -> void:
	if users.any(Callable.create(_graph.drafts, &"has")):
		transaction.stage_memo.erase(_DRAFTS)


## As Destination.of, for a path where there is nothing yet. [param hint] is the remedy if there is.
static func vacant(transaction: McpTransaction, text: String, hint: String) -> String:
	var path := Destination.of(text)
	if path and (FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path) or transaction.stage.find(path)):
		Fault.raise("invalid-value", "%s already exists." % path, hint)
	return "" if Fault.raised else path


## Writes a String or bytes, and has the request fail at its end if Godot cannot load the result. By then, files that
## need each other have all been written.
static func write(transaction: McpTransaction, path: String, content: Variant) -> void:
	if Destination.of(path) and is_saved(transaction, path):
		var problem := transaction.files.replace(path, content)
		if path.get_extension() in _CHECKED:
			transaction.check_at_end(path, _check.bind(path))
		elif problem:
			Fault.raise("invalid-value", "Godot cannot use %s." % path, "Check its content.", problem)


## Whether the file is all there is of it, so that replacing it loses nothing; raises if not.
static func is_saved(transaction: McpTransaction, path: String) -> bool:
	if Conflicts.is_two_sided(path):
		Conflicts.allow(path)
	elif path in ScriptTabs.unsaved() or (path.get_extension() in ["tscn", "scn"] and path in Adapter.unsaved_scenes()):
		var message := "%s has unsaved changes in its tab, which this would lose." % path
		Fault.raise("unsaved-changes", message, "Save it first.")
	elif transaction.is_changing(path):
		Fault.raise("conflict", "This request has also changed what is in %s." % path, "Use two requests.")
	elif Edited.differs(path):
		var message := "%s has unsaved changes in the editor, which this would lose." % path
		Fault.raise("unsaved-changes", message, "Saving any scene saves it too: editor | call SaveScene()")
	return not Fault.raised


## Deletes the files, and has the request fail at its end if anything that is left uses one.
static func delete(transaction: McpTransaction, paths: Array, force: bool) -> void:
	var before := graph(transaction)
	for path: String in paths if before.drafts else []:
		outdate_drafts(transaction, before.users(path))
	for path: String in paths:
		if path == SettingsFile.PATH:
			Fault.raise("permission-denied", "project.godot is the project.", "Delete something else.")
		elif Paths.inside(path) and is_saved(transaction, path) and not force:
			var users := _users(transaction, before, path)
			if users:
				var names := _names_of(before, users, path)
				var copy := ResourceLoader.get_cached_ref(path)
				transaction.check_at_end(path, _refuse_if_used.bind(transaction, path, copy, names))
	for path: String in paths:
		if not Fault.raised:
			transaction.files.replace(path, null)


static func _users(transaction: McpTransaction, now: FileGraph, path: String) -> Array:
	var users := now.users(path).duplicate()
	var saved := FileGraph.new()
	for file in now.drafts:
		if file not in users and not transaction.will_save(file) and path in saved.dependencies(file):
			users.append(file)
	return users


## For each user, how it spells the file. Once that is gone, its id and class lead nowhere.
static func _names_of(now: FileGraph, users: Array, path: String) -> Dictionary:
	var names := {}
	for user: String in users:
		for mention: FileMention in now.mentions(user) + FileGraph.saved_mentions(user):
			if now.target(mention, user) == path:
				names.get_or_add(user, [path]).append(mention.text)
	return names


static func _refuse_if_used(transaction: McpTransaction, path: String, copy: Resource, names: Dictionary) -> void:
	# Without its path, the loaded copy would pass for a part of whatever still holds it.
	var retired := copy.resource_path if copy else ""
	if copy:
		copy.set_path_cache(path)
	transaction.stage_memo.erase(_DRAFTS)
	var now := graph(transaction)
	if copy:
		copy.set_path_cache(retired)
	var users := []
	for user: String in names:
		var dangles := func(each: FileMention) -> bool: return each.text in names[user] and not now.target(each, user)
		if now.mentions(user).any(dangles):
			users.append(user)
		elif not transaction.will_save(user) and FileGraph.saved_mentions(user).any(dangles):
			users.append(user + " (until it is saved)")
	if users:
		var hint := "Remove those references first, or pass true as `force` to break them."
		Fault.raise("in-use", "%s is used by %s." % [path, Words.some(users)], hint)


static func _check(path: String) -> void:
	if not FileAccess.file_exists(path):
		return
	var problems := PackedStringArray()
	var loaded := []
	var compile := func() -> void:
		loaded.push_front(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE))
		if loaded[0] is Shader:
			loaded[0].get_shader_uniform_list()
	# The first compilation after a move also tries the script's dependencies at their old paths.
	for entry: EngineLog.Entry in EngineLog.capture(compile) if EngineLog.capture(compile) else []:
		if entry.type == "error" and not entry.message.begins_with("Failed "):
			var place := entry.file if entry.file.begins_with("res://") else path if entry.file.is_empty() else ""
			problems.append("%s:%d: %s" % [place, entry.line, entry.message] if place else entry.message)
	if problems or loaded[0] == null:
		var verb := "load" if path.get_extension().begins_with("t") else "compile"
		Fault.raise("invalid-value", "%s does not %s." % [path, verb], "Fix its text.", "\n".join(problems.slice(0, 5)))
