/* Keys that are valid, but will not do what the recipe's author expects. */
#include "recipe/plan.h"

#include <loam/internal/coverage.h>

#include <math.h>
#include <string.h>

#define COVER_TOLERANCE 0.01
#define MAX_IDLE_KEYS 32 /* that are reported */

static bool starts_a_stack(const recipe_plan *plan, int index) {
    for (int i = 0; i < plan->group_count; i++)
        if (plan->groups[i].first_layer == index)
            return true;
    return index == 0;
}

static bool lies_everywhere(const recipe_plan *plan, int index) {
    return plan->stacking == LOAM_STACKING_OVER && starts_a_stack(plan, index);
}

static void warn_of_ignored_rules(const recipe_plan *plan, const loam_notes *notes) {
    static const char *const keys[] = {"where", "mask", "amount"};
    for (int i = 0; i < plan->layer_count; i++) {
        for (int k = 0; k < LOAM_COUNT(keys) && lies_everywhere(plan, i); k++) {
            const recipe_node *node = loam_node_find(plan->sources[i].node, keys[k]);
            if (node)
                loam_io_note(notes, LOAM_NOTE_WARNING, "first-layer-rule",
                             "%s:%d: '%s' is ignored, since the first layer of a recipe or group "
                             "lies everywhere; list another layer before '%s'",
                             plan->parser.path, node->line, keys[k], plan->layers[i].name);
        }
    }
}

static loam_status add_ignored(recipe_plan *plan, const recipe_node *node, const char *reason) {
    plan_ignored **end = &plan->ignored;
    /* An alias brings one key to many layers. */
    for (int count = 1; *end; end = &(*end)->next, count++)
        if (count == MAX_IDLE_KEYS ||
            ((*end)->node->line == node->line && strcmp((*end)->node->key, node->key) == 0))
            return LOAM_OK;
    if (!(*end = loam_store_take(plan->parser.store, 1, sizeof **end)))
        return loam_no_memory(plan->parser.error);
    **end = (plan_ignored){node, reason, NULL};
    return LOAM_OK;
}

loam_status loam_plan_ignored(recipe_plan *plan, const recipe_node *map, const char *const *keys,
                              const char *reason) {
    for (; *keys; keys++)
        if (loam_node_find(map, *keys))
            LOAM_TRY(add_ignored(plan, loam_node_find(map, *keys), reason));
    return LOAM_OK;
}

/* Whether the layer is laid over all of its recipe or group. */
static bool hides_all(const recipe_plan *plan, int index) {
    const loam_layer_desc *layer = &plan->layers[index];
    return (plan->stacking == LOAM_STACKING_OVER || layer->over) && !starts_a_stack(plan, index) &&
           layer->condition_count == 0 && layer->amount == 1 && layer->cover < 0;
}

static void warn_of_missing_rule(const recipe_plan *plan, int index, const loam_notes *notes) {
    const loam_layer_desc *layer = &plan->layers[index];
    loam_io_note(notes, LOAM_NOTE_WARNING, "layer-hides-all",
                 "%s:%d: '%s' has no condition, so it lies over all the layers before it; %s",
                 plan->parser.path, plan->sources[index].node->line, layer->name,
                 layer->paint.image.pixels ? "to show it just where it is painted, write 'mask:' "
                                             "in place of 'paint:', or add 'amount: 0'"
                                           : "add a 'where' or a 'mask', or list it first");
}

/* `condition` is as the survey left it, in its field's own unit. */
static loam_status warn_of_range(const recipe_plan *plan, const loam_world *world, int index,
                                 const loam_condition *condition, const loam_notes *notes) {
    const char *name = loam_field_name(condition->field), *unit = loam_field_unit(condition->field);
    const char *path = plan->parser.path, *layer = plan->layers[index].name;
    int line = plan->sources[index].node->line;
    bool above = condition->above.unit != LOAM_UNIT_UNSET;
    bool below = condition->below.unit != LOAM_UNIT_UNSET;
    if (!above && !below && condition->fade.value > 0)
        loam_io_note(
            notes, LOAM_NOTE_WARNING, "key-ignored",
            "%s:%d: '%s' has a 'fade' on %s, but no 'above' or 'below' to fade across; add one",
            path, line, layer, name);
    /* The ranges of these two are found on a grid, which may miss a spot. */
    if (condition->join != LOAM_JOIN_ALL || condition->field == LOAM_FIELD_CURVATURE ||
        condition->field == LOAM_FIELD_CAVITY)
        return LOAM_OK;
    loam_field_info field = {.struct_size = sizeof field};
    LOAM_TRY(loam_world_field(world, condition->field, &field, plan->parser.error));
    double reach = condition->fade.value / 2 + condition->breakup.value;
    /* Rules run in floats, and a solved `cover` may lie within rounding of the range's end. */
    bool missed = (above && (float)(condition->above.value - reach) > (float)field.highest) ||
                  (below && (float)(condition->below.value + reach) < (float)field.lowest);
    if (missed && condition->season.value == 0 && condition->curve_count == 0)
        loam_io_note(
            notes, LOAM_NOTE_WARNING, "layer-hidden",
            "%s:%d: the rule of '%s' holds nowhere, as %s runs from %.5g to %.5g%s%s; move "
            "its threshold, or give it as a share of that range, such as 70%%",
            path, line, layer, name, field.lowest, field.highest, unit[0] ? " " : "", unit);
    return LOAM_OK;
}

