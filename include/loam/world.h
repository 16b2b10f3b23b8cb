/* A world: one surface, its layers and a blend method, surveyed and ready to bake. */
#ifndef LOAM_WORLD_H
#define LOAM_WORLD_H

#include "material.h"
#include "rules.h"
#include "surface.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LOAM_MAX_LAYERS 256
#define LOAM_MAX_BLEND_LEVELS 8

typedef enum loam_method {
    LOAM_METHOD_SETTLE = 0,
    LOAM_METHOD_LINEAR = 1,
    LOAM_METHOD_HEIGHT = 2,
    LOAM_METHOD_HEIGHTLERP = 3,
    LOAM_METHOD_LANDSCAPE = 4,
    LOAM_METHOD_LAPLACIAN = 5,
    LOAM_METHOD_VOXEL = 6 /* for voxels only */
} loam_method;

typedef enum loam_tiling {
    LOAM_TILING_REPEAT = 0,
    LOAM_TILING_HEX = 1,
    LOAM_TILING_HISTOGRAM = 2, /* the default */
    LOAM_TILING_LAPLACIAN = 3
} loam_tiling;

/* Planets and voxels are always triplanar, and canvases always planar. */
typedef enum loam_projection {
    LOAM_PROJECTION_PLANAR = 0, /* straight down */
    LOAM_PROJECTION_TRIPLANAR = 1,
    /* These are for meshes, on which planar means triplanar. */
    LOAM_PROJECTION_UV = 2, /* along its UVs, with `repeat` still in metres */
    LOAM_PROJECTION_OWN = 3 /* once over its UVs, whatever the layer's placement and tiling */
} loam_projection;

/* How a texture is magnified. */
typedef enum loam_mag_filter {
    LOAM_MAG_FILTER_LINEAR = 0,
    LOAM_MAG_FILTER_NEAREST = 1 /* square texels with anti-aliased edges, for pixel art */
} loam_mag_filter;

/* How a layer takes part under the `landscape` method. */
typedef enum loam_mode {
    LOAM_MODE_HEIGHT = 0,
    LOAM_MODE_WEIGHT = 1,
    LOAM_MODE_ALPHA = 2
} loam_mode;

/* Where the `laplacian` method gets its coarser masks. */
typedef enum loam_mask_levels {
    LOAM_MASK_LEVELS_AUTO = 0, /* mip if masks alone set the weights, else ramp */
    LOAM_MASK_LEVELS_MIP = 1,  /* mips of the weights; canvases and terrains only */
    LOAM_MASK_LEVELS_RAMP = 2  /* a soft mask, steepened for the finer bands */
} loam_mask_levels;

/* How the layers' rules become weights. */
typedef enum loam_stacking {
    LOAM_STACKING_OVER = 0, /* the first lies everywhere; each later one is laid over the rest */
    LOAM_STACKING_SPLAT = 1 /* each rule is a weight, normalised; where all are 0, the first */
} loam_stacking;

/* Bits for the faces of a voxel. */
typedef enum loam_faces {
    LOAM_FACES_TOP = 1,
    LOAM_FACES_SIDE = 2,
    LOAM_FACES_BOTTOM = 4,
    LOAM_FACES_ALL = 7
} loam_faces;

