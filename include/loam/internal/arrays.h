/* A world's materials, grouped by size into texture arrays: for the Vulkan back end, the renderer
 * and generated materials. */
#ifndef LOAM_INTERNAL_ARRAYS_H
#define LOAM_INTERNAL_ARRAYS_H

#include "../world.h"

typedef struct loam_array_slice {
    const loam_material *material;
    int width, height, levels;
    int array, index; /* where it lies */
} loam_array_slice;

typedef struct loam_array {
    int width, height, levels; /* the greatest of any slice */
    int first, count;          /* its slices */
} loam_array;

typedef struct loam_arrays {
    loam_array_slice slices[LOAM_MAX_LAYERS]; /* each material once, array by array */
    int slice_count;
    loam_array arrays[LOAM_MAX_LAYERS]; /* in the order that the layers first use them */
    int count;
    bool mixed; /* the last array holds several sizes */
} loam_arrays;

/* Makes at most `most` arrays. If that is too few, the smallest materials share the last. */
LOAM_INTERNAL_API void loam_arrays_group(const loam_layer_desc *layers, int layer_count, int most,
                                         loam_arrays *arrays);
/* The index of a material in `slices`, or -1. */
LOAM_INTERNAL_API int loam_arrays_find(const loam_arrays *arrays, const loam_material *material);

#endif
