#include "material/maps.h"

#include "base/image.h"
#include "base/srgb.h"

#include <math.h>

/* The commonest maps. loam_channel_read gives the same. */
LOAM_VECTORISED(read_bytes, (const uint8_t *bytes, int step, int count, float *restrict values),
                (bytes, step, count, values)) {
    for (ptrdiff_t i = 0; step == 1 && i < count; i++)
        values[i] = (float)bytes[i] * (1.0f / 255);
    /* The last pixel is left to the next loop, as a vector would read past it. */
    for (ptrdiff_t i = 0; step == 3 && i < count - 1; i++)
        values[i] = (float)bytes[3 * i] * (1.0f / 255);
    for (ptrdiff_t i = step == 1 ? count : step == 3 ? count - 1 : 0; i < count; i++)
        values[i] = (float)bytes[step * i] * (1.0f / 255);
}

static void read_channel(const loam_map_rows *map, int index, int y, float *values) {
    loam_channel channel = {map->channel.image, index, map->channel.invert};
    const loam_image *image = &channel.image;
    if (image->type == LOAM_U8 && !channel.invert)
        read_bytes(map->job->isa, (const uint8_t *)loam_image_at(image, 0, y) + index,
                   image->channels, image->width, values);
    else
        loam_channel_read(&channel, 0, y, image->width, values);
    float least = map->range[0], most = map->range[1];
    for (int x = 0; image->type == LOAM_F32 && x < image->width; x++)
        values[x] =
            most > least ? (values[x] - least) / (most - least) : LOAM_CLAMP(values[x], 0, 1);
}

LOAM_VECTORISED(decode_srgb,
                (const uint8_t *bytes, int step, int count, const uint16_t *linear,
                 float *restrict values),
                (bytes, step, count, linear, values)) {
    uint16_t light[LOAM_TEXEL_RUN];
    for (int first = 0; first < count; first += LOAM_TEXEL_RUN) {
        int run = LOAM_MIN(count - first, LOAM_TEXEL_RUN);
        for (int i = 0; i < run; i++, bytes += step)
            light[i] = linear[*bytes];
        for (int i = 0; i < run; i++)
            values[first + i] = (float)light[i] * (1.0f / 65535);
    }
}

static void read_color(const loam_map_rows *map, int y, float *const *rows) {
    const loam_image *image = &map->channel.image;
    const uint16_t *linear = map->job->srgb->linear;
    for (int k = 0; k < 3; k++) {
        int index = image->channels < 3 ? 0 : k;
        if (image->type == LOAM_U8)
            decode_srgb(map->job->isa, (const uint8_t *)loam_image_at(image, 0, y) + index,
                        image->channels, image->width, linear, rows[k]);
        else
            read_channel(map, index, y, rows[k]);
        for (int x = 0; image->type == LOAM_U16 && x < image->width; x++)
            rows[k][x] = (float)linear[loam_quantise(rows[k][x], 255)] * (1.0f / 65535);
    }
}

/* 0..1 to -1..1, by way of 16 bits, so that a channel and its inverse give exact opposites. */
static inline float signed_value(float value) {
    return (float)(2 * (int32_t)loam_quantise(value, 65535) - 65535) * (1.0f / 65535);
}

LOAM_VECTORISED(normalise,
                (float *restrict xs, float *restrict ys, float *restrict zs, int count,
                 float least_z, float up),
                (xs, ys, zs, count, least_z, up)) {
    /* A blue channel that was dropped, as BC5 does, reads as pointing into the surface. */
    int dropped = 0;
    for (int i = 0; i < count; i++) {
        zs[i] = signed_value(zs[i]);
        dropped += zs[i] < least_z;
    }
    for (int i = 0; dropped && i < count; i++) {
        float x = signed_value(xs[i]), y = signed_value(ys[i]);
        float derived = sqrtf(LOAM_MAX(1 - x * x - y * y, 0));
        zs[i] = zs[i] < least_z ? derived : zs[i];
    }
    for (int i = 0; i < count; i++) {
        float x = signed_value(xs[i]), y = signed_value(ys[i]), z = LOAM_MAX(zs[i], 0.0625f);
        float scale = 1 / sqrtf(x * x + y * y + z * z);
        xs[i] = x * scale;
        ys[i] = up * y * scale;
        zs[i] = z * scale;
    }
}

