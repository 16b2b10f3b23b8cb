/* A tile as a triangle mesh with the blend baked onto it. X is east, Y up and Z south, from the
 * tile's north-west corner at altitude 0. Everything in it is the job's scratch. */
#ifndef LOAM_IO_EXPORT_MESH_H
#define LOAM_IO_EXPORT_MESH_H

#include "export/job.h"

#include <loam/mesh.h>

typedef struct export_mesh {
    loam_image positions, normals, tangents, uvs; /* LOAM_F32, a pixel to a vertex */
    loam_image triangles; /* three uint32_t to a pixel, anticlockwise from above */
    float least[3], most[3];
    bool repeats; /* its UVs leave the square */
    /* The normal map is in the mesh's tangent space, and holds the slopes that the mesh is too
     * coarse for as well as the materials' own. */
    loam_image color, normal, orm;
} export_mesh;

/* The positions, the normals and the bounds alone. */
loam_status loam_export_vertices(export_job *job, const export_tile *tile, export_mesh *mesh);
loam_status loam_export_mesh(export_job *job, const export_tile *tile, int texture_size,
                             export_mesh *mesh);

/* prop.c: the same of a recipe's own mesh. The arrays belong to its surface. */
loam_status loam_export_prop_mesh(export_job *job, export_mesh *mesh, loam_mesh_info *info);
loam_status loam_export_prop_maps(export_job *job, int size, export_mesh *mesh);

#endif
