/* Shading: the constants that the shader library needs to draw a world. See docs/shaders.md. */
#ifndef LOAM_SHADING_H
#define LOAM_SHADING_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One field of the shader library's LoamLayer or LoamBlend. */
typedef struct loam_constant {
    const char *name; /* as written after the dot: "scale", "top.whole_u" */
    bool integer;     /* int, else float */
} loam_constant;

/* A field's value. One word per field, in order, is the struct as std430 lays it out. */
typedef union loam_word {
    float number;
    int32_t integer;
} loam_word;

#define LOAM_MAX_CONSTANTS 256 /* of either struct, in any release */

/* The fields in order, by index from 0; NULL past the last. They are those of the shader library of
 * the same release: a later one may have more, so go by name or by count. */
LOAM_API const loam_constant *loam_layer_constant(int index);
LOAM_API const loam_constant *loam_blend_constant(int index);
LOAM_API int loam_layer_constant_count(void);
LOAM_API int loam_blend_constant_count(void);

typedef struct loam_shading_desc {
    size_t struct_size;
    /* The world position, in metres, that the shader's positions count from. Keep it near the
     * camera, and fetch the constants again when it moves: the picture does not change, and keeps
     * its detail. */
    double anchor[3];
    unsigned maps; /* the loam_map bits that the shader uses, which saves taps; 0 for all */
} loam_shading_desc;

/* Writes loam_layer_constant_count() words. `material` is set to the layer's index. `desc` may be
 * NULL for every map and the world's own origin. */
LOAM_API loam_status loam_world_layer_constants(const loam_world *world, int layer,
                                                const loam_shading_desc *desc, loam_word *words,
                                                loam_error *error);
/* Writes loam_blend_constant_count() words. */
LOAM_API void loam_world_blend_constants(const loam_world *world, loam_word *words);

/* Spaces a struct's words out as std140 lays it out, for a uniform block: OpenGL 3.3 and WebGL 2
 * have no other. Returns how many `spaced` has, at most LOAM_MAX_CONSTANTS, which is also the
 * stride of an array of them. The two may not overlap. */
LOAM_API int loam_layer_constants_std140(const loam_word *words, loam_word *spaced);
LOAM_API int loam_blend_constants_std140(const loam_word *words, loam_word *spaced);

/* The layer that belongs in a slot, since a method wants them in its own order; -1 past the last.
 * Leaving layers out is fine, as long as the rest keep this order. */
LOAM_API int loam_world_slot_layer(const loam_world *world, int slot);

#ifdef __cplusplus
}
#endif
#endif
