#include "shader/shader.h"
#include "unused_flags.h"

#include <stdlib.h>
#include <string.h>

#define MANIFEST_VERSION 1
#define PORTABLE_TEXTURES 16 /* what GLSL ES 3.00 and WebGPU promise a fragment shader */

static const char *const source_names[] = {"rules", "splat", "vertex", NULL};
static const shader_source *const sources[] = {&shader_rules, &shader_splat, &shader_vertex};
static const char *const formats[] = {"png", "dds", "ktx2", NULL};

static const tool_option options[] = {
    {"lang", OPTION_CHOICE, .help = "the language; hlsl is for Unity and Unreal",
     .choices = shader_language_names, .required = true},
    {"weights", OPTION_CHOICE, .choices = source_names,
     .help = "the recipe's rules (the default), your own splat maps, or vertex colours"},
    {"quality", OPTION_CHOICE, .help = "a preset (default: high)", .choices = shader_quality_names},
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
    job->source = sources[tool_int(tool, "weights", 0)];
    job->quality = shader_qualities[tool_int(tool, "quality", 0)];
    job->quality.layers = tool_int(tool, "layers", job->quality.layers);
    job->quality.texture_size = tool_int(tool, "texture-size", job->quality.texture_size);
    job->format =
        (loam_image_file_desc){.struct_size = sizeof job->format,
                               .format = loam_format_find(formats[tool_int(tool, "format", 0)]),
                               .compress = tool_given(tool, "compress")};
    if (job->format.compress && job->format.format == LOAM_FORMAT_PNG)
        return tool_usage(tool, "--compress needs --format dds or --format ktx2");
    job->shading.struct_size = sizeof job->shading;
    job->shading.maps = tool_given(tool, "height") ? ~0U : ~(unsigned)LOAM_MAP_HEIGHT;
    job->rebase = tool_given(tool, "rebase");
    job->trilinear = tool_given(tool, "trilinear");
    job->compact = tool_given(tool, "compact");
    const double *anchor = NULL;
    if (tool_numbers(tool, "anchor", &anchor) == 3)
        memcpy(job->shading.anchor, anchor, sizeof job->shading.anchor);
    return LOAM_OK;
}

static loam_status read_recipe(shader_job *job, const loam_recipe *recipe) {
    tool_run *tool = job->tool;
    job->world = loam_recipe_world(recipe);
    job->info.struct_size = sizeof job->info;
    job->surface.struct_size = sizeof job->surface;
    TOOL_TRY(solved_read(recipe, &job->solved, tool->error));
    loam_world_describe(job->world, &job->info);
    loam_surface_describe(job->info.surface, &job->surface);
    job->names = tool_allocate(tool, (size_t)job->info.layer_count, sizeof *job->names);
    for (int i = 0; i < job->info.layer_count; i++)
        job->names[i] = loam_recipe_layer_name(recipe, i);
    if (job->surface.kind == LOAM_SURFACE_VOXELS) {
        if (job->source != &shader_rules)
            return tool_usage(tool, "a voxel world's weights come from its voxels: drop --weights");
        job->source = &shader_voxels;
    }
    return LOAM_OK;
}

static void describe(const shader_job *job) {
    static const char *const kinds[] = {"canvas", "terrain", "planet", "voxels"};
    tool_run *tool = job->tool;
    const loam_surface_info *surface = &job->surface;
    const double *anchor = job->shading.anchor;
    json_t *layers = json_array();
    for (int i = 0; i < job->info.layer_count; i++)
        json_array_append_new(layers, json_pack("{s:o}", "name", tool_json_text(job->names[i])));
    json_object_update_new(
        job->manifest,
        json_pack("{s:s, s:s, s:i, s:[fff], s:o, s:{s:s, s:f, s:f, s:[ff], s:[ff], s:f}}",
                  "weights", source_names[tool_int(tool, "weights", 0)], "quality",
                  shader_quality_names[tool_int(tool, "quality", 0)], "layers_per_pixel",
                  job->quality.layers, "anchor", anchor[0], anchor[1], anchor[2], "layers", layers,
                  "surface", "kind", kinds[surface->kind], "width", surface->width, "depth",
                  surface->depth, "origin", surface->origin[0], surface->origin[1], "altitude",
                  surface->lowest, surface->highest, "radius", surface->radius));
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
    if (job->surface.kind != LOAM_SURFACE_TERRAIN)
        return tool_usage(tool, "--grid needs a recipe with a terrain");
    loam_path path;
    TOOL_TRY(loam_path_join(job->folder, "altitudes.r32", &path, tool->error));
    json_object_set_new(
        job->manifest, "grid",
        json_pack("{s:s, s:i, s:i}", "file", "altitudes.r32", "columns", side, "rows", side));
    double step[2] = {job->surface.width / (side - 1), job->surface.depth / (side - 1)};
    loam_bake_desc bake = {.struct_size = sizeof bake,
                           .view = {side, side, LOAM_FACE_MAP, -step[0] / 2, -step[1] / 2,
                                    step[0] * side, step[1] * side}};
    TOOL_TRY(
        loam_image_allocate(tool->context, side, side, 1, LOAM_F32, &bake.altitude, tool->error));
    loam_status status = loam_world_bake(job->world, &bake, tool->error);
    if (status == LOAM_OK)
        status = loam_outputs_add(job->outputs, path.text, bake.altitude.pixels,
                                  (size_t)side * (size_t)side * sizeof(float), tool->error);
    loam_image_release(tool->context, &bake.altitude);
    return status;
}

