#include "baking/pair.h"

#include "baking/advice.h"
#include "baking/leftovers.h"
#include "inputs.h"

#include <loam/io/splat.h>
#include <loam/pair.h>

#include <string.h>

typedef struct pair_inputs {
    const loam_context *context;
    const char *paths[3]; /* under, over and the mask */
    char channel;
    loam_material_files *files[2];
    loam_channel mask;
    kept_notes kept;
    loam_notes notes; /* of the mask, into `kept` */
    loam_status statuses[3];
} pair_inputs;

static bool is_plain_layer(const loam_layer_desc *layer) {
    loam_layer_desc plain = loam_layer_default();
    plain.tiling = LOAM_TILING_REPEAT;
    const loam_parameter *parameter;
    for (int i = 0; (parameter = loam_parameters(LOAM_DESC_LAYER, i)); i++)
        if (memcmp((const char *)layer + parameter->offset,
                   (const char *)&plain + parameter->offset, tool_parameter_size(parameter)) != 0)
            return false;
    return true;
}

/* All that can be told before any file is decoded. */
static bool asks_for_colour_alone(const canvas_job *job) {
    const tool_run *tool = job->tool;
    loam_method method = job->blend.method;
    if (job->count != 2 || !tool_given(tool, "mask") || tool_given(tool, "save-shares") ||
        tool_given(tool, "repeat") || tool_int(tool, "lod", 0) != 0 ||
        strcmp(tool_text(tool, "only", "color"), "color") != 0 ||
        strcmp(tool_text(tool, "backend", "auto"), "vulkan") == 0 ||
        (method != LOAM_METHOD_LINEAR && method != LOAM_METHOD_LAPLACIAN))
        return false;
    for (int i = 0; i < 2; i++)
        if (loam_file_stat(tool->operands[i]).kind != LOAM_FILE_REGULAR ||
            !is_plain_layer(&job->layers[i]))
            return false;
    return true;
}

static void decode(void *data, int index) {
    pair_inputs *inputs = data;
    loam_material_files_desc desc = {.struct_size = sizeof desc, .source = inputs->paths[index]};
    inputs->statuses[index] =
        index < 2 ? loam_material_files_read(inputs->context, &desc, &inputs->files[index], NULL)
                  : loam_mask_read(inputs->context, desc.source, inputs->channel, &inputs->notes,
                                   &inputs->mask, NULL);
}

static bool describe(const canvas_job *job, const pair_inputs *inputs, loam_pair_desc *pair) {
    if (inputs->statuses[0] || inputs->statuses[1] || inputs->statuses[2])
        return false;
    loam_material_desc under = {.struct_size = sizeof under}, over = under;
    loam_material_files_describe(inputs->files[0], &under);
    loam_material_files_describe(inputs->files[1], &over);
    const double *size;
    int given = tool_numbers(job->tool, "size", &size);
    *pair =
        (loam_pair_desc){.struct_size = sizeof *pair,
                         .under = under.color,
                         .over = over.color,
                         .mask = inputs->mask,
                         .blend = &job->blend,
                         .color = {NULL, given ? (int)size[0] : under.color.width,
                                   given == 2 ? (int)size[1] : under.color.height, 3, LOAM_U8, 0},
                         .progress = tool_progress(job->tool, "blending", 0, 1)};
    return !under.height.image.pixels && !over.height.image.pixels && loam_pair_fits(pair);
}

/* Under both methods, the upper layer's share is the mask. */
static double mean_of(tool_run *tool, const loam_channel *mask) {
    float *row = tool_allocate(tool, (size_t)mask->image.width, sizeof *row);
    double sum = 0;
    for (int y = 0; y < mask->image.height; y++) {
        loam_channel_read_row(mask, y, row);
        for (int x = 0; x < mask->image.width; x++)
            sum += row[x] > 0 ? LOAM_MIN(row[x], 1) : 0;
    }
    return sum / mask->image.width / mask->image.height;
}

static loam_status write_color(canvas_job *job, const pair_inputs *inputs, loam_pair_desc *pair) {
    tool_run *tool = job->tool;
    loam_image *color = &pair->color;
    map_file file = {"color", MAP_COLOR, 0};
    maps set = {
        .tool = tool, .folder = tool_text(tool, "output", "."), .files = &file, .file_count = 1};
    LOAM_TRY(tool_read_format(tool, &set.format));
    set.format.content = LOAM_CONTENT_COLOR;
    for (int i = 0; i < 3; i++)
        LOAM_TRY(loam_outputs_protect(job->outputs, inputs->paths[i], tool->error));
    advise_on_pair(tool, job->layers[1].name, pair);

    loam_path path;
    LOAM_TRY(maps_path(set.folder, file.name, "", set.format.format, &path, tool->error));
    LOAM_TRY(loam_image_allocate(tool->context, color->width, color->height, 3, LOAM_U8, color,
                                 tool->error));
    LOAM_TRY(loam_pair_blend(tool->context, pair, tool->error));
    LOAM_TRY(loam_image_write(job->outputs, path.text, color, &set.format, tool->error));
    LOAM_TRY(tool_step(tool, "blending", 1));
    LOAM_TRY(loam_outputs_commit(job->outputs, tool->error));
    if (tool_given(tool, "json")) {
        double over = mean_of(tool, &pair->mask);
        canvas_report_layers(job, (const double[]){1 - over, over});
    }
    maps_report(&set, &(loam_view){.columns = color->width, .rows = color->height},
                (const char *[]){"", NULL});
    leftovers_warn(&set, 0, 0, false);
    return LOAM_OK;
}

loam_status pair_try(canvas_job *job, char channel, bool *done) {
    tool_run *tool = job->tool;
    *done = false;
    if (!asks_for_colour_alone(job))
        return LOAM_OK;
    pair_inputs inputs = {
        .context = tool->context,
        .paths = {tool->operands[0], tool->operands[1], tool_text(tool, "mask", "")},
        .channel = channel};
    inputs.notes = notes_keep(&inputs.kept);
    loam_context_run(tool->context, 3, decode, &inputs);
    loam_pair_desc pair = {0};
    *done = describe(job, &inputs, &pair);
    notes_release(tool, &inputs.kept, *done);
    loam_status status = *done ? write_color(job, &inputs, &pair) : LOAM_OK;
    loam_image_release(tool->context, &pair.color);
    loam_image_release(tool->context, &inputs.mask.image);
    loam_material_files_destroy(inputs.files[0]);
    loam_material_files_destroy(inputs.files[1]);
    return status;
}
