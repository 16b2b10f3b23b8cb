@tool
extends EditorPlugin
## Edits and saves recipes as a user would, and notes what the add-on does about it.

var results := {}
var add_on: EditorPlugin


func _enter_tree() -> void:
	get_tree().create_timer(600).timeout.connect(get_tree().quit.bind(1))
	await get_tree().create_timer(2).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://tests/job.json"))
	add_on = get_parent().get_children().filter(func(node): return node.has_signal("finished"))[0]
	var settings := EditorInterface.get_editor_settings()
	settings.set_setting("loam/program", job.program)
	EditorInterface.open_scene_from_path("res://out/terrain.tscn")
	await get_tree().process_frame
	var material: ShaderMaterial = load("res://out/loam_material.tres")
	material.set_shader_parameter("loam_rock_repeat", 3.0)
	results.before = describe()
	edit(job.recipe, "[100, 120]", "[100, 140]")
	await save("edited", job.recipe, "repeat: 12.5", "repeat: 5")
	await get_tree().create_timer(1).timeout
	results.after = describe()
	await save("mistaken", job.recipe, "repeat: 5", "repeet: 5")
	edit("res://other.yaml", "not", "still not")
	await save("fresh", "res://fresh.yaml", "808080", "908070")
	await save("painted", "res://fresh-2.strokes.json", "[]", "[ ]")
	await save("prop", "res://prop.yaml", "808080", "908070")
	settings.set_setting("loam/program", "no such program")
	await save("missing", job.recipe, "repeet", "repeat")
	FileAccess.open("res://tests/results.json", FileAccess.WRITE).store_string(JSON.stringify(results))
	# Quitting amid the add-on's scan makes the editor complain.
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	get_tree().quit()


func edit(path: String, old: String, new: String) -> void:
	var text := FileAccess.get_file_as_string(path).replace(old, new)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func save(name: String, path: String, old: String, new: String) -> void:
	edit(path, old, new)
	var said: Array = await add_on.finished
	results[name] = {"recipe": said[0], "succeeded": said[1], "messages": said[2]}


## The open scene as it now is.
func describe() -> Dictionary:
	var chunk: MeshInstance3D = EditorInterface.get_edited_scene_root().get_node("Chunks/x0_y0")
	return {
		"top": chunk.get_aabb().end.y,
		"repeat": chunk.material_override.get("shader_parameter/loam_grass_repeat"),
		"tuned": chunk.material_override.get("shader_parameter/loam_rock_repeat"),
	}
