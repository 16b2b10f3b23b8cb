// Internal: what lies over a blend: a colour map and puddles. Both ride on `settle`'s own pass, so
// under it they take no taps of the materials but the last layer's spread.

// What the rule program gives besides the weights.
LOAM_STRUCT(LoamOverlay) {
    float red; // of the colour map, sRGB
    float green;
    float blue;
    float water; // the part of the ground that is to be under it
};

// The mean colour of the layers that a colour map tints, part of the way through the slots.
LOAM_STRUCT(LoamExpected) {
    float red;
    float green;
    float blue;
    float tinted; // their share
    float rest;
    float patchy;
    float left;
};

LOAM_FN LoamExpected loam_expected_begin(LoamSettling state) {
    LoamExpected mean;
    mean.red = loam_splat(0.0f);
    mean.green = loam_splat(0.0f);
    mean.blue = loam_splat(0.0f);
    mean.tinted = loam_splat(0.0f);
    mean.rest = state.total;
    mean.patchy = state.patchy;
    mean.left = loam_splat(1.0f);
    return mean;
}

// `settle` as the colour map's own pixels see it. Patches larger than those are its to tint, and
// finer ones keep their contrast.
LOAM_FN LoamExpected loam_expected_slot(LoamBlend blend, LoamHandle pixel, LoamPoint at,
                                        LoamSettling state, LoamExpected so_far, int slot) {
    LoamExpected mean = so_far;
    float weight = loam_slot_weight(pixel, slot, 0);
    mean.rest -= weight;
    float part = loam_settle_part(weight, so_far.rest, state.total);
    if (loam_any(min(part, mean.left) > 0.0f)) {
        LoamLayer layer = loam_slot_layer(pixel, slot);
        mean.patchy -= weight * layer.patches;
        float strength = loam_settle_patches(layer, mean.patchy, mean.rest);
        part = loam_settle_patch(layer, at, part, strength, loam_splat(blend.map_texel));
        float tops = 1.6f * (1.0f - part);
        LoamSample s = loam_layer_mean(layer);
        float share = mean.left * part * layer.mapped;
        mean.red += share * (s.red + layer.lean_red * tops);
        mean.green += share * (s.green + layer.lean_green * tops);
        mean.blue += share * (s.blue + layer.lean_blue * tops);
        mean.tinted += share;
        mean.left *= 1.0f - part;
    }
    return mean;
}

LOAM_FN float loam_overlay_gain(LoamBlend blend, float srgb, float mean, float tinted) {
    float light = loam_select(srgb < 0.04045f, srgb * 0.07739938f,
                              exp2(2.4f * log2(srgb * 0.9478673f + 0.0521327f)));
    float gain = clamp(light * tinted / max(mean, 1e-12f), 0.125f, 8.0f);
    return 1.0f + (gain - 1.0f) * blend.map_amount;
}

// Has the layers multiplied by the colour map over their mean, so that it is met from afar and all
// their detail survives.
LOAM_FN LoamSettling loam_overlay_tint(LoamBlend blend, LoamSettling begun, LoamExpected mean,
                                      LoamOverlay overlay) {
    LoamSettling state = begun;
    state.gain_red = loam_overlay_gain(blend, overlay.red, mean.red, mean.tinted);
    state.gain_green = loam_overlay_gain(blend, overlay.green, mean.green, mean.tinted);
    state.gain_blue = loam_overlay_gain(blend, overlay.blue, mean.blue, mean.tinted);
    return state;
}

// Gathers the water into puddles with slow noise, which lies in the plane of the world's first slot.
LOAM_FN LoamSettling loam_overlay_rain(LoamBlend blend, LoamLayer first, LoamPoint at,
                                      LoamSettling begun, float water) {
    LoamSettling state = begun;
    state.water = water;
    if (blend.puddle_octaves > 0 && loam_any(water * (1.0f - water) > 0.0f)) {
        LoamLayer layer = first;
        layer.patch_shift = blend.puddle_shift;
        layer.patch_scale = blend.puddle_scale;
        layer.patch_octaves = blend.puddle_octaves;
        layer.patch_seed = -1;
        LoamPatches noise = loam_layer_patches(layer, at, loam_splat(0.0f));
        state.water = loam_patch_part(water, noise, loam_splat(0.9f));
    }
    state.soaked = loam_saturate(state.water + 2.0f * water);
    return state;
}

