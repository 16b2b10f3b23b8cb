/* Materials: tileable sets of maps, prepared once and shared by any number of layers. */
#ifndef LOAM_MATERIAL_H
#define LOAM_MATERIAL_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum loam_map {
    LOAM_MAP_COLOR = 1,
    LOAM_MAP_NORMAL = 2,
    LOAM_MAP_ROUGHNESS = 4,
    LOAM_MAP_OCCLUSION = 8,
    LOAM_MAP_METALNESS = 16,
    LOAM_MAP_HEIGHT = 32
} loam_map;

typedef enum loam_mip_filter {
    LOAM_MIP_FILTER_AUTO = 0, /* wide under the laplacian method, else box */
    LOAM_MIP_FILTER_BOX = 1,  /* what GPUs generate */
    LOAM_MIP_FILTER_WIDE = 2  /* a tent of twice the box's width: (1 3 3 1) / 8 */
} loam_mip_filter;

/* Only `color` is required. The material takes its size; other maps are resampled to it. A missing
 * map reads as flat normal, roughness 0.8, occlusion 1, metalness 0 and height 0.5. Values are
 * clamped to 0..1 and any that is not finite reads as 0, except that a float height map which
 * leaves that range is scaled into it. The pixels are copied. */
typedef struct loam_material_desc {
    size_t struct_size;
    loam_image color;  /* sRGB if integer, linear if float; 1 or 2 channels are grey */
    loam_image normal; /* tangent space, as 0.5 + n / 2; with 2 channels, z is derived */
    loam_channel roughness, occlusion, metalness, height;
    bool normal_directx;        /* green points down the image */
    loam_mip_filter mip_filter; /* auto is box here: see loam_blend_mip_filter */
    /* Skip the ranks, which take most of the preparation. `settle` then cross-fades, and `height`
     * does not soften with distance. See loam_blend_needs_ranks. */
    bool no_ranks;
    loam_progress progress;
    /* Texels across the finest mip that will be read; 0 for all. The smallest mip of at least that
     * width is then the first, which saves the memory of those before it. Every mip that is kept
     * has the same bits either way, and a closer look sees the first one enlarged. */
    int needed_width;
    /* Take only the maps' sizes, and read no pixels. The material is plain grey, but it gives a
     * world the same weights. */
    bool no_texels;
} loam_material_desc;

/* Which map gave the order in which `settle` covers a material's texels. */
typedef enum loam_rank_source {
    LOAM_RANK_NONE = 0, /* every map is flat, or ranks were skipped: it cross-fades */
    LOAM_RANK_HEIGHT = 1,
    LOAM_RANK_NORMAL = 2,
    LOAM_RANK_COLOR = 3
} loam_rank_source;

typedef struct loam_material_info {
    size_t struct_size;
    int width, height, levels;
    unsigned maps; /* the loam_map bits of the maps that were given */
    loam_rank_source rank_source;
    float mean_color[3]; /* linear */
    float height_mean, height_deviation;
    float tilt; /* of the mean normal, in degrees */
    size_t reserved;
    int first_level; /* the finest that was kept: see needed_width */
} loam_material_info;

typedef struct loam_material loam_material;

LOAM_API loam_status loam_material_create(const loam_context *context,
                                          const loam_material_desc *desc, loam_material **material,
                                          loam_error *error);
LOAM_API void loam_material_destroy(loam_material *material);
LOAM_API void loam_material_describe(const loam_material *material, loam_material_info *info);

/* Of the bytes that loam_material_save writes. Later releases load every earlier version. */
#define LOAM_MATERIAL_FORMAT 1

/* Appends bytes to a file or a buffer. */
typedef loam_status (*loam_writer)(void *user, const void *bytes, size_t size, loam_error *error);

/* Writes a prepared material, in pieces, so that loam_material_load need not prepare it again. */
LOAM_API loam_status loam_material_save(const loam_material *material, loam_writer write,
                                        void *user, loam_error *error);

typedef struct loam_saved_material_desc {
    size_t struct_size;
    const void *bytes; /* all that loam_material_save wrote */
    size_t size;
    int needed_width; /* as in loam_material_desc: the bytes of finer mips are never read */
    /* Use the texels where they lie, in a mapped file for example, and copy none. `bytes` is then
     * borrowed, and must be aligned to 4. */
    bool borrow;
    /* Do not read the texels to check them. Damage to them then shows in the picture, but is safe.
     */
    bool unchecked;
    /* If not NULL, loam_material_destroy calls it. A load that fails does not. */
    void (*release)(void *user);
    void *user;
    loam_progress progress;
} loam_saved_material_desc;

/* Fails with LOAM_ERROR_INVALID if the bytes are damaged, cut short or from a later release. */
LOAM_API loam_status loam_material_load(const loam_context *context,
                                        const loam_saved_material_desc *desc,
                                        loam_material **material, loam_error *error);

/* The prepared textures, as a shader reads them. All have four channels and repeat. */
typedef enum loam_texture {
    /* sRGB red, green and blue; rank, as (128 + 42.5 z) / 255 for a standard normal z (linear). */
    LOAM_TEXTURE_COLOR = 0,
    /* Normal x and y (OpenGL, as 0.5 + n / 2), roughness, occlusion. */
    LOAM_TEXTURE_SURFACE = 1,
    /* Height; metalness; spread, the deviation of z inside the texel over 1.5; the height with its
     * swells levelled, which every tiling but `repeat` reads. */
    LOAM_TEXTURE_RELIEF = 2,
    /* The `histogram` tiling's table, 128 x 16 with one row per mip: brightness to Gaussian in
     * red, back in green, the mip's mean roughness in blue. It has one level and clamps. */
    LOAM_TEXTURE_TABLE = 3
} loam_texture;

#define LOAM_TABLE_WIDTH 128
#define LOAM_TABLE_HEIGHT 16

/* Copies one level of a prepared texture into `image`: four channels, LOAM_U8 or LOAM_U16, of size
 * max(1, width >> level) by max(1, height >> level). Colour and surface are exact in 8 bits, relief
 * and table in 16. A level before the material's first is that one, enlarged. */
LOAM_API loam_status loam_material_read(const loam_material *material, loam_texture texture,
                                        int level, const loam_image *image, loam_error *error);

#ifdef __cplusplus
}
#endif
#endif
