/* Writing an image of any format. Rows are regrouped into bands whose size follows from the image
 * alone, so that a file's bytes depend neither on the threads nor on how its rows arrived. */
#include "image/write.h"

#include <string.h>

#define BAND_BYTES 262144

struct loam_image_writer {
    io_encoding encoding;
    const io_encoder *encoder;
    loam_image held; /* rows of a band that is not yet full */
    int held_count;
};

static bool same_layout(const loam_image *a, const loam_image *b) {
    return a->width == b->width && a->channels == b->channels && a->type == b->type;
}

static loam_status check_request(const char *path, const loam_image *shape,
                                 loam_image_file_desc *desc, loam_error *error) {
    if (desc->format == LOAM_FORMAT_AUTO)
        desc->format = loam_format_find(loam_path_extension(path));
    if (!loam_format_writable(desc->format))
        return loam_invalid(
            error, "%s: Loam writes images as .png, .tiff, .exr, .jpg, .dds and .ktx2", path);
    if (shape->width < 1 || shape->height < 1 || shape->channels < 1 || shape->channels > 4 ||
        (unsigned)shape->type > LOAM_F32)
        return loam_invalid(error, "%s: no image has %d x %d pixels of %d channels and type %d",
                            path, shape->width, shape->height, shape->channels, (int)shape->type);
    if ((unsigned)desc->content > LOAM_CONTENT_NORMAL || desc->quality < 0 || desc->quality > 100)
        return loam_invalid(error, "%s: content must be a loam_content, and quality 0 to 100",
                            path);
    const io_codec *codec = loam_io_codec(desc->format);
    if (LOAM_MAX(shape->width, shape->height) > codec->encoder->largest_side)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "%s: would have %d x %d pixels, but the limit for %s is %d a side; write "
                         "tiles instead",
                         path, shape->width, shape->height, codec->name,
                         codec->encoder->largest_side);
    return LOAM_OK;
}

/* Ends the codec's work and removes the file, unless it was closed. */
static void abandon(loam_image_writer *writer) {
    io_encoding *encoding = &writer->encoding;
    if (encoding->state && encoding->output)
        writer->encoder->release(encoding);
    loam_context_release(encoding->context, encoding->state);
    encoding->state = NULL;
    loam_output_discard(encoding->output);
    encoding->output = NULL;
    loam_image_release(encoding->context, &writer->held);
}

loam_status loam_io_writer_settle(loam_image_writer *writer, loam_status status, bool complete,
                                  loam_error *error) {
    io_encoding *encoding = &writer->encoding;
    if (status == LOAM_OK && complete && writer->encoder->end)
        status = writer->encoder->end(encoding, error);
    /* A full disk is the cause of whatever the codec made of it. */
    if (loam_io_output_check(encoding->output, error) != LOAM_OK)
        status = LOAM_ERROR_IO;
    else if (status != LOAM_OK)
        loam_error_prefix(error, "%s", loam_io_output_path(encoding->output));
    if (status == LOAM_OK && complete) {
        writer->encoder->release(encoding);
        status = loam_output_close(encoding->output, error);
        encoding->output = NULL;
    }
    if (status != LOAM_OK || complete)
        abandon(writer);
    return status;
}

static io_encoding encoding_of(const loam_context *context, const loam_image *shape) {
    io_encoding encoding = {.context = context, .shape = *shape};
    encoding.shape.pixels = NULL;
    encoding.shape.stride = 0;
    encoding.band = (int)LOAM_MAX(BAND_BYTES / io_row_size(shape), 1);
    return encoding;
}

loam_status loam_io_writer_open(loam_outputs *outputs, const char *path, const loam_image *shape,
                                const loam_image_file_desc *desc, loam_image_writer **writer,
                                loam_error *error) {
    *writer = NULL;
    const loam_context *context = loam_io_outputs_context(outputs);
    loam_image_file_desc ours = {0};
    if (desc)
        LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_image_file_desc", error));
    LOAM_TRY(check_request(path, shape, &ours, error));
    io_encoding encoding = encoding_of(context, shape);
    encoding.desc = ours;

    loam_image_writer *made = loam_context_allocate(context, sizeof *made);
    if (!made)
        return loam_no_memory(error);
    const io_encoder *encoder = loam_io_codec(encoding.desc.format)->encoder;
    *made = (loam_image_writer){.encoding = encoding, .encoder = encoder};
    made->encoding.state = loam_allocate_zeroed(context, 1, encoder->state_size);
    loam_status status = made->encoding.state
                             ? loam_output_open(outputs, path, &made->encoding.output, error)
                             : loam_no_memory(error);
    if (status == LOAM_OK)
        *writer = made;
    else
        loam_image_writer_destroy(made);
    return status;
}

