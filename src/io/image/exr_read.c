/* EXR: the first part's data window, at its finest level. OpenEXRCore keeps floats whole, but in
 * 3.1 it cannot decode DWA or subsampled chroma. Those keep colour as halves, so the older RGBA
 * interface reads them. */
#include "image/codec.h"

#include <ImfCRgbaFile.h>
#include <openexr.h>
#include <stdio.h>
#include <string.h>

#define RGBA_ROWS 256 /* the tallest DWA chunk */

typedef struct exr_reader {
    io_decoding *decoding;
    exr_context_t exr;
    exr_attr_box2i_t window;
    int sources[4]; /* the file's channel for each of the image's; -1 for zeros */
    bool chroma;
    int left, top; /* of the chunk being decoded, in the image */
} exr_reader;

static int64_t read_bytes(exr_const_context_t exr, void *user, void *bytes, uint64_t size,
                          uint64_t at, exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    const exr_reader *reader = user;
    size_t got = 0;
    return loam_io_input_take(reader->decoding->input, at, bytes, (size_t)size, &got, NULL)
               ? -1
               : (int64_t)got;
}

static int64_t file_size(exr_const_context_t exr, void *user) {
    (void)exr;
    return (int64_t)((const exr_reader *)user)->decoding->input->size;
}

/* The library may hold its lock here, so the context cannot be asked for the reader. */
static void stay_silent(exr_const_context_t exr, exr_result_t code, const char *message) {
    (void)exr;
    (void)code;
    (void)message;
}

static loam_status damaged(const char *reason, loam_error *error) {
    return loam_invalid(error, "the EXR cannot be read (%s); copy or export it again", reason);
}

static loam_status check(exr_result_t code, loam_error *error) {
    if (code == EXR_ERR_OUT_OF_MEMORY)
        return loam_no_memory(error);
    return code ? damaged(exr_get_default_error_message(code), error) : LOAM_OK;
}

/* What follows the layer in a name such as "diffuse.R". */
static const char *own_name(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* A channel with one of these names, or else the R, the Y or the last of a layer with one; or -1.
 */
static int find_named(const exr_attr_chlist_t *list, const char *names) {
    int found = -1;
    for (int i = 0; names && i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        if (loam_io_same_word(name, names) || loam_io_is_among(own_name(name), names))
            return i;
        char layer[64];
        snprintf(layer, sizeof layer, "%.*s", (int)strcspn(name, "."), name);
        if (loam_io_is_among(layer, names) &&
            (found < 0 || !loam_io_is_among(own_name(list->entries[found].name.str), "R Y")))
            found = i;
    }
    return found;
}

/* The channel that picks the layer: an R or else a Y, outside all layers if possible. */
static int find_lead(const exr_attr_chlist_t *list) {
    for (int k = 0; k < 4; k++)
        for (int i = 0; i < list->num_channels; i++) {
            const char *name = list->entries[i].name.str;
            if (loam_io_same_word(k < 2 ? name : own_name(name), k % 2 ? "Y" : "R"))
                return i;
        }
    int height = find_named(list, IO_HEIGHT_CHANNELS);
    if (height >= 0)
        return height;
    return list->num_channels > 1 && loam_io_same_word(own_name(list->entries[0].name.str), "A");
}

/* A channel in the same layer as channel `lead`; or -1. */
static int find_channel(const exr_attr_chlist_t *list, int lead, const char *wanted) {
    const char *layer = list->entries[lead].name.str;
    size_t length = (size_t)(own_name(layer) - layer);
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        if (strncmp(name, layer, length) == 0 && loam_io_same_word(name + length, wanted))
            return i;
    }
    return -1;
}

/* Returns how many channels the image gets. */
static int choose_channels(exr_reader *reader, const exr_attr_chlist_t *list) {
    int *sources = reader->sources, lead = find_lead(list), count = 3;
    sources[0] = find_named(list, reader->decoding->wanted);
    reader->decoding->named = sources[0] >= 0;
    if (sources[0] >= 0)
        return 1;
    bool luma = lead == find_channel(list, lead, "Y");
    int x = find_channel(list, lead, "X"), z = find_channel(list, lead, "Z");
    sources[0] = lead;
    sources[1] = find_channel(list, lead, "G");
    sources[2] = find_channel(list, lead, "B");
    reader->chroma = luma && find_channel(list, lead, "RY") >= 0;
    if (luma && x >= 0 && z >= 0) {
        sources[0] = x;
        sources[1] = lead;
        sources[2] = z;
    } else if (!reader->chroma && (lead != find_channel(list, lead, "R") || sources[1] < 0)) {
        count = 1;
    }
    int alpha = find_channel(list, lead, "A");
    if (alpha >= 0 && alpha != lead)
        sources[count++] = alpha;
    return count;
}

