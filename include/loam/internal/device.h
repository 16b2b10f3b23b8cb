/* A Vulkan device, and its buffers and images: for the back end and for the renderer. These exist
 * only in a library that is built with Vulkan. */
#ifndef LOAM_INTERNAL_DEVICE_H
#define LOAM_INTERNAL_DEVICE_H

#include "../vulkan.h"
#include "vulkan_functions.h"

/* What one user asks of a device, besides filtered 16-bit textures. */
typedef struct loam_device_needs {
    uint32_t version;
    VkQueueFlags queue;
    /* What else the device that `vulkan` now describes lacks, as "lacks X"; NULL for nothing. */
    const char *(*lack)(const loam_vulkan *vulkan);
    const char *smaller; /* the advice when memory runs out */
    const char *instead; /* and when the device cannot do the work */
} loam_device_needs;

struct loam_vulkan {
    const loam_context *context;
    const loam_device_needs *needs;
    PFN_vkGetInstanceProcAddr find;
    loam_vulkan_functions vk;
    void *library;
    bool borrowed; /* the instance and the device are the caller's */
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    uint32_t family, timestamp_bits;
    bool subset; /* it has only the portability subset of Vulkan, as MoltenVK does */
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    /* The name of a better device and what it lacks, or empty. */
    char passed_over[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE + 64];

    /* The back end's own. */
    struct loam_monitor *monitor; /* guards the queue and the list of pipelines */
    VkSampler repeat, clamp;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    struct loam_pipeline *pipelines;
};

/* Chooses the best device that meets `needs` (borrowed), or takes the caller's. `desc` may be NULL.
 * Give what it makes to loam_vulkan_destroy, even after a failure. */
LOAM_INTERNAL_API loam_status loam_device_choose(const loam_context *context,
                                                 const loam_vulkan_desc *desc,
                                                 const loam_device_needs *needs,
                                                 loam_vulkan **vulkan, loam_error *error);
/* Makes `device` and `queue`. `features` is the pNext of VkDeviceCreateInfo. */
LOAM_INTERNAL_API loam_status loam_device_start(loam_vulkan *vulkan, const void *features,
                                                loam_error *error);
/* Says what a failed call means. `doing` follows "while". */
LOAM_INTERNAL_API loam_status loam_vulkan_explain(const loam_vulkan *vulkan, VkResult result,
                                                  const char *doing, loam_error *error);

LOAM_INTERNAL_API VkFormat loam_texture_format(loam_texture texture);

/* Zeroed is empty, for buffers and images. Release them after a failure as well. */
typedef struct loam_device_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    size_t size;
    void *mapped; /* of one on the host */
} loam_device_buffer;

/* Transfers are allowed besides `usage`. */
LOAM_INTERNAL_API loam_status loam_device_buffer_create(const loam_vulkan *vulkan, size_t size,
                                                        VkBufferUsageFlags usage, bool host,
                                                        loam_device_buffer *buffer,
                                                        loam_error *error);
LOAM_INTERNAL_API void loam_device_buffer_release(const loam_vulkan *vulkan,
                                                  loam_device_buffer *buffer);

typedef struct loam_device_image_desc {
    VkFormat format;
    int width, height;
    int layers;  /* 0 for an image that is no array */
    int levels;  /* 0 counts as 1 */
    bool target; /* it is drawn into, as well as sampled and copied */
} loam_device_image_desc;

typedef struct loam_device_image {
    loam_device_image_desc desc;
    VkImageSubresourceRange whole;
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
} loam_device_image;

LOAM_INTERNAL_API loam_status loam_device_image_create(const loam_vulkan *vulkan,
                                                       loam_device_image_desc desc,
                                                       loam_device_image *image, loam_error *error);
/* A view of one layer, or of all if that is negative, which the caller destroys. */
LOAM_INTERNAL_API loam_status loam_device_image_view(const loam_vulkan *vulkan,
                                                     const loam_device_image *image, int layer,
                                                     VkImageView *view, loam_error *error);
LOAM_INTERNAL_API void loam_device_image_release(const loam_vulkan *vulkan,
                                                 loam_device_image *image);

#endif
