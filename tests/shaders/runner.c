/* Runs compute shaders on the first Vulkan device: shader_runner JOB SPIRV RESULT [SPIRV RESULT]...
 *
 * JOB is 32-bit words: the counts of work groups, of input bytes, of output bytes and of textures,
 * and the anisotropy; the input; and for each texture its width, height, slices, levels, VkFormat
 * and whether it repeats, then each level as a count of bytes and the slices' texels.
 * Textures are bound from 0, a repeating and a clamping sampler at 100 and 101, and the input and
 * output at 102 and 103. The input's first 128 bytes are also the push constants, and those
 * from 256 on a uniform buffer at 99. It prints the device's name, then each shader's median time
 * for a dispatch, in milliseconds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum {
    MAX_SHADERS = 256,
    MAX_TEXTURES = 32,
    MAX_BINDINGS = MAX_TEXTURES + 5,
    UNIFORMS = 99,
    UNIFORMS_FROM = 256,
    MAX_UNIFORM_BYTES = 16384,
    SAMPLERS = 100,
    BUFFERS = 102,
    ROUNDS = 31,
    /* An idle GPU drops its clock, and takes a while to raise it. */
    FIRST_WARM_MS = 400,
    WARM_MS = 40
};

#define CHECK(call) require((call) == VK_SUCCESS, #call)

typedef struct gpu {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice device;
    VkCommandBuffer commands;
    VkSampler samplers[2]; /* repeating, clamping */
    VkPipelineLayout layout;
    VkDescriptorSet set;
    VkQueryPool queries;
    uint8_t pushed[128];
    uint32_t count;
    VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
    VkDescriptorImageInfo images[MAX_BINDINGS];
    VkDescriptorBufferInfo buffers[MAX_BINDINGS];
} gpu;

static void require(int holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "shader_runner: failed: %s\n", what);
        exit(1);
    }
}

static VkDeviceMemory allocate(const gpu *g, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags kind) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(g->physical, &memory);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (memory.memoryTypes[info.memoryTypeIndex].propertyFlags & kind) != kind)
        require(++info.memoryTypeIndex < memory.memoryTypeCount, "a memory type");
    VkDeviceMemory result;
    CHECK(vkAllocateMemory(g->device, &info, NULL, &result));
    return result;
}

/* In the host's memory if `mapped` is given. */
static VkBuffer make_buffer(const gpu *g, size_t size, void **mapped) {
    VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    CHECK(vkCreateBuffer(g->device, &info, NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(g->device, buffer, &needs);
    VkDeviceMemory memory =
        allocate(g, needs,
                 mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                        : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(vkBindBufferMemory(g->device, buffer, memory, 0));
    if (mapped)
        CHECK(vkMapMemory(g->device, memory, 0, size, 0, mapped));
    return buffer;
}

static VkBuffer read_buffer(const gpu *g, FILE *file, size_t size) {
    void *bytes = NULL;
    VkBuffer buffer = make_buffer(g, size, &bytes);
    require(fread(bytes, size, 1, file) == 1, "reading the job");
    return buffer;
}

static void open_device(gpu *g) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application};
    VkInstance instance;
    CHECK(vkCreateInstance(&instance_info, NULL, &instance));
    uint32_t count = 1;
    require(vkEnumeratePhysicalDevices(instance, &count, &g->physical) >= 0 && count, "a device");
    vkGetPhysicalDeviceProperties(g->physical, &g->properties);
    VkPhysicalDeviceFeatures features = {.samplerAnisotropy = 1, .textureCompressionBC = 1};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue, .pEnabledFeatures = &features};
    CHECK(vkCreateDevice(g->physical, &device, NULL, &g->device));
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    CHECK(vkCreateCommandPool(g->device, &pool, NULL, &commands.commandPool));
    CHECK(vkAllocateCommandBuffers(g->device, &commands, &g->commands));
}

static void begin(const gpu *g) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(g->commands, &info));
}

static void finish(const gpu *g) {
    CHECK(vkEndCommandBuffer(g->commands));
    VkQueue queue;
    vkGetDeviceQueue(g->device, 0, 0, &queue);
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &g->commands};
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

