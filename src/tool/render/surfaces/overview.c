/* The default camera over flat surfaces: all the dry ground, in the middle of the picture. */
#include "render/surfaces/flat.h"

#include <loam/bake.h>

enum {
    SIDE = 96,
    AREA = SIDE * SIDE
};

static const double margin = 1.08;

/* What the picture must hold. */
typedef struct outline {
    vec points[AREA + 4];
    int count;
    float altitudes[AREA];
} outline;

static void find_points(const loam_surface_info *info, double water, outline *ground) {
    for (int i = 0; i < AREA; i++) {
        int column = i % SIDE, row = i / SIDE;
        double place[] = {(column + 0.5) / SIDE * info->width, (row + 0.5) / SIDE * info->depth};
        if (ground->altitudes[i] > water)
            ground->points[ground->count++] =
                render_flat_position(info, place, ground->altitudes[i]);
    }
    /* A rock or two in the sea are no picture. */
    if (water >= info->lowest && ground->count > SIDE)
        return;
    for (int i = 0; i < 4; i++)
        ground->points[ground->count++] =
            render_flat_position(info, (double[]){i & 1 ? info->width : 0, i & 2 ? info->depth : 0},
                                 fmax(info->lowest, water));
}

/* How far back the eye must be for the points to lie within `slope` of its axis, towards `side`. */
static double distance_for(const outline *ground, vec focus, vec forward, vec side, double slope) {
    double distance = -INFINITY;
    for (int i = 0; i < ground->count; i++) {
        vec offset = vec_sub(ground->points[i], focus);
        distance = fmax(distance, vec_dot(offset, side) / slope - vec_dot(offset, forward));
    }
    return distance;
}

/* How far the eye must slide along `side` for the points to reach as far either way. */
static double centre(const outline *ground, vec eye, vec forward, vec side, double most) {
    double low = -most, high = most;
    for (int step = 0; step < 24; step++) {
        double slide = (low + high) / 2, first = INFINITY, last = -INFINITY;
        for (int i = 0; i < ground->count; i++) {
            vec offset = vec_sub(ground->points[i], eye);
            double seen = (vec_dot(offset, side) - slide) / vec_dot(offset, forward);
            first = fmin(first, seen);
            last = fmax(last, seen);
        }
        *(first + last > 0 ? &low : &high) = slide;
    }
    return (low + high) / 2;
}

static void frame(const loam_surface_info *info, const outline *ground, double aspect,
                  render_camera *camera) {
    box bounds = box_empty();
    for (int i = 0; i < ground->count; i++)
        bounds = box_add(bounds, ground->points[i]);
    vec size = vec_sub(bounds.most, bounds.least);
    camera->focus = vec_add(bounds.least, (vec){size.x / 2, size.y / 5, size.z / 2});
    render_eye eye = render_camera_eye(camera, info, 1, 1);
    double high = eye.pixel / 2 / margin, needs[4];
    for (int i = 0; i < 4; i++)
        needs[i] = distance_for(ground, camera->focus, eye.forward,
                                vec_scale(i < 2 ? eye.up : eye.right, i % 2 ? -1 : 1),
                                i < 2 ? high : high * aspect);
    /* From low down or through a wide lens, sliding up would take the focus far off the ground. */
    bool slides = camera->pitch >= 20 && camera->fov <= 60;
    camera->distance = fmax(slides ? (needs[0] + needs[1]) / 2 : fmax(needs[0], needs[1]),
                            (needs[2] + needs[3]) / 2);
    vec position = vec_step(camera->focus, eye.forward, -camera->distance);
    double across = centre(ground, position, eye.forward, eye.right, vec_length(size));
    double rise = slides ? centre(ground, position, eye.forward, eye.up, vec_length(size)) : 0;
    /* The new focus stays level with the old one. */
    double along = slides ? -rise * eye.up.y / eye.forward.y : 0;
    camera->focus = vec_step(vec_step(camera->focus, eye.right, across), eye.up, rise);
    camera->focus = vec_step(camera->focus, eye.forward, along);
    camera->distance += along;
}

loam_status render_flat_overview(tool_run *tool, const loam_world *world, double aspect,
                                 render_shot *shot) {
    outline *ground = tool_allocate(tool, 1, sizeof *ground);
    loam_bake_desc desc = {.struct_size = sizeof desc,
                           .view = {.columns = SIDE, .rows = SIDE},
                           .altitude = {ground->altitudes, SIDE, SIDE, 1, LOAM_F32, 0}};
    LOAM_TRY(loam_world_bake(world, &desc, tool->error));
    loam_surface_info info = render_surface_info(world);
    find_points(&info, shot->has_water ? shot->water : -INFINITY, ground);
    frame(&info, ground, aspect, &shot->camera);
    return LOAM_OK;
}
