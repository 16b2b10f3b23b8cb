/* Errors, descriptors and parallel loops, for the library's own use. */
#ifndef LOAM_LIB_BASE_H
#define LOAM_LIB_BASE_H

#include <loam/internal/common.h>

#include <math.h>

/* Before a short loop over lanes. Unrolled first, it would no longer be seen as one vector
 * operation. */
#if defined(__GNUC__) || defined(__clang__)
#define LOAM_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define LOAM_KEEP_LOOP
#endif

/* Passes on what one of the caller's readers returned. `reason` was zeroed before it ran. */
loam_status loam_reader_result(loam_status status, const loam_error *reason, loam_error *error);

/* A buffer that grows on demand and keeps nothing when it does. Zeroed is empty. */
typedef struct loam_buffer {
    void *memory;
    size_t size;
} loam_buffer;

/* Returns NULL if it cannot grow. */
void *loam_buffer_reserve(const loam_context *context, loam_buffer *buffer, size_t size);
void loam_buffer_release(const loam_context *context, loam_buffer *buffer);

/* Calls item(data, worker, i, error) for each i below `count`, until one fails or `progress` (which
 * may be NULL) cancels. `worker` is below loam_context_threads() and no two items run at once with
 * the same one, so it can index scratch memory. */
typedef loam_status (*loam_item)(void *data, int worker, int64_t index, loam_error *error);
loam_status loam_parallel(const loam_context *context, int64_t count, loam_item item, void *data,
                          const loam_progress *progress, loam_error *error);

/* Calls rows(data, first, end) on bands that together cover `count` rows of `width` values. */
void loam_parallel_rows(const loam_context *context, int count, int width,
                        void (*rows)(void *data, int first, int end), void *data);

/* A whole number of any size, modulo 2^32. */
static inline uint32_t loam_wrap_whole(double whole) {
    return (uint32_t)(int64_t)(fabs(whole) < 0x1p62 ? whole : fmod(whole, 0x1p32));
}

static inline int loam_floor_divide(int a, int b) {
    return a / b - (a % b < 0);
}

#endif
