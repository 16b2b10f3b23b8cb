/* `loam prepare`: the one texture that the stand-alone `settle` needs. */
#include "baking/canvas.h"
#include "inputs.h"

#include <loam/io/image.h>

static const tool_option options[] = {CANVAS_OPTION_CONVENTION, {0}};

static loam_status write_ranks(tool_run *tool, const loam_material *material, loam_outputs *outputs,
                               loam_image *ranks) {
    static const char *const sources[] = {"none", "height", "normal", "color"};
    loam_material_info info = {.struct_size = sizeof info};
    loam_material_describe(material, &info);
    if (info.rank_source == LOAM_RANK_NONE)
        tool_warn(tool, "%s: every map is flat, so loam_settle will cross-fade", tool->operands[0]);
    else if (info.rank_source != LOAM_RANK_HEIGHT)
        tool_note(tool, "%s: has no height map, so the low spots are guessed from its %s",
                  tool->operands[0], info.rank_source == LOAM_RANK_NORMAL ? "normals" : "colour");
    loam_path path;
    LOAM_TRY(loam_path_join(tool_text(tool, "output", NULL), "rank.png", &path, tool->error));
    LOAM_TRY(loam_image_allocate(tool->context, info.width, info.height, 3, LOAM_U8, ranks,
                                 tool->error));
    LOAM_TRY(loam_material_ranks(material, ranks, tool->error));
    LOAM_TRY(loam_image_write(outputs, path.text, ranks, NULL, tool->error));
    LOAM_TRY(loam_outputs_commit(outputs, tool->error));
    json_object_set_new(tool->json, "file", tool_json_text(path.text));
    json_object_set_new(tool->json, "size", json_pack("[i, i]", info.width, info.height));
    json_object_set_new(tool->json, "ranks_from", json_string(sources[info.rank_source]));
    tool_say(tool, "wrote %s: import it with mips, without sRGB and without compression",
             path.text);
    return LOAM_OK;
}

static loam_status run(tool_run *tool) {
    loam_outputs *outputs;
    loam_material *material = NULL;
    loam_image ranks = {0};
    LOAM_TRY(loam_outputs_create(tool->context, &outputs, tool->error));
    loam_status status = tool_load_materials(tool, tool->operands, 1, NULL, outputs, &material);
    if (status == LOAM_OK)
        status = write_ranks(tool, material, outputs, &ranks);
    loam_image_release(tool->context, &ranks);
    tool_destroy_materials(&material, 1);
    loam_outputs_destroy(outputs);
    return status;
}

const tool_command command_prepare = {
    .name = "prepare",
    .order = 95,
    .summary = "write the rank texture for a blend that you paste into your own shader",
    .usage = "MATERIAL -o DIR",
    .about =
        "Writes rank.png for the firm material, whose low spots the other settles into.\n"
        "shaders/settle.glsl, .hlsl, .wgsl and .gdshaderinc hold the function that reads it.\n",
    .examples = "loam prepare PavingStones130_1K -o paving\n",
    .operand = "a material",
    .least_operands = 1,
    .most_operands = 1,
    .shared = TOOL_OUTPUT,
    .options = options,
    .run = run,
};
