/* A prepared material, as the CPU back end reads it. */
#ifndef LOAM_LIB_MATERIAL_H
#define LOAM_LIB_MATERIAL_H

#include "base/base.h"

#include <loam/material.h>

#define LOAM_MAX_MIPS 16

/* The texels of loam_texture, 32 bits to a plane, lowest bits first. Colour is the 8-bit sRGB value
 * already decoded to 16-bit linear, which saves a table look-up per tap. */
enum {
    LOAM_PLANE_RED_GREEN, /* 16, 16 */
    LOAM_PLANE_BLUE_RANK, /* 16, 8 */
    LOAM_PLANE_SURFACE,   /* normal x 8, normal y 8, roughness 8, occlusion 8 */
    LOAM_PLANE_RELIEF,    /* height 16, metalness 8, spread 8 */
    LOAM_PLANE_LEVELLED,  /* the same with the levelled height; only if there is a height map */
    LOAM_PLANE_COUNT
};

/* Each plane has width + 1 columns and height + 1 rows, the last repeating the first, so that a
 * bilinear tap never wraps. LOAM_OVERREAD bytes past its end may be read. */
typedef struct loam_mip {
    int width, height;
    uint32_t *planes[LOAM_PLANE_COUNT];
} loam_mip;

/* The channels of a sample, in LoamBound's order. */
enum {
    LOAM_RED,
    LOAM_GREEN,
    LOAM_BLUE,
    LOAM_SLOPE_X,
    LOAM_SLOPE_Y,
    LOAM_ROUGHNESS,
    LOAM_OCCLUSION,
    LOAM_METALNESS,
    LOAM_HEIGHT,
    LOAM_CHANNEL_COUNT
};

struct loam_material {
    const loam_context *context;
    loam_material_info info;
    loam_mip mips[LOAM_MAX_MIPS]; /* those before info.first_level have a size, but no planes */
    unsigned planes;              /* a bit for each that it has */
    /* Plane 0 holds forward and inverse, 16 bits each; plane 1 just one mean roughness per row. */
    loam_mip table;
    float mean[LOAM_CHANNEL_COUNT], least[LOAM_CHANNEL_COUNT], most[LOAM_CHANNEL_COUNT];
    float deviation[LOAM_CHANNEL_COUNT];
    float lean[LOAM_CHANNEL_COUNT]; /* covariance with the rank */
    float luma_deviation, levelled_deviation;
    /* The table's planes, then the mips' from the smallest on, then LOAM_OVERREAD bytes. */
    uint32_t *texels;
    void *memory;                /* `texels`, unless those are borrowed */
    void (*release)(void *user); /* gives borrowed ones back; may be NULL */
    void *user;
};

static inline bool loam_material_has_plane(const loam_material *material, int plane) {
    return material->planes >> plane & 1;
}

/* Copies the statistics that `info` shows into it. */
void loam_material_summarise(loam_material *material);

/* The bits of the planes that these loam_map bits need. */
unsigned loam_material_planes(unsigned maps, bool ranks);

/* From the material's size and planes, sizes its mips and leaves out those that `needed_width` and
 * its first level allow. Points their planes into `texels`, if it has any yet. `ends` gets the
 * bytes up to the end of the table, and then of each level that is kept, from the smallest on.
 * Returns the last of those. */
uint64_t loam_material_lay_out(loam_material *material, int needed_width,
                               uint64_t ends[LOAM_MAX_MIPS + 1]);

/* Less variation than this is the noise of a flat map. */
#define LOAM_FLAT_DEVIATION 0.001f

/* LoamLayer.luma_scale, which the table is made for. */
static inline float loam_material_luma_scale(const loam_material *material) {
    return 1 / LOAM_MAX(material->luma_deviation, 1e-4f);
}

#endif
