// The noise of a recipe's conditions, worked out at a pixel. No taps. A float holds the position,
// which is enough for some thousands of blobs either way from the world's origin.

LOAM_STRUCT(LoamNoise) {
    float value; // -1 to 1
    float blur;  // the deviation of what is finer than the pixel: for loam_rule_above_blurred
};

// Five octaves with blobs up to `size` metres across, for a pixel that is `footprint` metres wide.
// A `noise` condition looks at 0.5 + 0.5 * value.
LOAM_FN LoamNoise loam_rule_noise(float x, float y, float z, float footprint, float size, int seed) {
    float skew = (x + y + z) / 3.0f;
    float frequency = 0.6f / size;
    float amplitude = 1.08f;
    float sum = 0.0f;
    float lost = 0.0f;
    for (int octave = 0; octave < 5; octave++) {
        // Whole at four pixels to a cell, and gone at two.
        float visible = loam_saturate(2.0f - 4.0f * footprint * frequency);
        lost += amplitude * amplitude * (1.0f - visible * visible) * 0.096f;
        if (loam_any(visible > 0.0f)) {
            uint key = loam_hash(loam_splat_uint(seed) * 5u + loam_splat_uint(octave));
            float a = (x + skew) * frequency + loam_float(key & 255u) / 256.0f;
            float b = (y + skew) * frequency + loam_float((key >> 8u) & 255u) / 256.0f;
            float c = (z + skew) * frequency + loam_float((key >> 16u) & 255u) / 256.0f;
            sum += amplitude * visible * loam_rule_noise_octave(a, b, c, key);
        }
        frequency *= 2.13f;
        amplitude *= 0.55f;
    }
    LoamNoise found;
    found.value = clamp(sum, -1.0f, 1.0f);
    found.blur = sqrt(lost);
    return found;
}

// What `breakup` multiplies and adds to a field. It is unrelated to the noise with the same seed.
LOAM_FN LoamNoise loam_rule_breakup(float x, float y, float z, float footprint, float size,
                                    int seed) {
    return loam_rule_noise(x, y, z, footprint, size, seed ^ 1540483477);
}

// Internal: the same on a seamless canvas of `width` by `depth` metres. It costs four times as much.
LOAM_FN LoamNoise loam_rule_noise_seamless(float x, float z, float footprint, float size, int seed,
                                           float width, float depth) {
    float across = x / width - floor(x / width);
    float down = z / depth - floor(z / depth);
    LoamNoise found;
    found.value = 0.0f;
    found.blur = 0.0f;
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 2; column++) {
            LoamNoise copy = loam_rule_noise((across - loam_float(loam_splat_uint(column))) * width,
                                             0.0f, (down - loam_float(loam_splat_uint(row))) * depth,
                                             footprint, size, seed);
            found.value += copy.value * loam_noise_copy_weight(across, column) *
                           loam_noise_copy_weight(down, row);
            found.blur = copy.blur;
        }
    }
    found.value = clamp(found.value, -1.0f, 1.0f);
    return found;
}
