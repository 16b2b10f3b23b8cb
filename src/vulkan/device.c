/* Finds a device, or takes the caller's. */
#include "os.h"
#include "pipeline.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_DEVICES = 32,
    MOST_FAMILIES = 32
};

#define SUBSET "VK_KHR_portability_subset"
#define INSTALL_A_DRIVER                                                                           \
    "install your GPU's driver (on Debian, mesa-vulkan-drivers has a software one too), or %s"

loam_status loam_vulkan_explain(const loam_vulkan *vulkan, VkResult result, const char *doing,
                                loam_error *error) {
    const char *name = vulkan->physical ? vulkan->properties.deviceName : "Vulkan";
    const char *instead = vulkan->needs->instead;
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return loam_fail(error, LOAM_ERROR_MEMORY, "the Vulkan driver ran out of memory while %s",
                         doing);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return loam_fail(error, LOAM_ERROR_DEVICE,
                         "%s ran out of device memory while %s: %s, close other programs, or %s",
                         name, doing, vulkan->needs->smaller, instead);
    case VK_ERROR_DEVICE_LOST:
        return loam_fail(error, LOAM_ERROR_DEVICE,
                         "the device %s was lost while %s: its driver was reset, perhaps for "
                         "taking too long, or it was unplugged; try again, or %s",
                         name, doing, instead);
    default:
        return loam_fail(error, LOAM_ERROR_DEVICE, "%s failed while %s (VkResult %d): %s", name,
                         doing, (int)result, instead);
    }
}

static loam_status lacks(const loam_vulkan *vulkan, const char *function, loam_error *error) {
    return loam_fail(error, LOAM_ERROR_UNAVAILABLE,
                     "the Vulkan loader gives no %s: reinstall it, or %s", function,
                     vulkan->needs->instead);
}

/* Loads all that there are, so that what was made can be destroyed even if some are missing. */
#define LOAD(name)                                                                                 \
    vulkan->vk.name = (PFN_vk##name)find(owner, "vk" #name);                                       \
    missing = vulkan->vk.name ? missing : "vk" #name;

static loam_status load_instance_functions(loam_vulkan *vulkan, loam_error *error) {
    PFN_vkGetInstanceProcAddr find = vulkan->find;
    VkInstance owner = vulkan->instance;
    const char *missing = NULL;
    LOAM_INSTANCE_FUNCTIONS(LOAD)
    return missing ? lacks(vulkan, missing, error) : LOAM_OK;
}

static loam_status load_device_functions(loam_vulkan *vulkan, loam_error *error) {
    PFN_vkGetDeviceProcAddr find = vulkan->vk.GetDeviceProcAddr;
    VkDevice owner = vulkan->device;
    const char *missing = NULL;
    LOAM_DEVICE_FUNCTIONS(LOAD)
    return missing ? lacks(vulkan, missing, error) : LOAM_OK;
}

static VkResult list_extensions(const loam_vulkan *vulkan, uint32_t *count,
                                VkExtensionProperties *list) {
    if (vulkan->physical)
        return vulkan->vk.EnumerateDeviceExtensionProperties(vulkan->physical, NULL, count, list);
    return vulkan->vk.EnumerateInstanceExtensionProperties(NULL, count, list);
}

/* Keeps the names that the loader offers or, once it is chosen, the device. */
static loam_status keep_offered(const loam_vulkan *vulkan, const char **names, uint32_t *count,
                                loam_error *error) {
    uint32_t offered = 0, kept = 0;
    LOAM_VK_TRY(list_extensions(vulkan, &offered, NULL), "starting");
    VkExtensionProperties *list = loam_allocate_zeroed(vulkan->context, offered + 1, sizeof *list);
    if (!list)
        return loam_no_memory(error);
    VkResult result = list_extensions(vulkan, &offered, list);
    for (uint32_t i = 0; result >= 0 && i < *count; i++) {
        uint32_t at = 0;
        while (at < offered && strcmp(list[at].extensionName, names[i]) != 0)
            at++;
        if (at < offered)
            names[kept++] = names[i];
    }
    *count = kept;
    loam_context_release(vulkan->context, list);
    LOAM_VK_TRY(result, "starting");
    return LOAM_OK;
}

/* A GPU whose driver does not start is never listed, and only the loader knows why. */
static VKAPI_ATTR VkBool32 VKAPI_CALL keep_complaint(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
    const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)types;
    loam_vulkan *vulkan = user;
    if (!vulkan->passed_over[0] && !vulkan->instance)
        snprintf(vulkan->passed_over, sizeof vulkan->passed_over,
                 "the Vulkan loader reports \"%.250s\"", data->pMessage);
    return VK_FALSE;
}

