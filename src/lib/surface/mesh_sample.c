/* What the rules and the evaluator read from a mesh's triangles. */
#include "base/image.h"
#include "kernels/operators.h"
#include "surface/mesh.h"

#include <string.h>

/* Metres of a sliver for each metre of the map, at most: past it the padding would be noise. */
#define MOST_STRETCH 16

/* `values` has `stride` floats for each vertex. */
static float hit_value(const loam_mesh_arrays *mesh, const loam_hit *hit, const float *values,
                       size_t stride) {
    const uint32_t *at = loam_mesh_corners(mesh, hit->triangle);
    float first = values[at[0] * stride];
    return first + (values[at[1] * stride] - first) * hit->second +
           (values[at[2] * stride] - first) * hit->third;
}

static float hit_uv(const loam_mesh_arrays *mesh, const loam_hit *hit, int axis) {
    return hit_value(mesh, hit, mesh->uvs + axis, 2) + hit->past[axis];
}

static loam_vec3 hit_normal(const loam_mesh_arrays *mesh, const loam_hit *hit) {
    return loam_vec3_unit(loam_hit_vector(mesh, hit, mesh->normals), (loam_vec3){0, 1, 0});
}

/* A mesh's floats are in its own space already. */
static void anchor(const loam_surface *surface, loam_face face, const double place[2],
                   double position[3]) {
    (void)surface, (void)face, (void)place;
    position[0] = position[1] = position[2] = 0;
}

static void map(const loam_surface *surface, const double position[3], double place[2]) {
    const loam_mesh *mesh = (const loam_mesh *)surface;
    loam_hit hit = loam_mesh_nearest(mesh, position);
    for (int axis = 0; axis < 2; axis++) {
        double uv = hit_uv(&mesh->arrays, &hit, axis);
        place[axis] = (uv < 0 || uv > 1 ? uv - floor(uv) : uv) * surface->info.width;
    }
}

static loam_status measure(const loam_surface *surface, const loam_sites *sites,
                           const loam_ground *ground, loam_arena *arena, loam_error *error) {
    const loam_mesh_arrays *mesh = &((const loam_mesh *)surface)->arrays;
    const loam_hit *hits = loam_mesh_find(surface, sites, arena);
    if (!hits)
        return loam_no_memory(error);
    float degrees = (float)(surface->info.spacing * 180 / LOAM_PI);
    for (int i = 0, count = loam_sites_count(sites); i < count; i++) {
        loam_vec3 p = loam_hit_vector(mesh, &hits[i], mesh->positions);
        float values[LOAM_MEASURE_COUNT] = {[LOAM_MEASURE_ALTITUDE] = p.y,
                                            [LOAM_MEASURE_X] = p.x,
                                            [LOAM_MEASURE_Y] = p.y,
                                            [LOAM_MEASURE_Z] = p.z};
        if (ground->planes[LOAM_MEASURE_RISE_X]) {
            loam_vec3 n = hit_normal(mesh, &hits[i]);
            values[LOAM_MEASURE_RISE_X] = loam_mesh_rise(n.x, n.y);
            values[LOAM_MEASURE_RISE_Z] = loam_mesh_rise(n.z, n.y);
        }
        if (ground->planes[LOAM_MEASURE_CURVATURE])
            values[LOAM_MEASURE_CURVATURE] =
                hit_value(mesh, &hits[i], mesh->curvatures, 1) * degrees;
        for (int k = 0; k < LOAM_MEASURE_COUNT; k++)
            if (ground->planes[k])
                ground->planes[k][i] = values[k];
    }
    return LOAM_OK;
}

/* The two texels around a coordinate that repeats, and the second one's weight. */
static float texels_around(float coordinate, int size, bool wraps, int texels[2]) {
    float x = (coordinate < 0 || coordinate > 1 ? coordinate - floorf(coordinate) : coordinate) *
                  (float)size +
              0.5f;
    int next = (int)x;
    texels[0] = next > 0 ? next - 1 : wraps ? size - 1 : 0;
    texels[1] = next < size ? next : wraps ? 0 : size - 1;
    return x - (float)next;
}

static loam_status stretch(const loam_surface *surface, const loam_sites *sites,
                           const loam_channel *image, float *values, loam_arena *arena,
                           loam_error *error) {
    if (!sites->strips)
        return loam_flat_stretch(surface, sites, image, values, arena, error);
    const loam_mesh_arrays *mesh = &((const loam_mesh *)surface)->arrays;
    const loam_hit *hits = loam_mesh_find(surface, sites, arena);
    if (!hits)
        return loam_no_memory(error);
    for (int i = 0, count = loam_sites_count(sites); i < count; i++) {
        int x[2], y[2];
        float right = texels_around(hit_uv(mesh, &hits[i], 0), image->image.width, false, x);
        float down = texels_around(hit_uv(mesh, &hits[i], 1), image->image.height, false, y);
        values[i] = 0;
        for (int k = 0; k < 4; k++) {
            float texel;
            loam_channel_read(image, x[k % 2], y[k / 2], 1, &texel);
            values[i] += texel * (k % 2 ? right : 1 - right) * (k / 2 ? down : 1 - down);
        }
    }
    return LOAM_OK;
}

