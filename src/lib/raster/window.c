#include "raster/window.h"

#include "base/image.h"
#include "kernels/kernels.h"

#include <math.h>

static void filter_weights(loam_filter filter, double t, double weights[4]) {
    double s = 1 - t;
    double outer[2] = {0, 0}, near = s;
    if (filter == LOAM_FILTER_THROUGH) {
        outer[0] = -0.5 * t * s * s;
        outer[1] = -0.5 * s * t * t;
        near = 1 + t * t * (1.5 * t - 2.5);
    } else if (filter == LOAM_FILTER_SMOOTH) {
        outer[0] = s * s * s / 6;
        outer[1] = t * t * t / 6;
        near = 2.0 / 3 + t * t * (0.5 * t - 1);
    } else if (filter == LOAM_FILTER_WIDE) {
        outer[0] = outer[1] = 0.125;
        near = 0.375;
    }
    weights[0] = outer[0];
    weights[1] = near;
    weights[2] = 1 - near - outer[0] - outer[1];
    weights[3] = outer[1];
}

/* A B-spline misses its samples, so a mask's outer texels would never be pure. Continuing the grid
 * in a straight line makes it pass through them. */
static void pin_ends(double weights[4], int cell, const double limits[2]) {
    if (cell >= limits[1]) {
        filter_weights(LOAM_FILTER_LINEAR, 0, weights);
        return;
    }
    for (int outer = 0; outer < 4; outer += 3) {
        if (outer == 0 ? cell > limits[0] : cell + 1 < limits[1])
            continue;
        int end = outer == 0 ? 1 : 2;
        weights[end] += 2 * weights[outer];
        weights[3 - end] -= weights[outer];
        weights[outer] = 0;
    }
}

bool loam_axis_make(loam_axis *axis, const loam_axis_desc *desc, loam_arena *arena) {
    int count = desc->count, reach = 4 + 2 * desc->margin;
    *axis = (loam_axis){.count = count, .aligned = true};
    axis->first = LOAM_TAKE(arena, int32_t, count);
    axis->samples = LOAM_TAKE(arena, int, (size_t)count *(size_t)reach);
    float *weights = LOAM_TAKE(arena, float, 4 * (size_t)count);
    if (!axis->first || !axis->samples || !weights)
        return false;
    for (int k = 0; k < 4; k++)
        axis->weights[k] = weights + (ptrdiff_t)k * count;

    for (int i = 0; i < count; i++) {
        double place = desc->places[i] * desc->scale + desc->offset;
        place = LOAM_CLAMP(place, desc->limits[0], desc->limits[1]);
        /* Rounding in `scale` must not move a site off its sample. */
        int cell = (int)(place + (1e-7 + 4)) - 4;
        double t = place - cell < 1e-7 ? 0 : place - cell, linear[4], own[4];
        filter_weights(LOAM_FILTER_LINEAR, t, linear);
        filter_weights(desc->filter, t, own);
        if (desc->filter == LOAM_FILTER_SMOOTH)
            pin_ends(own, cell, desc->limits);
        for (int k = 0; k < 4; k++)
            axis->weights[k][i] = (float)(linear[k] + (own[k] - linear[k]) * desc->strength);

        int last = cell + 2 + desc->margin, next = last - reach + 1;
        if (axis->size > 0)
            next = LOAM_MAX(next, axis->samples[axis->size - 1] + 1);
        while (next <= last)
            axis->samples[axis->size++] = next++;
        axis->first[i] = axis->size - reach + desc->margin;
        axis->aligned &= t == 0 && axis->weights[1][i] == 1 && axis->first[i] == axis->first[0] + i;
    }
    return true;
}

int loam_axis_run(const loam_axis *axis, int at, int end) {
    int first = axis->samples[at], most = LOAM_MIN(axis->size - at, end - first);
    if (axis->samples[at + most - 1] == first + most - 1)
        return most;
    int run = 1;
    while (axis->samples[at + run] == first + run)
        run++;
    return run;
}

bool loam_window_interpolate(const float *window, const loam_axis *x, const loam_axis *y,
                             float *values, loam_arena *arena) {
    loam_arena_mark mark = arena->top;
    float *rows = LOAM_TAKE(arena, float, (size_t)x->count *(size_t)y->size);
    if (!rows)
        return false;
    loam_kernels_of(arena->context)->interpolate(window, x, y, rows, values);
    arena->top = mark;
    return true;
}

/* Reads the window's places from `at` to `end` along one row of the channel. */
static void read_row(const loam_channel *channel, const loam_axis *x, int at, int end, int row,
                     float *values) {
    int width = channel->image.width;
    row = LOAM_CLAMP(row, 0, channel->image.height - 1);
    while (at < end) {
        int sample = x->samples[at];
        int run = sample >= 0 && sample < width ? loam_axis_run(x, at, width) : 1;
        run = LOAM_MIN(run, end - at);
        loam_channel_read(channel, LOAM_CLAMP(sample, 0, width - 1), row, run, values);
        at += run;
        values += run;
    }
}

bool loam_channel_interpolate(const loam_channel *channel, const loam_axis *x, const loam_axis *y,
                              float *values, loam_arena *arena) {
    if (x->aligned && y->aligned) {
        int at = x->first[0] + 1;
        for (int j = 0; j < y->count; j++)
            read_row(channel, x, at, at + x->count, y->samples[y->first[j] + 1],
                     values + (ptrdiff_t)j * x->count);
        return true;
    }
    loam_arena_mark mark = arena->top;
    float *window = LOAM_TAKE(arena, float, (size_t)x->size *(size_t)y->size);
    if (!window)
        return false;
    bool unbroken = x->samples[x->size - 1] - x->samples[0] < x->size;
    for (int j = 0; unbroken && j < y->size; j++)
        loam_image_prefetch(&channel->image, x->samples[0], y->samples[j], x->size);
    for (int j = 0; j < y->size; j++)
        read_row(channel, x, 0, x->size, y->samples[j], window + (ptrdiff_t)j * x->size);
    bool done = loam_window_interpolate(window, x, y, values, arena);
    arena->top = mark;
    return done;
}
