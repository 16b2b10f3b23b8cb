/* What the mouse and the keys do. */
#include "view/viewer.h"

const char *const viewer_help[] = {
    "drag: orbit    right drag: look    Shift drag: pan    wheel: zoom",
    "W A S D Q E: fly    click: print what lies there",
    "m M: method    v V: debug view    , . : turn the sun",
    "[ ]: season    space: run the seasons",
    "b: brush    c: print the camera    h: hide this    Esc: quit",
    NULL};

static render_eye find_eye(const viewer *view) {
    return render_camera_eye(&view->shot.camera, &viewer_scene(view)->info, view->shot.width,
                             view->shot.height);
}

static loam_status camera_moved(viewer *view) {
    view->moved = true;
    return render_shot_clear(view->tool, viewer_scene(view)->world, &view->shot);
}

static void turn(render_camera *camera, double right, double down) {
    camera->heading += right;
    camera->pitch = render_clamp(camera->pitch + down, -89, 90);
}

/* Turns about the eye. */
static void look(viewer *view, int x, int y) {
    render_camera *camera = &view->shot.camera;
    vec before = find_eye(view).position;
    double step = camera->fov / view->shot.height;
    turn(camera, x * step, y * step);
    camera->focus = vec_step(before, find_eye(view).forward, camera->distance);
    /* On a planet the compass has turned with the focus. */
    render_camera_move(camera, &viewer_scene(view)->info, before);
}

/* Slides the focus along the ground. */
static loam_status pan(viewer *view, int x, int y) {
    const render_scene *scene = viewer_scene(view);
    render_camera *camera = &view->shot.camera;
    render_compass compass = render_compass_at(&scene->info, camera->focus);
    double step = camera->distance * find_eye(view).pixel, place[2];
    vec to = vec_step(camera->focus, render_compass_point(&compass, camera->heading, 0), y * step);
    to = vec_step(to, render_compass_point(&compass, camera->heading + 90, 0), -x * step);
    scene->surface->place(&scene->info, to, place);
    double altitude;
    LOAM_TRY(render_floor(view->tool, scene->world, &view->shot, place, &altitude));
    camera->focus = scene->surface->position(&scene->info, place, altitude);
    return LOAM_OK;
}

static int count_methods(void) {
    int count = 1;
    while (loam_method_name((loam_method)count))
        count++;
    return count;
}

/* The next of `count` choices, but for one that suits only voxels. */
static int cycle(const viewer *view, int count, int now, int step, int for_voxels) {
    now = (now + step + count) % count;
    bool skips = now == for_voxels && viewer_scene(view)->info.kind != LOAM_SURFACE_VOXELS;
    return skips ? (now + step + count) % count : now;
}

static void turn_sun(viewer *view, double degrees) {
    render_shot *shot = &view->shot;
    render_compass compass = render_compass_at(&viewer_scene(view)->info, shot->camera.focus);
    double azimuth = atan2(vec_dot(shot->sun, compass.east), vec_dot(shot->sun, compass.north));
    double elevation = asin(render_clamp(vec_dot(shot->sun, compass.up), -1, 1));
    shot->sun = render_compass_point(&compass, azimuth / RENDER_RADIANS + degrees,
                                     elevation / RENDER_RADIANS);
}

/* A field's view takes a scene of its own, and one that the world cannot show is passed over. */
static void next_debug_view(viewer *view, int step) {
    int count = 0, before = view->shot.debug;
    while (render_debug_names[count])
        count++;
    for (int tries = 0; tries < count; tries++) {
        view->shot.debug = cycle(view, count, view->shot.debug, step, DEBUG_AXES);
        if (render_debug_field(view->shot.debug) == viewer_scene(view)->field ||
            viewer_load(view, view->method) == LOAM_OK)
            return;
    }
    view->shot.debug = before;
}

static void press(viewer *view, char key) {
    render_shot *shot = &view->shot;
    const render_scene *scene = viewer_scene(view);
    switch (key) {
    case 'm':
    case 'M':
        viewer_reload(view, cycle(view, count_methods(), (int)scene->about.method,
                                  key == 'm' ? 1 : -1, LOAM_METHOD_VOXEL));
        return;
    case 'v':
    case 'V':
        next_debug_view(view, key == 'v' ? 1 : -1);
        break;
    case '[':
    case ']':
        view->brush.measured = false;
        shot->season = (float)render_clamp(shot->season + (key == ']' ? 0.05 : -0.05), 0, 1);
        break;
    case ' ':
        view->drift = view->drift ? 0 : 1;
        view->brush.measured = false;
        break;
    case ',':
    case '.':
        turn_sun(view, key == '.' ? 10 : -10);
        break;
    case 'c':
        tool_say(view->tool, "%s", render_camera_words(view->tool, &scene->info, &shot->camera));
        return;
    case 'h':
        view->helps = !view->helps;
        view->exposed = true;
        return;
    default:
        return;
    }
    view->moved = true;
}

loam_status viewer_handle(viewer *view, const view_event *event) {
    render_camera *camera = &view->shot.camera;
    if (viewer_brush_handle(view, event))
        return LOAM_OK;
    switch (event->kind) {
    case VIEW_CLICK:
        return viewer_probe(view, event->x, event->y);
    case VIEW_ORBIT:
        turn(camera, 0.25 * event->x, 0.25 * event->y);
        return camera_moved(view);
    case VIEW_LOOK:
        look(view, event->x, event->y);
        return camera_moved(view);
    case VIEW_PAN:
        LOAM_TRY(pan(view, event->x, event->y));
        return camera_moved(view);
    case VIEW_WHEEL:
        camera->distance = render_clamp(camera->distance * pow(0.8, event->y), 0.05, 1e10);
        return camera_moved(view);
    case VIEW_KEY:
        press(view, event->key);
        return LOAM_OK;
    default:
        view->quits |= event->kind == VIEW_QUIT;
        view->exposed |= event->kind == VIEW_EXPOSED;
        return LOAM_OK;
    }
}

loam_status viewer_advance(viewer *view, double seconds) {
    render_shot *shot = &view->shot;
    if (view->drift) {
        const double year = 8; /* seconds from 0 to 1 */
        shot->season = (float)render_clamp(shot->season + view->drift * seconds / year, 0, 1);
        view->drift = shot->season == 1 ? -1 : shot->season == 0 ? 1 : view->drift;
        view->moved = true;
    }
    double flight[3];
    view_window_flight(view->window, flight);
    if (flight[0] == 0 && flight[1] == 0 && flight[2] == 0)
        return LOAM_OK;
    /* Speed follows the height over the ground, so the keys suit an orbit and a footpath alike. */
    const render_scene *scene = viewer_scene(view);
    render_eye eye = find_eye(view);
    render_compass compass = render_compass_at(&scene->info, eye.position);
    double place[2], ground;
    scene->surface->place(&scene->info, eye.position, place);
    LOAM_TRY(render_floor(view->tool, scene->world, shot, place, &ground));
    double step = seconds * (fabs(compass.altitude - ground) + 1);
    vec way = vec_step(vec_step(vec_scale(eye.right, flight[0]), compass.up, flight[1]),
                       eye.forward, flight[2]);
    shot->camera.focus = vec_step(shot->camera.focus, way, step);
    return camera_moved(view);
}
