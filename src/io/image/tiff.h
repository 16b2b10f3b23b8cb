/* TIFF through libtiff: what its image reader, its writer and the elevation reader share. */
#ifndef LOAM_IO_IMAGE_TIFF_H
#define LOAM_IO_IMAGE_TIFF_H

#include "image/codec.h"

#ifdef LOAM_WITHOUT_TIFF
typedef struct tiff TIFF; /* an elevation file has room for a reader in any build */
#else
#include <tiffio.h>
#endif

/* It must not move while it is open. */
typedef struct tiff_stream {
    TIFF *tiff;
    const io_input *input; /* one of these two */
    loam_output *output;
    uint64_t at;
    char reason[200]; /* libtiff's first complaint */
} tiff_stream;

/* `mode` is TIFFOpen's. */
loam_status loam_io_tiff_stream_open(tiff_stream *stream, const char *mode, loam_error *error);
void loam_io_tiff_stream_close(tiff_stream *stream);
/* Reports libtiff's complaint. */
void loam_io_tiff_error(const tiff_stream *stream, loam_error *error);
#define loam_io_tiff_fail(stream, error) (loam_io_tiff_error(stream, error), LOAM_ERROR_INVALID)

/* A file's first image. Strips and tiles are both called blocks. */
typedef struct tiff_reader {
    tiff_stream stream;
    const loam_context *context;
    int width, height;
    int channels; /* that are read; a palette gives three */
    loam_type type;
    io_number number;
    int block_width, block_height;
    int orientation; /* which reading does not apply */
    int samples;     /* of a pixel in the file */
    bool tiled, planar, white_is_zero;
    const uint16_t *palette[3];
    float absent; /* what a block that the file leaves out holds; 0 unless the caller sets it */
    uint8_t *block;
    size_t block_size, block_row_size;
} tiff_reader;

/* Close it even if this fails. */
loam_status loam_io_tiff_open(const loam_context *context, const io_input *input,
                              tiff_reader *reader, loam_error *error);
/* Opens instead the mask that GDAL keeps in a file for an image of that size. If there is none, the
 * reader is left closed. */
loam_status loam_io_tiff_open_mask(const loam_context *context, const io_input *input, int width,
                                   int height, tiff_reader *reader, loam_error *error);
/* Whether the last channel is declared as alpha. */
bool loam_io_tiff_has_alpha(const tiff_reader *reader);
void loam_io_tiff_close(tiff_reader *reader);
/* Fills `window` from the file's pixels at (x, y), which is a block's corner. The window has
 * the reader's channels and type; or LOAM_F32, for the samples' values, and all channels or one. */
loam_status loam_io_tiff_read(tiff_reader *reader, int x, int y, const loam_image *window,
                              loam_error *error);

#endif
