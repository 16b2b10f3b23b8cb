/* The ranks that `settle` thresholds: see operators/methods/settle.glsl. */
#include "kernels/operators.h"
#include "material/calibrate.h"
#include "material/prepare.h"

#include <math.h>
#include <string.h>

enum {
    BINS = 65536,
    SLICES = 8 /* of the rows, each counted by one thread */
};

typedef struct ranking {
    loam_preparation *job;
    loam_raster relief; /* what is ranked */
    loam_raster divergence;
    loam_wide_blur blurs[2]; /* that are added to the relief next */
    float weights[2];
    int blur_count;
    float (*ranges)[2]; /* of each row of the relief */
    float least, scale; /* bring it to 0..1 */
    uint32_t (*counts)[BINS];
    int slice_count;
    float *ranks;                        /* of each bin */
    double (*leans)[LOAM_CHANNEL_COUNT]; /* summed over each row that is sampled */
    loam_calibration calibrations[LOAM_MAX_MIPS];
} ranking;

static loam_rank_source choose_source(const loam_material *material) {
    const float *deviation = material->deviation;
    if (deviation[LOAM_HEIGHT] > LOAM_FLAT_DEVIATION)
        return LOAM_RANK_HEIGHT;
    if (deviation[LOAM_SLOPE_X] + deviation[LOAM_SLOPE_Y] > 10 * LOAM_FLAT_DEVIATION)
        return LOAM_RANK_NORMAL;
    return material->luma_deviation > 0.1f * LOAM_FLAT_DEVIATION ? LOAM_RANK_COLOR : LOAM_RANK_NONE;
}

/* The brightness, or the low 16 bits: the height, or both of the normal's bytes. */
LOAM_VECTORISED(extract, (uint32_t *const *planes, bool color, int count, float *restrict out),
                (planes, color, count, out)) {
    const uint32_t *first = planes[0], *second = planes[1];
    for (int x = 0; !color && x < count; x++)
        out[x] = vto_float(first[x] & 65535);
    for (int x = 0; color && x < count; x++)
        out[x] = loam_luma(vto_float(first[x] & 65535), vto_float(first[x] >> 16),
                           vto_float(second[x] & 65535));
}

static void extract_row(void *data, int y, uint32_t *const *planes) {
    const ranking *rank = data;
    extract(rank->job->isa, planes, rank->job->material->info.rank_source == LOAM_RANK_COLOR,
            rank->relief.width, loam_raster_row(rank->relief, y));
}

LOAM_VECTORISED(add_weighted, (const float *values, float weight, int count, float *restrict sums),
                (values, weight, count, sums)) {
    for (int x = 0; x < count; x++)
        sums[x] += weight * values[x];
}

static bool add_blurs(void *data, int y, loam_arena *scratch) {
    const ranking *rank = data;
    float *row = loam_raster_row(rank->relief, y);
    for (int k = 0; k < rank->blur_count; k++) {
        const float *blurred = loam_wide_blur_row(&rank->blurs[k], y, scratch);
        if (!blurred)
            return false;
        add_weighted(rank->job->isa, blurred, rank->weights[k], rank->relief.width, row);
    }
    rank->ranges[y][0] = rank->ranges[y][1] = row[0];
    loam_range_widen(rank->job->isa, row, rank->relief.width, rank->ranges[y]);
    return true;
}

static loam_status plan_blur(ranking *rank, loam_raster source, double deviation, float weight) {
    rank->weights[rank->blur_count] = weight;
    return loam_wide_blur_make(rank->job, source, (const double[]){deviation, deviation}, 3.5,
                               &rank->blurs[rank->blur_count++]);
}

static inline float diverge(float left, float right, float up, float down) {
    return (float)(((int)right & 255) + ((int)up >> 8) - ((int)left & 255) - ((int)down >> 8));
}

