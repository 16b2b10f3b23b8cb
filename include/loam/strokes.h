/* Brush strokes on a terrain or a canvas. They are kept as lines, not pixels, so they are sharp at
 * any distance and take memory only for what was drawn. See docs/editing.md. */
#ifndef LOAM_STROKES_H
#define LOAM_STROKES_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LOAM_MAX_STROKE_POINTS 1048576

/* A stroke adds to its layer's `paint`, over whatever was painted before. It moves no percentile
 * and no `cover`. However it overlaps itself, it lays `opacity` at most. */
struct loam_stroke {
    size_t struct_size;
    int layer;
    const double
        *points;     /* copied; pairs of metres east and south of the map's north-west corner */
    int point_count; /* pairs, from 1 */
    double radius;   /* metres to its outer edge */
    double softness; /* the part of the radius that it fades over, 0 to 1 */
    double opacity;  /* 0 to 1 */
    bool erase;      /* it takes that much of the layer's paint off, and the rules show again */
    bool road;       /* it is a `line` through the points: a smooth curve, and sharp in shaders */
    bool continues;  /* the points lengthen the stroke before, whose other fields hold */
};

/* Makes a world like `world`, with one more stroke. Either may be destroyed first. The cost does
 * not depend on the surface's size, and `changed` in loam_world_info is what the new points reach.
 */
LOAM_API loam_status loam_world_stroke(const loam_world *world, const loam_stroke *stroke,
                                       loam_world **painted, loam_error *error);

#ifdef __cplusplus
}
#endif
#endif
