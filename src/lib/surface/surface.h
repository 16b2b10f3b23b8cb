/* What the rules and the evaluator ask of a surface. Each kind is one file with one table. */
#ifndef LOAM_LIB_SURFACE_H
#define LOAM_LIB_SURFACE_H

#include "base/arena.h"
#include "base/lanes.h"
#include "raster/raster.h"

#include <loam/bake.h>

/* A grid of places on a surface's map, or one place in space. Planes that go with it have
 * pitch * height values, and the padding of each row is filled as if there were more columns. */
typedef struct loam_sites {
    int width, height;
    int pitch; /* loam_pad(width) */
    loam_face face;
    /* Metres east and south of the map's north-west corner, for `pitch` columns and `height` rows,
     * never falling. They may lie off the map. A cube face is `depth` metres square. */
    const double *x, *y;
    double spacing[2];      /* metres between columns and between rows; may be 0 for one site */
    const double *position; /* if not NULL, the one site's world position; x and y are from `map` */
    double anchor[3];       /* the world position that planes of positions count from */
    bool drawn;           /* the ground is for a picture and not for rules, so it must not alias */
    const double *region; /* for `stretch`: see loam_condition; NULL for the whole map */
    /* If not 0, the sites are a census with this many rows, which a mesh spreads over its area. */
    int strips;
    /* Where a mesh has found the sites with this `x` and `y`: see loam_sites_find. */
    struct {
        const struct loam_hit *hits;
        const double *x, *y;
    } found;
} loam_sites;

static inline int loam_sites_count(const loam_sites *sites) {
    return sites->pitch * sites->height;
}

typedef enum loam_measure {
    LOAM_MEASURE_ALTITUDE,
    LOAM_MEASURE_RISE_X, /* metres of altitude per metre to the local east */
    LOAM_MEASURE_RISE_Z, /* and to the local south */
    LOAM_MEASURE_CURVATURE,
    LOAM_MEASURE_LATITUDE, /* 0 to 90 */
    LOAM_MEASURE_X,        /* position from the anchor, without the altitude: for noise */
    LOAM_MEASURE_Y,
    LOAM_MEASURE_Z,
    LOAM_MEASURE_COUNT
} loam_measure;

enum {
    LOAM_MEASURES_RISE = 1 << LOAM_MEASURE_RISE_X | 1 << LOAM_MEASURE_RISE_Z,
    LOAM_MEASURES_SHAPE = 1 << LOAM_MEASURE_ALTITUDE | LOAM_MEASURES_RISE,
    LOAM_MEASURES_POSITION = 1 << LOAM_MEASURE_X | 1 << LOAM_MEASURE_Y | 1 << LOAM_MEASURE_Z
};

/* Anything else, such as NaN or a file's mark for no data, counts as 0. */
static inline bool loam_is_altitude(float value) {
    return fabsf(value) <= (float)LOAM_MAX_METRES;
}

/* A plane per measure; NULL where it is not wanted. The rises are wanted together, and so are X, Y
 * and Z. */
typedef struct loam_ground {
    float *planes[LOAM_MEASURE_COUNT];
} loam_ground;

/* Every value must depend on its own site, `spacing` and `anchor` alone. Whatever a function takes
 * from the arena, its caller gives back. */
typedef struct loam_surface_ops {
    /* A world position near the place (x, y) of a face, for a block's anchor. */
    void (*anchor)(const loam_surface *surface, loam_face face, const double place[2],
                   double anchor[3]);
    /* The place on LOAM_FACE_MAP that a world position belongs to. */
    void (*map)(const loam_surface *surface, const double position[3], double place[2]);
    /* A mesh's hit for each site, from the arena; NULL if there is no memory. May be NULL. */
    const struct loam_hit *(*find)(const loam_surface *surface, const loam_sites *sites,
                                   loam_arena *arena);
    /* Measures the ground at full resolution, whatever the spacing, but for a terrain's gullies. */
    loam_status (*measure)(const loam_surface *surface, const loam_sites *sites,
                           const loam_ground *ground, loam_arena *arena, loam_error *error);
    /* Samples an image that is stretched over the whole of LOAM_FACE_MAP. */
    loam_status (*stretch)(const loam_surface *surface, const loam_sites *sites,
                           const loam_channel *image, float *values, loam_arena *arena,
                           loam_error *error);
    /* Fills a plane for each field of LoamPoint. NULL for a surface that is flat or lifted. */
    loam_status (*locate)(const loam_surface *surface, const loam_sites *sites, float *points,
                          loam_arena *arena, loam_error *error);
    /* Frees what the surface owns besides itself. May be NULL. */
    void (*release)(loam_surface *surface);
} loam_surface_ops;

/* The first member of each kind's own struct, which comes from the context's allocator. */
struct loam_surface {
    const loam_surface_ops *ops;
    const loam_context *context;
    loam_surface_info info;
    bool seamless;
    float gullies; /* the strength of the relief between its samples */
};

/* How maps of the whole surface continue past their edges. */
static inline loam_edges loam_surface_edges(const loam_surface *surface) {
    return surface->info.kind == LOAM_SURFACE_PLANET ? LOAM_EDGES_WRAP_X : LOAM_EDGES_CLAMP;
}

enum {
    LOAM_MASK_REACH = 2 /* texels that `stretch` reads to either side */
};

/* Bilinear shows a magnified mask's texels as a staircase, and a B-spline blurs one that is not
 * magnified, so the filter goes from one (0) to the other (1) as a texel grows to two pixels. */
static inline double loam_mask_smoothness(double texel, double spacing) {
    double over = texel - spacing * (1 + 1e-9);
    return over >= spacing ? 1 : LOAM_MAX(over, 0) / spacing;
}

/* Takes planes for the measures with a bit in `measures`, and has the surface fill them. */
loam_status loam_ground_measure(const loam_surface *surface, const loam_sites *sites,
                                unsigned measures, loam_ground *ground, loam_arena *arena,
                                loam_error *error);

/* Saves a mesh from searching again for each use of the sites, as long as the arena holds. */
loam_status loam_sites_find(const loam_surface *surface, loam_sites *sites, loam_arena *arena,
                            loam_error *error);

/* Checks a surface's size. */
loam_status loam_metres_check(double metres, const char *name, loam_error *error);
/* And an altitude range that the caller gives. */
loam_status loam_range_check(double lowest, double highest, loam_error *error);

/* For surfaces whose map is the plane seen from above. */
void loam_flat_anchor(const loam_surface *surface, loam_face face, const double place[2],
                      double anchor[3]);
void loam_flat_map(const loam_surface *surface, const double position[3], double place[2]);
loam_status loam_flat_stretch(const loam_surface *surface, const loam_sites *sites,
                              const loam_channel *image, float *values, loam_arena *arena,
                              loam_error *error);
/* Fills X, Y and Z, if they are wanted. */
void loam_flat_positions(const loam_surface *surface, const loam_sites *sites,
                         const loam_ground *ground);

#endif
