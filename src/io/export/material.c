/* Loam's own material, for the targets that can carry it. */
#include "export/job.h"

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
                                    .recipe = loam_recipe_file(desc->recipe, 0),
                                    .arguments = desc->arguments,
                                    .notes = desc->notes};
    return loam_io_shader_write(job->outputs, &files, &package, job->error);
}

loam_status loam_export_leave_out_over(export_job *job) {
    loam_world_desc world = {.struct_size = sizeof world};
    loam_recipe_describe(job->desc.recipe, &world);
    loam_layer_desc *layers =
        loam_io_zeroed(job->context, (size_t)world.layer_count, sizeof *layers);
    if (!layers)
        return io_no_memory(job->error);
    int painted = 0;
    for (int i = 0; i < world.layer_count; i++) {
        layers[i] = world.layers[i];
        job->painted_index[i] = layers[i].over ? -1 : painted++;
        if (layers[i].over) {
            layers[i].amount = 0;
            layers[i].cover = -1;
            layers[i].paint = (loam_channel){0};
        }
    }
    world.layers = layers;
    loam_status status = LOAM_OK;
    if (painted < world.layer_count)
        status = loam_world_create(job->context, &world, &job->painting, job->error);
    job->world = job->painting ? job->painting : job->world;
    loam_context_release(job->context, layers);
    return status;
}
