/* A recipe's layers, their names and their groups. */
#include "recipe/plan.h"

#include <stdio.h>
#include <string.h>

static loam_status check_name(const char *name, loam_error *error) {
    size_t length = strlen(name);
    if (length == 0 || length > LOAM_MAX_LAYER_NAME)
        return loam_invalid(error, "a name has from 1 to %d bytes", LOAM_MAX_LAYER_NAME);
    bool fit = !strchr(". ", name[0]) && !strchr(". ", name[length - 1]);
    for (const char *at = name; *at; at++)
        fit = fit && (unsigned char)*at >= ' ' && !strchr("/\\:*?\"<>|\x7f", *at);
    if (fit)
        return LOAM_OK;
    return loam_invalid(error,
                        "'%s' cannot be part of a file's name: leave out / \\ : * ? \" < > | and "
                        "control characters, and dots and spaces at either end",
                        name);
}

/* Windows and macOS take names that differ in case for one file. The capitals of Latin-1, Greek and
 * Cyrillic lie 32 below their small letters, as ASCII's do. */
static unsigned next_folded(const char **text) {
    const unsigned char *at = (const unsigned char *)(*text)++;
    unsigned code = at[0];
    if ((code & 0xe0) == 0xc0 && at[1]) {
        code = (code & 0x1f) << 6 | (at[1] & 0x3f);
        ++*text;
    } else if (code >= 0x80) {
        return code << 16;
    }
    bool capital = (code >= 'A' && code <= 'Z') || (code >= 0xc0 && code <= 0xde) ||
                   (code >= 0x391 && code <= 0x3a9) || (code >= 0x410 && code <= 0x42f);
    return capital ? code + 32 : code;
}

bool loam_plan_same_name(const char *a, const char *b) {
    bool same = true;
    while (same && *a && *b)
        same = next_folded(&a) == next_folded(&b);
    return same && !*a && !*b;
}

int loam_plan_find_layer(const recipe_plan *plan, const char *name) {
    for (int i = 0; i < plan->layer_count; i++)
        if (plan->layers[i].name && loam_plan_same_name(name, plan->layers[i].name))
            return i;
    return -1;
}

loam_status loam_plan_name(recipe_plan *plan, const recipe_node *node, const char **name) {
    const recipe_parser *parser = &plan->parser;
    LOAM_TRY(loam_node_text(parser, node, name));
    return loam_node_blame(parser, node, check_name(*name, parser->error));
}

static loam_status parse_name(recipe_plan *plan, const recipe_node *node, const char **name) {
    const recipe_parser *parser = &plan->parser;
    const char *text = NULL;
    if (!node)
        return LOAM_OK;
    LOAM_TRY(loam_plan_name(plan, node, &text));
    int twin = loam_plan_find_layer(plan, text);
    if (twin >= 0)
        return node_fail(parser, node,
                         "'%s' is taken by the layer '%s' on line %d: names become file names, so "
                         "they must differ by more than letter case",
                         text, plan->layers[twin].name, plan->sources[twin].node->line);
    *name = text;
    return LOAM_OK;
}

/* A layer without a name takes its material's, or else its number. */
static loam_status name_layer(recipe_plan *plan, int index) {
    const char *source = plan->sources[index].own ? "own" : plan->sources[index].material.source;
    char name[2 * LOAM_MAX_LAYER_NAME] = "";
    if (source && source[0] != '#') {
        const char *base = loam_path_name(source);
        snprintf(name, sizeof name, "%.*s", (int)strcspn(base, "."), base);
    }
    for (int n = index; check_name(name, NULL) != LOAM_OK || loam_plan_find_layer(plan, name) >= 0;)
        snprintf(name, sizeof name, "layer_%d", n++);
    plan->layers[index].name = loam_store_format(plan->parser.store, "%s", name);
    return plan->layers[index].name ? LOAM_OK : loam_no_memory(plan->parser.error);
}

/* Keys of one method are not among these: a recipe may keep them, to switch between methods. */
static loam_status note_ignored_keys(recipe_plan *plan, const recipe_node *node,
                                     const loam_layer_desc *layer) {
    LOAM_TRY(plan_ignored_if(
        layer->tiling == LOAM_TILING_REPEAT && layer->rotate, plan, node,
        "as 'tiling: repeat' has no tiles to turn; 'rotation' turns the texture", "rotate"));
    LOAM_TRY(plan_ignored_if(layer->far_amount == 0, plan, node,
                             "as it sizes what 'far_amount' shows; add that", "far_scale"));
    return plan_ignored_if(layer->macro_tint == 0 && layer->macro_roughness == 0, plan, node,
                           "as it sizes 'macro_tint' and 'macro_roughness'; add one", "macro_size");
}

loam_status loam_plan_rule(recipe_plan *plan, const recipe_node *node, loam_layer_desc *layer,
                           loam_condition **conditions) {
    LOAM_TRY(loam_plan_conditions(plan, loam_node_find(node, "where"), loam_node_find(node, "mask"),
                                  conditions, &layer->condition_count));
    layer->conditions = *conditions;
    const recipe_node *paint = loam_node_find(node, "paint");
    if (paint && paint->kind == RECIPE_MAP)
        LOAM_TRY(loam_node_keys(&plan->parser, paint, loam_plan_mask_keys, NULL));
    return paint ? loam_plan_mask(plan, paint, &layer->paint, layer->paint_region) : LOAM_OK;
}

