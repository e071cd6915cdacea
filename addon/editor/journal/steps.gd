extends RefCounted
## The steps that one request has made so far, in order.

const NodeStep := preload("node_step.gd")
const PropertyStep := preload("property_step.gd")
const McpStep := preload("step.gd")

var all: Array[McpStep]
## The scene that the next step belongs to, or null.
var scene: Node
## The scenes that the steps have changed.
var scenes: Dictionary[Node, bool]

var _last: McpStep


func add(step: McpStep) -> void:
	step.scene = scene
	all.append(step)
	_last = step
	if scene:
		scenes[scene] = true


## Adds a step that changes no scene's nodes.
func add_global(step: McpStep) -> void:
	scene = null
	add(step)


## Call this before a stored property changes. A bulk write is one step, not thousands.
func note(object: Object, property: StringName) -> void:
	if _last is not PropertyStep or _last.scene != scene:
		add(PropertyStep.new())
	(_last as PropertyStep).notes.append_array([object, property, object.get(property)])


## Puts the node under [param parent], or with null, out of the scene.
func place(node: Node, parent: Node, index: int) -> void:
	if _last is not NodeStep or _last.scene != scene:
		add(NodeStep.new())
	(_last as NodeStep).place(node, parent, index)


func in_scene(root: Node) -> Array:
	return all.filter(func(step: McpStep) -> bool: return step.scene == root)


## Gives the steps of a scene to the root that has taken its root's place.
func replace_root(old: Node, new: Node) -> void:
	for step: McpStep in in_scene(old):
		step.scene = new
	scenes.erase(old)
	scenes[new] = true


## The files that they write, move or delete, each with whether it now exists.
func files() -> Dictionary[String, bool]:
	var found: Dictionary[String, bool] = {}
	for step in all:
		for path: String in step.files():
			found[path] = FileAccess.file_exists(path)
	return found


func undo() -> void:
	for at in range(all.size() - 1, -1, -1):
		all[at].undo()


func clear() -> void:
	all = []
	_last = null
	scenes.clear()
