/* How a distant view differs from the full-size result filtered down, at rest and in a pan. */
#include "compare/compare.h"
#include <loam/internal/srgb.h>

#include <math.h>

enum {
    PANS = 4,        /* steps to a pixel */
    PANNED_MIPS = 3, /* those whose pans fit in the margin */
    STRIDE = COMPARE_SIDE + 1,
    MOST_VALUES = 3 * (COMPARE_PATCH >> COMPARE_FIRST_MIP) * (COMPARE_PATCH >> COMPARE_FIRST_MIP)
};

typedef struct workspace {
    double linear[256];
    double sums[STRIDE * STRIDE][3]; /* of the linear light above and left of each corner */
    double errors[PANS][MOST_VALUES];
    double squares[COMPARE_MIPS], panned[PANNED_MIPS], flicker[PANNED_MIPS], values[COMPARE_MIPS];
} workspace;

static void sum_areas(workspace *w, const uint8_t *color) {
    for (int y = 0; y < COMPARE_SIDE; y++)
        for (int x = 0; x < COMPARE_SIDE; x++)
            for (int c = 0; c < 3; c++) {
                int at = (y + 1) * STRIDE + x + 1;
                w->sums[at][c] = w->linear[*color++] + w->sums[at - 1][c] +
                                 w->sums[at - STRIDE][c] - w->sums[at - STRIDE - 1][c];
            }
}

/* The mean of a square, in sRGB from 0 to 255. */
static double filtered(const workspace *w, int x, int y, int side, int c) {
    int top = y * STRIDE + x, bottom = top + side * STRIDE;
    double mean = (w->sums[bottom + side][c] - w->sums[bottom][c] - w->sums[top + side][c] +
                   w->sums[top][c]) /
                  (side * side);
    return 255 * loam_linear_to_srgb((float)mean);
}

static void measure_mip(compare_stage *stage, workspace *w, loam_rect patch, int mip) {
    int side = 1 << (COMPARE_FIRST_MIP + mip), pixels = COMPARE_PATCH / side;
    int pans = mip < PANNED_MIPS ? PANS : 1, values = 3 * pixels * pixels;
    for (int pan = 0; pan < pans; pan++) {
        int shift = pan * side / PANS;
        loam_view view = {pixels,          pixels,        LOAM_FACE_MAP, patch.x + shift,
                          patch.y + shift, COMPARE_PATCH, COMPARE_PATCH};
        if (!compare_bake(stage, &view, (loam_rect){0, 0, pixels, pixels}, true, false))
            return;
        for (int i = 0; i < values; i++)
            w->errors[pan][i] =
                stage->color[i] - filtered(w, shift + i / 3 % pixels * side,
                                           shift + i / 3 / pixels * side, side, i % 3);
    }
    for (int i = 0; i < values; i++) {
        w->squares[mip] += w->errors[0][i] * w->errors[0][i];
        for (int pan = 1; pan < pans; pan++) {
            w->panned[mip] += pow(w->errors[pan][i], 2) / (PANS - 1);
            w->flicker[mip] += pow(w->errors[pan][i] - w->errors[pan - 1][i], 2) / (PANS - 1);
        }
    }
    w->values[mip] += values;
}

void compare_distance(compare_entry *entry) {
    workspace *w = compare_allocate(entry, 1, sizeof *w);
    if (!w)
        return;
    for (int i = 0; i < 256; i++)
        w->linear[i] = loam_srgb_to_linear((float)i / 255);
    loam_view view = compare_view(entry, 1, 0);
    for (int mix = 0; mix < (entry->count > 1 ? COMPARE_MIXES : 1); mix++) {
        double weights[COMPARE_MAX_MATERIALS];
        compare_mix(entry->count, mix, weights);
        compare_stage stage = compare_stage_even(entry, weights);
        loam_rect patch;
        for (int k = 0; compare_patch(&view, entry->size, COMPARE_PATCH, k, &patch); k++) {
            patch.width = patch.height = COMPARE_SIDE;
            if (!compare_bake(&stage, &view, patch, true, false))
                break;
            sum_areas(w, stage.color);
            for (int mip = 0; mip < COMPARE_MIPS; mip++)
                measure_mip(&stage, w, patch, mip);
        }
        compare_stage_destroy(&stage);
    }
    double error = 0, panned = 0, shimmer = 0;
    for (int mip = 0; mip < COMPARE_MIPS; mip++)
        error += entry->mip_errors[mip] = sqrt(w->squares[mip] / fmax(w->values[mip], 1));
    for (int mip = 0; mip < PANNED_MIPS; mip++) {
        panned += sqrt(w->panned[mip] / fmax(w->values[mip], 1));
        shimmer += sqrt(w->flicker[mip] / fmax(w->values[mip], 1));
    }
    entry->figures[FIGURE_PANNED_ERROR] = panned / PANNED_MIPS;
    entry->figures[FIGURE_FILTER_ERROR] = error / COMPARE_MIPS;
    entry->figures[FIGURE_SHIMMER] = shimmer / PANNED_MIPS;
    loam_context_release(entry->context, w);
}
