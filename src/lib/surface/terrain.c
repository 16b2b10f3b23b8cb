/* A grid of altitudes, read by window. Slopes and curvature are central differences at the samples,
 * interpolated like the altitudes, so a close-up shows no facets. */
#include "base/image.h"
#include "raster/window.h"
#include "surface/gullies.h"

#include <math.h>
#include <string.h>

typedef struct terrain {
    loam_surface surface;
    loam_terrain_desc desc;
    double cell[2]; /* metres; the whole extent if there is one sample that way */
} terrain;

static loam_status read_samples(const terrain *land, loam_rect rect, float *to, ptrdiff_t pitch,
                                loam_arena *arena, loam_error *error) {
    const loam_terrain_desc *desc = &land->desc;
    const float *from = desc->altitudes;
    ptrdiff_t from_pitch = from ? desc->columns : rect.width;
    loam_arena_mark mark = arena->top;
    if (from) {
        from += rect.y * from_pitch + rect.x;
    } else {
        float *packed = LOAM_TAKE(arena, float, from_pitch *rect.height);
        if (!packed)
            return loam_no_memory(error);
        loam_error reason = {0};
        LOAM_TRY(loam_reader_result(
            desc->read(desc->user, rect.x, rect.y, rect.width, rect.height, packed, &reason),
            &reason, error));
        from = packed;
    }
    for (int j = 0; j < rect.height; j++, from += from_pitch, to += pitch)
        for (int i = 0; i < rect.width; i++)
            to[i] = loam_is_altitude(from[i]) ? from[i] : 0;
    arena->top = mark;
    return LOAM_OK;
}

/* The places of an axis's window that lie on a grid of `count` samples. */
static void inner_span(const loam_axis *axis, int count, int span[2]) {
    span[0] = 0;
    span[1] = axis->size;
    while (axis->samples[span[0]] < 0)
        span[0]++;
    while (axis->samples[span[1] - 1] >= count)
        span[1]--;
}

/* Continues a line of the window straight past the grid's ends, so that a plane keeps its slope. */
static void extend(float *line, ptrdiff_t step, int size, const int span[2]) {
    bool single = span[1] - span[0] == 1;
    for (int i = span[0] - 1; i >= 0; i--)
        line[i * step] =
            single ? line[(i + 1) * step] : 2 * line[(i + 1) * step] - line[(i + 2) * step];
    for (int i = span[1]; i < size; i++)
        line[i * step] =
            single ? line[(i - 1) * step] : 2 * line[(i - 1) * step] - line[(i - 2) * step];
}

static loam_status read_window(const terrain *land, const loam_axis *x, const loam_axis *y,
                               float *window, loam_arena *arena, loam_error *error) {
    int columns[2], rows[2];
    inner_span(x, land->desc.columns, columns);
    inner_span(y, land->desc.rows, rows);
    ptrdiff_t pitch = x->size;
    loam_rect rect = {0};
    for (int j = rows[0]; j < rows[1]; j += rect.height) {
        for (int i = columns[0]; i < columns[1]; i += rect.width) {
            rect =
                (loam_rect){x->samples[i], y->samples[j], loam_axis_run(x, i, land->desc.columns),
                            loam_axis_run(y, j, land->desc.rows)};
            LOAM_TRY(read_samples(land, rect, window + j * pitch + i, pitch, arena, error));
        }
    }
    for (int j = rows[0]; j < rows[1]; j++)
        extend(window + j * pitch, 1, x->size, columns);
    for (int i = 0; i < x->size; i++)
        extend(window + i, pitch, y->size, rows);
    return LOAM_OK;
}

/* Places on the window's rim, or beside a gap in it, get nonsense that no site's taps reach. */
static void differentiate(const terrain *land, loam_measure measure, const float *restrict window,
                          int pitch, int count, float *restrict out) {
    float per_x = (float)(0.5 / land->cell[0]), per_z = (float)(0.5 / land->cell[1]);
    memset(out, 0, (size_t)pitch * sizeof *out);
    memset(out + count - pitch, 0, (size_t)pitch * sizeof *out);
    if (measure == LOAM_MEASURE_RISE_X) {
        for (int i = pitch; i < count - pitch; i++)
            out[i] = (window[i + 1] - window[i - 1]) * per_x;
    } else if (measure == LOAM_MEASURE_RISE_Z) {
        for (int i = pitch; i < count - pitch; i++)
            out[i] = (window[i + pitch] - window[i - pitch]) * per_z;
    } else {
        for (int i = pitch; i < count - pitch; i++)
            out[i] = ((2 * window[i] - window[i - 1] - window[i + 1]) * per_x +
                      (2 * window[i] - window[i - pitch] - window[i + pitch]) * per_z) *
                     (float)(180 / LOAM_PI);
    }
}