static loam_status create_instance(loam_vulkan *vulkan, loam_error *error) {
    PFN_vkGetInstanceProcAddr find = vulkan->find;
    VkInstance owner = VK_NULL_HANDLE;
    const char *missing = NULL;
    LOAM_LOADER_FUNCTIONS(LOAD)
    if (missing)
        return lacks(vulkan, missing, error);
    /* The loader hides a driver on top of another interface, such as MoltenVK, unless asked with
     * the first of these. Its devices need the second. The third brings the loader's errors. */
    const char *extensions[] = {VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME,
                                VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME,
                                VK_EXT_DEBUG_UTILS_EXTENSION_NAME};
    VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
        .pfnUserCallback = keep_complaint,
        .pUserData = vulkan};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pEngineName = "Loam",
                                     .apiVersion = vulkan->needs->version};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = LOAM_COUNT(extensions),
                                 .ppEnabledExtensionNames = extensions};
    LOAM_TRY(keep_offered(vulkan, extensions, &info.enabledExtensionCount, error));
    for (uint32_t i = 0; i < info.enabledExtensionCount; i++)
        if (strcmp(extensions[i], VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME) == 0)
            info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        else if (strcmp(extensions[i], VK_EXT_DEBUG_UTILS_EXTENSION_NAME) == 0)
            info.pNext = &listener;
    VkInstance instance;
    VkResult result = vulkan->vk.CreateInstance(&info, NULL, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED)
        return loam_fail(error, LOAM_ERROR_UNAVAILABLE,
                         "no Vulkan driver was found: " INSTALL_A_DRIVER, vulkan->needs->instead);
    LOAM_VK_TRY(result, "starting");
    vulkan->instance = instance;
    return LOAM_OK;
}

/* The first family from `first` on that does the work, or -1. */
static int find_family(loam_vulkan *vulkan, uint32_t first) {
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    vulkan->vk.GetPhysicalDeviceQueueFamilyProperties(vulkan->physical, &count, families);
    for (uint32_t i = first; i < count; i++) {
        if ((families[i].queueFlags & vulkan->needs->queue) == vulkan->needs->queue) {
            vulkan->timestamp_bits = families[i].timestampValidBits;
            return (int)i;
        }
    }
    return -1;
}

static loam_status examine(loam_vulkan *vulkan, VkPhysicalDevice physical, uint32_t first_family,
                           loam_error *error) {
    vulkan->physical = physical;
    vulkan->vk.GetPhysicalDeviceProperties(physical, &vulkan->properties);
    vulkan->vk.GetPhysicalDeviceMemoryProperties(physical, &vulkan->memory);
    vulkan->family = (uint32_t)find_family(vulkan, first_family);
    const char *subset = SUBSET;
    uint32_t count = !vulkan->borrowed;
    LOAM_TRY(keep_offered(vulkan, &subset, &count, error));
    vulkan->subset = count > 0;
    return LOAM_OK;
}

/* Of the device last examined. Nearly all have the 16-bit textures, which Vulkan leaves optional.
 */
