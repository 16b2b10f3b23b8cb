/* A world's life, and what it tells of itself. */
#include "world/world.h"

#include "base/parameters.h"
#include "rules/strokes.h"
#include "rules/voxels.h"
#include "survey/survey.h"
#include "world/methods.h"
#include "world/overlays.h"

#include <loam/internal/coverage.h>

#include <math.h>

enum {
    COVERAGE_SIDE = 512
};

static loam_status decide_blend(loam_world *world, loam_error *error) {
    loam_blend_desc *desc = &world->desc;
    bool laplacian = desc->method == LOAM_METHOD_LAPLACIAN;
    desc->levels = loam_blend_levels(desc);
    desc->mip_filter = loam_blend_mip_filter(desc);
    bool has_grid = !world->rules.surface->ops->locate;
    if (desc->mask_levels == LOAM_MASK_LEVELS_AUTO)
        desc->mask_levels = has_grid &&
                                    (world->rules.masks_only || isinf(world->rules.detail[0])) &&
                                    world->rules.measures == 0
                                ? LOAM_MASK_LEVELS_MIP
                                : LOAM_MASK_LEVELS_RAMP;
    if (laplacian && desc->mask_levels == LOAM_MASK_LEVELS_MIP && !has_grid)
        return loam_invalid(error, "mip mask levels would show the seams of a planet, of voxels or "
                                   "of a mesh: use ramp");
    return LOAM_OK;
}

static loam_status check_edit(const loam_context *context, const loam_world_desc *desc,
                              loam_error *error) {
    if (desc->previous && desc->previous->context != context)
        return loam_invalid(error, "the previous world has another context");
    if (desc->change_count < 0 || (desc->change_count > 0 && !desc->changes))
        return loam_invalid(error, "change_count is %d: give that many changes",
                            desc->change_count);
    for (int i = 0; i < desc->change_count; i++)
        if (desc->changes[i].rect.width < 0 || desc->changes[i].rect.height < 0)
            return loam_invalid(error, "change %d has a negative width or height", i);
    return LOAM_OK;
}

/* Another surface is an edit of the previous one if it has the same grid and gullies, and a change
 * says where the two differ. */
static bool same_ground(const loam_world_desc *desc) {
    const loam_surface *old = desc->previous->info.surface;
    const loam_surface_info *a = &old->info, *b = &desc->surface->info;
    bool named = false;
    for (int i = 0; i < desc->change_count; i++)
        named |= !desc->changes[i].pixels;
    return old == desc->surface ||
           (named && a->kind != LOAM_SURFACE_MESH && a->kind == b->kind && a->width == b->width &&
            a->depth == b->depth && a->origin[0] == b->origin[0] && a->origin[1] == b->origin[1] &&
            a->columns == b->columns && a->rows == b->rows &&
            old->gullies == desc->surface->gullies);
}

static uint64_t look_key(const loam_world *world) {
    uint64_t key = loam_key_parameters(world->rules_key, LOAM_DESC_BLEND, &world->desc);
    for (int i = 0; i < world->rules.layer_count; i++) {
        const loam_layer_desc *layer = &world->rules.layers[i];
        key = loam_hash_bytes(key, &layer->material, sizeof(void *));
        key = loam_key_parameters(LOAM_KEY(key, layer->own_color), LOAM_DESC_LAYER, layer);
    }
    return key;
}

void loam_area_unite(double area[4], const double other[4]) {
    bool empty = area[2] == 0;
    for (int k = 0; k < 2 && other[2] > 0 && other[3] > 0; k++) {
        double end = other[k] + other[2 + k];
        end = empty ? end : fmax(area[k] + area[2 + k], end);
        area[k] = empty ? other[k] : fmin(area[k], other[k]);
        area[2 + k] = end - area[k];
    }
}

