/* From files to prepared materials, by way of the cache: for recipes, and for commands that take
 * materials alone. */
#ifndef LOAM_INTERNAL_MATERIALS_H
#define LOAM_INTERNAL_MATERIALS_H

#include "../io/recipe.h"

#define LOAM_NO_TEXELS (-1)

/* Its hooks are called from any thread, but never from two at once. */
typedef struct loam_material_request {
    loam_material_files_desc source;
    int needed_width; /* as in loam_material_desc, or LOAM_NO_TEXELS */
    /* Hears of each file, with the stamp that it had before it was read. */
    void (*opened)(void *user, const char *path, uint64_t stamp);
    void *user;

    loam_material *material; /* the caller's to destroy; NULL after a failure */
    loam_error error;
} loam_material_request;

typedef struct loam_material_batch {
    loam_material_request *requests;
    int count;
    const loam_blend_desc *blend; /* that they are prepared for */
    loam_disk_cache cache;
    loam_progress progress;
} loam_material_batch;

/* Each request succeeds or fails alone. This fails only if it is cancelled or cannot begin. However
 * many threads there are, at most two materials are being prepared at once. */
LOAM_INTERNAL_API loam_status loam_materials_load(const loam_context *context,
                                                  const loam_material_batch *batch,
                                                  loam_error *error);

/* The cache that LOAM_CACHE and LOAM_CACHE_SIZE ask for. Its folder is kept in `folder`. */
LOAM_INTERNAL_API loam_status loam_disk_cache_of_user(loam_disk_cache *cache, loam_path *folder,
                                                      loam_error *error);

#endif
