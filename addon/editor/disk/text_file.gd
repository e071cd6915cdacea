extends RefCounted
## Text as people really save it: with or without a byte order mark, with LF or CRLF.

const EngineLog := preload("../../core/engine_log.gd")

const _MARK: PackedByteArray = [0xEF, 0xBB, 0xBF]
const MAX_BYTES := 16 * 1024 * 1024
const ANY_SIZE := 1 << 62


## The text without a mark, line endings as they are. Null for a file that is binary, not UTF-8, or too large.
static func read(path: String, most := MAX_BYTES) -> Variant:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null or file.get_length() > most or file.get_buffer(mini(512, file.get_length())).has(0):
		return null
	file.seek(0)
	var bytes := file.get_buffer(file.get_length())
	if bytes.has(0):
		return null
	var decoded := []
	var decode := func() -> void: decoded.append(bytes.get_string_from_utf8())
	return null if EngineLog.capture(decode) else decoded[0]


## The text to search, of any size. Bytes that are not UTF-8 are mended, so it must not be written back.
static func skim(path: String) -> String:
	var decoded := []
	EngineLog.capture(func() -> void: decoded.append(FileAccess.get_file_as_string(path)))
	return decoded[0]


static func count_lines(text: String) -> int:
	return text.count("\n") + int(text != "" and not text.ends_with("\n"))


## The bytes of [param text], with the mark that the file has now.
static func encode(path: String, text: String) -> PackedByteArray:
	var file := FileAccess.open(path, FileAccess.READ) if FileAccess.file_exists(path) else null
	var is_marked := file and file.get_length() >= _MARK.size() and file.get_buffer(_MARK.size()) == _MARK
	return (_MARK if is_marked else PackedByteArray()) + text.trim_prefix(char(0xFEFF)).to_utf8_buffer()


## [param text] with the line endings of [param old]. Where those are mixed, a line that stays keeps its own.
static func with_endings_of(old: String, text: String) -> String:
	var crlf := old.count("\r\n")
	if "\r\n" in text or crlf == 0:
		return text
	if crlf == old.count("\n"):
		return text.replace("\n", "\r\n")
	var endings := {}
	for line in old.split("\n"):
		endings.get_or_add(line.trim_suffix("\r"), []).append(line)
	var usual := "\r" if 2 * crlf > old.count("\n") else ""
	var lines := text.split("\n")
	for at in lines.size() - 1:
		lines[at] = endings[lines[at]].pop_front() if endings.get(lines[at]) else lines[at] + usual
	return "\n".join(lines)
