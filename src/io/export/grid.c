/* Where an export's samples lie. */
#include "export/job.h"

#include <math.h>

/* Cells along a canvas or a small region, where no heightmap says how many are enough. */
#define USUAL_CELLS 512
#define MAX_TILE_WEIGHTS 2147483648.0 /* samples times layers */

static int cells_of(const export_grid *grid, int axis) {
    return grid->tiles[axis] * (grid->side[axis] - 1);
}

double loam_export_spacing(const export_job *job, const export_grid *grid, int axis) {
    return job->desc.region[2 + axis] / cells_of(grid, axis);
}

double loam_export_tile_extent(const export_job *job, int axis) {
    return job->desc.region[2 + axis] / job->grid.tiles[axis];
}

/* Every tile is a rectangle of one view, so a shared row has the same bits in both. */
loam_bake_desc loam_export_bake(const export_job *job, const export_grid *grid,
                                const export_tile *tile) {
    const double *region = job->desc.region;
    double across = loam_export_spacing(job, grid, 0), down = loam_export_spacing(job, grid, 1);
    return (loam_bake_desc){.struct_size = sizeof(loam_bake_desc),
                            .view = {.columns = cells_of(grid, 0) + 1,
                                     .rows = cells_of(grid, 1) + 1,
                                     .x = region[0] - across / 2,
                                     .y = region[1] - down / 2,
                                     .width = region[2] + across,
                                     .height = region[3] + down},
                            .rect = {tile->at[0] * (grid->side[0] - 1),
                                     tile->at[1] * (grid->side[1] - 1), grid->side[0],
                                     grid->side[1]},
                            .season = job->desc.season};
}

double loam_export_square_cells(export_job *job, double least, double most) {
    int *side = job->grid.side, axis = job->long_axis;
    double *extent = job->desc.region + 2;
    if (!job->desc.size) {
        double cells =
            round(extent[axis] / fmin(extent[0] / (side[0] - 1), extent[1] / (side[1] - 1)));
        cells = LOAM_CLAMP(cells, ceil(extent[axis] / most), floor(extent[axis] / least + 1e-6));
        side[axis] = (int)LOAM_CLAMP(cells, 1, LOAM_MAX_TERRAIN_SIDE) + 1;
    }
    double spacing = extent[axis] / (side[axis] - 1);
    side[!axis] = (int)fmax(floor(extent[!axis] / spacing + 1e-3), 1) + 1;
    extent[!axis] = spacing * (side[!axis] - 1);
    return spacing;
}

static loam_status settle_region(export_job *job, bool *whole) {
    double *region = job->desc.region, width = job->surface.width, depth = job->surface.depth;
    *whole = region[0] == 0 && region[1] == 0 && region[2] == 0 && region[3] == 0;
    if (*whole) {
        region[2] = width;
        region[3] = depth;
    }
    if (!(region[0] >= 0 && region[1] >= 0 && region[2] > 0 && region[3] > 0 &&
          region[0] + region[2] <= width * (1 + 1e-6) &&
          region[1] + region[3] <= depth * (1 + 1e-6)))
        return loam_invalid(
            job->error,
            "the region must have an area, and lie on the surface, which is %.10g x "
            "%.10g m; X and Y count east and south from its north-west corner",
            width, depth);
    job->long_axis = region[3] > region[2];
    return LOAM_OK;
}

/* The heightmap's own cells, unless another size was asked for. */
static void choose_cells(const export_job *job, bool whole, double cells[2]) {
    const loam_surface_info *surface = &job->surface;
    const double *extent = job->desc.region + 2;
    cells[0] = (surface->columns - 1) * extent[0] / surface->width;
    cells[1] = (surface->rows - 1) * extent[1] / surface->depth;
    double longer = job->desc.size ? job->desc.size - 1 : 0;
    if (!longer && cells[job->long_axis] < (whole ? 1 : USUAL_CELLS))
        longer = USUAL_CELLS;
    for (int k = 0; k < 2; k++)
        cells[k] =
            fmax(round(longer > 0 ? longer * extent[k] / extent[job->long_axis] : cells[k]), 1);
}

static loam_status cut_tiles(export_job *job, const double cells[2]) {
    const double *extent = job->desc.region + 2;
    int step = job->desc.tile - 1, axis = job->long_axis;
    double along = ceil(cells[axis] / step);
    double across = fmax(round(along * extent[!axis] / extent[axis]), 1);
    if (job->desc.size && along * step != cells[axis])
        return loam_invalid(
            job->error,
            "tiles of %d samples share a row, so they cannot make a size of %d: %.0f "
            "of them make %.0f",
            job->desc.tile, job->desc.size, along, along * step + 1);
    if (along * across > LOAM_MAX_EXPORT_TILES)
        return loam_fail(job->error, LOAM_ERROR_LIMIT,
                         "that is %.0f tiles, and the limit is %d: give a larger tile",
                         along * across, LOAM_MAX_EXPORT_TILES);
    job->grid = (export_grid){.side = {job->desc.tile, job->desc.tile}};
    job->grid.tiles[axis] = (int)along;
    job->grid.tiles[!axis] = (int)across;
    return LOAM_OK;
}

loam_status loam_export_choose_grid(export_job *job) {
    const loam_export_desc *desc = &job->desc;
    export_grid *grid = &job->grid;
    const int asked[2] = {desc->size, desc->tile};
    for (int k = 0; k < 2; k++)
        if (asked[k] < 0 || asked[k] == 1 || asked[k] > LOAM_MAX_TERRAIN_SIDE)
            return loam_invalid(job->error, "a size or a tile has 2 to %d samples, not %d",
                                LOAM_MAX_TERRAIN_SIDE, asked[k]);
    bool whole;
    double cells[2];
    LOAM_TRY(settle_region(job, &whole));
    choose_cells(job, whole, cells);
    *grid = (export_grid){{1, 1}, {(int)cells[0] + 1, (int)cells[1] + 1}};
    if (desc->tile)
        LOAM_TRY(cut_tiles(job, cells));
    if (job->target->fit)
        LOAM_TRY(job->target->fit(job));
    if (LOAM_MAX(grid->side[0], grid->side[1]) > LOAM_MAX_EXPORT_SIDE ||
        (double)grid->side[0] * grid->side[1] * job->layer_count > MAX_TILE_WEIGHTS)
        return loam_fail(job->error, LOAM_ERROR_LIMIT,
                         "%d x %d samples of %d layers are past the limit of %d a side and 2^31 "
                         "weights: give a smaller size, a region or a tile",
                         grid->side[0], grid->side[1], job->layer_count, LOAM_MAX_EXPORT_SIDE);
    int columns = cells_of(grid, 0) + 1, rows = cells_of(grid, 1) + 1;
    if (!desc->size && (!whole || columns != job->surface.columns || rows != job->surface.rows))
        loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "export-size",
                     "%s: sampled at %d x %d for %s; give a size to change that", job->title,
                     columns, rows, job->target->name);
    return LOAM_OK;
}
