/* From the caller's maps to quantised mips. Mips are filtered from unquantised ones. */
#include "base/srgb.h"
#include "material/maps.h"

#include <math.h>
#include <string.h>

/* The maps that share a plane or two. */
typedef struct packing {
    const loam_preparation *job;
    int plane;
    loam_map_rows maps[3];
    int map_count, count; /* and their channels, without those of missing maps */
    /* Each of the plane's channels is one of those, or else a row of what a missing map reads as.
     */
    int sources[LOAM_MOST_ROWS];
    float *plain[LOAM_MOST_ROWS];
} packing;

/* `srgb` is NULL if the values are 8-bit sRGB already. */
LOAM_VECTORISED(pack_color,
                (const float *const *rgb, int count, const loam_srgb_tables *srgb,
                 uint32_t *restrict red_green, uint32_t *restrict blue_rank),
                (rgb, count, srgb, red_green, blue_rank)) {
    const float *red = rgb[0], *green = rgb[1], *blue = rgb[2];
    for (int i = 0; i < count; i++) {
        red_green[i] = loam_quantise(red[i], 65535) | loam_quantise(green[i], 65535) << 16;
        blue_rank[i] = loam_quantise(blue[i], 65535) | LOAM_RANK_ZERO << 16;
    }
    for (int i = 0; srgb && i < count; i++) {
        red_green[i] = srgb->linear[srgb->encoded[red_green[i] & 65535]] |
                       (uint32_t)srgb->linear[srgb->encoded[red_green[i] >> 16]] << 16;
        blue_rank[i] = srgb->linear[srgb->encoded[blue_rank[i] & 65535]] | LOAM_RANK_ZERO << 16;
    }
}

/* A mean of unit normals is shorter the more they differ (Toksvig, "Mipmapping Normal Maps", 2005).
 * The variance of slopes that this implies is added to GGX's alpha squared, roughness^4. */
LOAM_VECTORISED(pack_surface, (const float *const *maps, int count, uint32_t *restrict texels),
                (maps, count, texels)) {
    const float *xs = maps[0], *ys = maps[1], *zs = maps[2], *rough = maps[3], *occlusion = maps[4];
    for (int i = 0; i < count; i++) {
        float squared = xs[i] * xs[i] + ys[i] * ys[i] + zs[i] * zs[i] + 1e-12f;
        float half = 0.5f / sqrtf(squared), alpha = rough[i] * rough[i];
        /* The fourth root would make much of a rounding error. */
        float variance = 4 * half * half - 1.00001f;
        float roughness = sqrtf(sqrtf(alpha * alpha + LOAM_MAX(variance, 0)));
        texels[i] = loam_quantise(0.5f + xs[i] * half, 255) |
                    loam_quantise(0.5f + ys[i] * half, 255) << 8 |
                    loam_quantise(roughness, 255) << 16 | loam_quantise(occlusion[i], 255) << 24;
    }
}

/* `metalness` may be NULL. */
LOAM_VECTORISED(pack_relief,
                (const float *height, const float *metalness, int count, uint32_t *restrict texels),
                (height, metalness, count, texels)) {
    for (int i = 0; i < count; i++)
        texels[i] = loam_quantise(height[i], 65535);
    for (int i = 0; metalness && i < count; i++)
        texels[i] |= loam_quantise(metalness[i], 255) << 16;
}

static loam_status open_packing(loam_preparation *job, int plane, packing *made) {
    static const struct {
        loam_map maps[3];
        float missing[LOAM_MOST_ROWS];
    } planes[LOAM_PLANE_COUNT] = {
        [LOAM_PLANE_RED_GREEN] = {{LOAM_MAP_COLOR}, {0}},
        [LOAM_PLANE_SURFACE] = {{LOAM_MAP_NORMAL, LOAM_MAP_ROUGHNESS, LOAM_MAP_OCCLUSION},
                                {0, 0, 1, 0.8f, 1}},
        [LOAM_PLANE_RELIEF] = {{LOAM_MAP_HEIGHT, LOAM_MAP_METALNESS}, {0.5f, 0}}};
    *made = (packing){.job = job, .plane = plane};
    int width = job->material->info.width;
    for (int i = 0, k = 0; i < 3 && planes[plane].maps[i]; i++) {
        loam_map_rows *map = &made->maps[made->map_count];
        LOAM_TRY(loam_map_rows_open(job, planes[plane].maps[i], map));
        made->map_count += map->count > 0;
        for (int end = k + (map->map <= LOAM_MAP_NORMAL ? 3 : 1); k < end; k++) {
            if (map->count > 0)
                made->sources[k] = made->count++;
            else if (!(made->plain[k] = LOAM_TAKE(&job->arena, float, width)))
                return loam_no_memory(job->error);
            for (int x = 0; made->plain[k] && x < width; x++)
                made->plain[k][x] = planes[plane].missing[k];
        }
    }
    return LOAM_OK;
}

