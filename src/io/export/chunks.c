#include "export/chunks.h"

#include <math.h>
#include <string.h>

/* Metres that a level counts as straying beyond the one before, so that flat ground has levels. */
#define LEAST_ERROR 0.001F

typedef struct corner {
    int x, y;
} corner;

static uint32_t index_of(const export_chunk *chunk, corner at) {
    return (uint32_t)(at.y * (chunk->cells[0] + 1) + at.x);
}

static float altitude(const export_chunk *chunk, corner at) {
    return chunk->positions[3 * index_of(chunk, at) + 1];
}

/* Twice the area, which is positive for corners that run anticlockwise from above. */
static int area(corner a, corner b, corner c) {
    return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
}

/* Adds a triangle to the level, and measures it against the vertices that it covers. */
static void add_triangle(export_chunk *chunk, godot_lod *lod, corner a, corner b, corner c) {
    chunk->corners[chunk->corner_count++] = index_of(chunk, a);
    chunk->corners[chunk->corner_count++] = index_of(chunk, b);
    chunk->corners[chunk->corner_count++] = index_of(chunk, c);
    lod->triangles++;
    float whole = (float)area(a, b, c), base = altitude(chunk, a);
    float to_b = (altitude(chunk, b) - base) / whole, to_c = (altitude(chunk, c) - base) / whole;
    corner least = {LOAM_MIN(a.x, LOAM_MIN(b.x, c.x)), LOAM_MIN(a.y, LOAM_MIN(b.y, c.y))};
    corner most = {LOAM_MAX(a.x, LOAM_MAX(b.x, c.x)), LOAM_MAX(a.y, LOAM_MAX(b.y, c.y))};
    for (corner at = least; whole > 1 && at.y <= most.y; at.y++)
        for (at.x = least.x; at.x <= most.x; at.x++) {
            int of_b = area(a, at, c), of_c = area(a, b, at);
            if (of_b < 0 || of_c < 0 || area(at, b, c) < 0)
                continue;
            float drawn = base + to_b * (float)of_b + to_c * (float)of_c;
            lod->error = fmaxf(lod->error, fabsf(drawn - altitude(chunk, at)));
        }
}

static bool on_border(const export_chunk *chunk, corner a, corner b) {
    return (a.x == b.x && a.x % chunk->cells[0] == 0) || (a.y == b.y && a.y % chunk->cells[1] == 0);
}

/* A cell is cut from north-east to south-west, as Godot's height map shapes are. A larger one on
 * the border is a fan from its middle instead, with a triangle for each of the border's steps. */
static void add_cell(export_chunk *chunk, godot_lod *lod, corner nw, corner se) {
    const corner ring[5] = {nw, {nw.x, se.y}, se, {se.x, nw.y}, nw};
    if (se.x - nw.x == 1 ||
        (nw.x > 0 && nw.y > 0 && se.x < chunk->cells[0] && se.y < chunk->cells[1])) {
        add_triangle(chunk, lod, ring[0], ring[1], ring[3]);
        add_triangle(chunk, lod, ring[1], ring[2], ring[3]);
        return;
    }
    corner middle = {(nw.x + se.x) / 2, (nw.y + se.y) / 2};
    for (int side = 0; side < 4; side++) {
        corner from = ring[side], end = ring[side + 1];
        while (from.x != end.x || from.y != end.y) {
            corner step = {from.x + LOAM_CLAMP(end.x - from.x, -1, 1),
                           from.y + LOAM_CLAMP(end.y - from.y, -1, 1)};
            corner to = on_border(chunk, from, end) ? step : end;
            add_triangle(chunk, lod, middle, from, to);
            from = to;
        }
    }
}

static void add_levels(export_chunk *chunk) {
    godot_surface *surface = &chunk->surface;
    const int *cells = chunk->cells;
    float error = 0;
    for (int step = 1; step <= LOAM_MIN(cells[0], cells[1]) && surface->lod_count < GODOT_MOST_LODS;
         step *= 2) {
        godot_lod *lod = &surface->lods[surface->lod_count];
        *lod = (godot_lod){.corners = chunk->corners + chunk->corner_count, .error = error};
        int columns = cells[0] / step, rows = cells[1] / step;
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++)
                add_cell(chunk, lod, (corner){x * cells[0] / columns, y * cells[1] / rows},
                         (corner){(x + 1) * cells[0] / columns, (y + 1) * cells[1] / rows});
        /* In the end the border is most of a level, and a coarser one saves little. */
        if (step > 1 && 4 * lod->triangles > 3 * lod[-1].triangles)
            return;
        surface->lod_count++;
        error = lod->error * 1.01F + LEAST_ERROR;
    }
}

void loam_export_chunk(const export_mesh *mesh, int x, int y, export_chunk *chunk) {
    const int at[2] = {x, y}, samples[2] = {mesh->positions.width, mesh->positions.height};
    int first[2];
    for (int k = 0; k < 2; k++) {
        int count = export_chunk_count(samples[k]);
        first[k] = at[k] * (samples[k] - 1) / count;
        chunk->cells[k] = (at[k] + 1) * (samples[k] - 1) / count - first[k];
    }
    size_t floats = 3 * (size_t)(chunk->cells[0] + 1), skipped = 3 * (size_t)first[0];
    for (int row = 0; row <= chunk->cells[1]; row++) {
        memcpy(chunk->positions + (size_t)row * floats,
               (float *)io_row(&mesh->positions, first[1] + row) + skipped, floats * sizeof(float));
        memcpy(chunk->normals + (size_t)row * floats,
               (float *)io_row(&mesh->normals, first[1] + row) + skipped, floats * sizeof(float));
    }
    chunk->surface = (godot_surface){.vertices = floats / 3 * (size_t)(chunk->cells[1] + 1),
                                     .positions = chunk->positions,
                                     .normals = chunk->normals};
    chunk->corner_count = 0;
    add_levels(chunk);
}
