extends RefCounted
## Keeps the editor in step with the disk, whoever changes it.

const Adapter := preload("../ui/adapter.gd")
const Census := preload("../disk/census.gd")
const Conflicts := preload("../disk/conflicts.gd")
const Copies := preload("../scenes/copies.gd")
const Edited := preload("edited.gd")
const RqlEdit := preload("../../rql/edit.gd")
const Imports := preload("imports.gd")
const Paths := preload("../../core/paths.gd")
const Registry := preload("registry.gd")
const ScriptTabs := preload("../ui/script_tabs.gd")
const SettingsFile := preload("settings_file.gd")
const Tabs := preload("../scenes/tabs.gd")
const Trail := preload("../disk/trail.gd")
const Vanishing := preload("../scenes/vanishing.gd")

const SCENES: Array[String] = ["tscn", "scn"]

static var _settling: bool


## Starts following the editor's own saves and imports, which are not news when they show on the disk.
static func start(plugin: EditorPlugin, addon_folder: String) -> void:
	Census.start(addon_folder)
	SettingsFile.start()
	Vanishing.start()
	plugin.scene_saved.connect(_on_scene_saved)
	plugin.resource_saved.connect(_on_resource_saved)
	var files := EditorInterface.get_resource_filesystem()
	if not files.resources_reimported.is_connected(_on_imported):
		files.resources_reimported.connect(_on_imported)
		EditorInterface.get_editor_undo_redo().history_changed.connect(_on_history_changed)
		# `scene_changed` comes a frame late, when the file may have changed again.
		EditorInterface.get_editor_viewport_2d().child_entered_tree.connect(Tabs.meet.unbind(1))


## Takes in what others have changed among [param suspects], which are files and folders.
static func reconcile(suspects: PackedStringArray) -> void:
	var files := EditorInterface.get_resource_filesystem()
	# During a scan, the editor ignores what it is told of files.
	while files.is_scanning() or _settling:
		await Adapter.next_frame()
	var changed := Census.survey(suspects) if suspects else PackedStringArray()
	if changed or Conflicts.paths():
		var waiting := Conflicts.paths().filter(func(path: String) -> bool:
			var may_be_over := not _has_unsaved(path) if Conflicts.is_two_sided(path) else not changed.is_empty()
			return may_be_over and path not in changed
		)
		_follow_moves(changed)
		var problems := refresh((waiting + Array(changed)).filter(_may_take))
		for path in problems:
			if path.get_extension() in ["tres", "res", "godot"]:
				Conflicts.add(path, problems[path])
	if needs_settling():
		await settle()
	if changed and Conflicts.paths().is_empty():
		Adapter.dismiss_reload_dialog()


## Tells the editor of a file that a request wrote or deleted. With [param reload], its loaded copy is read again.
## Returns what is wrong with the file, or "".
static func file_written(path: String, reload: bool) -> String:
	if reload or path == SettingsFile.PATH:
		return "\n".join(files_written([path]).values())
	Census.note(path)
	Tabs.rewritten(path)
	Registry.update([path])
	return ""


static func files_written(paths: Array) -> Dictionary[String, String]:
	paths.map(Census.note)
	return refresh(paths)


## Makes a folder, or removes an empty one. Returns whether that worked.
static func set_folder(path: String, present: bool) -> bool:
	Trail.before_folder(path, present)
	var error := DirAccess.make_dir_absolute(path) if present else DirAccess.remove_absolute(path)
	Census.note_folder(path)
	Registry.update_folder_later(path)
	settle_soon()
	return error == OK


