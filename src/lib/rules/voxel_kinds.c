/* Which layers lie on each face of each palette index. */
#include "rules/voxels.h"

#include <string.h>

static bool has_rules(const loam_rules *rules, int index) {
    const loam_layer_desc *layer = &rules->layers[index];
    for (int g = 0; g < rules->group_count; g++) {
        const loam_group_desc *group = &rules->groups[g];
        if (group->condition_count > 0 && group->first_layer > 0 && index >= group->first_layer &&
            index < group->first_layer + group->layer_count)
            return true;
    }
    return layer->condition_count > 0 || layer->amount < 1 || layer->cover >= 0 ||
           layer->paint.image.pixels;
}

static bool names(const loam_layer_desc *layer, int value, unsigned face) {
    return (layer->faces == 0 || layer->faces & face) &&
           (layer->palette_count == 0 ||
            memchr(layer->palette, value, (size_t)layer->palette_count));
}

static int find_kind(const loam_rules *rules, loam_voxel_rules *voxels, int value, unsigned face) {
    voxel_kind kind = {0};
    loam_layer_set overlay = {0};
    for (int i = rules->layer_count - 1; i > 0 && kind.base == 0; i--) {
        if (!names(&rules->layers[i], value, face))
            continue;
        if (has_rules(rules, i))
            overlay.bits[i / 8] |= 1 << i % 8;
        else
            kind.base = i;
    }
    while (kind.overlay < voxels->overlay_count &&
           memcmp(&voxels->overlays[kind.overlay], &overlay, sizeof overlay) != 0)
        kind.overlay++;
    if (kind.overlay == voxels->overlay_count)
        voxels->overlays[voxels->overlay_count++] = overlay;
    int index = 1;
    while (index < voxels->kind_count && memcmp(&voxels->kinds[index], &kind, sizeof kind) != 0)
        index++;
    if (index == voxels->kind_count)
        voxels->kinds[voxels->kind_count++] = kind;
    return rules->layers[kind.base].crisp ? -index : index;
}

static loam_status take_palette(loam_layer_desc *layer, bool on_voxels, loam_arena *memory,
                                loam_error *error) {
    if (!on_voxels && (layer->palette_count || layer->faces || layer->crisp))
        return loam_invalid(error, "palette, faces and crisp are for voxels");
    if (layer->palette_count < 0 || (layer->palette_count > 0 && !layer->palette))
        return loam_invalid(error, "palette_count is %d: give that many indices",
                            layer->palette_count);
    if (layer->faces & ~(unsigned)LOAM_FACES_ALL)
        return loam_invalid(error, "faces is %u: give loam_faces bits", layer->faces);
    if (layer->palette_count == 0)
        return LOAM_OK;
    uint8_t *copy = LOAM_TAKE(memory, uint8_t, layer->palette_count);
    if (!copy)
        return loam_no_memory(error);
    layer->palette = memcpy(copy, layer->palette, (size_t)layer->palette_count);
    return LOAM_OK;
}

loam_status loam_voxel_rules_init(loam_rules *rules, const loam_blend_desc *blend,
                                  loam_arena *memory, loam_error *error) {
    bool on_voxels = rules->surface->info.kind == LOAM_SURFACE_VOXELS;
    for (int i = 0; i < rules->layer_count; i++) {
        loam_status status = take_palette(&rules->layers[i], on_voxels, memory, error);
        LOAM_TRY(loam_rules_blame(rules, i, status, error));
    }
    if (!on_voxels && blend->method == LOAM_METHOD_VOXEL)
        return loam_invalid(error, "the method 'voxel' is for voxels: use 'height' or 'settle'");
    if (!on_voxels)
        return LOAM_OK;
    if (rules->stacking != LOAM_STACKING_OVER)
        return loam_invalid(error, "layers on voxels are laid over one another: use masks in place "
                                   "of splat weights");
    if (rules->layers[0].paint.image.pixels) {
        loam_status status = loam_invalid(
            error, "on voxels the first layer lies under the others, so it cannot be painted "
                   "over them: add it again, last, with the paint");
        return loam_rules_blame(rules, 0, status, error);
    }
    loam_voxel_rules *voxels = LOAM_TAKE(memory, loam_voxel_rules, 1);
    if (!voxels)
        return loam_no_memory(error);
    memset(voxels, 0, sizeof *voxels);
    voxels->kind_count = voxels->overlay_count = 1;
    voxels->stairs = blend->method == LOAM_METHOD_VOXEL;
    voxels->zone = blend->zone;
    voxels->corner = blend->corner;
    const unsigned faces[] = {LOAM_FACES_BOTTOM, LOAM_FACES_SIDE, LOAM_FACES_TOP};
    for (int value = 1; value < 256; value++)
        for (int k = 0; k < 3; k++)
            voxels->kind_of[value][k] = (int16_t)find_kind(rules, voxels, value, faces[k]);
    rules->voxels = voxels;
    rules->masks_only = false;
    for (int k = 0; k < 2; k++)
        rules->detail[k] = LOAM_MIN(rules->detail[k], rules->surface->info.spacing / 2);
    return LOAM_OK;
}
