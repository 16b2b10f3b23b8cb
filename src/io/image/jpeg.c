/* JPEG, through libjpeg-turbo. */
#include "image/codec.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#define PIECE ((size_t)1 << 18U)

/* libjpeg reports an error by not returning. */
typedef struct escape {
    struct jpeg_error_mgr manager;
    jmp_buf jump;
} escape;

static void on_error(j_common_ptr jpeg) {
    longjmp(((escape *)jpeg->err)->jump, 1);
}

/* libjpeg only warns when it makes up the pixels of a damaged or truncated file. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                    code == JWRN_EXTRANEOUS_DATA || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless)
        on_error(jpeg);
}

static struct jpeg_error_mgr *arm(escape *way_out) {
    jpeg_std_error(&way_out->manager);
    way_out->manager.error_exit = on_error;
    way_out->manager.emit_message = on_message;
    return &way_out->manager;
}

static loam_status explain(j_common_ptr jpeg, const char *what, loam_error *error) {
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        return loam_no_memory(error);
    char reason[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, reason);
    return loam_invalid(error, "%s (%s)", what, reason);
}

static loam_status read_pixels(j_decompress_ptr jpeg, io_decoding *decoding, loam_error *error) {
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    for (jpeg_saved_marker_ptr at = jpeg->marker_list; at && !decoding->orientation; at = at->next)
        decoding->orientation = loam_io_exif_orientation(at->data, at->data_length);
    if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
        return loam_invalid(error, "the JPEG is in print colours (CMYK); save it as RGB");
    decoding->number = (io_number){IO_UNSIGNED, 8};
    /* Huffman coding spends at least one bit on a block of 64 samples. */
    LOAM_TRY(loam_io_decoding_begin(decoding, jpeg->image_width, jpeg->image_height,
                                    jpeg->out_color_space == JCS_RGB ? 3 : 1, LOAM_U8,
                                    jpeg->arith_code ? 0 : 8 * 64, error));
    if (decoding->header_only)
        return LOAM_OK;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = io_row(&decoding->image, (int)jpeg->output_scanline);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    return LOAM_OK;
}

/* The file, a piece at a time, which lets its reading be cancelled. */
typedef struct jpeg_source {
    struct jpeg_source_mgr manager; /* first, so that libjpeg's callbacks find the rest */
    const io_input *input;
    uint64_t at;
    uint8_t *buffer;
    loam_status status;
    loam_error *error;
} jpeg_source;

static boolean fill_buffer(j_decompress_ptr jpeg) {
    jpeg_source *source = (jpeg_source *)jpeg->src;
    size_t got = 0;
    source->status =
        loam_io_input_take(source->input, source->at, source->buffer, PIECE, &got, source->error);
    if (source->status != LOAM_OK || got == 0)
        ERREXIT(jpeg, JWRN_JPEG_EOF);
    source->at += got;
    source->manager.next_input_byte = source->buffer;
    source->manager.bytes_in_buffer = got;
    return TRUE;
}

static void skip_bytes(j_decompress_ptr jpeg, long count) {
    jpeg_source *source = (jpeg_source *)jpeg->src;
    size_t wanted = (size_t)LOAM_MAX(count, 0), held = LOAM_MIN(wanted, jpeg->src->bytes_in_buffer);
    source->at += wanted - held;
    jpeg->src->next_input_byte += held;
    jpeg->src->bytes_in_buffer -= held;
}

static void do_nothing(j_decompress_ptr jpeg) {
    (void)jpeg;
}

static loam_status decode_source(j_decompress_ptr jpeg, jpeg_source *source, io_decoding *decoding,
                                 loam_error *error) {
    if (setjmp(((escape *)jpeg->err)->jump)) {
        LOAM_TRY(source->status);
        return explain((j_common_ptr)jpeg, "the JPEG is damaged; copy or download it again", error);
    }
    jpeg_create_decompress(jpeg);
    jpeg->src = &source->manager;
    return read_pixels(jpeg, decoding, error);
}

static loam_status decode(io_decoding *decoding, loam_error *error) {
    uint8_t *buffer = loam_context_allocate(decoding->context, PIECE);
    if (!buffer)
        return loam_no_memory(error);
    jpeg_source source = {
        {buffer, 0, do_nothing, fill_buffer, skip_bytes, jpeg_resync_to_restart, do_nothing},
        decoding->input,
        .buffer = buffer,
        .error = error};
    escape way_out;
    struct jpeg_decompress_struct jpeg = {.err = arm(&way_out)};
    loam_status status = decode_source(&jpeg, &source, decoding, error);
    jpeg_destroy_decompress(&jpeg);
    loam_context_release(decoding->context, buffer);
    return status;
}

