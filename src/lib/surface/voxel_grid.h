/* Voxels in bricks of 16 x 16 x 16, at the leaves of a shallow tree. Nodes are shared: among bricks
 * of one value, so that air and bedrock cost next to nothing, and between a grid and its edits. */
#ifndef LOAM_LIB_VOXEL_GRID_H
#define LOAM_LIB_VOXEL_GRID_H

#include "base/arena.h"

#include <loam/voxels.h>

#include <stdatomic.h>

enum {
    BRICK_SIDE = 16,
    BRICK_VOXELS = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE,
    BRANCHES = 256, /* of a node */
    ROOT_LEVEL = 3  /* bricks are level 0 */
};

/* A node that has more than one reference is not written to. */
typedef struct voxel_node {
    atomic_int references;
    union {
        struct voxel_node *branches[BRANCHES];
        uint8_t values[BRICK_VOXELS]; /* X fastest, then Y, as the bricks are numbered */
    };
} voxel_node;

/* Cells count from the corner of `bounds`. */
typedef struct voxel_grid {
    loam_box bounds;
    int bricks[3];
    voxel_node *root;
    voxel_node *plain[256]; /* the brick of each single value, once there is one */
    int mixed;              /* the other bricks */
    uint64_t counts[256];
    uint64_t *tops; /* for each Y, the columns whose highest solid cell is there */
    bool digs;      /* air replaces solid voxels */
    const loam_context *context;
} voxel_grid;

/* `grid` is zeroed but for its context; release it in any case. `before` may be NULL. */
loam_status loam_grid_init(voxel_grid *grid, const voxel_grid *before, const loam_voxels_desc *desc,
                           loam_error *error);
void loam_grid_release(voxel_grid *grid);

/* The Y of the highest solid cell at or below (x, y, z); -1 if there is none. */
int loam_grid_drop(const voxel_grid *grid, int x, int y, int z);

/* A Y above which the pile of bricks over (x, z) is all air; -1 if all of it is. */
int loam_grid_ceiling(const voxel_grid *grid, int x, int z);

/* The least and the greatest Y of the columns' highest solid cells; -1 if all is air. */
void loam_grid_tops(const voxel_grid *grid, int tops[2]);

static inline int loam_grid_index(const voxel_grid *grid, int x, int y, int z) {
    return ((z >> 4) * grid->bricks[1] + (y >> 4)) * grid->bricks[0] + (x >> 4);
}

static inline const voxel_node *loam_node_brick(const voxel_node *root, int index) {
    return root->branches[index >> 16]->branches[index >> 8 & 255]->branches[index & 255];
}

static inline const voxel_node *loam_grid_brick(const voxel_grid *grid, int x, int y, int z) {
    return loam_node_brick(grid->root, loam_grid_index(grid, x, y, z));
}

static inline int loam_grid_offset(int x, int y, int z) {
    return (z & 15) << 8 | (y & 15) << 4 | (x & 15);
}

static inline int loam_grid_at(const voxel_grid *grid, int x, int y, int z) {
    const int *size = grid->bounds.size;
    if ((unsigned)x >= (unsigned)size[0] || (unsigned)y >= (unsigned)size[1] ||
        (unsigned)z >= (unsigned)size[2])
        return 0;
    return loam_grid_brick(grid, x, y, z)->values[loam_grid_offset(x, y, z)];
}

loam_status loam_box_check(const loam_box *box, const char *name, loam_error *error);

#endif
