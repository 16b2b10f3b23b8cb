/* Reading an image of any format. */
#include "base/watch.h"
#include "image/codec.h"

#include <loam/internal/readers.h>
#include <loam/io/elevation.h>

#include <math.h>

loam_status loam_io_expansion_check(const io_input *input, double bytes, loam_error *error) {
    if (bytes <= fmax(LOAM_MAX_FREE_EXPANSION, LOAM_MAX_EXPANSION * (double)input->stored))
        return LOAM_OK;
    return loam_fail(error, LOAM_ERROR_LIMIT,
                     "its %llu bytes would unpack to %.0f MiB, past the limit of %d times a file's "
                     "size; if it is not damaged, crop it or compress it less",
                     (unsigned long long)input->stored, bytes / (1U << 20U), LOAM_MAX_EXPANSION);
}

loam_status loam_io_decoding_begin(io_decoding *decoding, int64_t width, int64_t height,
                                   int channels, loam_type type, double densest,
                                   loam_error *error) {
    if (width < 1 || height < 1)
        return loam_invalid(error, "the image has no pixels");
    if (width > LOAM_MAX_IMAGE_SIDE || height > LOAM_MAX_IMAGE_SIDE)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "has %lld x %lld pixels; the limit is %d a side, so scale it down",
                         (long long)width, (long long)height, LOAM_MAX_IMAGE_SIDE);
    double least_bytes = (double)width * (double)height * decoding->number.bits / 8;
    if (densest > 0 && least_bytes > densest * (double)decoding->input->size)
        return loam_invalid(
            error, "the file is too short for its %d x %d pixels; copy or download it again",
            (int)width, (int)height);
    double bytes = (double)width * (double)height * channels * (double)io_sample_size(type);
    LOAM_TRY(loam_io_expansion_check(decoding->input, bytes, error));
    if (!decoding->header_only)
        return loam_image_allocate(decoding->context, (int)width, (int)height, channels, type,
                                   &decoding->image, error);
    decoding->image = (loam_image){NULL, (int)width, (int)height, channels, type, 0};
    return LOAM_OK;
}

static loam_status not_an_image(const io_input *input, loam_error *error) {
    if (input->size == 0)
        return loam_invalid(error, "the file is empty; copy or download it again");
    LOAM_TRY(loam_io_foreign_check(input, false, error));
    if (loam_path_is_elevation(input->path))
        return loam_invalid(error,
                            "is named as a heightmap, which can be a terrain or a mask, but not "
                            "a material's map; save it as PNG");
    return loam_invalid(error, "is not a PNG, JPEG, TIFF, EXR, WebP, DDS, TGA or BMP image%s",
                        loam_path_is_image(input->path) ? ", or its first bytes are damaged" : "");
}

loam_status loam_io_decode(io_decoding *decoding, loam_error *error) {
    decoding->format = loam_io_format_of(decoding->input);
    const io_codec *codec = loam_io_codec(decoding->format);
    if (!codec)
        return not_an_image(decoding->input, error);
    if (!codec->decode)
        return loam_invalid(error, "Loam writes %s files but does not read them; save it as PNG",
                            codec->name);
    loam_status status = codec->decode(decoding, error);
    if (status == LOAM_OK)
        status = loam_io_orient(decoding, error);
    if (status != LOAM_OK)
        loam_image_release(decoding->context, &decoding->image);
    return status;
}

loam_status loam_image_read(const loam_context *context, const char *path, loam_image *image,
                            loam_image_info *info, loam_error *error) {
    return loam_image_read_watched(context, path, (loam_progress){0}, image, info, error);
}

loam_status loam_image_read_watched(const loam_context *context, const char *path,
                                    loam_progress progress, loam_image *image,
                                    loam_image_info *info, loam_error *error) {
    if (image)
        *image = (loam_image){0};
    io_input input;
    LOAM_TRY(loam_io_input_open(context, path, &input, error));
    io_watch watch = {.hook = progress};
    input.progress = (loam_progress){loam_io_watch_report, &watch};
    io_decoding decoding = {.context = context, .input = &input, .header_only = !image};
    loam_status status = loam_io_input_verdict(&input, loam_io_decode(&decoding, error), error);
    status = loam_io_watch_verdict(&watch, status, error);
    loam_io_input_close(&input);
    if (status != LOAM_OK) {
        loam_image_release(context, &decoding.image);
        loam_error_prefix(error, "%s", path);
        return status;
    }
    loam_image_info found = {.format = decoding.format,
                             .width = decoding.image.width,
                             .height = decoding.image.height,
                             .channels = decoding.image.channels,
                             .type = decoding.image.type,
                             .bits = decoding.number.bits};
    if (info)
        loam_desc_write(info, &found, sizeof found);
    if (image)
        *image = decoding.image;
    return LOAM_OK;
}
