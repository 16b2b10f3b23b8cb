/* The rules stage: from sites on a surface to each layer's weight. */
#ifndef LOAM_LIB_RULES_H
#define LOAM_LIB_RULES_H

#include "rules/edit.h"

#include <loam/internal/program.h>

#include <string.h>

enum {
    LOAM_MOST_FIELDS = 16
};

typedef struct loam_program {
    loam_step *steps;
    int count;
    int planes; /* that the steps give to: for a world's own, one for each layer */
} loam_program;

typedef struct loam_layer_set {
    uint8_t bits[LOAM_MAX_LAYERS / 8];
} loam_layer_set;

static inline bool loam_layer_set_has(const loam_layer_set *set, int layer) {
    return set->bits[layer / 8] >> layer % 8 & 1;
}

typedef struct loam_rules {
    const loam_surface *surface;
    loam_stacking stacking;
    int layer_count, group_count;
    /* Copies of the caller's. After the survey, every quantity is in its field's own unit. */
    loam_layer_desc *layers;
    loam_group_desc *groups;
    loam_program program;
    struct loam_strokes *strokes; /* NULL for none */

    /* The survey. */
    loam_edit *edit; /* which holds its results */
    double ranges[LOAM_MOST_FIELDS][2];
    loam_channel maps[LOAM_MOST_FIELDS]; /* of the whole surface, where some rule needs one */
    unsigned measures;                   /* a bit for each loam_measure that some rule needs */
    bool masks_only;  /* there are masks, and no condition looks at anything else */
    double detail[2]; /* metres across the finest data, each way; infinite if none */

    const struct loam_voxel_rules *voxels; /* NULL on other surfaces */
    int voxel_band; /* 1 + the band of the `voxel` method to give; 0 for the weights as painted */
} loam_rules;

/* One plane of weights per layer; NULL for a layer that has none anywhere in it. */
typedef struct loam_weights {
    float *planes[LOAM_MAX_LAYERS];
} loam_weights;

static inline void loam_weights_clear(loam_weights *weights, const loam_rules *rules) {
    memset(weights->planes, 0, (size_t)rules->program.planes * sizeof weights->planes[0]);
}

/* Checks and copies the layers and groups into the edit's memory. loam_survey comes next. */
loam_status loam_rules_init(loam_rules *rules, const loam_world_desc *desc, double feather,
                            loam_edit *edit, loam_error *error);

loam_status loam_season_check(float season, loam_error *error);

/* Returns `status`. If that is a failure, it puts a layer's name before the message. */
loam_status loam_rules_blame(const loam_rules *rules, int layer, loam_status status,
                             loam_error *error);

/* The weights exactly at the sites, whose ground has been measured. */
loam_status loam_rules_apply(const loam_rules *rules, const loam_sites *sites,
                             const loam_ground *ground, float season, loam_weights *weights,
                             loam_arena *arena, loam_error *error);

/* The mean weights over a pixel around each site. Rules do not change with distance: they run at
 * the resolution of their data, and the weights are averaged. */
loam_status loam_rules_weigh(const loam_rules *rules, const loam_sites *sites, float season,
                             loam_weights *weights, loam_arena *arena, loam_error *error);

#endif
