#include "inspect/measure.h"

#include "tool.h"

#include <math.h>

#define POINTS 65536
#define SEAM_LINES 32
#define SEAM_RUN 8 /* texels averaged along a line, which quiets the texture's own grain */

double measure_texel(const loam_channel *channel, int x, int y) {
    const loam_image *image = &channel->image;
    size_t size = (size_t)image->channels << (unsigned)image->type;
    loam_channel one = *channel;
    one.image.pixels =
        (char *)image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * size;
    one.image.width = 1;
    float value = 0;
    loam_channel_read_row(&one, 0, &value);
    return isfinite(value) ? value : 0;
}

/* Point `i` of a sequence that covers the map evenly and matches no period of it (Roberts's R2). */
static void point(const loam_image *image, int i, int *x, int *y) {
    *x = (int)(fmod(i * 0.7548776662466927, 1) * image->width);
    *y = (int)(fmod(i * 0.5698402909980532, 1) * image->height);
}

map_statistics measure_statistics(const loam_channel *channel) {
    const loam_image *image = &channel->image;
    double first = measure_texel(channel, 0, 0), sum = 0, squares = 0, steps = 0;
    for (int i = 0, x = 0, y = 0; i < POINTS; i++) {
        point(image, i, &x, &y);
        double value = measure_texel(channel, x, y);
        double step = value - measure_texel(channel, LOAM_MIN(x + i % 2, image->width - 1),
                                            LOAM_MIN(y + 1 - i % 2, image->height - 1));
        sum += value - first;
        squares += (value - first) * (value - first);
        steps += step * step;
    }
    double mean = sum / POINTS, variance = fmax(squares / POINTS - mean * mean, 0);
    return (map_statistics){first + mean, sqrt(variance),
                            variance > 0 ? steps / POINTS / (2 * variance) : 0};
}

double measure_correlation(const loam_channel *a, const loam_channel *b) {
    map_statistics first = measure_statistics(a), second = measure_statistics(b);
    double sum = 0, scale = first.deviation * second.deviation;
    for (int i = 0, x = 0, y = 0; i < POINTS; i++) {
        point(&a->image, i, &x, &y);
        double value = measure_texel(a, x, y) - first.mean;
        point(&b->image, i, &x, &y);
        sum += value * (measure_texel(b, x, y) - second.mean);
    }
    return scale > 0 ? sum / POINTS / scale : 0;
}

/* The mean step between two columns (`axis` 0) or rows. */
static double line_step(const loam_channel *channel, int axis, int from, int to) {
    int length = axis ? channel->image.width : channel->image.height;
    double sum = 0, run = 0;
    for (int i = 0; i < length; i++) {
        run += axis ? measure_texel(channel, i, to) - measure_texel(channel, i, from)
                    : measure_texel(channel, to, i) - measure_texel(channel, from, i);
        if (i % SEAM_RUN == SEAM_RUN - 1 || i == length - 1) {
            sum += fabs(run);
            run = 0;
        }
    }
    return sum / length;
}

double measure_seam(const loam_channel *channel, int axis) {
    int side = axis ? channel->image.height : channel->image.width;
    if (side < 8)
        return 0;
    /* Lines at even fractions fall on JPEG's blocks and on a pattern's joints, as the edge does. */
    double inside =
        fmax(line_step(channel, axis, 0, 1), line_step(channel, axis, side - 2, side - 1));
    for (int i = 1; i < SEAM_LINES; i++) {
        int line = LOAM_MAX(side * i / SEAM_LINES, 1);
        inside = fmax(inside, line_step(channel, axis, line - 1, line));
    }
    return line_step(channel, axis, side - 1, 0) / (inside + 1.0 / 255);
}

bool measure_tiles(const loam_channel *channel) {
    return fmax(measure_seam(channel, 0), measure_seam(channel, 1)) <= MEASURE_MOST_SEAM;
}

double measure_tilt(const loam_image *normal) {
    const loam_channel red = {*normal, 0, false}, green = {*normal, 1, false};
    double sum[3] = {0};
    for (int i = 0, x = 0, y = 0; i < POINTS; i++) {
        point(normal, i, &x, &y);
        double east = 2 * measure_texel(&red, x, y) - 1,
               north = 2 * measure_texel(&green, x, y) - 1;
        sum[0] += east;
        sum[1] += north;
        sum[2] += sqrt(fmax(1 - east * east - north * north, 0));
    }
    return atan2(hypot(sum[0], sum[1]), sum[2]) * 45 / atan(1);
}
