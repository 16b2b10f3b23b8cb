/* The contact sheet: a row for each entry, with its figures beside pictures from near to far. */
#include "compare/compare.h"
#include "text/text.h"

#include <loam/io/image.h>

#include <math.h>

enum {
    CELL_WIDTH = 384,
    CELL_HEIGHT = 240,
    CELLS = 4,
    GAP = 8,
    BORDER = 20,
    LABEL_WIDTH = 210,
    HEADER = 92
};

static const uint32_t paper = 0x1b1d21ff, ink = 0xf2f0ebff, faint_ink = 0x9aa1abff;

typedef struct cell {
    const char *caption;
    int texture; /* pixels across one texture, or fewer; 0 for a texel per pixel */
    bool hard;   /* mask */
    bool relief; /* shows the height, not the colour */
} cell;

static const cell blend_cells[CELLS] = {{"Soft mask", 0, false, false},
                                        {"Soft mask", 256, false, false},
                                        {"Soft mask", 32, false, false},
                                        {"Hard mask", 0, true, false}};
static const cell tiling_cells[CELLS] = {{"Colour", 0, false, false},
                                         {"Colour", 128, false, false},
                                         {"Colour", 32, false, false},
                                         {"Height", 128, false, true}};

/* Texels per pixel: a power of two. */
static int cell_scale(const compare_entry *entry, const cell *c) {
    int scale = c->texture ? 2 : 1;
    while (c->texture && entry->period[0] > scale * c->texture)
        scale *= 2;
    return scale;
}

/* The layers lie side by side along a winding border. This is the place among them, from 0 at the
 * middle of the first. */
static double place(const compare_entry *entry, double u, double v) {
    double winding = 0.045 * sin(7 * v + 1) + 0.02 * sin(17 * v);
    return (u - 0.5 + winding / (entry->count - 1)) * 1.25 * (entry->count - 1) +
           (entry->count - 1) / 2.0;
}

static double soft_weight(const compare_entry *entry, int layer, double u, double v) {
    return fmax(1 - fabs(fmin(fmax(place(entry, u, v), 0), entry->count - 1) - layer), 0);
}

static double hard_weight(const compare_entry *entry, int layer, double u, double v) {
    double per_pixel = 1.25 * (entry->count - 1) / CELL_WIDTH;
    return fmin(fmax((soft_weight(entry, layer, u, v) - 0.5) / per_pixel + 0.5, 0), 1);
}

static void draw_relief(compare_stage *stage, const loam_view *view, const loam_image *window) {
    uint16_t *heights = compare_allocate(stage->entry, CELL_WIDTH * CELL_HEIGHT, sizeof *heights);
    loam_bake_desc desc = {.struct_size = sizeof desc,
                           .view = *view,
                           .height = {heights, CELL_WIDTH, CELL_HEIGHT, 1, LOAM_U16, 0}};
    if (heights && compare_bake_into(stage, &desc)) {
        /* One scale for all rows, wide enough to show a lattice in a shallow relief. */
        loam_material_info info = {.struct_size = sizeof info};
        loam_material_describe(stage->entry->layers[0].material, &info);
        double gain = 48 / fmax(info.height_deviation, 1e-3);
        for (int y = 0; y < CELL_HEIGHT; y++)
            for (int i = 0; i < 3 * CELL_WIDTH; i++) {
                int x = i / 3;
                double height = heights[y * CELL_WIDTH + x] / 65535.0 - info.height_mean;
                ((uint8_t *)window->pixels)[y * window->stride + i] =
                    (uint8_t)fmin(fmax(128 + height * gain, 0), 255);
            }
    }
    loam_context_release(stage->entry->context, heights);
}

static void draw_cell(compare_entry *entry, const cell *c, const loam_image *sheet, int x, int y) {
    double scale = cell_scale(entry, c);
    loam_view view = {CELL_WIDTH, CELL_HEIGHT,        LOAM_FACE_MAP,      0,
                      0,          CELL_WIDTH * scale, CELL_HEIGHT * scale};
    const double whole = 1;
    compare_stage stage =
        entry->count == 1 ? compare_stage_even(entry, &whole)
        : c->hard         ? compare_stage_masked(entry, &view, LOAM_MASK_LEVELS_MIP, hard_weight)
                          : compare_stage_masked(entry, &view, LOAM_MASK_LEVELS_RAMP, soft_weight);
    ptrdiff_t stride = 3 * (ptrdiff_t)sheet->width;
    loam_image window = {
        (uint8_t *)sheet->pixels + y * stride + 3 * x, CELL_WIDTH, CELL_HEIGHT, 3, LOAM_U8, stride};
    loam_bake_desc desc = {.struct_size = sizeof desc, .view = view, .color = window};
    if (c->relief)
        draw_relief(&stage, &view, &window);
    else
        compare_bake_into(&stage, &desc);
    compare_stage_destroy(&stage);
}

static void draw_label(tool_run *tool, const compare_entry *entry, const loam_image *sheet, int y) {
    tool_text_draw(sheet, BORDER, y, entry->name, 26, ink);
    y += 42;
    for (int f = 0; f < FIGURE_COUNT; f++) {
        if (isnan(entry->figures[f]))
            continue;
        const compare_column *column = &compare_columns[f];
        const char *words = tool_format(tool, "%s%s%s", column->words[0],
                                        column->words[0][0] ? " " : "", column->words[1]);
        const char *value = tool_format(tool, "%.*f", column->decimals, entry->figures[f]);
        int right = BORDER + LABEL_WIDTH - 2 * GAP;
        tool_text_draw(sheet, BORDER, y, words, 17, faint_ink);
        tool_text_draw(sheet, right - tool_text_width(value, 17), y, value, 17, ink);
        y += 23;
    }
}

loam_status compare_draw_sheet(tool_run *tool, compare_entry *entries, int count, const char *title,
                               loam_image *sheet) {
    int width = 2 * BORDER + LABEL_WIDTH + CELLS * (CELL_WIDTH + GAP) - GAP;
    int height = HEADER + count * (CELL_HEIGHT + GAP) - GAP + BORDER;
    LOAM_TRY(loam_image_allocate(tool->context, width, height, 3, LOAM_U8, sheet, tool->error));
    tool_fill_box(sheet, (loam_rect){0, 0, width, height}, paper);
    tool_text_draw(sheet, BORDER, 16, title, 30, ink);
    for (int column = 0; column < CELLS; column++) {
        const cell *c = entries[0].count > 1 ? &blend_cells[column] : &tiling_cells[column];
        int x = BORDER + LABEL_WIDTH + column * (CELL_WIDTH + GAP), scale = cell_scale(entries, c);
        const char *caption = scale == 1
                                  ? tool_format(tool, "%s, up close", c->caption)
                                  : tool_format(tool, "%s, %d times as far", c->caption, scale);
        loam_material_info info = {.struct_size = sizeof info};
        loam_material_describe(entries->layers[0].material, &info);
        if (c->relief && !(info.maps & LOAM_MAP_HEIGHT))
            caption = "Height: this material has none";
        tool_text_draw(sheet, x, HEADER - 28, caption, 19, faint_ink);
        for (int row = 0; row < count; row++)
            draw_cell(&entries[row], c, sheet, x, HEADER + row * (CELL_HEIGHT + GAP));
    }
    for (int row = 0; row < count; row++)
        draw_label(tool, &entries[row], sheet, HEADER + row * (CELL_HEIGHT + GAP));
    return LOAM_OK;
}
