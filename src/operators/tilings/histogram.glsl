// Heitz and Neyret, "High-Performance By-Example Noise using a Histogram-Preserving Blending
// Operator", 2018, with Burley's sharper weights and brightness-only histogram (JCGT 8(4), 2019).
// Loam makes the brightness Gaussian as it reads, not beforehand, so one set of textures serves
// every tiling, mips stay in linear light, and the half of all pixels that lie inside one tile come
// back untouched for a single fetch. The other channels get their variance back.
// 1 to 3 fetches, 1.6 on average, and where there are several, a table read for each and one more.

LOAM_FN float loam_histogram_weight(LoamCorner corner) {
    float x = loam_saturate(2.0f * corner.weight - 1.0f);
    return x * x;
}

// The table's row for a mip, at x from 0 to 1: between the centres of 128 by 16 texels.
LOAM_FN LoamTexel loam_histogram_table(LoamLayer layer, float x, float lod) {
    return loam_read_table(layer.material, loam_saturate(x) * 0.9921875f + 0.00390625f,
                           clamp(lod, 0.0f, 15.0f) * 0.0625f + 0.03125f);
}

LOAM_FN float loam_histogram_mean(LoamLayer layer) {
    return loam_luma(loam_splat(layer.mean_red), loam_splat(layer.mean_green),
                     loam_splat(layer.mean_blue));
}

// A sample's brightness as a normal variable with deviation 1/8.
LOAM_FN float loam_histogram_forward(LoamLayer layer, LoamSample s, float lod) {
    float d = (loam_luma(s.red, s.green, s.blue) - loam_histogram_mean(layer)) * layer.luma_scale;
    return loam_histogram_table(layer, loam_table_place(d), lod).r - 0.5f;
}

LOAM_FN LoamSample loam_histogram_restore(LoamLayer layer, LoamMix tiles, float gaussian,
                                          float lod) {
    LoamTexel entry = loam_histogram_table(layer, 0.5f + gaussian / sqrt(tiles.squares), lod);
    float e = 2.0f * entry.g - 1.0f;
    float mean_luma = loam_histogram_mean(layer);
    float luma = mean_luma + e / (max(1.0f - abs(e), 0.001f) * layer.luma_scale);

    LoamSample mean = loam_mix_mean(tiles);
    float stretch = loam_mix_stretch(tiles);
    LoamSample s = loam_sample_stretch(layer, mean, stretch);
    if (layer.reads_surface != 0) {
        s.roughness += (mean.roughness - entry.b) * stretch;
    }
    // Fading the correction in hides the table's own error at the rim of a tile's untouched middle.
    float correction = (luma - loam_luma(s.red, s.green, s.blue)) * min(stretch * 16.0f, 1.0f) /
                       max(mean_luma, 1e-6f);
    s.red += correction * layer.mean_red;
    s.green += correction * layer.mean_green;
    s.blue += correction * layer.mean_blue;
    return loam_sample_limit(s, mean);
}

// Internal: how many tiles show. As a loop's bound it keeps a compiler from writing the loop out
// three times.
LOAM_FN int loam_histogram_count(LoamLattice lattice) {
    int count = 1;
    if (loam_any(lattice.second.weight > 0.0f)) {
        count = 2;
    }
    if (loam_any(lattice.third.weight > 0.0f)) {
        count = 3;
    }
    return count;
}

// Internal: the lattice, with this tiling's weights.
LOAM_FN LoamLattice loam_histogram_lattice(LoamLayer layer, LoamPlane plane) {
    LoamLattice lattice = loam_lattice(layer, plane);
    // In the last mip all tiles are the same, and the nearest will do.
    float last = log2(layer.texels * max(1.0f / layer.aspect, 1.0f));
    float second = loam_select(plane.tap.lod < last, loam_histogram_weight(lattice.second), 0.0f);
    lattice.third.weight = min(loam_histogram_weight(lattice.third), second);
    lattice.second.weight = second;
    return lattice;
}

// Internal: a corner's tile.
LOAM_FN LoamSample loam_histogram_fetch(LoamLayer layer, LoamPlane plane, LoamLattice lattice,
                                        LoamCorner corner) {
    return loam_tile_fetch(layer, plane.tap, loam_lattice_vertex(layer, plane, lattice, corner));
}

LOAM_FN LoamSample loam_tile_histogram(LoamLayer layer, LoamPlane plane) {
    LoamLattice lattice = loam_histogram_lattice(layer, plane);
    float second = lattice.second.weight;
    float third = lattice.third.weight;
    // A GPU has few registers to spare in this loop, so one number holds all three codes.
    uint codes =
        loam_uint(lattice.first.code + 4.0f * lattice.second.code + 16.0f * lattice.third.code);
    LoamMix tiles = loam_mix_begin();
    float gaussian = loam_splat(0.0f);
    for (int index = 0; index < loam_histogram_count(lattice); index++) {
        LoamCorner corner = lattice.first;
        corner.code = loam_float((codes >> loam_splat_uint(2 * index)) & 3u);
        LoamSample s = loam_histogram_fetch(layer, plane, lattice, corner);
        float weight = loam_lattice_corner(lattice, index).weight;
        tiles = loam_mix_add(tiles, s, weight);
        if (loam_any(second > 0.0f)) {
            gaussian += weight * loam_histogram_forward(layer, s, plane.tap.lod);
        }
    }
    LoamSample mixed = tiles.sum;
    if (loam_any(second > 0.0f)) {
        // Summed anew, so that the loop need not carry them.
        tiles.total = 1.0f + second + third;
        tiles.squares = 1.0f + second * second + third * third;
        mixed = loam_histogram_restore(layer, tiles, gaussian, plane.tap.lod);
    }
    return mixed;
}

// Internal: the same with the loop written out, which a GPU runs a tenth faster. It has three times
// the fetches' code, so a generated material takes it only if no layer has other loops around it.
LOAM_FN LoamSample loam_histogram_unrolled(LoamLayer layer, LoamPlane plane) {
    LoamLattice lattice = loam_histogram_lattice(layer, plane);
    LoamSample s = loam_histogram_fetch(layer, plane, lattice, lattice.first);
    if (loam_any(lattice.second.weight > 0.0f)) {
        LoamSample other = loam_histogram_fetch(layer, plane, lattice, lattice.second);
        float gaussian = loam_histogram_forward(layer, s, plane.tap.lod) +
                         lattice.second.weight * loam_histogram_forward(layer, other, plane.tap.lod);
        LoamMix tiles = loam_mix_add(loam_mix_begin(), s, loam_splat(1.0f));
        tiles = loam_mix_add(tiles, other, lattice.second.weight);
        if (loam_any(lattice.third.weight > 0.0f)) {
            other = loam_histogram_fetch(layer, plane, lattice, lattice.third);
            gaussian += lattice.third.weight * loam_histogram_forward(layer, other, plane.tap.lod);
            tiles = loam_mix_add(tiles, other, lattice.third.weight);
        }
        s = loam_histogram_restore(layer, tiles, gaussian, plane.tap.lod);
    }
    return s;
}
