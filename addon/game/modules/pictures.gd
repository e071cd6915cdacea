extends "../game_module.gd"
## Screenshots of the running game.

const GameRows := preload("game.gd")
const McpLabels := preload("../../screenshot/labels.gd")
const Picture := preload("../../screenshot/picture.gd")

const MOST_PICTURES := 16


## A picture of the game as it is now. Options: {width, height, labels: true, savePath}.
func query_screenshot(_game: GameRows.RunningGame, options := {}) -> GameRows.RunningGame:
	var chosen := _options(options, {"width": 0, "height": 0, "labels": false, "savePath": ""})
	if await _prepare():
		var window := GameScreen.window()
		var marks := McpLabels.marks(edit.root(), window, func(_node: Node) -> bool: return chosen.labels)
		var size := Vector2i(chosen.width, chosen.height).clampi(0, Picture.LONGEST_SIDE)
		_keep(Picture.capture(window, size.x, size.y, marks), {"savePath": chosen.savePath})
	return GameRows.QuietGame.new()


## Compares the screen with a baseline PNG, and writes that if it is missing. Options: tolerance (the share of pixels
## that may differ), threshold (how far a colour may be off, 0 to 1) and mask (nodes and [x, y, w, h] to ignore).
func call_match_screenshot(_game: GameRows.RunningGame, baseline: String, options := {}) -> GameRows.RunningGame:
	var chosen := _options(options, {"tolerance": 0.0, "threshold": 0.1, "mask": []})
	var image := Picture.grab(GameScreen.window()) if await _prepare() else null
	if image:
		var scale := Vector2(image.get_size()) / GameScreen.window().get_visible_rect().size
		chosen.mask = chosen.mask.map(_masked_pixels.bind(Transform2D.IDENTITY.scaled(scale)))
		chosen.path = baseline
		_keep(Picture.encode(image), {"baseline": chosen})
	return GameRows.QuietGame.new()


func _options(given: Dictionary, defaults: Dictionary) -> Dictionary:
	for key: Variant in given:
		if key in defaults:
			var value: Variant = Convert.to_type(given[key], typeof(defaults[key]), str(key))
			defaults[key] = defaults[key] if Fault.raised else value
		else:
			Fault.raise("invalid-value", 'There is no option "%s".' % str(key), "Use: %s." % ", ".join(defaults.keys()))
	return defaults


func _prepare() -> bool:
	if DisplayServer.get_name() == "headless":
		Fault.raise("no-display", "A headless game draws nothing.", "Start it with headless: false.")
	elif host.pictures.size() >= MOST_PICTURES:
		Fault.raise("query-limit", "One request takes at most %d screenshots." % MOST_PICTURES, "Split it.")
	if Fault.raised:
		return false
	# The renderer hears of a node's move only in the next frame, unless it is told.
	for node in edit.nodes(GameScreen.window()):
		if node is Node3D or node is CanvasItem:
			node.call(&"force_update_transform")
	await host.clock.settle()
	host.skipper.catch_up()
	return true


func _keep(picture: Dictionary, purpose: Dictionary) -> void:
	if not Fault.raised:
		var screen := GameScreen.window().get_visible_rect().size
		var place := {"picture": picture, "frame": Engine.get_physics_frames(), "screenWidth": screen.x}
		host.pictures.append(place.merged(purpose))


func _masked_pixels(area: Variant, to_pixels: Transform2D) -> Array:
	var place: Variant = Convert.to(
		area, RqlSpec.of_text("Node" if area is Node or area is String else "Rect2", "mask")
	)
	if Fault.raised:
		return []
	var rect: Rect2 = to_pixels * (GameScreen.rect_of(place) if place is Node else place as Rect2)
	var corners := [rect.position.floor(), rect.end.ceil()] if rect.is_finite() else [Vector2.ZERO, Vector2.ZERO]
	return [corners[0].x, corners[0].y, corners[1].x, corners[1].y]
