/* Flags that were given, but can change nothing in this run. */
#ifndef LOAM_TOOL_UNUSED_FLAGS_H
#define LOAM_TOOL_UNUSED_FLAGS_H

#include "tool.h"

#include <loam/io/recipe.h>

/* Warns of each, with what it needs. `world` has the flags laid over it. Its surface and its
 * materials may be NULL. */
/* `recipe` is the one that `world` came from, or NULL. */
void tool_warn_of_unused_flags(tool_run *tool, const loam_world_desc *world,
                               const loam_recipe *recipe);
void tool_warn_of_unused_recipe_flags(tool_run *tool, const loam_recipe *recipe);
/* Warns of every flag but those that all commands have and those in `used`, which ends with NULL.
 */
void tool_warn_of_other_flags(tool_run *tool, const char *const *used, const char *needs);

#endif
