/* Prepared materials on disk, a file for each key. Any number of processes may share a folder:
 * entries only ever appear whole, and one that is in use outlives its removal. Nothing here fails
 * for more than a miss. */
#ifndef LOAM_IO_MATERIAL_DISK_CACHE_H
#define LOAM_IO_MATERIAL_DISK_CACHE_H

#include <loam/io/recipe.h>

/* An entry starts with what was said while its maps were decoded, to be said again. */
typedef struct cache_notes {
    uint64_t digest; /* of the key and the rest */
    uint32_t size;
    char text[2036];
} cache_notes;

typedef struct cache_entry {
    const loam_context *context;
    loam_disk_cache cache;
    uint64_t key;
    int needed_width;
    loam_progress progress;
    cache_notes notes;
} cache_entry;

/* NULL unless the entry is there, is sound and has the mips that are needed. Fills its notes. */
loam_material *loam_io_cache_find(cache_entry *entry);

/* Begins an entry, unless there is no room for about `bytes` or the folder cannot be written. End
 * it with loam_io_cache_add or loam_outputs_destroy. */
loam_outputs *loam_io_cache_begin(const cache_entry *entry, uint64_t bytes, loam_output **output);
/* Stores the material, and returns it mapped from its entry, or NULL. */
loam_material *loam_io_cache_add(cache_entry *entry, loam_outputs *outputs, loam_output *output,
                                 const loam_material *material);

#endif
