/* Terrain3D for Godot 4. X is east and Z south. */
#include "export/job.h"

#include <math.h>
#include <string.h>

#define MOST_LAYERS 32
#define LEAST_SPACING 0.25
#define MOST_SPACING 100.0
#define MOST_UV_SCALE 2.0

/* Where the fields of a control word start. */
enum {
    BASE_BIT = 27,
    OVERLAY_BIT = 22,
    BLEND_BIT = 14,
    HOLE_BIT = 2
};

static const export_packing packings[] = {
    {"alb_ht", "rgbH", LOAM_CONTENT_COLOR}, {"nrm_rgh", "xyzR", LOAM_CONTENT_NORMAL}, {0}};

static int region_size(const export_job *job) {
    int size = 64;
    while (size < 2048 && 8 * size <= job->grid.side[job->long_axis])
        size *= 2;
    return size;
}

/* Whole regions. The rest would otherwise become a plain at altitude 0. */
static int map_size(const export_job *job, int axis) {
    int region = region_size(job);
    return (job->grid.side[axis] + region - 1) / region * region;
}

/* A heightmap of 2^n + 1 samples would need a row of regions for its last row alone. */
static void drop_lone_rows(export_job *job, double spacing) {
    int region = region_size(job);
    for (int axis = 0; axis < 2; axis++) {
        if (job->grid.side[axis] % region != 1)
            continue;
        job->grid.side[axis]--;
        job->desc.region[2 + axis] -= spacing;
        loam_io_note(&job->desc.notes, LOAM_NOTE_GUESS, "export-lone-row",
                     "%s: left out the last %.4g m to the %s, so that the samples fill Terrain3D's "
                     "regions; a size of %d keeps all the ground",
                     job->title, spacing, axis ? "south" : "east",
                     (job->grid.side[job->long_axis] + region / 2) / region * region);
    }
}

static loam_status fit(export_job *job) {
    if (job->desc.tile)
        return loam_invalid(job->error, "Terrain3D cuts its own regions: leave out the tile");
    /* Its loader has no case for VK_FORMAT_R8G8B8A8_UNORM, which the normals would be. */
    if (job->desc.format == LOAM_FORMAT_KTX2 && !job->desc.compress)
        return loam_invalid(job->error,
                            "Godot cannot load normal maps from uncompressed KTX2 files: "
                            "compress them, or use DDS");
    if (job->layer_count > MOST_LAYERS)
        return loam_fail(job->error, LOAM_ERROR_LIMIT,
                         "the recipe has %d layers, and Terrain3D holds %d", job->layer_count,
                         MOST_LAYERS);
    double spacing = loam_export_square_cells(job, LEAST_SPACING, MOST_SPACING);
    drop_lone_rows(job, spacing);
    if (spacing < LEAST_SPACING || spacing > MOST_SPACING)
        loam_io_note(&job->desc.notes, LOAM_NOTE_WARNING, "export-spacing",
                     "%s: samples are %.4g m apart, and Terrain3D keeps to %g to %g m: give "
                     "another size, or the terrain will have the wrong width",
                     job->title, spacing, LEAST_SPACING, MOST_SPACING);
    return loam_export_leave_out_over(job);
}

static loam_status write_map(export_job *job, const char *name, const loam_image *map) {
    LOAM_TRY(loam_export_raw(job, loam_export_name("%s.raw", name).text, map));
    return loam_export_image(job, loam_export_name("%s.exr", name).text, map, LOAM_CONTENT_DATA,
                             false);
}

static loam_status write_tile(export_job *job, const export_tile *tile) {
    loam_image metres, layers, weights, height, control;
    LOAM_TRY(loam_export_altitudes(job, tile, &metres));
    LOAM_TRY(loam_export_slots(job, tile, 2, &layers, &weights));
    LOAM_TRY(loam_export_scratch(job, map_size(job, 0), map_size(job, 1), 1, LOAM_F32, &height));
    LOAM_TRY(loam_export_scratch(job, height.width, height.height, 1, LOAM_F32, &control));
    for (int y = 0; y < height.height; y++) {
        int row = LOAM_MIN(y, metres.height - 1);
        for (int x = 0; x < height.width; x++) {
            ptrdiff_t column = LOAM_MIN(x, metres.width - 1);
            const uint8_t *pair = (const uint8_t *)io_row(&layers, row) + 2 * column;
            uint32_t blend = ((const uint8_t *)io_row(&weights, row))[2 * column + 1];
            uint32_t base = (uint32_t)LOAM_MAX(job->painted_index[pair[0]], 0);
            uint32_t overlay = (uint32_t)LOAM_MAX(job->painted_index[pair[1]], 0);
            /* Terrain3D's shader divides by zero if a layer lies wholly over itself. */
            blend = base == overlay ? 0 : blend;
            uint32_t word = base << BASE_BIT | overlay << OVERLAY_BIT | blend << BLEND_BIT |
                            (uint32_t)(row != y || column != x) << HOLE_BIT;
            memcpy((float *)io_row(&control, y) + x, &word, sizeof word);
            ((float *)io_row(&height, y))[x] = ((const float *)io_row(&metres, row))[column];
        }
    }
    LOAM_TRY(write_map(job, "height", &height));
    return write_map(job, "control", &control);
}

