#include "render/scene.h"

#include "render/pages.h"
#include "render/props.h"

#include <string.h>

const render_surface *render_surface_of(const loam_surface_info *info) {
    static const render_surface *const surfaces[] = {
        [LOAM_SURFACE_CANVAS] = &render_terrain, [LOAM_SURFACE_TERRAIN] = &render_terrain,
        [LOAM_SURFACE_PLANET] = &render_planet,  [LOAM_SURFACE_VOXELS] = &render_voxels,
        [LOAM_SURFACE_MESH] = &render_mesh,
    };
    return surfaces[info->kind];
}

void *render_allocate(const render_scene *scene, size_t count, size_t size) {
    void *memory = loam_context_allocate(scene->tool->context, LOAM_MAX(count, 1) * size);
    if (!memory) {
        (void)tool_no_memory(scene->tool);
        return NULL;
    }
    return memset(memory, 0, count * size);
}

loam_status render_constants_create(const render_scene *scene, const void *data, size_t size,
                                    gpu_buffer *buffer) {
    LOAM_TRY(gpu_buffer_create(scene->gpu, size, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, true, buffer));
    if (data)
        memcpy(buffer->mapped, data, size);
    return LOAM_OK;
}

/* A field that all layers agree on is compiled in, and the code for its other values drops out. */
static void agree(int32_t *constant, int layer, int32_t value) {
    *constant = layer == 0 || *constant == value ? value : -1;
}

static loam_status read_layers(render_scene *scene) {
    loam_error *error = scene->tool->error;
    static const struct {
        const char *field;
        int bit;
    } features[] = {{"patches", USES_PATCHES},
                    {"lip", USES_THICKNESS},
                    {"chroma_cosine", USES_CHROMA},
                    {"chroma_sine", USES_CHROMA},
                    {"mapped", USES_COLOR_MAP}};
    int32_t *constants = scene->specialisation;
    constants[CONSTANT_USES] = loam_world_overlays(scene->world).puddles ? USES_PUDDLES : 0;
    for (int i = 0; i < scene->about.layer_count; i++) {
        render_layer *layer = &scene->layers[i];
        loam_word words[LOAM_MAX_CONSTANTS];
        layer->desc = &scene->descs[i];
        scene->descs[i].struct_size = sizeof *layer->desc;
        LOAM_TRY(loam_world_layer(scene->world, i, &scene->descs[i], error));
        LOAM_TRY(loam_world_layer_constants(scene->world, i, NULL, words, error));
        layer->relief = words[prepared_layer_field("relief")].number + layer->desc->thickness;
        for (int k = 0; k < LOAM_COUNT(features); k++)
            if (words[prepared_layer_field(features[k].field)].number != 0)
                constants[CONSTANT_USES] |= features[k].bit;
        agree(&constants[CONSTANT_TILING], i, words[prepared_layer_field("tiling")].integer);
        agree(&constants[CONSTANT_ROTATE], i, words[prepared_layer_field("rotate")].integer);
    }
    return LOAM_OK;
}

static loam_status create_constants(render_scene *scene) {
    loam_word words[LOAM_MAX_CONSTANTS] = {{0}};
    loam_world_blend_constants(scene->world, words);
    LOAM_TRY(render_constants_create(scene, words, sizeof words, &scene->blend));
    scene->specialisation[CONSTANT_LAYERS] = scene->about.layer_count;
    scene->specialisation[CONSTANT_METHOD] = (int32_t)scene->about.method;
    scene->specialisation[CONSTANT_BANDS] = prepared_blend_word(scene->world, "bands").integer;
    scene->specialisation[CONSTANT_OWN_ANISOTROPY] = !scene->gpu->anisotropic;

    for (int slot = 0; slot < scene->about.layer_count; slot++)
        scene->order[slot] = loam_world_slot_layer(scene->world, slot);
    LOAM_TRY(render_constants_create(scene, scene->order, sizeof scene->order, &scene->slots));
    size_t size = sizeof(loam_word) * loam_layer_constant_count() * LAYERS_PER_BUFFER;
    for (int i = 0; i < LOAM_COUNT(scene->constants); i++)
        LOAM_TRY(render_constants_create(scene, NULL, size, &scene->constants[i]));
    return LOAM_OK;
}

static bool share_materials(render_scene *scene) {
    const render_scene *before = scene->edit.before;
    bool same = before && before->about.layer_count == scene->about.layer_count &&
                before->more_materials + scene->more_materials == 0;
    for (int i = 0; same && i < scene->about.layer_count; i++) {
        same = scene->descs[i].material == before->descs[i].material;
        scene->layers[i].handle = before->layers[i].handle;
    }
    return same;
}

void render_scene_inherit(render_scene *scene) {
    render_scene *before = scene->edit.before;
    for (int i = 0; scene->same_materials && i < LOAM_COUNT(scene->textures); i++)
        TOOL_SWAP(gpu_image, scene->textures[i], before->textures[i]);
    if (scene->inherits)
        scene->surface->inherit(scene);
    scene->edit.before = NULL;
}

