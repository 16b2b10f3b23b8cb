/* Statistics of maps with packed rows, from a fixed number of texels whatever their size. */
#ifndef LOAM_TOOL_INSPECT_MEASURE_H
#define LOAM_TOOL_INSPECT_MEASURE_H

#include <loam/io/image.h>

typedef struct map_statistics {
    double mean, deviation;
    double grain; /* the part of the variance that neighbouring texels do not share: 1 for noise */
} map_statistics;

/* 0 in place of NaN or infinity. */
double measure_texel(const loam_channel *channel, int x, int y);
map_statistics measure_statistics(const loam_channel *channel);
/* From -1 to 1; 0 if either is flat. */
double measure_correlation(const loam_channel *a, const loam_channel *b);
/* The step where the right edge meets the left (`axis` 0) or the bottom meets the top (1), over the
 * largest steps inside the map. About 1 or less if it tiles. */
double measure_seam(const loam_channel *channel, int axis);
#define MEASURE_MOST_SEAM 1.5
/* Whether neither seam is past that. */
bool measure_tiles(const loam_channel *channel);
/* Degrees between the mean normal and straight up. */
double measure_tilt(const loam_image *normal);

#endif
