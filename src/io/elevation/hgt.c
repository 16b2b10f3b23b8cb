/* SRTM tiles: one degree square, in big-endian metres, named for the south-west corner. */
#include "elevation/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Far from the equator, tiles of one arc second may keep every other column. */
#define HALVED_COLUMNS 1801
#define HALVED_ROWS 3601

/* Finds "N42E0" or the like anywhere in the name. */
static bool find_corner(const char *name, int *latitude, int *longitude) {
    for (const char *at = name; *at; at++) {
        char hemisphere = loam_io_lower(at[0]);
        if ((hemisphere != 'n' && hemisphere != 's') || !loam_io_is_digit(at[1]) ||
            !loam_io_is_digit(at[2]))
            continue;
        char side = loam_io_lower(at[3]);
        int degrees = (10 * (at[1] - '0') + at[2] - '0') * (hemisphere == 'n' ? 1 : -1);
        if ((side == 'e' || side == 'w') && loam_io_is_digit(at[4]) && degrees >= -90 &&
            degrees < 90) {
            *latitude = degrees;
            *longitude = (int)(strtol(at + 4, NULL, 10) % 360) * (side == 'e' ? 1 : -1);
            return true;
        }
    }
    return false;
}

loam_status loam_io_hgt_open(elevation_file *file, const loam_elevation_desc *desc,
                             loam_error *error) {
    uint64_t size = file->input.size, side = (uint64_t)llround(sqrt((double)size / 2));
    bool halved = size == (uint64_t)2 * HALVED_COLUMNS * HALVED_ROWS;
    if (!halved && (side < 2 || side > LOAM_MAX_TERRAIN_SIDE || 2 * side * side != size))
        return loam_invalid(
            error,
            "has %llu bytes, but an .hgt file has 2884802 (1201 x 1201) or 25934402 "
            "(3601 x 3601); download it again",
            (unsigned long long)size);
    int south = 0, west = 0;
    if (!find_corner(loam_path_name(file->input.path), &south, &west) && desc->width == 0 &&
        !file->weights)
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "latitude",
                     "%s: is not named like N42E001.hgt, so it is taken to lie on the equator; "
                     "rename it, or set `width` and `depth`",
                     file->input.path);
    file->format = "hgt";
    file->number = (io_number){IO_SIGNED, 16};
    file->big_endian = true;
    file->columns = halved ? HALVED_COLUMNS : (int)side;
    file->rows = halved ? HALVED_ROWS : (int)side;
    file->unit = 1;
    file->has_nodata = true;
    file->nodata = INT16_MIN;
    file->ground =
        (ground){.spacing = {1.0 / (file->columns - 1), 1.0 / (file->rows - 1)},
                 .degrees = true,
                 .north = south + 1,
                 .north_step = -1.0 / (file->rows - 1),
                 .place = {west * (file->columns - 1.0), -(south + 1) * (file->rows - 1.0)}};
    memcpy(file->ground.cell, file->ground.spacing, sizeof file->ground.cell);
    loam_io_raw_attach(file);
    return LOAM_OK;
}
