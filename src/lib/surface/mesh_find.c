/* From sites to the triangles that they lie on.
 *
 * Textures repeat, so a triangle's UVs count modulo 1. One that crosses the square's edge is in the
 * layout's tree up to four times: an item is 4 times the triangle, plus 1 if it is moved one more
 * to the left and 2 if one more up. Where items overlap, the lowest shows. */
#include "kernels/operators.h"
#include "surface/mesh.h"

#include <string.h>

#define NONE UINT32_MAX
/* UVs that were meant to end on the square's edge often pass it by a rounding error. */
#define SLACK 1e-4f

enum {
    /* Sites far from every chart share one search with all those in the same cell of this grid. */
    CELLS = 512,
    OVERLAP_SAMPLES = 4096
};

static void corners_in_space(const void *owner, uint32_t item, loam_vec3 corners[3]) {
    const loam_mesh_arrays *mesh = owner;
    for (int k = 0; k < 3; k++)
        corners[k] = mesh->positions[loam_mesh_corners(mesh, item)[k]];
}

static float least_of(float a, float b, float c) {
    return LOAM_MIN(LOAM_MIN(a, b), c);
}

static float most_of(float a, float b, float c) {
    return LOAM_MAX(LOAM_MAX(a, b), c);
}

static float whole_below(float least) {
    return least >= 0 && least < 1 - SLACK ? 0 : floorf(least + SLACK);
}

static void corners_in_layout(const void *owner, uint32_t item, loam_vec3 p[3]) {
    for (int k = 0; k < 3; k++)
        p[k] = loam_mesh_uv(owner, loam_mesh_corners(owner, item >> 2)[k]);
    loam_vec3 shift = {whole_below(least_of(p[0].x, p[1].x, p[2].x)) + (float)(item & 1),
                       whole_below(least_of(p[0].y, p[1].y, p[2].y)) + (float)(item >> 1 & 1), 0};
    for (int k = 0; k < 3; k++)
        p[k] = loam_vec3_sub(p[k], shift);
}

/* Counts the layout's items and, unless `items` is NULL, lists them. */
static int list_items(const loam_mesh_arrays *mesh, uint32_t *items) {
    int count = 0;
    for (uint32_t triangle = 0; triangle < (uint32_t)mesh->triangle_count; triangle++) {
        loam_vec3 p[3];
        corners_in_layout(mesh, 4 * triangle, p);
        if (loam_vec3_cross(loam_vec3_sub(p[1], p[0]), loam_vec3_sub(p[2], p[0])).z == 0 &&
            (count > 0 || triangle + 1 < (uint32_t)mesh->triangle_count))
            continue;
        uint32_t crosses = (most_of(p[0].x, p[1].x, p[2].x) > 1 + SLACK ? 1 : 0) |
                           (most_of(p[0].y, p[1].y, p[2].y) > 1 + SLACK ? 2 : 0);
        for (uint32_t copy = 0; copy < 4; copy++) {
            if ((copy & crosses) == copy && items)
                items[count] = 4 * triangle + copy;
            count += (copy & crosses) == copy;
        }
    }
    return count;
}

/* A grid of places in UV, and the item at each so far. */
typedef struct raster {
    const loam_mesh *mesh;
    const double *u, *v;
    int columns, rows;
    loam_hit *hits; /* whose `triangle` is still an item */
} raster;

