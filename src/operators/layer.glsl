// A layer at a point: projection, tiling, macro variation and adjustments.

// How much of the projection along an axis shows. An axis that faces the point less than 0.7 times
// as squarely as the best one gets none, so ground flatter than 35 degrees pays for one projection.
LOAM_FN float loam_triplanar_weight(LoamPoint at, int axis) {
    float facing = abs(at.normal_y);
    if (axis == 1) {
        facing = abs(at.normal_x);
    }
    if (axis == 2) {
        facing = abs(at.normal_z);
    }
    float best = max(max(abs(at.normal_x), abs(at.normal_y)), max(abs(at.normal_z), 1e-20f));
    float x = loam_saturate((facing / best - 0.7f) * 3.3333337f);
    return x * x;
}

// Takes a projection's slopes into the point's own frame, as the gradient of a height that fills
// space (Mikkelsen, "Surface Gradient-Based Bump Mapping Framework", JCGT 9(3), 2020). That is
// right on both sides of every axis with no special cases.
LOAM_FN LoamSample loam_triplanar_slopes(LoamSample projected, LoamPoint at, int axis) {
    float x = projected.slope_x;
    float y = projected.slope_y;
    float z = loam_splat(0.0f);
    if (axis == 0) {
        z = -projected.slope_y;
        y = loam_splat(0.0f);
    }
    if (axis == 1) {
        z = -projected.slope_x;
        x = loam_splat(0.0f);
    }
    LoamSample s = projected;
    s.slope_x = x * at.tangent_x + y * at.tangent_y + z * at.tangent_z;
    s.slope_y = x * (at.normal_y * at.tangent_z - at.normal_z * at.tangent_y) +
                y * (at.normal_z * at.tangent_x - at.normal_x * at.tangent_z) +
                z * (at.normal_x * at.tangent_y - at.normal_y * at.tangent_x);
    return s;
}

// One projection's slopes as the layer lies: with the material's tilt back unless tiles turn, and
// turned with the layer.
LOAM_FN LoamSample loam_layer_orient(LoamLayer layer, LoamSample tiled) {
    LoamSample s = tiled;
    if (layer.rotate == 0) {
        s.slope_x += layer.tilt_x;
        s.slope_y += layer.tilt_y;
    }
    if (layer.cosine != 1.0f) {
        s = loam_sample_turn(s, loam_splat(layer.cosine), loam_splat(layer.sine));
    }
    return s;
}

LOAM_FN LoamSample loam_layer_adjust(LoamLayer layer, LoamSample raw) {
    LoamSample s = raw;
    if (layer.chroma_cosine != 0.0f || layer.chroma_sine != 0.0f) {
        s = loam_sample_recolor(raw, layer.chroma_cosine, layer.chroma_sine);
    }
    s.red *= layer.tint_red;
    s.green *= layer.tint_green;
    s.blue *= layer.tint_blue;
    s.slope_x = raw.slope_x * layer.normal_strength;
    s.slope_y = raw.slope_y * layer.normal_strength;
    s.roughness = loam_saturate(raw.roughness * layer.roughness_scale + layer.roughness_bias);
    s.occlusion = loam_saturate(raw.occlusion);
    s.metalness = loam_saturate(raw.metalness);
    s.height = loam_saturate(raw.height * layer.height_scale + layer.height_bias);
    s.rank = raw.rank * layer.rank_scale;
    // Without ranks all of the variance is unresolved, which makes `settle` a cross-fade.
    s.variance = max(raw.variance, 1.0f - layer.rank_scale * layer.rank_scale);
    return s;
}

// Internal: the layer from so far away that it is one colour.
LOAM_FN LoamSample loam_layer_mean(LoamLayer layer) {
    LoamSample s = loam_sample_zero();
    s.red = loam_splat(layer.mean_red);
    s.green = loam_splat(layer.mean_green);
    s.blue = loam_splat(layer.mean_blue);
    s.height = loam_splat(layer.mean_height);
    return loam_layer_adjust(layer, s);
}

// Internal: how many axes may show. Ground well under 35 degrees need not ask about the sides.
LOAM_FN int loam_layer_axes(LoamLayer layer, LoamPoint at) {
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR &&
        loam_any(max(abs(at.normal_x), abs(at.normal_z)) > 0.69f * abs(at.normal_y))) {
        return 3;
    }
    return 1;
}

// Internal: how much of the projection along an axis a layer shows.
LOAM_FN float loam_layer_facing(LoamLayer layer, LoamPoint at, int axis) {
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR) {
        return loam_triplanar_weight(at, axis);
    }
    return loam_splat(1.0f);
}

