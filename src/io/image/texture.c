/* Lays out the levels of a GPU texture and stores their pixels, plain or through stb_dxt. */
#include "image/texture.h"

#include "image/write.h"

#include <stb_dxt.h>

#define SLICE_BAND_ROWS 64

static void choose_format(const io_encoding *encoding, texture *file) {
    const loam_image *shape = &encoding->shape;
    bool color = encoding->desc.content == LOAM_CONTENT_COLOR;
    /* Only formats of four channels are widely sampled as sRGB. */
    file->channels = color || shape->channels == 3 ? 4 : shape->channels;
    file->type = encoding->desc.compress ? LOAM_U8 : shape->type;
    file->srgb = color && file->type == LOAM_U8;
    file->unit = file->channels * (int)io_sample_size(file->type);
    if (!encoding->desc.compress)
        return;
    if (encoding->desc.content == LOAM_CONTENT_NORMAL && shape->channels == 3)
        file->channels = 2;
    static const texture_blocks by_channels[] = {[1] = TEXTURE_BC4, TEXTURE_BC5, [4] = TEXTURE_BC3};
    file->blocks = by_channels[file->channels];
    file->unit = file->blocks == TEXTURE_BC4 ? 8 : 16;
}

static size_t stored_size(const texture *file, int width, int height) {
    int side = file->blocks == TEXTURE_PLAIN ? 1 : 4;
    return (size_t)((width + side - 1) / side) * (size_t)((height + side - 1) / side) *
           (size_t)file->unit;
}

loam_status loam_io_texture_begin(io_encoding *encoding, loam_error *error) {
    texture *file = encoding->state;
    choose_format(encoding, file);
    encoding->band = (encoding->band + 3) / 4 * 4;
    int wanted = encoding->desc.no_mips ? 1 : TEXTURE_MOST_LEVELS;
    if (file->given_levels)
        wanted = file->given_levels;
    for (int width = encoding->shape.width, height = encoding->shape.height;
         (width || height) && file->level_count < wanted; width /= 2, height /= 2) {
        texture_level *level = &file->levels[file->level_count++];
        level->width = LOAM_MAX(width, 1);
        level->height = LOAM_MAX(height, 1);
        level->size = stored_size(file, level->width, level->height);
    }
    if (file->level_count < file->given_levels)
        return loam_invalid(error, "%d levels were given, but an image of this size has %d",
                            file->given_levels, file->level_count);
    return LOAM_OK;
}

/* Channel `c` of a pixel as the file holds it. */
static float stored_value(const texture *file, const loam_image *rows, bool color, int x, int y,
                          int c) {
    int source = c;
    if (file->channels == 4)
        source = loam_io_channel_index(rows, "rgba"[c]);
    if (source < 0)
        return 1;
    float value = io_sample(io_row(rows, y), rows->type, (size_t)x * rows->channels + source);
    if (!color || c == 3 || file->srgb == (rows->type != LOAM_F32))
        return value;
    /* No format of 16 bits is sampled as sRGB. */
    return file->srgb ? loam_linear_to_srgb(value) : loam_srgb_to_linear(value);
}

/* Stores the pixels of row `y` from `x`. Past the right edge, the last one repeats. */
static void store_pixels(const io_encoding *encoding, const loam_image *rows, int x, int y,
                         int count, void *to) {
    const texture *file = encoding->state;
    bool color = encoding->desc.content == LOAM_CONTENT_COLOR;
    bool copy = rows->type == LOAM_U8 && rows->channels >= LOAM_MIN(file->channels, 3);
    for (int i = 0; i < count; i++) {
        int column = LOAM_MIN(x + i, rows->width - 1);
        const uint8_t *from = (const uint8_t *)io_row(rows, y) + (size_t)column * rows->channels;
        for (int c = 0; c < file->channels; c++) {
            size_t at = (size_t)i * file->channels + c;
            if (copy)
                ((uint8_t *)to)[at] = c < rows->channels ? from[c] : UINT8_MAX;
            else
                io_set_sample(to, file->type, at, stored_value(file, rows, color, column, y, c));
        }
    }
}

static void store_block(const io_encoding *encoding, const loam_image *rows, int x, int y,
                        uint8_t *to) {
    const texture *file = encoding->state;
    uint32_t words[16]; /* stb_dxt reads whole pixels at once */
    uint8_t *pixels = (uint8_t *)words;
    for (int row = 0; row < 4; row++)
        store_pixels(encoding, rows, x, LOAM_MIN(y + row, rows->height - 1), 4,
                     pixels + (size_t)row * 4 * file->channels);
    if (file->blocks == TEXTURE_BC3)
        stb_compress_dxt_block(to, pixels, 1, STB_DXT_HIGHQUAL);
    else if (file->blocks == TEXTURE_BC4)
        stb_compress_bc4_block(to, pixels);
    else
        stb_compress_bc5_block(to, pixels);
}