static bool make_axis(loam_axis *axis, const double *places, int count, double cell, int samples,
                      loam_arena *arena) {
    loam_axis_desc desc = {.places = places,
                           .count = count,
                           .scale = 1 / cell,
                           .limits = {0, samples - 1},
                           .filter = LOAM_FILTER_THROUGH,
                           .strength = 1,
                           .margin = 1};
    return loam_axis_make(axis, &desc, arena);
}

static loam_status measure_shape(const terrain *land, const loam_sites *sites,
                                 const loam_ground *ground, loam_arena *arena, loam_error *error) {
    loam_axis x, y;
    if (!make_axis(&x, sites->x, sites->pitch, land->cell[0], land->desc.columns, arena) ||
        !make_axis(&y, sites->y, sites->height, land->cell[1], land->desc.rows, arena))
        return loam_no_memory(error);
    int count = x.size * y.size;
    float *window = LOAM_TAKE(arena, float, count), *derived = LOAM_TAKE(arena, float, count);
    if (!window || !derived)
        return loam_no_memory(error);
    LOAM_TRY(read_window(land, &x, &y, window, arena, error));
    for (loam_measure k = LOAM_MEASURE_ALTITUDE; k <= LOAM_MEASURE_CURVATURE; k++) {
        if (!ground->planes[k])
            continue;
        if (k != LOAM_MEASURE_ALTITUDE)
            differentiate(land, k, window, x.size, count, derived);
        if (!loam_window_interpolate(k == LOAM_MEASURE_ALTITUDE ? window : derived, &x, &y,
                                     ground->planes[k], arena))
            return loam_no_memory(error);
    }
    return LOAM_OK;
}

/* Gullies follow the slope, so they need the rises and the curvature whatever is asked for. */
static loam_status measure_carved(const terrain *land, const loam_sites *sites,
                                  const loam_ground *ground, loam_arena *arena, loam_error *error) {
    loam_ground all = *ground;
    for (int k = LOAM_MEASURE_RISE_X; k <= LOAM_MEASURE_CURVATURE; k++)
        if (!all.planes[k] && !(all.planes[k] = LOAM_TAKE(arena, float, loam_sites_count(sites))))
            return loam_no_memory(error);
    LOAM_TRY(measure_shape(land, sites, &all, arena, error));
    if (!loam_gullies_carve(&land->surface, sites, &all, arena))
        return loam_no_memory(error);
    return LOAM_OK;
}

static loam_status measure(const loam_surface *surface, const loam_sites *sites,
                           const loam_ground *ground, loam_arena *arena, loam_error *error) {
    const terrain *land = (const terrain *)surface;
    loam_flat_positions(surface, sites, ground);
    const double *latitude = land->desc.latitude;
    float *out = ground->planes[LOAM_MEASURE_LATITUDE];
    for (int j = 0; out && j < sites->height; j++) {
        double here = latitude[0] + (latitude[1] - latitude[0]) * sites->y[j] / surface->info.depth;
        for (int i = 0; i < sites->pitch; i++)
            *out++ = (float)LOAM_MIN(fabs(here), 90);
    }
    if (ground->planes[LOAM_MEASURE_ALTITUDE] || ground->planes[LOAM_MEASURE_RISE_X] ||
        ground->planes[LOAM_MEASURE_CURVATURE])
        return (surface->gullies > 0 ? measure_carved : measure_shape)(land, sites, ground, arena,
                                                                       error);
    return LOAM_OK;
}

static const loam_surface_ops terrain_ops = {
    .anchor = loam_flat_anchor,
    .map = loam_flat_map,
    .measure = measure,
    .stretch = loam_flat_stretch,
};

enum {
    SCAN_COLUMNS = 4096,
    SCAN_ROWS = 64
};

typedef struct scan {
    const terrain *land;
    float (*ranges)[2]; /* of each band of rows */
} scan;

static loam_status scan_band(void *data, loam_arena *arena, int64_t band, loam_error *error) {
    const scan *job = data;
    const loam_terrain_desc *desc = &job->land->desc;
    loam_rect rect = {.y = (int)band * SCAN_ROWS};
    rect.height = LOAM_MIN(desc->rows - rect.y, SCAN_ROWS);
    float *window = LOAM_TAKE(arena, float, SCAN_COLUMNS *SCAN_ROWS);
    if (!window)
        return loam_no_memory(error);
    float lowest = INFINITY, highest = -INFINITY;
    for (; rect.x < desc->columns; rect.x += rect.width) {
        rect.width = LOAM_MIN(desc->columns - rect.x, SCAN_COLUMNS);
        LOAM_TRY(read_samples(job->land, rect, window, rect.width, arena, error));
        for (int i = 0; i < rect.width * rect.height; i++) {
            lowest = LOAM_MIN(lowest, window[i]);
            highest = LOAM_MAX(highest, window[i]);
        }
    }
    job->ranges[band][0] = lowest;
    job->ranges[band][1] = highest;
    return LOAM_OK;
}

