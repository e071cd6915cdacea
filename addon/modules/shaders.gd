extends "../rql/module.gd"
## A shader's uniforms, and a material's values for them.

const InstanceUniforms := preload("../core/instance_uniforms.gd")

const _PREFIX := "shader_parameter/"
const _INSTANCE_PREFIX := "instance_shader_parameters/"


## The uniforms of its shader, each {name, type, value}. A value of null leaves the shader's default.
func member_uniforms(material: ShaderMaterial) -> Array:
	var uniforms := member_uniforms__shader(material.shader) if material.shader else []
	for uniform: Dictionary in uniforms:
		uniform.value = material.get(_PREFIX + uniform.name)
	return uniforms


## Its uniforms, each {name, type}.
func member_uniforms__shader(shader: Shader) -> Array:
	return shader.get_shader_uniform_list().map(func(info: Dictionary) -> Dictionary:
		return {"name": info.name, "type": RqlSpec.of_property(info).describe()}
	)


## Its value for each uniform: set params.speed = 2
func member_params(material: ShaderMaterial) -> RqlView:
	var read := func(name: Variant) -> Variant:
		return material.get(_PREFIX + str(name)) if name in _names(material) else MISSING
	var write := func(name: Variant, value: Variant) -> void: call_set_shader_parameter(material, str(name), value)
	return RqlView.new(_names.bind(material), read, write)


## Sets several uniforms, and leaves the others.
func assign_params(material: ShaderMaterial, values: Dictionary) -> void:
	for name: Variant in values:
		call_set_shader_parameter(material, str(name), values[name])


## Sets one uniform, which the shader must have; null brings its default back.
func call_set_shader_parameter(material: ShaderMaterial, name: String, value: Variant) -> void:
	var names := _names(material)
	if name not in names:
		var otherwise := (
			"It has: %s." % Words.some(names) if names else "Give it a shader that compiles and declares one."
		)
		Fault.raise("unknown-member", 'The shader has no uniform "%s".' % name, Words.suggest(name, names, otherwise))
		return
	var spec := RqlSpec.of_property(material.shader.get_shader_uniform_list()[names.find(name)])
	var converted: Variant = null if value == null else Convert.to(value, spec)
	if edit.snapshot(material):
		material.set_shader_parameter(name, converted)


## Sets one of its shader's instance uniforms, for this node alone. Godot cannot unset one, so after an undo the node
## stores the value that it showed before.
func call_set_instance_shader_parameter(node: GeometryInstance3D, name: String, value: Variant) -> void:
	_set_on_instance(node, name, value)


## Sets one of its shader's instance uniforms, for this node alone.
func call_set_instance_shader_parameter__2d(node: CanvasItem, name: String, value: Variant) -> void:
	_set_on_instance(node, name, value)


func _set_on_instance(node: Node, name: String, value: Variant) -> void:
	InstanceUniforms.reveal(node)
	var uniforms := {}
	for info in node.get_property_list():
		if info.name.begins_with(_INSTANCE_PREFIX):
			uniforms[info.name.trim_prefix(_INSTANCE_PREFIX)] = info
	if name not in uniforms:
		var hint := Words.suggest(name, uniforms.keys(), "Declare it in the node's shader with `instance uniform`.")
		Fault.raise("unknown-member", '%s has no instance uniform "%s".' % [node.name, name], hint)
		return
	var converted: Variant = null if value == null else Convert.to(value, RqlSpec.of_property(uniforms[name]))
	var setter := Callable(node, &"set_instance_shader_parameter")
	# A dry run would leave the old value stored.
	if edit.touch(node) and not edit.dry_run:
		edit.apply(setter.bind(name, converted), setter.bind(name, node.call(&"get_instance_shader_parameter", name)))


func _names(material: ShaderMaterial) -> Array:
	var uniforms := material.shader.get_shader_uniform_list() if material.shader else []
	return uniforms.map(func(info: Dictionary) -> String: return info.name)
