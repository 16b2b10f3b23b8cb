#include "baking/fingerprint.h"

#include "notes.h"

#include <loam/io/upkeep.h>

#include <string.h>

typedef struct loading {
    loam_recipe_desc plain; /* as it would be loaded without a manifest */
    uint64_t parameters;
} loading;

static uint64_t digest_text(uint64_t digest, const char *text) {
    return loam_digest(digest, text, strlen(text) + 1);
}

static uint64_t digest_parameters(uint64_t digest, loam_desc_kind kind, const void *desc) {
    const loam_parameter *parameter;
    for (int i = 0; (parameter = loam_parameters(kind, i)); i++)
        digest = loam_digest(digest, (const char *)desc + parameter->offset,
                             tool_parameter_size(parameter));
    return digest;
}

/* Sees the parameters with the flags laid over them, and before a survey replaces any. */
static loam_status adjust(void *user, loam_blend_desc *blend, loam_layer_desc *layers,
                          int layer_count, loam_error *error) {
    loading *load = user;
    LOAM_TRY(load->plain.adjust(load->plain.user, blend, layers, layer_count, error));
    load->parameters = digest_parameters(0, LOAM_DESC_BLEND, blend);
    for (int i = 0; i < layer_count; i++)
        load->parameters = digest_parameters(load->parameters, LOAM_DESC_LAYER, &layers[i]);
    return LOAM_OK;
}

static loam_status digest_world(tool_run *tool, const loam_recipe *recipe, uint64_t parameters,
                                uint64_t *world) {
    loam_recipe_survey survey = {.struct_size = sizeof survey};
    loam_recipe_get_survey(recipe, &survey);
    uint64_t parts[] = {loam_recipe_digest(recipe), parameters};
    double range[] = {survey.lowest, survey.highest};
    *world = loam_digest(digest_text(0, loam_version()), parts, sizeof parts);
    *world = loam_digest(*world, range, sizeof range);
    *world =
        loam_digest(*world, survey.thresholds, (size_t)survey.threshold_count * sizeof(double));
    const char *path;
    for (int i = 1; (path = loam_recipe_file(recipe, i)); i++) {
        uint64_t content;
        LOAM_TRY(loam_file_digest(tool->context, path, &content, tool->error));
        /* A map's name says how it is read, and a heightmap's where it lies. */
        *world = loam_digest(digest_text(*world, loam_path_name(path)), &content, sizeof content);
    }
    return loam_recipe_check_files(recipe, tool->error);
}

loam_status fingerprint_load(tool_run *tool, const loam_recipe_desc *plain, const manifest *earlier,
                             loam_recipe **recipe, uint64_t *world) {
    loading load = {*plain, 0};
    loam_recipe_desc desc = load.plain;
    desc.adjust = adjust;
    desc.user = &load;

    /* Which files count is known only after loading, so try the survey and then check. */
    loam_recipe *trial = NULL;
    bool fits = false;
    if (earlier) {
        kept_notes kept = {0};
        loam_recipe_desc quiet = desc;
        quiet.survey = &earlier->survey;
        quiet.notes = notes_keep(&kept);
        fits = loam_recipe_load(tool->context, &quiet, &trial, tool->error) == LOAM_OK &&
               digest_world(tool, trial, load.parameters, world) == LOAM_OK &&
               *world == earlier->world;
        notes_release(tool, &kept, fits);
    }
    json_object_set_new(tool->json, "survey", json_string(fits ? "kept" : "measured"));
    if (fits) {
        *recipe = trial;
        return LOAM_OK;
    }
    desc.previous = trial;
    loam_status status = loam_recipe_load(tool->context, &desc, recipe, tool->error);
    loam_recipe_destroy(trial);
    LOAM_TRY(status);
    return digest_world(tool, *recipe, load.parameters, world);
}

uint64_t fingerprint_job(const manifest *bake, const maps *set, const loam_view *view) {
    double settings[] = {view->columns, view->rows,   view->x,     view->y,
                         view->width,   view->height, bake->cube,  bake->tile,
                         bake->format,  set->level,   set->season, set->format.compress};
    uint64_t digest = loam_digest(bake->world, settings, sizeof settings);
    for (int i = 0; i < bake->map_count; i++)
        digest = digest_text(digest, bake->maps[i]);
    return digest_text(digest, tool_baker_name(set->baker));
}
