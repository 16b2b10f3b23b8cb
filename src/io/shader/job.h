/* One material on its way into files. */
#ifndef LOAM_IO_SHADER_JOB_H
#define LOAM_IO_SHADER_JOB_H

#include "shader/shipped.h"

#include <jansson.h>
#include <loam/io/shader.h>
#include <loam/parameters.h>

/* What an export asks of its material in Godot's resources, beyond `loam shader`. */
typedef struct shader_package {
    /* The file of engines/ that ends the shader. With one, that is all that follows the material
     * and its outputs; without, it is godot/material.gdshader, and loam_material.tres is written.
     */
    const char *include;
    bool follows_node;
    double ground[2]; /* metres that ground/normals.ctexarray covers; 0 if there is none */
    json_t *manifest; /* the export's: it gets the files' names, and `compression_saves` */
} shader_package;

typedef struct shader_job {
    loam_shader_files_desc desc;
    loam_shader_desc settings;
    shader_package package;
    const loam_context *context;
    loam_outputs *outputs;
    loam_error *error;

    loam_shader *shader;
    loam_shader_info info;
    loam_world_info world;
    loam_surface_info surface;
    json_t *manifest;
    bool starved; /* the manifest lacks something */
} shader_job;

/* write.c */
loam_status loam_io_shader_write(loam_outputs *outputs, const loam_shader_files_desc *desc,
                                 const shader_package *package, loam_error *error);
/* Lists a file in the manifest, and gives its path. */
loam_status loam_io_shader_path(shader_job *job, const char *name, loam_path *path);
loam_status loam_io_shader_open(shader_job *job, const char *name, loam_output **output);
/* Writes the file `name`, and lists it as code. Each of `shipped`, which ends with NULL, is a file
 * of engines/. `fill` writes its fields, but for "$m", which is the material. */
typedef void (*shader_fill)(const shader_job *job, loam_output *output, char field);
loam_status loam_io_shader_code(shader_job *job, const char *name, const char *const *shipped,
                                shader_fill fill);

/* manifest.c. The first two take over `more`, which may be NULL for want of memory. */
void loam_io_shader_record(shader_job *job, json_t *object, json_t *more);
void loam_io_shader_append(shader_job *job, json_t *object, const char *key, json_t *more);
void loam_io_shader_begin_manifest(shader_job *job);
loam_status loam_io_shader_write_manifest(shader_job *job);
/* Writes a whole file and closes it. `json` is NULL for want of memory. */
loam_status loam_io_write_json(loam_output *output, const json_t *json, size_t flags,
                               loam_error *error);

/* arrays.c */
loam_status loam_io_shader_arrays(shader_job *job);
/* A texture's name without "loam_", as in the names of files and ports. */
static inline const char *shader_short_name(const loam_shader_texture *array) {
    return array->name + sizeof "loam_" - 1;
}

/* godot.c and hlsl.c */
loam_status loam_io_shader_for_godot(shader_job *job);
loam_status loam_io_shader_for_hlsl(shader_job *job);

#endif
