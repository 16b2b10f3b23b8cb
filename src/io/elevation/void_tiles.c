#include "elevation/void_tiles.h"

#include "elevation/voids.h"

#include <math.h>
#include <string.h>

#define OVERVIEW_SIDE 1024
#define TILE 256

loam_status loam_io_void_tiles_begin(void_tiles *voids, mosaic *grid, loam_error *error) {
    int cell = LOAM_MAX((LOAM_MAX(grid->columns, grid->rows) - 1) / OVERVIEW_SIDE + 1, 2);
    voids->grid = grid;
    voids->cell = cell;
    voids->overview = (loam_image){.width = (grid->columns - 1) / cell + 1,
                                   .height = (grid->rows - 1) / cell + 1};
    voids->sums = loam_allocate_zeroed(
        grid->context, (size_t)voids->overview.width * voids->overview.height, sizeof *voids->sums);
    voids->lock = loam_io_lock_create(grid->context);
    return voids->sums && voids->lock ? LOAM_OK : loam_no_memory(error);
}

void loam_io_void_tiles_see(void_tiles *voids, int x, int y, const loam_image *window) {
    int cell = voids->cell;
    for (int row = 0; row < window->height; row++) {
        const float *values = io_row(window, row);
        double(*sums)[2] = voids->sums + (size_t)((y + row) / cell) * voids->overview.width;
        sums += x / cell;
        for (int i = 0, end = cell - x % cell; i < window->width; end += cell, sums++) {
            double sum = (*sums)[0];
            int count = 0;
            for (; i < LOAM_MIN(end, window->width); i++) {
                sum += isnan(values[i]) ? 0 : values[i];
                count += !isnan(values[i]);
            }
            (*sums)[0] = sum;
            (*sums)[1] += count;
        }
    }
}

loam_status loam_io_void_tiles_end(void_tiles *voids, loam_error *error) {
    const loam_context *context = voids->grid->context;
    loam_image *overview = &voids->overview;
    LOAM_TRY(loam_image_allocate(context, overview->width, overview->height, 1, LOAM_F32, overview,
                                 error));
    for (size_t i = 0; i < (size_t)overview->width * (size_t)overview->height; i++) {
        const double *sum = voids->sums[i];
        ((float *)overview->pixels)[i] = sum[1] > 0 ? (float)(sum[0] / sum[1]) : NAN;
    }
    loam_context_release(context, voids->sums);
    voids->sums = NULL;
    return loam_io_voids_fill(context, overview, false, &voids->grid->watch, error);
}

static loam_image part_of(const loam_image *image, loam_rect rect) {
    return (loam_image){(float *)io_row(image, rect.y) + rect.x,
                        rect.width,
                        rect.height,
                        1,
                        LOAM_F32,
                        io_stride(image)};
}

/* Reads the tile with all the ground that its voids depend on. */
static loam_status make_tile(const void_tiles *voids, void_tile *tile, loam_error *error) {
    mosaic *grid = voids->grid;
    int reach = loam_io_voids_reach(voids->cell);
    int left = LOAM_MAX(tile->x - reach, 0), top = LOAM_MAX(tile->y - reach, 0);
    loam_rect inside = {tile->x - left, tile->y - top, LOAM_MIN(TILE, grid->columns - tile->x),
                        LOAM_MIN(TILE, grid->rows - tile->y)};
    loam_image wider;
    LOAM_TRY(loam_image_allocate(
        grid->context, LOAM_MIN(tile->x + TILE + reach, grid->columns) - left,
        LOAM_MIN(tile->y + TILE + reach, grid->rows) - top, 1, LOAM_F32, &wider, error));
    loam_status status = loam_io_mosaic_read(grid, left, top, &wider, error);
    if (status == LOAM_OK)
        status = loam_io_voids_fill_window(grid->context, &wider, left, top, inside,
                                           &voids->overview, voids->cell, error);
    if (status == LOAM_OK)
        status = loam_image_allocate(grid->context, inside.width, inside.height, 1, LOAM_F32,
                                     &tile->samples, error);
    if (status == LOAM_OK)
        loam_io_copy_window(&wider, inside.x, inside.y, &tile->samples);
    loam_image_release(grid->context, &wider);
    return status;
}

/* The tile with that corner, or else the one longest unused. The caller holds the lock. */
static void_tile *find_tile(void_tiles *voids, int x, int y) {
    void_tile *oldest = voids->tiles;
    for (void_tile *tile = voids->tiles; tile < voids->tiles + MOST_VOID_TILES; tile++) {
        if (tile->used && tile->x == x && tile->y == y)
            return tile;
        if (tile->used < oldest->used)
            oldest = tile;
    }
    return oldest;
}

/* `part` lies in one tile. Others may read while that is made, and may make it too. */
static loam_status fill_part(void_tiles *voids, int x, int y, const loam_image *part,
                             loam_error *error) {
    void_tile made = {.x = x - x % TILE, .y = y - y % TILE};
    loam_io_lock(voids->lock);
    void_tile *tile = find_tile(voids, made.x, made.y);
    if (!tile->used || tile->x != made.x || tile->y != made.y) {
        loam_io_unlock(voids->lock);
        LOAM_TRY(make_tile(voids, &made, error));
        loam_io_lock(voids->lock);
        tile = find_tile(voids, made.x, made.y);
        loam_image_release(voids->grid->context, &tile->samples);
        *tile = made;
    }
    tile->used = ++voids->clock;
    loam_io_copy_window(&tile->samples, x % TILE, y % TILE, part);
    loam_io_unlock(voids->lock);
    return LOAM_OK;
}

static bool has_voids(const loam_image *part) {
    int count = 0;
    for (int y = 0; y < part->height && count == 0; y++) {
        const float *values = io_row(part, y);
        for (int x = 0; x < part->width; x++)
            count += isnan(values[x]) != 0;
    }
    return count > 0;
}

loam_status loam_io_void_tiles_fill(void_tiles *voids, int x, int y, const loam_image *window,
                                    loam_error *error) {
    for (loam_rect rect = {0}; rect.y < window->height; rect.y += rect.height) {
        rect.height = LOAM_MIN(window->height - rect.y, TILE - (y + rect.y) % TILE);
        for (rect.x = 0; rect.x < window->width; rect.x += rect.width) {
            rect.width = LOAM_MIN(window->width - rect.x, TILE - (x + rect.x) % TILE);
            loam_image part = part_of(window, rect);
            if (has_voids(&part))
                LOAM_TRY(fill_part(voids, x + rect.x, y + rect.y, &part, error));
        }
    }
    return LOAM_OK;
}

void loam_io_void_tiles_release(void_tiles *voids) {
    if (!voids->grid)
        return;
    const loam_context *context = voids->grid->context;
    for (int i = 0; i < MOST_VOID_TILES; i++)
        loam_image_release(context, &voids->tiles[i].samples);
    loam_image_release(context, &voids->overview);
    loam_context_release(context, voids->sums);
    loam_io_lock_destroy(context, voids->lock);
    voids->grid = NULL;
}
