@warning_ignore_start("unused_private_class_variable", "inferred_declaration")
extends SceneTree
## The main loop of a game that is launched with `-s`. For a project with its own, cli/workspace/game/entrance.ts
## writes the like.

var _boot: RefCounted = preload("boot.gd").new(self)
