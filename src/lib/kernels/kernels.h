/* The per-pixel loops that any stage may call. cpu/ compiles them once for each instruction set.
 * Planes come from an arena, and counts are multiples of LOAM_LANES. */
#ifndef LOAM_LIB_KERNELS_H
#define LOAM_LIB_KERNELS_H

#include "base/arena.h"
#include "base/lanes.h"
#include "kernels/uniforms.h"

#include <loam/bake.h>

/* Each belongs to the stage that calls the kernel. */
struct loam_axis;
struct loam_block;
struct loam_gullies;
struct loam_pair;
struct loam_pair_mips;

enum {
    LOAM_OCTAVES = 5
};

typedef struct loam_noise {
    int count;
    struct {
        float frequency, amplitude;
        float origin[3]; /* the anchor in skewed coordinates, less the whole cells in `key` */
        uint32_t key;
    } octaves[LOAM_OCTAVES];
    const float *position[3];
    /* East and south: the size of a seamless canvas, else 0, and where the anchor lies in it. */
    float period[2], anchor[2];
} loam_noise;

/* A condition, with every quantity in its field's unit. */
typedef struct loam_test {
    const float *values;
    LoamTest thresholds;
    float blur; /* the deviation of noise that is too fine for the sites */
    bool of_line;
    float breakup;
    loam_noise noise; /* for the breakup */
    const float *curve;
    int curve_count;
} loam_test;

/* What loam_kernels.take found. */
enum {
    LOAM_SOME_TAKEN = 1,
    LOAM_SOME_LEFT = 2
};

typedef struct loam_kernels {
    /* See loam_window_interpolate. `rows` is scratch for x->count by y->size. */
    void (*interpolate)(const float *window, const struct loam_axis *x, const struct loam_axis *y,
                        float *rows, float *values);
    /* Adds gullies to one row of sites. */
    void (*carve)(const struct loam_gullies *gullies, int row);
    void (*slope)(const float *rise_x, const float *rise_z, int count, float *degrees);
    void (*aspect)(const float *rise_x, const float *rise_z, float east, float south, int count,
                   float *degrees);
    /* The noise field, from 0 to 1. */
    void (*noise)(const loam_noise *noise, int count, float *values);
    /* Multiplies `opacity` by the condition. Returns whether any is left. */
    bool (*test)(const loam_test *test, int count, float *opacity);
    /* Turns `opacity` into that part of `left`, and takes it from `left`. */
    unsigned (*take)(float *opacity, float *left, int count);
    /* Weights to 16 bits. Returns whether any is not 0. */
    bool (*quantise)(const float *weights, int count, uint16_t *values);
    /* Runs the evaluator and writes the block's part of the maps and shares. `layers` has each
     * slot's constants. Returns false if memory runs out. */
    bool (*blend)(const LoamBlend *blend, LoamLayer *layers, const struct loam_block *block,
                  const loam_bake_desc *outputs, loam_arena *arena);
    /* sRGB pixels to planes of linear light. Any `count` will do. */
    void (*pair_decode)(const uint8_t *srgb, int channels, int count, const uint16_t linear[256],
                        float *const rgb[3]);
    /* One row of a mip from four of the mip below. `sums` is scratch for a row of those. */
    void (*pair_reduce)(const float *const rows[4], const float filter[4], int count, float *sums,
                        float *out);
    /* The difference of two rows as mips would store them. */
    void (*pair_subtract)(const float *under, const float *over, int count, const uint16_t *stored,
                          float *out);
    /* Writes a patch of the result. Returns false if memory runs out. */
    bool (*pair_combine)(const struct loam_pair *pair, const struct loam_pair_mips *mips,
                         loam_rect rect, loam_arena *arena);
} loam_kernels;

const loam_kernels *loam_kernels_of(const loam_context *context);

extern const loam_kernels loam_kernels_scalar, loam_kernels_sse2, loam_kernels_avx2,
    loam_kernels_avx512, loam_kernels_neon;

#endif