## Reads the files again, or forgets the ones that are gone. Returns what is wrong with each that does not load.
static func refresh(changed: Array) -> Dictionary[String, String]:
	var problems: Dictionary[String, String] = {}
	var sources := {}
	for path: String in changed:
		sources[path if Paths.is_content(path) else path.get_basename()] = true
	var present := sources.keys().filter(FileAccess.file_exists)
	sources.keys().map(Conflicts.remove)
	Tabs.outdate(sources.keys().filter(_is_scene))
	var imported := {}
	for path: String in present:
		imported[path] = FileAccess.file_exists(path + ".import")
	Registry.update(sources.keys())
	var assets := present.filter(Imports.is_asset)
	# Scanning a new folder has imported what is in it.
	var is_due := func(path: String) -> bool: return imported[path] or not Census.has(path + ".import")
	var errors := Imports.run(assets.filter(is_due))
	for path: String in assets.filter(Imports.has_failed):
		problems[path] = errors[0] if errors else "Godot cannot import it."
	var scripts := present.filter(func(path: String) -> bool: return path.get_extension() == "gd")
	scripts.map(Copies.read_again)
	if SettingsFile.PATH in sources:
		var problem := SettingsFile.read_again()
		if problem:
			problems[SettingsFile.PATH] = problem
	if scripts:
		Copies.recompile_users(scripts)
	for path: String in present:
		if path.get_extension() != "gd" and (not Census.has(path + ".import") or Imports.is_scene(path)):
			errors = Copies.read_again(path)
			if errors:
				problems[path] = errors[0]
	ScriptTabs.by_path().keys().filter(Callable.create(sources, &"has")).map(ScriptTabs.refresh)
	return problems


static func needs_settling() -> bool:
	return Tabs.has_plans() or Registry.has_plans()


## For a person's Ctrl+Z, which no request follows up.
static func settle_soon() -> void:
	await Adapter.next_frame()
	if RqlEdit.current == null and needs_settling():
		settle()


## Does what had to wait for the end of a transaction: tabs, and the FileSystem dock's folders.
static func settle() -> void:
	while _settling:
		await Adapter.next_frame()
	_settling = true
	if Tabs.has_plans():
		var problems := await Tabs.settle()
		for path in problems:
			Conflicts.add(path, problems[path])
	Registry.settle()
	_settling = false


## Follows a file to its new path in memory: loaded copies, tabs, instances and its id.
static func moved(parts: Array[Resource], from: String, to: String, scenes: Array) -> void:
	Copies.rename(parts, from, to)
	for root: Node in scenes if _is_scene(to) else []:
		for node: Node in root.find_children("*") + [root]:
			if node.scene_file_path == from:
				node.scene_file_path = to
	EditorInterface.get_file_system_dock().files_moved.emit(from, to)


static func _is_scene(path: String) -> bool:
	return path.get_extension() in SCENES or Imports.is_scene(path)


## A file that turns up elsewhere with its id has been moved, and what is loaded of it must not keep the old path.
static func _follow_moves(changed: PackedStringArray) -> void:
	for path in changed:
		if Paths.is_content(path) and Census.has(path):
			var id := ResourceLoader.get_resource_uid(path)
			var old := ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else path
			if old != path and not FileAccess.file_exists(old):
				moved(Copies.parts_of(old), old, path, Tabs.roots())


## Whether a changed file is news that the editor can take without losing anything.
static func _may_take(path: String) -> bool:
	var source := path.get_basename()
	if path.get_extension() == "uid":
		return Census.has(source) and not ResourceUID.has_id(ResourceLoader.get_resource_uid(source))
	if path.get_extension() == "import":
		return Census.has(source)
	if Adapter.open_root(path) and Tabs.matches_file(path):
		Conflicts.remove(path)
		return false
	if _has_unsaved(path):
		Conflicts.add(path)
		return false
	return true


static func _has_unsaved(path: String) -> bool:
	if path.get_extension() in SCENES:
		var is_marked := path in Adapter.unsaved_scenes()
		return is_marked and not Tabs.matches_file(path) and not Vanishing.is_only_marked(Adapter.open_root(path))
	return ResourceLoader.has_cached(path) and (path in ScriptTabs.unsaved() or Edited.has(path))


## The edited resources are saved right after this signal, with none of their own.
static func _on_scene_saved(path: String) -> void:
	_on_saved(path)
	Tabs.saved(path)
	Vanishing.saved(path)
	Tabs.leave_behind(path)
	for file: String in Edited.vet_all().filter(Edited.has):
		_on_saved.call_deferred(file)


static func _on_history_changed() -> void:
	if RqlEdit.current == null:
		Edited.vet_all()


static func _on_resource_saved(resource: Resource) -> void:
	if not resource.is_built_in():
		_on_saved(resource.resource_path)


static func _on_saved(path: String) -> void:
	Census.note(path)
	Conflicts.remove(path)


static func _on_imported(paths: PackedStringArray) -> void:
	for path in paths:
		Census.note(path)
		Census.note(path + ".import")
