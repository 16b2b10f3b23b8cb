/* Both ways of filling solve Laplace's equation from coarse to fine. */
#include "elevation/voids.h"

#include "base/io.h"

#include <loam/internal/vectorise.h>

#include <math.h>
#include <string.h>

enum {
    SWEEPS = 24, /* at each level of a whole grid */
    STRIP = 128  /* rows that go through all of them together */
};

static size_t area(const loam_image *grid) {
    return (size_t)grid->width * (size_t)grid->height;
}

static int column(int x, int width, bool wrap) {
    return x >= 0 && x < width ? x : wrap ? (x + width) % width : LOAM_CLAMP(x, 0, width - 1);
}

static float *row_near(const loam_image *grid, int y) {
    return io_row(grid, LOAM_CLAMP(y, 0, grid->height - 1));
}

/* Without the sample itself, sweeps would leave a chequerboard. */
static inline float mean_around(float own, float left, float right, float up, float down) {
    return (own + left + right + up + down) / 5;
}

LOAM_VECTORISED(relax,
                (const float *own, const float *const *sides, const uint8_t *is_void, int count,
                 float *restrict out),
                (own, sides, is_void, count, out)) {
    const float *left = sides[0], *right = sides[1], *up = sides[2], *down = sides[3];
    for (int i = 0; i < count; i++) {
        float kept = own[i], mean = mean_around(kept, left[i], right[i], up[i], down[i]);
        out[i] = is_void[i] ? mean : kept;
    }
}

/* From the first void of a line to past its last. */
typedef struct span {
    int first, end;
} span;

static span find_voids(const uint8_t *is_void, int count) {
    const uint8_t *first = memchr(is_void, 1, (size_t)count);
    while (first && !is_void[count - 1])
        count--;
    return first ? (span){(int)(first - is_void), count} : (span){0, 0};
}

/* Returns whether the half-size grid has voids still. */
static bool halve(const loam_image *grid, const loam_image *half) {
    bool voids = false;
    for (int y = 0; y < half->height; y++) {
        const float *upper = row_near(grid, 2 * y), *lower = row_near(grid, 2 * y + 1);
        float *out = io_row(half, y);
        for (int x = 0; x < half->width; x++) {
            int right = LOAM_MIN(2 * x + 1, grid->width - 1);
            const float values[4] = {upper[2 * x], upper[right], lower[2 * x], lower[right]};
            out[x] = (0 + values[0] + values[1] + values[2] + values[3]) / 4;
            if (!isnan(out[x]))
                continue;
            float sum = 0, count = 0;
            for (int i = 0; i < 4; i++) {
                sum += isnan(values[i]) ? 0 : values[i];
                count += isnan(values[i]) ? 0.0F : 1.0F;
            }
            out[x] = count > 0 ? sum / count : NAN;
            voids = voids || count == 0;
        }
    }
    return voids;
}

/* The cell before a sample, in a grid whose cells are `cell` samples wide, and how far past it. */
static int cell_before(int sample, int cell, double *fraction) {
    double place = (sample + 0.5) / cell - 0.5;
    *fraction = place - floor(place);
    return (int)floor(place);
}

/* Gives each void a first value, interpolated from `coarse`, and returns which samples were void.
 */
static uint8_t *seed(const loam_context *context, const loam_image *grid, int left, int top,
                     const loam_image *coarse, int cell, bool wrap) {
    int width = grid->width;
    uint8_t *voids = loam_context_allocate(context, area(grid));
    /* Two rows of `coarse` at the grid's width, and each column's fraction and cell. */
    double *upper = loam_context_allocate(context, (3 * sizeof(double) + sizeof(int)) * width);
    if (!voids || !upper) {
        loam_context_release(context, voids);
        loam_context_release(context, upper);
        return NULL;
    }
    double *lower = upper + width, *across = lower + width, down;
    int *cells = (int *)(across + width), held = -2;
    for (int x = 0; x < width; x++)
        cells[x] = cell_before(left + x, cell, &across[x]);
    for (int y = 0; y < grid->height; y++) {
        float *restrict values = io_row(grid, y);
        uint8_t *restrict is_void = voids + (size_t)y * (size_t)width;
        for (int x = 0; x < width; x++)
            is_void[x] = isnan(values[x]) != 0;
        span some = find_voids(is_void, width);
        int above = cell_before(top + y, cell, &down);
        if (some.end > 0 && above != held) {
            const float *first = row_near(coarse, above), *second = row_near(coarse, above + 1);
            for (int x = 0; x < width; x++) {
                int a = column(cells[x], coarse->width, wrap);
                int b = column(cells[x] + 1, coarse->width, wrap);
                upper[x] = first[a] * (1 - across[x]) + first[b] * across[x];
                lower[x] = second[a] * (1 - across[x]) + second[b] * across[x];
            }
            held = above;
        }
        for (int x = some.first; x < some.end; x++) {
            float guess = (float)(upper[x] * (1 - down) + lower[x] * down);
            values[x] = isnan(values[x]) ? guess : values[x];
        }
    }
    loam_context_release(context, upper);
    return voids;
}

