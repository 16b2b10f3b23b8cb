// Laplacian blending between tiles (Wronski 2025): fine detail changes tile within a few pixels and
// coarse detail slowly, in three bands two mips apart. It needs no table.
// 1 fetch inside a tile, up to 9 where three meet.

// How much of a corner a band takes, if it fades over `width` of the way to the corner's far edge.
LOAM_FN float loam_band_weight(LoamCorner corner, float width) {
    float x = loam_saturate(1.0f - (1.0f - corner.weight) / width);
    return x * x * (3.0f - 2.0f * x);
}

LOAM_FN float loam_band_share(LoamLattice lattice, LoamCorner corner, float width) {
    return loam_band_weight(corner, width) / (1.0f + loam_band_weight(lattice.second, width) +
                                              loam_band_weight(lattice.third, width));
}

LOAM_FN LoamSample loam_tile_laplacian(LoamLayer layer, LoamPlane plane) {
    LoamLattice lattice = loam_lattice(layer, plane);
    // Magnified, the bands start from level 0.
    float below = max(-plane.tap.lod, 0.0f);
    float footprint = exp2(plane.tap.lod + below) / layer.texels;
    // A ray's hit has no gradients, and widening would leave them at 0.
    LoamTap first = plane.tap;
    float size = abs(first.right_u) + abs(first.right_v) + abs(first.down_u) + abs(first.down_v);
    float least = loam_select(size > 0.0f, 0.0f, exp2(first.lod) / layer.texels);
    first.right_u += least;
    first.down_v += least * layer.aspect;
    LoamMix finest = loam_mix_begin();
    LoamSample coarser = loam_sample_zero();
    for (int index = 0; index < 3; index++) {
        LoamCorner corner = loam_lattice_corner(lattice, index);
        LoamVertex vertex = loam_lattice_vertex(layer, plane, lattice, corner);
        LoamTap tap = first;
        float levels = below + 2.0f;
        float width = min(48.0f * footprint, 0.5f);
        float before = loam_splat(0.0f);
        for (int band = 0; band < 3; band++) {
            float share = loam_band_share(lattice, corner, width);
            if (loam_any(share != before)) {
                LoamSample s = loam_tile_fetch(layer, tap, vertex);
                if (band == 0) {
                    finest = loam_mix_add(finest, s, share);
                } else {
                    coarser = loam_sample_add(coarser, s, share - before);
                }
            }
            before = share;
            tap = loam_tap_widen(tap, exp2(levels), levels);
            levels = loam_splat(2.0f);
            width = min(width * 4.0f, 1.0f);
        }
    }
    LoamSample sharp = loam_mix_mean(finest);
    return loam_sample_limit(loam_sample_add(sharp, coarser, loam_splat(1.0f)), sharp);
}
