extends "../editor_module.gd"
## Questions about the whole project: what is unused, broken or circular, which signals go where, and how big it is.

const BinaryResource := preload("../disk/binary_resource.gd")
const Census := preload("../disk/census.gd")
const Cycles := preload("../references/cycles.gd")
const FileEdits := preload("../file_edits.gd")
const FileGraph := preload("../references/graph.gd")
const FileMention := preload("../references/mention.gd")
const McpFiles := preload("files.gd")
const Imports := preload("../sync/imports.gd")
const SceneText := preload("../scenes/scene_text.gd")
const Signals := preload("../references/signals.gd")
const TextFile := preload("../disk/text_file.gd")

## Files that Godot loads without being told to.
const _IMPLICIT: Array[String] = [
	"project.godot", "export_presets.cfg", "override.cfg", "plugin.cfg", "default_bus_layout.tres",
]


## A path or id that leads nowhere.
class BrokenReference:
	extends RqlRow
	var file: String
	## 0 in a binary file.
	var line: int
	var target: String


## Files that all need each other in order to load.
class DependencyCycle:
	extends RqlRow
	## One shortest way round, which starts and ends with the same file.
	var chain: Array
	## Every file that is part of the knot.
	var files: Array
	## True if a scene or resource is part of it, which can keep it from loading. Scripts may use each other freely.
	var harmful: bool


## A connection: saved in a scene, or made by a script's `connect`.
class SignalLink:
	extends RqlRow
	var file: String
	var line: int
	## A node's path in a scene, or an expression in a script.
	var source: String
	var name: String
	var target: String
	var method: String


## The size of the project, without the addons folder.
class _Statistics:
	extends RqlRow
	var files: int
	var bytes: int
	var scenes: int
	## As the scene files list them: an instance is one.
	var nodes: int
	var scripts: int
	var script_lines: int
	var resources: int
	var assets: int
	var connections: int

	func label() -> Variant:
		return "statistics"


## The resources, scenes and scripts that nothing leads to from the project's settings and plugins. A script that names
## a folder, or builds a path, counts as using all that it could mean. Addons are left out.
func source_unused_files() -> Array[McpFiles.ProjectFile]:
	var graph := FileEdits.graph(transaction)
	var pending := Array(graph.files()).filter(func(path: String) -> bool:
		return path.get_file() in _IMPLICIT or path.get_extension() == "gdextension"
	)
	var used := {}
	var prefixes := {}
	while pending:
		var path: String = pending.pop_back()
		if path not in used:
			used[path] = true
			pending.append_array(graph.dependencies(path))
			# The settings name a translation, which importing a table makes.
			if path.get_extension() == "translation":
				pending.append_array(graph.users(path).filter(Imports.is_asset))
			for mention in graph.mentions(path):
				var prefix := _prefix_of(mention) if graph.target(mention, path).is_empty() else ""
				if prefix and prefix not in prefixes:
					prefixes[prefix] = true
					pending.append_array(Census.starting_with(prefix))
	var unused := _own_files().filter(func(path: String) -> bool: return path not in used)
	return McpFiles.rows(unused.filter(Imports.is_recognized))


## Every path and uid:// that a scene, resource, script or setting needs and that leads nowhere.
func source_broken_references() -> Array[BrokenReference]:
	var graph := FileEdits.graph(transaction)
	var found: Array[BrokenReference] = []
	for path in graph.files():
		var broken := graph.broken(path)
		var text: Variant = graph.text_of(path) if broken else null
		var line := 1
		var counted := 0
		for mention in broken:
			if text and mention.offset > counted:
				line += text.count("\n", counted, mention.offset)
				counted = mention.offset
			found.append(BrokenReference.new())
			found[-1].file = path
			found[-1].line = line if text and mention.offset == counted else 0
			found[-1].target = mention.text
	return found


## The groups of files that need each other, by resource, `preload`, `extends` or `class_name`.
func source_dependency_cycles() -> Array[DependencyCycle]:
	var graph := FileEdits.graph(transaction)
	var needs: Dictionary[String, Array] = {}
	for path in graph.files():
		needs[path] = graph.needs(path)
	var cycles: Array[DependencyCycle] = []
	for knot in Cycles.knots(needs):
		cycles.append(DependencyCycle.new())
		cycles[-1].chain = Cycles.shortest_loop(needs, knot)
		cycles[-1].files = knot
		cycles[-1].harmful = knot.any(func(path: String) -> bool: return path.get_extension() not in ["gd", "cs"])
	return cycles


## Every connection in the project's scenes and GDScript: `name` is the signal.
func source_signal_graph() -> Array[SignalLink]:
	var graph := FileEdits.graph(transaction)
	var links: Array[SignalLink] = []
	for path: String in _own_files():
		for connection in Signals.connections_in(path, graph):
			links.append(SignalLink.new())
			links[-1].file = path
			for key: String in connection:
				links[-1].set(key, connection[key])
	return links


## The signal's name.
func member_signal(link: SignalLink) -> String:
	return link.name


## One row of counts. For more, group `files` or the nodes of godot.scenes().
func source_statistics() -> Array[_Statistics]:
	var graph := FileEdits.graph(transaction)
	var totals := _Statistics.new()
	for path: String in _own_files():
		totals.files += 1
		totals.bytes += FileAccess.get_size(path)
		totals.connections += Signals.connections_in(path, graph).size()
		match path.get_extension():
			"tscn":
				totals.scenes += 1
				totals.nodes += SceneText.count_nodes(str(graph.text_of(path)))
			"scn":
				totals.scenes += 1
				totals.nodes += BinaryResource.scene_state(path).get_node_count()
			"gd", "cs", "gdshader", "gdshaderinc":
				totals.scripts += 1
				totals.script_lines += TextFile.count_lines(str(graph.text_of(path)))
			"tres", "res":
				totals.resources += 1
			_:
				totals.assets += int(Census.has(path + ".import"))
	return [totals]


func _own_files() -> Array:
	return Array(Census.files()).filter(func(path: String) -> bool: return not path.begins_with("res://addons/"))


## The fixed start of a path that a script completes, such as "res://levels/" or "res://level_%d.tscn"; else "".
func _prefix_of(mention: FileMention) -> String:
	var prefix := mention.text.get_slice("%", 0).get_slice("{", 0)
	return prefix if prefix.begins_with("res://") and prefix != "res://" else ""
