/* A recipe's `planet`. */
#include "recipe/surface.h"

#include <loam/planet.h>

#include <math.h>

typedef struct planet_plan {
    loam_elevation_desc elevation;
    double radius, west;
    bool has_west;
} planet_plan;

static loam_status parse(const recipe_parser *parser, const recipe_node *node, void *data) {
    static const char *const keys[] = {"radius", "west", NULL};
    planet_plan *plan = data;
    const recipe_node *radius;
    LOAM_TRY(loam_recipe_parse_heightmap(parser, node, keys, &plan->elevation));
    plan->elevation.planet = true;
    plan->west = -180;
    plan->has_west = loam_node_find(node, "west") != NULL;
    LOAM_TRY(loam_node_require(parser, node, "radius", &radius));
    LOAM_TRY(loam_node_metres(parser, radius, 1e-3, 1e10, &plan->radius));
    return loam_node_number(parser, loam_node_find(node, "west"), -360, 360, &plan->west);
}

static loam_status open_planet(const recipe_opening *opening, const void *data,
                               recipe_ground *ground, loam_error *error) {
    const planet_plan *plan = data;
    loam_elevation_desc elevation = plan->elevation;
    elevation.notes = opening->notes;
    elevation.progress = opening->progress;
    LOAM_TRY(loam_elevation_open(opening->context, &elevation, &ground->elevation, error));
    loam_terrain_desc map = {.struct_size = sizeof map};
    loam_elevation_terrain(ground->elevation, &map);
    if (map.columns / 2 != map.rows && map.columns / 2 != map.rows - 1)
        loam_io_note(&opening->notes, LOAM_NOTE_WARNING, "planet-shape",
                     "%s: it is %d x %d, and is stretched over the whole planet; an "
                     "equirectangular map is twice as wide as it is tall",
                     elevation.path, map.columns, map.rows);
    loam_planet_desc planet = {.struct_size = sizeof planet,
                               .radius = plan->radius,
                               .west = plan->west,
                               .altitudes = map.altitudes,
                               .columns = map.columns,
                               .rows = map.rows,
                               .progress = opening->progress};
    loam_elevation_info info = {.struct_size = sizeof info};
    loam_elevation_describe(ground->elevation, &info);
    /* Maps differ by half a sample in what they call their edge. */
    if (info.has_west && !plan->has_west && fabs(info.west) <= 360 &&
        fabs(remainder(info.west - plan->west, 360)) > 360.0 / map.columns) {
        planet.west = info.west;
        loam_io_note(&opening->notes, LOAM_NOTE_GUESS, "west",
                     "%s: says that its left edge is at `west: %.6g`", elevation.path, info.west);
    }
    ground->has_latitude = true;
    if (opening->survey) {
        planet.has_range = true;
        planet.lowest = opening->survey->lowest;
        planet.highest = opening->survey->highest;
    }
    return loam_planet_create(opening->context, &planet, &ground->surface, error);
}

const recipe_surface_type loam_recipe_planet = {
    .key = "planet", .plan_size = sizeof(planet_plan), .parse = parse, .open = open_planet};
