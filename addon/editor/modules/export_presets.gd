extends "../editor_module.gd"
## The presets of export_presets.cfg.

const EngineLog := preload("../../core/engine_log.gd")
const _Project := preload("../../modules/project.gd")._Project
const Properties := preload("../../rql/members/properties.gd")

const _FILE := "res://export_presets.cfg"
## Each preset's passwords and encryption key, under the preset's number.
const _CREDENTIALS := "res://.godot/export_credentials.cfg"
## For each platform: the class that knows its options, and the file that it exports.
const _PLATFORMS: Dictionary[String, Array] = {
	"Linux": ["EditorExportPlatformLinuxBSD", "game.x86_64"],
	"Windows Desktop": ["EditorExportPlatformWindows", "game.exe"],
	"macOS": ["EditorExportPlatformMacOS", "game.zip"],
	"Web": ["EditorExportPlatformWeb", "index.html"],
	"Android": ["EditorExportPlatformAndroid", "game.apk"],
	"iOS": ["EditorExportPlatformIOS", "game.ipa"],
}
## A preset's own keys, with their defaults. The engine needs them all.
const _KEYS: Dictionary[String, Variant] = {
	"name": "", "platform": "", "runnable": false, "dedicated_server": false, "custom_features": "",
	"export_filter": "all_resources", "include_filter": "", "exclude_filter": "", "export_path": "",
	"encrypt_pck": false, "encrypt_directory": false, "script_export_mode": 2,
}
const _FILTERS: Array[String] = ["all_resources", "scenes", "resources", "exclude", "customized"]

## A blank preset for each platform that has been asked about.
var _blanks: Dictionary[String, EditorExportPreset]


## An export preset.
class _ExportPreset:
	extends RqlRow
	var name: String
	var platform: String
	## Where the export goes.
	var export_path: String
	## Whether one-click deploy uses it.
	var runnable: bool


## The export presets.
func source_export_presets() -> Array[_ExportPreset]:
	var rows: Array[_ExportPreset] = []
	for stored in _read():
		rows.append(_ExportPreset.new())
		for column in rows[-1].columns():
			rows[-1].set(column, stored.own.get(column, _KEYS[column]))
	return rows


## Adds a preset for Linux, Windows, macOS, Web, Android or iOS, and yields it. options holds any of its keys, such
## as export_path, exclude_filter or "binary_format/embed_pck".
func call_add_export_preset(_project: _Project, name: String, platform := "", options: Variant = {}) -> _ExportPreset:
	var wanted := Words.fold(platform if platform else name)
	var known := _PLATFORMS.keys().filter(func(each: String) -> bool:
		return wanted in [Words.fold(each), each.get_slice(" ", 0).to_lower()]
	)
	if known.is_empty():
		var hint := 'Write AddExportPreset(name, platform), with one of: %s.' % Words.some(_PLATFORMS.keys())
		return Fault.raise("invalid-value", 'There is no platform "%s".' % (platform if platform else name), hint)
	var presets := _read()
	var is_first := presets.all(func(each: Dictionary) -> bool: return each.own.get("platform") != known[0])
	var path := "build/%s/%s" % [name.validate_filename().to_snake_case(), _PLATFORMS[known[0]][1]]
	var own := _KEYS.merged({"name": name, "platform": known[0], "runnable": is_first, "export_path": path}, true)
	if not _is_free(name):
		return null
	_write(presets + [{"own": own, "options": {}}])
	var preset: _ExportPreset = null if Fault.raised else source_export_presets()[-1]
	if preset:
		assign_options(preset, options if options is Dictionary else {"export_path": options})
	return preset


## Any key of the preset or of its platform: options["exclude_filter"], options["binary_format/embed_pck"]
func member_options(preset: _ExportPreset) -> RqlView:
	var values := _values(preset)
	var read := func(key: Variant) -> Variant: return values.get(key, MISSING)
	var write := func(key: Variant, value: Variant) -> void: assign_options(preset, {key: value})
	return RqlView.new(func() -> Array: return values.keys(), read, write)


## Sets several keys, and leaves the others.
func assign_options(preset: _ExportPreset, options: Dictionary) -> void:
	var presets := _read()
	var at := _index(preset, presets)
	var current := _values(preset)
	for given: Variant in options:
		var key := str(given) if "/" in str(given) else str(given).to_snake_case()
		var value: Variant = _converted(preset, key, options[given], current)
		if Fault.raised:
			return
		presets[at]["options" if "/" in key else "own"][key] = value
		if key in preset.columns():
			preset.set(key, value)
	if not Fault.raised:
		_write(presets)


## Renames the preset.
func assign_name(preset: _ExportPreset, name: String) -> void:
	assign_options(preset, {"name": name})


## Where the export goes, from the project's folder.
func assign_export_path(preset: _ExportPreset, path: String) -> void:
	assign_options(preset, {"export_path": path})


## Whether one-click deploy uses it.
func assign_runnable(preset: _ExportPreset, runnable: bool) -> void:
	assign_options(preset, {"runnable": runnable})


## Removes the preset.
func call_remove(preset: _ExportPreset) -> void:
	var presets := _read()
	var at := _index(preset, presets)
	if not Fault.raised:
		presets.remove_at(at)
		_remove_credentials(at)
		_write(presets)