/* Terrain3D's shader halves the world position before it applies a texture's scale. */
static double uv_scale(export_job *job, int layer) {
    double scale = 2 / loam_export_repeat(job, layer);
    if (scale > MOST_UV_SCALE)
        loam_io_note(&job->desc.notes, LOAM_NOTE_WARNING, "export-repeat",
                     "%s: Terrain3D repeats a texture at most once a metre, so '%s' will look "
                     "larger there; raise its `repeat`",
                     job->title, loam_recipe_layer_name(job->desc.recipe, layer));
    return fmin(scale, MOST_UV_SCALE);
}

static loam_status write_material(export_job *job, loam_shader_desc settings) {
    if (settings.weights != LOAM_WEIGHTS_RULES && settings.weights != LOAM_WEIGHTS_GIVEN)
        return loam_invalid(job->error, "Terrain3D's control map holds the weights: to keep a "
                                        "layer's rule live, give it `over: true`");
    settings.weights = LOAM_WEIGHTS_GIVEN;
    settings.rules_given = true;
    loam_status status = loam_export_material(
        job, settings, (shader_package){.include = "terrain3d/loam_terrain3d.gdshaderinc"});
    if (status != LOAM_ERROR_LIMIT)
        return status;
    loam_io_note(&job->desc.notes, LOAM_NOTE_WARNING, "export-no-material",
                 "%s: the terrain keeps Terrain3D's own shader: %s", job->title,
                 job->error ? job->error->message : "");
    return LOAM_OK;
}

static loam_status explain(export_job *job) {
    loam_export_say(job, "1. Copy this folder into a Godot 4 project that has the Terrain3D "
                         "add-on.\n");
    if (job->desc.format == LOAM_FORMAT_PNG)
        loam_export_say(job, "   For its own shader, reimport the PNGs with Mode VRAM Compressed, "
                             "High Quality\n   on, Normal Map Disabled, Mipmaps on and Fix Alpha "
                             "Border off.\n");
    loam_export_say(job,
                    "2. Add a Terrain3D node, give it an empty Data Directory, and select it.\n"
                    "3. Open import_terrain.gd, choose File > Run, and save the scene. It sets:\n"
                    "     Region Size %d, Vertex Spacing %.8g\n"
                    "     height and control: %d x %d at (0, 0), offset 0, scale 1\n",
                    region_size(job), loam_export_spacing(job, &job->grid, 0), map_size(job, 0),
                    map_size(job, 1));
    for (int i = 0; i < job->layer_count; i++) {
        double scale = uv_scale(job, i);
        const char *name = loam_recipe_layer_name(job->desc.recipe, i);
        int id = job->painted_index[i];
        if (id < 0)
            loam_export_say(job, "     laid on top by its rule:     %s\n", name);
        else
            loam_export_say(job, "     texture %-2d  UV Scale %-7.4g %s\n", id, scale, name);
        loam_export_record(job, loam_export_layer_record(job, i),
                           json_pack("{s:f, s:i}", "uv_scale", scale, "id", id));
    }
    loam_export_say(job, "     a Shader Override with Loam's material, whose parameters are under "
                         "Material\n");
    loam_export_record(job, job->manifest,
                       json_pack("{s:i, s:[i,i]}", "region_size", region_size(job), "map_size",
                                 map_size(job, 0), map_size(job, 1)));
    return loam_export_shipped(job, "terrain3d/import_terrain.gd");
}

const export_target loam_export_terrain3d = {
    .name = "terrain3d",
    .formats = EXPORT_FORMAT(PNG) | EXPORT_FORMAT(DDS) | EXPORT_FORMAT(KTX2),
    .packings = packings,
    .fit = fit,
    .write_tile = write_tile,
    .write_material = write_material,
    .explain = explain,
};
