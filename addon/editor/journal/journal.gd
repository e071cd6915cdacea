extends "../../rql/edit.gd"
## Makes a request's changes to nodes and resources at once, and keeps the steps that undo them. files.gd does the same
## for files and settings, and transaction.gd decides their fate.

const Conflicts := preload("../disk/conflicts.gd")
const Coupling := preload("coupling.gd")
const Dependencies := preload("../disk/dependencies.gd")
const Destination := preload("../disk/destination.gd")
const McpDependents := preload("dependents.gd")
const McpFiles := preload("files.gd")
const Origins := preload("../../rql/scene/origins.gd")
const Sharing := preload("sharing.gd")
const Snapshot := preload("snapshot.gd")
const SnapshotStep := preload("snapshot_step.gd")
const McpStage := preload("../scenes/stage.gd")
const McpStep := preload("step.gd")
const McpSteps := preload("steps.gd")

## A request that writes no more objects than this snapshots them whole, which needs no knowledge of their class.
const _SNAPSHOTS := 4

var stage := McpStage.new()
var steps := McpSteps.new()
var files := McpFiles.new(steps)

## The resource files that the steps have changed in memory.
var _resources: Dictionary[Resource, bool]
var _checks: Dictionary[String, Callable]
## For each object that has been touched: its scene, or null.
var _touched := {}
## For each snapshotted object: whether its embedded resources are included.
var _snapshotted := {}
## For each property of an engine class that needs no snapshot: the stored one whose old value undoes a write.
var _noted: Dictionary[RqlSpec, StringName]
var _wholes := {}
var _sharing := Sharing.new()
## Made on first use.
var _dependents: McpDependents


func is_undoable() -> bool:
	return true


func nodes(top: Node, type := "", name := "") -> Array[Node]:
	var found := top.find_children(name, type if type else "Node")
	if not ClassDB.class_exists(type) or top.is_class(type):
		found.push_front(top)
	return found


func touch(object: Object) -> bool:
	if Fault.raised or read_only:
		return super(object)
	if object in _touched:
		steps.scene = _touched[object]
		return true
	# Most nodes of a bulk write are in the same scene as the last, which has passed all the checks below.
	var node := object as Node
	var last := steps.scene
	if node and node.get_owner() == last and last in steps.scenes:
		_touched[object] = last
		return true
	steps.scene = null
	if node:
		_touch_node(node)
	elif object in _wholes and (object is not Resource or object.resource_path.is_empty()):
		touch(_wholes[object])
	elif object is Resource:
		_touch_resource(object)
	elif object:
		Fault.raise("permission-denied", "A %s is not part of a scene or a resource." % object.get_class())
	var scene := steps.scene
	if scene and scene not in steps.scenes and Conflicts.allow(scene.scene_file_path) and stage.holds(scene):
		stage.take(scene)
	if not Fault.raised:
		_touched[object] = scene
	return not Fault.raised


func record(redo: Callable, undo: Callable) -> void:
	steps.add(McpStep.new(redo, undo))


func snapshot(object: Object) -> bool:
	if touch(object):
		_snapshot(_storage_of(object), true)
	return not Fault.raised


func put(object: Object, property: RqlSpec, value: Variant) -> void:
	if not touch(object):
		return
	if property in _noted and object.get_script() == null:
		steps.note(object, _noted[property])
	elif object not in _fresh and not (object in _snapshotted and property.usage & PROPERTY_USAGE_STORAGE):
		if not _keep(object, property):
			_put_unstored(object, property.name, value)
			return
	object.set(property.name, value)


func mark_changed(object: Object) -> void:
	if touch(object) and (steps.all.is_empty() or steps.all[-1].scene != steps.scene):
		steps.add(McpStep.new())


func belongs(part: Object, whole: Object) -> void:
	if not read_only and part != whole:
		_wholes.get_or_add(part, whole)


func reached(resource: Resource, user: Object, member: String) -> void:
	belongs(resource, user)
	if resource not in _fresh:
		_sharing.note(resource, user, member)


