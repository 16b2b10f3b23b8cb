/* Lays out the octaves of cpu/gullies.inc for a grid of sites. */
#include "surface/gullies.h"

#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

/* The first octave's wavelength in samples, and its depth in wavelengths. */
static const double longest = 3.2, deepest = 0.08;
/* From one octave to the next. */
static const double shorter = 1 / 2.07, gentler = 0.78;
static const double waves_per_cell = 0.85;

/* How much of an octave shows: all at three sites to a wave, and none at half that. */
static double visible(double wavelength, double spacing) {
    return 1.5 * spacing >= wavelength ? 0 : LOAM_MIN(wavelength / (1.5 * spacing) - 1, 1);
}

/* Cells come from doubles, so a site's value is its own, however far it is from the origin. */
static bool place_axis(loam_gully_octave *octave, int axis, const double *sites, int count,
                       double origin, double cell, int number, loam_arena *arena) {
    uint32_t *keys = LOAM_TAKE(arena, uint32_t, count);
    float *places = LOAM_TAKE(arena, float, count);
    if (!keys || !places)
        return false;
    for (int i = 0; i < count; i++) {
        double at = (origin + sites[i]) / cell + 0.381966 * (number + axis), whole = floor(at);
        keys[i] = loam_wrap_whole(whole) * (axis ? LOAM_GULLY_SOUTH : LOAM_GULLY_EAST) +
                  (uint32_t)number * 0x632be5abu;
        places[i] = (float)(at - whole);
    }
    octave->keys[axis] = keys;
    octave->places[axis] = places;
    return true;
}

bool loam_gullies_carve(const loam_surface *surface, const loam_sites *sites,
                        const loam_ground *ground, loam_arena *arena) {
    const loam_surface_info *info = &surface->info;
    /* Rules must not change with distance, so they keep the octaves that matter to a slope. */
    double spacing = LOAM_MAX(LOAM_MAX(sites->spacing[0], sites->spacing[1]), 1e-30);
    double slope_spacing = sites->drawn ? spacing : LOAM_MIN(spacing, info->spacing / 4);
    loam_gullies gullies = {.pitch = sites->pitch,
                            .altitude = ground->planes[LOAM_MEASURE_ALTITUDE],
                            .rise_x = ground->planes[LOAM_MEASURE_RISE_X],
                            .rise_z = ground->planes[LOAM_MEASURE_RISE_Z],
                            .curvature = ground->planes[LOAM_MEASURE_CURVATURE]};
    double wavelength = longest * info->spacing, depth = deepest * surface->gullies;
    for (; gullies.count < LOAM_GULLY_OCTAVES && visible(wavelength, slope_spacing) > 0;
         gullies.count++) {
        loam_gully_octave *octave = &gullies.octaves[gullies.count];
        double cell = wavelength * waves_per_cell;
        *octave = (loam_gully_octave){
            .waves = (float)waves_per_cell,
            .depth = (float)(depth * wavelength * visible(wavelength, spacing)),
            .slope = (float)(depth / waves_per_cell * visible(wavelength, slope_spacing)),
            .steer = 0.7f};
        if (!place_axis(octave, 0, sites->x, sites->pitch, info->origin[0], cell, gullies.count,
                        arena) ||
            !place_axis(octave, 1, sites->y, sites->height, info->origin[1], cell, gullies.count,
                        arena))
            return false;
        wavelength *= shorter;
        depth *= gentler;
    }
    size_t count = (size_t)loam_sites_count(sites);
    float *unwanted = LOAM_TAKE(arena, float, count);
    if (!unwanted)
        return false;
    memset(unwanted, 0, count * sizeof *unwanted);
    gullies.altitude = gullies.altitude ? gullies.altitude : unwanted;
    for (int row = 0; gullies.count > 0 && row < sites->height; row++)
        loam_kernels_of(surface->context)->carve(&gullies, row);
    return true;
}
