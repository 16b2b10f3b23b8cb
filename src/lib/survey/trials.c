/* One layer's coverage, as its rule changes. What the other layers and the paint do is kept. */
#include "kernels/operators.h"
#include "rules/voxels.h"
#include "survey/survey.h"

enum {
    SITES = LOAM_PATCH_SITES
};

/* A patch of the census; on voxels, the part of one that has the same overlay. */
typedef struct loam_subset {
    const loam_patch *patch;
    const loam_layer_set *only;
    loam_stack_planes stack; /* just before the step on trial */
    float *left, *aside;     /* the memory of the stack's planes */
    double *others;          /* the sum of the other layers' splat weights */
    double *painted;         /* each layer's paint, summed over the sites */
    double sum;              /* of the layer's weights in the latest trial */
} subset;

static loam_run run_on(const loam_trials *trials, const subset *part, loam_arena *arena,
                       loam_error *error) {
    const loam_patch *patch = part->patch;
    return (loam_run){
        trials->census->rules, &patch->sites, &patch->ground, 0, part->only, arena, error};
}

static float *copy_plane(float *to, const float *from) {
    return from ? memmove(to, from, SITES * sizeof *from) : NULL;
}

/* `step` may be NULL, or no splat weight. */
static loam_status add_to_others(const loam_run *run, subset *part, const loam_step *step,
                                 double sign) {
    loam_arena_mark mark = run->arena->top;
    float *weight = NULL;
    if (step && step->action == LOAM_STEP_SPLAT)
        LOAM_TRY(loam_run_opacity(run, step, &weight));
    for (int i = 0; weight && i < SITES; i++)
        part->others[i] += sign * weight[i];
    run->arena->top = mark;
    return LOAM_OK;
}

/* Takes the paint out of the subset, and leaves the rest to the rules. */
static loam_status begin_subset(void *data, loam_arena *arena, int64_t index, loam_error *error) {
    const loam_trials *trials = data;
    subset *part = &trials->subsets[index];
    loam_run run = run_on(trials, part, arena, error);
    const loam_program *program = &run.rules->program;
    loam_weights paint;
    LOAM_TRY(loam_run_steps(&run, &part->stack, program->steps->action == LOAM_STEP_PAINT, &paint));
    for (int k = 0; k < run.rules->layer_count; k++)
        part->painted[k] = loam_patch_sum(paint.planes[k]);
    memset(part->others, 0, SITES * sizeof *part->others);
    for (int k = 0; k < program->count; k++)
        LOAM_TRY(add_to_others(&run, part, &program->steps[k], 1));
    return LOAM_OK;
}

static loam_status add_subset(loam_trials *trials, const loam_patch *patch,
                              const loam_layer_set *only, float *whole) {
    subset *part = &trials->subsets[trials->count++];
    *part = (subset){patch, only, .stack.left = whole, .left = whole};
    part->aside = LOAM_TAKE(trials->arena, float, SITES);
    part->others = LOAM_TAKE(trials->arena, double, SITES);
    part->painted = LOAM_TAKE(trials->arena, double, trials->census->rules->layer_count);
    bool taken = whole && part->aside && part->others && part->painted;
    return taken ? LOAM_OK : loam_no_memory(trials->error);
}

static loam_status add_patch(loam_trials *trials, const loam_patch *patch) {
    loam_run run = run_on(trials, &(subset){.patch = patch}, trials->arena, trials->error);
    const loam_voxel_rules *voxels = run.rules->voxels;
    if (!voxels)
        return add_subset(trials, patch, NULL, loam_run_plane(&run, 1));
    float *parts[VOXEL_MOST_KINDS + 1];
    LOAM_TRY(loam_voxel_rules_parts(&run, parts));
    for (int overlay = 1; overlay < voxels->overlay_count; overlay++)
        if (parts[overlay])
            LOAM_TRY(add_subset(trials, patch, &voxels->overlays[overlay], parts[overlay]));
    return LOAM_OK;
}

static loam_status on_subsets(loam_trials *trials, loam_arena_item item) {
    return loam_parallel_arenas(trials->arena->context, trials->count, item, trials,
                                trials->arena->progress, trials->error);
}

loam_status loam_trials_init(loam_trials *trials, const loam_census *census, loam_arena *arena,
                             loam_error *error) {
    const loam_voxel_rules *voxels = census->rules->voxels;
    int most = census->count * (voxels ? voxels->overlay_count : 1);
    *trials = (loam_trials){census, LOAM_TAKE(arena, subset, most), .arena = arena, .error = error};
    if (!trials->subsets)
        return loam_no_memory(error);
    for (int i = 0; i < census->count; i++)
        LOAM_TRY(add_patch(trials, &census->patches[i]));
    return on_subsets(trials, begin_subset);
}

static loam_status advance(void *data, loam_arena *arena, int64_t index, loam_error *error) {
    const loam_trials *trials = data;
    subset *part = &trials->subsets[index];
    loam_run run = run_on(trials, part, arena, error);
    const loam_step *first = trials->step;
    while (first > run.rules->program.steps && first[-1].action == LOAM_STEP_SPLAT)
        first--;
    loam_weights weights;
    LOAM_TRY(loam_run_steps(&run, &part->stack, (int)(first - run.rules->program.steps), &weights));
    /* Entering and leaving groups hands the planes on, so either may now be in the other's place.
     */
    float *left = LOAM_TAKE(arena, float, SITES);
    if (!left)
        return loam_no_memory(error);
    left = copy_plane(left, part->stack.left);
    part->stack.aside = copy_plane(part->aside, part->stack.aside);
    part->stack.left = copy_plane(part->left, left);
    LOAM_TRY(add_to_others(&run, part, trials->last_step, 1));
    return add_to_others(&run, part, trials->step, -1);
}

loam_status loam_trials_choose(loam_trials *trials, const loam_step *step) {
    trials->last_step = trials->step;
    trials->step = step;
    return on_subsets(trials, advance);
}

static loam_status try_subset(void *data, loam_arena *arena, int64_t index, loam_error *error) {
    const loam_trials *trials = data;
    const loam_step *step = trials->step;
    subset *part = &trials->subsets[index];
    loam_run run = run_on(trials, part, arena, error);
    part->sum = part->painted[step->layer];
    if (!part->stack.left || loam_step_taker(step, part->only) < 0)
        return LOAM_OK;
    float *opacity, full = loam_action_full(step->action);
    LOAM_TRY(loam_run_opacity(&run, step, &opacity));
    for (int i = 0; i < SITES; i++) {
        LoamStack stack = loam_stack_begin(part->stack.left[i]);
        float own = opacity ? opacity[i] : 0;
        /* Rounding leaves a trace in `others` where there is no weight. */
        float total = own + (part->others[i] > 1e-12 ? (float)part->others[i] : 0);
        if (step->action == LOAM_STEP_LAY)
            part->sum += loam_stack_lay(stack, own).taken;
        else
            part->sum += loam_stack_share(stack, own, total, full) +
                         (step->layer == 0 ? loam_stack_shared(stack, total, full).left : 0);
    }
    return LOAM_OK;
}

loam_status loam_trials_measure(loam_trials *trials, double *coverage) {
    LOAM_TRY(on_subsets(trials, try_subset));
    *coverage = 0;
    for (int i = 0; i < trials->count; i++)
        *coverage += trials->subsets[i].sum;
    *coverage /= (double)trials->census->count * SITES;
    return LOAM_OK;
}
