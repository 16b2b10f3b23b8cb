/* Where water runs. A least-cost search (Metz, Mitasova and Harmon, 2011) works inland from the
 * outlets, lowest ground first. It fills no basin, which would flatten it, so streams follow the
 * real valleys to its bottom and leave by its lowest pass. Each cell then passes its water to lower
 * neighbours by their steepness (Freeman, 1991), which gives smooth streams where a single
 * direction would draw diagonals. */
#include "raster/raster.h"

#include <math.h>
#include <string.h>

enum {
    REPORT_EVERY = 4096 /* cells */
};

typedef struct cell {
    float level;
    int32_t index;
} cell;

typedef struct flood {
    loam_raster ground;
    bool wraps;
    float *levels;  /* the altitudes with flats tilted; NaN until reached, infinite once drained */
    int32_t *order; /* the cells, as the search left them */
    int8_t *ways_back; /* the step to the cell that each was reached from; -1 for an outlet */
    cell *heap;
    int heap_size;
} flood;

static const int steps[8][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
static const int8_t opposite[8] = {1, 0, 3, 2, 7, 6, 5, 4};

/* -1 off the map. */
static int neighbour(const flood *map, int x, int y, int direction) {
    int width = map->ground.width;
    x += steps[direction][0];
    y += steps[direction][1];
    if (x < 0 || x >= width) {
        if (!map->wraps)
            return -1;
        x = (x + width) % width;
    }
    return y < 0 || y >= map->ground.height ? -1 : y * width + x;
}

static void push(flood *map, int index, int8_t way_back, float level) {
    map->ways_back[index] = way_back;
    map->levels[index] = level;
    int at = map->heap_size++;
    for (; at > 0 && map->heap[(at - 1) / 2].level > level; at = (at - 1) / 2)
        map->heap[at] = map->heap[(at - 1) / 2];
    map->heap[at] = (cell){level, index};
}

static cell pop(flood *map) {
    cell lowest = map->heap[0], moved = map->heap[--map->heap_size];
    int at = 0;
    for (int child; (child = 2 * at + 1) < map->heap_size; at = child) {
        child += child + 1 < map->heap_size && map->heap[child + 1].level < map->heap[child].level;
        if (map->heap[child].level >= moved.level)
            break;
        map->heap[at] = map->heap[child];
    }
    map->heap[at] = moved;
    return lowest;
}

/* Water leaves a terrain at its edges, and a planet below its datum and at its lowest point. */
static bool search(flood *map, const loam_arena *arena) {
    int width = map->ground.width, count = width * map->ground.height, lowest = 0;
    const float *altitudes = map->ground.values;
    for (int i = 0; i < count; i++) {
        map->levels[i] = NAN;
        lowest = altitudes[i] < altitudes[lowest] ? i : lowest;
        bool edge = i < width || i >= count - width || (i + 1) % width <= 1;
        if (map->wraps ? altitudes[i] <= 0 : edge)
            push(map, i, -1, altitudes[i]);
    }
    if (map->heap_size == 0)
        push(map, lowest, -1, altitudes[lowest]);
    for (int done = 0; map->heap_size > 0; done++) {
        if (done % REPORT_EVERY == 0 && !loam_arena_report(arena, 0.7 * done / count))
            return false;
        cell next = pop(map);
        map->order[done] = next.index;
        /* Just higher, so that level ground still drains to its outlet. */
        float brim = next.level + LOAM_MAX(fabsf(next.level) * 2.4e-7f, 1e-7f);
        for (int k = 0, x = next.index % width, y = next.index / width; k < 8; k++) {
            int other = neighbour(map, x, y, k);
            if (other < 0 || !isnan(map->levels[other]))
                continue;
            bool lower = altitudes[other] < altitudes[next.index];
            push(map, other, opposite[k],
                 lower ? altitudes[other] : LOAM_MAX(altitudes[other], brim));
        }
    }
    return true;
}

/* Unless it is NULL, `most` gets the largest area on the way down to each cell, where the way goes
 * with the bulk of the water. */
static bool drain(const flood *map, const double size[2], float *area, float *most,
                  const loam_arena *arena) {
    int width = map->ground.width, count = width * map->ground.height;
    float per_distance[8];
    for (int k = 0; k < 8; k++)
        per_distance[k] = (float)(size[0] / hypot(steps[k][0] * size[0], steps[k][1] * size[1]));
    for (int done = count - 1; done >= 0; done--) {
        if (done % REPORT_EVERY == 0 && !loam_arena_report(arena, 1 - 0.3 * done / count))
            return false;
        int index = map->order[done], others[8], way = 0;
        double parts[8], total = 0;
        for (int k = 0, x = index % width, y = index / width; k < 8; k++) {
            others[k] = neighbour(map, x, y, k);
            double drop = others[k] < 0 ? 0 : map->levels[index] - map->levels[others[k]];
            drop = LOAM_MAX(drop, 0) * per_distance[k];
            total += parts[k] = drop * drop;
            way = parts[k] > parts[way] ? k : way;
        }
        for (int k = 0; k < 8; k++)
            if (parts[k] > 0)
                area[others[k]] += (float)(area[index] * parts[k] / total);
        way = total > 0 ? way : map->ways_back[index];
        if (total == 0 && way >= 0)
            area[others[way]] += area[index];
        if (most)
            most[index] = LOAM_MAX(most[index], area[index]);
        if (most && way >= 0)
            most[others[way]] = LOAM_MAX(most[others[way]], most[index]);
        map->levels[index] = INFINITY;
    }
    return true;
}

/* A line of single cells breaks up at its corners once it is filtered, and one three wide does not.
 */
static void widen(const flood *map, const float *from, float *to) {
    for (int y = 0, at = 0; y < map->ground.height; y++)
        for (int x = 0; x < map->ground.width; x++, at++) {
            to[at] = from[at];
            for (int k = 0, other; k < 8; k++)
                if ((other = neighbour(map, x, y, k)) >= 0)
                    to[at] = LOAM_MAX(to[at], from[other]);
        }
}

static bool map_flow(loam_raster ground, const double cell_size[2], loam_edges edges, bool joined,
                     loam_arena *arena) {
    size_t count = loam_raster_count(ground);
    flood map = {.ground = ground, .wraps = edges != LOAM_EDGES_CLAMP};
    map.levels = LOAM_TAKE(arena, float, count);
    map.order = LOAM_TAKE(arena, int32_t, count);
    map.ways_back = LOAM_TAKE(arena, int8_t, count);
    map.heap = LOAM_TAKE(arena, cell, count);
    if (!map.levels || !map.order || !map.ways_back || !map.heap || !search(&map, arena))
        return false;
    for (int y = 0; y < ground.height; y++) {
        float rain = map.wraps ? (float)sin(LOAM_PI * (y + 0.5) / ground.height) : 1;
        for (int x = 0; x < ground.width; x++)
            ground.values[y * ground.width + x] = rain;
    }
    /* The search is done with its heap. */
    float *upstream = joined ? memset(map.heap, 0, count * sizeof(float)) : NULL;
    if (!drain(&map, cell_size, ground.values, upstream, arena))
        return false;
    if (joined)
        widen(&map, upstream, ground.values);
    float most = 2;
    for (size_t i = 0; i < count; i++)
        most = LOAM_MAX(most, ground.values[i]);
    float scale = 1 / logf(most);
    for (size_t i = 0; i < count; i++)
        ground.values[i] = logf(LOAM_MAX(ground.values[i], 1)) * scale;
    return true;
}

bool loam_raster_flow(loam_raster ground, const double cell_size[2], loam_edges edges,
                      loam_arena *arena) {
    return map_flow(ground, cell_size, edges, false, arena);
}

bool loam_raster_joined_flow(loam_raster ground, const double cell_size[2], loam_edges edges,
                             loam_arena *arena) {
    return map_flow(ground, cell_size, edges, true, arena);
}
