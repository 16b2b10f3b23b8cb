/* A recipe's `terrain`. */
#include "recipe/surface.h"

#include <math.h>

#define MAX_METRES 1e9

typedef struct terrain_plan {
    loam_elevation_desc elevation;
    double origin[2];
    bool has_latitude;
    double latitude[2];
    double gullies;
    double crop[4]; /* metres: x, y, width and depth; zeros for none */
    const recipe_parser *parser;
    const recipe_node *crop_node;
} terrain_plan;

/* The part of a heightmap that a cropped terrain reads. */
typedef struct cutting {
    loam_elevation *elevation;
    int first[2];
} cutting;

static loam_status parse_crop(const recipe_parser *parser, const recipe_node *node,
                              terrain_plan *plan) {
    plan->parser = parser;
    plan->crop_node = node;
    if (node)
        LOAM_TRY(loam_node_tuple(parser, node, 4));
    for (int i = 0; node && i < 4; i++)
        LOAM_TRY(loam_node_metres(parser, &node->items[i], i < 2 ? 0 : 1e-3, MAX_METRES,
                                  &plan->crop[i]));
    return LOAM_OK;
}

static loam_status parse(const recipe_parser *parser, const recipe_node *node, void *data) {
    static const char *const keys[] = {"width",   "depth", "origin", "latitude",
                                       "gullies", "crop",  NULL};
    terrain_plan *plan = data;
    loam_elevation_desc *elevation = &plan->elevation;
    LOAM_TRY(loam_recipe_parse_heightmap(parser, node, keys, elevation));
    LOAM_TRY(loam_node_metres(parser, loam_node_find(node, "width"), 1e-3, MAX_METRES,
                              &elevation->width));
    LOAM_TRY(loam_node_metres(parser, loam_node_find(node, "depth"), 1e-3, MAX_METRES,
                              &elevation->depth));
    LOAM_TRY(loam_node_pair(parser, loam_node_find(node, "origin"), -MAX_METRES, MAX_METRES,
                            plan->origin));
    LOAM_TRY(loam_node_number(parser, loam_node_find(node, "gullies"), 0, LOAM_MAX_GULLIES,
                              &plan->gullies));
    LOAM_TRY(parse_crop(parser, loam_node_find(node, "crop"), plan));
    const recipe_node *latitude = loam_node_find(node, "latitude");
    plan->has_latitude = latitude != NULL;
    return loam_node_pair(parser, latitude, -90, 90, plan->latitude);
}

static loam_status read_cut(void *user, int x, int y, int columns, int rows, float *altitudes,
                            loam_error *error) {
    const cutting *cut = user;
    return loam_elevation_read(cut->elevation, cut->first[0] + x, cut->first[1] + y, columns, rows,
                               altitudes, error);
}

/* Cuts at the nearest samples. The ground stays where it was in the world, with the same textures
 * and gullies. */
static loam_status crop(const recipe_opening *opening, const terrain_plan *plan,
                        recipe_ground *ground, loam_terrain_desc *terrain, loam_error *error) {
    cutting *cut = ground->data = loam_context_allocate(opening->context, sizeof *cut);
    if (!cut)
        return loam_no_memory(error);
    cut->elevation = ground->elevation;
    double *extent[2] = {&terrain->width, &terrain->depth};
    int *samples[2] = {&terrain->columns, &terrain->rows};
    const double whole[2] = {terrain->width, terrain->depth};
    for (int k = 0; k < 2; k++) {
        double cells = *samples[k] - 1, first = round(plan->crop[k] / whole[k] * cells);
        double last =
            fmax(round((plan->crop[k] + plan->crop[k + 2]) / whole[k] * cells), first + 1);
        if (last > cells)
            return loam_invalid(
                error,
                "%s:%d: 'crop' reaches past the heightmap, which is %.6g by %.6g m: "
                "give [x, y, width, depth] in metres from its north-west corner",
                plan->parser->path, plan->crop_node->line, whole[0], whole[1]);
        cut->first[k] = (int)first;
        ground->kept[k] = first / cells;
        ground->kept[k + 2] = last / cells;
        *samples[k] = (int)(last - first) + 1;
        *extent[k] = whole[k] * (last - first) / cells;
        ground->corner[k] = whole[k] * first / cells;
        terrain->origin[k] += ground->corner[k];
    }
    double north = terrain->latitude[0], span = terrain->latitude[1] - north;
    terrain->latitude[0] = north + span * ground->kept[1];
    terrain->latitude[1] = north + span * ground->kept[3];
    terrain->altitudes = NULL;
    terrain->read = read_cut;
    terrain->user = cut;
    terrain->has_range = false;
    ground->cropped = true;
    return LOAM_OK;
}

static loam_status open_terrain(const recipe_opening *opening, const void *data,
                                recipe_ground *ground, loam_error *error) {
    const terrain_plan *plan = data;
    loam_elevation_desc elevation = plan->elevation;
    elevation.notes = opening->notes;
    elevation.progress = opening->progress;
    elevation.window_above = opening->window_above;
    LOAM_TRY(loam_elevation_open(opening->context, &elevation, &ground->elevation, error));
    loam_terrain_desc terrain = {.struct_size = sizeof terrain};
    loam_elevation_terrain(ground->elevation, &terrain);
    for (int i = 0; i < 2; i++) {
        terrain.origin[i] = plan->origin[i];
        if (plan->has_latitude)
            terrain.latitude[i] = plan->latitude[i];
    }
    ground->has_latitude = terrain.latitude[0] != 0 || terrain.latitude[1] != 0;
    terrain.gullies = (float)plan->gullies;
    if (plan->crop_node)
        LOAM_TRY(crop(opening, plan, ground, &terrain, error));
    if (opening->survey) {
        terrain.has_range = true;
        terrain.lowest = opening->survey->lowest;
        terrain.highest = opening->survey->highest;
    }
    return loam_terrain_create(opening->context, &terrain, &ground->surface, error);
}

const recipe_surface_type loam_recipe_terrain = {.key = "terrain",
                                                 .plan_size = sizeof(terrain_plan),
                                                 .parse = parse,
                                                 .open = open_terrain,
                                                 .close = loam_context_release};
