/* From layers and groups to steps. */
#include "rules/program.h"

#include "rules/fields.h"
#include "rules/strokes.h"
#include "rules/voxels.h"

#include <loam/parameters.h>

static void add(loam_program *program, loam_step step) {
    program->steps[program->count++] = step;
}

static void add_rule(loam_rules *rules, loam_action action, int index) {
    const loam_layer_desc *layer = &rules->layers[index];
    add(&rules->program, (loam_step){action, index, false, &layer->amount, layer->conditions,
                                     layer->condition_count});
}

/* On voxels, a layer without rules is a face's own, and takes no step. */
static bool is_laid(const loam_rules *rules, int layer) {
    if (!rules->voxels)
        return rules->stacking == LOAM_STACKING_OVER || rules->layers[layer].over;
    for (int i = 0; i < rules->voxels->overlay_count; i++)
        if (loam_layer_set_has(&rules->voxels->overlays[i], layer))
            return true;
    return false;
}

static void lay_range(loam_rules *rules, int first, int end) {
    for (int layer = end - 1; layer >= first; layer--)
        if (is_laid(rules, layer))
            add_rule(rules, LOAM_STEP_LAY, layer);
}

static void lay_all(loam_rules *rules) {
    loam_program *program = &rules->program;
    int end = rules->layer_count;
    for (int g = rules->group_count - 1; g >= 0; g--) {
        const loam_group_desc *group = &rules->groups[g];
        int first = group->first_layer;
        /* One that starts the list lies everywhere. On voxels, palettes keep the layers apart. */
        if (first == 0 || (rules->voxels && group->condition_count == 0))
            continue;
        lay_range(rules, first + group->layer_count, end);
        add(program, (loam_step){LOAM_STEP_ENTER, first, .conditions = group->conditions,
                                 .condition_count = group->condition_count});
        lay_range(rules, first + 1, first + group->layer_count);
        add(program, (loam_step){LOAM_STEP_LAY, first, .bottom = true});
        add(program, (loam_step){LOAM_STEP_LEAVE, .layer = first});
        end = first;
    }
    lay_range(rules, 1, end);
}

loam_status loam_rules_compile(loam_rules *rules, loam_arena *memory, loam_error *error) {
    if (rules->layers[0].over) {
        loam_status status = loam_invalid(
            error, "the first layer lies under the others, so it cannot be `over`: list a "
                   "painted layer before it");
        return loam_rules_blame(rules, 0, status, error);
    }
    loam_program *program = &rules->program;
    int most =
        2 * (rules->layer_count + rules->group_count) + 1 + loam_strokes_road_count(rules->strokes);
    *program = (loam_program){LOAM_TAKE(memory, loam_step, most), 0, rules->layer_count};
    if (!program->steps)
        return loam_no_memory(error);
    for (int layer = 0; layer < rules->layer_count; layer++) {
        double region[4];
        memcpy(region, rules->layers[layer].paint_region, sizeof region);
        if (!rules->layers[layer].paint.image.pixels &&
            loam_strokes_region(rules->strokes, layer, region) == 0)
            continue;
        loam_condition *paint = LOAM_TAKE(memory, loam_condition, 1);
        if (!paint)
            return loam_no_memory(error);
        *paint = loam_condition_default();
        paint->field = LOAM_FIELD_MASK;
        paint->size = LOAM_PAINT_SIZE;
        paint->seed = layer;
        paint->mask = rules->layers[layer].paint;
        memcpy(paint->region, region, sizeof region);
        add(program,
            (loam_step){LOAM_STEP_PAINT, layer, .conditions = paint, .condition_count = 1});
    }
    LOAM_TRY(loam_strokes_lay_roads(rules, memory, error));
    lay_all(rules);
    for (int layer = 0; rules->stacking == LOAM_STACKING_SPLAT && layer < rules->layer_count;
         layer++)
        if (!rules->layers[layer].over)
            add_rule(rules, LOAM_STEP_SPLAT, layer);
    add(program, (loam_step){LOAM_STEP_LAY, 0, .bottom = true});
    return LOAM_OK;
}

int loam_program_next(const loam_program *program, int first) {
    loam_action action = program->steps[first].action;
    int next = first + 1;
    while (loam_action_full(action) > 0 && next < program->count &&
           program->steps[next].action == action)
        next++;
    return next;
}

int loam_step_clause_end(const loam_step *step, int first) {
    int end = first + 1;
    while (end < step->condition_count && step->conditions[end].join != LOAM_JOIN_ALL)
        end++;
    return end;
}

bool loam_step_belongs(const loam_rules *rules, const loam_step *step, bool over) {
    const loam_step *member = step;
    bool found = false;
    int way = step->action == LOAM_STEP_ENTER ? 1 : step->action == LOAM_STEP_LEAVE ? -1 : 0;
    do {
        member += way;
        found |= rules->layers[member->layer].over == over;
    } while (way && member->action == LOAM_STEP_LAY);
    return found;
}

int loam_step_taker(const loam_step *step, const loam_layer_set *only) {
    if (!only || loam_layer_set_has(only, step->layer))
        return step->layer;
    return step->bottom ? 0 : -1;
}

LoamTest loam_condition_test(const loam_rules *rules, const loam_condition *condition) {
    LoamTest test = {condition->above.unit != LOAM_UNIT_UNSET,
                     condition->below.unit != LOAM_UNIT_UNSET, (float)condition->above.value,
                     (float)condition->below.value, (float)condition->fade.value};
    if (!test.has_above && !test.has_below) {
        test.above = (float)rules->ranges[condition->field][0];
        test.below = (float)rules->ranges[condition->field][1];
    }
    return test;
}
