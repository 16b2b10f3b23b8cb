/* The loop. A moving picture has one sample, at whatever size keeps it quick. A resting one gets
 * the window's size, all its detail, and then sample after sample. */
#include "view/viewer.h"

#include <loam/io/image.h>

static const double slow_frame = 0.08; /* seconds */
static const double rest_after = 0.15;

static loam_status draw_moving(viewer *view) {
    render_shot shot = view->shot;
    shot.width = LOAM_MAX(shot.width / view->shrink, 16);
    shot.height = LOAM_MAX(shot.height / view->shrink, 16);
    double start = tool_seconds();
    LOAM_TRY(render_picture_prepare(&view->picture, &shot, start + 0.004));
    LOAM_TRY(render_picture_sample(&view->picture, 0, 1));
    LOAM_TRY(render_picture_read(&view->picture));
    view->seconds = tool_seconds() - start;
    if (view->seconds > slow_frame && view->shrink < 4)
        view->shrink++;
    else if (view->seconds < slow_frame / 5 && view->shrink > 1)
        view->shrink--;
    view->moved = false;
    view->samples = 0;
    view->exposed = true;
    return LOAM_OK;
}

static int wanted_samples(const viewer *view) {
    return view->shot.samples ? view->shot.samples : render_picture_samples(&view->picture);
}

static loam_status draw_resting(viewer *view) {
    render_picture *picture = &view->picture;
    if (view->samples == 0)
        LOAM_TRY(render_picture_prepare(picture, &view->shot,
                                        tool_seconds() + fmax(0.05, 2 * view->seconds)));
    double start = tool_seconds();
    LOAM_TRY(render_picture_sample(picture, view->samples, wanted_samples(view)));
    LOAM_TRY(render_picture_read(picture));
    view->seconds = tool_seconds() - start;
    view->samples += picture->settled;
    view->exposed = true;
    return LOAM_OK;
}

static void follow_window(viewer *view) {
    int width, height;
    view_window_size(view->window, &width, &height);
    width = LOAM_MAX(width, 16);
    height = LOAM_MAX(height, 16);
    view->moved |= width != view->shot.width || height != view->shot.height;
    view->shot.width = width;
    view->shot.height = height;
}

loam_status viewer_run(viewer *view) {
    json_object_set_new(view->tool->json, "clicks", json_array());
    view_painting_open(view->tool, &view->painting);
    LOAM_TRY(render_versus(view->tool, &view->versus));
    LOAM_TRY(viewer_load(view, -1));
    view->stamp = loam_recipe_stamp(view->recipes[1]);
    view->shrink = render_picture_samples(&view->picture) < 16 ? 3 : 1;
    double last = tool_seconds(), last_move = last;
    while (!view->quits && !tool_cancelled()) {
        follow_window(view);
        bool rests = tool_seconds() > last_move + rest_after;
        if (view->moved) {
            LOAM_TRY(draw_moving(view));
            last_move = tool_seconds();
        } else if (rests && view->samples < wanted_samples(view)) {
            LOAM_TRY(draw_resting(view));
        }
        bool drew = view->exposed;
        if (view->exposed)
            LOAM_TRY(viewer_present(view));

        view_event event;
        for (bool waits = !drew;
             view_window_event(view->window, waits ? 0.05 : 0, view->brush.out, &event);
             waits = false)
            LOAM_TRY(viewer_handle(view, &event));
        double now = tool_seconds();
        LOAM_TRY(viewer_advance(view, fmin(now - last, 0.25)));
        last = now;
        viewer_watch(view);
    }
    return LOAM_OK;
}

void viewer_close(viewer *view) {
    view_painting_close(&view->painting);
    render_picture_close(&view->picture);
    view_window_close(view->window);
    loam_image_release(view->tool->context, &view->screen);
    for (int i = 0; i < 2; i++) {
        loam_world_destroy(view->worlds[i]);
        loam_recipe_destroy(view->recipes[i]);
    }
}
