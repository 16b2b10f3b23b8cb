/* What the brush has painted: its history, and the files that it is saved to. Strokes are entries
 * of the recipe's file of strokes, which names layers, so they outlast any edit to the recipe. */
#ifndef LOAM_TOOL_VIEW_PAINTING_H
#define LOAM_TOOL_VIEW_PAINTING_H

#include "tool.h"

#include <loam/io/files.h>
#include <loam/io/recipe.h>

typedef struct view_painting {
    tool_run *tool;
    json_t *strokes; /* made in this window, oldest first */
    json_t *undone;  /* the last comes back first */
    json_t *saved;   /* those of either that the file has */
    json_t *file;    /* all that it had when it was last read or written */
    loam_path path;  /* of the file; empty until there is one */
    bool named;      /* by the recipe */
} view_painting;

void view_painting_open(tool_run *tool, view_painting *painting);
/* Saves first. If that fails, the strokes are put somewhere else, and the user is told. */
void view_painting_close(view_painting *painting);

/* Takes in the file of a recipe that has just been loaded. */
loam_status view_painting_follow(view_painting *painting, const loam_recipe *recipe);
bool view_painting_is_saved(const view_painting *painting);
/* The recipe's world as it would be after a save. */
loam_status view_painting_world(const view_painting *painting, const loam_recipe *recipe,
                                const loam_world *previous, loam_world **world);
/* Merges with whatever the file holds by now, and names it in the recipe if need be. */
loam_status view_painting_save(view_painting *painting);

#endif
