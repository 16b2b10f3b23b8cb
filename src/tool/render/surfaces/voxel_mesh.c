/* Voxel worlds: a greedy mesh, and the voxels themselves as a texture. */
#include "render/code.h"
#include "render/surfaces/flat.h"
#include "render/surfaces/quads.h"

#include <string.h>

/* Rounding opens pinholes where a quad's corner meets another's edge, so quads grow by a sliver of
 * a pixel, up to this much of a voxel. */
static const double most_growth = 0.05;

typedef struct voxel_store {
    loam_voxels_info info;
    uint8_t *values; /* until the mesh is made */
    render_quads quads;
    render_rules rules;
    float season; /* of `opacities` */
    int density;
    render_range *ranges; /* one for each draw */
    gpu_image volume, opacities;
    gpu_buffer constants;
} voxel_store;

static loam_status upload_volume(render_scene *scene, voxel_store *store) {
    const loam_box *bounds = &store->info.bounds;
    const int *size = bounds->size;
    int most_layers = (int)scene->gpu->properties.limits.maxImageArrayLayers;
    if ((double)size[0] * size[1] * size[2] > 0x1p30 || size[1] > most_layers)
        return loam_fail(scene->tool->error, LOAM_ERROR_LIMIT,
                         "the voxels span %d x %d x %d: drawing takes 2^30 in all, %d high",
                         size[0], size[1], size[2], most_layers);
    gpu_image_desc desc = {VK_FORMAT_R8_UNORM, size[0], size[2], .layers = size[1]};
    LOAM_TRY(gpu_image_create(scene->gpu, desc, &store->volume));
    size_t area = (size_t)size[0] * size[2];
    store->values = render_allocate(scene, size[1], area);
    if (!store->values)
        return LOAM_ERROR_MEMORY;
    for (int y = 0; y < size[1]; y++) {
        loam_box level = *bounds;
        level.corner[1] += y;
        level.size[1] = 1;
        uint8_t *values = store->values + y * area;
        LOAM_TRY(loam_voxels_read(scene->about.surface, &level, values, scene->tool->error));
        LOAM_TRY(gpu_image_write(scene->gpu, &store->volume, y, 0,
                                 (loam_rect){0, 0, size[0], size[2]}, values, 1));
    }
    return LOAM_OK;
}

static loam_status describe_kinds(render_scene *scene, const render_shot *shot,
                                  voxel_store *store) {
    LOAM_TRY(render_constants_create(scene, NULL, sizeof(render_voxel_table), &store->constants));
    render_voxel_table *table = memset(store->constants.mapped, 0, sizeof *table);
    for (int i = 0; i < LOAM_COUNT(table->kinds); i++)
        table->kinds[i] = loam_world_voxel_kind(scene->world, i / 3, i % 3 - 1);
    for (int slot = 0; slot < scene->about.layer_count; slot++)
        table->turns[scene->order[slot]] = slot;
    int layers[LOAM_MAX_LAYERS], count;
    for (int kind = 1; (count = loam_world_voxel_layers(scene->world, kind, layers)); kind++) {
        table->bases[kind] = layers[0];
        for (int i = 1; i < count; i++)
            table->overlays[kind * 8 + layers[i] / 32] |= (int)(1u << layers[i] % 32);
    }
    return render_rules_create(scene, LOAM_BAKED_OPACITIES, shot->live, &store->rules,
                               &table->program);
}

static loam_status paint_opacities(const render_scene *scene, float season, voxel_store *store) {
    LOAM_TRY(gpu_flush(scene->gpu));
    gpu_image_destroy(scene->gpu, &store->opacities);
    LOAM_TRY(render_quads_paint(scene, store->rules.split, season, &store->quads, &store->density,
                                &store->opacities));
    store->season = season;
    return LOAM_OK;
}

static vec to_vec(const int v[3]) {
    return (vec){v[0], v[1], v[2]};
}

static void write_quad(const voxel_store *store, const render_quad *quad, render_draw *draw,
                       render_vertex vertices[4]) {
    const quad_axes *axes = &render_quad_axes[quad->face];
    vec right = to_vec(axes->right), down = to_vec(axes->down);
    vec middle =
        vec_step(vec_add(to_vec(quad->voxel), (vec){0.5, 0.5, 0.5}), to_vec(axes->normal), 0.5);
    for (int i = 0; i < 4; i++) {
        int across = i % 2, below = i / 2;
        vec corner = vec_step(vec_step(middle, right, across * quad->width - 0.5), down,
                              below * quad->height - 0.5);
        vec grown = vec_step(vec_step(corner, right, (2 * across - 1) * most_growth), down,
                             (2 * below - 1) * most_growth);
        corner = vec_scale(corner, store->info.size);
        grown = vec_scale(grown, store->info.size);
        draw->bounds = box_add(draw->bounds, grown);
        render_vertex *vertex = &vertices[i];
        vertex->drawn = vertex->ground = vec_narrow(vec_sub(corner, draw->origin));
        vertex->coarse_drawn = vertex->coarse_ground = vec_narrow(vec_sub(grown, draw->origin));
        vertex->place = (vec3){(float)(quad->atlas[0] + across * quad->width * store->density),
                               (float)(quad->atlas[1] + below * quad->height * store->density),
                               (float)quad->face};
    }
}

