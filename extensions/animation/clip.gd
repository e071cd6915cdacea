extends "res://addons/godot_mcp/rql/extension.gd"
## One animation of a player, and the checked ways to change it. A track is named by an id, since removing one track
## moves the index of those after it.

const McpTarget := preload("target.gd")

## In the order of the engine's enums.
const LOOPS: Array[String] = ["none", "linear", "pingpong"]
const TYPES: Array[String] = [
	"value", "position", "rotation", "scale", "blend_shape", "method", "bezier", "audio", "animation",
]

var mixer: AnimationMixer
var name: String
var animation: Animation

## The id of each track, by index. A request's clips of one animation share it, so that they agree on where a track is.
var _ids: Array
var _library: AnimationLibrary


func _init(player: AnimationMixer, full_name: String) -> void:
	mixer = player
	name = full_name
	_library = mixer.get_animation_library(name.get_base_dir())
	animation = _library.get_animation(name.get_file())
	_ids = edit.request_memo.get_or_add(["track ids", animation], [])
	edit.belongs(_library, mixer)
	edit.belongs(animation, _library)


## Adds an empty animation, and its library if need be. Returns false after raising.
static func create(player: AnimationMixer, full_name: String) -> bool:
	var request := RqlEdit.current
	var shelf := full_name.get_base_dir()
	var is_valid := RegEx.create_from_string(r"^([^/:,\[\\]+/)?[^/:,\[\\]+$").search(full_name) != null
	expect(is_valid, '"%s" is not a valid name for an animation.' % full_name, "It cannot be empty or hold : , [ \\")
	if not expect(
		not player.has_animation(full_name), '%s already has "%s".' % [player.name, full_name], "Remove it first."
	):
		return false
	if not player.has_animation_library(shelf):
		request.apply(
			player.add_animation_library.bind(shelf, new_resource("AnimationLibrary")),
			player.remove_animation_library.bind(shelf)
		)
	if not Fault.raised:
		var library := player.get_animation_library(shelf)
		var own_name := full_name.get_file()
		request.belongs(library, player)
		request.apply(
			library.add_animation.bind(own_name, new_resource("Animation", {"resource_name": own_name})),
			library.remove_animation.bind(own_name)
		)
	return not Fault.raised


## Times are stored as 32-bit floats.
static func tidy(seconds: float) -> float:
	return roundf(seconds * 1e6) / 1e6


func length() -> float:
	return tidy(animation.length)


## Gives a new animation its tracks and options.
func fill(tracks: Dictionary, options: Dictionary) -> void:
	var last := 0.0
	for target: Variant in tracks:
		var keys: Variant = as_type(tracks[target], "Array", &"keys")
		var id := -1 if Fault.raised else add_track(str(target), keys)
		if not Fault.raised and keys:
			last = maxf(last, animation.track_get_key_time(index_of(id), key_count(id) - 1))
	set_length(take(options, "length", last if last > 0.0 else 1.0))
	var loop: Variant = take(options, "loop")
	if loop != null:
		set_loop(loop)
	if take(options, "autoplay", false):
		Writer.assign(mixer, "autoplay", name)
	refuse_rest(options, ["length", "loop", "autoplay"])


func set_length(seconds: float) -> void:
	if expect(seconds >= 0.001, "An animation cannot last %s seconds." % seconds, "The least is 0.001.") and _open():
		animation.length = seconds


func set_loop(loop: Variant) -> void:
	var is_numbered: bool = loop is bool or (loop is int and loop in range(LOOPS.size()))
	var mode: int = int(loop) if is_numbered else LOOPS.find(choose(str(loop), LOOPS, "loop mode"))
	if _open():
		animation.loop_mode = mode as Animation.LoopMode


func retime(seconds: float) -> void:
	var factor := seconds / animation.length
	set_length(seconds)
	for track in 0 if Fault.raised else animation.get_track_count():
		var count := animation.track_get_key_count(track)
		var keys := []
		# A key that is moved onto another replaces it, so all are taken out first.
		for key in range(count - 1, -1, -1):
			var value: Variant = animation.track_get_key_value(track, key)
			if animation.track_get_type(track) == Animation.TYPE_BEZIER:
				value[1] *= factor
				value[3] *= factor
			keys.append([
				animation.track_get_key_time(track, key) * factor, value, animation.track_get_key_transition(track, key)
			])
			animation.track_remove_key(track, key)
		keys.reverse()
		for key: Array in keys:
			animation.track_insert_key(track, key[0], key[1], key[2])
		expect(animation.track_get_key_count(track) == count, "That short, some keys would merge.", "Give it longer.")
	var markers := {}
	for marker in PackedStringArray() if Fault.raised else animation.get_marker_names():
		markers[marker] = [animation.get_marker_time(marker) * factor, animation.get_marker_color(marker)]
		animation.remove_marker(marker)
	for marker: String in markers:
		animation.add_marker(marker, markers[marker][0])
		animation.set_marker_color(marker, markers[marker][1])