/* `index` is the layer that has these conditions, or the first of the group that has. */
static loam_status warn_of_conditions(const recipe_plan *plan, const recipe_ground *ground,
                                      const loam_world *world, int index,
                                      const loam_condition *conditions, int count,
                                      const loam_notes *notes) {
    for (int k = 0; k < count; k++) {
        LOAM_TRY(warn_of_range(plan, world, index, &conditions[k], notes));
        if (conditions[k].field == LOAM_FIELD_LATITUDE && !ground->has_latitude)
            loam_io_note(notes, LOAM_NOTE_WARNING, "no-latitude",
                         "%s:%d: '%s' looks at latitude, which is 0 all over this surface; a "
                         "terrain takes 'latitude: [north, south]'",
                         plan->parser.path, plan->sources[index].node->line,
                         plan->layers[index].name);
    }
    return LOAM_OK;
}

static loam_status warn_of_rules(const recipe_plan *plan, const recipe_ground *ground,
                                 const loam_world *world, const loam_notes *notes) {
    /* Where layers have keys of the surface's, as on voxels, those keep them apart. */
    bool stacked = !plan->surface->layer_keys;
    for (int i = 0; i < plan->layer_count; i++) {
        if (stacked && hides_all(plan, i))
            warn_of_missing_rule(plan, i, notes);
        loam_layer_desc layer = loam_layer_default();
        LOAM_TRY(loam_world_layer(world, i, &layer, plan->parser.error));
        if (!lies_everywhere(plan, i))
            LOAM_TRY(warn_of_conditions(plan, ground, world, i, layer.conditions,
                                        layer.condition_count, notes));
    }
    for (int i = 0; i < plan->group_count; i++) {
        loam_group_desc group = {.struct_size = sizeof group};
        LOAM_TRY(loam_world_group(world, i, &group, plan->parser.error));
        if (group.first_layer == 0)
            continue;
        if (stacked && group.condition_count == 0)
            loam_io_note(
                notes, LOAM_NOTE_WARNING, "layer-hides-all",
                "%s:%d: the group of '%s' has no condition, so it lies over all the layers "
                "before it; add a 'where' or a 'mask'",
                plan->parser.path, plan->sources[group.first_layer].node->line,
                plan->layers[group.first_layer].name);
        LOAM_TRY(warn_of_conditions(plan, ground, world, group.first_layer, group.conditions,
                                    group.condition_count, notes));
    }
    return LOAM_OK;
}

/* The survey has already taken the progress to its end. */
static bool keep_going(void *user, double done) {
    (void)done;
    const loam_progress *progress = user;
    return !progress->report || progress->report(progress->user, 1);
}

static loam_status warn_of_missed_covers(const recipe_plan *plan, const loam_world *world,
                                         loam_progress progress, const loam_notes *notes) {
    double coverage[LOAM_MAX_LAYERS];
    bool measured = false;
    for (int i = 0; i < plan->layer_count; i++) {
        const loam_layer_desc *layer = &plan->layers[i];
        if (layer->cover < 0)
            continue;
        if (!measured)
            LOAM_TRY(loam_world_coverage_watched(world, 0, (loam_progress){keep_going, &progress},
                                                 coverage, plan->parser.error));
        measured = true;
        if (fabs(coverage[i] - layer->cover) > COVER_TOLERANCE)
            loam_io_note(notes, LOAM_NOTE_WARNING, "cover-missed",
                         "%s:%d: '%s' covers %.1f%%, not the %.4g%% asked for: its amount, its "
                         "other conditions or later layers leave no more, or its first condition "
                         "needs a wider fade",
                         plan->parser.path, plan->sources[i].node->line, layer->name,
                         100 * coverage[i], 100.0 * layer->cover);
    }
    return LOAM_OK;
}

loam_status loam_plan_warn(const recipe_plan *plan, const recipe_ground *ground,
                           const loam_world *world, loam_progress progress,
                           const loam_notes *notes) {
    if (!notes->report)
        return LOAM_OK;
    warn_of_ignored_rules(plan, notes);
    for (const plan_ignored *ignored = plan->ignored; ignored; ignored = ignored->next)
        loam_io_note(notes, LOAM_NOTE_WARNING, "key-ignored", "%s:%d: '%s' is ignored, %s",
                     plan->parser.path, ignored->node->line, ignored->node->key, ignored->reason);
    LOAM_TRY(warn_of_rules(plan, ground, world, notes));
    return warn_of_missed_covers(plan, world, progress, notes);
}
