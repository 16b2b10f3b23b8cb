#include "baking/advice.h"

#include "inputs.h"

#include <loam/io/image.h>

#include <math.h>

#define DEFAULT_LEVELS 4 /* see loam_blend_desc */

/* The layer that settles last takes what is left, so its own relief is never used. */
static int last_to_settle(const loam_world_desc *desc) {
    int last = 0;
    for (int i = 1; i < desc->layer_count; i++)
        if (desc->layers[i].firmness <= desc->layers[last].firmness)
            last = i;
    return last;
}

static float softness_of(const loam_world_desc *desc, int index) {
    float own = desc->layers[index].softness;
    return own < 0 ? desc->blend->softness : own;
}

static void warn_of_ignored_softness(tool_run *tool, const loam_world_desc *desc,
                                     loam_notes notes) {
    int last = last_to_settle(desc), before = last == 0;
    for (int i = 0; i < desc->layer_count; i++)
        if (i != last && desc->layers[i].firmness <= desc->layers[before].firmness)
            before = i;
    if (desc->layers[last].softness < 0 || softness_of(desc, last) == softness_of(desc, before))
        return;
    const char *name = desc->layers[last].name;
    notes.report(
        notes.user,
        &(loam_note){LOAM_NOTE_WARNING, "key-ignored",
                     tool_format(tool,
                                 "the softness of %s does nothing, as it settles into the "
                                 "others: an edge is drawn with the firmer layer's, such as "
                                 "that of %s; set it there, or give %s more firmness",
                                 name, desc->layers[before].name, name)});
}

static bool lie_alike(const loam_layer_desc *a, const loam_layer_desc *b) {
    return a->material == b->material && a->repeat == b->repeat && a->rotation == b->rotation &&
           a->offset[0] == b->offset[0] && a->offset[1] == b->offset[1] && a->seed == b->seed &&
           a->tiling == b->tiling && a->rotate == b->rotate && a->projection == b->projection &&
           a->filter == b->filter && a->invert_height == b->invert_height;
}

static void advise_on_copies(tool_run *tool, const loam_world_desc *desc, loam_notes notes) {
    const loam_layer_desc *last = &desc->layers[last_to_settle(desc)];
    for (const loam_layer_desc *b = desc->layers; b < desc->layers + desc->layer_count; b++) {
        loam_material_info material = {.struct_size = sizeof material};
        loam_material_describe(b->material, &material);
        const loam_layer_desc *a = desc->layers;
        while (a < b && !lie_alike(a, b))
            a++;
        const loam_layer_desc *softer = a->firmness < b->firmness ? a : b;
        loam_note note = {LOAM_NOTE_WARNING, "key-ignored", NULL};
        if (a == b && b->aligned && !tool_given(tool, "aligned"))
            note.text =
                tool_format(tool,
                            "'aligned' does nothing for %s: it needs an earlier layer of the "
                            "same material, placed and tiled alike",
                            b->name);
        if (a < b && !b->aligned && softer != last && !softer->crisp && material.levels > 1)
            note = (loam_note){
                LOAM_NOTE_GUESS, "copy-moved",
                tool_format(
                    tool,
                    "%s is a copy of %s, so `settle` moves the texture of one; to keep their "
                    "stones together, give the copy `aligned: true`, or use --aligned",
                    b->name, a->name)};
        if (note.text)
            notes.report(notes.user, &note);
    }
}

void advise_on_layers(tool_run *tool, const loam_world_desc *desc, loam_notes notes) {
    if (desc->blend->method != LOAM_METHOD_SETTLE || desc->layer_count < 2)
        return;
    warn_of_ignored_softness(tool, desc, notes);
    advise_on_copies(tool, desc, notes);
}

static void advise_on_relief(tool_run *tool, const loam_world_desc *desc, int index,
                             const loam_world_info *world) {
    const loam_layer_desc *layer = &desc->layers[index];
    loam_material_info material = {.struct_size = sizeof material};
    loam_material_describe(layer->material, &material);
    if (layer->crisp)
        return;
    if (world->reads_heights && !(material.maps & LOAM_MAP_HEIGHT))
        tool_note(tool, "%s has no height map, so its height is 0.5 everywhere", layer->name);
    if (world->method != LOAM_METHOD_SETTLE)
        return;
    if (material.rank_source == LOAM_RANK_NORMAL || material.rank_source == LOAM_RANK_COLOR)
        tool_note(tool, "%s has no usable height map, so its rank is derived from its %s",
                  layer->name, material.rank_source == LOAM_RANK_NORMAL ? "normal map" : "colour");
    if (material.rank_source == LOAM_RANK_NONE && index != last_to_settle(desc))
        tool_note(tool,
                  "%s has no relief to settle into, so it cross-fades; a higher firmness lets "
                  "another layer draw the edge",
                  layer->name);
}

