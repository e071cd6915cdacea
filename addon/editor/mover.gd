extends RefCounted
## Moves files, and rewrites every path that leads to them or from them.

const Adapter := preload("ui/adapter.gd")
const BinaryResource := preload("disk/binary_resource.gd")
const Census := preload("disk/census.gd")
const Conflicts := preload("disk/conflicts.gd")
const DiskSync := preload("sync/disk_sync.gd")
const Fault := preload("../core/fault.gd")
const FileEdits := preload("file_edits.gd")
const FileGraph := preload("references/graph.gd")
const FileMention := preload("references/mention.gd")
const HeldPaths := preload("held_paths.gd")
const MoveStep := preload("journal/move_step.gd")
const Paths := preload("../core/paths.gd")
const RewriteStep := preload("journal/rewrite_step.gd")
const ScriptTabs := preload("ui/script_tabs.gd")
const SettingsFile := preload("sync/settings_file.gd")
const Tabs := preload("scenes/tabs.gd")
const TextFile := preload("disk/text_file.gd")
const McpTransaction := preload("transaction.gd")
const Words := preload("../core/words.gd")

var _transaction: McpTransaction
## A file or a folder.
var _from: String
var _to: String
var _graph: FileGraph


func _init(transaction: McpTransaction, from: String, to: String) -> void:
	_transaction = transaction
	_from = from
	_to = to


## Moves [param files], which are [member _from] or all that is in it.
func move(files: Array) -> void:
	var moves: Dictionary[String, String] = {}
	for file: String in files:
		moves[file] = _moved(file)
		if file.get_extension() in ["gd", "cs", "gdextension"]:
			_transaction.allows_code("Moving " + file)
	_graph = FileEdits.graph(_transaction)
	var concerned := _graph.concerned_with(_from, files)
	var users := concerned.filter(_is_affected)
	var with_names := users.filter(_holds_names)
	concerned.map(_warn_of_guesses)
	FileEdits.outdate_drafts(_transaction, files + users)
	var reread := _to_read_again(with_names)
	var script_tabs := ScriptTabs.unsaved()
	for file: String in files + users:
		if Paths.inside(file) and Conflicts.allow(file) and (file in reread or file in script_tabs):
			FileEdits.is_saved(_transaction, file)
	_refuse_binary_names(with_names)
	if not _transaction.touch(null):
		return
	var texts := {}
	var binaries := []
	for file: String in users:
		if not Census.has(file) or file == SettingsFile.PATH:
			continue
		if file.get_extension().to_lower() not in BinaryResource.EXTENSIONS:
			texts[file] = _respellings(file, file)
		elif FileGraph.saved_mentions(file):
			binaries.append(load(file))
		if Census.has(file + ".import") and file not in moves:
			texts[file + ".import"] = _respellings(file + ".import", file)
	if Fault.raised:
		return
	# Either way round, the editor hears of the rewritten files only once they and what they name are all in place.
	var before := {}
	var after := {}
	_transaction.record(Callable(), _announce.bind(before))
	for file: String in moves.values():
		_transaction.files.make_folder(file.get_base_dir())
	_transaction.stage.take_all()
	var step := MoveStep.new(moves, _transaction.stage)
	step.redo()
	_transaction.steps.add(step)
	for file: String in texts:
		var is_in_memory: bool = file.get_extension() in ["tscn", "tres"] and file not in reread
		if texts[file] and _rewrite(file, texts[file], is_in_memory):
			before[file] = not is_in_memory
			after[_moved(file)] = not is_in_memory
	_announce(after)
	_transaction.touch(null)
	_transaction.record(_announce.bind(after), Callable())
	for resource: Resource in binaries:
		_transaction.files.save_resource(resource, resource.resource_path)
	var held := HeldPaths.new(_transaction, _moved)
	for file: String in with_names:
		if file not in reread:
			held.respell_scene(_transaction.stage.scene(_moved(file)))
	# A setting's default can name a file too, as the bus layout's does.
	held.respell_settings()


## Where the path leads after the move.
func _moved(path: String) -> String:
	return _to + path.trim_prefix(_from) if path == _from or path.begins_with(_from + "/") else path


## What the mention has to say after the move.
func _respelled(mention: FileMention, file: String) -> String:
	return mention.text if mention.is_guess else _following(mention, file)


