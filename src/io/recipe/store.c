#include "recipe/tree.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define CHUNK_SIZE 16384
#define ALIGNMENT 16

struct recipe_chunk {
    struct recipe_chunk *next;
    size_t used, size;
    _Alignas(ALIGNMENT) char bytes[];
};

void *loam_store_take(recipe_store *store, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / 2 / size)
        return NULL;
    size_t wanted = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct recipe_chunk *chunk = store->chunks;
    if (!chunk || chunk->size - chunk->used < wanted) {
        size_t room = LOAM_MAX(wanted, CHUNK_SIZE);
        chunk = loam_allocate_zeroed(store->context, 1, sizeof *chunk + room);
        if (!chunk)
            return NULL;
        chunk->next = store->chunks;
        chunk->size = room;
        store->chunks = chunk;
    }
    chunk->used += wanted;
    return chunk->bytes + chunk->used - wanted;
}

char *loam_store_format(recipe_store *store, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = loam_store_take(store, size, 1);
    if (!text)
        return NULL;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void loam_store_release(recipe_store *store) {
    while (store->chunks) {
        struct recipe_chunk *chunk = store->chunks;
        store->chunks = chunk->next;
        loam_context_release(store->context, chunk);
    }
}
