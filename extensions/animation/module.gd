extends "res://addons/godot_mcp/rql/extension.gd"
## Libraries, animations, tracks and keys as rows; create and retime; state machines; tracks whose target is gone.

const McpClip := preload("clip.gd")
const Machine := preload("machine.gd")


## A player's library of animations.
class _ClipLibrary:
	extends RqlRow
	var name: String
	var player: Node
	## The file that holds it, or "" if the scene does.
	var file: String
	var animation_count: int


## An animation of a player.
class _AnimationClip:
	extends RqlRow
	## With its library, as in "moves/run".
	var name: String:
		get:
			return _clip.name
	var player: Node:
		get:
			return _clip.mixer
	var length: float:
		get:
			return _clip.length()
	## "none", "linear" or "pingpong".
	var loop: String:
		get:
			return McpClip.LOOPS[_clip.animation.loop_mode]
	var track_count: int:
		get:
			return _clip.animation.get_track_count()
	var _clip: McpClip


## A track of an animation.
class _AnimationTrack:
	extends RqlRow
	## Such as "Sprite:position", from the player's root node.
	var target: String
	var animation: String:
		get:
			return _clip.name
	var type: String
	var key_count: int:
		get:
			return _clip.key_count(_id)
	## What is gone of its target, or "".
	var problem: String:
		get:
			return _clip.track_problem(_id)
	var _clip: McpClip
	var _id: int


## A key of a track.
class _AnimationKey:
	extends RqlRow
	var time: float
	var value: Variant
	## The easing towards the next key; 1 is linear.
	var transition: float
	var _clip: McpClip
	var _id: int


## A state of an AnimationTree's state machine.
class _AnimationState:
	extends RqlRow
	var name: String
	## What it plays, or else the class of its node.
	var animation: String
	var _tree: AnimationTree


## A transition of an AnimationTree's state machine.
class _AnimationTransition:
	extends RqlRow
	var from: String
	var to: String
	## Its advance condition and expression, "end", or "".
	var condition: String
	var _tree: AnimationTree
	var _transition: AnimationNodeStateMachineTransition


## The animation libraries of the scene's players.
func source_animation_libraries() -> Array[_ClipLibrary]:
	var rows: Array[_ClipLibrary] = []
	for mixer: AnimationMixer in _mixers():
		for name in mixer.get_animation_library_list():
			var library := mixer.get_animation_library(name)
			rows.append(_ClipLibrary.new())
			rows[-1].name = name
			rows[-1].player = mixer
			rows[-1].file = "" if library.is_built_in() else library.resource_path
			rows[-1].animation_count = library.get_animation_list_size()
	return rows


## The animations of the scene's players.
func source_animations() -> Array[_AnimationClip]:
	var rows: Array[_AnimationClip] = []
	for mixer: AnimationMixer in _mixers():
		rows.append_array(member_animations(mixer))
	return rows


## The tracks of all those animations.
func source_animation_tracks() -> Array[_AnimationTrack]:
	var rows: Array[_AnimationTrack] = []
	for row in source_animations():
		rows.append_array(member_tracks(row))
	return rows


## Its animations.
func member_animations(mixer: AnimationMixer) -> Array[_AnimationClip]:
	var rows: Array[_AnimationClip] = []
	for library in mixer.get_animation_library_list():
		for name in mixer.get_animation_library(library).get_animation_list():
			rows.append(_row_for(mixer, String(library).path_join(name)))
	return rows


## Its animations.
func member_animations__library(library: _ClipLibrary) -> Array[_AnimationClip]:
	return member_animations(library.player).filter(
		func(row: _AnimationClip) -> bool: return row.name.get_base_dir() == library.name
	)


## The Animation itself.
func member_resource(row: _AnimationClip) -> Animation:
	return row._clip.animation


## Its tracks.
func member_tracks(row: _AnimationClip) -> Array[_AnimationTrack]:
	var rows: Array[_AnimationTrack] = []
	for id: int in row._clip.track_ids():
		rows.append(_track_row(row._clip, id))
	return rows


## Whether its node, property, method or bone is gone.
func member_broken(track: _AnimationTrack) -> bool:
	return not track.problem.is_empty()


## Its keys, in order of time.
func member_keys(track: _AnimationTrack) -> Array[_AnimationKey]:
	var rows: Array[_AnimationKey] = []
	for key in track.key_count:
		rows.append(_key_row(track._clip, track._id, key))
	return rows


## The states of its state machine.
func member_states(tree: AnimationTree) -> Array[_AnimationState]:
	var rows: Array[_AnimationState] = []
	for name: String in Machine.states(tree):
		var node: AnimationNode = tree.tree_root.get_node(name)
		rows.append(_AnimationState.new())
		rows[-1].name = name
		rows[-1].animation = node.animation if node is AnimationNodeAnimation else node.get_class()
		rows[-1]._tree = tree
	return rows


## The transitions of its state machine.
func member_transitions(tree: AnimationTree) -> Array[_AnimationTransition]:
	var rows: Array[_AnimationTransition] = []
	var machine := tree.tree_root as AnimationNodeStateMachine
	for at in machine.get_transition_count() if machine else 0:
		var transition := machine.get_transition(at)
		rows.append(_AnimationTransition.new())
		rows[-1].from = machine.get_transition_from(at)
		rows[-1].to = machine.get_transition_to(at)
		rows[-1].condition = Machine.condition_of(transition)
		rows[-1]._tree = tree
		rows[-1]._transition = transition
		edit.belongs(transition, tree)
	return rows


## The AnimationNodeStateMachineTransition itself: set resource.xfade_time = 0.2
func member_resource__transition(row: _AnimationTransition) -> AnimationNodeStateMachineTransition:
	return row._transition


