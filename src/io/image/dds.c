/* DDS. The original header is used wherever it can name the format, since more programs read it
 * than read the DX10 one. Neither then says whether colour is sRGB: engines ask at import. */
#include "image/texture.h"

#include <string.h>

enum {
    HEADER_WORDS = 32,
    DX10_WORDS = 5,
    /* Which of the header's fields are set. */
    HAS_BASICS = 0x1007, /* capabilities, height, width and pixel format */
    HAS_PITCH = 0x8,
    HAS_MIP_COUNT = 0x20000,
    HAS_LINEAR_SIZE = 0x80000,
    /* Kinds of pixel format. */
    PIXELS_FOUR_CC = 0x4,
    PIXELS_RGBA = 0x41,
    PIXELS_LUMINANCE = 0x20000,
    /* Capabilities. */
    IS_TEXTURE = 0x1000,
    IS_MIP_CHAIN = 0x400008,
    DIMENSION_2D = 3
};

typedef struct pixel_format {
    uint32_t kind, four_cc, bits, masks[4];
} pixel_format;

static uint32_t four_cc(const char name[4]) {
    uint32_t word = 0;
    for (int i = 3; i >= 0; i--)
        word = word << 8U | (uint8_t)name[i];
    return word;
}

static pixel_format pixel_format_of(const texture *file) {
    static const char names[][5] = {[TEXTURE_PLAIN] = "DX10",
                                    [TEXTURE_BC3] = "DXT5",
                                    [TEXTURE_BC4] = "ATI1",
                                    [TEXTURE_BC5] = "ATI2"};
    bool plain_bytes = file->blocks == TEXTURE_PLAIN && file->type == LOAM_U8;
    if (plain_bytes && file->channels == 4)
        return (pixel_format){PIXELS_RGBA, 0, 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}};
    if (plain_bytes && file->channels == 1)
        return (pixel_format){PIXELS_LUMINANCE, 0, 8, {0xFF}};
    return (pixel_format){PIXELS_FOUR_CC, four_cc(names[file->blocks]), 0, {0}};
}

/* Takes the size and the layout from `file`. */
static void write_header(loam_output *output, const texture *file, pixel_format pixels,
                         uint32_t dxgi_format, int slices) {
    const texture_level *top = file->levels;
    bool plain = file->blocks == TEXTURE_PLAIN;
    uint32_t words[HEADER_WORDS + DX10_WORDS] = {
        four_cc("DDS "),
        4 * (HEADER_WORDS - 1),
        HAS_BASICS + HAS_MIP_COUNT + (plain ? HAS_PITCH : HAS_LINEAR_SIZE),
        (uint32_t)top->height,
        (uint32_t)top->width,
        (uint32_t)(plain ? top->size / (uint64_t)top->height : top->size),
        [7] = (uint32_t)file->level_count,
        [19] = 4 + sizeof pixels,
        [27] = IS_TEXTURE + (file->level_count > 1 ? IS_MIP_CHAIN : 0),
        [HEADER_WORDS] = dxgi_format,
        DIMENSION_2D,
        0,
        (uint32_t)slices};
    memcpy(&words[20], &pixels, sizeof pixels);

    uint8_t header[sizeof words], *end = header;
    for (int i = 0; i < HEADER_WORDS + (pixels.four_cc == four_cc("DX10") ? DX10_WORDS : 0); i++)
        end = io_put_little(end, words[i], 4);
    loam_output_write(output, header, (size_t)(end - header), NULL);
}

static loam_status begin(io_encoding *encoding, loam_error *error) {
    /* DXGI_FORMAT, by type and by 1, 2 or 4 channels. */
    static const uint32_t dxgi_formats[3][3] = {{61, 49, 28}, {56, 35, 11}, {41, 16, 2}};
    LOAM_TRY(loam_io_texture_begin(encoding, error));
    texture *file = encoding->state;
    write_header(encoding->output, file, pixel_format_of(file),
                 dxgi_formats[file->type][file->channels / 2], 1);
    loam_io_texture_place(file, loam_io_output_size(encoding->output));
    return LOAM_OK;
}

void loam_io_dds_array_begin(loam_output *output, const texture_array *array) {
    /* DXGI_FORMAT: R8G8B8A8_UNORM and BC3_UNORM. Each one's sRGB twin comes next. */
    uint32_t format = (array->compressed ? 77 : 28) + array->srgb;
    texture_array top = *array;
    top.levels = 1;
    texture file = {
        .blocks = array->compressed ? TEXTURE_BC3 : TEXTURE_PLAIN,
        .level_count = array->levels,
        .levels = {{.width = top.width, .height = top.height, .size = loam_io_slice_size(&top)}}};
    write_header(output, &file, (pixel_format){.kind = PIXELS_FOUR_CC, .four_cc = four_cc("DX10")},
                 format, array->slices);
}

static bool recognise(const uint8_t head[4]) {
    return memcmp(head, "DDS ", 4) == 0;
}

static const io_encoder encoder = {
    sizeof(texture),        LOAM_MAX_IMAGE_SIDE, begin, loam_io_texture_add, NULL,
    loam_io_texture_release};
const io_codec loam_io_dds = {"dds", {"dds"}, recognise, loam_io_dds_decode, &encoder};
