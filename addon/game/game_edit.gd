extends "../rql/edit.gd"
## A request in a running game: its changes are final, and it can run frames.

const GameEmissions := preload("emissions.gd")
const GameHost := preload("game_host.gd")

var host: GameHost
var emissions := GameEmissions.new()

var _touched := false
var _first_frame := Engine.get_physics_frames()


func _init(game_host: GameHost) -> void:
	host = game_host


func begin(options: Dictionary) -> void:
	super(options)
	if dry_run:
		Fault.raise("permission-denied", "A game has no undo, so it has no dry run.", "Look with rql-query first.")
	elif options.get("scene"):
		var hint := "Leave out `scene`, or start that scene with game-run."
		Fault.raise("invalid-value", "`scene` names a tab of the editor, and a game has one scene.", hint)
	emissions.watch(host.get_tree(), options.get("signals", []))


func touch(object: Object) -> bool:
	_touched = true
	return super(object)


func step(frames: int) -> void:
	if Fault.raised or frames <= 0:
		return
	await settle()
	await host.clock.step(frames, _must_stop)
	stage_memo.clear()
	if _must_stop():
		var message := "Time ran out after %d frames." % (Engine.get_physics_frames() - _first_frame)
		Fault.raise("timeout", message, "Raise `timeout` (seconds), or run the game headless.")


## Lets layout and drawing catch up with this request's changes.
func settle() -> void:
	if _touched:
		_touched = false
		await host.clock.settle()


func finish() -> Dictionary:
	emissions.stop()
	return super()


func _must_stop() -> bool:
	return Time.get_ticks_msec() > deadline_msec or host.current_call == null or host.current_call.cancelled
