extends SceneTree
## Runs the steps in res://steps.json, each a method here and its arguments, and writes what they
## return to the file named after `--`.
@warning_ignore_start("untyped_declaration", "unsafe_method_access", "unsafe_property_access")
@warning_ignore_start("unsafe_call_argument")

var stage := SubViewport.new()
var camera := Camera3D.new()
var subject: Node3D
var folder: String


func _initialize() -> void:
	folder = OS.get_cmdline_user_args()[0]
	stage.render_target_update_mode = SubViewport.UPDATE_DISABLED
	stage.own_world_3d = true
	stage.add_child(camera)
	root.add_child(stage)
	await process_frame
	var results := {}
	var steps: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder + "/steps.json"))
	for name in steps:
		for step in steps[name]:
			results[name] = await callv(step[0], step.slice(1))
	FileAccess.open(folder + "/results.json", FileAccess.WRITE).store_string(JSON.stringify(results))
	quit()


func vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])


func show(node: Node3D) -> void:
	if subject:
		subject.free()
	subject = node
	stage.add_child(node)


func open(path: String) -> void:
	show(load(path).instantiate())


func plane(shader: String, size: float) -> void:
	var node := MeshInstance3D.new()
	node.mesh = PlaneMesh.new()
	node.mesh.size = Vector2(size, size)
	node.mesh.center_offset = Vector3(size / 2, 0, size / 2)
	node.material_override = ShaderMaterial.new()
	node.material_override.shader = load(shader)
	show(node)


func sphere(material: String, radius: float) -> void:
	var node := MeshInstance3D.new()
	node.mesh = SphereMesh.new()
	node.mesh.radius = radius
	node.mesh.height = 2 * radius
	node.material_override = load(material)
	show(node)


## Moves and turns the subject. The camera's steps are in its space.
func place(position: Array, rotation: Array) -> void:
	subject.position = vector(position)
	subject.rotation = vector(rotation)


func tune(material: String, name: String, value: Variant) -> void:
	load(material).set_shader_parameter(name, value)


func tint(material: String, name: String, color: String) -> void:
	tune(material, name, Color(color))


func uniforms(material: String) -> Array:
	return load(material).shader.get_shader_uniform_list(true)


## Straight down on a square, north up, as a bake sees it.
func from_above(x: float, z: float, width: float, pixels: int, in_scene := false) -> void:
	stage.size = Vector2i(pixels, pixels)
	camera.set_orthogonal(width, 1, 2000)
	var down := Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(x + width / 2, 1000, z + width / 2))
	camera.transform = down if in_scene else subject.transform * down


func look(from: Array, at: Array, width: int, height: int) -> void:
	stage.size = Vector2i(width, height)
	camera.set_perspective(50, 0.5, 20000)
	camera.look_at_from_position(vector(from), vector(at))


func detail(threshold: float) -> void:
	stage.mesh_lod_threshold = threshold


## Saves the colours unlit, or lit by one white sun from `sun`. Returns the triangles drawn.
func shoot(name: String, sun: Variant = null) -> int:
	var light := DirectionalLight3D.new()
	stage.add_child(light)
	light.visible = sun != null
	if sun:
		light.look_at_from_position(vector(sun), Vector3.ZERO)
	light.light_specular = 0.0
	stage.debug_draw = Viewport.DEBUG_DRAW_DISABLED if sun else Viewport.DEBUG_DRAW_UNSHADED
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color.MAGENTA
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	await process_frame
	stage.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	stage.get_texture().get_image().save_png(folder.path_join(name + ".png"))
	light.free()
	return stage.get_render_info(
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME
	)


## The altitude at which a ray from above hits each [x, z], or null.
func rays(places: Array) -> Array:
	await physics_frame
	await physics_frame
	var space := stage.find_world_3d().direct_space_state
	var found := []
	for at in places:
		var ray := PhysicsRayQueryParameters3D.create(
			Vector3(at[0], 1000, at[1]), Vector3(at[0], -1000, at[1])
		)
		var hit := space.intersect_ray(ray)
		found.append(hit.position.y if hit else null)
	return found


## A chunk's vertices, and the triangles of each level of detail, as Godot holds them.
func chunk(path: String) -> Dictionary:
	var mesh: ArrayMesh = load(path)
	var arrays := mesh.surface_get_arrays(0)
	var levels := [Array(arrays[Mesh.ARRAY_INDEX])]
	var errors := [0.0]
	for lod in RenderingServer.mesh_get_surface(mesh.get_rid(), 0).get("lods", []):
		var bytes: PackedByteArray = lod.index_data
		levels.append(range(0, bytes.size(), 2).map(bytes.decode_u16))
		errors.append(lod.edge_length)
	return {
		"positions": Array(arrays[Mesh.ARRAY_VERTEX].to_byte_array().to_float32_array()),
		"normals": Array(arrays[Mesh.ARRAY_NORMAL].to_byte_array().to_float32_array()),
		"levels": levels,
		"errors": errors,
	}


func terrain3d(from: String) -> Dictionary:
	var terrain: Node3D = ClassDB.instantiate("Terrain3D")
	show(terrain)
	terrain.set_camera(camera)
	await process_frame
	load(from + "/import_terrain.gd").import_into(terrain, from)
	terrain.material.world_background = 0
	await physics_frame
	return {"regions": terrain.data.get_region_count()}


func tune_terrain3d(name: String, value: Variant) -> void:
	subject.material.set_shader_param(name, value)


func stock_terrain3d() -> void:
	subject.material.shader_override_enabled = false


## Calls a setter of Terrain3D's data for each vertex of a square.
func paint(setter: String, value: Variant, x: int, z: int, side: int) -> void:
	if value is Array:
		value = Color(value[0], value[1], value[2])
	for i in side * side:
		var at: Vector3 = Vector3(x + i % side, 0, z + i / side) * subject.vertex_spacing
		subject.data.call(setter, at, value)
	subject.data.update_maps()


func wait(frames: int) -> void:
	for i in frames:
		await physics_frame


## The uniforms of a shader, of which there are none if it does not compile.
func compiled(path: String) -> int:
	return load(path).get_shader_uniform_list().size()
