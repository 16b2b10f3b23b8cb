/* Terrains, and canvases as level ones. */
#include "render/surfaces/flat.h"
#include "render/surfaces/tiles.h"

enum {
    MOST_ROOTS = 64
};

static vec position(const render_scene *scene, loam_face face, double u, double v,
                    double altitude) {
    (void)face;
    const loam_surface_info *info = &scene->info;
    return render_flat_position(info, (double[]){u * info->width, v * info->depth}, altitude);
}

static loam_status create(render_scene *scene, const render_shot *shot) {
    double ratio = scene->info.width / scene->info.depth;
    tile_map map = {.first_face = LOAM_FACE_MAP,
                    .face_count = 1,
                    .columns = (int)render_clamp(round(2 * ratio), 2, MOST_ROOTS),
                    .rows = (int)render_clamp(round(2 / ratio), 2, MOST_ROOTS),
                    .walls = true,
                    .position = position};
    map.size = fmax(scene->info.width / map.columns, scene->info.depth / map.rows);
    return render_tiles_create(scene, shot, map);
}

const render_surface render_terrain = {.position = render_flat_position,
                                       .place = render_flat_place,
                                       .overview = render_flat_overview,
                                       .pitch = 30,
                                       .create = create,
                                       .destroy = render_tiles_destroy,
                                       .gather = render_tiles_gather,
                                       .bind = render_tiles_bind,
                                       .inherit = render_tiles_inherit};
