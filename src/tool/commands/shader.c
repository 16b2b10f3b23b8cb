#include "shader/shader.h"
#include "notes.h"
#include "unused_flags.h"

#include <stdlib.h>
#include <string.h>

#define MANIFEST_VERSION 1
#define PORTABLE_TEXTURES 16 /* what GLSL ES 3.00 and WebGPU promise a fragment shader */

/* Each in the order of its enum. */
static const char *const languages[] = {"glsl", "hlsl", "wgsl", "godot", NULL};
static const char *const extensions[] = {"glsl", "hlsl", "wgsl", "gdshaderinc"};
static const char *const sources[] = {"rules", "splat", "vertex", "live", "given", NULL};
static const char *const qualities[] = {"high", "medium", "low", "phone", NULL};
static const char *const formats[] = {"png", "dds", "ktx2", NULL};

static const tool_option options[] = {
    {"lang", OPTION_CHOICE, .help = "the language; hlsl is for Unity and Unreal",
     .choices = languages, .required = true},
    {"weights", OPTION_CHOICE, .choices = sources,
     .help = "the rules baked (the default) or run live; or splat maps, vertex colours or your "
             "shader's own"},
    {"parameters", OPTION_SWITCH, .help = "make tints, repeats, live thresholds and more uniforms"},
    {"lean", OPTION_SWITCH, .help = "leave out what the material does not call"},
    {"quality", OPTION_CHOICE, .help = "a preset (default: high)", .choices = qualities},
    {"layers", OPTION_INT, "N", "the most layers blended at one pixel, in place of the preset's",
     .least = 1, .most = 8},
    {"texture-size", OPTION_INT, "N", "halve materials until they are at most N texels across",
     .least = 1, .most = LOAM_MAX_IMAGE_SIDE},
    {"map-size", OPTION_INT, "N", "texels across the weight maps, rounded up to a power of two",
     .least = 1, .most = 8192},
    {"height", OPTION_SWITCH, .help = "blend the height map too, at one more tap in each fetch"},
    {"trilinear", OPTION_SWITCH, .help = "faster reads that give up anisotropic filtering"},
    {"compact", OPTION_SWITCH, .help = "one loop for all layers: compiles sooner, runs slower"},
    {"anchor", OPTION_NUMBERS, "X,Y,Z", "the world position that the shader's positions count from",
     .least = -1e12, .most = 1e12, .count = 3},
    {"rebase", OPTION_SWITCH, .help = "add loam_material_rebased, whose origin moves at run time"},
    {"grid", OPTION_INT, "N", "also write N x N altitudes of a terrain, to build a mesh from",
     .least = 2, .most = 8193},
    {"format", OPTION_CHOICE, .help = "of the textures; png, the default, is a file for each mip",
     .choices = formats},
    {"compress", OPTION_SWITCH, .help = "store the materials as BC3, in dds or ktx2"},
    {0},
};

static loam_status read_options(shader_job *job) {
    tool_run *tool = job->tool;
    job->desc = (loam_shader_desc){.struct_size = sizeof job->desc,
                                   .language = (loam_language)tool_int(tool, "lang", 0),
                                   .weights = (loam_weights_source)tool_int(tool, "weights", 0),
                                   .quality = (loam_quality)tool_int(tool, "quality", 0),
                                   .layers = tool_int(tool, "layers", 0),
                                   .texture_size = tool_int(tool, "texture-size", 0),
                                   .map_size = tool_int(tool, "map-size", 0),
                                   .season = (float)tool_number(tool, "season", 0),
                                   .parameters = tool_given(tool, "parameters"),
                                   .lean = tool_given(tool, "lean"),
                                   .height = tool_given(tool, "height"),
                                   .trilinear = tool_given(tool, "trilinear"),
                                   .compact = tool_given(tool, "compact"),
                                   .rebase = tool_given(tool, "rebase"),
                                   .compress = tool_given(tool, "compress")};
    const double *anchor = NULL;
    if (tool_numbers(tool, "anchor", &anchor) == 3)
        memcpy(job->desc.anchor, anchor, sizeof job->desc.anchor);
    job->format =
        (loam_image_file_desc){.struct_size = sizeof job->format,
                               .format = loam_format_find(formats[tool_int(tool, "format", 0)])};
    if (job->desc.compress && job->format.format == LOAM_FORMAT_PNG)
        return tool_usage(tool, "--compress needs --format dds or --format ktx2");
    return LOAM_OK;
}

