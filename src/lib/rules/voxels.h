/* Rules on voxels: the faces around a site vote, each for its own stack of layers. */
#ifndef LOAM_LIB_RULES_VOXELS_H
#define LOAM_LIB_RULES_VOXELS_H

#include "rules/program.h"

enum {
    VOXEL_MOST_KINDS = 255 * 3
};

typedef struct voxel_kind {
    int base;    /* the layer that lies all over it */
    int overlay; /* 0 for none */
} voxel_kind;

typedef struct loam_voxel_rules {
    int16_t kind_of[256][3]; /* bottom, side and top; negative if crisp */
    /* The first of each stands for air. */
    voxel_kind kinds[VOXEL_MOST_KINDS + 1];
    loam_layer_set overlays[VOXEL_MOST_KINDS + 1]; /* the layers with rules that lie over a face */
    int kind_count, overlay_count;
    bool stairs; /* for the `voxel` method */
    float zone, corner;
} loam_voxel_rules;

/* Sets `rules->voxels` if the surface is made of them, and refuses what needs voxels if not. */
loam_status loam_voxel_rules_init(loam_rules *rules, const loam_blend_desc *blend,
                                  loam_arena *memory, loam_error *error);

/* loam_run_all for rules that have `voxels`. */
loam_status loam_voxel_rules_run(const loam_run *run, loam_weights *weights);

/* For each overlay, the part of each site that it has; NULL where it has none of any. */
loam_status loam_voxel_rules_parts(const loam_run *run, float *parts[VOXEL_MOST_KINDS + 1]);

#endif
