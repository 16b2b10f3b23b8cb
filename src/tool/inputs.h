/* Loading what commands read, with the readers' notes printed. */
#ifndef LOAM_TOOL_INPUTS_H
#define LOAM_TOOL_INPUTS_H

#include "notes.h"

#include <loam/io/recipe.h>

/* Loads a recipe with the command's blend and layer flags laid over it, and the user's cache. For
 * `texture_size`, which may be 0, see loam_recipe_desc. */
loam_status tool_load_recipe(tool_run *tool, const char *path, int texture_size,
                             loam_recipe **recipe);
/* The descriptor that tool_load_recipe uses, for a command that wants to change it. */
loam_recipe_desc tool_recipe_desc(tool_run *tool, const char *path);

/* Makes a set of outputs that refuses to replace any file of the recipe. Refuses an -o DIR that is
 * a material's folder. */
loam_status tool_recipe_outputs(tool_run *tool, const loam_recipe *recipe, loam_outputs **outputs);
/* Commits the set if `status` is LOAM_OK, and destroys it either way. */
loam_status tool_finish_outputs(tool_run *tool, loam_outputs *outputs, loam_status status);

/* Reads and prepares the materials that `sources` name, for `blend`, in parallel. Sources with one
 * name share one material. The files that were read are protected in `outputs`, which may be NULL.
 * Call tool_destroy_materials even after a failure. */
loam_status tool_load_materials(tool_run *tool, const char *const *sources, int count,
                                const loam_blend_desc *blend, loam_outputs *outputs,
                                loam_material **materials);
void tool_destroy_materials(loam_material **materials, int count);

/* --format and --compress. `desc->content` is left as data. */
loam_status tool_read_format(tool_run *tool, loam_image_file_desc *desc);

#endif
