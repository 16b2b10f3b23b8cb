/* `loam export`: a recipe's terrain as an engine wants it. */
#include "inputs.h"
#include "unused_flags.h"
#include "written.h"

#include <loam/io/export.h>

#include <string.h>

#define MAX_TARGETS 32

static const char *const sources[] = {"rules", "splat", "live", NULL};
static const char *const qualities[] = {"high", "medium", "low", "phone", NULL};

static const tool_option options[] = {
    {"for", OPTION_TEXT, "TARGET",
     "godot, terrain3d (its add-on), unity, unreal, splat (your own engine) or gltf (Blender)",
     .required = true},
    {"size", OPTION_INT, "N", "samples along the longer side; else what suits the target",
     .least = 2, .most = LOAM_MAX_TERRAIN_SIDE},
    {"tile", OPTION_INT, "N", "write tiles of N x N samples; neighbours share a row", .least = 2,
     .most = LOAM_MAX_EXPORT_SIDE},
    {"region", OPTION_NUMBERS, "X,Y,W,H", "a part only, in metres from the north-west corner",
     .least = 0, .most = 1e12, .count = 4},
    {"texture-size", OPTION_INT, "N", "of the packed materials, or of gltf's baked maps",
     .least = 1, .most = LOAM_MAX_EXPORT_SIDE},
    {"indexed", OPTION_SWITCH, .help = "splat: the best four layers, as index and weight maps"},
    {"format", OPTION_TEXT, "NAME",
     .help = "png (the default); where the target reads them, tiff, dds, ktx2 or jpeg"},
    {"weights", OPTION_CHOICE, .choices = sources,
     .help = "godot: the rules baked (the default), a splat map, or the rules run live"},
    {"quality", OPTION_CHOICE, .choices = qualities,
     .help = "godot, terrain3d: the material's preset (default: high)"},
    {"map-size", OPTION_INT, "N", "godot, terrain3d: texels across the material's weight maps",
     .least = 1, .most = 8192},
    {0},
};

/* NULL if no flag asks anything of it. */
static const loam_shader_desc *read_material(tool_run *tool, const loam_recipe *recipe) {
    static const loam_weights_source weights[] = {LOAM_WEIGHTS_RULES, LOAM_WEIGHTS_SPLAT,
                                                  LOAM_WEIGHTS_LIVE};
    if (!tool_given(tool, "weights") && !tool_given(tool, "quality") &&
        !tool_given(tool, "map-size"))
        return NULL;
    loam_shader_desc *material = tool_allocate(tool, 1, sizeof *material);
    *material = (loam_shader_desc){.struct_size = sizeof *material,
                                   .weights = weights[tool_int(tool, "weights", 0)],
                                   .quality = (loam_quality)tool_int(tool, "quality", 0),
                                   .map_size = tool_int(tool, "map-size", 0)};
    loam_world_desc world = {.struct_size = sizeof world};
    loam_surface_info surface = {.struct_size = sizeof surface};
    loam_recipe_describe(recipe, &world);
    loam_surface_describe(world.surface, &surface);
    if (surface.kind == LOAM_SURFACE_MESH && !tool_given(tool, "weights"))
        material->weights = LOAM_WEIGHTS_LIVE;
    return material;
}

static loam_status read_options(tool_run *tool, loam_export_desc *desc) {
    const char *targets[MAX_TARGETS + 1] = {0};
    for (int i = 0; i < MAX_TARGETS; i++)
        targets[i] = loam_export_target_name(i);
    int target = 0;
    LOAM_TRY(tool_choose(tool, "for", targets, &target));
    loam_image_file_desc file = {.compress = tool_given(tool, "compress")};
    if (strcmp(tool_text(tool, "format", targets[target]), targets[target]) != 0)
        LOAM_TRY(tool_read_format(tool, &file));
    *desc = (loam_export_desc){.struct_size = sizeof *desc,
                               .target = targets[target],
                               .folder = tool_text(tool, "output", "."),
                               .size = tool_int(tool, "size", 0),
                               .tile = tool_int(tool, "tile", 0),
                               .texture_size = tool_int(tool, "texture-size", 0),
                               .format = file.format,
                               .compress = file.compress,
                               .indexed = tool_given(tool, "indexed"),
                               .season = (float)tool_number(tool, "season", 0),
                               .notes = tool_notes(tool),
                               .arguments = tool_arguments(tool)};
    const double *region;
    if (!tool_numbers(tool, "region", &region))
        return LOAM_OK;
    memcpy(desc->region, region, sizeof desc->region);
    if (region[2] == 0 || region[3] == 0)
        return tool_usage(tool, "--region: the width and the height must be above 0");
    return LOAM_OK;
}

/* The export's own two texts are the report. */
static loam_status report(tool_run *tool, const char *folder) {
    char *text;
    LOAM_TRY(tool_report_files(tool, folder, LOAM_EXPORT_MANIFEST));
    tool_say(tool, LOAM_EXPORT_STEPS " says:");
    LOAM_TRY(tool_read_written(tool, folder, LOAM_EXPORT_STEPS, &text));
    for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1)
        tool_say(tool, "%s%.*s", end > line ? "  " : "", (int)(end - line), line);
    loam_context_release(tool->context, text);
    return LOAM_OK;
}

static loam_status run(tool_run *tool) {
    loam_export_desc desc;
    loam_recipe *recipe;
    loam_outputs *outputs = NULL;
    LOAM_TRY(read_options(tool, &desc));
    /* gltf's texture size is of baked maps, which may see any mip. */
    int largest = strcmp(desc.target, "gltf") == 0 ? 0 : desc.texture_size;
    LOAM_TRY(tool_load_recipe(tool, tool->operands[0], largest, &recipe));
    tool_warn_of_unused_recipe_flags(tool, recipe);
    desc.recipe = recipe;
    desc.material = read_material(tool, recipe);
    desc.progress = tool_progress(tool, "exporting", 0, 1);
    loam_status status = tool_recipe_outputs(tool, recipe, &outputs);
    if (status == LOAM_OK)
        status = loam_export_write(outputs, &desc, tool->error);
    status = tool_finish_outputs(tool, outputs, status);
    loam_recipe_destroy(recipe);
    return status == LOAM_OK ? report(tool, desc.folder) : status;
}

const tool_command command_export = {
    .name = "export",
    .order = 110,
    .summary = "write a terrain for Godot, Terrain3D, Unity, Unreal or your own engine, or as glTF",
    .usage = "RECIPE --for TARGET -o DIR",
    .about = "Writes heights, weights and packed materials as the target wants them, and prints\n"
             "the steps and numbers to import them. godot is a whole scene with Loam's\n"
             "material, and gltf a mesh with the blend baked on.\n",
    .examples = "loam export valley.yaml --for godot --compress -o my-game/valley\n"
                "loam export valley.yaml --for unreal -o unreal\n"
                "loam export valley.yaml --for terrain3d --format dds --compress -o terrain3d\n"
                "loam export valley.yaml --for unity --size 4097 --tile 1025 -o unity\n"
                "loam export valley.yaml --for gltf --region 7200,3100,40,40 -o close-up\n",
    .operand = "a recipe",
    .least_operands = 1,
    .most_operands = 1,
    .shared =
        TOOL_OUTPUT | TOOL_FORMAT | TOOL_SEASON | TOOL_BLEND_FLAGS | TOOL_LAYER_FLAGS | TOOL_SLOPES,
    .options = options,
    .run = run,
};
