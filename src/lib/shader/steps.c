/* The steps that a split leaves to the shader, as straight code. */
#include "kernels/operators.h"
#include "rules/fields.h"
#include "rules/voxels.h"
#include "shader/generator.h"
#include "survey/survey.h"

#include <loam/parameters.h>

static bool needs_ground(const loam_split *split) {
    for (int i = 0; split && i < split->test_count; i++)
        if (split->tests[i].channel < 0 || split->tests[i].breakup)
            return true;
    return false;
}

/* How the slope spreads within a pixel: for each metre of it, and at most. */
static loam_status measure_slopes(const loam_shader *shader, loam_arena *scratch, double blur[2]) {
    loam_rules rules = shader->world->rules;
    rules.measures = LOAM_MEASURES_RISE | 1 << LOAM_MEASURE_CURVATURE;
    loam_census census;
    LOAM_TRY(loam_census_take(&census, &rules, LOAM_PATCH_SIDE, scratch, shader->error));
    float *const *planes = census.patches->ground.planes;
    double bend = 0, sum = 0, squares = 0;
    for (int i = 0; i < LOAM_PATCH_SITES; i++) {
        double slope =
            loam_rule_slope(planes[LOAM_MEASURE_RISE_X][i], planes[LOAM_MEASURE_RISE_Z][i]);
        bend += fabsf(planes[LOAM_MEASURE_CURVATURE][i]) / LOAM_PATCH_SITES;
        sum += slope / LOAM_PATCH_SITES;
        squares += slope * slope / LOAM_PATCH_SITES;
    }
    blur[0] = shader->surface->spacing > 0 ? bend / shader->surface->spacing / sqrt(12) : 0;
    blur[1] = sqrt(fmax(squares - sum * sum, 0)) / 2;
    return LOAM_OK;
}

loam_status loam_print_ground(loam_shader *shader) {
    if (shader->world->rules.voxels)
        PUT("voxel_part");
    if (!needs_ground(shader->rules.split) && !needs_ground(shader->puddles.split))
        return LOAM_OK;
    loam_arena scratch = {.context = shader->world->context};
    double blur[2] = {0}, radius = shader->surface->radius;
    loam_status status = measure_slopes(shader, &scratch, blur);
    loam_arena_release(&scratch);
    PUT("ground", NUMBER(blur[0]), NUMBER(blur[1]));
    if (shader->surface->kind != LOAM_SURFACE_PLANET) {
        /* Noise fills space on voxels and meshes, and elsewhere is laid from above. */
        PUT("ground_flat", NUMBER(shader->world->rules.voxels || loam_shader_on_mesh(shader)));
        return status;
    }
    const double *anchor = shader->desc.anchor;
    double cells =
        (radius * radius - anchor[0] * anchor[0] - anchor[1] * anchor[1] - anchor[2] * anchor[2]) /
        SHADER_CELL / SHADER_CELL;
    double whole = LOAM_CLAMP(round(cells), -1e9, 1e9);
    PUT("ground_planet", NUMBER(radius), WHOLE(whole), NUMBER(cells - whole));
    return status;
}

/* A layer's roads are steps of their own, before that of its rule. 0 for any other step. */
static int road_number(const loam_shader *shader, const loam_live_step *step) {
    const loam_split *split = shader->rules.split;
    int later = 0;
    for (const loam_live_step *it = step + 1; it < split->steps + split->step_count; it++)
        later += step->action == LOAM_STEP_LAY && it->layer == step->layer &&
                 (it->action == LOAM_STEP_LAY || it->action == LOAM_STEP_SPLAT);
    return later;
}

static const char *opacity_of(loam_shader *shader, const loam_live_step *step) {
    const char *what = step->action == LOAM_STEP_PAINT   ? "paint"
                       : step->action == LOAM_STEP_ENTER ? "group"
                                                         : "opacity";
    int road = road_number(shader, step);
    what = road > 0 ? FORMAT("road%d", road) : what;
    return step->bottom ? "1.0" : FORMAT("%s_%s", what, shader->words[step->layer]);
}

