extends "../link/host.gd"
## The editor as a host: it attaches to the relay once the project is loaded.

const Adapter := preload("ui/adapter.gd")
const CustomTools := preload("custom_tools.gd")
const DiskSync := preload("sync/disk_sync.gd")
const EngineLog := preload("../core/engine_log.gd")
const Fault := preload("../core/fault.gd")
const GamePlay := preload("play.gd")
const Opening := preload("scenes/opening.gd")
const Parking := preload("disk/parking.gd")
const Paths := preload("../core/paths.gd")
const RelayLink := preload("../link/link.gd")
const Presence := preload("presence.gd")
const Recovery := preload("disk/recovery.gd")
const ResourceGuard := preload("scenes/resource_guard.gd")
const SaveGuard := preload("scenes/save_guard.gd")
const Shelf := preload("scenes/shelf.gd")
const Trail := preload("disk/trail.gd")
const UnreadPanels := preload("ui/unread_panels.gd")

## How long after a person's last input the editor's frames are left alone.
const INPUT_MSEC := 500

var plugin: EditorPlugin
var link: RelayLink
var play := GamePlay.new(addon_folder)
var save_guard: SaveGuard
## Whether the CLI started this editor.
var owned := OS.get_environment("GODOT_MCP_OWNED") == "1"

var _log := EngineLog.new()
var _custom_tools := CustomTools.new()
var _headless := DisplayServer.get_name() == "headless"
var _has_recovered := false
## Loaded on first use: an editor without an agent does not need it.
var _transaction: GDScript
var _dock: EditorDock
var _progress_dialog: Control
var _input_msec := -INPUT_MSEC


func _init(editor_plugin: EditorPlugin) -> void:
	plugin = editor_plugin
	save_guard = SaveGuard.new(plugin, is_busy)
	unattended = owned and _headless
	service_folders.push_front("editor/services")
	module_folders.append("editor/modules")
	add_child(_custom_tools)
	if unattended:
		add_child(UnreadPanels.new())


func _enter_tree() -> void:
	_log.install()
	DiskSync.start(plugin, addon_folder)
	Trail.start(_is_serving)
	_has_recovered = Recovery.run()
	Parking.sweep()
	link = RelayLink.new(self)
	link.process_mode = PROCESS_MODE_DISABLED
	link.cause = "The editor is still loading the project."
	add_child(link)
	add_child(Presence.new(self, link, owned))
	if not _headless:
		_progress_dialog = get_tree().root.find_children("*", "ProgressDialog", true, false).pop_back()
		var dock_script: GDScript = load(addon_folder.path_join("editor/dock/dock.gd"))
		_dock = dock_script.new(self, link)
		plugin.add_dock(_dock)


func _exit_tree() -> void:
	_log.uninstall()
	Trail.close()
	ResourceGuard.uninstall()
	Shelf.clear()
	if is_instance_valid(_dock):
		plugin.remove_dock(_dock)
		_dock.queue_free()


## The editor restores its scenes in the frame that ends the first scan, behind a progress dialog.
func _process(_delta: float) -> void:
	if EditorInterface.get_resource_filesystem().is_scanning() or is_busy():
		return
	set_process(false)
	# Godot had read the settings and listed the files before its plugins ran.
	if _has_recovered:
		await DiskSync.reconcile(["res://"])
	if owned:
		_open_main_scene()
	DiskSync.Tabs.meet()
	_custom_tools.follow(func() -> bool: return not _is_serving())
	link.process_mode = PROCESS_MODE_ALWAYS
	link.poll()


func _input(_event: InputEvent) -> void:
	_input_msec = Time.get_ticks_msec()


func identity() -> Dictionary:
	return {"role": "editor", "owned": owned}


func new_edit() -> RefCounted:
	if _transaction == null:
		_transaction = load(addon_folder.path_join("editor/transaction.gd"))
	return _transaction.new(unattended, link.relay_state)


## The editor runs frames inside a save or an import only to draw its progress dialog.
func is_busy() -> bool:
	return _progress_dialog != null and _progress_dialog.visible


func prepare(request: RelayCall) -> void:
	if request.method != "session.status":
		await DiskSync.reconcile(request.changed)
	if request.method.begins_with("offers."):
		_custom_tools.refresh()


func conclude() -> void:
	Trail.close()


func may_wait() -> bool:
	if _headless:
		return true
	# Input to the editor's other windows does not reach `_input`.
	if Input.is_anything_pressed() or Input.get_last_mouse_velocity():
		_input_msec = Time.get_ticks_msec()
	return OS.low_processor_usage_mode and Time.get_ticks_msec() - _input_msec > INPUT_MSEC and not is_busy()


func _is_serving() -> bool:
	return current_call != null or is_busy()


func _open_main_scene() -> void:
	# Godot has tried the last session's scenes, or the main one, and nobody is here to read why one did not open.
	Adapter.dismiss_dialogs()
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
	if main_scene and not EditorInterface.get_edited_scene_root():
		var path := Paths.existing(main_scene)
		# For a scene that lacks a part, the editor would raise a dialog, or open it without that part.
		var whole := Opening.load_whole(path) if path else null
		Fault.take()
		if whole:
			EditorInterface.open_scene_from_path(whole.resource_path)
