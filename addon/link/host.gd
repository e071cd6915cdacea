extends Node
## What services know of the process that they run in: an editor or a game.
##
## Each kind of process extends this, fills [member service_folders] and overrides the hooks at the end. A link
## (link.gd) connects it to a relay.

## Identifies the RQL vocabulary; the link reports each change to the relay.
@warning_ignore("unused_signal")
signal catalog_changed(catalog_hash: String)
## Emit this to tell the relay of something that no call asked about.
@warning_ignore("unused_signal")
signal event(event_name: String, data: Variant)

const OfferRegistry := preload("../offers/registry.gd")
const RelayCall := preload("call.gd")

## Whether the CLI started this editor, so that nobody is there to save or to answer a dialog.
var unattended := false
## While true, calls are refused with the fault `paused`.
var paused := false
## Whether the relay may be told what errors say.
var shares_errors := true
## Where services are looked for, relative to the addon's folder. The first match wins.
var service_folders: Array[String] = ["services"]
## Where RQL modules are looked for, besides the project's extensions.
var module_folders: Array[String] = ["modules"]
## The call being served, or null.
var current_call: RelayCall
## The addon's folder, such as "res://addons/godot_mcp".
var addon_folder := (RelayCall as Script).resource_path.get_base_dir().get_base_dir()

var _services: Dictionary[String, RefCounted] = {}


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE:
		for loaded: RefCounted in _services.values():
			loaded.call(&"_teardown")
		_services.clear()


## The service of that name, loaded on first use; null if there is none.
func service(service_name: String) -> RefCounted:
	if not _services.has(service_name) and service_name.is_valid_ascii_identifier():
		for folder in service_folders:
			var path := addon_folder.path_join(folder).path_join(service_name + ".gd")
			if ResourceLoader.exists(path):
				var script: GDScript = load(path)
				var instance: RefCounted = script.new()
				add_service(service_name, instance)
				break
	return _services.get(service_name)


## Offers [param instance], which extends service.gd, under a name.
func add_service(service_name: String, instance: RefCounted) -> void:
	_services[service_name] = instance
	instance.set(&"host", self)
	instance.call(&"_setup")


## Tells the caller of the current call how far it has come.
func progress(message: String, done := 0, total := 0) -> void:
	if current_call:
		var report := {"message": message}
		current_call.progressed.emit(report.merged({"done": done, "total": total}) if total else report)


func catalog_hash() -> String:
	var rql := service("rql")
	return rql.call(&"catalog_hash") if rql else ""


## Hook: what this process adds to the link's greeting, `role` at least.
func identity() -> Dictionary:
	return {"role": "game"}


## Hook: the `Offering` of relay/offers/types.ts.
func offering() -> Dictionary:
	return {"offers": OfferRegistry.describe()}


## Hook: whether other calls may run while a project's handler awaits.
func may_overlap() -> bool:
	return false


## Hook: what an RQL request makes its changes through; it extends rql/edit.gd.
func new_edit() -> RefCounted:
	return (load(addon_folder.path_join("rql/edit.gd")) as GDScript).new()


## Hook: whether the process is in the middle of work of its own, inside which no call may start.
func is_busy() -> bool:
	return false


## Hook: runs before each call and may `await`. A fault raised here is the call's reply.
func prepare(_call: RelayCall) -> void:
	pass


## Hook: runs after each call, before it is answered.
func conclude() -> void:
	pass


## Hook: whether the link may spend the sleep between two frames waiting on its socket.
func may_wait() -> bool:
	return false
