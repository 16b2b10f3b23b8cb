/* Meshes: props and modelled ground. See docs/meshes.md.
 *
 * A mesh's map is its UV layout, with (0, 0) at the top left. It is square, and as many metres wide
 * as a unit of UV spans on average. Past the charts it shows what lies at their nearest edge, so a
 * bake is padded. Baked normals are in the mesh's tangent space. Altitude is Y, and whatever faces
 * downward has a slope of 90 degrees. A query is answered at the nearest point of the mesh. */
#ifndef LOAM_MESH_H
#define LOAM_MESH_H

#include "material.h"
#include "surface.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LOAM_MAX_TRIANGLES 33554432 /* a mesh may have three times as many vertices */

/* Only the positions are required. The arrays are copied. */
typedef struct loam_mesh_desc {
    size_t struct_size;
    int vertex_count, triangle_count;
    size_t stride;           /* bytes from vertex to vertex in every array; 0 if each is packed */
    const float *positions;  /* X, Y and Z in metres, Y up */
    const float *normals;    /* 3 each; without them the mesh is smooth */
    const float *uvs;        /* 2 each; without them, or if they have no area, a layout is made */
    const float *tangents;   /* 4 each, as in glTF; without them they follow the UVs */
    const float *colors;     /* red, green, blue and alpha from 0 to 1; without them all are 0 */
    const uint32_t *indices; /* 3 per triangle, anticlockwise; NULL for the vertices in order */
    /* Borrowed: the maps that the mesh came with. Their normals lie under every layer. */
    const loam_material *own;
} loam_mesh_desc;

LOAM_API loam_status loam_mesh_create(const loam_context *context, const loam_mesh_desc *desc,
                                      loam_surface **surface, loam_error *error);

/* The mesh as Loam holds it: the same triangles in the same order, with vertices split where the
 * layout or the tangents need it. The arrays are as in loam_mesh_desc, packed, and belong to the
 * surface. Only `colors` and `own` may be NULL. */
typedef struct loam_mesh_info {
    size_t struct_size;
    int vertex_count, triangle_count;
    const float *positions, *normals, *uvs, *tangents, *colors;
    const uint32_t *indices;
    const loam_material *own;
    float least[3], most[3]; /* its bounds */
    double area;             /* square metres */
    double overlap; /* the part of that whose texels show an earlier triangle, or another repeat */
    bool repeats;   /* some UV lies outside 0 to 1 */
    bool unwrapped; /* the layout is Loam's */
} loam_mesh_info;

LOAM_API loam_status loam_mesh_describe(const loam_surface *surface, loam_mesh_info *info,
                                        loam_error *error);

#ifdef __cplusplus
}
#endif
#endif
