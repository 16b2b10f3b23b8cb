/* Loam's own command buffers. */
#include "device.h"

loam_status loam_commands_begin(const loam_vulkan *vulkan, loam_commands *commands,
                                loam_error *error) {
    const char *doing = "starting a command buffer";
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = vulkan->family};
    if (!commands->pool)
        LOAM_VK_CREATE(CreateCommandPool, &pool, commands->pool, doing);
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!commands->fence)
        LOAM_VK_CREATE(CreateFence, &fence, commands->fence, doing);
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = commands->pool,
                                          .commandBufferCount = 1};
    if (!commands->buffer)
        LOAM_VK_TRY(vulkan->vk.AllocateCommandBuffers(vulkan->device, &buffer, &commands->buffer),
                    doing);
    LOAM_VK_TRY(vulkan->vk.ResetCommandPool(vulkan->device, commands->pool, 0), doing);
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    LOAM_VK_TRY(vulkan->vk.BeginCommandBuffer(commands->buffer, &begin), doing);
    return LOAM_OK;
}

loam_status loam_commands_submit(loam_vulkan *vulkan, loam_commands *commands, loam_error *error) {
    const char *doing = "submitting work";
    LOAM_VK_TRY(vulkan->vk.EndCommandBuffer(commands->buffer), doing);
    LOAM_VK_TRY(vulkan->vk.ResetFences(vulkan->device, 1, &commands->fence), doing);
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands->buffer};
    loam_monitor_enter(vulkan->monitor);
    VkResult result = vulkan->vk.QueueSubmit(vulkan->queue, 1, &info, commands->fence);
    /* A submission that loses the device counts as made, and holds its objects until a wait. */
    if (result == VK_ERROR_DEVICE_LOST)
        (void)vulkan->vk.QueueWaitIdle(vulkan->queue);
    loam_monitor_leave(vulkan->monitor);
    LOAM_VK_TRY(result, doing);
    commands->running = true;
    return LOAM_OK;
}

loam_status loam_commands_wait(const loam_vulkan *vulkan, loam_commands *commands,
                               loam_error *error) {
    if (commands->running)
        LOAM_VK_TRY(
            vulkan->vk.WaitForFences(vulkan->device, 1, &commands->fence, VK_TRUE, UINT64_MAX),
            "working");
    commands->running = false;
    return LOAM_OK;
}

void loam_commands_release(const loam_vulkan *vulkan, loam_commands *commands) {
    /* If this fails the device is lost, and then its objects may be destroyed. */
    (void)loam_commands_wait(vulkan, commands, NULL);
    vulkan->vk.DestroyFence(vulkan->device, commands->fence, NULL);
    vulkan->vk.DestroyCommandPool(vulkan->device, commands->pool, NULL);
    *commands = (loam_commands){0};
}

void loam_commands_barrier(const loam_vulkan *vulkan, VkCommandBuffer commands,
                           VkPipelineStageFlags from, VkAccessFlags written,
                           VkPipelineStageFlags to, VkAccessFlags used) {
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = written, .dstAccessMask = used};
    vulkan->vk.CmdPipelineBarrier(commands, from, to, 0, 1, &barrier, 0, NULL, 0, NULL);
}
