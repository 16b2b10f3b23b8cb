/* What a user should know about a world before trusting its picture. */
#ifndef LOAM_TOOL_BAKING_ADVICE_H
#define LOAM_TOOL_BAKING_ADVICE_H

#include "tool.h"

#include <loam/io/notes.h>
#include <loam/pair.h>

/* Prints where the method had to make do: a rank that is not from a height map, a missing height,
 * a mask too soft for its mips to matter. `world` was made from `desc`, whose layers have names. */
void advise_on_world(tool_run *tool, const loam_world_desc *desc, const loam_world *world);
/* The same of two pictures under a mask; `name` is the upper one's. */
void advise_on_pair(tool_run *tool, const char *name, const loam_pair_desc *pair);
/* Tells of layers' settings that do less than they seem to. advise_on_world includes it. */
void advise_on_layers(tool_run *tool, const loam_world_desc *desc, loam_notes notes);
/* For an output of so many pixels, whose layers' repeats the user did not choose. */
void advise_on_size(tool_run *tool, const loam_layer_desc *layers, int count, int width,
                    int height);

#endif
