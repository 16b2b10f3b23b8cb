/* The rule program on one grid of sites: conditions to opacities, and opacities to weights. */
#include "kernels/operators.h"
#include "rules/fields.h"
#include "rules/noise.h"
#include "rules/program.h"
#include "rules/voxels.h"

/* Tells a condition's breakup from a noise field with the same seed. */
static const uint32_t breakup_salt = 0x5bd1e995u;

float *loam_run_plane(const loam_run *run, float value) {
    int count = loam_sites_count(run->sites);
    float *plane = LOAM_TAKE(run->arena, float, count);
    for (int i = 0; plane && i < count; i++)
        plane[i] = value;
    return plane;
}

static loam_status apply_condition(const loam_run *run, const loam_condition *condition,
                                   float *opacity, bool *any) {
    double breakup = condition->breakup.value;
    loam_test test = {.thresholds = loam_test_season(loam_condition_test(run->rules, condition),
                                                     (float)condition->season.value, run->season),
                      .breakup = (float)breakup,
                      .of_line = condition->field == LOAM_FIELD_LINE,
                      .curve = condition->curve,
                      .curve_count = condition->curve_count};
    loam_field_query field = {run->rules, condition,  run->sites,           run->ground,
                              run->arena, run->error, .season = run->season};
    LOAM_TRY(loam_field_read(&field, &test.values));
    double lost = field.lost;
    if (breakup > 0)
        lost +=
            breakup * breakup *
            loam_noise_init(&test.noise, condition->size, (uint32_t)condition->seed ^ breakup_salt,
                            run->rules->surface, run->sites, run->ground);
    test.blur = (float)sqrt(lost);
    *any = loam_kernels_of(run->arena->context)->test(&test, loam_sites_count(run->sites), opacity);
    return LOAM_OK;
}

static loam_status apply_any(const loam_run *run, const loam_condition *conditions, int count,
                             float *opacity, bool *any) {
    int sites = loam_sites_count(run->sites);
    float *either = loam_run_plane(run, 0), *both = loam_run_plane(run, 1);
    if (!either || !both)
        return loam_no_memory(run->error);
    loam_arena_mark mark = run->arena->top;
    for (int k = 0; k < count; k++) {
        LOAM_TRY(apply_condition(run, &conditions[k], both, any));
        run->arena->top = mark;
        for (int i = 0; (k + 1 == count || conditions[k + 1].join == LOAM_JOIN_OR) && i < sites;
             i++) {
            either[i] = loam_test_either(either[i], both[i]);
            both[i] = 1;
        }
    }
    *any = false;
    for (int i = 0; i < sites; i++)
        *any |= (opacity[i] *= either[i]) > 0;
    return LOAM_OK;
}

loam_status loam_run_opacity(const loam_run *run, const loam_step *step, float **opacity) {
    float amount = step->amount ? *step->amount : 1;
    loam_arena_mark before = run->arena->top;
    if (!(*opacity = loam_run_plane(run, amount)))
        return loam_no_memory(run->error);
    loam_arena_mark after = run->arena->top;
    bool any = amount > 0;
    for (int k = 0, end; k < step->condition_count && any; k = end) {
        end = loam_step_clause_end(step, k);
        LOAM_TRY(end == k + 1 ? apply_condition(run, &step->conditions[k], *opacity, &any)
                              : apply_any(run, &step->conditions[k], end - k, *opacity, &any));
        run->arena->top = after;
    }
    if (!any) {
        *opacity = NULL;
        run->arena->top = before;
    }
    return LOAM_OK;
}

/* Either may be NULL. `more` is given up. */
static void add_plane(const loam_run *run, float **sum, float *more) {
    for (int i = 0, count = loam_sites_count(run->sites); *sum && more && i < count; i++)
        (*sum)[i] += more[i];
    *sum = *sum ? *sum : more;
}

