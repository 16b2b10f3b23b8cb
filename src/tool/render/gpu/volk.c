/* volk gives the renderer Vulkan's functions by their own names. */
#define VOLK_IMPLEMENTATION
#include <volk.h>
