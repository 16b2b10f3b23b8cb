/* Rows and samples of images in memory. */
#ifndef LOAM_IO_IMAGE_PIXELS_H
#define LOAM_IO_IMAGE_PIXELS_H

#include <loam/internal/srgb.h>
#include <loam/io/image.h>

static inline size_t io_sample_size(loam_type type) {
    return (size_t)1 << (unsigned)type;
}

static inline size_t io_pixel_size(const loam_image *image) {
    return (size_t)image->channels * io_sample_size(image->type);
}

static inline size_t io_row_size(const loam_image *image) {
    return (size_t)image->width * io_pixel_size(image);
}

static inline ptrdiff_t io_stride(const loam_image *image) {
    return image->stride ? image->stride : (ptrdiff_t)io_row_size(image);
}

static inline void *io_row(const loam_image *image, int y) {
    return (char *)image->pixels + y * io_stride(image);
}

/* `count` rows of `image`, from row `first`. */
static inline loam_image io_rows(const loam_image *image, int first, int count) {
    loam_image part = *image;
    part.pixels = io_row(image, first);
    part.height = count;
    return part;
}

/* Element `index` of an array of samples. Integers come as 0 to 1. */
static inline float io_sample(const void *samples, loam_type type, size_t index) {
    if (type == LOAM_U8)
        return (float)((const uint8_t *)samples)[index] / 255.0F;
    if (type == LOAM_U16)
        return (float)((const uint16_t *)samples)[index] / 65535.0F;
    return ((const float *)samples)[index];
}

/* Integers are clamped and rounded; NaN becomes 0. */
static inline void io_set_sample(void *samples, loam_type type, size_t index, float value) {
    float unit = value > 0 ? value : 0;
    unit = unit < 1 ? unit : 1;
    if (type == LOAM_U8)
        ((uint8_t *)samples)[index] = (uint8_t)(((int)(unit * 510.0F) + 1) / 2);
    else if (type == LOAM_U16)
        ((uint16_t *)samples)[index] = (uint16_t)(((int)(unit * 131070.0F) + 1) / 2);
    else
        ((float *)samples)[index] = value;
}

static inline bool io_has_alpha(const loam_image *image) {
    return image->channels % 2 == 0;
}

/* The index of 'r', 'g', 'b' or 'a', in either case; -1 if the image lacks it. */
int loam_io_channel_index(const loam_image *image, char letter);
/* The least and greatest finite value, as loam_channel_read_row gives them before inversion. */
void loam_io_channel_range(const loam_image *image, int index, float range[2]);

/* What each value of an integer type stands for, in linear light. NULL when memory runs out. */
float *loam_io_linear_table(const loam_context *context, loam_type type);

/* How a file stores a sample. */
typedef enum io_number_kind {
    IO_UNSIGNED,
    IO_SIGNED,
    IO_FLOAT
} io_number_kind;

typedef struct io_number {
    io_number_kind kind;
    int bits;
} io_number;

/* "uint16", "float32" and so on; depths between whole sizes go by the next larger. */
const char *loam_io_number_name(io_number number);
/* Reads `count` samples of 8, 16, 32 or 64 bits by their value. They are `step` bytes apart, and
 * their floats `value_step` floats apart. */
void loam_io_numbers_read(io_number number, bool big_endian, const void *bytes, size_t step,
                          int count, float *values, size_t value_step);

static inline bool io_machine_is_big_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 0;
}

/* Stores the low `size` bytes of `value`, least first, and returns what follows them. */
static inline uint8_t *io_put_little(uint8_t *bytes, uint64_t value, unsigned size) {
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> (8 * i));
    return bytes + size;
}

#endif
