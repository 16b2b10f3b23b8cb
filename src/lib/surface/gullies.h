/* Relief between a terrain's samples, as a function of position. */
#ifndef LOAM_LIB_GULLIES_H
#define LOAM_LIB_GULLIES_H

#include "surface/surface.h"

enum {
    LOAM_GULLY_OCTAVES = 6
};

/* What a step of one cell adds to the key that is hashed. */
#define LOAM_GULLY_EAST 501125321u
#define LOAM_GULLY_SOUTH 1720413743u

typedef struct loam_gully_octave {
    /* For each column of sites, and for each row: its cell's key, and its place there from 0 to 1.
     */
    const uint32_t *keys[2];
    const float *places[2];
    float waves; /* per cell */
    float depth; /* metres, on a slope of 30 degrees */
    float slope; /* that over a cell's width */
    float steer; /* how much of its slope the finer ones follow */
} loam_gully_octave;

typedef struct loam_gullies {
    loam_gully_octave octaves[LOAM_GULLY_OCTAVES];
    int count, pitch;
    float *altitude, *rise_x, *rise_z, *curvature;
} loam_gullies;

/* Adds them to the ground, which has the rises and the curvature. Returns false if memory runs out.
 */
bool loam_gullies_carve(const loam_surface *surface, const loam_sites *sites,
                        const loam_ground *ground, loam_arena *arena);

#endif
