/* What is baked for a GPU is a rule program too, whose steps give to channels, not layers. */
#include "rules/fields.h"
#include "rules/program.h"
#include "world/world.h"

#include <loam/internal/split.h>

typedef struct splitting {
    loam_split split;
    loam_split_desc desc;
    const loam_rules *rules;
    loam_world baked; /* a copy that owns nothing */
    loam_surface *canvas;
    loam_arena memory;
    loam_error *error;
} splitting;

static const loam_step begin = {.action = LOAM_STEP_BEGIN};

static void bake_step(splitting *job, loam_step step) {
    loam_rules *rules = &job->baked.rules;
    rules->program.steps[rules->program.count++] = step;
    for (int k = 0; k < step.condition_count; k++)
        rules->measures |= loam_condition_measures(&step.conditions[k]);
}

/* Gives the product of some conditions the next channel. */
static loam_status bake_product(splitting *job, const loam_condition *conditions, int count,
                                int *channel) {
    loam_condition *copies = LOAM_TAKE(&job->memory, loam_condition, count);
    if (!copies)
        return loam_no_memory(job->error);
    memcpy(copies, conditions, (size_t)count * sizeof *copies);
    *channel = job->split.channel_count++;
    bake_step(job, begin);
    bake_step(job,
              (loam_step){LOAM_STEP_LAY, *channel, .conditions = copies, .condition_count = count});
    return LOAM_OK;
}

/* A channel's few bits are spent on the values at which the test can change. */
static loam_status store_field(splitting *job, loam_live_test *test) {
    const loam_condition *condition = test->condition;
    double shift = condition->season.value, reach = 0;
    double width = loam_condition_width(job->rules, condition);
    bool thresholds = test->has_above || test->has_below;
    double first = test->has_above || !thresholds ? test->above : test->below;
    double second = test->has_below || !thresholds ? test->below : test->above;
    if (job->desc.baked == LOAM_BAKED_FIELDS)
        reach = test->fade + condition->breakup.value +
                (thresholds ? width / (job->desc.adjustable ? 4 : 16) : 0);
    else if (thresholds) /* a distant pixel also spans values to either side */
        reach = test->fade + fabs(shift) * (job->desc.spread ? 0.5 : 1.5);
    double lowest = fmin(first, second) + fmin(shift, 0) - reach;
    double highest = fmax(first, second) + fmax(shift, 0) + reach;
    if (condition->field == LOAM_FIELD_MASK && job->desc.baked == LOAM_BAKED_FIELDS)
        lowest = 0, highest = 1;
    test->lowest = (float)lowest;
    test->span = (float)fmax(highest - lowest, 1e-9);
    test->spread = thresholds && job->desc.spread;
    if (job->desc.baked != LOAM_BAKED_FIELDS)
        test->fade = fmaxf(test->fade, test->span / 255);

    loam_condition ramp = *condition;
    ramp.above = (loam_quantity){lowest + test->span / 2, LOAM_UNIT_FIELD};
    ramp.fade = (loam_quantity){test->span, LOAM_UNIT_FIELD};
    ramp.below = ramp.season = (loam_quantity){0};
    ramp.breakup.value = test->breakup ? 0 : ramp.breakup.value;
    ramp.curve_count = 0;
    LOAM_TRY(bake_product(job, &ramp, 1, &test->channel));
    job->split.channel_count += test->spread;
    return LOAM_OK;
}

static bool is_own(const splitting *job, const loam_condition *condition) {
    return job->desc.own_fields >> condition->field & 1 ||
           (job->desc.own_placed && loam_condition_is_placed(condition) &&
            !(condition->mask.image.pixels && loam_condition_has_strokes(job->rules, condition)));
}

static loam_status add_tests(splitting *job, const loam_condition *condition, loam_join next) {
    LoamTest both = loam_condition_test(job->rules, condition);
    bool fields = job->desc.baked == LOAM_BAKED_FIELDS || is_own(job, condition);
    /* Thresholds may lie far apart for how little they move, so each gets a channel of its own. */
    int count = !fields && both.has_above && both.has_below ? 2 : 1;
    for (int k = 0; k < count; k++) {
        loam_live_test *test = &job->split.tests[job->split.test_count++];
        *test = (loam_live_test){.condition = condition,
                                 .has_above = both.has_above && k == 0,
                                 .has_below = both.has_below && k == count - 1,
                                 .above = both.above,
                                 .below = both.below,
                                 .fade = both.fade,
                                 .joined = k + 1 < count,
                                 .next = next,
                                 .breakup = fields && condition->breakup.value > 0,
                                 .channel = -1};
        if (!is_own(job, condition))
            LOAM_TRY(store_field(job, test));
    }
    return LOAM_OK;
}

