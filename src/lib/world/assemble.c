#include "world/assemble.h"

#include "kernels/kernels.h"

#include <string.h>

bool loam_sites_of_pixels(loam_sites *sites, const double corner[2], loam_rect pixels,
                          loam_arena *arena) {
    sites->width = pixels.width;
    sites->height = pixels.height;
    sites->pitch = loam_pad(pixels.width);
    double *x = LOAM_TAKE(arena, double, sites->pitch),
           *y = LOAM_TAKE(arena, double, pixels.height);
    if (!x || !y)
        return false;
    for (int i = 0; i < sites->pitch; i++)
        x[i] = corner[0] + (pixels.x + i + 0.5) * sites->spacing[0];
    for (int j = 0; j < pixels.height; j++)
        y[j] = corner[1] + (pixels.y + j + 0.5) * sites->spacing[1];
    sites->x = x;
    sites->y = y;
    return true;
}

static loam_status locate_points(const loam_world *world, const loam_sites *sites,
                                 loam_block *block, loam_arena *arena, loam_error *error) {
    const loam_surface *surface = world->info.surface;
    block->frame = world->frame;
    ptrdiff_t count = loam_sites_count(sites);
    float *points = LOAM_TAKE(arena, float, count * block->frame);
    if (!(block->points = points))
        return loam_no_memory(error);
    loam_arena_mark mark = arena->top;
    loam_sites drawn = *sites;
    drawn.drawn = true;
    if (surface->ops->locate)
        LOAM_TRY(surface->ops->locate(surface, sites, points, arena, error));
    else if (world->triplanar)
        LOAM_TRY(surface->ops->measure(surface, &drawn,
                                       &(loam_ground){{points, points + count, points + 2 * count}},
                                       arena, error));
    arena->top = mark;
    return LOAM_OK;
}

loam_status loam_block_assemble(const loam_world *world, const loam_sites *sites,
                                const loam_bands *bands, loam_block *block, loam_arena *arena,
                                loam_error *error) {
    const loam_kernels *kernels = loam_kernels_of(world->context);
    int count = loam_sites_count(sites);
    loam_slot *slots = LOAM_TAKE(arena, loam_slot, world->info.layer_count);
    if (!slots)
        return loam_no_memory(error);
    block->width = sites->width;
    block->height = sites->height;
    block->pitch = sites->pitch;
    block->pixel[0] = (float)sites->spacing[0];
    block->pixel[1] = (float)sites->spacing[1];
    block->bands = bands->count;
    block->slots = slots;
    block->slot_count = 0;
    for (int k = 0; k < world->info.layer_count; k++) {
        int layer = world->order[k];
        /* The puddles' noise lies in its plane. */
        bool present = k == 0 && world->puddles, any = present;
        for (int band = 0; band < bands->count; band++)
            present |= bands->bands[band]->planes[layer] != NULL;
        if (!present)
            continue;
        uint16_t *weights = LOAM_TAKE(arena, uint16_t, count * bands->count), *plane = weights;
        if (!weights)
            return loam_no_memory(error);
        for (int band = 0; band < bands->count; band++, plane += count) {
            if (bands->bands[band]->planes[layer])
                any |= kernels->quantise(bands->bands[band]->planes[layer], count, plane);
            else
                memset(plane, 0, (size_t)count * sizeof *plane);
        }
        if (!any)
            continue;
        loam_slot *slot = &slots[block->slot_count++];
        *slot = (loam_slot){.layer = layer, .weights = weights};
        loam_world_origins(world, layer, sites->anchor, slot->origins);
    }
    return locate_points(world, sites, block, arena, error);
}
