/* Makes a texture's mips as its rows arrive. A texel is the mean of the area that it covers in the
 * level above, so odd sizes keep the mean. Colour is averaged in linear light. */
#include "image/texture.h"

#include <math.h>
#include <string.h>

static loam_status allocate_levels(io_encoding *encoding, loam_error *error) {
    const loam_image *shape = &encoding->shape;
    texture *file = encoding->state;
    size_t pixel = (size_t)shape->channels * sizeof(float);
    for (int k = 0; k < file->level_count; k++) {
        texture_level *level = &file->levels[k];
        level->row = loam_allocate_zeroed(encoding->context, (size_t)level->width, pixel);
        level->sum = loam_allocate_zeroed(encoding->context, (size_t)level->width, pixel);
        if (!level->row || !level->sum)
            return loam_no_memory(error);
        if (k > 0)
            LOAM_TRY(loam_image_allocate(encoding->context, level->width,
                                         LOAM_MIN(8 * encoding->band, level->height),
                                         shape->channels, shape->type, &level->rows, error));
    }
    if (encoding->desc.content != LOAM_CONTENT_COLOR || shape->type == LOAM_F32)
        return LOAM_OK;
    file->linear = loam_io_linear_table(encoding->context, shape->type);
    return file->linear ? LOAM_OK : loam_no_memory(error);
}

static bool is_srgb(const io_encoding *encoding, int channel) {
    const texture *file = encoding->state;
    return file->linear &&
           !(io_has_alpha(&encoding->shape) && channel == encoding->shape.channels - 1);
}

static void load_row(const io_encoding *encoding, const void *row) {
    const loam_image *shape = &encoding->shape;
    const texture *file = encoding->state;
    float *to = file->levels[0].row;
    size_t count = (size_t)shape->width * (size_t)shape->channels;
    for (int c = 0; c < shape->channels; c++) {
        bool srgb = is_srgb(encoding, c);
        for (size_t i = (size_t)c; i < count; i += (size_t)shape->channels)
            if (!srgb)
                to[i] = io_sample(row, shape->type, i);
            else
                to[i] = file->linear[shape->type == LOAM_U8 ? ((const uint8_t *)row)[i]
                                                            : ((const uint16_t *)row)[i]];
    }
}

/* Gives a mean of normals its unit length back. */
static void renormalise(float texel[3]) {
    float x = 2 * texel[0] - 1, y = 2 * texel[1] - 1, z = 2 * texel[2] - 1;
    float length = sqrtf(x * x + y * y + z * z);
    for (int c = 0; c < 3 && length > 1e-3F; c++)
        texel[c] = 0.5F + (texel[c] - 0.5F) / length;
}

static void store_row(const io_encoding *encoding, const texture_level *level, void *row) {
    int channels = encoding->shape.channels;
    for (size_t x = 0; x < (size_t)level->width; x++) {
        float texel[4] = {0};
        memcpy(texel, level->row + x * channels, (size_t)channels * sizeof *texel);
        if (encoding->desc.content == LOAM_CONTENT_NORMAL && channels >= 3)
            renormalise(texel);
        for (int c = 0; c < channels; c++)
            io_set_sample(row, encoding->shape.type, x * channels + c,
                          is_srgb(encoding, c) ? loam_linear_to_srgb(texel[c]) : texel[c]);
    }
}

/* The part of cell `to`, of `fewer` in all, that cell `from`, of `more`, covers. */
static float overlap(int from, int more, int to, int fewer) {
    int length = LOAM_MIN((from + 1) * fewer, (to + 1) * more) - LOAM_MAX(from * fewer, to * more);
    return (float)LOAM_MAX(length, 0) / (float)more;
}

/* Adds the latest row of `above` to row `y` of `level`. */
static void accumulate(const texture_level *above, texture_level *level, int y, int channels) {
    float down = overlap(above->done - 1, above->height, y, level->height);
    for (int x = 0; x < level->width && down > 0; x++)
        for (int from = x * above->width / level->width;
             from * level->width < (x + 1) * above->width; from++) {
            float weight = down * overlap(from, above->width, x, level->width);
            for (int c = 0; c < channels; c++)
                level->sum[x * channels + c] += weight * above->row[from * channels + c];
        }
}

/* Passes the first level's latest row down for as long as it completes rows. */
static loam_status cascade(io_encoding *encoding, loam_error *error) {
    texture *file = encoding->state;
    int channels = encoding->shape.channels;
    for (int k = 1; k < file->level_count; k++) {
        texture_level *level = &file->levels[k], *above = level - 1;
        accumulate(above, level, level->done, channels);
        if (above->done * level->height < (level->done + 1) * above->height)
            break;
        size_t size = (size_t)level->width * (size_t)channels * sizeof(float);
        memcpy(level->row, level->sum, size);
        memset(level->sum, 0, size);
        accumulate(above, level, level->done + 1, channels);
        store_row(encoding, level, io_row(&level->rows, level->done++ - level->written));
        int waiting = level->done - level->written;
        if (waiting == level->rows.height || level->done == level->height) {
            loam_image rows = io_rows(&level->rows, 0, waiting);
            LOAM_TRY(loam_io_texture_write(encoding, k, level->written, &rows, error));
            level->written = level->done;
        }
    }
    return LOAM_OK;
}

loam_status loam_io_texture_add(io_encoding *encoding, const loam_image *rows, loam_error *error) {
    texture *file = encoding->state;
    LOAM_TRY(loam_io_texture_write(encoding, 0, encoding->y, rows, error));
    if (file->level_count == 1)
        return LOAM_OK;
    if (encoding->y == 0)
        LOAM_TRY(allocate_levels(encoding, error));
    for (int y = 0; y < rows->height; y++) {
        load_row(encoding, io_row(rows, y));
        file->levels[0].done++;
        LOAM_TRY(cascade(encoding, error));
    }
    return LOAM_OK;
}

void loam_io_texture_release(io_encoding *encoding) {
    texture *file = encoding->state;
    for (int k = 0; k < file->level_count; k++) {
        loam_context_release(encoding->context, file->levels[k].row);
        loam_context_release(encoding->context, file->levels[k].sum);
        loam_image_release(encoding->context, &file->levels[k].rows);
    }
    loam_context_release(encoding->context, file->linear);
}
