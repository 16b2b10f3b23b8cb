/* Planets, as the six faces of a cube. A place is a longitude and a latitude. */
#include "render/surfaces/tiles.h"

#include <loam/planet.h>

static vec position_of_place(const loam_surface_info *info, const double place[2],
                             double altitude) {
    double longitude = place[0] * RENDER_RADIANS, latitude = place[1] * RENDER_RADIANS;
    vec direction = {cos(latitude) * sin(longitude), sin(latitude), cos(latitude) * cos(longitude)};
    return vec_scale(direction, info->radius + altitude);
}

static void place_of_position(const loam_surface_info *info, vec position, double place[2]) {
    (void)info;
    place[0] = atan2(position.x, position.z) / RENDER_RADIANS;
    place[1] = atan2(position.y, hypot(position.x, position.z)) / RENDER_RADIANS;
}

static loam_status overview(tool_run *tool, const loam_world *world, double aspect,
                            render_shot *shot) {
    (void)tool;
    render_camera *camera = &shot->camera;
    loam_surface_info info = render_surface_info(world);
    double half = atan(tan(camera->fov * RENDER_RADIANS / 2) * fmin(aspect, 1));
    camera->focus = position_of_place(&info, (double[]){0, 15}, 0);
    camera->distance = 1.08 * (info.radius + info.highest) / sin(half) - info.radius;
    return LOAM_OK;
}

static vec position(const render_scene *scene, loam_face face, double u, double v,
                    double altitude) {
    double d[3];
    loam_planet_direction(scene->about.surface, face, u, v, d);
    return vec_scale((vec){d[0], d[1], d[2]}, scene->info.radius + altitude);
}

static loam_status create(render_scene *scene, const render_shot *shot) {
    tile_map map = {.first_face = LOAM_FACE_PX,
                    .face_count = 6,
                    .columns = 2,
                    .rows = 2,
                    .size = scene->info.radius,
                    .position = position};
    return render_tiles_create(scene, shot, map);
}

const render_surface render_planet = {.position = position_of_place,
                                      .place = place_of_position,
                                      .overview = overview,
                                      .pitch = 90,
                                      .create = create,
                                      .destroy = render_tiles_destroy,
                                      .gather = render_tiles_gather,
                                      .bind = render_tiles_bind,
                                      .inherit = render_tiles_inherit};
