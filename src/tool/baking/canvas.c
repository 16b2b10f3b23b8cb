#include "baking/canvas.h"

#include "baking/advice.h"
#include "baking/leftovers.h"
#include "inputs.h"
#include "unused_flags.h"

#include <math.h>

#define PLAIN_SIDE 256 /* for plain colours, which have no size */

const char *const canvas_conventions[] = {"auto", "opengl", "directx", NULL};

loam_status canvas_begin(tool_run *tool, loam_method method, loam_tiling tiling, canvas_job *job) {
    size_t count = (size_t)tool->operand_count;
    *job = (canvas_job){.tool = tool,
                        .count = tool->operand_count,
                        .blend = loam_blend_default(),
                        .layers = tool_allocate(tool, count, sizeof *job->layers),
                        .materials = tool_allocate(tool, count, sizeof(loam_material *))};
    job->blend.method = method;
    LOAM_TRY(tool_read_blend(tool, &job->blend));
    for (int i = 0; i < job->count; i++) {
        job->layers[i] = loam_layer_default();
        job->layers[i].name = tool->operands[i];
        job->layers[i].tiling = tiling;
        LOAM_TRY(tool_read_layer(tool, i, job->count, &job->layers[i]));
    }
    LOAM_TRY(maps_check_options(tool));
    tool_warn_of_unused_flags(
        tool,
        &(loam_world_desc){.layers = job->layers, .layer_count = job->count, .blend = &job->blend},
        NULL);
    return loam_outputs_create(tool->context, &job->outputs, tool->error);
}

static void choose_size(canvas_job *job, int width, int height) {
    const double *size;
    int given = tool_numbers(job->tool, "size", &size);
    job->width = given ? (int)size[0] : width;
    job->height =
        given == 2 ? (int)size[1] : (int)fmax(1, round(1.0 * job->width * height / width));
}

loam_status canvas_load(canvas_job *job, const loam_image *fallback) {
    tool_run *tool = job->tool;
    LOAM_TRY(tool_load_materials(tool, tool->operands, job->count, &job->blend, job->outputs,
                                 job->materials));
    int width = 0, height = 0;
    for (int i = 0; i < job->count; i++) {
        loam_material_info info = {.struct_size = sizeof info};
        loam_material_describe(job->materials[i], &info);
        bool larger = (int64_t)info.width * info.height > (int64_t)width * height;
        if (larger && tool->operands[i][0] != '#') {
            width = info.width;
            height = info.height;
        }
    }
    if (width == 0) {
        width = fallback ? fallback->width : PLAIN_SIDE;
        height = fallback ? fallback->height : PLAIN_SIDE;
    }
    choose_size(job, width, height);
    for (int i = 0; i < job->count; i++) {
        job->layers[i].material = job->materials[i];
        if (!tool_given(tool, "repeat"))
            job->layers[i].repeat = (float)width;
    }
    if (tool_given(tool, "size") && !tool_given(tool, "repeat") && !job->seamless && job->count > 1)
        advise_on_size(tool, job->layers, job->count, job->width, job->height);
    return LOAM_OK;
}

void canvas_report_layers(const canvas_job *job, const double *coverage) {
    json_t *layers = json_array();
    for (int i = 0; i < job->count; i++)
        json_array_append_new(layers,
                              json_pack("{s:o, s:f}", "name", tool_json_text(job->layers[i].name),
                                        "coverage", coverage[i]));
    json_object_set_new(job->tool->json, "layers", layers);
}

static loam_status write_maps(canvas_job *job, maps *set) {
    tool_run *tool = job->tool;
    const char **names = tool_allocate(tool, (size_t)job->count, sizeof *names);
    for (int i = 0; i < job->count; i++)
        names[i] = tool_format(tool, "%d", i);
    maps_desc desc = {.world = job->world,
                      .names = names,
                      .kinds = MAPS_OF_MATERIALS,
                      .pixels =
                          ldexp(1.0 * job->width * job->height, -2 * tool_int(tool, "lod", 0)),
                      .measure = job->count > 1 && tool_given(tool, "json")};
    LOAM_TRY(maps_open(tool, &desc, set));
    loam_view view = {.columns = job->width, .rows = job->height};
    LOAM_TRY(maps_check_size(set, maps_extent(set, &view)));
    LOAM_TRY(maps_write(set, job->outputs, &view, maps_extent(set, &view), ""));
    LOAM_TRY(loam_outputs_commit(job->outputs, tool->error));
    double coverage[LOAM_MAX_LAYERS];
    for (int i = 0; i < job->count; i++)
        coverage[i] = job->count > 1 ? maps_coverage(set, i) : 1;
    if (tool_given(tool, "json"))
        canvas_report_layers(job, coverage);
    maps_report(set, &view, (const char *[]){"", NULL});
    leftovers_warn(set, 0, 0, false);
    return LOAM_OK;
}

loam_status canvas_write(canvas_job *job) {
    tool_run *tool = job->tool;
    loam_canvas_desc canvas = {sizeof canvas, job->width, job->height, job->seamless};
    LOAM_TRY(loam_canvas_create(tool->context, &canvas, &job->surface, tool->error));
    loam_world_desc desc = {.struct_size = sizeof desc,
                            .surface = job->surface,
                            .layers = job->layers,
                            .layer_count = job->count,
                            .blend = &job->blend,
                            .stacking = job->stacking};
    LOAM_TRY(loam_world_create(tool->context, &desc, &job->world, tool->error));
    advise_on_world(tool, &desc, job->world);
    maps set;
    loam_status status = write_maps(job, &set);
    maps_close(&set);
    return status;
}

void canvas_end(canvas_job *job) {
    loam_world_destroy(job->world);
    loam_surface_destroy(job->surface);
    tool_destroy_materials(job->materials, job->count);
    loam_outputs_destroy(job->outputs);
}
