/* WebP, read through libwebp. */
#include "image/codec.h"

#include <string.h>
#include <webp/decode.h>

#define MOST_FILE_BYTES INT32_MAX

static loam_status check(VP8StatusCode code, loam_error *error) {
    if (code == VP8_STATUS_OUT_OF_MEMORY)
        return io_no_memory(error);
    if (code == VP8_STATUS_OK)
        return LOAM_OK;
    return io_invalid(error, "the WebP %s; copy or export it again",
                      code == VP8_STATUS_NOT_ENOUGH_DATA ? "ends too early" : "is damaged");
}

static loam_status decode_bytes(const uint8_t *bytes, size_t size, io_decoding *decoding,
                                loam_error *error) {
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return io_fail(error, LOAM_ERROR_UNAVAILABLE, "libwebp is not the one Loam was built with");
    IO_TRY(check(WebPGetFeatures(bytes, size, &config.input), error));
    if (config.input.has_animation)
        return io_invalid(error, "the WebP is an animation; save one frame of it");
    decoding->number = (io_number){IO_UNSIGNED, 8};
    IO_TRY(loam_io_decoding_begin(decoding, config.input.width, config.input.height,
                                  config.input.has_alpha ? 4 : 3, LOAM_U8, 0, error));
    if (decoding->header_only)
        return LOAM_OK;
    const loam_image *image = &decoding->image;
    config.output.colorspace = config.input.has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){image->pixels, (int)io_row_size(image),
                                            io_row_size(image) * (size_t)image->height};
    return check(WebPDecode(bytes, size, &config), error);
}

static loam_status decode(io_decoding *decoding, loam_error *error) {
    char *bytes = NULL;
    IO_TRY(loam_io_input_load(decoding->context, decoding->input, MOST_FILE_BYTES, &bytes, error));
    loam_status status =
        decode_bytes((const uint8_t *)bytes, (size_t)decoding->input->size, decoding, error);
    loam_context_release(decoding->context, bytes);
    return status;
}

static bool recognise(const uint8_t head[4]) {
    return memcmp(head, "RIFF", 4) == 0;
}

const io_codec loam_io_webp = {"webp", {"webp"}, recognise, decode, NULL};
