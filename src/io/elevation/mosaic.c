#include "elevation/mosaic.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Work goes down the grid in bands, so the cache holds a band of these rows across all of it. */
#define BAND_ROWS 512
#define MOST_BAND_BYTES ((size_t)32 << 20U)
/* A file in strips must keep whole rows, enough for a row of output tiles. */
#define STRIP_CACHE_ROWS 1280
#define MOST_CACHE_BYTES ((size_t)256 << 20U)
#define MOST_BLOCKS 1024
#define MOST_PROBED 64 /* tiles, when a set is opened */

static loam_status open_tile(mosaic *grid, int tile, const loam_elevation_desc *desc, bool weights,
                             const elevation_file *like, loam_error *error) {
    const tile_file *file = &grid->tiles.files[tile];
    loam_io_elevation_file_close(&grid->current);
    grid->current_path = NULL;
    loam_status status = loam_io_elevation_file_open(grid->context, file->path, desc, weights, like,
                                                     &grid->current, error);
    if (grid->current.input.stamp != file->stamp && file->path[0])
        return loam_fail(error, LOAM_ERROR_IO, "%s: " IO_CHANGED, file->path);
    if (status == LOAM_OK)
        grid->current_path = file->path;
    return status;
}

loam_status loam_io_mosaic_use(mosaic *grid, int tile, loam_error *error) {
    if (grid->current_path == grid->tiles.files[tile].path)
        return LOAM_OK;
    return open_tile(grid, tile, &grid->desc, grid->first.weights, &grid->first, error);
}

static loam_image window_of(const loam_image *image, int x, int y, int columns, int rows) {
    return (loam_image){
        (float *)io_row(image, y) + x, columns, rows, 1, LOAM_F32, io_stride(image)};
}

/* Gives a block memory: new, or that of the one longest unused. */
static loam_status make_room(mosaic *grid, cached_block *block, loam_error *error) {
    if (grid->held < grid->room) {
        LOAM_TRY(loam_image_allocate(grid->context, grid->first.block_columns,
                                     grid->first.block_rows, 1, LOAM_F32, &block->samples, error));
        grid->held++;
        return LOAM_OK;
    }
    cached_block *oldest = block;
    for (cached_block *other = grid->blocks; other < grid->blocks + grid->block_count; other++)
        if (other->samples.pixels && (oldest == block || other->used < oldest->used))
            oldest = other;
    block->samples = oldest->samples;
    oldest->samples = (loam_image){0};
    return LOAM_OK;
}

/* The block with the file's sample (x, y). A survey and a bake may each read it once. If it is read
 * more often, the work's rows are taller than the cache, which then grows. */
static loam_status find_block(mosaic *grid, int tile, int x, int y, const cached_block **found,
                              loam_error *error) {
    const elevation_file *file = &grid->first;
    x -= x % file->block_columns;
    y -= y % file->block_rows;
    const char *path = grid->tiles.files[tile].path;
    cached_block *block = grid->blocks;
    bool known = false;
    for (cached_block *at = grid->blocks; !known && at < grid->blocks + grid->block_count; at++) {
        known = at->used && at->path == path && at->x == x && at->y == y;
        if (known || at->used < block->used)
            block = at;
        if (!at->path)
            break; /* nor has any later one been used */
    }
    *found = block;
    if (!known || !block->samples.pixels) {
        *block = (cached_block){path, x, y, 0, known ? block->reads + 1 : 1, block->samples};
        grid->room += block->reads > 2 && grid->room < grid->block_count;
        if (!block->samples.pixels)
            LOAM_TRY(make_room(grid, block, error));
        loam_image part =
            window_of(&block->samples, 0, 0, LOAM_MIN(file->block_columns, file->columns - x),
                      LOAM_MIN(file->block_rows, file->rows - y));
        LOAM_TRY(loam_io_mosaic_use(grid, tile, error));
        LOAM_TRY(loam_io_elevation_file_read(&grid->current, x, y, &part, error));
    }
    block->used = ++grid->clock;
    return LOAM_OK;
}

static loam_image upside_down(const loam_image *image) {
    loam_image flipped = io_rows(image, image->height - 1, image->height);
    flipped.stride = -io_stride(image);
    return flipped;
}

