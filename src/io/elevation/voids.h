/* Fills voids, which are NaN, from the ground around them. Grids have packed rows. */
#ifndef LOAM_IO_ELEVATION_VOIDS_H
#define LOAM_IO_ELEVATION_VOIDS_H

#include "base/watch.h"
#include "image/pixels.h"

#include <loam/bake.h>

/* Stretches a membrane over each void of a grid that has some ground. With `wrap`, its east and
 * west edges meet. */
loam_status loam_io_voids_fill(const loam_context *context, const loam_image *grid, bool wrap,
                               io_watch *watch, loam_error *error);

/* A sample filled by loam_io_voids_fill_window depends on no ground further away than this. */
int loam_io_voids_reach(int cell);

/* Fills the part `wanted` of a window at (x, y) of a larger grid, starting from `overview`: the
 * whole grid without voids, in cells of `cell` samples. */
loam_status loam_io_voids_fill_window(const loam_context *context, const loam_image *window, int x,
                                      int y, loam_rect wanted, const loam_image *overview, int cell,
                                      loam_error *error);

#endif
