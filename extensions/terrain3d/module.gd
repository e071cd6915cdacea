extends "res://addons/godot_mcp/rql/extension.gd"
## Terrain3D terrains, their regions and region size, textures and heights. Needs the Terrain3D addon.

const Ground := preload("ground.gd")


## A square of a terrain that has height data.
class _TerrainRegion:
	extends RqlRow
	## Its place, counted in regions.
	var location: Vector2i
	## [x, z, width, depth] in metres.
	var area: Rect2
	## Its lowest and highest points.
	var heights: Vector2
	var _terrain: Node


## The scene's Terrain3D nodes.
func source_terrains() -> Array[Node]:
	return nodes_of(["Terrain3D"]) if _has_terrain3d() else [] as Array[Node]


## Its regions.
## @for Terrain3D
func member_regions(terrain: Node) -> Array[_TerrainRegion]:
	var rows: Array[_TerrainRegion] = []
	for region: Resource in terrain.data.get_regions_active() if terrain.data else []:
		rows.append(_row_for(terrain, region))
	rows.sort_custom(func(a: _TerrainRegion, b: _TerrainRegion) -> bool: return a.location < b.location)
	return rows


## Its Terrain3DTextureAsset resources, in the order of their ids.
## @for Terrain3D
func member_textures(terrain: Node) -> Array:
	return terrain.assets.get_texture_list().duplicate() if terrain.assets else []


## Cuts the same ground into regions of 64, 128, 256, 512, 1024 or 2048 vertices a side.
## @for Terrain3D
func assign_region_size(terrain: Node, size: int) -> void:
	Ground.new(terrain).resize(size)


## The height at a global x and z, or null where there is no region.
## @for Terrain3D
func query_height_at(terrain: Node, x: float, z: float) -> Variant:
	var height: float = terrain.data.get_height(Vector3(x, 0, z)) if terrain.data else NAN
	if is_nan(height):
		return null
	return snappedf(height, 0.0001)


## Adds a terrain whose regions are saved in that folder, and yields it. Options: regionSize, regions (default: [[0, 0]]
## unless the folder has some), and those of CreateNode.
func call_add_terrain(parent: Node, folder: String, options := {}) -> Node:
	folder = Paths.inside(folder) if _has_terrain3d() else ""
	var size: int = take(options, "regionSize", 0)
	var wanted: Variant = take(options, "regions")
	var locations: Variant = as_type([[0, 0]] if wanted == null else wanted, "Array[Vector2i]", &"regions")
	if Fault.raised:
		return null
	if edit.is_undoable():
		edit.make_folder(folder)
		_take_files_back_on_undo(parent, folder)
	var terrain := NodeBuilder.create("Terrain3D", {"data_directory": folder}.merged(options), parent)
	if Fault.raised:
		return null
	if size:
		assign_region_size(terrain, size)
	for location: Vector2i in locations if wanted != null or member_regions(terrain).is_empty() else []:
		call_add_region(terrain, location)
	return terrain


## Adds a flat region at a place counted in regions, and yields it.
## @for Terrain3D
func call_add_region(terrain: Node, location: Vector2i) -> _TerrainRegion:
	var region := Ground.new(terrain).add_region(location)
	return _row_for(terrain, region) if region else null


## Removes the region. Its file goes when the scene is saved.
func call_remove(region: _TerrainRegion) -> void:
	Ground.new(region._terrain).remove_region(region.location)


## Sets the heights of [x, z, width, depth] to a number, or stretches rows of numbers or an image over it.
## They are multiplied by scale.
## @for Terrain3D
func call_set_heights(terrain: Node, area: Rect2, heights: Variant, scale := 1.0) -> void:
	var map := _height_map(heights)
	if not expect(area.has_area(), "The area %s is empty." % area, "Write [x, z, width, depth], in metres."):
		return
	var last := map.get_size() - Vector2i.ONE
	Ground.new(terrain).reshape(area, func(point: Vector2, _height: float) -> float:
		var at := ((point - area.position) / area.size).clampf(0.0, 1.0) * Vector2(last)
		var low := Vector2i(at)
		var high := (low + Vector2i.ONE).min(last)
		var near := lerpf(map.get_pixel(low.x, low.y).r, map.get_pixel(high.x, low.y).r, at.x - low.x)
		var far := lerpf(map.get_pixel(low.x, high.y).r, map.get_pixel(high.x, high.y).r, at.x - low.x)
		return lerpf(near, far, at.y - low.y) * scale
	)


