/* Mips, without ever holding a large one. A band of rows is drawn through the fine levels, each of
 * which keeps only the few rows that the next one filters. The coarse levels are made whole. */
#include "material/prepare.h"

enum {
    MOST_STREAMED = 4 /* levels */
};

typedef struct pyramid_job {
    const loam_pyramid *pyramid;
    const loam_mip *mips;
    int streamed, band;                   /* the first level held whole, and a band's rows of it */
    loam_resizer resizers[MOST_STREAMED]; /* from each level to the next */
    loam_raster whole[LOAM_MOST_ROWS];
    int level; /* of `whole` */
} pyramid_job;

/* Rows are not wrapped, so that they only ever count up. */
typedef struct stream {
    loam_raster rings[LOAM_MOST_ROWS];
    int next;
    int first, end; /* the rows that this band stores; its neighbours make some of them too */
} stream;

typedef struct band {
    const pyramid_job *job;
    stream streams[MOST_STREAMED + 1];
    float *sums;
    loam_arena *arena;
} band;

static bool make_rows(band *work, int level, int end) {
    const pyramid_job *job = work->job;
    const loam_pyramid *pyramid = job->pyramid;
    stream *own = &work->streams[level];
    for (; own->next < end; own->next++) {
        int y = own->next;
        const loam_resizer *resizer = level > 0 ? &job->resizers[level - 1] : NULL;
        if (resizer &&
            !make_rows(work, level - 1, loam_resizer_first_row(resizer, y) + resizer->y.taps))
            return false;
        float *rows[LOAM_MOST_ROWS] = {0};
        for (int k = 0; k < pyramid->count; k++) {
            rows[k] = loam_raster_row(own->rings[k], loam_wrap(y, own->rings[k].height));
            if (resizer)
                loam_resize_row(resizer, own[-1].rings[k], y, work->sums, rows[k]);
        }
        loam_arena_mark mark = work->arena->top;
        if (!resizer &&
            !pyramid->read(pyramid->data, loam_wrap(y, job->mips[0].height), rows, work->arena))
            return false;
        if (level < job->streamed && y >= own->first && y < own->end &&
            !pyramid->store(pyramid->data, level, y, rows, work->arena))
            return false;
        work->arena->top = mark;
    }
    return true;
}

static loam_status run_band(void *data, loam_arena *arena, int64_t index, loam_error *error) {
    const pyramid_job *job = data;
    band work = {job, .sums = LOAM_TAKE(arena, float, job->mips[0].width), .arena = arena};
    stream *top = &work.streams[job->streamed];
    int height = job->mips[job->streamed].height;
    top->next = top->first = (int)index * job->band;
    top->end = LOAM_MIN(top->first + job->band, height);
    bool done = work.sums != NULL;
    for (int k = 0; k < job->pyramid->count; k++)
        top->rings[k] = job->whole[k];
    for (int level = job->streamed - 1; level >= 0; level--) {
        stream *own = &work.streams[level];
        const loam_resizer *resizer = &job->resizers[level];
        own->next = loam_resizer_first_row(resizer, own[1].next);
        own->first = own[1].first * resizer->y.from / resizer->y.to;
        own->end = own[1].end * resizer->y.from / resizer->y.to;
        for (int k = 0; k < job->pyramid->count; k++)
            done =
                done && loam_raster_take(&own->rings[k], resizer->x.from, resizer->y.taps, arena);
    }
    done = done && make_rows(&work, job->streamed, top->end);
    /* Rounding may leave a level's last row out of the filter above it. */
    for (int level = job->streamed - 1; level >= 0; level--)
        done = done && make_rows(&work, level, work.streams[level].end);
    return done ? LOAM_OK : loam_no_memory(error);
}

static bool store_whole(void *data, int y, loam_arena *scratch) {
    const pyramid_job *job = data;
    float *rows[LOAM_MOST_ROWS] = {0};
    for (int k = 0; k < job->pyramid->count; k++)
        rows[k] = loam_raster_row(job->whole[k], y);
    return job->pyramid->store(job->pyramid->data, job->level, y, rows, scratch);
}

/* Brings `whole` to the size of its level. */
static bool take_level(pyramid_job *job, bool wide, loam_arena *arena) {
    const loam_mip *mip = &job->mips[job->level];
    for (int k = 0; k < job->pyramid->count; k++) {
        loam_raster finer = job->whole[k];
        if (!loam_raster_take(&job->whole[k], mip->width, mip->height, arena) ||
            (finer.values && !loam_raster_resize(finer, job->whole[k], wide, arena)))
            return false;
    }
    return true;
}

loam_status loam_pyramid_run(loam_preparation *preparation, double share,
                             const loam_pyramid *pyramid) {
    loam_arena *arena = &preparation->arena;
    loam_arena_mark mark = arena->top;
    bool wide = preparation->desc->mip_filter == LOAM_MIP_FILTER_WIDE;
    const loam_mip *mips = preparation->material->mips;
    pyramid_job job = {pyramid, mips, .band = wide ? 16 : 8};
    for (; job.level < MOST_STREAMED &&
           loam_raster_count(loam_mip_size(&mips[job.level])) > LOAM_WHOLE_TEXELS;
         job.level++)
        if (!loam_resizer_init(&job.resizers[job.level], loam_mip_size(&mips[job.level]),
                               loam_mip_size(&mips[job.level + 1]), wide, arena))
            return loam_no_memory(preparation->error);
    job.streamed = job.level;
    if (job.streamed == 0)
        job.band = mips[0].height;
    for (; job.level < preparation->material->info.levels; job.level++) {
        if (!take_level(&job, wide, arena))
            return loam_no_memory(preparation->error);
        if (job.level == job.streamed)
            LOAM_TRY(loam_parallel_arenas(
                arena->context, (mips[job.level].height - 1) / job.band + 1, run_band, &job,
                loam_preparation_step(preparation, share), preparation->error));
        if (pyramid->begin)
            pyramid->begin(pyramid->data, job.level, job.whole);
        LOAM_TRY(loam_each_row(preparation, 0, loam_mip_size(&mips[job.level]), store_whole, &job));
    }
    arena->top = mark;
    return LOAM_OK;
}
