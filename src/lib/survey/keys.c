/* The keys that results are kept under, and that tell one world's descriptors from another's. A
 * field that is no row of base/parameters.c must be named here, or an edit to it goes unseen. */
#include "survey/survey.h"

uint64_t loam_key_parameters(uint64_t key, loam_desc_kind kind, const void *desc) {
    const loam_parameter *row;
    for (int i = 0; (row = loam_parameters(kind, i)); i++)
        key = loam_hash_bytes(key, (const char *)desc + row->offset,
                              row->type == LOAM_PARAMETER_BOOL ? sizeof(bool)
                                                               : 4 * (size_t)row->count);
    return key;
}

static uint64_t add_key(uint64_t key, uint64_t other) {
    return loam_hash_bytes(key, &other, sizeof other);
}

uint64_t loam_key_field(const loam_rules *rules, const loam_condition *condition) {
    uint64_t key = LOAM_KEY(loam_edit_mask_key(rules->edit, &condition->mask), condition->field,
                            condition->layer, condition->mask.invert);
    key = loam_hash_bytes(key, condition->region, sizeof condition->region);
    if (condition->field == LOAM_FIELD_LINE)
        key = loam_hash_bytes(key, condition->points, 2 * sizeof(double) * condition->point_count);
    return loam_key_parameters(key, LOAM_DESC_CONDITION, condition);
}

static uint64_t add_conditions(uint64_t key, const loam_rules *rules, const loam_condition *all,
                               int count) {
    for (const loam_condition *one = all; one && one < all + count; one++) {
        const loam_quantity *quantities[] = {&one->above, &one->below, &one->fade, &one->season,
                                             &one->breakup};
        for (int k = 0; k < LOAM_COUNT(quantities); k++)
            key = LOAM_KEY(key, quantities[k]->value, quantities[k]->unit);
        key = loam_hash_bytes(key, one->curve, 2 * (size_t)one->curve_count * sizeof(float));
        key = add_key(LOAM_KEY(key, one->join), loam_key_field(rules, one));
    }
    return LOAM_KEY(key, count);
}

uint64_t loam_key_program(uint64_t key, const loam_rules *rules) {
    for (int i = 0; i < rules->program.count; i++) {
        const loam_step *step = &rules->program.steps[i];
        key = LOAM_KEY(key, step->action, step->layer, step->amount ? *step->amount : 1);
        key = add_conditions(key, rules, step->conditions, step->condition_count);
    }
    return key;
}

void loam_key_rules(const loam_rules *rules, const loam_blend_desc *blend, uint64_t *keys) {
    uint64_t key = LOAM_KEY(0, rules->stacking);
    if (rules->voxels)
        key = LOAM_KEY(key, blend->method == LOAM_METHOD_VOXEL, blend->zone, blend->corner);
    for (const loam_group_desc *group = rules->groups; group < rules->groups + rules->group_count;
         group++)
        key = add_conditions(LOAM_KEY(key, group->first_layer, group->layer_count), rules,
                             group->conditions, group->condition_count);
    bool looks_under = rules->voxels || rules->stacking == LOAM_STACKING_SPLAT;
    for (int i = 0; i < rules->program.count; i++) {
        const loam_step *step = &rules->program.steps[i];
        if (step->action == LOAM_STEP_PAINT)
            key = add_conditions(LOAM_KEY(key, step->layer), rules, step->conditions, 1);
        for (int k = 0; k < step->condition_count; k++)
            looks_under |= step->conditions[k].field == LOAM_FIELD_NEAR;
    }
    for (int i = rules->layer_count - 1; i >= 0; i--) {
        const loam_layer_desc *layer = &rules->layers[i];
        key = LOAM_KEY(key, layer->amount, layer->cover, layer->over, layer->faces, layer->crisp);
        key = loam_hash_bytes(key, layer->palette, (size_t)layer->palette_count);
        keys[i] = key = add_conditions(key, rules, layer->conditions, layer->condition_count);
    }
    for (int i = 1; i < rules->layer_count && looks_under; i++)
        keys[i] = keys[0];
}