static void reverse_rows(const loam_image *image) {
    for (int y = 0; y < image->height; y++)
        for (float *a = io_row(image, y), *b = a + image->width - 1; a < b; a++, b--) {
            float kept = *a;
            *a = *b;
            *b = kept;
        }
}

loam_status loam_io_mosaic_read_tile(mosaic *grid, int tile, int x, int y, loam_image window,
                                     loam_error *error) {
    const elevation_file *file = &grid->first;
    if (file->east_first)
        x = file->columns - x - window.width;
    if (file->south_first) {
        y = file->rows - y - window.height;
        window = upside_down(&window);
    }
    for (int top = 0, rows = 0; top < window.height; top += rows) {
        rows = LOAM_MIN(window.height - top, file->block_rows - (y + top) % file->block_rows);
        for (int left = 0, columns = 0; left < window.width; left += columns) {
            columns = LOAM_MIN(window.width - left,
                               file->block_columns - (x + left) % file->block_columns);
            const cached_block *block = NULL;
            LOAM_TRY(find_block(grid, tile, x + left, y + top, &block, error));
            loam_image from =
                window_of(&block->samples, x + left - block->x, y + top - block->y, columns, rows);
            for (int row = 0; row < rows; row++)
                memcpy((float *)io_row(&window, top + row) + left, io_row(&from, row),
                       io_row_size(&from));
        }
    }
    if (file->east_first)
        reverse_rows(&window);
    return LOAM_OK;
}

/* The tile that holds sample `at` along an axis, and where the next one takes over. Shared rows
 * come from the later tile. */
static int tile_along(const mosaic *grid, int axis, int at, int *end) {
    int last = (axis ? grid->tiles.down : grid->tiles.across) - 1;
    int tile = LOAM_MIN(at / grid->step[axis], last);
    *end = axis ? grid->rows : grid->columns;
    if (tile < last)
        *end = (tile + 1) * grid->step[axis];
    return tile;
}

static loam_status read_tiles(mosaic *grid, int x, int y, const loam_image *window,
                              loam_error *error) {
    for (int top = y, bottom = 0; top < y + window->height; top = bottom) {
        int down = tile_along(grid, 1, top, &bottom);
        bottom = LOAM_MIN(bottom, y + window->height);
        for (int left = x, right = 0; left < x + window->width; left = right) {
            int across = tile_along(grid, 0, left, &right);
            right = LOAM_MIN(right, x + window->width);
            LOAM_TRY(loam_io_mosaic_read_tile(
                grid, down * grid->tiles.across + across, left - across * grid->step[0],
                top - down * grid->step[1],
                window_of(window, left - x, top - y, right - left, bottom - top), error));
        }
    }
    return LOAM_OK;
}

loam_status loam_io_mosaic_read(mosaic *grid, int x, int y, const loam_image *window,
                                loam_error *error) {
    loam_io_lock(grid->lock);
    loam_status status = read_tiles(grid, x, y, window, error);
    loam_io_unlock(grid->lock);
    return status;
}

loam_status loam_io_mosaic_load(mosaic *grid, const loam_image *whole, loam_error *error) {
    for (int tile = 0; tile < grid->tiles.across * grid->tiles.down; tile++) {
        loam_image window = window_of(whole, tile % grid->tiles.across * grid->step[0],
                                      tile / grid->tiles.across * grid->step[1],
                                      grid->first.columns, grid->first.rows);
        if (grid->first.south_first)
            window = upside_down(&window);
        LOAM_TRY(loam_io_mosaic_use(grid, tile, error));
        LOAM_TRY(loam_io_elevation_file_read(&grid->current, 0, 0, &window, error));
        if (grid->first.east_first)
            reverse_rows(&window);
    }
    return LOAM_OK;
}

