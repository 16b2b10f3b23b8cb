/* EXR, written as ZIP scan lines. OpenEXRCore frames the file; the chunks are compressed here, as
 * it would do them one at a time. */
#include "image/codec.h"

#include <half.h>
#include <openexr.h>
#include <string.h>

#define ZIP_ROWS 16

typedef struct exr_state {
    exr_context_t exr;
    float *linear; /* for integer colour */
} exr_state;

/* By the image's channel count. A file lists its channels in the alphabet's order, which is the
 * reverse of these. */
static const char *const channel_names[4][4] = {
    {"Y"}, {"Y", "A"}, {"R", "G", "B"}, {"R", "G", "B", "A"}};

static unsigned stored_size(const loam_image *shape) {
    return shape->type == LOAM_U8 ? 2 : 4;
}

static uint8_t *store_channel(const exr_state *state, const loam_image *rows, int y, int channel,
                              uint8_t *to) {
    const void *row = io_row(rows, y);
    bool color = state->linear && !(io_has_alpha(rows) && channel == rows->channels - 1);
    for (size_t x = 0; x < (size_t)rows->width; x++) {
        size_t at = x * (size_t)rows->channels + (size_t)channel;
        float value = io_sample(row, rows->type, at);
        if (color)
            value = state->linear[rows->type == LOAM_U8 ? ((const uint8_t *)row)[at]
                                                        : ((const uint16_t *)row)[at]];
        uint32_t word;
        memcpy(&word, &value, sizeof word);
        to = rows->type == LOAM_U8 ? io_put_little(to, imath_float_to_half(value), 2)
                                   : io_put_little(to, word, 4);
    }
    return to;
}

static void pack(const io_encoding *encoding, io_band *band) {
    uint8_t *plain = band->scratch, *end = plain;
    for (int y = 0; y < band->rows.height; y++)
        for (int channel = band->rows.channels - 1; channel >= 0; channel--)
            end = store_channel(encoding->state, &band->rows, y, channel, end);
    /* ZIP deflates the differences of the even bytes and then of the odd ones. */
    size_t size = (size_t)(end - plain), half = size / 2;
    uint8_t *differences = end;
    differences[0] = plain[0];
    differences[half] = (uint8_t)(plain[1] - plain[size - 2] + 128);
    for (size_t i = 1; i < half; i++) {
        differences[i] = (uint8_t)(plain[2 * i] - plain[2 * i - 2] + 128);
        differences[half + i] = (uint8_t)(plain[2 * i + 1] - plain[2 * i - 1] + 128);
    }
    band->failed = !loam_io_zlib(differences, size, band);
    /* Readers take a chunk that is no smaller than its pixels to be stored as it is. */
    if (band->size >= size) {
        band->bytes = plain;
        band->size = size;
    }
}

static loam_status check(exr_result_t code, loam_error *error) {
    if (code == EXR_ERR_OUT_OF_MEMORY)
        return loam_no_memory(error);
    return code ? loam_invalid(error, "cannot write the EXR (%s)",
                               exr_get_default_error_message(code))
                : LOAM_OK;
}

static loam_status emit(io_encoding *encoding, const io_band *band, loam_error *error) {
    const exr_state *state = encoding->state;
    return check(exr_write_scanline_chunk(state->exr, 0, band->y, band->bytes, band->size), error);
}

static int64_t write_bytes(exr_const_context_t exr, void *user, const void *bytes, uint64_t size,
                           uint64_t at, exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    return loam_io_output_write_at(user, at, bytes, (size_t)size) ? (int64_t)size : -1;
}

static void stay_silent(exr_const_context_t exr, exr_result_t code, const char *message) {
    (void)exr;
    (void)code;
    (void)message;
}

static loam_status begin(io_encoding *encoding, loam_error *error) {
    const loam_image *shape = &encoding->shape;
    exr_state *state = encoding->state;
    encoding->band = ZIP_ROWS;
    if (encoding->desc.content == LOAM_CONTENT_COLOR && shape->type != LOAM_F32) {
        state->linear = loam_io_linear_table(encoding->context, shape->type);
        if (!state->linear)
            return loam_no_memory(error);
    }
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = stay_silent;
    options.user_data = encoding->output;
    options.write_fn = write_bytes;
    int part = 0;
    LOAM_TRY(check(exr_start_write(&state->exr, "EXR", EXR_WRITE_FILE_DIRECTLY, &options), error));
    LOAM_TRY(check(exr_add_part(state->exr, NULL, EXR_STORAGE_SCANLINE, &part), error));
    LOAM_TRY(check(exr_initialize_required_attr_simple(state->exr, part, shape->width,
                                                       shape->height, EXR_COMPRESSION_ZIP),
                   error));
    for (int c = 0; c < shape->channels; c++)
        LOAM_TRY(check(exr_add_channel(state->exr, part, channel_names[shape->channels - 1][c],
                                       shape->type == LOAM_U8 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                                       EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1),
                       error));
    return check(exr_write_header(state->exr), error);
}

static loam_status add(io_encoding *encoding, const loam_image *rows, loam_error *error) {
    size_t size = (size_t)rows->width * (size_t)rows->channels * stored_size(rows) * ZIP_ROWS;
    io_band_coder coder = {2 * size, loam_io_zlib_bound(size), pack, emit};
    return loam_io_encode_bands(encoding, rows, &coder, error);
}

static loam_status end(io_encoding *encoding, loam_error *error) {
    exr_state *state = encoding->state;
    return check(exr_finish(&state->exr), error);
}

static void release(io_encoding *encoding) {
    exr_state *state = encoding->state;
    exr_finish(&state->exr);
    loam_context_release(encoding->context, state->linear);
}

const io_encoder loam_io_exr_encoder = {
    sizeof(exr_state), LOAM_MAX_WRITTEN_SIDE, begin, add, end, release};
