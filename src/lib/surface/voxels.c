/* The voxel surface: seen from above, along one face, or at single positions. */
#include "surface/voxels.h"

#include "surface/cube.h"

#include <math.h>

/* How far from a face, in voxels, a queried position still counts as on it. */
#define REACH 0.125
/* The rise of a wall, which the rules take as 90 degrees. */
#define SHEER 1e4f

static bool is_open(const voxel_grid *grid, const int cell[3], loam_face face) {
    const double *out = loam_face_axes[face][0];
    return loam_grid_at(grid, cell[0], cell[1], cell[2]) &&
           !loam_grid_at(grid, cell[0] + (int)out[0], cell[1] + (int)out[1], cell[2] + (int)out[2]);
}

static voxel_spot on_top(double x, int top, double z) {
    return (voxel_spot){{x, top + 1, z}, top < 0 ? LOAM_FACE_MAP : LOAM_FACE_PY};
}

static voxel_spot spot_near(const loam_voxels *voxels, const double position[3]) {
    const voxel_grid *grid = &voxels->grid;
    voxel_spot best = {.face = LOAM_FACE_MAP};
    double at[3], nearest = REACH;
    for (int k = 0; k < 3; k++)
        at[k] = position[k] / voxels->size - grid->bounds.corner[k];
    for (loam_face face = LOAM_FACE_PX; face <= LOAM_FACE_NZ; face++) {
        int axis = (int)(face - LOAM_FACE_PX) / 2;
        voxel_spot spot = {{at[0], at[1], at[2]}, face};
        spot.at[axis] = floor(at[axis] + 0.5);
        int cell[3];
        for (int k = 0; k < 3; k++)
            cell[k] = loam_voxel_cell(spot.at[k] - 0.5 * loam_face_axes[face][0][k]);
        double distance = fabs(spot.at[axis] - at[axis]);
        if (distance < nearest && is_open(grid, cell, face)) {
            nearest = distance;
            best = spot;
        }
    }
    if (best.face != LOAM_FACE_MAP)
        return best;
    int x = loam_voxel_cell(at[0]), y = loam_voxel_cell(at[1]), z = loam_voxel_cell(at[2]);
    int top = loam_grid_drop(grid, x, y, z);
    if (top < 0)
        top = loam_grid_drop(grid, x, LOAM_MAX_VOXEL_SIDE, z);
    while (top >= 0 && loam_grid_at(grid, x, top + 1, z))
        top++;
    return on_top(at[0], top, at[2]);
}

static voxel_spot spot_in_plane(const loam_voxels *voxels, double x, double y) {
    const double(*axes)[3] = loam_face_axes[voxels->face];
    voxel_spot spot = {.face = voxels->face};
    for (int k = 0; k < 3; k++)
        spot.at[k] = voxels->cell[k] + 0.5 * (1 + axes[0][k] - axes[1][k] - axes[2][k]) +
                     (x * axes[1][k] + y * axes[2][k]) / voxels->size;
    return spot;
}

static void row_from_above(const loam_voxels *voxels, const loam_sites *sites, int row,
                           voxel_spot *spots) {
    double z = sites->y[row] / voxels->size;
    int column = INT32_MIN, pile = INT32_MIN, ceiling = -1, top = -1;
    for (int i = 0; i < sites->pitch; i++) {
        double x = sites->x[i] / voxels->size;
        if (loam_voxel_cell(x) != column) {
            column = loam_voxel_cell(x);
            /* One tower would otherwise have every column fall through all its height. */
            if (loam_floor_divide(column, BRICK_SIDE) != pile) {
                pile = loam_floor_divide(column, BRICK_SIDE);
                ceiling = loam_grid_ceiling(&voxels->grid, column, loam_voxel_cell(z));
            }
            top = loam_grid_drop(&voxels->grid, column, ceiling, loam_voxel_cell(z));
        }
        spots[i] = on_top(x, top, z);
    }
}

