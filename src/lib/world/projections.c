/* Which projections a surface takes, and what a mesh's own maps leave of a layer's placement. */
#include "world/world.h"

loam_status loam_world_project(const loam_surface *surface, loam_layer_desc *layer, int *projection,
                               loam_error *error) {
    bool mesh = surface->info.kind == LOAM_SURFACE_MESH;
    if (!mesh && layer->projection >= LOAM_PROJECTION_UV)
        return loam_invalid(error, "its projection needs a mesh: use planar or triplanar");
    if (layer->projection == LOAM_PROJECTION_OWN) {
        layer->repeat = (float)surface->info.width;
        layer->tiling = LOAM_TILING_REPEAT;
        layer->rotation = layer->offset[0] = layer->offset[1] = layer->far_amount = 0;
    }
    *projection = surface->ops->locate ? (int)LOAM_MAX(layer->projection, LOAM_PROJECTION_TRIPLANAR)
                  : surface->info.kind == LOAM_SURFACE_CANVAS ? LOAM_PROJECTION_PLANAR
                                                              : (int)layer->projection;
    return LOAM_OK;
}
