extends RefCounted
## Reads a binary scene or resource. One that Godot cannot read, such as a Git LFS pointer, counts as empty.

const EngineLog := preload("../../core/engine_log.gd")

## Those that the engine's own classes are saved with.
const EXTENSIONS: Array[String] = [
	"scn", "res", "anim", "atlastex", "curvetex", "dpitex", "fontdata", "lmbake", "material", "mesh", "meshlib",
	"meshtex", "multimesh", "occ", "phymat", "repl", "shape", "stylebox", "tex", "theme",
]

const _COLON := 0x3a
const _SLASH := 0x2f
const _LONGEST_PATH := 1024
## Bytes that end a path: a string's end, and in a built-in script a quote or the line's end.
const _ENDS: Array[int] = [0x00, 0x22, 0x0a]


## Each `res://` and `uid://` text in the file, as often as it is there. Its dependencies' paths are among them.
static func paths_in(path: String) -> Array[String]:
	var bytes := _content(path)
	var found: Array[String] = []
	var at := bytes.find(_COLON, 3)
	while at >= 0 and at + 2 < bytes.size():
		if bytes[at + 1] == _SLASH and bytes[at + 2] == _SLASH:
			if bytes.slice(at - 3, at).get_string_from_ascii() in ["res", "uid"]:
				var text := bytes.slice(at - 3, at + _LONGEST_PATH)
				for end in _ENDS:
					text = text.slice(0, text.find(end)) if text.has(end) else text
				if not _is_own_name(bytes, at - 3 + text.size()):
					found.append(text.get_string_from_utf8())
		at = bytes.find(_COLON, at + 1)
	return found


## As ResourceLoader.get_dependencies.
static func dependencies(path: String) -> PackedStringArray:
	var found := PackedStringArray()
	EngineLog.capture(func() -> void: found.append_array(ResourceLoader.get_dependencies(path)))
	return found


static func scene_state(path: String) -> SceneState:
	var loaded := []
	EngineLog.capture(func() -> void: loaded.append(load(path)))
	return (loaded[0] if loaded[0] is PackedScene else PackedScene.new()).get_state()


## The file's table of resources names each by the path that it was saved at, and then gives its offset.
static func _is_own_name(bytes: PackedByteArray, end: int) -> bool:
	var offset := bytes.decode_u64(end + 1) if end + 9 <= bytes.size() else 0
	return offset > end and offset < bytes.size()


## The editor compresses in blocks (core/io/file_access_compressed.cpp), under a mark that FileAccess does not open.
static func _content(path: String) -> PackedByteArray:
	var bytes := FileAccess.get_file_as_bytes(path)
	if bytes.size() < 16 or bytes.slice(0, 4).get_string_from_ascii() != "RSCC":
		return bytes
	var block_size := bytes.decode_u32(8)
	var total := bytes.decode_u32(12)
	var blocks := floori(float(total) / maxi(block_size, 1)) + 1
	var content := PackedByteArray()
	var start := 16 + 4 * blocks
	for block in blocks:
		var end := start + bytes.decode_u32(16 + 4 * block) if start < bytes.size() else start
		if end == start or end > bytes.size() or content.size() == total:
			break
		content.append_array(bytes.slice(start, end).decompress(block_size, bytes.decode_u32(4)))
		start = end
	return content
