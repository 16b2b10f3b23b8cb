#include "base/base.h"
#include "world/world.h"

#include <loam/shading.h>

#include <math.h>
#include <string.h>

typedef struct field {
    loam_constant constant;
    size_t offset;
} field;

#define LAYER(name, integer) {{#name, integer}, offsetof(LoamLayer, name)},
#define BLEND(name, integer)
static const field layer_fields[] = {
#include "constants.inc"
};
#undef LAYER
#undef BLEND

#define LAYER(name, integer)
#define BLEND(name, integer) {{#name, integer}, offsetof(LoamBlend, name)},
static const field blend_fields[] = {
#include "constants.inc"
};

int loam_layer_constant_count(void) {
    return LOAM_COUNT(layer_fields);
}

int loam_blend_constant_count(void) {
    return LOAM_COUNT(blend_fields);
}

const loam_constant *loam_layer_constant(int index) {
    return index >= 0 && index < LOAM_COUNT(layer_fields) ? &layer_fields[index].constant : NULL;
}

const loam_constant *loam_blend_constant(int index) {
    return index >= 0 && index < LOAM_COUNT(blend_fields) ? &blend_fields[index].constant : NULL;
}

loam_status loam_world_layer_constants(const loam_world *world, int layer,
                                       const loam_shading_desc *desc, loam_word *words,
                                       loam_error *error) {
    loam_shading_desc ours = {.struct_size = sizeof ours};
    if (!world || !words)
        return loam_invalid(error, "a layer's constants need a world and somewhere to go");
    if (desc)
        LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_shading_desc", error));
    if (layer < 0 || layer >= world->info.layer_count)
        return loam_invalid(error, "there is no layer %d: the world has %d", layer,
                            world->info.layer_count);
    for (int k = 0; k < 3; k++)
        if (!(fabs(ours.anchor[k]) <= LOAM_MAX_METRES))
            return loam_invalid(error, "the anchor is not a finite place");

    LoamLayer constants = loam_world_constants(world, layer, ours.maps ? ours.maps : ~0U);
    LoamOrigin origins[3];
    loam_world_origins(world, layer, ours.anchor, origins);
    constants.top = origins[0];
    constants.side = origins[1];
    constants.front = origins[2];
    for (int i = 0; i < LOAM_COUNT(layer_fields); i++) {
        if (layer_fields[i].offset == offsetof(LoamLayer, material))
            words[i].integer = layer;
        else
            memcpy(&words[i], (const char *)&constants + layer_fields[i].offset, sizeof words[i]);
    }
    return LOAM_OK;
}

void loam_world_blend_constants(const loam_world *world, loam_word *words) {
    for (int i = 0; i < LOAM_COUNT(blend_fields); i++)
        memcpy(&words[i], (const char *)&world->blend + blend_fields[i].offset, sizeof words[i]);
}

/* The fields are scalars, so only this differs: a struct starts and ends on 16 bytes. */
static int space_out(const field *fields, int count, const loam_word *words, loam_word *spaced) {
    int at = 0;
    for (int i = 0; i < count; i++) {
        spaced[at++] = words[i];
        const char *name = fields[i].constant.name;
        const char *next = i + 1 < count ? fields[i + 1].constant.name : ".";
        bool nested = strchr(name, '.') || strchr(next, '.');
        while (nested && strncmp(name, next, strcspn(name, ".") + 1) != 0 && at % 4 != 0)
            spaced[at++].integer = 0;
    }
    return at;
}

int loam_layer_constants_std140(const loam_word *words, loam_word *spaced) {
    return space_out(layer_fields, LOAM_COUNT(layer_fields), words, spaced);
}

int loam_blend_constants_std140(const loam_word *words, loam_word *spaced) {
    return space_out(blend_fields, LOAM_COUNT(blend_fields), words, spaced);
}

int loam_world_slot_layer(const loam_world *world, int slot) {
    return slot >= 0 && slot < world->info.layer_count ? world->order[slot] : -1;
}
