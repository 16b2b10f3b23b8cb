/* Errors, descriptors and small helpers that libloam, libloam-io and the tool all use. */
#ifndef LOAM_INTERNAL_COMMON_H
#define LOAM_INTERNAL_COMMON_H

#include "../base.h"

#include <stdarg.h>

#if defined(__MINGW32__)
#define LOAM_PRINTF(at, first) __attribute__((format(gnu_printf, at, first)))
#elif defined(__GNUC__)
#define LOAM_PRINTF(at, first) __attribute__((format(printf, at, first)))
#else
#define LOAM_PRINTF(at, first)
#endif

#define LOAM_PI 3.14159265358979323846
#define LOAM_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define LOAM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LOAM_MAX(a, b) ((a) > (b) ? (a) : (b))
#define LOAM_CLAMP(x, lo, hi) LOAM_MIN(LOAM_MAX(x, lo), hi)

/* Returns from the calling function if `call` fails. */
#define LOAM_TRY(call)                                                                             \
    do {                                                                                           \
        loam_status try_status = (call);                                                           \
        if (try_status != LOAM_OK)                                                                 \
            return try_status;                                                                     \
    } while (0)

/* As vsnprintf, but text that does not fit is cut between UTF-8 letters. */
LOAM_INTERNAL_API void loam_text_format(char *text, size_t size, const char *format,
                                        va_list arguments) LOAM_PRINTF(3, 0);

/* `error` may be NULL. */
LOAM_INTERNAL_API void loam_error_set(loam_error *error, loam_status status, const char *format,
                                      ...) LOAM_PRINTF(3, 4);
/* Puts "<prefix>: " before the message. */
LOAM_INTERNAL_API void loam_error_prefix(loam_error *error, const char *format, ...)
    LOAM_PRINTF(2, 3);

/* Macros, so that static analysis sees which status comes back. */
#define loam_fail(error, status, ...) (loam_error_set(error, status, __VA_ARGS__), status)
#define loam_invalid(error, ...) loam_fail(error, LOAM_ERROR_INVALID, __VA_ARGS__)
#define loam_no_memory(error) loam_fail(error, LOAM_ERROR_MEMORY, "out of memory")
#define loam_cancelled(error) loam_fail(error, LOAM_ERROR_CANCELLED, "cancelled")

/* Lays the caller's descriptor, of whatever release, over `ours`, which holds the defaults. */
LOAM_INTERNAL_API loam_status loam_desc_read(void *ours, size_t size, const void *theirs,
                                             const char *type, loam_error *error);
/* Fills as much of the caller's struct as its struct_size allows. */
LOAM_INTERNAL_API void loam_desc_write(void *theirs, const void *ours, size_t size);

/* Returns NULL when memory runs out. */
LOAM_INTERNAL_API void *loam_allocate_zeroed(const loam_context *context, size_t count,
                                             size_t size);

/* FNV-1a, continued from `hash`. */
LOAM_INTERNAL_API uint64_t loam_hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