static loam_status lay(const loam_run *run, const loam_step *step, loam_stack_planes *stack,
                       float **taken) {
    *taken = NULL;
    if (step->bottom) {
        *taken = stack->left;
        stack->left = NULL;
    } else if (stack->left) {
        LOAM_TRY(loam_run_opacity(run, step, taken));
        if (!*taken)
            return LOAM_OK;
        unsigned found = loam_kernels_of(run->arena->context)
                             ->take(*taken, stack->left, loam_sites_count(run->sites));
        *taken = found & LOAM_SOME_TAKEN ? *taken : NULL;
        stack->left = found & LOAM_SOME_LEFT ? stack->left : NULL;
    }
    return LOAM_OK;
}

/* Steps that lie side by side. */
static loam_status share(const loam_run *run, const loam_step *steps, int step_count,
                         loam_stack_planes *stack, loam_weights *weights) {
    int count = loam_sites_count(run->sites);
    float *opacities[LOAM_MAX_LAYERS] = {NULL}, *left = stack->left;
    float *total = loam_run_plane(run, 0), full = loam_action_full(steps->action);
    if (!total)
        return loam_no_memory(run->error);
    for (int k = 0; k < step_count; k++) {
        if (loam_step_taker(&steps[k], run->only) >= 0)
            LOAM_TRY(loam_run_opacity(run, &steps[k], &opacities[k]));
        add_plane(run, &total, opacities[k]);
    }
    for (int k = 0; k < step_count; k++) {
        float *plane = opacities[k];
        for (int i = 0; plane && i < count; i++)
            plane[i] = loam_stack_share(loam_stack_begin(left[i]), plane[i], total[i], full);
        add_plane(run, &weights->planes[steps[k].layer], plane);
    }
    int some = 0;
    for (int i = 0; i < count; i++) {
        left[i] = loam_stack_shared(loam_stack_begin(left[i]), total[i], full).left;
        some |= left[i] > 0;
    }
    stack->left = some ? left : NULL;
    return LOAM_OK;
}

static loam_status run_step(const loam_run *run, const loam_step *step, int count,
                            loam_stack_planes *stack, loam_weights *weights) {
    float *taken;
    switch (step->action) {
    case LOAM_STEP_LAY:
        if (loam_step_taker(step, run->only) < 0)
            return LOAM_OK;
        LOAM_TRY(lay(run, step, stack, &taken));
        add_plane(run, &weights->planes[loam_step_taker(step, run->only)], taken);
        return LOAM_OK;
    case LOAM_STEP_ENTER:
        LOAM_TRY(lay(run, step, stack, &taken));
        stack->aside = stack->left;
        stack->left = taken;
        return LOAM_OK;
    case LOAM_STEP_LEAVE:
        add_plane(run, &stack->left, stack->aside);
        stack->aside = NULL;
        return LOAM_OK;
    case LOAM_STEP_BEGIN:
        stack->left = loam_run_plane(run, 1);
        return stack->left ? LOAM_OK : loam_no_memory(run->error);
    default:
        return stack->left ? share(run, step, count, stack, weights) : LOAM_OK;
    }
}

loam_status loam_run_steps(const loam_run *run, loam_stack_planes *stack, int end,
                           loam_weights *weights) {
    const loam_program *program = &run->rules->program;
    loam_weights_clear(weights, run->rules);
    while (stack->next < end) {
        int first = stack->next;
        stack->next = loam_program_next(program, first);
        LOAM_TRY(run_step(run, &program->steps[first], stack->next - first, stack, weights));
    }
    return LOAM_OK;
}

loam_status loam_run_all(const loam_run *run, loam_weights *weights) {
    loam_stack_planes stack = {.left = loam_run_plane(run, 1)};
    if (!stack.left)
        return loam_no_memory(run->error);
    return loam_run_steps(run, &stack, run->rules->program.count, weights);
}

loam_status loam_rules_apply(const loam_rules *rules, const loam_sites *sites,
                             const loam_ground *ground, float season, loam_weights *weights,
                             loam_arena *arena, loam_error *error) {
    loam_run run = {rules, sites, ground, season, NULL, arena, error};
    return rules->voxels ? loam_voxel_rules_run(&run, weights) : loam_run_all(&run, weights);
}
