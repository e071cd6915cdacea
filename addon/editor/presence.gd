extends Timer
## Says on disk that this editor has the project open, so that no headless one is started beside it while it loads.
##
## It also ends an unattended editor that nobody can reach any more.

const LinkHost := preload("../link/host.gd")
const Places := preload("../core/places.gd")
const RelayLink := preload("../link/link.gd")

const CHECK_SECONDS := 2.0
const ORPHAN_MSEC := 5 * 60 * 1000

var _host: LinkHost
var _link: RelayLink
var _owned: bool
var _file := Places.EDITORS.path_join("%d.json" % OS.get_process_id())
var _folder := ProjectSettings.globalize_path("res://")
var _connected_msec := Time.get_ticks_msec()


func _init(host: LinkHost, link: RelayLink, owned: bool) -> void:
	_host = host
	_link = link
	_owned = owned
	wait_time = CHECK_SECONDS
	autostart = true
	timeout.connect(_check)


func _enter_tree() -> void:
	# The person's settings may turn this off, and an unattended editor that hangs is killed.
	if _host.unattended:
		OS.set_use_file_access_save_and_swap(true)
	_announce()


func _exit_tree() -> void:
	if FileAccess.file_exists(_file):
		DirAccess.remove_absolute(_file)


func _check() -> void:
	if _link.state == RelayLink.LinkState.CONNECTED:
		_connected_msec = Time.get_ticks_msec()
	var has_project := FileAccess.file_exists("res://project.godot")
	if has_project and not FileAccess.file_exists(_file):
		_announce()
	var is_abandoned := not has_project or Time.get_ticks_msec() - _connected_msec > ORPHAN_MSEC
	if _host.unattended and is_abandoned and not _holds_work():
		get_tree().quit()


## Switching branches can take project.godot away for a while. Only with its folder is there nowhere left to save.
func _holds_work() -> bool:
	return DirAccess.dir_exists_absolute(_folder) and _host.service("session").call(&"unsaved")


func _announce() -> void:
	DirAccess.make_dir_recursive_absolute(Places.EDITORS)
	var file := FileAccess.open(_file, FileAccess.WRITE)
	if file:
		var process := {"pid": OS.get_process_id(), "executable": OS.get_executable_path()}
		file.store_string(JSON.stringify(process.merged({"format": 1, "owned": _owned})))
