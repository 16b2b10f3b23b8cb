#include "base/base.h"

#include <loam/internal/arrays.h>

#include <stdlib.h>

int loam_arrays_find(const loam_arrays *arrays, const loam_material *material) {
    for (int i = 0; i < arrays->slice_count; i++)
        if (arrays->slices[i].material == material)
            return i;
    return -1;
}

/* Until the slices are placed, `array` is the first layer with a material of that size and `index`
 * the first with that material. */
static int by_first_use(const void *left, const void *right) {
    const loam_array_slice *a = left, *b = right;
    return a->array != b->array ? a->array - b->array : a->index - b->index;
}

static int largest_first(const void *left, const void *right) {
    const loam_array_slice *a = left, *b = right;
    int larger = b->width * b->height - a->width * a->height;
    return larger ? larger : by_first_use(left, right);
}

void loam_arrays_group(const loam_layer_desc *layers, int layer_count, int most,
                       loam_arrays *arrays) {
    /* Not every device can make an image of over 2 GiB; relief takes 11 bytes a texel with mips. */
    const double most_texels = 2147483648.0 / 11;
    *arrays = (loam_arrays){0};
    int sizes = 0;
    for (int i = 0; i < layer_count; i++) {
        if (loam_arrays_find(arrays, layers[i].material) >= 0)
            continue;
        loam_material_info info = {.struct_size = sizeof info};
        loam_material_describe(layers[i].material, &info);
        loam_array_slice *slice = &arrays->slices[arrays->slice_count++], *like = arrays->slices;
        *slice = (loam_array_slice){layers[i].material, info.width, info.height, info.levels, i, i};
        while (like->width != info.width || like->height != info.height)
            like++;
        slice->array = like->array;
        sizes += like == slice;
    }
    qsort(arrays->slices, (size_t)arrays->slice_count, sizeof arrays->slices[0],
          sizes > most ? largest_first : by_first_use);
    loam_array *array = NULL;
    for (int i = 0; i < arrays->slice_count; i++) {
        loam_array_slice *slice = &arrays->slices[i];
        bool alike = array && array->width == slice->width && array->height == slice->height;
        bool fits = alike && (array->count + 1.0) * slice->width * slice->height <= most_texels;
        if (!array || (!fits && arrays->count < most)) {
            array = &arrays->arrays[arrays->count++];
            array->first = i;
        } else {
            arrays->mixed |= !alike;
        }
        array->width = LOAM_MAX(array->width, slice->width);
        array->height = LOAM_MAX(array->height, slice->height);
        array->levels = LOAM_MAX(array->levels, slice->levels);
        slice->array = arrays->count - 1;
        slice->index = array->count++;
    }
}
