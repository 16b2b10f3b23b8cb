/* Scratch memory for one worker: taken piece by piece, given back to a mark, and kept for reuse. */
#ifndef LOAM_LIB_ARENA_H
#define LOAM_LIB_ARENA_H

#include "base/base.h"

typedef struct loam_arena_mark {
    struct loam_slab *slab;
    size_t used;
} loam_arena_mark;

/* Set `context` and zero the rest. To give memory back, keep a copy of `top` and assign it. */
typedef struct loam_arena {
    const loam_context *context;
    struct loam_slab *first;
    loam_arena_mark top;
    const loam_progress *progress; /* for long work that is given the arena; may be NULL */
} loam_arena;

/* Reports the part done. Returns false if the work is to stop. */
static inline bool loam_arena_report(const loam_arena *arena, double done) {
    return !arena->progress || arena->progress->report(arena->progress->user, done);
}

/* Aligned to 64 bytes and not cleared; NULL if there is no memory. LOAM_OVERREAD bytes past the end
 * may be read, though they mean nothing. */
void *loam_arena_take(loam_arena *arena, size_t count, size_t size);
void loam_arena_clear(loam_arena *arena);
void loam_arena_release(loam_arena *arena);

#define LOAM_OVERREAD 256
#define LOAM_TAKE(arena, type, count)                                                              \
    ((type *)loam_arena_take(arena, (size_t)(count), sizeof(type)))

/* As loam_parallel, but each item gets its worker's arena, cleared. */
typedef loam_status (*loam_arena_item)(void *data, loam_arena *arena, int64_t index,
                                       loam_error *error);
loam_status loam_parallel_arenas(const loam_context *context, int64_t count, loam_arena_item item,
                                 void *data, const loam_progress *progress, loam_error *error);

#endif
