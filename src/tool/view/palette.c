/* What the window shows of the brush: its outline on the ground, and a panel of the layers. */
#include "text/text.h"
#include "view/viewer.h"

#include <stdio.h>

enum {
    RING_POINTS = 48
};

/* The rows that fit, around the brush's own. */
static loam_rect place_rows(const viewer *view, int *first) {
    int line = render_line_height(&view->shot), layers = viewer_scene(view)->about.layer_count;
    int count = LOAM_MIN(layers, LOAM_MAX(view->shot.height / line / 2, 1));
    *first = (int)render_clamp(view->brush.layer - (count >> 1), 0, layers - count);
    return (loam_rect){0, line, 8 * line, count * line};
}

bool viewer_palette_click(viewer *view, int x, int y) {
    int first;
    loam_rect rows = place_rows(view, &first);
    if (x >= rows.width || y < rows.y || y >= rows.y + rows.height)
        return false;
    view->brush.layer = first + (y - rows.y) / render_line_height(&view->shot);
    view->brush.points = NULL;
    return true;
}

static void draw_panel(const viewer *view) {
    const view_brush *brush = &view->brush;
    const loam_image *screen = &view->screen;
    int line = render_line_height(&view->shot), size = line * 4 / 5, first;
    char text[160];
    snprintf(text, sizeof text, "%s %g m, soft %.0f%%, opacity %.0f%%%s",
             brush->erases  ? "erase"
             : brush->roads ? "road"
                            : "paint",
             2 * brush->radius, 100 * brush->softness, 100 * brush->opacity,
             view_painting_is_saved(&view->painting) ? "" : "   not saved");
    tool_fill_box(screen, (loam_rect){0, 0, tool_text_width(text, size) + line, line}, 0x101418d0);
    tool_text_draw(screen, line / 2, (line - size) / 2, text, size, 0xffffffff);
    loam_rect rows = place_rows(view, &first);
    for (int y = rows.y, layer = first; y < rows.y + rows.height; y += line, layer++) {
        const char *name = loam_recipe_layer_name(view->recipes[1], layer);
        int bar = (int)lround(brush->coverage[layer] * rows.width), top = y + (line - size) / 2;
        tool_fill_box(screen, (loam_rect){0, y, rows.width, line},
                      layer == brush->layer ? 0x2860a8f0 : 0x101418b0);
        tool_fill_box(screen, (loam_rect){0, y + line - 2, bar, 2}, 0xffffff90);
        snprintf(text, sizeof text, "%.*s", tool_text_fit(name, size, 5 * line), name);
        tool_text_draw(screen, line / 2, top, text, size, 0xffffffff);
        snprintf(text, sizeof text, "%.1f%%", 100 * brush->coverage[layer]);
        tool_text_draw(screen, rows.width - line / 3 - tool_text_width(text, size), top, text, size,
                       0xffffffff);
    }
}

/* With a dark rim, so that it shows on snow. */
static void draw_outline(const viewer *view, double (*pixels)[2], uint32_t color) {
    for (int rim = 1; rim >= 0; rim--)
        for (int i = 0; i < RING_POINTS; i++) {
            const double *a = pixels[i], *b = pixels[(i + 1) % RING_POINTS];
            double length = hypot(b[0] - a[0], b[1] - a[1]);
            int steps = length < view->screen.width ? (int)length + 1 : 0;
            for (int k = 0; k < steps; k++) {
                int x = (int)floor(a[0] + (b[0] - a[0]) * k / steps);
                int y = (int)floor(a[1] + (b[1] - a[1]) * k / steps);
                tool_fill_box(&view->screen,
                              (loam_rect){x - rim, y - rim, 1 + 2 * rim, 1 + 2 * rim},
                              rim ? 0x00000030 : color);
            }
        }
}

static loam_status draw_ring(const viewer *view, double radius, uint32_t color) {
    const render_scene *scene = viewer_scene(view);
    double positions[RING_POINTS][3], pixels[RING_POINTS][2];
    float altitudes[RING_POINTS];
    for (int i = 0; i < RING_POINTS; i++) {
        double angle = 360 * RENDER_RADIANS * i / RING_POINTS;
        positions[i][0] = scene->info.origin[0] + view->brush.place[0] + radius * cos(angle);
        positions[i][1] = 0;
        positions[i][2] = scene->info.origin[1] + view->brush.place[1] + radius * sin(angle);
    }
    loam_query_desc query = {sizeof query, RING_POINTS, *positions, .altitude = altitudes};
    LOAM_TRY(loam_world_query(scene->world, &query, view->tool->error));
    double scale = (double)view->shot.width / view->picture.image.width;
    for (int k = 0; k < (view->shot.pair ? view->picture.panel_count : 1); k++) {
        const render_panel *panel = &view->picture.panels[k];
        const render_eye *eye = &panel->eye;
        for (int i = 0; i < RING_POINTS; i++) {
            vec way = vec_sub((vec){positions[i][0], altitudes[i], positions[i][2]}, eye->position);
            double pixel = fmax(vec_dot(way, eye->forward), 1e-9) * eye->pixel;
            pixels[i][0] = render_clamp(
                scale * (panel->left + eye->centre[0] + vec_dot(way, eye->right) / pixel), -1e6,
                1e6);
            pixels[i][1] =
                render_clamp(scale * (eye->centre[1] - vec_dot(way, eye->up) / pixel), -1e6, 1e6);
        }
        draw_outline(view, pixels, color);
    }
    return LOAM_OK;
}

loam_status viewer_palette_draw(viewer *view) {
    view_brush *brush = &view->brush;
    /* It takes a census, which would hold a stroke up. Until then the last figures stand. */
    if (!brush->ever_measured || (!brush->measured && !brush->down && view->samples > 0)) {
        LOAM_TRY(loam_world_coverage(viewer_scene(view)->world, view->shot.season, brush->coverage,
                                     view->tool->error));
        brush->measured = brush->ever_measured = true;
    }
    if (brush->on_ground) {
        uint32_t color = brush->erases ? 0xff705000 : 0xffffff00;
        LOAM_TRY(draw_ring(view, brush->radius, color | 0xff));
        LOAM_TRY(draw_ring(view, brush->radius * (1 - brush->softness), color | 0x70));
    }
    draw_panel(view);
    return LOAM_OK;
}