loam_status loam_io_mosaic_scan(mosaic *grid,
                                void (*visit)(void *user, int x, int y, const loam_image *window),
                                void *user, loam_error *error) {
    loam_image buffer;
    LOAM_TRY(loam_image_allocate(grid->context, grid->first.block_columns, grid->first.block_rows,
                                 1, LOAM_F32, &buffer, error));
    loam_status status = LOAM_OK;
    for (int tile = 0; tile < grid->tiles.across * grid->tiles.down; tile++) {
        int left = tile % grid->tiles.across * grid->step[0], right = 0;
        int top = tile / grid->tiles.across * grid->step[1], bottom = 0;
        tile_along(grid, 0, left, &right);
        tile_along(grid, 1, top, &bottom);
        for (int y = top; y < bottom && status == LOAM_OK; y += buffer.height)
            for (int x = left; x < right && status == LOAM_OK; x += buffer.width) {
                loam_image window = window_of(&buffer, 0, 0, LOAM_MIN(buffer.width, right - x),
                                              LOAM_MIN(buffer.height, bottom - y));
                status = loam_io_mosaic_read(grid, x, y, &window, error);
                if (status == LOAM_OK)
                    visit(user, x, y, &window);
            }
    }
    loam_image_release(grid->context, &buffer);
    for (int i = 0; i < grid->block_count; i++)
        grid->blocks[i].reads = 0;
    return status;
}

static loam_status make_cache(mosaic *grid, loam_error *error) {
    const elevation_file *file = &grid->first;
    uint64_t row = (uint64_t)file->block_columns * sizeof(float);
    double band = (double)file->columns * grid->tiles.across * sizeof(float) *
                  fmax(BAND_ROWS, 2.0 * file->block_rows);
    uint64_t least = (uint64_t)fmin(band, MOST_BAND_BYTES);
    uint64_t bytes = LOAM_CLAMP(row * STRIP_CACHE_ROWS, least, MOST_CACHE_BYTES);
    uint64_t block = row * (uint64_t)file->block_rows;
    grid->room = grid->block_count = (int)LOAM_CLAMP(bytes / block, 4, MOST_BLOCKS);
    /* Only blocks as wide as their file are met again by work that moves across it. */
    if (file->block_columns == file->columns)
        grid->block_count = (int)LOAM_CLAMP(MOST_CACHE_BYTES / block, 4, MOST_BLOCKS);
    grid->blocks =
        loam_allocate_zeroed(grid->context, (size_t)grid->block_count, sizeof *grid->blocks);
    grid->lock = loam_io_lock_create(grid->context);
    return grid->blocks && grid->lock ? LOAM_OK : loam_no_memory(error);
}

/* A set's corner is often level sea, from which nothing can be guessed. */
static loam_status find_telling_tile(mosaic *grid, const loam_elevation_desc *desc, int *tile,
                                     loam_error *error) {
    loam_elevation_desc quiet = *desc;
    quiet.notes = (loam_notes){0};
    int count = grid->tiles.across * grid->tiles.down;
    for (*tile = 0; *tile < count && count > 1; *tile += count / MOST_PROBED + 1) {
        LOAM_TRY(open_tile(grid, *tile, &quiet, false, NULL, error));
        if (!grid->current.blank)
            return LOAM_OK;
    }
    *tile = 0;
    return LOAM_OK;
}

/* The first tile stays open, since it may have been decoded already; the copy has its facts. */
static loam_status open_first(mosaic *grid, const loam_elevation_desc *desc, bool weights,
                              loam_error *error) {
    int telling = 0;
    if (!weights)
        LOAM_TRY(find_telling_tile(grid, desc, &telling, error));
    LOAM_TRY(open_tile(grid, telling, desc, weights, NULL, error));
    elevation_file *first = &grid->first;
    *first = grid->current;
    first->input = first->valid_input = (io_input){.size = first->input.size};
    first->tiff = first->valid = (tiff_reader){0};
    first->decoded = (loam_image){0};
    LOAM_TRY(loam_io_mosaic_use(grid, 0, error));
    first->ground = grid->current.ground;
    return LOAM_OK;
}

/* Tiles are laid by their numbers, which need not be where they say they lie. */
static loam_status check_places(mosaic *grid, const loam_elevation_desc *desc, loam_error *error) {
    const ground *first = &grid->first.ground;
    int across = grid->tiles.across, count = across * grid->tiles.down;
    if (first->cell[0] == 0 || desc->flip || desc->mirror || !desc->notes.report)
        return LOAM_OK;
    for (int tile = count - 1; tile > 0; tile -= count / MOST_PROBED + 1) {
        LOAM_TRY(loam_io_mosaic_use(grid, tile, error));
        const int laid[] = {tile % across * grid->step[0], tile / across * grid->step[1]};
        const double *place = grid->current.ground.place;
        double east = place[0] - first->place[0] - laid[0],
               south = place[1] - first->place[1] - laid[1];
        if (fabs(east) + fabs(south) < 1)
            continue;
        loam_io_note(
            &desc->notes, LOAM_NOTE_WARNING, "tile-place",
            "%s: says that it lies %.0f samples east and %.0f south of where its number puts it; "
            "`gdalwarp` joins tiles by their places",
            grid->tiles.files[tile].path, east, south);
        break;
    }
    return LOAM_OK;
}