/* A painted layer needs no rule, and a rule is then for another mesh than the recipe's surface. */
static void print_note(void *user, const loam_note *note) {
    const shader_job *job = user;
    loam_weights_source source = job->desc.weights;
    bool mesh = source == LOAM_WEIGHTS_VERTEX || source == LOAM_WEIGHTS_GIVEN;
    if (!((mesh || source == LOAM_WEIGHTS_SPLAT) && strcmp(note->code, "layer-hides-all") == 0) &&
        !(mesh && strcmp(note->code, "layer-hidden") == 0))
        tool_notes(job->tool).report(job->tool, note);
}

static loam_surface_info describe_surface(const shader_job *job) {
    loam_world_info world = {.struct_size = sizeof world};
    loam_surface_info surface = {.struct_size = sizeof surface};
    loam_world_describe(job->desc.world, &world);
    loam_surface_describe(world.surface, &surface);
    return surface;
}

static void describe(shader_job *job) {
    static const char *const kinds[] = {"canvas", "terrain", "planet", "voxels"};
    loam_surface_info surface = describe_surface(job);
    const double *anchor = job->desc.anchor;
    json_t *layers = json_array();
    const char *name;
    for (int i = 0; (name = loam_recipe_layer_name(job->recipe, i)); i++) {
        loam_layer_desc layer = loam_layer_default();
        (void)loam_world_layer(job->desc.world, i, &layer, NULL);
        json_array_append_new(
            layers, json_pack("{s:o, s:b}", "name", tool_json_text(name), "over", layer.over));
    }
    json_object_update_new(
        job->manifest,
        json_pack("{s:s, s:s, s:i, s:[fff], s:o, s:f, s:{s:s, s:f, s:f, s:[ff], s:[ff], s:f}}",
                  "weights", sources[job->desc.weights], "quality", qualities[job->desc.quality],
                  "layers_per_pixel", job->info.layers_per_pixel, "anchor", anchor[0], anchor[1],
                  anchor[2], "layers", layers, "map_texel", job->info.map_texel, "surface", "kind",
                  kinds[surface.kind], "width", surface.width, "depth", surface.depth, "origin",
                  surface.origin[0], surface.origin[1], "altitude", surface.lowest, surface.highest,
                  "radius", surface.radius));
    shader_list_parameters(job);
}

static loam_status write_manifest(shader_job *job) {
    tool_run *tool = job->tool;
    loam_path path;
    TOOL_TRY(loam_path_join(job->folder, "loam_material.json", &path, tool->error));
    describe(job);
    size_t size = json_dumpb(job->manifest, NULL, 0, JSON_INDENT(2));
    char *text = tool_allocate(tool, size + 1, 1);
    json_dumpb(job->manifest, text, size, JSON_INDENT(2));
    text[size] = '\n';
    return loam_outputs_add(job->outputs, path.text, text, size + 1, tool->error);
}

/* Row by row from the north-west, as 32-bit floats. The outer samples lie on the edges. */
static loam_status write_grid(shader_job *job, int side) {
    tool_run *tool = job->tool;
    loam_surface_info surface = describe_surface(job);
    if (surface.kind != LOAM_SURFACE_TERRAIN)
        return tool_usage(tool, "--grid needs a recipe with a terrain");
    loam_path path;
    TOOL_TRY(loam_path_join(job->folder, "altitudes.r32", &path, tool->error));
    json_object_set_new(
        job->manifest, "grid",
        json_pack("{s:s, s:i, s:i}", "file", "altitudes.r32", "columns", side, "rows", side));
    double step[2] = {surface.width / (side - 1), surface.depth / (side - 1)};
    loam_bake_desc bake = {.struct_size = sizeof bake,
                           .view = {side, side, LOAM_FACE_MAP, -step[0] / 2, -step[1] / 2,
                                    step[0] * side, step[1] * side}};
    TOOL_TRY(
        loam_image_allocate(tool->context, side, side, 1, LOAM_F32, &bake.altitude, tool->error));
    loam_status status = loam_world_bake(job->desc.world, &bake, tool->error);
    if (status == LOAM_OK)
        status = loam_outputs_add(job->outputs, path.text, bake.altitude.pixels,
                                  (size_t)side * (size_t)side * sizeof(float), tool->error);
    loam_image_release(tool->context, &bake.altitude);
    return status;
}

static loam_status generate(shader_job *job) {
    tool_run *tool = job->tool;
    loam_weights_source source = job->desc.weights;
    if (describe_surface(job).kind == LOAM_SURFACE_VOXELS && source != LOAM_WEIGHTS_RULES &&
        source != LOAM_WEIGHTS_LIVE)
        return tool_usage(tool, "a voxel world's weights come from its voxels: drop --weights");
    job->desc.title = loam_path_name(tool->operands[0]);
    job->desc.progress = tool_progress(tool, "weights", 0, 1);
    TOOL_TRY(loam_shader_create(&job->desc, &job->shader, tool->error));
    job->info.struct_size = sizeof job->info;
    loam_shader_describe(job->shader, &job->info);
    const loam_shader_note *note;
    for (int i = 0; (note = loam_shader_note_at(job->shader, i)); i++)
        (note->warning ? tool_warn : tool_note)(tool, "%s", note->text);
    if (loam_shader_texture_at(job->shader, PORTABLE_TEXTURES))
        tool_warn(tool,
                  "the shader binds more than the %d textures that some devices allow: give the "
                  "materials one size",
                  PORTABLE_TEXTURES);
    return LOAM_OK;
}

