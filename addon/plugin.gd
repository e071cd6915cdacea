@tool
extends EditorPlugin
## Wires the addon into the editor. It preloads nothing, so that an older Godot can parse it and say what is wrong.

const OLDEST_GODOT := 0x040600
## Command lines that use the editor as a batch tool.
const BATCH_FLAGS: Array[String] = [
	"--import", "--export-release", "--export-debug", "--export-pack", "--export-patch", "--doctool", "--script", "-s"
]

var _host: Node
var _export_filter: EditorExportPlugin


func _enter_tree() -> void:
	var godot := Engine.get_version_info()
	if godot.hex < OLDEST_GODOT:
		push_error("Godot MCP needs Godot 4.6 or later, and this is %s. It stays off." % godot.string)
		return
	_export_filter = _part("editor/export_filter.gd").new()
	add_export_plugin(_export_filter)
	if not _is_batch_run():
		_host = _part("editor/editor_host.gd").new(self)
		add_child(_host)
	elif DisplayServer.get_name() == "headless":
		# An import or an export opens the scenes that were last open, too.
		add_child(_part("editor/ui/unread_panels.gd").new())


func _exit_tree() -> void:
	if _export_filter:
		remove_export_plugin(_export_filter)
	if _host:
		_host.free()


## The editor calls this before it saves a scene.
func _apply_changes() -> void:
	if _host:
		_host.get(&"save_guard").prepare()


func _run_scene(scene: String, args: PackedStringArray) -> PackedStringArray:
	return _host.get(&"play").arguments(scene, args, _host.get(&"current_call") != null) if _host else args


func _part(path: String) -> GDScript:
	return load((get_script() as Script).resource_path.get_base_dir().path_join(path))


func _is_batch_run() -> bool:
	return OS.get_environment("GODOT_MCP_DISABLED") == "1" or BATCH_FLAGS.any(OS.get_cmdline_args().has)
