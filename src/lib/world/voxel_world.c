/* What a world offers when its surface is made of voxels. */
#include "rules/voxels.h"
#include "world/assemble.h"

#include <loam/voxels.h>

#include <stdlib.h>

int loam_world_voxel_kind(const loam_world *world, int value, int up) {
    if (!world || !world->rules.voxels || value < 0 || value > 255)
        return 0;
    return world->rules.voxels->kind_of[value][LOAM_CLAMP(up, -1, 1) + 1];
}

int loam_world_voxel_layers(const loam_world *world, int kind, int *layers) {
    const loam_voxel_rules *voxels = world ? world->rules.voxels : NULL;
    if (!voxels || !layers || kind <= -voxels->kind_count || kind >= voxels->kind_count)
        return 0;
    const voxel_kind *found = &voxels->kinds[abs(kind)];
    int count = 0;
    layers[count++] = found->base;
    for (int layer = 0; layer < world->info.layer_count; layer++)
        if (loam_layer_set_has(&voxels->overlays[found->overlay], layer))
            layers[count++] = layer;
    return count;
}

loam_status loam_voxel_bands(const loam_world *world, const loam_sites *sites, float season,
                             loam_bands *bands, loam_arena *arena, loam_error *error) {
    loam_weights *made = LOAM_TAKE(arena, loam_weights, bands->count);
    if (!made)
        return loam_no_memory(error);
    loam_rules rules = world->rules;
    for (int band = 0; band < bands->count; band++) {
        rules.voxel_band = 1 + band;
        LOAM_TRY(loam_rules_weigh(&rules, sites, season, &made[band], arena, error));
        bands->bands[band] = &made[band];
    }
    return LOAM_OK;
}
