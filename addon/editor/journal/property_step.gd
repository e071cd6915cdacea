extends "step.gd"
## Changes to stored properties, one after another. Undoing and redoing both swap in the other values.

## Three entries for each change: the object, the property, and the value that it does not have now.
var notes := []


func redo() -> void:
	for at in range(0, notes.size(), 3):
		_swap(at)


func undo() -> void:
	for at in range(notes.size() - 3, -1, -3):
		_swap(at)


func _swap(at: int) -> void:
	if is_instance_valid(notes[at]):
		var current: Variant = notes[at].get(notes[at + 1])
		notes[at].set(notes[at + 1], notes[at + 2])
		notes[at + 2] = current
