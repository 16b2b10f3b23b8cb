/* loam view: a recipe in a window, redrawn as it is edited. */
#include "view/viewer.h"

static loam_status run(tool_run *tool) {
    viewer *view = tool_allocate(tool, 1, sizeof *view);
    view->tool = tool;
    loam_status status = viewer_run(view);
    viewer_close(view);
    return status;
}

const tool_command command_view = {
    .name = "view",
    .order = 90,
    .summary = "show a recipe in a window, and follow its edits",
    .usage = "RECIPE [OPTION...]",
    .about = "Draws as `loam render` does, and again whenever the recipe or one of its files is\n"
             "saved. Drag to orbit, turn the wheel to zoom, and click to print what lies at a\n"
             "point. Press b for a brush that paints layers and roads, and h for the keys.\n",
    .examples = "loam view island.yaml --water 0\n"
                "loam view island.yaml --at 446,700 --distance 4 --versus linear\n",
    .operand = "a recipe",
    .least_operands = 1,
    .most_operands = 1,
    .shared = RENDER_SHARED_FLAGS,
    .options = render_options + 1,
    .run = run,
};
