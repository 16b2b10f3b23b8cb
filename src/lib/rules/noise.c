#include "rules/noise.h"

#include "kernels/operators.h"

/* Shaders have these numbers in operators/noise.glsl. */

/* The variance of loam_rule_noise_octave, measured. */
static const double octave_variance = 0.0960;
/* With these the whole has a deviation of 0.4, and is rarely clamped. */
static const double first_amplitude = 1.08, gain = 0.55;

double loam_noise_init(loam_noise *noise, double size, uint32_t seed, const loam_surface *surface,
                       const loam_sites *sites, const loam_ground *ground) {
    *noise =
        (loam_noise){.position = {ground->planes[LOAM_MEASURE_X], ground->planes[LOAM_MEASURE_Y],
                                  ground->planes[LOAM_MEASURE_Z]}};
    for (int k = 0; k < 2 && surface->seamless; k++) {
        noise->period[k] = (float)(k ? surface->info.depth : surface->info.width);
        noise->anchor[k] = (float)sites->anchor[2 * k];
    }
    double spacing = LOAM_MAX(sites->spacing[0], sites->spacing[1]);
    double skew = (sites->anchor[0] + sites->anchor[1] + sites->anchor[2]) / 3;
    double frequency = 0.6 / size, amplitude = first_amplitude, lost = 0;
    for (int k = 0; k < LOAM_OCTAVES; k++) {
        /* Whole at four sites to a cell, and gone at two. */
        double visible = LOAM_CLAMP(2 - 4 * spacing * frequency, 0, 1);
        lost += amplitude * amplitude * (1 - visible * visible) * octave_variance;
        if (visible > 0) {
            uint32_t key = loam_hash(seed * LOAM_OCTAVES + (uint32_t)k), cells[3];
            for (int axis = 0; axis < 3; axis++) {
                double skewed = (sites->anchor[axis] + skew) * frequency +
                                (double)(key >> 8 * axis & 255) / 256;
                cells[axis] = loam_wrap_whole(floor(skewed));
                noise->octaves[k].origin[axis] = (float)(skewed - floor(skewed));
            }
            noise->octaves[k].key = key + loam_noise_key(cells[0], cells[1], cells[2]);
            noise->octaves[k].frequency = (float)frequency;
            noise->octaves[k].amplitude = (float)(amplitude * visible);
            noise->count++;
        }
        frequency *= 2.13;
        amplitude *= gain;
    }
    return lost;
}
