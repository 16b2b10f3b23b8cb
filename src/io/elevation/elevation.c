/* An elevation file or set, surveyed once and then served as metres without voids. */
#include "elevation/elevation.h"

#include "elevation/metres.h"
#include "elevation/mosaic.h"
#include "elevation/terraces.h"
#include "elevation/void_tiles.h"
#include "elevation/voids.h"

#include <math.h>
#include <string.h>

#define WINDOW_ABOVE ((uint64_t)1 << 25U)
#define MOST_WHOLE_SAMPLES ((uint64_t)1 << 32U)

struct loam_elevation {
    const loam_context *context;
    mosaic grid;
    loam_elevation_info info;
    elevation_scale scale;
    loam_image whole; /* metres; none if it is read by window */
    void_tiles voids; /* if it is read by window */
    terraces steps;   /* its level is 0 if nothing is smoothed */
    float least_above_zero;
};

/* The least difference between neighbours that differ at all. */
static void find_level(const loam_image *window, float *level) {
    for (int y = 0; y < window->height; y++) {
        const float *row = io_row(window, y), *above = io_row(window, LOAM_MAX(y - 1, 0));
        for (int x = 0; x < window->width; x++) {
            float steps[] = {fabsf(row[x] - row[LOAM_MAX(x - 1, 0)]), fabsf(row[x] - above[x])};
            for (int axis = 0; axis < 2; axis++)
                *level = steps[axis] > 0 && steps[axis] < *level ? steps[axis] : *level;
        }
    }
}

static void survey_window(void *user, int x, int y, const loam_image *window) {
    loam_elevation *elevation = user;
    loam_elevation_info *info = &elevation->info;
    if (info->windowed)
        loam_io_void_tiles_see(&elevation->voids, x, y, window);
    if (elevation->steps.level > 0)
        find_level(window, &elevation->steps.level);
    for (int row = 0; row < window->height; row++) {
        const float *values = io_row(window, row);
        float least = INFINITY, most = -INFINITY, above = elevation->least_above_zero;
        for (int i = 0; i < window->width; i++) {
            above = values[i] > 0 && values[i] < above ? values[i] : above;
            least = values[i] < least ? values[i] : least;
            most = values[i] > most ? values[i] : most;
            info->voids += isnan(values[i]) != 0;
        }
        elevation->least_above_zero = above;
        info->least = LOAM_MIN(info->least, least);
        info->most = LOAM_MAX(info->most, most);
    }
}

static void to_metres(const loam_elevation *elevation, float *values, size_t count) {
    double gain = elevation->scale.gain, bias = elevation->scale.bias;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(values[i] * gain + bias);
}

static loam_status survey(loam_elevation *elevation, const loam_elevation_desc *desc,
                          loam_error *error) {
    mosaic *grid = &elevation->grid;
    const elevation_file *file = &grid->first;
    uint64_t samples = (uint64_t)grid->columns * (uint64_t)grid->rows;
    bool one_block = grid->columns == file->block_columns && grid->rows == file->block_rows;
    loam_elevation_info *info = &elevation->info;
    *info = (loam_elevation_info){
        .format = file->format,
        .type = loam_io_number_name(file->number),
        .columns = grid->columns,
        .rows = grid->rows,
        .file_count = grid->tiles.across * grid->tiles.down,
        .windowed = !desc->planet && !one_block &&
                    samples > (desc->window_above ? desc->window_above : WINDOW_ABOVE),
        .least = INFINITY,
        .most = -INFINITY,
        .encoding = file->choice.encoding,
        .colored = file->choice.colored,
        .swapped_tiles = grid->turn.swapped && !grid->turn.reversed[0],
        .flipped_tiles = grid->turn.reversed[1] && !grid->turn.reversed[0],
        .has_west = file->ground.has_west,
        .west = file->ground.west};
    elevation->least_above_zero = INFINITY;
    elevation->steps.level = desc->smooth ? INFINITY : 0;
    if (info->windowed) {
        LOAM_TRY(loam_io_void_tiles_begin(&elevation->voids, grid, error));
        return loam_io_mosaic_scan(grid, survey_window, elevation, error);
    }
    if (samples > MOST_WHOLE_SAMPLES)
        return loam_fail(
            error, LOAM_ERROR_LIMIT,
            "%s: has %d x %d samples, but at most 2^32 can be loaded whole; scale it down",
            desc->path, grid->columns, grid->rows);
    LOAM_TRY(loam_image_allocate(elevation->context, grid->columns, grid->rows, 1, LOAM_F32,
                                 &elevation->whole, error));
    LOAM_TRY(loam_io_mosaic_load(grid, &elevation->whole, error));
    loam_io_mosaic_close(grid);
    survey_window(elevation, 0, 0, &elevation->whole);
    return LOAM_OK;
}