// Internal: one projection's sample with its slopes in the point's own frame.
LOAM_FN LoamSample loam_layer_slopes(LoamLayer layer, LoamSample tiled, LoamPoint at, int axis) {
    LoamSample s = loam_layer_orient(layer, tiled);
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR) {
        s = loam_triplanar_slopes(s, at, axis);
    }
    return s;
}

// Internal: adds one projection, at each scale that shows. The scales' weights have length 1, so one
// sum serves both mixes, and a GPU keeps one sample fewer in its registers.
LOAM_FN LoamMix loam_layer_project(LoamLayer layer, LoamPoint at, int axis, float least,
                                   LoamMix so_far, float facing) {
    LoamPlane plane = loam_plane(layer, at, axis, least);
    float distant = loam_far_weight(layer, plane);
    LoamMix m = so_far;
    for (int index = 0; index < loam_far_count(layer, distant); index++) {
        LoamSample s = loam_tile(layer, plane);
        float weight = 1.0f - distant;
        if (index == 1) {
            weight = distant;
        }
        if (layer.far_amount > 0.0f) {
            float shrink = sqrt((1.0f - distant) * (1.0f - distant) + distant * distant);
            weight /= shrink;
            if (layer.rotate == 0) {
                // The tilt is the same at both scales, and must not be stretched.
                s.slope_x += layer.tilt_x * (shrink - 1.0f);
                s.slope_y += layer.tilt_y * (shrink - 1.0f);
            }
        }
        m = loam_mix_add(m, loam_layer_slopes(layer, s, at, axis), facing * weight);
        plane = loam_plane_enlarge(plane, layer.far_shift, layer.far_scale);
    }
    return m;
}

// Internal: works out anew those sums of a mix's weights that follow from the normal. A GPU then
// need not carry them through the taps.
LOAM_FN LoamMix loam_layer_recount(LoamLayer layer, LoamPoint at, LoamMix planes) {
    float top = loam_layer_facing(layer, at, 0);
    float side = loam_splat(0.0f);
    float front = loam_splat(0.0f);
    if (layer.projection == LOAM_PROJECTION_TRIPLANAR) {
        side = loam_triplanar_weight(at, 1);
        front = loam_triplanar_weight(at, 2);
    }
    LoamMix m = planes;
    m.squares = top * top + side * side + front * front;
    if (layer.far_amount <= 0.0f) {
        m.total = top + side + front;
    }
    return m;
}

// Internal: the macro variation, as a mean over the projections.
LOAM_FN LoamMacro loam_layer_macro(LoamLayer layer, LoamPoint at, float least) {
    LoamMacro noise;
    noise.light = loam_splat(0.0f);
    noise.warmth = loam_splat(0.0f);
    float total = loam_splat(0.0f);
    for (int axis = 0; axis < loam_layer_axes(layer, at); axis++) {
        float facing = loam_layer_facing(layer, at, axis);
        if (loam_any(facing > 0.0f)) {
            LoamMacro here = loam_macro_noise(layer, loam_plane(layer, at, axis, least));
            noise.light += here.light * facing;
            noise.warmth += here.warmth * facing;
            total += facing;
        }
    }
    noise.light /= total;
    noise.warmth /= total;
    return noise;
}

// Samples a layer with a footprint of at least `least` metres; pass 0 for the pixel's own. Costs one
// tiling per projection that shows: 1 if planar, 1 to 3 if triplanar.
LOAM_STAGE LoamSample loam_layer_sample(LoamLayer layer, LoamPoint at, float least) {
    LoamMix planes = loam_mix_begin();
    for (int axis = 0; axis < loam_layer_axes(layer, at); axis++) {
        float facing = loam_layer_facing(layer, at, axis);
        if (loam_any(facing > 0.0f)) {
            planes = loam_layer_project(layer, at, axis, least, planes, facing);
        }
    }
    planes = loam_layer_recount(layer, at, planes);
    LoamSample s = planes.sum;
    if (loam_any(abs(planes.total - 1.0f) + abs(planes.squares - 1.0f) > 0.0f)) {
        s = loam_mix_crisp(layer, planes);
    }
    if (layer.macro_tint > 0.0f || layer.macro_roughness > 0.0f) {
        s = loam_macro_apply(layer, s, loam_layer_macro(layer, at, least));
    }
    s = loam_layer_adjust(layer, s);
#ifdef LOAM_MESHES
    if (layer.projection != LOAM_PROJECTION_PLANAR) {
        s = loam_chart_slopes(layer, s, at.chart);
    }
#endif
    return s;
}
