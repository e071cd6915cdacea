extends SubViewport
## Renders a still copy of a scene in a world of its own. One studio takes one picture.

const Bounds := preload("bounds.gd")
const Fault := preload("../core/fault.gd")
const McpLabels := preload("labels.gd")
const Picture := preload("picture.gd")
const Snapshot := preload("snapshot.gd")
const Stage3D := preload("stage_3d.gd")

const ISOLATED_SIDE := 512
const SHEET_CELL := 340
## A tiny game window or sprite is enlarged to this, to be legible.
const SMALLEST_SIDE := 640

var _scene: Node
var _width := 0
var _height := 0
var _labelled := false
var _game_size := Vector2i(
	_setting("display/window/size/viewport_width"), _setting("display/window/size/viewport_height")
)


## [param shot] is a `Shot` of relay/pictures/shot.ts, whose `node` is now a path from the root.
## Returns a picture, or nothing after raising.
func shoot(scene: PackedScene, shot: Dictionary) -> Dictionary:
	_width = shot.width
	_height = shot.height
	_labelled = shot.labels
	_scene = scene.instantiate()
	own_world_3d = true
	gui_embed_subwindows = true
	gui_disable_input = true
	render_target_update_mode = UPDATE_DISABLED
	process_mode = PROCESS_MODE_DISABLED
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	canvas_item_default_texture_filter = _setting("rendering/textures/canvas_textures/default_texture_filter")
	size_2d_override = _game_size
	size = _game_size
	add_child(_scene)
	if Engine.is_editor_hint():
		_use_game_theme()
	var node := _scene.get_node(shot.node as String) if shot.node else null
	if shot.kind == "isolated":
		_isolate(node)
	(Engine.get_main_loop() as SceneTree).root.add_child(self, false, INTERNAL_MODE_BACK)
	var picture := {}
	match shot.kind:
		"camera":
			picture = await _through_camera(node)
		"2d":
			picture = await _framed_2d(_scene, true)
		"3d":
			picture = await _framed_3d(
				_scene, Stage3D.preview_camera(_scene), ["iso"], Picture.fit(Vector2(1600, 1000))
			)
		"isolated" when is_3d(node):
			var side := ISOLATED_SIDE if shot.views.size() == 1 else SHEET_CELL
			picture = await _framed_3d(node, Stage3D.studio_camera(), shot.views, Vector2i(side, side), true)
		"isolated":
			picture = await _framed_2d(node, false)
	get_parent().remove_child(self)
	queue_free()
	return picture


## Whether the node is 3D or, if it is neither 2D nor 3D, holds something that is.
static func is_3d(node: Node) -> bool:
	if node is Node3D or node is CanvasItem or node is CanvasLayer or node is Viewport:
		return node is Node3D
	return node.get_children().any(is_3d)


static func _setting(setting: String) -> Variant:
	return ProjectSettings.get_setting(setting)


func _through_camera(camera: Node) -> Dictionary:
	size = _size_for(_game_size)
	var reshaped := Vector2i(roundi(size.aspect() * _game_size.y), _game_size.y)
	size_2d_override = reshaped if _width and _height else _game_size
	size_2d_override_stretch = true
	msaa_3d = _setting("rendering/anti_aliasing/quality/msaa_3d")
	if camera == null and is_3d(_scene) and get_camera_3d() == null:
		var hint := "Add one, or use screenshot-viewport, which needs none."
		Fault.raise("no-camera", "The scene has no Camera3D.", hint)
		return {}
	if camera == null:
		camera = get_camera_2d()
	if camera is Camera2D:
		camera.enabled = true
		camera.position_smoothing_enabled = false
		camera.rotation_smoothing_enabled = false
	if camera:
		camera.make_current()
	if camera is Camera2D:
		camera.force_update_scroll()
	await _settle()
	var viewport := camera.get_viewport() if camera else self
	return Picture.capture(viewport, size.x, size.y, _marks(_scene, viewport))


func _framed_2d(subject: Node, whole_scene: bool) -> Dictionary:
	disable_3d = true
	for camera: Camera2D in find_children("*", "Camera2D", true, false):
		camera.enabled = false
	canvas_transform = Transform2D.IDENTITY
	await _settle()
	var rect := Bounds.rect_of(subject)
	var window := Rect2(Vector2.ZERO, _game_size)
	if not rect.has_area() and not whole_scene:
		return _nothing_to_see(subject)
	if whole_scene and (window.encloses(rect) or not rect.has_area()):
		rect = window
	else:
		rect = rect.grow(maxf(rect.size.x, rect.size.y) * 0.03)
	size = _size_for(rect.size, SMALLEST_SIDE if whole_scene else ISOLATED_SIDE)
	var zoom := minf(size.x / rect.size.x, size.y / rect.size.y)
	# Unlike canvas_transform, this also moves CanvasLayers.
	global_canvas_transform = Transform2D(0, Vector2(zoom, zoom), 0, size / 2.0 - rect.get_center() * zoom)
	oversampling_override = clampf(zoom, 1, 8)
	await _settle()
	return Picture.capture(self, size.x, size.y, _marks(subject, self))


