#include "render/pipelines.h"

#include "render/code.h"
#include "render/pages.h"

#include <stdio.h>
#include <string.h>

const VkFormat render_ground_formats[4] = {
    VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT,
    VK_FORMAT_R16G16B16A16_SFLOAT};
static const VkFormat shaded_formats[] = {RENDER_SHADED_FORMAT, RENDER_SHADED_FORMAT,
                                          RENDER_SHADED_FORMAT};

loam_status render_pipelines_create(const gpu_device *gpu, render_pipelines *pipelines) {
    gpu_pipeline_desc shadows = {.vertex = render_ground_vert,
                                 .attributes = sizeof(render_vertex) / sizeof(vec3),
                                 .depth = true,
                                 .slope_bias = -1.5f};
    gpu_pipeline_desc ground = {.vertex = render_ground_vert,
                                .fragment = render_ground_frag,
                                .attributes = shadows.attributes,
                                .formats = render_ground_formats,
                                .format_count = TOOL_COUNT(render_ground_formats),
                                .depth = true};
    gpu_pipeline_desc light = {.vertex = render_fill_vert,
                               .fragment = render_light_frag,
                               .formats = &gpu->blended,
                               .format_count = 1,
                               .averages = true};
    TOOL_TRY(gpu_pipeline_create(gpu, &shadows, &pipelines->shadows));
    TOOL_TRY(gpu_pipeline_create(gpu, &ground, &pipelines->ground));
    return gpu_pipeline_create(gpu, &light, &pipelines->light);
}

void render_pipelines_destroy(const gpu_device *gpu, render_pipelines *pipelines) {
    vkDestroyPipeline(gpu->device, pipelines->ground, NULL);
    vkDestroyPipeline(gpu->device, pipelines->shadows, NULL);
    vkDestroyPipeline(gpu->device, pipelines->light, NULL);
    for (int i = 0; i < RENDER_KEPT_PIPELINES; i++)
        vkDestroyPipeline(gpu->device, pipelines->materials[i].pipeline, NULL);
}

/* The library's functions are named after the methods and the tilings. */
static gpu_code prune(const render_scene *scene, gpu_code code, uint32_t *words) {
    const int32_t *constants = scene->specialisation;
    char texts[GPU_MAX_PRUNED][48];
    const char *names[GPU_MAX_PRUNED] = {"loam_blend_settle_bands"};
    int count = constants[CONSTANT_METHOD] != LOAM_METHOD_SETTLE || constants[CONSTANT_BANDS] == 0;
    for (int i = 0; loam_method_name((loam_method)i) && count < GPU_MAX_PRUNED; i++)
        if (i != constants[CONSTANT_METHOD]) {
            snprintf(texts[count], sizeof *texts, "loam_blend_%s",
                     loam_method_name((loam_method)i));
            names[count] = texts[count];
            count++;
        }
    for (int i = 0; loam_tiling_name((loam_tiling)i) && count < GPU_MAX_PRUNED; i++)
        if (!(constants[CONSTANT_TILINGS] >> i & 1)) {
            snprintf(texts[count], sizeof *texts, "loam_tile_%s", loam_tiling_name((loam_tiling)i));
            names[count] = texts[count];
            count++;
        }
    int uses = constants[CONSTANT_USES];
    bool settles = constants[CONSTANT_METHOD] == LOAM_METHOD_SETTLE;
    const struct {
        const char *name;
        bool used;
    } others[] = {{"loam_blend", !settles || constants[CONSTANT_BANDS] > 0},
                  {"loam_settle_slot", settles || uses & USES_PUDDLES},
                  {"loam_layer_patches", uses & (USES_PATCHES | USES_PUDDLES)},
                  {"loam_settle_lip", uses & USES_THICKNESS},
                  {"loam_expected_slot", uses & USES_COLOR_MAP}};
    for (int i = 0; i < TOOL_COUNT(others) && count < GPU_MAX_PRUNED; i++)
        if (!others[i].used)
            names[count++] = others[i].name;
    return gpu_code_prune(code, names, count, words);
}

loam_status render_pipelines_material(render_pipelines *pipelines, const render_scene *scene,
                                      const gpu_code *shader, int debug, VkPipeline *pipeline) {
    bool cached = render_pages_show(scene, debug);
    struct render_kept_pipeline wanted = {.shader = cached ? &render_pages_frag : shader};
    memcpy(wanted.constants, scene->specialisation, sizeof wanted.constants);
    wanted.constants[CONSTANT_DEBUG] = debug != 0;
    for (int i = 0; i < RENDER_KEPT_PIPELINES; i++) {
        const struct render_kept_pipeline *kept = &pipelines->materials[i];
        *pipeline = kept->pipeline;
        if (kept->shader == wanted.shader &&
            memcmp(kept->constants, wanted.constants, sizeof wanted.constants) == 0)
            return LOAM_OK;
    }
    uint32_t *words = render_allocate(scene, 1, wanted.shader->size);
    if (!words)
        return LOAM_ERROR_MEMORY;
    gpu_pipeline_desc desc = {.vertex = render_fill_vert,
                              .fragment = prune(scene, *wanted.shader, words),
                              .constants = wanted.constants,
                              .constant_count = CONSTANT_COUNT,
                              .formats = shaded_formats,
                              .format_count = TOOL_COUNT(shaded_formats)};
    loam_status status = gpu_pipeline_create(scene->gpu, &desc, &wanted.pipeline);
    loam_context_release(scene->tool->context, words);
    TOOL_TRY(status);
    int oldest = pipelines->made++ % RENDER_KEPT_PIPELINES;
    vkDestroyPipeline(scene->gpu->device, pipelines->materials[oldest].pipeline, NULL);
    pipelines->materials[oldest] = wanted;
    *pipeline = wanted.pipeline;
    return LOAM_OK;
}