static void read_normals(const loam_map_rows *map, int y, float *const *rows) {
    const loam_image *image = &map->channel.image;
    bool has_z = image->channels >= 3;
    for (int k = 0; k < 3; k++)
        read_channel(map, has_z ? k : k % 2, y, rows[k]);
    normalise(map->job->isa, rows[0], rows[1], rows[2], image->width, has_z ? -0.9f : 2,
              map->job->desc->normal_directx ? -1 : 1);
}

void loam_map_own_row(const loam_map_rows *map, int y, float *const *rows) {
    if (map->map == LOAM_MAP_COLOR)
        read_color(map, y, rows);
    else if (map->map == LOAM_MAP_NORMAL)
        read_normals(map, y, rows);
    else
        read_channel(map, map->channel.index, y, rows[0]);
}

bool loam_map_row(const loam_map_rows *map, int y, float *const *rows, loam_arena *scratch) {
    if (!map->resized) {
        loam_map_own_row(map, y, rows);
        return true;
    }
    loam_raster size = loam_map_size(map), rings[3];
    int first = loam_resizer_first_row(&map->resizer, y), taps = map->resizer.y.taps;
    float *sums = LOAM_TAKE(scratch, float, size.width), *sources[3];
    for (int k = 0; k < 3; k++)
        if (!sums || !loam_raster_take(&rings[k], size.width, taps, scratch))
            return false;
    for (int row = first; row < first + taps; row++) {
        for (int k = 0; k < 3; k++)
            sources[k] = loam_raster_row(rings[k], loam_wrap(row, taps));
        loam_map_own_row(map, loam_wrap(row, size.height), sources);
    }
    for (int k = 0; k < LOAM_MIN(map->count, 3); k++)
        loam_resize_row(&map->resizer, rings[k], y, sums, rows[k]);
    return true;
}

/* A float height that leaves 0..1 is scaled into it. */
static bool fit_range(loam_preparation *job, loam_map_rows *map) {
    const loam_image *image = &map->channel.image;
    float range[2] = {INFINITY, -INFINITY}, *row = LOAM_TAKE(&job->arena, float, image->width);
    if (!row)
        return false;
    for (int y = 0; y < image->height; y++) {
        loam_channel_read(&map->channel, 0, y, image->width, row);
        loam_range_widen(job->isa, row, image->width, range);
    }
    for (int k = 0; k < 2 && (range[0] < 0 || range[1] > 1); k++)
        map->range[k] = range[k];
    return true;
}

loam_status loam_map_rows_open(loam_preparation *job, loam_map map, loam_map_rows *rows) {
    const loam_material_desc *desc = job->desc;
    *rows = (loam_map_rows){job, map, map <= LOAM_MAP_NORMAL ? 3 : 1,
                            .channel = map == LOAM_MAP_ROUGHNESS   ? desc->roughness
                                       : map == LOAM_MAP_OCCLUSION ? desc->occlusion
                                       : map == LOAM_MAP_METALNESS ? desc->metalness
                                                                   : desc->height};
    if (map <= LOAM_MAP_NORMAL)
        rows->channel = (loam_channel){.image = map == LOAM_MAP_COLOR ? desc->color : desc->normal};
    const loam_image *image = &rows->channel.image;
    if (!image->pixels) {
        rows->count = 0;
        return LOAM_OK;
    }
    loam_raster size = loam_mip_size(&job->material->mips[0]);
    rows->resized = image->width != size.width || image->height != size.height;
    if ((rows->resized &&
         !loam_resizer_init(&rows->resizer, loam_map_size(rows), size, false, &job->arena)) ||
        (map == LOAM_MAP_HEIGHT && image->type == LOAM_F32 && !fit_range(job, rows)))
        return loam_no_memory(job->error);
    return LOAM_OK;
}
