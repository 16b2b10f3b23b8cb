/* The voxel surface, as the rules see it. */
#ifndef LOAM_LIB_VOXELS_H
#define LOAM_LIB_VOXELS_H

#include "surface/surface.h"
#include "surface/voxel_grid.h"

/* A copy with another `face` is a surface whose map is the plane of that face of `cell`. */
typedef struct loam_voxels {
    loam_surface surface;
    voxel_grid grid;
    double size;
    double floor;   /* the altitude where there is no voxel, which edits leave as it was */
    loam_face face; /* LOAM_FACE_MAP for the view from above */
    int cell[3];
} loam_voxels;

/* Where a site lies. */
typedef struct voxel_spot {
    double at[3];   /* in the grid's cells */
    loam_face face; /* LOAM_FACE_MAP where there is no voxel */
} voxel_spot;

/* Rounds down. Anything far outside stops where it is still air, and safe to convert. */
static inline int loam_voxel_cell(double at) {
    double near = LOAM_CLAMP(at, -4.0, LOAM_MAX_VOXEL_SIDE + 4.0);
    int whole = (int)near;
    return whole - (near < whole);
}

/* A spot for each site, from the arena. */
loam_status loam_voxels_spots(const loam_surface *surface, const loam_sites *sites,
                              const voxel_spot **result, loam_arena *arena, loam_error *error);

/* Makes `plane` the surface of one open face. It owns nothing. */
loam_status loam_voxels_plane(const loam_surface *surface, const int voxel[3], loam_face face,
                              loam_voxels *plane, loam_error *error);

#endif
