#ifndef LOAM_LIB_WORLD_H
#define LOAM_LIB_WORLD_H

#include "base/arena.h"
#include "kernels/uniforms.h"
#include "rules/rules.h"
#include "world/block.h"

#include <loam/world.h>

#include <stdatomic.h>

struct loam_world {
    const loam_context *context;
    loam_arena memory; /* everything that the world owns */
    loam_world_info info;
    loam_blend_desc desc; /* with nothing left automatic */
    loam_rules rules;     /* which hold the layers' descriptors */
    loam_edit edit;
    uint64_t rules_key, look_key; /* of the descriptors as they were given */
    loam_world *surveyed;         /* that this is a painted copy of, or NULL: see painted.c */
    atomic_int *copies;           /* of the surveyed world, which outlasts them */

    loam_world *puddles, *color_map; /* NULL if there is none: see overlays.c */
    float map_amount;

    LoamBlend blend;
    /* Without origins, and reading every map that the material has. */
    LoamLayer *layers;
    double (*offsets)[2]; /* of each layer, in textures */
    int *order;           /* the layers, in the order that the method wants its slots */
    bool triplanar;       /* some layer is not planar */
    bool writes_bands;    /* a bake's `weights` are those of each band in turn */
    loam_frame frame;     /* of its blocks */
};

/* Works out `blend`, `layers`, `offsets`, `order`, `triplanar` and `frame`, and the rest of `info`.
 */
loam_status loam_world_derive(loam_world *world, loam_error *error);

/* A copy with more strokes, and the same `changed`. */
loam_status loam_world_paint(const loam_world *world, const loam_stroke *strokes, int count,
                             loam_world **painted, loam_error *error);
/* Areas are x, y, width and height, and are empty with no width. */
void loam_area_unite(double area[4], const double other[4]);
/* These widen `changed` and `weights_changed`: to where the strokes differ, and to a box. */
void loam_world_compare_strokes(loam_world *world, const loam_world *before);
void loam_world_mark_changed(loam_world *world, const double least[2], const double most[2]);

/* A layer's top, side and front origins for points that count from `anchor`. */
void loam_world_origins(const loam_world *world, int layer, const double anchor[3],
                        LoamOrigin origins[3]);

/* A layer's constants, reading only the textures that the method and the loam_map bits need. */
LoamLayer loam_world_constants(const loam_world *world, int layer, unsigned maps);

#endif
