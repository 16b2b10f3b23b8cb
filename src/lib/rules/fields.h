/* The fields that a condition can look at. */
#ifndef LOAM_LIB_FIELDS_H
#define LOAM_LIB_FIELDS_H

#include "rules/rules.h"

/* A condition's field on a grid of sites whose ground has been measured. */
typedef struct loam_field_query {
    const loam_rules *rules;
    const loam_condition *condition;
    const loam_sites *sites;
    const loam_ground *ground;
    loam_arena *arena;
    loam_error *error;
    double lost; /* comes back as the variance that the values lose to the sites' spacing */
    float season;
    float reach; /* set by `line`: distances past this make no difference */
} loam_field_query;

/* Where a field's 0% and 100% come from. */
typedef enum loam_field_range {
    LOAM_RANGE_FIXED, /* 0 to `highest` */
    LOAM_RANGE_SURFACE,
    LOAM_RANGE_WIDTH, /* 0 to the surface's */
    LOAM_RANGE_CENSUS
} loam_field_range;

/* What sets the finest detail of a field. */
typedef enum loam_field_detail {
    LOAM_DETAIL_GROUND,
    LOAM_DETAIL_MASK,
    LOAM_DETAIL_NONE /* it filters itself */
} loam_field_detail;

typedef struct loam_field_kind {
    const char *name, *unit;
    unsigned measures; /* a bit for each loam_measure that it needs */
    /* Fills a plane. NULL if the field is its one measure as it stands. */
    loam_status (*read)(loam_field_query *query, float *values);
    /* For a field that the survey maps: turns a map of altitudes into it. Returns false if memory
     * runs out. */
    bool (*map)(loam_raster ground, const double cell_size[2], loam_edges edges, loam_arena *arena);
    loam_field_range range;
    double highest;
    loam_field_detail detail;
    int reach; /* cells that `map` looks to either side; 0 if it looks at them all */
} loam_field_kind;

/* A layer's paint is a mask with this `size`, and the layer for a `seed`. Strokes lie over its
 * image, which may be missing. */
#define LOAM_PAINT_SIZE (-1.0f)

static inline bool loam_condition_has_strokes(const loam_rules *rules,
                                              const loam_condition *condition) {
    return rules->strokes && condition->size == LOAM_PAINT_SIZE;
}

/* NULL past the last. */
const loam_field_kind *loam_field_kind_of(loam_field field);

/* The greatest value that the condition can tell from greater ones; infinite until it has
 * thresholds in its field's unit. */
double loam_condition_reach(const loam_condition *condition, float season);

/* How wide a range of values matters to a surveyed condition: its field's, but a distance has none.
 */
double loam_condition_width(const loam_rules *rules, const loam_condition *condition);

static inline bool loam_condition_is_placed(const loam_condition *condition) {
    return condition->field == LOAM_FIELD_MASK && condition->region[2] > 0;
}

/* A bit for each loam_measure that testing it needs. */
static inline unsigned loam_condition_measures(const loam_condition *condition) {
    return loam_field_kind_of(condition->field)->measures |
           (condition->breakup.value > 0 ? LOAM_MEASURES_POSITION : 0);
}

/* Whether it means something without a condition's own settings or data. */
static inline bool loam_field_stands_alone(const loam_field_kind *kind) {
    return kind->map || (kind->measures & ~(unsigned)LOAM_MEASURES_POSITION);
}

/* The values, in a plane from the arena or from the ground. */
loam_status loam_field_read(loam_field_query *query, const float **values);

#endif