loam_status render_scene_create(tool_run *tool, gpu_device *gpu, const loam_recipe *recipe,
                                const render_edit *edit, const render_shot *shot,
                                render_scene **made) {
    render_scene *scene = *made = loam_context_allocate(tool->context, sizeof *scene);
    if (!scene)
        return tool_no_memory(tool);
    *scene = (render_scene){.tool = tool,
                            .gpu = gpu,
                            .recipe = recipe,
                            .world = edit->world ? edit->world : loam_recipe_world(recipe),
                            .edit = *edit,
                            .about.struct_size = sizeof scene->about,
                            .info.struct_size = sizeof scene->info};
    loam_world_describe(scene->world, &scene->about);
    loam_surface_describe(scene->about.surface, &scene->info);
    scene->surface = render_surface_of(&scene->info);
    scene->field = render_debug_field(shot->debug);
    scene->specialisation[CONSTANT_FIELD] = scene->field >= 0;
    LOAM_TRY(read_layers(scene));
    loam_mesh_info mesh = {.struct_size = sizeof mesh};
    if (loam_mesh_describe(scene->about.surface, &mesh, NULL) == LOAM_OK && mesh.own)
        LOAM_TRY(render_material_add(scene, mesh.own));
    LOAM_TRY(render_props_load(scene, shot));
    if (!(scene->same_materials = share_materials(scene)))
        LOAM_TRY(render_materials_upload(scene));
    LOAM_TRY(create_constants(scene));
    LOAM_TRY(scene->surface->create(scene, shot));
    LOAM_TRY(render_props_create(scene, shot));
    return shot->cache ? render_pages_create(scene) : LOAM_OK;
}

void render_scene_destroy(render_scene *scene) {
    if (!scene)
        return;
    gpu_discard(scene->gpu);
    render_pages_destroy(scene);
    render_props_destroy(scene);
    if (scene->own)
        scene->surface->destroy(scene);
    for (int i = 0; i < LOAM_COUNT(scene->textures); i++)
        gpu_image_destroy(scene->gpu, &scene->textures[i]);
    gpu_buffer *buffers[] = {&scene->blend, &scene->constants[0], &scene->constants[1],
                             &scene->slots, &scene->vertices,     &scene->indices};
    for (int i = 0; i < LOAM_COUNT(buffers); i++)
        gpu_buffer_destroy(scene->gpu, buffers[i]);
    loam_context_release(scene->tool->context, scene->own);
    loam_context_release(scene->tool->context, scene->draws);
    loam_context_release(scene->tool->context, scene);
}

loam_status render_scene_prepare(render_scene *scene, const render_shot *shot,
                                 const render_eye *eye, double deadline) {
    loam_shading_desc desc = {.struct_size = sizeof desc,
                              .anchor = {eye->position.x, eye->position.y, eye->position.z}};
    int count = loam_layer_constant_count(), material = prepared_layer_field("material");
    for (int i = 0; i < scene->about.layer_count; i++) {
        loam_word *words = scene->constants[i / LAYERS_PER_BUFFER].mapped;
        words += i % LAYERS_PER_BUFFER * count;
        LOAM_TRY(loam_world_layer_constants(scene->world, i, &desc, words, scene->tool->error));
        words[material].integer = scene->layers[i].handle;
    }
    scene->settled = true;
    LOAM_TRY(scene->surface->gather(scene, shot, eye, deadline));
    LOAM_TRY(render_props_gather(scene, shot, eye));
    return scene->pages ? render_pages_update(scene, shot, eye, deadline) : LOAM_OK;
}

void render_scene_bind(const render_scene *scene, int debug) {
    const gpu_device *gpu = scene->gpu;
    gpu_bind_buffer(gpu, BIND_BLEND, &scene->blend);
    gpu_bind_buffer(gpu, BIND_SLOTS, &scene->slots);
    for (int i = 0; i < LOAM_COUNT(scene->constants); i++)
        gpu_bind_buffer(gpu, BIND_LAYERS + i, &scene->constants[i]);
    for (int i = 0; i < LOAM_COUNT(scene->textures); i++)
        gpu_bind_view(gpu, BIND_MATERIALS + i, scene->textures[i].view,
                      i == LOAM_TEXTURE_TABLE ? GPU_CLAMP : GPU_REPEAT);
    scene->surface->bind(scene);
    if (render_pages_show(scene, debug))
        render_pages_bind(scene);
    if (scene->indices.buffer)
        vkCmdBindIndexBuffer(gpu->commands, scene->indices.buffer, 0, VK_INDEX_TYPE_UINT32);
}

void render_scene_draw(const render_scene *scene, const render_draw *draw, int range,
                       const render_eye *eye, int view) {
    const gpu_device *gpu = scene->gpu;
    render_push push = {vec_narrow(vec_sub(draw->origin, eye->position)), view, draw->morph_start,
                        draw->morph_rate};
    vkCmdPushConstants(gpu->commands, gpu->layout,
                       VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof push,
                       &push);
    const gpu_buffer *vertices = draw->vertices ? draw->vertices : &scene->vertices;
    vkCmdBindVertexBuffers(gpu->commands, 0, 1, &vertices->buffer, &(VkDeviceSize){0});
    if (draw->vertices)
        vkCmdDraw(gpu->commands, draw->ranges[range].count, 1, 0, 0);
    else
        vkCmdDrawIndexed(gpu->commands, draw->ranges[range].count, 1, draw->ranges[range].first,
                         draw->first_vertex, 0);
}
