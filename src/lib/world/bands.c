/* The mask levels of the `laplacian` method: each band's weights at each pixel. A band that is
 * finer than the pixel gets the pixel's own level, so bands drop out smoothly with distance. */
#include "base/image.h"
#include "kernels/operators.h"
#include "raster/window.h"
#include "world/assemble.h"

/* How many levels of the finest layer's texels a pixel spans; negative when magnified. */
static double pixel_level(const loam_world *world, const loam_sites *sites) {
    double level =
        log2(fmax(fmax(sites->spacing[0], sites->spacing[1]), 1e-30) / world->info.texel);
    return fmax(round(level * 256) / 256, 0);
}

static double band_level(const loam_world *world, int band, double finest) {
    return fmax(LOAM_MIN(world->desc.skip_levels ? 2 * band : band, world->desc.levels), finest);
}

/* Steepens each layer's opacity over those before it. Steepening the weights themselves would turn
 * three of 1/3 into three of 0. */
static bool steepen(const loam_weights *painted, int layer_count, int count, float factor,
                    loam_weights *steep, loam_arena *arena) {
    float *running = LOAM_TAKE(arena, float, count);
    if (!running)
        return false;
    memset(running, 0, (size_t)count * sizeof *running);
    for (int k = 0; k < layer_count; k++) {
        const float *weight = painted->planes[k];
        float *opacity = steep->planes[k] = weight ? LOAM_TAKE(arena, float, count) : NULL;
        if (weight && !opacity)
            return false;
        for (int i = 0; weight && i < count; i++) {
            running[i] += weight[i];
            opacity[i] = loam_rule_steepen(weight[i] / LOAM_MAX(running[i], 1e-30f), factor);
        }
    }
    for (int i = 0; i < count; i++)
        running[i] = 1;
    for (int k = layer_count - 1; k >= 0; k--) {
        for (int i = 0; steep->planes[k] && i < count; i++) {
            steep->planes[k][i] *= running[i];
            running[i] -= steep->planes[k][i];
        }
    }
    return true;
}

static bool ramp_bands(const loam_world *world, const loam_sites *sites, loam_bands *bands,
                       loam_arena *arena) {
    double finest = pixel_level(world, sites);
    for (int band = 0; band < bands->count; band++) {
        double steps = world->desc.levels - band_level(world, band, finest);
        if (steps <= 0)
            continue;
        loam_weights *steep = LOAM_TAKE(arena, loam_weights, 1);
        if (!steep || !steepen(&bands->painted, world->info.layer_count, loam_sites_count(sites),
                               (float)exp2(steps), steep, arena))
            return false;
        bands->bands[band] = steep;
    }
    return true;
}

/* The part of one mip of the weights that a block needs, in that mip's texels. */
typedef struct mip_window {
    int first[2], end[2];
    loam_axis shrink[2]; /* from the mip below */
    loam_axis grow[2];   /* to the block's pixels */
} mip_window;

static int window_size(const mip_window *mip, int axis) {
    return mip->end[axis] - mip->first[axis];
}

/* Works down from the coarsest mip, since each needs a margin of the one below. */
static void span_mips(mip_window *mips, int top, const loam_pixel_grid *grid, const int pixels[2]) {
    for (int axis = 0; axis < 2; axis++) {
        for (int level = top; level >= 0; level--) {
            int scale = 1 << level, size = (grid->size[axis] + scale - 1) / scale;
            int first = loam_floor_divide(grid->first[axis], scale) - 1;
            int end = loam_floor_divide(grid->first[axis] + pixels[axis] - 1, scale) + 2;
            if (level < top) {
                first = LOAM_MIN(first, 2 * mips[level + 1].first[axis] - 1);
                end = LOAM_MAX(end, 2 * mips[level + 1].end[axis] + 1);
            }
            mips[level].first[axis] = LOAM_CLAMP(first, 0, size - 1);
            mips[level].end[axis] = LOAM_CLAMP(end, 1, size);
        }
    }
}

/* An axis for `count` texels from `first`, on a mip whose texels are 1 / scale of them. */
static bool link_axis(loam_axis *axis, int first, int count, double scale, const mip_window *source,
                      int along, loam_filter filter, loam_arena *arena) {
    double *places = LOAM_TAKE(arena, double, count);
    for (int i = 0; places && i < count; i++)
        places[i] = first + i + 0.5;
    loam_axis_desc desc = {.places = places,
                           .count = count,
                           .scale = scale,
                           .offset = -0.5 - source->first[along],
                           .limits = {-1, window_size(source, along)},
                           .filter = filter,
                           .strength = 1};
    return places && loam_axis_make(axis, &desc, arena);
}

static bool link_mips(mip_window *mips, int top, const loam_pixel_grid *grid,
                      const loam_sites *sites, bool wide, loam_arena *arena) {
    for (int level = 0; level <= top; level++) {
        mip_window *mip = &mips[level];
        for (int axis = 0; axis < 2; axis++) {
            int size = axis ? window_size(mip, 1) : loam_pad(window_size(mip, 0));
            if (!link_axis(&mip->grow[axis], grid->first[axis], axis ? sites->height : sites->pitch,
                           ldexp(1, -level), mip, axis, LOAM_FILTER_LINEAR, arena) ||
                (level > 0 &&
                 !link_axis(&mip->shrink[axis], mip->first[axis], size, 2, mip - 1, axis,
                            wide ? LOAM_FILTER_WIDE : LOAM_FILTER_LINEAR, arena)))
                return false;
        }
    }
    return true;
}

