/* Choosing a device that has all that drawing needs, and starting it. */
#define VK_ENABLE_BETA_EXTENSIONS /* the portability subset is among them */
#include "render/gpu/gpu.h"

/* See LOAM_LOOP_END in shaders/frame.glsl. */
static bool can_vote(VkPhysicalDevice physical) {
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(physical, &properties);
    return (subgroups.supportedStages & VK_SHADER_STAGE_FRAGMENT_BIT) &&
           (subgroups.supportedOperations & VK_SUBGROUP_FEATURE_VOTE_BIT);
}

/* Only a device with the portability subset may lack this. */
static bool can_compare(VkPhysicalDevice physical) {
    VkPhysicalDevicePortabilitySubsetFeaturesKHR subset = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &subset};
    vkGetPhysicalDeviceFeatures2(physical, &features);
    return subset.mutableComparisonSamplers;
}

static bool format_has(VkPhysicalDevice physical, VkFormat format, VkFormatFeatureFlags feature) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(physical, format, &properties);
    return properties.optimalTilingFeatures & feature;
}

/* What drawing needs, Vulkan 1.3 leaves optional, and the device has not; NULL for nothing. */
static const char *lack(const loam_vulkan *vulkan) {
    VkPhysicalDevice physical = vulkan->physical;
    const VkPhysicalDeviceLimits *limits = &vulkan->properties.limits;
    volkInitializeCustom(vulkan->find);
    volkLoadInstanceOnly(vulkan->instance);
    if (!can_vote(physical))
        return "lacks subgroup votes in fragment shaders";
    if (vulkan->subset && !can_compare(physical))
        return "lacks samplers that compare depths";
    if (LOAM_MIN(limits->maxPerStageDescriptorSamplers,
                 limits->maxPerStageDescriptorSampledImages) < GPU_BINDING_COUNT - GPU_FIRST_IMAGE)
        return "gives a shader too few textures";
    if (!format_has(physical, VK_FORMAT_D32_SFLOAT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT))
        return "lacks 32-bit depths";
    return NULL;
}

static loam_status start_device(gpu_device *gpu) {
    VkPhysicalDevice physical = gpu->vulkan->physical;
    VkPhysicalDeviceFeatures has;
    vkGetPhysicalDeviceFeatures(physical, &has);
    gpu->anisotropic =
        has.samplerAnisotropy && gpu->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    gpu->blended = VK_FORMAT_R32G32B32A32_SFLOAT;
    if (!format_has(physical, gpu->blended, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
        gpu->blended = VK_FORMAT_R16G16B16A16_SFLOAT;
    VkPhysicalDevicePortabilitySubsetFeaturesKHR subset = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR,
        .mutableComparisonSamplers = VK_TRUE};
    /* Every Vulkan 1.3 device has these two. */
    VkPhysicalDeviceVulkan12Features older = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = gpu->vulkan->subset ? &subset : NULL,
        .uniformBufferStandardLayout = VK_TRUE};
    VkPhysicalDeviceVulkan13Features newer = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .pNext = &older,
        .dynamicRendering = VK_TRUE};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &newer,
                                          .features.samplerAnisotropy = gpu->anisotropic};
    LOAM_TRY(loam_device_start(gpu->vulkan, &features, gpu->error));
    gpu->device = gpu->vulkan->device;
    /* From the driver itself, since the loader may be older than it. */
    volkLoadDevice(gpu->device);
    return LOAM_OK;
}

loam_status gpu_start(gpu_device *gpu, tool_run *tool) {
    static const loam_device_needs drawing = {
        VK_API_VERSION_1_3, VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT, lack,
        "try a smaller --size or --detail, or smaller materials",
        "use `loam bake`, which needs no Vulkan"};
    loam_status status =
        loam_device_choose(tool->context, NULL, &drawing, &gpu->vulkan, gpu->error);
    if (status == LOAM_ERROR_UNAVAILABLE)
        loam_error_prefix(tool->error, "drawing needs Vulkan 1.3");
    LOAM_TRY(status);
    gpu->properties = gpu->vulkan->properties;
    if (gpu->vulkan->passed_over[0])
        tool_warn(tool, "drawing on %s, since %s", gpu->properties.deviceName,
                  gpu->vulkan->passed_over);
    return start_device(gpu);
}
