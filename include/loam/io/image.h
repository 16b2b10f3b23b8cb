/* Image files. Read: PNG, JPEG, TIFF, EXR, WebP, DDS, TGA and BMP. Written: PNG, TIFF, EXR, JPEG,
 * DDS and KTX2. Values pass unchanged: gamma tags and profiles are ignored, and alpha is never
 * multiplied in. */
#ifndef LOAM_IO_IMAGE_H
#define LOAM_IO_IMAGE_H

#include "files.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum loam_format {
    LOAM_FORMAT_AUTO = 0, /* from the file name's extension */
    LOAM_FORMAT_PNG = 1,
    LOAM_FORMAT_TIFF = 2,
    LOAM_FORMAT_EXR = 3,
    LOAM_FORMAT_JPEG = 4,
    LOAM_FORMAT_DDS = 5,
    LOAM_FORMAT_KTX2 = 6,
    LOAM_FORMAT_TGA = 7,
    LOAM_FORMAT_BMP = 8,
    LOAM_FORMAT_WEBP = 9
} loam_format;

/* "png", "tiff", "exr", "jpeg", "dds", "ktx2", "tga", "bmp" or "webp"; NULL for auto and past the
 * last. */
LOAM_API const char *loam_format_name(loam_format format);
/* The extension to write, without a dot: the name, except "jpg". */
LOAM_API const char *loam_format_extension(loam_format format);
/* By name or any usual extension ("tif", "JPG"); LOAM_FORMAT_AUTO if there is none. */
LOAM_API loam_format loam_format_find(const char *name);
/* A format that the build left out still counts here; its files give LOAM_ERROR_UNAVAILABLE. */
LOAM_API bool loam_format_readable(loam_format format);
LOAM_API bool loam_format_writable(loam_format format);
/* Whether the extension is that of an image or a GIS raster, also one that Loam does not read. */
LOAM_API bool loam_path_is_image(const char *path);

/* Past the first many bytes of pixels, a file may not hold over the second times its own size. */
#define LOAM_MAX_FREE_EXPANSION 268435456
#define LOAM_MAX_EXPANSION 65536

typedef struct loam_image_info {
    size_t struct_size;
    loam_format format;
    int width, height, channels;
    loam_type type; /* as read */
    int bits;       /* of one sample in the file */
} loam_image_info;

/* Reads a file of up to LOAM_MAX_IMAGE_SIDE pixels a side, whose format is told by its content.
 * Rows are packed. Palettes and depths under 8 bits become LOAM_U8; halves, and signed or wide
 * integers (by their value), become LOAM_F32. Two channels are grey and alpha. `info` may be NULL.
 * The orientation tag of a TIFF or JPEG is obeyed. With a NULL `image`, only the header is read. */
LOAM_API loam_status loam_image_read(const loam_context *context, const char *path,
                                     loam_image *image, loam_image_info *info, loam_error *error);
/* Packed rows, not cleared. */
LOAM_API loam_status loam_image_allocate(const loam_context *context, int width, int height,
                                         int channels, loam_type type, loam_image *image,
                                         loam_error *error);
/* Frees an image that was read or allocated, and zeroes it. Accepts a zeroed one. */
LOAM_API void loam_image_release(const loam_context *context, loam_image *image);
/* One channel of one row, as `width` floats. Integers come as 0 to 1; `invert` is applied. */
LOAM_API void loam_channel_read_row(const loam_channel *channel, int y, float *values);

/* What the pixels mean. It sets a file's colour space, and how mips and blocks are made. */
typedef enum loam_content {
    LOAM_CONTENT_DATA = 0,
    LOAM_CONTENT_COLOR = 1, /* sRGB if integer, linear if float; alpha is data */
    LOAM_CONTENT_NORMAL = 2 /* 0.5 + n / 2 */
} loam_content;

#define LOAM_MAX_WRITTEN_SIDE 1048577 /* JPEG: 65500; DDS and KTX2: LOAM_MAX_IMAGE_SIDE */

/* PNG takes LOAM_U8 and LOAM_U16, JPEG LOAM_U8 (16 bits are rounded, alpha is dropped), and the
 * others every type. EXR holds 8 bits as halves, and 16 as floats; integer colour becomes linear.
 */
typedef struct loam_image_file_desc {
    size_t struct_size;
    loam_format format;
    loam_content content;
    bool compress; /* TIFF: deflate. DDS, KTX2: BC4 for one channel, BC5 for two or for a normal
                      without alpha, else BC3. PNG and EXR are always compressed, without loss. */
    bool no_mips;  /* DDS, KTX2: the first level only */
    int quality;   /* JPEG: 1 to 100; 0 for 90 */
} loam_image_file_desc;

/* Adds a file to `outputs`. `desc` may be NULL for data in the format of the path's extension. The
 * bytes do not depend on the number of threads. */
LOAM_API loam_status loam_image_write(loam_outputs *outputs, const char *path,
                                      const loam_image *image, const loam_image_file_desc *desc,
                                      loam_error *error);
/* A DDS or KTX2 file with the caller's own mips: level k has max(1, width >> k) by
 * max(1, height >> k) pixels. */
LOAM_API loam_status loam_image_write_levels(loam_outputs *outputs, const char *path,
                                             const loam_image *levels, int level_count,
                                             const loam_image_file_desc *desc, loam_error *error);

/* Writes an image that is never held whole. The file is the same as loam_image_write's, however
 * the rows are split. One thread at a time may use a writer. */
typedef struct loam_image_writer loam_image_writer;

/* `shape` gives the whole image's size, channels and type; its pixels are not read. */
LOAM_API loam_status loam_image_writer_create(loam_outputs *outputs, const char *path,
                                              const loam_image *shape,
                                              const loam_image_file_desc *desc,
                                              loam_image_writer **writer, loam_error *error);
/* The next rows from the top, any number of them. They are not kept. The call that brings the last
 * row closes the file, ready for loam_outputs_commit. */
LOAM_API loam_status loam_image_writer_add(loam_image_writer *writer, const loam_image *rows,
                                           loam_error *error);
/* An unfinished file is removed. Call it before loam_outputs_destroy. */
LOAM_API void loam_image_writer_destroy(loam_image_writer *writer);

#ifdef __cplusplus
}
#endif
#endif
