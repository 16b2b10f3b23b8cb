/* loam compare: every method, or every tiling, on the user's own materials. */
#include "compare/compare.h"
#include "inputs.h"

#include <loam/io/image.h>
#include <loam/io/values.h>

#include <math.h>
#include <string.h>

typedef struct comparison {
    tool_run *tool;
    loam_context *single;
    loam_outputs *outputs;
    /* With box mips and with wide ones, as far as the entries need them. */
    loam_material *materials[2][COMPARE_MAX_MATERIALS];
    compare_entry entries[COMPARE_MAX_ENTRIES];
    int count, baseline;
    void (*measure)(compare_entry *entry);
    loam_image sheet;
} comparison;

static compare_entry *add_entry(comparison *c, const compare_entry *model, const char *name) {
    compare_entry *entry = &c->entries[c->count++];
    *entry = *model;
    entry->name = name;
    return entry;
}

static void list_methods(comparison *c, const compare_entry *model) {
    const char *const *names = loam_parameter_find(LOAM_DESC_BLEND, "method")->choices;
    for (loam_method method = 0; names[method]; method++) {
        if (method == LOAM_METHOD_VOXEL)
            continue;
        if (method == LOAM_METHOD_LINEAR)
            c->baseline = c->count;
        else if (tool_given(c->tool, "method") && method != model->blend.method)
            continue;
        add_entry(c, model, names[method])->blend.method = method;
        if (method == LOAM_METHOD_HEIGHT && !model->blend.match_heights) {
            compare_entry *matched = add_entry(c, model, "height-matched");
            matched->blend.method = method;
            matched->blend.match_heights = true;
        }
    }
}

static void list_tilings(comparison *c, const compare_entry *model) {
    const char *const *names = loam_parameter_find(LOAM_DESC_LAYER, "tiling")->choices;
    for (loam_tiling tiling = 0; names[tiling]; tiling++) {
        if (tiling != LOAM_TILING_REPEAT && tool_given(c->tool, "tiling") &&
            tiling != model->layers[0].tiling)
            continue;
        compare_entry *entry = add_entry(c, model, names[tiling]);
        entry->blend.method = LOAM_METHOD_LINEAR;
        entry->layers[0].tiling = tiling;
    }
}

/* What all entries share, but for the materials. */
static loam_status read_model(comparison *c, compare_entry *model) {
    tool_run *tool = c->tool;
    *model = (compare_entry){.context = c->single,
                             .blend = loam_blend_default(),
                             .count = tool->operand_count,
                             .size = tool_int(tool, "size", 1024) / COMPARE_PATCH * COMPARE_PATCH};
    LOAM_TRY(tool_read_blend(tool, &model->blend));
    if (model->blend.method == LOAM_METHOD_VOXEL)
        return tool_usage(tool, "--method %s cannot be compared on a flat canvas",
                          tool_text(tool, "method", ""));
    const double *firmness = NULL;
    int firm = tool_numbers(tool, "firmness", &firmness), tiling = LOAM_TILING_REPEAT;
    if (firm && firm != model->count)
        return tool_usage(tool, "--firmness has %d numbers: give one for each of the %d materials",
                          firm, model->count);
    LOAM_TRY(tool_choose(tool, "tiling", loam_parameter_find(LOAM_DESC_LAYER, "tiling")->choices,
                         &tiling));
    for (int i = 0; i < model->count; i++) {
        model->layers[i] = loam_layer_default();
        model->layers[i].tiling = (loam_tiling)tiling;
        model->layers[i].rotate = tool_given(tool, "rotate");
        model->layers[i].firmness = firm ? (float)firmness[i] : 0;
    }
    for (int f = 0; f < FIGURE_COUNT; f++)
        model->figures[f] = NAN;
    return LOAM_OK;
}

static loam_status give_materials(comparison *c, compare_entry *entry) {
    loam_blend_desc preparing = loam_blend_default();
    preparing.mip_filter = loam_blend_mip_filter(&entry->blend);
    loam_material **materials = c->materials[preparing.mip_filter == LOAM_MIP_FILTER_WIDE];
    if (!materials[0])
        LOAM_TRY(tool_load_materials(c->tool, c->tool->operands, entry->count, &preparing,
                                     c->outputs, materials));
    for (int i = 0; i < entry->count; i++) {
        loam_material_info info = {.struct_size = sizeof info};
        loam_material_describe(materials[i], &info);
        if (info.width > entry->period[0]) {
            entry->period[0] = info.width;
            entry->period[1] = info.height;
        }
    }
    for (int i = 0; i < entry->count; i++) {
        entry->layers[i].material = materials[i];
        entry->layers[i].repeat = (float)entry->period[0];
    }
    return LOAM_OK;
}

static loam_status first_failure(const comparison *c) {
    for (int i = 0; i < c->count; i++)
        if (c->entries[i].status != LOAM_OK) {
            *c->tool->error = c->entries[i].error;
            return c->entries[i].status;
        }
    return LOAM_OK;
}

static void measure_entry(void *data, int index) {
    comparison *c = data;
    c->measure(&c->entries[index]);
}

