/* TGA and BMP, read through stb_image. */
#include "image/codec.h"

#include <stb_image.h>
#include <string.h>

#define MOST_FILE_BYTES INT32_MAX
#define TGA_DESCRIPTOR 17 /* a byte of the header */
#define TGA_FROM_RIGHT 0x10U

typedef struct cursor {
    const char *bytes;
    size_t size, at;
    bool overrun; /* stb_image reads zeros past the end, and calls that success */
} cursor;

static int read_bytes(void *user, char *bytes, int size) {
    cursor *from = user;
    size_t count = LOAM_MIN((size_t)size, from->size - from->at);
    memcpy(bytes, from->bytes + from->at, count);
    from->at += count;
    /* Its own small buffer asks for more than it needs; reads of whole rows do not. */
    if (count < (size_t)size && (count == 0 || size != 128))
        from->overrun = true;
    return (int)count;
}

static void skip_bytes(void *user, int count) {
    cursor *from = user;
    from->at += LOAM_MIN((size_t)count, from->size - from->at);
}

static int at_end(void *user) {
    const cursor *from = user;
    return from->at == from->size;
}

/* A program that uses stb_image too may have set it to turn every image over, as is usual with
 * OpenGL. That cannot be asked or set back, so a TGA of two pixels finds out. */
static loam_status find_orientation(const cursor *from, io_decoding *decoding, loam_error *error) {
    static const stbi_uc black_over_white[] = {[2] = 3, [12] = 1, 0, 2, 0, 8, 0x20, 0, 255};
    int width, height;
    stbi_uc *probe =
        stbi_load_from_memory(black_over_white, sizeof black_over_white, &width, &height, NULL, 1);
    if (!probe)
        return loam_no_memory(error);
    bool turned_over = probe[0] != 0;
    stbi_image_free(probe);
    /* stb_image obeys a TGA's order of rows, but not of columns. */
    bool from_right = decoding->format == LOAM_FORMAT_TGA && from->size > TGA_DESCRIPTOR &&
                      ((uint8_t)from->bytes[TGA_DESCRIPTOR] & TGA_FROM_RIGHT);
    static const int codes[2][2] = {{1, 2}, {4, 3}};
    decoding->orientation = codes[turned_over][from_right];
    return LOAM_OK;
}

static loam_status decode_bytes(cursor *from, io_decoding *decoding, loam_error *error) {
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    const char *name = decoding->format == LOAM_FORMAT_TGA ? "TGA" : "BMP";
    int width = 0, height = 0, channels = 0;
    if (!stbi_info_from_memory((const stbi_uc *)from->bytes, (int)from->size, &width, &height,
                               &channels))
        return loam_invalid(error, "the %s is damaged, or of a rare kind; save it as PNG", name);
    decoding->number = (io_number){IO_UNSIGNED, 8};
    /* A BMP whose top row comes first has a negative height. No run is over 128 pixels. */
    LOAM_TRY(loam_io_decoding_begin(decoding, width, height < 0 ? -(int64_t)height : height,
                                    channels, LOAM_U8, 128, error));
    if (decoding->header_only)
        return LOAM_OK;
    const loam_image *image = &decoding->image;
    stbi_uc *pixels = stbi_load_from_callbacks(&callbacks, from, &width, &height, NULL, channels);
    bool whole = pixels && !from->overrun && width == image->width && height == image->height;
    if (whole)
        memcpy(image->pixels, pixels, io_row_size(image) * (size_t)height);
    stbi_image_free(pixels);
    if (!pixels && strcmp(stbi_failure_reason(), "outofmem") == 0)
        return loam_fail(
            error, LOAM_ERROR_MEMORY,
            "out of memory: a %s of %d x %d pixels needs %zu MiB; free some memory, or "
            "save it as PNG, which needs half",
            name, image->width, image->height,
            (io_row_size(image) * (size_t)image->height >> 19U) + 1);
    if (!whole)
        return loam_invalid(error, "the %s cannot be read (%s); copy it again, or save it as PNG",
                            name, pixels ? "it ends too early" : stbi_failure_reason());
    return find_orientation(from, decoding, error);
}

static loam_status decode(io_decoding *decoding, loam_error *error) {
    char *bytes = NULL;
    LOAM_TRY(
        loam_io_input_load(decoding->context, decoding->input, MOST_FILE_BYTES, &bytes, error));
    cursor from = {.bytes = bytes, .size = (size_t)decoding->input->size};
    loam_status status = decode_bytes(&from, decoding, error);
    loam_context_release(decoding->context, bytes);
    return status;
}

static bool recognise_bmp(const uint8_t head[4]) {
    return head[0] == 'B' && head[1] == 'M';
}

const io_codec loam_io_tga = {"tga", {"tga"}, NULL, decode, NULL};
const io_codec loam_io_bmp = {"bmp", {"bmp"}, recognise_bmp, decode, NULL};
