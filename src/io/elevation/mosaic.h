/* One elevation file, or a set of tiles, as one grid: north first, in the files' own units, with
 * NaN for voids. */
#ifndef LOAM_IO_ELEVATION_MOSAIC_H
#define LOAM_IO_ELEVATION_MOSAIC_H

#include "base/watch.h"
#include "elevation/file.h"

typedef struct tile_file {
    char *path;
    uint64_t stamp; /* before any of the set was read */
} tile_file;

typedef struct tile_set {
    tile_file *files; /* row by row from the north-west */
    int across, down;
} tile_set;

/* Another way to lay a set: x and y are swapped, and then each may be reversed. */
typedef struct tile_turn {
    bool swapped, reversed[2];
} tile_turn;

/* Finds the files of a pattern with {x} and {y}; any other path is a set of one. Release the set
 * even if this fails. */
loam_status loam_io_tiles_find(const loam_context *context, const loam_elevation_desc *desc,
                               tile_set *tiles, loam_error *error);
loam_status loam_io_tiles_turn(const loam_context *context, tile_set *tiles, tile_turn turn,
                               loam_error *error);
void loam_io_tiles_release(const loam_context *context, tile_set *tiles);

typedef struct cached_block {
    const char *path;   /* of its tile */
    int x, y;           /* its corner, in the file */
    uint64_t used;      /* when, by the clock; 0 while it is empty */
    int reads;          /* from the file, while it has been remembered */
    loam_image samples; /* none if it is only remembered */
} cached_block;

typedef struct mosaic {
    const loam_context *context;
    loam_elevation_desc desc; /* for opening tiles later: it borrows nothing */
    char channel[256];
    io_watch watch; /* of every read, until its hook is cleared */
    tile_set tiles;
    tile_turn turn;       /* that their edges called for */
    elevation_file first; /* closed */
    int columns, rows;
    int step[2]; /* samples from one tile's corner to the next's */

    os_lock *lock; /* guards the rest */
    elevation_file current;
    const char *current_path; /* NULL if none is open */
    cached_block *blocks;
    int block_count; /* that are remembered */
    int held, room;  /* those with samples, and how many may have */
    uint64_t clock;
} mosaic;

/* Close it even if this fails. It must not move. */
loam_status loam_io_mosaic_open(const loam_context *context, const loam_elevation_desc *desc,
                                bool weights, mosaic *grid, loam_error *error);
/* Makes that tile the current one. */
loam_status loam_io_mosaic_use(mosaic *grid, int tile, loam_error *error);
/* Reads a window of one tile, whose corner is counted from the tile's north-west. */
loam_status loam_io_mosaic_read_tile(mosaic *grid, int tile, int x, int y, loam_image window,
                                     loam_error *error);
/* Puts a set of several tiles in order, and finds how many rows neighbours share. */
loam_status loam_io_mosaic_fit(mosaic *grid, const loam_elevation_desc *desc, int *overlap,
                               loam_error *error);
/* Names each tile, and what was read from beside it. */
void loam_io_mosaic_tell(const mosaic *grid, const io_sources *sources);
/* Its paths and what is known of it stay, until loam_io_tiles_release. */
void loam_io_mosaic_close(mosaic *grid);
/* Reads all of it, past the cache. */
loam_status loam_io_mosaic_load(mosaic *grid, const loam_image *whole, loam_error *error);
/* Reads any window inside it, from any thread. */
loam_status loam_io_mosaic_read(mosaic *grid, int x, int y, const loam_image *window,
                                loam_error *error);
/* Calls `visit` on windows that cover every sample once, in an order that suits the cache. */
loam_status loam_io_mosaic_scan(mosaic *grid,
                                void (*visit)(void *user, int x, int y, const loam_image *window),
                                void *user, loam_error *error);

/* Fills `to` with the floats of `from` that start at x, y. */
void loam_io_copy_window(const loam_image *from, int x, int y, const loam_image *to);

#endif