/* Start from loam_layer_default(). loam_parameters() has each number's range and default. */
typedef struct loam_layer_desc {
    size_t struct_size;
    const char *name;              /* for messages; may be NULL; copied */
    const loam_material *material; /* borrowed */

    /* The rule. Under LOAM_STACKING_OVER the first layer, and the first of a group, lies
     * everywhere: its conditions and amount do nothing, and it cannot have a `cover`. */
    const loam_condition *conditions; /* copied; they multiply */
    int condition_count;
    float amount;       /* multiplies the conditions */
    float cover;        /* 0 to 1: move the first condition's threshold until the layer's mean
                           weight is this; negative to leave it */
    loam_channel paint; /* borrowed; where white the layer shows, whatever any rule says */

    float repeat;    /* metres per texture width */
    float rotation;  /* degrees, anticlockwise seen from above */
    float offset[2]; /* textures, right and down */
    loam_tiling tiling;
    bool rotate; /* turn each tile at random */
    int seed;
    loam_projection projection;

    float tint[3];      /* linear; multiplies the colour */
    float roughness[2]; /* what the map's 0 and 1 become */
    float normal_strength;
    bool invert_height;
    float height_amplitude; /* scales the height about 0.5 */

    float softness; /* settle: half the width of an edge, in ranks; negative for the blend's */
    float firmness; /* settle: the firmer layer's relief draws the edge; ties go in list order */
    loam_mode mode;

    float macro_tint;      /* strength of slow changes in colour, 0 to 1 */
    float macro_roughness; /* and in roughness */
    float macro_size;      /* metres across them, rounded to `repeat` times a power of two; 0: 32
                              repeats */
    float far_amount;      /* how much of a larger copy of the texture shows from afar, 0 to 1 */
    float far_scale;       /* how many times larger it is, rounded to a power of two */

    /* On voxels, a face shows the last layer without rules that names it, or else the first layer,
     * and later layers with rules that name it are laid over that. Paint counts as such a rule,
     * and the first layer cannot have any. */
    const uint8_t *palette; /* the palette indices that it lies on; copied */
    int palette_count;      /* 0 for all */
    unsigned faces;         /* loam_faces bits; 0 for all */
    bool crisp;             /* its faces do not blend with their neighbours */

    size_t reserved; /* leave 0 */
    /* It is laid over the painted layers by its rule, and is not one of them: under
     * LOAM_STACKING_SPLAT, and in a shader that is given its weights. Not for the first layer. */
    bool over;

    float hue;        /* degrees that the colour turns, from red towards green, before `tint` */
    float saturation; /* 0 for grey, 1 to leave it */
    float patches;    /* settle: negative for the blend's; an edge takes the lesser of its sides' */
    float patch_size; /* 0 for the blend's */
    float thickness;  /* settle: metres that it stands over other layers, for a lip at its edge */
    bool own_color;   /* a colour map does not tint it */

    double paint_region[4]; /* places `paint`, as a condition's `region` does its mask */

    loam_mag_filter filter;
    /* settle: it lies exactly on an earlier layer of its material, whose firmness it takes. Without
     * this, such a copy is moved where a softer layer follows it. */
    bool aligned;
} loam_layer_desc;

/* Start from loam_blend_default(). loam_parameters() has each number's range and default. */
typedef struct loam_blend_desc {
    size_t struct_size;
    loam_method method;
    float softness;     /* settle */
    float depth;        /* height */
    bool match_heights; /* bring all heights to one mean and spread */
    float contrast;     /* heightlerp */
    int levels;         /* Laplacian bands; negative for 4 under laplacian and none under settle */
    bool skip_levels;   /* use every second mip */
    loam_mask_levels mask_levels;
    loam_mip_filter mip_filter;
    float feather; /* widens the edges of masks to this, in the surface's unit */
    float zone;    /* voxels: how far a neighbour reaches into a face, in voxels */
    float corner; /* voxel: from 0 at an edge's middle to 1 at its end, where a neighbour weakens */
    float sharpness; /* voxel */

    size_t reserved;  /* leave 0 */
    float patches;    /* settle: 0 to 1, how far soft weights break up into patches */
    float patch_size; /* metres across the largest, rounded to `repeat` times a power of two */
} loam_blend_desc;

/* What to put in loam_material_desc for materials that `blend` will use; NULL for the default.
 * Puddles need ranks under any method. */
LOAM_API loam_mip_filter loam_blend_mip_filter(const loam_blend_desc *blend);
LOAM_API bool loam_blend_needs_ranks(const loam_blend_desc *blend);

/* Pixels, from the top left. */
typedef struct loam_rect {
    int x, y, width, height;
} loam_rect;

/* Data that the caller has changed. Rectangles of the same data count as the one around them. */
typedef struct loam_change {
    const void *pixels; /* those of a mask's or a paint's image; NULL for the ground */
    loam_rect rect;     /* its pixels; the ground's samples; or voxels' X and Z */
} loam_change;

