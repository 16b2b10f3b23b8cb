/* A layer's `material`: a source, and any maps that the recipe names itself. */
#include "recipe/plan.h"

#include <string.h>

static loam_status parse_source(const recipe_parser *parser, const recipe_node *node,
                                const char **source) {
    if (node && node->text[0] == '#')
        return loam_node_text(parser, node, source);
    LOAM_TRY(loam_node_path(parser, node, source));
    if (!node)
        return LOAM_OK;
    /* "rock/" and "rock" are one material. */
    size_t length = strlen(*source);
    while (length > 1 && (*source)[length - 1] == '/')
        length--;
    *source = loam_store_format(parser->store, "%.*s", (int)length, *source);
    return *source ? LOAM_OK : loam_no_memory(parser->error);
}

static loam_status parse_map(const recipe_parser *parser, const recipe_node *node,
                             loam_map_choice *choice) {
    static const char *const keys[] = {"file", "channel", "invert", NULL};
    const recipe_node *file = node;
    if (node->kind == RECIPE_MAP) {
        LOAM_TRY(loam_node_keys(parser, node, keys, NULL));
        LOAM_TRY(loam_node_channel(parser, loam_node_find(node, "channel"), &choice->channel));
        LOAM_TRY(loam_node_bool(parser, loam_node_find(node, "invert"), &choice->invert));
        file = loam_node_find(node, "file");
    }
    choice->omit = strcmp(node->text, "none") == 0;
    return choice->omit ? LOAM_OK : loam_node_path(parser, file, &choice->file);
}

loam_status loam_plan_material(const recipe_parser *parser, const recipe_node *node,
                               loam_material_files_desc *material) {
    static const char *const keys[] = {"source", "convention", NULL};
    static const char *const conventions[] = {"auto", "opengl", "directx", NULL};
    *material = (loam_material_files_desc){.struct_size = sizeof *material};
    if (node->kind != RECIPE_MAP)
        return parse_source(parser, node, &material->source);

    const char *roles[LOAM_ROLE_COUNT + 1] = {0};
    for (int role = 0; role < LOAM_ROLE_COUNT; role++)
        roles[role] = loam_role_name((loam_role)role);
    LOAM_TRY(loam_node_keys(parser, node, keys, roles));
    LOAM_TRY(parse_source(parser, loam_node_find(node, "source"), &material->source));
    if (!material->source && !loam_node_find(node, "color"))
        return node_fail(parser, node, "give a 'source' folder, or at least a 'color' map");
    int convention = LOAM_CONVENTION_AUTO;
    LOAM_TRY(
        loam_node_choice(parser, loam_node_find(node, "convention"), conventions, &convention));
    material->convention = (loam_convention)convention;

    loam_map_choice *choices = loam_store_take(parser->store, LOAM_ROLE_COUNT, sizeof *choices);
    if (!choices)
        return loam_no_memory(parser->error);
    material->choices = choices;
    for (int role = 0; role < LOAM_ROLE_COUNT; role++) {
        const recipe_node *map = loam_node_find(node, roles[role]);
        bool derived = map && role == LOAM_ROLE_NORMAL && strcmp(map->text, "height") == 0;
        material->normal_from_height |= derived;
        if (!map || derived)
            continue;
        loam_map_choice *choice = &choices[material->choice_count++];
        *choice = (loam_map_choice){sizeof *choice, .role = (loam_role)role};
        LOAM_TRY(parse_map(parser, map, choice));
    }
    return LOAM_OK;
}
