/* `loam inspect`: what a file or folder holds, what was guessed, and what will look wrong. */
#include "inspect/inspect.h"
#include "meshes.h"

#include <string.h>

/* An archive without a material is taken for a heightmap's. */
static bool is_folder(tool_run *tool, const char *path) {
    return loam_file_stat(path).kind == LOAM_FILE_FOLDER ||
           (loam_path_is_folder(path) &&
            (loam_folder_is_material(tool->context, path) || inspect_is_library(tool, path)));
}

static bool is_material(tool_run *tool, const char *path) {
    return is_folder(tool, path) ? !inspect_is_library(tool, path)
                                 : path[0] == '#' && loam_file_stat(path).kind == LOAM_FILE_MISSING;
}

static bool is_recipe(tool_run *tool, const char *path) {
    (void)tool;
    return loam_path_has_extension(path, "yaml") || loam_path_has_extension(path, "yml");
}

static bool is_voxels(tool_run *tool, const char *path) {
    (void)tool;
    return loam_path_has_extension(path, "vox");
}

static bool is_mesh(tool_run *tool, const char *path) {
    (void)tool;
    return loam_io_path_is_mesh(path);
}

static bool is_heightmap(tool_run *tool, const char *path) {
    if (loam_path_is_elevation(path) || loam_path_has_extension(path, "bin") ||
        loam_path_is_folder(path) || strstr(path, "{x}") || tool_given(tool, "raw-size") ||
        tool_given(tool, "raw-type") || tool_given(tool, "raw-offset"))
        return true;
    return inspect_is_heightmap(tool, path);
}

/* The first that fits is taken. */
static const char *const names[] = {"material", "library",   "recipe", "voxels", "mesh",
                                    "splat",    "heightmap", "image",  NULL};
static const struct {
    bool (*fits)(tool_run *tool, const char *path);
    loam_status (*inspect)(tool_run *tool, const char *path);
} kinds[] = {{is_material, inspect_material},   {is_folder, inspect_library},
             {is_recipe, inspect_recipe},       {is_voxels, inspect_voxels},
             {is_mesh, inspect_mesh},           {inspect_is_splat, inspect_splat},
             {is_heightmap, inspect_heightmap}, {NULL, inspect_image}};
_Static_assert(LOAM_COUNT(names) == LOAM_COUNT(kinds) + 1, "each kind has a name");

static const tool_option options[] = {
    {"as", OPTION_CHOICE, "KIND", "what PATH is, where the guess is wrong", .choices = names},
    INSPECT_OPTION_RAW_SIZE,
    INSPECT_OPTION_RAW_TYPE,
    INSPECT_OPTION_RAW_OFFSET,
    {0},
};

static loam_status run(tool_run *tool) {
    const char *path = tool->operands[0];
    int kind = tool_int(tool, "as", 0);
    while (!tool_given(tool, "as") && kinds[kind].fits && !kinds[kind].fits(tool, path))
        kind++;
    inspect_add(tool->json, json_pack("{s:o, s:s, s:[], s:[], s:[]}", "path", tool_json_text(path),
                                      "kind", names[kind], "findings", "notes", "warnings"));
    return kinds[kind].inspect(tool, path);
}

const tool_command command_inspect = {
    .name = "inspect",
    .order = 30,
    .summary = "say what a material, image, heightmap, mesh, voxel file or recipe holds",
    .usage = "PATH [--json]",
    .about = "Prints what was found and guessed, and warns of what will look wrong, with the\n"
             "remedy. A folder of materials also shows how their heights compare.\n",
    .examples = "loam inspect materials/Rock029_1K-JPG\n"
                "loam inspect valley.tif --json\n"
                "loam inspect valley.raw --raw-size 1009x505 --raw-type uint16be\n"
                "loam inspect valley.yaml\n",
    .operand = "a file or folder",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run,
};
