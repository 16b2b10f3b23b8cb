#ifdef LOAM_MESHES
// What a mesh adds to a point.

// Internal: for a point that is on no mesh.
LOAM_FN LoamChart loam_chart_none() {
    float zero = loam_splat(0.0f);
    LoamChart chart;
    chart.u = zero;
    chart.v = zero;
    chart.right_u = zero;
    chart.right_v = zero;
    chart.down_u = zero;
    chart.down_v = zero;
    chart.handedness = loam_splat(1.0f);
    chart.bump_x = zero;
    chart.bump_y = zero;
    return chart;
}

// Internal: with a texel of the mesh's own normal map.
LOAM_FN LoamChart loam_chart_bump(LoamChart smooth_chart, LoamTexel normal) {
    float x = normal.r * 2.0f - 1.0f;
    float y = normal.g * 2.0f - 1.0f;
    LoamChart chart = smooth_chart;
    chart.bump_x = x * loam_normal_per_z(x, y);
    chart.bump_y = y * loam_normal_per_z(x, y);
    return chart;
}

// Internal: a layer's slopes in the mesh's tangent space, on top of its own normal map. Shares sum
// to 1, so under any method the blend has that map once.
LOAM_FN LoamSample loam_chart_slopes(LoamLayer layer, LoamSample flat_sample, LoamChart chart) {
    LoamSample s = flat_sample;
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR) {
        s.slope_y *= chart.handedness;
    }
    if (layer.projection != LOAM_PROJECTION_OWN) {
        s.slope_x += chart.bump_x;
        s.slope_y += chart.bump_y;
    }
    return s;
}

// Internal: a mesh's rise along an axis, from its unit normal's part along that and upward. What
// faces downward is a wall, even straight down.
LOAM_FN float loam_mesh_rise(float along, float up) {
    return loam_select(up > 0.0f, -along, 1e-3f - along) / max(up, 1e-7f);
}
#endif
