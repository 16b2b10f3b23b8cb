#include "driver.h"

#include <stdio.h>

driver_faults driver;
static int messages;
static VkDebugUtilsMessengerEXT messenger;

static VKAPI_ATTR VkBool32 VKAPI_CALL hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT types,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data,
                                           void *user) {
    (void)severity, (void)types, (void)user;
    fprintf(stderr, "%s\n", data->pMessage);
    messages++;
    return VK_FALSE;
}

static bool fails(void) {
    return ++driver.calls == driver.failing;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *instance) {
    if (driver.no_driver)
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    const char *validate = getenv("LOAM_VALIDATE");
    if (validate && strcmp(validate, "0") == 0)
        return vkCreateInstance(info, allocator, instance);
    VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = hear};
    VkValidationFeatureEnableEXT hazards =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                        .pNext = &listener,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &hazards};
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[8] = {"VK_EXT_debug_utils", "VK_EXT_validation_features"};
    assert_in_range(info->enabledExtensionCount, 0, 6);
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        extensions[2 + i] = info->ppEnabledExtensionNames[i];
    VkInstanceCreateInfo validated = *info;
    validated.pNext = &features;
    validated.enabledLayerCount = 1;
    validated.ppEnabledLayerNames = &layer;
    validated.enabledExtensionCount += 2;
    validated.ppEnabledExtensionNames = extensions;
    VkResult result = vkCreateInstance(&validated, allocator, instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        fail_msg("install vulkan-validationlayers, or set LOAM_VALIDATE=0");
    if (result != VK_SUCCESS)
        return result;
    PFN_vkVoidFunction create = vkGetInstanceProcAddr(*instance, "vkCreateDebugUtilsMessengerEXT");
    return ((PFN_vkCreateDebugUtilsMessengerEXT)create)(*instance, &listener, NULL, &messenger);
}

static VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance instance,
                                                   const VkAllocationCallbacks *allocator) {
    PFN_vkVoidFunction destroy = vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT");
    if (messenger)
        ((PFN_vkDestroyDebugUtilsMessengerEXT)destroy)(instance, messenger, NULL);
    messenger = VK_NULL_HANDLE;
    vkDestroyInstance(instance, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL list_devices(VkInstance instance, uint32_t *count,
                                                   VkPhysicalDevice *devices) {
    VkResult result = vkEnumeratePhysicalDevices(instance, count, devices);
    if (driver.no_devices)
        *count = 0;
    return result;
}

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice device,
                                                 VkPhysicalDeviceProperties *properties) {
    vkGetPhysicalDeviceProperties(device, properties);
    if (driver.texture_side)
        properties->limits.maxImageDimension2D = driver.texture_side;
    if (driver.texel_buffer)
        properties->limits.maxTexelBufferElements = driver.texel_buffer;
}

static VKAPI_ATTR void VKAPI_CALL get_format(VkPhysicalDevice device, VkFormat format,
                                             VkFormatProperties *properties) {
    vkGetPhysicalDeviceFormatProperties(device, format, properties);
    if (driver.no_16_bit_textures && format == VK_FORMAT_R16G16B16A16_UNORM)
        properties->optimalTilingFeatures = 0;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkDeviceMemory *memory) {
    driver.allocated += info->allocationSize;
    return fails() ? driver.result : vkAllocateMemory(device, info, allocator, memory);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *infos, VkFence fence) {
    return fails() ? driver.result : vkQueueSubmit(queue, count, infos, fence);
}

/* The work of a lost device counts as finished, so this does wait. */
static VKAPI_ATTR VkResult VKAPI_CALL wait_for(VkDevice device, uint32_t count,
                                               const VkFence *fences, VkBool32 all, uint64_t time) {
    VkResult result = vkWaitForFences(device, count, fences, all, time);
    return fails() ? driver.result : result;
}

/* clang-format off */
#define MAKERS(X)                                                                                  \
    X(Buffer) X(BufferView) X(Image) X(ImageView) X(Sampler) X(ShaderModule) X(Fence)              \
    X(DescriptorSetLayout) X(DescriptorPool) X(PipelineLayout) X(CommandPool) X(QueryPool)
/* clang-format on */

/* A call that fails leaves rubbish in the handle, as Vulkan allows. */
#define DEFINE_MAKER(Type)                                                                         \
    static VKAPI_ATTR VkResult VKAPI_CALL make##Type(                                              \
        VkDevice device, const Vk##Type##CreateInfo *info, const VkAllocationCallbacks *allocator, \
        Vk##Type *made) {                                                                          \
        memset(made, 0x5a, sizeof(uint64_t));                                                      \
        return fails() ? driver.result : vkCreate##Type(device, info, allocator, made);            \
    }
MAKERS(DEFINE_MAKER)

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_entry(VkDevice device, const char *name);

static PFN_vkVoidFunction wrapped(const char *name, PFN_vkVoidFunction own) {
#define MAKER_ROW(Type) {"vkCreate" #Type, (PFN_vkVoidFunction)make##Type},
    const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } rows[] = {{"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
                {"vkDestroyInstance", (PFN_vkVoidFunction)destroy_instance},
                {"vkEnumeratePhysicalDevices", (PFN_vkVoidFunction)list_devices},
                {"vkGetPhysicalDeviceProperties", (PFN_vkVoidFunction)get_properties},
                {"vkGetPhysicalDeviceFormatProperties", (PFN_vkVoidFunction)get_format},
                {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)device_entry},
                {"vkAllocateMemory", (PFN_vkVoidFunction)allocate},
                {"vkQueueSubmit", (PFN_vkVoidFunction)submit},
                {"vkWaitForFences", (PFN_vkVoidFunction)wait_for},
                MAKERS(MAKER_ROW)};
    if (driver.missing && strcmp(name, driver.missing) == 0)
        return NULL;
    for (int i = 0; i < CHECK_COUNT(rows); i++)
        if (strcmp(name, rows[i].name) == 0)
            return rows[i].function;
    return own;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_entry(VkDevice device, const char *name) {
    return wrapped(name, vkGetDeviceProcAddr(device, name));
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL driver_entry(VkInstance instance, const char *name) {
    return wrapped(name, vkGetInstanceProcAddr(instance, name));
}

int driver_teardown(void **state) {
    check_teardown(state);
    int heard = messages;
    messages = 0;
    driver = (driver_faults){0};
    return heard;
}

loam_vulkan_desc driver_desc(void) {
    return (loam_vulkan_desc){.struct_size = sizeof(loam_vulkan_desc),
                              .get_instance_proc_addr = (loam_vulkan_function)driver_entry};
}

static void destroy_device(void *object) {
    loam_vulkan_destroy(object);
}

static void destroy_world(void *object) {
    loam_vulkan_world_destroy(object);
}

loam_vulkan *driver_device(const loam_context *context) {
    loam_vulkan_desc desc = driver_desc();
    loam_vulkan *vulkan;
    check_ok(loam_vulkan_create(context, &desc, &vulkan, &check_error));
    check_keep(vulkan, destroy_device);
    return vulkan;
}

loam_vulkan_world *driver_upload(loam_vulkan *vulkan, const loam_world *world, int batch_pixels) {
    loam_vulkan_world_desc desc = {sizeof desc, world, batch_pixels};
    loam_vulkan_world *uploaded;
    check_ok(loam_vulkan_world_create(vulkan, &desc, &uploaded, &check_error));
    check_keep(uploaded, destroy_world);
    return uploaded;
}
