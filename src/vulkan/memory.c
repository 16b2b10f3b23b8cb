/* Buffers and images. There are few and they are large, so each has an allocation of its own. */
#include "device.h"

#define NEEDS_A_FEATURE                                                                            \
    (VK_MEMORY_PROPERTY_PROTECTED_BIT | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD)

/* Takes a type with the needed flags, and the liked ones if there is such a type with room. */
static loam_status allocate(const loam_vulkan *vulkan, const VkMemoryRequirements *requirements,
                            bool host, const char *doing, VkDeviceMemory *memory,
                            loam_error *error) {
    /* An integrated GPU may call only a small part of its memory local, and reads the rest as fast.
     * A discrete one would crawl, so there it is better to fail. */
    bool discrete = vulkan->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    VkMemoryPropertyFlags liked = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    VkMemoryPropertyFlags needed = discrete ? liked : 0;
    if (host) {
        needed = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        liked = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    }
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < vulkan->memory.memoryTypeCount; i++) {
            const VkMemoryType *type = &vulkan->memory.memoryTypes[i];
            if (!(requirements->memoryTypeBits >> i & 1) ||
                (type->propertyFlags & (needed | NEEDS_A_FEATURE)) != needed ||
                ((type->propertyFlags & liked) == liked) != (pass == 0) ||
                vulkan->memory.memoryHeaps[type->heapIndex].size < requirements->size)
                continue;
            VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                         .allocationSize = requirements->size,
                                         .memoryTypeIndex = i};
            result = vulkan->vk.AllocateMemory(vulkan->device, &info, NULL, memory);
            if (result == VK_SUCCESS)
                return LOAM_OK;
            *memory = VK_NULL_HANDLE;
            break;
        }
    }
    return loam_vulkan_explain(vulkan, result, doing, error);
}

loam_status loam_device_buffer_create(const loam_vulkan *vulkan, size_t size,
                                      VkBufferUsageFlags usage, bool host,
                                      loam_device_buffer *buffer, loam_error *error) {
    const char *doing = "making a buffer";
    *buffer = (loam_device_buffer){0};
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    LOAM_VK_CREATE(CreateBuffer, &info, buffer->buffer, doing);
    VkMemoryRequirements requirements;
    vulkan->vk.GetBufferMemoryRequirements(vulkan->device, buffer->buffer, &requirements);
    LOAM_TRY(allocate(vulkan, &requirements, host, doing, &buffer->memory, error));
    LOAM_VK_TRY(vulkan->vk.BindBufferMemory(vulkan->device, buffer->buffer, buffer->memory, 0),
                doing);
    void *mapped = NULL;
    if (host)
        LOAM_VK_TRY(
            vulkan->vk.MapMemory(vulkan->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &mapped),
            doing);
    buffer->mapped = mapped;
    buffer->size = size;
    return LOAM_OK;
}

loam_status loam_device_buffer_reserve(const loam_vulkan *vulkan, loam_device_buffer *buffer,
                                       size_t size, bool host, loam_error *error) {
    if (buffer->size >= size)
        return LOAM_OK;
    loam_device_buffer_release(vulkan, buffer);
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                               VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    return loam_device_buffer_create(vulkan, size, host ? 0 : usage, host, buffer, error);
}

void loam_device_buffer_release(const loam_vulkan *vulkan, loam_device_buffer *buffer) {
    vulkan->vk.DestroyBuffer(vulkan->device, buffer->buffer, NULL);
    vulkan->vk.FreeMemory(vulkan->device, buffer->memory, NULL);
    *buffer = (loam_device_buffer){0};
}

VkFormat loam_texture_format(loam_texture texture) {
    static const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_R8G8B8A8_UNORM,
                                       VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_UNORM};
    return formats[texture];
}

loam_status loam_device_image_view(const loam_vulkan *vulkan, const loam_device_image *image,
                                   int layer, VkImageView *view, loam_error *error) {
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                  .format = image->desc.format,
                                  .subresourceRange = image->whole};
    if (layer >= 0) {
        info.viewType = VK_IMAGE_VIEW_TYPE_2D;
        info.subresourceRange.baseArrayLayer = (uint32_t)layer;
        info.subresourceRange.layerCount = 1;
    }
    LOAM_VK_CREATE(CreateImageView, &info, *view, "making an image");
    return LOAM_OK;
}

loam_status loam_device_image_create(const loam_vulkan *vulkan, loam_device_image_desc desc,
                                     loam_device_image *image, loam_error *error) {
    const char *doing = "making an image";
    bool depth = desc.format == VK_FORMAT_D32_SFLOAT;
    *image = (loam_device_image){
        .desc = desc,
        .whole = {depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0,
                  (uint32_t)LOAM_MAX(desc.levels, 1), 0, (uint32_t)LOAM_MAX(desc.layers, 1)}};
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = desc.format,
                              .extent = {(uint32_t)desc.width, (uint32_t)desc.height, 1},
                              .mipLevels = image->whole.levelCount,
                              .arrayLayers = image->whole.layerCount,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (desc.target)
        info.usage |= depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                            : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    LOAM_VK_CREATE(CreateImage, &info, image->image, doing);
    VkMemoryRequirements requirements;
    vulkan->vk.GetImageMemoryRequirements(vulkan->device, image->image, &requirements);
    LOAM_TRY(allocate(vulkan, &requirements, false, doing, &image->memory, error));
    LOAM_VK_TRY(vulkan->vk.BindImageMemory(vulkan->device, image->image, image->memory, 0), doing);
    return loam_device_image_view(vulkan, image, desc.layers ? -1 : 0, &image->view, error);
}

void loam_device_image_release(const loam_vulkan *vulkan, loam_device_image *image) {
    vulkan->vk.DestroyImageView(vulkan->device, image->view, NULL);
    vulkan->vk.DestroyImage(vulkan->device, image->image, NULL);
    vulkan->vk.FreeMemory(vulkan->device, image->memory, NULL);
    *image = (loam_device_image){0};
}
