// Internal: the test of a condition, as every rule program makes it. No taps.

LOAM_FN LoamTest loam_test_between(LoamUniform above, LoamUniform below, LoamUniform fade) {
    LoamTest test;
    test.has_above = 1;
    test.has_below = 1;
    test.above = above;
    test.below = below;
    test.fade = fade;
    return test;
}

LOAM_FN LoamTest loam_test_above(LoamUniform threshold, LoamUniform fade) {
    LoamTest test = loam_test_between(threshold, threshold, fade);
    test.has_below = 0;
    return test;
}

LOAM_FN LoamTest loam_test_below(LoamUniform threshold, LoamUniform fade) {
    LoamTest test = loam_test_between(threshold, threshold, fade);
    test.has_above = 0;
    return test;
}

// The field itself, from 0 at its lowest to 1 at its highest.
LOAM_FN LoamTest loam_test_range(LoamUniform lowest, LoamUniform highest) {
    LoamTest test = loam_test_between(lowest, highest, 0.0f);
    test.has_above = 0;
    test.has_below = 0;
    return test;
}

// Thresholds move by `shift` as the season goes from 0 to 1.
LOAM_FN LoamTest loam_test_season(LoamTest start, LoamUniform shift, LoamUniform season) {
    LoamTest test = start;
    test.above += shift * season;
    test.below += shift * season;
    return test;
}

LOAM_FN float loam_test_side(float value, float threshold, LoamUniform fade, float blur) {
    if (loam_any(blur > 0.0f)) {
        return loam_rule_above_blurred(value, threshold, loam_splat(fade), blur);
    }
    return loam_rule_above(value, threshold, loam_splat(fade));
}

// How much of a pixel passes. `value` is the field's mean there, and `blur` its deviation.
LOAM_FN float loam_test_passes(LoamTest test, float value, float blur) {
    LoamUniform width = test.below - test.above;
    if (test.has_above + test.has_below == 0) {
        if (width <= 0.0f) {
            return loam_splat(0.0f);
        }
        return loam_saturate((value - test.above) * (1.0f / width));
    }
    float above = loam_splat(1.0f);
    float below = loam_splat(1.0f);
    if (test.has_above != 0) {
        above = loam_test_side(value, loam_splat(test.above), test.fade, blur);
    }
    if (test.has_below != 0) {
        below = loam_test_side(loam_splat(test.below), value, test.fade, blur);
    }
    // One noise moves the value past both thresholds, so what each cuts off adds up.
    if (test.has_above + test.has_below == 2 && width >= test.fade && loam_any(blur > 0.0f)) {
        return loam_saturate(above + below - 1.0f);
    }
    return above * below;
}

// Noise is dear, and matters only where it can carry a value onto a ramp.
LOAM_FN bool loam_test_needs_breakup(LoamTest test, float value, float blur, LoamUniform breakup) {
    float reach = 1.01f * (breakup + test.fade + 3.0f * blur) + 1e-6f * abs(value);
    return test.has_above + test.has_below == 0 ||
           (test.has_above != 0 && loam_any(abs(value - test.above) <= reach)) ||
           (test.has_below != 0 && loam_any(abs(value - test.below) <= reach));
}

// How much passes one of two unrelated tests, or both.
LOAM_FN float loam_test_either(float first, float second) {
    return 1.0f - (1.0f - first) * (1.0f - second);
}