static loam_status write_material(shader_job *job) {
    tool_run *tool = job->tool;
    loam_recipe_desc desc = tool_recipe_desc(tool, tool->operands[0]);
    desc.notes = (loam_notes){print_note, job};
    TOOL_TRY(loam_recipe_load(tool->context, &desc, &job->recipe, tool->error));
    tool_warn_of_unused_recipe_flags(tool, job->recipe);
    TOOL_TRY(tool_recipe_outputs(tool, job->recipe, &job->outputs));
    job->desc.world = loam_recipe_world(job->recipe);
    if (tool_given(tool, "grid"))
        TOOL_TRY(write_grid(job, tool_int(tool, "grid", 0)));
    TOOL_TRY(generate(job));
    TOOL_TRY(shader_write_textures(job));
    const char *name = tool_format(tool, "loam_material.%s", extensions[job->desc.language]);
    TOOL_TRY(shader_write_text(job, name, job->info.text));
    TOOL_TRY(shader_write_wrappers(job));
    return write_manifest(job);
}

static loam_status write_library(shader_job *job) {
    tool_warn_of_other_flags(job->tool, (const char *[]){"lang", "output", NULL}, "a recipe");
    TOOL_TRY(loam_outputs_create(job->tool->context, &job->outputs, job->tool->error));
    const char *name, *text;
    for (int i = 0; (text = loam_shader_library(job->desc.language, i, &name)); i++)
        TOOL_TRY(shader_write_text(job, name, text));
    return LOAM_OK;
}

static loam_status write_all(shader_job *job) {
    tool_run *tool = job->tool;
    TOOL_TRY(read_options(job));
    TOOL_TRY(tool->operand_count > 0 ? write_material(job) : write_library(job));
    TOOL_TRY(loam_outputs_commit(job->outputs, tool->error));
    json_object_update(tool->json, job->manifest);
    const json_t *code = json_object_get(job->manifest, "code");
    for (size_t i = 0; i < json_array_size(code); i++)
        tool_say(tool, "wrote %s/%s", job->folder, json_string_value(json_array_get(code, i)));
    if (job->recipe)
        tool_say(tool, "its %d texture arrays are listed in %s/loam_material.json",
                 (int)json_array_size(json_object_get(job->manifest, "textures")), job->folder);
    return LOAM_OK;
}

static loam_status run_shader(tool_run *tool) {
    shader_job job = {.tool = tool, .folder = tool_text(tool, "output", NULL)};
    job.manifest = json_pack("{s:i, s:s, s:[]}", "loam_material", MANIFEST_VERSION, "language",
                             languages[tool_int(tool, "lang", 0)], "code");
    if (!job.manifest)
        return tool_no_memory(tool);
    loam_status status = write_all(&job);
    loam_outputs_destroy(job.outputs);
    loam_shader_destroy(job.shader);
    loam_recipe_destroy(job.recipe);
    json_decref(job.manifest);
    return status;
}

const tool_command command_shader = {
    .name = "shader",
    .order = 100,
    .summary = "write a recipe as a shader with its textures, for an engine",
    .usage = "[RECIPE] --lang glsl|hlsl|wgsl|godot -o DIR",
    .about = "Writes one source file, the prepared textures with all their mips, and a manifest\n"
             "that says how to bind them. HLSL comes with wrappers for Unity's Shader Graph and\n"
             "Unreal's Custom node. Without a recipe, it writes the shader library alone.\n",
    .examples = "loam shader island.yaml --lang glsl -o island-glsl\n"
                "loam shader island.yaml --lang hlsl --format dds --compress -o island-hlsl\n"
                "loam shader island.yaml --lang godot --quality phone -o island-godot\n"
                "loam shader planet.yaml --lang glsl --weights live --parameters --lean -o live\n"
                "loam shader --lang wgsl -o library\n",
    .operand = "a recipe",
    .most_operands = 1,
    .shared =
        TOOL_OUTPUT | TOOL_SEASON | TOOL_BLEND_FLAGS | TOOL_LAYER_FLAGS | TOOL_SLOPES | TOOL_VOXELS,
    .options = options,
    .run = run_shader,
};
