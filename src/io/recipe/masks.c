/* A recipe's `masks`: rules with no material. Each is the top layer of a world of its own on the
 * recipe's surface, so it is surveyed, filtered and edited as any layer is. */
#include "image/pixels.h"
#include "recipe/plan.h"

#include <string.h>

static loam_status parse_mask(recipe_plan *plan, const recipe_node *node, plan_output *mask) {
    static const char *const own[] = {"name", "on", "where", "mask", "paint", NULL};
    static const char *const numbers[] = {"amount", "cover", NULL};
    const recipe_parser *parser = &plan->parser;
    const recipe_node *name;
    loam_condition *conditions;
    mask->rule = loam_layer_default();
    mask->on_node = loam_node_find(node, "on");
    LOAM_TRY(loam_node_keys(parser, node, own, numbers));
    LOAM_TRY(loam_node_require(parser, node, "name", &name));
    LOAM_TRY(loam_plan_name(plan, name, &mask->rule.name));
    for (const plan_output *other = plan->outputs; other < mask; other++)
        if (loam_plan_same_name(other->rule.name, mask->rule.name))
            return node_fail(parser, name, "another mask has the name '%s'", other->rule.name);
    LOAM_TRY(loam_node_parameters(parser, node, own, NULL, LOAM_DESC_LAYER, &mask->rule));
    return loam_plan_rule(plan, node, &mask->rule, &conditions);
}

loam_status loam_plan_outputs(recipe_plan *plan, const recipe_node *list) {
    if (!list)
        return LOAM_OK;
    if (list->kind != RECIPE_LIST || list->count > LOAM_MAX_LAYERS)
        return node_fail(&plan->parser, list, "expected up to %d masks, each starting with '- '",
                         LOAM_MAX_LAYERS);
    plan->outputs =
        loam_store_take(plan->parser.store, (size_t)list->count + 1, sizeof *plan->outputs);
    if (!plan->outputs)
        return loam_no_memory(plan->parser.error);
    plan->earlier = LOAM_MAX_LAYERS;
    for (int i = 0; i < list->count; i++)
        LOAM_TRY(parse_mask(plan, &list->items[i], &plan->outputs[plan->output_count++]));
    return LOAM_OK;
}

static loam_status find_soil(const recipe_plan *plan, plan_output *mask) {
    const recipe_node *names = NULL;
    int count = mask->on_node ? loam_node_items(mask->on_node, &names) : 0;
    for (int i = 0; i < count; i++) {
        const char *name = NULL;
        LOAM_TRY(loam_node_text(&plan->parser, &names[i], &name));
        int layer = loam_plan_find_layer(plan, name);
        if (layer < 0)
            return node_fail(&plan->parser, &names[i], "no layer that is enabled has the name '%s'",
                             name);
        mask->on[layer] = true;
    }
    return LOAM_OK;
}

loam_status loam_plan_make_output(const recipe_plan *plan, plan_output *mask, loam_world_desc desc,
                                  const loam_world *previous) {
    LOAM_TRY(find_soil(plan, mask));
    loam_layer_desc layers[LOAM_MAX_LAYERS + 1] = {loam_layer_default()};
    layers[0].material = desc.layers[0].material;
    bool near = false, named[LOAM_MAX_LAYERS] = {false};
    for (int k = 0; k < mask->rule.condition_count; k++)
        if (mask->rule.conditions[k].field == LOAM_FIELD_NEAR)
            near = named[mask->rule.conditions[k].layer] = true;
    int under = near ? desc.layer_count : 1;
    for (int i = 0; near && i < under; i++) {
        layers[i] = desc.layers[i];
        if (!named[i]) /* since paint takes from the mask */
            layers[i].paint = (loam_channel){0};
    }
    layers[under] = mask->rule;
    layers[under].material = layers[0].material;
    layers[under].over = true;
    for (int i = 0; i <= under; i++) {
        layers[i].tiling = LOAM_TILING_REPEAT;
        layers[i].repeat = desc.layers[0].repeat;
    }
    loam_blend_desc blend = loam_blend_default();
    blend.method = LOAM_METHOD_LINEAR;
    blend.feather = desc.blend->feather;
    loam_world_desc inner = {.struct_size = sizeof inner,
                             .surface = desc.surface,
                             .layers = layers,
                             .layer_count = under + 1,
                             .blend = &blend,
                             .stacking = near ? desc.stacking : LOAM_STACKING_OVER,
                             .groups = near ? desc.groups : NULL,
                             .group_count = near ? desc.group_count : 0,
                             .previous = previous};
    mask->layer = under;
    loam_error *error = plan->parser.error;
    loam_status status =
        loam_world_create(plan->parser.store->context, &inner, &mask->world, error);
    if (status != LOAM_OK)
        loam_error_prefix(error, "%s", plan->parser.path);
    return status;
}

static void multiply(const loam_image *image, const loam_image *shares, int count) {
    for (int y = 0; y < image->height; y++) {
        uint16_t *row = io_row(image, y);
        for (int x = 0; x < image->width; x++) {
            uint32_t sum = 0;
            for (int i = 0; i < count; i++)
                sum += shares[i].pixels ? ((const uint16_t *)io_row(&shares[i], y))[x] : 0;
            row[x] = (uint16_t)((row[x] * LOAM_MIN(sum, UINT16_MAX) + UINT16_MAX / 2) / UINT16_MAX);
        }
    }
}

loam_status loam_plan_bake_output(const recipe_plan *plan, const plan_output *mask,
                                  const loam_world *world, loam_bake_desc where,
                                  const loam_image *image, loam_error *error) {
    const loam_context *context = plan->parser.store->context;
    loam_image weights[LOAM_MAX_LAYERS] = {{0}}, shares[LOAM_MAX_LAYERS] = {{0}};
    loam_bake_desc desc = {sizeof desc, where.view, where.level, where.rect,
                           .season = where.season};
    weights[mask->layer] = *image;
    desc.weights = weights;
    LOAM_TRY(loam_world_bake(mask->world, &desc, error));
    if (!mask->on_node)
        return LOAM_OK;
    loam_status status = LOAM_OK;
    for (int i = 0; i < plan->layer_count && status == LOAM_OK; i++)
        if (mask->on[i])
            status = loam_image_allocate(context, image->width, image->height, 1, LOAM_U16,
                                         &shares[i], error);
    desc.weights = NULL;
    desc.shares = shares;
    if (status == LOAM_OK && (status = loam_world_bake(world, &desc, error)) == LOAM_OK)
        multiply(image, shares, plan->layer_count);
    for (int i = 0; i < plan->layer_count; i++)
        loam_image_release(context, &shares[i]);
    return status;
}
