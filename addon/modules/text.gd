extends "../rql/module.gd"
## Functions on text. Each also works as a method of its first argument: name.lower()

const Ops := preload("../rql/operators/ops.gd")

const MAX_WIDTH := 10_000


## Text in lower case.
## @also to_lower to_lower_case
func function_lower(text: String) -> String:
	return text.to_lower()


## Text in upper case.
## @also to_upper to_upper_case
func function_upper(text: String) -> String:
	return text.to_upper()


## Text without white space at its ends.
func function_trim(text: String) -> String:
	return text.strip_edges()


## Text with every occurrence of one text replaced by another.
func function_replace(text: String, what: String, with: String) -> String:
	return text.replace(what, with)


## Text with every match of a pattern replaced; "$1" is the first group.
func function_replace_regex(text: String, pattern: String, with: String) -> String:
	var regex := Ops.regex(pattern)
	return regex.sub(text, with, true) if regex else ""


## Part of a text. A negative start counts from the end.
func function_substring(text: String, start: int, length := -1) -> String:
	return text.substr(maxi(0, text.length() + start) if start < 0 else start, length)


## The parts of a text between separators.
func function_split(text: String, separator: String) -> Array:
	return text.split(separator)


## The elements as one text.
func function_join(list: Array, separator := ", ") -> String:
	return separator.join(list.map(Ops.text))


## A value as text of at least that width, filled on the left: pad(7, 3) is "007". A negative width fills on the right.
func function_pad(value: Variant, width: int, fill := "") -> String:
	var filler := fill.left(1) if fill else "0" if Ops.is_number(value) else " "
	var text := Ops.text(value)
	if not expect(absi(width) <= MAX_WIDTH, "pad fills at most %d characters." % MAX_WIDTH, "Use a smaller width."):
		return ""
	if width > 0 and filler == "0" and text.begins_with("-"):
		return "-" + text.substr(1).lpad(width - 1, filler)
	return text.lpad(width, filler) if width >= 0 else text.rpad(-width, filler)


## Any value as text.
## @also to_string
func function_str(value: Variant) -> String:
	return Ops.text(value)
