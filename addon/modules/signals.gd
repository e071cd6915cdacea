extends "../rql/module.gd"
## Signals, and the connections that a scene saves.

const Origins := preload("../rql/scene/origins.gd")
const Properties := preload("../rql/members/properties.gd")
const Wires := preload("../rql/scene/wires.gd")

const _FLAGS: Dictionary[String, int] = {
	"deferred": CONNECT_DEFERRED, "oneShot": CONNECT_ONE_SHOT, "appendSource": CONNECT_APPEND_SOURCE_OBJECT,
}


## A signal connected to a method.
class _Connection:
	extends RqlRow
	var source: Node
	var target: Node
	var method: String
	var _signal: String
	var _wire: Dictionary

	## No variable can be named `signal`.
	func _get(column: StringName) -> Variant:
		return _wire.signal.get_name() if column == &"signal" else null

	func columns() -> Array[StringName]:
		return [&"source", &"signal", &"target", &"method"]

	func label() -> Variant:
		return "%s.%s -> %s.%s" % [Encode.node_path(source), _signal, Encode.node_path(target), method]


## The node's signals, each {name, args}, its script's first.
func member_signals(node: Node) -> Array:
	return node.get_signal_list().map(func(info: Dictionary) -> Dictionary:
		return {"name": info.name, "args": info.args.map(func(argument: Dictionary) -> String: return argument.name)}
	)


## The connections from the node's signals.
func member_connections(node: Node) -> Array[_Connection]:
	return _rows(Wires.outgoing(node))


## The connections to the node's methods.
func member_incoming(node: Node) -> Array[_Connection]:
	return _rows(Wires.incoming(node))


## The signal's name.
func member_signal(connection: _Connection) -> String:
	return connection._signal


## The arguments that follow the signal's own.
func member_binds(connection: _Connection) -> Array:
	return connection._wire.callable.get_bound_arguments()


## Object.ConnectFlags.
func member_flags(connection: _Connection) -> int:
	return connection._wire.flags & ~Wires.INHERITED


## Connects a signal to a method that the target has, and yields the connection, which the scene saves. options is a
## list of arguments to bind, or {binds, unbinds, deferred, oneShot, appendSource}.
func call_connect(
	node: Node, signal_name: String, target: Variant, method: Variant = "", options: Variant = {}
) -> _Connection:
	if target is Callable and method is int:
		options = method
	var callable := _callable(target, method)
	var settings := _options(options)
	if Fault.raised or not _can_connect(node, signal_name, callable, settings):
		return null
	var wire := _find(node, signal_name, callable)
	if wire:
		_disconnect(wire)
	wire = {
		"signal": Signal(node, signal_name),
		"callable": Wires.adapted(callable, settings.binds, settings.unbinds),
		"flags": settings.flags | CONNECT_PERSIST,
	}
	Wires.add(wire)
	return _rows([wire])[0]


## Removes a connection; with only the signal, all of that signal's.
func call_disconnect(node: Node, signal_name: String, target: Variant = null, method := "") -> void:
	var wanted := _callable(target, method) if target != null else Callable()
	var all := member_connections(node)
	var matching := all.filter(func(each: _Connection) -> bool:
		var is_method: bool = wanted.get_object() == each.target and wanted.get_method() in [&"", each.method]
		return each._signal == signal_name and (target == null or is_method)
	)
	if matching.is_empty():
		var labels := all.map(func(each: _Connection) -> String: return each.label())
		var hint := "It has: %s." % Words.some(labels) if labels else "It has none."
		Fault.raise("no-match", "%s has no such connection from %s." % [node.name, signal_name], hint)
	for connection: _Connection in matching:
		call_remove(connection)


## Removes the connection.
## @also disconnect
func call_remove(connection: _Connection) -> void:
	_disconnect(connection._wire)


func _disconnect(wire: Dictionary) -> void:
	var origins := Origins.of(Wires.source(wire))
	if origins and wire.flags & Wires.INHERITED and edit.is_undoable():
		Origins.refuse("The connection " + _rows([wire])[0].label(), origins[-1].state.get_path())
	Wires.remove(wire)


