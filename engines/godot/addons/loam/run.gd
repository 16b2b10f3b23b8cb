@tool
extends RefCounted
## One run of `loam`, from a recipe to a folder.

const Run := preload("run.gd")
const MANIFEST: String = "loam_material.json"
const MATERIAL: String = "loam_material.tres"

var recipe: String
var folder: String
var succeeded: bool = false
var messages: String = ""

var _arguments: PackedStringArray
var _process: Dictionary
var _heard := PackedByteArray()
## The parameters that were changed in the inspector.
var _tuned: Dictionary[StringName, Variant] = {}


func _init(from: String, to: String, arguments: PackedStringArray) -> void:
	recipe = from
	folder = to
	_arguments = arguments


static func find_files(top: String, patterns: Array[String]) -> Array[String]:
	var found: Array[String] = []
	var listing := DirAccess.open(top)
	if not listing:
		return found
	for file: String in listing.get_files():
		if patterns.any(func(pattern: String) -> bool: return file.matchn(pattern)):
			found.append(top.path_join(file))
	for inner: String in listing.get_directories():
		if not inner.begins_with(".") and not listing.is_link(inner):
			found.append_array(find_files(top.path_join(inner), patterns))
	return found


## A run for each folder that was made from this file, with the flags that made it. A recipe that has
## none gets a new folder beside it.
static func plan(path: String) -> Array[Run]:
	var runs: Array[Run] = []
	for manifest: String in find_files("res://", [MANIFEST]):
		var to := manifest.get_base_dir()
		var source: Dictionary = _read(manifest).get("source", {})
		if source and to.path_join(str(source["recipe"])).simplify_path() == path:
			var arguments: Array = source["arguments"]
			runs.append(Run.new(path, to, arguments))
	var text := FileAccess.get_file_as_string(path)
	if runs.is_empty() and _has_key(text, "loam"):
		var command := "export --for godot"
		if _has_key(text, "planet|voxels"):
			command = "shader --lang godot --format godot"
		runs.append(Run.new(path, path.get_basename() + "_godot", command.split(" ")))
	return runs


## OS.execute would pass the paths through a shell.
func start(program: String) -> void:
	var arguments := _arguments.duplicate()
	arguments.append_array(["--quiet", "--output", ProjectSettings.globalize_path(folder)])
	arguments.append(ProjectSettings.globalize_path(recipe))
	_find_tuned()
	_process = OS.execute_with_pipe(program, arguments, false)


func is_done() -> bool:
	var process_id: int = _process.get("pid", 0)
	var running := process_id > 0 and OS.is_process_running(process_id)
	if _process:
		var errors: FileAccess = _process["stderr"]
		_heard.append_array(errors.get_buffer(65536))
	if running:
		return false
	succeeded = process_id > 0 and OS.get_process_exit_code(process_id) == 0
	messages = _heard.get_string_from_utf8().strip_edges()
	if not succeeded and not messages.contains("loam:"):
		messages += "\nloam did not run: give its path in Editor Settings, under Loam."
	return true


## Replaces what the editor holds of the folder, and puts the tuned parameters back.
func reload() -> void:
	for path: String in find_files(folder, ["*.ctexarray", "*.res", "*.gdshader"]):
		if ResourceLoader.has_cached(path):
			ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	var path := folder.path_join(MATERIAL)
	var material: ShaderMaterial = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	var defaults := _defaults(folder)
	for name: StringName in defaults:
		material.set_shader_parameter(name, _tuned.get(name, defaults[name]))
	if _tuned:
		ResourceSaver.save(material)


func _find_tuned() -> void:
	if not FileAccess.file_exists(folder.path_join(MATERIAL)):
		return
	var material: ShaderMaterial = load(folder.path_join(MATERIAL))
	var defaults := _defaults(folder)
	for name: StringName in defaults:
		var value: Variant = material.get_shader_parameter(name)
		if value != null and var_to_str(value) != var_to_str(defaults[name]):
			_tuned[name] = value


## The values in the shader's text, which are the recipe's.
static func _defaults(from: String) -> Dictionary[StringName, Variant]:
	var shader: Shader = load(from.path_join("loam_material.gdshader"))
	var defaults: Dictionary[StringName, Variant] = {}
	for uniform: Dictionary in shader.get_shader_uniform_list():
		var name: StringName = uniform["name"]
		if uniform["type"] != TYPE_OBJECT:
			defaults[name] = RenderingServer.shader_get_parameter_default(shader.get_rid(), name)
	return defaults


static func _read(path: String) -> Dictionary:
	var value: Variant = JSON.parse_string(FileAccess.get_file_as_string(path))
	return value if value is Dictionary else {}


static func _has_key(text: String, keys: String) -> bool:
	return RegEx.create_from_string("(?m)(^|[{,] *)\"?(%s)\"? *:" % keys).search(text) != null
