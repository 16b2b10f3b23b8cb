/* A recipe as parsed: everything but the content of the files that it names. */
#ifndef LOAM_IO_RECIPE_PLAN_H
#define LOAM_IO_RECIPE_PLAN_H

#include "recipe/surface.h"

#include <loam/bake.h>
#include <loam/io/splat.h>

/* A mask file, and the place that is waiting for its pixels. */
typedef struct plan_mask {
    const recipe_node *node;
    loam_elevation_desc file;
    loam_channel *target;       /* its `invert` is already set */
    struct recipe_asset *asset; /* once loaded */
    bool placed;                /* it has a region */
    struct plan_mask *next;
} plan_mask;

/* A `near` condition, which is waiting for the number of the layer that it names. */
typedef struct plan_near {
    const recipe_node *node;
    loam_condition *condition;
    int earlier; /* layers that it may name */
    struct plan_near *next;
} plan_near;

/* A key that does nothing where it stands. */
typedef struct plan_ignored {
    const recipe_node *node;
    const char *reason;
    struct plan_ignored *next;
} plan_ignored;

typedef struct plan_layer {
    const recipe_node *node, *material_node;
    loam_material_files_desc material;
    loam_condition *conditions; /* the layer's, with room for one more: its splat channel */
    struct recipe_asset *asset; /* its material, once loaded */
    int skipped; /* painted layers before it that are not enabled, and keep their channels */
    bool own;    /* the surface gives the material, and `material` is a grey that stands in */
} plan_layer;

/* One of the recipe's `masks`. */
typedef struct plan_output {
    loam_layer_desc rule;
    const recipe_node *on_node; /* NULL if it lies on all */
    bool on[LOAM_MAX_LAYERS];   /* the layers whose shares multiply it */
    loam_world *world;          /* once made; it is that world's `layer` */
    int layer;
} plan_output;

typedef struct recipe_plan {
    recipe_parser parser; /* for errors that show only when the files are loaded */
    uint64_t digest;
    const recipe_surface_type *surface;
    const recipe_node *surface_node;
    void *surface_plan;

    loam_blend_desc blend;
    loam_stacking stacking;
    loam_layer_desc layers[LOAM_MAX_LAYERS];
    plan_layer sources[LOAM_MAX_LAYERS];
    int layer_count;
    loam_group_desc groups[LOAM_MAX_LAYERS];
    int group_count;

    loam_color_map_desc color_map; /* `struct_size` is 0 if there is none */
    loam_layer_desc puddles;       /* the same */

    int earlier; /* layers before the one, or the group, that is being parsed */
    int skipped; /* see plan_layer */
    plan_near *nears;
    plan_mask *masks;
    int mask_count;
    const recipe_node *splat_node; /* NULL if there are no splat maps */
    loam_splat_desc splat;
    const recipe_node *strokes_node; /* NULL if there is no file of strokes */
    const char *strokes_path;
    plan_ignored *ignored;
    plan_output *outputs;
    int output_count;
} recipe_plan;

/* `plan` is zeroed but for its parser. Opens no file. */
loam_status loam_plan_parse(recipe_plan *plan);
loam_status loam_plan_layers(recipe_plan *plan, const recipe_node *list);
/* Reads a mapping's `where`, `mask` and `paint`. */
loam_status loam_plan_rule(recipe_plan *plan, const recipe_node *node, loam_layer_desc *layer,
                           loam_condition **conditions);
/* One that is safe as part of a file's name. */
loam_status loam_plan_name(recipe_plan *plan, const recipe_node *node, const char **name);
bool loam_plan_same_name(const char *a, const char *b);
loam_status loam_plan_overlays(recipe_plan *plan, const recipe_node *root);
/* The colour map, once the masks are loaded; NULL if there is none. */
const loam_color_map_desc *loam_plan_color_map(recipe_plan *plan);
/* The layer whose name is this one in any letter case, or -1. */
int loam_plan_find_layer(const recipe_plan *plan, const char *name);
loam_status loam_plan_material(const recipe_parser *parser, const recipe_node *node,
                               loam_material_files_desc *material);
/* `where` may be NULL. */
loam_status loam_plan_conditions(recipe_plan *plan, const recipe_node *where,
                                 const recipe_node *mask, loam_condition **conditions, int *count);
/* A path, or a mapping whose keys the caller has checked to be loam_plan_mask_keys. */
loam_status loam_plan_mask(recipe_plan *plan, const recipe_node *node, loam_channel *target,
                           double region[4]);
/* Sets the layer of each `near`, once all have their names and places. */
loam_status loam_plan_link(recipe_plan *plan);

/* `list` may be NULL. */
loam_status loam_plan_outputs(recipe_plan *plan, const recipe_node *list);
/* `desc` is that of the recipe's world. */
loam_status loam_plan_make_output(const recipe_plan *plan, plan_output *mask, loam_world_desc desc,
                                  const loam_world *previous);
loam_status loam_plan_bake_output(const recipe_plan *plan, const plan_output *mask,
                                  const loam_world *world, loam_bake_desc where,
                                  const loam_image *image, loam_error *error);

/* Sets the strokes of `desc` from a file's list, but for those whose layer the plan lacks. The
 * file measures from the whole heightmap's corner, so that a crop moves no stroke. */
struct json_t;
loam_status loam_plan_strokes(const recipe_plan *plan, const recipe_ground *ground,
                              const struct json_t *list, recipe_store *store,
                              const loam_notes *notes, loam_world_desc *desc, loam_error *error);

/* Keeps a warning for each of `keys` (ending with NULL) that the mapping has: "'<key>' is ignored,
 * <reason>". */
loam_status loam_plan_ignored(recipe_plan *plan, const recipe_node *map, const char *const *keys,
                              const char *reason);
#define plan_ignored_if(ignored, plan, map, reason, ...)                                           \
    ((ignored) ? loam_plan_ignored(plan, map, (const char *const[]){__VA_ARGS__, NULL}, reason)    \
               : LOAM_OK)

/* Once `world` is made from the plan. */
loam_status loam_plan_warn(const recipe_plan *plan, const recipe_ground *ground,
                           const loam_world *world, loam_progress progress,
                           const loam_notes *notes);

extern const char *const loam_plan_mask_keys[];

#endif
