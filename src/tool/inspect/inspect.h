/* The parts of `loam inspect`. Each looks at one kind of thing, prints it, and fills `json`. */
#ifndef LOAM_TOOL_INSPECT_H
#define LOAM_TOOL_INSPECT_H

#include "tool.h"

#include <loam/internal/readers.h>
#include <loam/io/elevation.h>

/* A line of the report, on standard output, unless --json is there instead. */
void inspect_line(tool_run *tool, const char *format, ...) LOAM_PRINTF(2, 3);
/* Prints a guess or a warning, and adds it with its code to the JSON's "findings". */
void inspect_find(tool_run *tool, loam_note_kind kind, const char *code, const char *format, ...)
    LOAM_PRINTF(4, 5);
/* Passes a reader's notes to inspect_find. */
loam_notes inspect_notes(tool_run *tool);
/* A whole number as an integer, and null for what JSON cannot hold. */
json_t *inspect_number(double value);
/* Adds the keys of `more`, and takes it over. */
void inspect_add(json_t *json, json_t *more);

typedef struct inspect_height {
    const char *name;
    bool usable; /* there is a height map, and it is not flat */
    double mean, deviation;
} inspect_height;

loam_status inspect_maps(tool_run *tool, const loam_material_files_desc *source, const char *name,
                         bool inverted, json_t *json, inspect_height *height);
/* Reports heights so unlike that one would win wherever methods compare them. */
void inspect_height_scales(tool_run *tool, const inspect_height *heights, int count,
                           loam_note_kind kind);
/* Warns if a map's opposite edges do not meet. Returns whether they do. */
bool inspect_tiling(tool_run *tool, const char *path, const loam_channel *channel);
/* Warns if a normal map leans. Returns its tilt in degrees. */
double inspect_tilt(tool_run *tool, const char *path, const loam_image *normal);

loam_status inspect_material(tool_run *tool, const char *path);
/* Whether the folder is no material itself, but holds some. */
bool inspect_is_library(tool_run *tool, const char *path);
loam_status inspect_library(tool_run *tool, const char *path);
/* Whether an image file is more likely a terrain's heightmap than a texture. */
bool inspect_is_heightmap(tool_run *tool, const char *path);
/* Whether its pixels alone say so, and how they hold the altitudes. */
bool inspect_holds_altitudes(tool_run *tool, const char *path, loam_encoding *encoding);
loam_status inspect_image(tool_run *tool, const char *path);
bool inspect_is_splat(tool_run *tool, const char *path);
loam_status inspect_splat(tool_run *tool, const char *path);
/* The rows of --raw-size, --raw-type and --raw-offset, for a command's table of options. */
#define INSPECT_OPTION_RAW_SIZE                                                                    \
    {                                                                                              \
        "raw-size", OPTION_SIZE, "WxH", "samples of a heightmap without a header",                 \
            .least = 1, .most = LOAM_MAX_TERRAIN_SIDE                                              \
    }
#define INSPECT_OPTION_RAW_TYPE                                                                    \
    { "raw-type", OPTION_TEXT, "TYPE", .help = "its samples: uint16le, int16be, float32le..." }
#define INSPECT_OPTION_RAW_OFFSET                                                                  \
    { "raw-offset", OPTION_INT, "N", "bytes before its first sample", .most = INT32_MAX }
/* Sets `desc->raw` from those, and opens the heightmap. */
loam_status inspect_open_heightmap(tool_run *tool, loam_elevation_desc *desc,
                                   loam_elevation **elevation);
loam_status inspect_heightmap(tool_run *tool, const char *path);
void inspect_elevation(tool_run *tool, const char *path, const loam_elevation *elevation,
                       json_t *json);
loam_status inspect_recipe(tool_run *tool, const char *path);
loam_status inspect_mesh(tool_run *tool, const char *path);
void inspect_triangles(tool_run *tool, const loam_surface *surface, json_t *json);
loam_status inspect_voxels(tool_run *tool, const char *path);

#endif