/* Whether 16-bit samples were only widened from 8, which editors do by repeating the byte or by
 * adding a zero one. A few levels are a drawn shape rather than lost precision. */
static bool was_8_bit(const loam_elevation *elevation) {
    const float *values = elevation->whole.pixels;
    if (!values || strcmp(elevation->info.type, "uint16") != 0)
        return false;
    bool seen[256] = {false};
    int levels = 0;
    for (size_t i = 0; i < (size_t)elevation->info.columns * (size_t)elevation->info.rows; i++) {
        int value = isnan(values[i]) ? 0 : (int)values[i];
        if (value % 257 != 0 && value % 256 != 0)
            return false;
        levels += !seen[value / 256];
        seen[value / 256] = true;
    }
    return levels > 16;
}

/* A map that says where it lies is taken for a survey, so its values must be those of real ground.
 * gdalwarp pads with 0, and says so nowhere. */
static void review_values(const loam_elevation *elevation, const loam_elevation_desc *desc) {
    const loam_elevation_info *info = &elevation->info;
    const elevation_file *file = &elevation->grid.first;
    bool surveyed = file->ground.cell[0] > 0;
    double gap = elevation->least_above_zero;
    bool padded = surveyed && info->least == 0 && gap < info->most &&
                  gap > fmax(info->most / 50, 20 / fmax(file->unit, 1e-9));
    bool marker = info->least == -9999 || info->least == -32767 || info->least == INT16_MIN ||
                  info->least == -99999 || info->least == -999999 || info->least < -1e7;
    if ((marker || padded) && !desc->has_nodata && !(file->has_nodata && info->voids)) {
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "nodata",
                     "%s: its lowest value, %g, %soften marks voids; if so, set `nodata: %.9g`",
                     desc->path, info->least, padded ? "is far below the next, and " : "",
                     info->least);
        return;
    }
    if (!surveyed || desc->has_altitude || desc->scale != 0)
        return;
    bool earthly = !desc->planet && file->ground.radius == 0;
    bool stretched = file->unit == 1 && info->least == 0 &&
                     info->most == (file->number.bits == 8 ? UINT8_MAX : 1);
    if (stretched || fmax(-info->lowest, info->highest) > (earthly ? 11500 : 32000))
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "heightmap-range",
                     "%s: is read as %g to %g m, which is unlike real ground; set `altitude` or "
                     "`scale` if its values are not metres, or `nodata` if one marks voids",
                     desc->path, info->lowest, info->highest);
}

