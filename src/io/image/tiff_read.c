/* TIFF, read by strips or tiles. */
#include "image/tiff.h"

#include <loam/surface.h>
#include <math.h>
#include <string.h>

#define MOST_BLOCK_BYTES ((uint64_t)1 << 32U)
#define MOST_IMAGES 64 /* that are searched for a mask */

static int short_field(TIFF *tiff, uint32_t tag, uint16_t preset) {
    TIFFGetField(tiff, tag, &preset);
    return preset;
}

static int64_t long_field(TIFF *tiff, uint32_t tag, uint32_t preset) {
    TIFFGetField(tiff, tag, &preset);
    return preset;
}

static loam_status read_samples(tiff_reader *reader, loam_error *error) {
    TIFF *tiff = reader->stream.tiff;
    int bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    int format = short_field(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    io_number_kind kind = format == SAMPLEFORMAT_INT ? IO_SIGNED : IO_UNSIGNED;
    if (format == SAMPLEFORMAT_IEEEFP)
        kind = IO_FLOAT;
    static const int fewest_bits[] = {[IO_UNSIGNED] = 1, [IO_SIGNED] = 8, [IO_FLOAT] = 16};
    bool power_of_two = ((unsigned)bits & ((unsigned)bits - 1)) == 0;
    if (format > SAMPLEFORMAT_VOID || bits < fewest_bits[kind] || bits > 64 || !power_of_two)
        return loam_invalid(error,
                            "the TIFF has %d-bit samples of a rare kind; save it with 8 or 16 "
                            "bits, or as 32-bit floats",
                            bits);
    reader->number = (io_number){kind, bits};
    reader->type = bits <= 8 ? LOAM_U8 : LOAM_U16;
    if (kind != IO_UNSIGNED || bits > 16)
        reader->type = LOAM_F32;
    reader->samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    reader->channels = LOAM_MIN(reader->samples, 4);
    reader->planar =
        reader->samples > 1 && short_field(tiff, TIFFTAG_PLANARCONFIG, 1) == PLANARCONFIG_SEPARATE;
    return LOAM_OK;
}

static loam_status read_colors(tiff_reader *reader, loam_error *error) {
    TIFF *tiff = reader->stream.tiff;
    int meaning = short_field(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    reader->white_is_zero = meaning == PHOTOMETRIC_MINISWHITE && reader->type != LOAM_F32;
    if (meaning <= PHOTOMETRIC_RGB)
        return LOAM_OK;
    if (meaning == PHOTOMETRIC_YCBCR && !reader->planar &&
        short_field(tiff, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG &&
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        return LOAM_OK;
    if (meaning == PHOTOMETRIC_PALETTE && reader->type != LOAM_F32 && !reader->planar &&
        TIFFGetField(tiff, TIFFTAG_COLORMAP, &reader->palette[0], &reader->palette[1],
                     &reader->palette[2])) {
        reader->channels = 3;
        return LOAM_OK;
    }
    return loam_invalid(error, "the TIFF is in CMYK, Lab or the like; save it as RGB or grey");
}

static loam_status read_blocks(tiff_reader *reader, loam_error *error) {
    TIFF *tiff = reader->stream.tiff;
    int64_t width = long_field(tiff, TIFFTAG_IMAGEWIDTH, 0);
    int64_t height = long_field(tiff, TIFFTAG_IMAGELENGTH, 0);
    reader->tiled = TIFFIsTiled(tiff);
    int64_t across = reader->tiled ? long_field(tiff, TIFFTAG_TILEWIDTH, 0) : width;
    int64_t down = long_field(tiff, reader->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                              (uint32_t)height);
    uint64_t size = reader->tiled ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff);
    if (width < 1 || height < 1 || across < 1 || down < 1 || size < 1)
        return loam_io_tiff_fail(&reader->stream, error);
    if (LOAM_MAX(width, height) > LOAM_MAX_TERRAIN_SIDE || across > LOAM_MAX_TERRAIN_SIDE)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "has %lld x %lld pixels; the limit is %d a side, or %d for elevation",
                         (long long)width, (long long)height, LOAM_MAX_IMAGE_SIDE,
                         LOAM_MAX_TERRAIN_SIDE);
    if (size >= MOST_BLOCK_BYTES)
        return loam_fail(
            error, LOAM_ERROR_LIMIT,
            "one strip or tile of the TIFF holds over 4 GiB; save it with smaller tiles");
    /* As they are held, samples take at least a byte. */
    double bytes =
        (double)width * (double)height * reader->samples * LOAM_MAX(reader->number.bits, 8) / 8;
    LOAM_TRY(loam_io_expansion_check(reader->stream.input, fmax(bytes, (double)size), error));
    reader->orientation = short_field(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    reader->width = (int)width;
    reader->height = (int)height;
    reader->block_width = (int)across;
    reader->block_height = (int)LOAM_MIN(down, height);
    reader->block_size = (size_t)size;
    reader->block_row_size =
        (size_t)(reader->tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff));
    return LOAM_OK;
}

loam_status loam_io_tiff_open(const loam_context *context, const io_input *input,
                              tiff_reader *reader, loam_error *error) {
    *reader = (tiff_reader){.stream.input = input, .context = context};
    LOAM_TRY(loam_io_tiff_stream_open(&reader->stream, "rm", error));
    LOAM_TRY(read_samples(reader, error));
    LOAM_TRY(read_colors(reader, error));
    return read_blocks(reader, error);
}

loam_status loam_io_tiff_open_mask(const loam_context *context, const io_input *input, int width,
                                   int height, tiff_reader *reader, loam_error *error) {
    *reader = (tiff_reader){.stream.input = input, .context = context};
    LOAM_TRY(loam_io_tiff_stream_open(&reader->stream, "rmD", error));
    TIFF *tiff = reader->stream.tiff;
    for (int i = 0; i < MOST_IMAGES && TIFFReadDirectory(tiff); i++)
        if ((uint32_t)long_field(tiff, TIFFTAG_SUBFILETYPE, 0) & FILETYPE_MASK &&
            long_field(tiff, TIFFTAG_IMAGEWIDTH, 0) == width &&
            long_field(tiff, TIFFTAG_IMAGELENGTH, 0) == height) {
            LOAM_TRY(read_samples(reader, error));
            return read_blocks(reader, error);
        }
    loam_io_tiff_close(reader);
    return LOAM_OK;
}

void loam_io_tiff_close(tiff_reader *reader) {
    loam_io_tiff_stream_close(&reader->stream);
    if (reader->block)
        loam_context_release(reader->context, reader->block);
    reader->block = NULL;
}

/* Sample `index` of a row of unsigned samples of up to 16 bits. */
static unsigned small_sample(const uint8_t *row, unsigned bits, size_t index) {
    if (bits == 16)
        return ((const uint16_t *)row)[index];
    size_t bit = index * bits;
    return (unsigned)row[bit / 8] >> (8 - bits - bit % 8) & ((1U << bits) - 1);
}

/* Copies one channel of `count` pixels from a row of a block to a row of `window`. */
static void convert_channel(const tiff_reader *reader, const uint8_t *from, int count, int channel,
                            const loam_image *window, void *to) {
    size_t step = reader->planar ? 1 : (size_t)reader->samples, channels = (size_t)window->channels;
    size_t first = reader->planar || reader->palette[0] ? 0 : (size_t)channel;
    unsigned bits = (unsigned)reader->number.bits;
    if (reader->type == LOAM_F32) {
        loam_io_numbers_read(reader->number, io_machine_is_big_endian(), from + first * bits / 8,
                             step * bits / 8, count, (float *)to + channel, channels);
        return;
    }
    unsigned most = (1U << bits) - 1;
    for (size_t x = 0; x < (size_t)count; x++) {
        unsigned value = small_sample(from, bits, first + x * step);
        if (reader->white_is_zero && channel == 0)
            value = most - value;
        if (reader->palette[0])
            value = reader->palette[channel][value] >> (bits == 16 ? 0U : 8U);
        else if (bits < 8)
            value *= UINT8_MAX / most;
        size_t at = x * channels + (size_t)channel;
        if (window->type == LOAM_U8)
            ((uint8_t *)to)[at] = (uint8_t)value;
        else if (window->type == LOAM_U16)
            ((uint16_t *)to)[at] = (uint16_t)value;
        else
            ((float *)to)[at] = (float)value;
    }
}

static bool stored_as(const tiff_reader *reader, const loam_image *window) {
    return window->type == reader->type && window->channels == reader->samples &&
           (size_t)reader->number.bits == 8 * io_sample_size(window->type) &&
           (window->type != LOAM_F32 || reader->number.kind == IO_FLOAT) && !reader->planar &&
           !reader->white_is_zero && !reader->palette[0];
}

/* GDAL leaves out blocks that hold only its nodata value or, if it has none, zeros. */
static void clear_part(const tiff_reader *reader, int plane, const loam_image *part) {
    size_t step = reader->planar ? (size_t)part->channels : 1;
    for (int y = 0; y < part->height; y++)
        for (size_t i = (size_t)plane; i < (size_t)part->width * part->channels; i += step)
            io_set_sample(io_row(part, y), part->type, i, reader->absent);
}

/* Reads one plane of the block at (x, y) into `part`, which is no larger than a block. */
static loam_status read_block(tiff_reader *reader, int x, int y, int plane, const loam_image *part,
                              loam_error *error) {
    TIFF *tiff = reader->stream.tiff;
    uint32_t index = reader->tiled
                         ? TIFFComputeTile(tiff, (uint32_t)x, (uint32_t)y, 0, (uint16_t)plane)
                         : TIFFComputeStrip(tiff, (uint32_t)y, (uint16_t)plane);
    if (TIFFGetStrileByteCount(tiff, index) == 0) {
        if (reader->stream.reason[0])
            return loam_io_tiff_fail(&reader->stream, error);
        clear_part(reader, plane, part);
        return LOAM_OK;
    }
    bool alike = stored_as(reader, part);
    bool direct = alike && !reader->tiled && part->width == reader->width &&
                  io_stride(part) == (ptrdiff_t)reader->block_row_size;
    if (!direct && !reader->block)
        reader->block = loam_context_allocate(reader->context, reader->block_size);
    uint8_t *block = direct ? part->pixels : reader->block;
    if (!block)
        return loam_no_memory(error);
    tmsize_t needed = (tmsize_t)(reader->block_row_size * (size_t)part->height);
    tmsize_t got = reader->tiled
                       ? TIFFReadEncodedTile(tiff, index, block, (tmsize_t)reader->block_size)
                       : TIFFReadEncodedStrip(tiff, index, block, needed);
    if (got < needed)
        return loam_io_tiff_fail(&reader->stream, error);
    for (int row = 0; row < part->height && !direct; row++) {
        const uint8_t *from = block + (size_t)row * reader->block_row_size;
        if (alike)
            memcpy(io_row(part, row), from, io_row_size(part));
        else
            for (int c = plane; c < (reader->planar ? plane + 1 : part->channels); c++)
                convert_channel(reader, from, part->width, c, part, io_row(part, row));
    }
    return LOAM_OK;
}

loam_status loam_io_tiff_read(tiff_reader *reader, int x, int y, const loam_image *window,
                              loam_error *error) {
    for (int top = 0; top < window->height; top += reader->block_height)
        for (int left = 0; left < window->width; left += reader->block_width) {
            loam_image part = *window;
            part.pixels = (char *)io_row(window, top) + (size_t)left * io_pixel_size(window);
            part.width = LOAM_MIN(reader->block_width, window->width - left);
            part.height = LOAM_MIN(reader->block_height, window->height - top);
            part.stride = io_stride(window);
            for (int plane = 0; plane < (reader->planar ? window->channels : 1); plane++)
                LOAM_TRY(read_block(reader, x + left, y + top, plane, &part, error));
        }
    return LOAM_OK;
}

/* What the last channel that is read is declared as. */
static int last_channel_kind(const tiff_reader *reader) {
    uint16_t count = 0, *kinds = NULL;
    TIFFGetField(reader->stream.tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    int extra = reader->channels - 1 - (reader->samples - count);
    return extra >= 0 && extra < count ? kinds[extra] : EXTRASAMPLE_UNSPECIFIED;
}

bool loam_io_tiff_has_alpha(const tiff_reader *reader) {
    return last_channel_kind(reader) != EXTRASAMPLE_UNSPECIFIED;
}

static bool has_associated_alpha(const tiff_reader *reader) {
    return last_channel_kind(reader) == EXTRASAMPLE_ASSOCALPHA && reader->channels % 2 == 0;
}

/* Associated alpha has been multiplied into the colours. Some programs give every alpha that name,
 * which shows as a colour above its alpha; dividing would ruin their packed maps. */
static void divide_by_alpha(const loam_image *image) {
    size_t channels = (size_t)image->channels, last = channels - 1;
    size_t count = (size_t)image->width * (size_t)image->height * channels;
    for (int dividing = 0; dividing < 2; dividing++)
        for (size_t at = 0; at < count; at += channels) {
            float alpha = io_sample(image->pixels, image->type, at + last);
            for (size_t i = at; i < at + last; i++) {
                float value = io_sample(image->pixels, image->type, i);
                if (!dividing && value > alpha + 1.5F / 255)
                    return;
                if (dividing && alpha > 0)
                    io_set_sample(image->pixels, image->type, i, value / alpha);
            }
        }
}

static loam_status decode(io_decoding *decoding, loam_error *error) {
    tiff_reader reader;
    loam_status status = loam_io_tiff_open(decoding->context, decoding->input, &reader, error);
    decoding->number = reader.number;
    decoding->orientation = reader.orientation;
    if (status == LOAM_OK)
        status = loam_io_decoding_begin(decoding, reader.width, reader.height, reader.channels,
                                        reader.type, 0, error);
    if (status == LOAM_OK && !decoding->header_only)
        status = loam_io_tiff_read(&reader, 0, 0, &decoding->image, error);
    if (status == LOAM_OK && !decoding->header_only && has_associated_alpha(&reader))
        divide_by_alpha(&decoding->image);
    loam_io_tiff_close(&reader);
    return status;
}

static bool recognise(const uint8_t head[4]) {
    static const char signatures[][5] = {"II*\0", "MM\0*", "II+\0", "MM\0+"};
    for (int i = 0; i < LOAM_COUNT(signatures); i++)
        if (memcmp(head, signatures[i], 4) == 0)
            return true;
    return false;
}

const io_codec loam_io_tiff = {"tiff", {"tiff", "tif"}, recognise, decode, &loam_io_tiff_encoder};
