/* WebP, read through libwebp. */
#include "image/codec.h"

#include <string.h>
#include <webp/decode.h>

#define MOST_FILE_BYTES INT32_MAX
#define PIECE 16384

static loam_status check(VP8StatusCode code, loam_error *error) {
    if (code == VP8_STATUS_OUT_OF_MEMORY)
        return loam_no_memory(error);
    if (code == VP8_STATUS_OK)
        return LOAM_OK;
    return loam_invalid(error, "the WebP %s; copy or export it again",
                        code == VP8_STATUS_NOT_ENOUGH_DATA ? "ends too early" : "is damaged");
}

/* The file so far. It is decoded as it is read, which lets that be cancelled. */
typedef struct prefix {
    const io_input *input;
    uint8_t *bytes; /* with room for all of it */
    size_t size;
} prefix;

static loam_status read_more(prefix *read, loam_error *error) {
    size_t count = (size_t)LOAM_MIN(PIECE, read->input->size - read->size);
    LOAM_TRY(count > 0 ? loam_io_input_read(read->input, read->size, read->bytes + read->size,
                                            count, error)
                       : check(VP8_STATUS_NOT_ENOUGH_DATA, error));
    read->size += count;
    return LOAM_OK;
}

static loam_status decode_pixels(prefix *read, WebPDecoderConfig *config, loam_error *error) {
    WebPIDecoder *decoder = WebPIDecode(NULL, 0, config);
    if (!decoder)
        return loam_no_memory(error);
    loam_status status = LOAM_OK;
    VP8StatusCode code = VP8_STATUS_OK;
    while (status == LOAM_OK &&
           (code = WebPIUpdate(decoder, read->bytes, read->size)) == VP8_STATUS_SUSPENDED)
        status = read_more(read, error);
    WebPIDelete(decoder);
    return status == LOAM_OK ? check(code, error) : status;
}

static loam_status decode_from(prefix *read, io_decoding *decoding, loam_error *error) {
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return loam_fail(error, LOAM_ERROR_UNAVAILABLE,
                         "libwebp is not the one Loam was built with");
    VP8StatusCode code = VP8_STATUS_NOT_ENOUGH_DATA;
    while (code == VP8_STATUS_NOT_ENOUGH_DATA) {
        LOAM_TRY(read_more(read, error));
        code = WebPGetFeatures(read->bytes, read->size, &config.input);
    }
    LOAM_TRY(check(code, error));
    if (config.input.has_animation)
        return loam_invalid(error, "the WebP is an animation; save one frame of it");
    decoding->number = (io_number){IO_UNSIGNED, 8};
    LOAM_TRY(loam_io_decoding_begin(decoding, config.input.width, config.input.height,
                                    config.input.has_alpha ? 4 : 3, LOAM_U8, 0, error));
    if (decoding->header_only)
        return LOAM_OK;
    const loam_image *image = &decoding->image;
    config.output.colorspace = config.input.has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){image->pixels, (int)io_row_size(image),
                                            io_row_size(image) * (size_t)image->height};
    return decode_pixels(read, &config, error);
}

static loam_status decode(io_decoding *decoding, loam_error *error) {
    const io_input *input = decoding->input;
    if (input->size > MOST_FILE_BYTES)
        return loam_fail(error, LOAM_ERROR_LIMIT, "has %llu bytes; the limit is %d",
                         (unsigned long long)input->size, MOST_FILE_BYTES);
    prefix read = {input,
                   .bytes = loam_context_allocate(decoding->context, (size_t)input->size + 1)};
    loam_status status = read.bytes ? decode_from(&read, decoding, error) : loam_no_memory(error);
    loam_context_release(decoding->context, read.bytes);
    return status;
}

static bool recognise(const uint8_t head[4]) {
    return memcmp(head, "RIFF", 4) == 0;
}

const io_codec loam_io_webp = {"webp", {"webp"}, recognise, decode, NULL};
