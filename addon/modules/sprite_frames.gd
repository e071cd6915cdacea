extends "../rql/module.gd"
## Animations cut from a sprite sheet.


## Its animations, each {name, frames, fps, loop}.
func member_animations(frames: SpriteFrames) -> Array:
	return Array(frames.get_animation_names()).map(func(name: String) -> Dictionary:
		return {
			"name": name, "frames": frames.get_frame_count(name), "fps": frames.get_animation_speed(name),
			"loop": frames.get_animation_loop(name),
		}
	)


## Makes or replaces an animation from a sheet of grid = [columns, rows] cells. Options: frames (cell numbers from 0, in
## reading order; default all), row (all of one row), fps (default 5), loop (default true).
func call_add_from_sheet(
	frames: SpriteFrames, animation: String, sheet: Texture2D, grid: Vector2i, options := {}
) -> void:
	var size := Vector2i(sheet.get_size())
	if grid.x < 1 or grid.y < 1 or size % grid != Vector2i.ZERO:
		var hint := "grid is [columns, rows], not the size of a frame."
		Fault.raise("invalid-value", "A sheet of %s pixels does not divide into %s cells." % [size, grid], hint)
		return
	var cells := _cells(options, grid)
	var fps: float = take(options, "fps", 5.0)
	var loop: bool = take(options, "loop", true)
	refuse_rest(options, ["frames", "row", "fps", "loop"])
	if not edit.snapshot(frames):
		return
	if not frames.has_animation(animation):
		frames.add_animation(animation)
	frames.clear(animation)
	frames.set_animation_speed(animation, fps)
	frames.set_animation_loop(animation, loop)
	for cell: int in cells:
		var frame := AtlasTexture.new()
		frame.atlas = sheet
		@warning_ignore("integer_division")
		frame.region = Rect2i(Vector2i(cell % grid.x, cell / grid.x) * (size / grid), size / grid)
		frames.add_frame(animation, frame)


## AddFromSheet on its sprite_frames, which it gets if it has none. Its first animation becomes the current one.
## @for AnimatedSprite2D AnimatedSprite3D
func call_add_from_sheet__sprite(
	sprite: Node, animation: String, sheet: Texture2D, grid: Vector2i, options := {}
) -> void:
	var frames: SpriteFrames = sprite.get(&"sprite_frames")
	if frames == null:
		frames = Writer.build({}, "SpriteFrames")
		frames.remove_animation(&"default")
	edit.reached(frames, sprite, "sprite_frames")
	call_add_from_sheet(frames, animation, sheet, grid, options)
	if frames != sprite.get(&"sprite_frames"):
		Writer.assign(sprite, "sprite_frames", frames)
	if not Fault.raised and frames.get_frame_count(sprite.get(&"animation")) == 0:
		Writer.assign(sprite, "animation", animation)


## Takes out the options that choose cells. With a row, `frames` counts from that row's start.
func _cells(options: Dictionary, grid: Vector2i) -> Array:
	var count := grid.x * grid.y
	var has_row := options.keys().any(func(key: Variant) -> bool: return Words.fold(str(key)) == "row")
	var every := PackedInt32Array(range(grid.x if has_row else count))
	var start: int = take(options, "row", 0) * grid.x
	var cells := Array(take(options, "frames", every)).map(func(frame: int) -> int: return start + frame)
	for cell: int in cells:
		expect(cell >= 0 and cell < count, "The sheet has no cell %d." % cell, "Its cells are 0 to %d." % (count - 1))
	return cells