/* A picture of the whole surface that the blend meets from afar. It is stretched as a mask is. */
typedef struct loam_color_map_desc {
    size_t struct_size;
    loam_channel channels[3]; /* borrowed: red, green and blue */
    bool linear;              /* else sRGB */
    float amount;             /* 0 to 1 */
} loam_color_map_desc;

typedef struct loam_world loam_world;
typedef struct loam_stroke loam_stroke; /* see strokes.h */

typedef struct loam_world_desc {
    size_t struct_size;
    const loam_surface *surface; /* borrowed */
    const loam_layer_desc *layers;
    int layer_count;              /* 1 to LOAM_MAX_LAYERS */
    const loam_blend_desc *blend; /* NULL for the defaults */
    loam_stacking stacking;
    const loam_group_desc *groups; /* in layer order, not overlapping */
    int group_count;

    loam_progress progress; /* of the survey */
    /* A world to take over from whatever has not changed, of the same context. It may be destroyed
     * once this one is made. Changed descriptors are found, and give what a fresh world would.
     * Changed data must be named, and leaves ranges, percentiles, `cover`, flow and `near` as they
     * were until a world is made without `previous`. See docs/editing.md. */
    const loam_world *previous;
    const loam_change *changes;
    int change_count;
    unsigned fields; /* 1 << loam_field, for each to map and measure though no rule needs it */

    const loam_color_map_desc *color_map; /* NULL for none; not on voxels */
    /* The same. Its rule gives the part of the ground that is under water: the conditions,
     * `amount`, `cover` and `paint` count. `patch_size` is metres across a puddle, or 0 for 4. */
    const loam_layer_desc *puddles;

    const loam_stroke *strokes; /* copied; the oldest first */
    int stroke_count;
} loam_world_desc;

/* Checks everything and makes the survey that the rules need, on the context's threads. A world
 * does not change: to edit one, make another with it as `previous`. */
LOAM_API loam_status loam_world_create(const loam_context *context, const loam_world_desc *desc,
                                       loam_world **world, loam_error *error);
LOAM_API void loam_world_destroy(loam_world *world);

typedef struct loam_world_info {
    size_t struct_size;
    const loam_surface *surface; /* the one that it borrows */
    int layer_count;
    unsigned maps; /* the loam_map bits of the maps that some material has */
    loam_method method;
    int levels;                   /* Laplacian bands in use */
    loam_mask_levels mask_levels; /* never auto */
    double texel;                 /* metres across the finest layer's texel */
    int weight_bands;   /* how many bands the method asks a shader's loam_slot_weight for */
    bool reads_heights; /* the method compares the materials' heights as they are */
    /* Where anything may differ from `previous`, and where the weights or the ground may: x, y,
     * width and height as in loam_view. All 0 for nowhere; the whole map without `previous`. */
    double changed[4], weights_changed[4];
} loam_world_info;

LOAM_API void loam_world_describe(const loam_world *world, loam_world_info *info);

/* A layer or a group as the survey left it: thresholds are in their fields' own units, `cover` is
 * solved and masks are feathered. Making a world from these, with no `feather`, gives the same
 * picture. `struct_size` must be set. What they point to belongs to the world; index their
 * `conditions` with loam_desc_at. */
LOAM_API loam_status loam_world_layer(const loam_world *world, int index, loam_layer_desc *layer,
                                      loam_error *error);
LOAM_API loam_status loam_world_group(const loam_world *world, int index, loam_group_desc *group,
                                      loam_error *error);

/* What the survey found of a field. Curvature, cavity and flow are measured only if a rule looks at
 * them. */
typedef struct loam_field_info {
    size_t struct_size;
    double lowest, highest; /* 0% and 100%, in the field's own unit */
    loam_channel map;       /* of cavity and flow, stretched like a mask; belongs to the world */
} loam_field_info;

LOAM_API loam_status loam_world_field(const loam_world *world, loam_field field,
                                      loam_field_info *info, loam_error *error);

/* Each layer's mean weight over the whole surface, measured on a fixed grid at `season`.
 * `coverage` needs room for a value for each layer. */
LOAM_API loam_status loam_world_coverage(const loam_world *world, float season, double *coverage,
                                         loam_error *error);

#ifdef __cplusplus
}
#endif
#endif
