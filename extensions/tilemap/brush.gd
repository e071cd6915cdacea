extends "res://addons/godot_mcp/rql/extension.gd"
## A tile, a terrain or the eraser, checked against a layer's TileSet. Godot itself stores any numbers in a cell.

const MAX_CELLS := 1_000_000
## A scene stores coordinates in 16 bits.
const _BOUNDS := Rect2i(-32768, -32768, 65536, 65536)
const _BOUNDS_HINT := "Coordinates run from -32768 to 32767."
const _FLIPS: Dictionary[String, int] = {
	"flipH": TileSetAtlasSource.TRANSFORM_FLIP_H,
	"flipV": TileSetAtlasSource.TRANSFORM_FLIP_V,
	"transpose": TileSetAtlasSource.TRANSFORM_TRANSPOSE,
}
const _FLIP_BITS := TileSetAtlasSource.TRANSFORM_FLIP_H * 7
## The engine's solver takes time that grows faster than the cells that it is given.
const _TERRAIN_BATCH := 256

var _layer: TileMapLayer
var _source := -1
var _atlas := Vector2i(-1, -1)
var _alternative := -1
## The terrain set and the terrain.
var _terrain := Vector2i(-1, -1)


func _init(layer: TileMapLayer, tile: Variant) -> void:
	_layer = layer
	var hint := 'Give it one: set tile_set = "res://tiles.tres". rql-schema TileSet shows how to make one.'
	if tile == null or not expect(layer.tile_set != null, "%s has no TileSet." % layer.name, hint):
		return
	if tile is String:
		_find_terrain(tile)
	else:
		_find_tile(tile.duplicate() if tile is Dictionary else {"atlas": tile})


## Whether one call may cover the rectangle; raises if not.
static func fits(rect: Rect2i) -> bool:
	var count := rect.size.x * rect.size.y
	expect(rect.has_area(), "The rectangle %s is empty." % rect, "Write [x, y, width, height], in cells.")
	expect(_BOUNDS.has_point(rect.position), "Godot cannot save the cell %s." % rect.position, _BOUNDS_HINT)
	return expect(count <= MAX_CELLS, "That is %d cells, and a call takes %d." % [count, MAX_CELLS], "Do it in parts.")


## The cell's source, atlas coordinates and alternative.
static func tile_at(layer: TileMapLayer, coords: Vector2i) -> Vector4i:
	var atlas := layer.get_cell_atlas_coords(coords)
	return Vector4i(layer.get_cell_source_id(coords), atlas.x, atlas.y, layer.get_cell_alternative_tile(coords))


## Null for an empty cell, a scene tile, or a tile that the TileSet no longer has.
static func data_at(layer: TileMapLayer, coords: Vector2i) -> TileData:
	var tile := tile_at(layer, coords)
	if layer.tile_set == null or not layer.tile_set.has_source(tile.x):
		return null
	var exists := layer.tile_set.get_source(tile.x).has_tile(Vector2i(tile.y, tile.z))
	return layer.get_cell_tile_data(coords) if exists else null


## The shortest way to write the cell's tile.
static func describe(layer: TileMapLayer, coords: Vector2i) -> Variant:
	var tile := tile_at(layer, coords)
	if tile.x == -1:
		return null
	var written := {"atlas": [tile.y, tile.z]}
	if layer.tile_set == null or layer.tile_set.get_source_count() == 0 or tile.x != layer.tile_set.get_source_id(0):
		written.source = tile.x
	if tile.w & ~_FLIP_BITS:
		written.alternative = tile.w & ~_FLIP_BITS
	for flip in _FLIPS:
		if tile.w & _FLIPS[flip]:
			written[flip] = true
	return written if written.size() > 1 else written.atlas


func is_terrain() -> bool:
	return _terrain.x >= 0


func matches(coords: Vector2i) -> bool:
	if not is_terrain():
		return tile_at(_layer, coords) == Vector4i(_source, _atlas.x, _atlas.y, _alternative)
	var data := data_at(_layer, coords)
	return data != null and Vector2i(data.terrain_set, data.terrain) == _terrain


func paint(cells: Array) -> void:
	var getters: Array[Callable] = [
		_layer.get_cell_source_id, _layer.get_cell_atlas_coords, _layer.get_cell_alternative_tile
	]
	# Neither the eraser nor a terrain, which also changes the neighbours, has a source.
	if Fault.raised or not (
		edit.snapshot(_layer) if _source == -1 else snapshot_cells(_layer, cells, getters, _layer.set_cell)
	):
		return
	for coords: Vector2i in cells:
		if not _BOUNDS.has_point(coords):
			expect(false, "Godot cannot save the cell %s." % coords, _BOUNDS_HINT)
			return
	if is_terrain():
		_paint_terrain(cells)
		return
	for coords: Vector2i in cells:
		_layer.set_cell(coords, _source, _atlas, _alternative)


func _paint_terrain(cells: Array) -> void:
	for start in range(0, cells.size(), _TERRAIN_BATCH):
		if halted():
			return
		_layer.set_cells_terrain_connect(cells.slice(start, start + _TERRAIN_BATCH), _terrain.x, _terrain.y)
	var missed := cells.filter(func(coords: Vector2i) -> bool: return not matches(coords))
	var name := _layer.tile_set.get_terrain_name(_terrain.x, _terrain.y)
	var hint := "Give the terrain's tiles their peering bits in the TileSet."
	if missed and expect(missed.size() < cells.size(), 'No tile of the terrain "%s" fits there.' % name, hint):
		edit.warn('No tile of the terrain "%s" fits %d of the cells, such as %s.' % [name, missed.size(), missed[0]])


func _find_terrain(name: String) -> void:
	var terrains := {}
	for terrain_set in _layer.tile_set.get_terrain_sets_count():
		for terrain in _layer.tile_set.get_terrains_count(terrain_set):
			terrains.get_or_add(_layer.tile_set.get_terrain_name(terrain_set, terrain), Vector2i(terrain_set, terrain))
	_terrain = terrains.get(choose(name, terrains.keys(), "terrain"), _terrain)


func _find_tile(options: Dictionary) -> void:
	var tile_set := _layer.tile_set
	var ids := range(tile_set.get_source_count()).map(tile_set.get_source_id)
	_source = take(options, "source", ids[0] if ids else 0)
	_atlas = take(options, "atlas", Vector2i.ZERO)
	_alternative = take(options, "alternative", 0)
	for flip in _FLIPS:
		_alternative |= _FLIPS[flip] if take(options, flip, false) else 0
	refuse_rest(options, ["atlas", "source", "alternative"] + _FLIPS.keys())
	if not expect(_source in ids, "The TileSet has no source %d." % _source, "Its sources: %s." % str(ids)):
		return
	var source := tile_set.get_source(_source)
	if not source.has_tile(_atlas):
		var tiles := range(source.get_tiles_count()).map(func(at: int) -> String: return str(source.get_tile_id(at)))
		expect(false, "Source %d has no tile at %s." % [_source, _atlas], "Its tiles: %s." % Words.some(tiles))
	elif not source.has_alternative_tile(_atlas, _alternative & ~_FLIP_BITS):
		expect(false, "The tile %s has no alternative %d." % [_atlas, _alternative & ~_FLIP_BITS], "Leave it out.")