static loam_status parse_layer(recipe_plan *plan, const recipe_node *node) {
    static const char *const keys[] = {"material", "name",    "where",     "mask",
                                       "paint",    "enabled", "color_map", NULL};
    const recipe_parser *parser = &plan->parser;
    bool enabled = true, over = false;
    LOAM_TRY(loam_node_bool(parser, loam_node_find(node, "enabled"), &enabled));
    if (!enabled) {
        LOAM_TRY(loam_node_bool(parser, loam_node_find(node, "over"), &over));
        plan->skipped += !over;
        return LOAM_OK;
    }
    if (plan->layer_count == LOAM_MAX_LAYERS)
        return loam_fail(parser->error, LOAM_ERROR_LIMIT, "%s:%d: a recipe has at most %d layers",
                         parser->path, node->line, LOAM_MAX_LAYERS);
    int index = plan->earlier = plan->layer_count++;
    loam_layer_desc *layer = &plan->layers[index];
    plan_layer *source = &plan->sources[index];
    *layer = loam_layer_default();
    source->node = node;
    source->skipped = plan->skipped;
    LOAM_TRY(loam_node_parameters(parser, node, keys, plan->surface->layer_keys, LOAM_DESC_LAYER,
                                  layer));
    bool mapped = true;
    LOAM_TRY(loam_node_bool(parser, loam_node_find(node, "color_map"), &mapped));
    layer->own_color = !mapped;
    LOAM_TRY(note_ignored_keys(plan, node, layer));
    LOAM_TRY(parse_name(plan, loam_node_find(node, "name"), &layer->name));
    if (!(source->material_node = loam_node_find(node, "material")))
        return node_fail(parser, node,
                         "'material' is missing: each '- ' starts a layer, which needs one");
    LOAM_TRY(loam_plan_material(parser, source->material_node, &source->material));
    source->own = plan->surface->dress && strcmp(source->material_node->text, "own") == 0;
    if (source->own)
        source->material.source = "#808080";
    LOAM_TRY(loam_plan_rule(plan, node, layer, &source->conditions));
    if (!plan->surface->parse_layer)
        return LOAM_OK;
    return plan->surface->parse_layer(parser, node, index, layer, plan->surface_plan);
}

static bool is_group(const recipe_node *node) {
    return loam_node_find(node, "group") || loam_node_find(node, "layers");
}

static loam_status check_list(const recipe_parser *parser, const recipe_node *list) {
    if (list->kind == RECIPE_LIST && list->count > 0)
        return LOAM_OK;
    return node_fail(parser, list, "expected a list of layers, each starting with '- '");
}

static loam_status parse_group(recipe_plan *plan, const recipe_node *node) {
    static const char *const keys[] = {"group", "where", "mask", "layers", "enabled", NULL};
    const recipe_parser *parser = &plan->parser;
    const recipe_node *list;
    LOAM_TRY(loam_node_keys(parser, node, keys, NULL));
    LOAM_TRY(loam_node_require(parser, node, "layers", &list));
    LOAM_TRY(check_list(parser, list));
    bool enabled = true;
    LOAM_TRY(loam_node_bool(parser, loam_node_find(node, "enabled"), &enabled));
    if (!enabled)
        return LOAM_OK;
    loam_group_desc group = {sizeof group, .first_layer = plan->earlier = plan->layer_count};
    loam_condition *conditions;
    LOAM_TRY(loam_plan_conditions(plan, loam_node_find(node, "where"), loam_node_find(node, "mask"),
                                  &conditions, &group.condition_count));
    group.conditions = conditions;
    /* A surface that adds layers of its own puts one under such a group. */
    LOAM_TRY(plan_ignored_if(
        group.first_layer == 0 && !plan->surface->add_layers, plan, node,
        "since a group that comes first lies everywhere; list a layer before it", "where", "mask"));
    for (int i = 0; i < list->count; i++) {
        if (is_group(&list->items[i]))
            return node_fail(parser, &list->items[i],
                             "a group cannot hold a group: list it after this one, with the "
                             "conditions of both");
        LOAM_TRY(parse_layer(plan, &list->items[i]));
    }
    if ((group.layer_count = plan->layer_count - group.first_layer) > 0)
        plan->groups[plan->group_count++] = group;
    return LOAM_OK;
}

loam_status loam_plan_layers(recipe_plan *plan, const recipe_node *list) {
    LOAM_TRY(check_list(&plan->parser, list));
    for (int i = 0; i < list->count; i++) {
        const recipe_node *node = &list->items[i];
        LOAM_TRY(is_group(node) ? parse_group(plan, node) : parse_layer(plan, node));
    }
    for (int i = 0; i < plan->layer_count; i++)
        if (!plan->layers[i].name)
            LOAM_TRY(name_layer(plan, i));
    if (plan->layer_count == 0 && !plan->surface->add_layers)
        return node_fail(&plan->parser, list, "none of them is enabled: a recipe needs one");
    return loam_plan_link(plan);
}
