#include "survey/survey.h"

#include "rules/fields.h"

#include <string.h>

enum {
    CENSUS_SIDE = 256,
    CENSUS_SITES = CENSUS_SIDE * CENSUS_SIDE
};

typedef struct surveying {
    loam_rules *rules;
    const uint64_t *keys;
    loam_arena scratch;
    loam_error *error;
    unsigned fields;    /* a bit for each that some condition looks at */
    loam_census census; /* taken when first needed */
    int layer;          /* whose conditions are being visited */
} surveying;

typedef loam_status (*visitor)(surveying *job, loam_condition *condition);

/* The conditions are the world's own copies, so they may be changed. */
static loam_status visit_list(surveying *job, visitor visit, const loam_condition *conditions,
                              int count) {
    for (int k = 0; k < count; k++)
        LOAM_TRY(visit(job, (loam_condition *)&conditions[k]));
    return LOAM_OK;
}

/* From the first layer on, with a group's before its layers'. */
static loam_status visit_conditions(surveying *job, visitor visit) {
    const loam_rules *rules = job->rules;
    const loam_group_desc *group = rules->groups;
    for (job->layer = 0; job->layer < rules->layer_count; job->layer++) {
        if (group < rules->groups + rules->group_count && group->first_layer == job->layer) {
            LOAM_TRY(visit_list(job, visit, group->conditions, group->condition_count));
            group++;
        }
        const loam_layer_desc *layer = &rules->layers[job->layer];
        loam_status status = visit_list(job, visit, layer->conditions, layer->condition_count);
        LOAM_TRY(loam_rules_blame(rules, job->layer, status, job->error));
    }
    return LOAM_OK;
}

static loam_status map_near(surveying *job, loam_condition *condition) {
    if (condition->field != LOAM_FIELD_NEAR)
        return LOAM_OK;
    return loam_survey_near(job->rules, condition, job->layer,
                            job->rules->voxels ? job->keys[0] : 0, &job->scratch, job->error);
}

/* As if the solved threshold had been given, so that a stored survey makes the same map. */
static loam_status map_solved_near(surveying *job, loam_condition *condition) {
    loam_layer_desc *layer = &job->rules->layers[job->layer];
    float cover = layer->cover;
    layer->cover = -1;
    loam_status status = map_near(job, condition);
    layer->cover = cover;
    return status;
}

static loam_status note_field(surveying *job, loam_condition *condition) {
    job->fields |= 1u << condition->field;
    return LOAM_OK;
}

static uint64_t census_key(const surveying *job) {
    return LOAM_KEY('c', job->rules->measures);
}

static loam_status need_census(surveying *job) {
    if (job->census.patches)
        return LOAM_OK;
    loam_rules *rules = job->rules;
    float *kept = loam_edit_find(rules->edit, census_key(job));
    size_t size = loam_census_floats(rules, CENSUS_SIDE) * sizeof(float);
    return loam_census_over(&job->census, rules, CENSUS_SIDE,
                            kept ? kept : loam_edit_add(rules->edit, census_key(job), size),
                            kept != NULL, &job->scratch, job->error);
}

/* A field's values over the census, rising. */
static loam_status measure_spread(surveying *job, const loam_condition *condition,
                                  const float **spread) {
    uint64_t key = loam_key_field(job->rules, condition);
    if ((*spread = loam_edit_find(job->rules->edit, key)))
        return LOAM_OK;
    LOAM_TRY(need_census(job));
    float *values = loam_edit_add(job->rules->edit, key, CENSUS_SITES * sizeof *values);
    if (!(*spread = values))
        return loam_no_memory(job->error);
    return loam_census_sorted(&job->census, condition, values, &job->scratch, job->error);
}

static double value_at(const float *spread, double percentile) {
    return spread[(size_t)(LOAM_CLAMP(percentile, 0, 100) / 100 * (CENSUS_SITES - 1) + 0.5)];
}

static double percentile_of(const float *spread, double value) {
    int below = 0;
    while (below < CENSUS_SITES && spread[below] < value)
        below++;
    return 100.0 * below / CENSUS_SITES;
}

static loam_status measure_ranges(surveying *job) {
    const loam_surface_info *surface = &job->rules->surface->info;
    double *altitudes = loam_edit_find(job->rules->edit, 'a');
    if (!altitudes) {
        if (!(altitudes = loam_edit_add(job->rules->edit, 'a', 2 * sizeof *altitudes)))
            return loam_no_memory(job->error);
        altitudes[0] = surface->lowest;
        altitudes[1] = surface->highest;
    }
    const loam_field_kind *kind;
    for (loam_field field = 0; (kind = loam_field_kind_of(field)); field++) {
        double *range = job->rules->ranges[field];
        range[1] = kind->range == LOAM_RANGE_WIDTH ? surface->width : kind->highest;
        if (kind->range == LOAM_RANGE_SURFACE) {
            memcpy(range, altitudes, 2 * sizeof *range);
        } else if (kind->range == LOAM_RANGE_CENSUS && job->fields >> field & 1) {
            const float *values;
            LOAM_TRY(measure_spread(job, &(loam_condition){.field = field}, &values));
            range[0] = value_at(values, 0);
            range[1] = value_at(values, 100);
        }
    }
    return LOAM_OK;
}

static void set_field_value(loam_quantity *quantity, double value) {
    *quantity = (loam_quantity){value, LOAM_UNIT_FIELD};
}

