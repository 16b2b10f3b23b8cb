/* What all passes share, and running commands. */
#include "render/gpu/gpu.h"

#include <string.h>

enum {
    STAGING_BYTES = 16 << 20
};

loam_status gpu_check(const gpu_device *gpu, VkResult result, const char *doing) {
    return result >= 0 ? LOAM_OK : loam_vulkan_explain(gpu->vulkan, result, doing, gpu->error);
}

loam_status gpu_made(const gpu_device *gpu, VkResult result, void *handle, const char *doing) {
    if (result < VK_SUCCESS)
        memset(handle, 0, sizeof(VkBuffer)); /* all handles of a device's objects have one size */
    return gpu_check(gpu, result, doing);
}

static loam_status create_samplers(gpu_device *gpu) {
    for (int i = 0; i < GPU_SAMPLER_COUNT; i++) {
        VkFilter filter = i == GPU_NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
        bool mips = i == GPU_CLAMP || i == GPU_REPEAT;
        VkSamplerAddressMode address = i == GPU_REPEAT ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                                       : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        VkSamplerCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
            .magFilter = filter,
            .minFilter = filter,
            .mipmapMode = mips ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
            .addressModeU = address,
            .addressModeV = address,
            .addressModeW = address,
            .anisotropyEnable = i == GPU_REPEAT && gpu->anisotropic,
            .maxAnisotropy = LOAM_MIN(16, gpu->properties.limits.maxSamplerAnisotropy),
            .compareEnable = i == GPU_COMPARE,
            .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
            .maxLod = VK_LOD_CLAMP_NONE};
        LOAM_TRY(GPU_CREATE(gpu, vkCreateSampler, &info, &gpu->samplers[i], "making a sampler"));
    }
    return LOAM_OK;
}

static loam_status create_layout(gpu_device *gpu) {
    const char *doing = "making descriptors";
    VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, GPU_FIRST_IMAGE},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, GPU_BINDING_COUNT - GPU_FIRST_IMAGE}};
    VkShaderStageFlags both = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    VkDescriptorSetLayoutBinding bindings[GPU_BINDING_COUNT];
    for (uint32_t i = 0; i < GPU_BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, sizes[i >= GPU_FIRST_IMAGE].type, 1,
                                                     i ? VK_SHADER_STAGE_FRAGMENT_BIT : both, NULL};
    VkDescriptorSetLayoutCreateInfo set_layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = GPU_BINDING_COUNT,
        .pBindings = bindings};
    LOAM_TRY(GPU_CREATE(gpu, vkCreateDescriptorSetLayout, &set_layout, &gpu->set_layout, doing));
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = LOAM_COUNT(sizes),
                                       .pPoolSizes = sizes};
    LOAM_TRY(GPU_CREATE(gpu, vkCreateDescriptorPool, &pool, &gpu->descriptors, doing));
    VkPushConstantRange push = {both, 0, GPU_PUSH_BYTES};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &gpu->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &push};
    return GPU_CREATE(gpu, vkCreatePipelineLayout, &layout, &gpu->layout, doing);
}

loam_status gpu_unbind(gpu_device *gpu) {
    vkResetDescriptorPool(gpu->device, gpu->descriptors, 0);
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = gpu->descriptors,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &gpu->set_layout};
    LOAM_TRY(gpu_check(gpu, vkAllocateDescriptorSets(gpu->device, &info, &gpu->set),
                       "making descriptors"));
    /* Mesa 22's software driver reads every image of a set, used or not. */
    for (int i = GPU_FIRST_IMAGE; i < GPU_BINDING_COUNT; i++)
        gpu_bind_view(gpu, i, gpu->blank.view, GPU_NEAREST);
    return LOAM_OK;
}

static loam_status begin_commands(gpu_device *gpu) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    gpu->staged = 0;
    return gpu_check(gpu, vkBeginCommandBuffer(gpu->commands, &info), "recording");
}

loam_status gpu_open(gpu_device *gpu, tool_run *tool) {
    *gpu = (gpu_device){.error = tool->error};
    LOAM_TRY(gpu_start(gpu, tool));
    LOAM_TRY(create_samplers(gpu));
    LOAM_TRY(create_layout(gpu));
    LOAM_TRY(gpu_buffer_create(gpu, STAGING_BYTES, 0, true, &gpu->staging));
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = gpu->vulkan->family};
    LOAM_TRY(GPU_CREATE(gpu, vkCreateCommandPool, &pool, &gpu->pool, "starting"));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = gpu->pool,
                                            .commandBufferCount = 1};
    LOAM_TRY(gpu_check(gpu, vkAllocateCommandBuffers(gpu->device, &commands, &gpu->commands),
                       "starting"));
    LOAM_TRY(begin_commands(gpu));
    gpu_image_desc blank = {.format = VK_FORMAT_R8G8B8A8_UNORM, .width = 1, .height = 1};
    LOAM_TRY(gpu_image_create(gpu, blank, &gpu->blank));
    return gpu_flush(gpu);
}

void gpu_close(gpu_device *gpu) {
    if (gpu->device) {
        vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
        gpu_buffer_destroy(gpu, &gpu->staging);
        gpu_image_destroy(gpu, &gpu->blank);
        vkDestroyPipelineLayout(gpu->device, gpu->layout, NULL);
        vkDestroyDescriptorPool(gpu->device, gpu->descriptors, NULL);
        vkDestroyDescriptorSetLayout(gpu->device, gpu->set_layout, NULL);
        for (int i = 0; i < GPU_SAMPLER_COUNT; i++)
            vkDestroySampler(gpu->device, gpu->samplers[i], NULL);
    }
    loam_vulkan_destroy(gpu->vulkan);
    *gpu = (gpu_device){0};
}

void gpu_barrier(const gpu_device *gpu) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                VK_ACCESS_MEMORY_WRITE_BIT |
                                                VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

loam_status gpu_flush(gpu_device *gpu) {
    gpu_barrier(gpu);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &gpu->commands};
    VkResult result = vkEndCommandBuffer(gpu->commands);
    if (result == VK_SUCCESS)
        result = vkQueueSubmit(gpu->vulkan->queue, 1, &submit, VK_NULL_HANDLE);
    /* A submission that loses the device counts as made, and holds its objects until a wait. */
    if (result == VK_ERROR_DEVICE_LOST)
        (void)vkQueueWaitIdle(gpu->vulkan->queue);
    else if (result == VK_SUCCESS)
        result = vkQueueWaitIdle(gpu->vulkan->queue);
    if (result == VK_SUCCESS)
        return begin_commands(gpu);
    gpu_discard(gpu);
    return gpu_check(gpu, result, "drawing");
}

void gpu_discard(gpu_device *gpu) {
    vkResetCommandBuffer(gpu->commands, 0);
    /* A failure to begin comes up again at the next flush, so the first message can stay. */
    loam_error *error = gpu->error, ignored;
    gpu->error = &ignored;
    (void)begin_commands(gpu);
    gpu->error = error;
}
