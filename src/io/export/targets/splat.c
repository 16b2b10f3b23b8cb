/* For an engine of one's own: RGBA splat maps, or the best four layers as index and weight maps. */
#include "export/job.h"

static const export_packing packings[] = {{"color", "rgbH", LOAM_CONTENT_COLOR},
                                          {"normal_gl", "xyz", LOAM_CONTENT_NORMAL},
                                          {"orm", "ORM", LOAM_CONTENT_DATA},
                                          {0}};

static loam_status write_tile(export_job *job, const export_tile *tile) {
    const char *extension = loam_format_extension(job->desc.format);
    loam_image heights, layers, weights;
    LOAM_TRY(loam_export_heights(job, tile, &heights));
    export_name name = loam_export_name("heightmap%s.png", tile->suffix);
    LOAM_TRY(loam_export_image(job, name.text, &heights, LOAM_CONTENT_DATA, false));
    if (!job->desc.indexed)
        return loam_export_splat_maps(job, &job->grid, tile, extension);
    LOAM_TRY(loam_export_slots(job, tile, 4, &layers, &weights));
    name = loam_export_name("index%s.%s", tile->suffix, extension);
    LOAM_TRY(loam_export_image(job, name.text, &layers, LOAM_CONTENT_DATA, false));
    name = loam_export_name("weight%s.%s", tile->suffix, extension);
    return loam_export_image(job, name.text, &weights, LOAM_CONTENT_DATA, false);
}

static loam_status explain(export_job *job) {
    loam_export_say(job,
                    "North is the top row, and the outer texels' centres lie on the edges:\n"
                    "uv = (position / extent * (samples - 1) + 0.5) / samples.\n"
                    "heightmap: 16 bits; black is %.7g m and white %.7g m.\n",
                    job->lowest, job->lowest + job->range);
    loam_export_say(job, "%s Weights sum to 255.\n",
                    job->desc.indexed
                        ? "index, weight: each channel names a layer, and weighs it. Do not filter "
                          "index."
                        : "splat: one layer to a channel.");
    loam_export_say(job, "Read these as linear data, with alpha not multiplied in.\n"
                         "textures: color is sRGB with height in alpha, normal_gl is OpenGL, and "
                         "orm is\nocclusion, roughness and metalness.\n\n");
    for (int i = 0; i < job->layer_count; i++) {
        if (job->desc.indexed)
            loam_export_say(job, "  index %-3d", i);
        else
            loam_export_say(job, "  splat_%d %c", i / 4, "RGBA"[i % 4]);
        loam_export_say(job, "  %6.4g m a texture  %s\n", loam_export_repeat(job, i),
                        loam_recipe_layer_name(job->desc.recipe, i));
    }
    return LOAM_OK;
}

const export_target loam_export_splat = {
    .name = "splat",
    .formats = EXPORT_FORMAT(PNG) | EXPORT_FORMAT(TIFF) | EXPORT_FORMAT(DDS) | EXPORT_FORMAT(KTX2),
    .packings = packings,
    .write_tile = write_tile,
    .explain = explain,
};
