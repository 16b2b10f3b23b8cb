/* What an image format implements. Each has a file here and a row in formats.c. */
#ifndef LOAM_IO_IMAGE_CODEC_H
#define LOAM_IO_IMAGE_CODEC_H

#include "base/input.h"
#include "base/io.h"
#include "base/outputs.h"
#include "image/pixels.h"

#define IO_HEIGHT_CHANNELS "height heightfield heightmap elevation altitude displacement"

/* One file being read. */
typedef struct io_decoding {
    const loam_context *context;
    const io_input *input;
    bool header_only;
    /* Where a format names its channels, one of these names, with spaces between, is read alone. */
    const char *wanted;
    bool named;       /* there was one */
    bool passed_over; /* some channels were not read */
    char first_channel[64], all_channels[256];
    loam_format format;
    io_number number; /* of a sample in the file */
    int orientation;  /* TIFF's code for how the pixels are to be shown; 0 if there is none */
    loam_image image; /* on failure, the codec's caller frees it */
} io_decoding;

/* A codec calls this once it has read the header. It checks the limits, and then allocates the
 * image unless only the header is wanted. `densest` is the most bytes of samples that one byte of
 * the file can hold, or 0 if there is no such bound. */
loam_status loam_io_decoding_begin(io_decoding *decoding, int64_t width, int64_t height,
                                   int channels, loam_type type, double densest, loam_error *error);
/* Refuses a small file that claims a vast picture, whatever its compression. */
loam_status loam_io_expansion_check(const io_input *input, double bytes, loam_error *error);
/* From a JPEG's APP1 segment; 0 if it has none. */
int loam_io_exif_orientation(const uint8_t *bytes, size_t size);
/* Turns the image as a viewer would. */
loam_status loam_io_orient(io_decoding *decoding, loam_error *error);
/* The format that the file's first bytes, or else its extension, show; LOAM_FORMAT_AUTO if none. */
loam_format loam_io_format_of(const io_input *input);
/* Fails, with its name and a remedy, if the file is of a format that Loam knows and does not read.
 * With `bare`, it would otherwise be taken as bare samples, and only a long signature counts. */
loam_status loam_io_foreign_check(const io_input *input, bool bare, loam_error *error);
loam_status loam_io_dds_decode(io_decoding *decoding, loam_error *error);
/* Fills `decoding` from its first four fields. Errors do not name the file. */
loam_status loam_io_decode(io_decoding *decoding, loam_error *error);

/* One file being written. */
typedef struct io_encoding {
    const loam_context *context;
    loam_output *output;
    loam_image shape;
    loam_image_file_desc desc;
    int band;    /* rows; a codec may change it in `begin`, but not by the thread count */
    int y;       /* rows written before this call */
    void *state; /* the codec's own: `state_size` zeroed bytes */
} io_encoding;

/* Errors do not name the file, and a failed write to `output` need not be reported. */
typedef struct io_encoder {
    size_t state_size;
    int largest_side;
    loam_status (*begin)(io_encoding *encoding, loam_error *error);
    /* `rows` is a whole number of bands, unless it ends the image. */
    loam_status (*add)(io_encoding *encoding, const loam_image *rows, loam_error *error);
    loam_status (*end)(io_encoding *encoding, loam_error *error); /* may be NULL */
    void (*release)(io_encoding *encoding); /* also after a `begin` that failed */
} io_encoder;

/* One band on its way through loam_io_encode_bands. */
typedef struct io_band {
    loam_image rows;
    int y;            /* of its first row in the whole image */
    uint8_t *scratch; /* aligned to 64 bytes */
    uint8_t *bytes;   /* the result */
    size_t capacity, size;
    bool failed;
} io_band;

typedef struct io_band_coder {
    size_t scratch_size, capacity;
    void (*pack)(const io_encoding *encoding, io_band *band); /* on any thread */
    /* Called for the bands in order. */
    loam_status (*emit)(io_encoding *encoding, const io_band *band, loam_error *error);
} io_band_coder;

loam_status loam_io_encode_bands(io_encoding *encoding, const loam_image *rows,
                                 const io_band_coder *coder, loam_error *error);
/* Fills the band's result with a zlib stream of `bytes`; false if they do not fit or memory ran
 * out. The capacity that always suffices is loam_io_zlib_bound. */
bool loam_io_zlib(const void *bytes, size_t size, io_band *band);
static inline size_t loam_io_zlib_bound(size_t size) {
    return size + size / 16 + 1024;
}

typedef struct io_codec {
    const char *name;
    const char *extensions[3];                /* the first is written */
    bool (*recognise)(const uint8_t head[4]); /* NULL if the format has no signature */
    loam_status (*decode)(io_decoding *decoding, loam_error *error);
    const io_encoder *encoder;
} io_codec;

/* NULL for auto and past the last. */
const io_codec *loam_io_codec(loam_format format);

extern const io_codec loam_io_png, loam_io_tiff, loam_io_exr, loam_io_jpeg, loam_io_dds,
    loam_io_ktx2, loam_io_tga, loam_io_bmp, loam_io_webp;
extern const io_encoder loam_io_png_encoder, loam_io_tiff_encoder, loam_io_exr_encoder;

#endif
