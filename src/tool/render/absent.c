/* `render` and `view` in a tool that is built without Vulkan. */
#include "render/shot.h"

static loam_status run(tool_run *tool) {
    return loam_fail(
        tool->error, LOAM_ERROR_UNAVAILABLE,
        "Loam was built without Vulkan: to draw, build it with -DLOAM_BUILD_VULKAN=ON");
}

#define ABSENT(word, place, first_option)                                                          \
    {                                                                                              \
        .name = (word), .order = (place), .summary = "left out of this build, with Vulkan",        \
        .usage = "RECIPE", .about = "Needs a build with -DLOAM_BUILD_VULKAN=ON.\n",                \
        .examples = "", .operand = "a recipe", .most_operands = 1, .shared = RENDER_SHARED_FLAGS,  \
        .options = render_options + (first_option), .run = run                                     \
    }
const tool_command command_render = ABSENT("render", 80, 0), command_view = ABSENT("view", 90, 1);