// Water is flat, smooth, and darker and muddier with depth. Damp ground around it is darker and glossier.
LOAM_FN LoamSettling loam_overlay_flood(LoamSettling settled) {
    LoamSettling state = settled;
    if (loam_any(state.soaked > 0.0f)) {
        float onset = loam_saturate(state.soaked * 16.0f);
        float damp = onset * loam_saturate(3.0f * state.under + 0.45f * state.soaked);
        float deep = loam_saturate(2.0f * state.under - 1.0f);
        float dark = (1.0f - 0.42f * damp) * (1.0f - state.wet * (0.3f + 0.4f * deep));
        float murk = state.wet * (0.2f + 0.5f * deep);
        float dry = 1.0f - state.wet;
        state.sum.red = state.sum.red * dark * (1.0f - murk) + 0.034f * murk;
        state.sum.green = state.sum.green * dark * (1.0f - murk) + 0.03f * murk;
        state.sum.blue = state.sum.blue * dark * (1.0f - murk) + 0.022f * murk;
        state.sum.slope_x *= dry;
        state.sum.slope_y *= dry;
        state.sum.roughness = state.sum.roughness * (1.0f - 0.35f * damp) * dry + 0.04f * state.wet;
        state.sum.occlusion = state.sum.occlusion * dry + state.wet;
        state.sum.metalness *= dry;
        state.sum.height += 0.5f * state.reach * onset;
    }
    return state;
}

// Puts another method's result in the place of `settle`'s, which has found the puddles. The weights
// stand in for the shares.
LOAM_FN LoamSettling loam_overlay_replace(LoamHandle pixel, LoamSettling settled, LoamSample s) {
    float height = loam_splat(0.0f);
    float relief = loam_splat(0.0f);
    float mapped = loam_splat(0.0f);
    for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
        LoamLayer layer = loam_slot_layer(pixel, slot);
        float weight = loam_weight(pixel, slot, 0, settled.total);
        height += weight * loam_layer_mean(layer).height;
        relief += weight * layer.relief;
        mapped += weight * layer.mapped;
    }
    LoamSettling state = settled;
    state.sum = loam_settle_gain(settled, s, mapped);
    state.lift = (s.height - height) * relief;
    state.reach = loam_splat(0.0f);
    return state;
}

LOAM_FN LoamSettling loam_overlay_begin(LoamBlend blend, LoamHandle pixel, LoamPoint at,
                                       LoamLayer first, LoamOverlay overlay) {
    LoamSettling state = loam_overlay_rain(blend, first, at, loam_settle_begin(pixel), overlay.water);
    if (blend.map_amount > 0.0f) {
        LoamExpected mean = loam_expected_begin(state);
        for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
            mean = loam_expected_slot(blend, pixel, at, state, mean, slot);
        }
        state = loam_overlay_tint(blend, state, mean, overlay);
    }
    return state;
}

// Whether the method is plain `settle`, and not one that needs loam_overlay_replace.
LOAM_FN bool loam_overlay_settles(LoamBlend blend) {
    return blend.method == LOAM_METHOD_SETTLE && blend.bands == 0;
}

// All of `settle`'s pass. Under another method it is made only where there is water.
LOAM_FN LoamSettling loam_overlay_settle(LoamBlend blend, LoamHandle pixel, LoamPoint at,
                                        LoamLayer first, LoamOverlay overlay) {
    LoamSettling state = loam_overlay_begin(blend, pixel, at, first, overlay);
    if (loam_overlay_settles(blend) || loam_any(state.water > 0.0f)) {
        for (int slot = 0; slot < loam_slot_count(pixel); slot++) {
            state = loam_settle_slot(pixel, at, state, slot, false);
        }
    }
    if (!loam_overlay_settles(blend)) {
        loam_scale_shares(pixel, loam_splat(0.0f));
    }
    return state;
}
