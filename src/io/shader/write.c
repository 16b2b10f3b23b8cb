/* The course of writing a material. */
#include "base/outputs.h"
#include "shader/job.h"

#include <loam/bake.h>

#include <string.h>

#define MOST_GRID 8193

loam_status loam_io_shader_path(shader_job *job, const char *name, loam_path *path) {
    loam_io_shader_append(job, job->manifest, "files", json_string(name));
    return loam_path_join(job->desc.folder, name, path, job->error);
}

loam_status loam_io_shader_open(shader_job *job, const char *name, loam_output **output) {
    loam_path path;
    LOAM_TRY(loam_io_shader_path(job, name, &path));
    return loam_output_open(job->outputs, path.text, output, job->error);
}

loam_status loam_io_shader_code(shader_job *job, const char *name, const char *const *shipped,
                                shader_fill fill) {
    loam_output *output;
    loam_io_shader_append(job, job->manifest, "code", json_string(name));
    LOAM_TRY(loam_io_shader_open(job, name, &output));
    if (!*shipped)
        loam_output_write(output, job->info.text, strlen(job->info.text), NULL);
    for (; *shipped; shipped++) {
        const char *text = loam_io_shipped(*shipped);
        for (char field; (field = loam_io_next_field(output, &text));) {
            if (field == 'm')
                loam_output_write(output, job->info.text, strlen(job->info.text), NULL);
            else
                fill(job, output, field);
        }
    }
    return loam_output_close(output, job->error);
}

/* Row by row from the north-west, as 32-bit floats. The outer samples lie on the edges. */
static loam_status write_grid(shader_job *job) {
    int side = job->desc.grid;
    loam_path path;
    LOAM_TRY(loam_io_shader_path(job, "altitudes.r32", &path));
    loam_io_shader_record(job, job->manifest,
                          json_pack("{s:{s:s, s:i, s:i}}", "grid", "file", "altitudes.r32",
                                    "columns", side, "rows", side));
    double step[2] = {job->surface.width / (side - 1), job->surface.depth / (side - 1)};
    loam_bake_desc bake = {.struct_size = sizeof bake,
                           .view = {side, side, LOAM_FACE_MAP, -step[0] / 2, -step[1] / 2,
                                    step[0] * side, step[1] * side}};
    LOAM_TRY(
        loam_image_allocate(job->context, side, side, 1, LOAM_F32, &bake.altitude, job->error));
    loam_status status = loam_world_bake(job->settings.world, &bake, job->error);
    if (status == LOAM_OK)
        status = loam_outputs_add(job->outputs, path.text, bake.altitude.pixels,
                                  (size_t)side * (size_t)side * sizeof(float), job->error);
    loam_image_release(job->context, &bake.altitude);
    return status;
}

static loam_status check(shader_job *job) {
    const loam_shader_files_desc *desc = &job->desc;
    loam_shader_desc *settings = &job->settings;
    LOAM_TRY(
        loam_desc_read(settings, sizeof *settings, desc->shader, "loam_shader_desc", job->error));
    if (!settings->world || (unsigned)desc->format > LOAM_SHADER_GODOT)
        return loam_invalid(job->error, "a material needs a world, and a loam_shader_format");
    if (desc->format == LOAM_SHADER_GODOT && settings->language != LOAM_LANGUAGE_GODOT)
        return loam_invalid(job->error, "the format godot is for the language godot");
    if (desc->format == LOAM_SHADER_PNG && settings->compress)
        return loam_invalid(job->error, "PNG files cannot hold BC3: use dds, ktx2 or godot");
    job->world.struct_size = sizeof job->world;
    job->surface.struct_size = sizeof job->surface;
    loam_world_describe(settings->world, &job->world);
    loam_surface_describe(job->world.surface, &job->surface);
    if (desc->grid &&
        (job->surface.kind != LOAM_SURFACE_TERRAIN || desc->grid < 2 || desc->grid > MOST_GRID))
        return loam_invalid(job->error, "a grid has 2 to %d samples, of a terrain", MOST_GRID);
    if (desc->format == LOAM_SHADER_GODOT)
        settings->lean = settings->parameters = settings->debug = true;
    return LOAM_OK;
}

static loam_status run(shader_job *job) {
    static const char *const names[] = {"loam_material.glsl", "loam_material.hlsl",
                                        "loam_material.wgsl", "loam_material.gdshaderinc"};
    LOAM_TRY(check(job));
    LOAM_TRY(loam_shader_create(&job->settings, &job->shader, job->error));
    job->info.struct_size = sizeof job->info;
    loam_shader_describe(job->shader, &job->info);
    const loam_shader_note *note;
    for (int i = 0; (note = loam_shader_note_at(job->shader, i)); i++)
        loam_io_note(&job->desc.notes, note->warning ? LOAM_NOTE_WARNING : LOAM_NOTE_GUESS,
                     "shader", "%s", note->text);
    loam_io_shader_begin_manifest(job);
    if (job->desc.grid)
        LOAM_TRY(write_grid(job));
    LOAM_TRY(loam_io_shader_arrays(job));
    LOAM_TRY(loam_io_shader_code(job, names[job->settings.language], (const char *[]){NULL}, NULL));
    if (job->settings.language == LOAM_LANGUAGE_GODOT)
        LOAM_TRY(loam_io_shader_for_godot(job));
    if (job->settings.language == LOAM_LANGUAGE_HLSL)
        LOAM_TRY(loam_io_shader_for_hlsl(job));
    return loam_io_shader_write_manifest(job);
}

loam_status loam_io_shader_write(loam_outputs *outputs, const loam_shader_files_desc *desc,
                                 const shader_package *package, loam_error *error) {
    if (!outputs)
        return loam_invalid(error, "a material needs a set of outputs");
    shader_job job = {.package = *package,
                      .context = loam_io_outputs_context(outputs),
                      .outputs = outputs,
                      .error = error};
    LOAM_TRY(loam_desc_read(&job.desc, sizeof job.desc, desc, "loam_shader_files_desc", error));
    loam_status status = run(&job);
    loam_shader_destroy(job.shader);
    json_decref(job.manifest);
    return status;
}

loam_status loam_shader_write(loam_outputs *outputs, const loam_shader_files_desc *desc,
                              loam_error *error) {
    return loam_io_shader_write(outputs, desc, &(shader_package){0}, error);
}
