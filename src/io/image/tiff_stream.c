/* Connects libtiff to Loam's files, and keeps it from printing. */
#include "image/tiff.h"

#include <stdio.h>

static tmsize_t read_bytes(thandle_t user, void *bytes, tmsize_t size) {
    tiff_stream *stream = user;
    size_t got = 0;
    if (stream->input &&
        loam_io_input_take(stream->input, stream->at, bytes, (size_t)size, &got, NULL) != LOAM_OK)
        return -1;
    stream->at += got;
    return (tmsize_t)got;
}

static tmsize_t write_bytes(thandle_t user, void *bytes, tmsize_t size) {
    tiff_stream *stream = user;
    if (!stream->output ||
        !loam_io_output_write_at(stream->output, stream->at, bytes, (size_t)size))
        return -1;
    stream->at += (uint64_t)size;
    return size;
}

static toff_t file_size(thandle_t user) {
    const tiff_stream *stream = user;
    return stream->input ? stream->input->size : loam_io_output_size(stream->output);
}

static toff_t seek(thandle_t user, toff_t offset, int origin) {
    tiff_stream *stream = user;
    if (origin != SEEK_SET)
        offset += origin == SEEK_CUR ? stream->at : file_size(user);
    stream->at = offset;
    return offset;
}

static int leave_open(thandle_t user) {
    (void)user;
    return 0;
}

LOAM_PRINTF(4, 0)
static int on_error(TIFF *tiff, void *user, const char *module, const char *format,
                    va_list arguments) {
    (void)tiff;
    (void)module;
    tiff_stream *stream = user;
    if (stream && !stream->reason[0])
        vsnprintf(stream->reason, sizeof stream->reason, format, arguments);
    return 1;
}

void loam_io_tiff_error(const tiff_stream *stream, loam_error *error) {
    const char *reason = stream->reason[0] ? stream->reason : "it ends too early";
    if (stream->input)
        loam_error_set(error, LOAM_ERROR_INVALID,
                       "the TIFF cannot be read (%s); copy or export it again", reason);
    else
        loam_error_set(error, LOAM_ERROR_INVALID, "cannot write the TIFF (%s)", reason);
}

loam_status loam_io_tiff_stream_open(tiff_stream *stream, const char *mode, loam_error *error) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return loam_no_memory(error);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, stream);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_error, NULL);
    stream->tiff = TIFFClientOpenExt("TIFF", mode, stream, read_bytes, write_bytes, seek,
                                     leave_open, file_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return stream->tiff ? LOAM_OK : loam_io_tiff_fail(stream, error);
}

void loam_io_tiff_stream_close(tiff_stream *stream) {
    if (stream->tiff)
        TIFFClose(stream->tiff);
    stream->tiff = NULL;
}
