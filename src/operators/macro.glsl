// Macro variation, which keeps one material from being a flat colour from afar.

// Two unrelated noises, each with mean 0 and mostly within -1 to 1.
LOAM_STRUCT(LoamMacro) {
    float light;
    float warmth;
};

// Three octaves of gradient noise on the tile lattice. Octaves fade as they shrink to a pixel.
// No taps.
LOAM_FN LoamMacro loam_macro_noise(LoamLayer layer, LoamPlane plane) {
    LoamMacro noise;
    noise.light = loam_splat(0.0f);
    noise.warmth = loam_splat(0.0f);
    LoamUniform scale = layer.macro_scale;
    LoamUniform amplitude = 1.0f;
    // Each octave fades a mip sooner than the one before.
    float clear = log2(loam_splat(layer.texels)) - 2.0f - plane.tap.lod +
                  loam_float(loam_splat_uint(layer.macro_shift));
    int octaves = 1;
    if (loam_any(clear > 1.0f)) {
        octaves = 2;
    }
    if (loam_any(clear > 2.0f)) {
        octaves = 3;
    }
    for (int octave = 0; octave < octaves; octave++) {
        LoamPlane large = loam_plane_enlarge(plane, layer.macro_shift - octave, scale);
        // Off the vertices of the octave before, where gradient noise is always 0.
        large.tap.u += 0.37f * amplitude;
        large.tap.v += 0.61f * amplitude;
        LoamLattice lattice = loam_lattice(layer, large);
        float visible = loam_saturate(clear - loam_float(loam_splat_uint(octave)));
        float strength = 6.0f * amplitude * visible /
                         (1.0f + lattice.second.weight * lattice.second.weight +
                          lattice.third.weight * lattice.third.weight);
        for (int index = 0; index < 3; index++) {
            LoamCorner corner = loam_lattice_corner(lattice, index);
            LoamVertex vertex = loam_lattice_vertex(layer, large, lattice, corner);
            float u = vertex.away_u * corner.weight * corner.weight * strength;
            float v = vertex.away_v * corner.weight * corner.weight * strength;
            noise.light +=
                u * loam_signed_byte(vertex.hash) + v * loam_signed_byte(vertex.hash >> 8u);
            noise.warmth +=
                u * loam_signed_byte(vertex.hash >> 16u) + v * loam_signed_byte(vertex.hash >> 24u);
        }
        scale *= 2.0f;
        amplitude *= 0.65f;
    }
    return noise;
}

LOAM_FN LoamSample loam_macro_apply(LoamLayer layer, LoamSample plain, LoamMacro noise) {
    float light = max(1.0f + layer.macro_tint * noise.light, 0.0f);
    float warmth = clamp(layer.macro_tint * noise.warmth * 0.4f, -1.0f, 1.0f);
    LoamSample s = plain;
    s.red *= light * (1.0f + warmth);
    s.green *= light;
    s.blue *= light * (1.0f - 0.5f * warmth);
    // Darker patches read as damp, so they are also smoother.
    s.roughness += layer.macro_roughness * 0.5f * noise.light;
    return s;
}

// Internal: how much of the larger copy shows.
LOAM_FN float loam_far_weight(LoamLayer layer, LoamPlane plane) {
    if (layer.far_amount > 0.0f) {
        float level = plane.tap.lod - log2(loam_splat(layer.texels));
        return layer.far_amount * loam_saturate(level * 0.25f + 2.0f);
    }
    return loam_splat(0.0f);
}

// Internal: how many scales show.
LOAM_FN int loam_far_count(LoamLayer layer, float distant) {
    if (layer.far_amount > 0.0f && loam_any(distant > 0.0f)) {
        return 2;
    }
    return 1;
}

// The tiled material, with a larger copy mixed in from where a pixel spans 1/256 of the texture to
// where it spans 1/16. Up close the larger copy costs nothing; from afar it doubles the fetches.
LOAM_FN LoamSample loam_tile_scales(LoamLayer layer, LoamPlane plane) {
    float distant = loam_far_weight(layer, plane);
    int count = loam_far_count(layer, distant);
    LoamMix scales = loam_mix_begin();
    LoamPlane current = plane;
    float weight = 1.0f - distant;
    for (int index = 0; index < count; index++) {
        scales = loam_mix_add(scales, loam_tile(layer, current), weight);
        current = loam_plane_enlarge(plane, layer.far_shift, layer.far_scale);
        weight = distant;
    }
    if (count == 2) {
        return loam_mix_crisp(layer, scales);
    }
    return scales.sum;
}
