/* A mesh on the device, as a scene's own surface or as a prop on it. The ground pass records which
 * triangle each pixel is on, and the material pass reads that triangle from a texture. */
#ifndef LOAM_TOOL_RENDER_MODEL_H
#define LOAM_TOOL_RENDER_MODEL_H

#include "render/surfaces/rule_steps.h"

typedef struct render_model {
    render_draw draw;
    render_range range;
    gpu_buffer vertices;
    gpu_image triangles;
    gpu_buffer constants; /* a render_model_table */

    /* The scene's weights over `view`: the mesh's own UVs, or the ground under a prop. */
    render_rules rules;
    loam_view view; /* square, and a power of two */
    int levels;
    float season;
    gpu_image atlas;
} render_model;

/* Set `view`, `levels` and `draw.origin` first. `first` is the number of its first triangle among
 * the scene's. Destroy it after a failure too. */
loam_status render_model_create(render_scene *scene, const render_shot *shot,
                                const loam_mesh_info *mesh, int first, render_model *model);
void render_model_destroy(const render_scene *scene, render_model *model);
/* Follows the season, and adds its draw to the scene's. */
loam_status render_model_gather(render_scene *scene, const render_shot *shot, const render_eye *eye,
                                render_model *model);
void render_model_bind(const render_scene *scene, const render_model *model);

#endif
