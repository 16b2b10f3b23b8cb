/* The brush: what the mouse and the keys do while it is out. */
#include "view/viewer.h"

#include <loam/internal/stroke_files.h>
#include <loam/strokes.h>

#include <string.h>

const char *const viewer_brush_help[] = {
    "drag: paint    Ctrl drag: orbit    l L: layer    x: erase",
    "+ -: size    f F: soft edge    o O: opacity", "r: click out a road    Enter: end it",
    "Ctrl Z, Y, S: undo, redo, save    b: put it away", NULL};

/* Short in the file, and the same when it is read again. */
static double tidy(double value) {
    return round(value * 1e4) / 1e4;
}

/* Takes over the worlds, and shows them. */
static loam_status show(viewer *view, loam_world *worlds[2], loam_status status) {
    if (status == LOAM_OK)
        status = viewer_show(view, view->recipes, worlds, worlds[1], &view->shot);
    for (int i = 0; i < 2 && status != LOAM_OK; i++)
        loam_world_destroy(worlds[i]);
    return status;
}

static const loam_world *shown(const viewer *view, int index) {
    return view->worlds[index] ? view->worlds[index] : loam_recipe_world(view->recipes[index]);
}

static loam_status repaint(viewer *view) {
    loam_world *worlds[2] = {NULL, NULL};
    loam_status status = LOAM_OK;
    for (int i = view->recipes[0] ? 0 : 1; i < 2 && status == LOAM_OK; i++)
        status = view_painting_world(&view->painting, view->recipes[i], shown(view, i), &worlds[i]);
    return show(view, worlds, status);
}

static loam_status dab(viewer *view, bool continues) {
    const view_brush *brush = &view->brush;
    loam_stroke stroke = {sizeof stroke,         brush->layer,    brush->place,   1,
                          brush->radius,         brush->softness, brush->opacity, brush->erases,
                          .continues = continues};
    loam_world *worlds[2] = {NULL, NULL};
    loam_status status = LOAM_OK;
    for (int i = view->recipes[0] ? 0 : 1; i < 2 && status == LOAM_OK; i++)
        status = loam_world_stroke(shown(view, i), &stroke, &worlds[i], view->tool->error);
    return show(view, worlds, status);
}

static loam_status add_point(viewer *view) {
    view_brush *brush = &view->brush;
    view_painting *painting = &view->painting;
    bool continues = brush->points != NULL;
    if (!continues) {
        json_t *stroke = json_pack("{s:s, s:f, s:f, s:f, s:o*, s:o*, s:[]}", "layer",
                                   loam_recipe_layer_name(view->recipes[1], brush->layer), "radius",
                                   brush->radius, "softness", brush->softness, "opacity",
                                   brush->opacity, "erase", brush->erases ? json_true() : NULL,
                                   "road", brush->roads ? json_true() : NULL, "points");
        if (json_array_append_new(painting->strokes, stroke) != 0)
            return tool_no_memory(view->tool);
        brush->points = json_object_get(stroke, "points");
        json_array_clear(painting->undone);
    }
    const double *corner = loam_recipe_strokes_corner(view->recipes[1]);
    double x = tidy(corner[0] + brush->place[0]), y = tidy(corner[1] + brush->place[1]);
    if (json_array_append_new(brush->points, json_pack("[ff]", x, y)) != 0)
        return tool_no_memory(view->tool);
    brush->last[0] = brush->place[0];
    brush->last[1] = brush->place[1];
    return brush->roads ? repaint(view) : dab(view, continues);
}

static loam_status point_at(viewer *view, const view_event *event) {
    view_brush *brush = &view->brush;
    vec position;
    LOAM_TRY(viewer_pick(view, event->x, event->y, &brush->on_ground, &position));
    const render_scene *scene = viewer_scene(view);
    view->exposed = true;
    if (brush->on_ground) {
        const double *corner = loam_recipe_strokes_corner(view->recipes[1]);
        brush->place[0] = tidy(position.x - scene->info.origin[0] + corner[0]) - corner[0];
        brush->place[1] = tidy(position.z - scene->info.origin[1] + corner[1]) - corner[1];
    }
    if (!brush->on_ground && !brush->roads)
        brush->points = NULL;
    if (!brush->on_ground || !brush->down)
        return LOAM_OK;
    double moved = hypot(brush->place[0] - brush->last[0], brush->place[1] - brush->last[1]);
    double step = event->kind == VIEW_POINT ? brush->radius / 4 : 0;
    bool adds = !brush->roads || event->kind == VIEW_PRESS;
    return adds && (!brush->points || moved > step) ? add_point(view) : LOAM_OK;
}