static void widen_area(const loam_world *world, const double least[2], const double most[2],
                       double margin, double area[4]) {
    const double size[] = {world->info.surface->info.width, world->info.surface->info.depth};
    double box[4];
    for (int k = 0; k < 2; k++) {
        box[k] = fmax(least[k] - margin, 0);
        box[2 + k] = fmin(most[k] + margin, size[k]) - box[k];
    }
    loam_area_unite(area, box);
}

void loam_world_mark_changed(loam_world *world, const double least[2], const double most[2]) {
    loam_world_info *info = &world->info;
    bool mips = info->method == LOAM_METHOD_LAPLACIAN && info->mask_levels == LOAM_MASK_LEVELS_MIP;
    widen_area(world, least, most, 0, info->weights_changed);
    /* The coarsest mip of the weights is up to two of its band's texels wide, and reaches three. */
    widen_area(world, least, most, mips ? ldexp(6 * info->texel, info->levels) : 0, info->changed);
}

static loam_status survey(loam_world *world, const loam_world *previous, unsigned fields,
                          loam_error *error) {
    uint64_t keys[LOAM_MAX_LAYERS];
    loam_key_rules(&world->rules, &world->desc, keys);
    world->rules_key = keys[0];
    world->look_key = look_key(world);
    LOAM_TRY(loam_survey(&world->rules, keys, fields, error));
    const double corner[] = {0, 0}, end[] = {INFINITY, INFINITY};
    bool same_rules = previous && previous->rules_key == world->rules_key;
    loam_world_mark_changed(world, same_rules ? world->edit.least : corner,
                            same_rules ? world->edit.most : end);
    if (previous && previous->look_key != world->look_key)
        widen_area(world, corner, end, 0, world->info.changed);
    if (previous)
        loam_overlays_mark_changed(world, previous);
    loam_edit_stage(&world->edit, 1);
    return loam_arena_report(&world->memory, 1) ? LOAM_OK : loam_cancelled(error);
}

static loam_status build(loam_world *world, const loam_world_desc *desc, loam_error *error) {
    const loam_world *previous = desc->previous && same_ground(desc) ? desc->previous : NULL;
    loam_edit *edit = &world->edit;
    LOAM_TRY(loam_edit_begin(edit, previous ? &previous->edit : NULL, desc, &world->memory, error));
    world->memory.progress = &edit->progress;
    loam_edit_stage(edit, 0.1);
    world->desc = loam_blend_default();
    if (desc->blend)
        LOAM_TRY(loam_parameters_read(LOAM_DESC_BLEND, &world->desc, desc->blend, error));
    LOAM_TRY(loam_rules_init(&world->rules, desc, world->desc.feather, edit, error));
    LOAM_TRY(loam_voxel_rules_init(&world->rules, &world->desc, &world->memory, error));
    LOAM_TRY(loam_rules_compile(&world->rules, &world->memory, error));
    LOAM_TRY(decide_blend(world, error));
    world->info =
        (loam_world_info){.surface = desc->surface,
                          .layer_count = desc->layer_count,
                          .method = world->desc.method,
                          .levels = world->desc.levels,
                          .mask_levels = world->desc.mask_levels,
                          .reads_heights = loam_method_needs_of(world->desc.method).heights};
    LOAM_TRY(loam_overlays_create(world, desc, previous, error));
    LOAM_TRY(loam_world_derive(world, error));
    return survey(world, previous, desc->fields, error);
}

loam_status loam_world_create(const loam_context *context, const loam_world_desc *desc,
                              loam_world **world, loam_error *error) {
    if (!context || !world)
        return loam_invalid(error, "loam_world_create needs a context and a place for the result");
    *world = NULL;
    loam_world_desc ours = {0};
    LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_world_desc", error));
    if (!ours.surface)
        return loam_invalid(error, "the world has no surface");
    LOAM_TRY(check_edit(context, &ours, error));
    loam_world *made = loam_allocate_zeroed(context, 1, sizeof *made + sizeof *made->copies);
    if (!made)
        return loam_no_memory(error);
    made->copies = (atomic_int *)(made + 1);
    made->context = made->memory.context = context;
    loam_status status = build(made, &ours, error);
    loam_edit_release(&made->edit, false);
    /* Filters say only that they stopped. */
    if (made->edit.cancelled)
        status = loam_cancelled(error);
    if (status == LOAM_OK && ours.stroke_count != 0)
        status = loam_world_paint(made, ours.strokes, ours.stroke_count, world, error);
    else if (status == LOAM_OK)
        *world = made;
    if (*world != made)
        loam_world_destroy(made);
    if (*world && ours.previous)
        loam_world_compare_strokes(*world, ours.previous);
    return status;
}

