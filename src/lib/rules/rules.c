/* Checking and copying the caller's layers, groups and conditions. */
#include "rules/rules.h"

#include "base/image.h"
#include "base/parameters.h"
#include "raster/raster.h"
#include "rules/line.h"
#include "surface/mesh.h"

#include <math.h>
#include <string.h>

typedef struct copying {
    loam_rules *rules;
    double feather;
    loam_arena *memory;
    loam_error *error;
    bool has_masks, has_others;
    int layer; /* whose conditions are being taken; of a group, its first */
} copying;

static void *copy_bytes(const copying *job, const void *from, size_t size) {
    void *to = loam_arena_take(job->memory, size, 1);
    return to ? memcpy(to, from, size) : NULL;
}

static void note_detail(loam_rules *rules, double across, double down) {
    rules->detail[0] = LOAM_MIN(rules->detail[0], across);
    rules->detail[1] = LOAM_MIN(rules->detail[1], down);
}

typedef struct feathering {
    loam_channel mask;
    double deviations[2]; /* texels */
} feathering;

static loam_status feather_window(const void *data, loam_rect window, loam_raster part,
                                  loam_edges edges, loam_arena *scratch, loam_error *error) {
    const int band = 256; /* rows between chances to cancel */
    const feathering *job = data;
    loam_channel rows = job->mask;
    for (int y = 0; y < part.height; y += band) {
        rows.image.pixels = loam_image_at(&job->mask.image, window.x, window.y + y);
        loam_raster_read(scratch->context, &rows,
                         (loam_raster){part.values + (ptrdiff_t)y * part.width, part.width,
                                       LOAM_MIN(band, part.height - y)});
        if (!loam_arena_report(scratch, 0))
            return loam_cancelled(error);
    }
    bool done =
        loam_raster_blur(part, part, job->deviations[0], job->deviations[1], edges, scratch);
    return done ? LOAM_OK : loam_no_memory(error);
}

static loam_status feather_mask(const copying *job, const feathering *blur, loam_channel *mask) {
    loam_edit *edit = job->rules->edit;
    loam_rect whole = {0, 0, mask->image.width, mask->image.height};
    loam_plane_job kept = {
        .key = LOAM_KEY(loam_edit_mask_key(edit, mask), blur->deviations[0], blur->deviations[1]),
        .make = feather_window,
        .data = blur};
    kept.plane = (loam_raster){loam_edit_find(edit, kept.key), whole.width, whole.height};
    for (int k = 0; k < 2; k++)
        kept.reach[k] = 3 * (int)ceil(fmin(blur->deviations[k], LOAM_MAX_IMAGE_SIDE));
    if (kept.plane.values) {
        LOAM_TRY(loam_edit_patch(edit, &kept, loam_edit_changed(edit, &mask->image), job->error));
    } else {
        size_t size = loam_raster_count(kept.plane) * sizeof(float);
        if (!(kept.plane.values = loam_edit_add(edit, kept.key, size)))
            return loam_no_memory(job->error);
        LOAM_TRY(feather_window(blur, whole, kept.plane, loam_surface_edges(edit->surface),
                                job->memory, job->error));
    }
    *mask = loam_channel_of_floats(kept.plane.values, whole.width, whole.height, whole.width);
    return LOAM_OK;
}

static loam_status check_flat(const copying *job, const char *what) {
    loam_surface_kind kind = job->rules->surface->info.kind;
    if (kind == LOAM_SURFACE_CANVAS || kind == LOAM_SURFACE_TERRAIN || kind == LOAM_SURFACE_VOXELS)
        return LOAM_OK;
    return loam_invalid(job->error,
                        "%s is for canvases, terrains and voxels: use a mask of the "
                        "whole surface",
                        what);
}

/* With a texel of this size, as if it were stretched over the map. */
static loam_status take_texels(copying *job, loam_channel *mask, double across, double down) {
    loam_edit *edit = job->rules->edit;
    const loam_image *image = &mask->image;
    job->has_masks = true;
    loam_edit_touch(edit, loam_edit_changed(edit, image), image->width, image->height,
                    LOAM_MASK_REACH);
    /* The blur spans `feather` from 2% to 98%. */
    feathering blur = {*mask, {job->feather / 4 / across, job->feather / 4 / down}};
    return job->feather > 0 ? feather_mask(job, &blur, mask) : LOAM_OK;
}

