/* Loading a recipe: parse the text, load the files, make the world. */
#include "mesh/mesh_file.h"
#include "recipe/assets.h"
#include "recipe/origin.h"

#include <loam/internal/stroke_files.h>

#include <jansson.h>
#include <string.h>

#define QUANTITIES 5 /* of one condition */

struct loam_recipe {
    recipe_store store;
    recipe_plan plan;
    recipe_assets assets;
    loam_world_desc desc;
    loam_world *world;
    loam_recipe_survey survey;
    const char **files;
    int file_count;
};

static loam_status parse_text(loam_recipe *recipe, const loam_recipe_desc *desc, const char *text,
                              size_t size, loam_error *error) {
    recipe_plan *plan = &recipe->plan;
    const char *path = desc->path ? desc->path : "recipe";
    loam_path folder;
    LOAM_TRY(loam_path_folder(path, &folder, error));
    plan->parser = (recipe_parser){.store = &recipe->store,
                                   .path = loam_store_format(&recipe->store, "%s", path),
                                   .folder = loam_store_format(&recipe->store, "%s", folder.text),
                                   .source = text,
                                   .source_size = size,
                                   .error = error};
    if (!plan->parser.path || !plan->parser.folder)
        return loam_no_memory(error);
    loam_status status = loam_plan_parse(plan);
    plan->parser.source = "";
    plan->parser.source_size = 0;
    if (status != LOAM_OK || !desc->adjust)
        return status;
    return desc->adjust(desc->user, &plan->blend, plan->layers, plan->layer_count, error);
}

static loam_status parse(loam_recipe *recipe, const loam_recipe_desc *desc, loam_error *error) {
    if (desc->text)
        return parse_text(recipe, desc, desc->text,
                          desc->text_size ? desc->text_size : strlen(desc->text), error);
    if (!desc->path)
        return loam_invalid(error, "a loam_recipe_desc needs a path or a text");
    if (loam_file_stat(desc->path).kind == LOAM_FILE_FOLDER)
        return loam_invalid(
            error, "%s: this is a folder: name a recipe in it; `loam init` writes one", desc->path);
    if (loam_path_is_elevation(desc->path) || loam_format_find(loam_path_extension(desc->path)))
        return loam_invalid(
            error, "%s: this is not a recipe: `loam init` writes one for its folder", desc->path);
    if (loam_io_path_is_mesh(desc->path))
        return loam_invalid(error,
                            "%s: this is not a recipe: `loam init` writes one for its folder, with "
                            "'mesh: %s'",
                            desc->path, loam_path_name(desc->path));
    if (loam_path_has_extension(desc->path, "vox"))
        return loam_invalid(error,
                            "%s: this is not a recipe: write one beside it, of the two lines "
                            "'loam: 1' and 'voxels: {file: %s}'",
                            desc->path, loam_path_name(desc->path));
    char *text;
    size_t size;
    const loam_context *context = recipe->store.context;
    LOAM_TRY(loam_file_read(context, desc->path, LOAM_MAX_RECIPE_BYTES, &text, &size, error));
    loam_status status = parse_text(recipe, desc, text, size, error);
    loam_context_release(context, text);
    return status;
}

/* A picture that covers the whole heightmap is cut with it, at its nearest pixels. */
static void crop_picture(const loam_recipe *recipe, loam_image *image) {
    const recipe_ground *ground = &recipe->assets.surface->ground;
    if (!ground->cropped)
        return;
    ptrdiff_t pixel = (ptrdiff_t)image->channels << image->type;
    image->stride = image->stride ? image->stride : pixel * image->width;
    int *sides[2] = {&image->width, &image->height};
    for (int k = 0; k < 2; k++) {
        int side = *sides[k], first = LOAM_MIN((int)(ground->kept[k] * side + 0.5), side - 1);
        *sides[k] = LOAM_MAX((int)(ground->kept[k + 2] * side + 0.5) - first, 1);
        image->pixels = (char *)image->pixels + first * (k ? image->stride : pixel);
    }
}