static void pack(const io_encoding *encoding, io_band *band) {
    const texture *file = encoding->state;
    const loam_image *rows = &band->rows;
    band->size = stored_size(file, rows->width, rows->height);
    for (int y = 0; y < rows->height; y += file->blocks == TEXTURE_PLAIN ? 1 : 4) {
        uint8_t *to = band->bytes + stored_size(file, rows->width, y);
        if (file->blocks == TEXTURE_PLAIN)
            store_pixels(encoding, rows, 0, y, rows->width, to);
        else
            for (int x = 0; x < rows->width; x += 4, to += file->unit)
                store_block(encoding, rows, x, y, to);
    }
}

static loam_status emit(io_encoding *encoding, const io_band *band, loam_error *error) {
    const texture *file = encoding->state;
    const texture_level *level = &file->levels[file->writing];
    loam_io_output_write_at(encoding->output, level->at + stored_size(file, level->width, band->y),
                            band->bytes, band->size);
    return loam_io_output_check(encoding->output, error);
}

loam_status loam_io_texture_write(io_encoding *encoding, int level, int y, const loam_image *rows,
                                  loam_error *error) {
    texture *file = encoding->state;
    io_encoding part = *encoding;
    part.y = y;
    file->writing = level;
    io_band_coder coder = {0, stored_size(file, rows->width, encoding->band), pack, emit};
    return loam_io_encode_bands(&part, rows, &coder, error);
}

static loam_status write_given(io_encoding *encoding, const loam_image *levels, int count,
                               loam_error *error) {
    if (encoding->desc.format != LOAM_FORMAT_DDS && encoding->desc.format != LOAM_FORMAT_KTX2)
        return loam_invalid(error, "only DDS and KTX2 files hold mips");
    texture *file = encoding->state;
    file->given_levels = count;
    LOAM_TRY(loam_io_codec(encoding->desc.format)->encoder->begin(encoding, error));
    for (int k = 0; k < count; k++) {
        const texture_level *level = &file->levels[k];
        if (!levels[k].pixels || levels[k].width != level->width ||
            levels[k].height != level->height || levels[k].channels != levels->channels ||
            levels[k].type != levels->type)
            return loam_invalid(error, "level %d needs %d x %d pixels like those of level 0", k,
                                level->width, level->height);
        LOAM_TRY(loam_io_texture_write(encoding, k, 0, &levels[k], error));
    }
    return LOAM_OK;
}

loam_status loam_image_write_levels(loam_outputs *outputs, const char *path,
                                    const loam_image *levels, int level_count,
                                    const loam_image_file_desc *desc, loam_error *error) {
    if (level_count < 1 || level_count > TEXTURE_MOST_LEVELS)
        return loam_invalid(error, "%s: a texture has 1 to %d levels", path, TEXTURE_MOST_LEVELS);
    loam_image_writer *writer = NULL;
    LOAM_TRY(loam_io_writer_open(outputs, path, levels, desc, &writer, error));
    loam_status status = write_given(loam_io_writer_encoding(writer), levels, level_count, error);
    status = loam_io_writer_settle(writer, status, true, error);
    loam_image_writer_destroy(writer);
    return status;
}

static io_encoding slice_encoding(const texture_array *array, texture *file) {
    file->given_levels = array->levels;
    return (io_encoding){
        .shape = {.width = array->width, .height = array->height, .channels = 4, .type = LOAM_U8},
        .desc = {.content = array->srgb ? LOAM_CONTENT_COLOR : LOAM_CONTENT_DATA,
                 .compress = array->compressed},
        .band = SLICE_BAND_ROWS,
        .state = file};
}

uint64_t loam_io_texture_place(texture *file, uint64_t at) {
    for (int k = 0; k < file->level_count; k++) {
        file->levels[k].at = at;
        at += file->levels[k].size;
    }
    return at;
}

uint64_t loam_io_slice_size(const texture_array *array) {
    texture file = {0};
    io_encoding encoding = slice_encoding(array, &file);
    loam_io_texture_begin(&encoding, NULL);
    return loam_io_texture_place(&file, 0);
}

loam_status loam_io_slice_append(const loam_context *context, loam_output *output,
                                 const texture_array *array, const loam_image *levels, int count,
                                 loam_error *error) {
    texture file = {0};
    io_encoding encoding = slice_encoding(array, &file);
    encoding.context = context;
    encoding.output = output;
    loam_status status = loam_io_texture_begin(&encoding, error);
    loam_io_texture_place(&file, loam_io_output_size(output));
    if (status == LOAM_OK && count < array->levels)
        status = loam_io_texture_add(&encoding, levels, error);
    else
        for (int k = 0; k < count && status == LOAM_OK; k++)
            status = loam_io_texture_write(&encoding, k, 0, &levels[k], error);
    loam_io_texture_release(&encoding);
    return status;
}
