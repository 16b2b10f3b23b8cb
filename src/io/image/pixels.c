#include "image/pixels.h"

#include "base/io.h"

#include <half.h>
#include <math.h>
#include <string.h>

loam_status loam_image_allocate(const loam_context *context, int width, int height, int channels,
                                loam_type type, loam_image *image, loam_error *error) {
    *image = (loam_image){0};
    if (width < 1 || height < 1 || channels < 1 || channels > 4 || (unsigned)type > LOAM_F32)
        return loam_invalid(error, "no image has %d x %d pixels of %d channels and type %d", width,
                            height, channels, (int)type);
    loam_image made = {.width = width, .height = height, .channels = channels, .type = type};
    if ((size_t)width <= SIZE_MAX / 16 / (size_t)height)
        made.pixels = loam_context_allocate(context, io_row_size(&made) * (size_t)height);
    if (!made.pixels)
        return loam_fail(error, LOAM_ERROR_MEMORY,
                         "out of memory: %d x %d pixels need %.0f MiB; free some memory, or use a "
                         "smaller size",
                         width, height, ceil((double)io_row_size(&made) * height / (1U << 20U)));
    *image = made;
    return LOAM_OK;
}

void loam_image_release(const loam_context *context, loam_image *image) {
    if (!image)
        return;
    loam_context_release(context, image->pixels);
    *image = (loam_image){0};
}

void loam_channel_read_row(const loam_channel *channel, int y, float *values) {
    const loam_image *image = &channel->image;
    const void *row = io_row(image, y);
    for (int x = 0; x < image->width; x++) {
        float value = io_sample(row, image->type, (size_t)x * image->channels + channel->index);
        values[x] = channel->invert ? 1 - value : value;
    }
}

int loam_io_channel_index(const loam_image *image, char letter) {
    bool grey = image->channels < 3;
    switch (loam_io_lower(letter)) {
    case 'r':
        return 0;
    case 'g':
        return grey ? 0 : 1;
    case 'b':
        return grey ? 0 : 2;
    case 'a':
        return io_has_alpha(image) ? image->channels - 1 : -1;
    default:
        return -1;
    }
}

void loam_io_channel_range(const loam_image *image, int index, float range[2]) {
    float least = INFINITY, most = -INFINITY;
    for (int y = 0; y < image->height; y++) {
        const void *row = io_row(image, y);
        for (int x = 0; x < image->width; x++) {
            float value = io_sample(row, image->type, (size_t)x * image->channels + index);
            if (isfinite(value)) {
                least = LOAM_MIN(least, value);
                most = LOAM_MAX(most, value);
            }
        }
    }
    range[0] = least <= most ? least : 0;
    range[1] = least <= most ? most : 0;
}

float *loam_io_linear_table(const loam_context *context, loam_type type) {
    int most = type == LOAM_U8 ? UINT8_MAX : UINT16_MAX;
    float *table = loam_context_allocate(context, ((size_t)most + 1) * sizeof *table);
    for (int i = 0; table && i <= most; i++)
        table[i] = loam_srgb_to_linear((float)i / (float)most);
    return table;
}

const char *loam_io_number_name(io_number number) {
    static const char *const names[3][4] = {{"uint8", "uint16", "uint32", "uint64"},
                                            {"int8", "int16", "int32", "int64"},
                                            {"float8", "float16", "float32", "float64"}};
    return names[number.kind][(number.bits > 8) + (number.bits > 16) + (number.bits > 32)];
}

static inline float number_value(io_number_kind kind, unsigned size, uint64_t word) {
    if (kind == IO_UNSIGNED)
        return (float)word;
    if (kind == IO_SIGNED) {
        uint64_t sign = (uint64_t)1 << (8 * size - 1);
        return (float)(int64_t)((word ^ sign) - sign);
    }
    if (size == 2)
        return imath_half_to_float((uint16_t)word);
    if (size == 4) {
        uint32_t narrow = (uint32_t)word;
        float value;
        memcpy(&value, &narrow, sizeof value);
        return value;
    }
    double value;
    memcpy(&value, &word, sizeof value);
    return (float)value;
}

/* Inlined with a constant `size`, the byte loop becomes one load. */
static inline void read_sized(io_number_kind kind, unsigned size, bool big_endian,
                              const uint8_t *bytes, size_t step, int count, float *values,
                              size_t value_step) {
    for (int i = 0; i < count; i++, bytes += step) {
        uint64_t word = 0;
        for (unsigned k = 0; k < size; k++)
            word = word << 8U | bytes[big_endian ? k : size - 1 - k];
        values[(size_t)i * value_step] = number_value(kind, size, word);
    }
}

void loam_io_numbers_read(io_number number, bool big_endian, const void *bytes, size_t step,
                          int count, float *values, size_t value_step) {
    if (number.bits <= 8)
        read_sized(number.kind, 1, big_endian, bytes, step, count, values, value_step);
    else if (number.bits == 16)
        read_sized(number.kind, 2, big_endian, bytes, step, count, values, value_step);
    else if (number.bits == 32)
        read_sized(number.kind, 4, big_endian, bytes, step, count, values, value_step);
    else
        read_sized(number.kind, 8, big_endian, bytes, step, count, values, value_step);
}