func add_node(parent: Node, node: Node, index := -1) -> void:
	if not touch(parent):
		return
	var is_branch := node.get_child_count() > 0 and node.scene_file_path.is_empty()
	var unowned: Array = _unowned(node) if is_branch else [node]
	var scene := steps.scene
	steps.place(node, parent, index)
	for each: Node in unowned:
		each.owner = scene
		_fresh[each] = true
		_touched[each] = scene


func move_node(node: Node, parent: Node, index := -1) -> void:
	if may_restructure(node, "moved") and touch(parent):
		if _touched[node] != steps.scene:
			Fault.raise(
				"invalid-value", "A node cannot move to another scene.", "Use SaveAsScene and InstantiateScene."
			)
		else:
			steps.place(node, parent, index)


func holds(node: Node) -> bool:
	return _root_of(node) != null


func remove_node(node: Node) -> void:
	if holds(node) and may_restructure(node, "removed"):
		Encode.note_departure(node)
		steps.place(node, null, -1)
		_touched.clear()


func may_restructure(node: Node, verb: String) -> bool:
	if not touch(node) or node in _fresh:
		return not Fault.raised
	var origin := ""
	if node == steps.scene and verb != "renamed":
		Fault.raise("invalid-value", "The scene's root cannot be %s." % verb, 'Leave it out: where path != "."')
	elif node != steps.scene:
		origin = node.owner.scene_file_path if node.owner != steps.scene else _inherited_from(node)
	if origin:
		var message := "%s comes from %s, so it cannot be %s here." % [steps.scene.get_path_to(node), origin, verb]
		Fault.raise("permission-denied", message, 'Change it there, with scene: "%s".' % origin)
	if _dependents == null:
		_dependents = McpDependents.new()
		check_at_end("dependents", func() -> void: warn(_dependents.warning()))
	_dependents.note(node, steps.scene)
	return not Fault.raised


func write_file(path: String, content: Variant) -> void:
	if Destination.of(path):
		files.replace(path, content)


func make_folder(path: String) -> void:
	path = Destination.of(path)
	if path:
		files.make_folder(path)


## Gives a resource that has no file one.
func create_resource(resource: Resource, path: String) -> void:
	files.make_folder(path.get_base_dir())
	if touch(null):
		resource.take_over_path(path)
		files.save_resource(resource, path)
		_fresh.erase(resource)
		# What is inside it now belongs to a file.
		_touched.clear()


func check_at_end(key: String, check: Callable) -> void:
	_checks[key] = check


func changed_resources() -> Array[Resource]:
	return _resources.keys().filter(func(resource: Resource) -> bool: return resource.resource_path != "")


## Whether the request has changed, in memory, what the file holds.
func is_changing(path: String) -> bool:
	if path == "res://project.godot":
		return files.settings_changed
	return stage.find(path) in steps.scenes or ResourceLoader.get_cached_ref(path) in _resources


func set_setting(name: String, value: Variant) -> void:
	files.set_setting(name, value)


## Forgets the steps, once they are in the history or undone.
func _reset() -> void:
	steps.clear()
	files.clear()
	_dependents = null
	for table: Dictionary in [_checks, _resources, _touched, _snapshotted, _fresh]:
		table.clear()


## The nodes of a new branch that have no owner. Internal children belong to their parent, not to the scene.
func _unowned(node: Node) -> Array[Node]:
	var found: Array[Node] = []
	if node.owner == null:
		found.append(node)
	for child in node.get_children():
		found.append_array(_unowned(child))
	return found


## The root of the tab or staged scene that the node is saved with, or null.
func _root_of(node: Node) -> Node:
	while node.owner:
		node = node.owner
	return node if node in steps.scenes or McpStage.is_tab(node) or stage.holds(node) else null