/* The first of the rising places that is at least `value`. */
static int first_from(const double *places, int count, double value) {
    int low = 0;
    while (low < count) {
        int middle = low + (count - low) / 2;
        if (places[middle] < value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void draw_item(void *data, uint32_t item) {
    const raster *grid = data;
    loam_vec3 p[3];
    corners_in_layout(&grid->mesh->arrays, item, p);
    double bu = (double)p[1].x - p[0].x, bv = (double)p[1].y - p[0].y;
    double cu = (double)p[2].x - p[0].x, cv = (double)p[2].y - p[0].y;
    if (bu * cv == bv * cu)
        return;
    double per_area = 1 / (bu * cv - bv * cu);
    double right = most_of(p[0].x, p[1].x, p[2].x), bottom = most_of(p[0].y, p[1].y, p[2].y);
    int left = first_from(grid->u, grid->columns, least_of(p[0].x, p[1].x, p[2].x));
    int top = first_from(grid->v, grid->rows, least_of(p[0].y, p[1].y, p[2].y));
    for (int j = top; j < grid->rows && grid->v[j] <= bottom; j++) {
        loam_hit *row = grid->hits + (ptrdiff_t)j * grid->columns;
        for (int i = left; i < grid->columns && grid->u[i] <= right; i++) {
            double u = grid->u[i] - p[0].x, v = grid->v[j] - p[0].y;
            double second = (u * cv - v * cu) * per_area, third = (v * bu - u * bv) * per_area;
            if (second >= 0 && third >= 0 && second + third <= 1 && item < row[i].triangle)
                row[i] = (loam_hit){item, (float)second, (float)third, {0, 0}};
        }
    }
}

static void draw(raster *grid) {
    for (int i = 0; i < grid->columns * grid->rows; i++)
        grid->hits[i] = (loam_hit){.triangle = NONE};
    loam_bounds box = {{(float)grid->u[0], (float)grid->v[0], 0},
                       {(float)grid->u[grid->columns - 1], (float)grid->v[grid->rows - 1], 0}};
    loam_tree_visit(&grid->mesh->layout, box, draw_item, grid);
}

/* The item nearest to a cell's centre. */
typedef struct cell {
    float column, row;
    loam_nearest nearest;
} cell;

/* Gives each site between the charts the nearest edge. `above` has room for a row. */
static void pad(const raster *grid, cell *above) {
    const loam_triangle_tree *tree = &grid->mesh->layout;
    cell last = {.column = INFINITY, .nearest.item = tree->items[0]};
    for (int i = 0; i < grid->columns; i++)
        above[i] = last;
    for (int j = 0, at = 0; j < grid->rows; j++) {
        for (int i = 0; i < grid->columns; i++, at++) {
            if (grid->hits[at].triangle != NONE)
                continue;
            loam_vec3 place = {(float)grid->u[i], (float)grid->v[j], 0};
            float column = floorf(place.x * CELLS), row = floorf(place.y * CELLS);
            if (above[i].column == column && above[i].row == row) {
                last = above[i];
            } else if (last.column != column || last.row != row) {
                loam_vec3 centre = {(column + 0.5f) / CELLS, (row + 0.5f) / CELLS, 0};
                last = (cell){column, row, loam_tree_nearest(tree, tree->items[0], centre)};
            }
            above[i] = last;
            loam_nearest found = last.nearest.squared > 1.0 / (CELLS * CELLS)
                                     ? loam_tree_nearest_of(tree, last.nearest.item, place)
                                     : loam_tree_nearest(tree, last.nearest.item, place);
            grid->hits[at] =
                (loam_hit){found.item, found.second, found.third, {found.away.x, found.away.y}};
        }
    }
}

/* The point that has `part` of the mesh's area before it, somewhere in its triangle. */
static loam_hit spread(const loam_mesh *mesh, double part) {
    int last = mesh->arrays.triangle_count - 1;
    uint32_t random = loam_hash(loam_wrap_whole(floor(part * 0x1p32)));
    float second = (float)(random & 65535) / 65536, third = (float)(random >> 16) / 65536;
    bool beyond = second + third > 1;
    return (loam_hit){(uint32_t)first_from(mesh->areas, last, part * mesh->areas[last]),
                      beyond ? 1 - second : second,
                      beyond ? 1 - third : third,
                      {0, 0}};
}

loam_hit loam_mesh_nearest(const loam_mesh *mesh, const double position[3]) {
    loam_vec3 place = {(float)position[0], (float)position[1], (float)position[2]};
    loam_nearest found = loam_tree_nearest(&mesh->space, 0, place);
    return (loam_hit){found.item, found.second, found.third, {0, 0}};
}

const loam_hit *loam_mesh_find(const loam_surface *surface, const loam_sites *sites,
                               loam_arena *arena) {
    if (sites->found.hits && sites->found.x == sites->x && sites->found.y == sites->y)
        return sites->found.hits;
    const loam_mesh *mesh = (const loam_mesh *)surface;
    int count = loam_sites_count(sites);
    loam_hit *hits = LOAM_TAKE(arena, loam_hit, count);
    double *u = LOAM_TAKE(arena, double, sites->pitch + sites->height);
    cell *cells = LOAM_TAKE(arena, cell, sites->pitch);
    if (!hits || !u || !cells)
        return NULL;
    if (sites->position) {
        hits[0] = loam_mesh_nearest(mesh, sites->position);
        for (int i = 1; i < count; i++)
            hits[i] = hits[0];
        return hits;
    }
    double *v = u + sites->pitch;
    for (int i = 0; i < sites->pitch; i++)
        u[i] = LOAM_CLAMP(sites->x[i] / surface->info.width, -1e6, 1e6);
    for (int j = 0; j < sites->height; j++)
        v[j] = LOAM_CLAMP(sites->y[j] / surface->info.depth, -1e6, 1e6);
    if (sites->strips) {
        for (int i = 0; i < count; i++) {
            double strip = floor(v[i / sites->pitch] * sites->strips);
            hits[i] = spread(mesh, (strip + u[i % sites->pitch]) / sites->strips);
        }
        return hits;
    }
    raster grid = {mesh, u, v, sites->pitch, sites->height, hits};
    draw(&grid);
    pad(&grid, cells);
    for (int i = 0; i < count; i++)
        hits[i].triangle >>= 2;
    return hits;
}

/* Whether the map shows this very point, and not another with the same UV. */
static bool shows(const loam_mesh *mesh, loam_hit hit) {
    double u = 0, v = 0;
    const float weights[3] = {1 - hit.second - hit.third, hit.second, hit.third};
    for (int k = 0; k < 3; k++) {
        loam_vec3 uv =
            loam_mesh_uv(&mesh->arrays, loam_mesh_corners(&mesh->arrays, hit.triangle)[k]);
        u += (double)uv.x * weights[k];
        v += (double)uv.y * weights[k];
    }
    u -= floor(u);
    v -= floor(v);
    loam_hit shown;
    draw(&(raster){mesh, &u, &v, 1, 1, &shown});
    if (shown.triangle == NONE)
        return false;
    shown.triangle >>= 2;
    const loam_vec3 *positions = mesh->arrays.positions;
    return loam_vec3_length(loam_vec3_sub(loam_hit_vector(&mesh->arrays, &hit, positions),
                                          loam_hit_vector(&mesh->arrays, &shown, positions))) <
           1e-3 * sqrt(mesh->info.area);
}

bool loam_mesh_index(loam_mesh *mesh, loam_arena *scratch) {
    const loam_mesh_arrays *arrays = &mesh->arrays;
    int count = arrays->triangle_count, items = list_items(arrays, NULL);
    mesh->space = (loam_triangle_tree){corners_in_space, arrays,
                                       LOAM_TAKE(&mesh->memory, uint32_t, count), .count = count};
    mesh->layout = (loam_triangle_tree){corners_in_layout, arrays,
                                        LOAM_TAKE(&mesh->memory, uint32_t, items), .count = items};
    if (!mesh->space.items || !mesh->layout.items)
        return false;
    for (int i = 0; i < count; i++)
        mesh->space.items[i] = (uint32_t)i;
    list_items(arrays, mesh->layout.items);
    if (!loam_tree_build(&mesh->space, &mesh->memory, scratch) ||
        !loam_tree_build(&mesh->layout, &mesh->memory, scratch))
        return false;
    for (int i = 0; i < OVERLAP_SAMPLES; i++)
        if (!shows(mesh, spread(mesh, (i + 0.5) / OVERLAP_SAMPLES)))
            mesh->info.overlap += 1.0 / OVERLAP_SAMPLES;
    return true;
}
