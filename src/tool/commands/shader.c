/* `loam shader`: a recipe as source code, textures and a manifest. */
#include "inputs.h"
#include "unused_flags.h"
#include "written.h"

#include <loam/io/shader.h>

#include <string.h>

typedef struct shader_job {
    tool_run *tool;
    const char *folder;
    loam_shader_desc desc;
    loam_shader_format format;
    loam_recipe *recipe;
    loam_outputs *outputs;
} shader_job;

/* Each in the order of its enum. */
static const char *const languages[] = {"glsl", "hlsl", "wgsl", "godot", NULL};
static const char *const sources[] = {"rules", "splat", "vertex", "live", "given", NULL};
static const char *const qualities[] = {"high", "medium", "low", "phone", NULL};
static const char *const formats[] = {"png", "dds", "ktx2", "godot", NULL};

static const tool_option options[] = {
    {"lang", OPTION_CHOICE, .help = "the language; hlsl is for Unity and Unreal",
     .choices = languages, .required = true},
    {"weights", OPTION_CHOICE, .choices = sources,
     .help = "the rules baked (the default) or run live (a mesh's); or splat maps, vertex colours "
             "or your "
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
    {"seat", OPTION_SWITCH, .help = "add loam_material_seat, which blends props into a terrain"},
    {"grid", OPTION_INT, "N", "also write N x N altitudes of a terrain, to build a mesh from",
     .least = 2, .most = 8193},
    {"format", OPTION_CHOICE, .help = "of the textures; png, the default, is a file for each mip",
     .choices = formats},
    {"compress", OPTION_SWITCH, .help = "store the materials as BC3, in dds, ktx2 or godot"},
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
                                   .seat = tool_given(tool, "seat"),
                                   .compress = tool_given(tool, "compress")};
    const double *anchor = NULL;
    if (tool_numbers(tool, "anchor", &anchor) == 3)
        memcpy(job->desc.anchor, anchor, sizeof job->desc.anchor);
    job->format = (loam_shader_format)tool_int(tool, "format", 0);
    if (job->desc.compress && job->format == LOAM_SHADER_PNG)
        return tool_usage(tool, "--compress needs --format dds, ktx2 or godot");
    if (job->format == LOAM_SHADER_GODOT && job->desc.language != LOAM_LANGUAGE_GODOT)
        return tool_usage(tool, "--format godot needs --lang godot");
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

static loam_status check_surface(shader_job *job) {
    loam_world_info world = {.struct_size = sizeof world};
    loam_surface_info surface = {.struct_size = sizeof surface};
    loam_world_describe(job->desc.world, &world);
    loam_surface_describe(world.surface, &surface);
    if (surface.kind == LOAM_SURFACE_MESH && !tool_given(job->tool, "weights"))
        job->desc.weights = LOAM_WEIGHTS_LIVE;
    loam_weights_source source = job->desc.weights;
    if (tool_given(job->tool, "grid") && surface.kind != LOAM_SURFACE_TERRAIN)
        return tool_usage(job->tool, "--grid needs a recipe with a terrain");
    if (surface.kind == LOAM_SURFACE_VOXELS && source != LOAM_WEIGHTS_RULES &&
        source != LOAM_WEIGHTS_LIVE)
        return tool_usage(job->tool,
                          "a voxel world's weights come from its voxels: drop --weights");
    return LOAM_OK;
}

static void say_code(const shader_job *job) {
    const json_t *code = json_object_get(job->tool->json, "code");
    for (size_t i = 0; i < json_array_size(code); i++)
        tool_say(job->tool, "wrote %s/%s", job->folder, json_string_value(json_array_get(code, i)));
}

static loam_status write_material(shader_job *job) {
    tool_run *tool = job->tool;
    loam_recipe_desc desc = tool_recipe_desc(tool, tool->operands[0]);
    desc.notes = (loam_notes){print_note, job};
    desc.texture_size = tool_int(tool, "texture-size", 0);
    LOAM_TRY(loam_recipe_load(tool->context, &desc, &job->recipe, tool->error));
    tool_warn_of_unused_recipe_flags(tool, job->recipe);
    LOAM_TRY(tool_recipe_outputs(tool, job->recipe, &job->outputs));
    job->desc.world = loam_recipe_world(job->recipe);
    job->desc.title = loam_path_name(tool->operands[0]);
    job->desc.progress = tool_progress(tool, "weights", 0, 1);
    LOAM_TRY(check_surface(job));
    loam_shader_files_desc files = {.struct_size = sizeof files,
                                    .shader = &job->desc,
                                    .folder = job->folder,
                                    .format = job->format,
                                    .grid = tool_int(tool, "grid", 0),
                                    .recipe = tool->operands[0],
                                    .arguments = tool_arguments(tool),
                                    .notes = tool_notes(tool)};
    LOAM_TRY(loam_shader_write(job->outputs, &files, tool->error));
    LOAM_TRY(loam_outputs_commit(job->outputs, tool->error));
    LOAM_TRY(tool_report_files(tool, job->folder, LOAM_SHADER_MANIFEST));
    say_code(job);
    if (job->format == LOAM_SHADER_GODOT)
        tool_say(tool, "copy the folder into a Godot project, and give a mesh loam_material.tres");
    else
        tool_say(tool, "its %d texture arrays are listed in %s/" LOAM_SHADER_MANIFEST "%s",
                 (int)json_array_size(json_object_get(tool->json, "textures")), job->folder,
                 job->desc.language == LOAM_LANGUAGE_GODOT
                     ? "; with --format godot, Godot loads them itself"
                     : "");
    return LOAM_OK;
}

static loam_status write_library(shader_job *job) {
    tool_run *tool = job->tool;
    tool_warn_of_other_flags(tool, (const char *[]){"lang", "output", NULL}, "a recipe");
    LOAM_TRY(loam_outputs_create(tool->context, &job->outputs, tool->error));
    json_object_update_new(tool->json, json_pack("{s:i, s:s, s:[]}", "loam_material",
                                                 LOAM_SHADER_MANIFEST_VERSION, "language",
                                                 languages[job->desc.language], "code"));
    const char *name, *text;
    for (int i = 0; (text = loam_shader_library(job->desc.language, i, &name)); i++) {
        loam_path path;
        LOAM_TRY(loam_path_join(job->folder, name, &path, tool->error));
        LOAM_TRY(loam_outputs_add(job->outputs, path.text, text, strlen(text), tool->error));
        json_array_append_new(json_object_get(tool->json, "code"), json_string(name));
    }
    LOAM_TRY(loam_outputs_commit(job->outputs, tool->error));
    say_code(job);
    return LOAM_OK;
}

static loam_status run_shader(tool_run *tool) {
    shader_job job = {.tool = tool, .folder = tool_text(tool, "output", NULL)};
    LOAM_TRY(read_options(&job));
    loam_status status = tool->operand_count > 0 ? write_material(&job) : write_library(&job);
    loam_outputs_destroy(job.outputs);
    loam_recipe_destroy(job.recipe);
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
                "loam shader island.yaml --lang godot --format godot --quality phone -o godot\n"
                "loam shader planet.yaml --lang glsl --weights live --parameters --lean -o live\n"
                "loam shader --lang wgsl -o library\n",
    .operand = "a recipe",
    .most_operands = 1,
    .shared =
        TOOL_OUTPUT | TOOL_SEASON | TOOL_BLEND_FLAGS | TOOL_LAYER_FLAGS | TOOL_SLOPES | TOOL_VOXELS,
    .options = options,
    .run = run_shader,
};