/* A sweep of a whole grid works in place, so each sample waits for those left of it and above it.
 * Those on one diagonal do not wait for each other, so a strip of rows is laid out by diagonals. */
enum {
    PITCH = STRIP + SWEEPS + 8,
    VECTOR = 32 /* samples, to which a diagonal is rounded up */
};

typedef struct diagonals {
    loam_isa isa;
    const loam_image *grid;
    bool wrap;
    int top, rows; /* of the grid, that are held */
    float (*values)[PITCH];
    uint8_t (*is_void)[PITCH];
    span *spans;
} diagonals;

static float held_at(const diagonals *strip, int x, int row) {
    row = LOAM_CLAMP(row, 0, strip->rows - 1);
    return strip->values[column(x, strip->grid->width, strip->wrap) + row][row];
}

static void sweep_diagonal(const diagonals *strip, int d, int first, int end) {
    int width = strip->grid->width;
    first = LOAM_MAX(first, strip->spans[d].first);
    end = LOAM_MIN(end, strip->spans[d].end);
    if (first >= end)
        return;
    float *values = strip->values[d], next[PITCH];
    /* Only its ends can lie on the grid's edge. */
    for (int row = first; row < end; row += LOAM_MAX(end - 1 - first, 1)) {
        int x = d - row;
        bool inner = x > 0 && x < width - 1 && row > 0 && row < strip->rows - 1;
        if (!strip->is_void[d][row])
            continue;
        values[row] =
            inner ? mean_around(values[row], values[row - PITCH], values[row + PITCH],
                                values[row - PITCH - 1], values[row + PITCH + 1])
                  : mean_around(values[row], held_at(strip, x - 1, row), held_at(strip, x + 1, row),
                                held_at(strip, x, row - 1), held_at(strip, x, row + 1));
    }
    if (end - first <= 2)
        return;
    float *own = values + first + 1;
    const float *const sides[4] = {own - PITCH, own + PITCH, own - PITCH - 1, own + PITCH + 1};
    relax(strip->isa, own, sides, strip->is_void[d] + first + 1,
          (end - first - 3) / VECTOR * VECTOR + VECTOR, next);
    memcpy(own, next, (size_t)(end - first - 2) * sizeof *own);
}

/* Each sweep starts and ends a row higher than the last, where the strip above left off. */
static void sweep_strip(diagonals *strip, const uint8_t *voids, int start) {
    const loam_image *grid = strip->grid;
    strip->top = LOAM_MAX(start - SWEEPS, 0);
    strip->rows = LOAM_MIN(start + STRIP + 1, grid->height) - strip->top;
    voids += (size_t)strip->top * (size_t)grid->width;
    if (!memchr(voids, 1, (size_t)strip->rows * (size_t)grid->width))
        return;
    int count = grid->width + strip->rows - 1;
    float *samples = io_row(grid, strip->top);
    size_t step = (size_t)grid->width - 1;
    for (int d = 0; d < count; d++) {
        uint8_t *restrict is_void = memset(strip->is_void[d], 0, PITCH);
        int end = LOAM_MIN(d + 1, strip->rows);
        for (int row = LOAM_MAX(d - (int)step, 0); row < end; row++)
            is_void[row] = voids[(size_t)row * step + (size_t)d];
        strip->spans[d] = find_voids(is_void, PITCH);
    }
    for (int d = 0; d < count; d++) {
        /* Only voids and their neighbours are read, unless those lie round the edge. */
        bool used = strip->wrap || strip->spans[LOAM_MAX(d - 1, 0)].end || strip->spans[d].end ||
                    strip->spans[LOAM_MIN(d + 1, count - 1)].end;
        float *restrict values = strip->values[d];
        int end = used ? LOAM_MIN(d + 1, strip->rows) : 0;
        for (int row = LOAM_MAX(d - (int)step, 0); row < end; row++)
            values[row] = samples[(size_t)row * step + (size_t)d];
    }
    for (int i = 0, first = start - strip->top; i < SWEEPS; i++, first--)
        for (int d = 0; d < count; d++)
            sweep_diagonal(strip, d, first, first + STRIP);
    for (int d = 0; d < count; d++)
        for (int row = strip->spans[d].first; row < strip->spans[d].end; row++)
            samples[(size_t)row * step + (size_t)d] = strip->values[d][row];
}

