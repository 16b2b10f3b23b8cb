/* The survey: whatever rules need to know of the whole surface. It is measured once, on fixed
 * grids, so it does not depend on what is baked or by whom. */
#ifndef LOAM_LIB_SURVEY_H
#define LOAM_LIB_SURVEY_H

#include "raster/raster.h"
#include "rules/rules.h"

#include <loam/parameters.h>

/* Fills the ranges and the maps of cavity and flow, brings every quantity to its field's own unit,
 * and solves each `cover`. `keys` are from loam_key_rules. `fields` has a bit for each to survey
 * besides those of the rules. */
loam_status loam_survey(loam_rules *rules, const uint64_t *keys, unsigned fields,
                        loam_error *error);

uint64_t loam_key_parameters(uint64_t key, loam_desc_kind kind, const void *desc);
/* Of the values that a condition looks at. */
uint64_t loam_key_field(const loam_rules *rules, const loam_condition *condition);
uint64_t loam_key_program(uint64_t key, const loam_rules *rules);
/* For each layer, of all that its weight depends on; so the first is of all the rules. */
void loam_key_rules(const loam_rules *rules, const loam_blend_desc *blend, uint64_t *keys);

/* Makes the map of each field that has one and a bit in `fields`. It clears `scratch`. */
loam_status loam_survey_maps(loam_rules *rules, unsigned fields, loam_arena *scratch,
                             loam_error *error);

/* Makes the map of a `near` condition of the layer `asker`, from the rules as they now are. `key`
 * is of whatever else the layers' weights depend on. */
loam_status loam_survey_near(const loam_rules *rules, loam_condition *condition, int asker,
                             uint64_t key, loam_arena *scratch, loam_error *error);

enum {
    LOAM_PATCH_SIDE = 64,
    LOAM_PATCH_SITES = LOAM_PATCH_SIDE * LOAM_PATCH_SIDE
};

typedef struct loam_patch {
    double x[LOAM_PATCH_SIDE], y[LOAM_PATCH_SIDE];
    loam_sites sites;
    loam_ground ground;
} loam_patch;

/* Of a patch's plane, which may be NULL. */
double loam_patch_sum(const float *plane);

/* A census: side x side sites that each stand for the same area, with their ground measured. */
typedef struct loam_census {
    const loam_rules *rules;
    int count; /* of patches */
    loam_patch *patches;
} loam_census;

/* `side` is a multiple of LOAM_PATCH_SIDE. The census lives in `arena`. */
loam_status loam_census_take(loam_census *census, const loam_rules *rules, int side,
                             loam_arena *arena, loam_error *error);
/* The same with its ground in `planes`, which holds side x side floats for each of the rules'
 * measures. Unless `measured`, they are filled. */
loam_status loam_census_over(loam_census *census, const loam_rules *rules, int side, float *planes,
                             bool measured, loam_arena *arena, loam_error *error);
size_t loam_census_floats(const loam_rules *rules, int side);
/* Each layer's mean weight under the rules as they now are. */
loam_status loam_census_coverage(const loam_census *census, float season, double *coverage,
                                 loam_arena *arena, loam_error *error);
/* What a condition looks at, at every site, in rising order. */
loam_status loam_census_sorted(const loam_census *census, const loam_condition *condition,
                               float *values, loam_arena *arena, loam_error *error);

/* Measures one layer's coverage at a time, at the cost of that layer's rule alone. */
typedef struct loam_trials {
    const loam_census *census;
    struct loam_subset *subsets;
    int count; /* of subsets */
    const loam_step *step, *last_step;
    loam_arena *arena;
    loam_error *error;
} loam_trials;

loam_status loam_trials_init(loam_trials *trials, const loam_census *census, loam_arena *arena,
                             loam_error *error);
/* Only this step's rule may change until the next call. Steps are taken in the program's order, but
 * splat weights in any. */
loam_status loam_trials_choose(loam_trials *trials, const loam_step *step);
loam_status loam_trials_measure(loam_trials *trials, double *coverage);

/* Moves thresholds until each layer with a `cover` has it, or comes as close as it can. */
loam_status loam_survey_covers(loam_rules *rules, const loam_census *census, loam_arena *arena,
                               loam_error *error);

#endif
