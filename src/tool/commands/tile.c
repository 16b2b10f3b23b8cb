/* `loam tile`: one material over a larger area, without its repeats showing. */
#include "baking/canvas.h"

#include <math.h>

#define NOTABLE_TILT 2.0f /* degrees */

static const tool_option options[] = {
    CANVAS_OPTION_SIZE,
    CANVAS_OPTION_REPEAT,
    {"seamless", OPTION_SWITCH, .help = "make an output that itself tiles"},
    CANVAS_OPTION_CONVENTION,
    {"only", OPTION_TEXT, "MAP,...",
     .help = "write just these of color, normal, orm, height and preview"},
    {0},
};

static loam_status check_seamless(const canvas_job *job, const loam_material_info *material) {
    const loam_layer_desc *layer = &job->layers[0];
    double across = layer->repeat, down = across * material->height / material->width;
    if (layer->tiling != LOAM_TILING_REPEAT ||
        (fmod(job->width, across) == 0 && fmod(job->height, down) == 0 && layer->rotation == 0))
        return LOAM_OK;
    return tool_fail(job->tool,
                     "plain repeats are seamless only unrotated, at a multiple of %gx%g: change "
                     "--size, or use another --tiling",
                     across, down);
}

static loam_status tile(canvas_job *job) {
    LOAM_TRY(canvas_load(job, NULL));
    loam_material_info material = {.struct_size = sizeof material};
    loam_material_describe(job->materials[0], &material);
    job->seamless = tool_given(job->tool, "seamless");
    if (job->seamless)
        LOAM_TRY(check_seamless(job, &material));
    const loam_layer_desc *layer = &job->layers[0];
    if (layer->rotate && layer->tiling != LOAM_TILING_REPEAT && material.tilt > NOTABLE_TILT)
        tool_note(job->tool,
                  "%s: the normal map has a mean tilt of %.1f degrees, which is levelled so that "
                  "turned tiles do not show under a low sun",
                  layer->name, material.tilt);
    return canvas_write(job);
}

static loam_status run(tool_run *tool) {
    canvas_job job;
    /* One layer has nothing to blend with, and `linear` needs no ranks prepared. */
    loam_status status = canvas_begin(tool, LOAM_METHOD_LINEAR, loam_layer_default().tiling, &job);
    if (status == LOAM_OK)
        status = tile(&job);
    canvas_end(&job);
    return status;
}

const tool_command command_tile = {
    .name = "tile",
    .order = 50,
    .summary = "spread one material over a larger area without visible repeats",
    .usage = "MATERIAL --size WxH [--tiling NAME] [--rotate] [--seed N] -o DIR",
    .about = "One pixel is one texel of the material, and lengths that a recipe has in metres\n"
             "are here in pixels. All maps are tiled alike.\n",
    .examples = "loam tile Grass008 --size 4096x4096 -o meadow\n"
                "loam tile Ground048 --size 2048x2048 --rotate --seed 3 --seamless -o soil_2k\n",
    .operand = "a material",
    .least_operands = 1,
    .most_operands = 1,
    .shared = TOOL_OUTPUT | TOOL_BACKEND | TOOL_FORMAT | TOOL_LOD | TOOL_LAYER_FLAGS,
    .options = options,
    .run = run,
};
