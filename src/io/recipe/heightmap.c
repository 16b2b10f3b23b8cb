/* The keys that say how to read a heightmap, for every surface that has one, and a mask. */
#include "recipe/surface.h"

#include <float.h>

#define MAX_ALTITUDE 1e9

static loam_status parse_raw(const recipe_parser *parser, const recipe_node *node,
                             loam_raw_layout *raw) {
    static const char *const keys[] = {"size", "type", "offset", NULL};
    LOAM_TRY(loam_node_keys(parser, node, keys, NULL));
    const recipe_node *size = loam_node_find(node, "size"), *sides;
    if (size && size->kind != RECIPE_SCALAR)
        LOAM_TRY(loam_node_tuple(parser, size, 2));
    int count = loam_node_items(size, &sides), offset = 0;
    if (count > 0) {
        LOAM_TRY(loam_node_int(parser, sides, 1, LOAM_MAX_TERRAIN_SIDE, &raw->columns));
        LOAM_TRY(loam_node_int(parser, &sides[count - 1], 1, LOAM_MAX_TERRAIN_SIDE, &raw->rows));
    }
    LOAM_TRY(loam_node_int(parser, loam_node_find(node, "offset"), 0, INT32_MAX, &offset));
    raw->offset = (uint64_t)offset;
    return loam_node_text(parser, loam_node_find(node, "type"), &raw->type);
}

static loam_status parse_units(const recipe_parser *parser, const recipe_node *node,
                               loam_elevation_desc *desc) {
    const recipe_node *altitude = loam_node_find(node, "altitude");
    const recipe_node *scale = loam_node_find(node, "scale");
    if (altitude && scale)
        return node_fail(parser, scale, "give this or 'altitude', not both");
    if (altitude)
        LOAM_TRY(loam_node_tuple(parser, altitude, 2));
    for (int i = 0; altitude && i < 2; i++)
        LOAM_TRY(loam_node_metres(parser, &altitude->items[i], -MAX_ALTITUDE, MAX_ALTITUDE,
                                  &desc->altitude[i]));
    desc->has_altitude = altitude != NULL;
    return loam_node_metres(parser, scale, 1e-9, MAX_ALTITUDE, &desc->scale);
}

loam_status loam_recipe_parse_grid(const recipe_parser *parser, const recipe_node *node,
                                   loam_elevation_desc *desc) {
    const recipe_node *raw = loam_node_find(node, "raw"), *nodata = loam_node_find(node, "nodata");
    const recipe_node *overlap = loam_node_find(node, "overlap");
    const recipe_node *flip_tiles = loam_node_find(node, "flip_tiles");
    desc->struct_size = sizeof *desc;
    if (raw)
        LOAM_TRY(parse_raw(parser, raw, &desc->raw));
    desc->has_nodata = nodata != NULL;
    LOAM_TRY(loam_node_number(parser, nodata, -DBL_MAX, DBL_MAX, &desc->nodata));
    LOAM_TRY(loam_node_text(parser, loam_node_find(node, "channel"), &desc->channel));
    LOAM_TRY(loam_node_bool(parser, loam_node_find(node, "flip"), &desc->flip));
    LOAM_TRY(loam_node_bool(parser, loam_node_find(node, "mirror"), &desc->mirror));
    LOAM_TRY(loam_node_bool(parser, loam_node_find(node, "stretch"), &(bool){false}));
    desc->tiles_as_named = flip_tiles != NULL;
    LOAM_TRY(loam_node_bool(parser, flip_tiles, &desc->flip_tiles));
    LOAM_TRY(loam_node_int(parser, overlap, 0, 1024, &desc->overlap));
    if (overlap && desc->overlap == 0)
        desc->overlap = -1;
    return LOAM_OK;
}

loam_status loam_recipe_parse_heightmap(const recipe_parser *parser, const recipe_node *node,
                                        const char *const *own_keys, loam_elevation_desc *desc) {
    static const char *const keys[] = {"heightmap", "altitude", "scale",          "channel",
                                       "encoding",  "smooth",   RECIPE_GRID_KEYS, NULL};
    const char *encodings[LOAM_ENCODING_RG + 2];
    for (int i = 0; i < LOAM_COUNT(encodings); i++)
        encodings[i] = loam_encoding_name((loam_encoding)i);
    const recipe_node *heightmap;
    int encoding = LOAM_ENCODING_AUTO;
    LOAM_TRY(loam_node_keys(parser, node, keys, own_keys));
    LOAM_TRY(loam_node_require(parser, node, "heightmap", &heightmap));
    LOAM_TRY(loam_node_path(parser, heightmap, &desc->path));
    LOAM_TRY(loam_recipe_parse_grid(parser, node, desc));
    LOAM_TRY(parse_units(parser, node, desc));
    LOAM_TRY(loam_node_choice(parser, loam_node_find(node, "encoding"), encodings, &encoding));
    desc->encoding = (loam_encoding)encoding;
    return loam_node_bool(parser, loam_node_find(node, "smooth"), &desc->smooth);
}