static void name_channels(io_decoding *decoding, const exr_attr_chlist_t *list, int first) {
    snprintf(decoding->first_channel, sizeof decoding->first_channel, "%s",
             list->entries[first].name.str);
    for (int i = 0; i < list->num_channels; i++) {
        size_t used = strlen(decoding->all_channels);
        snprintf(decoding->all_channels + used, sizeof decoding->all_channels - used, "%s%s",
                 i ? ", " : "", list->entries[i].name.str);
    }
}

static io_number number_of(int type) {
    return (io_number){type == EXR_PIXEL_UINT ? IO_UNSIGNED : IO_FLOAT,
                       type == EXR_PIXEL_HALF ? 16 : 32};
}

/* A decompressed chunk holds, for each row, each channel's samples in turn. */
static exr_result_t unpack(exr_decode_pipeline_t *pipeline) {
    const exr_reader *reader = pipeline->decoding_user_data;
    const loam_image *image = &reader->decoding->image;
    const uint8_t *from = pipeline->unpacked_buffer;
    int width = pipeline->chunk.width, height = pipeline->chunk.height;
    if (reader->left + width > image->width || reader->top + height > image->height)
        return EXR_ERR_CORRUPT_CHUNK;
    for (int y = 0; y < height; y++) {
        float *to =
            (float *)io_row(image, reader->top + y) + (size_t)reader->left * image->channels;
        for (int source = 0; source < pipeline->channel_count; source++) {
            io_number number = number_of(pipeline->channels[source].data_type);
            size_t size = (size_t)number.bits / 8;
            for (int c = 0; c < image->channels; c++)
                if (reader->sources[c] == source)
                    loam_io_numbers_read(number, false, from, size, width, to + c,
                                         (size_t)image->channels);
            from += size * (size_t)width;
        }
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t read_chunk(exr_reader *reader, const exr_chunk_info_t *chunk) {
    bool plain = chunk->packed_size == chunk->unpacked_size;
    /* OpenEXRCore 3.1 would hand these over as whatever its buffer held. */
    if (chunk->packed_size == 0 || (chunk->compression == EXR_COMPRESSION_NONE && !plain))
        return EXR_ERR_CORRUPT_CHUNK;
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t code = exr_decoding_initialize(reader->exr, 0, chunk, &pipeline);
    if (!code)
        code = exr_decoding_choose_default_routines(reader->exr, 0, &pipeline);
    /* A chunk that would not shrink is stored as it is, which 3.1 overlooks under B44. */
    if (plain)
        pipeline.decompress_fn = NULL;
    pipeline.decoding_user_data = reader;
    pipeline.unpack_and_convert_fn = unpack;
    if (!code)
        code = exr_decoding_run(reader->exr, 0, &pipeline);
    exr_decoding_destroy(reader->exr, &pipeline);
    return code;
}

static loam_status read_chunks(exr_reader *reader, bool tiled, loam_error *error) {
    const loam_image *image = &reader->decoding->image;
    int32_t across = image->width, down = 0;
    LOAM_TRY(check(tiled ? exr_get_tile_sizes(reader->exr, 0, 0, 0, &across, &down)
                         : exr_get_scanlines_per_chunk(reader->exr, 0, &down),
                   error));
    if (across < 1 || down < 1)
        return damaged("its tiles are empty", error);
    for (reader->top = 0; reader->top < image->height; reader->top += down)
        for (reader->left = 0; reader->left < image->width; reader->left += across) {
            exr_chunk_info_t chunk;
            LOAM_TRY(check(tiled ? exr_read_tile_chunk_info(reader->exr, 0, reader->left / across,
                                                            reader->top / down, 0, 0, &chunk)
                                 : exr_read_scanline_chunk_info(
                                       reader->exr, 0, reader->window.min.y + reader->top, &chunk),
                           error));
            exr_result_t code = read_chunk(reader, &chunk);
            /* The library also says this of a chunk that ends too early. */
            if (code == EXR_ERR_OUT_OF_MEMORY)
                return damaged("its pixels are damaged, or memory ran out", error);
            LOAM_TRY(check(code, error));
        }
    return LOAM_OK;
}

static bool read_rgba_rows(const exr_reader *reader, ImfInputFile *file, ImfRgba *pixels, int first,
                           int count) {
    const loam_image *image = &reader->decoding->image;
    int top = reader->window.min.y + first;
    /* The library wants the address of pixel (0, 0), which may lie outside the buffer. */
    intptr_t before =
        ((intptr_t)top * image->width + reader->window.min.x) * (intptr_t)sizeof *pixels;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    ImfRgba *origin = (ImfRgba *)((intptr_t)pixels - before);
    if (!ImfInputSetFrameBuffer(file, origin, 1, (size_t)image->width) ||
        !ImfInputReadPixels(file, top, top + count - 1))
        return false;
    for (int c = 0; c < image->channels; c++) {
        bool alpha = io_has_alpha(image) && c == image->channels - 1;
        loam_io_numbers_read(number_of(EXR_PIXEL_HALF), io_machine_is_big_endian(),
                             (const ImfHalf *)pixels + (alpha ? 3 : c), sizeof *pixels,
                             count * image->width, (float *)io_row(image, first) + c,
                             (size_t)image->channels);
    }
    return true;
}

static loam_status read_rgba_at(const exr_reader *reader, const char *path, loam_error *error) {
    const io_decoding *decoding = reader->decoding;
    const loam_image *image = &decoding->image;
    ImfRgba *pixels =
        loam_allocate_zeroed(decoding->context, (size_t)image->width * RGBA_ROWS, sizeof *pixels);
    if (!pixels)
        return loam_no_memory(error);
    loam_path room;
    ImfInputFile *file = ImfOpenInputFile(loam_io_os_library_path(path, &room));
    bool good = file != NULL;
    for (int y = 0; good && y < image->height; y += RGBA_ROWS)
        good = read_rgba_rows(reader, file, pixels, y, LOAM_MIN(RGBA_ROWS, image->height - y));
    if (file)
        ImfCloseInputFile(file);
    loam_context_release(decoding->context, pixels);
    return good ? LOAM_OK : damaged("its pixels are damaged or cut short", error);
}

/* That interface opens files by name alone. */
static loam_status read_rgba(const exr_reader *reader, loam_error *error) {
    const io_input *input = reader->decoding->input;
    if (!input->member)
        return read_rgba_at(reader, input->path, error);
    loam_path copy;
    LOAM_TRY(loam_io_input_spill(reader->decoding->context, input, &copy, error));
    loam_status status = read_rgba_at(reader, copy.text, error);
    loam_io_os_remove(copy.text);
    return status;
}

static loam_status read_part(exr_reader *reader, loam_error *error) {
    exr_storage_t storage;
    exr_compression_t compression;
    const exr_attr_chlist_t *list = NULL;
    LOAM_TRY(check(exr_get_storage(reader->exr, 0, &storage), error));
    LOAM_TRY(check(exr_get_compression(reader->exr, 0, &compression), error));
    LOAM_TRY(check(exr_get_data_window(reader->exr, 0, &reader->window), error));
    LOAM_TRY(check(exr_get_channels(reader->exr, 0, &list), error));
    if (storage > EXR_STORAGE_TILED || list->num_channels < 1)
        return loam_invalid(error,
                            "the EXR holds deep data or no channels; save it as a flat image");
    bool subsampled = false;
    for (int i = 0; i < list->num_channels; i++)
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            subsampled = true;

    io_decoding *decoding = reader->decoding;
    const exr_attr_box2i_t *window = &reader->window;
    int channels = choose_channels(reader, list);
    const exr_attr_chlist_entry_t *first = &list->entries[reader->sources[0]];
    name_channels(decoding, list, reader->sources[0]);
    decoding->passed_over = !reader->chroma && list->num_channels > channels;
    bool halves = subsampled || reader->chroma || compression == EXR_COMPRESSION_DWAA ||
                  compression == EXR_COMPRESSION_DWAB;
    if (halves && strcmp(first->name.str, "R") != 0 && strcmp(first->name.str, "Y") != 0)
        return loam_invalid(error,
                            "an EXR with DWA compression needs channels named R, G and B, or "
                            "Y; save it with ZIP compression");
    decoding->number = number_of(halves ? EXR_PIXEL_HALF : first->pixel_type);
    LOAM_TRY(loam_io_decoding_begin(decoding, (int64_t)window->max.x - window->min.x + 1,
                                    (int64_t)window->max.y - window->min.y + 1, channels, LOAM_F32,
                                    0, error));
    if (decoding->header_only)
        return LOAM_OK;
    if (halves)
        return read_rgba(reader, error);
    if (channels >= 3 && reader->sources[2] < 0)
        memset(decoding->image.pixels, 0,
               io_row_size(&decoding->image) * (size_t)decoding->image.height);
    return read_chunks(reader, storage == EXR_STORAGE_TILED, error);
}

static loam_status decode(io_decoding *decoding, loam_error *error) {
    exr_reader reader = {.decoding = decoding};
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = stay_silent;
    options.user_data = &reader;
    options.read_fn = read_bytes;
    options.size_fn = file_size;
    options.max_tile_width = options.max_tile_height = LOAM_MAX_IMAGE_SIDE;
    loam_status status = check(exr_start_read(&reader.exr, "EXR", &options), error);
    if (status == LOAM_OK)
        status = read_part(&reader, error);
    exr_finish(&reader.exr);
    return status;
}

static bool recognise(const uint8_t head[4]) {
    return memcmp(head, "\x76\x2f\x31\x01", 4) == 0;
}

const io_codec loam_io_exr = {"exr", {"exr"}, recognise, decode, &loam_io_exr_encoder};
