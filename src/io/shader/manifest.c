/* loam_material.json. */
#include "base/os.h"
#include "shader/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void loam_io_shader_record(shader_job *job, json_t *object, json_t *more) {
    job->starved |= json_object_update_new(object, more) != 0;
}

void loam_io_shader_append(shader_job *job, json_t *object, const char *key, json_t *more) {
    job->starved |= json_array_append_new(json_object_get(object, key), more) != 0;
}

/* A name that a program gave need not be UTF-8. */
static json_t *text(const char *bytes) {
    json_t *valid = json_string(bytes);
    return valid ? valid : json_string("");
}

/* With no more digits than a float has. */
static json_t *number(double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", value);
    return json_real(strtod(digits, NULL));
}

static loam_layer_desc layer_of(const shader_job *job, int index) {
    loam_layer_desc layer = loam_layer_default();
    loam_world_layer(job->settings.world, index, &layer, NULL);
    return layer;
}

static json_t *describe_parameter(const shader_job *job, const loam_shader_parameter *it) {
    json_t *value = it->count > 1 ? json_array() : number(it->value[0]);
    for (int k = 0; k < it->count && it->count > 1; k++)
        json_array_append_new(value, number(it->value[k]));
    return json_pack("{s:s, s:o, s:s, s:o, s:[oo], s:b, s:i}", "name", it->name, "layer",
                     it->layer < 0 ? json_null() : text(layer_of(job, it->layer).name), "key",
                     it->key, "value", value, "range", number(it->least), number(it->most), "color",
                     it->color, "offset", (int)it->offset);
}

void loam_io_shader_begin_manifest(shader_job *job) {
    /* Each in the order of its enum. */
    static const char *const languages[] = {"glsl", "hlsl", "wgsl", "godot"};
    static const char *const sources[] = {"rules", "splat", "vertex", "live", "given"};
    static const char *const qualities[] = {"high", "medium", "low", "phone"};
    static const char *const kinds[] = {"canvas", "terrain", "planet", "voxels", "mesh"};
    const loam_shader_desc *settings = &job->settings;
    const loam_surface_info *surface = &job->surface;
    const double *anchor = settings->anchor;
    job->manifest = json_pack("{s:i, s:s, s:[], s:[], s:s, s:s, s:i, s:[fff], s:[], s:f}",
                              "loam_material", LOAM_SHADER_MANIFEST_VERSION, "language",
                              languages[settings->language], "code", "textures", "weights",
                              sources[settings->weights], "quality", qualities[settings->quality],
                              "layers_per_pixel", job->info.layers_per_pixel, "anchor", anchor[0],
                              anchor[1], anchor[2], "layers", "map_texel", job->info.map_texel);
    loam_io_shader_record(
        job, job->manifest,
        json_pack("{s:{s:s, s:f, s:f, s:[ff], s:[ff], s:f}, s:[], s:I, s:[]}", "surface", "kind",
                  kinds[surface->kind], "width", surface->width, "depth", surface->depth, "origin",
                  surface->origin[0], surface->origin[1], "altitude", surface->lowest,
                  surface->highest, "radius", surface->radius, "parameters", "parameter_bytes",
                  (json_int_t)job->info.parameter_bytes, "files"));
    for (int i = 0; i < job->world.layer_count; i++) {
        loam_layer_desc layer = layer_of(job, i);
        loam_io_shader_append(
            job, job->manifest, "layers",
            json_pack("{s:o, s:b}", "name", text(layer.name), "over", layer.over));
    }
    const loam_shader_parameter *it;
    for (int i = 0; (it = loam_shader_parameter_at(job->shader, i)); i++)
        loam_io_shader_append(job, job->manifest, "parameters", describe_parameter(job, it));
}

/* The way from a folder to a file, with forward slashes. False if there is none. */
static bool find_way(const char *folder, const char *file, loam_path *way) {
    loam_path from, to;
    if (!loam_io_os_full_path(folder, &from) || !loam_io_os_full_path(file, &to) ||
        loam_path_join(from.text, "x", &from, NULL) != LOAM_OK)
        return false;
    size_t shared = 0;
    for (size_t i = 0; from.text[i] && to.text[i]; i++) {
        if (loam_io_os_is_separator(from.text[i]) && loam_io_os_is_separator(to.text[i]))
            shared = i + 1;
        else if (from.text[i] != to.text[i])
            break;
    }
    for (char *at = to.text; *at; at++)
        *at = (char)(loam_io_os_is_separator(*at) ? '/' : *at);
    size_t length = 0;
    for (const char *at = from.text + shared; *at && length + 3 < sizeof way->text; at++)
        if (loam_io_os_is_separator(*at))
            length += (size_t)snprintf(way->text + length, 4, "../");
    size_t room = sizeof way->text - length;
    return shared > 0 && (size_t)snprintf(way->text + length, room, "%s", to.text + shared) < room;
}

static void record_source(shader_job *job) {
    loam_path way;
    if (!job->desc.recipe || !job->desc.arguments ||
        !find_way(job->desc.folder && job->desc.folder[0] ? job->desc.folder : ".",
                  job->desc.recipe, &way))
        return;
    json_t *source = json_pack("{s:o, s:[]}", "recipe", text(way.text), "arguments");
    for (const char *const *word = job->desc.arguments; *word; word++)
        loam_io_shader_append(job, source, "arguments", text(*word));
    loam_io_shader_record(job, job->manifest, json_pack("{s:o}", "source", source));
}

static int write_text(const char *bytes, size_t size, void *output) {
    loam_output_write(output, bytes, size, NULL);
    return 0;
}

loam_status loam_io_write_json(loam_output *output, const json_t *json, size_t flags,
                               loam_error *error) {
    if (!json || json_dump_callback(json, write_text, output, JSON_INDENT(2) | flags) != 0) {
        loam_output_discard(output);
        return loam_no_memory(error);
    }
    write_text("\n", 1, output);
    return loam_output_close(output, error);
}

loam_status loam_io_shader_write_manifest(shader_job *job) {
    loam_output *output;
    LOAM_TRY(loam_io_shader_open(job, LOAM_SHADER_MANIFEST, &output));
    if (job->desc.format == LOAM_SHADER_GODOT && !job->package.include)
        record_source(job);
    json_t *outer = job->package.manifest;
    if (outer) {
        job->starved |= json_array_extend(json_object_get(outer, "files"),
                                          json_object_get(job->manifest, "files")) != 0;
        job->starved |= json_object_set(outer, "compression_saves",
                                        json_object_get(job->manifest, "compression_saves")) != 0;
    }
    return loam_io_write_json(output, job->starved ? NULL : job->manifest, 0, job->error);
}
