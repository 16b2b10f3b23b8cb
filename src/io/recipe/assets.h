/* What a recipe loads from files: its surface, materials, masks and splat maps. A reloaded recipe
 * shares those that have not changed with the one before it. */
#ifndef LOAM_IO_RECIPE_ASSETS_H
#define LOAM_IO_RECIPE_ASSETS_H

#include "recipe/plan.h"

#include <stdatomic.h>

typedef struct asset_file {
    const char *path;
    uint64_t stamp; /* before it was read */
    bool is_folder; /* watched for new maps, but not read */
    struct asset_file *next;
} asset_file;

typedef struct asset_note {
    loam_note note;
    struct asset_note *next;
} asset_note;

typedef struct recipe_asset {
    atomic_int references;
    recipe_store store;
    const char *key; /* equal for equal settings */
    asset_file *files, **files_end;
    asset_note *notes, **notes_end;
    bool out_of_memory; /* while a note or a file was being added */

    /* One of these is set. */
    loam_material *material;
    loam_channel mask;
    loam_splat *splat;
    const recipe_surface_type *surface_type;
    recipe_ground ground;
} recipe_asset;

typedef struct recipe_assets {
    recipe_asset **all; /* each once */
    int count;
    const recipe_asset *surface, *splat;
} recipe_assets;

/* Loads all that the plan names, in parallel, and points its layers and masks at the results. Call
 * loam_assets_release even after a failure. `previous` may be NULL. */
loam_status loam_assets_load(recipe_assets *assets, recipe_plan *plan, const loam_recipe_desc *desc,
                             const recipe_assets *previous);
void loam_assets_release(recipe_assets *assets);
/* Fails if a file has been saved since it was read. */
loam_status loam_assets_check(const recipe_assets *assets, loam_error *error);

/* Folds a file's present size and time into `stamp`. */
uint64_t loam_file_stamp(uint64_t stamp, const char *path);
uint64_t loam_asset_stamp(const recipe_asset *asset);

#endif
