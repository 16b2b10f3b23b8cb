#include "material/normal_maps.h"

#include "base/io.h"
#include "image/pixels.h"

#include <math.h>

/* A height map does not say how high it is, so its slopes are scaled to this root mean square. */
#define USUAL_SLOPE 0.4

/* Block compression keeps green and alpha best, so engines put x in alpha (DXT5nm), and leave red
 * full, empty or equal to green. */
static bool has_x_in_alpha(const loam_image *some) {
    if (!io_has_alpha(some))
        return false;
    size_t channels = (size_t)some->channels, green = channels > 2;
    double count = (double)some->width * some->height;
    double red = 0, alpha = 0, from_green = 0, from_middle = 0;
    for (int y = 0; y < some->height; y++)
        for (size_t at = 0; at < (size_t)some->width * channels; at += channels) {
            const void *row = io_row(some, y);
            float value = io_sample(row, some->type, at);
            red += value / count;
            alpha += io_sample(row, some->type, at + channels - 1) / count;
            from_green += fabsf(value - io_sample(row, some->type, at + green)) / count;
            from_middle += fabsf(value - 0.5F) / count;
        }
    return fabs(alpha - 0.5) < 0.15 &&
           (red > 0.95 || fabs(red) < 0.05 || (from_green < from_middle / 3 && from_middle > 0.02));
}

loam_status loam_io_normal_mend(const loam_context *context, const loam_image *stored,
                                const char *path, const loam_notes *notes, loam_image *mended,
                                loam_error *error) {
    /* Every seventh row tells as much as all of them. */
    loam_image some = *stored;
    some.stride = 7 * io_stride(stored);
    some.height = (stored->height + 6) / 7;
    float red[2] = {0, 0}, blue[2] = {1, 1};
    if (stored->type == LOAM_F32)
        loam_io_channel_range(&some, 0, red);
    bool is_signed = red[0] < 0 && red[0] + red[1] < 0.5F;
    bool packed = !is_signed && has_x_in_alpha(&some);
    if (stored->channels < 3 && !packed)
        return loam_invalid(error,
                            "%s: is grey, so it is no normal map; if it is a bump map, name it "
                            "as the height",
                            path);
    if (!packed)
        loam_io_channel_range(&some, 2, blue);
    if (!is_signed && !packed && blue[1] >= 0.5F)
        return LOAM_OK;
    loam_io_note(notes, LOAM_NOTE_GUESS, "normal-encoding", "%s: %s", path,
                 is_signed ? "has negative values, so it is read as -1 to 1"
                 : packed
                     ? "is packed for block compression, so x is read from alpha, and y from green"
                     : "has no blue, so z is derived from red and green");
    LOAM_TRY(loam_image_allocate(context, stored->width, stored->height, 2, stored->type, mended,
                                 error));
    size_t channels = (size_t)stored->channels;
    const size_t sources[] = {packed ? channels - 1 : 0, channels > 2};
    for (size_t i = 0; i < 2 * (size_t)stored->width * (size_t)stored->height; i++) {
        float value = io_sample(stored->pixels, stored->type, i / 2 * channels + sources[i % 2]);
        io_set_sample(mended->pixels, mended->type, i, is_signed ? 0.5F + value / 2 : value);
    }
    return LOAM_OK;
}

/* Sobel's slopes to the right and up, of one row. `rows` has room for five. */
static const float *slopes_of(const loam_channel *height, int y, float *rows) {
    int width = height->image.width, count = height->image.height;
    float *above = rows, *level = above + width, *below = level + width, *slopes = below + width;
    for (int k = 0; k < 3; k++)
        loam_channel_read_row(height, (y + k - 1 + count) % count,
                              rows + (size_t)k * (size_t)width);
    for (int x = 0; x < width; x++) {
        int left = x > 0 ? x - 1 : width - 1, right = x + 1 < width ? x + 1 : 0;
        float across = above[right] - above[left] + 2 * (level[right] - level[left]) +
                       below[right] - below[left];
        float up =
            above[left] - below[left] + 2 * (above[x] - below[x]) + above[right] - below[right];
        slopes[2 * x] = isfinite(across) ? across : 0;
        slopes[2 * x + 1] = isfinite(up) ? up : 0;
    }
    return slopes;
}

loam_status loam_io_normal_derive(const loam_context *context, const loam_channel *height,
                                  loam_image *normal, loam_error *error) {
    int width = height->image.width, count = height->image.height;
    LOAM_TRY(loam_image_allocate(context, width, count, 2, LOAM_U8, normal, error));
    float *rows = loam_allocate_zeroed(context, 5 * (size_t)width, sizeof *rows);
    if (!rows)
        return loam_no_memory(error);
    double squares = 0;
    for (int y = 0; y < count; y++) {
        const float *slopes = slopes_of(height, y, rows);
        for (int i = 0; i < 2 * width; i++)
            squares += (double)slopes[i] * slopes[i];
    }
    double gain = squares > 0 ? USUAL_SLOPE / sqrt(squares / width / count) : 0;
    for (int y = 0; y < count; y++) {
        const float *slopes = slopes_of(height, y, rows);
        for (size_t i = 0; i < 2 * (size_t)width; i += 2) {
            double across = gain * slopes[i], up = gain * slopes[i + 1];
            double length = 2 * sqrt(1 + across * across + up * up);
            io_set_sample(io_row(normal, y), LOAM_U8, i, (float)(0.5 - across / length));
            io_set_sample(io_row(normal, y), LOAM_U8, i + 1, (float)(0.5 - up / length));
        }
    }
    loam_context_release(context, rows);
    return LOAM_OK;
}

bool loam_io_depth_runs_down(const loam_channel *depth, const loam_image *normal, const char *path,
                             const loam_notes *notes) {
    loam_channel stored = {depth->image, depth->index, false};
    double fit = loam_normal_measure(normal, &stored).across;
    bool shown = fabs(fit) >= 0.15, down = !shown || fit < 0;
    loam_io_note(
        notes, LOAM_NOTE_GUESS, "depth-direction",
        "%s: white is taken as %s, %s; the material's `height: {invert: true}` turns it over", path,
        down ? "deep" : "high", shown ? "which fits the normal map" : "by its name");
    return down;
}