/* From one layer's weights on the finest mip to every mip of them at the block's pixels. */
static bool grow_mips(const mip_window *mips, int top, float *values, int count, float **grown,
                      loam_arena *arena) {
    for (int level = 0; level <= top; level++)
        if (!(grown[level] = LOAM_TAKE(arena, float, count)))
            return false;
    loam_arena_mark mark = arena->top;
    loam_channel below = {0};
    for (int level = 0; level <= top; level++) {
        const mip_window *mip = &mips[level];
        int width = window_size(mip, 0), height = window_size(mip, 1);
        if (level > 0) {
            values = LOAM_TAKE(arena, float, loam_pad(width) * height);
            if (!values ||
                !loam_channel_interpolate(&below, &mip->shrink[0], &mip->shrink[1], values, arena))
                return false;
        }
        below = loam_channel_of_floats(values, width, height, loam_pad(width));
        if (!loam_channel_interpolate(&below, &mip->grow[0], &mip->grow[1], grown[level], arena))
            return false;
    }
    arena->top = mark;
    return true;
}

/* The weights at a level that may lie between two mips. */
static float *between_mips(float *const *grown, double level, int count, loam_arena *arena) {
    int lower = (int)level;
    float part = (float)(level - lower);
    if (part == 0)
        return grown[lower];
    float *mixed = LOAM_TAKE(arena, float, count);
    for (int i = 0; mixed && i < count; i++)
        mixed[i] = grown[lower][i] + (grown[lower + 1][i] - grown[lower][i]) * part;
    return mixed;
}

static loam_status mip_bands(const loam_world *world, const loam_sites *sites,
                             const loam_pixel_grid *grid, float season, loam_bands *bands,
                             loam_arena *arena, loam_error *error) {
    double finest = pixel_level(world, sites);
    int top = (int)ceil(band_level(world, bands->count - 1, finest) - finest);
    mip_window mips[LOAM_MAX_BLEND_LEVELS + 1] = {0};
    span_mips(mips, top, grid, (int[]){sites->width, sites->height});
    loam_sites around = *sites;
    loam_rect pixels = {mips[0].first[0], mips[0].first[1], window_size(mips, 0),
                        window_size(mips, 1)};
    loam_weights wide, *made = LOAM_TAKE(arena, loam_weights, bands->count);
    if (!made || !loam_sites_of_pixels(&around, grid->corner, pixels, arena) ||
        !link_mips(mips, top, grid, sites, world->desc.mip_filter == LOAM_MIP_FILTER_WIDE, arena))
        return loam_no_memory(error);
    LOAM_TRY(loam_rules_weigh(&world->rules, &around, season, &wide, arena, error));

    int count = loam_sites_count(sites), present = 0;
    for (int k = 0; k < world->info.layer_count; k++)
        present += wide.planes[k] != NULL;
    /* One layer all around is the same in every mip. */
    top = present > 1 ? top : 0;
    for (int k = 0; k < world->info.layer_count; k++) {
        float *grown[LOAM_MAX_BLEND_LEVELS + 1] = {NULL};
        if (wide.planes[k] && !grow_mips(mips, top, wide.planes[k], count, grown, arena))
            return loam_no_memory(error);
        bands->painted.planes[k] = grown[0];
        for (int band = 0; band < bands->count; band++) {
            double level = fmin(band_level(world, band, finest) - finest, top);
            made[band].planes[k] = grown[0] ? between_mips(grown, level, count, arena) : NULL;
            if (grown[0] && !made[band].planes[k])
                return loam_no_memory(error);
            bands->bands[band] = &made[band];
        }
    }
    return LOAM_OK;
}

loam_status loam_bands_weigh(const loam_world *world, const loam_sites *sites,
                             const loam_pixel_grid *grid, float season, loam_bands *bands,
                             loam_arena *arena, loam_error *error) {
    bands->count = world->info.weight_bands;
    for (int band = 0; band < bands->count; band++)
        bands->bands[band] = &bands->painted;
    bool masks = world->desc.method == LOAM_METHOD_LAPLACIAN && bands->count > 1;
    bool ramp = world->desc.mask_levels == LOAM_MASK_LEVELS_RAMP;
    if (masks && !ramp && grid)
        return mip_bands(world, sites, grid, season, bands, arena, error);
    LOAM_TRY(loam_rules_weigh(&world->rules, sites, season, &bands->painted, arena, error));
    if (world->desc.method == LOAM_METHOD_VOXEL)
        return loam_voxel_bands(world, sites, season, bands, arena, error);
    if (masks && ramp && !ramp_bands(world, sites, bands, arena))
        return loam_no_memory(error);
    return LOAM_OK;
}