static void review(loam_elevation *elevation, const loam_elevation_desc *desc) {
    const loam_elevation_info *info = &elevation->info;
    const elevation_file *file = &elevation->grid.first;
    if (info->voids)
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "voids",
                     "%s: has %llu void%s, filled smoothly from the ground around; a void-filled "
                     "edition of the data has real detail there",
                     desc->path, (unsigned long long)info->voids, info->voids == 1 ? "" : "s");
    review_values(elevation, desc);
    loam_io_metres_check_beside(elevation->context, desc, elevation->grid.tiles.files[0].path);
    if (info->least == info->most)
        return;
    bool widened = was_8_bit(elevation);
    elevation->info.terraced = file->number.bits <= 8 || widened;
    if (info->terraced && !desc->smooth)
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "heightmap-8-bit",
                     "%s: has only 8 bits of detail, so slopes will be terraced in steps of %.3g "
                     "m; set `smooth: true`, or export it with 16 bits",
                     desc->path, fabs(elevation->scale.gain) * (widened ? 257 : 1));
    double largest = fmax(fabs(info->least), fabs(info->most));
    if (file->number.kind == IO_FLOAT && file->number.bits == 16 && largest > 1024)
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "heightmap-half",
                     "%s: has half floats, whose steps reach %g m on its highest ground; export it "
                     "with 32-bit floats and lossless compression",
                     desc->path, fabs(elevation->scale.gain) * exp2(floor(log2(largest)) - 10));
}

static loam_status load(loam_elevation *elevation, const loam_elevation_desc *desc,
                        loam_error *error) {
    if (!desc->path)
        return loam_invalid(error, "the elevation's path is NULL");
    LOAM_TRY(loam_io_metres_check(desc, error));
    LOAM_TRY(loam_io_mosaic_open(elevation->context, desc, false, &elevation->grid, error));
    LOAM_TRY(survey(elevation, desc, error));
    loam_elevation_info *info = &elevation->info;
    if (info->least > info->most)
        return loam_invalid(error, "%s: every sample is a void; check its type and `nodata`",
                            desc->path);
    elevation->scale = loam_io_metres_find(desc, &elevation->grid.first, info);
    if (!isfinite(info->lowest) || !isfinite(info->highest))
        return loam_invalid(error,
                            "%s: its altitudes are too large to be metres; check its type and "
                            "`scale`",
                            desc->path);
    review(elevation, desc);
    /* A drawn shape of a few heights has cliffs, not terraces. */
    double widest =
        fmax(elevation->grid.first.number.kind != IO_FLOAT, (info->most - info->least) / 16);
    elevation->steps = (terraces){(float)fmin(elevation->steps.level, widest), (float)info->least,
                                  (float)info->most, desc->planet};
    if (!info->voids)
        loam_io_void_tiles_release(&elevation->voids);
    if (info->windowed)
        return info->voids ? loam_io_void_tiles_end(&elevation->voids, error) : LOAM_OK;
    if (info->voids)
        LOAM_TRY(loam_io_voids_fill(elevation->context, &elevation->whole, desc->planet,
                                    &elevation->grid.watch, error));
    if (elevation->steps.level > 0)
        LOAM_TRY(loam_io_terraces_smooth(elevation->context, &elevation->whole, &elevation->steps,
                                         &elevation->grid.watch, error));
    to_metres(elevation, elevation->whole.pixels, (size_t)info->columns * (size_t)info->rows);
    return LOAM_OK;
}

loam_status loam_elevation_open(const loam_context *context, const loam_elevation_desc *desc,
                                loam_elevation **elevation, loam_error *error) {
    *elevation = NULL;
    loam_elevation_desc ours = {0};
    LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_elevation_desc", error));
    loam_elevation *made = loam_allocate_zeroed(context, 1, sizeof *made);
    if (!made)
        return loam_no_memory(error);
    made->context = made->grid.context = context;
    loam_status status = loam_io_watch_verdict(&made->grid.watch, load(made, &ours, error), error);
    made->grid.watch.hook = (loam_progress){0};
    if (status == LOAM_OK)
        *elevation = made;
    else
        loam_elevation_destroy(made);
    return status;
}

