/* `loam shader`: a generated material as source files, textures and a manifest. */
#ifndef LOAM_TOOL_SHADER_H
#define LOAM_TOOL_SHADER_H

#include "inputs.h"

#include <loam/io/image.h>
#include <loam/shader.h>

typedef struct shader_job {
    tool_run *tool;
    const char *folder;
    loam_outputs *outputs;
    loam_image_file_desc format;
    json_t *manifest;

    loam_recipe *recipe;
    loam_shader_desc desc;
    loam_shader *shader;
    loam_shader_info info;
} shader_job;

/* material_files.c. Each also lists what it writes in the manifest. */
loam_status shader_write_text(shader_job *job, const char *name, const char *text);
loam_status shader_write_textures(shader_job *job);
void shader_list_parameters(shader_job *job);

/* engines.c */
loam_status shader_write_wrappers(shader_job *job);

#endif