static loam_status write_material(shader_job *job, const loam_recipe *recipe) {
    tool_run *tool = job->tool;
    TOOL_TRY(tool_recipe_outputs(tool, recipe, &job->outputs));
    TOOL_TRY(read_recipe(job, recipe));
    json_object_set_new(job->manifest, "textures", json_array());
    if (tool_given(tool, "grid"))
        TOOL_TRY(write_grid(job, tool_int(tool, "grid", 0)));
    TOOL_TRY(job->source->prepare(job));
    TOOL_TRY(shader_apply_preset(job));
    TOOL_TRY(shader_write_materials(job));
    if (job->texture_count > PORTABLE_TEXTURES)
        tool_warn(tool,
                  "the shader binds %d textures, and some devices allow %d: give the "
                  "materials one size",
                  job->texture_count, PORTABLE_TEXTURES);
    const char *text = NULL;
    const char *name = tool_format(tool, "loam_material.%s", job->language->extension);
    TOOL_TRY(shader_material(job, &text));
    TOOL_TRY(shader_write_text(job, name, text));
    TOOL_TRY(shader_write_wrappers(job, text));
    return write_manifest(job);
}

static loam_status write_library(shader_job *job) {
    TOOL_TRY(loam_outputs_create(job->tool->context, &job->outputs, job->tool->error));
    for (const shader_file *file = shader_files; file->name; file++) {
        if (loam_path_has_extension(file->name, job->language->extension))
            TOOL_TRY(shader_write_text(job, file->name, file->text));
    }
    return LOAM_OK;
}

static loam_status write_all(shader_job *job, loam_recipe **recipe) {
    tool_run *tool = job->tool;
    TOOL_TRY(read_options(job));
    if (tool->operand_count > 0) {
        TOOL_TRY(tool_load_recipe(tool, tool->operands[0], NULL, recipe));
        tool_warn_of_unused_recipe_flags(tool, *recipe);
        TOOL_TRY(write_material(job, *recipe));
    } else {
        tool_warn_of_other_flags(tool, (const char *[]){"lang", "output", NULL}, "a recipe");
        TOOL_TRY(write_library(job));
    }
    TOOL_TRY(loam_outputs_commit(job->outputs, tool->error));
    json_object_update(tool->json, job->manifest);
    const json_t *code = json_object_get(job->manifest, "code");
    for (size_t i = 0; i < json_array_size(code); i++)
        tool_say(tool, "wrote %s/%s", job->folder, json_string_value(json_array_get(code, i)));
    if (*recipe)
        tool_say(tool, "its %d texture arrays are listed in %s/loam_material.json",
                 job->texture_count, job->folder);
    return LOAM_OK;
}

static loam_status run_shader(tool_run *tool) {
    int language = tool_int(tool, "lang", 0);
    shader_job *job = tool_allocate(tool, 1, sizeof *job);
    job->tool = tool;
    job->folder = tool_text(tool, "output", NULL);
    job->language = &shader_languages[language];
    job->manifest = json_pack("{s:i, s:s, s:[]}", "loam_material", MANIFEST_VERSION, "language",
                              shader_language_names[language], "code");
    if (!job->manifest)
        return tool_no_memory(tool);
    loam_recipe *recipe = NULL;
    loam_status status = write_all(job, &recipe);
    loam_outputs_destroy(job->outputs);
    shader_release_preset(job);
    loam_recipe_destroy(recipe);
    json_decref(job->manifest);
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
                "loam shader --lang wgsl -o library\n",
    .operand = "a recipe",
    .most_operands = 1,
    .shared =
        TOOL_OUTPUT | TOOL_SEASON | TOOL_BLEND_FLAGS | TOOL_LAYER_FLAGS | TOOL_SLOPES | TOOL_VOXELS,
    .options = options,
    .run = run_shader,
};
