/* Loam's own material, for the targets that can carry it. */
#include "export/job.h"

#include <loam/strokes.h>

#include <string.h>

loam_status loam_export_material(export_job *job, loam_shader_desc settings,
                                 shader_package package) {
    const loam_export_desc *desc = &job->desc;
    settings.struct_size = sizeof settings;
    settings.world = loam_recipe_world(desc->recipe);
    settings.title = loam_path_name(job->title);
    settings.language = LOAM_LANGUAGE_GODOT;
    settings.texture_size = desc->texture_size;
    settings.season = desc->season;
    settings.compress = desc->compress;
    settings.progress = loam_export_progress(job);
    settings.anchor[0] = job->surface.origin[0] + desc->region[0];
    settings.anchor[1] = 0;
    settings.anchor[2] = job->surface.origin[1] + desc->region[1];
    package.manifest = job->manifest;
    loam_shader_files_desc files = {.struct_size = sizeof files,
                                    .shader = &settings,
                                    .folder = desc->folder,
                                    .format = LOAM_SHADER_GODOT,
                                    .recipe = loam_io_recipe_path(desc->recipe),
                                    .arguments = desc->arguments,
                                    .notes = desc->notes};
    return loam_io_shader_write(job->outputs, &files, &package, job->error);
}

typedef struct layer_copies {
    loam_layer_desc layers[LOAM_MAX_LAYERS];
    loam_condition conditions[LOAM_MAX_LAYERS][LOAM_MAX_CONDITIONS];
} layer_copies;

/* A `cover` was solved under the layers above, so it must not be solved again without them. */
static loam_status keep_solved(export_job *job, int index, layer_copies *copies) {
    loam_layer_desc solved = {.struct_size = sizeof solved}, *layer = &copies->layers[index];
    LOAM_TRY(loam_world_layer(job->world, index, &solved, job->error));
    loam_condition *own = copies->conditions[index];
    for (int k = 0; k < layer->condition_count; k++) {
        const loam_condition *it = &solved.conditions[k];
        own[k] = layer->conditions[k];
        own[k].above = it->above, own[k].below = it->below, own[k].fade = it->fade;
        own[k].season = it->season, own[k].breakup = it->breakup;
        if (it->field == LOAM_FIELD_NEAR && !layer->over && copies->layers[it->layer].over)
            loam_io_note(&job->desc.notes, LOAM_NOTE_WARNING, "near-over",
                         "%s: the control map lacks the layer that it is near, which has `over`; "
                         "give it `over` too",
                         layer->name);
    }
    layer->conditions = own;
    layer->amount = layer->over ? 0 : solved.amount;
    layer->paint = layer->over ? (loam_channel){0} : layer->paint;
    layer->cover = -1;
    return LOAM_OK;
}

static loam_status create_painting(export_job *job, loam_world_desc world) {
    const loam_stroke *all = world.strokes;
    int count = world.stroke_count;
    loam_stroke *kept = loam_allocate_zeroed(job->context, (size_t)count + 1, sizeof *kept);
    if (!kept)
        return loam_no_memory(job->error);
    world.strokes = kept;
    world.stroke_count = 0;
    for (int i = 0; i < count; i++)
        if (!world.layers[all[i].layer].over)
            kept[world.stroke_count++] = all[i];
    loam_status status = loam_world_create(job->context, &world, &job->painting, job->error);
    loam_context_release(job->context, kept);
    return status;
}

loam_status loam_export_leave_out_over(export_job *job) {
    loam_world_desc world = {.struct_size = sizeof world};
    loam_recipe_describe(job->desc.recipe, &world);
    int painted = 0;
    for (int i = 0; i < world.layer_count; i++)
        job->painted_index[i] = world.layers[i].over ? -1 : painted++;
    if (painted == world.layer_count)
        return LOAM_OK;
    layer_copies *copies = loam_allocate_zeroed(job->context, 1, sizeof *copies);
    if (!copies)
        return loam_no_memory(job->error);
    memcpy(copies->layers, world.layers, (size_t)world.layer_count * sizeof *world.layers);
    world.layers = copies->layers;
    loam_status status = LOAM_OK;
    for (int i = 0; i < world.layer_count && status == LOAM_OK; i++)
        status = keep_solved(job, i, copies);
    if (status == LOAM_OK)
        status = create_painting(job, world);
    if (status == LOAM_OK)
        job->world = job->painting;
    loam_context_release(job->context, copies);
    return status;
}