static bool diverge_row(void *data, int y, loam_arena *scratch) {
    (void)scratch;
    const ranking *rank = data;
    int width = rank->relief.width, height = rank->relief.height;
    const float *row = loam_raster_row(rank->relief, y);
    const float *up = loam_raster_row(rank->relief, loam_wrap(y - 1, height));
    const float *down = loam_raster_row(rank->relief, loam_wrap(y + 1, height));
    float *restrict out = loam_raster_row(rank->divergence, y);
    for (int x = 1; x < width - 1; x++)
        out[x] = diverge(row[x - 1], row[x + 1], up[x], down[x]);
    for (int x = 0; x < width; x += LOAM_MAX(width - 1, 1))
        out[x] =
            diverge(row[loam_wrap(x - 1, width)], row[loam_wrap(x + 1, width)], up[x], down[x]);
    return true;
}

/* Normals spread out over a bump, so their divergence is minus the height's Laplacian. Blurs of it,
 * weighted by their areas, undo the Laplacian over the scales that matter here. */
static loam_status height_from_normals(ranking *rank) {
    loam_preparation *job = rank->job;
    loam_arena_mark start = job->arena.top;
    if (!loam_raster_take(&rank->divergence, rank->relief.width, rank->relief.height, &job->arena))
        return loam_no_memory(job->error);
    LOAM_TRY(loam_each_row(job, 0.01, rank->relief, diverge_row, rank));
    memset(rank->relief.values, 0, loam_raster_count(rank->relief) * sizeof(float));
    for (int scale = 1; scale <= 27; scale *= 3) {
        loam_arena_mark mark = job->arena.top;
        LOAM_TRY(plan_blur(rank, rank->divergence, scale * rank->relief.width / 800.0,
                           (float)(scale * scale)));
        LOAM_TRY(loam_each_row(job, 0.02, rank->relief, add_blurs, rank));
        rank->blur_count = 0;
        job->arena.top = mark;
    }
    job->arena.top = start;
    return LOAM_OK;
}

/* What is ranked. A little smoothing keeps edges from crumbling into single texels. A trace of a
 * wider blur breaks ties on plateaus from their rims inwards. Swells of one or two to a texture are
 * mostly taken out, or coverage would hold only over whole repeats. */
static loam_status shape_relief(ranking *rank) {
    static const int planes[] = {[LOAM_RANK_HEIGHT] = LOAM_PLANE_RELIEF,
                                 [LOAM_RANK_NORMAL] = LOAM_PLANE_SURFACE,
                                 [LOAM_RANK_COLOR] = LOAM_PLANE_RED_GREEN};
    loam_preparation *job = rank->job;
    loam_rank_source source = job->material->info.rank_source;
    loam_arena_mark mark = job->arena.top;
    LOAM_TRY(loam_material_repack(job, planes[source], extract_row, rank));
    if (source == LOAM_RANK_NORMAL)
        LOAM_TRY(height_from_normals(rank));
    LOAM_TRY(plan_blur(rank, rank->relief, 8, 0.03f));
    double swell = LOAM_MAX(rank->relief.width, rank->relief.height) / 12.0;
    /* In a small texture that would take out the relief itself. */
    if (swell >= 4)
        LOAM_TRY(plan_blur(rank, rank->relief, swell, -0.9f));
    LOAM_TRY(loam_raster_blur_watched(rank->relief, rank->relief, (const double[]){1.5, 1.5},
                                      LOAM_EDGES_WRAP, job->arena.context,
                                      loam_preparation_step(job, 0.15), job->error));
    LOAM_TRY(loam_each_row(job, 0.05, rank->relief, add_blurs, rank));
    job->arena.top = mark;
    return LOAM_OK;
}

LOAM_VECTORISED(find_bins,
                (const float *values, int count, float least, float scale, uint16_t *restrict bins),
                (values, count, least, scale, bins)) {
    for (int i = 0; i < count; i++)
        bins[i] = (uint16_t)loam_quantise((values[i] - least) * scale, BINS - 1);
}

