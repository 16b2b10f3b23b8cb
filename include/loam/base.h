/* Errors, images and the context: what every other part of Loam stands on.
 *
 * Conventions of the whole interface
 * - A function that can fail returns a loam_status and, if `error` is not NULL, says why there.
 *   Nothing is printed, nothing exits and there is no global state.
 * - A descriptor starts with `struct_size`, which the caller sets to its sizeof; so does a struct
 *   that Loam is to fill. Later releases only append fields, and give the default for any that the
 *   caller's struct lacks. One without `struct_size` never changes, except those that Loam only
 *   hands out singly, by pointer.
 * - An array of descriptors is stepped through by the `struct_size` of its first element. In one
 *   that Loam hands out, that may be more than your sizeof: index it with loam_desc_at.
 * - A descriptor is read during the call and not kept. Pixels and objects that are kept are marked
 *   "borrowed": they must outlive the object made from them, and not change during a call on it.
 * - A function that makes an object sets it to NULL if it fails. After any other failure, outputs
 *   may be partly written. A function that returns no status does not check its pointers.
 * - Once made, an object may be used from any number of threads at once, unless a function says
 *   otherwise. Every destroy function accepts NULL.
 * - World space is right-handed, in metres: +X east, +Y up, +Z south. */
#ifndef LOAM_BASE_H
#define LOAM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(LOAM_BUILDING_SHARED)
#define LOAM_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define LOAM_API __attribute__((visibility("default")))
#else
#define LOAM_API
#endif
/* Exported for Loam's own tool and libloam-io. Such a function may change in any release. */
#define LOAM_INTERNAL_API LOAM_API

#ifdef __cplusplus
extern "C" {
#endif

#define LOAM_VERSION_MAJOR 0
#define LOAM_VERSION_MINOR 2
#define LOAM_VERSION_PATCH 0

/* The version of the library in use, as "major.minor.patch". */
LOAM_API const char *loam_version(void);

typedef enum loam_status {
    LOAM_OK = 0,
    LOAM_ERROR_INVALID = 1,     /* an argument or a file's content is wrong */
    LOAM_ERROR_MEMORY = 2,      /* an allocation failed */
    LOAM_ERROR_LIMIT = 3,       /* past a stated limit */
    LOAM_ERROR_CANCELLED = 4,   /* a progress hook asked to stop */
    LOAM_ERROR_UNAVAILABLE = 5, /* no such instruction set, Vulkan loader or device */
    LOAM_ERROR_DEVICE = 6,      /* the device ran out of memory or was lost */
    LOAM_ERROR_IO = 7           /* a file could not be read or written */
} loam_status;

typedef struct loam_error {
    loam_status status;
    char message[1020]; /* UTF-8: the cause and, where there is one, the remedy */
} loam_error;

/* Element `index` of an array of descriptors, of whichever release. */
static inline const void *loam_desc_at(const void *array, int index) {
    return (const char *)array + (size_t)index * *(const size_t *)array;
}

/* The limit of any position, size or altitude in metres. It keeps their squares within a float. */
#define LOAM_MAX_METRES 1e12

typedef enum loam_type {
    LOAM_U8 = 0,  /* 0..255 stands for 0..1 */
    LOAM_U16 = 1, /* 0..65535 stands for 0..1, in the machine's byte order */
    LOAM_F32 = 2
} loam_type;

/* Pixels in the caller's memory, top row first, channels interleaved. NULL `pixels` is no image.
 * `pixels` and `stride` are multiples of a sample's size. An input is never written to. */
typedef struct loam_image {
    void *pixels;
    int width, height;
    int channels; /* 1 to 4 */
    loam_type type;
    ptrdiff_t stride; /* bytes from one row to the next; 0 for packed rows; may be negative */
} loam_image;

/* One channel of an image. */
typedef struct loam_channel {
    loam_image image;
    int index;   /* 0 is the first channel */
    bool invert; /* read 1 - value: gloss as roughness, depth as height */
} loam_channel;

#define LOAM_MAX_IMAGE_SIDE 32768 /* of a material's map or a mask */

/* Called from any thread, perhaps from several at once. `allocate` returns memory aligned as
 * malloc's is, or NULL. */
typedef struct loam_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} loam_allocator;

/* An engine's job system. `run` calls task(data, i) once for each i below `count`, on any threads
 * and in any order, and returns when all have finished. Tasks never wait for one another, but
 * they take short locks, and one may call `run` again, as may several threads at once. Allow
 * 128 KiB of stack for a task, as for any call into libloam, besides what your hooks and a Vulkan
 * driver use. */
typedef struct loam_jobs {
    void (*run)(void *user, int count, void (*task)(void *data, int index), void *data);
    void *user;
} loam_jobs;

/* `report` gets the part done, from 0 to 1, and returns false to cancel. It is called from worker
 * threads, but never from two at once for one piece of work. */
typedef struct loam_progress {
    bool (*report)(void *user, double done);
    void *user;
} loam_progress;

/* Every instruction set gives the same bits. */
typedef enum loam_isa {
    LOAM_ISA_AUTO = 0, /* the widest that this processor has */
    LOAM_ISA_SCALAR = 1,
    LOAM_ISA_SSE2 = 2,
    LOAM_ISA_AVX2 = 3,
    LOAM_ISA_AVX512 = 4,
    LOAM_ISA_NEON = 5
} loam_isa;

LOAM_API bool loam_isa_available(loam_isa isa);
/* "auto", "scalar", "sse2", "avx2", "avx512" or "neon"; NULL past the last. */
LOAM_API const char *loam_isa_name(loam_isa isa);

#define LOAM_MAX_THREADS 256

typedef struct loam_context_desc {
    size_t struct_size;
    int threads; /* tasks that work is split into, up to the limit; 0 for one per processor */
    loam_isa isa;
    loam_allocator allocator; /* zeroed: malloc and free */
    loam_jobs jobs;           /* zeroed: Loam's own threads */
} loam_context_desc;

/* Memory, threads and the instruction set. It must outlive everything made with it. */
typedef struct loam_context loam_context;

/* `desc` may be NULL for the defaults. */
LOAM_API loam_status loam_context_create(const loam_context_desc *desc, loam_context **context,
                                         loam_error *error);
LOAM_API void loam_context_destroy(loam_context *context);
/* What the context settled on: never auto, and never 0. */
LOAM_API loam_isa loam_context_isa(const loam_context *context);
LOAM_API int loam_context_threads(const loam_context *context);

/* The context's allocator and threads, for libraries built on Loam. Memory is aligned to 64 bytes
 * and not cleared, and NULL if there is none; releasing NULL does nothing. loam_context_run is as
 * loam_jobs.run. */
LOAM_API void *loam_context_allocate(const loam_context *context, size_t size);
LOAM_API void loam_context_release(const loam_context *context, void *memory);
LOAM_API void loam_context_run(const loam_context *context, int count,
                               void (*task)(void *data, int index), void *data);

#ifdef __cplusplus
}
#endif
#endif
