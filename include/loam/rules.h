/* Rules: where a layer lies. */
#ifndef LOAM_RULES_H
#define LOAM_RULES_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a condition looks at, and its own unit. */
typedef enum loam_field {
    LOAM_FIELD_ALTITUDE = 0,  /* metres above the datum */
    LOAM_FIELD_SLOPE = 1,     /* degrees from level */
    LOAM_FIELD_CURVATURE = 2, /* degrees that the ground bends per sample; ridges are positive */
    LOAM_FIELD_CAVITY = 3,    /* metres below the surrounding ground; hollows are positive */
    LOAM_FIELD_ASPECT = 4,    /* degrees between downhill and `toward`, 0 to 180; 90 if level */
    LOAM_FIELD_LATITUDE = 5,  /* degrees from the equator, 0 to 90 in both hemispheres */
    LOAM_FIELD_FLOW = 6,      /* 0 on a crest to 1 in the largest river: log of the area drained */
    LOAM_FIELD_NOISE = 7,     /* 0 to 1, with mean 0.5 */
    LOAM_FIELD_MASK = 8,      /* 0 to 1, painted; stretched over the whole surface */
    /* Flow that never weakens downstream, so that a river runs on to the map's edge. */
    LOAM_FIELD_JOINED_FLOW = 9,
    /* These two are for canvases, terrains and voxels, seen from above. Their 100% is the
     * surface's width. */
    LOAM_FIELD_LINE = 10,  /* metres to a smooth curve through `points` */
    LOAM_FIELD_NEAR = 11,  /* metres to where `layer` lies, as the survey found it */
    LOAM_FIELD_VERTEX = 12 /* 0 to 1: a mesh's vertex colour, by `mask.index` and `mask.invert` */
} loam_field;

typedef enum loam_unit {
    LOAM_UNIT_UNSET = 0,
    LOAM_UNIT_FIELD = 1,     /* the field's own unit */
    LOAM_UNIT_PERCENT = 2,   /* 0 to 100, of the field's range: measured for altitude, curvature
                                and cavity, and as given above for the others */
    LOAM_UNIT_PERCENTILE = 3 /* 0 to 100: that share of the ground has a lower value */
} loam_unit;

/* Zeroed is not given. */
typedef struct loam_quantity {
    double value;
    loam_unit unit;
} loam_quantity;

#define LOAM_MAX_CURVE_POINTS 16
#define LOAM_MAX_CONDITIONS 32 /* of one layer or group */
#define LOAM_MAX_LINE_POINTS 1024

/* How a condition goes with the one before it. "a, b OR, c AND, d" means (a or (b and c)) and d. */
typedef enum loam_join {
    LOAM_JOIN_ALL = 0, /* it must hold as well as all before it */
    LOAM_JOIN_OR = 1,  /* it starts an alternative to those since the last LOAM_JOIN_ALL */
    LOAM_JOIN_AND = 2  /* it belongs to the same alternative */
} loam_join;

/* A condition gives 0 to 1 at each point, and a rule multiplies its conditions. With neither
 * `above` nor `below` it gives the field itself, scaled so that its range is 0 to 1.
 * Start from loam_condition_default(). */
typedef struct loam_condition {
    size_t struct_size;
    loam_field field;
    loam_quantity above, below; /* either or both */
    loam_quantity fade;         /* full width of a linear ramp centred on each threshold */
    loam_quantity season;       /* how far the thresholds move as the season goes from 0 to 1 */
    loam_quantity breakup;      /* noise moves the thresholds by up to this much either way */
    float size;                 /* metres across the largest blobs of noise and breakup; 0: 1/32 of
                                   the surface's width */
    int seed;                   /* of noise and breakup */
    float toward;               /* aspect: degrees clockwise from north */
    loam_channel mask;          /* borrowed; for LOAM_FIELD_MASK */
    const float *curve; /* copied; (in, out) pairs in 0..1, `in` rising, to reshape the result */
    int curve_count;    /* pairs: 0, or 2 to LOAM_MAX_CURVE_POINTS */

    /* Copied; for LOAM_FIELD_LINE, pairs of metres east and south of the map's north-west corner. A
     * point given twice is a corner, and a last one equal to the first closes the curve. */
    const double *points;
    int point_count; /* pairs: 1 to LOAM_MAX_LINE_POINTS */
    /* For LOAM_FIELD_NEAR: an earlier layer. It lies where its rule holds at season 0 or, if it has
     * none, where the layers before this one leave it bare. */
    int layer;
    bool uphill; /* near: measure only up the slope, as for scree */
    loam_join join;
    /* Places `mask` at x, y, width and height, in metres as `points` are; it is black outside.
     * Zeroed stretches it over the surface. Not on planets or meshes. */
    double region[4];
} loam_condition;

/* A biome: consecutive layers that are stacked among themselves, the first lying everywhere, and
 * then laid as one over the layers before them, where `conditions` hold. A group that starts with
 * layer 0 lies everywhere. */
typedef struct loam_group_desc {
    size_t struct_size;
    int first_layer, layer_count;
    const loam_condition *conditions; /* copied */
    int condition_count;
} loam_group_desc;

#ifdef __cplusplus
}
#endif
#endif
