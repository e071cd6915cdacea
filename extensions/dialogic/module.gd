extends "res://addons/godot_mcp/rql/extension.gd"
## List and create Dialogic 2 timelines and characters, and append text to a timeline. Needs the Dialogic addon.

## Dialogic tells its other events from speech by how a line begins.
const _EVENTS: Array[String] = [
	"#", "-", "[", "\\", "<<", "set", "do", "if", "elif", "else", "join", "leave", "update", "label", "jump", "return",
	"audio",
]

var _speech := RegEx.create_from_string(r'^\\?(?:"([^"]+)"|([^\s(:"\[#\\-][^\s(:\\]*))\s*(?:\(.*\))?\s*:')
var _entrance := RegEx.create_from_string(r'^(?:join|leave|update)\s+(?:"([^"]+)"|([^\s(-][^\s(]*))')


## A timeline file.
class _DialogTimeline:
	extends RqlRow
	## What Dialogic.start() takes.
	var name: String
	var path: String
	var line_count: int:
		get:
			return FileAccess.get_file_as_string(path).split("\n", false).size()


## A character file.
class _DialogCharacter:
	extends RqlRow
	## What a timeline calls it.
	var name: String
	var path: String
	var display_name: String
	var color: String
	var portraits: Array


## The project's timelines.
func source_timelines() -> Array[_DialogTimeline]:
	var rows: Array[_DialogTimeline] = []
	var files := _directory("dtl")
	for name: String in files:
		rows.append(_timeline(name, files[name]))
	return rows


## The project's characters.
func source_characters() -> Array[_DialogCharacter]:
	var rows: Array[_DialogCharacter] = []
	var files := _directory("dch")
	for name: String in files:
		rows.append(_character(name, files[name], load(files[name])))
	return rows


## The timeline in Dialogic's text form.
func member_text(timeline: _DialogTimeline) -> String:
	return FileAccess.get_file_as_string(timeline.path)


## Replaces the whole timeline.
func assign_text(timeline: _DialogTimeline, text: String) -> void:
	edit.write_file(timeline.path, text)


## The names in it that are no character's. Dialogic would make up a character for each.
func member_unknown_speakers(timeline: _DialogTimeline) -> Array:
	var characters := _directory("dch")
	var unknown := {}
	var continued := false
	for written in member_text(timeline).split("\n"):
		var line := written.strip_edges()
		var found := _entrance.search(line)
		if found == null and not (line.get_slice(" ", 0).trim_suffix(":") in _EVENTS):
			found = _speech.search(line)
		var name := found.get_string(1) + found.get_string(2) if found and not continued else "_"
		if name != "_" and "{" not in name and name not in characters:
			unknown[name] = true
		continued = line.ends_with("\\")
	return unknown.keys()


## Makes a .dtl file from text or a list of lines, registers it under its file's name, and yields it.
## @for Editor
func call_create_timeline(_editor: RqlRow, path: String, lines: Variant = "") -> _DialogTimeline:
	path = _new_path(path, "dtl")
	var text := _text(lines)
	return null if Fault.raised else _timeline(_create(path, text), path)


## Makes a .dch file, registers it under its file's name, and yields it. Options: portraits ({name: image}; the first
## is the default), and any property, such as display_name and color.
## @for Editor
func call_create_character(_editor: RqlRow, path: String, options := {}) -> _DialogCharacter:
	path = _new_path(path, "dch")
	var images: Dictionary = take(options, "portraits", {})
	var portraits := {}
	for name: Variant in images:
		# Dialogic keeps each override as the text of its value.
		portraits[str(name)] = {
			"scene": "", "export_overrides": {"image": var_to_str(Paths.existing(str(images[name])))}
		}
	if Fault.raised:
		return null
	var defaults := {
		"display_name": path.get_file().get_basename().capitalize(), "color": Color.WHITE, "portraits": portraits
	}
	defaults.default_portrait = portraits.keys()[0] if portraits else ""
	var character: Resource = new_resource("DialogicCharacter", defaults.merged(options, true))
	return null if Fault.raised else _character(_create(path, var_to_str(inst_to_dict(character))), path, character)


## Appends text or a list of lines, in Dialogic's own syntax.
func call_append(timeline: _DialogTimeline, lines: Variant) -> void:
	var added := _text(lines)
	var before := FileAccess.get_file_as_bytes(timeline.path)
	var text := member_text(timeline)
	if text and not text.ends_with("\n"):
		added = "\n" + added
	if not Fault.raised:
		edit.write_file(
			timeline.path, before + (added.replace("\n", "\r\n") if "\r\n" in text else added).to_utf8_buffer()
		)


