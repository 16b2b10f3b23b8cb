/* What all surfaces share. */
#include "surface/surface.h"

void loam_surface_describe(const loam_surface *surface, loam_surface_info *info) {
    loam_desc_write(info, &surface->info, sizeof surface->info);
}

void loam_surface_destroy(loam_surface *surface) {
    if (!surface)
        return;
    if (surface->ops->release)
        surface->ops->release(surface);
    loam_context_release(surface->context, surface);
}

loam_status loam_ground_measure(const loam_surface *surface, const loam_sites *sites,
                                unsigned measures, loam_ground *ground, loam_arena *arena,
                                loam_error *error) {
    *ground = (loam_ground){0};
    if (measures == 0)
        return LOAM_OK;
    for (int k = 0; k < LOAM_MEASURE_COUNT; k++)
        if (measures >> k & 1 &&
            !(ground->planes[k] = LOAM_TAKE(arena, float, loam_sites_count(sites))))
            return loam_no_memory(error);
    loam_arena_mark mark = arena->top;
    loam_status status = surface->ops->measure(surface, sites, ground, arena, error);
    arena->top = mark;
    return status;
}

loam_status loam_sites_find(const loam_surface *surface, loam_sites *sites, loam_arena *arena,
                            loam_error *error) {
    if (!surface->ops->find)
        return LOAM_OK;
    sites->found.hits = surface->ops->find(surface, sites, arena);
    sites->found.x = sites->x;
    sites->found.y = sites->y;
    return sites->found.hits ? LOAM_OK : loam_no_memory(error);
}

loam_status loam_metres_check(double metres, const char *name, loam_error *error) {
    if (metres >= 1 / LOAM_MAX_METRES && metres <= LOAM_MAX_METRES)
        return LOAM_OK;
    return loam_invalid(error, "%s is %g: give a size above 0 and at most %g", name, metres,
                        LOAM_MAX_METRES);
}

loam_status loam_range_check(double lowest, double highest, loam_error *error) {
    if (lowest <= highest && lowest >= -LOAM_MAX_METRES && highest <= LOAM_MAX_METRES)
        return LOAM_OK;
    return loam_invalid(error, "the altitude range is %g to %g: give finite metres, lowest first",
                        lowest, highest);
}