typedef struct jpeg_state {
    struct jpeg_compress_struct jpeg; /* first, so that libjpeg's callbacks find the rest */
    struct jpeg_destination_mgr destination;
    escape way_out;
    loam_output *output;
    uint8_t *row;
    uint8_t buffer[65536];
} jpeg_state;

static void start_buffer(j_compress_ptr jpeg) {
    jpeg_state *state = (jpeg_state *)jpeg;
    state->destination.next_output_byte = state->buffer;
    state->destination.free_in_buffer = sizeof state->buffer;
}

static boolean flush_buffer(j_compress_ptr jpeg) {
    jpeg_state *state = (jpeg_state *)jpeg;
    loam_output_write(state->output, state->buffer, sizeof state->buffer, NULL);
    start_buffer(jpeg);
    return TRUE;
}

static void end_buffer(j_compress_ptr jpeg) {
    jpeg_state *state = (jpeg_state *)jpeg;
    loam_output_write(state->output, state->buffer,
                      sizeof state->buffer - state->destination.free_in_buffer, NULL);
}

static void write_header(io_encoding *encoding) {
    jpeg_state *state = encoding->state;
    j_compress_ptr jpeg = &state->jpeg;
    bool grey = encoding->shape.channels < 3;
    jpeg_create_compress(jpeg);
    state->destination = (struct jpeg_destination_mgr){.init_destination = start_buffer,
                                                       .empty_output_buffer = flush_buffer,
                                                       .term_destination = end_buffer};
    jpeg->dest = &state->destination;
    jpeg->image_width = (JDIMENSION)encoding->shape.width;
    jpeg->image_height = (JDIMENSION)encoding->shape.height;
    jpeg->input_components = grey ? 1 : 3;
    jpeg->in_color_space = grey ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, encoding->desc.quality ? encoding->desc.quality : 90, TRUE);
    /* Halved chroma would blur a normal map's slopes and a blend's edges. */
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
}

static void write_rows(io_encoding *encoding, const loam_image *rows) {
    jpeg_state *state = encoding->state;
    size_t kept = (size_t)state->jpeg.input_components;
    bool linear = rows->type == LOAM_F32 && encoding->desc.content == LOAM_CONTENT_COLOR;
    for (int y = 0; y < rows->height; y++) {
        JSAMPROW row = io_row(rows, y);
        if (io_pixel_size(rows) != kept) {
            for (size_t i = 0; i < kept * (size_t)rows->width; i++) {
                float value = io_sample(row, rows->type, i / kept * rows->channels + i % kept);
                io_set_sample(state->row, LOAM_U8, i, linear ? loam_linear_to_srgb(value) : value);
            }
            row = state->row;
        }
        jpeg_write_scanlines(&state->jpeg, &row, 1);
    }
}

static loam_status add(io_encoding *encoding, const loam_image *rows, loam_error *error) {
    jpeg_state *state = encoding->state;
    if (setjmp(state->way_out.jump))
        return explain((j_common_ptr)&state->jpeg, "cannot write the JPEG", error);
    if (encoding->y == 0)
        write_header(encoding);
    write_rows(encoding, rows);
    if (encoding->y + rows->height == encoding->shape.height)
        jpeg_finish_compress(&state->jpeg);
    return LOAM_OK;
}

static loam_status begin(io_encoding *encoding, loam_error *error) {
    jpeg_state *state = encoding->state;
    encoding->band = 1;
    state->jpeg.err = arm(&state->way_out);
    state->output = encoding->output;
    state->row = loam_context_allocate(encoding->context, 3 * (size_t)encoding->shape.width);
    return state->row ? LOAM_OK : loam_no_memory(error);
}

static void release(io_encoding *encoding) {
    jpeg_state *state = encoding->state;
    jpeg_destroy_compress(&state->jpeg);
    loam_context_release(encoding->context, state->row);
}

static bool recognise(const uint8_t head[4]) {
    return head[0] == 0xFF && head[1] == 0xD8 && head[2] == 0xFF;
}

static const io_encoder encoder = {
    sizeof(jpeg_state), JPEG_MAX_DIMENSION, begin, add, NULL, release};
const io_codec loam_io_jpeg = {"jpeg", {"jpg", "jpeg"}, recognise, decode, &encoder};
