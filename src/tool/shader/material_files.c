/* The parts of a generated material, as files and in the manifest. */
#include "shader.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LEVELS = 16
};

loam_status shader_write_text(shader_job *job, const char *name, const char *text) {
    loam_path path;
    TOOL_TRY(loam_path_join(job->folder, name, &path, job->tool->error));
    json_array_append_new(json_object_get(job->manifest, "code"), json_string(name));
    return loam_outputs_add(job->outputs, path.text, text, strlen(text), job->tool->error);
}

static loam_status write_levels(shader_job *job, const loam_shader_texture *texture, int slice,
                                const loam_image *levels, json_t *files) {
    tool_run *tool = job->tool;
    loam_image_file_desc desc = job->format;
    desc.content = texture->srgb ? LOAM_CONTENT_COLOR : LOAM_CONTENT_DATA;
    desc.compress = texture->compressed;
    bool by_level = desc.format == LOAM_FORMAT_PNG;
    for (int level = 0; level < (by_level ? texture->levels : 1); level++) {
        const char *name = tool_format(tool, "textures/%s_%d%s.%s", texture->name + strlen("loam_"),
                                       slice, by_level ? tool_format(tool, "_mip%d", level) : "",
                                       loam_format_extension(desc.format));
        json_array_append_new(files, json_string(name));
        loam_path path;
        TOOL_TRY(loam_path_join(job->folder, name, &path, tool->error));
        TOOL_TRY(by_level
                     ? loam_image_write(job->outputs, path.text, &levels[level], &desc, tool->error)
                     : loam_image_write_levels(job->outputs, path.text, levels, texture->levels,
                                               &desc, tool->error));
    }
    return LOAM_OK;
}

static loam_status write_slice(shader_job *job, int index, int slice, json_t *files) {
    tool_run *tool = job->tool;
    const loam_shader_texture *texture = loam_shader_texture_at(job->shader, index);
    loam_image levels[MOST_LEVELS] = {{0}};
    loam_status status = LOAM_OK;
    for (int level = 0; level < texture->levels && status == LOAM_OK; level++) {
        status = loam_image_allocate(tool->context, TOOL_MAX(texture->width >> level, 1),
                                     TOOL_MAX(texture->height >> level, 1), 4, LOAM_U8,
                                     &levels[level], tool->error);
        if (status == LOAM_OK)
            status = loam_shader_read(job->shader, index, slice, level, levels[level].pixels,
                                      tool->error);
    }
    if (status == LOAM_OK)
        status = write_levels(job, texture, slice, levels, files);
    for (int level = 0; level < texture->levels; level++)
        loam_image_release(tool->context, &levels[level]);
    return status;
}

loam_status shader_write_textures(shader_job *job) {
    const loam_shader_texture *texture;
    int total = 0, done = 0;
    for (int i = 0; (texture = loam_shader_texture_at(job->shader, i)); i++)
        total += texture->slices;
    json_object_set_new(job->manifest, "textures", json_array());
    for (int i = 0; (texture = loam_shader_texture_at(job->shader, i)); i++) {
        json_t *entry =
            json_pack("{s:s, s:i, s:i, s:i, s:i, s:s, s:b, s:s, s:[]}", "name", texture->name,
                      "binding", i, "width", texture->width, "height", texture->height, "levels",
                      texture->levels, "encoding", texture->compressed ? "bc3" : "rgba8", "srgb",
                      texture->srgb, "wrap", texture->repeats ? "repeat" : "clamp", "slices");
        if (json_array_append_new(json_object_get(job->manifest, "textures"), entry) != 0)
            return tool_no_memory(job->tool);
        for (int slice = 0; slice < texture->slices; slice++) {
            TOOL_TRY(tool_step(job->tool, "textures", (double)done++ / total));
            json_t *listed = json_pack("{s:[]}", "files");
            if (json_array_append_new(json_object_get(entry, "slices"), listed) != 0)
                return tool_no_memory(job->tool);
            TOOL_TRY(write_slice(job, i, slice, json_object_get(listed, "files")));
        }
    }
    return LOAM_OK;
}

/* As it was typed, not as the double that a float widens to. */
static json_t *number(tool_run *tool, double value) {
    return json_real(strtod(tool_format(tool, "%.7g", value), NULL));
}

void shader_list_parameters(shader_job *job) {
    tool_run *tool = job->tool;
    json_t *list = json_array();
    const loam_shader_parameter *it;
    for (int i = 0; (it = loam_shader_parameter_at(job->shader, i)); i++) {
        json_t *value = it->count > 1 ? json_array() : number(tool, it->value[0]);
        for (int k = 0; k < it->count && it->count > 1; k++)
            json_array_append_new(value, number(tool, it->value[k]));
        json_t *layer = it->layer < 0
                            ? json_null()
                            : tool_json_text(loam_recipe_layer_name(job->recipe, it->layer));
        json_array_append_new(
            list, json_pack("{s:s, s:o, s:s, s:o, s:[oo], s:b, s:i}", "name", it->name, "layer",
                            layer, "key", it->key, "value", value, "range", number(tool, it->least),
                            number(tool, it->most), "color", it->color, "offset", (int)it->offset));
    }
    json_object_set_new(job->manifest, "parameters", list);
    json_object_set_new(job->manifest, "parameter_bytes",
                        json_integer((json_int_t)job->info.parameter_bytes));
}