/* "slope", or for a group's second condition on it, "group.slope.2". */
static const char *key_of(loam_shader *shader, const loam_live_step *step,
                          const loam_live_test *test) {
    int number = 1;
    for (const loam_live_test *it = shader->rules.split->tests + step->first_test; it < test; it++)
        number += it->condition->field == test->condition->field;
    return FORMAT("%s%s%s", step->action == LOAM_STEP_ENTER ? "group." : "",
                  loam_field_name(test->condition->field), number > 1 ? FORMAT(".%d", number) : "");
}

static const char *thresholds_of(loam_shader *shader, const loam_live_step *step,
                                 const loam_live_test *test) {
    if (!test->has_above && !test->has_below)
        return FORMAT("loam_test_range(%s, %s)", NUMBER(test->above), NUMBER(test->below));
    /* Of a baked rule, just the values that the season reaches were kept. */
    bool adjustable = shader->desc.weights != LOAM_WEIGHTS_RULES || shader->world->rules.voxels ||
                      test->channel < 0;
    const double *range = shader->world->rules.ranges[test->condition->field];
    double least = test->channel < 0 ? range[0] : test->lowest;
    double span = test->channel < 0 ? loam_condition_width(&shader->world->rules, test->condition)
                                    : test->span;
    const struct {
        const char *key;
        bool given;
        float value;
        double least;
    } all[] = {{"above", test->has_above, test->above, least},
               {"below", test->has_below, test->below, least},
               {"fade", true, test->fade, 0}};
    const char *list = "";
    for (int k = 0; k < LOAM_COUNT(all); k++) {
        loam_shader_parameter it = {.key = FORMAT("%s.%s", key_of(shader, step, test), all[k].key),
                                    .layer = step->layer,
                                    .count = 1,
                                    .value = {all[k].value},
                                    .least = all[k].least,
                                    .most = all[k].least + span};
        if (all[k].given)
            list = FORMAT("%s%s%s", list, *list ? ", " : "",
                          adjustable ? loam_shader_uniform(shader, it) : NUMBER(all[k].value));
    }
    return FORMAT("loam_test_%s(%s)",
                  !test->has_below   ? "above"
                  : !test->has_above ? "below"
                                     : "between",
                  list);
}

/* Sets "factor" to what passes, or multiplies it by that. */
static void print_test(loam_shader *shader, const loam_live_step *step, const loam_live_test *test,
                       bool second) {
    const loam_condition *condition = test->condition;
    const char *size = NUMBER(condition->size), *seed = WHOLE(condition->seed);
    PRINT("    test = %s;\n", thresholds_of(shader, step, test));
    if (condition->season.value != 0)
        PRINT("    test = loam_test_season(test, %s, now);\n", NUMBER(condition->season.value));
    double toward = condition->toward * (LOAM_PI / 180);
    bool seamless = shader->world->info.surface->seamless;
    const char *width = NUMBER(shader->surface->width), *depth = NUMBER(shader->surface->depth);
    if (test->channel < 0 && seamless && condition->field == LOAM_FIELD_NOISE)
        PUT("field_noise_seamless", size, seed, width, depth);
    else if (test->channel < 0 && !loam_print_placed(shader, test))
        PUT(loam_shader_field_snippet(shader, condition->field), size, seed, NUMBER(sin(toward)),
            NUMBER(-cos(toward)),
            FORMAT("%sloam_saturate(paint.%c)", condition->mask.invert ? "1.0 - " : "",
                   "rgba"[condition->mask.index & 3]));
    if (test->channel >= 0)
        PRINT("    value = %s + %s * %s;\n    blur = %s * %s;\n", NUMBER(test->lowest),
              NUMBER(test->span), loam_print_channel(shader, &shader->rules, test->channel),
              NUMBER(test->span / 2),
              test->spread ? loam_print_channel(shader, &shader->rules, test->channel + 1) : "0.0");
    if (test->breakup && seamless)
        PUT("breakup_seamless", size, seed, width, depth, NUMBER(condition->breakup.value));
    else if (test->breakup)
        PUT("breakup", size, seed, NUMBER(condition->breakup.value));
    PRINT("    factor %s %s;\n", second ? "*=" : "=",
          test->channel < 0 && condition->field == LOAM_FIELD_LINE
              ? "loam_line_passes(test, value, found.x, blur)"
              : "loam_test_passes(test, value, blur)");
}