/* Each layer that is not `over` is weighted by the next channel. */
static loam_status deal_splat_channels(loam_recipe *recipe, const loam_notes *notes) {
    recipe_plan *plan = &recipe->plan;
    int count, painted = plan->skipped;
    const loam_channel *channels = loam_splat_channels(recipe->assets.splat->splat, &count);
    for (int i = 0; i < plan->layer_count; i++)
        painted += !plan->layers[i].over;
    if (count > painted)
        loam_io_note(notes, LOAM_NOTE_GUESS, "splat-unused",
                     "%s: the splat maps have %d weights; only the first %d have a layer",
                     plan->parser.path, count, painted);
    for (int i = 0, dealt = 0; i < plan->layer_count; i++) {
        if (plan->layers[i].over)
            continue;
        if (dealt + plan->sources[i].skipped >= count)
            return node_fail(&plan->parser, plan->splat_node,
                             "the maps have %d weight%s for %d layers: to lay '%s' over the "
                             "painting by its rule, give it 'over: true'; or add a map; or if an "
                             "alpha channel is a weight, write {files: ..., alpha: weight}",
                             count, count == 1 ? "" : "s", painted, plan->layers[i].name);
        loam_condition *added = &plan->sources[i].conditions[plan->layers[i].condition_count++];
        *added = loam_condition_default();
        added->field = LOAM_FIELD_MASK;
        added->mask = channels[dealt++ + plan->sources[i].skipped];
        crop_picture(recipe, &added->mask.image);
    }
    return LOAM_OK;
}

static int count_thresholds(const recipe_plan *plan) {
    int count = 0;
    for (int i = 0; i < plan->layer_count; i++)
        count += 1 + 2 * QUANTITIES * plan->layers[i].condition_count;
    return count;
}

static loam_quantity *quantity_of(loam_condition *condition, int index) {
    loam_quantity *all[QUANTITIES] = {&condition->above, &condition->below, &condition->fade,
                                      &condition->season, &condition->breakup};
    return all[index];
}

/* A survey lists, for each layer, its amount and then a unit and a value for each quantity. */
static loam_status apply_survey(recipe_plan *plan, const loam_recipe_survey *survey) {
    if (survey->threshold_count != count_thresholds(plan))
        return loam_invalid(plan->parser.error, "%s: the survey is of another recipe",
                            plan->parser.path);
    const double *next = survey->thresholds;
    for (int i = 0; i < plan->layer_count; i++) {
        plan->layers[i].amount = (float)LOAM_CLAMP(*next, 0, 1);
        plan->layers[i].cover = -1;
        next++;
        for (int k = 0; k < QUANTITIES * plan->layers[i].condition_count; k++, next += 2)
            *quantity_of(&plan->sources[i].conditions[k / QUANTITIES], k % QUANTITIES) =
                (loam_quantity){next[1], next[0] != 0 ? LOAM_UNIT_FIELD : LOAM_UNIT_UNSET};
    }
    return LOAM_OK;
}

static loam_status record_survey(loam_recipe *recipe, loam_error *error) {
    int count = count_thresholds(&recipe->plan);
    double *next = loam_store_take(&recipe->store, (size_t)count, sizeof *next);
    if (!next)
        return loam_no_memory(error);
    loam_surface_info surface = {.struct_size = sizeof surface};
    loam_surface_describe(recipe->desc.surface, &surface);
    recipe->survey =
        (loam_recipe_survey){sizeof recipe->survey, surface.lowest, surface.highest, next, count};
    for (int i = 0; i < recipe->plan.layer_count; i++) {
        loam_layer_desc layer = loam_layer_default();
        LOAM_TRY(loam_world_layer(recipe->world, i, &layer, error));
        int kept = LOAM_MIN(layer.condition_count, recipe->plan.layers[i].condition_count);
        *next++ = layer.amount;
        for (int k = 0; k < QUANTITIES * kept; k++) {
            loam_condition condition = layer.conditions[k / QUANTITIES];
            const loam_quantity *quantity = quantity_of(&condition, k % QUANTITIES);
            next[2 * k] = quantity->unit != LOAM_UNIT_UNSET;
            next[2 * k + 1] = quantity->value;
        }
        next += 2 * QUANTITIES * recipe->plan.layers[i].condition_count;
    }
    return LOAM_OK;
}

