/* A device, and the plain Vulkan objects that the rest of the back end is made of. */
#ifndef LOAM_VULKAN_DEVICE_H
#define LOAM_VULKAN_DEVICE_H

#include "base/base.h"
#include "base/os.h"

#include <loam/internal/device.h>

/* Returns from a function that has `vulkan` and `error` if a Vulkan call fails. */
#define LOAM_VK_TRY(call, doing)                                                                   \
    do {                                                                                           \
        VkResult try_result = (call);                                                              \
        if (try_result < 0)                                                                        \
            return loam_vulkan_explain(vulkan, try_result, doing, error);                          \
    } while (0)

/* The same for a call that makes `handle`, which Vulkan leaves undefined when it fails. */
#define LOAM_VK_CREATE(function, info, handle, doing)                                              \
    do {                                                                                           \
        VkResult try_result = vulkan->vk.function(vulkan->device, info, NULL, &(handle));          \
        if (try_result < 0) {                                                                      \
            (handle) = VK_NULL_HANDLE;                                                             \
            return loam_vulkan_explain(vulkan, try_result, doing, error);                          \
        }                                                                                          \
    } while (0)

/* Makes it at least `size` bytes, keeping nothing if it has to grow. One on the `host` is for
 * transfers; any other is for the shader too. */
loam_status loam_device_buffer_reserve(const loam_vulkan *vulkan, loam_device_buffer *buffer,
                                       size_t size, bool host, loam_error *error);

/* A command buffer of Loam's own, which is begun, submitted and waited for in turn. Zeroed is
 * empty. */
typedef struct loam_commands {
    VkCommandPool pool;
    VkCommandBuffer buffer;
    VkFence fence;
    bool running;
} loam_commands;

loam_status loam_commands_begin(const loam_vulkan *vulkan, loam_commands *commands,
                                loam_error *error);
loam_status loam_commands_submit(loam_vulkan *vulkan, loam_commands *commands, loam_error *error);
/* Does nothing unless it is running. */
loam_status loam_commands_wait(const loam_vulkan *vulkan, loam_commands *commands,
                               loam_error *error);
/* Waits first. */
void loam_commands_release(const loam_vulkan *vulkan, loam_commands *commands);

/* Makes the writes of one stage visible to another. */
void loam_commands_barrier(const loam_vulkan *vulkan, VkCommandBuffer commands,
                           VkPipelineStageFlags from, VkAccessFlags written,
                           VkPipelineStageFlags to, VkAccessFlags used);

#endif
