extends RefCounted
## Adds the in-game runtime to the editor's Play, so that an agent can look at the game.

const Census := preload("disk/census.gd")
const Lifeline := preload("../game/lifeline.gd")

var _lifeline := Lifeline.new()
var _folder: String


func _init(addon_folder: String) -> void:
	_folder = addon_folder.path_join("game")


## Godot's arguments for playing [param scene]. A script that the project starts with `-s` has priority.
func arguments(scene: String, args: PackedStringArray, is_for_agent: bool) -> PackedStringArray:
	var own_args := str(ProjectSettings.get_setting("editor/run/main_run_args")).split(" ") + args
	if "-s" in own_args or "--script" in own_args:
		return args
	_lifeline.offer(is_for_agent)
	var runtime := PackedStringArray(["-s", _folder.path_join("main.gd")])
	if ProjectSettings.get_setting("application/run/main_loop_type") != "SceneTree" or _reads_arguments():
		# Of two scenes, Godot runs the last.
		runtime = ["--scene", _folder.path_join("entry.tscn")]
		var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
		OS.set_environment("GODOT_MCP_SCENE", scene if scene else main_scene)
	# An error would stop the game in the debugger, where only a person can let it go on.
	if is_for_agent:
		runtime.append("--ignore-error-breaks")
	return runtime + args


## As in cli/workspace/game/survey.ts.
func _reads_arguments() -> bool:
	for path in Census.files():
		if path.ends_with(".gd") and not path.begins_with("res://addons/") and FileAccess.file_exists(path):
			if "get_cmdline_args" in FileAccess.get_file_as_string(path):
				return true
	return false
