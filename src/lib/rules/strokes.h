/* A world's brush strokes: a list from the latest down, whose older part worlds share. */
#ifndef LOAM_LIB_STROKES_H
#define LOAM_LIB_STROKES_H

#include "rules/rules.h"

#include <loam/strokes.h>

typedef struct loam_strokes loam_strokes;

/* Checks a stroke and puts it on `*list`, which may be NULL, and stays as it was on failure. */
loam_status loam_strokes_add(const loam_rules *rules, loam_strokes **list,
                             const loam_stroke *stroke, loam_error *error);
loam_strokes *loam_strokes_hold(loam_strokes *list);
void loam_strokes_release(const loam_context *context, loam_strokes *list);

/* Sets the x, y, width and height around the strokes that paint a layer, and returns the least of
 * their radii; 0 if there are none. */
double loam_strokes_region(const loam_strokes *list, int layer, double region[4]);
/* A road is no paint, but a `line` of its own, which shaders draw sharp. As a stroke, it only takes
 * off the paint before it. */
int loam_strokes_road_count(const loam_strokes *list);
/* Adds a step for each road, the latest first. */
loam_status loam_strokes_lay_roads(loam_rules *rules, loam_arena *memory, loam_error *error);
/* Widens a box, in metres on the map, to where two lists may differ. */
void loam_strokes_compare(const loam_strokes *a, const loam_strokes *b, double least[2],
                          double most[2]);

/* Lays the strokes over a plane of the layer's paint. Returns false if memory runs out. */
bool loam_strokes_apply(const loam_strokes *list, int layer, const loam_sites *sites, float *paint,
                        loam_arena *arena);

#endif
