extends RefCounted
## What refers to a branch of a scene, or from it: NodePaths, exported nodes and animation tracks.
##
## Take [method around] before the branch is renamed, moved, replaced or removed, and call [method repair] after.
## Paths in scripts are only reported, when the request ends.

const RqlEdit := preload("../edit.gd")
const Encode := preload("../values/encode.gd")
const LinkSite := preload("link_site.gd")
const SceneLinks := preload("links.gd")
const ScriptPaths := preload("script_paths.gd")

var _root: Node
var _sites: Dictionary[LinkSite, bool]
## For each node of the scene, the sites that it holds or that lead to it. All the changes of one stage share it.
var _index: Dictionary


## A running game saves nothing, so its links are left as the engine leaves them.
static func around(branch: Node) -> SceneLinks:
	var links := SceneLinks.new()
	var edit := RqlEdit.current
	if edit.is_undoable():
		links._root = Encode.scene_root(branch)
		links._index = edit.stage_memo.get_or_add(links._root, {})
		if links._index.is_empty():
			links._index[links._root] = {}
			var all := edit.nodes(links._root)
			links._scan(all)
			ScriptPaths.watch(all)
		for node in edit.nodes(branch):
			if node in links._index:
				links._sites.merge(links._index[node])
		for site in links._sites:
			site.resolve(links._root)
	return links


## Rewrites each link so that it leads where it did, or to that node's entry in [param substitutes].
## A link to a node that has left the scene is cleared.
func repair(substitutes := {}) -> void:
	if _root == null or (_sites.is_empty() and substitutes.is_empty()):
		return
	_root = substitutes.get(_root, _root)
	for site in _scan(substitutes.values()):
		_sites[site] = true
	for site in _sites:
		site.repair(_root, substitutes)
		if substitutes:
			_enter(site)


func _scan(nodes: Array) -> Array[LinkSite]:
	var found := LinkSite.collect(nodes)
	for site in found:
		_enter(site)
	return found


func _enter(site: LinkSite) -> void:
	site.resolve(_root)
	for node: Node in [site.holder, site.base] + site.targets.values():
		_index.get_or_add(node, {})[site] = true
