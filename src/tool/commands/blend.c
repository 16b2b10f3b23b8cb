/* `loam blend`: materials under masks, splat maps or constant weights. */
#include "baking/pair.h"
#include "inputs.h"

#include <loam/io/splat.h>

#include <math.h>

static const char *const channels[] = {"r", "g", "b", "a", NULL};
static const char *const alphas[] = {"auto", "weight", "ignore", NULL};

static const tool_option options[] = {
    {"mask", OPTION_LIST, "FILE...",
     .help = "one for each material after the first, laid over those before; white shows it"},
    {"splat", OPTION_LIST, "FILE...", .help = "maps whose channels weigh the materials in order"},
    {"weights", OPTION_NUMBERS, "W,W,...", "one for each material, the same everywhere",
     .most = 1e30, .percentages = true},
    {"channel", OPTION_CHOICE,
     .help = "of the masks; the first if not given, unless only alpha varies", .choices = channels},
    {"splat-alpha", OPTION_CHOICE, .help = "whether a splat map's alpha is a weight",
     .choices = alphas},
    CANVAS_OPTION_SIZE,
    CANVAS_OPTION_REPEAT,
    CANVAS_OPTION_CONVENTION,
    MAPS_OPTION_SHARES,
    MAPS_OPTION_ONLY,
    {0},
};

/* The pixels that weigh the layers. */
typedef struct painting {
    loam_condition *conditions; /* one for each layer */
    loam_splat *splat;          /* owns their masks; if NULL, they do */
} painting;

static loam_status check_counts(tool_run *tool) {
    const char *const *files;
    const double *weights;
    int count = tool->operand_count, mask_count = tool_list(tool, "mask", &files);
    int weight_count = tool_numbers(tool, "weights", &weights);
    int ways = (mask_count > 0) + (weight_count > 0) + tool_given(tool, "splat");
    if (ways == 0)
        return tool_usage(
            tool, "say where each material lies, with one of --mask, --splat and --weights");
    if (ways > 1)
        return tool_usage(tool, "give just one of --mask, --splat and --weights");
    if (mask_count > 0 && mask_count != count - 1)
        return tool_usage(tool,
                          "%d materials need %d mask%s, one for each after the first, but %d given",
                          count, count - 1, count == 2 ? "" : "s", mask_count);
    if (weight_count > 0 && weight_count != count)
        return tool_usage(tool, "%d materials need %d weights, but %d given; decimals take a point",
                          count, count, weight_count);
    return LOAM_OK;
}

static void use_weights(canvas_job *job) {
    const double *weights;
    double most = 0;
    tool_numbers(job->tool, "weights", &weights);
    for (int i = 0; i < job->count; i++)
        most = fmax(most, weights[i]);
    if (most == 0)
        tool_note(job->tool, "every weight is 0, so the first material shows");
    for (int i = 0; i < job->count; i++)
        job->layers[i].amount *= most > 0 ? (float)(weights[i] / most) : 0;
    job->stacking = LOAM_STACKING_SPLAT;
}

static loam_channel *add_mask(canvas_job *job, painting *paint, int layer) {
    loam_condition *condition = &paint->conditions[layer];
    *condition = loam_condition_default();
    condition->field = LOAM_FIELD_MASK;
    job->layers[layer].conditions = condition;
    job->layers[layer].condition_count = 1;
    return &condition->mask;
}

static char mask_channel(const tool_run *tool) {
    return tool_given(tool, "channel") ? channels[tool_int(tool, "channel", 0)][0] : '\0';
}

static loam_status use_masks(canvas_job *job, painting *paint) {
    tool_run *tool = job->tool;
    const char *const *paths;
    loam_notes notes = tool_notes(tool);
    for (int i = 0, count = tool_list(tool, "mask", &paths); i < count; i++) {
        LOAM_TRY(loam_mask_read(tool->context, paths[i], mask_channel(tool), &notes,
                                add_mask(job, paint, i + 1), tool->error));
        LOAM_TRY(loam_outputs_protect(job->outputs, paths[i], tool->error));
    }
    return LOAM_OK;
}

