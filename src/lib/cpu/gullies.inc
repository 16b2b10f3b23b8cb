/* Gullies, looped over a grid of sites. Each octave is Gabor noise (Lagae et al. 2009) whose ridges
 * run down the slope that the coarser ones left, which makes them branch. */

typedef struct groove {
    vfloat value, by_x, by_z; /* about -1 to 1, and its change per cell */
} groove;

/* (x, z) is the place in a cell, and (across_x, across_z) the waves per cell. */
LOAM_INLINE groove find_groove(vuint key, vfloat x, vfloat z, vfloat across_x, vfloat across_z) {
    vfloat near_x = x * x * (3.0f - 2.0f * x), near_z = z * z * (3.0f - 2.0f * z);
    vfloat nearing_x = 6.0f * x * (1.0f - x), nearing_z = 6.0f * z * (1.0f - z);
    vfloat falling = vsplat(0.0f);
    groove sum = {falling, falling, falling};
    for (int corner = 0; corner < 4; corner++) {
        int east = corner & 1, south = corner >> 1;
        vuint bits = loam_hash(key + (east ? LOAM_GULLY_EAST : 0) + (south ? LOAM_GULLY_SOUTH : 0));
        vfloat turns = (x - (float)east) * across_x + (z - (float)south) * across_z +
                       vto_float(bits & 1023u) * (1.0f / 1024);
        /* A few deep ones among many faint ones look less combed than even ones do. */
        vfloat depth = vto_float(bits >> 24) * (1.0f / 255);
        depth = 0.3f + 1.5f * depth * depth;
        vfloat wave = depth * loam_sine(turns + 0.25f);
        vfloat part_x = east ? near_x : 1.0f - near_x, part_z = south ? near_z : 1.0f - near_z;
        sum.value += part_x * part_z * wave;
        sum.by_x += (east ? nearing_x : -nearing_x) * part_z * wave;
        sum.by_z += (south ? nearing_z : -nearing_z) * part_x * wave;
        falling += part_x * part_z * depth * loam_sine(turns);
    }
    sum.by_x -= 6.2831853f * falling * across_x;
    sum.by_z -= 6.2831853f * falling * across_z;
    return sum;
}

static void carve_row(const loam_gullies *gullies, int row) {
    for (int i = 0, at = row * gullies->pitch; i < gullies->pitch;
         i += LOAM_WIDTH, at += LOAM_WIDTH) {
        vfloat rise_x = vload(gullies->rise_x + at), rise_z = vload(gullies->rise_z + at);
        vfloat altitude = vload(gullies->altitude + at), bend = vload(gullies->curvature + at);
        /* A sharp crest is level on top, and still rugged. */
        vfloat crest = vclamp(bend * 0.02f, 0.0f, 0.4f);
        vfloat steep = vsqrt(rise_x * rise_x + rise_z * rise_z + crest * crest);
        steep = vclamp((steep - 0.08f) * 2.0f, 0.0f, 1.4f);
        vfloat steer_x = rise_x, steer_z = rise_z;
        for (int k = 0; k < gullies->count && vany(steep > 0.0f); k++) {
            const loam_gully_octave *octave = &gullies->octaves[k];
            vfloat waves = octave->waves / vsqrt(steer_x * steer_x + steer_z * steer_z + 0.02f);
            groove found = find_groove(vload_uint(octave->keys[0] + i) + octave->keys[1][row],
                                       vload(octave->places[0] + i), vsplat(octave->places[1][row]),
                                       -steer_z * waves, steer_x * waves);
            vfloat slope = steep * octave->slope;
            altitude += steep * octave->depth * found.value;
            bend += slope * found.value * 180.0f;
            rise_x += slope * found.by_x;
            rise_z += slope * found.by_z;
            steer_x += octave->steer * slope * found.by_x;
            steer_z += octave->steer * slope * found.by_z;
        }
        /* Adding nothing to -0 would give a lane other bits than skipping it does. */
        vstore(gullies->altitude + at, altitude + 0.0f);
        vstore(gullies->curvature + at, bend + 0.0f);
        vstore(gullies->rise_x + at, rise_x + 0.0f);
        vstore(gullies->rise_z + at, rise_z + 0.0f);
    }
}
