/* The names of two methods, and the legends of the debug views. */
#include "render/picture.h"
#include "text/text.h"

#include <stdio.h>
#include <string.h>

enum {
    ROW_BYTES = 96
};

typedef struct legend {
    const char *view;
    int kind;
    int count;   /* 0 for one row per layer */
    double step; /* of a band; 0 for a tenth of the altitude range */
    const char *unit;
    const char *rows[4];
} legend;

static const legend legends[] = {
    {"weights", .kind = LEGEND_LAYERS},
    {"shares", .kind = LEGEND_LAYERS},
    {"transitions", LEGEND_TRANSITIONS, 3,
     .rows = {"one layer", "several painted", "several show"}},
    {"altitude", LEGEND_BANDS, 10, .step = 0, .unit = " m"},
    {"slope", LEGEND_BANDS, 9, .step = 10, .unit = "\xc2\xb0"},
    {"mip", LEGEND_BANDS, 12, .step = 1, .unit = ""},
    {"taps", LEGEND_BANDS, 12, .step = 2, .unit = ""},
    {"axes", LEGEND_AXES, 4, .rows = {"no blend", "first axis", "second axis", "both"}},
};

int render_line_height(const render_shot *shot) {
    return LOAM_MAX(LOAM_MIN(shot->height / 36, shot->width / 48), 13);
}

static const legend *find_legend(const render_shot *shot) {
    static const legend field = {.kind = LEGEND_FIELD, .count = 9};
    if (shot->labels && render_debug_field(shot->debug) >= 0)
        return &field;
    for (int i = 0; i < LOAM_COUNT(legends) && shot->labels; i++)
        if (strcmp(legends[i].view, render_debug_names[shot->debug]) == 0)
            return &legends[i];
    return NULL;
}

static void write_row(const legend *key, const render_scene *scene, int row, char *text) {
    if (key->kind == LEGEND_FIELD) {
        double step = (scene->range.highest - scene->range.lowest) / (key->count - 1);
        snprintf(text, ROW_BYTES, "%.*f %s", step < 1 ? 2 + (step < 0.05) : step < 10,
                 scene->range.lowest + row * step, loam_field_unit((loam_field)scene->field));
    } else if (key->kind == LEGEND_BANDS) {
        double start = key->step > 0 ? 0 : scene->info.lowest;
        double step = key->step > 0 ? key->step : (scene->info.highest - start) / key->count;
        int digits = step < 1 ? 2 : 0;
        snprintf(text, ROW_BYTES, "%.*f to %.*f%s", digits, start + row * step, digits,
                 start + (row + 1) * step, key->unit);
    } else {
        const char *name = key->kind == LEGEND_LAYERS ? scene->descs[row].name : key->rows[row];
        snprintf(text, ROW_BYTES, "%s", name ? name : "");
    }
}

/* The box has a title and then the rows, each a line high, inside a margin of half a line. */
void render_legend_place(const render_picture *picture, render_panel *panel) {
    const legend *key = find_legend(&picture->shot);
    if (!key)
        return;
    int line = render_line_height(&picture->shot);
    int count = key->count ? key->count : panel->scene->about.layer_count;
    count = LOAM_MAX(LOAM_MIN(count, panel->eye.height / line - 3), 0);
    int width = tool_text_width(render_debug_names[picture->shot.debug], line * 4 / 5);
    for (int row = 0; row < count; row++) {
        char text[ROW_BYTES];
        write_row(key, panel->scene, row, text);
        width = LOAM_MAX(width, line * 5 / 4 + tool_text_width(text, line * 4 / 5));
    }
    int margin = line / 2, height = (count + 2) * line;
    panel->frame.legend = (vec4){(float)margin, (float)(panel->eye.height - margin - height),
                                 (float)(width + line), (float)height};
    panel->frame.legend_kind = key->kind;
    panel->frame.legend_count = count;
    panel->frame.legend_bands = (float)key->count;
    panel->frame.legend_line = (float)line;
}

static void draw_legend(const render_picture *picture, const legend *key) {
    const render_panel *panel = &picture->panels[0];
    int line = render_line_height(&picture->shot), size = line * 4 / 5;
    int x = (int)panel->frame.legend.x + line / 2;
    int y = (int)panel->frame.legend.y + line / 2 + (line - size) / 2;
    tool_text_draw(&picture->image, x, y, render_debug_names[picture->shot.debug], size,
                   0xffffffff);
    for (int row = 0; row < panel->frame.legend_count; row++) {
        char text[ROW_BYTES];
        write_row(key, panel->scene, row, text);
        tool_text_draw(&picture->image, x + line * 5 / 4, y + (row + 1) * line, text, size,
                       0xe0e0e0ff);
    }
}

static void draw_methods(const render_picture *picture) {
    const loam_image *image = &picture->image;
    int line = render_line_height(&picture->shot), size = line * 5 / 4;
    int middle = picture->panels[1].left, rule = LOAM_MAX(line / 20, 1);
    tool_fill_box(image, (loam_rect){middle - rule, 0, 2 * rule, image->height}, 0xffffffe0);
    for (int i = 0; i < 2; i++) {
        loam_method method = picture->panels[i].scene->about.method;
        const char *name =
            method == LOAM_METHOD_LINEAR ? "linear (cross-fade)" : loam_method_name(method);
        int width = tool_text_width(name, size) + size;
        loam_rect plate = {i ? image->width - line - width : line, line, width, size * 3 / 2};
        tool_fill_box(image, plate, 0x101418b0);
        tool_text_draw(image, plate.x + size / 2, plate.y + size / 4, name, size, 0xffffffff);
    }
}

void render_labels_draw(const render_picture *picture) {
    const legend *key = find_legend(&picture->shot);
    if (key)
        draw_legend(picture, key);
    if (picture->panel_count == 2 && picture->shot.labels)
        draw_methods(picture);
}
