extends "../editor_module.gd"
## Making, moving, importing and deleting files and folders.

const Census := preload("../disk/census.gd")
const Conflicts := preload("../disk/conflicts.gd")
const Destination := preload("../disk/destination.gd")
const DiskSync := preload("../sync/disk_sync.gd")
const EditorModule := preload("editor.gd")
const FileEdits := preload("../file_edits.gd")
const McpFiles := preload("files.gd")
const Imports := preload("../sync/imports.gd")
const FileMover := preload("../mover.gd")
const Resolution := preload("../sync/resolution.gd")

const _MAX_ASSET_BYTES := 512 * 1024 * 1024
const _TAKEN := "Delete it first, or choose another path."


## Makes a text file and its folders, and yields it. Later statements can use a script, by path or `class_name`. Scripts
## and shaders must compile, and scenes and resources load, by the end of the request.
## @also WriteFile CreateScript
func call_create_file(_editor: EditorModule._Editor, path: String, text := "") -> McpFiles.ProjectFile:
	path = FileEdits.vacant(transaction, path, 'Change it with: godot.file("%s") | set text = ...' % path)
	if path:
		FileEdits.write(transaction, path, text)
	return McpFiles.ProjectFile.new(path)


## Saves a new resource of a class or `class_name` as a .tres or .res file, and yields it:
## CreateResource("res://red.tres", "StandardMaterial3D", {albedo_color: "red"})
func call_create_resource(_editor: EditorModule._Editor, path: String, type: Variant, props := {}) -> Resource:
	# Models write the class first about as often as the path.
	if type is String and "." not in path and "." in type:
		return call_create_resource(null, type, path, props)
	path = FileEdits.vacant(transaction, path, 'Change it with: godot.resource("%s") | set ...' % path)
	if type is String and type.get_extension() in ["gd", "cs"]:
		type = {"$type": Paths.existing(type)}
	var resource: Resource = Convert.to(type, RqlSpec.of_text("Resource", &"type")) if path else null
	if resource == null:
		return null
	if resource.resource_path:
		resource = resource.duplicate()
		edit.created(resource)
	Writer.assign_all(resource, props)
	if resource is PackedScene or resource is Script:
		Fault.raise("invalid-value", "A %s is not made this way." % resource.get_class(), "Use NewScene or CreateFile.")
	elif path.get_extension() not in ResourceSaver.get_recognized_extensions(resource):
		var message := "A %s cannot be saved as %s." % [resource.get_class(), path]
		Fault.raise("invalid-value", message, "End the path in .tres")
	elif not Fault.raised:
		transaction.create_resource(resource, path)
	return resource


## Moves or renames a file or a folder, with its sidecars, and rewrites every reference to it. A destination that is a
## folder, or ends in "/", keeps the name.
## @also MoveFile RenameFile MoveFolder RenameResource
func call_move_resource(_editor: EditorModule._Editor, from: String, to: String) -> Variant:
	var is_folder := DirAccess.dir_exists_absolute(Paths.inside(from))
	from = Destination.of(from if is_folder else Paths.existing(from))
	if to.ends_with("/") or DirAccess.dir_exists_absolute(Paths.inside(to)):
		to = to.path_join(from.get_file())
	to = Paths.inside(to)
	var is_recased := from != to and from.nocasecmp_to(to) == 0 and not Census.has(to)
	to = Destination.of(to) if is_recased else FileEdits.vacant(transaction, to, _TAKEN)
	if Fault.raised:
		return null
	if from == "res://project.godot" or to.begins_with(from + "/") or "'" in to.trim_prefix(from.get_base_dir()):
		return Fault.raise("invalid-value", "%s cannot move to %s." % [from, to], "Choose another path.")
	if not is_folder and from.get_extension() != to.get_extension():
		var message := "A move cannot change a file's format."
		return Fault.raise("invalid-value", message, "End the path in .%s" % from.get_extension())
	var folders := _folders_in(from) if is_folder else []
	for folder: String in folders:
		transaction.files.make_folder(to + folder.trim_prefix(from))
	FileMover.new(transaction, from, to).move(_files_in(folders) if is_folder else [from])
	_remove_folders(folders)
	return McpFiles.ProjectFolder.new(to) as RqlRow if is_folder else McpFiles.ProjectFile.new(to)


## Deletes a file with its sidecars. Unless forced, it refuses one that is still used when the request ends.
## @also DeleteFile DeleteScene
func call_delete_resource(_editor: EditorModule._Editor, path: String, force := false) -> String:
	if DirAccess.dir_exists_absolute(Paths.inside(path)):
		Fault.raise("invalid-value", "%s is a folder." % path, "Use DeleteFolder.")
	path = Destination.of(Paths.existing(path))
	if path:
		FileEdits.delete(transaction, [path], force)
	return path


## Makes a folder and those above it, and yields it.
func call_create_folder(_editor: EditorModule._Editor, path: String) -> McpFiles.ProjectFolder:
	edit.make_folder(path)
	return McpFiles.ProjectFolder.new(Paths.inside(path))


## Deletes a folder and all in it. Unless forced, it refuses if a file outside uses one inside.
func call_delete_folder(_editor: EditorModule._Editor, path: String, force := false) -> String:
	path = Destination.of(path)
	if path and not DirAccess.dir_exists_absolute(path):
		Fault.raise("no-match", "There is no folder %s." % path, "The source `folders` lists them.")
	var folders := [] if Fault.raised else _folders_in(path)
	var files := _files_in(folders)
	if not Fault.raised and edit.aim(files):
		FileEdits.delete(transaction, files, force)
		FileEdits.delete(transaction, _files_in(folders, true), true)
		_remove_folders(folders)
	return path