## Adds a smooth hill around [x, z], or with a negative height, a hollow.
## @for Terrain3D
func call_raise(terrain: Node, center: Vector2, radius: float, height: float) -> void:
	if expect(radius > 0.0, "radius must be more than 0.", "It is in metres."):
		var area := Rect2(center, Vector2.ZERO).grow(radius)
		Ground.new(terrain).reshape(area, func(point: Vector2, before: float) -> float:
			return before + height * smoothstep(radius, 0.0, point.distance_to(center))
		)


## Adds a ground texture, and yields it. The first one covers the terrain. The options are properties of
## Terrain3DTextureAsset, such as normal_texture and uv_scale.
## @for Terrain3D
func call_add_texture(terrain: Node, name: String, albedo: Texture2D, options := {}) -> Resource:
	const MOST := 32
	var others := member_textures(terrain)
	expect(others.size() < MOST, "A terrain has at most %d textures." % MOST, "Change one of them.")
	for other: Resource in others:
		var matches: bool = other.albedo_texture == null or other.albedo_texture.get_size() == albedo.get_size()
		expect(matches, "A terrain's textures must all have one size.", "Resize it to match %s." % other.name)
	var texture: Resource = new_resource(
		"Terrain3DTextureAsset", {"name": name, "albedo_texture": albedo}.merged(options)
	)
	if Fault.raised or not Ground.new(terrain).is_ready():
		return null
	edit.belongs(terrain.assets, terrain)
	edit.apply(
		terrain.assets.set_texture.bind(others.size(), texture), terrain.assets.set_texture.bind(others.size(), null)
	)
	return texture


func _has_terrain3d() -> bool:
	return has_addon("Terrain3D", "Terrain3D", "https://github.com/TokisanGames/Terrain3D/releases")


## A terrain that has been undone is not there to delete the files that it saved. They are kept for a redo.
func _take_files_back_on_undo(parent: Node, folder: String) -> void:
	if not edit.touch(parent):
		return
	var others := DirAccess.get_files_at(folder)
	var taken: Dictionary[String, PackedByteArray] = {}
	var undo := func() -> void:
		for file in DirAccess.get_files_at(folder):
			if file.match("terrain3d*.res") and file not in others:
				taken[file] = FileAccess.get_file_as_bytes(folder.path_join(file))
				DirAccess.remove_absolute(folder.path_join(file))
	var redo := func() -> void:
		for file in taken:
			FileAccess.open(folder.path_join(file), FileAccess.WRITE).store_buffer(taken[file])
		taken.clear()
	edit.record(redo, undo)


func _row_for(terrain: Node, region: Resource) -> _TerrainRegion:
	var side: float = terrain.region_size * terrain.vertex_spacing
	var row := _TerrainRegion.new()
	row.location = region.location
	row.area = Rect2(Vector2(row.location) * side, Vector2(side, side))
	row.heights = region.height_range
	row._terrain = terrain
	return row


## An image whose red channel holds the heights, or null after raising.
func _height_map(heights: Variant) -> Image:
	if heights is String:
		var source: Variant = as_type(heights, "Resource", &"heights")
		var image: Image = source.get_image() if source is Texture2D else source as Image
		if not expect(image != null, "%s is not an image." % heights, "Give a number, rows of numbers, or an image."):
			return null
		image = image.duplicate()
		if image.is_compressed():
			image.decompress()
		return image
	var rows: Variant = as_type(heights if heights is Array else [[heights]], "Array[PackedFloat32Array]", &"heights")
	var width: int = 0 if Fault.raised or rows.is_empty() else rows[0].size()
	var values := PackedFloat32Array()
	for row: PackedFloat32Array in rows if expect(width > 0, "There are no heights.", "Write [[0, 1], [2, 3]]") else []:
		expect(row.size() == width, "The rows differ in length.", "Give each %d heights." % width)
		values.append_array(row)
	return null if Fault.raised else Image.create_from_data(
		width, rows.size(), false, Image.FORMAT_RF, values.to_byte_array()
	)
