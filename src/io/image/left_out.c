/* Stands in for each codec that the build leaves out, so that its files are refused by name and not
 * passed over. */
#include "image/codec.h"

#define REFUSE_READING(option, title)                                                              \
    static loam_status refuse_reading_##option(io_decoding *decoding, loam_error *error) {         \
        (void)decoding;                                                                            \
        return io_left_out(error, title, #option);                                                 \
    }

#define REFUSE_WRITING(option, title)                                                              \
    static loam_status refuse_writing_##option(io_encoding *encoding, loam_error *error) {         \
        (void)encoding;                                                                            \
        return io_left_out(error, title, #option);                                                 \
    }                                                                                              \
    static void release_##option(io_encoding *encoding) {                                          \
        (void)encoding;                                                                            \
    }                                                                                              \
    static const io_encoder encoder_##option = {.state_size = 1,                                   \
                                                .largest_side = INT32_MAX,                         \
                                                .begin = refuse_writing_##option,                  \
                                                .release = release_##option};

#define REFUSE_BOTH(option, title) REFUSE_READING(option, title) REFUSE_WRITING(option, title)

#ifdef LOAM_WITHOUT_PNG
REFUSE_BOTH(PNG, "PNG")
const io_codec loam_io_png = {"png", {"png"}, NULL, refuse_reading_PNG, &encoder_PNG};
#endif

#ifdef LOAM_WITHOUT_JPEG
REFUSE_BOTH(JPEG, "JPEG")
const io_codec loam_io_jpeg = {"jpeg", {"jpg", "jpeg"}, NULL, refuse_reading_JPEG, &encoder_JPEG};
#endif

#ifdef LOAM_WITHOUT_TIFF
REFUSE_BOTH(TIFF, "TIFF")
const io_codec loam_io_tiff = {"tiff", {"tiff", "tif"}, NULL, refuse_reading_TIFF, &encoder_TIFF};
#endif

#ifdef LOAM_WITHOUT_EXR
REFUSE_BOTH(EXR, "EXR")
const io_codec loam_io_exr = {"exr", {"exr"}, NULL, refuse_reading_EXR, &encoder_EXR};
#endif

#ifdef LOAM_WITHOUT_WEBP
REFUSE_READING(WEBP, "WebP")
const io_codec loam_io_webp = {"webp", {"webp"}, NULL, refuse_reading_WEBP, NULL};
#endif

#ifdef LOAM_WITHOUT_TGA_BMP
REFUSE_READING(TGA_BMP, "TGA or BMP")
const io_codec loam_io_tga = {"tga", {"tga"}, NULL, refuse_reading_TGA_BMP, NULL};
const io_codec loam_io_bmp = {"bmp", {"bmp"}, NULL, refuse_reading_TGA_BMP, NULL};
#endif
