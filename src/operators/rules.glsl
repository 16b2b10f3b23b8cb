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

// The contribution of one corner to loam_rule_noise_octave, at (x, y, z) from it.
LOAM_FN float loam_noise_corner(uint key, float x, float y, float z) {
    uint bits = loam_hash(key);
    float reach = max(0.5f - x * x - y * y - z * z, 0.0f);
    return reach * reach * reach *
           (x * loam_signed_byte(bits) + y * loam_signed_byte(bits >> 8u) +
            z * loam_signed_byte(bits >> 16u));
}

// Gradient noise on a simplex lattice (after Perlin 2001), with mean 0, mostly within -1 to 1.
// (a, b, c) are skewed coordinates: a position plus a third of the sum of its parts. `key` is the
// seed plus the loam_noise_key of any whole cells that were taken off them.
LOAM_FN float loam_rule_noise_octave(float a, float b, float c, uint key) {
    uint first =
        key + loam_noise_key(loam_uint(floor(a)), loam_uint(floor(b)), loam_uint(floor(c)));
    float in_a = a - floor(a);
    float in_b = b - floor(b);
    float in_c = c - floor(c);
    float unskew = (in_a + in_b + in_c) * 0.16666667f;
    // The simplex is walked along its largest coordinate first: count the others that each beats.
    float a_over_b = loam_select(in_a >= in_b, 1.0f, 0.0f);
    float b_over_c = loam_select(in_b >= in_c, 1.0f, 0.0f);
    float a_over_c = loam_select(in_a >= in_c, 1.0f, 0.0f);
    float sum = loam_noise_corner(first, in_a - unskew, in_b - unskew, in_c - unskew);
    LoamUniform walked = 1.0f;
    for (int corner = 1; corner < 3; corner++) {
        float da = loam_saturate(a_over_b + a_over_c + (walked - 2.0f));
        float db = loam_saturate(b_over_c - a_over_b + (walked - 1.0f));
        float dc = loam_saturate(walked - a_over_c - b_over_c);
        float back = walked * 0.16666667f - unskew;
        uint corner_key = first + loam_noise_key(loam_uint(da), loam_uint(db), loam_uint(dc));
        sum += loam_noise_corner(corner_key, in_a - da + back, in_b - db + back, in_c - dc + back);
        walked += 1.0f;
    }
    float last = 3.0f * 0.16666667f - unskew;
    uint one = loam_splat_uint(1);
    sum += loam_noise_corner(first + loam_noise_key(one, one, one), in_a - 1.0f + last,
                             in_b - 1.0f + last, in_c - 1.0f + last);
    return sum * 32.0f;
}