/* Whether a mask changes, but nowhere by as much as `across` from one column to the next or `down`
 * from one row to the next. */
static bool is_soft(tool_run *tool, const loam_channel *mask, double across, double down) {
    int width = mask->image.width;
    float *rows = tool_allocate(tool, 2 * (size_t)width, sizeof *rows);
    bool changes = false;
    for (int y = 0; y < mask->image.height; y++) {
        float *row = rows + (y & 1) * (size_t)width,
              *above = y ? rows + (~y & 1) * (size_t)width : row;
        loam_channel_read_row(mask, y, row);
        for (int x = 0; x < width; x++) {
            float sideways = fabsf(row[x] - row[x - (x > 0)]), upward = fabsf(row[x] - above[x]);
            if (sideways >= across || upward >= down)
                return false;
            changes |= sideways > 0 || upward > 0;
        }
    }
    return changes;
}

static void note_cross_fade(tool_run *tool, const char *name) {
    tool_note(tool,
              "the mask of %s is soft, and on a soft mask `mip` mask levels give a plain "
              "cross-fade: use --mask-levels ramp, or a hard mask",
              name);
}

/* Mips of a ramp that is wider than the coarsest of them are the ramp itself. */
static void advise_on_masks(tool_run *tool, const loam_world_desc *desc, int index,
                            const loam_world_info *world) {
    const loam_layer_desc *layer = &desc->layers[index];
    loam_surface_info surface = {.struct_size = sizeof surface};
    loam_surface_describe(desc->surface, &surface);
    double reach = ldexp(world->texel, world->levels + 1);
    for (int k = 0; k < layer->condition_count; k++) {
        const loam_condition *condition = &layer->conditions[k];
        const loam_channel *mask = &condition->mask;
        if (condition->field != LOAM_FIELD_MASK || condition->above.unit || condition->below.unit)
            continue;
        if (desc->blend->feather < reach &&
            !is_soft(tool, mask, surface.width / mask->image.width / reach,
                     surface.depth / mask->image.height / reach))
            continue;
        note_cross_fade(tool, layer->name);
        return;
    }
}

void advise_on_world(tool_run *tool, const loam_world_desc *desc, const loam_world *world) {
    loam_world_info info = {.struct_size = sizeof info};
    loam_world_describe(world, &info);
    bool mask_mips = info.method == LOAM_METHOD_LAPLACIAN && info.levels > 0 &&
                     info.mask_levels == LOAM_MASK_LEVELS_MIP;
    advise_on_layers(tool, desc, tool_notes(tool));
    for (int i = 0; i < desc->layer_count && desc->layer_count > 1; i++) {
        advise_on_relief(tool, desc, i, &info);
        if (mask_mips)
            advise_on_masks(tool, desc, i, &info);
    }
}

void advise_on_size(tool_run *tool, const loam_layer_desc *layers, int count, int width,
                    int height) {
    for (int i = 0; i < count; i++) {
        loam_material_info material = {.struct_size = sizeof material};
        loam_material_describe(layers[i].material, &material);
        double across = width / (double)layers[i].repeat;
        double down = height / (double)layers[i].repeat * material.width / material.height;
        if (layers[i].tiling != LOAM_TILING_REPEAT || layers[i].name[0] == '#' ||
            fabs(across - round(across)) + fabs(down - round(down)) < 1e-6)
            continue;
        tool_note(tool,
                  "--size crops the materials, whose repeat is %g pixels, so the result does not "
                  "tile; --repeat %d scales them to its width",
                  layers[i].repeat, width);
        return;
    }
}

void advise_on_pair(tool_run *tool, const char *name, const loam_pair_desc *pair) {
    int levels = pair->blend->levels < 0 ? DEFAULT_LEVELS : pair->blend->levels;
    double step = ldexp(1, -levels - 1);
    if (pair->blend->method == LOAM_METHOD_LAPLACIAN && levels > 0 &&
        is_soft(tool, &pair->mask, step, step))
        note_cross_fade(tool, name);
}
