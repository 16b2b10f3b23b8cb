// Internal: what a method may ask about a point, which it cannot look into.

// Metres along the longer side of the pixel.
LOAM_FN float loam_point_footprint(LoamPoint at) {
    return sqrt(max(at.right_x * at.right_x + at.right_y * at.right_y + at.right_z * at.right_z,
                    at.down_x * at.down_x + at.down_y * at.down_y + at.down_z * at.down_z));
}

// The point moved by so many metres along the axes that its slopes are given in.
LOAM_FN LoamPoint loam_point_step(LoamPoint at, float x, float y) {
    LoamPoint moved = at;
    float up = y;
#ifdef LOAM_MESHES
    moved.chart.u += x;
    moved.chart.v -= y;
    up *= at.chart.handedness;
#endif
    moved.x += x * at.tangent_x + up * (at.normal_y * at.tangent_z - at.normal_z * at.tangent_y);
    moved.y += x * at.tangent_y + up * (at.normal_z * at.tangent_x - at.normal_x * at.tangent_z);
    moved.z += x * at.tangent_z + up * (at.normal_x * at.tangent_y - at.normal_y * at.tangent_x);
    return moved;
}

LOAM_FN LoamSample loam_layer_beside(LoamLayer layer, LoamPoint at, float x, float y, float least) {
    return loam_layer_sample(layer, loam_point_step(at, x, y), least);
}
