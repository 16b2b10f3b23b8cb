/* Compresses bands of rows on all threads, and writes them in order. */
#include "image/codec.h"

#include <libdeflate.h>

#define MOST_BANDS 128           /* in one batch */
#define MOST_BYTES (128U << 20U) /* of one batch's buffers */

typedef struct batch {
    const io_encoding *encoding;
    const io_band_coder *coder;
    io_band bands[MOST_BANDS];
} batch;

static void pack_band(void *data, int index) {
    batch *work = data;
    work->coder->pack(work->encoding, &work->bands[index]);
}

static size_t aligned(size_t size) {
    return (size + 63) / 64 * 64;
}

loam_status loam_io_encode_bands(io_encoding *encoding, const loam_image *rows,
                                 const io_band_coder *coder, loam_error *error) {
    size_t scratch = aligned(coder->scratch_size), each = scratch + aligned(coder->capacity);
    int slots = LOAM_MIN(4 * loam_context_threads(encoding->context), MOST_BANDS);
    slots = LOAM_MIN(slots, (rows->height - 1) / encoding->band + 1);
    slots = LOAM_MIN(slots, (int)(MOST_BYTES / each) + 1);
    uint8_t *memory = loam_context_allocate(encoding->context, each * (size_t)slots);
    if (!memory)
        return loam_no_memory(error);

    batch work = {.encoding = encoding, .coder = coder};
    loam_status status = LOAM_OK;
    for (int y = 0; y < rows->height && status == LOAM_OK;) {
        int count = 0;
        for (; count < slots && y < rows->height; count++, y += encoding->band) {
            uint8_t *own = memory + each * (size_t)count;
            work.bands[count] =
                (io_band){.rows = io_rows(rows, y, LOAM_MIN(encoding->band, rows->height - y)),
                          .y = encoding->y + y,
                          .scratch = own,
                          .bytes = own + scratch,
                          .capacity = coder->capacity};
        }
        loam_context_run(encoding->context, count, pack_band, &work);
        for (int i = 0; i < count && status == LOAM_OK; i++)
            status = work.bands[i].failed ? loam_no_memory(error)
                                          : coder->emit(encoding, &work.bands[i], error);
    }
    loam_context_release(encoding->context, memory);
    return status;
}

bool loam_io_zlib(const void *bytes, size_t size, io_band *band) {
    /* Textures are noisy: higher levels take several times as long and save a few percent. */
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor)
        return false;
    band->size = libdeflate_zlib_compress(compressor, bytes, size, band->bytes, band->capacity);
    libdeflate_free_compressor(compressor);
    return band->size > 0;
}
