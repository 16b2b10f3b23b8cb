#ifndef LOAM_LIB_OVERLAYS_H
#define LOAM_LIB_OVERLAYS_H

#include "world/world.h"

#include <loam/internal/overlays.h>

/* Makes `world->puddles` and `world->color_map`, once the world has its rules. `previous` may be
 * NULL. */
loam_status loam_overlays_create(loam_world *world, const loam_world_desc *desc,
                                 const loam_world *previous, loam_error *error);
/* Adds where they may differ from the previous world's to the areas that the world reports. */
void loam_overlays_mark_changed(loam_world *world, const loam_world *previous);

/* A block's `overlay`: NULL if the world has none. */
loam_status loam_overlays_weigh(const loam_world *world, const loam_sites *sites, float season,
                                const uint16_t **planes, loam_arena *arena, loam_error *error);

#endif
