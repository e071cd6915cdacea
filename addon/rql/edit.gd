extends RefCounted
## The changes of one request. Every write by RQL or by a module goes through here.
##
## This base class is how a running game behaves: changes are immediate and final. The editor's transaction
## (editor/transaction.gd) overrides it to make them undoable, and to refuse what a save would lose.

const RqlEdit := preload("edit.gd")
const Encode := preload("values/encode.gd")
const Fault := preload("../core/fault.gd")
const RqlSpec := preload("values/spec.gd")

## A key that [member stage_memo] has from the start of a stage that writes.
const WRITTEN := &"written"

## The request being served.
static var current: RqlEdit

var read_only := true
var dry_run := false
## False under the no-code-execution policy.
var may_run_code := true
var max_targets := 0
## When the time budget ends, in [method Time.get_ticks_msec].
var deadline_msec := 0
## True while a project's script method runs at the query's own request, so that its errors are the query's.
var calling_script := false
var warnings: PackedStringArray
## The commands that ran, or that a dry run skipped.
var commands: PackedStringArray
## Where a module keeps what it works out once for all the items of a stage. A stage that writes empties it
## as it starts, and so do the end of a statement and a game's frames.
var stage_memo := {}
## Where a module keeps what lasts for the whole request.
var request_memo := {}

var _targets := {}
var _target_count := 0
var _fresh := {}


## Assigning a static variable from another script would flag this script as edited, and the editor's next save
## would then rewrite it and reload it while it runs.
static func serve(edit: RqlEdit) -> void:
	current = edit
	Encode.forget_departures()


## Starts the request. [param options] is a `RunOptions` of rql/program.ts.
func begin(options: Dictionary) -> void:
	read_only = options.readOnly
	dry_run = options.dryRun
	may_run_code = options.mayRunCode
	max_targets = options.maxTargets
	deadline_msec = Time.get_ticks_msec() + int(options.budgetMs)


## The root of the scene that the request is about. Raises and returns null if there is none.
func root() -> Node:
	var tree := Engine.get_main_loop() as SceneTree
	return tree.current_scene if tree.current_scene else tree.root


## [param top] and the nodes below it in tree order. Those of another class, or another name, may be left out.
func nodes(top: Node, type := "", _name := "") -> Array[Node]:
	var found: Array[Node] = []
	var pending: Array[Node] = [top]
	var takes_all := not ClassDB.class_exists(type)
	while pending:
		var node: Node = pending.pop_back()
		if takes_all or node.is_class(type):
			found.append(node)
		if node.get_child_count() > 0:
			var children := node.get_children()
			children.reverse()
			pending.append_array(children)
	return found


## The first [param count] of [method nodes], at a cost that does not grow with the scene.
func first_nodes(top: Node, count: int) -> Array[Node]:
	var found: Array[Node] = [top]
	for index in top.get_child_count():
		if found.size() >= count:
			break
		var child := top.get_child(index)
		if child.owner or not is_undoable():
			found.append_array(first_nodes(child, count - found.size()))
	return found


func is_undoable() -> bool:
	return false


## Declares that the object is about to change. Returns false after raising if it may not.
func touch(object: Object) -> bool:
	if read_only and object not in _fresh:
		Fault.raise("permission-denied", "rql-query cannot change anything.", "Send this to rql-mutate.")
	return not Fault.raised


## Runs [param change], and keeps [param inverse] to undo it. Call [method touch] first, unless both are methods of
## the object that changes.
func apply(change: Callable, inverse: Callable) -> void:
	var object := change.get_object()
	if touch(object if object is Node or (object is Resource and object is not Script) else null):
		change.call()
		record(change, inverse)


## Keeps how to redo and undo a change that has been made.
func record(_redo: Callable, _undo: Callable) -> void:
	pass


## Call this before changing the object in any way that shows in its stored properties; undo restores those, and
## those of the resources embedded in it. Returns false after raising if it may not change.
func snapshot(object: Object) -> bool:
	return touch(object)


## Writes a value that already has the property's type.
func put(object: Object, property: RqlSpec, value: Variant) -> void:
	if touch(object):
		object.set(property.name, value)


