/* The formats that Loam parses itself, as heightmaps and masks, alone or as two tiles: eight bytes
 * of settings, then the file. The files are written to the working folder. */
#include "fuzz.h"

#include <loam/io/splat.h>

#include <math.h>

typedef struct settings {
    uint8_t name, type, columns, rows, offset, flags, overlap, units;
} settings;

#define PICK(list, index) (list)[(index) % (sizeof(list) / sizeof *(list))]

static void put(const char *path, const uint8_t *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static loam_elevation_desc describe(const settings *given) {
    static const char *const names[] = {"a.raw",       "a.r16",       "a.r32", "a.r8",
                                        "N42E001.hgt", "S90W180.hgt", "a.hgt", "t_x{x}_y{y}.raw",
                                        "a.ter",       "a.asc",       "a.dds", "a.zip"};
    static const char *const types[] = {NULL,        "uint8",     "int8",      "uint16be",
                                        "int16",     "uint32",    "int32be",   "float16",
                                        "float32le", "float32be", "float64le", "nibble"};
    static const double numbers[] = {0, 1, -1, 1e-30, 1e12, -9999, NAN, INFINITY};
    double number = PICK(numbers, given->units);
    int use = given->units / 8 % 5;
    return (loam_elevation_desc){
        sizeof(loam_elevation_desc),
        .path = PICK(names, given->name),
        .raw = {given->columns, given->rows, PICK(types, given->type), given->offset},
        .flip = given->flags & 1,
        .flip_tiles = given->flags & 2,
        .planet = given->flags & 4,
        .window_above = given->flags & 8,
        .mirror = given->flags & 16,
        .smooth = given->flags & 32,
        .overlap = (int8_t)given->overlap,
        .scale = use == 1 ? number : 0,
        .has_altitude = use == 2,
        .altitude = {1, number},
        .has_nodata = use == 3,
        .nodata = number,
        .width = use == 4 ? number : 0,
        .notes = fuzz_notes};
}

static void check_altitudes(loam_elevation *elevation) {
    loam_elevation_info info = {.struct_size = sizeof info};
    loam_elevation_describe(elevation, &info);
    require(isfinite(info.lowest) && isfinite(info.highest) && info.lowest <= info.highest);
    require(isfinite(info.width) && isfinite(info.depth));
    size_t count = (size_t)info.columns * (size_t)info.rows;
    float *altitudes = calloc(count, sizeof *altitudes);
    require(altitudes);
    require(loam_elevation_read(elevation, 0, 0, info.columns, info.rows, altitudes, NULL) ==
            LOAM_OK);
    for (size_t i = 0; i < count; i++)
        require(isfinite(altitudes[i]));
    free(altitudes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    settings given;
    if (size < sizeof given)
        return 0;
    memcpy(&given, data, sizeof given);
    data += sizeof given;
    size -= sizeof given;
    loam_elevation_desc desc = describe(&given);
    if (strchr(desc.path, '{')) {
        put("t_x0_y0.raw", data, size / 2);
        put("t_x1_y0.raw", data + size / 2, size - size / 2);
    } else {
        put(desc.path, data, size);
    }
    loam_error error = {0};
    loam_elevation *elevation;
    if (fuzz_succeeded(loam_elevation_open(fuzz_context(), &desc, &elevation, &error), &error))
        check_altitudes(elevation);
    loam_elevation_destroy(elevation);
    loam_channel mask;
    if (given.flags & 64 &&
        fuzz_succeeded(loam_mask_open(fuzz_context(), &desc, &mask, &error), &error))
        loam_image_release(fuzz_context(), &mask.image);
    return 0;
}
