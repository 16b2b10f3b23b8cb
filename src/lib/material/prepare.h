/* The steps of loam_material_create. Maps pass through a row at a time, so beside the result and
 * one raster of floats for the blurs, memory does not grow with their area or with the threads. */
#ifndef LOAM_LIB_PREPARE_H
#define LOAM_LIB_PREPARE_H

#include "material/material.h"
#include "raster/raster.h"

#include <loam/internal/vectorise.h>

/* Of one channel, over a row of level 0. */
typedef struct loam_moments {
    double sum, squares;
    float least, most;
} loam_moments;

/* Of a row of any level, in steps of 1/255. */
typedef struct loam_roughness {
    uint32_t sum, most;
} loam_roughness;

enum {
    LOAM_LUMA = LOAM_CHANNEL_COUNT /* the brightness, which is measured as a channel */
};

typedef struct loam_preparation {
    loam_material *material;
    const loam_material_desc *desc;
    loam_isa isa;
    loam_arena arena;
    loam_error *error;
    float *floats; /* room for a raster of level 0, or of the height map */
    struct loam_srgb_tables *srgb;
    /* For each level that is left out, the rows that statistics read: see loam_row_step. */
    loam_mip samples[LOAM_MAX_MIPS];
    loam_moments (*moments)[LOAM_LUMA + 1];
    loam_roughness *roughness[LOAM_MAX_MIPS];

    loam_progress progress;
    double done, step[2]; /* of the whole: what was reported, and the ends of the present step */
} loam_preparation;

/* Begins a step that is `share` of the whole, and returns the hook for it. */
const loam_progress *loam_preparation_step(loam_preparation *job, double share);

/* Row `y` of a plane, if that is kept or sampled; else NULL. */
uint32_t *loam_held_row(const loam_preparation *job, int level, int plane, int y);

/* Functions on rows return false only when memory runs out. `scratch` is cleared between rows. */
typedef bool (*loam_row_task)(void *data, int y, loam_arena *scratch);
/* A step that does each row of a raster of this size, in parallel. */
loam_status loam_each_row(loam_preparation *job, double share, loam_raster size, loam_row_task task,
                          void *data);

enum {
    LOAM_MOST_ROWS = 5,       /* channels in a pyramid */
    LOAM_WHOLE_TEXELS = 32768 /* a mip this small is always held whole */
};

/* Channels whose mips are filtered together, unquantised. */
typedef struct loam_pyramid {
    int count;
    /* Gives a row of level 0, perhaps more than once. */
    bool (*read)(void *data, int y, float *const *rows, loam_arena *scratch);
    /* Sees a level that is held whole before its rows are stored. May be NULL. */
    void (*begin)(void *data, int level, const loam_raster *rasters);
    /* Gets each row of each level once, from any thread. */
    bool (*store)(void *data, int level, int y, float *const *rows, loam_arena *scratch);
    void *data;
} loam_pyramid;

loam_status loam_pyramid_run(loam_preparation *preparation, double share,
                             const loam_pyramid *pyramid);

/* A wide blur of a raster that wraps, made at a size where the deviation is about `texels`. */
typedef struct loam_wide_blur {
    loam_raster small;
    loam_resizer enlarger;
} loam_wide_blur;

loam_status loam_wide_blur_make(loam_preparation *job, loam_raster from, const double deviation[2],
                                double texels, loam_wide_blur *blur);
/* At the size of `from`. NULL if memory runs out. */
float *loam_wide_blur_row(const loam_wide_blur *blur, int y, loam_arena *scratch);

/* Widens `range`, a least and a most, to hold the values. */
void loam_range_widen(loam_isa isa, const float *values, int count, float range[2]);

/* Fills every mip of every plane that the material has, but for ranks and their spread, and
 * measures its rows. */
loam_status loam_material_pack(loam_preparation *job);
/* Packs level 0 of colour, surface or relief again, and hands each row to `use`. Colour has two
 * planes. */
typedef void (*loam_texel_task)(void *data, int y, uint32_t *const *planes);
loam_status loam_material_repack(loam_preparation *job, int plane, loam_texel_task use, void *data);

/* Notes a row of colour (with its second plane), surface or relief for loam_material_measure. */
void loam_measure_row(const loam_preparation *job, int level, int plane, int y,
                      uint32_t *const *planes);
/* Sums those to the means, bounds and deviations. */
void loam_material_measure(loam_preparation *job);

/* Fills the `histogram` tiling's table. */
loam_status loam_material_tabulate(loam_preparation *job);

/* Chooses the source of the ranks, and fills them and their spread into every mip. */
loam_status loam_material_rank(loam_preparation *job);

#define LOAM_TEXEL_RUN 256

typedef struct loam_texels {
    _Alignas(64) float channels[LOAM_LUMA + 1][LOAM_TEXEL_RUN];
} loam_texels;

/* The first plane that a channel is decoded from. */
static inline int loam_channel_plane(int channel) {
    if (channel <= LOAM_BLUE || channel == LOAM_LUMA)
        return LOAM_PLANE_RED_GREEN;
    return channel <= LOAM_OCCLUSION ? LOAM_PLANE_SURFACE : LOAM_PLANE_RELIEF;
}

/* Decodes up to LOAM_TEXEL_RUN texels of colour, surface or relief, as loam_fetch does. */
void loam_texels_decode(loam_isa isa, int plane, uint32_t *const *planes, int first, int count,
                        loam_texels *texels);

static inline size_t loam_mip_place(const loam_mip *mip, int x, int y) {
    return (size_t)y * (size_t)(mip->width + 1) + (size_t)x;
}

static inline loam_raster loam_mip_size(const loam_mip *mip) {
    return (loam_raster){NULL, mip->width, mip->height};
}

/* Some 256 rows are enough for a statistic. An odd step does not keep hitting the same course of a
 * brick wall. */
static inline int loam_row_step(const loam_mip *mip) {
    return mip->height / 256 | 1;
}

/* 0..1 to 0..most, rounded. NaN gives 0. */
static inline uint32_t loam_quantise(float value, float most) {
    float clamped = LOAM_MAX(value, 0.0f);
    clamped = LOAM_MIN(clamped, 1.0f);
    return (uint32_t)(int32_t)(clamped * most + 0.5f);
}

/* Ranks are stored as (128 + 42.5 z) / 255, and their spread over 1.5. */
#define LOAM_RANK_ZERO 128
#define LOAM_RANK_STEPS 42.5f
#define LOAM_MOST_SPREAD 1.5f

/* What a plane holds where the material lacks its maps. */
#define LOAM_PLAIN_SURFACE (128u | 128u << 8 | 204u << 16 | 255u << 24)
#define LOAM_PLAIN_RELIEF 32768u

static inline uint32_t loam_mip_texel(const loam_mip *mip, int plane, size_t place) {
    if (mip->planes[plane])
        return mip->planes[plane][place];
    return plane == LOAM_PLANE_SURFACE ? LOAM_PLAIN_SURFACE : LOAM_PLAIN_RELIEF;
}

#endif
