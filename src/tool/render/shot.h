/* A shot: all that makes one picture of a world, as the options of `render` and `view` ask. */
#ifndef LOAM_TOOL_RENDER_SHOT_H
#define LOAM_TOOL_RENDER_SHOT_H

#include "render/camera.h"
#include "tool.h"

#include <loam/io/recipe.h>

typedef struct render_shot {
    int width, height;
    int samples; /* per pixel; 0 to suit the device */
    render_camera camera;
    vec sun;
    double haze;     /* 1 is usual; 0 on a planet is no air */
    double exposure; /* stops */
    bool has_water;
    double water;  /* metres of altitude */
    double relief; /* times the materials' own */
    double detail; /* of the mesh */
    float season;
    bool live;  /* the season will move */
    int debug;  /* indexes render_debug_names */
    bool pair;  /* two methods each show the whole view, not a half of it */
    bool cache; /* draw from the page cache */
    bool labels;
} render_shot;

/* "none", then the views in the shader library's order, "axes", and the fields that those lack.
 * Ends with NULL. The fields are added by render_name_field_views, before any option is read. */
#define RENDER_MAX_VIEWS 48
extern const char *render_debug_names[RENDER_MAX_VIEWS];
void render_name_field_views(void);
/* The loam_field that a scene must be made for to show a view, or -1. */
int render_debug_field(int debug);
/* The options of `render`. `view` has all but the first, which is -o. */
extern const tool_option render_options[];
#define RENDER_SHARED_FLAGS                                                                        \
    (TOOL_BACKEND | TOOL_SEASON | TOOL_BLEND_FLAGS | TOOL_LAYER_FLAGS | TOOL_SLOPES | TOOL_VOXELS)

loam_status render_shot_read(tool_run *tool, const loam_world *world, render_shot *shot);
loam_surface_info render_surface_info(const loam_world *world);
/* The altitude of the ground or the water at a place, whichever is higher. */
loam_status render_floor(tool_run *tool, const loam_world *world, const render_shot *shot,
                         const double place[2], double *altitude);
/* Lifts the eye out of the ground or the water, if it is there. */
loam_status render_shot_clear(tool_run *tool, const loam_world *world, render_shot *shot);

/* The options that give this camera. */
const char *render_camera_words(tool_run *tool, const loam_surface_info *info,
                                const render_camera *camera);

/* The recipe with the command's flags, under `method` unless that is negative, and with what
 * a debug view needs. */
loam_status render_load(tool_run *tool, int method, int debug, const loam_recipe *previous,
                        loam_recipe **recipe);
/* What --versus names, or -1. */
loam_status render_versus(tool_run *tool, int *method);

#endif
