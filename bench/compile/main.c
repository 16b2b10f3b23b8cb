/* Compiles a graphics pipeline on the first Vulkan device, and prints what the driver says of its
 * fragment shader, a name and a value on each line: bench_compile VERTEX.spv FRAGMENT.spv
 *
 * Textures are bound from 0, and there are 16 bytes of push constants. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <vulkan/vulkan.h>

enum {
    TEXTURES = 16,
    MOST_WORDS = 1 << 20,
    MOST_LISTED = 64
};

#define CHECK(call) require((call) >= VK_SUCCESS, #call)
#define FUNCTION(device, name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))

static void require(int holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "bench_compile: failed: %s\n", what);
        exit(1);
    }
}

static VkDevice open_device(void) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application};
    VkInstance instance;
    CHECK(vkCreateInstance(&instance_info, NULL, &instance));
    VkPhysicalDevice physical;
    uint32_t count = 1;
    require(vkEnumeratePhysicalDevices(instance, &count, &physical) >= 0 && count, "a device");
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE};
    VkPhysicalDeviceVulkan13Features features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &statistics,
        .dynamicRendering = VK_TRUE};
    const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = 1,
                               .ppEnabledExtensionNames = &extension};
    VkDevice device;
    CHECK(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

static VkPipelineShaderStageCreateInfo read_stage(VkDevice device, const char *path,
                                                  VkShaderStageFlagBits kind) {
    static uint32_t words[MOST_WORDS];
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = fread(words, 1, sizeof words, file),
                                     .pCode = words};
    (void)fclose(file);
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = kind, .pName = "main"};
    CHECK(vkCreateShaderModule(device, &code, NULL, &stage.module));
    return stage;
}

static VkPipelineLayout make_layout(VkDevice device) {
    VkDescriptorSetLayoutBinding bindings[TEXTURES];
    for (uint32_t i = 0; i < TEXTURES; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                                     1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = TEXTURES, .pBindings = bindings};
    VkDescriptorSetLayout set;
    CHECK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set));
    VkPushConstantRange pushed = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, 16};
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1, .pSetLayouts = &set,
                                       .pushConstantRangeCount = 1, .pPushConstantRanges = &pushed};
    VkPipelineLayout layout;
    CHECK(vkCreatePipelineLayout(device, &info, NULL, &layout));
    return layout;
}

static VkPipeline compile(VkDevice device, const VkPipelineShaderStageCreateInfo stages[2]) {
    VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
                                VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &(VkPipelineRenderingCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
            .pColorAttachmentFormats = &(VkFormat){VK_FORMAT_R16G16B16A16_SFLOAT}},
        VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}},
        .pDynamicState = &(
            VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                              .dynamicStateCount = 2, .pDynamicStates = dynamic},
        .layout = make_layout(device)};
    VkPipeline pipeline;
    clock_t start = clock();
    CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    printf("Seconds\t%g\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    return pipeline;
}

static void print_statistics(VkDevice device, VkPipeline pipeline) {
    VkPipelineExecutablePropertiesKHR parts[MOST_LISTED];
    VkPipelineExecutableStatisticKHR statistics[MOST_LISTED];
    for (int i = 0; i < MOST_LISTED; i++) {
        parts[i] = (VkPipelineExecutablePropertiesKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
        statistics[i] = (VkPipelineExecutableStatisticKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    }
    VkPipelineInfoKHR whole = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    uint32_t count = MOST_LISTED;
    CHECK(FUNCTION(device, vkGetPipelineExecutablePropertiesKHR)(device, &whole, &count, parts));
    VkPipelineExecutableInfoKHR part = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                        .pipeline = pipeline};
    while (!(parts[part.executableIndex].stages & VK_SHADER_STAGE_FRAGMENT_BIT))
        require(++part.executableIndex < count, "a fragment shader");
    count = MOST_LISTED;
    CHECK(
        FUNCTION(device, vkGetPipelineExecutableStatisticsKHR)(device, &part, &count, statistics));
    for (uint32_t i = 0; i < count; i++)
        if (statistics[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
            printf("%s\t%llu\n", statistics[i].name, (unsigned long long)statistics[i].value.u64);
}

int main(int argc, char **argv) {
    require(argc == 3, "give a vertex and a fragment shader");
    VkDevice device = open_device();
    VkPipelineShaderStageCreateInfo stages[] = {
        read_stage(device, argv[1], VK_SHADER_STAGE_VERTEX_BIT),
        read_stage(device, argv[2], VK_SHADER_STAGE_FRAGMENT_BIT)};
    print_statistics(device, compile(device, stages));
    return 0;
}