io_encoding *loam_io_writer_encoding(loam_image_writer *writer) {
    return &writer->encoding;
}

loam_status loam_image_writer_create(loam_outputs *outputs, const char *path,
                                     const loam_image *shape, const loam_image_file_desc *desc,
                                     loam_image_writer **writer, loam_error *error) {
    LOAM_TRY(loam_io_writer_open(outputs, path, shape, desc, writer, error));
    loam_image_writer *made = *writer;
    loam_status status = made->encoder->begin(&made->encoding, error);
    status = loam_io_writer_settle(made, status, false, error);
    if (status != LOAM_OK) {
        loam_image_writer_destroy(made);
        *writer = NULL;
    }
    return status;
}

static loam_status pass_on(loam_image_writer *writer, const loam_image *from, int first, int count,
                           loam_error *error) {
    loam_image rows = io_rows(from, first, count);
    LOAM_TRY(writer->encoder->add(&writer->encoding, &rows, error));
    writer->encoding.y += count;
    return LOAM_OK;
}

static loam_status regroup(loam_image_writer *writer, const loam_image *rows, loam_error *error) {
    const io_encoding *encoding = &writer->encoding;
    for (int done = 0; done < rows->height;) {
        int left = rows->height - done, missing = encoding->shape.height - encoding->y;
        int whole = left == missing ? left : left - left % encoding->band;
        if (writer->held_count == 0 && whole > 0) {
            LOAM_TRY(pass_on(writer, rows, done, whole, error));
            done += whole;
            continue;
        }
        int full = LOAM_MIN(encoding->band, missing);
        if (!writer->held.pixels)
            LOAM_TRY(loam_image_allocate(encoding->context, rows->width, full, rows->channels,
                                         rows->type, &writer->held, error));
        memcpy(io_row(&writer->held, writer->held_count++), io_row(rows, done++),
               io_row_size(rows));
        if (writer->held_count == full) {
            writer->held_count = 0;
            LOAM_TRY(pass_on(writer, &writer->held, 0, full, error));
        }
    }
    return LOAM_OK;
}

loam_status loam_image_writer_add(loam_image_writer *writer, const loam_image *rows,
                                  loam_error *error) {
    const io_encoding *encoding = &writer->encoding;
    if (!encoding->output)
        return loam_invalid(error, "rows were added to an image that is complete or has failed");
    int room = encoding->shape.height - encoding->y - writer->held_count;
    bool fit = rows->pixels && same_layout(rows, &encoding->shape) && rows->height >= 0 &&
               rows->height <= room;
    loam_status status =
        fit ? regroup(writer, rows, error)
            : loam_invalid(error,
                           "rows must have the image's width, channels and type, and %d are left",
                           room);
    return loam_io_writer_settle(writer, status, encoding->y == encoding->shape.height, error);
}

void loam_image_writer_destroy(loam_image_writer *writer) {
    if (!writer)
        return;
    abandon(writer);
    loam_context_release(writer->encoding.context, writer);
}

loam_status loam_image_write(loam_outputs *outputs, const char *path, const loam_image *image,
                             const loam_image_file_desc *desc, loam_error *error) {
    loam_image_writer *writer = NULL;
    LOAM_TRY(loam_image_writer_create(outputs, path, image, desc, &writer, error));
    loam_status status = loam_image_writer_add(writer, image, error);
    loam_image_writer_destroy(writer);
    return status;
}

loam_status loam_io_image_append(const loam_context *context, loam_output *output,
                                 const loam_image *image, const loam_image_file_desc *desc,
                                 loam_error *error) {
    const io_encoder *encoder = loam_io_codec(desc->format)->encoder;
    io_encoding encoding = encoding_of(context, image);
    encoding.desc = *desc;
    encoding.output = output;
    encoding.state = loam_allocate_zeroed(context, 1, encoder->state_size);
    if (!encoding.state)
        return loam_no_memory(error);
    loam_status status = encoder->begin(&encoding, error);
    if (status == LOAM_OK)
        status = encoder->add(&encoding, image, error);
    encoding.y = image->height;
    if (status == LOAM_OK && encoder->end)
        status = encoder->end(&encoding, error);
    encoder->release(&encoding);
    loam_context_release(context, encoding.state);
    LOAM_TRY(loam_io_output_check(output, error));
    return status;
}
