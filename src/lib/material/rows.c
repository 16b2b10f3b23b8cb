/* Passes over the rows of a material that is being prepared. */
#include "material/prepare.h"

#include <math.h>

static bool report(void *user, double done) {
    loam_preparation *job = user;
    job->done = LOAM_MAX(job->done, job->step[0] + done * (job->step[1] - job->step[0]));
    return job->desc->progress.report(job->desc->progress.user, LOAM_MIN(job->done, 1));
}

const loam_progress *loam_preparation_step(loam_preparation *job, double share) {
    job->step[0] = job->step[1];
    job->step[1] += share;
    job->progress = (loam_progress){job->desc->progress.report ? report : NULL, job};
    return &job->progress;
}

uint32_t *loam_held_row(const loam_preparation *job, int level, int plane, int y) {
    const loam_mip *mip = &job->material->mips[level];
    if (level < job->material->info.first_level) {
        if (y % loam_row_step(mip) != 0)
            return NULL;
        y /= loam_row_step(mip);
        mip = &job->samples[level];
    }
    return mip->planes[plane] ? mip->planes[plane] + loam_mip_place(mip, 0, y) : NULL;
}

typedef struct row_pass {
    loam_row_task task;
    void *data;
    int height, band;
} row_pass;

static loam_status run_rows(void *data, loam_arena *arena, int64_t index, loam_error *error) {
    const row_pass *pass = data;
    int first = (int)index * pass->band;
    for (int y = first; y < LOAM_MIN(first + pass->band, pass->height); y++) {
        if (!pass->task(pass->data, y, arena))
            return loam_no_memory(error);
        loam_arena_clear(arena);
    }
    return LOAM_OK;
}

loam_status loam_each_row(loam_preparation *job, double share, loam_raster size, loam_row_task task,
                          void *data) {
    row_pass pass = {task, data, size.height, 65536 / size.width};
    return loam_parallel_arenas(job->arena.context, (size.height - 1) / pass.band + 1, run_rows,
                                &pass, loam_preparation_step(job, share), job->error);
}

loam_status loam_wide_blur_make(loam_preparation *job, loam_raster from, const double deviation[2],
                                double texels, loam_wide_blur *blur) {
    double shrink = fmax(floor(fmin(deviation[0], deviation[1]) / texels), 1);
    loam_raster *small = &blur->small;
    if (!loam_raster_take(small, (int)ceil(from.width / shrink), (int)ceil(from.height / shrink),
                          &job->arena) ||
        !loam_resizer_init(&blur->enlarger, *small, from, false, &job->arena) ||
        (shrink > 1 && !loam_raster_resize(from, *small, false, &job->arena)))
        return loam_no_memory(job->error);
    const double scaled[2] = {deviation[0] * small->width / from.width,
                              deviation[1] * small->height / from.height};
    return loam_raster_blur_watched(shrink > 1 ? *small : from, *small,
                                    shrink > 1 ? scaled : deviation, LOAM_EDGES_WRAP,
                                    job->arena.context, loam_preparation_step(job, 0), job->error);
}

float *loam_wide_blur_row(const loam_wide_blur *blur, int y, loam_arena *scratch) {
    float *sums = LOAM_TAKE(scratch, float, blur->small.width);
    float *row = LOAM_TAKE(scratch, float, blur->enlarger.x.to);
    if (!sums || !row)
        return NULL;
    loam_resize_row(&blur->enlarger, blur->small, y, sums, row);
    return row;
}

LOAM_VECTORISED(widen, (const float *values, int count, float *range), (values, count, range)) {
    enum {
        LANES = 16
    };
    float least[LANES], most[LANES];
    for (int k = 0; k < LANES; k++)
        least[k] = most[k] = values[LOAM_MAX(count - 1 - k, 0)];
    for (int i = 0; i + LANES <= count; i += LANES) {
        LOAM_KEEP_LOOP
        for (int k = 0; k < LANES; k++) {
            least[k] = LOAM_MIN(least[k], values[i + k]);
            most[k] = LOAM_MAX(most[k], values[i + k]);
        }
    }
    for (int k = 0; k < LANES; k++) {
        range[0] = LOAM_MIN(range[0], least[k]);
        range[1] = LOAM_MAX(range[1], most[k]);
    }
}

void loam_range_widen(loam_isa isa, const float *values, int count, float range[2]) {
    widen(isa, values, count, range);
}