static loam_status move_last(viewer *view, json_t *from, json_t *to) {
    size_t count = json_array_size(from);
    if (count == 0 || json_array_append(to, json_array_get(from, count - 1)) != 0)
        return LOAM_OK;
    json_array_remove(from, count - 1);
    return repaint(view);
}

/* Sizes that are worth writing down: 1, 1.25, 1.5, 2, 2.5 and so on across. */
static double next_radius(double radius, int step) {
    static const double sizes[] = {1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8};
    int index = (int)render_clamp(round(10 * log10(2 * radius)) + step, -20, 90) + 20;
    return tidy(sizes[index % 10] * pow(10, floor(index / 10.0) - 2) / 2);
}

static loam_status take_out(viewer *view) {
    view_brush *brush = &view->brush;
    const render_scene *scene = viewer_scene(view);
    if (scene->info.kind > LOAM_SURFACE_TERRAIN)
        return tool_fail(view->tool, "the brush is for terrains and canvases");
    brush->out = true;
    if (brush->radius == 0)
        *brush = (view_brush){.out = true,
                              .layer = scene->about.layer_count - 1,
                              .radius = next_radius(view->shot.camera.distance *
                                                        view->shot.camera.fov * RENDER_RADIANS / 32,
                                                    0),
                              .softness = 0.5,
                              .opacity = 1};
    return LOAM_OK;
}

static loam_status press(viewer *view, char key, bool *taken) {
    view_brush *brush = &view->brush;
    int layers = viewer_scene(view)->about.layer_count, step = key >= 'a' ? 1 : -1;
    *taken = key && strchr(brush->out ? "blLxr\r+=-fFoO" : "b", key);
    if (!*taken)
        return LOAM_OK;
    brush->points = NULL;
    brush->down = false;
    switch (key) {
    case 'b':
        if (!brush->out)
            return take_out(view);
        brush->out = false;
        break;
    case 'l':
    case 'L':
        brush->layer = (brush->layer + step + layers) % layers;
        break;
    case 'x':
        brush->erases = !brush->erases;
        break;
    case 'r':
        brush->roads = !brush->roads;
        break;
    case '+':
    case '=':
    case '-':
        brush->radius = next_radius(brush->radius, key == '-' ? -1 : 1);
        break;
    case 'f':
    case 'F':
        brush->softness = tidy(render_clamp(brush->softness - 0.1 * step, 0, 1));
        break;
    case 'o':
    case 'O':
        brush->opacity = tidy(render_clamp(brush->opacity - 0.1 * step, 0.1, 1));
        break;
    default:
        break;
    }
    return LOAM_OK;
}

static loam_status handle(viewer *view, const view_event *event, bool *taken) {
    view_brush *brush = &view->brush;
    view_painting *painting = &view->painting;
    *taken = true;
    if (event->kind >= VIEW_UNDO)
        brush->points = NULL;
    switch (event->kind) {
    case VIEW_KEY:
        return press(view, event->key, taken);
    case VIEW_UNDO:
        return move_last(view, painting->strokes, painting->undone);
    case VIEW_REDO:
        return move_last(view, painting->undone, painting->strokes);
    case VIEW_SAVE:
        return view_painting_save(painting);
    case VIEW_PRESS:
        brush->down = !viewer_palette_click(view, event->x, event->y);
        return point_at(view, event);
    case VIEW_POINT:
        return point_at(view, event);
    case VIEW_RELEASE: {
        loam_status status = point_at(view, event);
        brush->down = false;
        brush->points = brush->roads ? brush->points : NULL;
        return status;
    }
    default:
        *taken = false;
        return LOAM_OK;
    }
}

bool viewer_brush_handle(viewer *view, const view_event *event) {
    bool taken;
    loam_status status = handle(view, event, &taken);
    if (status != LOAM_OK) {
        tool_warn(view->tool, "%s", view->tool->error->message);
        view->brush.failed = *view->tool->error;
        view->brush.points = NULL;
        view->brush.down = false;
    } else if (taken && event->kind != VIEW_POINT) {
        view->brush.failed.status = LOAM_OK;
    }
    view->exposed |= taken;
    return taken;
}
