/* One instruction set's kernels. The including file defines LOAM_WIDTH and LOAM_KERNELS. */
#include "base/image.h"
#include "kernels/kernels.h"
#include "kernels/operators.h"
#include "material/material.h"
#include "pair/pair.h"
#include "raster/window.h"
#include "surface/gullies.h"
#include "world/block.h"

/* clang-format off */
#include "cpu/interpolate.inc"
#include "cpu/gullies.inc"
#include "cpu/rules.inc"
#include "cpu/sampler.inc"
#include "cpu/blend.inc"
#include "cpu/pair.inc"
/* clang-format on */

const loam_kernels LOAM_KERNELS = {
    .interpolate = interpolate_window,
    .carve = carve_row,
    .slope = measure_slope,
    .aspect = measure_aspect,
    .noise = measure_noise,
    .test = test_condition,
    .take = take_weight,
    .quantise = quantise_weights,
    .blend = blend_block,
    .pair_decode = pair_decode,
    .pair_reduce = pair_reduce,
    .pair_subtract = pair_subtract,
    .pair_combine = pair_combine,
};