## Copies an image, sound, font or model into the project from a path on the editor's machine, imports it with these
## importSettings, and yields it. A destination that is a folder, or ends in "/", keeps the name.
func call_import_asset(
	_editor: EditorModule._Editor, source: String, to := "res://", settings := {}
) -> McpFiles.ProjectFile:
	if "://" in source or source.is_relative_path():
		source = Paths.existing(source)
	elif source.get_extension().to_lower() not in Imports.MEDIA:
		# Any other file outside the project could hold a secret.
		Fault.raise("permission-denied", "%s is not an asset." % source, "These are: %s." % " ".join(Imports.MEDIA))
	elif not FileAccess.file_exists(source) or FileAccess.get_size(source) > _MAX_ASSET_BYTES:
		var message := "%s is not a file of up to 512 MB." % source
		Fault.raise("no-match", message, "Give a full path on the editor's machine.")
	if to.ends_with("/") or DirAccess.dir_exists_absolute(Paths.inside(to)):
		to = to.path_join(source.get_file())
	to = FileEdits.vacant(transaction, to, _TAKEN)
	if to and to.get_extension().to_lower() != source.get_extension().to_lower():
		Fault.raise("invalid-value", "Importing keeps a file's format.", "End the path in .%s" % source.get_extension())
	var file := McpFiles.ProjectFile.new(to)
	if not Fault.raised:
		FileEdits.write(transaction, to, FileAccess.get_file_as_bytes(source))
	if settings and not Fault.raised:
		Writer.assign(file, "importSettings", settings)
	return file


## Imports assets again: one path or a list.
func command_reimport(_editor: EditorModule._Editor, paths: Variant) -> void:
	var files: Array = (paths if paths is Array else [paths]).map(func(path: Variant) -> String:
		return Paths.existing(str(Convert.to_type(path, TYPE_STRING, &"path")))
	)
	for path: String in files:
		if not Imports.is_asset(path):
			Fault.raise("invalid-value", "%s is not imported." % path, "Changes to it are picked up before each call.")
		elif not Imports.is_recognized(path):
			Fault.raise("invalid-value", "Nothing here imports %s." % path, "Turn on its importer or plugin.")
	var problems: Dictionary = {} if Fault.raised else DiskSync.refresh(files)
	for path: String in problems:
		Fault.raise("invalid-value", "Godot cannot import %s." % path, "Check the file.", problems[path])


## Ends a conflict between a changed file and the editor's unsaved changes to it, by keeping "disk" or "editor". Yields
## the path of a copy of the other version.
func command_resolve_conflict(_editor: EditorModule._Editor, path: String, keep: String) -> String:
	path = Paths.inside(path)
	if keep not in ["disk", "editor"]:
		Fault.raise("invalid-value", '"%s" is not a side.' % keep, 'Write "disk" or "editor".')
	elif not Conflicts.is_two_sided(path):
		Fault.raise("no-match", "%s is not in conflict." % path, "There is nothing to do.")
	if Fault.raised:
		return ""
	return await Resolution.keep_disk(path) if keep == "disk" else await Resolution.keep_editor(path)


## Moves or renames the file, as editor.MoveResource does.
## @also Rename MoveTo
func call_move(file: McpFiles.ProjectFile, to: String) -> Variant:
	return call_move_resource(null, file.path, to if "/" in to else file.path.get_base_dir().path_join(to))


## Deletes the file, as editor.DeleteResource does.
## @also Remove Free
func call_delete(file: McpFiles.ProjectFile, force := false) -> String:
	return call_delete_resource(null, file.path, force)


## Imports the asset again.
func command_reimport__file(file: McpFiles.ProjectFile) -> void:
	command_reimport(null, file.path)


## Deletes the folder, as editor.DeleteFolder does.
## @also Remove
func call_delete__folder(folder: McpFiles.ProjectFolder, force := false) -> String:
	return call_delete_folder(null, folder.path, force)


## The folder and those below it, outermost first.
func _folders_in(top: String) -> Array:
	var folders := [top]
	for folder: String in folders:
		var access := _open(folder)
		var names := access.get_directories()
		if Census.is_addon(folder) or access.is_link(folder) or ".git" in names:
			var message := "%s is a link, a repository or this addon." % folder
			Fault.raise("permission-denied", message, "Move or delete it with your own tools.")
			break
		for name in names:
			folders.append(folder.path_join(name))
	return folders


## A sidecar goes with its file, so it is listed only if it is an orphan or [param with_sidecars] is set.
func _files_in(folders: Array, with_sidecars := false) -> Array:
	var files := []
	for folder: String in folders:
		for name in _open(folder).get_files():
			var path := folder.path_join(name)
			if with_sidecars or Paths.is_content(path) or not FileAccess.file_exists(path.get_basename()):
				files.append(path)
	return files


func _open(folder: String) -> DirAccess:
	var access := DirAccess.open(folder)
	access.include_hidden = true
	return access


func _remove_folders(folders: Array) -> void:
	for at in range(folders.size() - 1, -1, -1):
		transaction.files.remove_folder(folders[at])