static uint16_t *bins_of_row(const ranking *rank, int y, loam_arena *scratch) {
    uint16_t *bins = LOAM_TAKE(scratch, uint16_t, rank->relief.width);
    if (bins)
        find_bins(rank->job->isa, loam_raster_row(rank->relief, y), rank->relief.width, rank->least,
                  rank->scale, bins);
    return bins;
}

static loam_status count_slice(void *data, loam_arena *arena, int64_t slice, loam_error *error) {
    const ranking *rank = data;
    uint32_t *counts = memset(rank->counts[slice], 0, sizeof *rank->counts);
    int width = rank->relief.width;
    for (int y = (int)slice; y < rank->relief.height; y += rank->slice_count) {
        const uint16_t *bins = bins_of_row(rank, y, arena);
        if (!bins)
            return loam_no_memory(error);
        for (int x = 0; x < width; x++)
            counts[bins[x]]++;
        loam_arena_clear(arena);
    }
    return LOAM_OK;
}

static float decode_rank(int code) {
    return (float)(code - LOAM_RANK_ZERO) / LOAM_RANK_STEPS;
}

/* Gives each bin the standard normal quantile of its rank, as it will be stored. */
static loam_status rank_bins(ranking *rank) {
    loam_preparation *job = rank->job;
    size_t count = loam_raster_count(rank->relief);
    rank->slice_count = (int)LOAM_MIN(count / BINS / 2 + 1, SLICES);
    rank->counts = loam_arena_take(&job->arena, (size_t)rank->slice_count, sizeof *rank->counts);
    rank->ranks = LOAM_TAKE(&job->arena, float, BINS);
    if (!rank->counts || !rank->ranks)
        return loam_no_memory(job->error);
    float range[2] = {INFINITY, -INFINITY};
    loam_range_widen(job->isa, (const float *)rank->ranges, 2 * rank->relief.height, range);
    rank->least = range[0];
    rank->scale = 1 / LOAM_MAX(range[1] - range[0], 1e-20f);
    LOAM_TRY(loam_parallel_arenas(job->arena.context, rank->slice_count, count_slice, rank,
                                  loam_preparation_step(job, 0.05), job->error));
    double below = 0, end = 0;
    for (int bin = 0, code = 0; bin < BINS; bin++) {
        double inside = 0;
        for (int slice = 0; slice < rank->slice_count; slice++)
            inside += rank->counts[slice][bin];
        double middle = (below + inside / 2.0) / (double)count;
        while (code < 255 && middle >= end)
            end = 0.5 * erfc(-(decode_rank(++code) + 0.5 / LOAM_RANK_STEPS) / sqrt(2));
        rank->ranks[bin] = decode_rank(code);
        below += inside;
    }
    return LOAM_OK;
}

LOAM_VECTORISED(look_up,
                (const uint16_t *bins, const float *ranks, int count, float *restrict means,
                 float *restrict squares),
                (bins, ranks, count, means, squares)) {
    for (int x = 0; x < count; x++)
        means[x] = ranks[bins[x]];
    for (int x = 0; x < count; x++)
        squares[x] = means[x] * means[x];
}

/* The ranks, and their squares. */
static bool read_ranks(void *data, int y, float *const *rows, loam_arena *scratch) {
    const ranking *rank = data;
    const uint16_t *bins = bins_of_row(rank, y, scratch);
    if (bins)
        look_up(rank->job->isa, bins, rank->ranks, rank->relief.width, rows[0], rows[1]);
    return bins != NULL;
}

static void calibrate(void *data, int level, const loam_raster *rasters) {
    if (level > 0)
        ((ranking *)data)->calibrations[level] = loam_calibrate(rasters[0], rasters[1]);
}

