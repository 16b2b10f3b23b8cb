/* The files of an export, and the manifest's list of them. */
#include "export/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

export_name loam_export_name(const char *format, ...) {
    export_name name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return name;
}

static loam_status list_file(export_job *job, const char *name, loam_path *path) {
    job->starved |=
        json_array_append_new(json_object_get(job->manifest, "files"), json_string(name)) != 0;
    return loam_path_join(job->desc.folder, name, path, job->error);
}

loam_status loam_export_open(export_job *job, const char *name, loam_output **output) {
    loam_path path;
    LOAM_TRY(list_file(job, name, &path));
    return loam_output_open(job->outputs, path.text, output, job->error);
}

loam_status loam_export_shipped(export_job *job, const char *name) {
    loam_path path;
    LOAM_TRY(list_file(job, loam_path_name(name), &path));
    const char *text = loam_io_shipped(name);
    return loam_outputs_add(job->outputs, path.text, text, strlen(text), job->error);
}

loam_status loam_export_image(export_job *job, const char *name, const loam_image *image,
                              loam_content content, bool texture) {
    loam_path path;
    LOAM_TRY(list_file(job, name, &path));
    bool lossless = job->desc.format == LOAM_FORMAT_TIFF;
    loam_image_file_desc desc = {.struct_size = sizeof desc,
                                 .content = content,
                                 .compress = job->desc.compress && (texture || lossless),
                                 .no_mips = !texture};
    return loam_image_write(job->outputs, path.text, image, &desc, job->error);
}

void loam_export_little_endian(loam_output *output, const loam_image *image) {
    size_t size = io_row_size(image);
    size_t reverse = io_machine_is_big_endian() ? io_sample_size(image->type) - 1 : 0;
    uint8_t bytes[16384];
    for (int y = 0; y < image->height; y++)
        for (size_t done = 0; done < size; done += sizeof bytes) {
            const uint8_t *from = (const uint8_t *)io_row(image, y) + done;
            size_t count = LOAM_MIN(size - done, sizeof bytes);
            for (size_t i = 0; i < count; i++)
                bytes[i] = from[i ^ reverse];
            loam_output_write(output, bytes, count, NULL);
        }
}

loam_status loam_export_raw(export_job *job, const char *name, const loam_image *image) {
    loam_output *output;
    LOAM_TRY(loam_export_open(job, name, &output));
    loam_export_little_endian(output, image);
    return loam_output_close(output, job->error);
}

void loam_export_record(export_job *job, json_t *object, json_t *more) {
    job->starved |= json_object_update(object, more) != 0;
    json_decref(more);
}

json_t *loam_export_layer_record(const export_job *job, int layer) {
    return json_array_get(json_object_get(job->manifest, "layers"), (size_t)layer);
}