loam_status loam_voxels_spots(const loam_surface *surface, const loam_sites *sites,
                              const voxel_spot **result, loam_arena *arena, loam_error *error) {
    const loam_voxels *voxels = (const loam_voxels *)surface;
    voxel_spot *spots = LOAM_TAKE(arena, voxel_spot, loam_sites_count(sites));
    if (!spots)
        return loam_no_memory(error);
    *result = spots;
    if (sites->position) {
        spots[0] = spot_near(voxels, sites->position);
        for (int i = 1; i < loam_sites_count(sites); i++)
            spots[i] = spots[0];
        return LOAM_OK;
    }
    for (int y = 0; y < sites->height; y++, spots += sites->pitch) {
        if (voxels->face == LOAM_FACE_MAP)
            row_from_above(voxels, sites, y, spots);
        else
            for (int x = 0; x < sites->pitch; x++)
                spots[x] = spot_in_plane(voxels, sites->x[x], sites->y[y]);
    }
    return LOAM_OK;
}

static double world_of(const loam_voxels *voxels, const voxel_spot *spot, int axis) {
    if (axis == 1 && spot->face == LOAM_FACE_MAP)
        return voxels->floor;
    return (spot->at[axis] + voxels->grid.bounds.corner[axis]) * voxels->size;
}

static void voxels_anchor(const loam_surface *surface, loam_face face, const double place[2],
                          double anchor[3]) {
    (void)face;
    const loam_voxels *voxels = (const loam_voxels *)surface;
    voxel_spot spot = voxels->face == LOAM_FACE_MAP
                          ? on_top(place[0] / voxels->size, -1, place[1] / voxels->size)
                          : spot_in_plane(voxels, place[0], place[1]);
    for (int k = 0; k < 3; k++)
        anchor[k] = world_of(voxels, &spot, k);
}

static loam_status voxels_measure(const loam_surface *surface, const loam_sites *sites,
                                  const loam_ground *ground, loam_arena *arena, loam_error *error) {
    const loam_voxels *voxels = (const loam_voxels *)surface;
    const voxel_spot *spots;
    LOAM_TRY(loam_voxels_spots(surface, sites, &spots, arena, error));
    float *const *planes = ground->planes;
    for (int i = 0; i < loam_sites_count(sites); i++) {
        const double *out = loam_face_axes[spots[i].face][0];
        if (planes[LOAM_MEASURE_ALTITUDE])
            planes[LOAM_MEASURE_ALTITUDE][i] = (float)world_of(voxels, &spots[i], 1);
        if (planes[LOAM_MEASURE_RISE_X]) {
            planes[LOAM_MEASURE_RISE_X][i] = out[1] < 0 ? SHEER : (float)-out[0] * SHEER;
            planes[LOAM_MEASURE_RISE_Z][i] = (float)-out[2] * SHEER;
        }
        if (planes[LOAM_MEASURE_CURVATURE])
            planes[LOAM_MEASURE_CURVATURE][i] = 0;
        if (planes[LOAM_MEASURE_LATITUDE])
            planes[LOAM_MEASURE_LATITUDE][i] = 0;
        /* Noise fills space here, or it would run down walls in stripes. */
        for (int k = 0; k < 3 && planes[LOAM_MEASURE_X]; k++)
            planes[LOAM_MEASURE_X + k][i] =
                (float)(world_of(voxels, &spots[i], k) - sites->anchor[k]);
    }
    return LOAM_OK;
}