loam_status loam_io_mosaic_open(const loam_context *context, const loam_elevation_desc *desc,
                                bool weights, mosaic *grid, loam_error *error) {
    *grid = (mosaic){.context = context, .desc = *desc, .watch = {.hook = desc->progress}};
    grid->desc.progress = (loam_progress){loam_io_watch_report, &grid->watch};
    if (!desc->path)
        return loam_invalid(error, "the path is NULL");
    if (!loam_encoding_name(desc->encoding))
        return loam_invalid(error, "%d is not a loam_encoding", (int)desc->encoding);
    if (desc->channel && desc->encoding > LOAM_ENCODING_PLAIN)
        return loam_invalid(error, "%s: give `channel` or `encoding`, not both", desc->path);
    if (desc->channel) {
        snprintf(grid->channel, sizeof grid->channel, "%s", desc->channel);
        grid->desc.channel = grid->channel;
    }
    loam_elevation_desc first = grid->desc;
    grid->desc.path = NULL;
    grid->desc.raw.type = desc->raw.type ? "" : NULL;
    grid->desc.notes = (loam_notes){0};
    LOAM_TRY(loam_io_tiles_find(context, desc, &grid->tiles, error));
    LOAM_TRY(open_first(grid, &first, weights, error));
    LOAM_TRY(make_cache(grid, error));
    int overlap = 0;
    if (grid->tiles.across * grid->tiles.down > 1)
        LOAM_TRY(loam_io_mosaic_fit(grid, desc, &overlap, error));
    grid->step[0] = grid->first.columns - overlap;
    grid->step[1] = grid->first.rows - overlap;
    if (grid->step[0] < 1 || grid->step[1] < 1)
        return loam_invalid(error, "%s: tiles of %d x %d samples cannot overlap by %d", desc->path,
                            grid->first.columns, grid->first.rows, overlap);
    int64_t columns = (int64_t)grid->step[0] * grid->tiles.across + overlap;
    int64_t rows = (int64_t)grid->step[1] * grid->tiles.down + overlap;
    if (LOAM_MAX(columns, rows) > LOAM_MAX_TERRAIN_SIDE)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "%s: has %lld x %lld samples; the limit is %d a side", desc->path,
                         (long long)columns, (long long)rows, LOAM_MAX_TERRAIN_SIDE);
    grid->columns = (int)columns;
    grid->rows = (int)rows;
    return check_places(grid, desc, error);
}

void loam_io_mosaic_tell(const mosaic *grid, const io_sources *sources) {
    for (int i = 0; i < grid->tiles.across * grid->tiles.down; i++) {
        const tile_file *file = &grid->tiles.files[i];
        sources->add(sources->user, file->path, file->stamp);
        loam_path sidecar;
        if (loam_io_sidecar_find(&grid->first, file->path, &sidecar))
            sources->add(sources->user, sidecar.text, loam_io_file_stamp(sidecar.text));
    }
}

void loam_io_mosaic_close(mosaic *grid) {
    loam_io_elevation_file_close(&grid->current);
    grid->current_path = NULL;
    for (int i = 0; grid->blocks && i < grid->block_count; i++)
        loam_image_release(grid->context, &grid->blocks[i].samples);
    loam_context_release(grid->context, grid->blocks);
    loam_io_lock_destroy(grid->context, grid->lock);
    grid->blocks = NULL;
    grid->lock = NULL;
}

void loam_io_copy_window(const loam_image *from, int x, int y, const loam_image *to) {
    for (int row = 0; row < to->height; row++)
        memcpy(io_row(to, row), (const float *)io_row(from, y + row) + x, io_row_size(to));
}