static const char *lack(const loam_vulkan *vulkan) {
    if (vulkan->properties.apiVersion < vulkan->needs->version)
        return "has too old a version of Vulkan";
    if (vulkan->family == UINT32_MAX)
        return "has no queue for such work";
    VkFormatProperties format;
    vulkan->vk.GetPhysicalDeviceFormatProperties(vulkan->physical,
                                                 loam_texture_format(LOAM_TEXTURE_RELIEF), &format);
    if (!(format.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        return "lacks 16-bit textures";
    return vulkan->needs->lack(vulkan);
}

static int preference(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 1;
    default:
        return 2;
    }
}

static loam_status choose_device(loam_vulkan *vulkan, bool hardware_only, loam_error *error) {
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    VkResult result = vulkan->vk.EnumeratePhysicalDevices(vulkan->instance, &count, devices);
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result >= 0 && count == 0))
        return loam_fail(error, LOAM_ERROR_UNAVAILABLE,
                         "no Vulkan device was found: " INSTALL_A_DRIVER, vulkan->needs->instead);
    LOAM_VK_TRY(result, "listing devices");
    int best = 0, best_refused = 0;
    VkPhysicalDevice chosen = VK_NULL_HANDLE;
    for (uint32_t i = 0; i < count; i++) {
        LOAM_TRY(examine(vulkan, devices[i], 0, error));
        int merit = preference(vulkan->properties.deviceType);
        const char *lacking = lack(vulkan);
        if (lacking && merit > best_refused) {
            best_refused = merit;
            snprintf(vulkan->passed_over, sizeof vulkan->passed_over, "%s %s",
                     vulkan->properties.deviceName, lacking);
        } else if (!lacking && merit > best) {
            best = merit;
            chosen = devices[i];
        }
    }
    if (!chosen)
        return loam_fail(error, LOAM_ERROR_UNAVAILABLE, "%s: " INSTALL_A_DRIVER,
                         vulkan->passed_over, vulkan->needs->instead);
    /* With no device refused, what is left is the loader's complaint. That may be about a driver
     * which nobody needs, unless it leaves only the CPU. */
    if (best_refused ? best_refused < best : best > preference(VK_PHYSICAL_DEVICE_TYPE_CPU))
        vulkan->passed_over[0] = '\0';
    LOAM_TRY(examine(vulkan, chosen, 0, error));
    if (hardware_only && vulkan->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return loam_fail(error, LOAM_ERROR_UNAVAILABLE,
                         "no GPU was found: the only Vulkan device, %s, runs on the CPU",
                         vulkan->properties.deviceName);
    return LOAM_OK;
}

loam_status loam_device_start(loam_vulkan *vulkan, const void *features, loam_error *error) {
    if (vulkan->borrowed)
        return load_device_functions(vulkan, error);
    const float priority = 0.5f;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = vulkan->family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    const char *subset = SUBSET; /* a device that has it must be told so */
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = vulkan->subset,
                               .ppEnabledExtensionNames = &subset};
    VkDevice device;
    LOAM_VK_TRY(vulkan->vk.CreateDevice(vulkan->physical, &info, NULL, &device), "starting");
    vulkan->device = device;
    LOAM_TRY(load_device_functions(vulkan, error));
    vulkan->vk.GetDeviceQueue(device, vulkan->family, 0, &vulkan->queue);
    return LOAM_OK;
}

static loam_status borrow_device(loam_vulkan *vulkan, const loam_vulkan_desc *desc,
                                 loam_error *error) {
    vulkan->device = desc->device;
    vulkan->queue = desc->queue;
    LOAM_TRY(examine(vulkan, desc->physical_device, desc->queue_family, error));
    if (vulkan->family != desc->queue_family || vulkan->family == UINT32_MAX)
        return loam_invalid(error, "queue family %u of %s does no compute work",
                            (unsigned)desc->queue_family, vulkan->properties.deviceName);
    if (lack(vulkan))
        return loam_fail(error, LOAM_ERROR_UNAVAILABLE, "%s %s: %s", vulkan->properties.deviceName,
                         lack(vulkan), vulkan->needs->instead);
    return LOAM_OK;
}

