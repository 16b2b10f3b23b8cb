/* A mesh for tests: a ball of radius 1 whose UVs are six charts, one for each face of a cube. */
#ifndef LOAM_TESTS_BALL_H
#define LOAM_TESTS_BALL_H

#include "support/scene.h"

/* Each face has `cells` squares a side. The charts differ in size, and every second is mirrored.
 * `dent` is the depth of a hollow at +Z. Red is the position's X from 0 to 1; there are no normals.
 * Vertex (i, j) of face f is number (f * (cells + 1) + j) * (cells + 1) + i. */
loam_mesh_desc ball_mesh(int cells, double dent);
scene *scene_on_mesh(const loam_context *context, const loam_mesh_desc *desc, int side);

#endif
