/* The little of Vulkan that the renderer needs: one queue, one command buffer that is always
 * recording, and one descriptor set. Every image stays in the general layout, and every pass and
 * run of copies is fenced by a full barrier. Main thread only. */
#ifndef LOAM_TOOL_GPU_H
#define LOAM_TOOL_GPU_H

#include "tool.h"

#include <volk.h>

#include <loam/internal/device.h>

typedef loam_device_buffer gpu_buffer;
typedef loam_device_image_desc gpu_image_desc;
typedef loam_device_image gpu_image;

typedef enum gpu_sampler {
    GPU_NEAREST,
    GPU_CLAMP,  /* trilinear */
    GPU_REPEAT, /* trilinear, and anisotropic if `anisotropic` */
    GPU_COMPARE,
    GPU_SAMPLER_COUNT
} gpu_sampler;

/* Bindings below GPU_FIRST_IMAGE are uniform buffers, and the rest sampled images. */
enum {
    GPU_FIRST_IMAGE = 7,
    GPU_BINDING_COUNT = 22,
    GPU_PUSH_BYTES = 64,
    GPU_MAX_TARGETS = 4
};

typedef struct gpu_device {
    loam_error *error;
    loam_vulkan *vulkan;
    VkDevice device; /* these two are copies of its own */
    VkPhysicalDeviceProperties properties;
    bool anisotropic; /* the samplers filter so; on a software driver, shaders do it faster */
    VkFormat blended; /* the most precise RGBA floats that a pipeline can mix into */
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkSampler samplers[GPU_SAMPLER_COUNT];
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptors;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    gpu_image blank;
    gpu_buffer staging;
    size_t staged;
} gpu_device;

/* Takes the best device there is. Call gpu_close even after a failure. */
loam_status gpu_open(gpu_device *gpu, tool_run *tool);
void gpu_close(gpu_device *gpu);
/* The first half of gpu_open: chooses a device, and starts it. */
loam_status gpu_start(gpu_device *gpu, tool_run *tool);
/* Turns a failure into a message that says what was being done. */
loam_status gpu_check(const gpu_device *gpu, VkResult result, const char *doing);
/* The same for a call that makes `*handle`, which Vulkan leaves undefined when it fails. */
loam_status gpu_made(const gpu_device *gpu, VkResult result, void *handle, const char *doing);
#define GPU_CREATE(gpu, function, info, handle, doing)                                             \
    gpu_made(gpu, function((gpu)->device, info, NULL, handle), handle, doing)
void gpu_barrier(const gpu_device *gpu);
/* Runs what was recorded, and waits. Call it before rebinding anything in use. */
loam_status gpu_flush(gpu_device *gpu);
/* Forgets what was recorded and not run, as a failure leaves it, so that what it names can be
 * destroyed. */
void gpu_discard(gpu_device *gpu);

/* Destroying accepts what is zeroed or half made. */
loam_status gpu_buffer_create(gpu_device *gpu, size_t size, VkBufferUsageFlags usage, bool mapped,
                              gpu_buffer *buffer);
void gpu_buffer_destroy(const gpu_device *gpu, gpu_buffer *buffer);
loam_status gpu_image_create(gpu_device *gpu, gpu_image_desc desc, gpu_image *image);
void gpu_image_destroy(const gpu_device *gpu, gpu_image *image);
/* Changes its layout, for code that wants another for a while. */
void gpu_image_turn(const gpu_device *gpu, const gpu_image *image, VkImageLayout from,
                    VkImageLayout to);

/* These copy `data` at once. Pixels are packed. */
loam_status gpu_buffer_write(gpu_device *gpu, const gpu_buffer *buffer, size_t offset,
                             const void *data, size_t size);
loam_status gpu_image_write(gpu_device *gpu, const gpu_image *image, int layer, int level,
                            loam_rect rect, const void *data, size_t pixel_size);
/* Flushes, and leaves the packed pixels in a mapped buffer. */
loam_status gpu_image_read(gpu_device *gpu, const gpu_image *image, loam_rect rect,
                           const gpu_buffer *buffer);

/* Starts an empty descriptor set, so that it names nothing that has been destroyed. */
loam_status gpu_unbind(gpu_device *gpu);
void gpu_bind_buffer(const gpu_device *gpu, int binding, const gpu_buffer *buffer);
void gpu_bind_view(const gpu_device *gpu, int binding, VkImageView view, gpu_sampler sampler);

typedef struct gpu_code {
    const uint32_t *words;
    size_t size; /* bytes; 0 for no shader */
} gpu_code;

typedef struct gpu_pipeline_desc {
    gpu_code vertex, fragment;
    const int32_t *constants; /* the fragment shader's specialisation constants, by id */
    int constant_count;
    int attributes; /* a vertex is this many vec3 */
    const VkFormat *formats;
    int format_count;
    bool depth;       /* keep the greatest, in 32 bits */
    float slope_bias; /* of the depth */
    bool averages;    /* mix into the target by the blend constant */
} gpu_pipeline_desc;

loam_status gpu_pipeline_create(const gpu_device *gpu, const gpu_pipeline_desc *desc,
                                VkPipeline *pipeline);

typedef struct gpu_pass {
    VkPipeline pipeline;
    int width, height;
    const gpu_image *targets;
    int target_count;
    bool clears;       /* the targets to 0; else they are kept */
    VkImageView depth; /* cleared to 0; may be VK_NULL_HANDLE */
} gpu_pass;

void gpu_pass_begin(const gpu_device *gpu, const gpu_pass *pass);
/* A whole pass of one triangle that covers the targets. */
void gpu_pass_fill(const gpu_device *gpu, const gpu_pass *pass);

#endif
