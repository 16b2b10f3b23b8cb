/* PNG, read through libspng. */
#include "image/codec.h"

#include <spng.h>
#include <string.h>

#define DEFLATE_DENSEST 1032

typedef struct cursor {
    const io_input *input;
    uint64_t at;
} cursor;

static int read_bytes(spng_ctx *png, void *user, void *bytes, size_t size) {
    (void)png;
    cursor *from = user;
    loam_status status = loam_io_input_read(from->input, from->at, bytes, size, NULL);
    from->at += size;
    if (status == LOAM_OK)
        return 0;
    return status == LOAM_ERROR_IO ? SPNG_IO_ERROR : SPNG_IO_EOF;
}

static loam_status damaged(int code, loam_error *error) {
    if (code == SPNG_EMEM)
        return loam_no_memory(error);
    return loam_invalid(error, "the PNG is damaged (%s); copy or export it again",
                        code == SPNG_IO_EOF ? "it ends too early" : spng_strerror(code));
}

/* The layout that keeps every bit of the file. A colour marked as transparent adds an alpha. */
static enum spng_format choose_layout(const struct spng_ihdr *header, bool keyed, int *channels) {
    bool deep = header->bit_depth == 16;
    switch (header->color_type) {
    case SPNG_COLOR_TYPE_GRAYSCALE:
        *channels = keyed ? 2 : 1;
        if (keyed)
            return deep ? SPNG_FMT_GA16 : SPNG_FMT_GA8;
        return header->bit_depth < 8 ? SPNG_FMT_G8 : SPNG_FMT_PNG;
    case SPNG_COLOR_TYPE_TRUECOLOR:
    case SPNG_COLOR_TYPE_INDEXED:
        *channels = keyed ? 4 : 3;
        if (keyed)
            return deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
        return deep ? SPNG_FMT_PNG : SPNG_FMT_RGB8;
    default:
        *channels = header->color_type == SPNG_COLOR_TYPE_GRAYSCALE_ALPHA ? 2 : 4;
        return SPNG_FMT_PNG;
    }
}

static loam_status decode_with(spng_ctx *png, io_decoding *decoding, loam_error *error) {
    struct spng_ihdr header;
    struct spng_trns key;
    int code = spng_get_ihdr(png, &header);
    if (code)
        return damaged(code, error);
    code = spng_get_trns(png, &key);
    if (code && code != SPNG_ECHUNKAVAIL)
        return damaged(code, error);
    int channels = 0;
    enum spng_format layout = choose_layout(&header, code == 0, &channels);
    decoding->number = (io_number){IO_UNSIGNED, header.bit_depth};
    LOAM_TRY(loam_io_decoding_begin(decoding, header.width, header.height, channels,
                                    header.bit_depth == 16 ? LOAM_U16 : LOAM_U8, DEFLATE_DENSEST,
                                    error));
    if (decoding->header_only)
        return LOAM_OK;
    size_t size = io_row_size(&decoding->image) * header.height;
    code = spng_decode_image(png, decoding->image.pixels, size, (int)layout, SPNG_DECODE_TRNS);
    /* The last checksum of the pixels is only read with the chunks after them. */
    if (!code)
        code = spng_decode_chunks(png);
    return code ? damaged(code, error) : LOAM_OK;
}

static loam_status decode(io_decoding *decoding, loam_error *error) {
    /* Each chunk's own checksum covers the same bytes as zlib's. */
    spng_ctx *png = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    if (!png)
        return loam_no_memory(error);
    cursor from = {decoding->input, 0};
    spng_set_png_stream(png, read_bytes, &from);
    spng_set_chunk_limits(png, 256U << 20U, 256U << 20U);
    loam_status status = decode_with(png, decoding, error);
    spng_ctx_free(png);
    return status;
}

static bool recognise(const uint8_t head[4]) {
    return memcmp(head, "\x89PNG", 4) == 0;
}

const io_codec loam_io_png = {"png", {"png"}, recognise, decode, &loam_io_png_encoder};
