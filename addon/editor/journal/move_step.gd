extends "step.gd"
## Files moving with their sidecars and loaded copies. Undoing and redoing both move them the other way.

const Census := preload("../disk/census.gd")
const Copies := preload("../scenes/copies.gd")
const DiskSync := preload("../sync/disk_sync.gd")
const Fault := preload("../../core/fault.gd")
const FileStep := preload("file_step.gd")
const Imports := preload("../sync/imports.gd")
const Registry := preload("../sync/registry.gd")
const McpStage := preload("../scenes/stage.gd")
const Tabs := preload("../scenes/tabs.gd")
const Trail := preload("../disk/trail.gd")

## Where each file will go next, by where it is.
var moves: Dictionary[String, String]

var _stage: McpStage


## Making the step moves nothing: [method redo] does.
func _init(destinations: Dictionary[String, String], stage: McpStage) -> void:
	moves = destinations
	_stage = stage


func redo() -> void:
	if obstacle():
		push_warning(obstacle() + " Nothing was moved.")
		return
	var back: Dictionary[String, String] = {}
	for from in moves:
		if not _move(from, moves[from]):
			break
		back[moves[from]] = from
	moves = back
	Registry.update(back.values() + back.keys())
	# An asset's imported form is named after its path.
	Imports.run(back.keys().filter(func(path: String) -> bool: return Census.has(path + ".import")))
	DiskSync.settle_soon()


func undo() -> void:
	redo()


func files() -> Array:
	return moves.keys() + moves.values()


func obstacle() -> String:
	for from in moves:
		if not FileAccess.file_exists(from):
			return "%s is gone." % from
		if FileAccess.file_exists(moves[from]) and from.nocasecmp_to(moves[from]) != 0:
			return "%s exists again." % moves[from]
	return ""


func _move(from: String, to: String) -> bool:
	var parts := Copies.parts_of(from)
	var error := _rename(from, to)
	if error != OK:
		Fault.raise("permission-denied", "%s cannot be moved: %s." % [from, error_string(error)], "Check the disk.")
		return false
	Imports.discard(from)
	for suffix in FileStep.SIDECARS:
		if FileAccess.file_exists(from + suffix):
			_rename(from + suffix, to + suffix)
			[from + suffix, to + suffix].map(Census.note)
	[from, to].map(Census.note)
	DiskSync.moved(parts, from, to, Tabs.roots() + _stage.roots())
	_stage.moved(from, to)
	return true


static func _rename(from: String, to: String) -> Error:
	Trail.before_move(from, to)
	return DirAccess.rename_absolute(from, to)