static bool is_live(const splitting *job, const loam_condition *condition) {
    return (job->desc.seasons && condition->season.value != 0) || is_own(job, condition) ||
           (job->desc.baked == LOAM_BAKED_FIELDS &&
            (condition->breakup.value > 0 || condition->above.unit != LOAM_UNIT_UNSET ||
             condition->below.unit != LOAM_UNIT_UNSET));
}

static bool any_live(const splitting *job, const loam_step *step, int first, int end) {
    for (int k = first; k < end; k++)
        if (is_live(job, &step->conditions[k]))
            return true;
    return false;
}

static bool moves(const splitting *job, const loam_step *step) {
    return any_live(job, step, 0, step->condition_count);
}

static loam_live_step *add_live(splitting *job, loam_action action, int layer, bool bottom) {
    loam_live_step *live = &job->split.steps[job->split.step_count++];
    *live = (loam_live_step){action, layer, bottom, false, 1, -1, -1, job->split.test_count, 0};
    return live;
}

static loam_status add_step(splitting *job, const loam_step *step) {
    loam_live_step *live = add_live(job, step->action, step->layer, step->bottom);
    live->weighed = job->desc.baked == LOAM_BAKED_WEIGHTS && !moves(job, step) &&
                    loam_action_full(step->action) == 0;
    if (live->weighed) {
        live->channel = step->action == LOAM_STEP_LAY ? job->split.channel_count++ : -1;
        return LOAM_OK;
    }
    live->amount = step->amount ? *step->amount : 1;
    loam_condition fixed[LOAM_MAX_CONDITIONS];
    int fixed_count = 0;
    for (int first = 0, end; first < step->condition_count; first = end) {
        end = loam_step_clause_end(step, first);
        bool tested = any_live(job, step, first, end);
        for (int k = first; k < end; k++) {
            if (tested)
                LOAM_TRY(add_tests(job, &step->conditions[k],
                                   k + 1 < end ? step->conditions[k + 1].join : LOAM_JOIN_ALL));
            else
                fixed[fixed_count++] = step->conditions[k];
        }
    }
    live->test_count = job->split.test_count - live->first_test;
    return fixed_count ? bake_product(job, fixed, fixed_count, &live->channel) : LOAM_OK;
}

/* Bakes the weighed steps from `first` to the end of its group, and then, each as if it lay
 * everywhere, the groups among them that move. */
static void bake_weighed(splitting *job, int first) {
    const loam_live_step *live = job->split.steps;
    int count = job->split.step_count;
    bake_step(job, begin);
    for (int i = first; i < count && !(first > 0 && live[i].action == LOAM_STEP_LEAVE); i++) {
        loam_step step = job->rules->program.steps[i];
        step.layer = live[i].channel;
        if (live[i].weighed)
            bake_step(job, step);
        else if (live[i].action == LOAM_STEP_ENTER)
            while (live[i].action != LOAM_STEP_LEAVE)
                i++;
    }
    for (int i = 0; i < count && first == 0; i++)
        if (live[i].action == LOAM_STEP_ENTER && !live[i].weighed)
            bake_weighed(job, i + 1);
}

static int painted_index(const loam_rules *rules, int layer) {
    int index = 0;
    for (int i = 0; i < layer; i++)
        index += !rules->layers[i].over;
    return index;
}

static loam_status split_painted(splitting *job) {
    const loam_rules *rules = job->rules;
    bool painting = job->desc.baked == LOAM_BAKED_WEIGHTS;
    for (int i = 0; i < rules->program.count; i++) {
        loam_step step = rules->program.steps[i];
        if (!loam_step_belongs(rules, &rules->program.steps[i], !painting))
            continue;
        if (!painting)
            LOAM_TRY(add_step(job, &step));
        step.layer = painted_index(rules, step.layer);
        if (painting)
            bake_step(job, step);
    }
    if (painting) {
        job->split.channel_count = painted_index(rules, rules->layer_count);
        return LOAM_OK;
    }
    for (int layer = 0; layer < rules->layer_count; layer++)
        if (!rules->layers[layer].over)
            add_live(job, LOAM_STEP_SPLAT, layer, false)->given = painted_index(rules, layer);
    add_live(job, LOAM_STEP_LAY, 0, true);
    return LOAM_OK;
}