static loam_status use_splat(canvas_job *job, painting *paint) {
    tool_run *tool = job->tool;
    loam_splat_desc desc = {.struct_size = sizeof desc,
                            .alpha = (loam_splat_alpha)tool_int(tool, "splat-alpha", 0),
                            .notes = tool_notes(tool)};
    desc.path_count = tool_list(tool, "splat", &desc.paths);
    LOAM_TRY(loam_splat_read(tool->context, &desc, &paint->splat, tool->error));
    for (int i = 0; i < desc.path_count; i++)
        LOAM_TRY(loam_outputs_protect(job->outputs, desc.paths[i], tool->error));
    int count;
    const loam_channel *weights = loam_splat_channels(paint->splat, &count);
    if (count < job->count)
        return tool_fail(
            tool, "%s: the splat maps have %d weight%s for %d materials: %s", desc.paths[0], count,
            count == 1 ? "" : "s", job->count,
            count == desc.path_count && count == job->count - 1
                ? "grey images that lay one material over another are a --mask"
                : "add a map, or if an alpha channel is a weight, --splat-alpha weight");
    if (count > job->count)
        tool_note(tool, "the splat maps have %d weights; only the first %d have a material", count,
                  job->count);
    for (int i = 0; i < job->count; i++)
        *add_mask(job, paint, i) = weights[i];
    job->stacking = LOAM_STACKING_SPLAT;
    json_object_set_new(tool->json, "empty_texels",
                        json_integer((json_int_t)loam_splat_empty_texels(paint->splat)));
    return LOAM_OK;
}

static loam_status blend(canvas_job *job, painting *paint) {
    bool done;
    LOAM_TRY(pair_try(job, mask_channel(job->tool), &done));
    if (done)
        return LOAM_OK;
    if (tool_given(job->tool, "weights"))
        use_weights(job);
    else
        LOAM_TRY(tool_given(job->tool, "mask") ? use_masks(job, paint) : use_splat(job, paint));
    const loam_image *mask = &paint->conditions[1].mask.image;
    LOAM_TRY(canvas_load(job, mask->pixels ? mask : NULL));
    return canvas_write(job);
}

static loam_status run(tool_run *tool) {
    LOAM_TRY(check_counts(tool));
    painting paint = {tool_allocate(tool, (size_t)tool->operand_count, sizeof *paint.conditions),
                      NULL};
    canvas_job job;
    loam_status status = canvas_begin(tool, loam_blend_default().method, LOAM_TILING_REPEAT, &job);
    if (status == LOAM_OK)
        status = blend(&job, &paint);
    canvas_end(&job);
    for (int i = 0; i < tool->operand_count && !paint.splat; i++)
        loam_image_release(tool->context, &paint.conditions[i].mask.image);
    loam_splat_destroy(paint.splat);
    return status;
}

const tool_command command_blend = {
    .name = "blend",
    .order = 40,
    .summary = "blend materials under masks, splat maps or constant weights",
    .usage = "MATERIAL MATERIAL... (--mask FILE... | --splat FILE... | --weights W,W,...) -o DIR",
    .about = "A MATERIAL is a folder as downloaded, one image (colour, with height in its alpha\n"
             "if that varies), or a quoted '#rrggbb'. One pixel is one texel of the largest\n"
             "material, and lengths that a recipe has in metres are here in pixels. Masks are\n"
             "stretched over the output. Materials repeat plainly unless --tiling is given.\n",
    .examples = "loam blend rock_wall_10 Snow008A --mask ramp.png -o snowy\n"
                "loam blend grass cobbles --mask path.png --firmness 0,1 --feather 40 -o path\n"
                "loam blend soil grass rock --splat splat.png --size 4096 -o ground\n"
                "loam blend left.jpg right.jpg --mask seam.png --method laplacian -o joined\n",
    .operand = "two or more materials, listed before --mask or --splat",
    .least_operands = 2,
    .most_operands = LOAM_MAX_LAYERS,
    .shared =
        TOOL_OUTPUT | TOOL_BACKEND | TOOL_FORMAT | TOOL_LOD | TOOL_BLEND_FLAGS | TOOL_LAYER_FLAGS,
    .options = options,
    .run = run,
};
