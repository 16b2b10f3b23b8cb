/* `loam init`: a first recipe for a folder of downloads. */
#include "init/init.h"
#include "inspect/inspect.h"

#include <string.h>

#define USUAL_NAME "terrain.yaml"
#define ROWS_READ 64

static const tool_option options[] = {
    {"heightmap", OPTION_TEXT, "FILE", .help = "inside FOLDER, where the guess is wrong"},
    {"width", OPTION_NUMBER, "METRES", "of the terrain, west to east", .least = 1e-3, .most = 1e9},
    {"altitude", OPTION_NUMBERS, "BLACK,WHITE", "metres at the heightmap's black and white",
     .least = -1e7, .most = 1e7, .count = 2},
    INSPECT_OPTION_RAW_SIZE,
    INSPECT_OPTION_RAW_TYPE,
    INSPECT_OPTION_RAW_OFFSET,
    {"name", OPTION_TEXT, "FILE", .help = "of the recipe in FOLDER; " USUAL_NAME " if not given"},
    {0},
};

static const char *with_slashes(tool_run *tool, const char *path) {
    char *copy = tool_format(tool, "%s", path);
    for (char *at = copy; (at = strchr(at, '\\'));)
        *at = '/';
    return copy;
}

static loam_status choose_heightmap(init_project *project) {
    tool_run *tool = project->tool;
    const char *given = tool_text(tool, "heightmap", NULL);
    if (given) {
        /* A shell completes the path from where it stands, with FOLDER before it. */
        const char *prefix = with_slashes(tool, init_path(project, ""));
        const char *inner = with_slashes(tool, given);
        if (strncmp(inner, prefix, strlen(prefix)) == 0)
            inner += strlen(prefix);
        if (!init_is_nameable(inner))
            return tool_usage(tool, "--heightmap: a recipe cannot hold that name; rename the file");
        project->heightmap = inner;
    } else if (!project->heightmap) {
        return tool_fail(tool,
                         "%s: has no heightmap; put one there (grey PNG, TIFF, EXR, .hgt or .r16), "
                         "or name it with --heightmap",
                         project->folder);
    } else if (project->heightmap_count > 1) {
        tool_note(tool,
                  "%s: taken as the heightmap, of %d that might be; --heightmap names another",
                  project->heightmap, project->heightmap_count);
    } else {
        tool_note(tool, "%s: taken as the heightmap", project->heightmap);
    }
    return LOAM_OK;
}

static loam_status measure_land(init_project *project, loam_elevation *elevation) {
    tool_run *tool = project->tool;
    const loam_elevation_info *ground = &project->ground;
    double shore = ground->lowest < 0 && ground->highest > 0
                       ? 0
                       : ground->lowest + (ground->highest - ground->lowest) / 100;
    float *row = tool_allocate(tool, (size_t)ground->columns, sizeof *row);
    for (int i = 0; i < ROWS_READ; i++) {
        int y = (int)((i + 0.5) * ground->rows / ROWS_READ);
        TOOL_TRY(loam_elevation_read(elevation, 0, y, ground->columns, 1, row, tool->error));
        for (int x = 0; x < ground->columns; x++)
            project->land += (row[x] >= shore) / ((double)ROWS_READ * ground->columns);
    }
    return LOAM_OK;
}

static loam_status read_heightmap(init_project *project) {
    tool_run *tool = project->tool;
    loam_elevation_desc *desc = &project->asked;
    *desc = (loam_elevation_desc){.struct_size = sizeof *desc,
                                  .path = init_path(project, project->heightmap),
                                  .width = tool_number(tool, "width", 0),
                                  .notes = tool_notes(tool)};
    const double *numbers;
    desc->has_altitude = tool_numbers(tool, "altitude", &numbers) > 0;
    if (desc->has_altitude)
        memcpy(desc->altitude, numbers, sizeof desc->altitude);
    loam_elevation *elevation;
    TOOL_TRY(inspect_open_heightmap(tool, desc, &elevation));
    project->ground.struct_size = sizeof project->ground;
    loam_elevation_describe(elevation, &project->ground);
    loam_status status = measure_land(project, elevation);
    loam_elevation_destroy(elevation);
    return status;
}

static loam_status check_absent(tool_run *tool, const char *path) {
    if (loam_file_stat(path).kind == LOAM_FILE_MISSING)
        return LOAM_OK;
    return tool_fail(tool, "%s: is there already, and was kept; remove it, or give another --name",
                     path);
}

static loam_status write_recipe(tool_run *tool, const char *path, const char *text) {
    loam_recipe_desc desc = {.struct_size = sizeof desc, .path = path, .text = text};
    TOOL_TRY(loam_recipe_check(tool->context, &desc, tool->error));
    TOOL_TRY(check_absent(tool, path));
    loam_outputs *outputs;
    TOOL_TRY(loam_outputs_create(tool->context, &outputs, tool->error));
    loam_status status = loam_outputs_add(outputs, path, text, strlen(text), tool->error);
    if (status == LOAM_OK)
        status = loam_outputs_commit(outputs, tool->error);
    loam_outputs_destroy(outputs);
    return status;
}

static void report(const init_project *project, const char *path) {
    tool_run *tool = project->tool;
    json_t *materials = json_array();
    for (int i = 0; i < project->material_count; i++) {
        const init_material *material = &project->materials[i];
        json_array_append_new(materials,
                              json_pack("{s:s, s:s*, s:s}", "source", material->source, "color",
                                        material->color, "kind", init_kind_name(material->kind)));
    }
    json_object_set_new(tool->json, "recipe", tool_json_text(path));
    json_object_set_new(tool->json, "heightmap", json_string(project->heightmap));
    json_object_set_new(tool->json, "materials", materials);
    tool_say(tool, "wrote %s; change any guess there", path);
    if (project->ground.guessed_width || project->ground.guessed_altitude)
        tool_say(tool, "the terrain's size is a guess, and its slopes depend on it: set `width` "
                       "and `altitude` if you know them");
    tool_say(tool, "next: `loam view`, `loam render` or `loam export` with that recipe");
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
    TOOL_TRY(check_absent(tool, path));
    TOOL_TRY(init_find(&project));
    TOOL_TRY(choose_heightmap(&project));
    TOOL_TRY(read_heightmap(&project));
    TOOL_TRY(init_guess(&project));
    if (project.path_mask)
        tool_note(tool, "%s: taken as the mask for paving", project.path_mask);
    if (project.splat)
        tool_note(tool,
                  "%s: not used, as it does not say which material each channel is; to paint with "
                  "it, add it as `splat`, list the layers in its channels' order, and remove their "
                  "`where`",
                  project.splat);
    TOOL_TRY(write_recipe(tool, path, init_recipe(&project)));
    report(&project, path);
    return LOAM_OK;
}

const tool_command command_init = {
    .name = "init",
    .order = 20,
    .summary = "write a first recipe for a folder with a heightmap and materials",
    .usage = "FOLDER",
    .about = "Finds them in any subfolders, guesses what each material is from its name and\n"
             "colour, and writes FOLDER/" USUAL_NAME ". It never overwrites a file.\n",
    .examples = "loam init downloads\n"
                "loam init downloads --width 4000 --altitude 120,900\n",
    .operand = "a folder",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run,
};
