#include "pipeline.h"

#include <string.h>

typedef struct module {
    const uint32_t *words;
    size_t bytes;
} module;

#include "loam_blend_modules.inc"

typedef struct loam_pipeline {
    struct loam_pipeline *next;
    loam_pipeline_key key;
    VkPipeline handle;
} loam_pipeline;

VkDescriptorPoolSize loam_pipeline_binding(int binding) {
    static const VkDescriptorPoolSize bindings[LOAM_BINDING_COUNT] = {
        [LOAM_BINDING_COLOR] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, LOAM_STACKS},
        [LOAM_BINDING_SURFACE] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, LOAM_STACKS},
        [LOAM_BINDING_RELIEF] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, LOAM_STACKS},
        [LOAM_BINDING_TABLE] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
        [LOAM_BINDING_UNIFORMS] = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
        [LOAM_BINDING_LAYERS] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
        [LOAM_BINDING_WORDS] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
        [LOAM_BINDING_QUADS] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
        [LOAM_BINDING_OUTPUT] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
        [LOAM_BINDING_HEIGHTS] = {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, 1}};
    return bindings[binding];
}

static VkSamplerCreateInfo trilinear(VkSamplerAddressMode mode) {
    return (VkSamplerCreateInfo){.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = VK_FILTER_LINEAR,
                                 .minFilter = VK_FILTER_LINEAR,
                                 .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                 .addressModeU = mode,
                                 .addressModeV = mode,
                                 .addressModeW = mode,
                                 .maxLod = VK_LOD_CLAMP_NONE};
}

loam_status loam_pipelines_init(loam_vulkan *vulkan, loam_error *error) {
    const char *doing = "starting";
    VkSamplerCreateInfo repeat = trilinear(VK_SAMPLER_ADDRESS_MODE_REPEAT);
    LOAM_VK_CREATE(CreateSampler, &repeat, vulkan->repeat, doing);
    VkSamplerCreateInfo clamp = trilinear(VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    LOAM_VK_CREATE(CreateSampler, &clamp, vulkan->clamp, doing);

    VkDescriptorSetLayoutBinding bindings[LOAM_BINDING_COUNT];
    for (int i = 0; i < LOAM_BINDING_COUNT; i++) {
        VkDescriptorPoolSize binding = loam_pipeline_binding(i);
        bindings[i] = (VkDescriptorSetLayoutBinding){
            (uint32_t)i, binding.type, binding.descriptorCount, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }
    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = LOAM_BINDING_COUNT,
                                           .pBindings = bindings};
    LOAM_VK_CREATE(CreateDescriptorSetLayout, &set, vulkan->set_layout, doing);
    VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(loam_push_constants)};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &vulkan->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
    LOAM_VK_CREATE(CreatePipelineLayout, &layout, vulkan->layout, doing);
    return LOAM_OK;
}

void loam_pipelines_release(loam_vulkan *vulkan) {
    if (!vulkan->repeat) /* the first thing made; before it there may be no functions to call */
        return;
    while (vulkan->pipelines) {
        loam_pipeline *pipeline = vulkan->pipelines;
        vulkan->pipelines = pipeline->next;
        vulkan->vk.DestroyPipeline(vulkan->device, pipeline->handle, NULL);
        loam_context_release(vulkan->context, pipeline);
    }
    vulkan->vk.DestroyPipelineLayout(vulkan->device, vulkan->layout, NULL);
    vulkan->vk.DestroyDescriptorSetLayout(vulkan->device, vulkan->set_layout, NULL);
    vulkan->vk.DestroySampler(vulkan->device, vulkan->clamp, NULL);
    vulkan->vk.DestroySampler(vulkan->device, vulkan->repeat, NULL);
}

static loam_status compile(const loam_vulkan *vulkan, const loam_pipeline_key *key,
                           VkPipeline *pipeline, loam_error *error) {
    const char *doing = "compiling the shader";
    int variant = key->values[LOAM_KEY_VARIANT];
    if (variant >= LOAM_COUNT(modules))
        return loam_fail(error, LOAM_ERROR_UNAVAILABLE, "this method has no shader: use the CPU");
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = modules[variant].bytes,
                                     .pCode = modules[variant].words};
    VkSpecializationMapEntry entries[LOAM_KEY_COUNT];
    for (uint32_t i = 0; i < LOAM_KEY_COUNT; i++)
        entries[i] = (VkSpecializationMapEntry){i, 4 * i, 4};
    VkSpecializationInfo constants = {LOAM_KEY_COUNT, entries, sizeof key->values, key->values};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = vulkan->layout};
    LOAM_VK_CREATE(CreateShaderModule, &code, info.stage.module, doing);
    VkResult result =
        vulkan->vk.CreateComputePipelines(vulkan->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
    vulkan->vk.DestroyShaderModule(vulkan->device, info.stage.module, NULL);
    LOAM_VK_TRY(result, doing);
    return LOAM_OK;
}

loam_status loam_pipeline_get(loam_vulkan *vulkan, const loam_pipeline_key *key,
                              VkPipeline *pipeline, loam_error *error) {
    loam_monitor_enter(vulkan->monitor);
    loam_pipeline *found = vulkan->pipelines;
    while (found && memcmp(&found->key, key, sizeof *key) != 0)
        found = found->next;
    loam_monitor_leave(vulkan->monitor);

    /* Outside the lock, so that others can submit meanwhile. At worst one is compiled twice. */
    if (!found) {
        found = loam_context_allocate(vulkan->context, sizeof *found);
        if (!found)
            return loam_no_memory(error);
        found->key = *key;
        loam_status status = compile(vulkan, key, &found->handle, error);
        if (status != LOAM_OK) {
            loam_context_release(vulkan->context, found);
            return status;
        }
        loam_monitor_enter(vulkan->monitor);
        found->next = vulkan->pipelines;
        vulkan->pipelines = found;
        loam_monitor_leave(vulkan->monitor);
    }
    *pipeline = found->handle;
    return LOAM_OK;
}