func _touch_node(node: Node) -> void:
	var scene := _root_of(node)
	steps.scene = scene
	if scene == null and node not in _fresh:
		var removed := node.get_parent() == null or not node.is_inside_tree()
		var message := "%s has been removed." if removed else "%s has no owner, so the scene would not save it."
		Fault.raise("stale-ref" if removed else "permission-denied", message % node.name, "Find the node again.")
		return
	# What changes inside an instance is saved only with its "Editable Children" on.
	var instance := node.owner
	while instance and instance != scene:
		if not scene.is_editable_instance(instance):
			scene.set_editable_instance(instance, true)
			record(scene.set_editable_instance.bind(instance, true), scene.set_editable_instance.bind(instance, false))
		instance = instance.owner


func _touch_resource(resource: Resource) -> void:
	var file := resource.resource_path.get_slice("::", 0)
	if file.is_empty():
		steps.scene = null if resource in _fresh else root()
	elif FileAccess.file_exists(file + ".import"):
		var hint := "Change the file's importSettings, or use a copy: set x = x.duplicate()"
		Fault.raise("permission-denied", "%s is imported, so a change to it would be lost." % file, hint)
	elif file.get_extension() in ["tscn", "scn"]:
		var scene := stage.find(file)
		steps.scene = scene
		if scene == null or (scene != root() and file not in stage.named and scene not in _touched.values()):
			var hint := 'Use a copy (set x = x.duplicate()), or change it there, with scene: "%s".' % file
			Fault.raise("permission-denied", "This %s is saved in %s." % [resource.get_class(), file], hint)
	elif Conflicts.allow(file) and (load(file) in _resources or Dependencies.allow(file)):
		_resources[load(file)] = true
	# A resource that stays flagged as edited would be rewritten by the next save of any scene.
	if file and not Fault.raised and not EditorInterface.is_object_edited(resource):
		record(Callable(), EditorInterface.set_object_edited.bind(resource, false))


## Keeps what undoes a write to the property, unless it is not known to be stored.
func _keep(object: Object, property: RqlSpec) -> bool:
	var is_bulk := _target_count > _SNAPSHOTS or _snapshotted.size() >= _SNAPSHOTS
	# A map's snapshot holds all its cells.
	var spares_snapshot := is_bulk or object is TileMapLayer or object.is_class("GridMap")
	var stored := Coupling.stored_as(object, property) if spares_snapshot else &""
	if stored:
		_noted[property] = stored
		steps.note(object, stored)
	elif property.usage & PROPERTY_USAGE_STORAGE or Coupling.is_view(object, property.name):
		_snapshot(_storage_of(object), object is not Node and object is not Resource)
	else:
		return false
	return true


## The node or resource whose stored properties hold the object.
func _storage_of(object: Object) -> Object:
	return object if object is Node or object is Resource else _storage_of(_wholes[object])


func _snapshot(object: Object, deep: bool) -> void:
	if object in _fresh or (object in _snapshotted and (_snapshotted[object] or not deep)):
		return
	var taken := SnapshotStep.new()
	var pending: Array[Object] = [object]
	while pending:
		var next: Object = pending.pop_front()
		_snapshotted[next] = deep
		taken.snapshots.append(Snapshot.new(next))
		if deep and next is Resource:
			pending.append_array(
				taken.snapshots[-1].embedded().filter(func(each: Resource) -> bool: return each not in _snapshotted)
			)
	steps.add(taken)


## A property that is not stored itself may be a view of some that are. If none of them changes, a save would lose it.
func _put_unstored(object: Object, name: StringName, value: Variant) -> void:
	var storage := _storage_of(object)
	var before := Snapshot.new(storage)
	var old: Variant = object.get(name)
	_snapshot(storage, false)
	object.set(name, value)
	if not before.differs() and not is_same(old, object.get(name)):
		object.set(name, old)
		var hint := "It exists only at run time, or the parent controls it. In a container, set custom_minimum_size."
		Fault.raise("readonly-member", "Godot does not save %s for this %s." % [name, object.get_class()], hint)


## The scene that the node's scene inherits it from, or "".
func _inherited_from(node: Node) -> String:
	if not Origins.has_base(steps.scene):
		return ""
	var path := NodePath("./%s" % steps.scene.get_path_to(node))
	for origin in Origins.of(node):
		if origin.state.get_node_path(origin.index) == path:
			return origin.state.get_path()
	return ""
