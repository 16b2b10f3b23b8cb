/* The `line` field: metres to a smooth curve through a condition's points. */
#ifndef LOAM_LIB_LINE_H
#define LOAM_LIB_LINE_H

#include "rules/fields.h"

enum {
    LOAM_MOST_PIECES = 32 /* straight ones from one point to the next */
};

/* The curve as segments, each from a vertex to the next, in metres on the map. */
typedef struct loam_line {
    double (*vertices)[2];
    int count; /* of segments, at least 1 */
    double least[2], most[2];
    double points[]; /* the world's copy of the condition's */
} loam_line;

/* Checks the points, and replaces them by those of a loam_line. */
loam_status loam_line_take(loam_condition *condition, loam_arena *memory, loam_error *error);

static inline const loam_line *loam_line_of(const loam_condition *condition) {
    return (const loam_line *)((const char *)condition->points - offsetof(loam_line, points));
}

float loam_line_distance(const loam_line *line, int segment, double x, double y);

/* Keeps those of `count` segments that can be the nearest to some place within `radius` of (x, y),
 * in their order, and sets the distance of the nearest to that point. `from` is NULL for all. */
int loam_line_cull(const loam_line *line, const int *from, int count, double x, double y,
                   double radius, int *kept, double *nearest);

loam_status loam_line_read(loam_field_query *query, float *values);

#endif
