/* A layout for a mesh that has none. Connected triangles that face the same side of a box are
 * projected onto it as one chart, and the charts are packed on shelves. */
#include "surface/mesh.h"

#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

typedef struct chart {
    float least[2], most[2]; /* metres, as projected */
    double corner[2];        /* of its place among the others */
    uint32_t number;
} chart;

/* Twice the axis, and 1 more for its negative side. */
static int side_of(loam_vec3 normal) {
    float x = fabsf(normal.x), y = fabsf(normal.y), z = fabsf(normal.z);
    int axis = y >= x && y >= z ? 1 : x >= z ? 0 : 2;
    return 2 * axis + (loam_vec3_at(normal, axis) < 0);
}

/* A triangle goes with its smooth normals if it can, which keeps a rough scan in few charts. */
static uint8_t choose_side(const loam_mesh_arrays *mesh, uint32_t triangle) {
    const loam_hit middle = {triangle, 1.0f / 3, 1.0f / 3, {0, 0}};
    loam_vec3 smooth = loam_hit_vector(mesh, &middle, mesh->normals);
    loam_vec3 face = loam_vec3_unit(loam_mesh_face(mesh, triangle), smooth);
    int side = side_of(smooth);
    bool faces_it = loam_vec3_at(face, side / 2) * (side % 2 ? -1.0f : 1.0f) > 0.4f;
    return (uint8_t)(faces_it ? side : side_of(face));
}

/* As seen from outside, and upright on the walls. */
static void project(loam_vec3 p, int side, float uv[2]) {
    float sign = side % 2 ? -1 : 1;
    uv[0] = sign * (side / 2 == 0 ? -p.z : p.x);
    uv[1] = side / 2 == 1 ? p.z : -p.y;
}

static uint32_t root_of(uint32_t *parents, uint32_t at) {
    while (parents[at] != at)
        at = parents[at] = parents[parents[at]];
    return at;
}

/* Replaces each triangle's entry by its chart's number, and returns how many there are. `seen` has
 * room for each position. */
static uint32_t join(const loam_mesh_arrays *mesh, const uint8_t *sides, uint32_t *charts,
                     uint32_t *seen) {
    uint32_t triangles = (uint32_t)mesh->triangle_count, count = 0;
    for (uint32_t i = 0; i < triangles; i++)
        charts[i] = i;
    for (int side = 0; side < 6; side++) {
        memset(seen, 255, (size_t)mesh->weld_count * sizeof *seen);
        for (uint32_t i = 0; i < 3 * triangles; i++) {
            if (sides[i / 3] != side)
                continue;
            uint32_t *other = &seen[mesh->welds[mesh->indices[i]]];
            uint32_t a = root_of(charts, i / 3), b = *other == NONE ? a : root_of(charts, *other);
            *other = charts[LOAM_MAX(a, b)] = LOAM_MIN(a, b);
        }
    }
    /* A parent comes before its children, so it has its number by then. */
    for (uint32_t i = 0; i < triangles; i++)
        charts[i] = charts[i] == i ? count++ : charts[charts[i]];
    return count;
}

static double extent(const chart *of, int axis) {
    return (double)of->most[axis] - of->least[axis];
}

static int tallest_first(const void *first, const void *second) {
    const chart *a = first, *b = second;
    double more = extent(b, 1) - extent(a, 1);
    return more != 0 ? (more > 0) - (more < 0) : (a->number > b->number) - (a->number < b->number);
}

static int by_number(const void *first, const void *second) {
    const chart *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

/* Whether they fit a square of this side. The gap is for filters and mips. */
static bool shelve(chart *charts, uint32_t count, double side) {
    double gap = side / fmax(128, 8 * sqrt(count)), x = 0, y = 0, bottom = 0;
    for (chart *next = charts; next < charts + count; next++) {
        double width = extent(next, 0) + gap;
        if (x + width > side) {
            x = 0;
            y = bottom;
        }
        next->corner[0] = x + gap / 2;
        next->corner[1] = y + gap / 2;
        x += width;
        bottom = fmax(bottom, y + extent(next, 1) + gap);
        if (x > side || bottom > side)
            return false;
    }
    return true;
}

/* Returns the square's side. */
static double pack(chart *charts, uint32_t count) {
    double area = 1e-24;
    for (uint32_t i = 0; i < count; i++)
        area += extent(&charts[i], 0) * extent(&charts[i], 1);
    qsort(charts, count, sizeof *charts, tallest_first);
    double side = sqrt(area);
    while (!shelve(charts, count, side))
        side *= 1.02;
    qsort(charts, count, sizeof *charts, by_number);
    return side;
}

bool loam_mesh_unwrap(loam_mesh_arrays *mesh, loam_arena *memory, loam_arena *scratch) {
    uint32_t triangles = (uint32_t)mesh->triangle_count;
    uint8_t *sides = LOAM_TAKE(scratch, uint8_t, triangles);
    uint32_t *numbers = LOAM_TAKE(scratch, uint32_t, triangles);
    uint32_t *seen = LOAM_TAKE(scratch, uint32_t, mesh->weld_count);
    if (!sides || !numbers || !seen)
        return false;
    for (uint32_t i = 0; i < triangles; i++)
        sides[i] = choose_side(mesh, i);
    uint32_t count = join(mesh, sides, numbers, seen);
    chart *charts = LOAM_TAKE(scratch, chart, count);
    mesh->uvs = mesh->tangents = NULL;
    if (!charts || !loam_mesh_split(mesh, sides, memory, scratch) ||
        !(mesh->uvs = LOAM_TAKE(memory, float, 2 * (size_t)mesh->vertex_count)))
        return false;
    memset(mesh->uvs, 0, 2 * (size_t)mesh->vertex_count * sizeof(float));
    for (uint32_t i = 0; i < count; i++)
        charts[i] = (chart){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, .number = i};
    float place[2];
    for (uint32_t i = 0; i < 3 * triangles; i++) {
        chart *own = &charts[numbers[i / 3]];
        project(mesh->positions[mesh->indices[i]], sides[i / 3], place);
        for (int k = 0; k < 2; k++) {
            own->least[k] = LOAM_MIN(own->least[k], place[k]);
            own->most[k] = LOAM_MAX(own->most[k], place[k]);
        }
    }
    double side = pack(charts, count);
    for (uint32_t i = 0; i < 3 * triangles; i++) {
        const chart *own = &charts[numbers[i / 3]];
        project(mesh->positions[mesh->indices[i]], sides[i / 3], place);
        for (size_t k = 0; k < 2; k++)
            mesh->uvs[2 * (size_t)mesh->indices[i] + k] =
                (float)((own->corner[k] + place[k] - own->least[k]) / side);
    }
    return true;
}
