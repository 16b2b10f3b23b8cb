/* For surfaces whose map is the plane seen from above. */
#include "base/image.h"
#include "raster/window.h"
#include "surface/surface.h"

#include <string.h>

void loam_flat_anchor(const loam_surface *surface, loam_face face, const double place[2],
                      double anchor[3]) {
    (void)face;
    anchor[0] = surface->info.origin[0] + place[0];
    anchor[1] = 0;
    anchor[2] = surface->info.origin[1] + place[1];
}

void loam_flat_map(const loam_surface *surface, const double position[3], double place[2]) {
    place[0] = position[0] - surface->info.origin[0];
    place[1] = position[2] - surface->info.origin[1];
}

static bool stretch_axis(loam_axis *axis, const double *places, int count, double spacing,
                         double start, double extent, int texels, loam_arena *arena) {
    loam_axis_desc desc = {.places = places,
                           .count = count,
                           .scale = texels / extent,
                           .offset = -0.5 - start * texels / extent,
                           .limits = {0, texels - 1},
                           .filter = LOAM_FILTER_SMOOTH,
                           .strength = loam_mask_smoothness(extent / texels, spacing)};
    return loam_axis_make(axis, &desc, arena);
}

/* The texels under a site along one axis of a placed image. */
typedef struct span {
    double from, to;
    int first, end;
} span;

static span find_span(const loam_sites *sites, int axis, double place, int texels) {
    double scale = texels / sites->region[2 + axis], middle = (place - sites->region[axis]) * scale;
    double half = fmax(sites->spacing[axis] * scale, 1) / 2;
    return (span){middle - half, middle + half, (int)LOAM_CLAMP(floor(middle - half), 0, texels),
                  (int)LOAM_CLAMP(ceil(middle + half), 0, texels)};
}

static float part_of(span under, int texel) {
    return (float)((fmin(under.to, texel + 1) - fmax(under.from, texel)) / (under.to - under.from));
}

/* The mean over each site, so that a small image costs a far view no more sites. */
static bool shrink(const loam_sites *sites, const loam_channel *image, float *values,
                   loam_arena *arena) {
    span *columns = LOAM_TAKE(arena, span, sites->pitch);
    float *texels = LOAM_TAKE(arena, float, image->image.width);
    if (!columns || !texels)
        return false;
    for (int i = 0; i < sites->pitch; i++)
        columns[i] = find_span(sites, 0, sites->x[i], image->image.width);
    int first = columns[0].first, count = columns[sites->pitch - 1].end - first;
    for (int j = 0; j < sites->height; j++, values += sites->pitch) {
        span rows = find_span(sites, 1, sites->y[j], image->image.height);
        memset(values, 0, (size_t)sites->pitch * sizeof *values);
        for (int y = rows.first; y < rows.end && count > 0; y++) {
            loam_channel_read(image, first, y, count, texels + first);
            for (int i = 0; i < sites->pitch; i++)
                for (int x = columns[i].first; x < columns[i].end; x++)
                    values[i] += part_of(rows, y) * part_of(columns[i], x) * texels[x];
        }
    }
    return true;
}

static bool enlarge(const loam_sites *sites, const double region[4], const loam_channel *image,
                    float *values, loam_arena *arena) {
    loam_axis x, y;
    return stretch_axis(&x, sites->x, sites->pitch, sites->spacing[0], region[0], region[2],
                        image->image.width, arena) &&
           stretch_axis(&y, sites->y, sites->height, sites->spacing[1], region[1], region[3],
                        image->image.height, arena) &&
           loam_channel_interpolate(image, &x, &y, values, arena);
}

static bool place(const loam_sites *sites, loam_channel image, float *values, loam_arena *arena) {
    const double *region = sites->region;
    bool invert = image.invert;
    bool shrinks = sites->spacing[0] * image.image.width > region[2] ||
                   sites->spacing[1] * image.image.height > region[3];
    image.invert = false;
    if (!(shrinks ? shrink(sites, &image, values, arena)
                  : enlarge(sites, region, &image, values, arena)))
        return false;
    for (int j = 0; j < sites->height; j++)
        for (int i = 0; i < sites->pitch; i++, values++) {
            double x = sites->x[i] - region[0], y = sites->y[j] - region[1];
            float value =
                shrinks || (x >= 0 && x < region[2] && y >= 0 && y < region[3]) ? *values : 0;
            *values = invert ? 1 - value : value;
        }
    return true;
}

loam_status loam_flat_stretch(const loam_surface *surface, const loam_sites *sites,
                              const loam_channel *image, float *values, loam_arena *arena,
                              loam_error *error) {
    const double whole[] = {0, 0, surface->info.width, surface->info.depth};
    bool done = sites->region ? place(sites, *image, values, arena)
                              : enlarge(sites, whole, image, values, arena);
    return done ? LOAM_OK : loam_no_memory(error);
}

void loam_flat_positions(const loam_surface *surface, const loam_sites *sites,
                         const loam_ground *ground) {
    if (!ground->planes[LOAM_MEASURE_X])
        return;
    double west = surface->info.origin[0] - sites->anchor[0];
    double north = surface->info.origin[1] - sites->anchor[2];
    for (int j = 0, at = 0; j < sites->height; j++) {
        for (int i = 0; i < sites->pitch; i++, at++) {
            ground->planes[LOAM_MEASURE_X][at] = (float)(west + sites->x[i]);
            ground->planes[LOAM_MEASURE_Y][at] = 0;
            ground->planes[LOAM_MEASURE_Z][at] = (float)(north + sites->y[j]);
        }
    }
}
