/* A caller's progress hook, made safe for work whose parts run at once and report as they like. */
#ifndef LOAM_IO_BASE_WATCH_H
#define LOAM_IO_BASE_WATCH_H

#include "base/io.h"

#include <stdatomic.h>

/* Set `hook` and zero the rest. */
typedef struct io_watch {
    loam_progress hook;
    double done;
    atomic_bool busy, cancelled;
} io_watch;

/* A loam_progress.report whose `user` is an io_watch. What the hook hears never falls, and once it
 * has cancelled it is not asked again. */
static inline bool loam_io_watch_report(void *user, double done) {
    io_watch *watch = user;
    if (watch->hook.report && !atomic_exchange(&watch->busy, true)) {
        watch->done = LOAM_MAX(watch->done, done);
        if (!atomic_load(&watch->cancelled) && !watch->hook.report(watch->hook.user, watch->done))
            atomic_store(&watch->cancelled, true);
        atomic_store(&watch->busy, false);
    }
    return !atomic_load(&watch->cancelled);
}

/* A codec whose reading was cancelled may take the file for damaged. This has the last word. */
static inline loam_status loam_io_watch_verdict(io_watch *watch, loam_status status,
                                                loam_error *error) {
    return atomic_load(&watch->cancelled) ? loam_cancelled(error) : status;
}

#endif
