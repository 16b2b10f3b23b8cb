/* Fills the voids of a grid that is read by window. They are filled a tile at a time, and the
 * latest tiles are kept, so that small and overlapping windows do not repeat the work. */
#ifndef LOAM_IO_ELEVATION_VOID_TILES_H
#define LOAM_IO_ELEVATION_VOID_TILES_H

#include "elevation/mosaic.h"

#define MOST_VOID_TILES 192

typedef struct void_tile {
    int x, y;
    uint64_t used; /* when, by the clock; 0 while it is empty */
    loam_image samples;
} void_tile;

/* Zeroed, it can be released. */
typedef struct void_tiles {
    mosaic *grid;
    loam_image overview; /* all of the grid, without voids */
    int cell;            /* samples across a cell of it */
    double (*sums)[2];   /* of each cell's values and of their count, until the overview is made */

    os_lock *lock; /* guards the rest */
    void_tile tiles[MOST_VOID_TILES];
    uint64_t clock;
} void_tiles;

loam_status loam_io_void_tiles_begin(void_tiles *voids, mosaic *grid, loam_error *error);
/* Show it every sample once, and then end or release it. */
void loam_io_void_tiles_see(void_tiles *voids, int x, int y, const loam_image *window);
loam_status loam_io_void_tiles_end(void_tiles *voids, loam_error *error);
/* Fills the voids of a window that was read from the grid. Safe from several threads. */
loam_status loam_io_void_tiles_fill(void_tiles *voids, int x, int y, const loam_image *window,
                                    loam_error *error);
void loam_io_void_tiles_release(void_tiles *voids);

#endif
