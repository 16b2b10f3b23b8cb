/* The colour map and the puddles' rule are each a small world of their own on the same surface,
 * whose weights are the planes that operators/overlay.glsl takes. So they are surveyed, filtered,
 * edited and split for a GPU as any rules are, each at the resolution of its own data. */
#include "world/overlays.h"

#include "base/parameters.h"
#include "kernels/kernels.h"

#include <loam/internal/srgb.h>
#include <loam/parameters.h>

enum {
    WET = 1, /* the puddles' layer in their world */
    COLORS = 3
};

/* `layers` need no material. */
static loam_status create_inner(const loam_world *world, const loam_world_desc *outer,
                                loam_layer_desc *layers, int count, float feather,
                                const loam_world *previous, loam_world **made, loam_error *error) {
    for (int i = 0; i < count; i++)
        layers[i].material = world->rules.layers[0].material;
    loam_blend_desc blend = loam_blend_default();
    blend.method = LOAM_METHOD_LINEAR;
    blend.feather = feather;
    loam_world_desc desc = {.struct_size = sizeof desc,
                            .surface = outer->surface,
                            .layers = layers,
                            .layer_count = count,
                            .blend = &blend,
                            .progress = world->edit.progress,
                            .previous = previous,
                            .changes = outer->changes,
                            .change_count = outer->change_count};
    return loam_world_create(world->context, &desc, made, error);
}

static loam_status create_puddles(loam_world *world, const loam_world_desc *desc,
                                  const loam_world *previous, loam_error *error) {
    loam_layer_desc layers[] = {loam_layer_default(), loam_layer_default()}, given;
    LOAM_TRY(loam_parameters_read(LOAM_DESC_LAYER, &given, desc->puddles, error));
    layers[0].name = "dry";
    layers[0].tiling = layers[WET].tiling = LOAM_TILING_REPEAT;
    layers[0].repeat = layers[WET].repeat = (float)fmin(desc->surface->info.width, 1e9);
    layers[WET].name = "puddles";
    layers[WET].conditions = given.conditions;
    layers[WET].condition_count = given.condition_count;
    layers[WET].amount = given.amount;
    layers[WET].cover = given.cover;
    layers[WET].paint = given.paint;
    memcpy(layers[WET].paint_region, given.paint_region, sizeof given.paint_region);
    for (int k = 0; given.conditions && k < given.condition_count; k++)
        if (((const loam_condition *)loam_desc_at(given.conditions, k))->field == LOAM_FIELD_NEAR)
            return loam_invalid(error, "puddles cannot be `near` a layer: repeat its conditions");
    layers[WET].patch_size = given.patch_size;
    return create_inner(world, desc, layers, LOAM_COUNT(layers), world->desc.feather,
                        previous ? previous->puddles : NULL, &world->puddles, error);
}

/* Each channel is a mask, and a step that takes nothing from the others. */
static loam_status create_color_map(loam_world *world, const loam_world_desc *desc,
                                    const loam_world *previous, loam_error *error) {
    loam_color_map_desc map = {.amount = 1};
    LOAM_TRY(loam_desc_read(&map, sizeof map, desc->color_map, "loam_color_map_desc", error));
    if (!(map.amount >= 0 && map.amount <= 1))
        return loam_invalid(error, "the colour map's amount is %g: give 0 to 1", map.amount);
    float to_srgb[LOAM_MAX_CURVE_POINTS][2];
    for (int i = 0; i < LOAM_MAX_CURVE_POINTS; i++) {
        to_srgb[i][1] = powf((float)i / (LOAM_MAX_CURVE_POINTS - 1), 1.4f);
        to_srgb[i][0] = fminf(loam_srgb_to_linear(to_srgb[i][1]), 1);
    }
    loam_layer_desc layers[COLORS];
    loam_condition masks[COLORS];
    for (int k = 0; k < COLORS; k++) {
        masks[k] = loam_condition_default();
        masks[k].field = LOAM_FIELD_MASK;
        masks[k].mask = map.channels[k];
        masks[k].curve = to_srgb[0];
        masks[k].curve_count = map.linear ? LOAM_MAX_CURVE_POINTS : 0;
        layers[k] = loam_layer_default();
        layers[k].name = "colour map";
        layers[k].conditions = &masks[k];
        layers[k].condition_count = 1;
    }
    LOAM_TRY(create_inner(world, desc, layers, COLORS, 0, previous ? previous->color_map : NULL,
                          &world->color_map, error));
    loam_rules *rules = &world->color_map->rules;
    loam_step *step = LOAM_TAKE(&world->color_map->memory, loam_step, 2 * COLORS);
    if (!step)
        return loam_no_memory(error);
    rules->program = (loam_program){step, 2 * COLORS, COLORS};
    for (int k = 0; k < COLORS; k++) {
        *step++ = (loam_step){.action = LOAM_STEP_BEGIN};
        *step++ = (loam_step){LOAM_STEP_LAY, k, .conditions = rules->layers[k].conditions,
                              .condition_count = 1};
    }
    world->map_amount = map.amount;
    return LOAM_OK;
}

