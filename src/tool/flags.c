/* The options that commands share, among them those made from the library's parameters. */
#include "frame.h"

#include <loam/io/values.h>

#include <string.h>

static const char *const backends[] = {"auto", "cpu", "vulkan", NULL};

static const struct {
    unsigned group;
    tool_option option;
} shared_options[] = {
    {TOOL_OUTPUT,
     {"output", OPTION_TEXT, "DIR", "the folder to write to, made if it is missing", .letter = 'o',
      .required = true}},
    {TOOL_FORMAT,
     {"format", OPTION_TEXT, "NAME", .help = "png (the default), tiff, exr, jpeg, dds or ktx2"}},
    {TOOL_FORMAT,
     {"compress", OPTION_SWITCH, .help = "deflate a TIFF; block-compress a DDS or KTX2"}},
    {TOOL_LOD,
     {"lod", OPTION_INT, "K", "the same area at 1/2^K the size, as a distant view sees it",
      .most = 30}},
    {TOOL_SEASON,
     {"season", OPTION_NUMBER, "S", "moves the rules that have a season; 0 if not given",
      .least = -1e6, .most = 1e6}},
    {TOOL_BACKEND,
     {"backend", OPTION_CHOICE, .help = "auto takes a GPU when that will be faster",
      .choices = backends}},
};

static const char *flag_name(tool_run *tool, const loam_parameter *parameter) {
    char *name = tool_format(tool, "%s", parameter->name);
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '-';
    return name;
}

/* Flags that would do nothing in a command that lacks `needs`. */
static const struct {
    const char *parameter;
    unsigned needs;
} narrow_flags[] = {
    {"amount", TOOL_BLEND_FLAGS},  {"softness", TOOL_BLEND_FLAGS}, {"firmness", TOOL_BLEND_FLAGS},
    {"mode", TOOL_BLEND_FLAGS},    {"projection", TOOL_SLOPES},    {"crisp", TOOL_VOXELS},
    {"zone", TOOL_VOXELS},         {"corner", TOOL_VOXELS},        {"sharpness", TOOL_VOXELS},
    {"aligned", TOOL_BLEND_FLAGS},
};

static const char *const leftover_flags[] = {"patches", "patch_size", "thickness", "over"};

static bool has_flag(const loam_parameter *parameter, unsigned shared) {
    for (int i = 0; i < LOAM_COUNT(leftover_flags); i++)
        if (strcmp(parameter->name, leftover_flags[i]) == 0)
            return shared & TOOL_BLEND_FLAGS;
    for (int i = 0; i < LOAM_COUNT(narrow_flags); i++)
        if (strcmp(parameter->name, narrow_flags[i].parameter) == 0)
            return shared & narrow_flags[i].needs;
    /* A cover needs a threshold to solve, which the first layer never has. */
    return strcmp(parameter->name, "cover") != 0;
}

static tool_option parameter_option(tool_run *tool, const loam_parameter *parameter) {
    tool_option option = {flag_name(tool, parameter), OPTION_TEXT, .help = parameter->help,
                          .choices = parameter->choices};
    if (parameter->type == LOAM_PARAMETER_BOOL)
        option.type = OPTION_SWITCH;
    else if (parameter->type == LOAM_PARAMETER_COLOR)
        option.value = "#RRGGBB";
    else if (parameter->type != LOAM_PARAMETER_CHOICE)
        option.value = parameter->count == 2 ? "N,N" : "N";
    if (option.value && parameter->count == 1 && parameter->preset[0] >= parameter->least)
        option.help = tool_format(tool, "%s (%g)", parameter->help, parameter->preset[0]);
    return option;
}

static void add_parameter_options(tool_run *tool, loam_desc_kind kind, unsigned shared,
                                  const char *section) {
    const loam_parameter *parameter;
    for (int i = 0; (parameter = loam_parameters(kind, i)); i++)
        if (has_flag(parameter, shared))
            tool_add_option(tool, section, parameter_option(tool, parameter));
}

/* A command without a blend has one layer. It lists these apart, and accepts them for old scripts.
 */
static void add_leftover_options(tool_run *tool) {
    for (int i = 0; i < LOAM_COUNT(leftover_flags); i++) {
        tool_option option =
            parameter_option(tool, loam_parameter_find(LOAM_DESC_LAYER, leftover_flags[i]));
        option.help = "see loam blend";
        tool_add_option(tool, "Of no use with one material", option);
    }
}

