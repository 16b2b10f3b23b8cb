/* Filters on whole planes of floats. Each returns false only when memory runs out, or the arena's
 * progress hook cancels. */
#ifndef LOAM_LIB_RASTER_H
#define LOAM_LIB_RASTER_H

#include "base/arena.h"

typedef struct loam_raster {
    float *values; /* packed rows */
    int width, height;
} loam_raster;

static inline size_t loam_raster_count(loam_raster raster) {
    return (size_t)raster.width * (size_t)raster.height;
}

static inline float *loam_raster_row(loam_raster raster, int y) {
    return raster.values + (size_t)y * (size_t)raster.width;
}

static inline bool loam_raster_take(loam_raster *raster, int width, int height, loam_arena *arena) {
    *raster = (loam_raster){NULL, width, height};
    raster->values = LOAM_TAKE(arena, float, loam_raster_count(*raster));
    return raster->values != NULL;
}

/* Reads a checked channel into a raster of its size. */
void loam_raster_read(const loam_context *context, const loam_channel *channel, loam_raster raster);

typedef enum loam_edges {
    LOAM_EDGES_CLAMP = 0,
    LOAM_EDGES_WRAP_X = 1, /* a globe */
    LOAM_EDGES_WRAP = 3
} loam_edges;

/* Close to a Gaussian with these deviations in texels, at a cost that does not depend on them. It
 * reaches three deviations, each rounded up. `to` may be `from`. */
bool loam_raster_blur(loam_raster from, loam_raster to, double deviation_x, double deviation_y,
                      loam_edges edges, loam_arena *arena);

/* The same, for a raster so large that it may be cancelled. `progress` runs once for each axis. */
loam_status loam_raster_blur_watched(loam_raster from, loam_raster to, const double deviation[2],
                                     loam_edges edges, const loam_context *context,
                                     const loam_progress *progress, loam_error *error);

/* Resizes a raster that wraps, keeping its mean. It shrinks by a box or, if `wide`, by a tent twice
 * as wide, and grows bilinearly. */
bool loam_raster_resize(loam_raster from, loam_raster to, bool wide, loam_arena *arena);

/* For each output texel along one axis, `taps` source texels in a row and their weights. */
typedef struct loam_resize_axis {
    int from, to, taps;
    int *first; /* not wrapped */
    float *weights;
} loam_resize_axis;

/* loam_raster_resize, a row at a time. */
typedef struct loam_resizer {
    loam_isa isa;
    loam_resize_axis x, y;
} loam_resizer;

/* Only the rasters' sizes are read. */
bool loam_resizer_init(loam_resizer *resizer, loam_raster from, loam_raster to, bool wide,
                       loam_arena *arena);
/* The first of the `y.taps` source rows that make row `y`. Neither is wrapped. */
int loam_resizer_first_row(const loam_resizer *resizer, int y);
/* Source row n is row n of `from`, modulo its height, so a ring of `y.taps` rows will do. `sums` is
 * scratch for a source row. */
void loam_resize_row(const loam_resizer *resizer, loam_raster from, int y, float *sums, float *out);

static inline int loam_wrap(int index, int count) {
    return index >= 0 && index < count ? index : (index % count + count) % count;
}

/* Replaces altitudes by the logarithm of the area that drains through each cell, from 0 to 1. */
bool loam_raster_flow(loam_raster ground, const double cell_size[2], loam_edges edges,
                      loam_arena *arena);
/* The same, but three cells wide and never weaker downstream. */
bool loam_raster_joined_flow(loam_raster ground, const double cell_size[2], loam_edges edges,
                             loam_arena *arena);

#endif
