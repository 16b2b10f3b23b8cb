/* The figures, as text and as JSON. */
#include "compare/compare.h"

#include <math.h>
#include <stdio.h>

const compare_column compare_columns[FIGURE_COUNT] = {
    [FIGURE_COVERAGE_ERROR] = {"coverage_error", {"coverage", "error"}, 3},
    [FIGURE_FAR_COVERAGE_ERROR] = {"far_coverage_error", {"far cover", "error"}, 3},
    [FIGURE_COVERAGE_DRIFT] = {"coverage_drift", {"coverage", "drift"}, 3},
    [FIGURE_REPETITION] = {"repetition", {"", "repetition"}, 3},
    [FIGURE_CONTRAST] = {"contrast", {"contrast", "kept"}, 2},
    [FIGURE_JUNCTION_CONTRAST] = {"junction_contrast", {"junction", "contrast"}, 2},
    [FIGURE_GHOSTING] = {"ghosting", {"", "ghosting"}, 3},
    [FIGURE_COLOR_ERROR] = {"color_error", {"colour", "error"}, 1},
    [FIGURE_FILTER_ERROR] = {"filter_error", {"filter", "error"}, 1},
    [FIGURE_PANNED_ERROR] = {"panned_filter_error", {"panned", "error"}, 1},
    [FIGURE_SHIMMER] = {"shimmer", {"", "shimmer"}, 1},
    [FIGURE_COST] = {"cost", {"", "cost"}, 2},
};

void compare_print_table(const compare_entry *entries, int count) {
    for (int row = -2; row < count; row++) {
        printf("%-15s", row < 0 ? "" : entries[row].name);
        for (int f = 0; f < FIGURE_COUNT; f++) {
            if (isnan(entries[0].figures[f]))
                continue;
            if (row < 0)
                printf(" %10s", compare_columns[f].words[row + 2]);
            else
                printf(" %10.*f", compare_columns[f].decimals, entries[row].figures[f]);
        }
        putchar('\n');
    }
}

static json_t *rounded(double value) {
    return json_real(round(value * 1e4) / 1e4);
}

json_t *compare_json_table(const compare_entry *entries, int count) {
    json_t *table = json_object();
    for (int i = 0; i < count; i++) {
        json_t *row = json_object(), *levels = json_object();
        for (int f = 0; f < FIGURE_COUNT; f++)
            if (!isnan(entries[i].figures[f]))
                json_object_set_new(row, compare_columns[f].key, rounded(entries[i].figures[f]));
        for (int mip = 0; mip < COMPARE_MIPS; mip++)
            json_object_set_new(levels, (char[]){(char)('0' + COMPARE_FIRST_MIP + mip), 0},
                                rounded(entries[i].mip_errors[mip]));
        json_object_set_new(row, "filter_error_by_level", levels);
        json_object_set_new(table, entries[i].name, row);
    }
    return table;
}
