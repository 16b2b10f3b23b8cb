/* A mesh as a surface. Each site is found on a triangle, which everything is then read from. */
#ifndef LOAM_LIB_MESH_H
#define LOAM_LIB_MESH_H

#include "surface/surface.h"
#include "surface/triangle_tree.h"

#include <loam/mesh.h>

/* The arrays of a mesh while it is being made. */
typedef struct loam_mesh_arrays {
    int vertex_count, triangle_count;
    loam_vec3 *positions, *normals;
    float *uvs, *tangents, *colors, *curvatures;
    uint32_t *indices;
    uint32_t *welds; /* for each vertex, a number below `weld_count` that its position alone sets */
    int weld_count;
} loam_mesh_arrays;

enum {
    LOAM_MESH_LEVELS = 16
};

typedef struct loam_mesh {
    loam_surface surface;
    loam_arena memory;
    loam_mesh_info info;
    loam_mesh_arrays arrays;
    double *areas;                      /* of the triangles up to and with each */
    loam_triangle_tree space;           /* of the triangles */
    loam_triangle_tree layout;          /* of their UVs: see loam_mesh_index */
    loam_image bumps[LOAM_MESH_LEVELS]; /* the mips of the own material's surface texture */
    int bump_levels;                    /* 0 if it has no normals */
} loam_mesh;

/* Where a site lies on the mesh. */
typedef struct loam_hit {
    uint32_t triangle;
    float second, third; /* the weights of those corners */
    float past[2];       /* how far the site lies beyond that point, in UV */
} loam_hit;

/* mesh_shape.c. Each returns false if memory runs out. What is kept goes in `memory`. */
bool loam_mesh_weld(loam_mesh_arrays *mesh, loam_arena *memory, loam_arena *scratch);
/* Fills in the curvatures, in radians per metre, and any normal that has no length. */
bool loam_mesh_smooth(loam_mesh_arrays *mesh, loam_arena *memory, loam_arena *scratch);
/* Gives each vertex a copy for each of the `kinds`, below 8, of the triangles that use it. */
bool loam_mesh_split(loam_mesh_arrays *mesh, const uint8_t *kinds, loam_arena *memory,
                     loam_arena *scratch);
bool loam_mesh_make_tangents(loam_mesh_arrays *mesh, loam_arena *memory, loam_arena *scratch);

/* mesh_unwrap.c */
bool loam_mesh_unwrap(loam_mesh_arrays *mesh, loam_arena *memory, loam_arena *scratch);

/* mesh_find.c: builds both trees and measures the overlap. */
bool loam_mesh_index(loam_mesh *mesh, loam_arena *scratch);
loam_hit loam_mesh_nearest(const loam_mesh *mesh, const double position[3]);
/* A hit for each site, from the arena; NULL if there is no memory. */
const loam_hit *loam_mesh_find(const loam_surface *surface, const loam_sites *sites,
                               loam_arena *arena);

/* mesh.c */
void loam_mesh_release(loam_surface *surface);
/* Refuses a field that only meshes have, or that they lack, on a surface of any kind. */
loam_status loam_mesh_check_condition(const loam_surface *surface, const loam_condition *condition,
                                      loam_error *error);

/* mesh_sample.c */
extern const loam_surface_ops loam_mesh_ops;
/* One channel of the vertex colours. */
loam_status loam_mesh_paint(const loam_surface *surface, const loam_sites *sites,
                            const loam_channel *channel, float *values, loam_arena *arena,
                            loam_error *error);

/* mesh_cavity.c: fills a map of the whole layout with metres below the surrounding surface. */
loam_status loam_mesh_cavity(const loam_surface *surface, loam_raster map, loam_arena *scratch,
                             loam_error *error);

static inline const uint32_t *loam_mesh_corners(const loam_mesh_arrays *mesh, uint32_t triangle) {
    return mesh->indices + 3 * (size_t)triangle;
}

/* A corner's UV, with a Z of 0. */
static inline loam_vec3 loam_mesh_uv(const loam_mesh_arrays *mesh, uint32_t vertex) {
    return (loam_vec3){mesh->uvs[2 * (size_t)vertex], mesh->uvs[2 * (size_t)vertex + 1], 0};
}

/* The triangle's normal, as long as twice its area. */
static inline loam_vec3 loam_mesh_face(const loam_mesh_arrays *mesh, uint32_t triangle) {
    const uint32_t *at = loam_mesh_corners(mesh, triangle);
    const loam_vec3 *p = mesh->positions;
    return loam_vec3_cross(loam_vec3_sub(p[at[1]], p[at[0]]), loam_vec3_sub(p[at[2]], p[at[0]]));
}

/* How the position changes along u and along v. Returns twice the signed area in UV; if that is 0,
 * so are they. */
float loam_mesh_gradients(const loam_mesh_arrays *mesh, uint32_t triangle, loam_vec3 along[2]);

static inline loam_vec3 loam_hit_vector(const loam_mesh_arrays *mesh, const loam_hit *hit,
                                        const loam_vec3 *values) {
    const uint32_t *at = loam_mesh_corners(mesh, hit->triangle);
    loam_vec3 sum = loam_vec3_scale(values[at[0]], 1 - hit->second - hit->third);
    return loam_vec3_add(loam_vec3_add(sum, values[at[1]], hit->second), values[at[2]], hit->third);
}

#endif
