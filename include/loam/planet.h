/* Planets: a sphere around the world's origin, with +Y north, longitude 0 at +Z and 90 east at +X.
 *
 * A planet's map (LOAM_FACE_MAP) is equirectangular, 2 pi radius wide and pi radius deep, with its
 * left edge at `west`. Masks are stretched over it and wrap. In a loam_view, a cube face counts as
 * pi radius square. */
#ifndef LOAM_PLANET_H
#define LOAM_PLANET_H

#include "bake.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the altitude in metres for each of `count` unit directions (X, Y, Z each). Called from
 * several threads at once; the same direction must always have the same altitude. Any status but
 * LOAM_OK, with `error` filled in, ends the work. */
typedef loam_status (*loam_planet_reader)(void *user, int count, const double *directions,
                                          double *altitudes, loam_error *error);

#define LOAM_MAX_PLANET_SIDE 262145

/* Give `altitudes` or `read`. An altitude that is not finite, or is past LOAM_MAX_METRES, counts
 * as 0. */
typedef struct loam_planet_desc {
    size_t struct_size;
    double radius; /* metres from the centre to the datum: 0.001 to 1e10 */
    double west;   /* degrees of longitude at the map's left edge, -360 to 360; most have -180 */

    /* Borrowed; metres, equirectangular, packed rows, north first. Samples are centred in their
     * cells, except in a map of 2n or 2n + 1 columns by n + 1 rows, whose first samples lie on the
     * left edge and the poles. */
    const float *altitudes;
    int columns, rows;

    loam_planet_reader read;
    void *user;     /* borrowed; passed to `read` */
    double spacing; /* for `read`: metres across its finest detail, which slopes are measured over;
                       0 for 1/4096 of the equator */

    bool has_range;         /* the caller knows the altitude range, so it is not measured */
    double lowest, highest; /* metres */

    loam_progress progress; /* of the pass over `altitudes` */
} loam_planet_desc;

LOAM_API loam_status loam_planet_create(const loam_context *context, const loam_planet_desc *desc,
                                        loam_surface **surface, loam_error *error);

/* The ground that the rules see in each of `count` directions (X, Y, Z each, of any length): its
 * altitude in metres and its unit normal (X, Y, Z). Either output may be NULL. */
LOAM_API loam_status loam_planet_ground(const loam_surface *planet, int count,
                                        const double *directions, double *altitudes, float *normals,
                                        loam_error *error);

/* The unit direction of a place on a face: `u` runs from 0 at its left edge to 1 at its right, and
 * `v` from 0 at its top to 1 at its bottom. */
LOAM_API void loam_planet_direction(const loam_surface *planet, loam_face face, double u, double v,
                                    double direction[3]);

/* The reverse: where a direction of any length falls on the map, or, if `cube`, on the cube face
 * that is returned. */
LOAM_API loam_face loam_planet_place(const loam_surface *planet, const double direction[3],
                                     bool cube, double uv[2]);

#ifdef __cplusplus
}
#endif
#endif