static void add_general_options(tool_run *tool) {
    int count = 0;
    while (loam_isa_name((loam_isa)count))
        count++;
    const char **isas = tool_allocate(tool, (size_t)count + 1, sizeof *isas);
    for (int i = 0; i < count; i++)
        isas[i] = loam_isa_name((loam_isa)i);
    const tool_option options[] = {
        {"threads", OPTION_INT, "N", "0, the default, is one per processor",
         .most = LOAM_MAX_THREADS},
        {"isa", OPTION_CHOICE, .help = "the instruction set; all give the same bits",
         .choices = isas},
        {"json", OPTION_SWITCH, .help = "print the result as one JSON object"},
        {"quiet", OPTION_SWITCH, .help = "print only warnings and errors", .letter = 'q'},
        {"help", OPTION_SWITCH, .help = "print this", .letter = 'h'},
    };
    for (int i = 0; i < LOAM_COUNT(options); i++)
        tool_add_option(tool, TOOL_GENERAL_SECTION, options[i]);
}

void tool_add_shared_options(tool_run *tool, unsigned shared) {
    for (int i = 0; i < LOAM_COUNT(shared_options); i++)
        if (shared & shared_options[i].group)
            tool_add_option(tool, "Options", shared_options[i].option);
    if (shared & TOOL_BLEND_FLAGS)
        add_parameter_options(tool, LOAM_DESC_BLEND, shared, "The blend");
    if (shared & TOOL_LAYER_FLAGS && shared & TOOL_BLEND_FLAGS) {
        add_parameter_options(tool, LOAM_DESC_LAYER, shared,
                              "Layers (one value for all, or one for each, as A,B)");
    } else if (shared & TOOL_LAYER_FLAGS) {
        add_parameter_options(tool, LOAM_DESC_LAYER, shared, "The material");
        add_leftover_options(tool);
    }
    add_general_options(tool);
}

static int count_parts(const char *text) {
    int count = 1;
    for (; (text = strchr(text, ',')); text++)
        count++;
    return count;
}

/* `count` of the text's comma-separated parts, from `first`. */
static const char *cut_parts(tool_run *tool, const char *text, int first, int count) {
    for (int i = 0; i < first; i++)
        text += strcspn(text, ",") + 1;
    size_t length = strcspn(text, ",");
    for (int i = 1; i < count; i++)
        length += 1 + strcspn(text + length + 1, ",");
    return tool_format(tool, "%.*s", (int)length, text);
}

/* Reads value `index` of `count` from a parameter's flag, if that was given. */
static loam_status read_flag(tool_run *tool, const loam_parameter *parameter, int index, int count,
                             void *desc) {
    const char *name = flag_name(tool, parameter);
    if (!tool_given(tool, name))
        return LOAM_OK;
    const char *text = parameter->type == LOAM_PARAMETER_BOOL ? "true" : tool_text(tool, name, "");
    int each = text[0] == '#' ? 1 : parameter->count, parts = count_parts(text);
    if (count > 1 && parts == each * count)
        text = cut_parts(tool, text, index * each, each);
    else if (count > 1 && parts != each)
        return tool_usage(tool,
                          "--%s has %d values: give %d for all materials, or %d for the %d of "
                          "them; decimals take a point",
                          name, parts, each, each * count, count);
    if (loam_parameter_parse(parameter, text, desc, tool->error) == LOAM_OK)
        return LOAM_OK;
    tool_mark_usage(tool);
    loam_error_prefix(tool->error, "--%s", name);
    return LOAM_ERROR_INVALID;
}

/* Where a layer and the blend have a parameter of one name, a list of values is the layers'. */
static bool is_for_layers(tool_run *tool, const loam_parameter *parameter) {
    unsigned shared = tool->state->command->shared;
    if (!(shared & TOOL_LAYER_FLAGS) || !loam_parameter_find(LOAM_DESC_LAYER, parameter->name))
        return false;
    if (!(shared & TOOL_BLEND_FLAGS) || !loam_parameter_find(LOAM_DESC_BLEND, parameter->name))
        return true;
    return count_parts(tool_text(tool, flag_name(tool, parameter), "")) > parameter->count;
}

loam_status tool_read_blend(tool_run *tool, loam_blend_desc *blend) {
    if (!(tool->state->command->shared & TOOL_BLEND_FLAGS))
        return LOAM_OK;
    const loam_parameter *parameter;
    for (int i = 0; (parameter = loam_parameters(LOAM_DESC_BLEND, i)); i++)
        if (!is_for_layers(tool, parameter))
            LOAM_TRY(read_flag(tool, parameter, 0, 1, blend));
    return LOAM_OK;
}

loam_status tool_read_layer(tool_run *tool, int index, int count, loam_layer_desc *layer) {
    const loam_parameter *parameter;
    for (int i = 0; (parameter = loam_parameters(LOAM_DESC_LAYER, i)); i++)
        if (is_for_layers(tool, parameter))
            LOAM_TRY(read_flag(tool, parameter, index, count, layer));
    return LOAM_OK;
}

size_t tool_parameter_size(const loam_parameter *parameter) {
    size_t each = parameter->type == LOAM_PARAMETER_BOOL ? sizeof(bool) : sizeof(float);
    return each * (size_t)parameter->count;
}
