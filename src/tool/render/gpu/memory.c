/* Buffers and images, and copies to and from them. */
#include "render/gpu/gpu.h"

#include <string.h>

loam_status gpu_buffer_create(gpu_device *gpu, size_t size, VkBufferUsageFlags usage, bool mapped,
                              gpu_buffer *buffer) {
    uint32_t most = gpu->properties.limits.maxUniformBufferRange;
    if ((usage & VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT) && size > most)
        return loam_fail(
            gpu->error, LOAM_ERROR_LIMIT,
            "drawing needs uniform buffers of %zu bytes, and those of %s end at %u: use "
            "another device, or Mesa's software driver",
            size, gpu->properties.deviceName, (unsigned)most);
    return loam_device_buffer_create(gpu->vulkan, size, usage, mapped, buffer, gpu->error);
}

void gpu_buffer_destroy(const gpu_device *gpu, gpu_buffer *buffer) {
    loam_device_buffer_release(gpu->vulkan, buffer);
}

void gpu_image_turn(const gpu_device *gpu, const gpu_image *image, VkImageLayout from,
                    VkImageLayout to) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask =
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image->image,
                                    .subresourceRange = image->whole};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static loam_status check_size(const gpu_device *gpu, const gpu_image_desc *desc) {
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    uint32_t most = limits->maxImageDimension2D;
    if (desc->target)
        most = LOAM_MIN(most, LOAM_MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight));
    if ((uint32_t)LOAM_MAX(desc->width, desc->height) > most)
        loam_error_set(gpu->error, LOAM_ERROR_LIMIT,
                       "an image of %d x %d is past the %u pixels a side that %s can hold: %s",
                       desc->width, desc->height, (unsigned)most, gpu->properties.deviceName,
                       desc->target ? "use a smaller --size"
                                    : "use smaller materials or a smaller world");
    else if ((uint32_t)desc->layers > limits->maxImageArrayLayers)
        loam_error_set(gpu->error, LOAM_ERROR_LIMIT,
                       "an array of %d images is past the %u that %s can hold: use fewer layers",
                       desc->layers, (unsigned)limits->maxImageArrayLayers,
                       gpu->properties.deviceName);
    else
        return LOAM_OK;
    return LOAM_ERROR_LIMIT;
}

loam_status gpu_image_create(gpu_device *gpu, gpu_image_desc desc, gpu_image *image) {
    LOAM_TRY(check_size(gpu, &desc));
    LOAM_TRY(loam_device_image_create(gpu->vulkan, desc, image, gpu->error));
    gpu_image_turn(gpu, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    return LOAM_OK;
}

void gpu_image_destroy(const gpu_device *gpu, gpu_image *image) {
    loam_device_image_release(gpu->vulkan, image);
}

/* `size` is at most the staging buffer's. */
static loam_status stage(gpu_device *gpu, const void *data, size_t size, VkDeviceSize *offset) {
    if (gpu->staged + size > gpu->staging.size)
        LOAM_TRY(gpu_flush(gpu));
    memcpy((char *)gpu->staging.mapped + gpu->staged, data, size);
    *offset = gpu->staged;
    gpu->staged += (size + 15) & ~(size_t)15;
    return LOAM_OK;
}

loam_status gpu_buffer_write(gpu_device *gpu, const gpu_buffer *buffer, size_t offset,
                             const void *data, size_t size) {
    for (size_t done = 0; done < size; done += gpu->staging.size) {
        VkBufferCopy copy = {.dstOffset = offset + done,
                             .size = LOAM_MIN(size - done, gpu->staging.size)};
        LOAM_TRY(stage(gpu, (const char *)data + done, copy.size, &copy.srcOffset));
        vkCmdCopyBuffer(gpu->commands, gpu->staging.buffer, buffer->buffer, 1, &copy);
    }
    return LOAM_OK;
}

static VkBufferImageCopy region(int layer, int level, loam_rect rect) {
    return (VkBufferImageCopy){
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, (uint32_t)level, (uint32_t)layer, 1},
        .imageOffset = {rect.x, rect.y, 0},
        .imageExtent = {(uint32_t)rect.width, (uint32_t)rect.height, 1}};
}

loam_status gpu_image_write(gpu_device *gpu, const gpu_image *image, int layer, int level,
                            loam_rect rect, const void *data, size_t pixel_size) {
    size_t row = (size_t)rect.width * pixel_size;
    int step = (int)(gpu->staging.size / row);
    for (int y = 0; y < rect.height; y += step) {
        loam_rect band = {rect.x, rect.y + y, rect.width, LOAM_MIN(step, rect.height - y)};
        VkBufferImageCopy copy = region(layer, level, band);
        LOAM_TRY(stage(gpu, (const char *)data + y * row, band.height * row, &copy.bufferOffset));
        vkCmdCopyBufferToImage(gpu->commands, gpu->staging.buffer, image->image,
                               VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    }
    return LOAM_OK;
}

loam_status gpu_image_read(gpu_device *gpu, const gpu_image *image, loam_rect rect,
                           const gpu_buffer *buffer) {
    VkBufferImageCopy copy = region(0, 0, rect);
    gpu_barrier(gpu);
    vkCmdCopyImageToBuffer(gpu->commands, image->image, VK_IMAGE_LAYOUT_GENERAL, buffer->buffer, 1,
                           &copy);
    return gpu_flush(gpu);
}

void gpu_bind_buffer(const gpu_device *gpu, int binding, const gpu_buffer *buffer) {
    VkDescriptorBufferInfo info = {buffer->buffer, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = gpu->set,
                                  .dstBinding = (uint32_t)binding,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                  .pBufferInfo = &info};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

void gpu_bind_view(const gpu_device *gpu, int binding, VkImageView view, gpu_sampler sampler) {
    VkDescriptorImageInfo info = {gpu->samplers[sampler], view, VK_IMAGE_LAYOUT_GENERAL};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = gpu->set,
                                  .dstBinding = (uint32_t)binding,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                  .pImageInfo = &info};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}
