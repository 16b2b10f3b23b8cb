@tool
extends EditorPlugin
## Runs `loam` again when a recipe in the project or its strokes are saved, and shows what it says.

## After each run. `messages` are its warnings and errors.
signal finished(recipe: String, succeeded: bool, messages: String)

const Run := preload("run.gd")
## An editor setting, so that a project from elsewhere cannot choose what is run.
const PROGRAM: String = "loam/program"

## The digest of each YAML file. A file's time would miss two saves in one second.
var _digests: Dictionary[String, String] = {}
var _waiting: Array[Run] = []
var _running: Run


func _enter_tree() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(PROGRAM):
		settings.set_setting(PROGRAM, "loam")
	settings.set_initial_value(PROGRAM, "loam", false)
	settings.add_property_info(
		{"name": PROGRAM, "type": TYPE_STRING, "hint": PROPERTY_HINT_GLOBAL_FILE}
	)
	_find_recipes()
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_find_recipes)
	var timer := Timer.new()
	timer.timeout.connect(_poll)
	add_child(timer)
	timer.start(0.25)


func _exit_tree() -> void:
	EditorInterface.get_resource_filesystem().filesystem_changed.disconnect(_find_recipes)


func _find_recipes() -> void:
	for path: String in Run.find_files("res://", ["*.yaml", "*.yml"]):
		if not _digests.has(path):
			_digests[path] = _digest(path)


## With those of the files that the brush of `loam view` saves. Empty if the recipe cannot be read.
static func _digest(path: String) -> String:
	var digest := FileAccess.get_md5(path)
	if digest.is_empty():
		return ""
	var folder := path.get_base_dir()
	for file: String in DirAccess.get_files_at(folder):
		if file.begins_with(path.get_file().get_basename()) and file.ends_with(".strokes.json"):
			digest += FileAccess.get_md5(folder.path_join(file))
	return digest


func _poll() -> void:
	if _running:
		if _running.is_done():
			_finish(_running)
		return
	if _waiting:
		_running = _waiting.pop_front()
		_running.start(str(EditorInterface.get_editor_settings().get_setting(PROGRAM)))
		return
	for path: String in _digests:
		var digest := _digest(path)
		if digest and digest != _digests[path]:
			_digests[path] = digest
			_waiting.append_array(Run.plan(path))


func _finish(run: Run) -> void:
	_running = null
	var toaster := EditorInterface.get_editor_toaster()
	if not run.succeeded:
		push_error(run.messages)
		toaster.push_toast(run.messages, EditorToaster.SEVERITY_ERROR)
	else:
		if run.messages:
			push_warning(run.messages)
			toaster.push_toast(run.messages, EditorToaster.SEVERITY_WARNING)
		run.reload()
		for scene: String in EditorInterface.get_open_scenes():
			if scene == run.folder.path_join("terrain.tscn"):
				EditorInterface.reload_scene_from_path(scene)
		EditorInterface.get_resource_filesystem().scan()
		print("Loam wrote ", run.folder)
	finished.emit(run.recipe, run.succeeded, run.messages)
