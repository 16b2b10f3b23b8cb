#include "render/pipelines.h"

#include "render/code.h"
#include "render/pages.h"

#include <string.h>

const VkFormat render_ground_formats[4] = {
    VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT,
    VK_FORMAT_R16G16B16A16_SFLOAT};
static const VkFormat shaded_formats[] = {RENDER_SHADED_FORMAT, RENDER_SHADED_FORMAT,
                                          RENDER_SHADED_FORMAT};

loam_status render_pipelines_create(const gpu_device *gpu, render_pipelines *pipelines) {
    gpu_pipeline_desc shadows = {.vertex = *render_ground_vert,
                                 .attributes = sizeof(render_vertex) / sizeof(vec3),
                                 .depth = true,
                                 .slope_bias = -1.5f};
    gpu_pipeline_desc ground = {.vertex = *render_ground_vert,
                                .fragment = *render_ground_frag,
                                .attributes = shadows.attributes,
                                .formats = render_ground_formats,
                                .format_count = LOAM_COUNT(render_ground_formats),
                                .depth = true};
    gpu_pipeline_desc light = {.vertex = *render_fill_vert,
                               .fragment = *render_light_frag,
                               .formats = &gpu->blended,
                               .format_count = 1,
                               .averages = true};
    LOAM_TRY(gpu_pipeline_create(gpu, &shadows, &pipelines->shadows));
    LOAM_TRY(gpu_pipeline_create(gpu, &ground, &pipelines->ground));
    return gpu_pipeline_create(gpu, &light, &pipelines->light);
}

void render_pipelines_destroy(const gpu_device *gpu, render_pipelines *pipelines) {
    vkDestroyPipeline(gpu->device, pipelines->ground, NULL);
    vkDestroyPipeline(gpu->device, pipelines->shadows, NULL);
    vkDestroyPipeline(gpu->device, pipelines->light, NULL);
    for (int i = 0; i < RENDER_KEPT_PIPELINES; i++)
        vkDestroyPipeline(gpu->device, pipelines->materials[i].pipeline, NULL);
}

loam_status render_pipelines_material(render_pipelines *pipelines, const render_scene *scene,
                                      const gpu_code *shader, int debug, VkPipeline *pipeline) {
    bool cached = render_pages_show(scene, debug);
    int method = (int)scene->about.method;
    int variant = method == LOAM_METHOD_SETTLE && scene->about.levels > 0 ? 0 : 1 + method;
    struct render_kept_pipeline wanted = {.shader = cached ? render_pages_frag : &shader[variant]};
    memcpy(wanted.constants, scene->specialisation, sizeof wanted.constants);
    wanted.constants[CONSTANT_DEBUG] = debug != 0;
    for (int i = 0; i < RENDER_KEPT_PIPELINES; i++) {
        const struct render_kept_pipeline *kept = &pipelines->materials[i];
        *pipeline = kept->pipeline;
        if (kept->shader == wanted.shader &&
            memcmp(kept->constants, wanted.constants, sizeof wanted.constants) == 0)
            return LOAM_OK;
    }
    gpu_pipeline_desc desc = {.vertex = *render_fill_vert,
                              .fragment = *wanted.shader,
                              .constants = wanted.constants,
                              .constant_count = CONSTANT_COUNT,
                              .formats = shaded_formats,
                              .format_count = LOAM_COUNT(shaded_formats)};
    LOAM_TRY(gpu_pipeline_create(scene->gpu, &desc, &wanted.pipeline));
    int oldest = pipelines->made++ % RENDER_KEPT_PIPELINES;
    vkDestroyPipeline(scene->gpu->device, pipelines->materials[oldest].pipeline, NULL);
    pipelines->materials[oldest] = wanted;
    *pipeline = wanted.pipeline;
    return LOAM_OK;
}