## Changes where it ends, and leaves the keys where they are.
func assign_length(row: _AnimationClip, length: float) -> void:
	row._clip.set_length(length)


## Takes true, false, "none", "linear" or "pingpong".
func assign_loop(row: _AnimationClip, loop: Variant) -> void:
	row._clip.set_loop(loop)


## Points the track at another node or property, which must exist and take its keys.
func assign_target(track: _AnimationTrack, target: String) -> void:
	track._clip.retarget(track._id, target)
	track.target = target


## Moves the key. It is refused if another key is there.
func assign_time(key: _AnimationKey, time: float) -> void:
	key._clip.move_key(key._id, key.time, time)
	key.time = time


## Converted to the type of the track's property.
func assign_value(key: _AnimationKey, value: Variant) -> void:
	var at := key._clip.put_key(key._id, key.time, value, key.transition)
	if not Fault.raised:
		key.value = _key_row(key._clip, key._id, at).value


## 1 is linear; more eases in, and less eases out.
func assign_transition(key: _AnimationKey, transition: float) -> void:
	key._clip.put_key(key._id, key.time, key.value, transition)
	key.transition = transition


## Adds an animation, "name" or "library/name", and yields it. tracks maps "Node:property" to its [time, value] keys,
## and "Node:method()" to [time, arguments...]. Options: length (default: the last key), loop, autoplay.
func call_add_animation(mixer: AnimationMixer, name: String, tracks := {}, options := {}) -> _AnimationClip:
	if not McpClip.create(mixer, name):
		return null
	var row := _row_for(mixer, name)
	row._clip.fill(tracks, options)
	return row


## Adds a track with these keys, as in AddAnimation, and yields it.
func call_add_track(row: _AnimationClip, target: String, keys := []) -> _AnimationTrack:
	var id := row._clip.add_track(target, keys)
	return null if Fault.raised else _track_row(row._clip, id)


## Adds a key, or replaces the one at that time, and yields it.
func call_add_key(track: _AnimationTrack, time: float, value: Variant, transition := 1.0) -> _AnimationKey:
	var at := track._clip.put_key(track._id, time, value, transition)
	return null if Fault.raised else _key_row(track._clip, track._id, at)


## Stretches or squeezes the animation to this length, with its keys and markers.
func call_retime(row: _AnimationClip, length: float) -> void:
	row._clip.retime(length)


## Takes the library out of its player.
func call_remove__library(row: _ClipLibrary) -> void:
	var mixer: AnimationMixer = row.player
	if mixer is AnimationPlayer and mixer.autoplay and String(mixer.autoplay).get_base_dir() == row.name:
		Writer.assign(mixer, "autoplay", "")
	edit.apply(
		mixer.remove_animation_library.bind(row.name),
		mixer.add_animation_library.bind(row.name, mixer.get_animation_library(row.name))
	)


## Deletes the animation.
func call_remove__animation(row: _AnimationClip) -> void:
	row._clip.remove()


## Deletes the track.
func call_remove__track(track: _AnimationTrack) -> void:
	track._clip.remove_track(track._id)


## Deletes the key.
func call_remove__key(key: _AnimationKey) -> void:
	key._clip.remove_key(key._id, key.time)


## Adds an AnimationTree beside the player, and yields it. states lists animations, or maps names to them; the first is
## the start. Each transition is [from, to, when?], as in AddTransition. The options are those of CreateNode.
func call_add_state_machine(player: AnimationPlayer, states: Variant, transitions := [], options := {}) -> Node:
	return Machine.create(player, states, transitions, options)


## Adds a state that plays an animation: the one of its own name, unless another is given.
func call_add_state(tree: AnimationTree, name: String, animation := "") -> void:
	Machine.add_state(tree, name, animation if animation else name)


## Adds a transition. condition is a condition's name, "end" for when the animation ends, or the transition's
## properties. Without it, only travel() takes the transition.
func call_add_transition(tree: AnimationTree, from: String, to: String, condition: Variant = null) -> void:
	Machine.add_transition(tree, from, to, condition)


## Deletes the state and its transitions.
func call_remove__state(state: _AnimationState) -> void:
	Machine.remove_state(state._tree, state.name)


## Deletes the transition.
func call_remove__transition(row: _AnimationTransition) -> void:
	if Machine.open(row._tree):
		row._tree.tree_root.remove_transition(row.from, row.to)


## A tree that borrows a player's libraries would list them twice.
func _mixers() -> Array[Node]:
	return nodes_of(["AnimationMixer"]).filter(
		func(mixer: Node) -> bool: return mixer is not AnimationTree or mixer.anim_player.is_empty()
	)


func _row_for(mixer: AnimationMixer, name: String) -> _AnimationClip:
	var row := _AnimationClip.new()
	row._clip = McpClip.new(mixer, name)
	return row


func _track_row(clip: McpClip, id: int) -> _AnimationTrack:
	var row := _AnimationTrack.new()
	row._clip = clip
	row._id = id
	row.target = str(clip.animation.track_get_path(clip.index_of(id)))
	row.type = McpClip.TYPES[clip.animation.track_get_type(clip.index_of(id))]
	return row


func _key_row(clip: McpClip, id: int, key: int) -> _AnimationKey:
	var row := _AnimationKey.new()
	var track := clip.index_of(id)
	row._clip = clip
	row._id = id
	row.time = McpClip.tidy(clip.animation.track_get_key_time(track, key))
	row.value = clip.animation.track_get_key_value(track, key)
	row.transition = clip.animation.track_get_key_transition(track, key)
	return row
