/* From a modelled swatch to the maps that a scan of it would give. */
#include "swatch.h"

#include <loam/internal/srgb.h>

#include <string.h>

#define HORIZON_DIRECTIONS 8
#define HORIZON_STEPS 6
#define RUN 128 /* texels; divides every size */

typedef struct scan {
    const swatch *ground;
    const material_kind *kind;
    const float *heights;
    float lowest, highest;
    loam_image *maps;
} scan;

static uint8_t to_byte(float value) {
    return (uint8_t)lrintf(saturate(value) * 255.0f);
}

static float height_at(const scan *job, int x, int y) {
    return job->heights[swatch_index(job->ground, x, y)];
}

static void read_run(const scan *job, int x, int y, float heights[RUN]) {
    const float *row = &job->heights[swatch_index(job->ground, 0, y)];
    size_t first = swatch_index(job->ground, x, 0);
    size_t to_edge = (size_t)job->ground->size - first;
    size_t count = to_edge < RUN ? to_edge : RUN;
    memcpy(heights, row + first, count * sizeof(float));
    memcpy(heights + count, row, (RUN - count) * sizeof(float));
}

static void scan_normal(const scan *job, int x, int y, uint8_t *out) {
    float scale = job->kind->bump * 0.5f * (float)job->ground->size / job->ground->width;
    float east = (height_at(job, x - 1, y) - height_at(job, x + 1, y)) * scale;
    float north = (height_at(job, x, y + 1) - height_at(job, x, y - 1)) * scale;
    /* Where one thing overhangs another the slope has no limit; keep it under 63 degrees. */
    float limit = 1.0f / sqrtf(1.0f + 0.25f * (east * east + north * north));
    east *= limit;
    north *= limit;
    float half = 0.5f / sqrtf(east * east + north * north + 1.0f);
    out[0] = to_byte(0.5f + east * half);
    out[1] = to_byte(0.5f + north * half);
    out[2] = to_byte(0.5f + half);
}

/* The cosine-weighted part of the sky that the horizon leaves open, for a run of texels. */
static void scan_sky(const scan *job, int x, int y, uint8_t *out) {
    static const int ways[HORIZON_DIRECTIONS][2] = {{2, 1},   {1, 2},   {-1, 2}, {-2, 1},
                                                    {-2, -1}, {-1, -2}, {1, -2}, {2, -1}};
    static const int steps[HORIZON_STEPS] = {1, 2, 4, 7, 12, 20};
    float scale = job->kind->shade * (float)job->ground->size / (job->ground->width * sqrtf(5.0f));
    const float *here = &job->heights[swatch_index(job->ground, x, y)];
    float open[RUN] = {0};
    for (int way = 0; way < HORIZON_DIRECTIONS; way++) {
        float steepest[RUN] = {0};
        for (int n = 0; n < HORIZON_STEPS; n++) {
            float there[RUN];
            read_run(job, x + ways[way][0] * steps[n], y + ways[way][1] * steps[n], there);
            for (int i = 0; i < RUN; i++)
                steepest[i] =
                    greater(steepest[i], (there[i] - here[i]) * (scale / (float)steps[n]));
        }
        for (int i = 0; i < RUN; i++)
            open[i] += 1.0f / (1.0f + steepest[i] * steepest[i]);
    }
    for (int i = 0; i < RUN; i++)
        out[i] = to_byte(open[i] / HORIZON_DIRECTIONS);
}

static void scan_row(void *data, int y) {
    const scan *job = data;
    for (int x = 0; x < job->ground->size; x++) {
        size_t i = swatch_index(job->ground, x, y);
        const texel *in = &job->ground->texels[i];
        uint8_t *color = (uint8_t *)job->maps[MAP_COLOR].pixels + 3 * i;
        color[0] = to_byte(loam_linear_to_srgb(in->color.r));
        color[1] = to_byte(loam_linear_to_srgb(in->color.g));
        color[2] = to_byte(loam_linear_to_srgb(in->color.b));
        scan_normal(job, x, y, (uint8_t *)job->maps[MAP_NORMAL].pixels + 3 * i);
        ((uint8_t *)job->maps[MAP_ROUGHNESS].pixels)[i] = to_byte(in->roughness);
        if (x % RUN == 0)
            scan_sky(job, x, y, (uint8_t *)job->maps[MAP_OCCLUSION].pixels + i);
        float height = (in->height - job->lowest) / (job->highest - job->lowest);
        ((uint16_t *)job->maps[MAP_HEIGHT].pixels)[i] = (uint16_t)lrintf(height * 65535.0f);
    }
}

static void scan_swatch(swatch *ground, const material_kind *kind, loam_image *maps) {
    scan job = {ground, kind, ground->spare, INFINITY, -INFINITY, maps};
    for (size_t i = 0; i < (size_t)ground->size * (size_t)ground->size; i++) {
        ground->spare[i] = ground->texels[i].height;
        job.lowest = lesser(job.lowest, ground->spare[i]);
        job.highest = greater(job.highest, ground->spare[i]);
    }
    loam_context_run(ground->context, ground->size, scan_row, &job);
}

void *demo_make_material(const loam_context *context, const material_kind *kind, int size,
                         loam_image maps[MAP_COUNT]) {
    size_t count = (size_t)size * (size_t)size;
    size_t model_bytes = count * (sizeof(texel) + 2 * sizeof(float));
    float *model = loam_context_allocate(context, model_bytes);
    uint8_t *pixels = model ? loam_context_allocate(context, count * 10) : NULL;
    if (pixels) {
        memset(model, 0, model_bytes);
        maps[MAP_COLOR] = (loam_image){pixels, size, size, 3, LOAM_U8, 0};
        maps[MAP_NORMAL] = (loam_image){pixels + 3 * count, size, size, 3, LOAM_U8, 0};
        maps[MAP_ROUGHNESS] = (loam_image){pixels + 6 * count, size, size, 1, LOAM_U8, 0};
        maps[MAP_OCCLUSION] = (loam_image){pixels + 7 * count, size, size, 1, LOAM_U8, 0};
        maps[MAP_HEIGHT] = (loam_image){pixels + 8 * count, size, size, 1, LOAM_U16, 0};
        swatch ground = {.context = context,
                         .size = size,
                         .width = kind->width,
                         .relief = model,
                         .spare = model + count,
                         .texels = (texel *)(model + 2 * count)};
        kind->model(&ground);
        scan_swatch(&ground, kind, maps);
    }
    loam_context_release(context, model);
    return pixels;
}
