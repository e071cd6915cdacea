@warning_ignore_start("return_value_discarded", "inferred_declaration")
extends Node
## Starts the runtime as a scene, for a game that `-s` does not suit: Godot shows that option to the game, and runs its
## script in place of the project's main loop.
##
## The game's own scene takes this one's place before any node enters the tree. The autoloads have been made by then.

const GameBoot := preload("boot.gd")
const Launcher := preload("launcher.gd")

var _tree := Engine.get_main_loop() as SceneTree
var _scene: Node
var _boot: GameBoot


func _init() -> void:
	_tree.root.tree_entered.connect(_give_way)
	_boot = GameBoot.new(_tree)
	if OS.has_environment("GODOT_MCP_GAME"):
		Launcher.tell("entered")
	var path := ResourceUID.ensure_path(OS.get_environment("GODOT_MCP_SCENE"))
	var packed := load(path) as PackedScene if path else null
	_scene = packed.instantiate() if packed else null
	if path and _scene == null:
		push_error("Failed loading scene: %s." % path)
		_tree.quit(1)


func _give_way() -> void:
	_tree.root.remove_child(self)
	if _scene:
		_tree.root.add_child(_scene)
	_tree.current_scene = _scene
	queue_free()
