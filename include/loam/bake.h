/* Baking: any rectangle of a world, at any level, into the caller's memory. */
#ifndef LOAM_BAKE_H
#define LOAM_BAKE_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Which map of the surface a view shows. */
typedef enum loam_face {
    LOAM_FACE_MAP = 0, /* from above, north up; of a planet, equirectangular */
    LOAM_FACE_PX = 1,  /* a planet's cube faces, in the OpenGL and Vulkan convention */
    LOAM_FACE_NX = 2,
    LOAM_FACE_PY = 3,
    LOAM_FACE_NY = 4,
    LOAM_FACE_PZ = 5,
    LOAM_FACE_NZ = 6
} loam_face;

#define LOAM_MAX_VIEW_SIDE 1073741824

/* A picture of a surface, of any size: it is never held whole. Its pixels are centred. */
typedef struct loam_view {
    int columns, rows; /* pixels at level 0, from 1; level k has max(1, columns >> k), and so on */
    loam_face face;
    double x, y;          /* metres east and south of the map's north-west corner */
    double width, height; /* metres; both 0 for the whole map */
} loam_view;

/* Every image has the rectangle's size, and any may be left out. Only what is asked for is
 * computed: weights, altitudes and ground normals alone read no material. No two may overlap. */
typedef struct loam_bake_desc {
    size_t struct_size;
    loam_view view;
    int level;      /* 0 to 30 */
    loam_rect rect; /* pixels of that level; may reach outside the view; zeroed for all of it */
    float season;   /* usually 0 to 1: see loam_condition.season */

    loam_image color;         /* LOAM_U8, 3 or 4 channels: sRGB; a fourth is set to 255 */
    loam_image normal;        /* the same: tangent space, OpenGL, without the surface's own slope */
    loam_image orm;           /* the same: occlusion, roughness, metalness */
    loam_image height;        /* LOAM_U16, 1 channel */
    const loam_image *shares; /* NULL, or one per layer: LOAM_U16, 1 channel */
    const loam_image *weights; /* the same */
    loam_image altitude;       /* LOAM_F32, 1 channel: metres, at each pixel's centre */
    loam_image ground_normal;  /* LOAM_F32, 3 channels: the surface's own, in world space */

    loam_progress progress;

    /* Indexed by loam_field: LOAM_F32, 1 channel, in the field's unit at each pixel's centre. One
     * with settings or data, such as noise or a mask, is that of the first layer's rule that has
     * it. Cavity and flow need a rule that has them, or their bits in loam_world_desc.fields;
     * a mesh has no flow. */
    const loam_image *fields;
    int field_count;

    /* LOAM_F32, 1 channel: metres that the materials stand over the ground, along its normal. The
     * mean is 0. A bake with this or the next is made on the CPU under any back end. */
    loam_image displacement;
    loam_image puddles; /* LOAM_U16, 1 channel: how much of the pixel is under water */
} loam_bake_desc;

/* Bakes on the CPU. A pixel has the same bits whatever the rectangle, the thread count and the
 * instruction set. */
LOAM_API loam_status loam_world_bake(const loam_world *world, const loam_bake_desc *desc,
                                     loam_error *error);

/* What lies at given positions: for footsteps, scattering and picking. Any output may be NULL. */
typedef struct loam_query_desc {
    size_t struct_size;
    int count;
    const double *positions; /* world X, Y, Z of each. A terrain ignores Y, a planet the length. */
    double footprint;        /* metres across a sample; 0 for the finest detail */
    float season;            /* as in loam_bake_desc */

    float *weights;  /* count x layers: all of one position's, then the next one's */
    float *shares;   /* the same */
    int *visible;    /* for each position, the layer with the largest share */
    float *altitude; /* metres */
    float *slope;    /* degrees */
    /* Set where a position lies past the edge of the map, or has no voxel under or over it. The
     * other outputs are then those of the nearest edge, or of the first layer. */
    bool *off_surface;

    /* An input, laid out as `weights`; may be NULL. The layers without `over` take these in
     * proportion, in place of their rules, as in a shader that is given its weights. */
    const float *given_weights;
} loam_query_desc;

LOAM_API loam_status loam_world_query(const loam_world *world, const loam_query_desc *desc,
                                      loam_error *error);

#ifdef __cplusplus
}
#endif
#endif
