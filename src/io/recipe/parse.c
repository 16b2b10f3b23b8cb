/* The top level of a recipe. */
#include "recipe/plan.h"

#include <stdio.h>
#include <string.h>

#define MAX_SURFACE_TYPES 16
#define MAX_SPLAT_FILES LOAM_MAX_LAYERS

static loam_status parse_version(const recipe_parser *parser, const recipe_node *root) {
    int version = 0;
    LOAM_TRY(loam_node_int(parser, loam_node_find(root, "loam"), 1, INT32_MAX, &version));
    if (version <= LOAM_RECIPE_VERSION)
        return LOAM_OK;
    return node_fail(parser, loam_node_find(root, "loam"),
                     "this recipe is of version %d, and this Loam reads up to %d: update Loam",
                     version, LOAM_RECIPE_VERSION);
}

static loam_status parse_surface(recipe_plan *plan, const recipe_node *root) {
    const recipe_parser *parser = &plan->parser;
    char kinds[256] = "";
    for (const recipe_surface_type *const *type = loam_recipe_surfaces; *type; type++) {
        size_t used = strlen(kinds);
        snprintf(kinds + used, sizeof kinds - used, "%s%s", used ? ", " : "", (*type)->key);
        const recipe_node *node = loam_node_find(root, (*type)->key);
        if (node && plan->surface)
            return node_fail(parser, node, "a recipe has one surface, and this one has %s too",
                             plan->surface->key);
        if (node) {
            plan->surface = *type;
            plan->surface_node = node;
        }
    }
    if (!plan->surface)
        return node_fail(parser, root, "the surface is missing: add one of %s", kinds);
    plan->surface_plan = loam_store_take(parser->store, 1, plan->surface->plan_size);
    if (!plan->surface_plan)
        return loam_no_memory(parser->error);
    return plan->surface->parse(parser, plan->surface_node, plan->surface_plan);
}

static loam_status parse_blend(recipe_plan *plan, const recipe_node *node) {
    plan->blend = loam_blend_default();
    if (!node)
        return LOAM_OK;
    /* `blend: height` is short for `blend: {method: height}`. */
    recipe_node method = *node, map = {RECIPE_MAP, node->key, node->line, "", &method, .count = 1};
    method.key = "method";
    return loam_node_parameters(&plan->parser, node->kind == RECIPE_SCALAR ? &map : node, NULL,
                                NULL, LOAM_DESC_BLEND, &plan->blend);
}

static loam_status parse_splat(recipe_plan *plan, const recipe_node *node) {
    static const char *const keys[] = {"files", "alpha", "stretch", RECIPE_GRID_KEYS, NULL};
    static const char *const alphas[] = {"auto", "weight", "ignore", NULL};
    const recipe_parser *parser = &plan->parser;
    const recipe_node *files = node, *items;
    int alpha = LOAM_SPLAT_ALPHA_AUTO;
    if (node->kind == RECIPE_MAP) {
        LOAM_TRY(loam_node_keys(parser, node, keys, NULL));
        LOAM_TRY(loam_node_require(parser, node, "files", &files));
        LOAM_TRY(loam_node_choice(parser, loam_node_find(node, "alpha"), alphas, &alpha));
    }
    int count = loam_node_items(files, &items);
    if (count < 1 || count > MAX_SPLAT_FILES)
        return node_fail(parser, node, "give from 1 to %d files", MAX_SPLAT_FILES);
    const char **paths = loam_store_take(parser->store, (size_t)count, sizeof *paths);
    loam_elevation_desc *layout = loam_store_take(parser->store, 1, sizeof *layout);
    if (!paths || !layout)
        return loam_no_memory(parser->error);
    LOAM_TRY(loam_recipe_parse_grid(parser, node, layout));
    for (int i = 0; i < count; i++)
        LOAM_TRY(loam_node_path(parser, &items[i], &paths[i]));
    plan->splat_node = node;
    plan->splat =
        (loam_splat_desc){sizeof plan->splat, paths, count, .alpha = alpha, .layout = layout};
    return LOAM_OK;
}

static loam_status parse_stacking(recipe_plan *plan, const recipe_node *root) {
    static const char *const names[] = {"over", "splat", NULL};
    const recipe_node *splat = loam_node_find(root, "splat");
    if (splat)
        LOAM_TRY(parse_splat(plan, splat));
    int stacking = splat ? LOAM_STACKING_SPLAT : LOAM_STACKING_OVER;
    LOAM_TRY(loam_node_choice(&plan->parser, loam_node_find(root, "stacking"), names, &stacking));
    plan->stacking = (loam_stacking)stacking;
    return LOAM_OK;
}

loam_status loam_plan_parse(recipe_plan *plan) {
    static const char *const keys[] = {"loam",     "layers",  "blend",  "splat",
                                       "stacking", "masks",   "define", "color_map",
                                       "puddles",  "strokes", NULL};
    recipe_parser *parser = &plan->parser;
    const char *surfaces[MAX_SURFACE_TYPES + 1] = {0};
    for (int i = 0; i < MAX_SURFACE_TYPES && loam_recipe_surfaces[i]; i++)
        surfaces[i] = loam_recipe_surfaces[i]->key;

    recipe_node root;
    LOAM_TRY(loam_tree_parse(parser, &root));
    plan->digest = root.hash;
    /* Before the keys, since a later version may well have new ones. */
    LOAM_TRY(parse_version(parser, &root));
    LOAM_TRY(loam_node_keys(parser, &root, keys, surfaces));
    if (!loam_node_find(&root, "loam"))
        return node_fail(parser, &root, "the format's version is missing: start with 'loam: %d'",
                         LOAM_RECIPE_VERSION);
    LOAM_TRY(parse_surface(plan, &root));
    LOAM_TRY(parse_blend(plan, loam_node_find(&root, "blend")));
    LOAM_TRY(parse_stacking(plan, &root));
    LOAM_TRY(loam_plan_outputs(plan, loam_node_find(&root, "masks")));
    LOAM_TRY(loam_plan_overlays(plan, &root));
    plan->strokes_node = loam_node_find(&root, "strokes");
    LOAM_TRY(loam_node_path(parser, plan->strokes_node, &plan->strokes_path));
    if (plan->surface->add_layers && !loam_node_find(&root, "layers"))
        return LOAM_OK;
    const recipe_node *layers;
    LOAM_TRY(loam_node_require(parser, &root, "layers", &layers));
    return loam_plan_layers(plan, layers);
}
