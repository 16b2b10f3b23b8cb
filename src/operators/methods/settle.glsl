// Each layer settles into the low spots of the firmer ones, and covers just what was painted.
//
// A material's heights are replaced by their ranks, spread as a standard normal variable, so the
// threshold that leaves a part p of it showing is a quantile, whatever its histogram was. Mips keep
// the mean and the variance of the ranks in each texel, and a pixel's share is the chance that a
// rank inside it passes. So edges anti-alias, and from afar the share is the weight. Fournier and
// Sauvage's Mix-Max (2024) also filters a contest of heights by mean and variance; its weights are
// not coverage.
// One layer sample per painted layer, and none for those under a layer that takes all.

// How wide an edge is, as a deviation of ranks, squared. 1.447 makes the step as steep at the
// median as a linear ramp over twice `softness` of the texels.
LOAM_FN float loam_settle_edge(float softness) {
    return max(softness * softness * 2.094f, 1e-8f);
}

// The part of a pixel that a layer keeps, if it is to keep the part p on average.
LOAM_FN float loam_settle_keep(float rank, float variance, float p, float softness) {
    float edge = loam_settle_edge(softness);
    float threshold = loam_normal_quantile(p) * sqrt(1.0f + edge);
    float keep = loam_normal_cdf((rank + threshold) / sqrt(variance + edge));
    // The very highest tops would otherwise pop in as p leaves 0, and the deepest cracks at 1.
    return clamp(keep, loam_saturate(p * 256.0f - 255.0f), loam_saturate(p * 256.0f));
}

// What shows of a partly covered pixel is its tops, which differ from its mean. For normal ranks the
// shift is an inverse Mills ratio, which is close to 1.6 (1 - keep).
LOAM_FN LoamSample loam_settle_tops(LoamLayer layer, LoamSample whole, float keep) {
    float edge = loam_settle_edge(loam_splat(layer.softness));
    float shift = 1.6f * (1.0f - keep) * whole.variance / sqrt(whole.variance + edge);
    LoamSample s = whole;
    s.red += layer.lean_red * shift;
    s.green += layer.lean_green * shift;
    s.blue += layer.lean_blue * shift;
    s.roughness += layer.lean_roughness * shift;
    s.occlusion += layer.lean_occlusion * shift;
    s.metalness += layer.lean_metalness * shift;
    s.height += layer.lean_height * shift;
    return s;
}

// A slot's weight over the sum of its own and the later ones', which is `rest`.
LOAM_FN float loam_settle_part(float weight, float rest, float total) {
    float p = loam_select(rest - weight > total * 4e-6f, weight / max(rest, 1e-30f), 1.0f);
    return loam_select(weight > 0.0f, p, loam_select(total > 0.0f, 0.0f, 1.0f));
}

// A pixel part of the way through its slots.
LOAM_STRUCT(LoamSettling) {
    LoamSample sum;
    float total; // of all the weights
    float rest;  // of those still to come
    float left;  // the part of the pixel that no layer has kept yet

    float patchy; // `patches` and `thickness` of the layers to come, times their weights
    float thick;
    float reach; // how much their heights count
    float shade; // what lips leave of their occlusion
    float lift;  // metres that the surface stands over the ground; 0 on average

    // The latest layers that have the same ranks: their number, and of what was left for them, the
    // part that they were to keep and the part that they kept.
    int twin;
    float twin_part;
    float twin_keep;

    // For a colour map and puddles.
    float gain_red;
    float gain_green;
    float gain_blue;
    float water;  // the part of the layers to come that lies under it
    float soaked; // how damp even high ground is
    float wet;    // the part of the pixel under water
    float under;  // the same with a wide edge, for the depth and the damp rim
};

LOAM_FN LoamSettling loam_settle_begin(LoamHandle pixel) {
    float zero = loam_splat(0.0f);
    float one = loam_splat(1.0f);
    LoamSettling state;
    state.sum = loam_sample_zero();
    state.total = zero;
    state.patchy = zero;
    state.thick = zero;
    for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        LoamLayer layer = loam_slot_layer(pixel, slot);
        float weight = loam_slot_weight(pixel, slot, 0);
        state.total += weight;
        state.patchy += weight * layer.patches;
        state.thick += weight * layer.thickness;
    }
    state.rest = state.total;
    state.left = one;
    state.reach = one;
    state.shade = one;
    state.lift = zero;
    state.twin = 0;
    state.twin_part = zero;
    state.twin_keep = zero;
    state.gain_red = one;
    state.gain_green = one;
    state.gain_blue = one;
    state.water = zero;
    state.soaked = zero;
    state.wet = zero;
    state.under = zero;
    return state;
}

