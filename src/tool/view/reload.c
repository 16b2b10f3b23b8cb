/* Reading the recipe again when its files change. */
#include "view/viewer.h"

#include <string.h>

const render_scene *viewer_scene(const viewer *view) {
    return view->picture.panels[view->picture.panel_count - 1].scene;
}

static bool same_ground(const loam_surface_info *a, const loam_surface_info *b) {
    return a->kind == b->kind && a->width == b->width && a->depth == b->depth;
}

/* The camera stays where it is, unless the ground is another one. */
static loam_status read_shot(const viewer *view, const loam_recipe *recipe, render_shot *shot) {
    const loam_world *world = loam_recipe_world(recipe);
    loam_surface_info info = render_surface_info(world);
    *shot = view->shot;
    if (view->recipes[1] && same_ground(&info, &viewer_scene(view)->info))
        return render_shot_clear(view->tool, world, shot);
    LOAM_TRY(render_shot_read(view->tool, world, shot));
    shot->live = true;
    return LOAM_OK;
}

loam_status viewer_show(viewer *view, loam_recipe *const recipes[2], loam_world *const worlds[2],
                        const loam_world *edited, const render_shot *shot) {
    int first = recipes[0] ? 0 : 1;
    LOAM_TRY(render_picture_edit(&view->picture, recipes + first, worlds + first, 2 - first, edited,
                                 shot));
    for (int i = 0; i < 2; i++) {
        loam_world_destroy(view->worlds[i]);
        view->worlds[i] = worlds[i];
    }
    view->moved = true;
    view->brush.measured = false;
    return LOAM_OK;
}

/* With the strokes that are not saved yet. */
static loam_status show_painted(viewer *view, loam_recipe *const recipes[2],
                                const render_shot *shot) {
    loam_world *worlds[2] = {NULL, NULL};
    loam_status status = view_painting_follow(&view->painting, recipes[1]);
    for (int i = 0; i < 2 && status == LOAM_OK; i++)
        if (recipes[i] && !view_painting_is_saved(&view->painting))
            status = view_painting_world(&view->painting, recipes[i], loam_recipe_world(recipes[i]),
                                         &worlds[i]);
    if (status == LOAM_OK)
        status = viewer_show(view, recipes, worlds, loam_recipe_world(recipes[1]), shot);
    for (int i = 0; i < 2 && status != LOAM_OK; i++)
        loam_world_destroy(worlds[i]);
    return status;
}

loam_status viewer_load(viewer *view, int method) {
    tool_run *tool = view->tool;
    loam_recipe *recipes[2] = {NULL, NULL};
    render_shot shot;
    int count = view->versus >= 0 ? 2 : 1;
    int debug = view->recipes[1] ? view->shot.debug : tool_int(tool, "debug", 0);
    loam_status status = render_load(tool, method, debug, view->recipes[1], &recipes[1]);
    if (status == LOAM_OK && count == 2)
        status = render_load(tool, view->versus, debug, recipes[1], &recipes[0]);
    if (status == LOAM_OK)
        status = read_shot(view, recipes[1], &shot);
    if (status == LOAM_OK && !view->window)
        status = view_window_open(tool, tool_format(tool, "loam view %s", tool->operands[0]),
                                  shot.width, shot.height, &view->window);
    if (status == LOAM_OK && !view->picture.tool)
        status = render_picture_open(tool, &view->picture);
    if (status == LOAM_OK)
        status = show_painted(view, recipes, &shot);
    for (int i = 0; i < 2; i++)
        loam_recipe_destroy(status == LOAM_OK ? view->recipes[i] : recipes[i]);
    LOAM_TRY(status);
    memcpy(view->recipes, recipes, sizeof recipes);
    view->shot = shot;
    view->method = method;
    view->brush.layer = LOAM_MIN(view->brush.layer, viewer_scene(view)->about.layer_count - 1);
    view->brush.out &= viewer_scene(view)->info.kind <= LOAM_SURFACE_TERRAIN;
    view->brush.points = view->brush.roads ? view->brush.points : NULL;
    view->broken.status = LOAM_OK;
    return LOAM_OK;
}

void viewer_reload(viewer *view, int method) {
    tool_run *tool = view->tool;
    double start = tool_seconds();
    if (viewer_load(view, method) == LOAM_OK) {
        tool_say(tool, "reloaded %s, with %s", tool->operands[0],
                 loam_method_name(viewer_scene(view)->about.method));
        return;
    }
    if (view->broken.status == LOAM_OK || strcmp(view->broken.message, tool->error->message) != 0)
        tool_warn(tool, "%s", tool->error->message);
    view->broken = *tool->error;
    view->exposed = true;
    /* The remedy may be a file that the last good recipe does not name, and nothing watches. */
    view->retry_time = tool_seconds() + fmax(2, 10 * (tool_seconds() - start));
}

void viewer_watch(viewer *view) {
    double now = tool_seconds();
    /* A reload would end the stroke. */
    if (now < view->look_time || view->brush.down)
        return;
    view->look_time = now + 0.1;
    /* A stamp that has held since the last look is not that of a file half written. */
    uint64_t stamp = loam_recipe_stamp(view->recipes[1]);
    bool saved = stamp != view->stamp && stamp == view->seen_stamp;
    view->seen_stamp = stamp;
    if (!saved && (view->broken.status == LOAM_OK || now < view->retry_time))
        return;
    /* If the files change again while they are read, the next look must notice. */
    loam_file_status before = loam_file_stat(view->tool->operands[0]);
    viewer_reload(view, view->method);
    bool raced = loam_file_stat(view->tool->operands[0]).modified != before.modified;
    view->stamp =
        raced || view->broken.status != LOAM_OK ? stamp : loam_recipe_stamp(view->recipes[1]);
}
