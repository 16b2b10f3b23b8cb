/* A recipe's `canvas`: flat ground, for masks, splat maps and noise alone. */
#include "recipe/surface.h"

static loam_status parse(const recipe_parser *parser, const recipe_node *node, void *plan) {
    static const char *const keys[] = {"width", "depth", "seamless", NULL};
    loam_canvas_desc *canvas = plan;
    const recipe_node *width;
    canvas->struct_size = sizeof *canvas;
    LOAM_TRY(loam_node_keys(parser, node, keys, NULL));
    LOAM_TRY(loam_node_require(parser, node, "width", &width));
    LOAM_TRY(loam_node_metres(parser, width, 1e-3, 1e9, &canvas->width));
    canvas->depth = canvas->width;
    LOAM_TRY(loam_node_metres(parser, loam_node_find(node, "depth"), 1e-3, 1e9, &canvas->depth));
    return loam_node_bool(parser, loam_node_find(node, "seamless"), &canvas->seamless);
}

static loam_status open_canvas(const recipe_opening *opening, const void *plan,
                               recipe_ground *ground, loam_error *error) {
    return loam_canvas_create(opening->context, plan, &ground->surface, error);
}

const recipe_surface_type loam_recipe_canvas = {
    .key = "canvas", .plan_size = sizeof(loam_canvas_desc), .parse = parse, .open = open_canvas};
