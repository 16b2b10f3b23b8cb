/* loam_world_coverage reads all over a large terrain, so Loam's own calls of it can be cancelled.
 */
#ifndef LOAM_INTERNAL_COVERAGE_H
#define LOAM_INTERNAL_COVERAGE_H

#include "../world.h"

LOAM_INTERNAL_API loam_status loam_world_coverage_watched(const loam_world *world, float season,
                                                          loam_progress progress, double *coverage,
                                                          loam_error *error);

#endif
