/* A material's texture arrays, as files and in the manifest. */
#include "godot/resources.h"
#include "shader/job.h"

#include <stdio.h>

#define PORTABLE_TEXTURES 16 /* what GLSL ES 3.00 and WebGPU promise a fragment shader */
#define MATERIAL_ARRAYS 3    /* colour, surface and relief */

typedef struct array_job {
    shader_job *job;
    const loam_shader_texture *texture;
    texture_array shape;
    json_t *entry;
    loam_image levels[TEXTURE_MOST_LEVELS]; /* of one slice */
} array_job;

static texture_array shape_of(const loam_shader_texture *it) {
    return (texture_array){it->width, it->height, it->slices, it->levels, it->srgb, it->compressed};
}

static loam_status write_slice_files(array_job *array, int slice) {
    static const loam_format formats[] = {LOAM_FORMAT_PNG, LOAM_FORMAT_DDS, LOAM_FORMAT_KTX2};
    shader_job *job = array->job;
    const loam_shader_texture *it = array->texture;
    loam_image_file_desc desc = {.struct_size = sizeof desc,
                                 .format = formats[job->desc.format],
                                 .content = it->srgb ? LOAM_CONTENT_COLOR : LOAM_CONTENT_DATA,
                                 .compress = it->compressed};
    bool by_level = desc.format == LOAM_FORMAT_PNG;
    json_t *entry = json_array_get(json_object_get(array->entry, "slices"), (size_t)slice);
    for (int level = 0; level < (by_level ? it->levels : 1); level++) {
        char name[128], mip[16] = "";
        if (by_level)
            snprintf(mip, sizeof mip, "_mip%d", level);
        snprintf(name, sizeof name, "textures/%s_%d%s.%s", shader_short_name(it), slice, mip,
                 loam_format_extension(desc.format));
        loam_io_shader_append(job, entry, "files", json_string(name));
        loam_path path;
        LOAM_TRY(loam_io_shader_path(job, name, &path));
        LOAM_TRY(by_level ? loam_image_write(job->outputs, path.text, &array->levels[level], &desc,
                                             job->error)
                          : loam_image_write_levels(job->outputs, path.text, array->levels,
                                                    it->levels, &desc, job->error));
    }
    return LOAM_OK;
}

/* Leaves `whole` NULL in a format that has no file for a whole array. */
static loam_status begin_whole(array_job *array, loam_output **whole) {
    shader_job *job = array->job;
    bool godot = job->desc.format == LOAM_SHADER_GODOT;
    if (!godot && job->desc.format != LOAM_SHADER_DDS)
        return LOAM_OK;
    char name[128];
    snprintf(name, sizeof name, "textures/%s.%s", shader_short_name(array->texture),
             godot ? "ctexarray" : "dds");
    loam_io_shader_record(job, array->entry, json_pack("{s:s}", "file", name));
    LOAM_TRY(loam_io_shader_open(job, name, whole));
    /* Unreal takes a file of one slice for a plain texture. */
    if (job->settings.language == LOAM_LANGUAGE_HLSL)
        array->shape.slices = LOAM_MAX(array->shape.slices, 2);
    (godot ? loam_godot_array_begin : loam_io_dds_array_begin)(*whole, &array->shape);
    return LOAM_OK;
}

