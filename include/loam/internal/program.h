/* The rule program: a world's rules as one list of steps. The CPU runs it, the generator prints it
 * and the renderer interprets it, all with the operators of conditions.glsl and stack.glsl. */
#ifndef LOAM_INTERNAL_PROGRAM_H
#define LOAM_INTERNAL_PROGRAM_H

#include "../world.h"

/* Layers are taken from the top down. Each takes from what is left, which starts as 1. */
typedef enum loam_action {
    LOAM_STEP_LAY,   /* the layer takes its opacity's part */
    LOAM_STEP_ENTER, /* all but the group's part is set aside */
    LOAM_STEP_LEAVE, /* and comes back */
    LOAM_STEP_PAINT, /* a run of these takes together, in proportion once they pass 1 */
    LOAM_STEP_SPLAT, /* a run of these takes all in proportion, unless all are 0 */
    LOAM_STEP_BEGIN  /* all is left again, for outputs that have nothing to do with the others */
} loam_action;

typedef struct loam_step {
    loam_action action;
    int layer;   /* that takes; of a group, its first */
    bool bottom; /* it lies everywhere in the world or in its group */
    /* The opacity is their product. They point into the world, whose survey may move them. */
    const float *amount; /* NULL for 1 */
    const loam_condition *conditions;
    int condition_count;
} loam_step;

/* loam_stack_share's `full`; 0 for a step that shares with none. */
static inline float loam_action_full(loam_action action) {
    return action == LOAM_STEP_PAINT ? 1 : action == LOAM_STEP_SPLAT ? 1e-30f : 0;
}

#endif