func _framed_3d(subject: Node, camera: Camera3D, views: Array, cell: Vector2i, isolated := false) -> Dictionary:
	canvas_cull_mask = 0
	size_2d_override = Vector2i.ZERO
	msaa_3d = MSAA_4X if isolated else MSAA_DISABLED
	add_child(camera)
	camera.make_current()
	await _settle()
	var box := Bounds.box_of(subject)
	if not box.has_surface() and isolated:
		return _nothing_to_see(subject)
	if not box.has_surface():
		box = AABB(-Vector3.ONE, Vector3.ONE * 2)
	var columns := ceili(sqrt(views.size())) if views.size() != 3 else 3
	var grid := Vector2i(columns, ceili(views.size() / float(columns)))
	var whole := _size_for(cell * grid, 0)
	size = Vector2i((Vector2(whole) / Vector2(grid)).ceil())
	var sheet := Image.create_empty(whole.x, whole.y, false, Image.FORMAT_RGB8)
	sheet.fill(Stage3D.BACKDROP)
	var captions: Array[McpLabels.McpMark] = []
	var marks: Array[McpLabels.McpMark] = []
	for index in views.size():
		Stage3D.frame(camera, box, views[index], size.aspect())
		await get_tree().process_frame
		await get_tree().process_frame
		var image := Picture.grab(self)
		if image == null:
			return {}
		@warning_ignore("integer_division")
		var place := Vector2(index % columns, index / columns)
		sheet.blit_rect(image, Rect2i(Vector2i.ZERO, size), Vector2i(place) * size)
		for mark in _marks(subject, self):
			mark.at = (place + mark.at) / Vector2(grid)
			marks.append(mark)
		if views.size() > 1:
			captions.append(McpLabels.McpMark.new(views[index], (place + Vector2(0.5, 0.07)) / Vector2(grid)))
			captions[-1].dot = false
	captions.append_array(marks)
	return Picture.encode(sheet, captions)


## In the editor's window, controls would fall back on the editor's theme.
func _use_game_theme() -> void:
	var themes: Dictionary[Theme, Theme] = {}
	var none := Theme.new()
	for control: Control in find_children("*", "Control", true, false):
		if control.get_parent() is Control:
			continue
		var own := control.theme if control.theme else none
		if own not in themes:
			themes[own] = Theme.new()
			for layer: Theme in [ThemeDB.get_default_theme(), ThemeDB.get_project_theme(), own]:
				themes[own].merge_with(layer)
		control.theme = themes[own]


## Hides all but the subject. Its ancestors and siblings stay in the tree, for their transforms, themes and layout.
func _isolate(subject: Node) -> void:
	var node := subject
	while node != self:
		if &"visible" in node:
			node.set(&"visible", true)
		if node != subject:
			_hide_itself(node)
		for sibling in node.get_parent().get_children():
			if sibling != node:
				_hide(sibling)
		node = node.get_parent()


func _hide(node: Node) -> void:
	if node is Control:
		node.visibility_layer = 0
	elif &"visible" in node:
		node.set(&"visible", false)
	for child in node.get_children():
		if child is not Viewport:
			_hide(child)


func _hide_itself(node: Node) -> void:
	if node is CanvasItem:
		node.self_modulate.a = 0
		node.clip_children = CanvasItem.CLIP_CHILDREN_DISABLED
	elif node is VisualInstance3D and not node.is_class("CSGShape3D"):
		node.layers = 0
	elif node.is_class("GridMap"):
		node.clear()


## The size that the caller named, or else the natural one, kept legible and affordable.
func _size_for(natural: Vector2, smallest := SMALLEST_SIDE) -> Vector2i:
	if _width and _height:
		return Vector2i(_width, _height)
	if not _width and not _height and maxf(natural.x, natural.y) < smallest:
		return Picture.fit(natural, smallest, smallest).maxi(2)
	return Picture.fit(natural, _width, _height).maxi(2)


## Containers sort, tile maps and CSG build, and canvas items draw, in deferred calls that queue one another.
func _settle() -> void:
	for frame in 2:
		await get_tree().process_frame


func _marks(subject: Node, viewport: Viewport) -> Array[McpLabels.McpMark]:
	if not _labelled:
		return []
	var inside_instance := subject.get_child_count() > 0 and not subject.get_child(0).has_meta(Snapshot.LISTED)
	var listed := func(node: Node) -> bool: return inside_instance or node.has_meta(Snapshot.LISTED)
	return McpLabels.marks(subject, viewport, listed)


func _nothing_to_see(subject: Node) -> Dictionary:
	var hint := "Give it a mesh, a texture or a size, or name a node that has one."
	Fault.raise("nothing-to-render", "%s and its children draw nothing." % subject.name, hint)
	return {}
