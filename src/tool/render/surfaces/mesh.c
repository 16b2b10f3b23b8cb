/* A mesh by itself. Its weights lie in its UVs, as in a bake, and its textures are read live. */
#include "render/code.h"
#include "render/model.h"
#include "render/surfaces/flat.h"

static loam_mesh_info describe(const loam_world *world) {
    loam_world_info about = {.struct_size = sizeof about};
    loam_mesh_info mesh = {.struct_size = sizeof mesh};
    loam_world_describe(world, &about);
    loam_mesh_describe(about.surface, &mesh, NULL);
    return mesh;
}

/* Looks at the middle of its bounds, from as near as shows every vertex. */
static loam_status overview(tool_run *tool, const loam_world *world, double aspect,
                            render_shot *shot) {
    (void)tool;
    const double margin = 1.15;
    loam_mesh_info mesh = describe(world);
    loam_surface_info info = render_surface_info(world);
    render_camera *camera = &shot->camera;
    camera->focus = vec_scale((vec){mesh.least[0] + mesh.most[0], mesh.least[1] + mesh.most[1],
                                    mesh.least[2] + mesh.most[2]},
                              0.5);
    render_eye eye = render_camera_eye(camera, &info, 1, 1);
    camera->distance = 0;
    for (size_t i = 0; i < 3 * (size_t)mesh.triangle_count; i++) {
        const float *p = mesh.positions + 3 * (size_t)mesh.indices[i];
        vec offset = vec_sub((vec){p[0], p[1], p[2]}, camera->focus);
        double aside =
            fmax(fabs(vec_dot(offset, eye.up)), fabs(vec_dot(offset, eye.right)) / aspect);
        camera->distance =
            fmax(camera->distance, 2 * margin * aside / eye.pixel - vec_dot(offset, eye.forward));
    }
    return LOAM_OK;
}

static loam_status create(render_scene *scene, const render_shot *shot) {
    render_model *model = scene->own = render_allocate(scene, 1, sizeof *model);
    scene->draws = render_allocate(scene, 1, sizeof *scene->draws);
    if (!model || !scene->draws)
        return LOAM_ERROR_MEMORY;
    scene->shader = render_mesh_frag;
    int shift = (int)render_clamp(ceil(log2(shot->height * shot->detail)), 6, 12);
    model->view.columns = model->view.rows = 1 << shift;
    model->levels = 3; /* coarser ones would mix the charts */
    loam_mesh_info mesh = describe(scene->world);
    LOAM_TRY(render_model_create(scene, shot, &mesh, 0, model));
    render_model_table *table = model->constants.mapped;
    table->span = (float)scene->info.width;
    loam_material_info own = {.struct_size = sizeof own};
    if (mesh.own && !mesh.unwrapped)
        loam_material_describe(mesh.own, &own);
    table->material = own.maps & LOAM_MAP_NORMAL ? render_material_handle(scene, mesh.own) : -1;
    return LOAM_OK;
}

static void destroy(render_scene *scene) {
    render_model_destroy(scene, scene->own);
}

static loam_status gather(render_scene *scene, const render_shot *shot, const render_eye *eye,
                          double deadline) {
    (void)deadline;
    scene->draw_count = 0;
    return render_model_gather(scene, shot, eye, scene->own);
}

static void bind(const render_scene *scene) {
    render_model_bind(scene, scene->own);
}

const render_surface render_mesh = {.position = render_flat_position,
                                    .place = render_flat_place,
                                    .overview = overview,
                                    .pitch = 25,
                                    .create = create,
                                    .destroy = destroy,
                                    .gather = gather,
                                    .bind = bind};
