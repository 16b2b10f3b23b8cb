// Seats a prop in the ground: the prop is the firmest layer, its weight rises with its height, and
// the ground's layers settle into its cracks. No taps.

// A prop's surface at a pixel.
struct LoamProp {
    vec3 color;  // linear
    vec3 normal; // a unit vector in the ground's space, with its normal map
    vec3 orm;
    vec2 rank; // red and green of its rank.png; (0.5, 0.111) cross-fades
};

// Internal: where to sample the ground's layers, triplanar. At the very foot that is as the ground
// itself does, so the two meet without a line. `ground` is its normal, and the height above it.
LoamPoint loam_seat_point(LoamPoint at, vec4 ground, float reach) {
    float risen = loam_saturate(ground.w / (0.1f * reach));
    vec3 facing = vec3(at.normal_x, at.normal_y, at.normal_z) * risen + ground.xyz * (1.001f - risen);
    return loam_point(vec3(at.x, at.y, at.z), vec3(at.right_x, at.right_y, at.right_z),
                      vec3(at.down_x, at.down_y, at.down_z), facing);
}

// Internal: the normal that the soil is lit by, which turns from the ground's to the prop's.
vec3 loam_seat_fillet(LoamPoint at, vec4 ground, float reach) {
    float risen = loam_saturate(ground.w / reach);
    float turned = risen * (2.0f - risen);
    return normalize(vec3(at.normal_x, at.normal_y, at.normal_z) * turned + ground.xyz * (1.001f - turned));
}

// Internal: `soil` is the ground's surface at loam_seat_point.
LoamProp loam_seat_blend(LoamProp prop, LoamProp soil, LoamPoint at, vec4 ground, float reach) {
    float mean = prop.rank.x * 6.0f - 3.0f;
    float variance = max(prop.rank.y * 9.0f - mean * mean, 0.0f);
    float weight = loam_saturate(ground.w / reach * 1.1f - 0.1f);
    float keep = loam_settle_keep(mean, variance, weight, 0.15f);
    LoamPoint bent = loam_seat_point(at, ground, reach);
    vec3 bumps = soil.normal - vec3(bent.normal_x, bent.normal_y, bent.normal_z);
    LoamProp seated = prop;
    seated.color = prop.color * keep + soil.color * (1.0f - keep);
    seated.normal = normalize(prop.normal * keep + (loam_seat_fillet(at, ground, reach) + bumps) * (1.0f - keep));
    seated.orm = prop.orm * keep + soil.orm * (1.0f - keep);
    return seated;
}