static void lean_row(const ranking *rank, int y, const float *ranks) {
    const loam_preparation *job = rank->job;
    const loam_mip *mip = &job->material->mips[0];
    const float *mean = job->material->mean;
    uint32_t *planes[LOAM_PLANE_COUNT];
    for (int plane = 0; plane < LOAM_PLANE_COUNT; plane++)
        planes[plane] = loam_held_row(job, 0, plane, y);
    double sums[LOAM_CHANNEL_COUNT] = {0};
    loam_texels texels;
    for (int k = 0; k < LOAM_CHANNEL_COUNT; k++)
        for (int i = 0; !planes[loam_channel_plane(k)] && i < LOAM_TEXEL_RUN; i++)
            texels.channels[k][i] = mean[k];
    for (int x = 0; x < mip->width; x += LOAM_TEXEL_RUN) {
        int count = LOAM_MIN(mip->width - x, LOAM_TEXEL_RUN);
        for (int plane = 0; plane <= LOAM_PLANE_RELIEF; plane++)
            if (planes[plane] && plane != LOAM_PLANE_BLUE_RANK)
                loam_texels_decode(job->isa, plane, planes + plane, x, count, &texels);
        for (int i = 0; i < count; i++)
            for (int k = 0; k < LOAM_CHANNEL_COUNT; k++)
                sums[k] += (texels.channels[k][i] - mean[k]) * ranks[x + i];
    }
    memcpy(rank->leans[y / loam_row_step(mip)], sums, sizeof sums);
}

LOAM_VECTORISED(pack_ranks,
                (float *const *rows, int count, loam_calibration calibration,
                 uint32_t *restrict blue_rank, uint32_t *restrict relief),
                (rows, count, calibration, blue_rank, relief)) {
    loam_raster means = {rows[0], count, 1}, squares = {rows[1], count, 1};
    for (size_t x = 0; x < (size_t)count; x++) {
        loam_ranks ranks = loam_calibrated(&calibration, loam_ranks_at(means, squares, x));
        blue_rank[x] = (blue_rank[x] & 65535) |
                       loam_quantise((LOAM_RANK_ZERO + LOAM_RANK_STEPS * ranks.mean) / 255, 255)
                           << 16;
        relief[x] |= loam_quantise(ranks.spread / LOAM_MOST_SPREAD, 255) << 24;
    }
}

static bool store_ranks(void *data, int level, int y, float *const *rows, loam_arena *scratch) {
    (void)scratch;
    const ranking *rank = data;
    const loam_preparation *job = rank->job;
    const loam_mip *mip = &job->material->mips[level];
    if (level == 0 && y % loam_row_step(mip) == 0)
        lean_row(rank, y, rows[0]);
    if (level >= job->material->info.first_level)
        pack_ranks(job->isa, rows, mip->width, rank->calibrations[level],
                   loam_held_row(job, level, LOAM_PLANE_BLUE_RANK, y),
                   loam_held_row(job, level, LOAM_PLANE_RELIEF, y));
    return true;
}

loam_status loam_material_rank(loam_preparation *job) {
    loam_material *material = job->material;
    const loam_mip *mip = &material->mips[0];
    material->info.rank_source = choose_source(material);
    if (material->info.rank_source == LOAM_RANK_NONE)
        return LOAM_OK;
    int sampled = (mip->height - 1) / loam_row_step(mip) + 1;
    ranking rank = {job,
                    {job->floats, mip->width, mip->height},
                    .ranges =
                        loam_arena_take(&job->arena, (size_t)mip->height, sizeof *rank.ranges),
                    .leans = loam_arena_take(&job->arena, (size_t)sampled, sizeof *rank.leans)};
    if (!rank.ranges || !rank.leans)
        return loam_no_memory(job->error);
    LOAM_TRY(shape_relief(&rank));
    LOAM_TRY(rank_bins(&rank));
    LOAM_TRY(
        loam_pyramid_run(job, 0.08, &(loam_pyramid){2, read_ranks, calibrate, store_ranks, &rank}));
    for (int k = 0; k < LOAM_CHANNEL_COUNT; k++) {
        double sum = 0;
        for (int row = 0; row < sampled; row++)
            sum += rank.leans[row][k];
        material->lean[k] = (float)(sum / ((double)sampled * mip->width));
    }
    return LOAM_OK;
}