static loam_status split_steps(splitting *job) {
    const loam_program *program = &job->rules->program;
    bool plain = job->desc.baked == LOAM_BAKED_WEIGHTS;
    for (int i = 0; i < program->count; i++)
        plain &= !moves(job, &program->steps[i]);
    for (int i = 0; i < program->count; i++) {
        if (plain)
            bake_step(job, program->steps[i]);
        else
            LOAM_TRY(add_step(job, &program->steps[i]));
    }
    if (plain)
        job->split.channel_count = program->planes;
    else if (job->desc.baked == LOAM_BAKED_WEIGHTS)
        bake_weighed(job, 0);
    return LOAM_OK;
}

static loam_status run_split(splitting *job) {
    const loam_program *program = &job->rules->program;
    loam_world *baked = &job->baked;
    int conditions = 0, steps = program->count + job->rules->layer_count + 1;
    for (const loam_step *step = program->steps; step < program->steps + program->count; step++)
        for (int k = 0; k < step->condition_count; k++, conditions++)
            job->split.moves |= step->conditions[k].season.value != 0;
    job->split.steps = LOAM_TAKE(&job->memory, loam_live_step, steps);
    job->split.tests = LOAM_TAKE(&job->memory, loam_live_test, 2 * conditions);
    baked->rules.program =
        (loam_program){LOAM_TAKE(&job->memory, loam_step, 4 * conditions + 2 * steps), 0, 0};
    if (!job->split.steps || !job->split.tests || !baked->rules.program.steps)
        return loam_no_memory(job->error);
    baked->rules.measures = 0;
    int planes = 0;
    if (job->desc.alone)
        LOAM_TRY(bake_product(job, job->desc.alone, 1, &planes));
    else
        LOAM_TRY(job->desc.painted ? split_painted(job) : split_steps(job));
    planes = job->split.channel_count;
    job->split.channel_count *= job->desc.bands ? baked->info.weight_bands : 1;
    if (job->split.channel_count > job->desc.most_channels)
        return loam_fail(job->error, LOAM_ERROR_LIMIT,
                         "the rules need %d channels of textures, and there is room for %d: leave "
                         "some masks or seasons out",
                         job->split.channel_count, job->desc.most_channels);

    /* Voxels seen from above have gaps, which would bleed into the walls beside them. */
    if (job->rules->voxels && job->desc.baked == LOAM_BAKED_FIELDS) {
        const loam_surface_info *info = &job->rules->surface->info;
        loam_canvas_desc flat = {sizeof flat, .width = info->width, .depth = info->depth};
        LOAM_TRY(loam_canvas_create(baked->context, &flat, &job->canvas, job->error));
        baked->info.surface = baked->rules.surface = job->canvas;
    }
    baked->rules.voxels = NULL;
    baked->puddles = baked->color_map = NULL;
    baked->info.layer_count = baked->rules.program.planes = planes;
    baked->writes_bands = job->desc.bands;
    if (!job->desc.bands) {
        baked->info.weight_bands = 1;
        baked->desc.method = LOAM_METHOD_LINEAR;
    }
    job->split.channels = baked;
    return LOAM_OK;
}

loam_status loam_split_create(const loam_world *world, const loam_split_desc *desc,
                              loam_split **split, loam_error *error) {
    *split = NULL;
    splitting *job = loam_context_allocate(world->context, sizeof *job);
    if (!job)
        return loam_no_memory(error);
    *job = (splitting){.desc = *desc,
                       .rules = &world->rules,
                       .baked = *world,
                       .memory.context = world->context,
                       .error = error};
    loam_status status = run_split(job);
    if (status == LOAM_OK)
        *split = &job->split;
    else
        loam_split_destroy(&job->split);
    return status;
}

void loam_split_destroy(loam_split *split) {
    splitting *job = (splitting *)split;
    if (!job)
        return;
    loam_surface_destroy(job->canvas);
    loam_arena_release(&job->memory);
    loam_context_release(job->memory.context, job);
}
