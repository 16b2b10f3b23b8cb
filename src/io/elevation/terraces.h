/* Smooths away the steps that rounding left in a heightmap. */
#ifndef LOAM_IO_ELEVATION_TERRACES_H
#define LOAM_IO_ELEVATION_TERRACES_H

#include "base/watch.h"
#include "image/pixels.h"

/* A smoothed sample depends on none further away than this. */
#define TERRACE_REACH 92

typedef struct terraces {
    float level;       /* the height of a step; no sample moves by more than half of it */
    float least, most; /* nor past these */
    bool wrap;         /* the east and west edges meet */
} terraces;

/* The grid has packed rows and no voids. */
loam_status loam_io_terraces_smooth(const loam_context *context, const loam_image *grid,
                                    const terraces *steps, io_watch *watch, loam_error *error);

#endif
