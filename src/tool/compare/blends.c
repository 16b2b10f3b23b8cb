/* Measures of a blend method: what it covers, and what a transition does to the detail. */
#include "compare/compare.h"

#include <math.h>

enum {
    CELL = 8 /* pixels across the squares in which contrast is compared */
};

/* Each layer's mean share over whole repeats, midway between texels, where filtering does most
 * harm. */
static void measure_coverage(compare_stage *stage, double level, double *coverage) {
    const compare_entry *entry = stage->entry;
    bool repeats = entry->layers[0].tiling == LOAM_TILING_REPEAT;
    loam_view view = compare_view(entry, repeats ? 1 : COMPARE_REPEATS, level);
    /* Where patches only sample the view, many small ones have less noise. */
    bool sampled = view.columns > entry->size;
    int side = sampled ? 8 : 64, size = sampled ? entry->size / 2 : entry->size;
    view.x = view.y = 0.5 * exp2(level);
    double pixels = 0;
    loam_rect patch;
    for (int k = 0; compare_patch(&view, size, side, k, &patch); k++) {
        if (!compare_bake(stage, &view, patch, false, true))
            return;
        int area = patch.width * patch.height;
        for (int i = 0; i < entry->count; i++) {
            uint32_t sum = 0;
            for (int at = 0; at < area; at++)
                sum += stage->shares[i * area + at];
            coverage[i] += sum / 65535.0;
        }
        pixels += area;
    }
    for (int i = 0; i < entry->count; i++)
        coverage[i] /= pixels;
}

void compare_coverage(compare_entry *entry) {
    double near_error = 0, far_error = 0, drift = 0;
    double last = log2(LOAM_MAX(entry->period[0], entry->period[1]));
    for (int mix = 0; mix < COMPARE_MIXES; mix++) {
        double weights[COMPARE_MAX_MATERIALS], close[COMPARE_MAX_MATERIALS] = {0};
        compare_mix(entry->count, mix, weights);
        compare_stage stage = compare_stage_even(entry, weights);
        measure_coverage(&stage, 0, close);
        for (int i = 0; i < entry->count; i++)
            near_error = fmax(near_error, fabs(close[i] - weights[i]));
        for (int halves = 1; halves <= 2 * last; halves++) {
            double distant[COMPARE_MAX_MATERIALS] = {0};
            measure_coverage(&stage, halves / 2.0, distant);
            for (int i = 0; i < entry->count; i++) {
                far_error = fmax(far_error, fabs(distant[i] - weights[i]));
                drift = fmax(drift, fabs(distant[i] - close[i]));
            }
        }
        compare_stage_destroy(&stage);
    }
    entry->figures[FIGURE_COVERAGE_ERROR] = near_error;
    entry->figures[FIGURE_FAR_COVERAGE_ERROR] = far_error;
    entry->figures[FIGURE_COVERAGE_DRIFT] = drift;
}

typedef struct tally {
    double ghosting, pixels;
    double kept, expected; /* fine contrast */
} tally;

/* `details` has a plane for each layer alone and then one for the blend. A cell counts for no more
 * than the contrast of what shows in it, or the new edges between materials would hide any loss. */
static void tally_patch(const compare_stage *blend, loam_rect patch, const float *details,
                        tally *sum) {
    int count = blend->entry->count, plane = COMPARE_PATCH * COMPARE_PATCH;
    int stride = patch.width + 2 * COMPARE_BLUR, area = stride * (patch.height + 2 * COMPARE_BLUR);
    for (int top = 0; top + CELL <= patch.height; top += CELL)
        for (int left = 0; left + CELL <= patch.width; left += CELL) {
            double kept = 0, expected = 0;
            for (int k = 0; k < CELL * CELL; k++) {
                int x = left + k % CELL, y = top + k / CELL, at = y * patch.width + x;
                kept += details[count * plane + at];
                for (int i = 0; i < count; i++) {
                    double share =
                        blend->shares[i * area + (y + COMPARE_BLUR) * stride + x + COMPARE_BLUR] /
                        65535.0;
                    expected += share * details[i * plane + at];
                    sum->ghosting += share * (1 - share);
                }
            }
            sum->kept += fmin(kept, expected);
            sum->expected += expected;
            sum->pixels += CELL * CELL;
        }
}

void compare_transitions(compare_entry *entry) {
    int count = entry->count, plane = COMPARE_PATCH * COMPARE_PATCH;
    compare_stage stages[COMPARE_MAX_MATERIALS + 1];
    for (int i = 0; i < count; i++) {
        double alone[COMPARE_MAX_MATERIALS] = {0};
        alone[i] = 1;
        stages[i] = compare_stage_even(entry, alone);
    }
    stages[count] = compare_stage_ramps(entry);
    float *details = compare_allocate(entry, (size_t)(count + 1) * plane, sizeof *details);

    tally sum = {0};
    loam_view view = compare_view(entry, 1, 0);
    loam_rect patch;
    for (int k = 0; details && compare_patch(&view, entry->size, COMPARE_PATCH, k, &patch); k++) {
        for (int i = 0; i <= count; i++)
            compare_detail(&stages[i], &view, patch, details + i * plane);
        if (entry->status != LOAM_OK)
            break;
        tally_patch(&stages[count], patch, details, &sum);
    }
    entry->figures[FIGURE_GHOSTING] = sum.ghosting / fmax(sum.pixels, 1);
    /* Flat colours have no contrast to lose. */
    entry->figures[FIGURE_CONTRAST] =
        sum.expected > 1e-3 * sum.pixels ? sum.kept / sum.expected : 1;
    loam_context_release(entry->context, details);
    for (int i = 0; i <= count; i++)
        compare_stage_destroy(&stages[i]);
}
