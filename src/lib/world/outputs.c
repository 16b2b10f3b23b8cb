#include "world/outputs.h"

#include "base/image.h"
#include "kernels/kernels.h"
#include "kernels/operators.h"

void loam_write_plane(const loam_image *image, const loam_block *block, const loam_sites *sites,
                      const void *plane) {
    size_t value = (size_t)1 << image->type;
    for (int j = 0; image->pixels && j < sites->height; j++) {
        void *row = loam_image_at(image, block->x, block->y + j);
        if (plane)
            memcpy(row, (const char *)plane + (size_t)(j * sites->pitch) * value,
                   (size_t)sites->width * value);
        else
            memset(row, 0, (size_t)sites->width * value);
    }
}

loam_status loam_write_weights(const loam_plan *plan, const loam_block *block,
                               const loam_sites *sites, const loam_bands *bands, loam_arena *arena,
                               loam_error *error) {
    uint16_t *values = LOAM_TAKE(arena, uint16_t, loam_sites_count(sites));
    if (!values)
        return loam_no_memory(error);
    const loam_image *image = plan->desc.weights;
    for (int band = 0; band < (plan->world->writes_bands ? bands->count : 1); band++) {
        float *const *planes =
            (plan->world->writes_bands ? bands->bands[band] : &bands->painted)->planes;
        for (int k = 0; k < plan->world->info.layer_count; k++) {
            if (planes[k])
                loam_kernels_of(arena->context)
                    ->quantise(planes[k], loam_sites_count(sites), values);
            loam_write_plane(image++, block, sites, planes[k] ? values : NULL);
        }
    }
    return LOAM_OK;
}

static void write_normals(const loam_image *image, const loam_block *block, const loam_sites *sites,
                          const loam_ground *ground, const float *points) {
    const ptrdiff_t count = loam_sites_count(sites);
    const ptrdiff_t first_plane = offsetof(LoamPoint, normal_x) / sizeof(float);
    for (int j = 0; j < sites->height; j++) {
        float *out = loam_image_at(image, block->x, block->y + j);
        for (int at = j * sites->pitch, end = at + sites->width; at < end; at++, out += 3) {
            if (points) {
                for (int k = 0; k < 3; k++)
                    out[k] = points[(first_plane + k) * count + at];
                continue;
            }
            LoamPoint lifted = loam_point_lift(loam_point_flat(0, 0, 0, 0), 0,
                                               ground->planes[LOAM_MEASURE_RISE_X][at],
                                               ground->planes[LOAM_MEASURE_RISE_Z][at]);
            out[0] = lifted.normal_x;
            out[1] = lifted.normal_y;
            out[2] = lifted.normal_z;
        }
    }
}

loam_status loam_write_ground(const loam_plan *plan, const loam_block *block,
                              const loam_sites *sites, loam_arena *arena, loam_error *error) {
    const loam_surface *surface = plan->world->info.surface;
    bool normals = plan->desc.ground_normal.pixels != NULL,
         located = normals && surface->ops->locate;
    unsigned measures = (plan->desc.altitude.pixels ? 1u << LOAM_MEASURE_ALTITUDE : 0) |
                        (normals && !located ? LOAM_MEASURES_RISE : 0);
    loam_arena_mark mark = arena->top;
    loam_ground ground;
    loam_sites drawn = *sites;
    drawn.drawn = true;
    LOAM_TRY(loam_ground_measure(surface, &drawn, measures, &ground, arena, error));
    loam_write_plane(&plan->desc.altitude, block, sites, ground.planes[LOAM_MEASURE_ALTITUDE]);
    float *points = NULL;
    if (located) {
        if (!(points = LOAM_TAKE(arena, float, loam_sites_count(sites) * plan->world->frame)))
            return loam_no_memory(error);
        LOAM_TRY(surface->ops->locate(surface, sites, points, arena, error));
    }
    if (normals)
        write_normals(&plan->desc.ground_normal, block, sites, &ground, points);
    arena->top = mark;
    return LOAM_OK;
}

void loam_clear_shares(const loam_plan *plan, const loam_block *block, const loam_sites *sites) {
    for (int k = 0; plan->desc.shares && k < plan->world->info.layer_count; k++)
        loam_write_plane(&plan->desc.shares[k], block, sites, NULL);
}
