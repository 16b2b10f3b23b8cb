/* What `loam compare` measures and draws. A canvas's unit is one texel of the largest material. */
#ifndef LOAM_TOOL_COMPARE_H
#define LOAM_TOOL_COMPARE_H

#include "tool.h"

enum {
    COMPARE_MAX_MATERIALS = 8,
    COMPARE_MAX_ENTRIES = 16,
    COMPARE_MIXES = 3,   /* see compare_mix */
    COMPARE_PATCH = 128, /* pixels across the largest patch that is measured */
    COMPARE_MARGIN = 16, /* and the most that is baked beyond it */
    COMPARE_SIDE = COMPARE_PATCH + COMPARE_MARGIN,
    COMPARE_BLUR = 6, /* how far compare_detail reads */
    /* Textures each way over which a tiling is sampled: odd, so that evenly spread patches see
     * every part of a plain repeat. */
    COMPARE_REPEATS = 31,
    COMPARE_FIRST_MIP = 2,
    COMPARE_MIPS = 5 /* levels whose error is measured */
};

typedef enum compare_figure {
    FIGURE_COVERAGE_ERROR,
    FIGURE_FAR_COVERAGE_ERROR,
    FIGURE_COVERAGE_DRIFT,
    FIGURE_REPETITION,
    FIGURE_CONTRAST,
    FIGURE_JUNCTION_CONTRAST,
    FIGURE_GHOSTING,
    FIGURE_COLOR_ERROR,
    FIGURE_FILTER_ERROR,
    FIGURE_PANNED_ERROR,
    FIGURE_SHIMMER,
    FIGURE_COST,
    FIGURE_COUNT
} compare_figure;

/* One method or tiling: a row of the sheet and of the table. */
typedef struct compare_entry {
    const char *name;
    const loam_context *context; /* of one thread: entries are measured side by side */
    loam_blend_desc blend;
    loam_layer_desc layers[COMPARE_MAX_MATERIALS];
    int count;
    int period[2]; /* texels across and down the largest material */
    int size;      /* pixels each way that a measure looks at */

    double figures[FIGURE_COUNT]; /* NAN where not measured */
    double mip_errors[COMPARE_MIPS];
    loam_status status;
    loam_error error;
} compare_entry;

/* A canvas with an entry's layers on it. A failure is kept in the entry, and makes every later call
 * on its stages do nothing, so measures need not check each step. */
typedef struct compare_stage {
    compare_entry *entry;
    loam_surface *surface;
    loam_world *world;
    uint8_t *color;   /* the latest bake: packed RGB rows */
    uint16_t *shares; /* and one plane per layer */
    float *masks;
} compare_stage;

/* Zeroed memory from the entry's context, or NULL with the entry failed. */
void *compare_allocate(compare_entry *entry, size_t count, size_t size);

/* Constant weights, one per layer. */
compare_stage compare_stage_even(compare_entry *entry, const double *weights);
/* Weights from masks of columns x rows, stretched over a canvas of width x depth. `weight` takes a
 * place from 0 to 1. */
compare_stage
compare_stage_masked(compare_entry *entry, const loam_view *canvas, loam_mask_levels mask_levels,
                     double (*weight)(const compare_entry *entry, int layer, double u, double v));
/* Every layer in transition: ramps that are each one patch long. */
compare_stage compare_stage_ramps(compare_entry *entry);
void compare_stage_destroy(compare_stage *stage);

/* These return false once the entry has failed. The second fills the stage's own pixels, with at
 * most COMPARE_SIDE each way. */
bool compare_bake_into(compare_stage *stage, const loam_bake_desc *desc);
bool compare_bake(compare_stage *stage, const loam_view *view, loam_rect rect, bool color,
                  bool shares);

/* Equal weights, then the first layer four times as heavy as each other, then the last. */
void compare_mix(int count, int mix, double *weights);

/* A view of at least so many whole repeats, and at least a quarter of the entry's size in pixels,
 * with pixels of 2^level texels. */
loam_view compare_view(const compare_entry *entry, int repeats, double level);
/* Patches of `side` pixels that cover a view or, if it is larger than `size` each way, are spread
 * evenly over it. False past the last. */
bool compare_patch(const loam_view *view, int size, int side, int index, loam_rect *patch);

double compare_luma(const uint8_t *color);
/* Bakes a patch, and gives each pixel's luma minus its Gaussian blur of 2 pixels, squared. The
 * stage's own pixels then have COMPARE_BLUR more on every side. */
bool compare_detail(compare_stage *stage, const loam_view *view, loam_rect patch, float *detail);

/* The measures. Each fills some of the entry's figures. */
void compare_coverage(compare_entry *entry);
void compare_transitions(compare_entry *entry);
void compare_tiles(compare_entry *entry);
void compare_distance(compare_entry *entry);
/* On one thread, in turns, as ratios to `baseline`'s. */
void compare_costs(compare_entry *entries, int count, int baseline);

typedef struct compare_column {
    const char *key;      /* in JSON */
    const char *words[2]; /* its heading, on two lines */
    int decimals;
} compare_column;

extern const compare_column compare_columns[FIGURE_COUNT];

void compare_print_table(const compare_entry *entries, int count);
json_t *compare_json_table(const compare_entry *entries, int count);
/* Release `sheet` with loam_image_release, even after a failure. */
loam_status compare_draw_sheet(tool_run *tool, compare_entry *entries, int count, const char *title,
                               loam_image *sheet);

#endif
