/* The rule program split for a GPU: what is baked into the channels of a texture, and the steps
 * that are left for a shader. The generator prints those, and the renderer interprets them. */
#ifndef LOAM_INTERNAL_SPLIT_H
#define LOAM_INTERNAL_SPLIT_H

#include "program.h"

/* How far the baking goes. */
typedef enum loam_baked {
    LOAM_BAKED_WEIGHTS,   /* which filter exactly; only steps that move keep an opacity */
    LOAM_BAKED_OPACITIES, /* the shader stacks them */
    LOAM_BAKED_FIELDS     /* and tests them */
} loam_baked;

typedef struct loam_split_desc {
    loam_baked baked;
    bool seasons; /* they move in the shader; else they are baked */
    /* Layers without `over` are a painting. LOAM_BAKED_WEIGHTS then bakes that alone, a channel for
     * each such layer, and the others take it as given. */
    bool painted;
    bool spread;         /* a tested field gets a second channel, for its mips' deviation */
    bool adjustable;     /* thresholds may move, so more of each field is kept */
    unsigned own_fields; /* a bit for each that the shader works out by itself */
    bool own_placed;     /* and it reads placed masks by itself */
    int most_channels;   /* up to LOAM_MAX_LAYERS */
    /* With LOAM_BAKED_WEIGHTS and no `seasons`: the weights of each of the method's bands in turn.
     */
    bool bands;
    const loam_condition *alone; /* if not NULL, the one channel is this, and there are no steps */
} loam_split_desc;

/* A condition that the shader tests, or one of its thresholds. */
typedef struct loam_live_test {
    const loam_condition *condition; /* for its field, season, breakup and curve */
    bool has_above, has_below;       /* these five are a LoamTest */
    float above, below, fade;
    bool joined;        /* the next is the other threshold: multiply the two before the curve */
    loam_join next;     /* how the step's next condition goes with this one */
    bool breakup;       /* the shader adds it; else the channel has it */
    int channel;        /* holds the field; -1 for one of the shader's own */
    float lowest, span; /* what the channel's 0 and its range stand for */
    bool spread;        /* the next channel holds twice its deviation */
} loam_live_test;

/* Its opacity is the product of `amount`, its channel or given weight, and its tests. */
typedef struct loam_live_step {
    loam_action action;
    int layer;
    bool bottom;
    /* Its weight was baked as if no step moved. loam_stack_opacity gives its opacity from that and
     * the sum of those under it. A group has no channel: its weight is the sum of its layers'. */
    bool weighed;
    float amount;
    int channel, given; /* -1 for none */
    int first_test, test_count;
} loam_live_step;

typedef struct loam_split {
    loam_live_step *steps;
    int step_count; /* 0 if the channels are just the weights */
    loam_live_test *tests;
    int test_count, channel_count;
    bool moves; /* some rule has a season, live or baked */
    /* Bake its `weights`, and nothing else of the layers, to get the channels. */
    const loam_world *channels;
} loam_split;

/* A condition that gives a field itself, from 0 to 1 over its range, as loam_bake_desc.fields has
 * it. */
LOAM_INTERNAL_API loam_status loam_world_field_condition(const loam_world *world, loam_field field,
                                                         loam_condition *condition,
                                                         loam_error *error);

/* The split borrows the world. LOAM_ERROR_LIMIT if it needs too many channels. */
LOAM_INTERNAL_API loam_status loam_split_create(const loam_world *world,
                                                const loam_split_desc *desc, loam_split **split,
                                                loam_error *error);
LOAM_INTERNAL_API void loam_split_destroy(loam_split *split);

#endif
