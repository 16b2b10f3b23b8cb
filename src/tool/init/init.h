/* `loam init`: what a folder holds, what each material is taken for, and the recipe for them. */
#ifndef LOAM_TOOL_INIT_H
#define LOAM_TOOL_INIT_H

#include "inputs.h"

#define INIT_MAX_MATERIALS 128
#define INIT_MAX_SPLATS 8
#define INIT_CLASSES 4
#define INIT_CLASSES_ENDING "_classes.png"
#define INIT_GRID 96 /* points a side at which the ground is looked at */

/* In the order in which they are laid. */
typedef enum init_kind {
    INIT_SOIL,
    INIT_GRASS,
    INIT_ROCK,
    INIT_SAND,
    INIT_SNOW,
    INIT_PAVING,
    INIT_WALL,
    INIT_KIND_COUNT
} init_kind;

/* An image or an elevation file, or a set of tiles of either. */
typedef struct init_file {
    const char *path;          /* with {x} and {y} for a set */
    const char *one;           /* the file, or the set's first */
    const char *folder, *name; /* of `one` */
    const char *family;        /* see init_family */
    const char *subject;       /* `name`, less the terrain's own name if it starts with that */
    bool tiled;
    bool terrains; /* it shows the whole terrain, so it is no material's map */
    bool mask;     /* and its name says where some kind of ground lies */
    bool used;
} init_file;

typedef struct init_material {
    const char *source; /* a folder or an image, or "#rrggbb" if `flat` */
    const char *color;  /* its colour map, where the folder holds more than it; else NULL */
    unsigned omitted;   /* a bit for each role that only another's map in that folder has */
    bool flat, lacks_normal;
    init_kind kind;
    double mean[3];  /* sRGB, 0 to 1 */
    init_file *mask; /* where it lies; NULL to go by a rule */
} init_material;

/* A kind of ground that the colour map shows. */
typedef struct init_class {
    init_kind kind;
    double color[3]; /* sRGB */
} init_class;

/* Paths are relative to `folder`, with forward slashes. */
typedef struct init_project {
    tool_run *tool;
    const char *folder;
    init_file *files; /* each folder's together, before those of the folders in it */
    int file_count;

    const char *heightmap; /* NULL if there is none */
    int heightmap_count;
    const char *mesh; /* the largest mesh file; NULL if there is none, or a terrain is taken */
    int mesh_count;
    init_file *color_map; /* a picture of the whole terrain, or NULL */
    init_file *splats[INIT_MAX_SPLATS];
    int splat_count;
    init_material materials[INIT_MAX_MATERIALS];
    int material_count;
    /* If not 0, the first so many materials are those of the splat maps' channels, in order. */
    int painted_count;
    bool splat_flipped;

    /* If there is a colour map and no splat map. */
    init_class classes[INIT_CLASSES];
    int class_count;
    double cliff_color[3];
    loam_image class_image; /* a weight for each */
    const char *class_file; /* that it is to be written to */

    loam_elevation_desc asked;
    loam_elevation_info ground;
    bool southern; /* of the equator */
    double land;   /* the part of the map that is above the sea, or above a level floor */
    float altitudes[INIT_GRID][INIT_GRID], slopes[INIT_GRID][INIT_GRID];
} init_project;

/* A path as it is opened. */
const char *init_path(const init_project *project, const char *inner);
/* Whether a word of `name` starts with one of `words`, which are in lower case with spaces between.
 */
bool init_mentions(const char *name, const char *words);
/* Where the last such word starts; NULL if there is none. */
const char *init_last_mention(const char *name, const char *words);
/* What follows the first `length` letters of `title` in `name`, if it starts with those words and
 * has more; else all of it. */
const char *init_after_title(const char *name, const char *title, size_t length);
/* Whether a recipe can name this path. */
bool init_is_nameable(const char *path);
bool init_is_readable(const char *name);
bool init_kind_by_name(const char *name, init_kind *kind);
const char *init_kind_name(init_kind kind);
/* What comes before the word that names a map's role, in lower-case letters and digits and without
 * resolutions: "rock" for "Rock_2K_BaseColor.png". */
const char *init_family(tool_run *tool, const char *name);
/* Another map in the file's folder, of its family, that has the role; or NULL. */
const init_file *init_sibling(const init_project *project, const init_file *file, loam_role role);

/* The steps, in order. */
loam_status init_find(init_project *project);
/* Makes one entry of each set of tiles among the files from `first` on. */
void init_join_tiles(init_project *project, int first);
/* Whether two paths differ, but only in their numbers. */
bool init_numbered_alike(const char *a, const char *b);
loam_status init_choose_heightmap(init_project *project);
loam_status init_read_heightmap(init_project *project);
loam_status init_find_pictures(init_project *project);
loam_status init_find_materials(init_project *project);
/* Reads each material and says what it is taken for. One that cannot be read is left out. */
loam_status init_guess(init_project *project);
/* Gives the materials their masks, or the channels of the splat maps. */
loam_status init_paint(init_project *project);
loam_status init_classify(init_project *project);
const char *init_recipe(const init_project *project);
/* For a mesh, in place of all the steps after init_choose_heightmap. */
loam_status init_dress_mesh(init_project *project, const char **text);
void init_list_unused(const init_project *project);

/* A set of tiles' path, with x and y as the heightmap's edges showed them to be. */
const char *init_tiles_path(const init_project *project, const char *path);
/* A colour in place of a material. */
init_material init_flat_material(init_kind kind);

#endif
