/* What lies over a world's blend: its colour map and its puddles. */
#ifndef LOAM_INTERNAL_OVERLAYS_H
#define LOAM_INTERNAL_OVERLAYS_H

#include "../bake.h"

/* The fields of the operators' LoamOverlay, in order. */
enum {
    LOAM_OVERLAY_RED,
    LOAM_OVERLAY_GREEN,
    LOAM_OVERLAY_BLUE,
    LOAM_OVERLAY_WATER,
    LOAM_OVERLAY_PLANES
};

typedef struct loam_overlay_info {
    bool any, puddles;
    bool seasonal; /* the season moves the puddles */
} loam_overlay_info;

LOAM_INTERNAL_API loam_overlay_info loam_world_overlays(const loam_world *world);

/* Bakes them into `desc->weights`, which has an image for each plane. Those that the world lacks
 * are left as they are. */
LOAM_INTERNAL_API loam_status loam_world_bake_overlays(const loam_world *world,
                                                       const loam_bake_desc *desc,
                                                       loam_error *error);

#endif
