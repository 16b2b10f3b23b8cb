/* Heightmaps: precision, orientation, raw layouts, tile sets, windows and voids. */
#include "folder.h"

#include <loam/io/elevation.h>
#include <math.h>
#include <stdio.h>

#define SIDE 129
#define AT(...) ((loam_elevation_desc){.path = __VA_ARGS__})

typedef struct loaded {
    loam_elevation_info info;
    float altitudes[1201 * 1201];
} loaded;

static loaded got;

typedef struct reading {
    loam_elevation *elevation;
    atomic_int status;
} reading;

/* Each task reads a band of its own in uneven pieces, so that windows cross blocks and tiles. */
static void read_band(void *data, int index) {
    reading *work = data;
    int top = 23 * index, rows = got.info.rows - top < 23 ? got.info.rows - top : 23;
    float piece[23 * 301];
    int step = got.info.columns / 4 + 1;
    for (int x = 0; x < got.info.columns; x += step) {
        int columns = got.info.columns - x < step ? got.info.columns - x : step;
        loam_status status =
            loam_elevation_read(work->elevation, x, top, columns, rows, piece, NULL);
        if (status != LOAM_OK)
            atomic_store(&work->status, status);
        for (int y = 0; y < rows && status == LOAM_OK; y++)
            memcpy(&got.altitudes[(top + y) * got.info.columns + x], &piece[y * columns],
                   sizeof(float) * columns);
    }
}

static loam_status load(folder *in, loam_elevation_desc desc) {
    desc.struct_size = sizeof desc;
    desc.notes = in->notes;
    in->heard[0] = 0;
    reading work = {0};
    loam_status status = loam_elevation_open(in->context, &desc, &work.elevation, &in->error);
    if (status != LOAM_OK)
        return status;
    got.info.struct_size = sizeof got.info;
    loam_elevation_describe(work.elevation, &got.info);
    loam_context_run(in->context, (got.info.rows + 22) / 23, read_band, &work);
    loam_elevation_destroy(work.elevation);
    return (loam_status)atomic_load(&work.status);
}

static uint16_t hills(int x, int y) {
    return (uint16_t)(20000 + 9000 * sin(x * 0.07) * cos(y * 0.05 + 1) + 19 * x + 57 * y);
}

/* Writes the hills from (left, top), as an image or as raw samples by the name. */
static const char *put_hills(folder *in, const char *name, int left, int top, int columns, int rows,
                             bool flip) {
    static uint16_t samples[1200 * 200];
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++)
            samples[(flip ? rows - 1 - y : y) * columns + x] = hills(left + x, top + y);
    if (loam_path_is_elevation(name))
        return folder_put(in, name, samples, sizeof *samples * columns * rows);
    return folder_put_image(in, name, (loam_image){samples, columns, rows, 1, LOAM_U16, 0});
}

static void assert_hills(int columns, int rows) {
    assert_int_equal(got.info.columns, columns);
    assert_int_equal(got.info.rows, rows);
    for (int i = 0; i < columns * rows; i++)
        assert_true(got.altitudes[i] == hills(i % columns, i / columns));
}

static void sixteen_bits_stay_sixteen(void **state) {
    folder *in = *state;
    uint16_t ramp[256];
    for (int i = 0; i < 256; i++)
        ramp[i] = (uint16_t)(1000 + i);
    for (int k = 0; k < 3; k++) {
        const char *name = (const char *[]){"a.png", "a.tif", "a.exr"}[k];
        const char *path = folder_put_image(in, name, (loam_image){ramp, 16, 16, 1, LOAM_U16, 0});
        assert_ok(in,
                  load(in, AT(path, .has_altitude = true, .altitude = {-100, 65435}, .width = 30)));
        for (int i = 0; i < 256; i++)
            assert_float_equal(got.altitudes[i], 900 + i, 0.01);
        assert_string_equal(in->heard, "");
    }
}

static void unknown_sizes_are_guessed_aloud(void **state) {
    folder *in = *state;
    const char *path = put_hills(in, "a.png", 0, 0, 65, 33, false);
    assert_ok(in, load(in, AT(path)));
    assert_holds(in->heard, "`altitude: [0, 8]`");
    assert_holds(in->heard, "`width: 64`");
    assert_true(got.info.depth == 32 && got.info.guessed_width && got.info.guessed_altitude);
    assert_int_equal(load(in, AT(path, .has_altitude = true, .scale = 2)), LOAM_ERROR_INVALID);
}

