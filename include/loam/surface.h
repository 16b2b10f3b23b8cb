/* Surfaces: what gets textured. Canvases and terrains are here. */
#ifndef LOAM_SURFACE_H
#define LOAM_SURFACE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct loam_surface loam_surface;

typedef enum loam_surface_kind {
    LOAM_SURFACE_CANVAS = 0,
    LOAM_SURFACE_TERRAIN = 1,
    LOAM_SURFACE_PLANET = 2,
    LOAM_SURFACE_VOXELS = 3,
    LOAM_SURFACE_MESH = 4
} loam_surface_kind;

/* A flat sheet at altitude 0, with its north-west corner at the origin. Its unit is the caller's
 * own, and layers' `repeat` is in the same: with pixels as the unit, a `repeat` of the material's
 * width gives one texel per pixel. */
typedef struct loam_canvas_desc {
    size_t struct_size;
    double width, depth; /* west to east, north to south; above 0 */
    /* Lay tile lattices so that the canvas itself tiles. Masks must tile too. What cannot repeat is
     * refused: noise, breakup, rotation, macro variation and a far scale. */
    bool seamless;
} loam_canvas_desc;

LOAM_API loam_status loam_canvas_create(const loam_context *context, const loam_canvas_desc *desc,
                                        loam_surface **surface, loam_error *error);

/* Fills `altitudes` (packed rows, north first, metres) with a window of the terrain's samples. The
 * window lies inside the grid. Called from several threads at once; the same sample must always
 * have the same value. Any status but LOAM_OK, with `error` filled in, ends the work. */
typedef loam_status (*loam_altitude_reader)(void *user, int x, int y, int columns, int rows,
                                            float *altitudes, loam_error *error);

#define LOAM_MAX_TERRAIN_SIDE 1048577
#define LOAM_MAX_GULLIES 4

/* A grid of altitudes whose outer samples lie on the terrain's edges. Give `altitudes` or `read`.
 * An altitude that is not finite, or is past LOAM_MAX_METRES, counts as 0: fill voids first. */
typedef struct loam_terrain_desc {
    size_t struct_size;
    int columns, rows;         /* samples, from 1 */
    double width;              /* metres, west to east */
    double depth;              /* metres, north to south; 0 for square cells */
    const float *altitudes;    /* borrowed; metres, packed rows, north first */
    loam_altitude_reader read; /* for a procedural terrain, or one too large for memory */
    void *user;                /* borrowed; passed to `read` */
    bool has_range;            /* the caller knows the altitude range, so it is not measured */
    double lowest, highest;    /* metres */
    double origin[2];          /* world X and Z of the north-west corner */
    double latitude[2];        /* degrees, -90 to 90, at the north and south edges, for rules */
    /* Adds ridges and gullies that run down the slopes, from three samples across to a twelfth of
     * one. 1 looks natural. They may pass the altitude range by a quarter of a cell times this. */
    float gullies;
} loam_terrain_desc;

LOAM_API loam_status loam_terrain_create(const loam_context *context, const loam_terrain_desc *desc,
                                         loam_surface **surface, loam_error *error);

typedef struct loam_surface_info {
    size_t struct_size;
    loam_surface_kind kind;
    double width, depth;    /* of the whole surface seen as a map, in metres */
    double origin[2];       /* world X and Z of that map's north-west corner */
    double lowest, highest; /* the altitude range, in metres */
    double spacing;         /* metres between samples; 0 for a canvas */
    int columns, rows;      /* samples; 0 for a canvas */
    double radius;          /* of a planet's datum, in metres; else 0 */
} loam_surface_info;

LOAM_API void loam_surface_describe(const loam_surface *surface, loam_surface_info *info);
/* For a surface of any kind, after the worlds on it. */
LOAM_API void loam_surface_destroy(loam_surface *surface);

#ifdef __cplusplus
}
#endif
#endif
