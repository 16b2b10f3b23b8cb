/* The orientation tag of TIFF 6.0, which cameras also put in a JPEG's Exif block. */
#include "image/codec.h"

#include <string.h>

#define TAG_ORIENTATION 274
#define ENTRY_SIZE 12

static size_t number_at(const uint8_t *at, int size, bool big_endian) {
    size_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8U | at[big_endian ? i : size - 1 - i];
    return value;
}

int loam_io_exif_orientation(const uint8_t *bytes, size_t size) {
    static const char signature[] = "Exif\0";
    if (size < sizeof signature + 8 || memcmp(bytes, signature, sizeof signature) != 0)
        return 0;
    const uint8_t *tiff = bytes + sizeof signature;
    size -= sizeof signature;
    bool big = tiff[0] == 'M';
    size_t at = number_at(tiff + 4, 4, big);
    if (at > size - 2)
        return 0;
    size_t count = LOAM_MIN(number_at(tiff + at, 2, big), (size - at - 2) / ENTRY_SIZE);
    for (const uint8_t *entry = tiff + at + 2; count > 0; count--, entry += ENTRY_SIZE)
        if (number_at(entry, 2, big) == TAG_ORIENTATION)
            return (int)number_at(entry + 8, 2, big);
    return 0;
}

loam_status loam_io_orient(io_decoding *decoding, loam_error *error) {
    int code = decoding->orientation;
    if (code < 2 || code > 8)
        return LOAM_OK;
    bool transposed = code > 4;
    bool from_right = code == 2 || code == 3 || code >= 7;
    bool from_bottom = code == 3 || code == 4 || code == 6 || code == 7;
    loam_image stored = decoding->image, shown = stored;
    if (transposed) {
        shown.width = stored.height;
        shown.height = stored.width;
    }
    if (stored.pixels)
        LOAM_TRY(loam_image_allocate(decoding->context, shown.width, shown.height, shown.channels,
                                     shown.type, &shown, error));
    size_t pixel = io_pixel_size(&stored);
    for (int y = 0; stored.pixels && y < stored.height; y++) {
        const char *from = io_row(&stored, from_bottom ? stored.height - 1 - y : y);
        for (int x = 0; x < stored.width; x++)
            memcpy((char *)io_row(&shown, transposed ? x : y) +
                       (size_t)(transposed ? y : x) * pixel,
                   from + (size_t)(from_right ? stored.width - 1 - x : x) * pixel, pixel);
    }
    loam_image_release(decoding->context, &stored);
    decoding->image = shown;
    return LOAM_OK;
}
