/* The kinds of surface that a recipe can name. Each is one file and one row in surfaces.c. */
#ifndef LOAM_IO_RECIPE_SURFACE_H
#define LOAM_IO_RECIPE_SURFACE_H

#include "base/input.h"
#include "recipe/tree.h"

#include <loam/io/recipe.h>

struct recipe_plan;

/* What opening a surface leaves. Whatever is set is freed with the recipe, also after a failure:
 * the surface first, then `data` through the type's `close`, then the elevation. */
typedef struct recipe_ground {
    loam_surface *surface;
    loam_elevation *elevation; /* its files count as the recipe's */
    const char *file;          /* any other file that was read */
    bool has_latitude;
    /* If it is cropped, what is left of the pictures that cover its heightmap: from 0 to 1, the
     * west, north, east and south edges. */
    bool cropped;
    double kept[4];
    double corner[2]; /* metres cut off to the west and the north */
    void *data;
} recipe_ground;

typedef struct recipe_opening {
    const loam_context *context;
    loam_notes notes;
    const loam_recipe_survey *survey; /* if not NULL, it has the altitude range */
    uint64_t window_above;
    loam_progress progress;
    io_sources sources; /* for a surface whose file names others */
} recipe_opening;

/* `plan` is `plan_size` zeroed bytes that the hooks of one recipe share. The parse hooks open no
 * file. A ground may outlive its plan, so it must not point into it. Only `parse` and `open` are
 * required. */
typedef struct recipe_surface_type {
    const char *key;
    size_t plan_size;
    loam_status (*parse)(const recipe_parser *parser, const recipe_node *node, void *plan);

    const char *const *layer_keys; /* more keys that a layer may have, ending with NULL */
    /* For each layer in turn, after its own keys are read. */
    loam_status (*parse_layer)(const recipe_parser *parser, const recipe_node *node, int index,
                               loam_layer_desc *layer, void *plan);

    /* On any thread, while the materials load. */
    loam_status (*open)(const recipe_opening *opening, const void *plan, recipe_ground *ground,
                        loam_error *error);
    void (*close)(const loam_context *context, void *data);

    /* Once the files are loaded, to add layers that the ground itself calls for. With this, a
     * recipe need not list any. */
    loam_status (*add_layers)(struct recipe_plan *plan, const recipe_ground *ground,
                              const loam_notes *notes);

    /* The same, to fit the layers to it. With this, `material: own` names no file. */
    loam_status (*dress)(struct recipe_plan *plan, const recipe_ground *ground,
                         const loam_notes *notes);

    /* Last changes before the world is made. `layers` is world->layers. */
    loam_status (*finish)(const void *plan, const recipe_ground *ground, loam_world_desc *world,
                          loam_layer_desc *layers, loam_error *error);
} recipe_surface_type;

/* Ends with NULL. */
extern const recipe_surface_type *const loam_recipe_surfaces[];

/* For a surface with a heightmap: checks that the node's keys are those that every heightmap takes
 * or in `own_keys`, and reads the former. */
loam_status loam_recipe_parse_heightmap(const recipe_parser *parser, const recipe_node *node,
                                        const char *const *own_keys, loam_elevation_desc *desc);

/* The keys that heightmaps, masks and splat maps share. This reads them, and `channel`. */
#define RECIPE_GRID_KEYS "raw", "nodata", "flip", "mirror", "flip_tiles", "overlap"
loam_status loam_recipe_parse_grid(const recipe_parser *parser, const recipe_node *node,
                                   loam_elevation_desc *desc);

#endif
