/* Unreal Engine's Landscape. X is east and Y south, in centimetres. */
#include "export/job.h"

#include <math.h>

#define MOST_COMPONENTS 32 /* each way */
#define MOST_USUAL_SIDE 8129

static const export_packing packings[] = {{"color", "rgb", LOAM_CONTENT_COLOR},
                                          {"normal_dx", "xYz", LOAM_CONTENT_NORMAL},
                                          {"orm", "ORM", LOAM_CONTENT_DATA},
                                          {"height", "H", LOAM_CONTENT_DATA},
                                          {0}};

/* A component has `sections` x `sections` sections of `quads` x `quads`. */
typedef struct component {
    int quads, sections;
} component;

/* A landscape is a whole number of components. Returns zeros if none makes `cells`. */
static component find_component(int cells) {
    static const component usual_first[] = {{63, 1},  {63, 2},  {127, 1}, {127, 2},
                                            {255, 1}, {255, 2}, {31, 1},  {31, 2},
                                            {15, 1},  {15, 2},  {7, 1},   {7, 2}};
    for (int i = 0; i < LOAM_COUNT(usual_first); i++) {
        int quads = usual_first[i].quads * usual_first[i].sections;
        if (cells % quads == 0 && cells / quads <= MOST_COMPONENTS)
            return usual_first[i];
    }
    return (component){0};
}

/* A heightmap of 1025 samples is better off with 1009 than with four times as many. */
static int usual_side(int wanted) {
    static const int sides[] = {127, 253, 505, 1009, 2017, 4033};
    for (int i = 0; i < LOAM_COUNT(sides); i++)
        if (sides[i] >= 0.97 * wanted)
            return sides[i];
    return MOST_USUAL_SIDE;
}

static loam_status fit(export_job *job) {
    int *side = job->grid.side, axis = job->long_axis;
    if (!job->desc.size && !job->desc.tile)
        side[axis] = usual_side(side[axis]);
    component part = find_component(side[axis] - 1);
    int quads = part.quads * part.sections;
    const double *extent = job->desc.region + 2;
    if (!quads)
        loam_io_note(&job->desc.notes, LOAM_NOTE_WARNING, "export-unreal-size",
                     "%s: no whole number of Unreal's components makes %d samples, so it will pad "
                     "or resample them: give a size or a tile of %d",
                     job->title, side[axis], usual_side(side[axis]));
    else if (!job->desc.tile)
        side[!axis] =
            quads * (int)fmax(round((side[axis] - 1) * extent[!axis] / extent[axis] / quads), 1) +
            1;
    return LOAM_OK;
}

static loam_status write_tile(export_job *job, const export_tile *tile) {
    loam_image heights, weights, grey;
    LOAM_TRY(loam_export_heights(job, tile, &heights));
    export_name name = loam_export_name("heightmap%s.png", tile->suffix);
    LOAM_TRY(loam_export_image(job, name.text, &heights, LOAM_CONTENT_DATA, false));
    LOAM_TRY(loam_export_weights(job, &job->grid, tile, &weights));
    LOAM_TRY(loam_export_scratch(job, weights.width, weights.height, 1, LOAM_U8, &grey));
    for (int i = 0; i < job->layer_count; i++) {
        loam_export_take_layers(job, &weights, i, &grey);
        name = loam_export_name("weight_%s%s.png", loam_recipe_layer_name(job->desc.recipe, i),
                                tile->suffix);
        LOAM_TRY(loam_export_image(job, name.text, &grey, LOAM_CONTENT_DATA, false));
    }
    return LOAM_OK;
}

static loam_status explain(export_job *job) {
    const export_grid *grid = &job->grid;
    /* At a Z scale of 1, the 16 bits span 512 cm about the actor. */
    double scale[3] = {100 * loam_export_spacing(job, grid, 0),
                       100 * loam_export_spacing(job, grid, 1), 100 * job->range / 512};
    double middle = 100 * (job->lowest + job->range / 2);
    loam_export_say(
        job, "1. Import the textures, with sRGB off for orm and height. Make a material "
             "with a\n   Landscape Layer Blend of these layers. Divide the world "
             "position's X and Y by\n   the number for each layer's UVs. Set every Texture "
             "Sample's Sampler Source to\n   Shared: Wrap, or five layers pass Direct3D's 16 "
             "samplers.\n");
    for (int i = 0; i < job->layer_count; i++)
        loam_export_say(job, "     %-7.5g %s\n", 100 * loam_export_repeat(job, i),
                        loam_recipe_layer_name(job->desc.recipe, i));
    loam_export_say(job,
                    "2. In Landscape mode, choose Import from File, the heightmap and that "
                    "material:\n     Flip Y Axis off\n     Scale       X %.8g  Y %.8g  Z %.8g\n",
                    scale[0], scale[1], scale[2]);
    /* The location is that of the middle sample, or of the one before the middle. */
    const int half[2] = {(grid->side[0] - 1) / 2, (grid->side[1] - 1) / 2};
    double centre[2] = {half[0] * scale[0], half[1] * scale[1]};
    if (job->desc.tile)
        loam_export_say(job, "     Location    X %.9g + %.9g * <X>  Y %.9g + %.9g * <Y>  Z %.8g\n",
                        centre[0], 100 * loam_export_tile_extent(job, 0), centre[1],
                        100 * loam_export_tile_extent(job, 1), middle);
    else
        loam_export_say(job, "     Location    X %.9g  Y %.9g  Z %.8g\n", centre[0], centre[1],
                        middle);
    loam_export_say(job,
                    "   That is the Landscape's centre, and puts the north-west corner at X 0, "
                    "Y 0.\n");
    if (job->desc.tile)
        loam_export_say(job, "   If it offers to use the tiled image path, answer No: each tile is "
                             "one Landscape.\n");
    component part = find_component(grid->side[job->long_axis] - 1);
    int quads = part.quads * part.sections;
    if (quads)
        loam_export_say(job,
                        "     Section Size %dx%d, Sections Per Component %dx%d, Number of "
                        "Components %d x %d\n",
                        part.quads, part.quads, part.sections, part.sections,
                        (grid->side[0] - 1) / quads, (grid->side[1] - 1) / quads);
    loam_export_say(job, "3. Under Layers, give each a weight-blended Layer Info and its weight "
                         "file. Import.\n");
    loam_export_record(job, job->manifest,
                       json_pack("{s:[f,f,f], s:f, s:[f,f,f]}", "scale", scale[0], scale[1],
                                 scale[2], "location_z", middle, "location", centre[0], centre[1],
                                 middle));
    return LOAM_OK;
}

const export_target loam_export_unreal = {
    .name = "unreal",
    .formats = EXPORT_FORMAT(PNG),
    .packings = packings,
    .fit = fit,
    .write_tile = write_tile,
    .explain = explain,
};
