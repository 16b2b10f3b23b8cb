/* What a world takes over from the one before it. Whatever is slow to work out is kept under a key
 * of all that it depends on, and is shared by the worlds that ask for that key. The content of
 * altitudes, masks and voxels is in no key, so editing them leaves percentiles, `cover`, flow and
 * `near` as they were. */
#ifndef LOAM_LIB_EDIT_H
#define LOAM_LIB_EDIT_H

#include "surface/surface.h"

typedef struct loam_edit {
    loam_arena *memory; /* the world's */
    const loam_surface *surface;
    struct loam_link *kept;

    /* Only while the world is being made. */
    const loam_change *changes;
    int change_count;
    double least[2], most[2]; /* the corners of what the changes reach, in metres on the map */
    loam_progress report;     /* the caller's */
    loam_progress progress;   /* of the present stage */
    double stage[2], done;
    bool cancelled;
} loam_edit;

/* `before` may be NULL. Call loam_edit_release even after a failure. */
loam_status loam_edit_begin(loam_edit *edit, const loam_edit *before, const loam_world_desc *desc,
                            loam_arena *memory, loam_error *error);
/* Progress now runs from where the last stage ended to `until`. */
void loam_edit_stage(loam_edit *edit, double until);
/* Lets go of all that is kept, or only of what this world has not asked for. */
void loam_edit_release(loam_edit *edit, bool all);

#define LOAM_KEY(key, ...)                                                                         \
    loam_hash_bytes(key, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))
/* Of a mask as the caller gave it, whether or not it has been feathered since. */
uint64_t loam_edit_mask_key(const loam_edit *edit, const loam_channel *mask);

/* The result kept under a key, or NULL. It must not be written to. */
void *loam_edit_find(loam_edit *edit, uint64_t key);
/* Room for a new result, to be filled; NULL if there is no memory. */
void *loam_edit_add(loam_edit *edit, uint64_t key, size_t size);

/* The texels that the caller changed in a mask, or the samples in the ground if `mask` is NULL. */
loam_rect loam_edit_changed(const loam_edit *edit, const loam_image *mask);
/* Widens a rectangle within a picture of the map. What passes a planet's edge or pole goes all the
 * way round. */
loam_rect loam_edit_grow(const loam_edit *edit, loam_rect rect, const int by[2], int width,
                         int height);
/* Adds to the area that may differ what lies within `reach` of some texels of a picture that is
 * stretched over the map. */
void loam_edit_touch(loam_edit *edit, loam_rect texels, int width, int height, int reach);

/* A kept plane whose every texel depends on the data within `reach` texels. */
typedef struct loam_plane_job {
    uint64_t key;
    loam_raster plane;
    int reach[2];
    /* Fills `part` as if the plane ended where `window` does. */
    loam_status (*make)(const void *data, loam_rect window, loam_raster part, loam_edges edges,
                        loam_arena *scratch, loam_error *error);
    const void *data;
} loam_plane_job;

/* Replaces the plane, which loam_edit_find gave, by one that is made afresh around `changed`. */
loam_status loam_edit_patch(loam_edit *edit, loam_plane_job *job, loam_rect changed,
                            loam_error *error);

#endif