static loam_status list_files(loam_recipe *recipe, bool own, loam_error *error) {
    size_t most = 2;
    for (int i = 0; i < recipe->assets.count; i++)
        for (const asset_file *file = recipe->assets.all[i]->files; file; file = file->next)
            most++;
    recipe->files = loam_store_take(&recipe->store, most, sizeof *recipe->files);
    if (!recipe->files)
        return loam_no_memory(error);
    if (own)
        recipe->files[recipe->file_count++] = recipe->plan.parser.path;
    if (recipe->plan.strokes_path)
        recipe->files[recipe->file_count++] = recipe->plan.strokes_path;
    for (int i = 0; i < recipe->assets.count; i++)
        for (const asset_file *file = recipe->assets.all[i]->files; file; file = file->next)
            if (!file->is_folder)
                recipe->files[recipe->file_count++] = file->path;
    return LOAM_OK;
}

typedef struct last_part {
    loam_progress whole;
    int parts;
} last_part;

/* The survey is one more part of the work, after the files. */
static bool report_survey(void *user, double done) {
    const last_part *part = user;
    return part->whole.report(part->whole.user, (part->parts - 1 + done) / part->parts);
}

static loam_status read_strokes(loam_recipe *recipe, const loam_notes *notes, loam_error *error) {
    const recipe_plan *plan = &recipe->plan;
    json_t *list;
    LOAM_TRY(loam_node_blame(
        &plan->parser, plan->strokes_node,
        loam_strokes_file_read(recipe->store.context, plan->strokes_path, &list, error)));
    loam_status status = loam_plan_strokes(plan, &recipe->assets.surface->ground, list,
                                           &recipe->store, notes, &recipe->desc, error);
    json_decref(list);
    if (status != LOAM_OK)
        loam_error_prefix(error, "%s", plan->strokes_path);
    return status;
}

static loam_status make_world(loam_recipe *recipe, const loam_recipe_desc *desc,
                              loam_error *error) {
    recipe_plan *plan = &recipe->plan;
    const recipe_ground *ground = &recipe->assets.surface->ground;
    recipe->desc = (loam_world_desc){.struct_size = sizeof recipe->desc,
                                     .surface = ground->surface,
                                     .layers = plan->layers,
                                     .layer_count = plan->layer_count,
                                     .blend = &plan->blend,
                                     .stacking = plan->stacking,
                                     .groups = plan->group_count ? plan->groups : NULL,
                                     .group_count = plan->group_count};
    recipe->desc.color_map = loam_plan_color_map(plan);
    recipe->desc.puddles = plan->puddles.struct_size ? &plan->puddles : NULL;
    if (plan->strokes_path)
        LOAM_TRY(read_strokes(recipe, &desc->notes, error));
    loam_status status = LOAM_OK;
    if (plan->surface->finish)
        status =
            plan->surface->finish(plan->surface_plan, ground, &recipe->desc, plan->layers, error);
    loam_world_desc once = recipe->desc;
    last_part part = {desc->progress, recipe->assets.count + 1};
    once.progress = (loam_progress){desc->progress.report ? report_survey : NULL, &part};
    once.fields = desc->fields;
    once.previous = desc->previous ? desc->previous->world : NULL;
    if (status == LOAM_OK)
        status = loam_world_create(recipe->store.context, &once, &recipe->world, error);
    if (status != LOAM_OK && status != LOAM_ERROR_CANCELLED)
        loam_error_prefix(error, "%s", plan->parser.path);
    return status;
}

