/* DDS: the largest mip of one 2D texture, plain or in the blocks BC1 to BC5, which libsquish
 * decodes. The layout is that of Microsoft's "Programming Guide for DDS". */
#include "image/codec.h"

#include <string.h>

/* Words of the header. */
enum {
    HEIGHT = 3,
    WIDTH = 4,
    PIXEL_KIND = 20,
    FOUR_CC = 21,
    PIXEL_BITS = 22,
    MASKS = 23,
    SHAPE = 28,
    HEADER_WORDS = 32,
    DXGI_FORMAT = 32,
    DX10_FLAGS = 34,
    DX10_ARRAY_SIZE = 35,
    DX10_WORDS = 37
};

#define PIXELS_ALPHA 0x3U /* with colour, or alone */
#define PIXELS_FOUR_CC 0x4U
#define PIXELS_LUMINANCE 0x20000U
#define SHAPE_CUBE_OR_VOLUME 0x200200U
#define DX10_CUBE 0x4U
#define FIRST_BC6 94
#define LAST_BC7 99

typedef struct layout {
    uint32_t dxgi[2];  /* the first and the last DXGI_FORMAT */
    char codes[2][5];  /* in the original header: four letters, or a small number */
    int channels;      /* in the file */
    int blocks;        /* 1 to 5 for BC1 to BC5; 0 if plain */
    io_number number;  /* of one sample */
    uint32_t masks[4]; /* if the samples share one word of `bits` */
    int bits;
} layout;

#define U8                                                                                         \
    { IO_UNSIGNED, 8 }
#define BGR 0xFF0000, 0xFF00, 0xFF
static const layout layouts[] = {
    {{70, 72}, {"DXT1"}, 3, 1, .number = U8},
    {{73, 75}, {"DXT3", "DXT2"}, 4, 2, .number = U8},
    {{76, 78}, {"DXT5", "DXT4"}, 4, 3, .number = U8},
    {{79, 80}, {"ATI1", "BC4U"}, 1, 4, .number = U8},
    {{81, 81}, {"BC4S"}, 1, 4, .number = {IO_SIGNED, 8}},
    {{82, 83}, {"ATI2", "BC5U"}, 2, 5, .number = U8},
    {{84, 84}, {"BC5S"}, 2, 5, .number = {IO_SIGNED, 8}},
    {{60, 61}, .channels = 1, .number = U8},
    {{65, 65}, .channels = 1, .number = U8},
    {{48, 49}, .channels = 2, .number = U8},
    {{27, 29}, .channels = 4, .number = U8},
    {{87, 87}, .channels = 4, .number = U8, {BGR, 0xFF000000}, 32},
    {{90, 91}, .channels = 4, .number = U8, {BGR, 0xFF000000}, 32},
    {{88, 88}, .channels = 3, .number = U8, {BGR}, 32},
    {{92, 93}, .channels = 3, .number = U8, {BGR}, 32},
    {{85, 85}, .channels = 3, .number = U8, {0xF800, 0x7E0, 0x1F}, 16},
    {{24, 24},
     .channels = 4,
     .number = {IO_UNSIGNED, 16},
     {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000},
     32},
    {{56, 57}, .channels = 1, .number = {IO_UNSIGNED, 16}},
    {{35, 35}, .channels = 2, .number = {IO_UNSIGNED, 16}},
    {{11, 11}, {"\x24"}, 4, .number = {IO_UNSIGNED, 16}},
    {{54, 54}, {"\x6f"}, 1, .number = {IO_FLOAT, 16}},
    {{34, 34}, {"\x70"}, 2, .number = {IO_FLOAT, 16}},
    {{10, 10}, {"\x71"}, 4, .number = {IO_FLOAT, 16}},
    {{41, 41}, {"\x72"}, 1, .number = {IO_FLOAT, 32}},
    {{16, 16}, {"\x73"}, 2, .number = {IO_FLOAT, 32}},
    {{6, 6}, .channels = 3, .number = {IO_FLOAT, 32}},
    {{2, 2}, {"\x74"}, 4, .number = {IO_FLOAT, 32}},
};

static uint32_t little(const void *bytes, int size) {
    uint32_t word = 0;
    for (int i = size - 1; i >= 0; i--)
        word = word << 8U | ((const uint8_t *)bytes)[i];
    return word;
}

