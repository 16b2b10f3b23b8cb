// A point seen in a layer's texture space.
LOAM_STRUCT(LoamPlane) {
    LoamTap tap;
    uint whole_u; // whole textures to add to the tap's position; they wrap harmlessly
    uint whole_v;
    uint seed;
};

// Turns a tap's position and gradients so that the texture appears turned anticlockwise.
LOAM_FN LoamTap loam_tap_turn(LoamLayer layer, LoamTap tap, float cosine, float sine) {
    float u_from_v = sine / layer.aspect;
    float v_from_u = sine * layer.aspect;
    LoamTap t = tap;
    t.u = cosine * tap.u - u_from_v * tap.v;
    t.v = v_from_u * tap.u + cosine * tap.v;
    t.right_u = cosine * tap.right_u - u_from_v * tap.right_v;
    t.right_v = v_from_u * tap.right_u + cosine * tap.right_v;
    t.down_u = cosine * tap.down_u - u_from_v * tap.down_v;
    t.down_v = v_from_u * tap.down_u + cosine * tap.down_v;
    return t;
}

// The same place with its footprint `factor` times as wide. `levels` is log2(factor).
LOAM_FN LoamTap loam_tap_widen(LoamTap tap, float factor, float levels) {
    LoamTap t = tap;
    t.right_u *= factor;
    t.right_v *= factor;
    t.down_u *= factor;
    t.down_v *= factor;
    t.lod += levels;
    return t;
}

// Internal: moves a coordinate to the centre of its texel, but for a ramp one pixel wide at the
// texel's edge. A linear filter then gives square texels, anti-aliased. It does nothing once a
// texel is smaller than a pixel.
LOAM_FN float loam_texel_snap(float u, float right, float down, LoamUniform texels) {
    float pixel = clamp(sqrt(right * right + down * down) * texels, 1e-4f, 1.0f);
    float edge = floor(u * texels + 0.5f);
    return (edge + clamp((u * texels - edge) / pixel, -0.5f, 0.5f)) / texels;
}

// Projects a point along one axis: 0 is Y, 1 is X and 2 is Z. Textures on the sides stand upright.
// The footprint is widened to at least `least` metres.
LOAM_FN LoamPlane loam_plane(LoamLayer layer, LoamPoint at, int axis, float least) {
    LoamOrigin origin = layer.top;
    LoamTap t;
    t.u = at.x;
    t.v = at.z;
    t.right_u = at.right_x;
    t.right_v = at.right_z;
    t.down_u = at.down_x;
    t.down_v = at.down_z;
    if (axis != 0) {
        origin = layer.front;
        t.v = -at.y;
        t.right_v = -at.right_y;
        t.down_v = -at.down_y;
    }
    if (axis == 1) {
        origin = layer.side;
        t.u = -at.z;
        t.right_u = -at.right_z;
        t.down_u = -at.down_z;
    }
#ifdef LOAM_MESHES
    if (layer.projection >= LOAM_PROJECTION_UV) {
        // A mesh's own maps fill the square, whatever their shape.
        LoamUniform squeeze = 1.0f;
        if (layer.projection == LOAM_PROJECTION_OWN) {
            squeeze /= layer.aspect;
        }
        t.u = at.chart.u;
        t.v = at.chart.v * squeeze;
        t.right_u = at.chart.right_u;
        t.right_v = at.chart.right_v * squeeze;
        t.down_u = at.chart.down_u;
        t.down_v = at.chart.down_v * squeeze;
    }
#endif
    float right = t.right_u * t.right_u + t.right_v * t.right_v;
    float down = t.down_u * t.down_u + t.down_v * t.down_v;
    LoamUniform density = layer.scale * layer.texels;
    t.lod = 0.5f * log2(max(max(right, down), max(least * least, 1e-20f)) * (density * density));

    float right_scale = layer.scale * sqrt(max(least * least / max(right, 1e-20f), 1.0f));
    float down_scale = layer.scale * sqrt(max(least * least / max(down, 1e-20f), 1.0f));
    t.u *= layer.scale;
    t.v *= layer.scale * layer.aspect;
    t.right_u *= right_scale;
    t.right_v *= right_scale * layer.aspect;
    t.down_u *= down_scale;
    t.down_v *= down_scale * layer.aspect;
    if (layer.cosine != 1.0f) {
        t = loam_tap_turn(layer, t, loam_splat(layer.cosine), loam_splat(layer.sine));
    }

    LoamPlane plane;
    plane.tap = t;
    plane.tap.u = loam_bounded(t.u + origin.u);
    plane.tap.v = loam_bounded(t.v + origin.v);
    plane.whole_u = loam_splat_uint(origin.whole_u);
    plane.whole_v = loam_splat_uint(origin.whole_v);
    plane.seed = loam_splat_uint(layer.seed) * 0x9e3779b9u + loam_splat_uint(axis) * 0x632be5abu;
    // Near a diagonal two projections see the same texels, and their ranks must be unrelated.
    if (axis == 1) {
        plane.tap.u += 0.375f;
        plane.tap.v += 0.625f;
    }
    if (axis == 2) {
        plane.tap.u += 0.6875f;
        plane.tap.v += 0.3125f;
    }
    if (layer.nearest != 0) {
        plane.tap.u = loam_texel_snap(plane.tap.u, t.right_u, t.down_u, layer.texels);
        plane.tap.v = loam_texel_snap(plane.tap.v, t.right_v, t.down_v, layer.texels / layer.aspect);
    }
    return plane;
}

// The same point in a texture that is 2^shift times as large. `scale` is 2^-shift.
LOAM_FN LoamPlane loam_plane_enlarge(LoamPlane plane, int shift, LoamUniform scale) {
    uint bits = loam_splat_uint(shift);
    LoamPlane p;
    p.tap = loam_tap_widen(plane.tap, loam_splat(scale), -loam_float(bits));
    p.whole_u = plane.whole_u >> bits;
    p.whole_v = plane.whole_v >> bits;
    p.tap.u = (plane.tap.u + loam_float(plane.whole_u - (p.whole_u << bits))) * scale;
    p.tap.v = (plane.tap.v + loam_float(plane.whole_v - (p.whole_v << bits))) * scale;
    p.seed = plane.seed + bits * 0x85ebca6bu;
    return p;
}