loam_status loam_mesh_paint(const loam_surface *surface, const loam_sites *sites,
                            const loam_channel *channel, float *values, loam_arena *arena,
                            loam_error *error) {
    const loam_mesh_arrays *mesh = &((const loam_mesh *)surface)->arrays;
    const loam_hit *hits = loam_mesh_find(surface, sites, arena);
    if (!hits)
        return loam_no_memory(error);
    for (int i = 0, count = loam_sites_count(sites); i < count; i++) {
        float value =
            mesh->colors ? hit_value(mesh, &hits[i], mesh->colors + channel->index, 4) : 0;
        values[i] = channel->invert ? 1 - value : value;
    }
    return LOAM_OK;
}

/* Adds the own normal map's red and green, filtered in one mip. */
static void add_bump(const loam_image *mip, float u, float v, float weight, LoamTexel *sum) {
    int x[2], y[2];
    float right = texels_around(u, mip->width, true, x);
    float down = texels_around(v, mip->height, true, y);
    for (int k = 0; k < 4; k++) {
        const uint8_t *texel = loam_image_at(mip, x[k % 2], y[k / 2]);
        float part = weight / 255 * (k % 2 ? right : 1 - right) * (k / 2 ? down : 1 - down);
        sum->r += (float)texel[0] * part;
        sum->g += (float)texel[1] * part;
    }
}

/* The mip of the own maps that the sites' spacing calls for. */
static float bump_level(const loam_mesh *mesh, const loam_sites *sites) {
    double texels =
        fmax(sites->spacing[0] * mesh->bumps[0].width, sites->spacing[1] * mesh->bumps[0].height) /
        mesh->surface.info.width;
    return (float)fmin(log2(fmax(texels, 1)), fmax(mesh->bump_levels - 1, 0));
}

/* `along` is in metres for each metre of the map. */
static LoamPoint point_at(const loam_mesh *owner, const loam_sites *sites, const loam_hit *hit,
                          const loam_vec3 along[2], float level) {
    const loam_mesh_arrays *mesh = &owner->arrays;
    float span = (float)owner->surface.info.width, u = hit_uv(mesh, hit, 0),
          v = hit_uv(mesh, hit, 1);
    float across = (float)sites->spacing[0], below = (float)sites->spacing[1];
    /* Textures go on past the chart's edge as if the triangle did, so a filter finds no seam. */
    loam_vec3 p = loam_hit_vector(mesh, hit, mesh->positions), n = hit_normal(mesh, hit);
    p = loam_vec3_add(loam_vec3_add(p, along[0], hit->past[0] * span), along[1],
                      hit->past[1] * span);
    loam_vec3 right = loam_vec3_scale(along[0], across), down = loam_vec3_scale(along[1], below);
    loam_vec3 t = loam_vec3_across((loam_vec3){hit_value(mesh, hit, mesh->tangents, 4),
                                               hit_value(mesh, hit, mesh->tangents + 1, 4),
                                               hit_value(mesh, hit, mesh->tangents + 2, 4)},
                                   n);
    float handedness = hit_value(mesh, hit, mesh->tangents + 3, 4) < 0 ? -1 : 1;
    LoamChart chart = {u * span, v * span, across, 0, 0, below, handedness, 0, 0};
    if (owner->bump_levels > 0) {
        LoamTexel bump = {0};
        float coarser = level - (float)(int)level;
        add_bump(&owner->bumps[(int)level], u, v, 1 - coarser, &bump);
        if (coarser > 0)
            add_bump(&owner->bumps[(int)level + 1], u, v, coarser, &bump);
        chart = loam_chart_bump(chart, bump);
    }
    return (LoamPoint){p.x,    p.y, p.z, right.x, right.y, right.z, down.x, down.y,
                       down.z, n.x, n.y, n.z,     t.x,     t.y,     t.z,    chart};
}

static loam_status locate(const loam_surface *surface, const loam_sites *sites, float *points,
                          loam_arena *arena, loam_error *error) {
    const loam_mesh *mesh = (const loam_mesh *)surface;
    const loam_hit *hits = loam_mesh_find(surface, sites, arena);
    if (!hits)
        return loam_no_memory(error);
    float level = bump_level(mesh, sites);
    loam_vec3 along[2] = {{0}};
    for (ptrdiff_t i = 0, count = loam_sites_count(sites); i < count; i++) {
        if (i == 0 || hits[i].triangle != hits[i - 1].triangle) {
            loam_mesh_gradients(&mesh->arrays, hits[i].triangle, along);
            for (int k = 0; k < 2; k++) {
                double per = fmax(surface->info.width, loam_vec3_length(along[k]) / MOST_STRETCH);
                along[k] = loam_vec3_scale(along[k], (float)(1 / per));
            }
        }
        LoamPoint at = point_at(mesh, sites, &hits[i], along, level);
        float fields[sizeof at / sizeof(float)];
        memcpy(fields, &at, sizeof at);
        for (int k = 0; k < LOAM_COUNT(fields); k++)
            points[k * count + i] = fields[k];
    }
    return LOAM_OK;
}

const loam_surface_ops loam_mesh_ops = {
    .anchor = anchor,
    .map = map,
    .find = loam_mesh_find,
    .measure = measure,
    .stretch = stretch,
    .locate = locate,
    .release = loam_mesh_release,
};
