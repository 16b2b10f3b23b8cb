/* A block's part of the outputs that need no evaluator, for every back end. */
#ifndef LOAM_LIB_OUTPUTS_H
#define LOAM_LIB_OUTPUTS_H

#include "world/assemble.h"
#include "world/plan.h"

/* Writes a plane's part of an output, or zeros if the plane is NULL. */
void loam_write_plane(const loam_image *image, const loam_block *block, const loam_sites *sites,
                      const void *plane);
loam_status loam_write_fields(const loam_plan *plan, const loam_block *block,
                              const loam_sites *sites, loam_arena *arena, loam_error *error);
/* The altitude and the ground normal, where they are wanted. */
loam_status loam_write_ground(const loam_plan *plan, const loam_block *block,
                              const loam_sites *sites, loam_arena *arena, loam_error *error);
loam_status loam_write_weights(const loam_plan *plan, const loam_block *block,
                               const loam_sites *sites, const loam_bands *bands, loam_arena *arena,
                               loam_error *error);
/* A back end writes only the shares of the block's slots. */
void loam_clear_shares(const loam_plan *plan, const loam_block *block, const loam_sites *sites);

#endif
