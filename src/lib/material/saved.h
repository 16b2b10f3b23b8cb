/* The start of a saved material: docs/library.md has the format. */
#ifndef LOAM_LIB_MATERIAL_SAVED_H
#define LOAM_LIB_MATERIAL_SAVED_H

#include "material/material.h"

/* Little-endian, as is every machine that Loam is built for. Any change is a new version. */
typedef struct loam_saved_header {
    char magic[8];
    uint32_t version;
    uint32_t width, height, first_level, maps, planes, rank_source;
    float tilt, luma_deviation, levelled_deviation;
    float mean[9], least[9], most[9], deviation[9], lean[9];
    uint32_t unused[19];
    uint64_t sums[17]; /* of the table, and then of each level from the smallest on */
    uint64_t sum;      /* of all the above */
} loam_saved_header;

_Static_assert(sizeof(loam_saved_header) == 448, "texels start on a cache line");
_Static_assert(LOAM_CHANNEL_COUNT == 9 && LOAM_MAX_MIPS == 16 && LOAM_PLANE_COUNT == 5,
               "version 1 holds just these");

uint64_t loam_saved_header_sum(const loam_saved_header *header);

#endif
