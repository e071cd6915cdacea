extends RefCounted
## Serves calls one at a time, in order, and answers each exactly once.
##
## Saving and importing run the main loop inside themselves, so [method advance] can be entered again while a call is
## on the stack. Calls start only from [method advance], never from a deferred call, in which the editor refuses to
## show progress.

signal finished(request: RelayCall)
signal _advanced

const RelayCall := preload("call.gd")
const EngineLog := preload("../core/engine_log.gd")
const Fault := preload("../core/fault.gd")
const LinkHost := preload("host.gd")
const CallSignature := preload("../core/signature.gd")

## Methods that only describe the process, and so are answered while it is paused.
const ALWAYS_ALLOWED: Array[String] = ["session.status", "rql.catalog"]
## How long past its deadline a suspended call may hold up the others.
const GRACE_MSEC := 1000

var _host: LinkHost
var _log: EngineLog = EngineLog.shared
var _waiting: Array[RelayCall] = []
var _signatures: Dictionary[String, CallSignature] = {}


func _init(host: LinkHost) -> void:
	_host = host


func push(request: RelayCall) -> void:
	_waiting.push_back(request)


## Whether a call has started and not yet ended.
func is_serving() -> bool:
	return _host.current_call != null


## Marks the call with that id, or every call if [param id] is null. One that has not started never will.
func cancel(id: Variant) -> void:
	for request: RelayCall in _waiting + [_host.current_call]:
		if request and (id == null or request.id == id):
			request.cancelled = true


## Starts the next call if none is being served.
func advance() -> void:
	if is_serving():
		_advanced.emit()
		_abandon_if_stuck()
	elif _waiting and not _host.is_busy():
		var request: RelayCall = _waiting.pop_front()
		_serve(request)


func _serve(request: RelayCall) -> void:
	Fault.take()
	_host.current_call = request
	var log_mark := _log.sequence()
	var result: Variant = await _run(request, log_mark)
	if _host.current_call == request:
		_raise_own_errors(log_mark)
		_finish(result)


func _run(request: RelayCall, log_mark: int) -> Variant:
	if not _admit(request):
		return null
	var frame := Engine.get_process_frames()
	@warning_ignore("redundant_await")
	await _host.prepare(request)
	if Engine.get_process_frames() != frame:
		await _advanced
	if Fault.raised or _host.current_call != request or not _admit(request):
		return null
	var service := _host.service(request.method.get_slice(".", 0))
	var signature := _signature(service, request.method)
	if not signature:
		_raise_own_errors(log_mark)
		var hint := "If godot-cli is newer than the addon, run `godot-cli install-plugin`."
		return Fault.raise("unknown-method", "There is no method \"%s\" here." % request.method, hint)
	var arguments := signature.decode(request.args)
	if Fault.raised:
		return null
	return await service.callv(request.method.get_slice(".", 1), arguments)


func _admit(request: RelayCall) -> bool:
	if request.cancelled:
		Fault.raise("cancelled", "The call was cancelled before it started, and changed nothing.")
	elif request.is_overdue():
		Fault.raise("busy", "Godot was busy until the call's time ran out. It changed nothing.", "Try again.")
	elif _host.paused and request.method not in ALWAYS_ALLOWED:
		Fault.raise(
			"paused",
			"The person at the editor pressed Pause agent, so this call did not run.",
			"Stop, and ask them to resume in the Godot MCP dock. Do not reach the project in another way."
		)
	return not Fault.raised


func _signature(service: RefCounted, method: String) -> CallSignature:
	if service and not _signatures.has(method):
		var script: Script = service.get_script()
		var function := method.substr(method.find(".") + 1)
		for info in script.get_script_method_list():
			if info.name == function and function.is_valid_ascii_identifier() and not function.begins_with("_"):
				_signatures[method] = CallSignature.new(info)
				break
	return _signatures.get(method)


## A script error ends only the function that it is in, whose caller goes on with a default value. So the log is the
## one sign that a result is not to be trusted.
func _raise_own_errors(log_mark: int) -> void:
	if _log.sequence() == log_mark:
		return
	for entry in _log.since(log_mark):
		if entry.script_error and entry.file.begins_with(_host.addon_folder + "/"):
			Fault.raise(
				"internal",
				"%s (%s:%d)" % [entry.message, entry.file, entry.line],
				"This is a bug in the addon. Check what the call changed before you repeat it."
			)


## Gives up on a call that awaits something that never comes. One that is still on the stack is only slow.
func _abandon_if_stuck() -> void:
	var request := _host.current_call
	if not request or Time.get_ticks_msec() < request.deadline_msec + GRACE_MSEC or _host.is_busy():
		return
	request.cancelled = true
	_log.unwatch_all()
	Fault.take()
	Fault.raise("timeout", "%s did not finish in time. Its outcome is unknown." % request.method)
	_finish(null)


func _finish(result: Variant) -> void:
	var request := _host.current_call
	var reply := {"fault": Fault.take()} if Fault.raised else {"ok": result}
	_host.current_call = null
	_host.conclude()
	request.respond.call(reply)
	finished.emit(request)