// Internal: an edge is as patchy as the less patchy of its sides.
LOAM_FN float loam_settle_patches(LoamLayer layer, float patchy, float rest) {
    return clamp(patchy / max(rest, 1e-6f), 0.0f, layer.patches);
}

// Internal: the part that a layer is to keep around this point, if it is to keep p on average.
LOAM_FN float loam_settle_patch(LoamLayer layer, LoamPoint at, float p, float strength,
                                float least) {
    float asked = p * (1.0f - p) * strength;
    if (layer.patches > 0.0f && loam_any(asked > 0.0f)) {
        float part = loam_patch_part(p, loam_layer_patches(layer, at, least), strength);
        return loam_select(asked > 0.0f, part, p);
    }
    return p;
}

// Internal: the colour map's work on a sample.
LOAM_FN LoamSample loam_settle_gain(LoamSettling state, LoamSample plain, float amount) {
    LoamSample s = plain;
    s.red *= 1.0f + (state.gain_red - 1.0f) * amount;
    s.green *= 1.0f + (state.gain_green - 1.0f) * amount;
    s.blue *= 1.0f + (state.gain_blue - 1.0f) * amount;
    return s;
}

// Internal: adds a layer's height. What settles into it lies level with its edge, or on the relief
// that it buries where that is higher. So it starts flat, and gains its own relief as the layer's
// part p nears 0. The layer sinks by as much as the filling raises it, which keeps the mean.
// `level` is the rank at the edge.
LOAM_FN LoamSettling loam_settle_fill(LoamSettling so_far, LoamLayer layer, LoamSample whole,
                                      float p, float level, float keep, bool contested) {
    float mean = loam_layer_mean(layer).height;
    float height = keep * whole.height;
    float open = loam_splat(1.0f);
    if (contested && layer.reads_relief == 2 && layer.has_height > 0.0f) {
        float edge = loam_settle_edge(loam_splat(layer.softness));
        float spread = 1.6f * whole.variance / sqrt(whole.variance + edge);
        float depth = max(level - whole.rank + keep * spread, 0.0f);
        float low = whole.height - layer.lean_height * keep * spread;
        float filled = min(low + layer.lean_height * depth,
                           max(low, mean + layer.lean_height * level));
        float sunk = layer.lean_height * (1.0f - p) * (level + 1.6f * p);
        open = (1.0f - p) * (1.0f - p);
        open *= open;
        // The last few tops come down to meet it, or they would stand on walls.
        float top = whole.height + layer.lean_height * (1.0f - keep) * spread - sunk;
        top += (mean - top) * open * loam_saturate(1.0f - 1.5f * (whole.rank - level) - spread);
        height = keep * top + (1.0f - keep) * (1.0f - open) * (filled - sunk);
    }
    LoamSettling state = so_far;
    float passed = (1.0f - keep) * open;
    state.sum.height += state.reach * height;
    state.lift += state.reach * layer.relief * (height - mean * (1.0f - passed));
    state.reach *= passed;
    return state;
}

// Internal: the lip where a layer meets later ones of another thickness. It is the shape of the
// edge blurred, from three rank reads around the point. Those stop once a pixel is far wider.
LOAM_FN LoamSettling loam_settle_lip(LoamSettling so_far, LoamLayer layer, LoamPoint at,
                                     LoamSample shown, float p, float keep) {
    float rise = so_far.thick / max(so_far.rest, 1e-6f) - layer.thickness;
    rise = loam_select(p * (1.0f - p) > 0.0f, clamp(rise, -layer.lip, layer.lip), 0.0f);
    float close = loam_saturate(1.5f - 0.5f * loam_point_footprint(at) / layer.lip);
    float blurred = keep;
    LoamSettling state = so_far;
    if (loam_any(abs(rise) * close * state.left > 1e-6f)) {
        LoamLayer ranks = layer;
        ranks.reads_surface = 0;
        if (ranks.reads_relief == 2) {
            ranks.reads_relief = 1;
        }
        float asked = loam_select(abs(rise) * close * state.left > 1e-6f, close, 0.0f);
        float tilt = asked * state.left * loam_select(rise > 0.0f, 1.0f - keep, keep) * rise *
                     (2.6666667f / (layer.lip * layer.lip));
        LoamUniform x = 0.5f * layer.lip;
        LoamUniform y = 0.0f;
        for (int corner = 0; corner < 3; corner++) {
            LoamSample s = loam_layer_beside(ranks, at, loam_splat(x), loam_splat(y),
                                             loam_splat(0.6f * layer.lip));
            float kept = loam_settle_keep(s.rank, s.variance, p, loam_splat(0.2f));
            blurred += (kept - keep) * asked * 0.33333334f;
            state.sum.slope_x += tilt * kept * x;
            state.sum.slope_y += tilt * kept * y;
            LoamUniform turned = -0.5f * x - 0.8660254f * y;
            y = 0.8660254f * x - 0.5f * y;
            x = turned;
        }
    }
    float lift = state.left * rise * (p - 0.5f * (keep + blurred));
    state.lift += lift;
    state.sum.height += lift / max(loam_splat(layer.relief), 3.0f * layer.lip);
    float shade = rise * (0.9f / layer.lip);
    state.sum.occlusion -=
        state.left * keep * shown.occlusion * max(shade, 0.0f) * (1.0f - blurred);
    state.shade *= 1.0f + min(shade, 0.0f) * blurred;
    return state;
}

