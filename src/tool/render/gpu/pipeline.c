/* Graphics pipelines, and the passes that run them. */
#include "render/gpu/gpu.h"

enum {
    MAX_ATTRIBUTES = 8,
    MAX_CONSTANTS = 16
};

static VkResult link_stages(const gpu_device *gpu, const gpu_pipeline_desc *desc,
                            const VkPipelineShaderStageCreateInfo *stages, VkPipeline *pipeline) {
    VkVertexInputBindingDescription binding = {0, (uint32_t)desc->attributes * 12,
                                               VK_VERTEX_INPUT_RATE_VERTEX};
    VkVertexInputAttributeDescription attributes[MAX_ATTRIBUTES];
    for (uint32_t i = 0; i < MAX_ATTRIBUTES; i++)
        attributes[i] =
            (VkVertexInputAttributeDescription){i, 0, VK_FORMAT_R32G32B32_SFLOAT, i * 12};
    VkPipelineColorBlendAttachmentState blends[GPU_MAX_TARGETS];
    for (int i = 0; i < GPU_MAX_TARGETS; i++)
        blends[i] = (VkPipelineColorBlendAttachmentState){
            .blendEnable = desc->averages,
            .srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_COLOR,
            .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
            .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .colorWriteMask = 15};
    VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                VK_DYNAMIC_STATE_BLEND_CONSTANTS};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext =
            &(VkPipelineRenderingCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                .colorAttachmentCount = (uint32_t)desc->format_count,
                .pColorAttachmentFormats = desc->formats,
                .depthAttachmentFormat = desc->depth ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_UNDEFINED},
        .stageCount = desc->fragment.size ? 2 : 1,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                .vertexBindingDescriptionCount = desc->attributes > 0,
                .pVertexBindingDescriptions = &binding,
                .vertexAttributeDescriptionCount = (uint32_t)desc->attributes,
                .pVertexAttributeDescriptions = attributes},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .depthBiasEnable = desc->slope_bias != 0,
                .depthBiasSlopeFactor = desc->slope_bias,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = desc->depth,
                .depthWriteEnable = desc->depth,
                .depthCompareOp = VK_COMPARE_OP_GREATER},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = (uint32_t)desc->format_count,
                .pAttachments = blends},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = LOAM_COUNT(dynamic) - !desc->averages,
                .pDynamicStates = dynamic},
        .layout = gpu->layout};
    return vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
}

loam_status gpu_pipeline_create(const gpu_device *gpu, const gpu_pipeline_desc *desc,
                                VkPipeline *pipeline) {
    VkSpecializationMapEntry entries[MAX_CONSTANTS];
    for (uint32_t i = 0; i < MAX_CONSTANTS; i++)
        entries[i] = (VkSpecializationMapEntry){i, i * 4, 4};
    VkSpecializationInfo constants = {(uint32_t)desc->constant_count, entries,
                                      (size_t)desc->constant_count * 4, desc->constants};
    const gpu_code codes[] = {desc->vertex, desc->fragment};
    VkPipelineShaderStageCreateInfo stages[2];
    const char *doing = "compiling shaders";
    loam_status status = LOAM_OK;
    for (int i = 0; i < 2; i++) {
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT,
            .pName = "main",
            .pSpecializationInfo = i && desc->constant_count ? &constants : NULL};
        VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = codes[i].size,
                                           .pCode = codes[i].words};
        if (status == LOAM_OK && codes[i].size)
            status = GPU_CREATE(gpu, vkCreateShaderModule, &module, &stages[i].module, doing);
    }
    if (status == LOAM_OK)
        status = gpu_check(gpu, link_stages(gpu, desc, stages, pipeline), doing);
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    return status;
}

static VkRenderingAttachmentInfo attachment(VkImageView view, bool clears) {
    return (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR
                                                        : VK_ATTACHMENT_LOAD_OP_LOAD,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
}

void gpu_pass_begin(const gpu_device *gpu, const gpu_pass *pass) {
    VkRenderingAttachmentInfo targets[GPU_MAX_TARGETS];
    for (int i = 0; i < pass->target_count; i++)
        targets[i] = attachment(pass->targets[i].view, pass->clears);
    VkRenderingAttachmentInfo depth = attachment(pass->depth, true);
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea.extent = {(uint32_t)pass->width, (uint32_t)pass->height},
                            .layerCount = 1,
                            .colorAttachmentCount = (uint32_t)pass->target_count,
                            .pColorAttachments = targets,
                            .pDepthAttachment = pass->depth ? &depth : NULL};
    VkViewport viewport = {0, 0, (float)pass->width, (float)pass->height, 0, 1};
    gpu_barrier(gpu);
    vkCmdBeginRendering(gpu->commands, &info);
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass->pipeline);
    vkCmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, gpu->layout, 0, 1,
                            &gpu->set, 0, NULL);
    vkCmdSetViewport(gpu->commands, 0, 1, &viewport);
    vkCmdSetScissor(gpu->commands, 0, 1, &info.renderArea);
}

void gpu_pass_fill(const gpu_device *gpu, const gpu_pass *pass) {
    gpu_pass_begin(gpu, pass);
    vkCmdDraw(gpu->commands, 3, 1, 0, 0);
    vkCmdEndRendering(gpu->commands);
}
