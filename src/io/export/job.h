/* One export under way, and what its target builds on. A target is one file in targets/ and one row
 * in targets.c. */
#ifndef LOAM_IO_EXPORT_JOB_H
#define LOAM_IO_EXPORT_JOB_H

#include "base/io.h"
#include "image/pixels.h"
#include "recipe/origin.h"
#include "shader/job.h"

#include <jansson.h>
#include <loam/bake.h>
#include <loam/io/export.h>

#define EXPORT_FORMAT(name) (1U << LOAM_FORMAT_##name)
#define EXPORT_MAX_SCRATCH 16
#define EXPORT_MAX_SLOTS 4
#define EXPORT_USUAL_TEXTURE_SIZE 2048 /* of a baked map */

/* Samples over the exported area. Index 0 runs east, and 1 south. */
typedef struct export_grid {
    int tiles[2];
    int side[2]; /* samples of one tile; its last row is the next tile's first */
} export_grid;

typedef struct export_tile {
    int at[2];       /* counted from the north-west */
    char suffix[32]; /* "_x0_y0", or nothing if the export is not tiled */
} export_tile;

/* One texture that a material is packed into. Each letter of `channels` is one channel: r, g, b of
 * the colour; x, y, z of the normal, or Y for y as DirectX has it; Occlusion, Roughness,
 * Smoothness, Metalness and Height. */
typedef struct export_packing {
    const char *name, *channels;
    loam_content content;
} export_packing;

typedef struct export_job export_job;

typedef struct export_target {
    const char *name;
    unsigned formats;               /* EXPORT_FORMAT bits; 0 if it has its own */
    const export_packing *packings; /* ends with {0}; NULL for no materials */
    /* Changes the grid to one that the target takes, or refuses what was asked. May be NULL. */
    loam_status (*fit)(export_job *job);
    loam_status (*write_tile)(export_job *job, const export_tile *tile);
    /* Writes Loam's own material, given the caller's settings. May be NULL. */
    loam_status (*write_material)(export_job *job, loam_shader_desc settings);
    /* For a mesh, in place of `fit`, `write_tile` and `explain`. NULL if it takes none. */
    loam_status (*write_prop)(export_job *job);
    loam_status (*explain_prop)(export_job *job);
    /* Says how to import the files, and adds to the manifest. */
    loam_status (*explain)(export_job *job);
} export_target;

/* How the strongest layers were kept where the target has few slots. */
typedef struct export_slots {
    int count;
    loam_image north, west;         /* the layers along the edges that later tiles share */
    double samples, dropped, worst; /* the sum of the weight that was dropped, and its most */
    double had[LOAM_MAX_LAYERS], kept[LOAM_MAX_LAYERS]; /* each layer's weight, before and after */
} export_slots;

struct export_job {
    loam_export_desc desc; /* with `region` and `format` settled */
    const export_target *target;
    const loam_context *context;
    loam_outputs *outputs;
    loam_error *error;

    const char *title; /* the recipe's path, if it came from a file */
    const loam_world *world;
    loam_world *painting; /* the export's own, where `world` is not the recipe's */
    int layer_count;
    int painted_index[LOAM_MAX_LAYERS]; /* see loam_export_leave_out_over */
    loam_surface_info surface;
    double lowest, range; /* metres at black, and from there to white; never 0 */
    export_grid grid;
    int long_axis;
    export_slots slots;

    json_t *manifest;
    loam_output *steps;
    bool starved;       /* the manifest lacks something */
    double done, stage; /* progress before this tile or material, and the part that it is */
    loam_image scratch[EXPORT_MAX_SCRATCH];
    int scratch_count;
};

/* NULL if there is none of that name. */
const export_target *loam_export_target_find(const char *name);

/* grid.c */
loam_status loam_export_choose_grid(export_job *job);
/* Metres between samples, and across one tile. */
double loam_export_spacing(const export_job *job, const export_grid *grid, int axis);
double loam_export_tile_extent(const export_job *job, int axis);
double loam_export_square_cells(export_job *job, double least, double most);
/* A bake whose pixels are centred on a tile's samples. */
loam_bake_desc loam_export_bake(const export_job *job, const export_grid *grid,
                                const export_tile *tile);