/* What a mask holds at most, once it is shifted down. */
static uint32_t mask_top(uint32_t mask) {
    return mask ? mask / (mask & (~mask + 1)) : 0;
}

static bool layout_of_masks(const uint32_t *words, layout *found) {
    *found = (layout){.number = U8, .bits = (int)LOAM_MIN(words[PIXEL_BITS], 64)};
    const uint32_t *masks = &words[MASKS];
    int colors = words[PIXEL_KIND] & PIXELS_LUMINANCE || !masks[1] ? masks[0] != 0 : 3;
    while (found->channels < colors) {
        found->masks[found->channels] = masks[found->channels];
        found->channels++;
    }
    if (words[PIXEL_KIND] & PIXELS_ALPHA && masks[3])
        found->masks[found->channels++] = masks[3];
    if (mask_top(found->masks[0]) > UINT8_MAX)
        found->number.bits = 16;
    return found->channels > 0 && found->bits > 0 && found->bits <= 32 && found->bits % 8 == 0;
}

static bool find_layout(const uint32_t *words, bool dx10, layout *found) {
    if (!(words[PIXEL_KIND] & PIXELS_FOUR_CC))
        return layout_of_masks(words, found);
    uint32_t code = words[dx10 ? DXGI_FORMAT : FOUR_CC];
    for (int i = 0; i < LOAM_COUNT(layouts) && code; i++) {
        *found = layouts[i];
        if (dx10 ? code >= found->dxgi[0] && code <= found->dxgi[1]
                 : code == little(found->codes[0], 4) || code == little(found->codes[1], 4)) {
            found->channels += found->blocks == 1 && (words[PIXEL_KIND] & PIXELS_ALPHA);
            return true;
        }
    }
    return false;
}

static void unpack_plain(const layout *kind, const uint8_t *from, int y, const loam_image *image) {
    void *row = io_row(image, y);
    int size = kind->number.bits / 8;
    for (size_t x = 0; x < (size_t)image->width; x++) {
        for (int c = 0; c < kind->channels; c++) {
            uint32_t mask = kind->masks[c];
            float value = 0;
            if (!kind->bits)
                loam_io_numbers_read(kind->number, false, from + c * size, 0, 1, &value, 1);
            else if (mask)
                value =
                    (float)(mask_top(mask) * (double)(little(from, kind->bits / 8) & mask) / mask);
            if (image->type != LOAM_F32)
                value /= (float)(mask ? mask_top(mask) : (1U << (unsigned)kind->number.bits) - 1);
            io_set_sample(row, image->type, x * (size_t)image->channels + (size_t)c, value);
        }
        from += kind->bits ? kind->bits / 8 : kind->channels * size;
    }
}

#ifndef LOAM_WITHOUT_SQUISH

/* libsquish has no C interface. This is squish::Decompress as GCC and Clang name it, which spares
 * every program that links Loam a C++ compiler. */
#define squish_decompress _ZN6squish10DecompressEPhPKvi
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void squish_decompress(uint8_t *rgba, const void *block, int flags);

enum {
    SQUISH_DXT1 = 1,
    SQUISH_DXT3 = 2,
    SQUISH_DXT5 = 4
};

/* Each channel of BC4 and BC5 is stored as BC3's alpha is. Signed ones come as 0.5 + value / 2. */
static void decode_block(const layout *kind, const uint8_t *block, uint8_t texels[64]) {
    static const int flags[] = {0, SQUISH_DXT1, SQUISH_DXT3, SQUISH_DXT5};
    if (kind->blocks <= 3) {
        squish_decompress(texels, block, flags[kind->blocks]);
        return;
    }
    for (int c = 0; c < kind->channels; c++) {
        uint8_t padded[16] = {0}, decoded[64];
        memcpy(padded, block + 8 * c, 8);
        for (int end = 0; end < 2 && kind->number.kind == IO_SIGNED; end++)
            padded[end] ^= 0x80U;
        squish_decompress(decoded, padded, SQUISH_DXT5);
        for (int i = 0; i < 16; i++)
            texels[4 * i + c] = decoded[4 * i + 3];
    }
}

