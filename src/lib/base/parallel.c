/* Parallel loops on the context's job system. */
#include "base/base.h"
#include "base/os.h"

typedef struct loop {
    loam_monitor monitor;
    int64_t count, started, finished;
    loam_item item;
    void *data;
    const loam_progress *progress;
    loam_status status; /* of the first item that failed */
    loam_error *error;
} loop;

static void work(void *data, int worker) {
    loop *shared = data;
    const loam_progress *progress = shared->progress;
    loam_error error;
    loam_monitor_enter(&shared->monitor);
    while (shared->status == LOAM_OK && shared->started < shared->count) {
        int64_t index = shared->started++;
        loam_monitor_leave(&shared->monitor);
        loam_status status = shared->item(shared->data, worker, index, &error);
        loam_monitor_enter(&shared->monitor);
        if (shared->status != LOAM_OK)
            break;
        double done = (double)++shared->finished / (double)shared->count;
        if (status == LOAM_OK && progress && progress->report &&
            !progress->report(progress->user, done))
            status = loam_cancelled(&error);
        shared->status = status;
        if (status != LOAM_OK && shared->error)
            *shared->error = error;
    }
    loam_monitor_leave(&shared->monitor);
}

loam_status loam_parallel(const loam_context *context, int64_t count, loam_item item, void *data,
                          const loam_progress *progress, loam_error *error) {
    loop shared = {
        .count = count, .item = item, .data = data, .progress = progress, .error = error};
    loam_monitor_init(&shared.monitor);
    loam_context_run(context, (int)LOAM_MIN(count, loam_context_threads(context)), work, &shared);
    loam_monitor_release(&shared.monitor);
    return shared.status;
}

typedef struct bands {
    void (*rows)(void *data, int first, int end);
    void *data;
    int64_t row_count, band_count;
} bands;

static void run_band(void *data, int index) {
    const bands *all = data;
    all->rows(all->data, (int)(all->row_count * index / all->band_count),
              (int)(all->row_count * (index + 1) / all->band_count));
}

void loam_parallel_rows(const loam_context *context, int count, int width,
                        void (*rows)(void *data, int first, int end), void *data) {
    /* Waking a thread costs about as much as this many values. */
    const int64_t least_work = 16384;
    int64_t worth = (int64_t)count * width / least_work + 1;
    int most = LOAM_MIN(count, 4 * loam_context_threads(context));
    bands all = {rows, data, count, LOAM_MIN(worth, most)};
    loam_context_run(context, (int)all.band_count, run_band, &all);
}
