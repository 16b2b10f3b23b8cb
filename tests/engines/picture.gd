@tool
extends EditorPlugin
## Opens the island in the editor, with one layer's parameters showing, and saves the window.

const FROM := Vector3(424.4, 22.65, 805)
const AT := Vector3(425.6, 21.2, 795)


func _enter_tree() -> void:
	await get_tree().create_timer(2).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	get_window().mode = Window.MODE_WINDOWED
	get_window().position = Vector2i.ZERO
	get_window().size = Vector2i(1280, 800)
	EditorInterface.open_scene_from_path("res://island/preview.tscn")
	EditorInterface.set_main_screen_editor("3D")
	# Compatibility adds a sun with shadows after the tone curve, which would burn out the snow.
	EditorInterface.get_edited_scene_root().get_node("Sky").environment.tonemap_exposure = 0.35
	var material: ShaderMaterial = load("res://island/loam_material.tres")
	material.set_shader_parameter("loam_season", 0.5)
	EditorInterface.inspect_object(material, "", true)
	for frame in 2:
		await get_tree().process_frame
		for section in EditorInterface.get_inspector().find_children(
			"*", "EditorInspectorSection", true, false
		):
			if section.tooltip_text in ["Shader Parameters", "Layer Grass"]:
				section.unfold()
		var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
		camera.cull_mask = 1
		camera.fov = 55
		camera.look_at_from_position(FROM, AT)
	await RenderingServer.frame_post_draw
	get_window().get_texture().get_image().save_jpg("res://godot.jpg", 0.88)
	get_tree().quit()
