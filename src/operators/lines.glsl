// Internal: distances to lines, and what tests them. No taps.

LOAM_STRUCT(LoamAway) {
    float x;
    float y;
};

// From the nearest point of a segment to (x, y). Both count from the segment's start.
LOAM_FN LoamAway loam_line_away(float x, float y, float end_x, float end_y) {
    float along = (x * end_x + y * end_y) / max(end_x * end_x + end_y * end_y, 1e-30f);
    LoamAway away;
    away.x = x - loam_saturate(along) * end_x;
    away.y = y - loam_saturate(along) * end_y;
    return away;
}

// A pixel may reach across a line, so the far side is tested too, which keeps a band's mean width
// at any blur. `value` is `metres` from the line, plus any breakup.
LOAM_FN float loam_line_passes(LoamTest test, float value, float metres, float blur) {
    float passes = loam_test_passes(test, value, blur);
    if (test.has_above + test.has_below == 0) {
        return passes;
    }
    passes += loam_test_passes(test, value - 2.0f * metres, blur);
    if (test.has_above == 0) {
        passes -= 1.0f;
    }
    return loam_saturate(passes);
}