loam_status loam_io_voids_fill(const loam_context *context, const loam_image *grid, bool wrap,
                               io_watch *watch, loam_error *error) {
    loam_image half;
    LOAM_TRY(loam_image_allocate(context, (grid->width + 1) / 2, (grid->height + 1) / 2, 1,
                                 LOAM_F32, &half, error));
    loam_status status = LOAM_OK;
    if (halve(grid, &half) && area(&half) > 1)
        status = loam_io_voids_fill(context, &half, wrap, watch, error);
    uint8_t *voids = status == LOAM_OK ? seed(context, grid, 0, 0, &half, 2, wrap) : NULL;
    loam_image_release(context, &half);
    size_t count = (size_t)grid->width + (size_t)LOAM_MIN(grid->height, PITCH) + 2;
    diagonals strip = {loam_context_isa(context),
                       grid,
                       wrap,
                       .values = loam_allocate_zeroed(context, count, sizeof *strip.values),
                       .is_void = loam_allocate_zeroed(context, count, sizeof *strip.is_void),
                       .spans = loam_context_allocate(context, count * sizeof *strip.spans)};
    bool ready = voids && strip.values && strip.is_void && strip.spans;
    for (int start = 0;
         ready && start < grid->height + SWEEPS - 1 && loam_io_watch_report(watch, 0);
         start += STRIP)
        sweep_strip(&strip, voids, start);
    loam_context_release(context, strip.values);
    loam_context_release(context, strip.is_void);
    loam_context_release(context, strip.spans);
    loam_context_release(context, voids);
    return loam_io_watch_verdict(watch, ready ? LOAM_OK : loam_no_memory(error), error);
}

/* They sum to 104, and are kept under a cell. Each sweep reads only the one before, so no window's
 * edge shows. */
static const int steps[] = {16, 16, 16, 8, 8, 8, 4, 4, 4, 4, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1};

int loam_io_voids_reach(int cell) {
    int reach = 0;
    for (int i = 0; i < LOAM_COUNT(steps); i++)
        reach += LOAM_MIN(steps[i], cell / 2);
    return reach;
}

static void sweep_row(loam_isa isa, const loam_image *from, int y, const uint8_t *is_void,
                      span some, int step, float *out) {
    const float *own = io_row(from, y), *up = row_near(from, y - step);
    const float *down = row_near(from, y + step);
    /* What it makes beyond the span is never read, and whole vectors are quicker. */
    int first = LOAM_MAX(some.first, step);
    int end =
        LOAM_MIN(first + (some.end - first + VECTOR - 1) / VECTOR * VECTOR, from->width - step);
    for (int x = some.first; x < some.end; x++) {
        if (x == first && first < end) {
            relax(isa, own + x, (const float *[]){own + x - step, own + x + step, up + x, down + x},
                  is_void + x, end - x, out + x);
            x = end - 1;
        } else if (is_void[x]) {
            out[x] = mean_around(own[x], own[LOAM_MAX(x - step, 0)],
                                 own[LOAM_MIN(x + step, from->width - 1)], up[x], down[x]);
        }
    }
}

loam_status loam_io_voids_fill_window(const loam_context *context, const loam_image *window, int x,
                                      int y, loam_rect wanted, const loam_image *overview, int cell,
                                      loam_error *error) {
    loam_image grids[2] = {*window};
    LOAM_TRY(
        loam_image_allocate(context, window->width, window->height, 1, LOAM_F32, &grids[1], error));
    span *spans = loam_context_allocate(context, (size_t)window->height * sizeof *spans);
    uint8_t *voids = spans ? seed(context, window, x, y, overview, cell, false) : NULL;
    memcpy(grids[1].pixels, window->pixels, area(window) * sizeof(float));
    for (int row = 0; voids && row < window->height; row++)
        spans[row] = find_voids(voids + (size_t)row * (size_t)window->width, window->width);
    _Static_assert(LOAM_COUNT(steps) % 2 == 0, "the last sweep must end in the window");
    for (int i = 0, reach = loam_io_voids_reach(cell); voids && i < LOAM_COUNT(steps); i++) {
        int step = LOAM_MIN(steps[i], cell / 2);
        reach -= step;
        int bottom = LOAM_MIN(wanted.y + wanted.height + reach, window->height);
        for (int row = LOAM_MAX(wanted.y - reach, 0); row < bottom; row++)
            sweep_row(loam_context_isa(context), &grids[i % 2], row,
                      voids + (size_t)row * (size_t)window->width,
                      (span){LOAM_MAX(spans[row].first, wanted.x - reach),
                             LOAM_MIN(spans[row].end, wanted.x + wanted.width + reach)},
                      step, io_row(&grids[1 - i % 2], row));
    }
    loam_status status = voids ? LOAM_OK : loam_no_memory(error);
    loam_context_release(context, voids);
    loam_context_release(context, spans);
    loam_image_release(context, &grids[1]);
    return status;
}