## The text that leads to the mention's target after the move.
func _following(mention: FileMention, file: String) -> String:
	if mention.names_class or mention.text.begins_with("uid://"):
		return mention.text
	var target := _graph.target(mention, file)
	if not mention.is_relative():
		var path := mention.text.get_slice("::", 0)
		var is_moved_by_id := not mention.uid.is_empty() and _moved(target) != target
		return _moved(target) if is_moved_by_id else _moved(path) + mention.text.trim_prefix(path)
	if target.is_empty() or (_moved(target) == target and _moved(file) == file):
		return mention.text
	if mention.is_from_root or target != mention.path_from(file):
		return _moved(target).trim_prefix("res://")
	if _moved(file).get_base_dir().path_join(mention.text).simplify_path() == _moved(target):
		return mention.text
	var start := _moved(file).get_base_dir().trim_prefix("res://").split("/", false)
	var end := _moved(target).trim_prefix("res://").split("/")
	while start and start[0] == end[0]:
		start.remove_at(0)
		end.remove_at(0)
	return "../".repeat(start.size()) + "/".join(end)


func _warn_of_guesses(file: String) -> void:
	for mention in _graph.mentions(file):
		if mention.is_guess and _following(mention, file) != mention.text:
			var names := [_moved(file), mention.text, _moved(_graph.target(mention, file))]
			_transaction.warn('%s holds the text "%s", which was left as it is. If it means %s, change it.' % names)


func _is_affected(file: String) -> bool:
	var changes := func(mention: FileMention) -> bool: return _respelled(mention, file) != mention.text
	if _moved(file) != file and Census.has(file + ".import"):
		return FileGraph.saved_mentions(file).any(changes)
	return _graph.mentions(file).any(changes) or (file in _graph.drafts and FileGraph.saved_mentions(file).any(changes))


## Whether the scene or resource has a moved path as a property's text, which no loaded resource stands behind.
func _holds_names(file: String) -> bool:
	var may_hold: bool = file.get_extension().to_lower() in ["tscn", "tres"] + BinaryResource.EXTENSIONS
	return may_hold and _graph.mentions(file).any(func(each: FileMention) -> bool:
		return not each.is_needed and _respelled(each, file) != each.text
	)


## Of the files that hold a moved path as text, those whose loaded copy is read again, and not respelled in place. A tab
## is among them if it instances one, since that has it rebuilt anyway.
func _to_read_again(with_names: Array) -> Dictionary:
	var closed := with_names.filter(func(file: String) -> bool: return _transaction.stage.find(file) == null)
	var files := {}
	for file: String in with_names:
		var tab := Adapter.open_root(file)
		if _transaction.stage.find(file) == null or (tab and Tabs.uses(tab, closed)):
			files[file] = true
	return files


## Godot saves a binary file's dependencies anew, but a path that is only text there cannot be respelled.
func _refuse_binary_names(with_names: Array) -> void:
	var stuck := with_names.filter(func(file: String) -> bool:
		return file.get_extension().to_lower() in BinaryResource.EXTENSIONS
	)
	if stuck:
		Fault.raise(
			"in-use",
			"Moving %s would break a path in a property or built-in script of %s." % [_from, Words.some(stuck)],
			"Binary files are not rewritten. First set that path to the new one, or to the file's uid, and save."
		)


## What each mention in the saved text at [param path] must become, if it must change.
func _respellings(path: String, user: String) -> Dictionary:
	var changes := {}
	for mention in FileGraph.saved_mentions(path):
		if _respelled(mention, user) != mention.text:
			changes[mention] = _respelled(mention, user)
	if changes and TextFile.read(path, TextFile.ANY_SIZE) == null:
		var message := "%s names what would move, and is not UTF-8 text, so it cannot be rewritten." % path
		Fault.raise("invalid-value", message, "Save it as UTF-8.")
	return changes


## Respells the paths in the file that was at [param path]. Returns false after raising.
func _rewrite(path: String, respellings: Dictionary, is_in_memory: bool) -> bool:
	var text: String = TextFile.read(_moved(path), TextFile.ANY_SIZE)
	var step := RewriteStep.new(_moved(path), is_in_memory)
	var parts := PackedStringArray()
	var end := 0
	for mention: FileMention in respellings:
		parts.append_array([text.substr(end, mention.offset - end), respellings[mention]])
		end = mention.offset + mention.text.length()
		if Adapter.open_root(step.path):
			step.spellings['"%s"' % respellings[mention]] = '"%s"' % mention.text
	if not _transaction.touch(null) or not step.put(TextFile.encode(step.path, "".join(parts) + text.substr(end))):
		return false
	_transaction.steps.add(step)
	return true


## [param paths] holds, for each rewritten file, whether it must be read again.
static func _announce(paths: Dictionary) -> void:
	for path: String in paths:
		DiskSync.file_written(path, paths[path])
