@tool
extends EditorScript
## Loads the files beside this script into the selected Terrain3D node: File > Run.
## It is the same for every export. Names and numbers come from export.json.


func _run() -> void:
	var editor: Object = Engine.get_singleton("EditorInterface")
	var selection: EditorSelection = editor.call("get_selection")
	var selected := selection.get_selected_nodes()
	if selected.is_empty() or not selected[0] is Terrain3D:
		push_error("Select a Terrain3D node first.")
		return
	var script: Script = get_script()
	import_into(selected[0] as Terrain3D, script.resource_path.get_base_dir())
	editor.call("mark_scene_as_unsaved")


static func import_into(terrain: Terrain3D, folder: String) -> void:
	var plan := _read(folder.path_join("export.json"))
	_add_textures(terrain, folder, plan)
	_add_regions(terrain, folder, plan)
	if FileAccess.file_exists(folder.path_join("loam_material.json")):
		add_shader(terrain, folder)


## Gives the terrain Loam's material, and leaves what was sculpted and painted as it is. The override
## is the installed add-on's own shader, with Loam's outputs in place of its last ones.
static func add_shader(terrain: Terrain3D, folder: String) -> void:
	var material := terrain.material
	# Terrain3D fills an empty override with its own code.
	material.shader_override = Shader.new()
	material.shader_override_enabled = true
	var code := material.shader_override.code
	var functions := code.find("void vertex(")
	var end := _end_of_block(code, code.find("void fragment("))
	if functions < 0 or end < functions:
		push_error("Loam cannot follow the shader of this version of Terrain3D.")
		return
	var ours := FileAccess.get_file_as_string(folder.path_join("loam_terrain3d.gdshaderinc"))
	code = code.insert(end, "\tLOAM_TERRAIN3D_FRAGMENT\n").insert(functions, ours + "\n")
	var shader := Shader.new()
	shader.code = code
	shader.take_over_path(folder.path_join("loam_terrain3d.gdshader"))
	ResourceSaver.save(shader)
	material.shader_override = shader
	for texture: Dictionary in _read(folder.path_join("loam_material.json"))["textures"]:
		material.set_shader_param(str(texture["name"]), load(folder.path_join(str(texture["file"]))))


static func _add_textures(terrain: Terrain3D, folder: String, plan: Dictionary) -> void:
	# The method has this name after Terrain3D 1.0.
	var renamed := terrain.assets.has_method("set_texture_asset")
	var layers: Array = plan["layers"]
	for layer: Dictionary in layers:
		var id: int = layer["id"]
		if id < 0:
			continue
		var asset := Terrain3DTextureAsset.new()
		asset.name = layer["name"]
		asset.albedo_texture = load(folder.path_join(str(layer["alb_ht"])))
		asset.normal_texture = load(folder.path_join(str(layer["nrm_rgh"])))
		asset.uv_scale = layer["uv_scale"]
		terrain.assets.call("set_texture_asset" if renamed else "set_texture", id, asset)


static func _add_regions(terrain: Terrain3D, folder: String, plan: Dictionary) -> void:
	terrain.region_size = plan["region_size"]
	# At other spacings, rounding can put a region in its neighbour's place.
	terrain.vertex_spacing = 1.0
	var maps: Array[Image] = [_map(folder, "height", plan), _map(folder, "control", plan), null]
	terrain.data.import_images(maps, Vector3.ZERO, 0.0, 1.0)
	terrain.vertex_spacing = plan["spacing"][0]


## Control words only look like floats, and would not survive being read as pixels.
static func _map(folder: String, name: String, plan: Dictionary) -> Image:
	var width: int = plan["map_size"][0]
	var height: int = plan["map_size"][1]
	var bytes := FileAccess.get_file_as_bytes(folder.path_join(name + ".raw"))
	return Image.create_from_data(width, height, false, Image.FORMAT_RF, bytes)


static func _read(path: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string(path))


## The closing brace of the first block from `start` on, or -1.
static func _end_of_block(code: String, start: int) -> int:
	var depth := 0
	for found: RegExMatch in RegEx.create_from_string("//.*|[{}]").search_all(code, start):
		depth += int(found.get_string() == "{") - int(found.get_string() == "}")
		if depth == 0 and found.get_string() == "}":
			return found.get_start()
	return -1
