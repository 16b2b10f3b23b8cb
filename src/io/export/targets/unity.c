/* Unity's Terrain. X is east and Z north. */
#include "export/job.h"

#define LEAST_SIDE 33
#define MOST_SIDE 4097
#define MOST_HDRP_LAYERS 8

static const export_packing packings[] = {{"diffuse", "rgb", LOAM_CONTENT_COLOR},
                                          {"normal_gl", "xyz", LOAM_CONTENT_NORMAL},
                                          {"mask", "MOHS", LOAM_CONTENT_DATA},
                                          {0}};

static loam_status fit(export_job *job) {
    int *side = job->grid.side, wanted = LOAM_MAX(side[0], side[1]), fitting = LEAST_SIDE;
    while (fitting < wanted && fitting < MOST_SIDE)
        fitting = 2 * fitting - 1;
    if (fitting != wanted && (job->desc.size || job->desc.tile))
        return loam_invalid(
            job->error,
            "a Unity terrain has 2^n + 1 samples a side, from %d to %d, not %d: give "
            "a size or a tile of %d",
            LEAST_SIDE, MOST_SIDE, wanted, fitting);
    side[0] = side[1] = fitting;
    if (job->layer_count > MOST_HDRP_LAYERS)
        loam_io_note(&job->desc.notes, LOAM_NOTE_WARNING, "export-hdrp-layers",
                     "%s: HDRP's terrain shader draws only the first %d of these %d layers: use "
                     "URP, or `loam shader --weights given`",
                     job->title, MOST_HDRP_LAYERS, job->layer_count);
    return LOAM_OK;
}

static loam_status write_tile(export_job *job, const export_tile *tile) {
    loam_image heights;
    LOAM_TRY(loam_export_heights(job, tile, &heights));
    /* A raw file's first row lies at Z = 0. An image's last row does, so those stay north up. */
    loam_image south_first = io_rows(&heights, heights.height - 1, heights.height);
    south_first.stride = -io_stride(&heights);
    LOAM_TRY(
        loam_export_raw(job, loam_export_name("heightmap%s.raw", tile->suffix).text, &south_first));
    /* Control textures have 2^n texels, and the outer ones' centres lie on the edges too. */
    export_grid control = job->grid;
    control.side[0] = control.side[1] = control.side[0] - 1;
    return loam_export_splat_maps(job, &control, tile, loam_format_extension(job->desc.format));
}

static loam_status explain(export_job *job) {
    double width = loam_export_tile_extent(job, 0), length = loam_export_tile_extent(job, 1);
    int side = job->grid.side[0];
    loam_export_say(job,
                    "1. Make a Terrain. In Terrain Settings, choose Import Raw and the heightmap:\n"
                    "     Depth 16 bit, Resolution %d, Byte Order Windows, Flip Vertically off\n"
                    "     Terrain Size  X %.8g  Y %.8g  Z %.8g\n",
                    side, width, job->range, length);
    if (job->desc.tile)
        loam_export_say(job, "     Position      X %.8g * <X>  Y %.8g  Z %.8g * (%d - <Y>)\n",
                        width, job->lowest, length, job->grid.tiles[1] - 1);
    else
        loam_export_say(job, "     Position      X 0  Y %.8g  Z 0\n", job->lowest);
    loam_export_say(
        job, "2. Add a Terrain Layer for each of these, in order, from its textures. Import\n"
             "   normal_gl as a Normal map, and mask with sRGB off.\n");
    for (int i = 0; i < job->layer_count; i++)
        loam_export_say(job, "     Size %-6.4g %s\n", loam_export_repeat(job, i),
                        loam_recipe_layer_name(job->desc.recipe, i));
    loam_export_say(job,
                    "3. Import the splat maps with sRGB off, Alpha Is Transparency off, Read/Write "
                    "on,\n   Compression None and a Max Size of at least %d. Set the terrain's "
                    "Control Texture\n   Resolution to that, and apply them in order with the "
                    "Terrain Tools package:\n   Terrain Toolbox, Terrain Utilities, Terrain "
                    "Splatmaps.\n",
                    side - 1);
    loam_export_record(job, job->manifest,
                       json_pack("{s:[f,f,f], s:i}", "terrain_size", width, job->range, length,
                                 "control_resolution", side - 1));
    return LOAM_OK;
}

const export_target loam_export_unity = {
    .name = "unity",
    .formats = EXPORT_FORMAT(PNG) | EXPORT_FORMAT(TIFF),
    .packings = packings,
    .fit = fit,
    .write_tile = write_tile,
    .explain = explain,
};
