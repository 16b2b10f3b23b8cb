#include "splat/weights.h"

#include "elevation/mosaic.h"

#include <string.h>

static loam_status add_tile(mosaic *grid, int tile, loam_image *whole, loam_error *error) {
    const elevation_file *first = &grid->first;
    LOAM_TRY(loam_io_mosaic_use(grid, tile, error));
    if (grid->current.channels != first->channels)
        return loam_invalid(error, "%s: has %d channels, but the first tile has %d; save all alike",
                            grid->tiles.files[tile].path, grid->current.channels, first->channels);
    loam_image part;
    loam_status status = loam_io_elevation_file_take(&grid->current, &part, error);
    if (status == LOAM_OK && grid->tiles.across * grid->tiles.down == 1) {
        *whole = part;
        return LOAM_OK;
    }
    if (status == LOAM_OK && tile == 0)
        status = loam_image_allocate(grid->context, grid->columns, grid->rows, part.channels,
                                     part.type, whole, error);
    size_t left = (size_t)(tile % grid->tiles.across * grid->step[0]) * io_pixel_size(&part);
    for (int y = 0; y < part.height && status == LOAM_OK; y++)
        memcpy((char *)io_row(whole, tile / grid->tiles.across * grid->step[1] + y) + left,
               io_row(&part, y), io_row_size(&part));
    loam_image_release(grid->context, &part);
    return status;
}

/* From a file's own numbers to weights. */
static loam_status rescale(const loam_context *context, double scale, loam_image *image,
                           loam_error *error) {
    loam_image scaled;
    LOAM_TRY(loam_image_allocate(context, image->width, image->height, image->channels, LOAM_F32,
                                 &scaled, error));
    if (image->type != LOAM_F32)
        scale *= image->type == LOAM_U8 ? UINT8_MAX : UINT16_MAX;
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height * (size_t)image->channels;
         i++)
        ((float *)scaled.pixels)[i] = (float)(io_sample(image->pixels, image->type, i) * scale);
    loam_image_release(context, image);
    *image = scaled;
    return LOAM_OK;
}

static loam_status read_all(mosaic *grid, const loam_elevation_desc *desc, loam_image *image,
                            loam_error *error) {
    if (LOAM_MAX(grid->columns, grid->rows) > LOAM_MAX_IMAGE_SIDE)
        return loam_fail(error, LOAM_ERROR_LIMIT,
                         "%s: has %d x %d pixels; the limit is %d a side, so scale it down",
                         desc->path, grid->columns, grid->rows, LOAM_MAX_IMAGE_SIDE);
    for (int tile = 0; tile < grid->tiles.across * grid->tiles.down; tile++)
        LOAM_TRY(add_tile(grid, tile, image, error));
    return desc->scale != 0 ? rescale(grid->context, desc->scale, image, error) : LOAM_OK;
}

loam_status loam_io_weights_read(const loam_context *context, const loam_elevation_desc *desc,
                                 const weights_use *use, loam_image *image, bool *named,
                                 loam_error *error) {
    *image = (loam_image){0};
    mosaic *grid = loam_allocate_zeroed(context, 1, sizeof *grid);
    if (!grid)
        return loam_no_memory(error);
    loam_status status = loam_io_mosaic_open(context, desc, true, grid, error);
    if (status == LOAM_OK)
        status = read_all(grid, desc, image, error);
    if (status == LOAM_OK && use)
        status = loam_io_weights_place(grid, use->heightmap, desc, image, error);
    status = loam_io_watch_verdict(&grid->watch, status, error);
    if (status != LOAM_OK)
        loam_image_release(context, image);
    else if (use)
        loam_io_mosaic_tell(grid, &use->sources);
    *named = grid->first.named;
    loam_io_mosaic_close(grid);
    loam_io_tiles_release(context, &grid->tiles);
    loam_context_release(context, grid);
    return status;
}