// Internal: a twin's ranks are those that the layers before it have already taken the tops of, so
// it keeps the band down to the threshold for all of them together.
LOAM_FN float loam_settle_twin(LoamSettling state, LoamLayer layer, LoamSample whole, float p) {
    float part = state.twin_part + (1.0f - state.twin_part) * p;
    float keep = loam_settle_keep(whole.rank, whole.variance, part, loam_splat(layer.softness));
    keep = loam_saturate((keep - state.twin_keep) / max(1.0f - state.twin_keep, 1e-6f));
    return loam_select(p * (1.0f - p) > 0.0f, keep, p);
}

// Internal: water is softer than any layer. It drowns the last ones first, and each from its cracks
// up. This counts the wet part of what a layer keeps, and adds the height of the rest.
LOAM_FN LoamSettling loam_settle_drown(LoamSettling so_far, LoamLayer layer, LoamSample whole,
                                       float p, float level, float keep, bool contested) {
    LoamSettling state = so_far;
    bool rains = loam_any(state.water > 0.0f);
    float dry = keep;
    float dry_part = p;
    float dry_level = level;
    if (rains) {
        float above = 1.0f - state.water;
        float softness = loam_splat(layer.softness);
        float sunken = 1.0f - loam_settle_keep(whole.rank, whole.variance, above, loam_splat(0.5f));
        dry = min(keep, loam_settle_keep(whole.rank, whole.variance, above, softness));
        dry_part = min(p, above);
        dry_level = -loam_normal_quantile(dry_part);
        state.wet += state.left * (keep - dry);
        state.under += state.left * keep * sunken;
        state.water = min(state.water / max(1.0f - p, 1e-6f), 1.0f);
    }
    return loam_settle_fill(state, layer, whole, dry_part, dry_level, dry, contested || rains);
}

// Internal: a layer's sample. The spread of its ranks is read only if something contests them.
LOAM_FN LoamSample loam_settle_sample(LoamPoint at, LoamSettling state, LoamLayer given,
                                      bool contested) {
    LoamLayer layer = given;
    if (!contested && !loam_any(state.water > 0.0f) && layer.reads_relief == 1) {
        layer.reads_relief = 0;
    }
    return loam_layer_sample(layer, at, loam_splat(0.0f));
}

// Internal: lays a layer's sample so that it keeps the part p of what is left, on average.
LOAM_FN LoamSettling loam_settle_lay(LoamHandle pixel, LoamPoint at, LoamSettling so_far, int slot,
                                     LoamLayer layer, LoamSample whole, float p, bool contested) {
    LoamSettling state = so_far;
    LoamSample s = whole;
    float keep = p;
    float level = loam_splat(0.0f);
    if (layer.twin != 0 && layer.twin != state.twin) {
        state.twin = layer.twin;
        state.twin_part = loam_splat(0.0f);
        state.twin_keep = loam_splat(0.0f);
    }
    if (contested) {
        level = -loam_normal_quantile(p); // here it is free: `keep` needs it too
        keep = loam_settle_keep(whole.rank, whole.variance, p, loam_splat(layer.softness));
        if (layer.twin != 0) {
            keep = loam_settle_twin(state, layer, whole, p);
        }
        s = loam_settle_tops(layer, whole, keep);
    }
    if (layer.twin != 0) {
        state.twin_part += (1.0f - state.twin_part) * p;
        state.twin_keep += (1.0f - state.twin_keep) * keep;
    }
    if (layer.mapped > 0.0f) {
        s = loam_settle_gain(state, s, loam_splat(1.0f));
    }
    s.occlusion *= state.shade;
    state.sum = loam_sample_add(state.sum, s, state.left * keep);
    state.sum.height = so_far.sum.height;
    state = loam_settle_drown(state, layer, whole, p, level, keep, contested);
    if (contested && layer.lip > 0.0f) {
        state = loam_settle_lip(state, layer, at, s, p, keep);
    }
    loam_slot_share(pixel, slot, state.left * keep);
    state.left *= 1.0f - keep;
    return state;
}

