#include "demo/demo.h"

#define SMALLEST_SIZE 128

static const char *const sizes[] = {"128", "256", "512", "1024", NULL};

static const tool_option options[] = {
    {.name = "output",
     .letter = 'o',
     .type = OPTION_TEXT,
     .value = "DIR",
     .help = "the folder to fill (default: loam-demo)"},
    {.name = "size",
     .type = OPTION_CHOICE,
     .value = "N",
     .choices = sizes,
     .help = "texels across each material; maps and pictures scale with it (default: 1024)"},
    {.name = "force",
     .type = OPTION_SWITCH,
     .help = "generate every file again, losing any edits to them"},
    {.name = "no-render", .type = OPTION_SWITCH, .help = "leave out the 3D pictures"},
    {.name = "no-pictures",
     .type = OPTION_SWITCH,
     .help = "write the materials, surfaces and recipes, and stop"},
    {0},
};

static loam_status run_demo(tool_run *tool) {
    demo run = {tool, tool_text(tool, "output", "loam-demo"),
                SMALLEST_SIZE << tool_int(tool, "size", 3)};
    LOAM_TRY(demo_write_sources(&run, tool_given(tool, "force")));
    if (!tool_given(tool, "no-pictures"))
        LOAM_TRY(demo_draw_pictures(&run, tool_given(tool, "no-render")));
    tool_say(tool, "Edit %s or the materials beside it, and run this again to see the change.",
             demo_path(&run, "island.yaml"));
    return LOAM_OK;
}

const tool_command command_demo = {
    .name = "demo",
    .order = 10,
    .summary = "make sample materials and worlds, and pictures of them",
    .usage = "[-o DIR]",
    .about = "Generates six materials, an island, a boulder, a planet and a block landscape with\n"
             "their recipes, then bakes them and, where Vulkan is there, renders them. They are\n"
             "ordinary files: a second run keeps them, edits included, and draws the pictures\n"
             "again.\n",
    .examples = "loam demo\n"
                "loam demo -o quick --size 256\n"
                "loam demo --no-pictures --force\n",
    .shared = TOOL_BACKEND,
    .options = options,
    .run = run_demo,
};
