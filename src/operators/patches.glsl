// Internal: patches, which carry `settle` past the distance at which a material's relief is lost.
//
// A sum of independent normal ranks is a normal rank, so a layer can contest with sqrt(1 - a^2) z +
// a n, where n is noise of its own, and still cover what was painted. Here n moves the layer's
// weight instead. That comes to the same, and spares the layer's taps wherever n alone decides.
// No taps.

// Noise that is standard normal up close.
LOAM_STRUCT(LoamPatches) {
    float value;    // its mean over the pixel
    float variance; // and what is left inside the pixel
};

// A lattice vertex's value, with variance 1/6. Two numbers summed are nearer to normal than one.
LOAM_FN float loam_patch_vertex(uint a, uint b, uint seed) {
    uint bits = loam_hash(((a & 65535u) | (b << 16u)) + seed);
    return loam_float((bits & 65535u) + (bits >> 16u)) * 0.000015259022f - 1.0f;
}

// Value noise in a cell of a triangle lattice. The weights have length 1, so the variance is 1 at
// every point, and not only at the vertices.
LOAM_FN float loam_patch_octave(uint a, uint b, float in_a, float in_b, uint seed) {
    float beyond = in_a + in_b - 1.0f;
    uint far = loam_uint(loam_select(beyond > 0.0f, 1.0f, 0.0f));
    float tip = abs(beyond);
    float along_a = min(in_a, 1.0f - in_b);
    float along_b = min(in_b, 1.0f - in_a);
    tip *= tip * (2.0f - tip);
    along_a *= along_a * (2.0f - along_a);
    along_b *= along_b * (2.0f - along_b);
    float sum = tip * loam_patch_vertex(a + far, b + far, seed) +
                along_a * loam_patch_vertex(a + 1u, b, seed) +
                along_b * loam_patch_vertex(a, b + 1u, seed);
    return sum * sqrt(6.0f / (tip * tip + along_a * along_a + along_b * along_b));
}

// Each octave's lattice is sqrt(7) times as fine as the last, and turned by 19 degrees. That takes
// whole cells to whole cells, so the noise keeps its detail at any distance from the origin.
LOAM_FN LoamPatches loam_patch_plane(LoamLayer layer, LoamPlane plane) {
    LoamPlane large = loam_plane_enlarge(plane, layer.patch_shift, layer.patch_scale);
    float b = large.tap.v * 4.0f;
    float a = large.tap.u * 3.0f - 0.5f * b;
    uint cell_a = large.whole_u * 3u - large.whole_v * 2u;
    uint cell_b = large.whole_v * 4u;
    uint seed = large.seed + loam_splat_uint(layer.patch_seed) * 0x2c1b3c6du;
    float cells = exp2(2.0f * large.tap.lod) * (12.0f / (layer.texels * layer.texels)); // a pixel
    LoamUniform amplitude = 1.0f;
    LoamUniform power = 0.0f;
    float sum = loam_splat(0.0f);
    float shown = loam_splat(0.0f);
    for (int octave = 0; octave < layer.patch_octaves; octave++) {
        float visible = amplitude * loam_saturate(1.0f - cells);
        if (loam_any(visible > 0.0f)) {
            uint whole_a = cell_a + loam_uint(floor(a));
            uint whole_b = cell_b + loam_uint(floor(b));
            float in_a = a - floor(a);
            float in_b = b - floor(b);
            sum += visible * loam_patch_octave(whole_a, whole_b, in_a, in_b, seed);
            shown += visible * visible;
            cell_a = whole_a * 2u - whole_b;
            cell_b = whole_a + whole_b * 3u;
            a = 2.0f * in_a - in_b + 0.37f;
            b = in_a + 3.0f * in_b + 0.21f;
        }
        power += amplitude * amplitude;
        amplitude *= 0.72f;
        cells *= 7.0f;
        seed += 0x297a2d39u;
    }
    LoamPatches noise;
    noise.value = sum / sqrt(loam_splat(power));
    noise.variance = max(1.0f - shown / power, 0.0f);
    return noise;
}

// A layer's noise, with a footprint of at least `least` metres.
LOAM_FN LoamPatches loam_layer_patches(LoamLayer layer, LoamPoint at, float least) {
    LoamPatches sum;
    sum.value = loam_splat(0.0f);
    sum.variance = loam_splat(0.0f);
    float squares = loam_splat(0.0f);
    for (int axis = 0; axis < loam_layer_axes(layer, at); axis++) {
        float weight = loam_layer_facing(layer, at, axis);
        if (loam_any(weight > 0.0f)) {
            LoamPatches seen = loam_patch_plane(layer, loam_plane(layer, at, axis, least));
            sum.value += seen.value * weight;
            sum.variance += seen.variance * (weight * weight);
            squares += weight * weight;
        }
    }
    sum.value /= sqrt(squares);
    sum.variance /= squares;
    return sum;
}

// What the part p becomes under noise of this strength, from 0 to 1. Its mean is p.
LOAM_FN float loam_patch_part(float p, LoamPatches noise, float strength) {
    float rest = max(1.0f - strength * strength * (1.0f - noise.variance), 1e-4f);
    float part = loam_normal_cdf((loam_normal_quantile(p) + strength * noise.value) / sqrt(rest));
    return clamp(part, loam_saturate(p * 256.0f - 255.0f), loam_saturate(p * 256.0f));
}
