#include "backend.h"

#include <loam/vulkan.h>

#include <string.h>

struct tool_baker {
    tool_run *tool;
    const loam_world *world;
    bool automatic;
    loam_vulkan *vulkan;
    loam_vulkan_world *uploaded; /* NULL on the CPU */
};

/* Starting a GPU and compiling for it take about as long as one thread blends this many pixels. */
static const double start_up_pixels = 3e6;

/* Rules and files take the same time either way, so the GPU must win back its start and the upload
 * from the blend alone. */
static bool worth_a_gpu(const tool_run *tool, const loam_world *world, double pixels) {
    loam_world_info about = {.struct_size = sizeof about};
    loam_world_describe(world, &about);
    double texels = 0;
    for (int i = 0; i < about.layer_count; i++) {
        loam_layer_desc layer = {.struct_size = sizeof layer};
        loam_material_info material = {.struct_size = sizeof material};
        if (loam_world_layer(world, i, &layer, NULL) == LOAM_OK)
            loam_material_describe(layer.material, &material);
        texels += (double)material.width * material.height;
    }
    return pixels > start_up_pixels * loam_context_threads(tool->context) + texels;
}

static void leave_device(tool_baker *baker) {
    loam_vulkan_world_destroy(baker->uploaded);
    loam_vulkan_destroy(baker->vulkan);
    baker->uploaded = NULL;
    baker->vulkan = NULL;
}

static loam_status take_device(tool_baker *baker) {
    tool_run *tool = baker->tool;
    loam_vulkan_desc device = {.struct_size = sizeof device, .hardware_only = baker->automatic};
    LOAM_TRY(loam_vulkan_create(tool->context, &device, &baker->vulkan, tool->error));
    loam_vulkan_world_desc world = {.struct_size = sizeof world, .world = baker->world};
    LOAM_TRY(loam_vulkan_world_create(baker->vulkan, &world, &baker->uploaded, tool->error));
    loam_vulkan_info info = {.struct_size = sizeof info};
    loam_vulkan_describe(baker->vulkan, &info);
    json_object_set_new(tool->json, "device", tool_json_text(info.name));
    tool_say(tool, "device: %s%s", info.name, info.hardware ? "" : ", which runs on the CPU");
    return LOAM_OK;
}

/* Whether `auto` goes on without the device after this failure. Having none is no news. */
static bool fall_back(tool_baker *baker, loam_status status) {
    if (!baker->automatic || (status != LOAM_ERROR_UNAVAILABLE && status != LOAM_ERROR_DEVICE &&
                              status != LOAM_ERROR_LIMIT && status != LOAM_ERROR_MEMORY))
        return false;
    if (status != LOAM_ERROR_UNAVAILABLE)
        tool_warn(baker->tool, "going on with the CPU: %s", baker->tool->error->message);
    json_object_del(baker->tool->json, "device");
    leave_device(baker);
    return true;
}

loam_status tool_baker_create(tool_run *tool, const loam_world *world, double pixels,
                              bool repeatable, tool_baker **baker) {
    const char *choice = tool_text(tool, "backend", "auto");
    tool_baker *made = tool_allocate(tool, 1, sizeof *made);
    *made = (tool_baker){.tool = tool, .world = world, .automatic = strcmp(choice, "auto") == 0};
    bool wanted = made->automatic ? !repeatable && worth_a_gpu(tool, world, pixels)
                                  : strcmp(choice, "vulkan") == 0;
    loam_status status = wanted ? take_device(made) : LOAM_OK;
    if (status != LOAM_OK && !fall_back(made, status)) {
        leave_device(made);
        loam_error_prefix(tool->error, "--backend %s", choice);
        return status;
    }
    *baker = made;
    return LOAM_OK;
}

void tool_baker_destroy(tool_baker *baker) {
    if (baker)
        leave_device(baker);
}

const char *tool_baker_name(const tool_baker *baker) {
    return baker->uploaded ? "vulkan" : "cpu";
}

loam_status tool_baker_bake(tool_baker *baker, const loam_bake_desc *desc) {
    if (baker->uploaded) {
        loam_status status = loam_vulkan_bake(baker->uploaded, desc, NULL, baker->tool->error);
        if (status == LOAM_OK || !fall_back(baker, status))
            return status;
    }
    return loam_world_bake(baker->world, desc, baker->tool->error);
}
