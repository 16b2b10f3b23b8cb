/* Terragen's .ter, after Planetside's specification: chunks without lengths, then 16-bit samples
 * from the south-west corner. */
#include "elevation/file.h"

#include <math.h>
#include <string.h>

#define SIGNATURE_SIZE 16
#define USUAL_SCALE 30 /* metres from one sample to the next, and in a unit of altitude */

loam_status loam_io_terragen_open(elevation_file *file, loam_error *error) {
    float side = 0, columns = 0, rows = 0, scale[3] = {USUAL_SCALE, USUAL_SCALE, USUAL_SCALE};
    const io_number count = {IO_UNSIGNED, 16};
    uint8_t chunk[16];
    uint64_t at = SIGNATURE_SIZE;
    /* There are six kinds of chunk before the samples, and each comes once. */
    for (int seen = 0;; seen++, at += 8) {
        LOAM_TRY(loam_io_input_read(&file->input, at, chunk, 8, error));
        if (memcmp(chunk, "ALTW", 4) == 0)
            break;
        float *size = memcmp(chunk, "SIZE", 4) == 0   ? &side
                      : memcmp(chunk, "XPTS", 4) == 0 ? &columns
                      : memcmp(chunk, "YPTS", 4) == 0 ? &rows
                                                      : NULL;
        bool scaled = memcmp(chunk, "SCAL", 4) == 0;
        if (seen == 6 ||
            (!size && !scaled && memcmp(chunk, "CRAD", 4) != 0 && memcmp(chunk, "CRVM", 4) != 0))
            return loam_invalid(error, "the Terragen file's header is damaged; export it again");
        if (size)
            loam_io_numbers_read(count, false, chunk + 4, 2, 1, size, 1);
        if (scaled) {
            LOAM_TRY(loam_io_input_read(&file->input, at, chunk, sizeof chunk, error));
            loam_io_numbers_read((io_number){IO_FLOAT, 32}, false, chunk + 4, 4, 3, scale, 1);
            at += 8;
        }
    }
    float altitude[2]; /* its scale and its base */
    file->number = (io_number){IO_SIGNED, 16};
    loam_io_numbers_read(file->number, false, chunk + 4, 2, 2, altitude, 1);
    for (int i = 0; i < 3; i++)
        if (!(scale[i] > 1e-6F && scale[i] < 1e9F))
            return loam_invalid(error, "the Terragen file's scale is %g m; export it again",
                                scale[i]);
    file->format = "terragen";
    file->offset = at + 8;
    file->columns = (int)(columns > 0 ? columns : side + 1);
    file->rows = (int)(rows > 0 ? rows : side + 1);
    if (file->offset + 2 * (uint64_t)file->columns * (uint64_t)file->rows > file->input.size)
        return loam_invalid(error, "the file is too short for its %d x %d samples; copy it again",
                            file->columns, file->rows);
    /* A flat terrain may have a scale of 0, which would read as no unit at all. */
    file->unit = altitude[0] != 0 ? (double)scale[2] * altitude[0] / 65536 : 1e-30;
    file->base = (double)scale[2] * altitude[1];
    file->south_first = !file->south_first;
    file->ground = (ground){.spacing = {scale[0], scale[1]}};
    loam_io_raw_attach(file);
    return LOAM_OK;
}
