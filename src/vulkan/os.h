/* Everything that the Vulkan back end asks of the operating system. */
#ifndef LOAM_VULKAN_OS_H
#define LOAM_VULKAN_OS_H

#include <loam/vulkan.h>

/* Opens the system's loader and gives its vkGetInstanceProcAddr. On failure nothing stays open,
 * and the message ends with `instead`. */
loam_status loam_loader_open(void **library, loam_vulkan_function *entry, const char *instead,
                             loam_error *error);
void loam_loader_close(void *library);

#endif
