/* Three passes of a box with fractional ends: Gwosdek, Grewenig, Bruhn and Weickert, "Theoretical
 * Foundations of Gaussian Convolution by Extended Box Filtering", 2011. */
#include "raster/raster.h"

#include <loam/internal/vectorise.h>

#include <math.h>
#include <string.h>

enum {
    PASSES = 3,
    LINES = 16 /* filtered side by side */
};

typedef struct sweep {
    loam_isa isa;
    const float *from;
    float *to;
    int length, line_count;
    ptrdiff_t along, across; /* values from one texel of a line to the next, and between lines */
    bool wraps;
    int radius;
    double end_weight;
} sweep;

typedef float bundle[LINES];

static int place(const sweep *job, int i) {
    if (i >= 0 && i < job->length)
        return i;
    if (job->wraps)
        return loam_wrap(i, job->length);
    return i < 0 ? 0 : job->length - 1;
}

LOAM_VECTORISED(box, (const sweep *given, bundle *restrict from, bundle *restrict to),
                (given, from, to)) {
    const sweep copy = *given, *job = &copy; /* which no store can change */
    /* In doubles, so that what leaves the sum cancels what entered it. */
    double sum[LINES] = {0};
    for (int i = -job->radius; i <= job->radius; i++)
        for (int k = 0; k < LINES; k++)
            sum[k] += from[place(job, i)][k];
    double scale = 1 / (2 * job->radius + 1 + 2 * job->end_weight);
    for (int i = 0; i < job->length; i++) {
        const float *behind = from[place(job, i - job->radius - 1)];
        const float *leaving = from[place(job, i - job->radius)];
        const float *ahead = from[place(job, i + job->radius + 1)];
        LOAM_KEEP_LOOP
        for (int k = 0; k < LINES; k++) {
            to[i][k] = (float)((sum[k] + job->end_weight * (behind[k] + ahead[k])) * scale);
            sum[k] += (double)ahead[k] - leaving[k];
        }
        LOAM_KEEP_APART;
    }
}

/* Copies `count` lines from `first` on into bundles or out of them. Rows go a square at a time,
 * since at most sizes they would push each other out of the cache. */
static inline void copy_lines(const sweep *job, int first, int count, bundle *bundles, bool out) {
    const float *from = job->from + first * job->across;
    float *to = job->to + first * job->across;
    if (job->across == 1 && count == LINES) {
        for (int i = 0; i < job->length; i++) {
#ifdef __GNUC__
            __builtin_prefetch((out ? to : from) + LOAM_MIN(i + 12, job->length - 1) * job->along);
#endif
            memcpy(out ? to + i * job->along : bundles[i], out ? bundles[i] : from + i * job->along,
                   sizeof(bundle));
        }
        return;
    }
    for (int start = 0; start < job->length; start += 4 * LINES) {
        int end = LOAM_MIN(start + 4 * LINES, job->length);
        for (int k = 0; k < count; k++) {
            for (int i = start; i < end && out; i++)
                to[k * job->across + i * job->along] = bundles[i][k];
            for (int i = start; i < end && !out; i++)
                bundles[i][k] = from[k * job->across + i * job->along];
        }
    }
}

static loam_status sweep_lines(void *data, loam_arena *arena, int64_t index, loam_error *error) {
    const sweep *job = data;
    bundle *front = LOAM_TAKE(arena, bundle, job->length);
    bundle *back = LOAM_TAKE(arena, bundle, job->length);
    if (!front || !back)
        return loam_no_memory(error);
    int first = (int)index * LINES, count = LOAM_MIN(job->line_count - first, LINES);
    if (count < LINES)
        memset(front, 0, (size_t)job->length * sizeof(bundle));
    copy_lines(job, first, count, front, false);
    box(job->isa, job, front, back);
    box(job->isa, job, back, front);
    box(job->isa, job, front, back);
    copy_lines(job, first, count, back, true);
    return LOAM_OK;
}

static void fit_box(sweep *job, double deviation) {
    double reach = fmin(deviation, job->length), variance = reach * reach / PASSES;
    double radius = floor(0.5 * sqrt(12 * variance + 1) - 0.5);
    job->radius = (int)radius;
    job->end_weight = (2 * radius + 1) * (radius * (radius + 1) - 3 * variance) /
                      (6 * (variance - (radius + 1) * (radius + 1)));
}

loam_status loam_raster_blur_watched(loam_raster from, loam_raster to, const double deviation[2],
                                     loam_edges edges, const loam_context *context,
                                     const loam_progress *progress, loam_error *error) {
    sweep sweeps[2] = {{.from = from.values,
                        .length = to.width,
                        .line_count = to.height,
                        .along = 1,
                        .across = to.width,
                        .wraps = edges != LOAM_EDGES_CLAMP},
                       {.from = to.values,
                        .length = to.height,
                        .line_count = to.width,
                        .along = to.width,
                        .across = 1,
                        .wraps = edges == LOAM_EDGES_WRAP}};
    for (int axis = 0; axis < 2; axis++) {
        sweep *job = &sweeps[axis];
        job->isa = loam_context_isa(context);
        job->to = to.values;
        fit_box(job, deviation[axis]);
        LOAM_TRY(loam_parallel_arenas(context, (job->line_count + LINES - 1) / LINES, sweep_lines,
                                      job, progress, error));
    }
    return LOAM_OK;
}

bool loam_raster_blur(loam_raster from, loam_raster to, double deviation_x, double deviation_y,
                      loam_edges edges, loam_arena *arena) {
    return loam_raster_blur_watched(from, to, (const double[]){deviation_x, deviation_y}, edges,
                                    arena->context, arena->progress, NULL) == LOAM_OK;
}
