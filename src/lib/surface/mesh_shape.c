/* What follows from a mesh's triangles: shared positions, normals, curvature and tangents. */
#include "kernels/operators.h"
#include "surface/mesh.h"

#include <string.h>

static const loam_vec3 zero = {0, 0, 0}, up = {0, 1, 0};

static void *take_zeroed(loam_arena *arena, int count, size_t size) {
    void *memory = loam_arena_take(arena, (size_t)count, size);
    return memory ? memset(memory, 0, (size_t)count * size) : NULL;
}

bool loam_mesh_weld(loam_mesh_arrays *mesh, loam_arena *memory, loam_arena *scratch) {
    uint32_t size = 2;
    while (size < 2 * (uint32_t)mesh->vertex_count)
        size *= 2;
    uint32_t *table = take_zeroed(scratch, (int)size, sizeof *table); /* a vertex, plus 1 */
    mesh->welds = LOAM_TAKE(memory, uint32_t, mesh->vertex_count);
    if (!table || !mesh->welds)
        return false;
    for (uint32_t i = 0; i < (uint32_t)mesh->vertex_count; i++) {
        loam_vec3 p = loam_vec3_add(mesh->positions[i], zero, 1); /* -0 becomes 0 */
        uint32_t bits[3];
        memcpy(bits, &p, sizeof bits);
        uint32_t at = loam_hash(bits[0] + loam_hash(bits[1] + loam_hash(bits[2]))) & (size - 1);
        while (table[at] && loam_vec3_length(loam_vec3_sub(mesh->positions[table[at] - 1], p)) > 0)
            at = (at + 1) & (size - 1);
        mesh->welds[i] = table[at] ? mesh->welds[table[at] - 1] : (uint32_t)mesh->weld_count++;
        table[at] = i + 1;
    }
    return true;
}

/* The angle at a triangle's corner, by which normals and tangents are weighted. */
static float corner_angle(const loam_mesh_arrays *mesh, const uint32_t *corners, int k) {
    loam_vec3 here = mesh->positions[corners[k]];
    loam_vec3 a = loam_vec3_unit(loam_vec3_sub(mesh->positions[corners[(k + 1) % 3]], here), zero);
    loam_vec3 b = loam_vec3_unit(loam_vec3_sub(mesh->positions[corners[(k + 2) % 3]], here), zero);
    return loam_angle((float)loam_vec3_dot(a, b), (float)loam_vec3_length(loam_vec3_cross(a, b)));
}

/* Curvature is fitted to how the smooth normal turns along the edges that meet at a position, so it
 * is the same on both sides of a seam or a hard edge. */
bool loam_mesh_smooth(loam_mesh_arrays *mesh, loam_arena *memory, loam_arena *scratch) {
    loam_vec3 *normals = take_zeroed(scratch, mesh->weld_count, sizeof *normals);
    double(*fits)[2] = take_zeroed(scratch, mesh->weld_count, sizeof *fits);
    mesh->curvatures = LOAM_TAKE(memory, float, mesh->vertex_count);
    if (!normals || !fits || !mesh->curvatures)
        return false;
    for (uint32_t triangle = 0; triangle < (uint32_t)mesh->triangle_count; triangle++) {
        const uint32_t *corners = loam_mesh_corners(mesh, triangle);
        loam_vec3 face = loam_vec3_unit(loam_mesh_face(mesh, triangle), zero);
        for (int k = 0; k < 3; k++) {
            loam_vec3 *sum = &normals[mesh->welds[corners[k]]];
            *sum = loam_vec3_add(*sum, face, corner_angle(mesh, corners, k));
        }
    }
    for (int i = 0; i < mesh->weld_count; i++)
        normals[i] = loam_vec3_unit(normals[i], up);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        const uint32_t ends[2] = {mesh->indices[i], mesh->indices[i % 3 == 2 ? i - 2 : i + 1]};
        loam_vec3 edge = loam_vec3_sub(mesh->positions[ends[1]], mesh->positions[ends[0]]);
        loam_vec3 turn =
            loam_vec3_sub(normals[mesh->welds[ends[1]]], normals[mesh->welds[ends[0]]]);
        for (int k = 0; k < 2; k++) {
            fits[mesh->welds[ends[k]]][0] += loam_vec3_dot(turn, edge);
            fits[mesh->welds[ends[k]]][1] += loam_vec3_dot(edge, edge);
        }
    }
    for (int i = 0; i < mesh->vertex_count; i++) {
        const double *fit = fits[mesh->welds[i]];
        mesh->curvatures[i] = (float)(fit[0] / LOAM_MAX(fit[1], 1e-30));
        mesh->normals[i] = loam_vec3_unit(mesh->normals[i], normals[mesh->welds[i]]);
    }
    return true;
}

/* Passes a NULL array on. */
static void *gather(const void *array, size_t size, const uint32_t *sources, int count,
                    loam_arena *memory, bool *ok) {
    char *made = array ? loam_arena_take(memory, (size_t)count, size) : NULL;
    *ok &= made || !array;
    for (int i = 0; made && i < count; i++)
        memcpy(made + (size_t)i * size, (const char *)array + sources[i] * size, size);
    return made;
}