static loam_status upload_mesh(render_scene *scene, voxel_store *store) {
    const render_quads *quads = &store->quads;
    int chunks = 0;
    for (int i = 0; i < quads->count; i++)
        chunks += i == 0 || quads->items[i].chunk != quads->items[i - 1].chunk;
    scene->draws = render_allocate(scene, chunks, sizeof *scene->draws);
    store->ranges = render_allocate(scene, chunks, sizeof *store->ranges);
    if (!scene->draws || !store->ranges)
        return LOAM_ERROR_MEMORY;
    size_t room = LOAM_MAX(quads->count, 1);
    LOAM_TRY(gpu_buffer_create(scene->gpu, room * 4 * sizeof(render_vertex),
                               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, true, &scene->vertices));
    LOAM_TRY(gpu_buffer_create(scene->gpu, room * 6 * sizeof(uint32_t),
                               VK_BUFFER_USAGE_INDEX_BUFFER_BIT, true, &scene->indices));
    for (int i = 0; i < quads->count; i++) {
        const render_quad *quad = &quads->items[i];
        if (i == 0 || quad->chunk != quad[-1].chunk) {
            store->ranges[scene->draw_count].first = 6 * i;
            scene->draws[scene->draw_count] =
                (render_draw){.bounds = box_empty(),
                              .origin = vec_scale(to_vec(quad->voxel), store->info.size),
                              .ranges = &store->ranges[scene->draw_count],
                              .range_count = 1};
            scene->draw_count++;
        }
        write_quad(store, quad, &scene->draws[scene->draw_count - 1],
                   (render_vertex *)scene->vertices.mapped + 4 * i);
        static const uint32_t corners[] = {0, 2, 3, 0, 3, 1};
        for (int k = 0; k < 6; k++)
            ((uint32_t *)scene->indices.mapped)[6 * i + k] = 4 * i + corners[k];
        store->ranges[scene->draw_count - 1].count += 6;
    }
    return LOAM_OK;
}

static loam_status create(render_scene *scene, const render_shot *shot) {
    voxel_store *store = scene->own = render_allocate(scene, 1, sizeof *store);
    if (!store)
        return LOAM_ERROR_MEMORY;
    scene->shader = render_voxels_frag;
    store->info.struct_size = sizeof store->info;
    LOAM_TRY(loam_voxels_describe(scene->about.surface, &store->info, scene->tool->error));
    LOAM_TRY(upload_volume(scene, store));
    LOAM_TRY(render_quads_find(scene, &store->info.bounds, store->values, &store->quads));
    loam_context_release(scene->tool->context, store->values);
    store->values = NULL;
    LOAM_TRY(describe_kinds(scene, shot, store));
    LOAM_TRY(paint_opacities(scene, shot->season, store));
    return upload_mesh(scene, store);
}

static void destroy(render_scene *scene) {
    voxel_store *store = scene->own;
    loam_split_destroy(store->rules.split);
    gpu_image_destroy(scene->gpu, &store->volume);
    gpu_image_destroy(scene->gpu, &store->opacities);
    gpu_buffer_destroy(scene->gpu, &store->constants);
    loam_context_release(scene->tool->context, store->values);
    loam_context_release(scene->tool->context, store->quads.items);
    loam_context_release(scene->tool->context, store->ranges);
}

static loam_status gather(render_scene *scene, const render_shot *shot, const render_eye *eye,
                          double deadline) {
    (void)deadline;
    voxel_store *store = scene->own;
    if (store->rules.split->moves && !store->rules.live && shot->season != store->season)
        LOAM_TRY(paint_opacities(scene, shot->season, store));
    render_voxel_table *table = store->constants.mapped;
    vec place =
        vec_sub(vec_scale(eye->position, 1 / store->info.size), to_vec(store->info.bounds.corner));
    vec whole = {floor(place.x), floor(place.y), floor(place.z)};
    table->eye_voxel = vec_narrow(whole);
    table->eye_part = vec_narrow(vec_sub(place, whole));
    table->per_metre = (float)(1 / store->info.size);
    for (int i = 0; i < scene->draw_count; i++) {
        render_draw *draw = &scene->draws[i];
        draw->seen = render_eye_sees(eye, draw->bounds);
        draw->morph_rate = (float)(eye->pixel / (64 * most_growth * store->info.size));
    }
    return LOAM_OK;
}

static void bind(const render_scene *scene) {
    const voxel_store *store = scene->own;
    gpu_bind_buffer(scene->gpu, BIND_SURFACE_CONSTANTS, &store->constants);
    gpu_bind_view(scene->gpu, BIND_SURFACE, store->opacities.view, GPU_CLAMP);
    gpu_bind_view(scene->gpu, BIND_SURFACE + 1, store->volume.view, GPU_NEAREST);
}

const render_surface render_voxels = {.position = render_flat_position,
                                      .place = render_flat_place,
                                      .overview = render_flat_overview,
                                      .pitch = 32,
                                      .create = create,
                                      .destroy = destroy,
                                      .gather = gather,
                                      .bind = bind};
