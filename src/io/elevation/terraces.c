/* The true ground is within half a level of each sample. So the grid is blurred, at scales up to
 * the widest terrace and down again, and each time put back within those bounds. */
#include "elevation/terraces.h"

#include "base/io.h"

#include <math.h>
#include <string.h>

#define WIDEST 16

/* The weights of a sample, and of those one and two gaps away. The first kind keeps a parabola, so
 * it does not shave hilltops; the second takes out the last grain. */
static const float keeping[3] = {10.0F / 16, 4.0F / 16, -1.0F / 16}, plain[3] = {0.5F, 0.25F, 0};
static const int gaps[] = {1, 2, 4, 8, WIDEST, 8, 4, 2, 1, 1};
#define PLAIN_PASSES 2

/* Past an edge the ground goes on at its slope: it is mirrored through a point on the edge. That
 * point is partly foretold from further in, or the edge's own rounding would never be smoothed. */
static float pivot(float edge, float inner, float further) {
    return 0.6F * edge + 0.4F * (2 * inner - further);
}

static void blur_row(float *row, int count, int gap, const float *weights, bool wrap, float *line) {
    int reach = 2 * gap, last = count - 1;
    float *middle = line + reach;
    float west = pivot(row[0], row[gap], row[reach]);
    float east = pivot(row[last], row[last - gap], row[last - reach]);
    memcpy(middle, row, (size_t)count * sizeof *row);
    for (int i = 1; i <= reach; i++) {
        middle[-i] = wrap ? row[count - i] : 2 * west - row[i];
        middle[last + i] = wrap ? row[i - 1] : 2 * east - row[last - i];
    }
    for (int x = 0; x < count; x++)
        row[x] = weights[0] * middle[x] + weights[1] * (middle[x - gap] + middle[x + gap]) +
                 weights[2] * (middle[x - reach] + middle[x + reach]);
}

static void blur_down(const loam_image *from, int y, int gap, const float *weights, float *row) {
    memset(row, 0, io_row_size(from));
    for (int k = -2; k <= 2; k++) {
        int at = y + k * gap, edge = LOAM_CLAMP(at, 0, from->height - 1);
        const float *mirrored = io_row(from, 2 * edge - at);
        float weight = weights[k < 0 ? -k : k];
        for (int x = 0; at == edge && x < from->width; x++)
            row[x] += weight * mirrored[x];
        if (at == edge)
            continue;
        int inward = at < 0 ? gap : -gap;
        const float *lines[] = {io_row(from, edge), io_row(from, edge + inward),
                                io_row(from, edge + 2 * inward)};
        for (int x = 0; x < from->width; x++)
            row[x] += weight * (2 * pivot(lines[0][x], lines[1][x], lines[2][x]) - mirrored[x]);
    }
}

/* `now` and `next` are of the grid's size. */
static void smooth(const loam_image *grid, const terraces *steps, loam_image now, loam_image next,
                   float *line, io_watch *watch) {
    for (int pass = 0; pass < LOAM_COUNT(gaps); pass++) {
        const float *weights = pass < LOAM_COUNT(gaps) - PLAIN_PASSES ? keeping : plain;
        int gap = gaps[pass];
        const loam_image *from = pass == 0 ? grid : &now;
        for (int y = 0; y < grid->height; y++) {
            if (!loam_io_watch_report(watch, 0))
                return;
            float *row = io_row(&next, y);
            if (2 * gap < grid->height)
                blur_down(from, y, gap, weights, row);
            else
                memcpy(row, io_row(from, y), io_row_size(grid));
            if (2 * gap < grid->width)
                blur_row(row, grid->width, gap, weights, steps->wrap, line);
            const float *given = io_row(grid, y);
            for (int x = 0; x < grid->width; x++) {
                float low = given[x] - steps->level / 2, high = given[x] + steps->level / 2;
                row[x] = LOAM_CLAMP(row[x], low, high);
            }
        }
        loam_image done = next;
        next = now;
        now = done;
    }
    const float *from = now.pixels;
    for (size_t i = 0; i < (size_t)grid->width * (size_t)grid->height; i++)
        ((float *)grid->pixels)[i] = LOAM_CLAMP(from[i], steps->least, steps->most);
}

loam_status loam_io_terraces_smooth(const loam_context *context, const loam_image *grid,
                                    const terraces *steps, io_watch *watch, loam_error *error) {
    loam_image both;
    if (loam_image_allocate(context, grid->width, 2 * grid->height, 1, LOAM_F32, &both, NULL) !=
        LOAM_OK)
        return loam_fail(error, LOAM_ERROR_MEMORY,
                         "out of memory: smoothing %d x %d samples needs %.0f MiB more; free some "
                         "memory, or leave `smooth` out",
                         grid->width, grid->height,
                         ceil(8.0 * grid->width * grid->height / (1 << 20)));
    float *line = loam_allocate_zeroed(context, (size_t)grid->width + 4 * WIDEST, sizeof *line);
    if (line)
        smooth(grid, steps, io_rows(&both, 0, grid->height),
               io_rows(&both, grid->height, grid->height), line, watch);
    loam_image_release(context, &both);
    loam_context_release(context, line);
    return loam_io_watch_verdict(watch, line ? LOAM_OK : loam_no_memory(error), error);
}
