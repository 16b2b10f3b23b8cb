/* Bakes a rectangle of a world to files, a band of rows at a time. */
#ifndef LOAM_TOOL_BAKING_MAPS_H
#define LOAM_TOOL_BAKING_MAPS_H

#include "backend.h"

#include <loam/io/image.h>
#include <loam/io/recipe.h>

/* The longest side of one file. Past it a bake needs tiles. */
#define MAPS_MAX_SIDE 131072
/* In one run: about a day on a workstation. Past it a bake needs shards. */
#define MAPS_MAX_PIXELS 0x1p40

#define MAPS_MAX_FIELDS 16

typedef enum map_kind {
    MAP_COLOR,
    MAP_NORMAL,
    MAP_ORM,
    MAP_HEIGHT,
    MAP_SHARE,
    MAP_WEIGHT,
    MAP_MASK,
    MAP_PREVIEW,
    MAP_PUDDLES,
    MAP_FIELD,
    MAP_KIND_COUNT
} map_kind;

#define MAPS_OF_MATERIALS (1u << MAP_COLOR | 1u << MAP_NORMAL | 1u << MAP_ORM | 1u << MAP_HEIGHT)

/* The rows of --only and --save-shares, for a command's table of options. */
#define MAPS_OPTION_ONLY                                                                           \
    {                                                                                              \
        "only", OPTION_TEXT, "MAP,...",                                                            \
            .help =                                                                                \
                "write just these of color, normal, orm, height, shares, weights, puddles and "    \
                "preview; "                                                                        \
                "bake also has masks, and the fields: slope, curvature, cavity, flow and the rest" \
    }
#define MAPS_OPTION_SHARES                                                                         \
    {                                                                                              \
        "save-shares", OPTION_SWITCH,                                                              \
            .help = "add share_0, share_1...: how much of each layer shows"                        \
    }

typedef struct maps_desc {
    const loam_world *world;
    const loam_recipe *recipe; /* for its masks; may be NULL */
    const char *const *names;  /* of the layers */
    unsigned kinds;            /* a bit for each map_kind that is written without --only */
    double pixels;             /* about how many will be baked in all */
    bool repeatable;           /* see tool_baker_create */
    bool measure;              /* find each layer's coverage */
} maps_desc;

typedef struct map_file {
    const char *name; /* without suffix or extension */
    map_kind kind;
    int layer; /* or loam_field */
} map_file;

typedef struct maps {
    tool_run *tool;
    const char *folder;
    loam_image_file_desc format;
    int level;
    float season;
    tool_baker *baker;
    const loam_surface *surface;
    const loam_recipe *recipe;
    int layer_count, mask_count;
    map_file *files;
    int file_count;

    unsigned baked;  /* the kinds that a band needs: those written, and those they are made from */
    unsigned fields; /* a bit for each loam_field that is written */
    double ranges[MAPS_MAX_FIELDS][2]; /* what their black and white stand for */
    map_kind measured;                 /* shares or weights; MAP_KIND_COUNT for neither */
    double sums[LOAM_MAX_LAYERS], summed_pixels;
    double pixels_done, pixels_due; /* for the progress bar */
    void *memory;
    size_t memory_size;
} maps;

/* Reads -o, --format, --compress, --lod, --season, --only, --save-shares and --backend. Call
 * maps_close even after a failure. */
loam_status maps_open(tool_run *tool, const maps_desc *desc, maps *set);
void maps_close(maps *set);
/* The checks of maps_open that need no world, to fail before anything is loaded. */
loam_status maps_check_options(tool_run *tool);
/* Whether the maps that are asked for, and their coverage, take no texel of any material. */
bool maps_need_only_weights(tool_run *tool, loam_method method);

/* A bit for each loam_field that --only names, for the world's survey. */
unsigned maps_fields(tool_run *tool);

/* The whole of a view at the set's level. */
loam_rect maps_extent(const maps *set, const loam_view *view);
/* Whether some run could write a map of this name, which has no suffix or extension. */
bool maps_is_name(const char *name);
/* "<name><suffix>.<extension>" in `folder`. */
loam_status maps_path(const char *folder, const char *name, const char *suffix, loam_format format,
                      loam_path *path, loam_error *error);

/* Refuses, before anything is written, a job that is too large or cannot fit on the disk.
 * `largest` is the size of its largest file. */
loam_status maps_check_size(const maps *set, loam_rect largest);
/* Adds each of the set's files to `outputs`, for the caller to commit. */
loam_status maps_write(maps *set, loam_outputs *outputs, const loam_view *view, loam_rect rect,
                       const char *suffix);
/* A layer's mean share over all that has been written, if `measure` was set. */
double maps_coverage(const maps *set, int layer);

/* Says what was written, on standard error and in the JSON. `suffixes` end with NULL; if that is
 * itself NULL the files are too many to list. */
void maps_report(const maps *set, const loam_view *view, const char *const *suffixes);

#endif