func _callable(target: Variant, method: Variant) -> Callable:
	if target is Callable:
		return target
	var node: Node = Convert.to(target, RqlSpec.of_text("Node", &"target"))
	if node == null:
		Fault.raise("invalid-value", "A connection needs a target.", 'Write Connect("pressed", root, "_on_pressed")')
	return Callable(node, str(method))


func _options(given: Variant) -> Dictionary:
	var settings := {"binds": given if given is Array else [], "unbinds": 0, "flags": given if given is int else 0}
	var options: Variant = {} if given is Array or given is int else as_type(given, "Dictionary", &"options")
	if Fault.raised:
		return settings
	for name: String in settings:
		settings[name] = take(options, name, settings[name])
	for name in _FLAGS:
		settings.flags |= _FLAGS[name] if take(options, name, false) else 0
	refuse_rest(options, ["binds", "unbinds"] + _FLAGS.keys())
	if edit.is_undoable():
		var binds_node: bool = settings.binds.any(is_instance_of.bind(Node))
		expect(not binds_node, "A scene cannot save a node as a bound argument.", "Bind its path, or use appendSource.")
	return settings


func _can_connect(node: Node, signal_name: String, callable: Callable, settings: Dictionary) -> bool:
	var target := callable.get_object() as Node
	var name := callable.get_method()
	var signals := member_signals(node)
	var names := signals.map(func(each: Dictionary) -> String: return each.name)
	var method := Properties.find_method(target, name)
	if signal_name not in names:
		var hint := Words.suggest(signal_name, names, "`| get signals` lists them.")
		Fault.raise("unknown-member", '%s has no signal "%s".' % [Types.name_of(node), signal_name], hint)
	elif method.get("name") != name:
		var remedy := (
			"Add the function to its script first." if target.get_script() else "Give it a script that has it."
		)
		var hint := Words.suggest(name, [method.name] if method else _script_methods(target), remedy)
		Fault.raise("unknown-function", '%s has no method "%s".' % [target.name, name], hint)
	elif edit.is_undoable() and Encode.scene_root(node) != Encode.scene_root(target):
		Fault.raise("invalid-value", "%s is not in this scene." % target.name, "Connect it from a script.")
	elif method.scripted or settings.binds.is_empty() or edit.allows_code("Binding arguments to " + name):
		var emitted: int = signals[names.find(signal_name)].args.size()
		emitted += int(settings.flags & CONNECT_APPEND_SOURCE_OBJECT > 0)
		var message := "%s sends %d argument(s), so %d cannot be unbound." % [signal_name, emitted, settings.unbinds]
		if expect(settings.unbinds in range(emitted + 1), message, "unbinds drops the signal's last arguments."):
			_check_arity(method, signal_name, emitted + settings.binds.size() - settings.unbinds)
	return not Fault.raised


## The engine finds a mismatch only when the signal fires.
func _check_arity(method: Dictionary, signal_name: String, sent: int) -> void:
	var most: int = method.args.size()
	var too_many: bool = sent > most and not method.flags & METHOD_FLAG_VARARG
	if too_many or sent < most - method.default_args.size():
		var remedy := "{unbinds: %d}" % (sent - most) if too_many else "{binds: [...]}"
		var message := "%s would get %d argument(s) from %s, but takes %d." % [method.name, sent, signal_name, most]
		Fault.raise("arity", message, "Change the method, or pass %s as the last argument." % remedy)


func _script_methods(node: Node) -> Array:
	var script: Script = node.get_script()
	return script.get_script_method_list().map(func(info: Dictionary) -> String: return info.name) if script else []


func _find(node: Node, signal_name: String, method: Callable) -> Dictionary:
	for wire in node.get_signal_connection_list(signal_name):
		if Wires.target(wire) == method.get_object() and wire.callable.get_method() == method.get_method():
			return wire
	return {}


func _rows(wires: Array[Dictionary]) -> Array[_Connection]:
	var rows: Array[_Connection] = []
	for wire in wires:
		var row := _Connection.new()
		row.source = Wires.source(wire)
		row._signal = wire.signal.get_name()
		row.target = Wires.target(wire)
		row.method = wire.callable.get_method()
		row._wire = wire
		rows.append(row)
	return rows
