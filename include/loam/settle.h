/* The `settle` blend by itself, for a shader or a program that has its own textures and mips. See
 * docs/paste.md. */
#ifndef LOAM_SETTLE_H
#define LOAM_SETTLE_H

#include "material.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Fills `image`, of the material's size with 3 or 4 channels of LOAM_U8, as `loam prepare` does.
 * With z the standard normal rank of a texel's height, red is z / 6 + 0.5 and green z * z / 9, so
 * any linear filter of them gives a mean and a variance. Blue is 0 and alpha 255. A material
 * without ranks gives values with which loam_settle cross-fades. */
LOAM_API loam_status loam_material_ranks(const loam_material *material, const loam_image *image,
                                         loam_error *error);

/* How much the settling layer shows, from 0 to 1; its mean over an area is `weight`. `rank` is red
 * and green of the firm layer's ranks, from 0 to 1, filtered over the pixel. */
LOAM_API float loam_settle(const float rank[2], float weight);

#ifdef __cplusplus
}
#endif
#endif