static loam_status take_placed(copying *job, loam_channel *mask, const double region[4]) {
    LOAM_TRY(check_flat(job, "a region"));
    if (!(fabs(region[0]) + fabs(region[1]) <= LOAM_MAX_METRES))
        return loam_invalid(job->error, "the region's corner is not a finite place");
    LOAM_TRY(loam_metres_check(region[2], "the region's width", job->error));
    LOAM_TRY(loam_metres_check(region[3], "the region's height", job->error));
    loam_edit *edit = job->rules->edit, before = *edit;
    edit->least[0] = edit->least[1] = INFINITY;
    edit->most[0] = edit->most[1] = -INFINITY;
    /* What lies outside is inverted too, so that waits until it is read. */
    bool invert = mask->invert;
    mask->invert = false;
    LOAM_TRY(take_texels(job, mask, region[2] / mask->image.width, region[3] / mask->image.height));
    mask->invert = invert;
    const double size[] = {edit->surface->info.width, edit->surface->info.depth};
    for (int k = 0; k < 2; k++) {
        double scale = region[2 + k] / size[k];
        edit->least[k] = fmin(before.least[k], region[k] + edit->least[k] * scale);
        edit->most[k] = fmax(before.most[k], region[k] + edit->most[k] * scale);
    }
    return LOAM_OK;
}

static loam_status take_mask(copying *job, loam_channel *mask, const double region[4],
                             const char *what) {
    LOAM_TRY(loam_channel_check(mask, what, job->error));
    if (region[0] != 0 || region[1] != 0 || region[2] != 0 || region[3] != 0)
        return take_placed(job, mask, region);
    const loam_surface_info *info = &job->rules->surface->info;
    double across = info->width / mask->image.width, down = info->depth / mask->image.height;
    note_detail(job->rules, across, down);
    return take_texels(job, mask, across, down);
}

static loam_status take_distance(const copying *job, loam_condition *condition) {
    LOAM_TRY(check_flat(job, "it"));
    condition->mask = (loam_channel){0};
    if (condition->field == LOAM_FIELD_LINE)
        return loam_line_take(condition, job->memory, job->error);
    if (condition->layer >= 0 && condition->layer < job->layer)
        return LOAM_OK;
    return loam_invalid(job->error, "layer is %d: give one that comes earlier", condition->layer);
}

static loam_status check_quantities(loam_condition *condition, loam_error *error) {
    const struct {
        loam_quantity *quantity;
        const char *name;
        bool is_width;
    } all[] = {{&condition->above, "above", false},
               {&condition->below, "below", false},
               {&condition->fade, "fade", true},
               {&condition->season, "season", false},
               {&condition->breakup, "breakup", true}};
    for (int k = 0; k < LOAM_COUNT(all); k++) {
        loam_quantity *quantity = all[k].quantity;
        if ((unsigned)quantity->unit > LOAM_UNIT_PERCENTILE)
            return loam_invalid(error, "%s has unit %d, which is no loam_unit", all[k].name,
                                (int)quantity->unit);
        if (quantity->unit == LOAM_UNIT_UNSET && quantity->value != 0)
            return loam_invalid(error, "%s is %g but has no unit: set one, such as LOAM_UNIT_FIELD",
                                all[k].name, quantity->value);
        if (!(fabs(quantity->value) <= LOAM_MAX_METRES) || (all[k].is_width && quantity->value < 0))
            return loam_invalid(error, "%s is %g: give a finite number from %g to %g", all[k].name,
                                quantity->value, all[k].is_width ? 0 : -LOAM_MAX_METRES,
                                LOAM_MAX_METRES);
        bool is_threshold = k < 2;
        if (quantity->unit == LOAM_UNIT_PERCENTILE &&
            (fabs(quantity->value) > 100 || (is_threshold && quantity->value < 0)))
            return loam_invalid(error, "%s is percentile %g: give 0 to 100", all[k].name,
                                quantity->value);
    }
    return LOAM_OK;
}

