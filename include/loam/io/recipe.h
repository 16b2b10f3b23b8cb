/* Recipes: YAML files that name one surface, its layers and a blend. docs/recipes.md has the keys.
 */
#ifndef LOAM_IO_RECIPE_H
#define LOAM_IO_RECIPE_H

#include "../bake.h"
#include "elevation.h"
#include "material_files.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LOAM_RECIPE_VERSION 1
#define LOAM_STROKES_VERSION 1 /* of the file that its `strokes` names */
#define LOAM_MAX_RECIPE_BYTES 1048576
#define LOAM_MAX_RECIPE_DEPTH 24      /* of nested lists and mappings */
#define LOAM_MAX_RECIPE_VALUES 262144 /* with every alias expanded */
#define LOAM_MAX_LAYER_NAME 64        /* bytes */

/* A recipe with its files loaded and its world made. */
typedef struct loam_recipe loam_recipe;

/* What the rules needed measured over the whole world. It fits only the recipe and the files that
 * it came from. */
typedef struct loam_recipe_survey {
    size_t struct_size;
    double lowest, highest;   /* metres */
    const double *thresholds; /* the layers' conditions in their own units, with `cover` solved */
    int threshold_count;
} loam_recipe_survey;

#define LOAM_DISK_CACHE_LIMIT (8ULL << 30)

/* Where prepared materials are kept between runs. Any number of processes may share the folder. A
 * result never depends on it, and a folder that cannot be written costs only speed. */
typedef struct loam_disk_cache {
    const char *folder; /* made if need be; NULL for no cache, and nothing is then written */
    uint64_t limit;     /* bytes, past which those longest unused go; 0 for LOAM_DISK_CACHE_LIMIT */
} loam_disk_cache;

typedef struct loam_recipe_desc {
    size_t struct_size;
    const char *path; /* the recipe's own paths are relative to this file */
    const char *text; /* if not NULL, the recipe, and the file at `path` is not read */
    size_t text_size; /* bytes; 0 if `text` ends with a zero */

    /* Called once the text is parsed and before any file is loaded, to change parameters.
     * Step through `layers` by their `struct_size`, since a later library's may be larger. */
    loam_status (*adjust)(void *user, loam_blend_desc *blend, loam_layer_desc *layers,
                          int layer_count, loam_error *error);
    void *user;

    /* Shares with this recipe each material, mask and surface whose files and settings have not
     * changed, and what still holds of its survey, so a reload or another method costs little. It
     * must have the same context. The two may be destroyed in either order. */
    const loam_recipe *previous;
    const loam_recipe_survey *survey; /* NULL to measure it */

    loam_notes notes;
    loam_progress progress;
    uint64_t window_above; /* for a terrain's heightmap: see loam_elevation_desc */

    loam_disk_cache cache;
    /* These two leave out mips that will not be read: see loam_material_desc.needed_width. */
    int texture_size; /* texels across the largest texture that will be taken from a material */
    /* Called once the surface is open. Returns the shortest side in metres of any pixel that will
     * be baked: 0 if that is not known, and INFINITY if only weights will be. */
    double (*smallest_pixel)(void *user, const loam_surface *surface, const loam_blend_desc *blend);
    void *pixel_user;
    unsigned fields; /* as in loam_world_desc */
} loam_recipe_desc;

/* A message about the text starts with "<path>:<line>: ". */
LOAM_API loam_status loam_recipe_load(const loam_context *context, const loam_recipe_desc *desc,
                                      loam_recipe **recipe, loam_error *error);
LOAM_API void loam_recipe_destroy(loam_recipe *recipe);

/* Checks the text alone, and opens none of the files that it names. */
LOAM_API loam_status loam_recipe_check(const loam_context *context, const loam_recipe_desc *desc,
                                       loam_error *error);

/* All that these return or point to belongs to the recipe. */
LOAM_API const loam_world *loam_recipe_world(const loam_recipe *recipe);
/* What the world was made from: the surface, layers with their materials, the blend and the groups.
 * `desc->struct_size` must be set. */
LOAM_API void loam_recipe_describe(const loam_recipe *recipe, loam_world_desc *desc);
/* Safe as part of a file's name, and unlike the others' in any letter case. It may hold spaces,
 * punctuation and any script, so escape it for code. NULL past the last layer. */
LOAM_API const char *loam_recipe_layer_name(const loam_recipe *recipe, int layer);
/* The same of the recipe's `masks`: rules with no material, for placing plants. */
LOAM_API const char *loam_recipe_mask_name(const loam_recipe *recipe, int mask);
/* Fills `image` (LOAM_U16, 1 channel) for the view, level, rectangle and season of `where`. */
LOAM_API loam_status loam_recipe_bake_mask(const loam_recipe *recipe, int mask,
                                           const loam_bake_desc *where, const loam_image *image,
                                           loam_error *error);
/* How a layer's material was read, to read its maps again. `desc->struct_size` must be set. */
LOAM_API void loam_recipe_layer_source(const loam_recipe *recipe, int layer,
                                       loam_material_files_desc *desc);
/* NULL if the surface has no heightmap. */
LOAM_API loam_elevation *loam_recipe_elevation(const loam_recipe *recipe);
/* `survey->struct_size` must be set. */
LOAM_API void loam_recipe_get_survey(const loam_recipe *recipe, loam_recipe_survey *survey);

/* The path of each file that was read, the recipe's own first, by index from 0; NULL past the last.
 */
LOAM_API const char *loam_recipe_file(const loam_recipe *recipe, int index);
/* Looks at the sizes and times of those files now. The number changes whenever one is saved. */
LOAM_API uint64_t loam_recipe_stamp(const loam_recipe *recipe);
/* Fails, naming it, if a file that the recipe names has been saved since it was read. Call it after
 * taking their digests, to know that those are of the bytes that were read. */
LOAM_API loam_status loam_recipe_check_files(const loam_recipe *recipe, loam_error *error);
/* Of the text's keys and values: comments, spacing and line ends do not change it. */
LOAM_API uint64_t loam_recipe_digest(const loam_recipe *recipe);

#ifdef __cplusplus
}
#endif
#endif
