/* PNG, written with ISA-L. No PNG library compresses on several threads, so the chunks are framed
 * here: each band is deflated alone and flushed to a byte, which lets them join into one stream. */
#include "image/codec.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

#define FILTER_NONE 0
#define FILTER_AVERAGE 3
#define FILTER_PAETH 4
#define TRIAL_BYTES 24576
#define ADLER_BASE 65521U
#define CHUNK_HEAD 8   /* length and name */
#define CHUNK_FRAME 12 /* with the checksum */

typedef struct png_state {
    uint8_t *last_row; /* of the call before, as the caller gave it; zeros at first */
    uint32_t adler;
} png_state;

/* A band's scratch memory starts with this. Two rows and the filtered band follow it. */
typedef struct png_scratch {
    uint8_t tables[ISAL_DEF_LVL3_DEFAULT];
    struct isal_zstream stream;
    uint32_t adler;
    size_t filtered_size;
} png_scratch;

static void put_big(uint8_t *bytes, uint32_t value) {
    for (unsigned i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Frames the `size` bytes at chunk + CHUNK_HEAD, and returns the chunk's whole size. */
static size_t frame_chunk(uint8_t *chunk, const char name[4], size_t size) {
    put_big(chunk, (uint32_t)size);
    memcpy(chunk + 4, name, 4);
    put_big(chunk + CHUNK_HEAD + size, crc32_gzip_refl(0, chunk + 4, size + 4));
    return size + CHUNK_FRAME;
}

static void write_small_chunk(io_encoding *encoding, const char name[4], const void *bytes,
                              size_t size) {
    uint8_t chunk[32];
    memcpy(chunk + CHUNK_HEAD, bytes, size);
    loam_output_write(encoding->output, chunk, frame_chunk(chunk, name, size), NULL);
}

static void filter_average(const uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                           size_t pixel, uint8_t *restrict filtered) {
    for (size_t i = 0; i < pixel; i++)
        filtered[i] = (uint8_t)(row[i] - above[i] / 2);
    for (size_t i = pixel; i < size; i++)
        filtered[i] = (uint8_t)(row[i] - (row[i - pixel] + above[i]) / 2);
}

/* Written in 16 bits and without branches, so that compilers turn it into vector code. */
static void filter_paeth(const uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                         size_t pixel, uint8_t *restrict filtered) {
    for (size_t i = 0; i < pixel; i++)
        filtered[i] = (uint8_t)(row[i] - above[i]);
    for (size_t i = pixel; i < size; i++) {
        int16_t a = row[i - pixel], b = above[i], c = above[i - pixel];
        int16_t da = (int16_t)(b - c), db = (int16_t)(a - c), dc = (int16_t)(da + db);
        da = (int16_t)abs(da);
        db = (int16_t)abs(db);
        dc = (int16_t)abs(dc);
        int16_t other = (int16_t)(db <= dc ? b : c), nearest = (int16_t)LOAM_MIN(db, dc);
        filtered[i] = (uint8_t)(row[i] - (da <= nearest ? a : other));
    }
}

/* The row as PNG orders its bytes: `row` itself, or a copy in `spare`. */
static const uint8_t *big_endian(const loam_image *shape, const void *row, uint8_t *spare) {
    if (shape->type == LOAM_U8)
        return row;
    const uint16_t *samples = row;
    for (size_t i = 0, count = io_row_size(shape) / 2; i < count; i++) {
        spare[2 * i] = (uint8_t)(samples[i] >> 8U);
        spare[2 * i + 1] = (uint8_t)samples[i];
    }
    return spare;
}

/* Filters the band's first `most` bytes or so, and returns where they are. */
static uint8_t *filter_band(const io_encoding *encoding, io_band *band, int filter, size_t most) {
    const png_state *state = encoding->state;
    const loam_image *rows = &band->rows;
    png_scratch *scratch = (png_scratch *)band->scratch;
    size_t size = io_row_size(rows), pixel = io_pixel_size(rows), done = 0;
    uint8_t *spare = (uint8_t *)(scratch + 1), *filtered = spare + 2 * size;
    const void *before = band->y == encoding->y ? state->last_row : io_row(rows, -1);
    const uint8_t *above = big_endian(rows, before, spare + size);
    for (int y = 0; y < rows->height && done < most; y++, done += size + 1) {
        const uint8_t *row = big_endian(rows, io_row(rows, y), spare + (size_t)(y % 2) * size);
        filtered[done] = (uint8_t)filter;
        if (filter == FILTER_PAETH)
            filter_paeth(row, above, size, pixel, filtered + done + 1);
        else if (filter == FILTER_AVERAGE)
            filter_average(row, above, size, pixel, filtered + done + 1);
        else
            memcpy(filtered + done + 1, row, size);
        above = row;
    }
    scratch->filtered_size = LOAM_MIN(done, most);
    return filtered;
}

/* ISA-L 2.30 spoils xmm6 to xmm15, which a function must preserve on Windows: encode_df_*.asm save
 * them 8 bytes apart. Naming them here makes the compiler save them. */
#if defined(_WIN64) && defined(__x86_64__)
__attribute__((noinline)) static int deflate_whole(struct isal_zstream *stream) {
    int code = isal_deflate_stateless(stream);
    __asm__ volatile("" ::
                         : "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13",
                           "xmm14", "xmm15", "memory");
    return code;
}
#else
#define deflate_whole isal_deflate_stateless
#endif

/* Leaves the compressed bytes where a chunk's data goes, and returns their count. */
static size_t deflate_band(io_band *band, uint8_t *filtered, bool last) {
    png_scratch *scratch = (png_scratch *)band->scratch;
    struct isal_zstream *stream = &scratch->stream;
    memset(stream, 0, sizeof *stream); /* ISA-L 2.30 reads fields that it does not set */
    isal_deflate_stateless_init(stream);
    /* At levels 1 and 2, ISA-L 2.30 hashes the address of `stream`, so the bytes could vary. */
    stream->level = 3;
    stream->level_buf = scratch->tables;
    stream->level_buf_size = sizeof scratch->tables;
    stream->flush = FULL_FLUSH;
    stream->end_of_stream = last;
    stream->next_in = filtered;
    stream->avail_in = (uint32_t)scratch->filtered_size;
    stream->next_out = band->bytes + CHUNK_HEAD;
    stream->avail_out = (uint32_t)(band->capacity - CHUNK_FRAME);
    if (deflate_whole(stream) != COMP_OK)
        band->failed = true;
    return stream->total_out;
}

/* Photographs do best averaged, smooth maps under Paeth, and materials of few colours, such as
 * snow, unfiltered. The usual sum of differences cannot see the last, so each is tried. */
static int choose_filter(const io_encoding *encoding, io_band *band) {
    static const int filters[] = {FILTER_AVERAGE, FILTER_PAETH, FILTER_NONE};
    int best = 0;
    size_t least = SIZE_MAX;
    for (int i = 0; i < LOAM_COUNT(filters); i++) {
        size_t size =
            deflate_band(band, filter_band(encoding, band, filters[i], TRIAL_BYTES), true);
        /* A flat start says nothing of the rest, where going unfiltered could cost dearly. */
        if (size < least && (filters[i] != FILTER_NONE || size > TRIAL_BYTES / 8)) {
            least = size;
            best = filters[i];
        }
    }
    return best;
}

static void pack(const io_encoding *encoding, io_band *band) {
    png_scratch *scratch = (png_scratch *)band->scratch;
    uint8_t *filtered = filter_band(encoding, band, choose_filter(encoding, band), SIZE_MAX);
    scratch->adler = isal_adler32(1, filtered, scratch->filtered_size);
    size_t size =
        deflate_band(band, filtered, band->y + band->rows.height == encoding->shape.height);
    band->size = frame_chunk(band->bytes, "IDAT", size);
}

/* The Adler-32 of two runs of bytes, from that of each. */
static uint32_t join_adler(uint32_t first, uint32_t second, size_t second_size) {
    uint64_t carried = (first & 0xFFFFU) + ADLER_BASE - 1;
    uint64_t low = (carried + (second & 0xFFFFU)) % ADLER_BASE;
    uint64_t high = ((first >> 16U) + (second >> 16U) + carried * second_size) % ADLER_BASE;
    return (uint32_t)(high << 16U | low);
}

static loam_status emit(io_encoding *encoding, const io_band *band, loam_error *error) {
    png_state *state = encoding->state;
    const png_scratch *scratch = (const png_scratch *)band->scratch;
    state->adler = join_adler(state->adler, scratch->adler, scratch->filtered_size);
    return loam_output_write(encoding->output, band->bytes, band->size, error);
}

static loam_status begin(io_encoding *encoding, loam_error *error) {
    static const uint8_t color_types[] = {0, 4, 2, 6};
    const loam_image *shape = &encoding->shape;
    if (shape->type == LOAM_F32)
        return loam_invalid(error, "PNG cannot hold floats; use TIFF or EXR");
    png_state *state = encoding->state;
    encoding->band *= 2; /* spreads the cost of choosing a filter */
    state->adler = 1;
    state->last_row = loam_allocate_zeroed(encoding->context, 1, io_row_size(shape));
    if (!state->last_row)
        return loam_no_memory(error);
    uint8_t header[13] = {[8] = shape->type == LOAM_U8 ? 8 : 16, color_types[shape->channels - 1]};
    put_big(header, (uint32_t)shape->width);
    put_big(header + 4, (uint32_t)shape->height);
    loam_output_write(encoding->output, "\x89PNG\r\n\x1a\n", 8, NULL);
    write_small_chunk(encoding, "IHDR", header, sizeof header);
    if (encoding->desc.content == LOAM_CONTENT_COLOR)
        write_small_chunk(encoding, "sRGB", "\0", 1);
    write_small_chunk(encoding, "IDAT", "\x78\x01", 2); /* zlib's header */
    return LOAM_OK;
}

static loam_status add(io_encoding *encoding, const loam_image *rows, loam_error *error) {
    png_state *state = encoding->state;
    size_t row = io_row_size(rows), band = (row + 1) * (size_t)encoding->band;
    io_band_coder coder = {sizeof(png_scratch) + 2 * row + band, loam_io_zlib_bound(band), pack,
                           emit};
    LOAM_TRY(loam_io_encode_bands(encoding, rows, &coder, error));
    memcpy(state->last_row, io_row(rows, rows->height - 1), row);
    return LOAM_OK;
}

static loam_status end(io_encoding *encoding, loam_error *error) {
    const png_state *state = encoding->state;
    uint8_t adler[4];
    put_big(adler, state->adler);
    write_small_chunk(encoding, "IDAT", adler, sizeof adler);
    write_small_chunk(encoding, "IEND", "", 0);
    return loam_io_output_check(encoding->output, error);
}

static void release(io_encoding *encoding) {
    png_state *state = encoding->state;
    loam_context_release(encoding->context, state->last_row);
}

const io_encoder loam_io_png_encoder = {
    sizeof(png_state), LOAM_MAX_WRITTEN_SIDE, begin, add, end, release};