static bool read_maps(void *data, int y, float *const *rows, loam_arena *scratch) {
    const packing *pack = data;
    for (int i = 0; i < pack->map_count; rows += pack->maps[i++].count)
        if (!loam_map_row(&pack->maps[i], y, rows, scratch))
            return false;
    return true;
}

/* Planes that are NULL are taken from `scratch`. */
static bool pack_row(const packing *pack, int level, float *const *rows, uint32_t *planes[2],
                     loam_arena *scratch) {
    const loam_preparation *job = pack->job;
    int width = job->material->mips[level].width;
    for (int k = 0; k < 2; k++)
        if (!planes[k] && !(planes[k] = LOAM_TAKE(scratch, uint32_t, width)))
            return false;
    const float *channels[LOAM_MOST_ROWS];
    for (int k = 0; k < LOAM_MOST_ROWS; k++)
        channels[k] = pack->plain[k] ? pack->plain[k] : rows[pack->sources[k]];
    bool encoded = level == 0 && job->desc->color.type != LOAM_F32;
    if (pack->plane == LOAM_PLANE_RED_GREEN)
        pack_color(job->isa, channels, width, encoded ? NULL : job->srgb, planes[0], planes[1]);
    else if (pack->plane == LOAM_PLANE_SURFACE)
        pack_surface(job->isa, channels, width, planes[0]);
    else
        pack_relief(job->isa, channels[0], channels[1], width, planes[0]);
    return true;
}

static bool store_maps(void *data, int level, int y, float *const *rows, loam_arena *scratch) {
    const packing *pack = data;
    uint32_t *planes[2] = {loam_held_row(pack->job, level, pack->plane, y)};
    if (pack->plane == LOAM_PLANE_RED_GREEN)
        planes[1] = loam_held_row(pack->job, level, LOAM_PLANE_BLUE_RANK, y);
    bool measured = level == 0 || pack->plane == LOAM_PLANE_SURFACE;
    if ((planes[0] || measured) && !pack_row(pack, level, rows, planes, scratch))
        return false;
    if (measured)
        loam_measure_row(pack->job, level, pack->plane, y, planes);
    return true;
}

typedef struct repacking {
    packing pack;
    loam_texel_task use;
    void *data;
} repacking;

static bool repack_row(void *data, int y, loam_arena *scratch) {
    repacking *again = data;
    float *rows[LOAM_MOST_ROWS] = {0};
    uint32_t *planes[2] = {0};
    for (int k = 0; k < again->pack.count; k++)
        if (!(rows[k] = LOAM_TAKE(scratch, float, again->pack.job->material->info.width)))
            return false;
    if (!read_maps(&again->pack, y, rows, scratch) ||
        !pack_row(&again->pack, 0, rows, planes, scratch))
        return false;
    again->use(again->data, y, planes);
    return true;
}

loam_status loam_material_repack(loam_preparation *job, int plane, loam_texel_task use,
                                 void *data) {
    repacking again = {.use = use, .data = data};
    LOAM_TRY(open_packing(job, plane, &again.pack));
    return loam_each_row(job, 0.03, loam_mip_size(&job->material->mips[0]), repack_row, &again);
}

/* Swells as wide as a tile would leave each tile at its own level, and so draw the lattice. They
 * are taken out at the height map's own size. */
typedef struct levelling {
    const loam_preparation *job;
    loam_map_rows map;
    loam_raster height;
    loam_wide_blur swell;
    double *sums; /* for each row: of the height, and then of the squares of what is left */
    float mean;
} levelling;

LOAM_VECTORISED(add_up, (const float *values, int count, double *total), (values, count, total)) {
    enum {
        LANES = 16
    };
    double sums[LANES] = {0};
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        LOAM_KEEP_LOOP
        for (int k = 0; k < LANES; k++)
            sums[k] += values[i + k];
    }
    for (; i < count; i++)
        sums[i % LANES] += values[i];
    *total = 0;
    for (int k = 0; k < LANES; k++)
        *total += sums[k];
}

