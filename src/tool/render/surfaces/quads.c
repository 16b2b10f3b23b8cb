#include "render/surfaces/quads.h"

#include <string.h>

const quad_axes render_quad_axes[6] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};

enum {
    PADDED = QUAD_CHUNK + 2
};

typedef struct mesher {
    const render_scene *scene;
    render_quads *quads;
    int chunk, corner[3];
    bool solid[PADDED * PADDED * PADDED]; /* the chunk and the voxels around it, X fastest */
} mesher;

static int stride(const int step[3]) {
    return step[0] + PADDED * (step[1] + PADDED * step[2]);
}

static loam_status add_quad(const mesher *m, render_quad quad) {
    render_quads *quads = m->quads;
    if (quads->count == QUAD_LIMIT)
        return loam_fail(m->scene->tool->error, LOAM_ERROR_LIMIT,
                         "the voxels need more than %d quads to draw: cut out a part", QUAD_LIMIT);
    if (quads->count == quads->capacity) {
        int capacity = LOAM_MAX(2 * quads->capacity, 1024);
        render_quad *items = render_allocate(m->scene, capacity, sizeof *items);
        if (!items)
            return LOAM_ERROR_MEMORY;
        if (quads->items)
            memcpy(items, quads->items, quads->count * sizeof *items);
        loam_context_release(m->scene->tool->context, quads->items);
        *quads = (render_quads){items, quads->count, capacity};
    }
    quads->items[quads->count++] = quad;
    return LOAM_OK;
}

/* One plane of faces, with a bit for each open one. */
static loam_status mesh_slice(const mesher *m, int face, int slice) {
    const quad_axes *axes = &render_quad_axes[face];
    int start[3];
    for (int i = 0; i < 3; i++)
        start[i] = axes->normal[i]                      ? slice
                   : axes->right[i] + axes->down[i] < 0 ? QUAD_CHUNK - 1
                                                        : 0;
    const bool *first = m->solid + stride(start) + stride((int[]){1, 1, 1});
    int right = stride(axes->right), down = stride(axes->down), out = stride(axes->normal);
    uint64_t rows[QUAD_CHUNK + 1] = {0};
    for (int y = 0; y < QUAD_CHUNK; y++)
        for (int x = 0; x < QUAD_CHUNK; x++) {
            const bool *voxel = first + x * right + y * down;
            rows[y] |= (uint64_t)(voxel[0] && !voxel[out]) << x;
        }
    for (int y = 0; y < QUAD_CHUNK; y++)
        for (int x = 0; rows[y]; x++) {
            render_quad quad = {.face = face, .chunk = m->chunk};
            while (rows[y] >> (x + quad.width) & 1)
                quad.width++;
            if (quad.width == 0)
                continue;
            uint64_t run = (((uint64_t)1 << quad.width) - 1) << x;
            while ((rows[y + quad.height] & run) == run)
                rows[y + quad.height++] &= ~run;
            for (int i = 0; i < 3; i++)
                quad.voxel[i] = m->corner[i] + start[i] + x * axes->right[i] + y * axes->down[i];
            LOAM_TRY(add_quad(m, quad));
        }
    return LOAM_OK;
}

/* Returns whether there is both air and solid. */
static bool read_chunk(mesher *m, const loam_box *bounds, const uint8_t *values) {
    int count = 0;
    for (int i = 0; i < LOAM_COUNT(m->solid); i++) {
        int x = m->corner[0] - bounds->corner[0] + i % PADDED - 1;
        int y = m->corner[1] - bounds->corner[1] + i / PADDED % PADDED - 1;
        int z = m->corner[2] - bounds->corner[2] + i / (PADDED * PADDED) - 1;
        m->solid[i] = x >= 0 && y >= 0 && z >= 0 && x < bounds->size[0] && y < bounds->size[1] &&
                      z < bounds->size[2] &&
                      values[((size_t)y * bounds->size[2] + z) * bounds->size[0] + x];
        count += m->solid[i];
    }
    return count > 0 && count < LOAM_COUNT(m->solid);
}

loam_status render_quads_find(const render_scene *scene, const loam_box *bounds,
                              const uint8_t *values, render_quads *quads) {
    mesher m = {.scene = scene, .quads = quads};
    int counts[3];
    for (int i = 0; i < 3; i++)
        counts[i] = (bounds->size[i] + QUAD_CHUNK - 1) / QUAD_CHUNK;
    for (; m.chunk < counts[0] * counts[1] * counts[2]; m.chunk++) {
        for (int i = 0, rest = m.chunk; i < 3; rest /= counts[i++])
            m.corner[i] = bounds->corner[i] + rest % counts[i] * QUAD_CHUNK;
        if (!read_chunk(&m, bounds, values))
            continue;
        for (int plane = 0; plane < 6 * QUAD_CHUNK; plane++)
            LOAM_TRY(mesh_slice(&m, plane / QUAD_CHUNK, plane % QUAD_CHUNK));
    }
    return LOAM_OK;
}