static loam_status measure_range(terrain *land, loam_error *error) {
    const loam_context *context = land->surface.context;
    int bands = (land->desc.rows + SCAN_ROWS - 1) / SCAN_ROWS;
    scan job = {land, loam_allocate_zeroed(context, (size_t)bands, sizeof *job.ranges)};
    if (!job.ranges)
        return loam_no_memory(error);
    loam_status status = loam_parallel_arenas(context, bands, scan_band, &job, NULL, error);
    loam_surface_info *info = &land->surface.info;
    info->lowest = INFINITY;
    info->highest = -INFINITY;
    for (int band = 0; band < bands; band++) {
        info->lowest = LOAM_MIN(info->lowest, job.ranges[band][0]);
        info->highest = LOAM_MAX(info->highest, job.ranges[band][1]);
    }
    loam_context_release(context, job.ranges);
    return status;
}

static loam_status check(loam_terrain_desc *desc, loam_error *error) {
    if (desc->columns < 1 || desc->rows < 1)
        return loam_invalid(error, "the terrain has %d x %d samples: it needs at least one",
                            desc->columns, desc->rows);
    if (desc->columns > LOAM_MAX_TERRAIN_SIDE || desc->rows > LOAM_MAX_TERRAIN_SIDE)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "the terrain has %d x %d samples, and the limit is %d a side",
                         desc->columns, desc->rows, LOAM_MAX_TERRAIN_SIDE);
    if (!desc->altitudes == !desc->read)
        return loam_invalid(error, "give the terrain either `altitudes` or `read`");
    LOAM_TRY(loam_metres_check(desc->width, "the terrain's width", error));
    if (desc->depth == 0)
        desc->depth = desc->width * LOAM_MAX(desc->rows - 1, 1) / LOAM_MAX(desc->columns - 1, 1);
    LOAM_TRY(loam_metres_check(desc->depth, "the terrain's depth", error));
    if (desc->has_range)
        LOAM_TRY(loam_range_check(desc->lowest, desc->highest, error));
    if (!(desc->gullies >= 0 && desc->gullies <= LOAM_MAX_GULLIES))
        return loam_invalid(error, "gullies is %g: give 0 to %d", desc->gullies, LOAM_MAX_GULLIES);
    for (int k = 0; k < 2; k++) {
        if (!(fabs(desc->origin[k]) <= LOAM_MAX_METRES))
            return loam_invalid(error, "the terrain's origin is not a finite place");
        if (!(fabs(desc->latitude[k]) <= 90))
            return loam_invalid(error, "latitude is %g: give -90 to 90", desc->latitude[k]);
    }
    return LOAM_OK;
}

loam_status loam_terrain_create(const loam_context *context, const loam_terrain_desc *desc,
                                loam_surface **surface, loam_error *error) {
    if (!context || !surface)
        return loam_invalid(error,
                            "loam_terrain_create needs a context and a place for the result");
    *surface = NULL;
    terrain land = {.surface = {.ops = &terrain_ops, .context = context}};
    const loam_terrain_desc *ours = &land.desc;
    LOAM_TRY(loam_desc_read(&land.desc, sizeof land.desc, desc, "loam_terrain_desc", error));
    LOAM_TRY(check(&land.desc, error));
    land.surface.gullies = ours->gullies;
    land.cell[0] = ours->width / LOAM_MAX(ours->columns - 1, 1);
    land.cell[1] = ours->depth / LOAM_MAX(ours->rows - 1, 1);
    land.surface.info = (loam_surface_info){.kind = LOAM_SURFACE_TERRAIN,
                                            .width = ours->width,
                                            .depth = ours->depth,
                                            .origin = {ours->origin[0], ours->origin[1]},
                                            .lowest = ours->lowest,
                                            .highest = ours->highest,
                                            .spacing = LOAM_MIN(land.cell[0], land.cell[1]),
                                            .columns = ours->columns,
                                            .rows = ours->rows};
    if (!ours->has_range)
        LOAM_TRY(measure_range(&land, error));
    terrain *made = loam_context_allocate(context, sizeof *made);
    if (!made)
        return loam_no_memory(error);
    *made = land;
    *surface = &made->surface;
    return LOAM_OK;
}