static void whole_and_windowed_agree_either_way_up(void **state) {
    folder *in = *state;
    for (int run = 0; run < 8; run++) {
        bool raw = run % 2, flip = run / 2 % 2, windowed = run / 4;
        const char *path = put_hills(in, raw ? "a.r16" : "a.tif", 0, 0, 1100, 190, flip);
        assert_ok(in, load(in, AT(path, {.columns = raw ? 1100 : 0}, flip, .scale = 1,
                                  .window_above = windowed)));
        assert_int_equal(got.info.windowed, windowed);
        assert_hills(1100, 190);
    }
}

static void raw_sizes_that_do_not_fit(void **state) {
    folder *in = *state;
    static const char zeros[2 * 33 * 33];
    const char *oblong = folder_put(in, "a.r16", zeros, 2 * 33 * 17);
    assert_int_equal(load(in, AT(oblong)), LOAM_ERROR_INVALID);
    assert_holds(in->error.message, "has 1122 bytes");
    assert_holds(in->error.message, "33 x 17");
    assert_ok(in, load(in, AT(oblong, {.columns = 33, .rows = 17})));
    assert_int_equal(load(in, AT(oblong, {33, 17, .type = "u16"})), LOAM_ERROR_INVALID);
    assert_holds(in->error.message, "not a raw type");
    assert_int_equal(load(in, AT(folder_put(in, "a.grid", "cells 1\n", 8))), LOAM_ERROR_INVALID);
    assert_holds(in->error.message, "convert it");
    assert_int_equal(
        load(in, AT(folder_put(in, "b.raw", zeros, 2 * 33 * 17 - 1), {.columns = 33, .rows = 17})),
        LOAM_ERROR_INVALID);
    assert_holds(in->error.message, "has 1121 bytes, but 33 x 17 samples need 1122");
    assert_int_equal(load(in, AT(folder_put(in, "c.r16", zeros, sizeof zeros - 1))),
                     LOAM_ERROR_INVALID);
    assert_holds(in->error.message, "33 x 33 but for a missing 1 byte");
}

static void the_wrong_byte_order_is_noticed(void **state) {
    folder *in = *state;
    uint8_t bytes[2 * 16 * 16];
    for (int run = 0; run < 6; run++) {
        int big = run % 2, slope = (int[]){1, 37, 201}[run / 2];
        for (int i = 0; i < 256; i++) {
            bytes[2 * i + big] = (uint8_t)(1000 + slope * i);
            bytes[2 * i + !big] = (uint8_t)((1000 + slope * i) / 256);
        }
        const char *path = folder_put(in, "a.r16", bytes, sizeof bytes);
        assert_ok(in, load(in, AT(path, {.type = big ? "uint16le" : "uint16be"})));
        assert_holds(in->heard, big ? "{type: uint16be}`" : "{type: uint16le}`");
        assert_ok(in, load(in, AT(path, {.type = big ? "uint16be" : "uint16le"}, .scale = 1)));
        assert_null(strstr(in->heard, "[byte-order]"));
        assert_true(got.altitudes[255] == 1000 + 255 * slope);
    }
}

static void raw_types_are_told_by_smoothness(void **state) {
    folder *in = *state;
    /* All three have the same number of bytes. */
    static float floats[64 * 64];
    static int16_t shorts[128 * 64];
    static uint8_t bytes[128 * 128];
    for (int i = 0; i < 128 * 128; i++) {
        floats[i / 4] = (float)hills(i / 4 % 64, i / 256) / 7;
        shorts[i / 2] = (int16_t)(hills(i / 2 % 128, i / 256) - 22000);
        bytes[i] = (uint8_t)(hills(i % 128, i / 128) / 256);
    }
    const void *contents[] = {floats, shorts, bytes};
    const char *layouts[] = {"[64, 64], type: float32le", "[128, 64], type: int16le",
                             "[128, 128], type: uint8"};
    for (int i = 0; i < 3; i++) {
        assert_ok(in, load(in, AT(folder_put(in, "a.raw", contents[i], sizeof bytes))));
        assert_holds(in->heard, layouts[i]);
    }
    assert_holds(in->heard, "[heightmap-8-bit]");
    const char *halves = folder_put(in, "a.bin", "BM!\x00\x3c\x00\xc0\x00\x38\x00\x68", 11);
    assert_ok(in, load(in, AT(halves, {.type = "float16", .offset = 3})));
    assert_memory_equal(got.altitudes, ((float[]){1, -2, 0.5F, 2048}), 4 * sizeof(float));
    assert_holds(in->heard, "steps reach 2 m");
}

