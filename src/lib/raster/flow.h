#ifndef LOAM_LIB_FLOW_H
#define LOAM_LIB_FLOW_H

#include "raster/raster.h"

/* As loam_raster_flow, but three cells wide and never weaker downstream. */
bool loam_raster_joined_flow(loam_raster ground, const double cell_size[2], loam_edges edges,
                             loam_arena *arena);

#endif
