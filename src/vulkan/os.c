#include "os.h"

#include "base/base.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static const char loader_name[] = "vulkan-1.dll";

static loam_vulkan_function open_loader(void **library) {
    HMODULE module = LoadLibraryExA(loader_name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    *library = module;
    return module ? (loam_vulkan_function)GetProcAddress(module, "vkGetInstanceProcAddr") : NULL;
}

void loam_loader_close(void *library) {
    if (library)
        FreeLibrary(library);
}
#else
#include <dlfcn.h>

#if defined(__APPLE__)
static const char loader_name[] = "libvulkan.1.dylib";
#elif defined(__ANDROID__)
static const char loader_name[] = "libvulkan.so";
#else
static const char loader_name[] = "libvulkan.so.1";
#endif

static loam_vulkan_function open_loader(void **library) {
    union {
        void *object;
        loam_vulkan_function function;
    } symbol = {NULL};
    *library = dlopen(loader_name, RTLD_NOW | RTLD_LOCAL);
    if (*library)
        symbol.object = dlsym(*library, "vkGetInstanceProcAddr");
    return symbol.function;
}

void loam_loader_close(void *library) {
    if (library)
        dlclose(library);
}
#endif

loam_status loam_loader_open(void **library, loam_vulkan_function *entry, const char *instead,
                             loam_error *error) {
    *entry = open_loader(library);
    if (*entry)
        return LOAM_OK;
    loam_loader_close(*library);
    *library = NULL;
    return loam_fail(
        error, LOAM_ERROR_UNAVAILABLE,
        "no Vulkan loader: its library, %s, could not be opened: install it with your GPU's "
        "driver (on Debian, libvulkan1), or %s",
        loader_name, instead);
}