static void tile_sets_join_into_one_grid(void **state) {
    folder *in = *state;
    for (int run = 0; run < 16; run++) {
        bool shared = run % 2, north = run / 2 % 2, windowed = run / 4 % 2;
        const char *extension = run / 8 ? "png" : "r16";
        int side = 64 + shared;
        char name[40];
        for (int i = 0; i < 6; i++) {
            snprintf(name, sizeof name, "%d/h_x%02d_y%d.%s", run, 9 + i % 3,
                     north ? -(i / 3) : i / 3, extension);
            put_hills(in, name, 64 * (i % 3), 64 * (i / 3), side, side, false);
        }
        snprintf(name, sizeof name, "%d/h_x{x}_y{y}.%s", run, extension);
        const char *pattern = folder_path(in, name);
        assert_ok(in,
                  load(in, AT(pattern, .flip_tiles = north, .scale = 1, .window_above = windowed)));
        assert_hills(128 + side, 64 + side);
        assert_holds(in->heard, shared ? "share their edge rows" : "share no rows");
        assert_null(strstr(in->heard, "[tile-order]"));
        float least = INFINITY;
        for (int i = 0; i < got.info.columns * got.info.rows; i++)
            least = fminf(least, got.altitudes[i]);
        assert_true(got.info.lowest == least && got.info.file_count == 6);
        assert_ok(in, load(in, AT(pattern, .flip_tiles = !north)));
        assert_holds(in->heard, "[tile-order]");
    }
    remove(folder_path(in, "0/h_x10_y1.r16"));
    assert_int_equal(load(in, AT(folder_path(in, "0/h_x{x}_y{y}.r16"))), LOAM_ERROR_INVALID);
    assert_holds(in->error.message, "x 10 and y 1 is missing");
    put_hills(in, "8/h_x10_y1.png", 0, 0, 9, 9, false);
    assert_int_equal(load(in, AT(folder_path(in, "8/h_x{x}_y{y}.png"))), LOAM_ERROR_INVALID);
    assert_holds(in->error.message, "h_x10_y1.png: has 9 x 9 samples");
}

static float plane(int x, int y) {
    return (float)(500 + 2 * x - y);
}

static const char *put_plane_with_voids(folder *in) {
    static float samples[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        samples[i] = hypot(x - 60, y - 70) < 25 ? -9999 : plane(x, y);
    }
    samples[5 * SIDE + 5] = NAN;
    return folder_put(in, "a.r32", samples, sizeof samples);
}

static void a_void_in_a_plane_is_filled_flat(void **state) {
    folder *in = *state;
    const char *path = put_plane_with_voids(in);
    assert_ok(in, load(in, AT(path)));
    assert_holds(in->heard, "`nodata: -9999`");
    for (uint64_t windowed = 0; windowed < 2; windowed++) {
        assert_ok(
            in, load(in, AT(path, .has_nodata = true, .nodata = -9999, .window_above = windowed)));
        assert_int_equal(got.info.voids, 1942);
        for (int i = 0; i < SIDE * SIDE; i++)
            assert_float_equal(got.altitudes[i], plane(i % SIDE, i / SIDE), 2);
    }
    assert_int_equal(
        load(in, AT(folder_put(in, "b.r8", "aaaa", 4), .has_nodata = true, .nodata = 'a')),
        LOAM_ERROR_INVALID);
    assert_holds(in->error.message, "every sample is a void");
}

static void the_pyrenees_have_no_pits(void **state) {
    folder *in = *state;
    const char *path = LOAM_DATA "/heightmaps/N42E001.hgt";
    char *bytes = NULL;
    if (loam_file_read(in->context, path, SIZE_MAX, &bytes, NULL, NULL) != LOAM_OK)
        skip();
    for (uint64_t windowed = 0; windowed < 2; windowed++) {
        assert_ok(in, load(in, AT(path, .window_above = windowed)));
        assert_true(got.info.lowest == 349 && got.info.highest == 3100 && got.info.voids == 7652);
        assert_float_equal(got.info.width, 82200, 100);
        assert_float_equal(got.info.depth, 111080, 100);
        float steepest[2] = {0}; /* between measured samples, and beside voids */
        for (int i = 0; i < 1200 * 1201; i++) {
            bool filled = (uint8_t)bytes[2 * i] == 0x80 || (uint8_t)bytes[2 * (i + 1201)] == 0x80;
            steepest[filled] =
                fmaxf(steepest[filled], fabsf(got.altitudes[i] - got.altitudes[i + 1201]));
            assert_true(got.altitudes[i] >= 349 && got.altitudes[i] <= 3100);
        }
        assert_true(steepest[1] < steepest[0]);
    }
    loam_context_release(in->context, bytes);
}