static void print_condition(loam_shader *shader, const loam_live_step *step,
                            const loam_live_test *test, const char *opacity) {
    bool dear = test->breakup || (test->channel < 0 && test->condition->field == LOAM_FIELD_NOISE);
    if (dear)
        PRINT("    if (%s > 0.0) {\n", opacity);
    size_t start = shader->code->size;
    print_test(shader, step, test, false);
    if (test->joined)
        print_test(shader, step, test + 1, true);
    const float *curve = test->condition->curve;
    PRINT("    %s *= %s", opacity, test->condition->curve_count ? NUMBER(curve[1]) : "factor");
    for (int k = 1; k < test->condition->curve_count; k++, curve += 2)
        PRINT(" +\n        loam_rule_curve(factor, %s, %s, %s)", NUMBER(curve[0]), NUMBER(curve[2]),
              NUMBER(curve[3] - curve[1]));
    PRINT(";\n");
    if (dear) {
        const char *body = FORMAT("%s", loam_code_text(shader->code) + start);
        for (shader->code->size = start; *body; body += strcspn(body, "\n") + 1)
            PRINT("    %.*s\n", (int)strcspn(body, "\n"), body);
        PRINT("    }\n");
    }
}

/* "under" is the baked weight under the step, and "outer" that under the group that it is in. */
static void print_weighed(loam_shader *shader, const loam_live_step *step) {
    const char *weight =
        step->channel < 0 ? "under" : loam_print_channel(shader, &shader->rules, step->channel);
    const char *under = step->channel < 0 ? "outer" : "under";
    if (!step->bottom)
        PUT("float", opacity_of(shader, step), FORMAT("loam_stack_opacity(%s, %s)", weight, under));
    PRINT("    under += %s;\n", step->channel < 0 ? "outer" : weight);
}

static void print_opacity(loam_shader *shader, const loam_live_step *step) {
    const loam_split *split = shader->rules.split;
    bool own = step->action == LOAM_STEP_LAY || step->action == LOAM_STEP_SPLAT;
    loam_shader_parameter amount = {
        .key = "amount", .layer = step->layer, .count = 1, .value = {step->amount}, .most = 1};
    const char *start = step->given >= 0                ? loam_print_given(shader, step->given)
                        : road_number(shader, step) > 0 ? NUMBER(step->amount)
                        : own                           ? loam_shader_uniform(shader, amount)
                                                        : "1.0";
    if (step->channel >= 0)
        start = FORMAT("%s * %s", start, loam_print_channel(shader, &shader->rules, step->channel));
    PRINT("    // %s\n", shader->labels[step->layer]);
    PUT("float", opacity_of(shader, step), start);
    const loam_live_test *test = split->tests + step->first_test, *end = test + step->test_count;
    for (bool within = false; test < end; test += 1 + test->joined) {
        if (!within && test->next != LOAM_JOIN_ALL)
            PRINT("    either = 0.0;\n    both = 1.0;\n");
        within |= test->next != LOAM_JOIN_ALL;
        print_condition(shader, step, test, within ? "both" : opacity_of(shader, step));
        if (within && test->next != LOAM_JOIN_AND)
            PRINT("    either = loam_test_either(either, both);\n    both = 1.0;\n");
        if (within && test->next == LOAM_JOIN_ALL)
            PRINT("    %s *= either;\n", opacity_of(shader, step));
        within &= test->next != LOAM_JOIN_ALL;
    }
}

