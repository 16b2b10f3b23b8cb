// Points on the surfaces that are baked from above.

// A point of level ground, under pixels of the given size in metres.
LOAM_FN LoamPoint loam_point_flat(float x, float z, float pixel_x, float pixel_z) {
    LoamPoint at;
    at.x = x;
    at.y = loam_splat(0.0f);
    at.z = z;
    at.right_x = pixel_x;
    at.right_y = loam_splat(0.0f);
    at.right_z = loam_splat(0.0f);
    at.down_x = loam_splat(0.0f);
    at.down_y = loam_splat(0.0f);
    at.down_z = pixel_z;
    at.normal_x = loam_splat(0.0f);
    at.normal_y = loam_splat(1.0f);
    at.normal_z = loam_splat(0.0f);
    at.tangent_x = loam_splat(1.0f);
    at.tangent_y = loam_splat(0.0f);
    at.tangent_z = loam_splat(0.0f);
#ifdef LOAM_MESHES
    at.chart = loam_chart_none();
#endif
    return at;
}

// The same point lifted onto a terrain that rises by rise_x and rise_z per metre east and south.
LOAM_FN LoamPoint loam_point_lift(LoamPoint level, float altitude, float rise_x, float rise_z) {
    LoamPoint at = level;
    at.y = altitude;
    at.right_y = level.right_x * rise_x;
    at.down_y = level.down_z * rise_z;
    at.normal_y = 1.0f / sqrt(1.0f + rise_x * rise_x + rise_z * rise_z);
    at.normal_x = -rise_x * at.normal_y;
    at.normal_z = -rise_z * at.normal_y;
    at.tangent_x = 1.0f / sqrt(1.0f + rise_x * rise_x);
    at.tangent_y = rise_x * at.tangent_x;
    return at;
}
