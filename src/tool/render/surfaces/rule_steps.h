/* The world's rule program as the renderer runs it. The library bakes what it can into channels,
 * and steps.glsl interprets the rest. */
#ifndef LOAM_TOOL_RENDER_RULE_STEPS_H
#define LOAM_TOOL_RENDER_RULE_STEPS_H

#include "render/scene.h"

#include <loam/internal/split.h>

typedef struct render_rules {
    loam_split *split;
    bool live; /* the shader moves the seasons; else they are baked into the channels */
} render_rules;

/* Fills `program`, and sets the scene's CONSTANT_STEPS. Rules that are too many to move in the
 * shader are baked, even if `live`. Destroy the split after a failure too. */
loam_status render_rules_create(render_scene *scene, loam_baked baked, bool live,
                                render_rules *rules, render_program *program);

#endif