loam_status loam_season_check(float season, loam_error *error) {
    if (fabsf(season) <= 1e6f)
        return LOAM_OK;
    return loam_invalid(error, "season is %g: give a number, usually 0 to 1", season);
}

static loam_status take_curve(const copying *job, loam_condition *condition) {
    int count = condition->curve_count;
    if (count == 0)
        return LOAM_OK;
    if (count < 2 || count > LOAM_MAX_CURVE_POINTS || !condition->curve)
        return loam_invalid(job->error, "the curve has %d points: give 2 to %d", count,
                            LOAM_MAX_CURVE_POINTS);
    for (int i = 0; i < 2 * count; i++) {
        float value = condition->curve[i];
        if (!(value >= 0 && value <= 1))
            return loam_invalid(job->error, "the curve holds %g: keep it from 0 to 1", value);
        if (i >= 2 && i % 2 == 0 && value < condition->curve[i - 2])
            return loam_invalid(job->error,
                                "the curve goes back from %g to %g: list its points "
                                "with their inputs rising",
                                condition->curve[i - 2], value);
    }
    condition->curve = copy_bytes(job, condition->curve, 2 * (size_t)count * sizeof(float));
    return condition->curve ? LOAM_OK : loam_no_memory(job->error);
}

static loam_status take_condition(copying *job, loam_condition *condition) {
    const loam_field_kind *kind = loam_field_kind_of(condition->field);
    loam_rules *rules = job->rules;
    const loam_surface_info *info = &rules->surface->info;
    LOAM_TRY(loam_mesh_check_condition(rules->surface, condition, job->error));
    LOAM_TRY(check_quantities(condition, job->error));
    LOAM_TRY(take_curve(job, condition));
    if (condition->size == 0)
        condition->size = (float)LOAM_CLAMP(info->width / 32, 1e-4, 1e9);
    rules->measures |= loam_condition_measures(condition);
    if ((unsigned)condition->join > LOAM_JOIN_AND)
        return loam_invalid(job->error, "join is %d, which is no loam_join", (int)condition->join);
    if (kind->range == LOAM_RANGE_WIDTH)
        LOAM_TRY(take_distance(job, condition));
    if (kind->detail == LOAM_DETAIL_MASK) {
        if (!condition->mask.image.pixels)
            return loam_invalid(job->error, "there is no image: set `mask`");
        return take_mask(job, &condition->mask, condition->region, "the image");
    }
    job->has_others = true;
    double detail = rules->surface->gullies > 0 ? info->spacing / 2 : info->spacing;
    if (kind->detail == LOAM_DETAIL_GROUND && detail > 0)
        note_detail(rules, detail, detail);
    return LOAM_OK;
}

/* Replaces `*conditions` by checked copies. */
static loam_status take_conditions(copying *job, const loam_condition **conditions, int count) {
    if (count > LOAM_MAX_CONDITIONS)
        return loam_fail(job->error, LOAM_ERROR_LIMIT,
                         "there are %d conditions, and the limit is %d", count,
                         LOAM_MAX_CONDITIONS);
    if (count < 0 || (count > 0 && !*conditions))
        return loam_invalid(job->error, "condition_count is %d: give that many conditions", count);
    loam_condition *copies = LOAM_TAKE(job->memory, loam_condition, count);
    if (!copies)
        return loam_no_memory(job->error);
    for (int k = 0; k < count; k++) {
        LOAM_TRY(loam_parameters_read(LOAM_DESC_CONDITION, &copies[k], loam_desc_at(*conditions, k),
                                      job->error));
        const char *name = loam_field_name(copies[k].field);
        if (!name)
            return loam_invalid(job->error, "field is %d, which is no loam_field",
                                (int)copies[k].field);
        loam_status status = take_condition(job, &copies[k]);
        if (status != LOAM_OK) {
            loam_error_prefix(job->error, "%s", name);
            return status;
        }
    }
    *conditions = copies;
    return LOAM_OK;
}

