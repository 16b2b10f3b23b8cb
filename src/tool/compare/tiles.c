/* Measures of a tiling, against the same material plainly repeated. */
#include "compare/compare.h"

#include <math.h>

enum {
    SIDE = 32 /* small patches, so that there are many, from many tiles */
};

/* The tile lattice: rows of vertices, each half a cell along from the one above. */
static const double cells_per_texture[2] = {3, 4};

static double sum_of(const float *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static double mean_detail(compare_stage *stage) {
    loam_view view = compare_view(stage->entry, COMPARE_REPEATS, 0);
    float detail[SIDE * SIDE];
    double sum = 0, pixels = 0;
    loam_rect patch;
    for (int k = 0; compare_patch(&view, stage->entry->size, SIDE, k, &patch) &&
                    compare_detail(stage, &view, patch, detail);
         k++) {
        sum += sum_of(detail, patch.width * patch.height);
        pixels += patch.width * patch.height;
    }
    return sum / fmax(pixels, 1);
}

/* About the middles of the lattice's triangles, a twentieth of a cell across. */
static double junction_detail(compare_stage *stage) {
    const compare_entry *entry = stage->entry;
    loam_view view = compare_view(entry, COMPARE_REPEATS, 0);
    int side = LOAM_MIN(LOAM_MAX(entry->period[0] / 64, 2), SIDE), across = entry->size / 16;
    float detail[SIDE * SIDE];
    double sum = 0;
    for (int k = 0; k < across * across; k++) {
        int row = k / across;
        double third = (1 + k % 2) / 3.0, a = k % across + third, b = row + third;
        double x = (a + b / 2) / cells_per_texture[0] * entry->period[0];
        double y = b / cells_per_texture[1] * entry->period[1];
        loam_rect patch = {(int)lround(x - side / 2.0), (int)lround(y - side / 2.0), side, side};
        if (!compare_detail(stage, &view, patch, detail))
            break;
        sum += sum_of(detail, side * side);
    }
    return sum / (across * across * side * side);
}

/* The correlation of luma with itself one texture along an axis. */
static double repetition(compare_stage *stage, int axis) {
    const compare_entry *entry = stage->entry;
    loam_view view = compare_view(entry, COMPARE_REPEATS, 0);
    double sum = 0, squares = 0, products = 0, pixels = 0, here[SIDE * SIDE];
    loam_rect patch;
    for (int k = 0; compare_patch(&view, entry->size, SIDE, k, &patch); k++) {
        int area = patch.width * patch.height;
        if (!compare_bake(stage, &view, patch, true, false))
            return 0;
        for (int i = 0; i < area; i++)
            here[i] = compare_luma(stage->color + 3 * i);
        *(axis ? &patch.y : &patch.x) += entry->period[axis];
        if (!compare_bake(stage, &view, patch, true, false))
            return 0;
        for (int i = 0; i < area; i++) {
            double there = compare_luma(stage->color + 3 * i);
            sum += (here[i] + there) / 2;
            squares += (here[i] * here[i] + there * there) / 2;
            products += here[i] * there;
        }
        pixels += area;
    }
    double mean = sum / fmax(pixels, 1), variance = squares / fmax(pixels, 1) - mean * mean;
    return variance > 1e-3 ? fabs(products / pixels - mean * mean) / variance : 0;
}

static void mean_color(compare_stage *stage, int level, double *color) {
    loam_view view = compare_view(stage->entry, COMPARE_REPEATS, level);
    double pixels = 0;
    loam_rect patch;
    for (int k = 0; compare_patch(&view, stage->entry->size, SIDE, k, &patch) &&
                    compare_bake(stage, &view, patch, true, false);
         k++) {
        for (int i = 0; i < 3 * patch.width * patch.height; i++)
            color[i % 3] += stage->color[i];
        pixels += patch.width * patch.height;
    }
    for (int c = 0; c < 3; c++)
        color[c] /= fmax(pixels, 1);
}

void compare_tiles(compare_entry *entry) {
    const double whole = 1;
    loam_layer_desc layer = entry->layers[0];
    compare_stage tiled = compare_stage_even(entry, &whole);
    entry->layers[0].tiling = LOAM_TILING_REPEAT;
    compare_stage plain = compare_stage_even(entry, &whole);
    entry->layers[0] = layer;

    double *figures = entry->figures, source = mean_detail(&plain);
    bool kept = source < 1e-3 || layer.tiling == LOAM_TILING_REPEAT;
    figures[FIGURE_CONTRAST] = kept ? 1 : mean_detail(&tiled) / source;
    figures[FIGURE_JUNCTION_CONTRAST] = kept ? 1 : junction_detail(&tiled) / source;
    figures[FIGURE_REPETITION] = fmax(repetition(&tiled, 0), repetition(&tiled, 1));
    figures[FIGURE_COLOR_ERROR] = 0;
    for (int level = 0; !kept && entry->period[0] >> level > 0; level++) {
        double ours[3] = {0}, theirs[3] = {0};
        mean_color(&tiled, level, ours);
        mean_color(&plain, level, theirs);
        for (int c = 0; c < 3; c++)
            figures[FIGURE_COLOR_ERROR] =
                fmax(figures[FIGURE_COLOR_ERROR], fabs(ours[c] - theirs[c]));
    }
    compare_stage_destroy(&plain);
    compare_stage_destroy(&tiled);
}