static void filled_voids_do_not_depend_on_the_window(void **state) {
    folder *in = *state;
    static uint16_t samples[1100 * 150];
    static float whole[1100 * 150];
    for (int i = 0; i < 1100 * 150; i++)
        samples[i] = sin(i % 1100 * 0.02) > 0.3 && i > 9000 ? 0 : hills(i % 1100 / 2, i / 1100);
    loam_elevation_desc desc = {sizeof desc,
                                folder_put(in, "a.r16", samples, sizeof samples),
                                {.columns = 1100},
                                .has_nodata = true,
                                .window_above = 1};
    loam_elevation *elevation = NULL;
    assert_ok(in, loam_elevation_open(in->context, &desc, &elevation, &in->error));
    assert_ok(in, loam_elevation_read(elevation, 0, 0, 1100, 150, whole, &in->error));
    assert_int_equal(loam_elevation_read(elevation, 1, 0, 1100, 1, whole, NULL),
                     LOAM_ERROR_INVALID);
    loam_elevation_destroy(elevation);
    assert_ok(in, load(in, desc));
    assert_memory_equal(got.altitudes, whole, sizeof whole);
}

/* Filling anything takes memory, so allocations count the work. */
static void voids_are_filled_once_for_many_windows(void **state) {
    folder *in = *state;
    static uint16_t samples[600 * 300];
    for (int i = 0; i < 600 * 300; i++)
        samples[i] = i % 600 < 200 ? 0 : hills(i % 600, i / 600);
    loam_elevation_desc desc = {sizeof desc,
                                folder_put(in, "a.r16", samples, sizeof samples),
                                {.columns = 600},
                                .has_nodata = true,
                                .window_above = 1};
    loam_elevation *elevation = NULL;
    assert_ok(in, loam_elevation_open(in->context, &desc, &elevation, &in->error));
    long before = atomic_load(&in->allocations);
    float window[6 * 6];
    for (int i = 0; i < 30 * 40; i++)
        assert_ok(in,
                  loam_elevation_read(elevation, i % 30 * 6, i / 30 * 7, 6, 6, window, &in->error));
    assert_in_range(atomic_load(&in->allocations) - before, 1, 40);
    loam_elevation_destroy(elevation);
}

static loam_status load_each_way(folder *in) {
    loam_status status = load(in, AT(folder_path(in, "t{x}.tif"), .window_above = 1));
    for (uint64_t windowed = 0; windowed < 2 && status == LOAM_OK; windowed++)
        status = load(in, AT(folder_path(in, "a.r16"), .has_nodata = true, .nodata = hills(3, 3),
                             .window_above = windowed));
    return status;
}

static void memory_may_run_out_anywhere(void **state) {
    put_hills(*state, "a.r16", 0, 0, 70, 70, false);
    put_hills(*state, "t0.tif", 0, 0, 9, 9, false);
    put_hills(*state, "t1.tif", 8, 0, 9, 9, false);
    folder_starve(*state, load_each_way);
}

static void smoothing_and_mirroring_do_not_depend_on_the_window(void **state) {
    folder *in = *state;
    enum {
        COLUMNS = 300,
        ROWS = 120
    };
    static uint8_t samples[COLUMNS * ROWS];
    static float whole[COLUMNS * ROWS];
    for (int i = 0; i < COLUMNS * ROWS; i++)
        samples[i] = (uint8_t)lround(hills(COLUMNS - 1 - i % COLUMNS, i / COLUMNS) / 1000.0);
    loam_elevation_desc desc = {.path = folder_put(in, "a.r8", samples, sizeof samples),
                                .raw = {.columns = COLUMNS},
                                .scale = 1000,
                                .mirror = true,
                                .smooth = true};
    assert_ok(in, load(in, desc));
    memcpy(whole, got.altitudes, sizeof whole);
    double squares = 0;
    for (int i = 0; i < COLUMNS * ROWS; i++)
        squares += pow(whole[i] - (double)hills(i % COLUMNS, i / COLUMNS), 2);
    /* Rounding alone leaves 289. */
    assert_true(sqrt(squares / (COLUMNS * ROWS)) < 240);
    desc.window_above = 1;
    assert_ok(in, load(in, desc));
    assert_true(got.info.windowed);
    assert_memory_equal(whole, got.altitudes, sizeof whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(sixteen_bits_stay_sixteen),
        FOLDER_TEST(unknown_sizes_are_guessed_aloud),
        FOLDER_TEST(whole_and_windowed_agree_either_way_up),
        FOLDER_TEST(raw_sizes_that_do_not_fit),
        FOLDER_TEST(the_wrong_byte_order_is_noticed),
        FOLDER_TEST(raw_types_are_told_by_smoothness),
        FOLDER_TEST(tile_sets_join_into_one_grid),
        FOLDER_TEST(a_void_in_a_plane_is_filled_flat),
        FOLDER_TEST(the_pyrenees_have_no_pits),
        FOLDER_TEST(filled_voids_do_not_depend_on_the_window),
        FOLDER_TEST(voids_are_filled_once_for_many_windows),
        FOLDER_TEST(smoothing_and_mirroring_do_not_depend_on_the_window),
        FOLDER_TEST(memory_may_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