loam_status loam_device_choose(const loam_context *context, const loam_vulkan_desc *desc,
                               const loam_device_needs *needs, loam_vulkan **vulkan,
                               loam_error *error) {
    loam_vulkan_desc known = {0};
    if (desc)
        LOAM_TRY(loam_desc_read(&known, sizeof known, desc, "loam_vulkan_desc", error));
    int given = !!known.instance + !!known.physical_device + !!known.device + !!known.queue;
    if (given % 4 != 0)
        return loam_invalid(error, "give all of instance, physical_device, device and queue, or "
                                   "none of them");
    loam_vulkan *made = loam_allocate_zeroed(context, 1, sizeof *made + sizeof(loam_monitor));
    if (!(*vulkan = made))
        return loam_no_memory(error);
    *made = (loam_vulkan){.context = context,
                          .needs = needs,
                          .borrowed = given == 4,
                          .instance = known.instance,
                          .monitor = (loam_monitor *)(made + 1)};
    loam_monitor_init(made->monitor);
    loam_vulkan_function entry = known.get_instance_proc_addr;
    if (!entry)
        LOAM_TRY(loam_loader_open(&made->library, &entry, needs->instead, error));
    made->find = (PFN_vkGetInstanceProcAddr)entry;
    if (!made->borrowed)
        LOAM_TRY(create_instance(made, error));
    LOAM_TRY(load_instance_functions(made, error));
    return made->borrowed ? borrow_device(made, &known, error)
                          : choose_device(made, known.hardware_only, error);
}

static const char *lack_for_baking(const loam_vulkan *vulkan) {
    VkFormatProperties format;
    vulkan->vk.GetPhysicalDeviceFormatProperties(vulkan->physical, VK_FORMAT_R16_UINT, &format);
    bool has = format.bufferFeatures & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT;
    return has ? NULL : "lacks 16-bit texel buffers";
}

loam_status loam_vulkan_create(const loam_context *context, const loam_vulkan_desc *desc,
                               loam_vulkan **vulkan, loam_error *error) {
    static const loam_device_needs baking = {VK_API_VERSION_1_0, VK_QUEUE_COMPUTE_BIT,
                                             lack_for_baking, "use fewer or smaller materials",
                                             "use the CPU"};
    if (!context || !vulkan)
        return loam_invalid(error, "the context or the place for the device is NULL");
    *vulkan = NULL;
    loam_vulkan *made = NULL;
    loam_status status = loam_device_choose(context, desc, &baking, &made, error);
    if (status == LOAM_OK)
        status = loam_device_start(made, NULL, error);
    if (status == LOAM_OK)
        status = loam_pipelines_init(made, error);
    if (status == LOAM_OK)
        *vulkan = made;
    else
        loam_vulkan_destroy(made);
    return status;
}

void loam_vulkan_destroy(loam_vulkan *vulkan) {
    if (!vulkan)
        return;
    loam_pipelines_release(vulkan);
    if (!vulkan->borrowed && vulkan->device && vulkan->vk.DestroyDevice)
        vulkan->vk.DestroyDevice(vulkan->device, NULL);
    if (!vulkan->borrowed && vulkan->instance && vulkan->vk.DestroyInstance)
        vulkan->vk.DestroyInstance(vulkan->instance, NULL);
    loam_loader_close(vulkan->library);
    loam_monitor_release(vulkan->monitor);
    loam_context_release(vulkan->context, vulkan);
}

void loam_vulkan_describe(const loam_vulkan *vulkan, loam_vulkan_info *info) {
    const VkPhysicalDeviceProperties *properties = &vulkan->properties;
    loam_vulkan_info ours = {.name = properties->deviceName,
                             .hardware = properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU,
                             .discrete =
                                 properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                             .timestamps = vulkan->timestamp_bits > 0,
                             .max_texture_side = (int)properties->limits.maxImageDimension2D};
    loam_desc_write(info, &ours, sizeof ours);
}