/* From the bottom up, which is the order of the layers. */
static void print_opacities(loam_shader *shader) {
    const loam_split *split = shader->rules.split;
    bool weighed = split->steps[split->step_count - 1].weighed;
    if (weighed) {
        PUT("float", "under", "0.0");
        PUT("float", "outer", "0.0");
    }
    for (int i = split->step_count - 1; i >= 0; i--) {
        const loam_live_step *step = &split->steps[i];
        if (step->action == LOAM_STEP_LEAVE)
            PRINT("%s", weighed ? "    outer = under;\n    under = 0.0;\n" : "");
        else if (step->weighed)
            print_weighed(shader, step);
        else if (!step->bottom)
            print_opacity(shader, step);
        if (weighed && !step->weighed && step->action == LOAM_STEP_ENTER)
            PRINT("    under = outer;\n");
    }
}

static int taker_of(const loam_live_step *step, const loam_layer_set *only) {
    return loam_step_taker(&(loam_step){.layer = step->layer, .bottom = step->bottom}, only);
}

/* Returns the step after those that share. */
static const loam_live_step *print_shares(loam_shader *shader, const loam_live_step *first,
                                          const loam_layer_set *only) {
    const char *full = FILL(first->action == LOAM_STEP_PAINT ? "full_paint" : "full_splat");
    const loam_live_step *step;
    PRINT("    value = 0.0;\n");
    for (step = first; step->action == first->action; step++)
        if (taker_of(step, only) >= 0)
            PRINT("    value += %s;\n", opacity_of(shader, step));
    for (step = first; step->action == first->action; step++)
        if (taker_of(step, only) >= 0)
            PRINT("    w_%s += loam_stack_share(stack, %s, value, %s);\n",
                  shader->words[step->layer], opacity_of(shader, step), full);
    PRINT("    stack = loam_stack_shared(stack, value, %s);\n", full);
    return step;
}

/* From the top down. `base` is the layer that 0 stands for. */
static void print_stack(loam_shader *shader, const char *whole, const loam_layer_set *only,
                        int base) {
    const loam_split *split = shader->rules.split;
    PRINT("    stack = loam_stack_begin(%s);\n", whole);
    for (const loam_live_step *step = split->steps; step < split->steps + split->step_count;) {
        int taker = taker_of(step, only);
        if (loam_action_full(step->action) > 0) {
            step = print_shares(shader, step, only);
            continue;
        }
        if (step->action == LOAM_STEP_ENTER)
            PRINT("    stack = loam_stack_enter(stack, %s);\n", opacity_of(shader, step));
        else if (step->action == LOAM_STEP_LEAVE)
            PRINT("    stack = loam_stack_leave(stack);\n");
        else if (taker >= 0)
            PRINT("    stack = loam_stack_lay(stack, %s);\n    w_%s += stack.taken;\n",
                  opacity_of(shader, step), shader->words[taker > 0 ? taker : base]);
        step++;
    }
}

void loam_print_steps(loam_shader *shader) {
    const loam_voxel_rules *voxels = shader->world->rules.voxels;
    loam_shader_parameter season = {
        .key = "season", .layer = -1, .count = 1, .value = {shader->desc.season}, .most = 1};
    const char *now = shader->desc.parameters
                          ? FORMAT("season + %s", loam_shader_uniform(shader, season))
                          : "season";
    if (!shader->rules.split)
        return;
    PUT("rules_begin", now);
    if (shader->rules.split->test_count > 0)
        PUT("rules_tests");
    if (needs_ground(shader->rules.split)) {
        if (!voxels)
            PUT(loam_shader_rules_apart(shader) ? "ruled_normal" : "point_normal");
        PUT("rules_ground");
        if (loam_shader_rules_apart(shader))
            PUT("ruled_altitude");
    }
    print_opacities(shader);
    if (!voxels)
        print_stack(shader, "1.0", NULL, 0);
    for (int kind = 1; voxels && kind < voxels->kind_count; kind++)
        print_stack(shader, FORMAT("loam_voxel_part(votes, %d.0)", kind),
                    &voxels->overlays[voxels->kinds[kind].overlay], voxels->kinds[kind].base);
}
