/* A recipe's `color_map` and `puddles`. */
#include "image/pixels.h"
#include "recipe/plan.h"

#include <string.h>

#define MAX_METRES 1e9

/* Red is read as a mask is, so that sets of tiles, flips and crops work alike. Green and blue come
 * with it, in the same image. */
static loam_status plan_red(recipe_plan *plan, const recipe_node *node) {
    int count = node->kind == RECIPE_MAP ? node->count : 1;
    recipe_node *made = loam_store_take(plan->parser.store, (size_t)count + 2, sizeof *made);
    if (!made)
        return loam_no_memory(plan->parser.error);
    recipe_node *items = made + 1;
    memcpy(items, node->kind == RECIPE_MAP ? node->items : node, (size_t)count * sizeof *items);
    if (node->kind != RECIPE_MAP)
        items->key = "file";
    items[count] = (recipe_node){RECIPE_SCALAR, "channel", node->line, "r", .hash = 1};
    *made = (recipe_node){RECIPE_MAP, node->key, node->line, "", items, .count = count + 1};
    return loam_plan_mask(plan, made, &plan->color_map.channels[0], NULL);
}

static loam_status parse_color_map(recipe_plan *plan, const recipe_node *node) {
    static const char *const keys[] = {"file", "amount", RECIPE_GRID_KEYS, NULL};
    const recipe_parser *parser = &plan->parser;
    const recipe_node *file = node, *amount = loam_node_find(node, "amount");
    loam_layer_desc parsed = loam_layer_default();
    if (node->kind == RECIPE_MAP) {
        LOAM_TRY(loam_node_keys(parser, node, keys, NULL));
        LOAM_TRY(loam_node_require(parser, node, "file", &file));
    }
    if (amount) {
        recipe_node map = {RECIPE_MAP, node->key, node->line, "", amount, .count = 1};
        LOAM_TRY(loam_node_parameters(parser, &map, NULL, NULL, LOAM_DESC_LAYER, &parsed));
    }
    const char *path = NULL;
    LOAM_TRY(loam_node_path(parser, file, &path));
    plan->color_map = (loam_color_map_desc){sizeof plan->color_map, .amount = parsed.amount,
                                            .linear = loam_path_has_extension(path, "exr")};
    return plan_red(plan, node);
}

const loam_color_map_desc *loam_plan_color_map(recipe_plan *plan) {
    loam_color_map_desc *map = &plan->color_map;
    if (!map->struct_size)
        return NULL;
    for (int k = 1; k < LOAM_COUNT(map->channels); k++) {
        map->channels[k] = map->channels[0];
        map->channels[k].index = loam_io_channel_index(&map->channels[0].image, "rgb"[k]);
    }
    return map;
}

static loam_status parse_puddles(recipe_plan *plan, const recipe_node *node) {
    static const char *const own[] = {"where", "mask", "paint", "size", NULL};
    static const char *const numbers[] = {"amount", "cover", NULL};
    const recipe_parser *parser = &plan->parser;
    loam_layer_desc *puddles = &plan->puddles;
    *puddles = loam_layer_default();
    /* `puddles: 0.3` is short for `puddles: {amount: 0.3}`. */
    recipe_node amount = *node, map = {RECIPE_MAP, node->key, node->line, "", &amount, .count = 1};
    amount.key = "amount";
    if (node->kind == RECIPE_SCALAR)
        return loam_node_parameters(parser, &map, NULL, NULL, LOAM_DESC_LAYER, puddles);
    LOAM_TRY(loam_node_keys(parser, node, own, numbers));
    LOAM_TRY(loam_node_parameters(parser, node, own, NULL, LOAM_DESC_LAYER, puddles));
    double size = 0;
    LOAM_TRY(loam_node_metres(parser, loam_node_find(node, "size"), 1e-4, MAX_METRES, &size));
    puddles->patch_size = (float)size;
    loam_condition *conditions;
    return loam_plan_rule(plan, node, puddles, &conditions);
}

loam_status loam_plan_overlays(recipe_plan *plan, const recipe_node *root) {
    const recipe_node *color_map = loam_node_find(root, "color_map");
    const recipe_node *puddles = loam_node_find(root, "puddles");
    if (color_map)
        LOAM_TRY(parse_color_map(plan, color_map));
    return puddles ? parse_puddles(plan, puddles) : LOAM_OK;
}