## Appends a line that a character says, or with "" the narrator. It is escaped, so that it stays one line of speech.
func call_say(timeline: _DialogTimeline, character: String, text: String, portrait := "") -> void:
	expect(not text.strip_edges().is_empty(), "There is nothing to say.", 'Write Say("anna", "Hello")')
	var parts := Array(text.split("\n")).map(func(part: String) -> String: return part.strip_edges().rstrip("\\"))
	var line := "\\\n".join(parts.filter(func(part: String) -> bool: return not part.is_empty())).replace(":", "\\:")
	if character:
		var files := _directory("dch")
		character = choose(character, files.keys(), "character")
		if portrait and character:
			portrait = " (%s)" % choose(
				portrait, _character(character, "", load(files[character])).portraits, "portrait"
			)
		line = "%s%s: %s" % ['"%s"' % character if " " in character else character, portrait, line]
	call_append(timeline, "\\" + line if _EVENTS.any(line.begins_with) else line)


func _timeline(name: String, path: String) -> _DialogTimeline:
	var row := _DialogTimeline.new()
	row.name = name
	row.path = path
	return row


func _character(name: String, path: String, character: Resource) -> _DialogCharacter:
	var row := _DialogCharacter.new()
	row.name = name
	row.path = path
	if character:
		row.display_name = character.display_name
		row.color = "#" + character.color.to_html(character.color.a < 1.0)
		row.portraits = character.portraits.keys()
	return row


func _text(lines: Variant) -> String:
	var list: Variant = as_type([lines] if lines is String else lines, "PackedStringArray", &"lines")
	var text := "" if Fault.raised else "\n".join(list).remove_chars("\r")
	return text if text.is_empty() or text.ends_with("\n") else text + "\n"


func _has_dialogic() -> bool:
	return has_addon("DialogicTimeline", "Dialogic 2", "https://github.com/dialogic-godot/dialogic")


func _new_path(written: String, extension: String) -> String:
	var path := Paths.inside(written) if _has_dialogic() else ""
	expect(
		path.get_extension() == extension, "%s does not end in .%s." % [written, extension],
		"Dialogic finds its files by that."
	)
	var name := path.get_file().get_basename()
	var other: String = path if FileAccess.file_exists(path) else _directory(extension).get(name, "")
	expect(other.is_empty(), '%s already has the name "%s".' % [other, name], "Choose another file name.")
	return path


## Writes the file and enters it in Dialogic's directory, without which a game cannot find it. Returns its name.
func _create(path: String, content: String) -> String:
	var name := path.get_file().get_basename()
	var key := path.get_extension() + "_directory"
	edit.write_file(path, content)
	_directory(path.get_extension())[name] = path
	var directory: Dictionary = ProjectSettings.get_setting("dialogic/directories/" + key, {})
	edit.set_setting("dialogic/directories/" + key, directory.merged({name: path}, true))
	# Dialogic keeps a copy of the setting there, and reads the setting again when it has none.
	edit.apply(Engine.remove_meta.bind(key), Engine.remove_meta.bind(key))
	return name


## Each file of that kind by its name: the registered ones, then any that Dialogic has yet to notice.
func _directory(extension: String) -> Dictionary:
	var key := ["dialogic", extension]
	if key not in edit.stage_memo:
		edit.stage_memo[key] = _survey(extension) if _has_dialogic() else {}
	return edit.stage_memo[key]


func _survey(extension: String) -> Dictionary:
	var registered: Dictionary = ProjectSettings.get_setting("dialogic/directories/%s_directory" % extension, {})
	var names := {}
	for name: String in registered:
		names[registered[name]] = name
	var files := {}
	for path in _files("res://", extension):
		var name: String = names.get(path, path.get_file().get_basename())
		files[name if path in names or (name not in registered and name not in files) else path] = path
	return files


## A link is not followed, since it may lead out of the project or in a circle.
func _files(folder: String, extension: String) -> PackedStringArray:
	var found := PackedStringArray()
	if folder == "res://addons/dialogic" or FileAccess.file_exists(folder.path_join(".gdignore")):
		return found
	var access := DirAccess.open(folder)
	for file in access.get_files():
		if file.get_extension() == extension and not access.is_link(file):
			found.append(folder.path_join(file))
	for inner in access.get_directories():
		if not inner.begins_with(".") and not access.is_link(inner):
			found.append_array(_files(folder.path_join(inner), extension))
	return found
