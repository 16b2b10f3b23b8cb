/* Making the rule program, and running it on the CPU. */
#ifndef LOAM_LIB_PROGRAM_H
#define LOAM_LIB_PROGRAM_H

#include "kernels/uniforms.h"
#include "rules/rules.h"

/* Sets `rules->program`, once the layers, groups and voxel kinds are there. It points to their
 * conditions and amounts, and copies the paints' channels. */
loam_status loam_rules_compile(loam_rules *rules, loam_arena *memory, loam_error *error);

/* The step after `first` and those that share with it. */
int loam_program_next(const loam_program *program, int first);

/* The condition after `first` and its alternatives. */
int loam_step_clause_end(const loam_step *step, int first);

/* Whether a step serves the layers with `over`, or the painting. A group's own may serve both. */
bool loam_step_belongs(const loam_rules *rules, const loam_step *step, bool over);

/* The layer that a step gives to on a voxel face that has only some layers, where 0 stands for the
 * face's own; -1 to skip the step. `only` may be NULL for all. */
int loam_step_taker(const loam_step *step, const loam_layer_set *only);

/* A condition's thresholds at season 0. */
LoamTest loam_condition_test(const loam_rules *rules, const loam_condition *condition);

/* A grid of sites, whose ground has been measured, to run the program on. */
typedef struct loam_run {
    const loam_rules *rules;
    const loam_sites *sites;
    const loam_ground *ground;
    float season;
    const loam_layer_set *only; /* see loam_step_taker */
    loam_arena *arena;
    loam_error *error;
} loam_run;

/* LoamStack as planes. One is NULL if it is 0 everywhere. */
typedef struct loam_stack_planes {
    int next; /* step */
    float *left, *aside;
} loam_stack_planes;

/* A plane of one value from the arena; NULL if there is no memory. */
float *loam_run_plane(const loam_run *run, float value);

/* NULL if it is 0 everywhere. */
loam_status loam_run_opacity(const loam_run *run, const loam_step *step, float **opacity);

/* The weights of just the next steps, up to `end`. It writes to the stack's planes. */
loam_status loam_run_steps(const loam_run *run, loam_stack_planes *stack, int end,
                           loam_weights *weights);
/* The weights of all the steps. */
loam_status loam_run_all(const loam_run *run, loam_weights *weights);

#endif