static uint32_t bind(gpu *g, uint32_t binding, VkDescriptorType type) {
    g->bindings[g->count] =
        (VkDescriptorSetLayoutBinding){binding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    return g->count++;
}

static void add_samplers(gpu *g, uint32_t anisotropy) {
    for (uint32_t i = 0; i < 2; i++) {
        VkSamplerAddressMode wrap =
            i ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE : VK_SAMPLER_ADDRESS_MODE_REPEAT;
        VkSamplerCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                    .magFilter = VK_FILTER_LINEAR,
                                    .minFilter = VK_FILTER_LINEAR,
                                    .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                    .addressModeU = wrap,
                                    .addressModeV = wrap,
                                    .anisotropyEnable = anisotropy > 1,
                                    .maxAnisotropy = (float)anisotropy,
                                    .maxLod = VK_LOD_CLAMP_NONE};
        CHECK(vkCreateSampler(g->device, &info, NULL, &g->samplers[i]));
        g->images[bind(g, SAMPLERS + i, VK_DESCRIPTOR_TYPE_SAMPLER)].sampler = g->samplers[i];
    }
}

static void wait_for_all(const gpu *g, const VkImageMemoryBarrier *image) {
    VkMemoryBarrier memory = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(g->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory, 0, NULL, image != NULL,
                         image);
}

static void add_texture(gpu *g, FILE *job, uint32_t binding) {
    struct {
        uint32_t width, height, slices, levels, format, repeats;
    } head;
    require(fread(&head, sizeof head, 1, job) == 1 && head.levels <= 16, "a texture's head");
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = (VkFormat)head.format,
                              .extent = {head.width, head.height, 1},
                              .mipLevels = head.levels,
                              .arrayLayers = head.slices,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage =
                                  VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImage image;
    CHECK(vkCreateImage(g->device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(g->device, image, &needs);
    CHECK(vkBindImageMemory(g->device, image,
                            allocate(g, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, head.levels, 0, head.slices};
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image,
                                    .subresourceRange = all};
    wait_for_all(g, &barrier);
    for (uint32_t level = 0; level < head.levels; level++) {
        uint32_t size = 0;
        require(fread(&size, sizeof size, 1, job) == 1, "a level's size");
        VkBufferImageCopy copy = {
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, head.slices},
            .imageExtent = {head.width >> level ? head.width >> level : 1,
                            head.height >> level ? head.height >> level : 1, 1}};
        vkCmdCopyBufferToImage(g->commands, read_buffer(g, job, size), image,
                               VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    }
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = info.format,
                                  .subresourceRange = all};
    VkDescriptorImageInfo *bound =
        &g->images[bind(g, binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)];
    bound->sampler = g->samplers[!head.repeats];
    bound->imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    CHECK(vkCreateImageView(g->device, &view, NULL, &bound->imageView));
}

static VkBuffer add_buffer(gpu *g, uint32_t binding, size_t size) {
    VkBuffer buffer = make_buffer(g, size, NULL);
    g->buffers[bind(g, binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)] =
        (VkDescriptorBufferInfo){buffer, 0, size};
    return buffer;
}

static void write_descriptors(gpu *g) {
    VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = g->count, .pBindings = g->bindings};
    VkDescriptorSetLayout set_layout;
    CHECK(vkCreateDescriptorSetLayout(g->device, &set_info, NULL, &set_layout));
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_SAMPLER, 2},
                                    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, MAX_TEXTURES},
                                    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2},
                                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       .poolSizeCount = 4, .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo wanted = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                          .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    CHECK(vkCreateDescriptorPool(g->device, &pool, NULL, &wanted.descriptorPool));
    CHECK(vkAllocateDescriptorSets(g->device, &wanted, &g->set));
    for (uint32_t i = 0; i < g->count; i++) {
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = g->set,
                                      .dstBinding = g->bindings[i].binding,
                                      .descriptorCount = 1,
                                      .descriptorType = g->bindings[i].descriptorType,
                                      .pImageInfo = &g->images[i],
                                      .pBufferInfo = &g->buffers[i]};
        vkUpdateDescriptorSets(g->device, 1, &write, 0, NULL);
    }
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof g->pushed};
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .pushConstantRangeCount = 1, .pPushConstantRanges = &range,
                                       .setLayoutCount = 1, .pSetLayouts = &set_layout};
    CHECK(vkCreatePipelineLayout(g->device, &info, NULL, &g->layout));
}

