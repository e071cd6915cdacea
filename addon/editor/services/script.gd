extends "../../link/service.gd"
## Reads and writes the files of the script tools. The relay edits their text and has them checked.

const Adapter := preload("../ui/adapter.gd")
const Destination := preload("../disk/destination.gd")
const EngineLog := preload("../../core/engine_log.gd")
const RequestEdit := preload("../../rql/edit.gd")
const Encode := preload("../../rql/values/encode.gd")
const Fault := preload("../../core/fault.gd")
const FileEdits := preload("../file_edits.gd")
const NodeFinder := preload("../../rql/members/node_finder.gd")
const Paths := preload("../../core/paths.gd")
const ScriptTabs := preload("../ui/script_tabs.gd")

const MAX_BYTES := 4 * 1024 * 1024


## The file goes as bytes, since Godot's text functions drop a byte order mark and mend bad UTF-8.
func read(path: String, must_exist: bool) -> Variant:
	path = Paths.existing(path) if must_exist else Paths.inside(path)
	if Fault.raised:
		return null
	var bytes: Variant = null
	if FileAccess.file_exists(path):
		var file := FileAccess.open(path, FileAccess.READ)
		if file == null:
			return Fault.raise("permission-denied", "%s cannot be read." % path, "Check its permissions.")
		if file.get_length() > MAX_BYTES:
			return Fault.raise("too-large", "%s is over 4 MB, the limit of the script tools." % path)
		bytes = Marshalls.raw_to_base64(file.get_buffer(file.get_length())) if file.get_length() else ""
	return {"path": path, "bytes": bytes, "unsaved": path in ScriptTabs.unsaved()}


func sync() -> void:
	await Adapter.scan()


## [param replaces] is the MD5 of the file that the text was made from, or empty for a new one.
func write(path: String, text: String, replaces: String) -> Dictionary:
	if replaces != (FileAccess.get_md5(path) if FileAccess.file_exists(path) else ""):
		Fault.raise("conflict", "%s changed just now, so nothing was written." % path, "Read it again.")
	return await _transact("Write " + path.get_file(), {}, func(edit: RequestEdit) -> void:
		if FileEdits.is_saved(edit, path):
			edit.write_file(path, text)
	)


func remove(path: String, dry_run := false) -> Dictionary:
	return await _transact("Delete " + path.get_file(), {"dryRun": dry_run}, func(edit: RequestEdit) -> void:
		if Destination.of(path):
			FileEdits.delete(edit, [path], false)
	)


## An empty [param path] detaches. Returns the receipt, with `node` and the script that it had `before`.
func attach(path: String, node_ref: String, scene := "") -> Dictionary:
	var changed := {}
	var label := "Attach " + path.get_file() if path else "Detach script"
	var receipt := await _transact(label, {"scene": scene}, func(edit: RequestEdit) -> void:
		var node := NodeFinder.find(edit.root(), node_ref)
		var script := _script_for(node, path) if node and path else null
		if Fault.raised:
			return
		var before: Script = node.get_script()
		changed.merge({"node": Encode.node_path(node), "before": before.resource_path if before else ""})
		if before != script and edit.snapshot(node):
			_swap_script(node, script)
	)
	return receipt.merged(changed)


## Runs [param change] as one entry of the undo history, and returns the receipt.
@warning_ignore_start("redundant_await")
func _transact(label: String, options: Dictionary, change: Callable) -> Dictionary:
	if Fault.raised:
		return {}
	var edit: RequestEdit = host.new_edit()
	var defaults := {"readOnly": false, "dryRun": false, "mayRunCode": true, "maxTargets": 1, "budgetMs": 0}
	RequestEdit.serve(edit)
	await edit.begin(options.merged(defaults).merged({"label": label}))
	if not Fault.raised:
		change.call(edit)
	var receipt: Dictionary = await edit.finish()
	RequestEdit.serve(null)
	return receipt


func _script_for(node: Node, path: String) -> Script:
	if path.get_extension() == "cs" and not ClassDB.class_exists("CSharpScript"):
		var hint := "Open the project with the .NET build of Godot."
		return Fault.raise("needs-dotnet", "This editor cannot load C#.", hint)
	var loaded := []
	EngineLog.quietly(func() -> void: loaded.append(load(path)))
	if loaded[0] is Shader or loaded[0] is ShaderInclude:
		var hint := 'Use rql-mutate: set material = {$type: "ShaderMaterial", shader: "%s"}' % path
		return Fault.raise("invalid-value", "A shader goes in a material, not on a node.", hint)
	var script: Script = loaded[0]
	var base := script.get_instance_base_type() if script else &""
	if base.is_empty():
		var hint := "Build it with script-build." if path.get_extension() == "cs" else "See why with script-validate."
		return Fault.raise("script-error", "%s does not compile." % path, hint)
	if script.is_abstract():
		return Fault.raise("invalid-value", "%s is abstract." % path, "Attach a script that extends it.")
	if not node.is_class(base):
		var message := "%s extends %s, but %s is a %s." % [path, base, node.name, node.get_class()]
		return Fault.raise("type-mismatch", message, "Make it extend %s, or pick another node." % node.get_class())
	return script


## As in the editor's own Attach Script, exported values that the new script also has are kept.
func _swap_script(node: Node, script: Script) -> void:
	var before: Script = node.get_script()
	var kept := {}
	for key: Array in _exports(before):
		if not is_same(node.get(key[0]), before.get_property_default_value(key[0])):
			kept[key] = node.get(key[0])
	node.set_script(script)
	for key: Array in _exports(script):
		if key in kept:
			node.set(key[0], kept[key])


## Each is [name, type, class].
func _exports(script: Script) -> Array:
	var exports := []
	for property: Dictionary in script.get_script_property_list() if script else []:
		if property.usage & PROPERTY_USAGE_STORAGE:
			exports.append([property.name, property.type, property.class_name])
	return exports
