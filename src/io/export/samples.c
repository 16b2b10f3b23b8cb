/* A tile's heights and weights. */
#include "export/job.h"

#include <math.h>
#include <string.h>

#define BAND_ROWS 64

loam_status loam_export_altitudes(export_job *job, const export_tile *tile, loam_image *metres) {
    loam_bake_desc bake = loam_export_bake(job, &job->grid, tile);
    LOAM_TRY(loam_export_scratch(job, bake.rect.width, bake.rect.height, 1, LOAM_F32, metres));
    bake.altitude = *metres;
    return loam_world_bake(job->world, &bake, job->error);
}

loam_status loam_export_heights(export_job *job, const export_tile *tile, loam_image *heights) {
    loam_image metres;
    LOAM_TRY(loam_export_altitudes(job, tile, &metres));
    LOAM_TRY(loam_export_scratch(job, metres.width, metres.height, 1, LOAM_U16, heights));
    const float *from = metres.pixels;
    uint16_t *to = heights->pixels;
    for (size_t i = 0; i < (size_t)metres.width * (size_t)metres.height; i++) {
        /* Between the heightmap's samples, a peak can overshoot the range a little. */
        double unit = (from[i] - job->lowest) / job->range;
        to[i] = (uint16_t)lround(LOAM_CLAMP(unit, 0, 1) * UINT16_MAX);
    }
    return LOAM_OK;
}

/* Rounds down, and gives what is missing to the largest remainders. */
void loam_export_quantise(const uint16_t *values, int count, uint8_t *bytes) {
    uint32_t total = 0, remainders[LOAM_MAX_LAYERS];
    for (int k = 0; k < count; k++)
        total += values[k];
    total = LOAM_MAX(total, 1);
    int missing = UINT8_MAX;
    for (int k = 0; k < count; k++) {
        uint32_t scaled = values[k] * (uint32_t)UINT8_MAX;
        bytes[k] = (uint8_t)(scaled / total);
        remainders[k] = scaled % total;
        missing -= bytes[k];
    }
    for (; missing > 0; missing--) {
        int best = 0;
        for (int k = 1; k < count; k++)
            best = remainders[k] > remainders[best] ? k : best;
        bytes[best]++;
        remainders[best] = 0;
    }
}

typedef struct weight_band {
    loam_image planes[LOAM_MAX_LAYERS];
    int layer_count;
    loam_image rows; /* of the result */
} weight_band;

static void quantise_row(void *data, int y) {
    const weight_band *band = data;
    uint8_t *to = io_row(&band->rows, y);
    uint16_t values[LOAM_MAX_LAYERS];
    for (int x = 0; x < band->planes[0].width; x++, to += band->layer_count) {
        for (int k = 0; k < band->layer_count; k++)
            values[k] = ((const uint16_t *)io_row(&band->planes[k], y))[x];
        loam_export_quantise(values, band->layer_count, to);
    }
}

loam_status loam_export_weights(export_job *job, const export_grid *grid, const export_tile *tile,
                                loam_image *weights) {
    int width = grid->side[0], height = grid->side[1], count = job->layer_count;
    loam_image store;
    LOAM_TRY(loam_export_scratch(job, width, BAND_ROWS * count, 1, LOAM_U16, &store));
    /* Taken by its samples, as one row of all the layers' bytes may be longer than any image's. */
    LOAM_TRY(loam_export_scratch(job, width, height * count, 1, LOAM_U8, weights));
    weights->height = height;
    weights->stride = (ptrdiff_t)width * count;

    weight_band band = {.layer_count = count};
    loam_bake_desc bake = loam_export_bake(job, grid, tile);
    bake.weights = band.planes;
    for (int y = 0; y < height; y += BAND_ROWS, bake.rect.y += BAND_ROWS) {
        LOAM_TRY(loam_export_step(job, 0.8 * y / height));
        bake.rect.height = LOAM_MIN(BAND_ROWS, height - y);
        for (int k = 0; k < count; k++)
            band.planes[k] = io_rows(&store, k * BAND_ROWS, bake.rect.height);
        LOAM_TRY(loam_world_bake(job->world, &bake, job->error));
        band.rows = io_rows(weights, y, bake.rect.height);
        loam_context_run(job->context, bake.rect.height, quantise_row, &band);
    }
    return LOAM_OK;
}

void loam_export_take_layers(const export_job *job, const loam_image *weights, int first,
                             const loam_image *image) {
    const uint8_t *from = weights->pixels;
    uint8_t *to = image->pixels;
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++) {
        for (int k = first; k < first + image->channels; k++)
            *to++ = k < job->layer_count ? from[k] : 0;
        from += job->layer_count;
    }
}

loam_status loam_export_splat_maps(export_job *job, const export_grid *grid,
                                   const export_tile *tile, const char *extension) {
    loam_image weights, map;
    LOAM_TRY(loam_export_weights(job, grid, tile, &weights));
    LOAM_TRY(loam_export_scratch(job, weights.width, weights.height, 4, LOAM_U8, &map));
    for (int first = 0; first < job->layer_count; first += 4) {
        loam_export_take_layers(job, &weights, first, &map);
        export_name name = loam_export_name("splat_%d%s.%s", first / 4, tile->suffix, extension);
        LOAM_TRY(loam_export_image(job, name.text, &map, LOAM_CONTENT_DATA, false));
    }
    return LOAM_OK;
}

loam_status loam_export_masks(export_job *job, loam_bake_desc where, const char *suffix) {
    const loam_recipe *recipe = job->desc.recipe;
    loam_image image = {0};
    const char *name;
    for (int i = 0; (name = loam_recipe_mask_name(recipe, i)); i++) {
        if (i == 0)
            LOAM_TRY(
                loam_export_scratch(job, where.rect.width, where.rect.height, 1, LOAM_U16, &image));
        LOAM_TRY(loam_recipe_bake_mask(recipe, i, &where, &image, job->error));
        LOAM_TRY(loam_export_image(job, loam_export_name("mask_%s%s.png", name, suffix).text,
                                   &image, LOAM_CONTENT_DATA, false));
    }
    return LOAM_OK;
}
