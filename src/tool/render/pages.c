#include "render/pages.h"

#include <loam/vulkan.h>
#include <string.h>

enum {
    ATLAS_SLOTS = 40, /* along a side */
    BATCH = 32,
    MAP_COUNT = 3
};

struct render_pages {
    loam_paging paging;
    loam_cache *cache;
    loam_cache_info info;
    uint64_t table_version; /* on the device */
    float season;
    double blur; /* widens every footprint, until the frame's pages fit the atlas */
    gpu_image table, atlases[MAP_COUNT];
    gpu_buffer constants;

    /* Pages are recorded into the frame's own commands, or else baked on the CPU. */
    loam_vulkan *vulkan;
    loam_vulkan_world *world;
    loam_vulkan_recorder *recorder;
    uint8_t *texels;
};

bool render_pages_show(const render_scene *scene, int debug) {
    static const char *const views[] = {"none",      "mip",       "color",    "normal",
                                        "roughness", "occlusion", "metalness"};
    for (int i = 0; scene->pages && i < LOAM_COUNT(views); i++)
        if (strcmp(views[i], render_debug_names[debug]) == 0)
            return true;
    return false;
}

static int page_side(const render_pages *pages) {
    return pages->paging.page_size + 2 * pages->paging.border;
}

static loam_status create_recorder(const render_scene *scene, render_pages *pages) {
    const gpu_device *gpu = scene->gpu;
    tool_run *tool = scene->tool;
    loam_vulkan_desc device = {.struct_size = sizeof device,
                               .get_instance_proc_addr =
                                   (loam_vulkan_function)vkGetInstanceProcAddr,
                               .instance = gpu->vulkan->instance,
                               .physical_device = gpu->vulkan->physical,
                               .device = gpu->device,
                               .queue = gpu->vulkan->queue,
                               .queue_family = gpu->vulkan->family};
    LOAM_TRY(loam_vulkan_create(tool->context, &device, &pages->vulkan, tool->error));
    loam_vulkan_world_desc world = {.struct_size = sizeof world, .world = scene->world};
    LOAM_TRY(loam_vulkan_world_create(pages->vulkan, &world, &pages->world, tool->error));
    return loam_vulkan_recorder_create(pages->world, &pages->recorder, tool->error);
}

static loam_status create_baker(const render_scene *scene, render_pages *pages) {
    bool software = scene->gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const char *backend = tool_text(scene->tool, "backend", "auto");
    if (strcmp(backend, "vulkan") == 0)
        return create_recorder(scene, pages);
    if (strcmp(backend, "auto") == 0 && !software) {
        if (create_recorder(scene, pages) == LOAM_OK)
            return LOAM_OK;
        tool_warn(scene->tool, "baking pages on the CPU: %s", scene->tool->error->message);
    }
    size_t area = (size_t)page_side(pages) * page_side(pages);
    pages->texels = render_allocate(scene, MAP_COUNT * area, 4);
    return pages->texels ? LOAM_OK : LOAM_ERROR_MEMORY;
}

loam_status render_pages_create(render_scene *scene) {
    tool_run *tool = scene->tool;
    render_pages *pages = scene->pages = render_allocate(scene, 1, sizeof *pages);
    if (!pages)
        return LOAM_ERROR_MEMORY;
    pages->blur = 1;
    pages->paging.struct_size = sizeof pages->paging;
    LOAM_TRY(loam_paging_fit(scene->world, 0, &pages->paging, tool->error));
    int side = ATLAS_SLOTS * page_side(pages);
    loam_cache_desc desc = {sizeof desc, &pages->paging, side, side};
    LOAM_TRY(loam_cache_create(tool->context, &desc, &pages->cache, tool->error));
    pages->info.struct_size = sizeof pages->info;
    loam_cache_describe(pages->cache, &pages->info);
    pages->table_version = pages->info.table_version - 1;

    for (int i = 0; i < MAP_COUNT; i++) {
        gpu_image_desc atlas = {i ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R8G8B8A8_SRGB, side, side,
                                .levels = 1};
        LOAM_TRY(gpu_image_create(scene->gpu, atlas, &pages->atlases[i]));
    }
    gpu_image_desc table = {VK_FORMAT_R8G8B8A8_UNORM, pages->info.table.width,
                            pages->info.table.height, .levels = 1};
    LOAM_TRY(gpu_image_create(scene->gpu, table, &pages->table));
    LOAM_TRY(render_constants_create(scene, NULL, sizeof(render_page_frame), &pages->constants));
    return create_baker(scene, pages);
}

void render_pages_destroy(render_scene *scene) {
    render_pages *pages = scene->pages;
    if (!pages)
        return;
    loam_vulkan_recorder_destroy(pages->recorder);
    loam_vulkan_world_destroy(pages->world);
    loam_vulkan_destroy(pages->vulkan);
    loam_cache_destroy(pages->cache);
    for (int i = 0; i < MAP_COUNT; i++)
        gpu_image_destroy(scene->gpu, &pages->atlases[i]);
    gpu_image_destroy(scene->gpu, &pages->table);
    gpu_buffer_destroy(scene->gpu, &pages->constants);
    loam_context_release(scene->tool->context, pages->texels);
    loam_context_release(scene->tool->context, pages);
}

