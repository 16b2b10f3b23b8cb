/* A tree of bounding boxes over triangles, split at the median. */
#ifndef LOAM_LIB_TRIANGLE_TREE_H
#define LOAM_LIB_TRIANGLE_TREE_H

#include "base/arena.h"
#include "surface/vec3.h"

typedef struct loam_bounds {
    loam_vec3 least, most;
} loam_bounds;

typedef struct loam_triangle_tree {
    /* The caller's own: an item's three corners. */
    void (*corners)(const void *owner, uint32_t item, loam_vec3 corners[3]);
    const void *owner;
    uint32_t *items; /* they get sorted */
    int count;
    loam_bounds *boxes; /* node n has the children 2 n and 2 n + 1, from 1 */
} loam_triangle_tree;

/* Makes `boxes`. Returns false if memory runs out. */
bool loam_tree_build(loam_triangle_tree *tree, loam_arena *memory, loam_arena *scratch);

/* Calls `visit` for every item that may touch the box. */
void loam_tree_visit(const loam_triangle_tree *tree, loam_bounds box,
                     void (*visit)(void *data, uint32_t item), void *data);

/* The point of an item that is nearest to some place. */
typedef struct loam_nearest {
    uint32_t item;
    float second, third; /* the weights of those corners */
    loam_vec3 away;      /* from it to the place */
    double squared;      /* distance */
} loam_nearest;

loam_nearest loam_tree_nearest_of(const loam_triangle_tree *tree, uint32_t item, loam_vec3 place);
/* Of all items; of equally near ones, the lowest. A good `guess` saves time. */
loam_nearest loam_tree_nearest(const loam_triangle_tree *tree, uint32_t guess, loam_vec3 place);

#endif