static loam_status voxels_locate(const loam_surface *surface, const loam_sites *sites,
                                 float *points, loam_arena *arena, loam_error *error) {
    const loam_voxels *voxels = (const loam_voxels *)surface;
    const voxel_spot *spots;
    LOAM_TRY(loam_voxels_spots(surface, sites, &spots, arena, error));
    int count = loam_sites_count(sites);
    /* All sites face one way, as the view from above has no walls in it. */
    const double(*axes)[3] = loam_face_axes[spots[0].face];
    for (int k = 0; k < 3; k++) {
        const float frame[] = {(float)(axes[1][k] * sites->spacing[0]),
                               (float)(axes[2][k] * sites->spacing[1]), (float)axes[0][k],
                               (float)axes[1][k]};
        for (int i = 0; i < count; i++)
            points[k * count + i] = (float)(world_of(voxels, &spots[i], k) - sites->anchor[k]);
        for (int part = 0; part < LOAM_COUNT(frame); part++)
            for (int i = 0; i < count; i++)
                points[(3 + 3 * part + k) * count + i] = frame[part];
    }
    return LOAM_OK;
}

/* Masks are painted from above, so a face takes the value over it. */
static loam_status voxels_stretch(const loam_surface *surface, const loam_sites *sites,
                                  const loam_channel *image, float *values, loam_arena *arena,
                                  loam_error *error) {
    const loam_voxels *voxels = (const loam_voxels *)surface;
    if (voxels->face == LOAM_FACE_MAP)
        return loam_flat_stretch(surface, sites, image, values, arena, error);
    loam_surface above = *surface;
    above.info.width = voxels->grid.bounds.size[0] * voxels->size;
    above.info.depth = voxels->grid.bounds.size[2] * voxels->size;
    for (int i = 0; i < loam_sites_count(sites); i++) {
        voxel_spot spot =
            spot_in_plane(voxels, sites->x[i % sites->pitch], sites->y[i / sites->pitch]);
        double x[LOAM_LANES], y = spot.at[2] * voxels->size;
        for (int k = 0; k < LOAM_LANES; k++)
            x[k] = spot.at[0] * voxels->size;
        loam_sites one = {
            .width = 1, .height = 1, .pitch = LOAM_LANES, .x = x, .y = &y, .region = sites->region};
        loam_arena_mark mark = arena->top;
        float *row = LOAM_TAKE(arena, float, LOAM_LANES);
        if (!row)
            return loam_no_memory(error);
        LOAM_TRY(loam_flat_stretch(&above, &one, image, row, arena, error));
        values[i] = row[0];
        arena->top = mark;
    }
    return LOAM_OK;
}

static void voxels_release(loam_surface *surface) {
    loam_grid_release(&((loam_voxels *)surface)->grid);
}

static const loam_surface_ops voxels_ops = {
    .anchor = voxels_anchor,
    .map = loam_flat_map,
    .measure = voxels_measure,
    .stretch = voxels_stretch,
    .locate = voxels_locate,
    .release = voxels_release,
};

/* The range is that of the tops seen from above: depth under them moves no rule. */
static void describe(loam_voxels *voxels) {
    const loam_box *bounds = &voxels->grid.bounds;
    int tops[2];
    loam_grid_tops(&voxels->grid, tops);
    double size = voxels->size;
    voxels->surface.info = (loam_surface_info){
        .struct_size = sizeof(loam_surface_info),
        .kind = LOAM_SURFACE_VOXELS,
        .width = bounds->size[0] * size,
        .depth = bounds->size[2] * size,
        .origin = {bounds->corner[0] * size, bounds->corner[2] * size},
        .lowest = (bounds->corner[1] + tops[0] + 1) * size,
        .highest = (bounds->corner[1] + tops[1] + 1) * size,
        .spacing = size,
        .columns = bounds->size[0],
        .rows = bounds->size[2],
    };
}