void loam_elevation_destroy(loam_elevation *elevation) {
    if (!elevation)
        return;
    const loam_context *context = elevation->context;
    loam_io_mosaic_close(&elevation->grid);
    loam_io_tiles_release(context, &elevation->grid.tiles);
    loam_image_release(context, &elevation->whole);
    loam_io_void_tiles_release(&elevation->voids);
    loam_context_release(context, elevation);
}

static loam_status read_filled(loam_elevation *elevation, int x, int y, const loam_image *window,
                               loam_error *error) {
    LOAM_TRY(loam_io_mosaic_read(&elevation->grid, x, y, window, error));
    return elevation->info.voids ? loam_io_void_tiles_fill(&elevation->voids, x, y, window, error)
                                 : LOAM_OK;
}

/* Reads the window with all the ground that its smoothing depends on. */
static loam_status read_smoothed(loam_elevation *elevation, int x, int y, const loam_image *window,
                                 loam_error *error) {
    const int reach = TERRACE_REACH;
    int left = LOAM_MAX(x - reach, 0), top = LOAM_MAX(y - reach, 0);
    int right = LOAM_MIN(x + window->width + reach, elevation->info.columns);
    int bottom = LOAM_MIN(y + window->height + reach, elevation->info.rows);
    loam_image wider;
    LOAM_TRY(loam_image_allocate(elevation->context, right - left, bottom - top, 1, LOAM_F32,
                                 &wider, error));
    loam_status status = read_filled(elevation, left, top, &wider, error);
    if (status == LOAM_OK)
        status = loam_io_terraces_smooth(elevation->context, &wider, &elevation->steps,
                                         &elevation->grid.watch, error);
    if (status == LOAM_OK)
        loam_io_copy_window(&wider, x - left, y - top, window);
    loam_image_release(elevation->context, &wider);
    return status;
}

loam_status loam_elevation_read(void *elevation, int x, int y, int columns, int rows,
                                float *altitudes, loam_error *error) {
    loam_elevation *from = elevation;
    if (x < 0 || y < 0 || columns < 0 || rows < 0 || columns > from->info.columns - x ||
        rows > from->info.rows - y)
        return loam_invalid(error, "a window of %d x %d at (%d, %d) leaves the %d x %d heightmap",
                            columns, rows, x, y, from->info.columns, from->info.rows);
    loam_image window = {altitudes, columns, rows, 1, LOAM_F32, 0};
    if (!from->info.windowed) {
        loam_io_copy_window(&from->whole, x, y, &window);
        return LOAM_OK;
    }
    size_t count = (size_t)columns * (size_t)rows;
    LOAM_TRY(from->steps.level > 0 && count > 0 ? read_smoothed(from, x, y, &window, error)
                                                : read_filled(from, x, y, &window, error));
    to_metres(from, altitudes, count);
    return LOAM_OK;
}

void loam_elevation_terrain(loam_elevation *elevation, loam_terrain_desc *terrain) {
    const loam_elevation_info *info = &elevation->info;
    loam_terrain_desc ours = {
        .columns = info->columns,
        .rows = info->rows,
        .width = info->width,
        .depth = info->depth,
        .altitudes = elevation->whole.pixels,
        .read = info->windowed ? loam_elevation_read : NULL,
        .user = elevation,
        .has_range = true,
        .lowest = info->lowest,
        .highest = info->highest,
        .latitude = {elevation->scale.latitude[0], elevation->scale.latitude[1]}};
    loam_desc_write(terrain, &ours, sizeof ours);
}

void loam_elevation_describe(const loam_elevation *elevation, loam_elevation_info *info) {
    loam_desc_write(info, &elevation->info, sizeof elevation->info);
}

const char *loam_elevation_file(const loam_elevation *elevation, int index) {
    return index >= 0 && index < elevation->info.file_count
               ? elevation->grid.tiles.files[index].path
               : NULL;
}

void loam_io_elevation_tell(const loam_elevation *elevation, const io_sources *sources) {
    loam_io_mosaic_tell(&elevation->grid, sources);
}
