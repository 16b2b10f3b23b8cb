/* KTX 2.0, with the data format descriptor of the Khronos Data Format Specification 1.3. */
#include "image/texture.h"

#include <string.h>

enum {
    HEADER_SIZE = 80,
    LEVEL_ENTRY_SIZE = 24,
    DESCRIPTOR_HEAD_SIZE = 24,
    SAMPLE_SIZE = 16,
    PRIMARIES_BT709 = 1,
    TRANSFER_LINEAR = 1,
    TRANSFER_SRGB = 2,
    CHANNEL_ALPHA = 15,
    SAMPLE_LINEAR = 0x10,
    SAMPLE_SIGNED_FLOAT = 0xC0
};

static const uint8_t identifier[12] = {0xAB, 'K',  'T',  'X',  ' ',  '2',
                                       '0',  0xBB, '\r', '\n', 0x1A, '\n'};
static const char writer_entry[] = "KTXwriter\0Loam";

/* For each kind of block: VkFormat, its sRGB twin, the colour model, and each half's channel. */
static const struct {
    uint32_t format, srgb_format;
    uint8_t model, channels[2];
} kinds[] = {[TEXTURE_PLAIN] = {0, 43, 1, {0}},
             [TEXTURE_BC3] = {137, 138, 130, {CHANNEL_ALPHA, 0}},
             [TEXTURE_BC4] = {139, 0, 131, {0}},
             [TEXTURE_BC5] = {141, 0, 132, {0, 1}}};

static uint32_t vulkan_format(const texture *file) {
    /* By type and by 1, 2 or 4 channels. */
    static const uint32_t plain[3][3] = {{9, 16, 37}, {70, 77, 91}, {100, 103, 109}};
    if (file->srgb)
        return kinds[file->blocks].srgb_format;
    return file->blocks ? kinds[file->blocks].format : plain[file->type][file->channels / 2];
}

static uint8_t *put_sample(const texture *file, int index, unsigned bits, uint8_t *to) {
    unsigned channel = index == 3 ? CHANNEL_ALPHA : (unsigned)index;
    if (file->blocks)
        channel = kinds[file->blocks].channels[index];
    if (channel == CHANNEL_ALPHA && file->srgb)
        channel += SAMPLE_LINEAR;
    bool floats = file->type == LOAM_F32;
    to = io_put_little(to, (uint64_t)index * bits, 2);
    *to++ = (uint8_t)(bits - 1);
    *to++ = (uint8_t)(channel + (floats ? SAMPLE_SIGNED_FLOAT : 0));
    to = io_put_little(to, 0, 4);                       /* position */
    to = io_put_little(to, floats ? 0xBF800000 : 0, 4); /* the values of -1 or 0, and of 1 */
    return io_put_little(to, floats ? 0x3F800000 : UINT64_MAX >> (64 - bits), 4);
}

static uint8_t *put_descriptor(const texture *file, uint8_t *to) {
    unsigned bits = file->blocks ? 64 : 8 * (unsigned)io_sample_size(file->type);
    int samples = 8 * file->unit / (int)bits;
    uint64_t size = DESCRIPTOR_HEAD_SIZE + SAMPLE_SIZE * (uint64_t)samples;
    to = io_put_little(to, size + 4, 4);
    to = io_put_little(to, 0, 4); /* Khronos's basic block */
    to = io_put_little(to, 2, 2); /* version 1.3 */
    to = io_put_little(to, size, 2);
    *to++ = kinds[file->blocks].model;
    *to++ = PRIMARIES_BT709;
    *to++ = file->srgb ? TRANSFER_SRGB : TRANSFER_LINEAR;
    *to++ = 0;                                            /* straight alpha */
    to = io_put_little(to, file->blocks ? 0x0303 : 0, 4); /* a block's sides, less one */
    to = io_put_little(to, (uint64_t)file->unit, 8);
    for (int i = 0; i < samples; i++)
        to = put_sample(file, i, bits, to);
    return to;
}

static loam_status begin(io_encoding *encoding, loam_error *error) {
    LOAM_TRY(loam_io_texture_begin(encoding, error));
    texture *file = encoding->state;
    uint8_t header[640] = {0};
    uint8_t *descriptor = header + HEADER_SIZE + LEVEL_ENTRY_SIZE * (size_t)file->level_count;
    uint8_t *keys = put_descriptor(file, descriptor);
    memcpy(io_put_little(keys, sizeof writer_entry, 4), writer_entry, sizeof writer_entry);
    uint32_t keys_size = 4 + (sizeof writer_entry + 3) / 4 * 4;

    const uint32_t words[] = {vulkan_format(file),
                              (uint32_t)io_sample_size(file->type),
                              (uint32_t)encoding->shape.width,
                              (uint32_t)encoding->shape.height,
                              0, /* depth */
                              0, /* array layers */
                              1, /* faces */
                              (uint32_t)file->level_count,
                              0, /* supercompression */
                              (uint32_t)(descriptor - header),
                              (uint32_t)(keys - descriptor),
                              (uint32_t)(keys - header),
                              keys_size};
    memcpy(header, identifier, sizeof identifier);
    for (size_t i = 0; i < LOAM_COUNT(words); i++)
        io_put_little(header + sizeof identifier + 4 * i, words[i], 4);

    /* The smallest level comes first, and each starts on a whole block and a multiple of 4. */
    size_t size = (size_t)(keys - header) + keys_size;
    uint64_t at = size, alignment = (uint64_t)LOAM_MAX(file->unit, 4);
    for (int k = file->level_count - 1; k >= 0; k--) {
        texture_level *level = &file->levels[k];
        level->at = (at + alignment - 1) / alignment * alignment;
        at = level->at + level->size;
        uint8_t *entry = header + HEADER_SIZE + LEVEL_ENTRY_SIZE * (size_t)k;
        entry = io_put_little(entry, level->at, 8);
        io_put_little(io_put_little(entry, level->size, 8), level->size, 8);
    }
    return loam_output_write(encoding->output, header, size, error);
}

static bool recognise(const uint8_t head[4]) {
    return memcmp(head, identifier, 4) == 0;
}

static const io_encoder encoder = {
    sizeof(texture),        LOAM_MAX_IMAGE_SIDE, begin, loam_io_texture_add, NULL,
    loam_io_texture_release};
const io_codec loam_io_ktx2 = {"ktx2", {"ktx2"}, recognise, NULL, &encoder};
