/* Props on a terrain, from --prop and --seat. Each is baked, and a seated one is then blended into
 * the scene's own layers. Every function accepts a scene without any. */
#ifndef LOAM_TOOL_RENDER_PROPS_H
#define LOAM_TOOL_RENDER_PROPS_H

#include "render/model.h"

typedef struct render_prop {
    const char *path;
    double place[2], reach; /* which is 0 unless it is seated */
    loam_recipe *recipe;    /* these two are NULL where an earlier prop has the same path */
    loam_material *baked;
    const struct render_prop *source; /* the one that has them */
    render_model model;
} render_prop;

/* Before the scene's materials are uploaded, since it adds to them. */
loam_status render_props_load(render_scene *scene, const render_shot *shot);
loam_status render_props_create(render_scene *scene, const render_shot *shot);
void render_props_destroy(render_scene *scene);
loam_status render_props_gather(render_scene *scene, const render_shot *shot,
                                const render_eye *eye);

#endif