static bool read_height(void *data, int y, loam_arena *scratch) {
    (void)scratch;
    const levelling *level = data;
    float *row = loam_raster_row(level->height, y);
    loam_map_own_row(&level->map, y, &row);
    add_up(level->job->isa, row, level->height.width, &level->sums[y]);
    return true;
}

/* Leaves the squares of the differences in `swell`. */
LOAM_VECTORISED(take_swell, (float *restrict height, float *restrict swell, int count, float mean),
                (height, swell, count, mean)) {
    for (int i = 0; i < count; i++) {
        float left = height[i] - swell[i];
        swell[i] = left * left;
        height[i] = LOAM_CLAMP(left + mean, 0, 1);
    }
}

static bool level_row(void *data, int y, loam_arena *scratch) {
    const levelling *level = data;
    float *swell = loam_wide_blur_row(&level->swell, y, scratch);
    if (!swell)
        return false;
    take_swell(level->job->isa, loam_raster_row(level->height, y), swell, level->height.width,
               level->mean);
    add_up(level->job->isa, swell, level->height.width, &level->sums[y]);
    return true;
}

static double mean_of_sums(const levelling *level) {
    double sum = 0;
    for (int y = 0; y < level->height.height; y++)
        sum += level->sums[y];
    return sum / (double)loam_raster_count(level->height);
}

static bool read_levelled(void *data, int y, float *const *rows, loam_arena *scratch) {
    const levelling *level = data;
    if (!level->map.resized) {
        memcpy(rows[0], loam_raster_row(level->height, y), level->height.width * sizeof(float));
        return true;
    }
    float *sums = LOAM_TAKE(scratch, float, level->height.width);
    if (sums)
        loam_resize_row(&level->map.resizer, level->height, y, sums, rows[0]);
    return sums != NULL;
}

static bool store_levelled(void *data, int level, int y, float *const *rows, loam_arena *scratch) {
    (void)scratch;
    const loam_preparation *job = ((const levelling *)data)->job;
    uint32_t *texels = loam_held_row(job, level, LOAM_PLANE_LEVELLED, y);
    if (texels)
        pack_relief(job->isa, rows[0], NULL, job->material->mips[level].width, texels);
    return true;
}

static loam_status pack_levelled(loam_preparation *job) {
    levelling level = {.job = job};
    LOAM_TRY(loam_map_rows_open(job, LOAM_MAP_HEIGHT, &level.map));
    level.height = loam_map_size(&level.map);
    level.height.values = job->floats;
    if (!(level.sums = LOAM_TAKE(&job->arena, double, level.height.height)))
        return loam_no_memory(job->error);
    LOAM_TRY(loam_each_row(job, 0.03, level.height, read_height, &level));
    level.mean = (float)mean_of_sums(&level);
    const double deviation[2] = {level.height.width / 28.0, level.height.height / 28.0};
    LOAM_TRY(loam_wide_blur_make(job, level.height, deviation, 9, &level.swell));
    LOAM_TRY(loam_each_row(job, 0.04, level.height, level_row, &level));
    job->material->levelled_deviation = (float)sqrt(mean_of_sums(&level));
    return loam_pyramid_run(job, 0.03,
                            &(loam_pyramid){1, read_levelled, NULL, store_levelled, &level});
}

loam_status loam_material_pack(loam_preparation *job) {
    static const double shares[LOAM_PLANE_COUNT] = {
        [LOAM_PLANE_RED_GREEN] = 0.18, [LOAM_PLANE_SURFACE] = 0.27, [LOAM_PLANE_RELIEF] = 0.05};
    loam_arena_mark mark = job->arena.top;
    for (int plane = 0; plane < LOAM_PLANE_COUNT; plane++) {
        if (shares[plane] == 0 || !loam_material_has_plane(job->material, plane))
            continue;
        packing pack;
        LOAM_TRY(open_packing(job, plane, &pack));
        LOAM_TRY(loam_pyramid_run(job, shares[plane],
                                  &(loam_pyramid){pack.count, read_maps, NULL, store_maps, &pack}));
        job->arena.top = mark;
    }
    if (loam_material_has_plane(job->material, LOAM_PLANE_LEVELLED))
        LOAM_TRY(pack_levelled(job));
    job->arena.top = mark;
    return LOAM_OK;
}