loam_status loam_recipe_repaint(const loam_recipe *recipe, const json_t *list,
                                const loam_world *previous, loam_world **world, loam_error *error) {
    recipe_store store = {recipe->store.context, NULL};
    loam_world_desc desc = recipe->desc;
    desc.previous = previous;
    loam_status status = loam_plan_strokes(&recipe->plan, &recipe->assets.surface->ground, list,
                                           &store, NULL, &desc, error);
    if (status == LOAM_OK)
        status = loam_world_create(store.context, &desc, world, error);
    loam_store_release(&store);
    return status;
}

/* A `cover` is judged without the strokes. */
static loam_status warn(const loam_recipe *recipe, const loam_recipe_desc *desc,
                        loam_error *error) {
    loam_world *bare = NULL;
    if (recipe->desc.stroke_count > 0)
        LOAM_TRY(loam_recipe_repaint(recipe, NULL, recipe->world, &bare, error));
    loam_status status = loam_plan_warn(&recipe->plan, &recipe->assets.surface->ground,
                                        bare ? bare : recipe->world, desc->progress, &desc->notes);
    loam_world_destroy(bare);
    return status;
}

static loam_status load(loam_recipe *recipe, const loam_recipe_desc *desc, loam_error *error) {
    const loam_recipe *previous = desc->previous;
    if (previous && previous->store.context != recipe->store.context)
        return loam_invalid(error, "the previous recipe has another context");
    LOAM_TRY(loam_assets_load(&recipe->assets, &recipe->plan, desc,
                              previous ? &previous->assets : NULL));
    for (const plan_mask *mask = recipe->plan.masks; mask; mask = mask->next)
        if (!mask->placed)
            crop_picture(recipe, &mask->target->image);
    if (recipe->assets.splat)
        LOAM_TRY(deal_splat_channels(recipe, &desc->notes));
    if (recipe->plan.surface->add_layers)
        LOAM_TRY(recipe->plan.surface->add_layers(&recipe->plan, &recipe->assets.surface->ground,
                                                  &desc->notes));
    LOAM_TRY(loam_plan_link(&recipe->plan));
    if (recipe->plan.surface->dress)
        LOAM_TRY(recipe->plan.surface->dress(&recipe->plan, &recipe->assets.surface->ground,
                                             &desc->notes));
    if (desc->survey)
        LOAM_TRY(apply_survey(&recipe->plan, desc->survey));
    LOAM_TRY(make_world(recipe, desc, error));
    for (int i = 0; i < recipe->plan.output_count; i++) {
        bool had = previous && i < previous->plan.output_count;
        LOAM_TRY(loam_plan_make_output(&recipe->plan, &recipe->plan.outputs[i], recipe->desc,
                                       had ? previous->plan.outputs[i].world : recipe->world));
    }
    LOAM_TRY(record_survey(recipe, error));
    LOAM_TRY(warn(recipe, desc, error));
    return list_files(recipe, !desc->text, error);
}

/* With a NULL `result`, stops after parsing. */
static loam_status create(const loam_context *context, const loam_recipe_desc *theirs,
                          loam_recipe **result, loam_error *error) {
    loam_recipe_desc desc = {0};
    loam_recipe_survey survey = {0};
    LOAM_TRY(loam_desc_read(&desc, sizeof desc, theirs, "loam_recipe_desc", error));
    if (desc.survey) {
        LOAM_TRY(loam_desc_read(&survey, sizeof survey, desc.survey, "loam_recipe_survey", error));
        desc.survey = &survey;
    }
    loam_recipe *recipe = loam_allocate_zeroed(context, 1, sizeof *recipe);
    if (!recipe)
        return loam_no_memory(error);
    recipe->store.context = context;
    loam_status status = parse(recipe, &desc, error);
    if (status == LOAM_OK && result)
        status = load(recipe, &desc, error);
    if (status == LOAM_OK && result)
        *result = recipe;
    else
        loam_recipe_destroy(recipe);
    return status;
}

loam_status loam_recipe_load(const loam_context *context, const loam_recipe_desc *desc,
                             loam_recipe **recipe, loam_error *error) {
    *recipe = NULL;
    return create(context, desc, recipe, error);
}

