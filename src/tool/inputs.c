#include "inputs.h"

#include <loam/internal/materials.h>
#include <loam/io/values.h>

#include <stdio.h>
#include <string.h>

static loam_status apply_flags(void *user, loam_blend_desc *blend, loam_layer_desc *layers,
                               int layer_count, loam_error *error) {
    (void)error; /* it is the tool's own */
    LOAM_TRY(tool_read_blend(user, blend));
    for (int i = 0; i < layer_count; i++)
        LOAM_TRY(tool_read_layer(user, i, layer_count, &layers[i]));
    return LOAM_OK;
}

static loam_disk_cache user_cache(tool_run *tool) {
    loam_disk_cache cache;
    loam_error error;
    if (loam_disk_cache_of_user(&cache, tool_allocate(tool, 1, sizeof(loam_path)), &error) !=
        LOAM_OK)
        tool_warn(tool, "going on without a cache: %s", error.message);
    return cache;
}

loam_recipe_desc tool_recipe_desc(tool_run *tool, const char *path) {
    return (loam_recipe_desc){.struct_size = sizeof(loam_recipe_desc),
                              .path = path,
                              .adjust = apply_flags,
                              .user = tool,
                              .notes = tool_notes(tool),
                              .progress = tool_progress(tool, "loading", 0, 1),
                              .cache = user_cache(tool)};
}

loam_status tool_load_recipe(tool_run *tool, const char *path, int texture_size,
                             loam_recipe **recipe) {
    loam_recipe_desc desc = tool_recipe_desc(tool, path);
    desc.texture_size = texture_size;
    return loam_recipe_load(tool->context, &desc, recipe, tool->error);
}

/* Maps written beside a material's own would leave it with two of each. */
static loam_status check_not_into(tool_run *tool, const char *material) {
    const char *folder = tool_text(tool, "output", NULL);
    if (!folder || !material || loam_file_stat(material).kind != LOAM_FILE_FOLDER ||
        !loam_file_same(folder, material))
        return LOAM_OK;
    return tool_fail(tool,
                     "%s: is an input, a material whose maps the output would mix with; write to "
                     "another folder",
                     folder);
}

loam_status tool_recipe_outputs(tool_run *tool, const loam_recipe *recipe, loam_outputs **outputs) {
    for (int i = 0; loam_recipe_layer_name(recipe, i); i++) {
        loam_material_files_desc material = {.struct_size = sizeof material};
        loam_recipe_layer_source(recipe, i, &material);
        LOAM_TRY(check_not_into(tool, material.source));
    }
    LOAM_TRY(loam_outputs_create(tool->context, outputs, tool->error));
    const char *path;
    for (int i = 0; (path = loam_recipe_file(recipe, i)); i++) {
        loam_status status = loam_outputs_protect(*outputs, path, tool->error);
        if (status != LOAM_OK) {
            loam_outputs_destroy(*outputs);
            *outputs = NULL;
            return status;
        }
    }
    return LOAM_OK;
}

loam_status tool_finish_outputs(tool_run *tool, loam_outputs *outputs, loam_status status) {
    if (status == LOAM_OK)
        status = loam_outputs_commit(outputs, tool->error);
    loam_outputs_destroy(outputs);
    return status;
}

/* Workers may not print, so what they have to tell is kept for the main thread. */
typedef struct material_job {
    loam_path paths[LOAM_ROLE_COUNT];
    int path_count;
    kept_notes notes;
} material_job;

static void keep_path(void *user, const char *path, uint64_t stamp) {
    (void)stamp;
    material_job *job = user;
    snprintf(job->paths[job->path_count++].text, sizeof job->paths->text, "%s", path);
}

static loam_status report_material(tool_run *tool, const loam_material_request *request,
                                   loam_outputs *outputs) {
    const material_job *job = request->user;
    if (request->error.status != LOAM_OK) {
        *tool->error = request->error;
        return request->error.status;
    }
    for (int i = 0; outputs && i < job->path_count; i++)
        LOAM_TRY(loam_outputs_protect(outputs, job->paths[i].text, tool->error));
    return LOAM_OK;
}

loam_status tool_load_materials(tool_run *tool, const char *const *sources, int count,
                                const loam_blend_desc *blend, loam_outputs *outputs,
                                loam_material **materials) {
    material_job *jobs = tool_allocate(tool, (size_t)count, sizeof *jobs);
    int *numbers = tool_allocate(tool, (size_t)count, sizeof *numbers); /* of each one's request */
    loam_material_batch batch = {tool_allocate(tool, (size_t)count, sizeof *batch.requests), 0,
                                 blend, user_cache(tool), tool_progress(tool, "loading", 0, 1)};
    for (int i = 0; i < count; i++) {
        if (outputs)
            LOAM_TRY(check_not_into(tool, sources[i]));
        int *at = &numbers[i];
        while (*at < batch.count && strcmp(batch.requests[*at].source.source, sources[i]) != 0)
            ++*at;
        batch.count = LOAM_MAX(batch.count, *at + 1);
        batch.requests[*at] = (loam_material_request){
            {.struct_size = sizeof(loam_material_files_desc),
             .source = sources[i],
             .convention = (loam_convention)tool_int(tool, "convention", LOAM_CONVENTION_AUTO),
             .notes = notes_keep(&jobs[*at].notes)},
            .opened = keep_path,
            .user = &jobs[*at]};
    }
    loam_status status = loam_materials_load(tool->context, &batch, tool->error);
    for (int i = 0; i < count; i++)
        materials[i] = batch.requests[numbers[i]].material;
    for (int i = 0; i < batch.count; i++)
        notes_release(tool, &jobs[i].notes, batch.requests[i].material != NULL);
    LOAM_TRY(status);
    for (int i = 0; i < batch.count; i++)
        LOAM_TRY(report_material(tool, &batch.requests[i], outputs));
    return LOAM_OK;
}

void tool_destroy_materials(loam_material **materials, int count) {
    for (int i = 0; i < count; i++) {
        for (int k = i + 1; k < count; k++)
            if (materials[k] == materials[i])
                materials[k] = NULL;
        loam_material_destroy(materials[i]);
        materials[i] = NULL;
    }
}

loam_status tool_read_format(tool_run *tool, loam_image_file_desc *desc) {
    const char *name = tool_text(tool, "format", "png");
    *desc = (loam_image_file_desc){.struct_size = sizeof *desc,
                                   .format = loam_format_find(name),
                                   .compress = tool_given(tool, "compress")};
    if (loam_format_writable(desc->format))
        return LOAM_OK;
    const char *names[32] = {0};
    int count = 0;
    for (loam_format format = LOAM_FORMAT_PNG; loam_format_name(format); format++)
        if (loam_format_writable(format) && count < LOAM_COUNT(names) - 1)
            names[count++] = loam_format_name(format);
    loam_choice_parse(name, names, &count, tool->error);
    loam_error_prefix(tool->error, "--format");
    tool_mark_usage(tool);
    return LOAM_ERROR_INVALID;
}
