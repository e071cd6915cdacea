extends "res://addons/godot_mcp/rql/extension.gd"
## TileMapLayer cells as rows; set, fill and erase tiles and terrains; paint and read a layer as a text grid.

const Brush := preload("brush.gd")

const _EMPTY := "."
const _SYMBOLS := "#@%&*+=oxabcdefghijklmnpqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"


## A used cell of a TileMapLayer.
class _TileCell:
	extends RqlRow
	var coords: Vector2i
	## The id of the tile's source in the TileSet.
	var source: int:
		get:
			return _layer.get_cell_source_id(coords)
	## The tile's place in its atlas.
	var atlas: Vector2i:
		get:
			return _layer.get_cell_atlas_coords(coords)
	## The alternative tile, with its flip bits.
	var alternative: int:
		get:
			return _layer.get_cell_alternative_tile(coords)
	var _layer: TileMapLayer

	func _init(at: Vector2i, layer: TileMapLayer) -> void:
		coords = at
		_layer = layer


## The scene's TileMapLayer nodes.
func source_tile_layers() -> Array[Node]:
	return nodes_of(["TileMapLayer"])


## The used cells.
## @rows _TileCell
func member_cells(layer: TileMapLayer) -> Array[Vector2i]:
	return layer.get_used_cells()


## How many cells are used.
func member_cell_count(layer: TileMapLayer) -> int:
	return layer.get_used_cells().size()


## The cell's column.
func member_x(cell: _TileCell) -> int:
	return cell.coords.x


## The cell's row.
func member_y(cell: _TileCell) -> int:
	return cell.coords.y


## The cell's TileMapLayer.
func member_layer(cell: _TileCell) -> TileMapLayer:
	return cell._layer


## The tile in the form that the calls take.
func member_tile(cell: _TileCell) -> Variant:
	return Brush.describe(cell._layer, cell.coords)


## Replaces the tile.
func assign_tile(cell: _TileCell, tile: Variant) -> void:
	var brush := Brush.new(cell._layer, tile)
	brush.paint([cell.coords])


## The name of the tile's terrain, or "".
func member_terrain(cell: _TileCell) -> String:
	var data := _data_of(cell)
	return cell._layer.tile_set.get_terrain_name(data.terrain_set, data.terrain) if data and data.terrain >= 0 else ""


## The tile's custom data, by layer name.
func member_data(cell: _TileCell) -> Dictionary:
	var data := _data_of(cell)
	var values := {}
	for index in cell._layer.tile_set.get_custom_data_layers_count() if data else 0:
		values[cell._layer.tile_set.get_custom_data_layer_name(index)] = data.get_custom_data_by_layer_id(index)
	return values


## Empties the cell.
## @also remove
func call_erase__cell(cell: _TileCell) -> void:
	if edit.snapshot(cell._layer):
		cell._layer.erase_cell(cell.coords)


## Puts a tile in each of these cells. A tile is [atlas x, atlas y], a terrain's name, null for none, or
## {atlas, source, alternative, flipH, flipV, transpose}.
func call_set_cells(layer: TileMapLayer, cells: Array[Vector2i], tile: Variant) -> void:
	var brush := Brush.new(layer, tile)
	brush.paint(cells)


## Puts a tile in each cell of [x, y, width, height], or with hollow, of its border.
func call_fill(layer: TileMapLayer, rect: Rect2i, tile: Variant, hollow := false) -> void:
	var brush := Brush.new(layer, tile)
	var inside := rect.grow(-1) if hollow and rect.size.x > 2 and rect.size.y > 2 else Rect2i()
	var cells: Array[Vector2i] = []
	if not Brush.fits(rect):
		return
	for y in range(rect.position.y, rect.end.y):
		for x in range(rect.position.x, rect.end.x):
			if not inside.has_point(Vector2i(x, y)):
				cells.append(Vector2i(x, y))
	brush.paint(cells)


## Empties the cells of [x, y, width, height], or the whole layer.
func call_erase(layer: TileMapLayer, rect: Variant = null) -> void:
	var area: Variant = layer.get_used_rect() if rect == null else as_type(rect, "Rect2i", &"rect")
	if not Fault.raised and edit.snapshot(layer):
		for coords in layer.get_used_cells():
			if area.abs().has_point(coords):
				layer.erase_cell(coords)


## Paints lines of text, one cell a character, from origin. The legend gives each character's tile; unless it says
## otherwise, "." erases and a space leaves the cell alone.
func call_paint(layer: TileMapLayer, rows: Variant, legend: Dictionary, origin := Vector2i.ZERO) -> void:
	var lines: Variant = (
		rows.remove_chars("\r").split("\n") if rows is String else as_type(rows, "PackedStringArray", &"rows")
	)
	var places: Dictionary[String, Array] = {}
	for y: int in 0 if Fault.raised else lines.size():
		var line: String = lines[y]
		for x in line.length():
			places.get_or_add(line[x], []).append(origin + Vector2i(x, y))
	var tiles := {_EMPTY: null}
	for symbol: Variant in legend:
		expect(str(symbol).length() == 1, 'The legend\'s "%s" is not one character.' % symbol, 'Write {"#": [0, 0]}')
		tiles[str(symbol)] = legend[symbol]
	var brushes: Dictionary[String, Brush] = {}
	for symbol in places:
		if symbol in tiles:
			brushes[symbol] = Brush.new(layer, tiles[symbol])
		else:
			expect(symbol == " ", 'The legend has no "%s".' % symbol, "It has: %s" % " ".join(tiles.keys()))
	# Terrains go last, since they fit themselves to their neighbours.
	for terrains: bool in [false, true]:
		for symbol in brushes:
			if brushes[symbol].is_terrain() == terrains:
				brushes[symbol].paint(places[symbol])


## The layer, or [x, y, width, height] of it, as {origin, rows, legend}, which Paint takes back. A legend chooses the
## characters of its tiles and terrains.
func query_grid(layer: TileMapLayer, legend := {}, rect: Variant = null) -> Dictionary:
	var area: Variant = layer.get_used_rect() if rect == null else as_type(rect, "Rect2i", &"rect")
	if Fault.raised or (area.has_area() and not Brush.fits(area)):
		return {}
	var brushes: Dictionary[String, Brush] = {}
	for symbol: Variant in legend:
		brushes[str(symbol)] = Brush.new(layer, legend[symbol])
	var symbols := {Vector4i(-1, -1, -1, -1): _EMPTY}
	var used := {}
	var rows := []
	for y in range(area.position.y, area.end.y):
		var row := PackedStringArray()
		for x in range(area.position.x, area.end.x):
			var tile := Brush.tile_at(layer, Vector2i(x, y))
			if tile not in symbols:
				var symbol := _symbol_for(Vector2i(x, y), brushes, used)
				symbols[tile] = symbol
				used[symbol] = legend[symbol] if symbol in legend else Brush.describe(layer, Vector2i(x, y))
			row.append(symbols[tile])
		rows.append("".join(row))
	return {"origin": area.position, "rows": rows, "legend": used}


func _symbol_for(coords: Vector2i, brushes: Dictionary[String, Brush], used: Dictionary) -> String:
	for symbol in brushes:
		if brushes[symbol].matches(coords):
			return symbol
	const FIRST_IDEOGRAPH := 0x4E00
	for symbol in _SYMBOLS:
		if symbol not in used and symbol not in brushes:
			return symbol
	return char(FIRST_IDEOGRAPH + used.size())


func _data_of(cell: _TileCell) -> TileData:
	return Brush.data_at(cell._layer, cell.coords)