// Internal: a slot's weight, but that the first takes a pixel where nothing is painted.
LOAM_FN float loam_settle_present(LoamHandle pixel, LoamSettling state, int slot) {
    float weight = loam_slot_weight(pixel, slot, 0);
    if (slot == 0) {
        return loam_select(state.total > 0.0f, weight, 1.0f);
    }
    return weight;
}

// Internal: whether the next slot is painted, and has anything left for it.
LOAM_FN bool loam_settle_shows(LoamHandle pixel, LoamSettling state, int slot) {
    return loam_any(min(loam_settle_present(pixel, state, slot), state.left) > 0.0f);
}

// Internal: lays the next slot, whose layer this is.
LOAM_FN LoamSettling loam_settle_next(LoamHandle pixel, LoamPoint at, LoamSettling so_far,
                                      int slot, LoamLayer layer, bool eager) {
    LoamSettling state = so_far;
    float weight = loam_slot_weight(pixel, slot, 0);
    float present = loam_settle_present(pixel, so_far, slot);
    state.rest -= weight;
    state.patchy -= weight * layer.patches;
    state.thick -= weight * layer.thickness;
    float p = loam_select(present > 0.0f, 1.0f, 0.0f);
    bool contested = false;
    if (slot + 1 < loam_slot_count(pixel)) {
        p = loam_settle_part(present, so_far.rest, state.total);
        if (layer.patches > 0.0f) {
            float strength = loam_settle_patches(layer, state.patchy, state.rest);
            p = loam_settle_patch(layer, at, p, strength, loam_splat(0.0f));
        }
        contested = loam_any(p * (1.0f - p) > 0.0f);
    }
    if (eager || layer.patches <= 0.0f || loam_any(p > 0.0f)) {
        LoamSample whole = loam_settle_sample(at, state, layer, contested);
        state = loam_settle_lay(pixel, at, state, slot, layer, whole, p, contested);
    }
    return state;
}

// Lays the next slot. Called with a literal, it lets a compiler fold that layer's constants. An
// `eager` slot is sampled whether it shows or not, so that its reads need not wait for the weights.
LOAM_FN LoamSettling loam_settle_slot(LoamHandle pixel, LoamPoint at, LoamSettling so_far,
                                      int slot, bool eager) {
    LoamSettling state = so_far;
    if (eager || loam_settle_shows(pixel, so_far, slot)) {
        state = loam_settle_next(pixel, at, so_far, slot, loam_slot_layer(pixel, slot), eager);
    } else {
        state.rest -= loam_slot_weight(pixel, slot, 0);
    }
    return state;
}

LOAM_FN LoamSample loam_blend_settle(LoamHandle pixel, LoamPoint at) {
    LoamSettling state = loam_settle_begin(pixel);
    for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        state = loam_settle_slot(pixel, at, state, slot, false);
    }
    return state.sum;
}

// `settle` with Laplacian bands on top: each band is blended with the shares of its own mip. That
// joins materials of like brightness more gently, and blurs the edges of contrasting ones.
// 1 + 2 bands layer samples per painted layer where there are several.
LOAM_FN LoamSample loam_blend_settle_bands(LoamBlend blend, LoamHandle pixel, LoamPoint at) {
    LoamSample sum = loam_blend_settle(pixel, at);
    LoamSettling begun = loam_settle_begin(pixel);
    float total = begun.total;
    float height = sum.height;
    float finer = loam_splat(0.0f);
    for (int band = 1; band <= blend.bands; band++) {
        float coarser = loam_next_band(blend, finer);
        float rest = total;
        float patchy = begun.patchy;
        float fine_left = loam_splat(1.0f);
        float left = loam_splat(1.0f);
        for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
            float weight = loam_slot_weight(pixel, slot, 0);
            float p = loam_settle_part(weight, rest, total);
            rest -= weight;
            if (loam_any(weight * (total - weight) > 0.0f)) {
                LoamLayer layer = loam_slot_layer(pixel, slot);
                patchy -= weight * layer.patches;
                float strength = loam_settle_patches(layer, patchy, rest);
                p = loam_settle_patch(layer, at, p, strength, loam_splat(0.0f));
                float softness = loam_splat(layer.softness);
                LoamSample fine = loam_layer_sample(layer, at, finer);
                LoamSample s = loam_layer_sample(layer, at, coarser);
                float fine_keep = loam_settle_keep(fine.rank, fine.variance, p, softness);
                float keep = loam_settle_keep(s.rank, s.variance, p, softness);
                float change = left * keep - fine_left * fine_keep;
                sum = loam_sample_add(sum, s, loam_select(weight < total, change, 0.0f));
                fine_left *= 1.0f - fine_keep;
                left *= 1.0f - keep;
            }
        }
        finer = coarser;
    }
    sum = loam_clamp_bands(blend, sum);
    sum.height = height;
    return sum;
}
