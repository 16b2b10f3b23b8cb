// Rules: from what is known of the ground to how much of a layer lies there. No taps.

// Degrees from level, for ground that rises this much per metre east and south.
LOAM_FN float loam_rule_slope(float rise_x, float rise_z) {
    return loam_angle(loam_splat(1.0f), sqrt(rise_x * rise_x + rise_z * rise_z));
}

// Degrees between downhill and a unit direction, given by its parts east and south. Ground flatter
// than 1 in 100 faces nowhere, and tends to 90.
LOAM_FN float loam_rule_aspect(float rise_x, float rise_z, float east, float south) {
    float along = -(rise_x * east + rise_z * south);
    float across = abs(rise_x * south - rise_z * east);
    float steep = loam_saturate(sqrt(rise_x * rise_x + rise_z * rise_z) * 100.0f);
    return 90.0f + (loam_angle(along, across) - 90.0f) * steep;
}

// 0 below the threshold and 1 above, with a linear ramp of full width `fade` centred on it. For
// "below", swap the value and the threshold.
LOAM_FN float loam_rule_above(float value, float threshold, float fade) {
    return loam_saturate((value - threshold) / max(fade, 1e-12f) + 0.5f);
}

// The mean of loam_rule_above under normal noise with the deviation `blur`: what is seen of noise
// that is finer than a pixel. A ramp of width w has the variance w^2 / 12.
LOAM_FN float loam_rule_above_blurred(float value, float threshold, float fade, float blur) {
    float variance = max(fade * fade * 0.083333336f + blur * blur, 1e-24f);
    float ramp = loam_rule_above(value, threshold, sqrt(12.0f * variance));
    float bell = loam_normal_cdf((value - threshold) / sqrt(variance));
    return ramp + (bell - ramp) * (blur * blur / variance);
}

// One straight piece of a curve: how much it adds as x goes from x0 to x1. A curve is its first
// point's output plus all its pieces.
LOAM_FN float loam_rule_curve(float x, float x0, float x1, float rise) {
    return loam_saturate((x - x0) / max(x1 - x0, 1e-12f)) * rise;
}

// The opacity of a soft mask for a Laplacian band: steeper by `factor` about its middle.
LOAM_FN float loam_rule_steepen(float opacity, float factor) {
    return loam_saturate(0.5f + (opacity - 0.5f) * factor);
}

// Internal: noise repeats when it is mixed with a copy of itself from one period before. This is
// the weight of the noise (`copy` 0) or of the copy (1), at a part of the period from 0 to 1. Their
// squares sum to 1, which keeps the contrast.
LOAM_FN float loam_noise_copy_weight(float part, int copy) {
    float later = part * part * (3.0f - 2.0f * part);
    float weight = 1.0f - later;
    if (copy == 1) {
        weight = later;
    }
    return weight / sqrt(later * later + (1.0f - later) * (1.0f - later));
}

// What a cell of the noise's lattice adds to the key that is hashed.
LOAM_FN uint loam_noise_key(uint a, uint b, uint c) {
    return a * 501125321u + b * 1136930381u + c * 1720413743u;
}

// Internal: the slope of the noise at a corner of its lattice.
LOAM_STRUCT(LoamGradient) {
    float x;
    float y;
    float z;
};

// Internal: the gradient at the corner with this key.
LOAM_FN LoamGradient loam_noise_gradient(uint key) {
    uint bits = loam_hash(key);
    LoamGradient g;
    g.x = loam_signed_byte(bits);
    g.y = loam_signed_byte(bits >> 8u);
    g.z = loam_signed_byte(bits >> 16u);
    return g;
}

// Internal: what a gradient adds at (x, y, z) from its corner.
LOAM_FN float loam_noise_lobe(LoamGradient g, float x, float y, float z) {
    float reach = max(0.5f - x * x - y * y - z * z, 0.0f);
    return reach * reach * reach * (x * g.x + y * g.y + z * g.z);
}

// The contribution of one corner to loam_rule_noise_octave, at (x, y, z) from it.
LOAM_FN float loam_noise_corner(uint key, float x, float y, float z) {
    return loam_noise_lobe(loam_noise_gradient(key), x, y, z);
}

// Internal: a corner of the simplex around a point, and the point as seen from it.
LOAM_STRUCT(LoamSimplexCorner) {
    uint key;
    float x;
    float y;
    float z;
};

// Internal: the corner that is 0 to 3 steps along the simplex, which is walked along its largest
// coordinate first. Calls for one point share most of their work once a compiler has inlined them.
LOAM_FN LoamSimplexCorner loam_simplex_corner(float a, float b, float c, uint key,
                                              LoamUniform steps) {
    float in_a = a - floor(a);
    float in_b = b - floor(b);
    float in_c = c - floor(c);
    float da = loam_splat(steps / 3.0f);
    float db = da;
    float dc = da;
    if (steps > 0.0f && steps < 3.0f) {
        float a_over_b = loam_select(in_a >= in_b, 1.0f, 0.0f);
        float b_over_c = loam_select(in_b >= in_c, 1.0f, 0.0f);
        float a_over_c = loam_select(in_a >= in_c, 1.0f, 0.0f);
        da = loam_saturate(a_over_b + a_over_c + (steps - 2.0f));
        db = loam_saturate(b_over_c - a_over_b + (steps - 1.0f));
        dc = loam_saturate(steps - a_over_c - b_over_c);
    }
    float back = steps * 0.16666667f - (in_a + in_b + in_c) * 0.16666667f;
    LoamSimplexCorner corner;
    corner.key = key +
                 loam_noise_key(loam_uint(floor(a)), loam_uint(floor(b)), loam_uint(floor(c))) +
                 loam_noise_key(loam_uint(da), loam_uint(db), loam_uint(dc));
    corner.x = in_a - da + back;
    corner.y = in_b - db + back;
    corner.z = in_c - dc + back;
    return corner;
}

// Internal: what that corner adds.
LOAM_FN float loam_simplex_lobe(float a, float b, float c, uint key, LoamUniform steps) {
    LoamSimplexCorner corner = loam_simplex_corner(a, b, c, key, steps);
    return loam_noise_corner(corner.key, corner.x, corner.y, corner.z);
}

// Gradient noise on a simplex lattice (after Perlin 2001), with mean 0, mostly within -1 to 1.
// (a, b, c) are skewed coordinates: a position plus a third of the sum of its parts. `key` is the
// seed plus the loam_noise_key of any whole cells that were taken off them.
LOAM_FN float loam_rule_noise_octave(float a, float b, float c, uint key) {
    return 32.0f * (loam_simplex_lobe(a, b, c, key, 0.0f) + loam_simplex_lobe(a, b, c, key, 1.0f) +
                    loam_simplex_lobe(a, b, c, key, 2.0f) + loam_simplex_lobe(a, b, c, key, 3.0f));
}
