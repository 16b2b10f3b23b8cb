// How far a tap is from a texel's centre in the mip that is `texels` wide: 0 on one, 1 amid four.
LOAM_FN float loam_tap_amid(LoamLayer layer, LoamTap tap, float texels) {
    float x = tap.u * floor(texels);
    float y = tap.v * floor(texels / layer.aspect);
    float across = x - floor(x + 0.5f);
    float down = y - floor(y + 0.5f);
    return 1.0f - 2.0f * (across * across + down * down);
}

// Internal: the same between a minified tap's two mips. The first mips lose too little to be worth
// the arithmetic.
LOAM_FN float loam_tap_amid_mips(LoamLayer layer, LoamTap tap) {
    float level = floor(tap.lod);
    float texels = layer.texels * exp2(-level);
    float amid = loam_tap_amid(layer, tap, texels);
    amid += (loam_tap_amid(layer, tap, texels * 0.5f) - amid) * (tap.lod - level);
    return amid * loam_saturate(tap.lod - 1.0f);
}

// The variance of the ranks under a minified tap, from that inside its texels.
LOAM_FN float loam_tap_variance(LoamLayer layer, LoamTap tap, float inside) {
    if (loam_any(tap.lod > 1.0f)) {
        return loam_variance_amid(inside, loam_tap_amid_mips(layer, tap));
    }
    return inside;
}

// Internal: the CPU finds a tap's texels as it reads the colour, so that comes first. A generated
// material replaces this: the relief's own gradients need registers that the colour would hold.
LOAM_FN bool loam_relief_leads() {
    return false;
}

// Reads a material at one place: 1 to 3 taps. The slopes come back without the material's mean
// tilt, which would otherwise show every turned tile under a low sun.
LOAM_FN LoamSample loam_fetch(LoamLayer layer, LoamTap tap) {
    LoamTexel color;
    if (!loam_relief_leads()) {
        color = loam_read_color(layer.material, tap);
    }
    // No texel is used until all are asked for, so that a GPU waits once. What needs none comes
    // first, while there are registers to spare.
    bool distant = layer.reads_relief != 0 && loam_any(tap.lod > 1.0f);
    float amid = loam_splat(0.0f);
    if (distant) {
        amid = loam_tap_amid_mips(layer, tap);
    }
    LoamSample s = loam_sample_zero();
    s.roughness = loam_splat(layer.mean_roughness);
    s.occlusion = loam_splat(layer.mean_occlusion);
    s.metalness = loam_splat(layer.mean_metalness);
    s.height = loam_splat(layer.mean_height);
    float spread = loam_splat(0.0f);
    if (layer.reads_relief == 2 || (layer.reads_relief == 1 && loam_any(tap.lod > 0.0f))) {
        LoamTexel relief = loam_read_relief(layer.material, tap);
        spread = relief.b;
        if (layer.reads_relief == 2) {
            s.height = relief.r;
            s.metalness = relief.g;
            if (layer.tiling != LOAM_TILING_REPEAT) {
                s.height = relief.a;
            }
        }
    }
    if (loam_relief_leads()) {
        color = loam_read_color(layer.material, tap);
    }
    if (layer.reads_surface != 0) {
        LoamTexel surface = loam_read_surface(layer.material, tap);
        float x = surface.r * 2.0f - 1.0f;
        float y = surface.g * 2.0f - 1.0f;
        float per_z = loam_normal_per_z(x, y);
        s.slope_x = x * per_z - layer.tilt_x;
        s.slope_y = y * per_z - layer.tilt_y;
        s.roughness = surface.b;
        s.occlusion = surface.a;
    }
    s.red = color.r;
    s.green = color.g;
    s.blue = color.b;
    s.rank = color.a * 6.0f - 3.0117648f;
    s.variance = spread * spread * 2.25f;
    if (distant) {
        s.variance = loam_variance_amid(s.variance, amid);
    }
    return s;
}