static loam_status take_layer(copying *job, loam_layer_desc *layer, const void *theirs) {
    LOAM_TRY(loam_parameters_read(LOAM_DESC_LAYER, layer, theirs, job->error));
    if (!layer->material)
        return loam_invalid(job->error, "it has no material");
    if (layer->name && !(layer->name = copy_bytes(job, layer->name, strlen(layer->name) + 1)))
        return loam_no_memory(job->error);
    if (layer->paint.image.pixels)
        LOAM_TRY(take_mask(job, &layer->paint, layer->paint_region, "the paint"));
    return take_conditions(job, &layer->conditions, layer->condition_count);
}

loam_status loam_rules_blame(const loam_rules *rules, int layer, loam_status status,
                             loam_error *error) {
    if (status == LOAM_OK)
        return status;
    if (rules->layers[layer].name)
        loam_error_prefix(error, "layer '%s'", rules->layers[layer].name);
    else
        loam_error_prefix(error, "layer %d", layer);
    return status;
}

static loam_status take_groups(copying *job, const loam_group_desc *theirs) {
    loam_rules *rules = job->rules;
    for (int g = 0, end = 0; g < rules->group_count; g++) {
        loam_group_desc *group = &rules->groups[g];
        *group = (loam_group_desc){0};
        LOAM_TRY(loam_desc_read(group, sizeof *group, loam_desc_at(theirs, g), "loam_group_desc",
                                job->error));
        if (group->first_layer < end || group->layer_count < 1 ||
            group->layer_count > rules->layer_count - group->first_layer)
            return loam_invalid(job->error,
                                "group %d has %d layers from layer %d: groups must lie within the "
                                "layers, in order, without overlapping",
                                g, group->layer_count, group->first_layer);
        end = group->first_layer + group->layer_count;
        job->layer = group->first_layer;
        LOAM_TRY(take_conditions(job, &group->conditions, group->condition_count));
    }
    return LOAM_OK;
}

static loam_status check_counts(const loam_world_desc *desc, loam_error *error) {
    if (desc->layer_count > LOAM_MAX_LAYERS)
        return loam_fail(error, LOAM_ERROR_LIMIT, "there are %d layers, and the limit is %d",
                         desc->layer_count, LOAM_MAX_LAYERS);
    if (desc->layer_count < 1 || !desc->layers)
        return loam_invalid(error, "a world needs at least one layer");
    if ((unsigned)desc->stacking > LOAM_STACKING_SPLAT)
        return loam_invalid(error, "stacking is %d, which is no loam_stacking",
                            (int)desc->stacking);
    if (desc->group_count < 0 || desc->group_count > desc->layer_count ||
        (desc->group_count > 0 && !desc->groups))
        return loam_invalid(error,
                            "group_count is %d: give that many groups, at most one per layer",
                            desc->group_count);
    if (desc->group_count > 0 && desc->stacking == LOAM_STACKING_SPLAT)
        return loam_invalid(error, "groups are laid over one another, which splat weights are not: "
                                   "use one or the other");
    return LOAM_OK;
}

loam_status loam_rules_init(loam_rules *rules, const loam_world_desc *desc, double feather,
                            loam_edit *edit, loam_error *error) {
    loam_arena *memory = edit->memory;
    LOAM_TRY(check_counts(desc, error));
    *rules = (loam_rules){.surface = desc->surface,
                          .stacking = desc->stacking,
                          .layer_count = desc->layer_count,
                          .group_count = desc->group_count,
                          .edit = edit,
                          .detail = {INFINITY, INFINITY}};
    rules->layers = LOAM_TAKE(memory, loam_layer_desc, desc->layer_count);
    rules->groups = LOAM_TAKE(memory, loam_group_desc, desc->group_count);
    if (!rules->layers || !rules->groups)
        return loam_no_memory(error);
    copying job = {.rules = rules, .feather = feather, .memory = memory, .error = error};
    for (int i = 0; i < rules->layer_count; i++) {
        job.layer = i;
        loam_status status = take_layer(&job, &rules->layers[i], loam_desc_at(desc->layers, i));
        LOAM_TRY(loam_rules_blame(rules, i, status, error));
    }
    LOAM_TRY(take_groups(&job, desc->groups));
    rules->masks_only = job.has_masks && !job.has_others;
    return LOAM_OK;
}
