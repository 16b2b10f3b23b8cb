/* A block: the batch of points that surfaces and rules hand to a back end. */
#ifndef LOAM_LIB_BLOCK_H
#define LOAM_LIB_BLOCK_H

#include "base/lanes.h"
#include "kernels/uniforms.h"

#include <loam/internal/overlays.h>

#include <stdint.h>

/* How a block's points are given. The value is the number of planes. */
typedef enum loam_frame {
    /* loam_point_flat((first[0] + x + 0.5) * pixel[0], (first[1] + y + 0.5) * pixel[1], ...) */
    LOAM_FRAME_FLAT = 0,
    /* The same through loam_point_lift, with planes of altitude, rise_x and rise_z. */
    LOAM_FRAME_LIFTED = 3,
    /* A plane for each field of LoamPoint before its chart, in its order. */
    LOAM_FRAME_FREE = 15,
    /* And for each of the chart's. */
    LOAM_FRAME_CHARTED = 24
} loam_frame;

/* A layer that has some weight in the block. */
typedef struct loam_slot {
    int layer;
    LoamOrigin origins[3]; /* its top, side and front, for the block's anchor */
    /* One plane per band. 65535 is a weight of 1; the evaluator gets value / 65536. */
    const uint16_t *weights;
} loam_slot;

typedef struct loam_block {
    int x, y;          /* of its first pixel in the caller's rectangle */
    int width, height; /* pixels */
    int pitch;         /* values per row of each plane; a plane has pitch * height */
    loam_frame frame;
    int first[2];   /* pixels from the anchor to its first pixel */
    float pixel[2]; /* metres */
    const float *points;
    int bands;              /* planes of weights per slot */
    int slot_count;         /* at least 1 */
    const loam_slot *slots; /* in the order that the method wants */
    /* NULL, or LOAM_OVERLAY_PLANES planes. With puddles, the world's first slot is always there. */
    const uint16_t *overlay;
} loam_block;

#endif