loam_status loam_voxels_create(const loam_context *context, const loam_voxels_desc *given,
                               loam_surface **surface, loam_error *error) {
    if (!context || !surface)
        return loam_invalid(error, "the context or the place for the surface is NULL");
    *surface = NULL;
    loam_voxels_desc desc = {0};
    LOAM_TRY(loam_desc_read(&desc, sizeof desc, given, "loam_voxels_desc", error));
    if (desc.size != 0 && !(desc.size >= 1e-3 && desc.size <= 1e6))
        return loam_invalid(error, "size is %g: give metres, from 0.001 to 1e6, or 0", desc.size);
    const loam_voxels *before = (const loam_voxels *)desc.previous;
    if (before && (desc.previous->ops != &voxels_ops || desc.previous->context != context ||
                   (desc.size != 0 && desc.size != before->size)))
        return loam_invalid(error, "`previous` must be voxels of the same context and size");
    loam_voxels *voxels = loam_allocate_zeroed(context, 1, sizeof *voxels);
    if (!voxels)
        return loam_no_memory(error);
    voxels->surface = (loam_surface){.ops = &voxels_ops, .context = context};
    voxels->grid.context = context;
    voxels->size = before ? before->size : desc.size != 0 ? desc.size : 1;
    loam_status status = loam_grid_init(&voxels->grid, before ? &before->grid : NULL, &desc, error);
    if (status != LOAM_OK) {
        loam_surface_destroy(&voxels->surface);
        return status;
    }
    describe(voxels);
    voxels->floor = before ? before->floor : voxels->surface.info.lowest;
    *surface = &voxels->surface;
    return LOAM_OK;
}

static loam_status check_kind(const loam_surface *surface, loam_error *error) {
    if (!surface || surface->info.kind != LOAM_SURFACE_VOXELS)
        return loam_invalid(error, "the surface is not made of voxels");
    return LOAM_OK;
}

static int from_corner(const voxel_grid *grid, int64_t position, int axis) {
    return loam_voxel_cell((double)(position - grid->bounds.corner[axis]));
}

loam_status loam_voxels_plane(const loam_surface *surface, const int voxel[3], loam_face face,
                              loam_voxels *plane, loam_error *error) {
    LOAM_TRY(check_kind(surface, error));
    if (!voxel || face < LOAM_FACE_PX || face > LOAM_FACE_NZ)
        return loam_invalid(error, "give a voxel, and a face from LOAM_FACE_PX to LOAM_FACE_NZ");
    *plane = *(const loam_voxels *)surface;
    plane->face = face;
    plane->surface.info.width = plane->surface.info.depth = plane->size;
    for (int k = 0; k < 3; k++)
        plane->cell[k] = from_corner(&plane->grid, voxel[k], k);
    if (!is_open(&plane->grid, plane->cell, face))
        return loam_invalid(error, "voxel (%d, %d, %d) is air, or another voxel covers that face",
                            voxel[0], voxel[1], voxel[2]);
    return LOAM_OK;
}

loam_status loam_voxels_describe(const loam_surface *surface, loam_voxels_info *info,
                                 loam_error *error) {
    LOAM_TRY(check_kind(surface, error));
    if (!info || info->struct_size == 0)
        return loam_invalid(error, "loam_voxels_describe needs an info with struct_size set");
    const loam_voxels *voxels = (const loam_voxels *)surface;
    loam_voxels_info ours = {sizeof ours, voxels->grid.bounds, voxels->size, {0}};
    for (int value = 0; value < 256; value++)
        ours.counts[value] = voxels->grid.counts[value];
    loam_desc_write(info, &ours, sizeof ours);
    return LOAM_OK;
}

loam_status loam_voxels_read(const loam_surface *surface, const loam_box *box, uint8_t *values,
                             loam_error *error) {
    LOAM_TRY(check_kind(surface, error));
    if (!box || !values)
        return loam_invalid(error, "the box or the place for its values is NULL");
    LOAM_TRY(loam_box_check(box, "the box", error));
    const voxel_grid *grid = &((const loam_voxels *)surface)->grid;
    for (int z = 0; z < box->size[2]; z++)
        for (int y = 0; y < box->size[1]; y++) {
            int cell_y = from_corner(grid, box->corner[1] + y, 1);
            int cell_z = from_corner(grid, box->corner[2] + z, 2);
            for (int x = 0; x < box->size[0]; x++)
                *values++ = (uint8_t)loam_grid_at(grid, from_corner(grid, box->corner[0] + x, 0),
                                                  cell_y, cell_z);
        }
    return LOAM_OK;
}
