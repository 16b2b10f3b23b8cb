/* Cavity on a mesh: how far a point lies below the mean position of the surface around it, along
 * its normal. The means are blurred in a grid in space, so neither seams nor the triangles' sizes
 * show, and every level of detail has the same hollows. */
#include "surface/mesh.h"

#include <string.h>

enum {
    CELLS = 64, /* along the mesh's longest side */
    REACH = 6,  /* cells: three deviations of the blur */
    BAND = 64   /* rows of the map */
};

/* A sum of positions in cells, weighted by area. */
typedef struct moment {
    loam_vec3 sum;
    float area;
} moment;

typedef struct grid {
    const loam_mesh *mesh;
    loam_vec3 corner;
    float cell; /* metres */
    int size[3];
    moment *moments;
    loam_raster map;
} grid;

static moment add(moment to, moment more, float weight) {
    return (moment){loam_vec3_add(to.sum, more.sum, weight), to.area + more.area * weight};
}

static loam_vec3 in_cells(const grid *job, loam_vec3 position) {
    return loam_vec3_scale(loam_vec3_sub(position, job->corner), 1 / job->cell);
}

/* One of the eight nodes around a place, and its trilinear weight. */
static moment *node(const grid *job, loam_vec3 place, int which, float *weight) {
    int at = 0;
    *weight = 1;
    for (int axis = 2; axis >= 0; axis--) {
        float x = loam_vec3_at(place, axis);
        int before = LOAM_CLAMP((int)x, 0, job->size[axis] - 2), next = which >> axis & 1;
        *weight *= next ? x - (float)before : 1 - (x - (float)before);
        at = at * job->size[axis] + before + next;
    }
    return &job->moments[at];
}

/* In pieces of about a cell: the centres of a regular split of the triangle. */
static void splat(const grid *job, uint32_t triangle) {
    const loam_mesh_arrays *mesh = &job->mesh->arrays;
    const uint32_t *at = loam_mesh_corners(mesh, triangle);
    loam_vec3 a = in_cells(job, mesh->positions[at[0]]);
    loam_vec3 b = loam_vec3_sub(in_cells(job, mesh->positions[at[1]]), a);
    loam_vec3 c = loam_vec3_sub(in_cells(job, mesh->positions[at[2]]), a);
    double area = loam_vec3_length(loam_vec3_cross(b, c));
    /* Slivers get few pieces, so that the work follows the area. */
    int n = 1 + (int)fmin(fmax(loam_vec3_length(b), loam_vec3_length(c)), 4 * sqrt(area));
    for (int i = 0; i < n * n; i++) {
        int row = i / n, column = i % n;
        bool flipped = row + column >= n;
        float s = flipped ? (float)(n - row) - 1.0f / 3 : (float)row + 1.0f / 3;
        float t = flipped ? (float)(n - column) - 1.0f / 3 : (float)column + 1.0f / 3;
        loam_vec3 place = loam_vec3_add(loam_vec3_add(a, b, s / (float)n), c, t / (float)n);
        for (int which = 0; which < 8; which++) {
            float weight;
            moment *to = node(job, place, which, &weight);
            *to = add(*to, (moment){place, 1}, weight * (float)(area / (n * n)));
        }
    }
}

static void blur(const grid *job, int axis) {
    static const float kernel[REACH + 1] = {1,       0.8825f, 0.6065f, 0.3247f,
                                            0.1353f, 0.0439f, 0.0111f};
    int count = job->size[0] * job->size[1] * job->size[2], length = job->size[axis];
    int step = axis == 0 ? 1 : axis == 1 ? job->size[0] : job->size[0] * job->size[1];
    for (int line = 0; line < count / length; line++) {
        moment *first = job->moments + line / step * step * length + line % step;
        moment sums[CELLS + 2] = {0};
        for (int i = 0; i < length; i++)
            for (int k = LOAM_MAX(i - REACH, 0);
                 first[i * step].area != 0 && k <= LOAM_MIN(i + REACH, length - 1); k++)
                sums[k] = add(sums[k], first[i * step], kernel[k > i ? k - i : i - k]);
        for (int i = 0; i < length; i++)
            first[i * step] = sums[i];
    }
}

static float cavity_at(const grid *job, const loam_hit *hit) {
    const loam_mesh_arrays *mesh = &job->mesh->arrays;
    loam_vec3 place = in_cells(job, loam_hit_vector(mesh, hit, mesh->positions));
    moment around = {0};
    for (int which = 0; which < 8; which++) {
        float weight;
        const moment *from = node(job, place, which, &weight);
        around = add(around, *from, weight);
    }
    if (!(around.area > 1e-20f))
        return 0;
    loam_vec3 to_mean = loam_vec3_sub(loam_vec3_scale(around.sum, 1 / around.area), place);
    loam_vec3 normal = loam_vec3_unit(loam_hit_vector(mesh, hit, mesh->normals), (loam_vec3){0});
    return (float)loam_vec3_dot(to_mean, normal) * job->cell;
}

static loam_status map_band(void *data, loam_arena *arena, int64_t band, loam_error *error) {
    const grid *job = data;
    const loam_surface *surface = &job->mesh->surface;
    int width = job->map.width, top = (int)band * BAND;
    double *x = LOAM_TAKE(arena, double, loam_pad(width)), y[BAND];
    if (!x)
        return loam_no_memory(error);
    loam_sites sites = {width, LOAM_MIN(job->map.height - top, BAND), loam_pad(width), .x = x,
                        .y = y};
    for (int i = 0; i < sites.pitch; i++)
        x[i] = (i + 0.5) / width * surface->info.width;
    for (int j = 0; j < BAND; j++)
        y[j] = (top + j + 0.5) / job->map.height * surface->info.depth;
    const loam_hit *hits = loam_mesh_find(surface, &sites, arena);
    if (!hits)
        return loam_no_memory(error);
    for (int j = 0; j < sites.height; j++)
        for (int i = 0; i < width; i++)
            job->map.values[(top + j) * width + i] = cavity_at(job, &hits[j * sites.pitch + i]);
    return LOAM_OK;
}

loam_status loam_mesh_cavity(const loam_surface *surface, loam_raster map, loam_arena *scratch,
                             loam_error *error) {
    const loam_mesh *mesh = (const loam_mesh *)surface;
    const loam_bounds *bounds = &mesh->space.boxes[1];
    loam_vec3 size = loam_vec3_sub(bounds->most, bounds->least);
    grid job = {mesh, bounds->least, fmaxf(fmaxf(size.x, size.y), size.z) / CELLS, .map = map};
    for (int axis = 0; axis < 3; axis++)
        job.size[axis] = LOAM_MIN((int)(loam_vec3_at(size, axis) / job.cell), CELLS) + 2;
    size_t count = (size_t)job.size[0] * (size_t)job.size[1] * (size_t)job.size[2];
    if (!(job.moments = LOAM_TAKE(scratch, moment, count)))
        return loam_no_memory(error);
    memset(job.moments, 0, count * sizeof(moment));
    for (int triangle = 0; triangle < mesh->arrays.triangle_count; triangle++)
        splat(&job, (uint32_t)triangle);
    for (int axis = 0; axis < 3; axis++)
        blur(&job, axis);
    return loam_parallel_arenas(surface->context, (map.height + BAND - 1) / BAND, map_band, &job,
                                scratch->progress, error);
}
