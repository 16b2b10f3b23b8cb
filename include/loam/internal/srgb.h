/* The exact sRGB transfer function, from 0 to 1 on both sides. */
#ifndef LOAM_INTERNAL_SRGB_H
#define LOAM_INTERNAL_SRGB_H

#include <math.h>

static inline double loam_srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static inline float loam_linear_to_srgb(float value) {
    return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

#endif
