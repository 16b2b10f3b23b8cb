/* A grid of vertices cut into chunks, each with levels of detail. Every level keeps all of a
 * chunk's border, so neighbours meet exactly, whichever levels they show. */
#ifndef LOAM_IO_EXPORT_CHUNKS_H
#define LOAM_IO_EXPORT_CHUNKS_H

#include "export/mesh.h"
#include "godot/resources.h"

#define CHUNK_CELLS 128 /* the most, each way */

/* Room for one chunk. It is large: allocate it. */
typedef struct export_chunk {
    godot_surface surface; /* points into the rest */
    int cells[2];
    float positions[3 * (CHUNK_CELLS + 1) * (CHUNK_CELLS + 1)];
    float normals[3 * (CHUNK_CELLS + 1) * (CHUNK_CELLS + 1)];
    uint32_t corners[2 * 6 * CHUNK_CELLS * CHUNK_CELLS];
    size_t corner_count;
} export_chunk;

static inline int export_chunk_count(int samples) {
    return (samples - 2) / CHUNK_CELLS + 1;
}

/* Chunk `x`, `y` of the mesh's positions and normals, counted from the north-west. */
void loam_export_chunk(const export_mesh *mesh, int x, int y, export_chunk *chunk);

#endif
