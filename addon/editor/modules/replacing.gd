extends "../editor_module.gd"
## Putting another node in a node's place: one of another class, or an instance of a new scene.

const Branches := preload("../../rql/scene/branches.gd")
const FileEdits := preload("../file_edits.gd")
const LinkSite := preload("../../rql/scene/link_site.gd")
const SceneLinks := preload("../../rql/scene/links.gd")
const NodeBuilder := preload("../../rql/scene/node_builder.gd")
const Origins := preload("../../rql/scene/origins.gd")
const Properties := preload("../../rql/members/properties.gd")
const SceneText := preload("../scenes/scene_text.gd")
const Wires := preload("../../rql/scene/wires.gd")


## Replaces the node with one of another class, and yields that. It keeps the name, children, groups, connections, and
## whichever properties and script still fit. props sets more.
## @also replace_by
func call_change_type(node: Node, type: String, props := {}) -> Node:
	var origins := Origins.of(node)
	if origins:
		Origins.refuse("The class of %s" % node.name, origins[-1].state.get_path())
	var made: Node = Types.instantiate(type, "Node") if edit.touch(node) else null
	if made == null:
		return null
	var links := SceneLinks.around(node)
	var is_from_another := func(wire: Dictionary) -> bool: return Wires.source(wire) != node
	var wires := Wires.outgoing(node) + Wires.incoming(node).filter(is_from_another)
	var values := _changed_values(node)
	for wire: Dictionary in wires:
		Wires.remove(wire)
	for child in node.get_children():
		if child is Control and child.owner:
			edit.snapshot(child)
	if node.owner == null:
		made.name = node.name
		transaction.replace_root(node, made)
	else:
		_exchange(node, made, node.get_children().filter(func(child: Node) -> bool: return child.owner != null))
	if Fault.raised:
		return null
	_carry_over(node, made, values)
	_rewire(wires, {node: made})
	links.repair({node: made})
	NodeBuilder.configure(made, props)
	return made


## Saves the node and all below it as a new scene, puts an instance of that in its place, and yields the instance.
func call_save_as_scene(node: Node, path: String) -> Node:
	path = FileEdits.vacant(transaction, path, "Choose another path, or delete it with DeleteResource.")
	if not _may_split(node, path):
		return null
	var links := SceneLinks.around(node)
	var wires := Wires.entering(node)
	var leaves := func(wire: Dictionary) -> bool: return not Wires.holds(node, Wires.target(wire))
	for each in edit.nodes(node):
		wires.append_array(Wires.outgoing(each).filter(leaves))
	for wire in wires:
		Wires.remove(wire)
	var outward := _outward_sites(node)
	transaction.files.replace(path, _text_of(node, path), true)
	var instance: Node = null if Fault.raised else NodeBuilder.make(path)
	if instance == null:
		return null
	var twins := Branches.twins(node, instance, false)
	_exchange(node, instance, [])
	for name: String in ["position", "unique_name_in_owner"]:
		if name in node and node.get(name) != instance.get(name) and not (name == "position" and node is Control):
			instance.set(name, node.get(name))
	for site in outward:
		site.copy_to(twins[site.holder])
	_rewire(wires, twins)
	links.repair(twins)
	return instance


func _exchange(old: Node, new: Node, children: Array) -> void:
	new.name = "_%d" % new.get_instance_id()
	edit.add_node(old.get_parent(), new, old.get_index())
	for child: Node in children:
		edit.move_node(child, new)
	edit.remove_node(old)
	edit.apply(new.set_name.bind(old.name), new.set_name.bind(new.name))


## The stored properties that somebody has set.
func _changed_values(node: Node) -> Dictionary:
	var values := {}
	for info in node.get_property_list():
		var value: Variant = node.get(info.name) if info.usage & PROPERTY_USAGE_STORAGE else null
		var default: Variant = ClassDB.class_get_property_default_value(node.get_class(), info.name)
		if value != null and (typeof(value) != typeof(default) or value != default):
			values[info.name] = value
	return values


func _carry_over(old: Node, new: Node, values: Dictionary) -> void:
	var script: Script = old.get_script()
	var lost := []
	values.erase("metadata/_custom_type_script")
	if script and new.get_script() == null and new.is_class(script.get_instance_base_type()):
		new.set_script(script)
	elif script and new.get_script() != script:
		lost.append(script.resource_path)
	values.erase("script")
	for name: String in values:
		var spec := Properties.find(new, name)
		var fits: bool = spec and spec.name == name and spec.type in [TYPE_NIL, typeof(values[name])]
		if fits and values[name] is Resource and spec.classes:
			fits = Array(spec.classes).any(func(type: String) -> bool: return Types.is_a(values[name], type))
		if fits:
			new.set(name, values[name])
		elif name not in ["layout_mode", "anchors_preset"] and not (script and Properties.script_has(script, name)):
			lost.append(name)
	for group in old.get_groups():
		if not group.begins_with("_"):
			new.add_to_group(group, true)
	if lost:
		edit.warn("%s as a %s has no %s." % [new.name, new.get_class(), Words.some(lost)])


func _rewire(wires: Array, substitutes: Dictionary) -> void:
	for old: Dictionary in wires:
		var wire := Wires.between(old, substitutes)
		var method: StringName = wire.callable.get_method()
		if Wires.source(wire).has_signal(wire.signal.get_name()) and Properties.find_method(Wires.target(wire), method):
			Wires.add(wire)
		else:
			edit.warn(
				"The connection from %s to %s no longer fits, and was removed." % [wire.signal.get_name(), method]
			)


func _may_split(node: Node, path: String) -> bool:
	if path and path.get_extension() != "tscn":
		Fault.raise("invalid-value", "%s is not a scene's path." % path, 'Write SaveAsScene("res://enemy.tscn")')
	elif node.owner == null:
		Fault.raise("invalid-value", "The root is already a scene.", 'For a copy: editor | call SaveScene("%s")' % path)
	elif node.scene_file_path:
		var hint := 'Inherit from it: editor | call NewScene("%s", "%s")' % [path, node.scene_file_path]
		Fault.raise("invalid-value", "%s is already an instance." % node.name, hint)
	return edit.may_restructure(node, "saved as a scene")


## The new scene starts at its own origin, and cannot hold nodes from outside it.
func _text_of(node: Node, path: String) -> String:
	var copy := Branches.copy(node)
	for twin: Node in Branches.twins(node, copy).values().slice(1):
		twin.owner = copy
	for site in _outward_sites(node):
		site.clear_in(copy.get_node(node.get_path_to(site.holder)))
	copy.unique_name_in_owner = false
	if copy is Node2D or copy is Node3D:
		copy.position *= 0.0
	copy.scene_file_path = path
	var text := SceneText.of_scene(copy)
	copy.free()
	return text.insert(text.find("]"), ' uid="%s"' % ResourceUID.id_to_text(ResourceUID.create_id())) if text else ""


## The properties in the branch that hold a node from outside it.
func _outward_sites(branch: Node) -> Array[LinkSite]:
	var sites := LinkSite.collect(edit.nodes(branch))
	return sites.filter(func(site: LinkSite) -> bool: return site.holds_node_outside(branch))