static void unpack_blocks(const layout *kind, const uint8_t *from, int y, const loam_image *image) {
    size_t pixel = io_pixel_size(image);
    for (int x = 0; x < image->width; x += 4, from += kind->blocks % 3 == 1 ? 8 : 16) {
        uint8_t texels[64] = {0};
        decode_block(kind, from, texels);
        for (int i = 0; i < 16; i++)
            if (x + i % 4 < image->width && y + i / 4 < image->height)
                memcpy((char *)io_row(image, y + i / 4) + (size_t)(x + i % 4) * pixel,
                       texels + 4 * i, pixel);
    }
}

#endif

static loam_status read_pixels(const io_decoding *decoding, const layout *kind, uint64_t at,
                               size_t row_size, loam_error *error) {
    const loam_image *image = &decoding->image;
    uint8_t *row = loam_context_allocate(decoding->context, row_size);
    if (!row)
        return loam_no_memory(error);
    memset(image->pixels, 0, io_row_size(image) * (size_t)image->height);
    loam_status status = LOAM_OK;
    for (int y = 0; y < image->height && status == LOAM_OK; y += kind->blocks ? 4 : 1) {
        status = loam_io_input_read(decoding->input, at, row, row_size, error);
        at += row_size;
#ifndef LOAM_WITHOUT_SQUISH
        if (status == LOAM_OK && kind->blocks)
            unpack_blocks(kind, row, y, image);
#endif
        if (status == LOAM_OK && !kind->blocks)
            unpack_plain(kind, row, y, image);
    }
    loam_context_release(decoding->context, row);
    return status;
}

loam_status loam_io_dds_decode(io_decoding *decoding, loam_error *error) {
    uint8_t header[4 * DX10_WORDS] = {0};
    LOAM_TRY(loam_io_input_read(decoding->input, 0, header, 4 * HEADER_WORDS, error));
    bool dx10 = memcmp(header + 4 * FOUR_CC, "DX10", 4) == 0;
    if (dx10)
        LOAM_TRY(loam_io_input_read(decoding->input, 0, header, sizeof header, error));
    uint32_t words[DX10_WORDS];
    for (int i = 0; i < DX10_WORDS; i++)
        words[i] = little(header + 4 * i, 4);
    if (words[SHAPE] & SHAPE_CUBE_OR_VOLUME || words[DX10_FLAGS] & DX10_CUBE ||
        words[DX10_ARRAY_SIZE] > 1)
        return loam_invalid(error,
                            "the DDS is a cube, a volume or an array; save each picture alone");
    layout kind;
    if (!find_layout(words, dx10, &kind))
        return loam_invalid(
            error,
            "the DDS is %s; `texconv -ft png` converts it, or save it plain or as BC1 "
            "to BC5",
            words[DXGI_FORMAT] >= FIRST_BC6 && words[DXGI_FORMAT] <= LAST_BC7
                ? "in BC6H or BC7, which Loam does not read"
                : "of a rare kind");
#ifdef LOAM_WITHOUT_SQUISH
    if (kind.blocks)
        return io_left_out(error, "compressed DDS", "SQUISH");
#endif
    loam_type type = kind.number.bits == 8 ? LOAM_U8 : LOAM_U16;
    decoding->number = (io_number){kind.blocks ? IO_UNSIGNED : kind.number.kind, kind.number.bits};
    /* Two channels are red and green, unless masks say that they are grey and alpha. */
    LOAM_TRY(loam_io_decoding_begin(decoding, words[WIDTH], words[HEIGHT],
                                    kind.channels == 2 && !kind.bits ? 3 : kind.channels,
                                    kind.number.kind == IO_FLOAT ? LOAM_F32 : type, 2, error));
    if (decoding->header_only)
        return LOAM_OK;
    size_t width = words[WIDTH];
    size_t row_size =
        width * (size_t)(kind.bits ? kind.bits : kind.channels * kind.number.bits) / 8;
    if (kind.blocks)
        row_size = (width + 3) / 4 * (kind.blocks % 3 == 1 ? 8 : 16);
    return read_pixels(decoding, &kind, 4 * (dx10 ? DX10_WORDS : HEADER_WORDS), row_size, error);
}
