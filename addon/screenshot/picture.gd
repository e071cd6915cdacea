extends RefCounted
## Turns a viewport into a picture for a model, in the editor, a helper or a game. Nothing here waits for a frame.

const Fault := preload("../core/fault.gd")
const McpLabels := preload("labels.gd")

## The longest side unless the caller names a size. A model pays by the pixel, and sees little more beyond this.
const USUAL_SIDE := 1024
## Model APIs refuse larger images in a conversation that has many.
const LONGEST_SIDE := 2000


## [param size] scaled to fit [param width] and [param height], where 0 means [constant LONGEST_SIDE]. With neither,
## it shrinks to [constant USUAL_SIDE].
static func fit(size: Vector2, width := 0, height := 0) -> Vector2i:
	var scale := minf((width if width else LONGEST_SIDE) / size.x, (height if height else LONGEST_SIDE) / size.y)
	if not width and not height:
		scale = minf(1.0, USUAL_SIDE / maxf(size.x, size.y))
	return Vector2i((size * scale).round()).maxi(1)


## Draws now, even in a minimised or idle window, and returns the viewport's pixels. Null after raising.
static func grab(viewport: Viewport) -> Image:
	if DisplayServer.get_name() == "headless":
		return Fault.raise("no-display", "A headless Godot draws nothing.", "Run it with a display.")
	var rid := viewport.get_viewport_rid()
	var mode := RenderingServer.viewport_get_update_mode(rid)
	RenderingServer.viewport_set_update_mode(rid, RenderingServer.VIEWPORT_UPDATE_ALWAYS)
	RenderingServer.force_draw(false)
	RenderingServer.viewport_set_update_mode(rid, mode)
	var image := viewport.get_texture().get_image()
	if image == null or image.is_empty():
		return Fault.raise("render-failed", "The renderer returned no image.", "Restore the window and try again.")
	var linear := viewport.use_hdr_2d and RenderingServer.get_current_rendering_method() != "gl_compatibility"
	image.convert(Image.FORMAT_RGB8)
	if linear:
		image.linear_to_srgb()
	return image


## The viewport as it is now, fitted. [param marks] come from `Labels.marks`. Empty after raising.
static func capture(viewport: Viewport, width := 0, height := 0, marks: Array[McpLabels.McpMark] = []) -> Dictionary:
	var image := grab(viewport)
	if image == null:
		return {}
	var size := fit(image.get_size(), width, height)
	if size != image.get_size():
		image.resize(size.x, size.y, Image.INTERPOLATE_TRILINEAR)
	return encode(image, marks)


## The `Picture` of relay/pictures/picture.ts, with the marks that have room drawn on it.
static func encode(image: Image, marks: Array[McpLabels.McpMark] = []) -> Dictionary:
	var placed := McpLabels.place(marks, image.get_size())
	if placed:
		image = _with_labels(image, placed)
	var labels := []
	for mark in placed:
		var at := mark.at * Vector2(image.get_size())
		labels.append({"name": mark.text, "x": roundi(at.x), "y": roundi(at.y)})
	var png := Marshalls.raw_to_base64(image.save_png_to_buffer())
	return {"png": png, "width": image.get_width(), "height": image.get_height(), "labels": labels}


## An Image cannot hold text, so it is drawn again through a viewport.
static func _with_labels(image: Image, marks: Array[McpLabels.McpMark]) -> Image:
	var viewport := SubViewport.new()
	viewport.size = image.get_size()
	viewport.disable_3d = true
	(Engine.get_main_loop() as SceneTree).root.add_child(viewport, false, Node.INTERNAL_MODE_BACK)
	var texture := ImageTexture.create_from_image(image)
	var item := RenderingServer.canvas_item_create()
	RenderingServer.canvas_item_set_parent(item, viewport.find_world_2d().canvas)
	texture.draw(item, Vector2.ZERO)
	McpLabels.draw(item, marks, image.get_size())
	var labelled := grab(viewport)
	RenderingServer.free_rid(item)
	viewport.free()
	return labelled if labelled else image
