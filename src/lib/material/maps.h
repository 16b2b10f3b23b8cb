/* The caller's maps as rows of floats: colour in linear light, normals as unit vectors, and
 * everything else from 0 to 1. */
#ifndef LOAM_LIB_MATERIAL_MAPS_H
#define LOAM_LIB_MATERIAL_MAPS_H

#include "material/prepare.h"

typedef struct loam_map_rows {
    const loam_preparation *job;
    loam_map map;
    int count; /* of channels: 3 for colour and normals, 1 for the others, 0 if it is missing */
    loam_channel channel;
    float range[2]; /* what is scaled to 0..1; equal if values are clamped instead */
    bool resized;
    loam_resizer resizer;
} loam_map_rows;

loam_status loam_map_rows_open(loam_preparation *job, loam_map map, loam_map_rows *rows);
/* A row at the map's own size. */
void loam_map_own_row(const loam_map_rows *map, int y, float *const *rows);
/* A row at the material's size. */
bool loam_map_row(const loam_map_rows *map, int y, float *const *rows, loam_arena *scratch);

static inline loam_raster loam_map_size(const loam_map_rows *map) {
    return (loam_raster){NULL, map->channel.image.width, map->channel.image.height};
}

#endif
