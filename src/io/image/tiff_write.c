/* TIFF, written with one strip to a band. */
#include "image/tiff.h"

#include <string.h>

/* Plain TIFF's offsets end at 4 GiB; this leaves room for data that deflate enlarges. */
#define BIG_TIFF_ABOVE 4000000000U

/* Floats gain little from differences, and not every reader undoes them. */
static bool predicts(const io_encoding *encoding) {
    return encoding->desc.compress && encoding->shape.type != LOAM_F32;
}

static void subtract_left(const loam_image *rows, int y, void *to) {
    size_t step = (size_t)rows->channels, count = step * (size_t)rows->width;
    if (rows->type == LOAM_U8) {
        const uint8_t *from = io_row(rows, y);
        for (size_t i = step; i < count; i++)
            ((uint8_t *)to)[i] = (uint8_t)(from[i] - from[i - step]);
    } else {
        const uint16_t *from = io_row(rows, y);
        for (size_t i = step; i < count; i++)
            ((uint16_t *)to)[i] = (uint16_t)(from[i] - from[i - step]);
    }
}

static void pack(const io_encoding *encoding, io_band *band) {
    size_t row = io_row_size(&band->rows);
    uint8_t *plain = encoding->desc.compress ? band->scratch : band->bytes;
    for (int y = 0; y < band->rows.height; y++) {
        memcpy(plain + (size_t)y * row, io_row(&band->rows, y), row);
        if (predicts(encoding))
            subtract_left(&band->rows, y, plain + (size_t)y * row);
    }
    band->size = row * (size_t)band->rows.height;
    if (encoding->desc.compress)
        band->failed = !loam_io_zlib(plain, band->size, band);
}

static loam_status emit(io_encoding *encoding, const io_band *band, loam_error *error) {
    tiff_stream *stream = encoding->state;
    uint32_t strip = (uint32_t)(band->y / encoding->band);
    if (TIFFWriteRawStrip(stream->tiff, strip, band->bytes, (tmsize_t)band->size) < 0)
        return loam_io_tiff_fail(stream, error);
    return LOAM_OK;
}

static loam_status add(io_encoding *encoding, const loam_image *rows, loam_error *error) {
    size_t row = io_row_size(rows), size = row * (size_t)encoding->band;
    if (encoding->desc.compress || io_stride(rows) != (ptrdiff_t)row) {
        io_band_coder coder = {size, loam_io_zlib_bound(size), pack, emit};
        return loam_io_encode_bands(encoding, rows, &coder, error);
    }
    for (int y = 0; y < rows->height; y += encoding->band) {
        io_band band = {.y = encoding->y + y,
                        .bytes = io_row(rows, y),
                        .size = row * (size_t)LOAM_MIN(encoding->band, rows->height - y)};
        LOAM_TRY(emit(encoding, &band, error));
    }
    return LOAM_OK;
}

static loam_status begin(io_encoding *encoding, loam_error *error) {
    const loam_image *shape = &encoding->shape;
    tiff_stream *stream = encoding->state;
    stream->output = encoding->output;
    bool big = (uint64_t)io_row_size(shape) * (uint64_t)shape->height > BIG_TIFF_ABOVE;
    LOAM_TRY(loam_io_tiff_stream_open(stream, big ? "w8" : "w", error));
    TIFF *tiff = stream->tiff;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)shape->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)shape->height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, (uint32_t)LOAM_MIN(encoding->band, shape->height));
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, shape->channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)io_sample_size(shape->type));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 shape->type == LOAM_F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 shape->channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION,
                 encoding->desc.compress ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
    if (predicts(encoding))
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    if (io_has_alpha(shape))
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    return stream->reason[0] ? loam_io_tiff_fail(stream, error) : LOAM_OK;
}

static loam_status end(io_encoding *encoding, loam_error *error) {
    tiff_stream *stream = encoding->state;
    return TIFFFlush(stream->tiff) ? LOAM_OK : loam_io_tiff_fail(stream, error);
}

static void release(io_encoding *encoding) {
    loam_io_tiff_stream_close(encoding->state);
}

const io_encoder loam_io_tiff_encoder = {
    sizeof(tiff_stream), LOAM_MAX_WRITTEN_SIDE, begin, add, end, release};
