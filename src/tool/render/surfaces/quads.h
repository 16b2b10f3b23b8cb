/* A greedy mesh of voxels. Faces merge whatever their palette index, since the material pass looks
 * each pixel's voxels up. */
#ifndef LOAM_TOOL_RENDER_QUADS_H
#define LOAM_TOOL_RENDER_QUADS_H

#include "render/surfaces/rule_steps.h"

#include <loam/voxels.h>

enum {
    QUAD_CHUNK = 32, /* voxels along the cubes that quads stay inside */
    QUAD_LIMIT = 1 << 21
};

/* A face seen from outside, as loam_world_bake_face lays it out. */
typedef struct quad_axes {
    int normal[3], right[3], down[3];
} quad_axes;

/* By loam_face, from LOAM_FACE_PX. */
extern const quad_axes render_quad_axes[6];

typedef struct render_quad {
    int voxel[3]; /* at its top left */
    int face;     /* indexes render_quad_axes */
    int width, height;
    int chunk;
    int atlas[2]; /* its top left texel among the rules' opacities */
} render_quad;

typedef struct render_quads {
    render_quad *items; /* chunk after chunk; release with the context */
    int count, capacity;
} render_quads;

/* `values` holds all of `bounds`: X fastest, then Z, then Y. */
loam_status render_quads_find(const render_scene *scene, const loam_box *bounds,
                              const uint8_t *values, render_quads *quads);

/* The channels of the rules, as an atlas with a patch for each
 * quad. Sets the quads' places in it, and `density`, its texels along a voxel. */
loam_status render_quads_paint(const render_scene *scene, const loam_split *rules, float season,
                               render_quads *quads, int *density, gpu_image *atlas);

#endif