static int count_bits(unsigned bits) {
    int count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

bool loam_mesh_split(loam_mesh_arrays *mesh, const uint8_t *kinds, loam_arena *memory,
                     loam_arena *scratch) {
    size_t corners = 3 * (size_t)mesh->triangle_count;
    uint8_t *used = take_zeroed(scratch, mesh->vertex_count, 1);
    uint32_t *first = LOAM_TAKE(scratch, uint32_t, mesh->vertex_count);
    if (!used || !first)
        return false;
    for (size_t i = 0; i < corners; i++)
        used[mesh->indices[i]] |= (uint8_t)(1 << kinds[i / 3]);
    int count = 0;
    for (int i = 0; i < mesh->vertex_count; i++) {
        first[i] = (uint32_t)count;
        count += LOAM_MAX(count_bits(used[i]), 1);
    }
    if (count == mesh->vertex_count)
        return true;
    uint32_t *sources = LOAM_TAKE(scratch, uint32_t, count);
    if (!sources)
        return false;
    for (int i = mesh->vertex_count - 1, at = count - 1; at >= 0; at--) {
        sources[at] = (uint32_t)i;
        i -= first[i] == (uint32_t)at;
    }
    for (size_t i = 0; i < corners; i++) {
        uint32_t vertex = mesh->indices[i];
        mesh->indices[i] =
            first[vertex] + (uint32_t)count_bits(used[vertex] & ((1u << kinds[i / 3]) - 1));
    }
    bool ok = true;
    mesh->positions = gather(mesh->positions, sizeof(loam_vec3), sources, count, memory, &ok);
    mesh->normals = gather(mesh->normals, sizeof(loam_vec3), sources, count, memory, &ok);
    mesh->uvs = gather(mesh->uvs, 2 * sizeof(float), sources, count, memory, &ok);
    mesh->colors = gather(mesh->colors, 4 * sizeof(float), sources, count, memory, &ok);
    mesh->curvatures = gather(mesh->curvatures, sizeof(float), sources, count, memory, &ok);
    mesh->welds = gather(mesh->welds, sizeof(uint32_t), sources, count, memory, &ok);
    mesh->vertex_count = count;
    return ok;
}

float loam_mesh_gradients(const loam_mesh_arrays *mesh, uint32_t triangle, loam_vec3 along[2]) {
    const uint32_t *at = loam_mesh_corners(mesh, triangle);
    loam_vec3 b = loam_vec3_sub(loam_mesh_uv(mesh, at[1]), loam_mesh_uv(mesh, at[0]));
    loam_vec3 c = loam_vec3_sub(loam_mesh_uv(mesh, at[2]), loam_mesh_uv(mesh, at[0]));
    loam_vec3 to_b = loam_vec3_sub(mesh->positions[at[1]], mesh->positions[at[0]]);
    loam_vec3 to_c = loam_vec3_sub(mesh->positions[at[2]], mesh->positions[at[0]]);
    float area = loam_vec3_cross(b, c).z;
    area = fabsf(area) > 1e-18f ? area : 0;
    float scale = area != 0 ? 1 / area : 0;
    along[0] = loam_vec3_add(loam_vec3_scale(to_b, c.y * scale), to_c, -b.y * scale);
    along[1] = loam_vec3_add(loam_vec3_scale(to_c, b.x * scale), to_b, -c.x * scale);
    return area;
}

/* As in Mikkelsen's "Simulation of Wrinkled Surfaces Revisited" (2008), which glTF and the engines
 * follow: each corner adds its direction of u, weighted by its angle, and mirrored triangles share
 * no vertex with the others. */
bool loam_mesh_make_tangents(loam_mesh_arrays *mesh, loam_arena *memory, loam_arena *scratch) {
    uint8_t *mirrored = LOAM_TAKE(scratch, uint8_t, mesh->triangle_count);
    if (!mirrored)
        return false;
    loam_vec3 along[2];
    for (uint32_t triangle = 0; triangle < (uint32_t)mesh->triangle_count; triangle++) {
        loam_mesh_gradients(mesh, triangle, along);
        const loam_hit middle = {triangle, 1.0f / 3, 1.0f / 3, {0, 0}};
        mirrored[triangle] = loam_vec3_dot(loam_vec3_cross(along[0], along[1]),
                                           loam_hit_vector(mesh, &middle, mesh->normals)) > 0;
    }
    if (!loam_mesh_split(mesh, mirrored, memory, scratch) ||
        !(mesh->tangents = take_zeroed(memory, mesh->vertex_count, 4 * sizeof(float))))
        return false;
    for (uint32_t triangle = 0; triangle < (uint32_t)mesh->triangle_count; triangle++) {
        const uint32_t *corners = loam_mesh_corners(mesh, triangle);
        bool flat = loam_mesh_gradients(mesh, triangle, along) == 0;
        for (int k = 0; k < 3 && !flat; k++) {
            loam_vec3 part = loam_vec3_scale(loam_vec3_across(along[0], mesh->normals[corners[k]]),
                                             corner_angle(mesh, corners, k));
            float *sum = mesh->tangents + 4 * (size_t)corners[k];
            sum[0] += part.x;
            sum[1] += part.y;
            sum[2] += part.z;
            sum[3] = mirrored[triangle] ? -1 : 1;
        }
    }
    return true;
}