/* Widths in percentiles are taken around the first threshold. */
static loam_status resolve_percentiles(surveying *job, loam_condition *condition) {
    const float *values;
    LOAM_TRY(measure_spread(job, condition, &values));
    loam_quantity *above = &condition->above, *below = &condition->below;
    const loam_quantity *first = above->unit != LOAM_UNIT_UNSET ? above : below;
    double centre = first->unit == LOAM_UNIT_UNSET        ? 50
                    : first->unit == LOAM_UNIT_PERCENTILE ? first->value
                                                          : percentile_of(values, first->value);
    if (above->unit == LOAM_UNIT_PERCENTILE)
        set_field_value(above, value_at(values, above->value));
    if (below->unit == LOAM_UNIT_PERCENTILE)
        set_field_value(below, value_at(values, below->value));
    loam_quantity *widths[] = {&condition->fade, &condition->breakup};
    for (int k = 0; k < LOAM_COUNT(widths); k++)
        if (widths[k]->unit == LOAM_UNIT_PERCENTILE)
            set_field_value(widths[k], value_at(values, centre + widths[k]->value / 2) -
                                           value_at(values, centre - widths[k]->value / 2));
    if (condition->season.unit == LOAM_UNIT_PERCENTILE)
        set_field_value(&condition->season, value_at(values, centre + condition->season.value) -
                                                value_at(values, centre));
    return LOAM_OK;
}

static loam_status resolve_units(surveying *job, loam_condition *condition) {
    const double *range = job->rules->ranges[condition->field];
    loam_quantity *all[] = {&condition->above, &condition->below, &condition->fade,
                            &condition->season, &condition->breakup};
    bool percentiles = false;
    for (int k = 0; k < LOAM_COUNT(all); k++) {
        double from = all[k] == &condition->above || all[k] == &condition->below ? range[0] : 0;
        if (all[k]->unit == LOAM_UNIT_PERCENT)
            set_field_value(all[k], from + (range[1] - range[0]) * all[k]->value / 100);
        percentiles |= all[k]->unit == LOAM_UNIT_PERCENTILE;
    }
    LOAM_TRY(map_near(job, condition));
    return percentiles ? resolve_percentiles(job, condition) : LOAM_OK;
}

/* All that solving a `cover` may move. */
typedef struct solution {
    float amount;
    loam_quantity above, below;
} solution;

/* Layers whose solution is kept take it, and have no `cover` while the others are solved. */
static loam_status solve_covers(surveying *job) {
    loam_rules *rules = job->rules;
    float covers[LOAM_MAX_LAYERS];
    bool unsolved = false;
    for (int i = 0; i < rules->layer_count; i++) {
        loam_layer_desc *layer = &rules->layers[i];
        const solution *kept = loam_edit_find(rules->edit, LOAM_KEY(job->keys[i], i));
        covers[i] = layer->cover;
        unsolved |= !kept && layer->cover >= 0;
        if (!kept)
            continue;
        layer->cover = -1;
        layer->amount = kept->amount;
        if (layer->condition_count > 0) {
            ((loam_condition *)layer->conditions)->above = kept->above;
            ((loam_condition *)layer->conditions)->below = kept->below;
        }
    }
    /* A layer that another is near may move, so the covers are then solved once more. */
    for (int round = 0; unsolved && round <= (int)(job->fields >> LOAM_FIELD_NEAR & 1); round++) {
        if (round > 0)
            LOAM_TRY(visit_conditions(job, map_near));
        LOAM_TRY(need_census(job));
        LOAM_TRY(loam_survey_covers(rules, &job->census, &job->scratch, job->error));
    }
    for (int i = 0, count = rules->layer_count; i < count; i++) {
        loam_layer_desc *layer = &rules->layers[i];
        if (layer->cover >= 0) {
            solution *kept = loam_edit_add(rules->edit, LOAM_KEY(job->keys[i], i), sizeof *kept);
            if (!kept)
                return loam_no_memory(job->error);
            loam_condition first =
                layer->condition_count > 0 ? *layer->conditions : (loam_condition){0};
            *kept = (solution){layer->amount, first.above, first.below};
        }
        layer->cover = covers[i];
    }
    return LOAM_OK;
}

static loam_status run_survey(surveying *job) {
    LOAM_TRY(visit_conditions(job, note_field));
    LOAM_TRY(loam_survey_maps(job->rules, job->fields, &job->scratch, job->error));
    loam_edit_stage(job->rules->edit, 0.95);
    /* The next edit may need the census, even if this one does not. */
    (void)loam_edit_find(job->rules->edit, census_key(job));
    LOAM_TRY(measure_ranges(job));
    LOAM_TRY(visit_conditions(job, resolve_units));
    LOAM_TRY(solve_covers(job));
    return visit_conditions(job, map_solved_near);
}

loam_status loam_survey(loam_rules *rules, const uint64_t *keys, unsigned fields,
                        loam_error *error) {
    surveying job = {rules,
                     keys,
                     {.context = rules->edit->memory->context, .progress = &rules->edit->progress},
                     .error = error};
    unsigned measures = rules->measures;
    const loam_field_kind *kind;
    for (loam_field field = 0; (kind = loam_field_kind_of(field)); field++) {
        if (fields >> field & 1 && loam_field_stands_alone(kind)) {
            job.fields |= 1u << field;
            rules->measures |= kind->measures;
        }
    }
    loam_status status = run_survey(&job);
    rules->measures = measures;
    loam_arena_release(&job.scratch);
    return status;
}