static VkPipeline make_pipeline(const gpu *g, const char *path) {
    static uint32_t words[1 << 22];
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = fread(words, 1, sizeof words, file),
                                       .pCode = words};
    (void)fclose(file);
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"},
        .layout = g->layout};
    CHECK(vkCreateShaderModule(g->device, &module, NULL, &info.stage.module));
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(g->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static int compare_stamps(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* Dispatches `rounds` times, one after another, and waits. Returns the median milliseconds. */
static double dispatch(const gpu *g, VkPipeline pipeline, uint32_t groups, uint32_t rounds) {
    begin(g);
    vkCmdBindPipeline(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, g->layout, 0, 1, &g->set,
                            0, NULL);
    vkCmdPushConstants(g->commands, g->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof g->pushed,
                       g->pushed);
    vkCmdResetQueryPool(g->commands, g->queries, 0, rounds + 1);
    for (uint32_t i = 0; i <= rounds; i++) {
        if (i > 0)
            vkCmdDispatch(g->commands, groups, 1, 1);
        wait_for_all(g, NULL);
        vkCmdWriteTimestamp(g->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, g->queries, i);
    }
    finish(g);
    uint64_t stamps[ROUNDS + 1];
    CHECK(vkGetQueryPoolResults(g->device, g->queries, 0, rounds + 1, sizeof stamps, stamps,
                                sizeof *stamps, VK_QUERY_RESULT_64_BIT));
    for (uint32_t i = 0; i < rounds; i++)
        stamps[i] = stamps[i + 1] - stamps[i];
    qsort(stamps, rounds, sizeof *stamps, compare_stamps);
    uint64_t median = stamps[rounds / 2];
    return (double)median * (double)g->properties.limits.timestampPeriod / 1e6;
}

static double measure(const gpu *g, VkPipeline pipeline, uint32_t groups, double warm_ms) {
    if (g->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return dispatch(g, pipeline, groups, 1);
    double spent = 0;
    while (spent < warm_ms)
        spent += 0.1 + ROUNDS * dispatch(g, pipeline, groups, ROUNDS);
    return dispatch(g, pipeline, groups, ROUNDS);
}

int main(int count, char **arguments) {
    static gpu g;
    static VkPipeline pipelines[MAX_SHADERS];
    struct {
        uint32_t groups, input, output, textures, anisotropy;
    } head;
    int shaders = count / 2 - 1;
    require(count % 2 == 0 && shaders > 0 && shaders <= MAX_SHADERS, "the arguments");
    FILE *job = fopen(arguments[1], "rb");
    require(job && fread(&head, sizeof head, 1, job) == 1 && head.textures <= MAX_TEXTURES,
            "the job");
    require(fread(g.pushed, sizeof g.pushed, 1, job) == 1 && fseek(job, sizeof head, SEEK_SET) == 0,
            "the input");
    open_device(&g);
    begin(&g);
    add_samplers(&g, head.anisotropy);
    VkBuffer input = add_buffer(&g, BUFFERS, head.input);
    vkCmdCopyBuffer(g.commands, read_buffer(&g, job, head.input), input, 1,
                    &(VkBufferCopy){.size = head.input});
    if (head.input > UNIFORMS_FROM)
        g.buffers[bind(&g, UNIFORMS, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)] = (VkDescriptorBufferInfo){
            input, UNIFORMS_FROM,
            head.input < MAX_UNIFORM_BYTES ? VK_WHOLE_SIZE : MAX_UNIFORM_BYTES - UNIFORMS_FROM};
    VkBuffer output = add_buffer(&g, BUFFERS + 1, head.output);
    for (uint32_t i = 0; i < head.textures; i++)
        add_texture(&g, job, i);
    (void)fclose(job);
    finish(&g);
    write_descriptors(&g);
    VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = ROUNDS + 1};
    CHECK(vkCreateQueryPool(g.device, &queries, NULL, &g.queries));
    for (int i = 0; i < shaders; i++)
        pipelines[i] = make_pipeline(&g, arguments[2 + 2 * i]);

    void *bytes = NULL;
    VkBuffer result = make_buffer(&g, head.output, &bytes);
    printf("%s\n", g.properties.deviceName);
    for (int i = 0; i < shaders; i++) {
        printf("%.4f\n", measure(&g, pipelines[i], head.groups, i ? WARM_MS : FIRST_WARM_MS));
        begin(&g);
        vkCmdCopyBuffer(g.commands, output, result, 1, &(VkBufferCopy){.size = head.output});
        finish(&g);
        const char *path = arguments[3 + 2 * i];
        FILE *file = fopen(path, "wb");
        require(file && fwrite(bytes, head.output, 1, file) == 1 && fclose(file) == 0, path);
    }
    return 0;
}
