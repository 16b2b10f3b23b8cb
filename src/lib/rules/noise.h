/* The noise of conditions: which octaves a grid of sites can show, rebased to its anchor. */
#ifndef LOAM_LIB_NOISE_H
#define LOAM_LIB_NOISE_H

#include "kernels/kernels.h"
#include "surface/surface.h"

/* Sets up the noise with blobs up to `size` metres across. Octaves too fine for the sites fade out;
 * the result is the variance that they take with them, for noise from -1 to 1. */
double loam_noise_init(loam_noise *noise, double size, uint32_t seed, const loam_surface *surface,
                       const loam_sites *sites, const loam_ground *ground);

#endif
