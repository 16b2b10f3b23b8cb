/* Godot 4's own binary files, which it loads with no import step. Each call writes to an open file,
 * and a failure shows when that is closed. */
#ifndef LOAM_IO_GODOT_RESOURCES_H
#define LOAM_IO_GODOT_RESOURCES_H

#include "image/texture.h"

#define GODOT_MOST_LODS 8

/* One level of detail. */
typedef struct godot_lod {
    const uint32_t *corners; /* three to a triangle, anticlockwise from the front */
    size_t triangles;
    float error; /* how far it strays from the full mesh: above 0, and rising from level to level */
} godot_lod;

typedef struct godot_surface {
    size_t vertices;
    /* Floats to a vertex: 3, 3, 4, 4 and 2. The last three may be NULL. Tangents are as in glTF. */
    const float *positions, *normals, *tangents, *colors, *uvs;
    godot_lod lods[GODOT_MOST_LODS]; /* the full mesh first */
    int lod_count;
} godot_surface;

/* An ArrayMesh, for a file named *.res. */
void loam_godot_mesh(loam_output *output, const godot_surface *surfaces, int count);
/* A HeightMapShape3D, for a file named *.res: the Y of each of `positions`, times `scale`. */
void loam_godot_height_shape(loam_output *output, const loam_image *positions, float scale);

/* A CompressedTexture2DArray, for a file named *.ctexarray: `begin`, and then for each slice
 * `begin_slice` and loam_io_slice_append. */
void loam_godot_array_begin(loam_output *output, const texture_array *array);
void loam_godot_array_begin_slice(loam_output *output, const texture_array *array);

#endif
