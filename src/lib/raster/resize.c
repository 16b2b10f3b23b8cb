#include "raster/raster.h"

#include <loam/internal/vectorise.h>

#include <math.h>

/* The part of a box or a tent of radius 1 that lies below x. */
static double area_below(double x, bool tent) {
    x = LOAM_CLAMP(x, -1, 1);
    return tent ? 0.5 + x - 0.5 * x * fabs(x) : 0.5 + 0.5 * x;
}

/* Each weight is the filter's integral over a source texel, so the mean is kept at odd sizes. A box
 * one source texel wide makes that bilinear interpolation. */
static bool make_axis(loam_resize_axis *made, int from, int to, bool wide, loam_arena *arena) {
    double ratio = (double)from / to;
    bool tent = wide && from > to;
    double radius = tent ? ratio : fmax(ratio, 1) / 2;
    int taps = from % to == 0 ? (int)ceil(2 * radius) + (tent && from / to % 2)
                              : (int)ceil(2 * radius) + 1;
    *made = (loam_resize_axis){from, to, taps, LOAM_TAKE(arena, int, to),
                               LOAM_TAKE(arena, float, (size_t)to *(size_t)taps)};
    if (!made->first || !made->weights)
        return false;
    for (int i = 0, at = 0; i < to; i++) {
        double centre = (i + 0.5) * ratio;
        made->first[i] = (int)floor(centre - radius);
        for (int source = made->first[i]; source < made->first[i] + taps; source++)
            made->weights[at++] = (float)(area_below((source + 1 - centre) / radius, tent) -
                                          area_below((source - centre) / radius, tent));
    }
    return true;
}

bool loam_resizer_init(loam_resizer *resizer, loam_raster from, loam_raster to, bool wide,
                       loam_arena *arena) {
    resizer->isa = loam_context_isa(arena->context);
    return make_axis(&resizer->x, from.width, to.width, wide, arena) &&
           make_axis(&resizer->y, from.height, to.height, wide, arena);
}

int loam_resizer_first_row(const loam_resizer *resizer, int y) {
    const loam_resize_axis *axis = &resizer->y;
    return axis->first[loam_wrap(y, axis->to)] + loam_floor_divide(y, axis->to) * axis->from;
}

static inline float weigh_texel(const loam_resize_axis *axis, const float *row, int x) {
    const float *weights = axis->weights + (ptrdiff_t)x * axis->taps;
    float sum = 0;
    for (int k = 0; k < axis->taps; k++)
        sum += weights[k] * row[loam_wrap(axis->first[x] + k, axis->from)];
    return sum;
}

/* The texels between two of the source make one loop. */
static inline void stretch(const loam_resize_axis *axis, const float *row, float *restrict out) {
    const float *weights = axis->weights;
    const int *first = axis->first;
    for (ptrdiff_t x = 0, end, run = axis->to / axis->from; x < axis->to; x = end) {
        end = LOAM_MIN(x + run + 1, axis->to);
        while (first[end - 1] != first[x])
            end--;
        float left = row[loam_wrap(first[x], axis->from)];
        float right = row[loam_wrap(first[x] + 1, axis->from)];
        for (ptrdiff_t i = x; i < end; i++)
            out[i] = weights[2 * i] * left + weights[2 * i + 1] * right;
    }
}

/* Each special case adds in the same order as weigh_texel, which takes the texels that wrap. */
static inline void resize_along(const loam_resize_axis *axis, const float *row,
                                float *restrict out) {
    ptrdiff_t last = axis->to - 1;
    if (axis->from == 2 * axis->to && axis->taps == 4) {
        for (ptrdiff_t x = 1; x < last; x++)
            out[x] = 0.125f * row[2 * x - 1] + 0.375f * row[2 * x] + 0.375f * row[2 * x + 1] +
                     0.125f * row[2 * x + 2];
    } else if (2 * axis->from == axis->to) {
        for (ptrdiff_t x = 0; x < axis->from - 1; x++) {
            out[2 * x + 1] = 0.75f * row[x] + 0.25f * row[x + 1];
            out[2 * x + 2] = 0.25f * row[x] + 0.75f * row[x + 1];
        }
    } else if (8 * axis->from <= axis->to) {
        stretch(axis, row, out);
    } else {
        for (int x = 1; x < last; x++)
            out[x] = weigh_texel(axis, row, x);
    }
    out[0] = weigh_texel(axis, row, 0);
    out[last] = weigh_texel(axis, row, (int)last);
}

LOAM_VECTORISED(resize_row,
                (const loam_resizer *resizer, loam_raster from, int y, float *restrict sums,
                 float *restrict out),
                (resizer, from, y, sums, out)) {
    const loam_resize_axis *across = &resizer->x, *down = &resizer->y;
    int first = loam_resizer_first_row(resizer, y);
    if (across->from == 2 * across->to && down->from == 2 * down->to && down->taps == 2) {
        const float *upper = loam_raster_row(from, loam_wrap(first, from.height));
        const float *lower = loam_raster_row(from, loam_wrap(first + 1, from.height));
        for (ptrdiff_t x = 0; x < across->to; x++)
            out[x] = 0.5f * (0.5f * upper[2 * x] + 0.5f * lower[2 * x]) +
                     0.5f * (0.5f * upper[2 * x + 1] + 0.5f * lower[2 * x + 1]);
        return;
    }
    const float *weights = down->weights + (ptrdiff_t)loam_wrap(y, down->to) * down->taps;
    for (int x = 0; x < from.width; x++)
        sums[x] = 0;
    for (int k = 0; k < down->taps; k++) {
        const float *source = loam_raster_row(from, loam_wrap(first + k, from.height));
        float weight = weights[k];
        for (int x = 0; x < from.width; x++)
            sums[x] += weight * source[x];
    }
    resize_along(across, sums, out);
}

void loam_resize_row(const loam_resizer *resizer, loam_raster from, int y, float *sums,
                     float *out) {
    resize_row(resizer->isa, resizer, from, y, sums, out);
}

typedef struct resizing {
    loam_raster from, to;
    loam_resizer resizer;
    int band; /* rows */
} resizing;

static loam_status resize_band(void *data, loam_arena *arena, int64_t index, loam_error *error) {
    const resizing *job = data;
    float *sums = LOAM_TAKE(arena, float, job->from.width);
    if (!sums)
        return loam_no_memory(error);
    int first = (int)index * job->band;
    for (int y = first; y < LOAM_MIN(first + job->band, job->to.height); y++)
        loam_resize_row(&job->resizer, job->from, y, sums, loam_raster_row(job->to, y));
    return LOAM_OK;
}

bool loam_raster_resize(loam_raster from, loam_raster to, bool wide, loam_arena *arena) {
    loam_arena_mark mark = arena->top;
    size_t work = LOAM_MAX(loam_raster_count(from), loam_raster_count(to));
    resizing job = {from, to, .band = to.height / (int)(work / 65536 + 1) + 1};
    bool done = loam_resizer_init(&job.resizer, from, to, wide, arena) &&
                loam_parallel_arenas(arena->context, (to.height - 1) / job.band + 1, resize_band,
                                     &job, NULL, NULL) == LOAM_OK;
    arena->top = mark;
    return done;
}
