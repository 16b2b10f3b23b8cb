// Between vectors and the library's structs. No taps.

// A point from its position in metres (+X east, +Y up, +Z south), the position's derivatives along
// the screen, and a normal of any length. Take the derivatives outside any branch.
LoamPoint loam_point(vec3 position, vec3 right, vec3 down, vec3 normal) {
    vec3 n = normalize(normal);
    // East, as it climbs the slope. A wall that faces east or west has no such line.
    vec3 tangent = vec3(n.y, -n.x, 0.0f);
    if (dot(tangent, tangent) < 1e-8f) {
        tangent = vec3(1.0f, 0.0f, 0.0f);
    }
    tangent = normalize(tangent);
    LoamPoint at;
    at.x = position.x;
    at.y = position.y;
    at.z = position.z;
    at.right_x = right.x;
    at.right_y = right.y;
    at.right_z = right.z;
    at.down_x = down.x;
    at.down_y = down.y;
    at.down_z = down.z;
    at.normal_x = n.x;
    at.normal_y = n.y;
    at.normal_z = n.z;
    at.tangent_x = tangent.x;
    at.tangent_y = tangent.y;
    at.tangent_z = tangent.z;
#ifdef LOAM_MESHES
    at.chart = loam_chart_none();
#endif
    return at;
}

// The arguments of a gradient read.
vec2 loam_tap_uv(LoamTap tap) {
    return vec2(tap.u, tap.v);
}

vec2 loam_tap_right(LoamTap tap) {
    return vec2(tap.right_u, tap.right_v);
}

vec2 loam_tap_down(LoamTap tap) {
    return vec2(tap.down_u, tap.down_v);
}

// The tap to read the relief texture with under `settle`. Anisotropic filtering averages the ranks
// along the whole footprint, but takes their spread from the mip of its short axis, so layers would
// lose coverage at grazing angles. This moves that mip 3/4 of the way to the long axis's.
LoamTap loam_tap_spread(LoamTap tap) {
    vec2 longer = loam_tap_right(tap);
    vec2 down = loam_tap_down(tap);
    if (dot(down, down) > dot(longer, longer)) {
        longer = down;
    }
    float area = abs(tap.right_u * tap.down_v - tap.right_v * tap.down_u);
    float ratio = sqrt(sqrt(area / max(dot(longer, longer), 1e-30f)));
    LoamTap t = tap;
    t.right_u = longer.x;
    t.right_v = longer.y;
    t.down_u = -longer.y * ratio;
    t.down_v = longer.x * ratio;
    return t;
}

LoamTexel loam_texel(vec4 value) {
    LoamTexel texel;
    texel.r = value.r;
    texel.g = value.g;
    texel.b = value.b;
    texel.a = value.a;
    return texel;
}

vec3 loam_texel_rgb(LoamTexel texel) {
    return vec3(texel.r, texel.g, texel.b);
}

// Linear albedo.
vec3 loam_sample_color(LoamSample s) {
    return vec3(loam_saturate(s.red), loam_saturate(s.green), loam_saturate(s.blue));
}

// Occlusion, roughness and metalness.
vec3 loam_sample_orm(LoamSample s) {
    return vec3(loam_saturate(s.occlusion), loam_saturate(s.roughness), loam_saturate(s.metalness));
}

// The unit normal to light with, in the space of the point's own.
vec3 loam_sample_world_normal(LoamSample s, LoamPoint at) {
    vec3 n = vec3(at.normal_x, at.normal_y, at.normal_z);
    vec3 tangent = vec3(at.tangent_x, at.tangent_y, at.tangent_z);
    vec3 across = cross(n, tangent);
#ifdef LOAM_MESHES
    across *= at.chart.handedness;
#endif
    return normalize(n + tangent * s.slope_x + across * s.slope_y);
}