loam_status loam_recipe_check(const loam_context *context, const loam_recipe_desc *desc,
                              loam_error *error) {
    return create(context, desc, NULL, error);
}

void loam_recipe_destroy(loam_recipe *recipe) {
    if (!recipe)
        return;
    for (int i = 0; i < recipe->plan.output_count; i++)
        loam_world_destroy(recipe->plan.outputs[i].world);
    loam_world_destroy(recipe->world);
    loam_assets_release(&recipe->assets);
    loam_store_release(&recipe->store);
    loam_context_release(recipe->store.context, recipe);
}

const loam_world *loam_recipe_world(const loam_recipe *recipe) {
    return recipe->world;
}

void loam_recipe_describe(const loam_recipe *recipe, loam_world_desc *desc) {
    loam_desc_write(desc, &recipe->desc, sizeof recipe->desc);
}

const char *loam_recipe_layer_name(const loam_recipe *recipe, int layer) {
    return layer >= 0 && layer < recipe->plan.layer_count ? recipe->plan.layers[layer].name : NULL;
}

const char *loam_recipe_mask_name(const loam_recipe *recipe, int mask) {
    const recipe_plan *plan = &recipe->plan;
    return mask >= 0 && mask < plan->output_count ? plan->outputs[mask].rule.name : NULL;
}

loam_status loam_recipe_bake_mask(const loam_recipe *recipe, int mask, const loam_bake_desc *where,
                                  const loam_image *image, loam_error *error) {
    loam_bake_desc desc = {0};
    LOAM_TRY(loam_desc_read(&desc, sizeof desc, where, "loam_bake_desc", error));
    if (!loam_recipe_mask_name(recipe, mask) || !image || !image->pixels)
        return loam_invalid(error, "give one of the recipe's %d masks, and an image for it",
                            recipe->plan.output_count);
    return loam_plan_bake_output(&recipe->plan, &recipe->plan.outputs[mask], recipe->world, desc,
                                 image, error);
}

void loam_recipe_layer_source(const loam_recipe *recipe, int layer,
                              loam_material_files_desc *desc) {
    if (layer >= 0 && layer < recipe->plan.layer_count)
        loam_desc_write(desc, &recipe->plan.sources[layer].material,
                        sizeof(loam_material_files_desc));
}

loam_elevation *loam_recipe_elevation(const loam_recipe *recipe) {
    return recipe->assets.surface->ground.elevation;
}

void loam_recipe_get_survey(const loam_recipe *recipe, loam_recipe_survey *survey) {
    loam_desc_write(survey, &recipe->survey, sizeof recipe->survey);
}

const char *loam_recipe_file(const loam_recipe *recipe, int index) {
    return index >= 0 && index < recipe->file_count ? recipe->files[index] : NULL;
}

const char *loam_recipe_strokes_file(const loam_recipe *recipe) {
    return recipe->plan.strokes_path;
}

const double *loam_recipe_strokes_corner(const loam_recipe *recipe) {
    return recipe->assets.surface->ground.corner;
}

const char *loam_io_recipe_path(const loam_recipe *recipe) {
    const char *first = loam_recipe_file(recipe, 0);
    return first == recipe->plan.parser.path ? first : NULL;
}

uint64_t loam_recipe_stamp(const loam_recipe *recipe) {
    uint64_t stamp = loam_file_stamp(0, recipe->plan.parser.path);
    if (recipe->plan.strokes_path)
        stamp = loam_file_stamp(stamp, recipe->plan.strokes_path);
    for (int i = 0; i < recipe->assets.count; i++) {
        uint64_t part = loam_asset_stamp(recipe->assets.all[i]);
        stamp = loam_hash_bytes(stamp, &part, sizeof part);
    }
    return stamp;
}

loam_status loam_recipe_check_files(const loam_recipe *recipe, loam_error *error) {
    return loam_assets_check(&recipe->assets, error);
}

uint64_t loam_recipe_digest(const loam_recipe *recipe) {
    return recipe->plan.digest;
}
