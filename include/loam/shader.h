/* The material generator: a world as source text and textures for an engine, in memory. See
 * docs/shaders.md for what the text offers. */
#ifndef LOAM_SHADER_H
#define LOAM_SHADER_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum loam_language {
    LOAM_LANGUAGE_GLSL = 0,
    LOAM_LANGUAGE_HLSL = 1,
    LOAM_LANGUAGE_WGSL = 2,
    LOAM_LANGUAGE_GODOT = 3
} loam_language;

/* Where a material gets its weights. Under splat, vertex and given, the layers without `over` are
 * painted, and those with it are laid on top as under live. Voxels take rules or live, alike. */
typedef enum loam_weights_source {
    LOAM_WEIGHTS_RULES = 0,  /* the rules, baked into a texture; seasons still move */
    LOAM_WEIGHTS_SPLAT = 1,  /* a texture with a channel for each painted layer, to replace */
    LOAM_WEIGHTS_VERTEX = 2, /* a vertex colour */
    LOAM_WEIGHTS_LIVE = 3,   /* the rules, run at each pixel on its own position and normal */
    LOAM_WEIGHTS_GIVEN = 4   /* the calling shader */
} loam_weights_source;

typedef enum loam_quality {
    LOAM_QUALITY_HIGH = 0,
    LOAM_QUALITY_MEDIUM = 1,
    LOAM_QUALITY_LOW = 2,
    LOAM_QUALITY_PHONE = 3
} loam_quality;

/* Zeroed is the default, but for `world`. */
typedef struct loam_shader_desc {
    size_t struct_size;
    const loam_world *world; /* borrowed, with its surface and materials, by the result */
    const char *title;       /* for the text's first comment; may be NULL */
    loam_language language;
    loam_weights_source weights;

    loam_quality quality;
    int layers;       /* blended at one pixel, 1 to 8; these three are 0 for the preset's */
    int texture_size; /* materials are halved until they are at most this many texels across */
    int map_size;     /* texels across the maps of weights and fields, up to 8192 */

    float season;     /* of splat weights, and the default of the parameter */
    double anchor[3]; /* the world position, in metres, that the shader's positions count from */

    bool parameters; /* uniforms in place of literals */
    bool lean;       /* only the functions that the material calls */
    bool debug;      /* keeps loam_material_debug in a lean material */
    bool height;     /* blends the height too */
    bool trilinear;  /* reads name a mip, not gradients */
    bool compact;    /* one loop for all layers */
    bool rebase;     /* adds loam_material_rebased */
    bool seat;       /* adds loam_material_seat to a terrain's, with a texture of its altitudes */
    bool compress;   /* the caller stores the materials as BC3: their channels are ordered for it */
    bool rules_given; /* the given weights hold the layers' rules already, so none is missed */

    loam_progress progress;
} loam_shader_desc;

/* It does not change, so any threads may read it. */
typedef struct loam_shader loam_shader;

LOAM_API loam_status loam_shader_create(const loam_shader_desc *desc, loam_shader **shader,
                                        loam_error *error);
LOAM_API void loam_shader_destroy(loam_shader *shader);

/* What this and the next three functions point to belongs to the shader. */
typedef struct loam_shader_info {
    size_t struct_size;
    const char *text; /* ASCII */
    int layers_per_pixel;
    double map_texel;       /* metres across a texel of the maps; 0 if there are none */
    size_t parameter_bytes; /* of the parameters' uniform block, in languages that have one */
} loam_shader_info;

LOAM_API void loam_shader_describe(const loam_shader *shader, loam_shader_info *info);

/* An array of RGBA8 textures. Later releases may add fields, here and in the next two. */
typedef struct loam_shader_texture {
    const char *name; /* in the text */
    int width, height, slices, levels;
    bool srgb, repeats; /* else it clamps */
    bool compressed;    /* it is meant for BC3 */
} loam_shader_texture;

/* A uniform of one to three floats. */
typedef struct loam_shader_parameter {
    const char *name; /* in the text */
    const char *key;  /* as in a recipe: "tint", "altitude.above" */
    int layer;        /* -1 for the world's own */
    int count;
    bool color;         /* linear */
    float value[3];     /* the world's */
    double least, most; /* a useful range; a threshold on a texture works only within it */
    size_t offset;      /* bytes into the uniform block */
} loam_shader_parameter;

typedef struct loam_shader_note {
    const char *text;
    bool warning; /* the material leaves out or changes something that the world asks for */
} loam_shader_note;

/* Each by index from 0, which is also a texture's binding; NULL past the last. */
LOAM_API const loam_shader_texture *loam_shader_texture_at(const loam_shader *shader, int index);
LOAM_API const loam_shader_parameter *loam_shader_parameter_at(const loam_shader *shader,
                                                               int index);
LOAM_API const loam_shader_note *loam_shader_note_at(const loam_shader *shader, int index);

/* Copies one level of one slice of a texture into `texels`: packed rows of four bytes a texel,
 * max(1, width >> level) by max(1, height >> level). */
LOAM_API loam_status loam_shader_read(const loam_shader *shader, int texture, int slice, int level,
                                      uint8_t *texels, loam_error *error);

/* The files of the shader library in a language, by index from 0: sets `name` and returns the text,
 * both static. NULL past the last. */
LOAM_API const char *loam_shader_library(loam_language language, int index, const char **name);

#ifdef __cplusplus
}
#endif
#endif