static loam_status write_array(array_job *array, int index) {
    shader_job *job = array->job;
    const loam_shader_texture *it = array->texture;
    const loam_progress *progress = &job->settings.progress;
    bool godot = job->desc.format == LOAM_SHADER_GODOT;
    for (int k = 0; k < it->levels; k++)
        LOAM_TRY(loam_image_allocate(job->context, LOAM_MAX(it->width >> k, 1),
                                     LOAM_MAX(it->height >> k, 1), 4, LOAM_U8, &array->levels[k],
                                     job->error));
    loam_output *whole = NULL;
    LOAM_TRY(begin_whole(array, &whole));
    for (int slice = 0; slice < array->shape.slices; slice++) {
        if (progress->report && !progress->report(progress->user, 1))
            return loam_cancelled(job->error);
        if (slice < it->slices) {
            for (int k = 0; k < it->levels; k++)
                LOAM_TRY(loam_shader_read(job->shader, index, slice, k, array->levels[k].pixels,
                                          job->error));
            loam_io_shader_append(job, array->entry, "slices", json_pack("{s:[]}", "files"));
            if (!godot)
                LOAM_TRY(write_slice_files(array, slice));
        }
        if (godot)
            loam_godot_array_begin_slice(whole, &array->shape);
        if (whole)
            LOAM_TRY(loam_io_slice_append(job->context, whole, &array->shape, array->levels,
                                          it->levels, job->error));
    }
    return whole ? loam_output_close(whole, job->error) : LOAM_OK;
}

/* The bytes that the arrays take on a GPU, and what BC3 would save of them. */
static void weigh_arrays(shader_job *job) {
    json_int_t bytes = 0, saving = 0;
    const loam_shader_texture *it;
    for (int i = 0; (it = loam_shader_texture_at(job->shader, i)); i++) {
        texture_array shape = shape_of(it);
        json_int_t size = (json_int_t)loam_io_slice_size(&shape) * it->slices;
        bytes += size;
        shape.compressed = true;
        if (it->srgb && it->width % 4 == 0 && it->height % 4 == 0)
            saving +=
                MATERIAL_ARRAYS * (size - (json_int_t)loam_io_slice_size(&shape) * it->slices);
        else if (it->srgb && job->settings.compress)
            loam_io_note(&job->desc.notes, LOAM_NOTE_WARNING, "block-size",
                         "the materials of %d x %d texels are left uncompressed, since GPUs take "
                         "only whole blocks: resize them to a multiple of 4",
                         it->width, it->height);
    }
    loam_io_shader_record(
        job, job->manifest,
        json_pack("{s:I, s:I}", "texture_bytes", bytes, "compression_saves", LOAM_MAX(saving, 0)));
}

static void warn(const shader_job *job) {
    const loam_notes *notes = &job->desc.notes;
    if (loam_shader_texture_at(job->shader, PORTABLE_TEXTURES))
        loam_io_note(notes, LOAM_NOTE_WARNING, "shader-textures",
                     "the shader binds more than %d textures, which is all that some devices "
                     "allow: give the materials one size",
                     PORTABLE_TEXTURES);
    if (!job->settings.compress)
        return;
    loam_io_warn_of_blocks(notes);
    if (job->settings.language == LOAM_LANGUAGE_HLSL && job->desc.format == LOAM_SHADER_DDS)
        loam_io_note(notes, LOAM_NOTE_WARNING, "unreal-blocks",
                     "Unreal does not import block-compressed DDS files: for it, leave them "
                     "uncompressed");
}

loam_status loam_io_shader_arrays(shader_job *job) {
    const loam_shader_texture *it;
    loam_status status = LOAM_OK;
    for (int i = 0; status == LOAM_OK && (it = loam_shader_texture_at(job->shader, i)); i++) {
        loam_io_shader_append(job, job->manifest, "textures",
                              json_pack("{s:s, s:i, s:i, s:i, s:i, s:s, s:b, s:s, s:[]}", "name",
                                        it->name, "binding", i, "width", it->width, "height",
                                        it->height, "levels", it->levels, "encoding",
                                        it->compressed ? "bc3" : "rgba8", "srgb", it->srgb, "wrap",
                                        it->repeats ? "repeat" : "clamp", "slices"));
        array_job array = {
            .job = job,
            .texture = it,
            .shape = shape_of(it),
            .entry = json_array_get(json_object_get(job->manifest, "textures"), (size_t)i)};
        status = write_array(&array, i);
        for (int k = 0; k < it->levels; k++)
            loam_image_release(job->context, &array.levels[k]);
    }
    LOAM_TRY(status);
    weigh_arrays(job);
    warn(job);
    return LOAM_OK;
}
