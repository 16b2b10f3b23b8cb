/* Solving `cover`. A layer's coverage depends on those over it, so the last is solved first. */
#include "survey/survey.h"

#include <math.h>

enum {
    MOST_STEPS = 40,
    MOST_ROUNDS = 16
};

static double tolerance(double cover) {
    return fmin(0.0005, cover / 20);
}

/* One layer's rule as a function of t: no ground at 0, and all that it can have at 1. */
typedef struct control {
    loam_layer_desc *layer;
    loam_condition *condition; /* NULL to set the amount instead */
    double lowest, highest;    /* thresholds past which nothing changes */
    double middle;             /* of a band, which grows both ways */
} control;

static control make_control(const loam_rules *rules, loam_layer_desc *layer) {
    if (layer->condition_count == 0)
        return (control){.layer = layer};
    /* The conditions are the world's own copies. */
    loam_condition *condition = (loam_condition *)&layer->conditions[0];
    if (condition->below.unit == LOAM_UNIT_UNSET)
        condition->above.unit = LOAM_UNIT_FIELD;
    const double *range = rules->ranges[condition->field];
    double margin =
        condition->fade.value / 2 + condition->breakup.value + (range[1] - range[0]) / 2 + 1e-3;
    control made = {layer, condition, range[0] - margin, range[1] + margin,
                    (condition->above.value + condition->below.value) / 2};
    return made;
}

static void set_control(const control *rule, double t) {
    loam_condition *condition = rule->condition;
    if (!condition) {
        rule->layer->amount = (float)t;
    } else if (condition->below.unit == LOAM_UNIT_UNSET) {
        condition->above.value = rule->highest + (rule->lowest - rule->highest) * t;
    } else if (condition->above.unit == LOAM_UNIT_UNSET) {
        condition->below.value = rule->lowest + (rule->highest - rule->lowest) * t;
    } else {
        double most = fmax(rule->highest - rule->middle, rule->middle - rule->lowest);
        double least = -condition->fade.value / 2, reach = least + (most - least) * t;
        condition->above.value = rule->middle - reach;
        condition->below.value = rule->middle + reach;
    }
}

typedef struct trial {
    double t, miss;
} trial;

/* A rare layer had better be up to a point over its cover than never show. */
static double penalty(trial tried, double wanted) {
    return wanted > 0 && tried.miss <= -wanted ? fmax(wanted, 0.01) : fabs(tried.miss);
}

static loam_status solve(loam_rules *rules, loam_trials *trials) {
    control rule = make_control(rules, &rules->layers[trials->step->layer]);
    double wanted = rule.layer->cover, coverage;
    /* ends[0] covers too little and ends[1] too much. A curve may make them swap places. */
    trial ends[2] = {{0, 0}, {1, 0}}, best = {0, INFINITY};
    for (int step = 0; step < MOST_STEPS && fabs(best.miss) > tolerance(wanted); step++) {
        trial next = {step, 0};
        if (step >= 2) {
            /* False position is quick on a smooth rise, and halving is sure on a step. */
            double part = step % 2 ? ends[0].miss / (ends[0].miss - ends[1].miss) : 0.5;
            next.t = ends[0].t + (ends[1].t - ends[0].t) * part;
        }
        set_control(&rule, next.t);
        LOAM_TRY(loam_trials_measure(trials, &coverage));
        next.miss = coverage - wanted;
        if (penalty(next, wanted) < penalty(best, wanted))
            best = next;
        if (step == 1 && (next.miss > 0) == (ends[0].miss > 0))
            break;
        ends[step < 2 ? step : (next.miss > 0) != (ends[0].miss > 0)] = next;
    }
    set_control(&rule, best.t);
    return LOAM_OK;
}

/* The first layer of the world or of a group takes what the others leave. */
static bool has_rule(const loam_rules *rules, int layer) {
    for (int g = 0; g < rules->group_count; g++)
        if (rules->groups[g].first_layer == layer)
            return false;
    return layer > 0 || rules->stacking == LOAM_STACKING_SPLAT;
}

/* Solves the steps with one action, last layer first; on a later round, just those that the others
 * have moved. */
static loam_status solve_round(loam_rules *rules, loam_trials *trials, loam_action action,
                               bool again, bool *moved) {
    const loam_program *program = &rules->program;
    *moved = false;
    for (int i = 0; i < program->count; i++) {
        const loam_step *step =
            &program->steps[action == LOAM_STEP_LAY ? i : program->count - 1 - i];
        double wanted = rules->layers[step->layer].cover;
        if (step->action != action || step->bottom || wanted < 0)
            continue;
        LOAM_TRY(loam_trials_choose(trials, step));
        if (again) {
            double coverage;
            LOAM_TRY(loam_trials_measure(trials, &coverage));
            if (fabs(coverage - wanted) <= 2 * tolerance(wanted))
                continue;
        }
        LOAM_TRY(solve(rules, trials));
        *moved = true;
    }
    return LOAM_OK;
}

loam_status loam_survey_covers(loam_rules *rules, const loam_census *census, loam_arena *arena,
                               loam_error *error) {
    for (int i = rules->layer_count - 1; i >= 0; i--) {
        if (rules->layers[i].cover >= 0 && !has_rule(rules, i)) {
            loam_status status = loam_invalid(
                error, "it lies under the others everywhere, so it has no threshold for "
                       "`cover` to move: put `cover` on the layers over it");
            return loam_rules_blame(rules, i, status, error);
        }
    }
    loam_trials trials;
    LOAM_TRY(loam_trials_init(&trials, census, arena, error));
    bool moved;
    LOAM_TRY(solve_round(rules, &trials, LOAM_STEP_LAY, false, &moved));
    /* Splat weights all depend on one another, so they take several rounds to settle. */
    for (int round = 0; round == 0 || (round < MOST_ROUNDS && moved); round++)
        LOAM_TRY(solve_round(rules, &trials, LOAM_STEP_SPLAT, round > 0, &moved));
    return LOAM_OK;
}