/* samples.c. Images are north first, and are scratch. */
loam_status loam_export_altitudes(export_job *job, const export_tile *tile, loam_image *metres);
/* LOAM_U16, over the range of the whole world. */
loam_status loam_export_heights(export_job *job, const export_tile *tile, loam_image *heights);
/* One channel, but `layer_count` bytes to a sample. They sum to 255. */
loam_status loam_export_weights(export_job *job, const export_grid *grid, const export_tile *tile,
                                loam_image *weights);
/* Some layers of those as an image; channels past the last layer are 0. */
void loam_export_take_layers(const export_job *job, const loam_image *weights, int first,
                             const loam_image *image);
/* Writes splat_0, splat_1 and so on: layer i is channel i mod 4 of map i div 4. */
loam_status loam_export_splat_maps(export_job *job, const export_grid *grid,
                                   const export_tile *tile, const char *extension);
/* Writes mask_<name>.png for each of the recipe's masks. */
loam_status loam_export_masks(export_job *job, loam_bake_desc where, const char *suffix);
/* Scales `values`, which are not all 0, to sum to 255. A 0 stays 0. */
void loam_export_quantise(const uint16_t *values, int count, uint8_t *bytes);

/* slots.c. The `count` strongest layers of each sample and their weights, as scratch images of that
 * many channels. Tiles must come in reading order. */
loam_status loam_export_slots(export_job *job, const export_tile *tile, int count,
                              loam_image *layers, loam_image *weights);
void loam_export_report_slots(export_job *job);

/* detail.c. Names each layer that is too narrow for the samples. */
loam_status loam_export_note_detail(export_job *job);

/* prop.c */
loam_status loam_export_check_prop(const export_job *job);

/* textures.c */
loam_status loam_export_textures(export_job *job, double stage);
/* Metres across a layer's packed textures. */
double loam_export_repeat(const export_job *job, int layer);

/* material.c */
loam_status loam_export_material(export_job *job, loam_shader_desc settings,
                                 shader_package package);
/* Makes the weights those under the layers with `over`, which the material lays on top. Numbers the
 * others from 0 in `painted_index`, and those -1. */
loam_status loam_export_leave_out_over(export_job *job);

/* files.c. Names are relative to the export's folder. */
typedef struct export_name {
    char text[LOAM_MAX_LAYER_NAME + 96];
} export_name;

export_name loam_export_name(const char *format, ...) LOAM_PRINTF(1, 2);
loam_status loam_export_open(export_job *job, const char *name, loam_output **output);
/* Copies a file of engines/ to the top of the folder. */
loam_status loam_export_shipped(export_job *job, const char *name);
/* In the format of the name's extension. Only a `texture` gets mips and may be compressed. */
loam_status loam_export_image(export_job *job, const char *name, const loam_image *image,
                              loam_content content, bool texture);
/* An image's samples bit for bit, at the end of an open file or as a whole one. */
void loam_export_little_endian(loam_output *output, const loam_image *image);
loam_status loam_export_raw(export_job *job, const char *name, const loam_image *image);
/* Adds to the steps. A failure shows when their file is closed. */
#define loam_export_say(job, ...) loam_io_print((job)->steps, __VA_ARGS__)
/* Adds the keys of `more`, which may be NULL for want of memory, to `object`, and frees it. */
void loam_export_record(export_job *job, json_t *object, json_t *more);
/* A layer's entry in the manifest. */
json_t *loam_export_layer_record(const export_job *job, int layer);

/* export.c */
/* An image, not cleared, that lasts until this tile or material is done. */
loam_status loam_export_scratch(export_job *job, int width, int height, int channels,
                                loam_type type, loam_image *image);
/* Starts the next tile or material, and frees the scratch of the last. */
void loam_export_advance(export_job *job, double stage);
/* Reports how much of it is done, and whether to stop. */
loam_status loam_export_step(export_job *job, double done);
/* The same as a hook. */
loam_progress loam_export_progress(export_job *job);

#endif
