#include "render/model.h"

#include <string.h>

/* See shaders/model.glsl for both layouts. */
static void write_vertices(const loam_mesh_info *mesh, int first, render_vertex *vertices) {
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        const float *p = mesh->positions + 3 * (size_t)mesh->indices[i];
        int number = first + i / 3, high = MODEL_PLACE + number / 1024;
        vec3 position = {p[0], p[1], p[2]};
        vec3 place = {(float)(number % 32 * 2 + (i % 3 == 1)),
                      (float)(number / 32 % 32 * 2 + (i % 3 == 2)), (float)high};
        vertices[i] = (render_vertex){position, position, position, position, place};
    }
}

static void write_triangles(const loam_mesh_info *mesh, vec4 *texels) {
    for (int i = 0; i < 3 * mesh->triangle_count; i += 3) {
        uint32_t corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = (uint32_t)mesh->triangle_count + 3 * mesh->indices[i + k];
        *texels++ = (vec4){(float)corners[0], (float)corners[1], (float)corners[2], 0};
    }
    for (size_t i = 0; i < (size_t)mesh->vertex_count; i++) {
        const float *p = mesh->positions + 3 * i, *n = mesh->normals + 3 * i;
        *texels++ = (vec4){p[0], p[1], p[2], mesh->uvs[2 * i]};
        *texels++ = (vec4){n[0], n[1], n[2], mesh->uvs[2 * i + 1]};
        memcpy(texels++, mesh->tangents + 4 * i, sizeof *texels);
    }
}

static loam_status upload_triangles(render_scene *scene, const loam_mesh_info *mesh,
                                    render_model *model) {
    double count = mesh->triangle_count + 3.0 * mesh->vertex_count;
    if (count > (double)MODEL_COLUMNS * MODEL_COLUMNS)
        return loam_fail(scene->tool->error, LOAM_ERROR_LIMIT,
                         "the mesh has %d triangles, and about 6 million can be drawn: take a part "
                         "or a coarser level with `node`",
                         mesh->triangle_count);
    loam_rect all = {0, 0, MODEL_COLUMNS, (int)ceil(count / MODEL_COLUMNS)};
    gpu_image_desc desc = {VK_FORMAT_R32G32B32A32_SFLOAT, all.width, all.height, .layers = 1};
    LOAM_TRY(gpu_image_create(scene->gpu, desc, &model->triangles));
    vec4 *texels = render_allocate(scene, (size_t)all.width * all.height, sizeof *texels);
    if (!texels)
        return LOAM_ERROR_MEMORY;
    write_triangles(mesh, texels);
    loam_status status =
        gpu_image_write(scene->gpu, &model->triangles, 0, 0, all, texels, sizeof *texels);
    loam_context_release(scene->tool->context, texels);
    return status;
}

/* Planes of the atlas's channels, and of the ground under a prop. */
typedef struct atlas_work {
    uint16_t *planes, *texels;
    float *ground; /* normals, then altitudes */
} atlas_work;

static void pack_ground(const render_scene *scene, const atlas_work *work, size_t area) {
    const loam_surface_info *info = &scene->info;
    for (size_t i = 0; i < 4 * area; i++) {
        double value = i % 4 < 3 ? 0.5 + 0.5 * work->ground[i / 4 * 3 + i % 4]
                                 : (work->ground[3 * area + i / 4] - info->lowest) /
                                       fmax(info->highest - info->lowest, 1e-9);
        work->texels[i] = (uint16_t)lround(render_clamp(value, 0, 1) * UINT16_MAX);
    }
}

/* Its slices are as a tile's. */
static loam_status bake_level(const render_scene *scene, const render_model *model, int level,
                              const atlas_work *work) {
    int side = model->view.columns >> level, slices = model->atlas.desc.layers;
    size_t area = (size_t)side * side;
    loam_image images[LOAM_MAX_LAYERS + LOAM_OVERLAY_PLANES];
    memset(work->planes, 0, area * 4 * (size_t)(slices - 1) * sizeof *work->planes);
    for (int i = 0; i < 4 * (slices - 1); i++)
        images[i] = (loam_image){work->planes + i * area, side, side, 1, LOAM_U16, 0};
    loam_bake_desc desc = {.struct_size = sizeof desc,
                           .view = model->view,
                           .level = level,
                           .season = model->season,
                           .weights = images};
    if (scene->info.kind != LOAM_SURFACE_MESH) {
        desc.ground_normal = (loam_image){work->ground, side, side, 3, LOAM_F32, 0};
        desc.altitude = (loam_image){work->ground + 3 * area, side, side, 1, LOAM_F32, 0};
    }
    LOAM_TRY(loam_world_bake(model->rules.split->channels, &desc, scene->tool->error));
    if (loam_world_overlays(scene->world).any) {
        desc.weights = images + 4 * (slices - 2);
        LOAM_TRY(loam_world_bake_overlays(scene->world, &desc, scene->tool->error));
    }
    for (int slice = 0; slice < slices; slice++) {
        if (slice == 0)
            pack_ground(scene, work, area);
        for (size_t i = 0; slice > 0 && i < 4 * area; i++)
            work->texels[i] = work->planes[(4 * (size_t)(slice - 1) + i % 4) * area + i / 4];
        LOAM_TRY(gpu_image_write(scene->gpu, &model->atlas, slice, level,
                                 (loam_rect){0, 0, side, side}, work->texels,
                                 4 * sizeof(uint16_t)));
    }
    return LOAM_OK;
}

