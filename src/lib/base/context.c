#include "base/base.h"
#include "base/pool.h"

#include <loam/internal/context.h>

#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 64,
    LARGE = 2 << 20 /* bytes from which a block may be kept for reuse */
};

/* It lies ALIGNMENT bytes before a large block. */
typedef struct large_block {
    size_t size;
    struct large_block *next;
} large_block;

typedef struct spare_blocks {
    loam_monitor monitor;
    int keepers;
    large_block *first;
} spare_blocks;

struct loam_context {
    loam_context_desc desc; /* with every default filled in */
    loam_pool pool;
    spare_blocks *spares, own_spares; /* the one thing that changes in a const context */
};

#define TEXT(x) #x
#define VERSION(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *loam_version(void) {
    return VERSION(LOAM_VERSION_MAJOR, LOAM_VERSION_MINOR, LOAM_VERSION_PATCH);
}

static void *default_allocate(void *user, size_t size) {
    (void)user;
    void *memory = malloc(size);
    if (memory)
        loam_prefer_large_pages(memory, size);
    return memory;
}

static void default_release(void *user, void *memory) {
    (void)user;
    free(memory);
}

static loam_status complete(loam_context_desc *desc, loam_error *error) {
    if (desc->threads < 0 || desc->threads > LOAM_MAX_THREADS)
        return loam_invalid(error, "threads is %d: give 1 to %d, or 0 for one per processor",
                            desc->threads, LOAM_MAX_THREADS);
    if (!desc->allocator.allocate != !desc->allocator.release)
        return loam_invalid(error, "the allocator needs both allocate and release");
    if (!loam_isa_name(desc->isa))
        return loam_invalid(error, "isa is %d, which is no loam_isa", (int)desc->isa);
    if (!loam_isa_available(desc->isa))
        return loam_fail(error, LOAM_ERROR_UNAVAILABLE,
                         "this processor or this build has no %s: use auto",
                         loam_isa_name(desc->isa));
    for (loam_isa isa = LOAM_ISA_NEON; desc->isa == LOAM_ISA_AUTO; isa--)
        if (loam_isa_available(isa))
            desc->isa = isa;
    if (desc->threads == 0) {
        int processors = loam_processor_count();
        desc->threads = LOAM_CLAMP(processors, 1, LOAM_MAX_THREADS);
    }
    if (!desc->allocator.allocate)
        desc->allocator = (loam_allocator){default_allocate, default_release, NULL};
    return LOAM_OK;
}

loam_status loam_context_create(const loam_context_desc *desc, loam_context **context,
                                loam_error *error) {
    if (!context)
        return loam_invalid(error, "there is nowhere to put the context");
    *context = NULL;
    loam_context_desc ours = {.struct_size = sizeof ours};
    if (desc)
        LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_context_desc", error));
    LOAM_TRY(complete(&ours, error));
    loam_context *made = ours.allocator.allocate(ours.allocator.user, sizeof *made);
    if (!made)
        return loam_no_memory(error);
    loam_pool_start(&made->pool, ours.jobs.run ? 0 : ours.threads - 1);
    if (!ours.jobs.run)
        ours.jobs = (loam_jobs){loam_pool_run, &made->pool};
    made->desc = ours;
    made->spares = memset(&made->own_spares, 0, sizeof made->own_spares);
    loam_monitor_init(&made->spares->monitor);
    *context = made;
    return LOAM_OK;
}

void loam_context_destroy(loam_context *context) {
    if (!context)
        return;
    loam_pool_stop(&context->pool);
    loam_monitor_release(&context->spares->monitor);
    context->desc.allocator.release(context->desc.allocator.user, context);
}

loam_isa loam_context_isa(const loam_context *context) {
    return context->desc.isa;
}

int loam_context_threads(const loam_context *context) {
    return context->desc.threads;
}

/* The byte before the aligned memory says how far back the allocation starts. Only for a large
 * block is that past ALIGNMENT. */
static void give_back(const loam_context *context, unsigned char *aligned) {
    context->desc.allocator.release(context->desc.allocator.user, aligned - aligned[-1]);
}

/* Of that size, or of any if it is 0. */
static void *take_spare(spare_blocks *spares, size_t size) {
    loam_monitor_enter(&spares->monitor);
    large_block **link = &spares->first;
    while (*link && size != 0 && (*link)->size != size)
        link = &(*link)->next;
    large_block *block = *link;
    if (block)
        *link = block->next;
    loam_monitor_leave(&spares->monitor);
    return block ? (unsigned char *)block + ALIGNMENT : NULL;
}

static bool free_spares(const loam_context *context) {
    bool any = false;
    for (void *spare; (spare = take_spare(context->spares, 0)); any = true)
        give_back(context, spare);
    return any;
}

void *loam_context_allocate(const loam_context *context, size_t size) {
    if (size > PTRDIFF_MAX - 2 * ALIGNMENT)
        return NULL;
    unsigned char *start = size >= LARGE ? take_spare(context->spares, size) : NULL;
    if (start)
        return start;
    const loam_allocator *allocator = &context->desc.allocator;
    size_t room = size >= LARGE ? 2 * ALIGNMENT : ALIGNMENT;
    do
        start = allocator->allocate(allocator->user, size + room);
    while (!start && free_spares(context));
    if (!start)
        return NULL;
    unsigned char gap = (unsigned char)(room - (uintptr_t)start % ALIGNMENT);
    start[gap - 1] = gap;
    if (size >= LARGE)
        ((large_block *)(start + gap - ALIGNMENT))->size = size;
    return start + gap;
}

void loam_context_release(const loam_context *context, void *memory) {
    unsigned char *aligned = memory;
    bool kept = false;
    if (aligned && aligned[-1] > ALIGNMENT) {
        spare_blocks *spares = context->spares;
        large_block *block = (large_block *)(aligned - ALIGNMENT);
        loam_monitor_enter(&spares->monitor);
        if ((kept = spares->keepers > 0)) {
            block->next = spares->first;
            spares->first = block;
        }
        loam_monitor_leave(&spares->monitor);
    }
    if (aligned && !kept)
        give_back(context, aligned);
}

static void count_keepers(spare_blocks *spares, int change) {
    loam_monitor_enter(&spares->monitor);
    spares->keepers += change;
    loam_monitor_leave(&spares->monitor);
}

void loam_context_begin_reuse(const loam_context *context) {
    count_keepers(context->spares, 1);
}

void loam_context_end_reuse(const loam_context *context) {
    count_keepers(context->spares, -1);
    free_spares(context);
}

void loam_context_run(const loam_context *context, int count, void (*task)(void *data, int index),
                      void *data) {
    if (count == 1)
        task(data, 0);
    else if (count > 1)
        context->desc.jobs.run(context->desc.jobs.user, count, task, data);
}

void *loam_allocate_zeroed(const loam_context *context, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / size)
        return NULL;
    void *memory = loam_context_allocate(context, count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *loam_buffer_reserve(const loam_context *context, loam_buffer *buffer, size_t size) {
    if (!buffer->memory || size > buffer->size) {
        loam_context_release(context, buffer->memory);
        buffer->size = size + size / 4;
        buffer->memory = loam_context_allocate(context, buffer->size);
    }
    return buffer->memory;
}

void loam_buffer_release(const loam_context *context, loam_buffer *buffer) {
    loam_context_release(context, buffer->memory);
    *buffer = (loam_buffer){0};
}