## Has the object count as changed, and so be saved, although there is nothing to undo.
func mark_changed(_object: Object) -> void:
	pass


## Declares an object that this request made, whose earlier states need no undoing.
func created(object: Object) -> void:
	_fresh[object] = true


## Declares that [param part], such as a TileData, is stored inside [param whole].
func belongs(_part: Object, _whole: Object) -> void:
	pass


## Declares that a write reaches [param resource] through [param user], while others may use it too.
func reached(_resource: Resource, _user: Object, _member: String) -> void:
	pass


## Adds a node, and any children it has, so that the scene saves them.
func add_node(parent: Node, node: Node, index := -1) -> void:
	if touch(parent):
		parent.add_child(node)
		parent.move_child(node, index)


func move_node(node: Node, parent: Node, index := -1) -> void:
	if touch(node):
		if node.get_parent() != parent:
			node.reparent(parent, false)
		parent.move_child(node, index)


func remove_node(node: Node) -> void:
	if touch(node) and node.get_parent():
		Encode.note_departure(node)
		node.get_parent().remove_child(node)
		node.queue_free()


## Whether the node is still in a scene.
func holds(node: Node) -> bool:
	return node.is_inside_tree()


## Whether the node may be renamed, moved or removed; raises if not.
func may_restructure(node: Node, _verb: String) -> bool:
	return touch(node)


## Runs [param work], which cannot be rolled back and may `await`. It ends the transaction before it.
func command(name: String, work: Callable) -> Variant:
	if not touch(null):
		return null
	commands.append(name)
	return null if dry_run else await work.call()


## Replaces or creates a file of the project, from a String or a PackedByteArray; null deletes it.
func write_file(_path: String, _content: Variant) -> void:
	_editor_only("Files")


## Makes a folder of the project, and those above it.
func make_folder(_path: String) -> void:
	_editor_only("Files")


## Changes a project setting; null clears it.
func set_setting(_name: String, _value: Variant) -> void:
	_editor_only("Settings")


## Has [param check] run, and perhaps raise, before the changes are kept. It replaces an earlier one with that key.
func check_at_end(_key: String, _check: Callable) -> void:
	pass


## Runs exactly that many physics frames.
func step(_frames: int) -> void:
	Fault.raise("permission-denied", "Only a game can step or wait.", "Start one with game-run, and use game-play.")


## Ends the request: keeps its changes, or undoes them if a fault is raised or it is a dry run. Returns the receipt.
func finish() -> Dictionary:
	return {"warnings": warnings, "commands": commands}


## What stands for the item in a receipt.
func label_of(item: Variant) -> Variant:
	return item


## For each of these members, the items (as keys) that a `set` leaves alone, since they inherit it from another item.
func heirs(_items: Array, _members: Array) -> Array[Dictionary]:
	return []


## Counts [param items] towards `max_targets` before a stage changes them. Returns false after raising.
func aim(items: Array) -> bool:
	if read_only:
		return true
	stage_memo.clear()
	stage_memo[WRITTEN] = true
	for item: Variant in items:
		if typeof(item) != TYPE_OBJECT:
			_target_count += 1
		elif item not in _targets and item not in _fresh:
			_targets[item] = true
			_target_count += 1
	if _target_count > max_targets:
		var message := "This would change %d targets, more than max_targets (%d)." % [_target_count, max_targets]
		Fault.raise("mutation-limit", message, "Narrow it with `where`, or pass max_targets: %d." % _target_count)
	return not Fault.raised


## Whether the policy lets the request run or store code; raises if not.
func allows_code(what: String) -> bool:
	if not may_run_code:
		var hint := "The project is set to no-code-execution. A person can change that with `godot-cli configure`."
		Fault.raise("permission-denied", "%s could run code." % what, hint)
	return may_run_code


func warn(message: String) -> void:
	if message and warnings.size() < 5 and message not in warnings:
		warnings.append(message)


func _editor_only(what: String) -> void:
	Fault.raise("permission-denied", "%s cannot be changed from a running game." % what, 'Use target: "editor".')