func _converted(preset: _ExportPreset, key: String, given: Variant, current: Dictionary) -> Variant:
	var blank := _blank(preset.platform)
	if key == "platform":
		return Fault.raise("readonly-member", "A preset's platform cannot change.", "Add another with AddExportPreset.")
	if key not in current and not (blank and blank.has(key)):
		var hint := Words.suggest(key, current.keys(), "`exportPresets | get options` lists them.")
		return Fault.raise("unknown-member", 'A %s preset has no option "%s".' % [preset.platform, key], hint)
	var spec := Properties.find_dynamic(blank, key) if blank else null
	if "password" in key or (spec and spec.usage & PROPERTY_USAGE_SECRET):
		var hint := "Give it in the Export dialog or in an environment variable, which stay out of version control."
		return Fault.raise("permission-denied", "%s is a secret." % key, hint)
	var value: Variant = Convert.to(given, spec if spec else RqlSpec.of_type(typeof(current.get(key)), key))
	if key == "name" and value != preset.name and not Fault.raised:
		_is_free(value)
	elif key == "export_filter" and value not in _FILTERS:
		Fault.raise("invalid-value", "%s is not an export filter." % value, "Use one of: %s." % Words.some(_FILTERS))
	return value


func _values(preset: _ExportPreset) -> Dictionary:
	var presets := _read()
	var at := _index(preset, presets)
	var values := {"export_files": PackedStringArray()}.merged(_KEYS)
	var blank := _blank(preset.platform)
	for name: String in Properties.names(blank) if blank else []:
		if "/" in name:
			values[name] = blank.get(name)
	return values.merged(presets[at].own, true).merged(presets[at].options, true) if at >= 0 else {}


func _blank(platform: String) -> EditorExportPreset:
	if platform not in _blanks and platform in _PLATFORMS:
		_blanks[platform] = (ClassDB.instantiate(_PLATFORMS[platform][0]) as EditorExportPlatform).create_preset()
	return _blanks.get(platform)


func _index(preset: _ExportPreset, presets: Array[Dictionary]) -> int:
	var at := presets.find_custom(func(each: Dictionary) -> bool: return each.own.get("name") == preset.name)
	if at < 0:
		Fault.raise("stale-ref", 'The preset "%s" is gone.' % preset.name, "`exportPresets` lists them.")
	return at


func _is_free(name: String) -> bool:
	if name.is_empty() or _read().any(func(each: Dictionary) -> bool: return each.own.get("name") == name):
		Fault.raise(
			"invalid-value", 'A new preset cannot be named "%s".' % name, "Choose a name that `exportPresets` lacks."
		)
	return not Fault.raised


## Each preset: {own, options}.
func _read() -> Array[Dictionary]:
	var presets: Array[Dictionary] = []
	var file := _parse(_FILE)
	while file.has_section("preset.%d" % presets.size()):
		var section := "preset.%d" % presets.size()
		presets.append({"own": _section(file, section), "options": _section(file, section + ".options")})
	return presets


func _parse(path: String) -> ConfigFile:
	var file := ConfigFile.new()
	if FileAccess.file_exists(path):
		var problems := EngineLog.quietly(file.parse.bind(FileAccess.get_file_as_string(path)))
		if problems:
			# The parser quotes the text that it stopped at.
			var detail := "" if path == _CREDENTIALS else problems[0]
			Fault.raise("invalid-value", "%s does not parse." % path, "Fix the file.", detail)
	return file


func _section(file: ConfigFile, section: String) -> Dictionary:
	var entries := {}
	for key in file.get_section_keys(section) if file.has_section(section) else PackedStringArray():
		entries[key] = file.get_value(section, key)
	return entries


func _write(presets: Array) -> void:
	var file := ConfigFile.new()
	for index in presets.size():
		var own: Dictionary = presets[index].own
		if own.get("export_filter") in ["scenes", "resources", "exclude"]:
			own.get_or_add("export_files", PackedStringArray())
		for key: String in own:
			file.set_value("preset.%d" % index, key, own[key])
		# The engine reports an error for a preset that has no options section, and a section needs a key.
		var options: Dictionary = presets[index].options if presets[index].options else {"custom_template/debug": ""}
		for key: String in options:
			file.set_value("preset.%d.options" % index, key, options[key])
	edit.write_file(_FILE, file.encode_to_text())
	edit.apply(_reload_in_editor, _reload_in_editor)


## The later presets move up by one, and their credentials must move with them.
func _remove_credentials(at: int) -> void:
	var before := _parse(_CREDENTIALS)
	var after := ConfigFile.new()
	for section in before.get_sections():
		var index := section.get_slice(".", 1).to_int()
		var moved := section.replace(str(index), str(index - 1)) if index > at else section
		for key in PackedStringArray() if index == at else before.get_section_keys(section):
			after.set_value(moved, key, before.get_value(section, key))
	if after.encode_to_text() != before.encode_to_text():
		transaction.files.replace(_CREDENTIALS, after.encode_to_text(), true)


## The editor would write its own copy back. Only a change of platforms makes it read the file again, a frame later.
func _reload_in_editor() -> void:
	var plugin := EditorPlugin.new()
	var platform: EditorExportPlatform = ClassDB.instantiate(_PLATFORMS.Linux[0])
	plugin.add_export_platform(platform)
	plugin.remove_export_platform(platform)
	plugin.free()
