/* The two halves of `loam demo`: the files that a user may edit, and the pictures made from them.
 */
#ifndef DEMO_DEMO_H
#define DEMO_DEMO_H

#include "tool.h"

#define DEMO_FULL_SIZE 1024

typedef struct demo {
    tool_run *tool;
    const char *folder;
    int size; /* texels across a material; everything else scales with it */
} demo;

/* The path of a file inside the demo's folder. */
const char *demo_path(const demo *run, const char *name);

/* Writes the materials, surfaces and recipes that are missing or, with `replace`, all of them. */
loam_status demo_write_sources(const demo *run, bool replace);

/* Runs the other commands on them, and says where the pictures are. */
loam_status demo_draw_pictures(const demo *run, bool flat_only);

/* The text of the files in recipes/. */
extern const char demo_island_recipe[], demo_closeup_recipe[], demo_planet_recipe[],
    demo_blocks_recipe[], demo_boulder_recipe[];

#endif