void loam_world_destroy(loam_world *world) {
    if (world && world->surveyed) {
        loam_world *copy = world;
        world = copy->surveyed;
        loam_strokes_release(copy->context, copy->rules.strokes);
        loam_arena_release(&copy->memory);
        loam_context_release(copy->context, copy);
    }
    if (!world || atomic_fetch_sub(world->copies, 1) > 0)
        return;
    loam_world_destroy(world->puddles);
    loam_world_destroy(world->color_map);
    loam_edit_release(&world->edit, true);
    loam_arena_release(&world->memory);
    loam_context_release(world->context, world);
}

void loam_world_describe(const loam_world *world, loam_world_info *info) {
    loam_desc_write(info, &world->info, sizeof world->info);
}

loam_status loam_world_layer(const loam_world *world, int index, loam_layer_desc *layer,
                             loam_error *error) {
    if (!world || !layer || layer->struct_size == 0)
        return loam_invalid(error,
                            "loam_world_layer needs a world and a layer with struct_size set");
    if (index < 0 || index >= world->info.layer_count)
        return loam_invalid(error, "there is no layer %d: the world has layers 0 to %d", index,
                            world->info.layer_count - 1);
    loam_layer_desc solved = world->rules.layers[index];
    solved.cover = -1;
    loam_desc_write(layer, &solved, sizeof solved);
    return LOAM_OK;
}

loam_status loam_world_group(const loam_world *world, int index, loam_group_desc *group,
                             loam_error *error) {
    if (!world || !group || group->struct_size == 0)
        return loam_invalid(error,
                            "loam_world_group needs a world and a group with struct_size set");
    if (index < 0 || index >= world->rules.group_count)
        return loam_invalid(error, "there is no group %d: the world has %d", index,
                            world->rules.group_count);
    loam_desc_write(group, &world->rules.groups[index], sizeof *group);
    return LOAM_OK;
}

loam_status loam_world_field(const loam_world *world, loam_field field, loam_field_info *info,
                             loam_error *error) {
    if (!world || !info || info->struct_size == 0)
        return loam_invalid(error,
                            "loam_world_field needs a world and an info with struct_size set");
    if (!loam_field_name(field))
        return loam_invalid(error, "field is %d, which is no loam_field", (int)field);
    const loam_rules *rules = &world->rules;
    loam_field_info ours = {sizeof ours, .lowest = rules->ranges[field][0],
                            .highest = rules->ranges[field][1], .map = rules->maps[field]};
    loam_desc_write(info, &ours, sizeof ours);
    return LOAM_OK;
}

loam_status loam_world_coverage(const loam_world *world, float season, double *coverage,
                                loam_error *error) {
    return loam_world_coverage_watched(world, season, (loam_progress){0}, coverage, error);
}

loam_status loam_world_coverage_watched(const loam_world *world, float season,
                                        loam_progress progress, double *coverage,
                                        loam_error *error) {
    if (!world || !coverage)
        return loam_invalid(
            error, "loam_world_coverage needs a world and a place for each layer's result");
    LOAM_TRY(loam_season_check(season, error));
    loam_arena arena = {.context = world->context, .progress = &progress};
    loam_census census;
    loam_status status = loam_census_take(&census, &world->rules, COVERAGE_SIDE, &arena, error);
    if (status == LOAM_OK)
        status = loam_census_coverage(&census, season, coverage, &arena, error);
    loam_arena_release(&arena);
    return status;
}
