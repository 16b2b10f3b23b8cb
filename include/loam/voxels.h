/* Voxel worlds. Voxel (x, y, z) fills the cube from there to (x + 1, y + 1, z + 1), times the voxel
 * size, and holds a palette index: 0 is air. Layers say which voxels they lie on with `palette`,
 * `faces` and `crisp` in loam_layer_desc.
 *
 * The map (LOAM_FACE_MAP) is the view from straight above; where that meets no voxel it shows the
 * first layer. loam_world_query takes positions on any open face, and moves a position that is on
 * none straight down, or up out of the ground, to a top face. */
#ifndef LOAM_VOXELS_H
#define LOAM_VOXELS_H

#include "bake.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LOAM_MAX_VOXEL_COORDINATE 1073741824 /* either way from the origin */
#define LOAM_MAX_VOXEL_SIDE 65536            /* of the box around all voxels */
#define LOAM_MAX_VOXEL_BRICKS 16777216       /* cubes of 16 x 16 x 16 in that box */
#define LOAM_MAX_MIXED_BRICKS 1048576        /* those of them that hold more than one value */

typedef struct loam_box {
    int corner[3]; /* the least X, Y and Z, in voxels */
    int size[3];
} loam_box;

/* A box of voxels in the caller's memory, in any order. */
typedef struct loam_chunk {
    loam_box box;
    const uint8_t *values; /* of the voxel at the corner */
    ptrdiff_t strides[3];  /* bytes to the next voxel along X, Y and Z, perhaps negative; all 0 for
                              packed values with X running fastest, then Y */
} loam_chunk;

typedef struct loam_voxel {
    int position[3];
    uint8_t value;
} loam_voxel;

/* Fills `values` (packed, X fastest, then Y) for a box inside `bounds`. Called only while the
 * surface is being made, on that thread. Any status but LOAM_OK, with `error` filled in, ends the
 * work. */
typedef loam_status (*loam_voxel_reader)(void *user, const loam_box *box, uint8_t *values,
                                         loam_error *error);

/* Give any of `read`, `chunks` and `voxels`. They are laid down in that order, and air never
 * replaces a solid voxel. The values are copied, at about a byte per voxel near the surface. */
typedef struct loam_voxels_desc {
    size_t struct_size;
    double size; /* metres along a voxel's edge, 0.001 to 1e6; 0 for 1 */

    loam_voxel_reader read;
    void *user;      /* passed to `read` */
    loam_box bounds; /* what to ask `read` for */

    const loam_chunk *chunks;
    int chunk_count;

    const loam_voxel *voxels;
    size_t voxel_count;

    /* Voxels to start from, of the same context; their `size` is kept. Air now does replace solid
     * voxels. The two surfaces share what they have in common, and may be destroyed in either
     * order. Within the previous bounds, the cost is that of what is given. */
    const loam_surface *previous;
    loam_box room; /* if not zeroed, the bounds take it in, as air: for chunks that come later */

    loam_progress progress; /* called only while the surface is being made, on that thread */
} loam_voxels_desc;

LOAM_API loam_status loam_voxels_create(const loam_context *context, const loam_voxels_desc *desc,
                                        loam_surface **surface, loam_error *error);

typedef struct loam_voxels_info {
    size_t struct_size;
    loam_box bounds;      /* around all that was given */
    double size;          /* metres */
    uint64_t counts[256]; /* voxels of each palette index; 0 for air */
} loam_voxels_info;

LOAM_API loam_status loam_voxels_describe(const loam_surface *voxels, loam_voxels_info *info,
                                          loam_error *error);

/* Copies any box into `values`, a byte for each voxel (packed, X fastest, then Y), for a mesher or
 * a 3D texture. Outside the bounds is air. */
LOAM_API loam_status loam_voxels_read(const loam_surface *voxels, const loam_box *box,
                                      uint8_t *values, loam_error *error);

/* Faces that show the same layers are of one kind. This is the kind of a palette index's top
 * (`up` 1), sides (0) or bottom (-1), as a shader's loam_read_voxel should give it: 0 for air, else
 * 1 to 765, negated if the face is crisp. */
LOAM_API int loam_world_voxel_kind(const loam_world *world, int value, int up);

/* The layers that may show on a kind of face, in list order: the first lies all over it, and the
 * others are laid over that by their rules. `layers` needs room for all of the world's. Returns how
 * many there are; 0 past the last kind. */
LOAM_API int loam_world_voxel_layers(const loam_world *world, int kind, int *layers);

/* Bakes an open face of one voxel on the CPU, seen from outside as a cube map lays it out: sides
 * upright, the top with north up. `desc->view.face` is ignored. The view's x and y count from the
 * face's top left corner, and a width and height that reach past it give a merged quad. */
LOAM_API loam_status loam_world_bake_face(const loam_world *world, const int voxel[3],
                                          loam_face face, const loam_bake_desc *desc,
                                          loam_error *error);

#ifdef __cplusplus
}
#endif
#endif
