/* The pipeline of each pass. */
#ifndef LOAM_TOOL_RENDER_PIPELINES_H
#define LOAM_TOOL_RENDER_PIPELINES_H

#include "render/scene.h"

/* Of the targets that the ground and material passes write. */
extern const VkFormat render_ground_formats[4];
#define RENDER_SHADED_FORMAT VK_FORMAT_R16G16B16A16_SFLOAT

enum {
    RENDER_KEPT_PIPELINES = 16
};

typedef struct render_pipelines {
    VkPipeline ground, shadows, light;
    struct render_kept_pipeline {
        const gpu_code *shader;
        int32_t constants[CONSTANT_COUNT];
        VkPipeline pipeline;
    } materials[RENDER_KEPT_PIPELINES];
    int made;
} render_pipelines;

loam_status render_pipelines_create(const gpu_device *gpu, render_pipelines *pipelines);
void render_pipelines_destroy(const gpu_device *gpu, render_pipelines *pipelines);
/* Compiled for the scene's method and layers, unless one like it is kept. */
loam_status render_pipelines_material(render_pipelines *pipelines, const render_scene *scene,
                                      const gpu_code *shader, int debug, VkPipeline *pipeline);

#endif