static loam_status measure(comparison *c) {
    void (*const of_blends[])(compare_entry *) = {compare_coverage, compare_transitions,
                                                  compare_distance, NULL};
    void (*const of_tilings[])(compare_entry *) = {compare_tiles, compare_distance, NULL};
    bool blends = c->tool->operand_count > 1;
    for (int i = 0; (c->measure = (blends ? of_blends : of_tilings)[i]); i++) {
        LOAM_TRY(tool_step(c->tool, "measuring", i / 4.0));
        loam_context_run(c->tool->context, c->count, measure_entry, c);
        LOAM_TRY(first_failure(c));
    }
    LOAM_TRY(tool_step(c->tool, "measuring", 0.75));
    compare_costs(c->entries, c->count, c->baseline);
    LOAM_TRY(tool_step(c->tool, "measuring", 1));
    return first_failure(c);
}

static const char *title(tool_run *tool) {
    const char *text = tool->operand_count > 1 ? "Methods:" : "Tilings:";
    for (int i = 0; i < tool->operand_count; i++) {
        char *path = tool_format(tool, "%s", tool->operands[i]);
        for (size_t end = strlen(path); end > 1 && !*loam_path_name(path); end--)
            path[end - 1] = 0;
        text = tool_format(tool, "%s%s %s", text, i ? "," : "", loam_path_name(path));
    }
    return text;
}

static loam_status report(comparison *c) {
    tool_run *tool = c->tool;
    loam_path path;
    loam_image_file_desc file = {.struct_size = sizeof file, .content = LOAM_CONTENT_COLOR};
    LOAM_TRY(loam_path_join(tool_text(tool, "output", NULL), "compare.png", &path, tool->error));
    LOAM_TRY(compare_draw_sheet(tool, c->entries, c->count, title(tool), &c->sheet));
    LOAM_TRY(first_failure(c));
    LOAM_TRY(loam_image_write(c->outputs, path.text, &c->sheet, &file, tool->error));
    LOAM_TRY(loam_outputs_commit(c->outputs, tool->error));
    json_object_set_new(tool->json, "sheet", tool_json_text(path.text));
    json_object_set_new(tool->json, tool->operand_count > 1 ? "methods" : "tilings",
                        compare_json_table(c->entries, c->count));
    tool_say(tool, "wrote %s", path.text);
    if (!tool_given(tool, "json"))
        compare_print_table(c->entries, c->count);
    return LOAM_OK;
}

static loam_status compare(comparison *c) {
    tool_run *tool = c->tool;
    loam_context_desc single = {
        .struct_size = sizeof single, .threads = 1, .isa = loam_context_isa(tool->context)};
    LOAM_TRY(loam_context_create(&single, &c->single, tool->error));
    LOAM_TRY(loam_outputs_create(tool->context, &c->outputs, tool->error));
    compare_entry model;
    LOAM_TRY(read_model(c, &model));
    if (model.count > 1)
        list_methods(c, &model);
    else
        list_tilings(c, &model);
    for (int i = 0; i < c->count; i++)
        LOAM_TRY(give_materials(c, &c->entries[i]));
    if (model.count == 1 && (tool_given(tool, "method") || tool_given(tool, "firmness")))
        tool_warn(tool, "one material compares the tilings; --method and --firmness need two");
    int width = c->entries[0].period[0];
    if (model.size < width)
        tool_note(tool,
                  "the figures are from patches, and are rough; for exact coverage, --size must be "
                  "the materials' width, %d",
                  width);
    LOAM_TRY(measure(c));
    return report(c);
}

static loam_status run(tool_run *tool) {
    comparison *c = tool_allocate(tool, 1, sizeof *c);
    c->tool = tool;
    loam_status status = compare(c);
    loam_image_release(tool->context, &c->sheet);
    for (int set = 0; set < LOAM_COUNT(c->materials); set++)
        tool_destroy_materials(c->materials[set], tool->operand_count);
    loam_outputs_destroy(c->outputs);
    loam_context_destroy(c->single);
    return status;
}

static const tool_option options[] = {
    {"size", OPTION_INT, "N", "pixels each way to measure; fewer are faster and rougher (1024)",
     .least = 2 * COMPARE_PATCH, .most = 4096},
    {"tiling", OPTION_TEXT, "NAME",
     .help = "the tiling under the methods (repeat), or the only one to compare"},
    {"rotate", OPTION_SWITCH, .help = "turn each tile at random"},
    {"firmness", OPTION_NUMBERS, "A,B", "settle: the firmer material's relief draws the edge",
     .least = -1e6, .most = 1e6},
    {0},
};

const tool_command command_compare = {
    .name = "compare",
    .order = 70,
    .summary = "show and measure every method, or every tiling, on your materials",
    .usage = "MATERIAL... -o DIR",
    .about = "Writes the contact sheet compare.png and prints a table. Several materials\n"
             "compare the blend methods, and one compares the tilings. --method keeps one\n"
             "method beside linear. Coverage is from 0 to 1; colour errors and shimmer are in\n"
             "levels of 255; cost is processor time over that of linear, or of repeat.\n",
    .examples = "loam compare Cobbles Snow -o compared\n"
                "loam compare Grass --rotate -o compared\n",
    .operand = "a material",
    .least_operands = 1,
    .most_operands = COMPARE_MAX_MATERIALS,
    .shared = TOOL_OUTPUT | TOOL_BLEND_FLAGS,
    .options = options,
    .run = run,
};
