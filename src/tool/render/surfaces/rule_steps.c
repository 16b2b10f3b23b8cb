#include "render/surfaces/rule_steps.h"

#include <string.h>

enum {
    MOST_MORE_CHANNELS = 32 /* than the layers' weights */
};

_Static_assert(STEP_LAY == LOAM_STEP_LAY && STEP_ENTER == LOAM_STEP_ENTER &&
                   STEP_LEAVE == LOAM_STEP_LEAVE && JOIN_ALL == LOAM_JOIN_ALL &&
                   JOIN_AND == LOAM_JOIN_AND && MAX_CURVE == 2 * LOAM_MAX_CURVE_POINTS,
               "the shader's constants are the library's");

/* Whether the split is now the masks of `laplacian`, as a bake has them. Those that are steepened
 * need no baking. */
static bool split_bands(render_scene *scene, render_rules *rules) {
    if (scene->about.method != LOAM_METHOD_LAPLACIAN ||
        scene->about.mask_levels != LOAM_MASK_LEVELS_MIP)
        return false;
    loam_split_desc desc = {.most_channels = LOAM_MAX_LAYERS, .bands = true};
    if (loam_split_create(scene->world, &desc, &rules->split, NULL) != LOAM_OK) {
        tool_note(scene->tool, "so many layers and levels are drawn with --mask-levels ramp");
        return false;
    }
    scene->specialisation[CONSTANT_BAND_CHANNELS] =
        rules->split->channel_count / scene->about.weight_bands;
    return true;
}

static loam_status split_field(render_scene *scene, render_rules *rules) {
    loam_error *error = scene->tool->error;
    loam_condition field;
    scene->range.struct_size = sizeof scene->range;
    LOAM_TRY(loam_world_field_condition(scene->world, (loam_field)scene->field, &field, error));
    LOAM_TRY(loam_world_field(scene->world, field.field, &scene->range, error));
    loam_split_desc desc = {.most_channels = 1, .alone = &field};
    return loam_split_create(scene->world, &desc, &rules->split, error);
}

static loam_status split(const render_scene *scene, loam_baked baked, render_rules *rules) {
    int weights = baked == LOAM_BAKED_WEIGHTS ? scene->about.layer_count : 0;
    loam_split_desc desc = {.baked = baked,
                            .seasons = rules->live,
                            .most_channels =
                                LOAM_MIN(weights + MOST_MORE_CHANNELS, LOAM_MAX_LAYERS)};
    LOAM_TRY(loam_split_create(scene->world, &desc, &rules->split, scene->tool->error));
    if (rules->split->step_count <= MAX_STEPS && rules->split->test_count <= MAX_TESTS)
        return LOAM_OK;
    loam_split_destroy(rules->split);
    rules->split = NULL;
    return loam_fail(scene->tool->error, LOAM_ERROR_LIMIT,
                     "the rules take more than %d steps, which is too many to draw", MAX_STEPS);
}

static void copy_test(const loam_live_test *from, render_test *to) {
    const loam_condition *condition = from->condition;
    *to = (render_test){{from->has_above, from->has_below, from->above, from->below, from->fade},
                        .shift = (float)condition->season.value,
                        .channel = from->channel,
                        .lowest = from->lowest,
                        .span = from->span,
                        .joined = from->joined,
                        .next = from->next,
                        .curve_count = condition->curve_count};
    if (condition->curve_count > 0)
        memcpy(to->curve, condition->curve, 2 * sizeof *to->curve * condition->curve_count);
}

loam_status render_rules_create(render_scene *scene, loam_baked baked, bool live,
                                render_rules *rules, render_program *program) {
    if (scene->field >= 0)
        return split_field(scene, rules);
    if (split_bands(scene, rules))
        return LOAM_OK;
    rules->live = live;
    loam_status status = split(scene, baked, rules);
    if (status == LOAM_ERROR_LIMIT && live) {
        tool_note(scene->tool, "so many rules move that they are baked again when the season does");
        rules->live = false;
        status = split(scene, baked, rules);
    }
    LOAM_TRY(status);
    for (int i = 0; i < rules->split->step_count; i++) {
        const loam_live_step *it = &rules->split->steps[i];
        program->steps[i] = (render_step){.action = it->action,
                                          .layer = it->layer,
                                          .bottom = it->bottom,
                                          .weighed = it->weighed,
                                          .channel = it->channel,
                                          .first_test = it->first_test,
                                          .end_test = it->first_test + it->test_count,
                                          .amount = it->amount,
                                          .full = loam_action_full(it->action)};
    }
    for (int i = 0; i < rules->split->test_count; i++)
        copy_test(&rules->split->tests[i], &program->tests[i]);
    scene->specialisation[CONSTANT_STEPS] = rules->split->step_count;
    return LOAM_OK;
}