/* Each tile asks for the finest level that its nearest, most squarely seen part could want. */
static void request(const render_scene *scene, const render_eye *eye) {
    const render_pages *pages = scene->pages;
    loam_cache_request(pages->cache, (loam_page){0, 0, pages->info.levels - 1});
    for (int i = 0; i < scene->draw_count; i++) {
        box b = scene->draws[i].bounds;
        vec size = vec_sub(b.most, b.least);
        double distance = fmax(box_distance(b, eye->position), NEAR_PLANE);
        double facing = fabs(eye->position.y - b.least.y) / distance + size.y / size.x;
        double width =
            distance * eye->pixel * pages->blur * fmax(1 / (facing * PAGE_ANISOTROPY), 1);
        int level = (int)render_clamp(log2(width / pages->info.texel), 0, pages->info.levels - 1);
        if (scene->draws[i].seen)
            loam_cache_request_area(pages->cache, b.least.x - scene->info.origin[0],
                                    b.least.z - scene->info.origin[1], size.x, size.z, level);
    }
}

static loam_status bake_page(const render_scene *scene, const loam_page_job *job) {
    const render_pages *pages = scene->pages;
    int side = page_side(pages);
    loam_bake_desc desc = {.struct_size = sizeof desc, .season = pages->season};
    LOAM_TRY(loam_page_select(&pages->paging, job->page, &desc, scene->tool->error));
    loam_image *maps[MAP_COUNT] = {&desc.color, &desc.normal, &desc.orm};
    for (int i = 0; i < MAP_COUNT; i++)
        *maps[i] = (loam_image){pages->texels + i * side * side * 4, side, side, 4, LOAM_U8, 0};
    LOAM_TRY(loam_world_bake(scene->world, &desc, scene->tool->error));
    for (int i = 0; i < MAP_COUNT; i++)
        LOAM_TRY(gpu_image_write(scene->gpu, &pages->atlases[i], 0, 0,
                                 (loam_rect){job->atlas_x, job->atlas_y, side, side},
                                 maps[i]->pixels, 4));
    return LOAM_OK;
}

static loam_status bake_pages(const render_scene *scene, const loam_page_job *jobs, int count) {
    const render_pages *pages = scene->pages;
    gpu_barrier(scene->gpu);
    for (int i = 0; i < count && !pages->recorder; i++)
        LOAM_TRY(bake_page(scene, &jobs[i]));
    if (!pages->recorder || count == 0)
        return LOAM_OK;
    loam_vulkan_pages_desc desc = {.struct_size = sizeof desc,
                                   .commands = scene->gpu->commands,
                                   .paging = &pages->paging,
                                   .jobs = jobs,
                                   .job_count = count,
                                   .season = pages->season,
                                   .color = (uint64_t)pages->atlases[0].image,
                                   .normal = (uint64_t)pages->atlases[1].image,
                                   .orm = (uint64_t)pages->atlases[2].image};
    for (int i = 0; i < MAP_COUNT; i++)
        gpu_image_turn(scene->gpu, &pages->atlases[i], VK_IMAGE_LAYOUT_GENERAL,
                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    LOAM_TRY(loam_vulkan_record_pages(pages->recorder, &desc, scene->tool->error));
    for (int i = 0; i < MAP_COUNT; i++)
        gpu_image_turn(scene->gpu, &pages->atlases[i], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                       VK_IMAGE_LAYOUT_GENERAL);
    return gpu_flush(scene->gpu);
}

static void describe_frame(const render_scene *scene, const render_eye *eye) {
    const render_pages *pages = scene->pages;
    const loam_cache_info *info = &pages->info;
    double x = (eye->position.x - scene->info.origin[0]) / info->texel;
    double y = (eye->position.z - scene->info.origin[1]) / info->texel;
    int left = (int)render_clamp(x, 0, pages->paging.view.columns);
    int top = (int)render_clamp(y, 0, pages->paging.view.rows);
    *(render_page_frame *)pages->constants.mapped =
        (render_page_frame){.origin_x = left,
                            .origin_y = top,
                            .levels = info->levels,
                            .page_size = info->page_size,
                            .border = info->border,
                            .atlas_side = info->atlas_width,
                            .eye_x = (float)(x - left),
                            .eye_y = (float)(y - top),
                            .per_metre = (float)(1 / info->texel),
                            .blur = (float)pages->blur};
}

loam_status render_pages_update(render_scene *scene, const render_shot *shot, const render_eye *eye,
                                double deadline) {
    render_pages *pages = scene->pages;
    if (shot->season != pages->season)
        loam_cache_invalidate_all(pages->cache);
    pages->season = shot->season;
    do {
        loam_page_job jobs[BATCH];
        request(scene, eye);
        int count = loam_cache_update(pages->cache, BATCH, jobs);
        loam_status status = bake_pages(scene, jobs, count);
        loam_cache_finish(pages->cache, jobs, count, status == LOAM_OK);
        LOAM_TRY(status);
        loam_cache_describe(pages->cache, &pages->info);
        if (pages->info.refused > 0)
            pages->blur *= 1.2;
    } while (pages->info.waiting + pages->info.refused > 0 && tool_seconds() < deadline);
    scene->settled &= pages->info.waiting + pages->info.refused == 0;
    describe_frame(scene, eye);
    if (pages->table_version == pages->info.table_version)
        return LOAM_OK;
    pages->table_version = pages->info.table_version;
    const loam_image *table = &pages->info.table;
    return gpu_image_write(scene->gpu, &pages->table, 0, 0,
                           (loam_rect){0, 0, table->width, table->height}, table->pixels, 4);
}

void render_pages_bind(const render_scene *scene) {
    const render_pages *pages = scene->pages;
    gpu_bind_buffer(scene->gpu, BIND_PAGE_CONSTANTS, &pages->constants);
    gpu_bind_view(scene->gpu, BIND_PAGES, pages->table.view, GPU_NEAREST);
    for (int i = 0; i < MAP_COUNT; i++)
        gpu_bind_view(scene->gpu, BIND_PAGES + 1 + i, pages->atlases[i].view, GPU_REPEAT);
}
