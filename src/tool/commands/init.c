/* `loam init`: a first recipe for the folder of a terrain or a mesh. */
#include "init/init.h"
#include "inspect/inspect.h"
#include "unused_flags.h"

#include <string.h>

#define USUAL_NAME "terrain.yaml"
#define MESH_NAME "prop.yaml"

static const tool_option options[] = {
    {"heightmap", OPTION_TEXT, "FILE", .help = "inside FOLDER, where the guess is wrong"},
    {"mesh", OPTION_TEXT, "FILE", .help = "inside FOLDER: dress this glTF, OBJ or FBX instead"},
    {"width", OPTION_NUMBER, "METRES", "of the terrain, west to east", .least = 1e-3, .most = 1e9},
    {"altitude", OPTION_NUMBERS, "BLACK,WHITE", "metres at the heightmap's black and white",
     .least = -1e7, .most = 1e7, .count = 2},
    INSPECT_OPTION_RAW_SIZE,
    INSPECT_OPTION_RAW_TYPE,
    INSPECT_OPTION_RAW_OFFSET,
    {"name", OPTION_TEXT, "FILE", .help = "of the recipe in FOLDER; " USUAL_NAME " if not given"},
    {0},
};

static loam_status check_absent(tool_run *tool, const char *path) {
    if (loam_file_stat(path).kind == LOAM_FILE_MISSING)
        return LOAM_OK;
    return tool_fail(tool, "%s: is there already, and was kept; remove it, or give another --name",
                     path);
}

static loam_status write_recipe(const init_project *project, const char *path, const char *text) {
    tool_run *tool = project->tool;
    const char *classes = project->class_count ? init_path(project, project->class_file) : NULL;
    if (classes)
        LOAM_TRY(check_absent(tool, classes));
    loam_recipe_desc desc = {.struct_size = sizeof desc, .path = path, .text = text};
    LOAM_TRY(loam_recipe_check(tool->context, &desc, tool->error));
    LOAM_TRY(check_absent(tool, path));
    loam_outputs *outputs;
    LOAM_TRY(loam_outputs_create(tool->context, &outputs, tool->error));
    loam_status status = loam_outputs_add(outputs, path, text, strlen(text), tool->error);
    if (status == LOAM_OK && classes)
        status = loam_image_write(outputs, classes, &project->class_image, NULL, tool->error);
    return tool_finish_outputs(tool, outputs, status);
}

static void report(const init_project *project, const char *path) {
    tool_run *tool = project->tool;
    json_t *materials = json_array();
    for (int i = 0; i < project->material_count; i++) {
        const init_material *material = &project->materials[i];
        const init_file *mask = material->mask;
        json_array_append_new(materials, json_pack("{s:s, s:s*, s:s, s:s*}", "source",
                                                   material->source, "color", material->color,
                                                   "kind", init_kind_name(material->kind), "mask",
                                                   mask && mask->used ? mask->path : NULL));
    }
    json_object_set_new(tool->json, "recipe", tool_json_text(path));
    json_object_set_new(tool->json, project->mesh ? "mesh" : "heightmap",
                        json_string(project->mesh ? project->mesh : project->heightmap));
    json_t *splats = json_array();
    for (int i = 0; i < project->splat_count && project->painted_count; i++)
        json_array_append_new(splats, json_string(project->splats[i]->path));
    json_object_set_new(tool->json, "splat", splats);
    json_object_set_new(tool->json, "color_map",
                        project->color_map ? json_string(project->color_map->path) : json_null());
    json_object_set_new(tool->json, "materials", materials);
    tool_say(tool, "wrote %s; change any guess there", path);
    if (project->class_count)
        tool_say(tool, "wrote %s, which places the layers by the colour map",
                 init_path(project, project->class_file));
    if (project->ground.guessed_width || project->ground.guessed_altitude)
        tool_say(tool, "the terrain's size is a guess, and its slopes depend on it: set `width` "
                       "and `altitude` if you know them");
    tool_say(tool, "next: `loam view`, `loam render` or `loam export` with that recipe");
}

static loam_status run_on_mesh(init_project *project, const char *path) {
    tool_run *tool = project->tool;
    const char *text = "";
    tool_warn_of_other_flags(tool, (const char *[]){"mesh", "name", NULL}, "a terrain");
    LOAM_TRY(init_dress_mesh(project, &text));
    LOAM_TRY(write_recipe(project, path, text));
    init_list_unused(project);
    report(project, path);
    return LOAM_OK;
}

static loam_status run(tool_run *tool) {
    init_project project = {.tool = tool, .folder = tool->operands[0]};
    const char *name = tool_text(tool, "name", USUAL_NAME);
    if (!name[0] || strpbrk(name, "/\\"))
        return tool_usage(tool, "--name: give a file's name; the recipe goes into FOLDER");
    /* Editors and `loam inspect` know a recipe by its ending. */
    if (!loam_path_extension(name)[0])
        name = tool_format(tool, "%s.yaml", name);
    const char *path = init_path(&project, name);
    LOAM_TRY(init_find(&project));
    LOAM_TRY(init_choose_heightmap(&project));
    if (project.mesh && !tool_given(tool, "name"))
        path = init_path(&project, MESH_NAME);
    LOAM_TRY(check_absent(tool, path));
    if (project.mesh)
        return run_on_mesh(&project, path);
    LOAM_TRY(init_read_heightmap(&project));
    LOAM_TRY(init_find_pictures(&project));
    LOAM_TRY(init_find_materials(&project));
    LOAM_TRY(init_guess(&project));
    LOAM_TRY(init_paint(&project));
    LOAM_TRY(init_classify(&project));
    project.class_file =
        tool_format(tool, "%.*s" INIT_CLASSES_ENDING, (int)(strrchr(name, '.') - name), name);
    LOAM_TRY(write_recipe(&project, path, init_recipe(&project)));
    init_list_unused(&project);
    report(&project, path);
    return LOAM_OK;
}

const tool_command command_init = {
    .name = "init",
    .order = 20,
    .summary = "write a first recipe for a folder with a heightmap or a mesh, and materials",
    .usage = "FOLDER",
    .about =
        "Finds them in any subfolders, guesses what each material is from its name and\n"
        "colour, and writes FOLDER/" USUAL_NAME " or " MESH_NAME ". It never overwrites a file.\n",
    .examples = "loam init downloads\n"
                "loam init downloads --width 4000 --altitude 120,900\n",
    .operand = "a folder",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run,
};