static loam_status bake_atlas(const render_scene *scene, float season, render_model *model) {
    size_t values = 4 * (size_t)model->view.columns * model->view.rows;
    atlas_work work = {render_allocate(scene, values * model->atlas.desc.layers, sizeof(uint16_t)),
                       .ground = render_allocate(scene, values, sizeof(float))};
    loam_status status = work.planes && work.ground ? LOAM_OK : LOAM_ERROR_MEMORY;
    if (work.planes)
        work.texels = work.planes + values * (model->atlas.desc.layers - 1);
    model->season = season;
    for (int level = 0; level < model->levels && status == LOAM_OK; level++)
        status = bake_level(scene, model, level, &work);
    loam_context_release(scene->tool->context, work.planes);
    loam_context_release(scene->tool->context, work.ground);
    return status;
}

loam_status render_model_create(render_scene *scene, const render_shot *shot,
                                const loam_mesh_info *mesh, int first, render_model *model) {
    LOAM_TRY(upload_triangles(scene, mesh, model));
    model->range.count = 3 * (uint32_t)mesh->triangle_count;
    LOAM_TRY(gpu_buffer_create(scene->gpu, model->range.count * sizeof(render_vertex),
                               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, true, &model->vertices));
    write_vertices(mesh, first, model->vertices.mapped);
    render_draw *draw = &model->draw;
    draw->bounds =
        (box){vec_add(draw->origin, (vec){mesh->least[0], mesh->least[1], mesh->least[2]}),
              vec_add(draw->origin, (vec){mesh->most[0], mesh->most[1], mesh->most[2]})};
    draw->vertices = &model->vertices;
    draw->ranges = &model->range;
    draw->range_count = 1;

    LOAM_TRY(render_constants_create(scene, NULL, sizeof(render_model_table), &model->constants));
    render_model_table *table = memset(model->constants.mapped, 0, sizeof *table);
    table->first = first;
    table->count = mesh->triangle_count;
    LOAM_TRY(
        render_rules_create(scene, LOAM_BAKED_WEIGHTS, shot->live, &model->rules, &table->program));
    int slices =
        1 + (model->rules.split->channel_count + 3) / 4 + loam_world_overlays(scene->world).any;
    gpu_image_desc desc = {VK_FORMAT_R16G16B16A16_UNORM, model->view.columns, model->view.rows,
                           slices, .levels = model->levels};
    LOAM_TRY(gpu_image_create(scene->gpu, desc, &model->atlas));
    return bake_atlas(scene, shot->season, model);
}

void render_model_destroy(const render_scene *scene, render_model *model) {
    loam_split_destroy(model->rules.split);
    gpu_image_destroy(scene->gpu, &model->triangles);
    gpu_image_destroy(scene->gpu, &model->atlas);
    gpu_buffer_destroy(scene->gpu, &model->vertices);
    gpu_buffer_destroy(scene->gpu, &model->constants);
}

loam_status render_model_gather(render_scene *scene, const render_shot *shot, const render_eye *eye,
                                render_model *model) {
    model->draw.seen = render_eye_sees(eye, model->draw.bounds);
    scene->draws[scene->draw_count++] = model->draw;
    bool seasonal = loam_world_overlays(scene->world).seasonal ||
                    (!model->rules.live && model->rules.split->moves);
    if (!seasonal || shot->season == model->season)
        return LOAM_OK;
    return bake_atlas(scene, shot->season, model);
}

void render_model_bind(const render_scene *scene, const render_model *model) {
    gpu_bind_buffer(scene->gpu, BIND_SURFACE_CONSTANTS, &model->constants);
    gpu_bind_view(scene->gpu, BIND_SURFACE, model->atlas.view, GPU_CLAMP);
    gpu_bind_view(scene->gpu, BIND_SURFACE + 1, model->triangles.view, GPU_NEAREST);
}