loam_status loam_overlays_create(loam_world *world, const loam_world_desc *desc,
                                 const loam_world *previous, loam_error *error) {
    if (world->rules.voxels && (desc->puddles || desc->color_map))
        return loam_invalid(error, "voxels take no puddles and no colour map: leave them out");
    if (desc->puddles)
        LOAM_TRY(create_puddles(world, desc, previous, error));
    return desc->color_map ? create_color_map(world, desc, previous, error) : LOAM_OK;
}

void loam_overlays_mark_changed(loam_world *world, const loam_world *previous) {
    const loam_surface_info *surface = &world->info.surface->info;
    const double whole[4] = {0, 0, surface->width, surface->depth};
    const loam_world *const now[] = {world->puddles, world->color_map};
    const loam_world *const before[] = {previous->puddles, previous->color_map};
    for (int k = 0; k < LOAM_COUNT(now); k++) {
        if (!now[k] && !before[k])
            continue;
        loam_area_unite(world->info.changed, now[k] ? now[k]->info.changed : whole);
        loam_area_unite(world->info.weights_changed, now[k] ? now[k]->info.weights_changed : whole);
    }
    if (world->map_amount != previous->map_amount)
        loam_area_unite(world->info.changed, whole);
}

static loam_status weigh_inner(const loam_world *inner, const loam_sites *sites, float season,
                               int first, uint16_t *planes, loam_arena *arena, loam_error *error) {
    loam_arena_mark mark = arena->top;
    loam_weights weights;
    LOAM_TRY(loam_rules_weigh(&inner->rules, sites, season, &weights, arena, error));
    int count = loam_sites_count(sites);
    for (int k = first; k < inner->rules.program.planes; k++, planes += count)
        if (weights.planes[k])
            loam_kernels_of(inner->context)->quantise(weights.planes[k], count, planes);
    arena->top = mark;
    return LOAM_OK;
}

loam_status loam_overlays_weigh(const loam_world *world, const loam_sites *sites, float season,
                                const uint16_t **planes, loam_arena *arena, loam_error *error) {
    *planes = NULL;
    if (!loam_world_overlays(world).any)
        return LOAM_OK;
    size_t count = (size_t)loam_sites_count(sites);
    uint16_t *made = LOAM_TAKE(arena, uint16_t, LOAM_OVERLAY_PLANES * count);
    if (!made)
        return loam_no_memory(error);
    *planes = memset(made, 0, LOAM_OVERLAY_PLANES * count * sizeof *made);
    if (world->color_map)
        LOAM_TRY(weigh_inner(world->color_map, sites, season, 0, made, arena, error));
    if (world->puddles)
        LOAM_TRY(weigh_inner(world->puddles, sites, season, WET, made + LOAM_OVERLAY_WATER * count,
                             arena, error));
    return LOAM_OK;
}

loam_overlay_info loam_world_overlays(const loam_world *world) {
    loam_overlay_info info = {world->puddles || world->color_map, world->puddles != NULL, false};
    const loam_layer_desc *wet = world->puddles ? &world->puddles->rules.layers[WET] : NULL;
    for (int k = 0; wet && k < wet->condition_count; k++)
        info.seasonal |= wet->conditions[k].season.value != 0;
    return info;
}

loam_status loam_world_bake_overlays(const loam_world *world, const loam_bake_desc *desc,
                                     loam_error *error) {
    loam_bake_desc inner = {sizeof inner, desc->view,   desc->level,
                            desc->rect,   desc->season, .weights = desc->weights};
    if (world->color_map)
        LOAM_TRY(loam_world_bake(world->color_map, &inner, error));
    inner.weights = (const loam_image[]){[WET] = desc->weights[LOAM_OVERLAY_WATER]};
    return world->puddles ? loam_world_bake(world->puddles, &inner, error) : LOAM_OK;
}