func remove() -> void:
	if mixer is AnimationPlayer and mixer.autoplay == name:
		Writer.assign(mixer, "autoplay", "")
	edit.apply(_library.remove_animation.bind(name.get_file()), _library.add_animation.bind(name.get_file(), animation))


func track_ids() -> Array:
	_ids.resize(mini(_ids.size(), animation.get_track_count()))
	while _ids.size() < animation.get_track_count():
		_ids.append(rid_allocate_id())
	return _ids.duplicate()


## -1 for a track that has been removed.
func index_of(id: int) -> int:
	return _ids.find(id)


func key_count(id: int) -> int:
	return animation.track_get_key_count(index_of(id)) if id in _ids else 0


func track_problem(id: int) -> String:
	return McpTarget.of_track(mixer, animation, index_of(id)).problem if id in _ids else ""


## Returns the track's id.
func add_track(written: String, keys: Array) -> int:
	var method := written.get_slice(":", 1).trim_suffix("()") if written.ends_with("()") else ""
	var path := NodePath(written.get_slice(":", 0) if method else written)
	var type := Animation.TYPE_METHOD if method else Animation.TYPE_VALUE
	var target := McpTarget.new(mixer, path, type, [method])
	expect(
		method != "" or animation.find_track(path, type) == -1, "%s already animates %s." % [name, path], "Use AddKey."
	)
	if not target.exists() or not _open():
		return -1
	var track := animation.add_track(type)
	animation.track_set_path(track, path)
	if target.is_discrete():
		animation.value_track_set_update_mode(track, Animation.UPDATE_DISCRETE)
	var id: int = track_ids()[-1]
	for key: Variant in keys:
		var is_key: bool = key is Array and (key.size() >= 1 if method else key.size() in [2, 3])
		if not expect(
			is_key, "%s is not a key." % Encode.shown(key), "Write [time, value] or [time, value, transition]."
		):
			break
		var time: Variant = as_type(key[0], "float", &"time")
		var transition: Variant = as_type(key[2], "float", &"transition") if key.size() == 3 and not method else 1.0
		if not Fault.raised:
			_insert(track, target, time, {"method": method, "args": key.slice(1)} if method else key[1], transition)
	return id


func retarget(id: int, path: String) -> void:
	if not _open(id):
		return
	var track := index_of(id)
	animation.track_set_path(track, path)
	var target: McpTarget = McpTarget.of_track(mixer, animation, track)
	if target.exists() and animation.track_get_type(track) == Animation.TYPE_VALUE:
		for key in key_count(id):
			animation.track_set_key_value(track, key, target.convert(animation.track_get_key_value(track, key)))


func remove_track(id: int) -> void:
	if _open(id):
		animation.remove_track(index_of(id))
		_ids.erase(id)


## Returns the key's index.
func put_key(id: int, time: float, value: Variant, transition: float) -> int:
	if not _open(id):
		return -1
	var track := index_of(id)
	return _insert(
		track, McpTarget.new(mixer, animation.track_get_path(track), animation.track_get_type(track)), time, value,
		transition
	)


func move_key(id: int, from: float, to: float) -> void:
	var key := _key_at(id, from)
	if Fault.raised or not _is_time(to):
		return
	var other := animation.track_find_key(index_of(id), to, Animation.FIND_MODE_APPROX)
	var hint := "Retime scales a whole animation. To move keys later, put `sort time desc` first."
	if expect(other == -1 or other == key, "Another key is at %s." % to, hint):
		animation.track_set_key_time(index_of(id), key, to)


func remove_key(id: int, time: float) -> void:
	var key := _key_at(id, time)
	if not Fault.raised:
		animation.track_remove_key(index_of(id), key)


func _insert(track: int, target: McpTarget, time: float, value: Variant, transition: float) -> int:
	var converted: Variant = target.convert(value)
	if not _is_time(time):
		return -1
	var key := animation.track_insert_key(track, time, converted, transition)
	# Replacing a key keeps its old transition.
	if key >= 0:
		animation.track_set_key_transition(track, key, transition)
	return key


func _is_time(time: float) -> bool:
	return expect(time >= 0.0 and is_finite(time), "A key cannot be at %s seconds." % time, "Time starts at 0.")


func _key_at(id: int, time: float) -> int:
	var key := animation.track_find_key(index_of(id), time, Animation.FIND_MODE_APPROX) if _open(id) else -1
	if key == -1:
		Fault.raise("stale-ref", "The key at %s has been moved or removed." % time, "List the keys again.")
	return key


## Readies the animation, and the track if one is named, for a change. Returns false after raising.
func _open(id := 0) -> bool:
	if id and id not in _ids:
		Fault.raise("stale-ref", "The track has been removed.", "List the tracks again.")
	return not Fault.raised and edit.snapshot(animation)
